//! Worker threads, and the cache that they share.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::cache::Cache;

/// A pool that knows when some of its threads have nothing to do.
pub struct Crew {
    /// The threads.
    pub pool: rayon::ThreadPool,
    /// Their cache.
    pub cache: Arc<Cache>,
    backlog: Arc<Backlog>,
}

/// How much work a crew has.
pub struct Backlog {
    threads: usize,
    /// Tasks that are running or queued.
    tasks: AtomicUsize,
}

impl Backlog {
    /// Whether some task is waiting for a thread.
    pub fn has_queue(&self) -> bool {
        self.tasks.load(Relaxed) > self.threads
    }
}

impl Crew {
    /// An idle crew.
    pub fn new(pool: rayon::ThreadPool, cache: Cache) -> Self {
        let backlog = Backlog { threads: pool.current_num_threads(), tasks: 0.into() };
        Self { pool, cache: Arc::new(cache), backlog: Arc::new(backlog) }
    }

    /// Queues a task.
    pub fn spawn(&self, task: impl FnOnce(&Backlog) + Send + 'static) {
        let backlog = self.backlog.clone();
        backlog.tasks.fetch_add(1, Relaxed);
        self.pool.spawn_fifo(move || {
            task(&backlog);
            backlog.tasks.fetch_sub(1, Relaxed);
        });
    }

    /// Whether a new task would start at once.
    pub fn has_idle_thread(&self) -> bool {
        self.backlog.tasks.load(Relaxed) < self.backlog.threads
    }
}
