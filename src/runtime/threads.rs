//! Shares work among threads. The calling thread is one of them, and notices an interrupt.

use super::memory;
use crate::error::{Result, invalid};
use crate::measures::{NoStore, Store};
use parking_lot::Mutex;
use std::ops::Range;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(20);
/// The address space that glibc claims for a thread's heap. With less, each small allocation of the
/// thread takes a page of its own.
const THREAD_BYTES: usize = 136 << 20;

/// How many threads work unless the user says otherwise. Asking takes system calls, so it is done once.
pub(crate) fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, Into::into));
    *CORES
}

/// Tells a thread when to stop. On the calling thread it also polls for an interrupt.
pub(crate) struct StopSignal<'a> {
    stopped: &'a AtomicBool,
    tick: Option<(&'a mut dyn FnMut() -> Result<()>, Instant)>,
    /// The caller's store on its own thread, and an empty one on any other.
    pub(crate) store: &'a dyn Store,
}

impl StopSignal<'_> {
    /// Fails once the work is interrupted or abandoned. Cheap enough to call for every pair.
    #[inline]
    pub fn check(&mut self) -> Result<()> {
        if let Some((tick, due)) = &mut self.tick
            && Instant::now() >= *due
        {
            *due = Instant::now() + TICK;
            tick()?;
        }
        match self.stopped.load(Ordering::Relaxed) {
            true => Err(invalid!("stopped")),
            false => Ok(()),
        }
    }
}

/// Calls `work(state, index, item, stop)` for each of `items`, on at most one thread for each of
/// `states`. The first state is the caller's. Threads that cannot start are done without.
pub(crate) fn for_each<S: Send, T: Send>(
    states: &mut [S],
    items: &mut [T],
    tick: &mut dyn FnMut() -> Result<()>,
    work: impl Fn(&mut S, usize, &mut T, &mut StopSignal<'_>) -> Result<()> + Sync,
) -> Result<()> {
    let store = &NoStore;
    Workers {
        states,
        store,
        tick,
    }
    .for_each(items, work)
}

/// The threads of a job, with a state for each.
pub(crate) struct Workers<'a, S> {
    pub states: &'a mut [S],
    pub store: &'a dyn Store,
    pub tick: &'a mut dyn FnMut() -> Result<()>,
}

impl<S: Send> Workers<'_, S> {
    /// As the function [`for_each`].
    pub fn for_each<T: Send>(
        &mut self,
        items: &mut [T],
        work: impl Fn(&mut S, usize, &mut T, &mut StopSignal<'_>) -> Result<()> + Sync,
    ) -> Result<()> {
        let size = (items.len() / (16 * self.states.len().max(1))).clamp(1, 16);
        let (own, others) = self.states.split_first_mut().expect("one thread or more");
        let claims = (1..items.len()).take(others.len());
        let claims: Vec<_> = claims
            .map_while(|_| memory::claim(THREAD_BYTES).ok())
            .collect();
        let others = &mut others[..claims.len()];
        drop(claims);

        let chunks = Mutex::new(items.chunks_mut(size).enumerate());
        let (stopped, failure) = (&AtomicBool::new(false), Mutex::new(None));
        let fail = |error| {
            failure.lock().get_or_insert(error);
            stopped.store(true, Ordering::Relaxed);
        };
        let run = |state: &mut S,
                   store: &dyn Store,
                   tick: Option<&mut dyn FnMut() -> Result<()>>| {
            let tick = tick.map(|tick| (tick as _, Instant::now()));
            let mut stop = StopSignal {
                stopped,
                tick,
                store,
            };
            let done = std::iter::from_fn(|| chunks.lock().next()).try_for_each(|(at, chunk)| {
                (at * size..).zip(chunk).try_for_each(|(index, item)| {
                    stop.check()?;
                    work(state, index, item, &mut stop)
                })
            });
            done.unwrap_or_else(fail);
        };
        thread::scope(|scope| {
            let (running, ended) = mpsc::channel::<()>();
            for state in others {
                let (running, run) = (running.clone(), &run);
                let _ = thread::Builder::new().spawn_scoped(scope, move || {
                    let _running = running;
                    run(state, &NoStore, None);
                });
            }
            drop(running);
            run(own, self.store, Some(self.tick));
            while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                (self.tick)().unwrap_or_else(fail);
            }
        });
        failure.into_inner().map_or(Ok(()), Err)
    }

    /// Has the threads `make` a part of the result from each stretch of `0..count`, and hands the
    /// parts to `take` in order. Only a few parts exist at a time.
    pub fn in_parts<P: Default + Send>(
        &mut self,
        count: usize,
        make: impl Fn(&mut S, u32, &mut P, &mut StopSignal<'_>) -> Result<()> + Sync,
        mut take: impl FnMut(&mut P) -> Result<()>,
    ) -> Result<()> {
        let wave = 32 * self.states.len();
        let size = (count / wave).clamp(1, 128);
        let mut parts: Vec<P> = (0..wave).map(|_| P::default()).collect();
        for start in (0..count).step_by(wave * size) {
            let stretch = |part: usize| -> Range<usize> {
                start + part * size..count.min(start + (part + 1) * size)
            };
            let parts = &mut parts[..(count - start).div_ceil(size).min(wave)];
            self.for_each(parts, |state, at, part, stop| {
                stretch(at).try_for_each(|item| {
                    stop.check()?;
                    make(state, item as u32, part, stop)
                })
            })?;
            parts.iter_mut().try_for_each(&mut take)?;
        }
        Ok(())
    }
}
