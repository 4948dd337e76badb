//! Iterative deepening: which question the full search gets next, and how many nodes.
//!
//! A forced win within the first draws is a forced win on any longer wall, since play never reaches the rest. So the
//! horizon, which is the number of draws that a question allows, grows until one side has a win. The cost of a question
//! is hard to foresee, and any one win decides the deal. So several [attacks](Attack) take turns, and one attack's hard
//! question does not hide another's easy win. The cache keeps what an interrupted search has proved.

use super::proof::{Question, Reply};
use super::shortcuts::bound;
use super::tree::{Search, SearchRoot};
use crate::game_core::Stopped;
use crate::games::sparrow::rules::{Side, Tile};

/// The first horizon to search. A wall no longer than this needs no deepening.
pub(super) const FIRST_HORIZON: usize = 4;
/// How many draws the horizon usually grows by.
pub(super) const STRIDE: usize = 4;
/// A horizon that took at most this many nodes grows by 1 and not by [`STRIDE`]. An attack's [charge](Attack::charge)
/// is also in units of this many nodes, so that cheap attacks advance in step.
const CHEAP_NODES: u64 = 1000;
/// The smallest node budget of a question.
const FIRST_BUDGET: u64 = 20_000;
/// A question that exceeds its budget is also tried with its horizon extended by each of these numbers of draws.
const EXTRA_DRAWS: [usize; 4] = [2, 4, 8, 16];
/// Each try with an extended horizon gets the question's budget divided by this.
const EXTENDED_BUDGET_DIVISOR: u64 = 8;
/// A [narrow](Search::ask_narrowly) attack gets this many times the nodes of a full attack.
const NARROW_SHARE: u64 = 2;

/// One side's series of questions, with a growing horizon.
struct Attack {
    attacker: Side,
    /// Whether the questions are [narrow](Search::ask_narrowly). Such an attack can find a win, but cannot rule one
    /// out.
    is_narrow: bool,
    horizon: usize,
    /// The nodes spent in all, and those spent at the present horizon.
    nodes: u64,
    nodes_at_horizon: u64,
}

/// For each side, whether it may be able to force a win with this wall.
#[inline(always)]
pub(super) fn attackers(start: &SearchRoot, wall: &[Tile]) -> [bool; 2] {
    if start.is_deal { bound::can_win(start.hands, wall) } else { [true; 2] }
}

/// Returns a side that can force a win, or `None`. A win within `last_horizon` draws is always found. A later win may
/// be found too.
pub fn deepen(
    search: &mut Search<'_, '_>,
    start: &SearchRoot,
    wall: &[Tile],
    last_horizon: usize,
) -> Result<Option<Side>, Stopped> {
    let horizon = wall.len().min(FIRST_HORIZON);
    let mut attacks = [(Side::Alice, false), (Side::Bob, false), (Side::Alice, true), (Side::Bob, true)]
        .map(|(attacker, is_narrow)| Attack { attacker, is_narrow, horizon, nodes: 0, nodes_at_horizon: 0 });
    loop {
        // A narrow attack cannot win where its side's full attack has failed. So its horizon is raised to the full
        // attack's, and it ends no later than the full attack.
        for side in 0..2 {
            attacks[side + 2].horizon = attacks[side + 2].horizon.max(attacks[side].horizon);
        }
        let unfinished = attacks.iter_mut().filter(|attack| attack.horizon <= last_horizon);
        let Some(attack) = unfinished.min_by_key(|attack| (attack.charge(), attack.horizon)) else { return Ok(None) };
        if !attackers(start, &wall[..attack.horizon])[attack.attacker as usize] {
            attack.horizon += 1;
        } else if let Some(winner) = attack.take_turn(search, wall.len(), last_horizon)? {
            return Ok(Some(winner));
        }
    }
}

impl Attack {
    /// The nodes that the attack has spent, scaled by its share. The attack with the lowest charge goes next. A narrow
    /// attack starts with a charge, so that easy deals never give it a turn.
    fn charge(&self) -> u64 {
        (if self.is_narrow { self.nodes / NARROW_SHARE + FIRST_BUDGET } else { self.nodes }) / CHEAP_NODES
    }

    /// Works on the present horizon for a while, and moves past it if the attacker fails there. Returns the winner of
    /// the deal, if one is found.
    ///
    /// A question is hardest when the attacker only just fails, and the attacker then often has an easy win a few draws
    /// later. So a question that exceeds its budget is followed by short searches at further horizons. Either reply is
    /// enough: a win at any horizon decides the deal, and an attacker that fails with more draws fails with fewer.
    fn take_turn(
        &mut self,
        search: &mut Search<'_, '_>,
        wall_len: usize,
        last_horizon: usize,
    ) -> Result<Option<Side>, Stopped> {
        let budget = FIRST_BUDGET.max(self.nodes_at_horizon / 2);
        let extended = EXTRA_DRAWS.map(|extra| (self.horizon + extra, budget / EXTENDED_BUDGET_DIVISOR));
        let tries = [(self.horizon, budget)].into_iter().chain(extended);
        for (horizon, budget) in tries.filter(|&(horizon, _)| horizon <= wall_len) {
            let question = Question { attacker: self.attacker, horizon: horizon as u8 };
            let before = search.nodes();
            let reply =
                if self.is_narrow { search.ask_narrowly(question, budget) } else { search.ask(question, budget) }?;
            self.nodes += search.nodes() - before;
            self.nodes_at_horizon += search.nodes() - before;
            match reply {
                Some(Reply::Wins(winner)) => return Ok(Some(winner)),
                Some(Reply::Holds) => {
                    let stride = if self.nodes_at_horizon > CHEAP_NODES { STRIDE } else { 1 };
                    self.horizon = (horizon + stride).min(last_horizon.max(horizon + 1));
                    self.nodes_at_horizon = 0;
                    break;
                }
                None => {}
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cache::Cache;
    use crate::game_core::Context;
    use crate::{Deal, DealFamily};

    /// The narrow question goes first and shares its cache with the full question. The defences that it stores must not
    /// answer the full question.
    #[test]
    fn a_narrow_question_may_miss_a_win_but_changes_no_answer() {
        const BUDGET: u64 = 20_000;
        let cache = Cache::new(8 << 20).unwrap();
        let mut found = 0;
        let mut missed = 0;
        for deal in Deal::generate(DealFamily::Uniform, 32..=32, 1).unwrap().take(300) {
            for attacker in [Side::Alice, Side::Bob] {
                let question = Question { attacker, horizon: 32 };
                let wins = |reply: Result<Option<Reply>, Stopped>| Some(reply.unwrap()? == Reply::Wins(attacker));
                let context = &mut Context::default();
                let expected =
                    wins(Search::new(SearchRoot::of(&deal), deal.wall(), false, context).ask(question, BUDGET));
                let Some(expected) = expected else { continue };

                let context = &mut Context { cache: Some(&cache), ..Context::default() };
                let mut search = Search::new(SearchRoot::of(&deal), deal.wall(), false, context);
                let narrowly = wins(search.ask_narrowly(question, u64::MAX)).unwrap();
                assert!(expected || !narrowly, "{deal}");
                assert_eq!(wins(search.ask(question, u64::MAX)), Some(expected), "{deal}");
                found += u32::from(narrowly);
                missed += u32::from(expected && !narrowly);
            }
        }
        assert!(found > 0 && missed > 0, "{found} found and {missed} missed");
    }
}
