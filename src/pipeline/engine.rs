//! The pool of workers and their cache, and an ordered parallel map over any items.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use super::promise::Promise;
use crate::cache::Cache;
use crate::game_core::{Cancel, Context};
use crate::input::Error;

/// How many results [`Engine::ordered_map`] makes ahead of the caller, for each worker.
const AHEAD_PER_THREAD: usize = 3;
/// How often a thread that waits for a result checks whether the engine has been cancelled.
pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// A request for more threads than this is taken for a typing mistake, and is capped.
const MAX_THREADS: usize = 4096;

/// The threads and the cache that runs share.
pub struct Engine {
    pool: rayon::ThreadPool,
    cache: Cache,
    cancel: Cancel,
}

impl Engine {
    /// Starts `threads` workers, or one for each core if that is 0.
    pub fn new(threads: usize, cache_bytes: usize) -> Result<Arc<Self>, Error> {
        Self::until(Cancel::new(), threads, cache_bytes)
    }

    /// Like [`Engine::new`], with a flag that ends every search, every run and every [`Engine::ordered_map`] early.
    pub fn until(cancel: Cancel, threads: usize, cache_bytes: usize) -> Result<Arc<Self>, Error> {
        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let threads = if threads == 0 { cores() } else { threads.min(MAX_THREADS) };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool =
            pool.map_err(|error| Error::io(&format!("cannot start {threads} threads"), std::io::Error::other(error)))?;
        Ok(Arc::new(Self { pool, cache: Cache::new(cache_bytes)?, cancel }))
    }

    /// The flag that stops this engine's work.
    pub fn cancel(&self) -> &Cancel {
        &self.cancel
    }

    /// The number of workers.
    pub fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// Queues `work` for a worker.
    pub(super) fn spawn<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Promise<T> {
        let (task, promise) = Promise::of(work);
        self.queue(task);
        promise
    }

    /// Queues a task that has no result. It must not panic.
    pub fn queue(&self, task: impl FnOnce() + Send + 'static) {
        self.pool.spawn_fifo(task);
    }

    /// Runs `work` so that rayon's parallel iterators use these workers.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }

    /// A context with the shared cache, for a search that starts now.
    pub fn context(&self, timeout: Option<Duration>) -> Context<'_> {
        let deadline = timeout.and_then(|timeout| std::time::Instant::now().checked_add(timeout));
        Context { cache: Some(&self.cache), deadline, cancel: Some(&self.cancel.0), ..Context::default() }
    }

    /// Runs `work` on each item, on the workers. Results come in order, and only a few are held at a time.
    ///
    /// The results end early if the engine is cancelled. If `work` panics, so does the call that would return its result.
    pub fn ordered_map<I: Send + 'static, T: Send + 'static>(
        &self,
        items: impl Iterator<Item = I>,
        work: impl Fn(I) -> T + Send + Sync + 'static,
    ) -> impl Iterator<Item = T> {
        self.ordered_map_within(usize::MAX, items.map(|item| (item, 0)), work)
    }

    /// Like [`Engine::ordered_map`], but each item comes with an upper bound on the bytes that its work and result
    /// take.
    ///
    /// The next item is taken only while the items in flight total less than `budget` bytes. So they never take more
    /// than the budget plus one item, however many workers there are.
    pub fn ordered_map_within<I: Send + 'static, T: Send + 'static>(
        &self,
        budget: usize,
        mut items: impl Iterator<Item = (I, usize)>,
        work: impl Fn(I) -> T + Send + Sync + 'static,
    ) -> impl Iterator<Item = T> {
        let work = Arc::new(work);
        let mut promises = VecDeque::new();
        let mut in_flight = 0;
        std::iter::from_fn(move || {
            while promises.len() < AHEAD_PER_THREAD * self.threads()
                && in_flight < budget
                && let Some((item, bytes)) = items.next()
            {
                let work = work.clone();
                promises.push_back((self.spawn(move || work(item)), bytes));
                in_flight += bytes;
            }
            let (promise, bytes) = promises.pop_front()?;
            in_flight -= bytes;
            while !self.cancel.is_cancelled() {
                match promise.wait_for(POLL_INTERVAL) {
                    Err(RecvTimeoutError::Timeout) => {}
                    result => return result.ok(),
                }
            }
            None
        })
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn the_items_in_flight_stop_at_the_budget_however_many_workers_there_are() {
        let engine = Engine::new(16, 0).unwrap();
        for (bytes, in_flight) in [(30, 4), (100, 1), (5000, 1), (0, 16 * AHEAD_PER_THREAD)] {
            let taken = Cell::new(0);
            let items = (0..200).map(|item| (item, bytes)).inspect(|_| taken.set(taken.get() + 1));
            let results = engine.ordered_map_within(100, items, |item| item).map(|item| (item, taken.get()));
            assert!(results.eq((0..200).map(|item| (item, (item + in_flight).min(200)))), "{bytes}");
        }
    }
}
