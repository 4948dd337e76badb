//! The value of a game in progress, and a line of best play.

use crate::game::{Context, Stopped, Verdict};
use crate::games::sparrow::rules::{BySeat, Hand, Move, Phase, Side, Table, Tile};
use crate::games::sparrow::search::player::Player;
use crate::games::sparrow::search::question::{Position, Question, Reply};
use crate::games::sparrow::search::tree::Search;

/// Whether `side` can force a win with no more than `draws` further draws.
fn can_force(table: &Table<'_>, side: Side, draws: usize, context: &mut Context<'_>) -> Result<bool, Stopped> {
    let mover = match table.mover() {
        Ok(seat) => seat,
        Err(verdict) => return Ok(verdict == side.verdict()),
    };
    if table.phase == Phase::Draw(mover) {
        let players = BySeat(table.hands.0.map(|counts| {
            let hand: Hand = counts.tiles().collect();
            Player::new(hand, counts.0.iter().sum::<u8>() / 3)
        }));
        let question = Question { attacker: side, horizon: draws as u8 };
        let reply = Search::new(Position { players, seat: mover }, table.wall, context).ask(question, u64::MAX)?;
        return Ok(reply == Some(Reply::Wins(side)));
    }
    let chooses = mover.side() == side;
    for next in table.moves().into_iter().filter_map(|step| table.play(step)) {
        if can_force(&next, side, draws, context)? == chooses {
            return Ok(chooses);
        }
    }
    Ok(!chooses)
}

/// The side that can force a win, and the fewest further draws that it needs. `None` is a tie.
pub fn winner(table: &Table<'_>, context: &mut Context<'_>) -> Result<Option<(Side, usize)>, Stopped> {
    for draws in 0..=table.wall.len() {
        for side in [Side::Alice, Side::Bob] {
            if can_force(table, side, draws, context)? {
                return Ok(Some((side, draws)));
            }
        }
    }
    Ok(None)
}

/// The verdict that [`winner`] stands for.
pub fn verdict_of(winner: Option<(Side, usize)>) -> Verdict {
    winner.map_or(Verdict::Tie, |(side, _)| side.verdict())
}

/// Moves from `table` to the end of the game, given its [`winner`]. The winner takes the fewest draws that it can, and
/// the loser holds out for the most.
pub fn best_play(
    mut table: Table<'_>,
    winner: Option<(Side, usize)>,
    context: &mut Context<'_>,
) -> Result<Vec<Move>, Stopped> {
    let mut line = Vec::new();
    let unused = table.wall.len() - winner.map_or(0, |(_, draws)| draws);
    while let Ok(seat) = table.mover() {
        let mut choices: Vec<_> =
            table.moves().into_iter().filter_map(|step| Some((step, table.play(step)?))).collect();
        // Of equal moves, the one that a person would expect comes first: a win at once, or else a stray tile.
        choices.sort_by_key(|&(step, next)| {
            let neighbours = |tile: Tile| table.hands[seat].tiles().filter(|other| other.goes_with(tile)).count();
            (
                next.mover().map_or_else(|verdict| -seat.side().score(verdict), |_| 0),
                if let Move::Discard(tile) = step { neighbours(tile) } else { 0 },
            )
        });
        let mut best = choices[0];
        for &(step, next) in choices.iter().filter(|_| choices.len() > 1) {
            let left = next.wall.len().saturating_sub(unused);
            let is_best = match winner {
                None => !can_force(&next, seat.side().other(), next.wall.len(), context)?,
                Some((side, _)) if side == seat.side() => can_force(&next, side, left, context)?,
                Some((side, _)) => left == 0 || !can_force(&next, side, left - 1, context)?,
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
