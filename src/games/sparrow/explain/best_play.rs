//! The value of a game in progress, and a line of best play.

use std::time::Instant;

use crate::game_core::{Context, Stopped, Verdict};
use crate::games::sparrow::rules::{BySeat, Hand, Phase, Side, Step, Table, Tile};
use crate::games::sparrow::search::solve::{self, verdict_of};
use crate::games::sparrow::search::{Question, Reply, Search, SearchRoot};

/// The node budget of each table in the first round of [`values`]. Each later round has four times as many nodes.
const FIRST_ROUND_NODES: u64 = 20_000;

/// What a move leads to under best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Value {
    /// Who wins.
    pub verdict: Verdict,
    /// The fewest wall tiles, counted from the start of the deal, with which the winner can force its win. It is `None`
    /// for a tie, and if the number was not found in time.
    pub by_draw: Option<usize>,
}

fn hands(table: &Table<'_>) -> BySeat<Hand> {
    BySeat(table.hands.0.map(|counts| counts.tiles().collect()))
}

fn successors<'a>(table: &Table<'a>) -> impl Iterator<Item = Table<'a>> {
    table.moves().into_iter().filter_map(|step| table.play(step))
}

/// Whether `side` can force a win with no more than `draws` further draws.
fn can_force(table: &Table<'_>, side: Side, draws: usize, context: &mut Context<'_>) -> Result<bool, Stopped> {
    let mover = match table.mover() {
        Ok(seat) => seat,
        Err(verdict) => return Ok(verdict == side.verdict()),
    };
    if table.phase == Phase::Draw(mover) {
        let question = Question { attacker: side, horizon: draws as u8 };
        let start = SearchRoot { hands: &hands(table), seat: mover, is_deal: false };
        return Ok(Search::new(start, table.wall, false, context).ask(question, u64::MAX)? == Some(Reply::Wins(side)));
    }
    let side_moves = mover.side() == side;
    for next in successors(table) {
        if can_force(&next, side, draws, context)? == side_moves {
            return Ok(side_moves);
        }
    }
    Ok(!side_moves)
}

/// The verdict under best play. Finding the verdict is often far quicker than finding the fewest draws that a win
/// needs.
fn verdict(table: &Table<'_>, context: &mut Context<'_>) -> Result<Verdict, Stopped> {
    let side = match table.mover() {
        Ok(seat) if table.phase == Phase::Draw(seat) => {
            return solve::winner(&SearchRoot { hands: &hands(table), seat, is_deal: false }, table.wall, context)
                .map(verdict_of);
        }
        Ok(seat) => seat.side(),
        Err(verdict) => return Ok(verdict),
    };
    let mut best = side.other().verdict();
    for next in successors(table) {
        best = std::cmp::max_by_key(best, verdict(&next, context)?, |&verdict| side.score(verdict));
        if best == side.verdict() {
            break;
        }
    }
    Ok(best)
}

/// The work on one table's value, which can be broken off and taken up again.
pub struct Valuation<'a> {
    table: Table<'a>,
    /// The tiles that have left the wall.
    drawn: usize,
    /// What is known so far.
    pub value: Value,
    /// The winner needs at least this many further draws.
    draws: usize,
}

impl<'a> Valuation<'a> {
    pub fn new(table: Table<'a>, drawn: usize) -> Self {
        Self { table, drawn, value: Value { verdict: Verdict::Unknown, by_draw: None }, draws: 0 }
    }

    /// Searches until the value is known in full. Returns the winner, if there is one, and the further draws that it
    /// needs.
    pub fn finish(&mut self, context: &mut Context<'_>) -> Result<Option<(Side, usize)>, Stopped> {
        // Wins within two draws are tried first, because searching only those draws is the quickest way to find them.
        while self.value.verdict == Verdict::Unknown && self.draws <= self.table.wall.len().min(2) {
            for side in [Side::Alice, Side::Bob] {
                if can_force(&self.table, side, self.draws, context)? {
                    self.value.verdict = side.verdict();
                }
            }
            self.draws += usize::from(self.value.verdict == Verdict::Unknown);
        }
        if self.value.verdict == Verdict::Unknown {
            self.value.verdict = verdict(&self.table, context)?;
        }
        let Some(side) = [Side::Alice, Side::Bob].into_iter().find(|side| side.verdict() == self.value.verdict) else {
            return Ok(None);
        };
        while self.value.by_draw.is_none() {
            if can_force(&self.table, side, self.draws, context)? {
                self.value.by_draw = Some(self.drawn + self.draws);
            } else {
                self.draws += 1;
            }
        }
        Ok(Some((side, self.draws)))
    }
}

/// The value of each table, as far as it is found in time. The tables take turns under a growing node budget, so time
/// that an easy table does not use goes to the others.
pub fn values(mut valuations: Vec<Valuation<'_>>, context: &mut Context<'_>) -> Vec<Value> {
    let mut unfinished: Vec<_> = valuations.iter_mut().collect();
    let mut budget = FIRST_ROUND_NODES;
    while !unfinished.is_empty() {
        unfinished.retain_mut(|valuation| {
            valuation.finish(&mut Context { node_limit: Some(context.effort.nodes + budget), ..*context }).is_err()
        });
        unfinished.retain(|_| !context.is_over());
        budget = budget.saturating_mul(4).min(1 << 50);
    }
    valuations.iter().map(|valuation| valuation.value).collect()
}

/// The same context, with half of the time that it has left.
pub fn with_half_the_time<'c>(context: &Context<'c>) -> Context<'c> {
    Context {
        deadline: context.deadline.map(|end| end - end.saturating_duration_since(Instant::now()) / 2),
        ..*context
    }
}

/// Moves from `table` to the end of the game, given the winner and the fewest draws that it needs. The winner takes the
/// fewest draws that it can, and the loser holds out for the most.
pub fn best_play(
    mut table: Table<'_>,
    winner: Option<(Side, usize)>,
    context: &mut Context<'_>,
) -> Result<Vec<Step>, Stopped> {
    let mut line = Vec::new();
    // The wall tiles after the winning draw.
    let unused = table.wall.len() - winner.map_or(0, |(_, draws)| draws);
    while let Ok(seat) = table.mover() {
        let mut choices: Vec<_> =
            table.moves().into_iter().filter_map(|step| Some((step, table.play(step)?))).collect();
        // Among equally good moves, prefer what a person would expect: a win at once, or else discarding the tile that
        // fits fewest others in the hand.
        choices.sort_by_key(|&(step, next)| {
            let neighbours = |tile: Tile| table.hands[seat].tiles().filter(|other| other.goes_with(tile)).count();
            (
                next.mover().map_or_else(|verdict| -seat.side().score(verdict), |_| 0),
                if let Step::Discard(tile) = step { neighbours(tile) } else { 0 },
            )
        });
        let mut best = choices[0];
        for &(step, next) in choices.iter().filter(|_| choices.len() > 1) {
            let draws_left = next.wall.len().saturating_sub(unused);
            let is_best = match winner {
                None => !can_force(&next, seat.side().other(), next.wall.len(), context)?,
                Some((side, _)) if side == seat.side() => can_force(&next, side, draws_left, context)?,
                Some((side, _)) => draws_left == 0 || !can_force(&next, side, draws_left - 1, context)?,
            };
            if is_best {
                best = (step, next);
                break;
            }
        }
        line.push(best.0);
        table = best.1;
    }
    Ok(line)
}
