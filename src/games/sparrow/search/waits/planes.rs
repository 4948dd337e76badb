//! A hand as two bit planes, which is the form that indexes the table of waits.

use crate::games::sparrow::rules::Hand;

/// Up to three tiles of each kind, as the two bits of each count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Planes {
    /// The kinds whose count is 1 or 3.
    pub odd: u64,
    /// The kinds whose count is 2 or 3.
    pub two: u64,
}

/// In each method `kind` is a mask of one kind.
impl Planes {
    /// Converts a hand. Four of a kind count as three.
    #[inline]
    pub fn of(hand: &Hand) -> Self {
        Self { odd: hand.at_least(1) ^ hand.at_least(2) ^ hand.at_least(3), two: hand.at_least(2) }
    }

    /// The hand, with a fourth copy of each triple that is among `kinds`.
    #[inline]
    pub fn with_fourth(self, kinds: u64) -> Hand {
        Hand::from_masks([self.held(), self.pairs(), self.triples(), self.triples() & kinds])
    }

    #[inline]
    pub fn held(self) -> u64 {
        self.odd | self.two
    }

    #[inline]
    pub fn pairs(self) -> u64 {
        self.two
    }

    #[inline]
    pub fn triples(self) -> u64 {
        self.odd & self.two
    }

    /// Adds one tile of `kind`, unless the hand has three already.
    #[inline]
    pub fn plus(self, kind: u64) -> Self {
        Self { odd: self.odd ^ kind & !self.triples(), two: self.two | self.odd & kind }
    }

    /// Removes one tile of `kind`. The hand must have one to three.
    #[inline]
    pub fn minus(self, kind: u64) -> Self {
        Self { odd: self.odd ^ kind, two: self.two ^ kind & !self.odd }
    }

    /// Removes two tiles of `kind`. The hand must have two or three.
    #[inline]
    pub fn minus_two(self, kind: u64) -> Self {
        Self { two: self.two ^ kind, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each count of one kind, beside a kind that has to stay as it is.
    #[test]
    fn each_step_agrees_with_a_hand() {
        let kind = 1 << 5;
        let other = 1 << 6;
        for (count, others) in (0..=4).flat_map(|count| (0..=3).map(move |others| (count, others))) {
            let hand =
                [kind; 4][..count].iter().chain(&[other; 3][..others]).fold(Hand::EMPTY, |hand, &kind| hand.plus(kind));
            let planes = Planes::of(&hand);
            assert_eq!(planes.with_fourth(hand.at_least(4)), hand);
            assert_eq!(planes.plus(kind), Planes::of(&hand.plus(kind)));
            if (1..4).contains(&count) {
                assert_eq!(planes.minus(kind), Planes::of(&hand.minus(kind)));
            }
            if (2..4).contains(&count) {
                assert_eq!(planes.minus_two(kind), Planes::of(&hand.minus_two(kind)));
            }
        }
    }
}
