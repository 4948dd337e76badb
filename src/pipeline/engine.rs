//! The workers and their cache.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{RecvTimeoutError, sync_channel};
use std::time::Duration;

use crate::cache::Cache;
use crate::game::Context;
use crate::input::Error;

/// Results that [`Engine::ordered_map`] makes ahead of the caller, for each worker.
const AHEAD_PER_THREAD: usize = 3;
/// How long a wait for one of them may miss that the engine is cancelled.
const PATIENCE: Duration = Duration::from_millis(20);
/// More threads than this are a slip of the finger.
const MAX_THREADS: usize = 4096;

/// The threads and the cache that runs share.
pub struct Engine {
    pub(super) pool: rayon::ThreadPool,
    cache: Cache,
    cancel: Option<&'static AtomicBool>,
}

impl Engine {
    /// Starts `threads` workers, or one for each core if that is 0.
    pub fn new(threads: usize, cache_bytes: usize) -> Result<Arc<Self>, Error> {
        Self::until(None, threads, cache_bytes)
    }

    /// The same, with a flag that ends every search and every [`Engine::ordered_map`] early.
    pub fn until(cancel: Option<&'static AtomicBool>, threads: usize, cache_bytes: usize) -> Result<Arc<Self>, Error> {
        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let threads = if threads == 0 { cores() } else { threads.min(MAX_THREADS) };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool =
            pool.map_err(|error| Error::io(&format!("cannot start {threads} threads"), &std::io::Error::other(error)))?;
        Ok(Arc::new(Self { pool, cache: Cache::new(cache_bytes)?, cancel }))
    }

    /// The number of workers.
    pub fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// Runs `work` so that rayon's parallel iterators use these workers.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }

    /// A context with the shared cache, for a search that starts now.
    pub fn context(&self, timeout: Option<Duration>) -> Context<'_> {
        let deadline = timeout.and_then(|timeout| std::time::Instant::now().checked_add(timeout));
        Context { cache: Some(&self.cache), deadline, cancel: self.cancel, ..Context::default() }
    }

    /// `work` on each item, on the workers. Results come in order, and only a few are held at a time.
    pub fn ordered_map<I: Send + 'static, T: Send + 'static>(
        &self,
        mut items: impl Iterator<Item = I>,
        work: impl Fn(I) -> T + Send + Sync + 'static,
    ) -> impl Iterator<Item = T> {
        let work = Arc::new(work);
        let mut promises = VecDeque::new();
        std::iter::from_fn(move || {
            for item in items.by_ref().take(AHEAD_PER_THREAD * self.threads() - promises.len()) {
                let (promise, result) = sync_channel(1);
                let work = work.clone();
                self.pool.spawn_fifo(move || _ = promise.send(work(item)));
                promises.push_back(result);
            }
            let promise = promises.pop_front()?;
            while !self.context(None).is_over() {
                match promise.recv_timeout(PATIENCE) {
                    Err(RecvTimeoutError::Timeout) => {}
                    result => return result.ok(),
                }
            }
            None
        })
    }
}
