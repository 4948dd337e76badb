//! The result of work that another thread does. If the work panics, the panic is raised again where the result is read.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

/// Work for any thread to do.
pub(super) type Task = Box<dyn FnOnce() + Send>;

/// A result that may not be ready yet. It can be taken once.
pub(super) struct Promise<T>(Receiver<std::thread::Result<T>>);

impl<T> Promise<T> {
    /// Returns a task that runs `work`, and the promise of its result. The task never panics, which matters because
    /// rayon aborts the process when a spawned task does.
    pub(super) fn of(work: impl FnOnce() -> T) -> (impl FnOnce(), Self) {
        let (sender, receiver) = sync_channel(1);
        (move || _ = sender.send(catch_unwind(AssertUnwindSafe(work))), Self(receiver))
    }

    /// Waits for the result, but no longer than `timeout`.
    pub(super) fn wait_for(&self, timeout: Duration) -> Result<T, RecvTimeoutError> {
        Ok(self.0.recv_timeout(timeout)?.unwrap_or_else(|panic| resume_unwind(panic)))
    }
}
