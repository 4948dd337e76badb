//! The cases for a game's rare targets. Finding one takes far longer than making a set may, so each game brings a few
//! that are known, and a set gets variations of those.

use super::pool::Candidate;
use super::{FILE_CASES, KillerSet, MOST_NODES, OVERHEAD};
use crate::game_core::{Dice, Worlds};

/// The places of the first file that go to rare cases. They are late, so that smaller sets keep all their room for the
/// misreadings. The other rare cases follow the first file.
const FIRST_PLACES: [u64; 3] = [13, 14, 15];
/// The budget in nodes for varying one rare case, and how many variations are tried at once.
const VARYING: u64 = 100_000;
const TRIES: usize = 4;
/// The most nodes for checking one target.
/// A search with a faulty memo keeps exact values, so it prunes far less than a plain one.
const TARGET_NODES: u64 = 32 * MOST_NODES;
/// A case that has changed fewer times than this gets a larger budget, since other seeds would likely have it too.
const LEAST_CHANGES: u32 = 2;
const MOST_VARYING: u64 = 500_000;

impl KillerSet<'_> {
    /// A variation of the next rare case that fits the set, if the next place is for one.
    pub(super) fn next_rare_case(&mut self) -> Option<Candidate> {
        let (game, place) = (self.recipe.game, self.cases.len() as u64);
        if self.recipe.count < FILE_CASES || place < FILE_CASES && !FIRST_PLACES.contains(&place) {
            return None;
        }
        let known = self.rare_cases.find(|record| self.extents.contains(&game.extent(record)))?;
        let verdict = self.recipe.verdict(&known);
        let meets = self.meets(&known, verdict, game.catalogue().rare, None, &mut 0)?;
        let mut best = Candidate { record: known, verdict, meets };
        let (mut spent, mut changes) = (0, 0);
        while spent < if changes < LEAST_CHANGES { MOST_VARYING } else { VARYING } {
            let results = self.in_parallel(TRIES, |this, _, dice| {
                let mut nodes = OVERHEAD;
                (this.vary_rare(&best, dice, &mut nodes), nodes)
            });
            spent += results.iter().map(|(_, nodes)| nodes).sum::<u64>();
            if let Some(varied) = results.into_iter().find_map(|(varied, _)| varied) {
                (best, changes) = (varied, changes + 1);
            }
        }
        let is_new = !self.seen.contains(&game.canonical(&best.record));
        (is_new && self.recipe.allowed_misreadings_pass(&best.record)).then_some(best)
    }

    /// A random variation of a case, if it still meets all of that case's targets.
    fn vary_rare(&self, case: &Candidate, dice: &mut Dice, nodes: &mut u64) -> Option<Candidate> {
        let game = self.recipe.game;
        let record = game.vary(&case.record, self.extents, dice);
        let verdict = self.recipe.verdict(&record);
        let is_met = |target| {
            self.meets(&record, verdict, Worlds::only(target), Some(TARGET_NODES), nodes).is_some_and(Worlds::any)
        };
        let is_as_good = game.canonical(&record) != game.canonical(&case.record) && case.meets.iter().all(is_met);
        is_as_good.then_some(Candidate { record, verdict, meets: case.meets })
    }
}
