//! A one-word signature of a proof's conditions, so that a cache look-up can skip most proofs without reading them.
//!
//! The proofs under one key agree on what each seat could have kept, which is some 70 tiles in all. Each of those tiles
//! gets a bit, except a seat's third and fourth copies of a kind. For a winning seat the bit says that the seat holds
//! the tile, and for a losing seat that it has discarded the tile. So a proof applies only if every bit of its
//! signature is also set in the position's signature. Tiles that share a bit only let more proofs through to the full
//! check.

use crate::cache::FilterBits;
use crate::games::sparrow::rules::{BySeat, Hand, Side, bits};
use crate::games::sparrow::search::seat_state::SeatState;

/// The signature that says: the winning seats hold `ours`, and the losing seats hold no more than `theirs`.
#[inline]
pub fn signature(players: &BySeat<SeatState>, winner: Side, ours: [&Hand; 2], theirs: [&Hand; 2]) -> FilterBits {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("popcnt") {
        // SAFETY: the processor has the features that the function is compiled for.
        return unsafe { with_bmi2(players, winner, ours, theirs) };
    }
    signature_by(gather, players, winner, ours, theirs)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "bmi2,popcnt")]
fn with_bmi2(players: &BySeat<SeatState>, winner: Side, ours: [&Hand; 2], theirs: [&Hand; 2]) -> FilterBits {
    signature_by(|kinds, among| std::arch::x86_64::_pext_u64(kinds, among), players, winner, ours, theirs)
}

/// A portable `pext`: takes the bits of `kinds` that `among` selects, and packs them into the low bits.
#[inline]
fn gather(kinds: u64, among: u64) -> u64 {
    bits(kinds & among).fold(0, |all, kind| all | 1 << (among & (kind - 1)).count_ones())
}

#[inline(always)]
fn signature_by(
    gather: impl Fn(u64, u64) -> u64,
    players: &BySeat<SeatState>,
    winner: Side,
    ours: [&Hand; 2],
    theirs: [&Hand; 2],
) -> FilterBits {
    let mut signature: FilterBits = 0;
    for (side, hands, flip) in [(winner, ours, 0), (winner.other(), theirs, !0)] {
        for (seat, hand) in side.seats().into_iter().zip(hands) {
            for count in 1..=2 {
                let among = players[seat].could_hold.at_least(count);
                signature = signature.rotate_left(among.count_ones()) | gather(hand.at_least(count) ^ flip, among);
            }
        }
    }
    signature
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::subsequence;

    use super::*;
    use crate::games::sparrow::rules::Tile;
    use crate::testing::seeded;

    /// The tiles that a seat could hold, then six of those tiles, then ten that include the six.
    fn nested() -> impl Strategy<Value = [Hand; 3]> {
        let tiles = subsequence(Tile::all().flat_map(|tile| [tile; 4]).collect::<Vec<_>>(), 12..30).prop_shuffle();
        tiles.prop_map(|tiles| [tiles.len(), 6, 10].map(|len| tiles[..len].iter().copied().collect()))
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn a_proof_that_applies_has_no_bit_that_the_position_lacks(seats in [nested(), nested(), nested(), nested()]) {
            let players = BySeat(seats.map(|[could_hold, ..]| SeatState::new(could_hold, 3)));
            let part = |side: Side, size: usize| side.seats().map(|seat| &seats[seat.index()][size]);
            let [proof, present] = [(1, 2), (2, 1)].map(|(ours, theirs)| (part(Side::Bob, ours), part(Side::Alice, theirs)));
            let [needed, there] = [proof, present].map(|(ours, theirs)| signature(&players, Side::Bob, ours, theirs));
            prop_assert_eq!(needed & !there, 0);
            prop_assert_eq!(needed, signature_by(gather, &players, Side::Bob, proof.0, proof.1));
        }
    }
}
