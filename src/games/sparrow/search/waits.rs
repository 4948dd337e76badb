//! [`Hand::waits`], from a table.
//!
//! A set or a pair lies within one *group*: a suit, or the honors. So a hand's waits in one group depend on the others only
//! through how many sets they have, with a pair and without. The table has those two counts for each group's tiles, and its waits
//! for each share of the hand that it may have to supply. It is filled as it is used, so a small file touches little of it.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::games::sparrow::rules::Hand;

/// The kinds in a group, and their mask.
const RANKS: u32 = 9;
const GROUP: u64 = (1 << RANKS) - 1;
/// Where each group starts in a mask. The last is the honors.
const STARTS: [u32; 4] = [1, 11, 21, 31];
/// An index has two bits for the count of each kind. The honors come after a suit's entries.
const HONORS: usize = 1 << (2 * RANKS);

/// 0 is an entry that has not been filled. Threads that race to fill one store the same value.
static TABLE: [AtomicU64; HONORS + HONORS / 4] = [const { AtomicU64::new(0) }; HONORS + HONORS / 4];

/// From the lowest bit: 2 of [`sets`](Entry::sets), 4 of [`pair_cost`](Entry::pair_cost), 4 unused, and six masks of waits.
#[derive(Clone, Copy)]
struct Entry(u64);

/// The cost of a pair that does not exist: more than all groups' sets.
const NO_PAIR: u64 = 15;

impl Entry {
    /// The most sets in the group, up to 3.
    #[inline]
    fn sets(self) -> i32 {
        (self.0 & 3) as i32
    }

    /// How many of those it has to give up to have a pair too. No hand needs more than two sets beside it.
    #[inline]
    fn pair_cost(self) -> i32 {
        (self.0 >> 2 & 15) as i32
    }

    /// The kinds that make a pair and from 1 to 3 `sets`.
    #[inline]
    fn waits_with_pair(self, sets: i32) -> u64 {
        self.0 >> (1 + RANKS * sets as u32)
    }

    /// The kinds that make from 1 to 3 `sets`, when there is a pair elsewhere. There are none for 4.
    #[inline]
    fn waits_beside_pair(self, sets: i32) -> u64 {
        self.0 >> 28 >> (RANKS * sets as u32)
    }

    /// Asks the masks, with a few tiles of another suit standing in for the other groups.
    #[cold]
    fn fill(index: usize) -> Self {
        let (start, other) = (STARTS[if index < HONORS { 0 } else { 3 }], 1 << STARTS[1]);
        let (odd, two) = ((index as u64 & GROUP) << start, (index as u64 >> RANKS & GROUP) << start);
        let hand = Hand::from_masks([odd | two, two, odd & two, 0]);
        let sets = (1..=3).filter(|&sets| hand.plus(other).waits(sets) & other != 0).count() as u64;
        let with_pair = (1..=3).filter(|&sets| hand.plus(3 * other).waits(sets) & (4 * other) != 0).count() as u64;
        let pair_cost = if with_pair == 0 { NO_PAIR } else { sets + 1 - with_pair };
        let masks =
            [hand, hand.plus(other).plus(other)].into_iter().flat_map(|hand| [1, 2, 3].map(|sets| hand.waits(sets)));
        let entry =
            masks.rev().fold(0, |entry, waits| entry << RANKS | waits >> start & GROUP) << 10 | pair_cost << 2 | sets;
        TABLE[index].store(entry, Relaxed);
        Self(entry)
    }
}

/// The same as [`Hand::waits`].
#[inline]
pub fn waits(hand: &Hand, sets: u8) -> u64 {
    // The new tile is in at most one of the sets.
    let is_far = (sets == 3) & !hand.may_have_two_sets() | (sets == 2) & !hand.has_a_set();
    if is_far { 0 } else { look_up(hand, sets) }
}

#[inline]
fn look_up(hand: &Hand, sets: u8) -> u64 {
    let (held, two) = (hand.at_least(1), hand.at_least(2));
    if sets == 0 || hand.at_least(4) != 0 {
        return by_masks(hand, sets);
    }
    let odd = held ^ two ^ hand.at_least(3);
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has the feature that the function is compiled for.
        return unsafe { avx2::combine(odd, two, sets) };
    }
    combine(odd, two, sets)
}

#[inline(never)]
fn by_masks(hand: &Hand, sets: u8) -> u64 {
    hand.waits(sets)
}

/// Each group's entry. The masks have the kinds whose count is odd, and those of which there are `two` or three.
#[inline(always)]
fn entries(odd: u64, two: u64) -> [Entry; 4] {
    let entry = |start: u32, first: usize| {
        let index = first + (odd >> start & GROUP | (two >> start & GROUP) << RANKS) as usize;
        match TABLE[index].load(Relaxed) {
            0 => Entry::fill(index),
            entry => Entry(entry),
        }
    };
    [entry(STARTS[0], 0), entry(STARTS[1], 0), entry(STARTS[2], 0), entry(STARTS[3], HONORS)]
}

#[inline(never)]
fn combine(odd: u64, two: u64, sets: u8) -> u64 {
    let entries = entries(odd, two);
    let missing = i32::from(sets) - entries.iter().map(|entry| entry.sets()).sum::<i32>();
    let [a, b, c, d] = entries.map(Entry::pair_cost);
    let pair_costs = [b.min(c.min(d)), a.min(c.min(d)), a.min(b).min(d), a.min(b).min(c)];
    (0..4).fold(0, |all, group| {
        // The new tile is in a set or in the pair. If the others have all the sets, any kind that is held makes the pair.
        let (entry, share) = (entries[group], missing + entries[group].sets());
        let as_pair = if share <= 0 { (odd | two) >> STARTS[group] } else { 0 };
        let in_set = entry.waits_beside_pair((share + pair_costs[group]).clamp(1, 4));
        all | ((as_pair | entry.waits_with_pair(share.max(1)) | in_set) & GROUP) << STARTS[group]
    })
}

/// [`combine`], with a lane for each group.
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::{GROUP, RANKS, STARTS, entries};

    #[target_feature(enable = "avx2")]
    pub fn combine(odd: u64, two: u64, sets: u8) -> u64 {
        let all = |value: u64| _mm256_set1_epi64x(value as i64);
        let lanes = |[a, b, c, d]: [u64; 4]| _mm256_set_epi64x(d as i64, c as i64, b as i64, a as i64);
        let (neighbour, far) =
            (|lanes| _mm256_shuffle_epi32::<0x4e>(lanes), |lanes| _mm256_permute4x64_epi64::<0x4e>(lanes));
        let [a, b, c, d] = entries(odd, two);
        let (entries, starts) = (lanes([a.0, b.0, c.0, d.0]), lanes(STARTS.map(u64::from)));
        let (own, cost) =
            (_mm256_and_si256(entries, all(3)), _mm256_and_si256(_mm256_srli_epi64::<2>(entries), all(15)));
        let others = _mm256_add_epi64(neighbour(own), far(_mm256_add_epi64(own, neighbour(own))));
        let pair_cost = _mm256_min_epi32(neighbour(cost), far(_mm256_min_epi32(cost, neighbour(cost))));
        let share = _mm256_sub_epi64(all(sets.into()), others);
        let waits = |offset: u64, sets| {
            let shift = _mm256_mul_epu32(_mm256_max_epi32(sets, all(1)), all(RANKS.into()));
            _mm256_srlv_epi64(entries, _mm256_add_epi64(shift, all(offset)))
        };
        let as_pair = _mm256_and_si256(_mm256_srlv_epi64(all(odd | two), starts), _mm256_cmpgt_epi64(all(1), share));
        let in_set = _mm256_or_si256(waits(1, share), waits(28, _mm256_add_epi64(share, pair_cost)));
        let each = _mm256_sllv_epi64(_mm256_and_si256(_mm256_or_si256(as_pair, in_set), all(GROUP)), starts);
        let halves = _mm256_or_si256(each, far(each));
        _mm256_extract_epi64::<0>(_mm256_or_si256(halves, neighbour(halves))) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Dice;

    /// The tiles of an index, in a group.
    fn group(index: usize, group: usize) -> Hand {
        let kinds = if group == 3 { 0x7f } else { GROUP };
        let [odd, two] = [index as u64, index as u64 >> RANKS].map(|plane| (plane & kinds) << STARTS[group]);
        Hand::from_masks([odd | two, two, odd & two, 0])
    }

    /// Each index goes in one group, beside a few random tiles of the others.
    #[test]
    fn every_entry_agrees_with_the_masks() {
        let dice = &mut Dice::new(1, 0, 0);
        for index in 0..TABLE.len() {
            let place = if index < HONORS { index % 3 } else { 3 };
            let mut hand = group(index, place);
            for sets in [3, 2, 1] {
                assert_eq!(waits(&hand, sets), hand.waits(sets), "{hand:?} {sets}");
                let few = dice.below(HONORS) & dice.below(HONORS) & (dice.below(HONORS) | GROUP as usize);
                hand = hand.union(group(few, (place + usize::from(sets)) % 4));
                let (odd, two) = (hand.at_least(1) ^ hand.at_least(2) ^ hand.at_least(3), hand.at_least(2));
                assert_eq!([look_up(&hand, 3), combine(odd, two, 3)], [hand.waits(3); 2], "{hand:?}");
            }
        }
    }
}
