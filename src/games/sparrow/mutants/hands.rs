//! Whether a hand wins, under many variants of the rules at once. Each variant is a *world*, which is one bit of
//! [`Worlds`].

use super::mutation::WrongRule::*;
use super::mutation::{Rulebook, WrongRule, copies};
use crate::game_core::Worlds;
use crate::games::sparrow::rules::{Hand, Seat, Tile, bits};

/// The kinds of each suit, and the honors.
const SUITS: [u64; 4] = [0x3fe, 0x3fe << 10, 0x3fe << 20, 0x7f << 31];

fn lowest(kinds: u64) -> u64 {
    kinds & kinds.wrapping_neg()
}

impl<const WORDS: usize> Rulebook<WORDS> {
    /// The worlds that follow a wrong rule about splitting a hand, for this value of the rule's [parameter](WrongRule).
    /// Such rules are the same for every seat.
    fn worlds_with(&self, rule: WrongRule, parameter: usize) -> Worlds<WORDS> {
        self.at(rule, Seat::FIRST, parameter)
    }

    /// A mask with every kind that completes the hand in some world. It may have other kinds too. Other tiles need no
    /// call of [`Rulebook::wins`].
    pub fn waits(&self, hand: Hand) -> u64 {
        self.completions(hand, None, 1)
    }

    /// Tries each way to split `hand` into sets and pairs of which exactly one lacks a tile, and returns the kinds of
    /// the lacking tiles. Each call removes one set or pair that holds the lowest tile, and recurses. `missing` is the
    /// kind that an earlier set or pair lacked, if any, and `pairs` is how many more pairs are needed.
    fn completions(&self, hand: Hand, missing: Option<u64>, pairs: i8) -> u64 {
        let held = hand.at_least(1);
        let low = lowest(held);
        if low == 0 {
            return missing.filter(|_| pairs <= 0).unwrap_or(0);
        }
        let mut waits = 0;
        let mut recurse = |rest: Hand, lacking: u64, pairs: i8| match (lacking, missing) {
            (0, _) => waits |= self.completions(rest, missing, pairs),
            (_, None) if lacking.is_power_of_two() => waits |= self.completions(rest, Some(lacking), pairs),
            _ => {}
        };
        if pairs > 0 || (self.worlds_with(ManyPairs, 0) | self.worlds_with(PairInEachSuit, 0)).any() {
            recurse(hand.minus_two(low), low & !hand.at_least(2), pairs - 1);
        }
        if hand.at_least(2) & low != 0 {
            recurse(hand.minus_three(low), low & !hand.at_least(3), pairs);
        }
        for &(run, _) in &self.runs[Tile::lowest(low).bit_index()] {
            recurse(hand.minus(run), run & !held, pairs);
        }
        for &(pair, _) in self.false_pairs.iter().filter(|(pair, _)| pairs > 0 && pair & low != 0) {
            recurse(hand.minus(pair), pair & !held, 0);
        }
        waits
    }

    /// The worlds in which the hand wins on `tile`.
    pub fn wins(&self, hand: Hand, tile: Tile) -> Worlds<WORDS> {
        let split = Split { book: self, whole: hand.plus(tile.bit()), tile: tile.bit() };
        let hand = split.whole;
        let mut wins = Worlds::NONE;
        for pair in bits(hand.at_least(2)) {
            let barred = self.worlds_with(NoPair, Tile::lowest(pair).bit_index())
                | self.worlds_with(NoPairFromCopies, copies(hand, pair))
                | self.worlds_with(NoWinCompleting, 4).when(pair == tile.bit())
                | self.worlds_with(FirstPairOnly, 0).when(pair != lowest(hand.at_least(2)))
                | self.worlds_with(LastPairOnly, 0).when(hand.at_least(2) >= 2 * pair);
            wins |= split.sets(hand.minus_two(pair), !(barred | wins));
        }
        for &(pair, worlds) in self.false_pairs.iter().filter(|(pair, _)| pair & !hand.at_least(1) == 0) {
            wins |= split.sets(hand.minus(pair), worlds & !wins);
        }
        let suits = SUITS.map(|suit| Hand::from_masks([1, 2, 3, 4].map(|count| hand.at_least(count) & suit)));
        let pair_per_suit = self.worlds_with(PairInEachSuit, 0) & !wins;
        if pair_per_suit.any() {
            let splits = |suit: Hand| {
                [0].into_iter()
                    .chain(bits(suit.at_least(2)))
                    .fold(Worlds::NONE, |all, pair| all | split.sets(suit.minus_two(pair), pair_per_suit))
            };
            wins |= suits.into_iter().fold(pair_per_suit, |all, suit| all & splits(suit));
        }
        wins & !self.worlds_with(NoWinWithSuits, suits.iter().filter(|&&suit| suit != Hand::EMPTY).count())
    }
}

/// A hand with its winning tile, as it is being split.
struct Split<'a, const WORDS: usize> {
    book: &'a Rulebook<WORDS>,
    /// All the tiles, with the winning tile.
    whole: Hand,
    /// The winning tile's bit.
    tile: u64,
}

impl<const WORDS: usize> Split<'_, WORDS> {
    /// The subset of `worlds` in which `rest` splits into runs and triples, or also pairs under `ManyPairs`.
    fn sets(&self, rest: Hand, worlds: Worlds<WORDS>) -> Worlds<WORDS> {
        let held = rest.at_least(1);
        let rule = |rule, parameter| self.book.worlds_with(rule, parameter);
        let low = lowest(held);
        if low == 0 || !worlds.any() {
            return worlds;
        }
        let worlds = worlds & !rule(NoFourLowest, 0).when(rest.at_least(4) & low != 0);
        let low_index = Tile::lowest(low).bit_index();
        let mut wins = Worlds::NONE;
        let mut can_run = Worlds::NONE;
        for &(run, accepting) in self.book.runs[low_index].iter().filter(|(run, _)| run & !held == 0) {
            let needs_tile = run & self.tile & !self.whole.at_least(2) != 0;
            let mut barred = rule(NoRun, low_index);
            let mut shared = 0;
            for (offset, kind) in bits(run).enumerate() {
                let copies = copies(self.whole, kind);
                barred |= rule(NoRunFromCopies, copies);
                if copies >= 2 {
                    barred |= rule(NoRunThrough, 3 * (copies - 2) + offset);
                    shared |= usize::from(rest.at_least(2) & kind != 0) << offset;
                }
            }
            barred |= rule(NoRunSharing, shared)
                | rule(TriplesFirst, 0).when(run & rest.at_least(3) & !rest.at_least(4) != 0)
                | rule(NoWinCompleting, (run & (self.tile - 1)).count_ones() as usize).when(needs_tile)
                | rule(NoOverlappingRuns, 0).when(run & rest.at_least(2) != 0);
            can_run |= accepting;
            wins |= self.sets(rest.minus(run), worlds & accepting & !barred);
        }
        if rest.at_least(3) & low != 0 {
            let barred = rule(NoTriple, low_index)
                | rule(NoTripleFromCopies, copies(self.whole, low))
                | rule(NoWinCompleting, 3).when(low == self.tile)
                | rule(RunsFirst, 0) & can_run;
            wins |= self.sets(rest.minus_three(low), worlds & !barred);
        }
        if rest.at_least(2) & low != 0 {
            wins |= self.sets(rest.minus_two(low), worlds & rule(ManyPairs, 0));
        }
        wins
    }
}
