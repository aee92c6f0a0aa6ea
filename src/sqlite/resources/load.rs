//! Builds a measure from the resources that its settings name, and tells when they have changed.

use super::catalogue::{self, altered};
use super::encoders;
use super::kind::ResourceKind::{
    Distinctions, Encoders, Models, Stopwords as StopLists, Trigrams, Unigrams, Vectors,
};
use super::kind::{RESERVED, ResourceKind};
use super::models::{self, StoredWeights};
use super::settings::Settings;
use super::store::StoredBackend;
use super::tables::Tables;
use crate::encoder::Encoder;
use crate::error::{Error, Result, excerpt, invalid};
use crate::lexicon::{Glossary, PairList, Paraphrases};
use crate::measures::iac::Backend;
use crate::measures::{NoStore, Store};
use crate::runtime::allowance::Allowance;
use crate::sqlite::host::Host;
use crate::sqlite::options::unknown;
use crate::text::stopwords::{self, Stopwords};
use parking_lot::Mutex;
use rusqlite::types::ValueRef;
use smallvec::SmallVec;
use std::cell::OnceCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

/// Word lists are held in memory, at 32 bytes a pair.
const MAX_LIST_ROWS: usize = 5_000_000;
const BUILT_IN_STOPWORDS: [(&str, &str); 3] = [
    ("english", stopwords::ENGLISH),
    ("english33", stopwords::ENGLISH33),
    ("glosses", stopwords::GLOSSES),
];

/// What the measures of a connection share.
#[derive(Default)]
pub struct ResourceCache {
    /// The lists of pairs that some measure still holds.
    lists: Mutex<Vec<(Version, Weak<PairList>)>>,
    /// The encoder that was last asked for.
    encoder: Mutex<Option<(Version, Arc<Encoder>)>>,
}

type Version = (ResourceKind, String, i64);

/// The stamp of each resource in tables that some settings name, in a fixed order.
type Stamps = SmallVec<[Option<i64>; 4]>;

fn stamps(host: &Host, tables: Option<&Arc<Tables>>, settings: &Settings) -> Result<Stamps> {
    let lists = [
        (ResourceKind::Paraphrases, &settings.paraphrases[..]),
        (StopLists, &settings.stopwords),
        (Distinctions, &settings.distinctions),
        (Models, settings.model.as_slice()),
        (Encoders, settings.encoder.as_slice()),
    ];
    let lists = lists
        .into_iter()
        .flat_map(|(kind, names)| names.iter().map(move |name| (kind, name)));
    let backend = (settings.backend.iter())
        .flat_map(|name| [Vectors, Unigrams, Trigrams].map(|kind| (kind, name)));
    let stored = lists
        .chain(backend)
        .filter(|(_, name)| !RESERVED.contains(&name.as_str()));
    stored
        .map(|(kind, name)| tables.map_or(Ok(None), |tables| tables.stamp(host, kind, name)))
        .collect()
}

/// The version of the resources that a measure was built from.
pub struct Loaded {
    pub settings: Settings,
    pub encoder: Option<Arc<Encoder>>,
    stamps: Stamps,
    stored: Option<StoredBackend>,
    /// Set if the measure has read words of another version, which a rollback would not undo.
    mixed: AtomicBool,
}

impl Loaded {
    /// Whether the measure still matches the tables.
    pub fn is_current(&self, host: &Host) -> Result<bool> {
        catalogue::read(host, |tables| {
            let moved = self
                .stored
                .as_ref()
                .is_some_and(|stored| tables.is_none_or(|t| t.schema != stored.tables.schema));
            Ok(!moved
                && !self.mixed.load(Ordering::Relaxed)
                && stamps(host, tables, &self.settings)? == self.stamps)
        })
    }

    /// Runs `work` with the store of the measure's backend.
    #[inline]
    pub fn with_store<T>(
        &self,
        host: &Host,
        work: impl FnOnce(&dyn Store) -> Result<T>,
    ) -> Result<T> {
        let Some(stored) = &self.stored else {
            return work(&NoStore);
        };
        let store = stored.open(host);
        let result = work(&store);
        let is_unchanged = || {
            stamps(host, Some(&stored.tables), &self.settings).is_ok_and(|now| now == self.stamps)
        };
        if store.has_read() && !is_unchanged() {
            self.mixed.store(true, Ordering::Relaxed);
        }
        result
    }
}

/// Builds a measure from the resources as they are now.
pub fn load<M>(
    host: &Host,
    cache: &ResourceCache,
    settings: Settings,
    build: fn(&Loader<'_>) -> Result<M>,
) -> Result<(M, Loaded)> {
    let (measure, encoder, stamps, stored) = catalogue::read(host, |tables| {
        let loader = Loader {
            host,
            tables,
            cache,
            settings: &settings,
            stored: OnceCell::new(),
        };
        let (measure, stamps) = (build(&loader)?, stamps(host, tables, &settings)?);
        Ok((
            measure,
            loader.encoder()?,
            stamps,
            loader.stored.into_inner(),
        ))
    })?;
    let loaded = Loaded {
        settings,
        encoder,
        stamps,
        stored,
        mixed: AtomicBool::new(false),
    };
    Ok((measure, loaded))
}

/// Reads the resources that some settings name.
pub struct Loader<'a> {
    host: &'a Host,
    tables: Option<&'a Arc<Tables>>,
    cache: &'a ResourceCache,
    pub settings: &'a Settings,
    stored: OnceCell<StoredBackend>,
}

impl Loader<'_> {
    pub fn paraphrases(&self) -> Result<Paraphrases> {
        let names = &self.settings.paraphrases;
        let built_in = ["default", "wordnet"];
        Ok(Paraphrases {
            wordnet: names.iter().any(|name| name == "wordnet"),
            lists: self.pair_lists(
                ResourceKind::Paraphrases,
                "paraphrase resource",
                names,
                &built_in,
            )?,
        })
    }

    pub fn glossary(&self) -> Result<Glossary> {
        let (what, names) = ("distinction resource", &self.settings.distinctions);
        Ok(Glossary {
            paraphrases: self.paraphrases()?,
            distinctions: self.pair_lists(Distinctions, what, names, &["default"])?,
            stopwords: Arc::new(self.stopwords()?),
        })
    }

    pub fn stopwords(&self) -> Result<Stopwords> {
        let mut words = Stopwords::default();
        for name in &self.settings.stopwords {
            if let Some((_, list)) = BUILT_IN_STOPWORDS.iter().find(|list| list.0 == name) {
                list.lines().for_each(|word| words.insert(word));
            } else if let Some((tables, _)) = self.find(StopLists, name)? {
                self.read_list(tables, StopLists, name, "word, ''", |word, _| {
                    words.insert(word)
                })?;
            } else if name != "default" {
                let built_in = ["default", "english", "english33", "glosses"];
                return Err(self.unknown("stop-word resource", name, &built_in, &[StopLists]));
            }
        }
        Ok(words)
    }

    /// The fitted model that the settings name, if any.
    pub fn model(&self) -> Result<Option<StoredWeights>> {
        let read = |name| models::read(self.host, self.tables.map(|t| &**t), name);
        self.settings.model.as_deref().map(read).transpose()
    }

    fn encoder(&self) -> Result<Option<Arc<Encoder>>> {
        let Some(name) = &self.settings.encoder else {
            return Ok(None);
        };
        let Some((tables, stamp)) = self.find(Encoders, name)? else {
            let known = self.tables.map(|tables| tables.names(self.host, Encoders));
            return Err(encoders::unimported(
                name,
                known.transpose()?.unwrap_or_default(),
            ));
        };
        let (version, last) = (
            (Encoders, name.clone(), stamp),
            self.cache.encoder.lock().take(),
        );
        let encoder = match last.filter(|last| last.0 == version) {
            Some((_, encoder)) => encoder,
            None => Arc::new(encoders::read(self.host, tables, name)?),
        };
        *self.cache.encoder.lock() = Some((version, encoder.clone()));
        Ok(Some(encoder))
    }

    pub fn backend(&self) -> Result<Backend> {
        let Some(name) = &self.settings.backend else {
            return Ok(Backend::Builtin);
        };
        let find = |kind| {
            self.find(kind, name)
                .map(|found| found.map(|(tables, _)| tables))
        };
        let fault = |what: &str| Err(invalid!("backend {} has {what}", excerpt(name)));
        let (stored, backend) = match (find(Vectors)?, find(Unigrams)?, find(Trigrams)?) {
            (Some(tables), None, None) => StoredBackend::vectors(self.host, tables, name)?,
            (None, Some(tables), Some(_)) => StoredBackend::counts(self.host, tables, name)?,
            (Some(_), ..) => return fault("both vectors and n-grams; give them different names"),
            (None, Some(_), None) => return fault("unigrams but no trigrams; import them too"),
            (None, None, Some(_)) => return fault("trigrams but no unigrams; import them too"),
            (None, None, None) => {
                let kinds = [Vectors, Unigrams];
                return Err(self.unknown("backend", name, &["builtin"], &kinds));
            }
        };
        self.stored.get_or_init(|| stored);
        Ok(backend)
    }

    fn find(&self, kind: ResourceKind, name: &str) -> Result<Option<(&Arc<Tables>, i64)>> {
        let Some(tables) = self.tables else {
            return Ok(None);
        };
        let stamp = tables.find(self.host, kind, name)?;
        Ok(stamp.map(|stamp| (tables, stamp)))
    }

    fn unknown(&self, what: &str, name: &str, built_in: &[&str], kinds: &[ResourceKind]) -> Error {
        let stored = kinds
            .iter()
            .filter_map(|&kind| self.tables?.names(self.host, kind).ok())
            .flatten();
        let mut names: Vec<_> = built_in
            .iter()
            .map(|&name| name.to_owned())
            .chain(stored)
            .collect();
        names.sort_unstable();
        names.dedup();
        unknown(what, name, names)
    }

    /// The lists in tables that have these names. Those in `built_in` need not be there.
    fn pair_lists(
        &self,
        kind: ResourceKind,
        what: &str,
        names: &[String],
        built_in: &[&str],
    ) -> Result<Vec<Arc<PairList>>> {
        let list = |name: &String| match self.find(kind, name)? {
            Some((tables, stamp)) => self.pair_list(tables, kind, name, stamp).map(Some),
            None if built_in.contains(&name.as_str()) => Ok(None),
            None => Err(self.unknown(what, name, built_in, &[kind])),
        };
        names
            .iter()
            .filter_map(|name| list(name).transpose())
            .collect()
    }

    fn pair_list(
        &self,
        tables: &Tables,
        kind: ResourceKind,
        name: &str,
        stamp: i64,
    ) -> Result<Arc<PairList>> {
        let version = (kind, name.to_owned(), stamp);
        let is_it = |held: &(_, Weak<PairList>)| held.1.upgrade().filter(|_| held.0 == version);
        if let Some(list) = self.cache.lists.lock().iter().find_map(is_it) {
            return Ok(list);
        }
        let mut list = PairList::default();
        self.read_list(tables, kind, name, "a, b", |a, b| list.push(a, b))?;
        let list = Arc::new(list.sorted());
        let mut lists = self.cache.lists.lock();
        lists.retain(|list| list.1.strong_count() > 0);
        lists.push((version, Arc::downgrade(&list)));
        Ok(list)
    }

    fn read_list(
        &self,
        tables: &Tables,
        kind: ResourceKind,
        name: &str,
        columns: &str,
        mut add: impl FnMut(&str, &str),
    ) -> Result<()> {
        let table = kind.name();
        let sql = format!(
            "SELECT {columns}, rowid FROM {}.sts_{table} WHERE resource = ?1",
            tables.schema
        );
        let mut query = self
            .host
            .prepare_cached(&sql)
            .map_err(altered(self.host, &sql))?;
        let mut rows = query.query([name])?;
        let (mut allowance, mut held) = (Allowance::default(), 0);
        for _ in 0..=MAX_LIST_ROWS {
            let Some(row) = rows.next().map_err(altered(self.host, &sql))? else {
                return Ok(());
            };
            let word = |i| match row.get_ref(i) {
                Ok(ValueRef::Text(bytes) | ValueRef::Blob(bytes)) => str::from_utf8(bytes).ok(),
                _ => None,
            };
            let (Some(a), Some(b)) = (word(0), word(1)) else {
                let rowid: i64 = row.get(2)?;
                return Err(invalid!(
                    "the row of sts_{table} with rowid {rowid} is not UTF-8 text; correct or delete it"
                ));
            };
            // A phrase also takes an entry in a hash table for each of its tokens.
            let breaks = a
                .bytes()
                .chain(b.bytes())
                .filter(|c| !c.is_ascii_alphanumeric());
            held += 32 + 80 * breaks.take(24).count();
            allowance.spend_beside(256 + 8 * (a.len() + b.len()), held)?;
            add(a, b);
        }
        Err(invalid!(
            "{} is over the limit of 5,000,000 rows for a word list; delete some, or import a smaller one",
            excerpt(name)
        ))
    }
}
