//! A quick proof that a side cannot force a win of a deal.
//!
//! Let the opponents never claim, and discard only tiles that the side cannot claim. Unless it makes a Kong, the side
//! then draws every second tile of the wall: a Pong of the partner's discard skips two turns, one of each side's.
//!
//! Count a seat's laid-out sets as part of its hand. Every tile of its winning hand but the last was dealt to it, drawn
//! by its side, or dealt to its partner and claimed. A claim adds one tile to a kind of which the seat had two, and no
//! kind is claimed twice. So those tiles lie within the seat's *reach*: its dealt hand and its side's draws, plus one
//! more tile of each kind that these have twice and that the partner was dealt. The last tile is in at most one of the
//! three sets, so a seat can win only if its reach has two sets and a wait (a kind that it wins on).
//!
//! The opponents always have a discard that the side cannot claim if the side has no pair of any tile that they draw.
//! They also have one if each opponent was dealt enough kinds that the side has no pair of: as many as the opponents
//! have draws.

use crate::games::sparrow::rules::{BySeat, Hand, Seat, Side, Tile};
use crate::games::sparrow::search::waits::waits;

/// The result of a first, cheap test of all four seats. A set of seats is a mask with one bit for each seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Screening {
    /// The seats whose reach may have two sets.
    pub hopeful: u8,
    /// The seats for which the order of draws may shift, so that the proof does not apply: the seat may make a Kong, or
    /// the next seat may be forced to offer a Pong to the seat's side.
    pub shifted: u8,
    /// The reach of each seat, indexed by which of a [`Hand`]'s four masks it is, and then by seat.
    reaches: [[u64; 4]; 4],
}

impl Screening {
    #[inline(always)]
    pub fn reach_of(&self, seat: u32) -> Hand {
        Hand::from_masks(std::array::from_fn(|level| self.reaches[level][seat as usize % 4]))
    }
}

/// For Alice and for Bob: whether that side has any of these seats.
#[inline(always)]
pub fn sides_of(seats: u8) -> [bool; 2] {
    [seats & 0b101 != 0, seats & 0b1010 != 0]
}

/// For Alice and for Bob: false only if that side cannot force a win with this wall.
#[inline(always)]
pub fn can_win(hands: &BySeat<Hand>, wall: &[Tile]) -> [bool; 2] {
    let screening = screen(hands, wall);
    let mut hopeful = screening.hopeful;
    // The reach's waits are computed only if exactly one seat is hopeful. With several, doing so seldom pays.
    if hopeful.is_power_of_two() && waits(&screening.reach_of(hopeful.trailing_zeros()), 3) == 0 {
        hopeful = 0;
    }
    sides_of(hopeful | screening.shifted)
}

/// Returns `hand` plus every second tile of the wall, which are the tiles that `side` draws.
#[inline]
fn with_draws(hand: Hand, side: Side, wall: &[Tile]) -> Hand {
    wall.iter().skip(side as usize).step_by(2).fold(hand, |hand, tile| hand.plus(tile.bit()))
}

/// The seat's reach, as the module's header defines it.
#[inline]
fn reach(hands: &BySeat<Hand>, seat: Seat, wall: &[Tile]) -> Hand {
    let own = with_draws(hands[seat], seat.side(), wall);
    own.plus(own.at_least(2) & hands[seat.partner()].at_least(1))
}

#[inline(always)]
pub fn screen(hands: &BySeat<Hand>, wall: &[Tile]) -> Screening {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has the feature that the function is compiled for.
        return unsafe { avx2::screen(hands, wall) };
    }
    scalar_screen(hands, wall)
}

#[inline(never)]
fn scalar_screen(hands: &BySeat<Hand>, wall: &[Tile]) -> Screening {
    let shifts = |seat: Seat| {
        let [own, partners] = [seat, seat.partner()].map(|seat| with_draws(hands[seat], seat.side(), wall));
        let pairs = own.union(partners).at_least(2);
        let theirs = with_draws(Hand::EMPTY, seat.next().side(), wall);
        let safe_kinds = (hands[seat.next()].at_least(1) & !pairs).count_ones() as usize;
        own.at_least(3) & hands[seat.partner()].at_least(1) | own.at_least(4) != 0
            || pairs & theirs.at_least(1) != 0 && safe_kinds < wall.len().div_ceil(2)
    };
    let seats = |holds: &dyn Fn(Seat) -> bool| Seat::ALL.map(|seat| u8::from(holds(seat)) << seat.index()).iter().sum();
    let reaches = Seat::ALL.map(|seat| reach(hands, seat, wall));
    Screening {
        hopeful: seats(&|seat| reaches[seat.index()].may_have_two_sets()),
        shifted: seats(&shifts),
        reaches: [1, 2, 3, 4].map(|count| reaches.map(|reach| reach.at_least(count))),
    }
}

/// [`scalar_screen`], with a lane for each seat.
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::{BySeat, Hand, Screening, Tile};
    use crate::games::sparrow::rules::SUITED;

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn screen(hands: &BySeat<Hand>, wall: &[Tile]) -> Screening {
        let lanes = |a: u64, b: u64, c: u64, d: u64| _mm256_set_epi64x(d as i64, c as i64, b as i64, a as i64);
        let and = |a, b| _mm256_and_si256(a, b);
        let or = |a, b| _mm256_or_si256(a, b);
        let zero = _mm256_setzero_si256();
        let partners = |lanes| _mm256_permute4x64_epi64::<0x4e>(lanes);
        let but_lowest = |kinds| and(kinds, _mm256_add_epi64(kinds, _mm256_set1_epi64x(-1)));
        let level = |count| {
            let [a, b, c, d] = &hands.0;
            lanes(a.at_least(count), b.at_least(count), c.at_least(count), d.at_least(count))
        };
        let dealt = level(1);
        let mut theirs = zero;
        let (mut one, mut two, mut three, mut four) = (dealt, level(2), level(3), level(4));
        // The wall is read one tile at a time, since a read of two at once would have to wait for the writes that have
        // just filled the wall.
        let mut drawing = lanes(!0, 0, !0, 0);
        for tile in wall {
            let ours = and(_mm256_set1_epi64x(tile.bit() as i64), drawing);
            (four, three, two) = (or(four, and(three, ours)), or(three, and(two, ours)), or(two, and(one, ours)));
            (one, theirs) = (or(one, ours), or(theirs, _mm256_shuffle_epi32::<0x4e>(ours)));
            drawing = _mm256_shuffle_epi32::<0x4e>(drawing);
        }
        let partner = partners(dealt);
        let pairs = or(two, partners(two));
        let mut safe = _mm256_andnot_si256(pairs, _mm256_permute4x64_epi64::<0x39>(dealt));
        for _ in 1..wall.len().div_ceil(2) {
            safe = but_lowest(safe);
        }
        let forced = and(and(pairs, theirs), _mm256_cmpeq_epi64(safe, zero));
        let fours = or(and(three, partner), four);

        // The next lines are `Hand::may_have_two_sets`, for all four seats at once.
        let suited = and(one, _mm256_set1_epi64x(SUITED as i64));
        let triples = or(three, and(two, partner));
        let runs_of = |kinds| and(kinds, and(_mm256_srli_epi64::<1>(kinds), _mm256_srli_epi64::<2>(kinds)));
        let runs = runs_of(suited);
        let low = and(runs, _mm256_sub_epi64(zero, runs));
        let gone = _mm256_andnot_si256(two, _mm256_sub_epi64(_mm256_slli_epi64::<3>(low), low));
        let second = or(runs_of(_mm256_andnot_si256(gone, suited)), but_lowest(triples));
        let any = |lanes| !_mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(lanes, zero))) as u8 & 15;
        Screening {
            hopeful: any(second) | any(runs) & any(triples),
            shifted: any(or(fours, forced)),
            reaches: bytemuck::must_cast([one, two, triples, fours]),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::games::sparrow::rules::Deal;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn vector_and_scalar_agree(
            tiles in Just(Tile::all().flat_map(|tile| [tile; 4]).collect::<Vec<_>>()).prop_shuffle(),
            len in 0..16_usize,
        ) {
            let deal = Deal::new(std::array::from_fn(|seat| tiles.as_chunks().0[seat]), &tiles[40..40 + len]).unwrap();
            prop_assert_eq!(screen(deal.hand_masks(), deal.wall()), scalar_screen(deal.hand_masks(), deal.wall()));
        }
    }
}
