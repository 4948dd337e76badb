//! A quick proof that a side cannot win at all.

use super::hand::Hand;
use super::seat::{BySeat, Seat, Side};
use super::tile::Tile;

/// Whether either seat of `side` could ever hold a winning hand, if everybody helped it.
///
/// Proof: count a seat's laid-out sets as part of its hand, a Kong as three tiles. Every tile of a winning hand was
/// then dealt to the seat, drawn from the wall, claimed, or is the winning discard. A claim adds one tile to a kind
/// of which the seat had two, dealt or drawn, and no kind is claimed twice. A claimed tile that came from the wall is
/// counted with the wall, and any other was dealt to another seat. So the winning hand, less its last tile, lies
/// within `reach`, and the last tile is one of those in play.
#[inline]
pub fn can_win(hands: &BySeat<Hand>, wall: &[Tile], side: Side) -> bool {
    let wall: Hand = wall.iter().copied().collect();
    side.seats().into_iter().any(|seat| {
        let kinds = |seat: Seat| hands[seat].at_least(1);
        let others = kinds(seat.next()) | kinds(seat.partner()) | kinds(seat.partner().next());
        let (own, _) = hands[seat].sum(wall);
        let reach = own.plus(own.at_least(2) & others);
        reach.waits(3) & (others | wall.at_least(1)) != 0
    })
}
