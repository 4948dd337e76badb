//! A quick proof that a side cannot force a win of a deal.
//!
//! Let the opponents never claim, and always discard the tile that they have just drawn. The tiles dealt to them then never
//! come into play, and the side draws every second tile of the wall: a Pong of the partner's discard skips two turns, one of each
//! side's. Only a Pong of an opponent's discard, or a Kong, *shifts* that. If it could make either, give it the whole wall.
//!
//! Count a seat's laid-out sets as part of its hand, a Kong as three tiles. Every tile of its winning hand was dealt to it, drawn
//! by its side, or dealt to its partner, but for perhaps a last one that an opponent drew. One that was dealt to the partner is
//! either the winning discard, or a claim. A claim adds one tile to a kind of which the seat had two, and no kind is claimed twice.
//! So the winning hand lies within the seat's *reach*, but for perhaps the last tile. That is in at most one of the three sets.

use super::waits::waits;
use crate::games::sparrow::rules::{BySeat, Hand, Seat, Side, Tile, bits};

/// Sets of seats, as a bit for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Sieved {
    /// Its reach may have two sets.
    hopeful: u8,
    /// Its side may shift the draws.
    shifted: u8,
}

/// For Alice and for Bob: false only if that side cannot force a win with this wall.
#[inline]
pub fn can_win(hands: &BySeat<Hand>, wall: &[Tile]) -> [bool; 2] {
    let Sieved { hopeful, shifted } = sieve(hands, wall);
    // With the whole wall, a closer look seldom pays.
    let mut able = hopeful & shifted;
    for bit in bits((hopeful & !shifted).into()) {
        let seat = Seat::ALL[bit.trailing_zeros() as usize];
        if able & 0b101 << seat.side() as u8 == 0 && completes(hands, seat, wall) {
            able |= bit as u8;
        }
    }
    [able & 0b101 != 0, able & 0b1010 != 0]
}

/// Every second tile of the wall.
#[inline]
fn draws(wall: &[Tile], side: Side) -> Hand {
    wall.iter().copied().skip(side as usize).step_by(2).collect()
}

#[inline]
fn reach(hands: &BySeat<Hand>, seat: Seat, drawn: Hand) -> Hand {
    let own = hands[seat].sum(drawn);
    own.plus(own.at_least(2) & hands[seat.partner()].at_least(1))
}

/// Whether the reach of a seat that cannot shift wins on a tile from outside it, or with one of its own from the wall.
#[inline]
fn completes(hands: &BySeat<Hand>, seat: Seat, wall: &[Tile]) -> bool {
    let (ours, theirs) = (draws(wall, seat.side()), draws(wall, seat.side().other()));
    let reach = reach(hands, seat, ours);
    let all = waits(&reach, 3);
    all & (hands[seat.partner()].at_least(1) | theirs.at_least(1)) != 0
        || bits(all & ours.at_least(1)).any(|last| waits(&reach.minus(last), 3) & last != 0)
}

#[inline]
fn sieve(hands: &BySeat<Hand>, wall: &[Tile]) -> Sieved {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has the feature that the function is compiled for.
        return unsafe { avx2::sieve(hands, wall) };
    }
    scalar_sieve(hands, wall)
}

fn scalar_sieve(hands: &BySeat<Hand>, wall: &[Tile]) -> Sieved {
    let shifts = |seat: Seat| {
        let (own, theirs) = (hands[seat].sum(draws(wall, seat.side())), draws(wall, seat.side().other()));
        own.at_least(2) & theirs.at_least(1) | own.at_least(3) & hands[seat.partner()].at_least(1) | own.at_least(4)
            != 0
    };
    Seat::ALL.into_iter().fold(Sieved { hopeful: 0, shifted: 0 }, |all, seat| {
        let is_shifted = shifts(seat) || shifts(seat.partner());
        let drawn = if is_shifted { wall.iter().copied().collect() } else { draws(wall, seat.side()) };
        Sieved {
            hopeful: all.hopeful | u8::from(reach(hands, seat, drawn).may_have_two_sets()) << seat.index(),
            shifted: all.shifted | u8::from(is_shifted) << seat.index(),
        }
    })
}

/// [`scalar_sieve`], with a lane for each seat.
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::{BySeat, Hand, Sieved, Tile};
    use crate::games::sparrow::rules::SUITED;

    #[target_feature(enable = "avx2")]
    pub fn sieve(hands: &BySeat<Hand>, wall: &[Tile]) -> Sieved {
        let lanes = |a: u64, b: u64, c: u64, d: u64| _mm256_set_epi64x(d as i64, c as i64, b as i64, a as i64);
        let (and, or, zero) = (|a, b| _mm256_and_si256(a, b), |a, b| _mm256_or_si256(a, b), _mm256_setzero_si256());
        let partners = |lanes| _mm256_permute4x64_epi64::<0x4e>(lanes);
        let plus = |[one, two, three, four]: [__m256i; 4], kinds| {
            [or(one, kinds), or(two, and(one, kinds)), or(three, and(two, kinds)), or(four, and(three, kinds))]
        };
        let (pairs, last) = wall.as_chunks::<2>();
        let level = |count| {
            let [a, b, c, d] = &hands.0;
            lanes(a.at_least(count), b.at_least(count), c.at_least(count), d.at_least(count))
        };
        let mut own = [level(1), level(2), level(3), level(4)];
        let (partner, mut whole, mut theirs) = (partners(own[0]), own, zero);
        let mut draw = |alices, bobs| {
            let (ours, other) = (lanes(alices, bobs, alices, bobs), lanes(bobs, alices, bobs, alices));
            (own, whole, theirs) = (plus(own, ours), plus(plus(whole, ours), other), or(theirs, other));
        };
        for [alices, bobs] in pairs {
            draw(alices.bit(), bobs.bit());
        }
        if let [alices] = last {
            draw(alices.bit(), 0);
        }
        let shifts = or(or(and(own[1], theirs), and(own[2], partner)), own[3]);
        let is_steady = _mm256_cmpeq_epi64(or(shifts, partners(shifts)), zero);
        let pick = |level: usize| _mm256_blendv_epi8(whole[level], own[level], is_steady);
        let (one, two) = (and(pick(0), _mm256_set1_epi64x(SUITED as i64)), pick(1));
        let triples = or(pick(2), and(two, partner));

        // `Hand::may_have_two_sets`
        let runs_of = |kinds| and(kinds, and(_mm256_srli_epi64::<1>(kinds), _mm256_srli_epi64::<2>(kinds)));
        let runs = runs_of(one);
        let low = and(runs, _mm256_sub_epi64(zero, runs));
        let gone = _mm256_andnot_si256(two, _mm256_sub_epi64(_mm256_slli_epi64::<3>(low), low));
        let second = or(
            runs_of(_mm256_andnot_si256(gone, one)),
            and(triples, _mm256_add_epi64(triples, _mm256_set1_epi64x(-1))),
        );
        let seats = |lanes| !_mm256_movemask_pd(_mm256_castsi256_pd(lanes)) as u8 & 15;
        let any = |lanes| seats(_mm256_cmpeq_epi64(lanes, zero));
        Sieved { hopeful: any(second) | any(runs) & any(triples), shifted: seats(is_steady) }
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
            len in 0..10_usize,
        ) {
            let deal = Deal::new(std::array::from_fn(|seat| tiles.as_chunks().0[seat]), &tiles[40..40 + len]).unwrap();
            prop_assert_eq!(sieve(deal.masks(), deal.wall()), scalar_sieve(deal.masks(), deal.wall()));
        }
    }
}
