//! From yes-or-no questions to a verdict.

use super::bound;
use super::deal::Deal;
use super::reference::Table;
use super::search::{Player, Search};
use super::seat::{BySeat, Seat, Side};
use crate::game::{Context, Method, Stopped, Verdict};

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
    let mut history = None;
    for horizon in deal.wall_len().min(4)..=deal.wall_len() {
        let wall = &deal.wall()[..horizon];
        for side in [Side::Alice, Side::Bob] {
            if bound::can_win(deal.hands(), wall.iter().copied().collect(), side) {
                let players = BySeat(deal.hands().0.map(|hand| Player::new(hand, 3)));
                let history = history.get_or_insert_default();
                if Search::new(players, wall, side, history, context).attacker_wins(Seat::FIRST)? {
                    return Ok(side.verdict());
                }
            }
        }
    }
    Ok(Verdict::Tie)
}
