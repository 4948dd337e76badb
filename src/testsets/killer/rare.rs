//! The cases for a game's [rare](crate::game_core::Target::rare) targets. Finding such a case takes far longer than
//! making a set may, so a game supplies a few that are known, and a set gets variations of those.

use super::pool::Candidate;
use super::{FILE_CASES, KillerSet, MOST_NODES, OVERHEAD};
use crate::game_core::{Dice, Worlds};

/// The indices of the cases in the first file that are rare cases. They are late, so that the cases before them are
/// free to catch the misreadings. The other rare cases follow the first file. A set of fewer than [`FILE_CASES`] cases
/// gets none.
const RARE_INDICES: [u64; 3] = [13, 14, 15];
/// The budget in nodes for varying one rare case, and how many variations are tried at once.
const VARYING_NODES: u64 = 100_000;
const TRIES: usize = 4;
/// The most nodes for checking one target. The limit is high because a mutant with a faulty memo stores exact values,
/// so its search prunes far less than a plain one.
const TARGET_NODES: u64 = 32 * MOST_NODES;
/// Until a case has been changed this many times, its budget is [`MOST_VARYING_NODES`]. With fewer changes, other seeds
/// would be likely to give the same case.
const LEAST_CHANGES: u32 = 2;
const MOST_VARYING_NODES: u64 = 500_000;

impl KillerSet<'_> {
    /// A variation of the next rare case whose extent the set allows. `None` if the set's next case is not to be a rare
    /// one, if none is left, or if the result is a duplicate or makes an allowed misreading fail.
    pub(super) fn next_rare_case(&mut self) -> Option<Candidate> {
        let (game, case_index) = (self.recipe.game, self.cases.len() as u64);
        if self.recipe.count < FILE_CASES || case_index < FILE_CASES && !RARE_INDICES.contains(&case_index) {
            return None;
        }
        let known = self.rare_cases.find(|record| self.extents.contains(&game.extent(record)))?;
        let verdict = self.recipe.verdict(&known);
        let meets = self.meets(&known, verdict, game.catalogue().rare, None, &mut 0)?;
        let mut best = Candidate { record: known, verdict, meets };
        let (mut spent, mut changes) = (0, 0);
        while spent < if changes < LEAST_CHANGES { MOST_VARYING_NODES } else { VARYING_NODES } {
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

    /// A random variation of a case, if it differs from that case and still meets all of that case's targets.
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
