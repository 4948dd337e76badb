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
    load: Arc<Load>,
}

/// How much work a crew has.
pub struct Load {
    threads: usize,
    /// Tasks that are running or queued.
    tasks: AtomicUsize,
}

impl Load {
    /// Whether some task is waiting for a thread.
    pub fn has_queue(&self) -> bool {
        self.tasks.load(Relaxed) > self.threads
    }
}

impl Crew {
    /// An idle crew.
    pub fn new(pool: rayon::ThreadPool, cache: Cache) -> Self {
        let load = Load { threads: pool.current_num_threads(), tasks: 0.into() };
        Self { pool, cache: Arc::new(cache), load: Arc::new(load) }
    }

    /// Queues a task.
    pub fn spawn(&self, task: impl FnOnce(&Load) + Send + 'static) {
        let load = self.load.clone();
        load.tasks.fetch_add(1, Relaxed);
        self.pool.spawn_fifo(move || {
            task(&load);
            load.tasks.fetch_sub(1, Relaxed);
        });
    }

    /// Whether a new task would start at once.
    pub fn has_idle_thread(&self) -> bool {
        self.load.tasks.load(Relaxed) < self.load.threads
    }
}
