//! What a generated set should be.

use std::ops::RangeInclusive;

use crate::game_core::{Context, Family, Game, Misreadings, Preceding, Verdict};

/// What to make.
#[derive(Clone)]
pub struct Recipe {
    /// The game.
    pub game: &'static dyn Game,
    /// The kind of set.
    pub family: Family,
    /// The seed.
    pub seed: u64,
    /// The number of cases.
    pub count: u64,
    /// The range of wall lengths or cube sizes, if not the family's default.
    pub extents: Option<RangeInclusive<u8>>,
    /// How many draws the wins of a balanced set take, if `--draws` chooses that.
    pub draws: Option<RangeInclusive<u8>>,
    /// Misreadings that must get every case right.
    pub allowed: Misreadings,
    /// The cases in each file, if the set is to be split.
    pub per_file: Option<u64>,
}

impl Recipe {
    /// A set with the family's defaults.
    pub fn new(game: &'static dyn Game, family: Family, seed: u64, count: u64) -> Self {
        Self { game, family, seed, count, extents: None, draws: None, allowed: Misreadings::default(), per_file: None }
    }

    /// The verdict of a record that the game has made.
    pub(super) fn verdict(&self, record: &[u8]) -> Verdict {
        self.game.solve(record, &mut Context::default()).map_or(Verdict::Unknown, |answer| answer.verdict)
    }

    /// Whether every allowed misreading gets this record right, and carries nothing over from it to later cases.
    pub(super) fn allowed_misreadings_pass(&self, record: &[u8]) -> bool {
        self.allowed_misreadings_pass_within(record, &mut Context::default())
    }

    /// Like [`Recipe::allowed_misreadings_pass`], but also false if a limit of `context` stops the search of a
    /// misreading.
    pub(super) fn allowed_misreadings_pass_within(&self, record: &[u8], context: &mut Context<'_>) -> bool {
        let Self { game, allowed, .. } = *self;
        allowed.indices().map(Misreadings::only).all(|which| {
            !game.carries_over(record, which)
                && game.misread(record, which, Preceding::default(), context) == Some(self.verdict(record))
        })
    }

    /// The words that `--allow` adds to a message about cases that were not found.
    pub(super) fn allow_condition(&self) -> String {
        let names: Vec<_> = self.allowed.indices().map(|index| self.game.misreadings()[index].name).collect();
        if names.is_empty() { String::new() } else { format!(" on which --allow {} changes nothing", names.join(", ")) }
    }
}
