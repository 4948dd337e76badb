//! A multiset of tiles as four masks, and the tiles that would complete it.

use super::tile::{SUITED, Tile, bits};

/// Concealed tiles that each seat starts with.
pub const HAND_TILES: usize = 10;
/// Tiles in all four hands. In a record they are followed by N, the wall's length.
pub const DEALT: usize = 4 * HAND_TILES;

/// Up to four tiles of each kind. The mask at index `k`, or *level* `k`, has the bit of each kind of which there are
/// more than `k`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Hand([u64; 4]);

impl Hand {
    /// No tiles.
    pub const EMPTY: Self = Self([0; 4]);

    /// The hand with these masks, each of which lies within the one before.
    #[inline]
    pub const fn from_masks(masks: [u64; 4]) -> Self {
        Self(masks)
    }

    /// The kinds of which there are at least `count`, from 1 to 4.
    #[inline]
    pub fn at_least(&self, count: usize) -> u64 {
        self.0[count - 1]
    }

    /// With one more of each kind in `kinds`. A fifth copy is dropped.
    #[inline]
    #[must_use]
    pub fn plus(self, kinds: u64) -> Self {
        let [one, two, three, four] = self.0;
        Self([one | kinds, two | one & kinds, three | two & kinds, four | three & kinds])
    }

    /// With this tile, unless it is a fifth copy.
    #[inline]
    pub fn checked_plus(self, tile: Tile) -> Option<Self> {
        (self.0[3] & tile.bit() == 0).then(|| self.plus(tile.bit()))
    }

    /// With one less of each kind in `kinds` that the hand has.
    #[inline]
    #[must_use]
    pub fn minus(self, kinds: u64) -> Self {
        let [one, two, three, four] = self.0;
        Self([one & !kinds | two, two & !kinds | three, three & !kinds | four, four & !kinds])
    }

    /// With two less of each kind in `kinds`.
    #[inline]
    #[must_use]
    pub fn minus_two(self, kinds: u64) -> Self {
        let [one, two, three, four] = self.0;
        Self([one & !kinds | three, two & !kinds | four, three & !kinds, four & !kinds])
    }

    /// With three less of each kind in `kinds`.
    #[inline]
    #[must_use]
    pub fn minus_three(self, kinds: u64) -> Self {
        let [one, two, three, four] = self.0;
        Self([one & !kinds | four, two & !kinds, three & !kinds, four & !kinds])
    }

    /// The larger count of each kind.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|level| self.0[level] | other.0[level]))
    }

    /// The smaller count of each kind.
    #[inline]
    #[must_use]
    pub fn intersection(self, other: Self) -> Self {
        Self(std::array::from_fn(|level| self.0[level] & other.0[level]))
    }

    /// Only the tiles of these kinds.
    #[inline]
    #[must_use]
    pub fn only(self, kinds: u64) -> Self {
        Self(self.0.map(|level| level & kinds))
    }

    /// With no more of each of `kinds` than `limits` has.
    #[inline]
    #[must_use]
    pub fn capped(self, kinds: u64, limits: Self) -> Self {
        self.intersection(limits.union(Self([!kinds; 4])))
    }

    /// How many tiles there are.
    #[inline]
    pub fn size(&self) -> u32 {
        self.0.iter().map(|level| level.count_ones()).sum()
    }

    /// Iterates over the tiles, with one item for each copy.
    pub fn tiles(self) -> impl Iterator<Item = Tile> {
        self.0.into_iter().flat_map(Tile::each)
    }

    /// The kinds of which this hand has more than `other`.
    #[inline]
    pub fn beyond(&self, other: &Self) -> u64 {
        (0..4).fold(0, |kinds, level| kinds | self.0[level] & !other.0[level])
    }

    /// The hand in two words, with each kind's count in binary. The low 40 bits of the first word are the counts' ones
    /// bits, and those of the second word are the twos bits. The fours bits are split: the lowest 24 are at the top of
    /// the first word, and the rest start at bit 40 of the second.
    #[inline]
    pub fn pack(self) -> [u64; 2] {
        let [one, two, three, four] = self.0;
        [(one ^ two ^ three ^ four) | four << 40, (two ^ four) | (four >> 24) << 40]
    }

    /// The inverse of [`Hand::pack`].
    #[inline]
    pub fn unpack([low, high]: [u64; 2]) -> Self {
        const PLANE: u64 = (1 << 40) - 1;
        let (odd, middle, four) = (low & PLANE, high & PLANE, low >> 40 | (high >> 40) << 24);
        Self([odd | middle | four, middle | four, odd & middle | four, four])
    }

    /// The lowest kind of each run in the hand. For one bit `low` of the result, `7 * low` is the mask of the whole
    /// run.
    #[inline]
    pub fn runs(&self) -> u64 {
        let suited = self.0[0] & SUITED;
        suited & suited >> 1 & suited >> 2
    }

    /// Whether the hand has `sets` sets without a tile in common.
    pub fn has_sets(&self, sets: u8) -> bool {
        self.without_sets(sets).is_some()
    }

    /// False only if the hand has no two sets without a tile in common. It takes no branch.
    ///
    /// If the hand has two runs without a tile in common, the lower run can be swapped for the hand's lowest run, which
    /// still shares no tile with the higher run. So only the lowest run has to be removed.
    #[inline]
    pub fn may_have_two_sets(&self) -> bool {
        let runs = self.runs();
        let triples = self.0[2];
        let second_run = self.minus(7 * (runs & runs.wrapping_neg())).runs();
        (second_run | triples & triples.wrapping_sub(1) != 0) | (runs != 0) & (triples != 0)
    }

    /// The kinds that the hand has twice, and those one or two ranks from one of its suited tiles. The mask may have a
    /// few other bits at the ends of a suit, so it serves only to order moves.
    #[inline]
    pub fn neighbours(&self) -> u64 {
        let suited = self.0[0] & SUITED;
        self.0[1] | suited << 1 | suited >> 1 | suited << 2 | suited >> 2
    }

    /// The kinds that would make a set with two tiles of the hand.
    #[inline]
    pub fn set_waits(&self) -> u64 {
        let suited = self.0[0] & SUITED;
        let adjacent = suited & suited >> 1;
        self.0[1] | (adjacent >> 1 | adjacent << 2 | suited << 1 & suited >> 1) & SUITED
    }

    /// The kinds that make a pair and `sets` sets with some of these tiles. Tiles may be left over. For a hand of `3 *
    /// sets + 1` tiles, these are exactly the kinds that the hand wins on. They may include a kind of which the hand
    /// holds all four.
    #[inline]
    pub fn waits(&self, sets: u8) -> u64 {
        match sets {
            0 => self.0[0],
            1 => self.waits_for_last_set(),
            2 => self.after_each_set(!0, |rest, _| rest.waits_for_last_set()),
            _ => self.after_each_set(!0, |rest, from| rest.after_each_set(from, |rest, _| rest.waits_for_last_set())),
        }
    }

    /// Calls `then` for each set that starts at a kind in `from`, and returns the union of the results. `then` gets the
    /// tiles that the set leaves, and the mask of the set's lowest kind and all higher ones, so that nested calls visit
    /// each choice of sets in one order only.
    #[inline(always)]
    fn after_each_set(&self, from: u64, then: impl Fn(Self, u64) -> u64) -> u64 {
        let runs = bits(self.runs() & from).fold(0, |all, low| all | then(self.minus(7 * low), low.wrapping_neg()));
        bits(self.0[2] & from).fold(runs, |all, kind| all | then(self.minus_three(kind), kind.wrapping_neg()))
    }

    /// The waits of a hand with one set to make. The new tile completes either the pair, beside a whole set, or the
    /// set, beside a whole pair.
    #[inline(always)]
    fn waits_for_last_set(&self) -> u64 {
        let singles = self.after_each_set(!0, |rest, _| rest.0[0]);
        bits(self.0[1]).fold(singles, |all, pair| all | self.minus_two(pair).set_waits())
    }

    /// Tiles of the hand that make a pair and `sets` sets with `tile`, which is one of its [waits](Hand::waits).
    pub fn winning_part(&self, sets: u8, tile: Tile) -> Self {
        self.left_over(sets, tile).0.into_iter().fold(*self, Self::minus)
    }

    /// The tiles that are not in the [winning part](Hand::winning_part).
    #[inline]
    pub fn left_over(&self, sets: u8, tile: Tile) -> Self {
        let kind = tile.bit();
        let but_pair = |rest: Self| {
            let sets = sets.checked_sub(1)?;
            bits(rest.0[1]).find_map(|pair| rest.minus_two(pair).without_sets(sets))
        };
        let runs = self.plus(kind).runs() & (kind | kind >> 1 | kind >> 2);
        let in_run = || bits(runs).find_map(|low| but_pair(self.minus((7 * low) & !kind)));
        let as_triple = || (self.0[1] & kind != 0).then(|| but_pair(self.minus_two(kind)))?;
        let as_pair = || (self.0[0] & kind != 0).then(|| self.minus(kind).without_sets(sets))?;
        // Reporting that no tile is left over is always safe.
        in_run().or_else(as_triple).or_else(as_pair).unwrap_or(Self::EMPTY)
    }

    /// The tiles that are left after removing some choice of `sets` sets, at most three, if the hand has that many.
    #[inline(always)]
    fn without_sets(self, sets: u8) -> Option<Self> {
        let one = |hand: Self, from| hand.after_some_set(from, |rest, _| Some(rest));
        let two = |hand: Self, from| hand.after_some_set(from, one);
        match sets {
            0 => Some(self),
            1 => one(self, !0),
            2 => two(self, !0),
            _ => self.after_some_set(!0, two),
        }
    }

    /// As [`Hand::after_each_set`], but it stops at the first result.
    #[inline(always)]
    fn after_some_set(self, from: u64, then: impl Fn(Self, u64) -> Option<Self>) -> Option<Self> {
        let run = bits(self.runs() & from).find_map(|low| then(self.minus(7 * low), low.wrapping_neg()));
        run.or_else(|| bits(self.0[2] & from).find_map(|kind| then(self.minus_three(kind), kind.wrapping_neg())))
    }
}

impl FromIterator<Tile> for Hand {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Tile>>(tiles: I) -> Self {
        tiles.into_iter().fold(Self::EMPTY, |hand, tile| hand.plus(tile.bit()))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;
    use proptest::sample::subsequence;

    use super::*;
    use crate::games::sparrow::rules::TileCounts;
    use crate::testing::seeded;

    /// Calls `visit` with every hand that has `left` more tiles, all of kinds in `kinds`.
    fn each_hand(hand: Hand, kinds: u64, left: u8, visit: &mut impl FnMut(Hand)) {
        if left == 0 {
            return visit(hand);
        }
        for kind in bits(kinds & !hand.at_least(4)) {
            each_hand(hand.plus(kind), kinds & kind.wrapping_neg(), left - 1, visit);
        }
    }

    /// Grows every winning hand from the smaller ones: two tiles are added freely, and `waits` supplies the third.
    #[test]
    fn the_winning_hands_of_each_size_are_all_there() {
        let all = Tile::all().collect::<Hand>().at_least(1);
        let mut winners: HashSet<_> = bits(all).map(|kind| Hand::EMPTY.plus(kind).plus(kind).pack()).collect();
        let mut counts = vec![winners.len()];
        for sets in 1..=3 {
            let mut larger = HashSet::new();
            for &smaller in &winners {
                for kind in bits(all) {
                    each_hand(Hand::unpack(smaller), (3 * kind) & all, 2, &mut |hand| {
                        larger.extend(bits(hand.waits(sets) & !hand.at_least(4)).map(|wait| hand.plus(wait).pack()));
                    });
                }
            }
            winners = larger;
            counts.push(winners.len());
        }
        assert_eq!(counts, [34, 1_836, 49_332, 875_418]);
    }

    /// Tiles from the end of one suit to the first honors, where wins are common and every kind of edge occurs.
    fn crowded(count: impl Into<proptest::sample::SizeRange>) -> impl Strategy<Value = Vec<Tile>> {
        subsequence((16..30).flat_map(|index| [Tile::from_index(index); 4]).collect::<Vec<_>>(), count)
    }

    proptest! {
        #![proptest_config(seeded(20_000))]

        #[test]
        fn waits_agree_with_the_reference_and_xiangting((sets, tiles) in (0..4u8).prop_flat_map(|sets| (Just(sets), crowded(3 * sets as usize + 1)))) {
            let hand: Hand = tiles.iter().copied().collect();
            for tile in Tile::each(Tile::all().collect::<Hand>().at_least(1) & !hand.at_least(4)) {
                let counts: TileCounts = tiles.iter().copied().chain([tile]).collect();
                let wins = hand.waits(sets) & tile.bit() != 0;
                prop_assert_eq!(wins, counts.wins());
                let missing = xiangting::calculate_replacement_number(&counts.0, xiangting::PlayerCount::Four).unwrap();
                prop_assert_eq!(wins, missing == 0);
            }
        }

        #[test]
        fn a_winning_part_is_a_real_hand_inside_a_larger_one(sets in 0..4u8, tiles in crowded(1..20)) {
            let hand: Hand = tiles.into_iter().collect();
            prop_assert_eq!(Hand::unpack(hand.pack()), hand);
            for tile in Tile::each(hand.waits(sets) & !hand.at_least(4)) {
                let part = hand.winning_part(sets, tile);
                prop_assert_eq!((part.size(), part.beyond(&hand)), (3 * u32::from(sets) + 1, 0));
                prop_assert!(part.waits(sets) & tile.bit() != 0);
            }
        }
    }
}
