//! A killer set that is made in the background, so that its first cases can be used before its last are found.

use std::ops::{Range, RangeInclusive};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use crate::game_core::{Family, Game};
use crate::pipeline::{Engine, Progress};
use crate::testsets::{Recipe, killer_cases};

/// The number of cases in the set.
pub const KILLER_CASES: usize = 100;

/// Hands out the cases of a killer set as they are made. Nothing is made until a case is asked for, and dropping the
/// feed stops the work.
pub struct KillerFeed {
    recipe: Recipe,
    engine: Arc<Engine>,
    received: Mutex<Received>,
}

#[derive(Default)]
struct Received {
    cases: Vec<Vec<u8>>,
    /// Brings the remaining cases. `None` until the thread that makes them is started.
    receiver: Option<Receiver<Vec<u8>>>,
}

impl KillerFeed {
    pub fn new(game: &'static dyn Game, seed: u64, extents: Option<RangeInclusive<u8>>, engine: &Arc<Engine>) -> Self {
        let recipe = Recipe { extents, ..Recipe::new(game, Family::Killer, seed, KILLER_CASES as u64) };
        Self { recipe, engine: engine.clone(), received: Mutex::default() }
    }

    pub fn game(&self) -> &'static dyn Game {
        self.recipe.game
    }

    /// The cases in this range, or `None` if they are not ready by the deadline. There are fewer if the set cannot be made.
    pub fn get(&self, range: Range<usize>, deadline: Option<Instant>) -> Option<Vec<Vec<u8>>> {
        let Received { cases, receiver } = &mut *self.received.lock().unwrap_or_else(PoisonError::into_inner);
        let receiver = receiver.get_or_insert_with(|| self.start());
        while cases.len() < range.end {
            let next = match deadline {
                Some(deadline) => receiver.recv_timeout(deadline.saturating_duration_since(Instant::now())),
                None => receiver.recv().map_err(RecvTimeoutError::from),
            };
            match next {
                Ok(case) => cases.push(case),
                Err(RecvTimeoutError::Timeout) => return None,
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Some(cases.iter().take(range.end).skip(range.start).cloned().collect())
    }

    fn start(&self) -> Receiver<Vec<u8>> {
        let (sender, receiver) = channel();
        let recipe = self.recipe.clone();
        let engine = self.engine.clone();
        let make = move || {
            let extents = recipe.game.extents(Family::Killer, recipe.extents.clone(), false).ok()?;
            killer_cases(&recipe, &extents, &engine, &Progress::default(), &|case| sender.send(case.to_vec()).is_ok())
                .ok()
        };
        // Without the thread, the set just has no cases.
        std::thread::Builder::new().spawn(make).ok();
        receiver
    }
}
