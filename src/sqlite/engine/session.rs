//! What one connection keeps between statements: measures with their caches, each good for as long
//! as its resources keep their stamps.

use super::settings::{Method, Settings};
use crate::Comparer;
use crate::encoder::{Embedding, Encoder};
use crate::error::{Result, invalid};
use crate::measures::Store;
use crate::measures::comparer::BUDGET;
use crate::measures::fusion::{self, Fusion};
use crate::runtime::memory;
use crate::sqlite::host::Host;
use crate::sqlite::options::Options;
use crate::sqlite::resources::{self, Loaded, ResourceCache};
use crate::sqlite::value::in_argument;
use parking_lot::Mutex;
use rusqlite::ffi;
use std::any::Any;
use std::sync::{Arc, Weak};

/// How many measures with different options a connection, or a statement, keeps.
pub const MAX_ENGINES: usize = 6;

/// The raw arguments that choose a measure's settings.
#[derive(Debug, Clone, Copy, Default)]
pub struct RawSettings<'a> {
    pub backend: Option<&'a [u8]>,
    pub options: Option<&'a [u8]>,
    /// The place of the options among the call's arguments, for errors.
    pub options_at: usize,
}

/// A measure for one choice of settings, over one version of its resources.
pub struct Engine<M: Method> {
    backend: Option<Box<[u8]>>,
    options: Option<Box<[u8]>>,
    pub loaded: Loaded,
    fusion: Option<Fusion<M>>,
    comparer: Mutex<Comparer<M>>,
}

impl<M: Method> Engine<M> {
    #[inline]
    pub fn answers(&self, raw: RawSettings<'_>) -> bool {
        self.options.as_deref() == raw.options && self.backend.as_deref() == raw.backend
    }

    /// Runs `work` with the comparer.
    #[inline]
    pub fn with<T>(
        &self,
        host: &Host,
        work: impl FnOnce(&mut EngineUse<'_, M>) -> Result<T>,
    ) -> Result<T> {
        // Calls on one connection never overlap, so a held lock means that a callback re-entered.
        let mut comparer = self
            .comparer
            .try_lock()
            .ok_or_else(|| invalid!("called from within itself"))?;
        self.loaded.with_store(host, |store| {
            work(&mut EngineUse {
                comparer: &mut comparer,
                store,
                fusion: self.fusion.as_ref(),
                host,
            })
        })
    }
}

/// An [`Engine`] during one call.
pub struct EngineUse<'a, M: Method> {
    pub comparer: &'a mut Comparer<M>,
    /// The words of its backend.
    pub store: &'a dyn Store,
    fusion: Option<&'a Fusion<M>>,
    host: &'a Host,
}

impl<M: Method> EngineUse<'_, M> {
    #[inline]
    pub fn score(&mut self, texts: [&str; 2]) -> Result<f64> {
        let (input, fusion, host) = (self.comparer.input(), self.fusion, self.host);
        self.score_given(texts, || {
            let embed = |it: &Fusion<M>| fusion::embed(&it.encoder, texts, input, &|| host.poll());
            fusion.map_or(Ok(Vec::new()), embed)
        })
    }

    /// As [`score`](Self::score), where the texts' vectors need not be made.
    #[inline]
    pub fn score_given(
        &mut self,
        texts: [&str; 2],
        vectors: impl FnOnce() -> Result<Vec<Embedding>>,
    ) -> Result<f64> {
        match self.fusion {
            None => self.comparer.score_with(texts, self.store),
            Some(fusion) => self.comparer.score_fused(texts, fusion, vectors),
        }
    }

    /// The encoder that the options name, with the vectors that it gives these texts.
    pub fn embed<const N: usize>(
        &self,
        texts: [&str; N],
    ) -> Result<Option<(&Encoder, Vec<Embedding>)>> {
        let (input, poll) = (self.comparer.input(), &|| self.host.poll());
        let encoder = self.fusion.map(|fusion| &*fusion.encoder);
        let embed = |encoder| Ok((encoder, fusion::embed(encoder, texts, input, poll)?));
        encoder.map(embed).transpose()
    }
}

/// An [`Engine`] of any measure.
trait AnyEngine: Any + Send + Sync {
    /// Keeps its caches within so many bytes, unless it is in use.
    fn set_budget(&self, bytes: usize);
}

impl<M: Method> AnyEngine for Engine<M> {
    fn set_budget(&self, bytes: usize) {
        if let Some(mut comparer) = self.comparer.try_lock() {
            comparer.set_budget(bytes);
        }
    }
}

#[derive(Default)]
pub struct Session {
    host: Mutex<Weak<Host>>,
    /// Each an `Engine` of some measure, the latest used last.
    engines: Mutex<Vec<Arc<dyn AnyEngine>>>,
    pub cache: ResourceCache,
}

impl Session {
    /// The host of this session, with the statements already prepared on it.
    ///
    /// # Safety
    /// `db` must be this session's connection. See [`Host`] for who may keep the result.
    pub unsafe fn host(&self, db: *mut ffi::sqlite3) -> Result<Arc<Host>> {
        let mut kept = self.host.lock();
        if let Some(host) = kept.upgrade() {
            return Ok(host);
        }
        // SAFETY: tables and statements, the only keepers of a host, end before their connection.
        let host = Arc::new(unsafe { Host::new(db) }?);
        *kept = Arc::downgrade(&host);
        Ok(host)
    }

    /// The engine for these settings, over the resources as they are now.
    pub fn engine<M: Method>(&self, host: &Host, raw: RawSettings<'_>) -> Result<Arc<Engine<M>>> {
        let known = {
            let mut engines = self.engines.lock();
            let answers = |engine: &Arc<dyn AnyEngine>| {
                (&**engine as &dyn Any)
                    .downcast_ref()
                    .is_some_and(|e: &Engine<M>| e.answers(raw))
            };
            let at = engines.iter().rposition(answers);
            let known = at.map(|at| engines.remove(at) as Arc<dyn Any + Send + Sync>);
            known.and_then(|engine| engine.downcast::<Engine<M>>().ok())
        };
        let engine = match known {
            Some(engine) if engine.loaded.is_current(host)? => engine,
            // The old one lives until here, so that its unchanged lists are not read again.
            _ => Arc::new(self.build(host, raw)?),
        };
        let mut engines = self.engines.lock();
        if engines.len() == MAX_ENGINES {
            engines.remove(0);
        }
        engines.push(engine.clone());
        let share = BUDGET / engines.len();
        engines.iter().for_each(|engine| engine.set_budget(share));
        Ok(engine)
    }

    fn build<M: Method>(&self, host: &Host, raw: RawSettings<'_>) -> Result<Engine<M>> {
        // For copies of the name, and the small tables of a new measure.
        memory::headroom(4 * raw.backend.map_or(0, <[u8]>::len))?;
        let backend = raw.backend.map(String::from_utf8_lossy);
        let options = Options::parse(raw.options);
        let settings =
            options.and_then(|options| Settings::parse::<M>(&options, backend.as_deref(), &[]));
        let settings = settings.map_err(in_argument(raw.options_at))?;
        let input = settings.input;
        let (measure, loaded) = resources::load(host, &self.cache, settings, M::build)?;
        Ok(Engine {
            backend: raw.backend.map(Into::into),
            options: raw.options.map(Into::into),
            fusion: M::fusion(&loaded),
            loaded,
            comparer: Mutex::new(Comparer::with_input(measure, input)),
        })
    }
}
