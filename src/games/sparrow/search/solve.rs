//! Finds a deal's verdict and certificate by iterative deepening. It asks the search whether a side can force a win
//! within a horizon (a number of draws), for longer and longer horizons.

use super::deepen::{FIRST_HORIZON, STRIDE, attackers, deepen};
use super::proof::{Question, Reply};
use super::shortcuts::quick::Quick;
use super::shortcuts::{alone, bound};
use super::tree::{Search, SearchRoot};
use super::waits::waits;
use crate::game_core::{Context, Method, Stopped, Verdict};
use crate::games::sparrow::certificate::Certificate;
use crate::games::sparrow::rules::{BySeat, Deal, Side, Table, Tile};

/// The nodes that the quick search gets for a question, on a wall of up to [`SHORT_WALL`] tiles and on a longer wall.
/// The second budget is small because on a longer wall the full search often has to follow, and then repeats the quick
/// search's work.
const SHORT_WALL_BUDGET: u64 = 200_000;
const LONG_WALL_BUDGET: u64 = 2000;
const SHORT_WALL: usize = 12;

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

/// The same as [`winner`] for the start of a deal, with a fast path for a wall of up to [`FIRST_HORIZON`] tiles. The
/// test in [`bound`] alone settles most shuffled deals, so it runs before all other work, even the set-up of the quick
/// search.
#[inline(always)]
fn winner_of_deal(deal: &Deal, context: &mut Context<'_>) -> Result<Option<Side>, Stopped> {
    let start = &SearchRoot::of(deal);
    let wall = deal.wall();
    if wall.len() > FIRST_HORIZON {
        return winner(start, wall, context);
    }
    match bound::can_win(deal.hand_masks(), wall) {
        [false, false] => Ok(None),
        attackers => winner_on_short_wall(start, wall, attackers, context),
    }
}

/// The side that can force a win, if any, with a wall of up to [`FIRST_HORIZON`] tiles. `attackers` says for each side
/// whether it may have a win. A side marked false has to be known to have none.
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

/// The side that can force a win, or `None` for a tie. The quick search goes first, over ever longer horizons as in
/// [`deepen`]. If it gives up, the full search starts from the beginning.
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

/// Asks the quick search whether one of the `attackers` can force a win within the horizon. At the start of a deal, a
/// side that [`alone`] rules out is not asked about.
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
    // `deepen` skips the questions that the test in `bound` answers, and that test gives nothing to put in a
    // certificate. So the search itself is asked about the whole wall for both sides.
    let mut claims = Vec::new();
    for attacker in [Side::Bob, Side::Alice] {
        let reply = search.ask(Question { attacker, horizon: wall.len() as u8 }, u64::MAX)?.ok_or(Stopped)?;
        if reply != Reply::Holds {
            return Ok(Certificate(Vec::from_iter(search.claim(reply))));
        }
        claims.extend(search.claim(reply));
    }
    Ok(Certificate(claims))
}
