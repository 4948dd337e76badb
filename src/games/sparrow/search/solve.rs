//! Finds a deal's verdict and certificate by iterative deepening. It asks the search whether a side can force a win
//! within a horizon (a number of draws), for longer and longer horizons.

use super::proof::{Question, Reply};
use super::quick::Quick;
use super::tree::{Search, SearchRoot};
use super::waits::waits;
use super::{alone, bound};
use crate::game_core::{Context, Method, Stopped, Verdict};
use crate::games::sparrow::certificate::Certificate;
use crate::games::sparrow::rules::{BySeat, Deal, Side, Table, Tile};

/// The first horizon to search. A wall no longer than this needs no deepening.
pub(super) const FIRST_HORIZON: usize = 4;
/// How many draws the horizon grows by. In [`deepen`] it grows by only 1 if the last horizon took at most
/// [`CHEAP_HORIZON_NODES`].
const STRIDE: usize = 4;
const CHEAP_HORIZON_NODES: u64 = 1000;
/// The nodes that the quick search gets for a question, on a short wall and on a longer one. The second budget is small
/// because on a longer wall the full search often has to follow, and then repeats the quick search's work.
const SHORT_WALL_BUDGET: u64 = 200_000;
const LONG_WALL_BUDGET: u64 = 2000;
const SHORT_WALL: usize = 12;
/// The full search's first node budget for a question. A question that exceeds it is called hard: see [`settle`].
const FIRST_BUDGET: u64 = 30_000;
/// A hard question is also tried with its horizon extended by each of these numbers of draws.
const EXTRA_DRAWS: [u8; 4] = [2, 4, 8, 16];
/// Each try with an extended horizon gets the hard question's budget divided by this.
const EXTENDED_BUDGET_DIVISOR: u64 = 8;

const SIDES: [Side; 2] = [Side::Alice, Side::Bob];

/// What the quick search finds out about one horizon.
enum QuickAnswer {
    /// This side can force a win.
    Wins(Side),
    /// Neither side can force a win within the horizon.
    NoWinYet,
    /// The quick search gave up.
    TooHard,
}

/// The verdict of a deal under best play, or [`Verdict::Unknown`] if the context ends the search.
#[inline]
pub fn verdict(deal: &Deal, context: &mut Context<'_>) -> Verdict {
    match context.method {
        Method::Fast => winner_of_deal(deal, context).map(verdict_of),
        Method::Reference => Table::new(deal).solve(context),
    }
    .unwrap_or(Verdict::Unknown)
}

/// The verdict when this side, or neither, can force a win.
pub fn verdict_of(winner: Option<Side>) -> Verdict {
    winner.map_or(Verdict::Tie, Side::verdict)
}

/// The same as [`winner`] for the start of a deal, with a fast path for a short wall. The test in [`bound`] alone
/// settles most shuffled deals, so it runs before all other work, even the set-up of the quick search.
#[inline(always)]
fn winner_of_deal(deal: &Deal, context: &mut Context<'_>) -> Result<Option<Side>, Stopped> {
    let start = &SearchRoot::of(deal);
    let wall = deal.wall();
    if wall.len() > FIRST_HORIZON {
        return winner(start, wall, context);
    }
    match bound::can_win(deal.masks(), wall) {
        [false, false] => Ok(None),
        attackers => winner_on_short_wall(start, wall, attackers, context),
    }
}

/// The side that can force a win with a wall that needs no deepening, given that only the `attackers` may be able to.
#[inline(always)]
pub(super) fn winner_on_short_wall(
    start: &SearchRoot,
    wall: &[Tile],
    attackers: [bool; 2],
    context: &mut Context<'_>,
) -> Result<Option<Side>, Stopped> {
    match ask_quickly(start, wall, wall.len(), attackers, context) {
        QuickAnswer::Wins(side) => Ok(Some(side)),
        QuickAnswer::NoWinYet => Ok(None),
        QuickAnswer::TooHard => search_fully(start, wall, context),
    }
}

/// The side that can force a win. The quick search goes first, over ever longer horizons as in [`deepen`].
#[inline(never)]
pub fn winner(start: &SearchRoot, wall: &[Tile], context: &mut Context<'_>) -> Result<Option<Side>, Stopped> {
    let mut horizon = wall.len().min(FIRST_HORIZON);
    loop {
        match ask_quickly(start, wall, horizon, attackers(start, &wall[..horizon]), context) {
            QuickAnswer::NoWinYet if horizon < wall.len() => horizon = wall.len().min(horizon + STRIDE),
            QuickAnswer::NoWinYet => return Ok(None),
            QuickAnswer::Wins(side) => return Ok(Some(side)),
            QuickAnswer::TooHard => return search_fully(start, wall, context),
        }
    }
}

/// For each side, whether it may be able to force a win with this wall.
#[inline(always)]
fn attackers(start: &SearchRoot, wall: &[Tile]) -> [bool; 2] {
    if start.is_deal { bound::can_win(start.hands, wall) } else { [true; 2] }
}

/// Asks the quick search whether one of the `attackers` can force a win within the horizon.
#[inline(never)]
fn ask_quickly(
    start: &SearchRoot,
    wall: &[Tile],
    horizon: usize,
    attackers: [bool; 2],
    context: &mut Context<'_>,
) -> QuickAnswer {
    let budget = if wall.len() <= SHORT_WALL { SHORT_WALL_BUDGET } else { LONG_WALL_BUDGET };
    if attackers == [false; 2] {
        return QuickAnswer::NoWinYet;
    }
    let sets = start.sets();
    let waits = &BySeat(std::array::from_fn(|seat| waits(&start.hands.0[seat], sets.0[seat])));
    for attacker in SIDES {
        if attackers[attacker as usize]
            && (!start.is_deal || alone::can_win(start.hands, waits, &wall[..horizon], attacker))
        {
            let question = Question { attacker, horizon: horizon as u8 };
            match Quick::answer(start, waits, wall, question, budget, context) {
                Some(Reply::Wins(side)) => return QuickAnswer::Wins(side),
                Some(Reply::Holds) => {}
                None => return QuickAnswer::TooHard,
            }
        }
    }
    QuickAnswer::NoWinYet
}

/// The same as [`winner`], without the quick search.
#[inline(never)]
pub fn search_fully(start: &SearchRoot, wall: &[Tile], context: &mut Context<'_>) -> Result<Option<Side>, Stopped> {
    if context.is_over() {
        return Err(Stopped);
    }
    deepen(&mut Search::new(*start, wall, false, context), start, wall, wall.len())
}

/// The certificate of a deal's verdict.
pub fn prove(deal: &Deal, context: &mut Context<'_>) -> Result<Certificate, Stopped> {
    let start = SearchRoot::of(deal);
    let wall = deal.wall();
    let mut search = Search::new(start, wall, true, context);
    if let Some(side) = deepen(&mut search, &start, wall, wall.len().saturating_sub(1))? {
        return Ok(Certificate(Vec::from_iter(search.claim(Reply::Wins(side)))));
    }
    // The test in `bound` gives no lemmas, so the search is asked about the whole wall for both sides.
    let mut claims = Vec::new();
    for attacker in [Side::Bob, Side::Alice] {
        let reply = settle(&mut search, Question { attacker, horizon: wall.len() as u8 }, wall.len())?;
        if reply != Reply::Holds {
            return Ok(Certificate(Vec::from_iter(search.claim(reply))));
        }
        claims.extend(search.claim(reply));
    }
    Ok(Certificate(claims))
}

/// Returns a side that can force a win, or `None`. A win within `last` draws is always found. A later win may be.
///
/// A forced win within the first draws is a forced win on any longer wall, since play never reaches the rest. So the
/// horizon grows until one side has one.
fn deepen(
    search: &mut Search<'_, '_>,
    start: &SearchRoot,
    wall: &[Tile],
    last: usize,
) -> Result<Option<Side>, Stopped> {
    let mut horizon = wall.len().min(FIRST_HORIZON);
    while horizon <= last {
        let before = search.nodes();
        let attackers = attackers(start, &wall[..horizon]);
        for attacker in SIDES.into_iter().filter(|&side| attackers[side as usize]) {
            if let Reply::Wins(side) = settle(search, Question { attacker, horizon: horizon as u8 }, wall.len())? {
                return Ok(Some(side));
            }
        }
        horizon = (horizon + if search.nodes() - before > CHEAP_HORIZON_NODES { STRIDE } else { 1 })
            .min(last.max(horizon + 1));
    }
    Ok(None)
}

/// Answers a question, or finds a win that makes it moot.
///
/// A question is hardest when the attacker only just fails, and the attacker then often has an easy win a few draws
/// later. So a hard question takes turns with short searches at further horizons. The cache keeps what an interrupted
/// search has proved.
fn settle(search: &mut Search<'_, '_>, question: Question, wall_len: usize) -> Result<Reply, Stopped> {
    let mut budget = if usize::from(question.horizon) < wall_len { FIRST_BUDGET } else { u64::MAX };
    loop {
        if let Some(reply) = search.ask(question, budget)? {
            return Ok(reply);
        }
        for horizon in EXTRA_DRAWS
            .iter()
            .map(|further| question.horizon + further)
            .filter(|&horizon| usize::from(horizon) <= wall_len)
        {
            // Either reply is enough. A forced win at any horizon decides the deal, and an attacker that cannot win
            // with more draws cannot win with fewer.
            if let Some(reply) = search.ask(Question { horizon, ..question }, budget / EXTENDED_BUDGET_DIVISOR)? {
                return Ok(reply);
            }
        }
        budget = budget.saturating_mul(2);
    }
}
