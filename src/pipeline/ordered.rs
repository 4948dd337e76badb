//! An ordered parallel map over work that needs no input.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::sync_channel;

use super::Engine;

/// Results made ahead of the caller, for each worker.
const AHEAD_PER_THREAD: usize = 3;

/// `work` on each item, on the engine's workers. Results come in order, and only a few are held at a time.
pub fn ordered_map<I: Send + 'static, T: Send + 'static>(
    engine: &Engine,
    mut items: impl Iterator<Item = I>,
    work: impl Fn(I) -> T + Send + Sync + 'static,
) -> impl Iterator<Item = T> {
    let work = Arc::new(work);
    let mut promises = VecDeque::new();
    std::iter::from_fn(move || {
        for item in items.by_ref().take(AHEAD_PER_THREAD * engine.threads() - promises.len()) {
            let (promise, result) = sync_channel(1);
            let work = work.clone();
            engine.crew.spawn(move |_| _ = promise.send(work(item)));
            promises.push_back(result);
        }
        promises.pop_front()?.recv().ok()
    })
}
