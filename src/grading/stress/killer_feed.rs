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

/// Nothing is made until a case is asked for, and dropping the feed stops the work.
pub struct KillerFeed {
    recipe: Recipe,
    engine: Arc<Engine>,
    made: Mutex<Made>,
}

#[derive(Default)]
struct Made {
    cases: Vec<Vec<u8>>,
    more: Option<Receiver<Vec<u8>>>,
}

impl KillerFeed {
    pub fn new(game: &'static dyn Game, seed: u64, extents: Option<RangeInclusive<u8>>, engine: &Arc<Engine>) -> Self {
        let recipe = Recipe { extents, ..Recipe::new(game, Family::Killer, seed, KILLER_CASES as u64) };
        Self { recipe, engine: engine.clone(), made: Mutex::default() }
    }

    pub fn game(&self) -> &'static dyn Game {
        self.recipe.game
    }

    /// The cases in this range, or `None` if they are not ready by the deadline. There are fewer if the set cannot be made.
    pub fn get(&self, range: Range<usize>, deadline: Option<Instant>) -> Option<Vec<Vec<u8>>> {
        let Made { cases, more } = &mut *self.made.lock().unwrap_or_else(PoisonError::into_inner);
        let more = more.get_or_insert_with(|| self.start());
        while cases.len() < range.end {
            let next = match deadline {
                Some(deadline) => more.recv_timeout(deadline.saturating_duration_since(Instant::now())),
                None => more.recv().map_err(RecvTimeoutError::from),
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
