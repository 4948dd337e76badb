//! Looks up a hand's *waits*, the kinds that it wins on, in a table. The result is that of [`Hand::waits`].
//!
//! A set or a pair lies within one *group*: a suit, or the honors. Count the most sets that each group can make, and
//! add the counts up. A group's pair is *free* if taking it leaves all of the group's sets, and *costly* if taking it
//! breaks one. One new tile adds at most one set, or a pair. So an incomplete hand has waits in two cases only:
//!
//! - The hand lacks one set. The tile has to add that set, and leave a free pair.
//! - The hand lacks no set, and has no free pair. The tile has to give its own group a free pair, or add a set to make
//!   up for a costly pair in another group.
//!
//! A group's entry has its waits for each case, and counts whose sum over the groups says which case holds. The table
//! is filled as it is used, so a small file touches little of it.

pub mod planes;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::games::sparrow::rules::{Hand, bits};
use planes::Planes;

/// The number of kinds in a suit, and a mask of that many bits.
const RANKS: u32 = 9;
const GROUP: u64 = (1 << RANKS) - 1;
/// Where each group starts in a mask. The last is the honors.
const STARTS: [u32; 4] = [1, 11, 21, 31];
/// The index of the honors' first entry. The three suits share the entries before it. Within either part, an index is
/// the group's bits of [`Planes::odd`], with its bits of [`Planes::two`] above them.
const HONORS: usize = 1 << (2 * RANKS);

/// An entry has three counts in its low [`COUNT_BITS`] bits, and then five masks of waits, of [`RANKS`] bits each. The
/// first three masks are for a hand that lacks no set, and has no, one or several costly pairs. The last two are for a
/// hand that lacks one set, and has one or several free pairs. Threads that race to fill an entry store the same value.
static TABLE: [AtomicU64; HONORS + HONORS / 4] = [const { AtomicU64::new(0) }; HONORS + HONORS / 4];

/// The units of an entry's three counts: a costly pair, a free pair, and a set by which the group falls short of four.
/// So an entry that is still zero reads as four sets, which is more than any hand needs.
const COSTLY: u64 = 1;
const FREE: u64 = 1 << 3;
const SHORT: u64 = 1 << 6;
const COUNT_BITS: u32 = 11;

/// The index is the sum of the four entries' counts, plus [`SHORT`] for each set that the hand needs. The value is the
/// bit offset of the mask of waits that applies, or 0 if the entries cannot give the waits.
static SHIFTS: [u8; 1 << COUNT_BITS] = {
    let mut shifts = [0; 1 << COUNT_BITS];
    let mut sum = 0;
    while sum < 1 << COUNT_BITS {
        let (lacking, free, costly) = ((sum / SHORT) as i32 - 16, sum % SHORT / FREE, sum % FREE / COSTLY);
        let mask = match (lacking, free, costly) {
            (..0, _, _) | (0, 1.., _) => None,
            (0, 0, 0) => Some(0),
            (0, 0, 1) => Some(1),
            (0, 0, 2..) => Some(2),
            (1, 1, _) => Some(3),
            (1, 2.., _) => Some(4),
            // Past the last mask there are only zeros.
            (1, 0, _) | (2.., _, _) => Some(5),
        };
        if let Some(mask) = mask {
            shifts[sum as usize] = (COUNT_BITS + RANKS * mask) as u8;
        }
        sum += 1;
    }
    shifts
};

/// Computes the table's entry for `index`, with its masks in the order of [`SHIFTS`].
#[cold]
fn entry(index: usize) -> u64 {
    let start = STARTS[if index < HONORS { 0 } else { 3 }];
    let other_group_kind = 1 << STARTS[1];
    let (odd, two) = ((index as u64 & GROUP) << start, (index as u64 >> RANKS & GROUP) << start);
    let hand = Hand::from_masks([odd | two, two, odd & two, 0]);
    let sets = (1..=3).take_while(|&sets| hand.has_sets(sets)).count() as u8;
    let pair_leaves = |sets| bits(two).any(|pair| hand.minus_two(pair).has_sets(sets));
    let free = pair_leaves(sets);
    let costly = !free && sets > 0 && pair_leaves(sets - 1);
    let one_more = |hand: Hand| if sets < 3 { hand.waits(sets + 1) } else { 0 };
    // The waits that give this group a free pair, and those that add a set if another group supplies the pair.
    let frees = if free { 0 } else { hand.waits(sets) };
    let adds = one_more(hand.plus(other_group_kind).plus(other_group_kind));
    // If just one group has a pair, and it is this group, then the other groups have none.
    let masks = [
        frees,
        if costly { frees } else { frees | adds },
        frees | adds,
        if free { one_more(hand) } else { adds },
        adds,
    ];
    let counts = COSTLY * u64::from(costly) + FREE * u64::from(free) + SHORT * u64::from(4 - sets);
    masks.into_iter().rfold(0, |entry, waits| entry << RANKS | waits >> start & GROUP) << COUNT_BITS | counts
}

/// The table index of each group. Four of a kind count as three.
#[inline(always)]
fn indices(Planes { odd, two }: Planes) -> [usize; 4] {
    // The groups are taken two at a time. Every second group is far enough apart to leave room for both planes.
    let both = |first: usize, last: u64| {
        let plane = |plane: u64| plane >> STARTS[first] & (GROUP | last << (STARTS[2] - STARTS[0]));
        let word = (plane(odd) | plane(two) << RANKS) as usize;
        (word % HONORS, word >> (STARTS[2] - STARTS[0]))
    };
    let (first, third) = both(0, GROUP);
    let (second, honors) = both(1, GROUP / 4);
    [first, second, third, HONORS + honors]
}

/// The waits that need at most three of a kind. Returns `None` if an entry is not filled or the hand is complete
/// already.
#[inline(always)]
fn look_up(tiles: Planes, sets: u8) -> Option<u64> {
    let entries = indices(tiles).map(|index| TABLE[index].load(Relaxed));
    let sum = entries.into_iter().fold(SHORT * u64::from(sets), u64::wrapping_add);
    let shift = u32::from(SHIFTS[sum as usize % SHIFTS.len()]);
    // The groups are joined before they are moved into place, which takes one shift by a variable and not four.
    let mask = GROUP.wrapping_shl(shift);
    let joined = (0..4).fold(0, |all, group| all | (entries[group] & mask).rotate_left(STARTS[group]));
    (shift != 0).then_some(joined.rotate_right(shift))
}

/// The same as [`Hand::waits`].
#[inline(always)]
pub fn waits(hand: &Hand, sets: u8) -> u64 {
    match look_up(Planes::of(hand), sets) {
        Some(waits) if hand.at_least(4) == 0 => waits,
        Some(waits) => waits | with_fourth_copies(*hand, sets),
        None => after_filling(*hand, sets),
    }
}

/// Some of the hand's waits, including every wait that needs all four tiles of a kind. In such a win, either three of
/// the four are a set, or one of them is in a run that the hand already has.
#[inline(never)]
fn with_fourth_copies(hand: Hand, sets: u8) -> u64 {
    let Some(sets_left) = sets.checked_sub(1) else { return 0 };
    let fours = hand.at_least(4);
    let runs = bits(hand.runs() & (fours | fours >> 1 | fours >> 2)).map(|low| hand.minus(7 * low));
    runs.chain(bits(fours).map(|kind| hand.minus_three(kind))).fold(0, |all, rest| all | waits(&rest, sets_left))
}

/// The waits of a hand with no four of a kind. A hand that is complete already waits for any tile.
#[inline(always)]
pub fn waits_of_planes(tiles: Planes, sets: u8) -> u64 {
    look_up(tiles, sets).unwrap_or_else(|| fill_and_look_up(tiles, sets).unwrap_or(!0))
}

/// The slow path of [`waits()`]. It fills the hand's entries and looks again. A hand that is complete or has four of a
/// kind is left to [`Hand::waits`].
#[cold]
#[inline(never)]
fn after_filling(hand: Hand, sets: u8) -> u64 {
    fill_and_look_up(Planes::of(&hand), sets).filter(|_| hand.at_least(4) == 0).unwrap_or_else(|| hand.waits(sets))
}

#[cold]
#[inline(never)]
fn fill_and_look_up(tiles: Planes, sets: u8) -> Option<u64> {
    for index in indices(tiles).into_iter().filter(|&index| TABLE[index].load(Relaxed) == 0) {
        TABLE[index].store(entry(index), Relaxed);
    }
    look_up(tiles, sets)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game_core::Dice;

    /// The tiles of an index, in a group.
    fn group(index: usize, group: usize) -> Hand {
        let kinds = if group == 3 { 0x7f } else { GROUP };
        let [odd, two] = [index as u64, index as u64 >> RANKS].map(|plane| (plane & kinds) << STARTS[group]);
        Hand::from_masks([odd | two, two, odd & two, 0])
    }

    /// Each index goes in one group, alone and then beside a few random tiles of the others.
    #[test]
    fn every_entry_agrees_with_the_masks() {
        let dice = &mut Dice::new(1, 0, 0);
        let mut answered = 0;
        for index in 0..TABLE.len() {
            let group_number = if index < HONORS { index % 3 } else { 3 };
            let mut hand = group(index, group_number);
            for other in 1..=4 {
                for sets in 0..=3 {
                    assert_eq!(waits(&hand, sets), hand.waits(sets), "{hand:?} {sets}");
                    answered += usize::from(look_up(Planes::of(&hand), sets).is_some_and(|waits| waits != 0));
                }
                let few = dice.below(HONORS) & dice.below(HONORS) & (dice.below(HONORS) | GROUP as usize);
                hand = hand.union(group(few, (group_number + other) % 4));
            }
        }
        assert!(answered > 100_000, "{answered}");
    }

    /// Each of a suit's triples becomes four in turn, and then all do, alone and beside a pair or a set of honors.
    #[test]
    fn four_of_a_kind_agrees_with_the_masks() {
        let mut needed = 0;
        for three in (0..HONORS).map(|index| group(index, index % 3)).filter(|hand| hand.size() <= 11) {
            for hand in bits(three.at_least(3)).chain([three.at_least(3)]).map(|kinds| three.plus(kinds)) {
                for hand in [0, 1 << RANKS, 1 << RANKS | 1].map(|honors| hand.union(group(honors, 3))) {
                    for sets in 0..=3 {
                        assert_eq!(waits(&hand, sets), hand.waits(sets), "{hand:?} {sets}");
                        needed +=
                            usize::from(look_up(Planes::of(&hand), sets).is_some_and(|few| few != hand.waits(sets)));
                    }
                }
            }
        }
        assert!(needed > 1000, "{needed}");
    }
}
