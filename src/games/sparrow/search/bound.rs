//! A quick proof that a side cannot force a win.

use crate::games::sparrow::rules::{BySeat, Hand, Side, bits};

/// False only if `side` cannot force a win with these tiles on the wall.
///
/// Proof: let the opponents never claim, and always discard the tile that they have just drawn. The tiles dealt to them
/// then never come into play. Count a seat's laid-out sets as part of its hand, a Kong as three tiles. Every tile of its
/// winning hand was dealt to it, came from the wall, or was dealt to its partner. One of the last sort is either the
/// winning discard, or a claim. A claim adds one tile to a kind of which the seat had two, dealt or drawn, and no kind is
/// claimed twice. So the winning hand lies within `reach`, but for perhaps one tile dealt to the partner.
#[inline]
pub fn can_win(hands: &BySeat<Hand>, wall: Hand, side: Side) -> bool {
    side.seats().into_iter().any(|seat| {
        let partner = hands[seat.partner()].at_least(1);
        let own = hands[seat].sum(wall);
        let reach = own.plus(own.at_least(2) & partner);
        // That one tile is in at most one of the three sets.
        reach.may_have_two_sets() && completes(reach, partner, wall.at_least(1))
    })
}

/// Whether `reach` wins on a tile of the partner's, or with one of its own that came from the wall.
#[inline(never)]
fn completes(reach: Hand, partner: u64, wall: u64) -> bool {
    let waits = reach.waits(3);
    waits & partner != 0 || bits(waits & wall).any(|last| reach.minus(last).waits(3) & last != 0)
}
