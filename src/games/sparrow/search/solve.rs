//! From yes-or-no questions to a verdict.

use super::bound;
use super::player::Player;
use super::question::{Position, Question, Reply};
use super::tree::Search;
use crate::game::{Context, Method, Stopped, Verdict};
use crate::games::sparrow::rules::{BySeat, Deal, Seat, Side, Table};

/// A wall up to this long is searched in one go.
const FIRST_HORIZON: usize = 4;
/// A question that takes more nodes than this is hard.
const FIRST_BUDGET: u64 = 30_000;
/// How many draws past a hard question's horizon to look.
const LOOKS: [u8; 3] = [1, 2, 4];
/// A look gets the question's budget divided by this.
const LOOK_DIVISOR: u64 = 8;

/// The verdict of a deal under best play, or [`Verdict::Unknown`] if the context ends the search.
pub fn verdict(deal: &Deal, context: &mut Context<'_>) -> Verdict {
    match context.method {
        Method::Fast => fast(deal, context),
        Method::Reference => Table::new(deal).solve(context),
    }
    .unwrap_or(Verdict::Unknown)
}

/// A forced win within the first draws is a forced win on any longer wall, since play never reaches the rest. So the
/// horizon grows until one side has one.
fn fast(deal: &Deal, context: &mut Context<'_>) -> Result<Verdict, Stopped> {
    let wall = deal.wall();
    let is_open = |side, horizon: usize| bound::can_win(deal.masks(), wall[..horizon].iter().copied().collect(), side);
    // Most shuffled deals with a short wall end here.
    let tiles = wall.iter().copied().collect();
    let sides = [Side::Alice, Side::Bob].map(|side| bound::can_win(deal.masks(), tiles, side).then_some(side));
    if sides == [None; 2] {
        return Ok(Verdict::Tie);
    }
    let start = Position { players: BySeat(deal.masks().0.map(|hand| Player::new(hand, 3))), seat: Seat::FIRST };
    let mut search = Search::new(start, wall, context);
    for horizon in wall.len().min(FIRST_HORIZON)..=wall.len() {
        for attacker in sides.into_iter().flatten().filter(|&side| horizon == wall.len() || is_open(side, horizon)) {
            let question = Question { attacker, horizon: horizon as u8 };
            if let Reply::Wins(side) = settle(&mut search, question, wall.len() as u8)? {
                return Ok(side.verdict());
            }
        }
    }
    Ok(Verdict::Tie)
}

/// Answers a question, or finds a win that makes it moot.
///
/// A question is hardest when the attacker only just fails, and it then often has an easy win a few draws later. So a hard
/// one takes turns with short looks further on. The cache keeps what an interrupted search has proved.
fn settle(search: &mut Search<'_, '_>, question: Question, wall_len: u8) -> Result<Reply, Stopped> {
    let mut budget = if question.horizon < wall_len { FIRST_BUDGET } else { u64::MAX };
    loop {
        if let Some(reply) = search.ask(question, budget)? {
            return Ok(reply);
        }
        for horizon in LOOKS.iter().map(|further| question.horizon + further).filter(|&horizon| horizon <= wall_len) {
            // A win is a win of the whole deal, and an attacker that fails with more draws fails with fewer.
            if let Some(reply) = search.ask(Question { horizon, ..question }, budget / LOOK_DIVISOR)? {
                return Ok(reply);
            }
        }
        budget = budget.saturating_mul(2);
    }
}
