//! Sets of variants of a game, as bits.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Not};

/// A set of *worlds*, each of which plays by one variant of the rules. A solver that works on sets plays many at once.
/// World `w` is bit `w % 64` of word `w / 64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Worlds<const WORDS: usize = 8>(pub [u64; WORDS]);

impl<const WORDS: usize> Worlds<WORDS> {
    /// The empty set.
    pub const NONE: Self = Self([0; WORDS]);
    /// The full set.
    pub const ALL: Self = Self([!0; WORDS]);

    /// The world with this number alone.
    pub fn only(world: usize) -> Self {
        let mut set = Self::NONE;
        set.0[world / 64] = 1 << (world % 64);
        set
    }

    /// This set if the condition holds, and otherwise none.
    #[inline]
    #[must_use]
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }

    /// Whether the set has this world.
    #[inline]
    pub fn has(&self, world: usize) -> bool {
        self.0[world / 64] >> (world % 64) & 1 == 1
    }

    /// Whether the set has any world.
    #[inline]
    pub fn any(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) != 0
    }

    /// The number of worlds in the set.
    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// The worlds in the set, in order.
    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..WORDS).flat_map(move |index| {
            let nonzero = |word: u64| (word != 0).then_some(word);
            std::iter::successors(nonzero(self.0[index]), move |&word| nonzero(word & (word - 1)))
                .map(move |word| 64 * index + word.trailing_zeros() as usize)
        })
    }
}

impl<const WORDS: usize> Default for Worlds<WORDS> {
    fn default() -> Self {
        Self::NONE
    }
}

impl<const WORDS: usize> FromIterator<usize> for Worlds<WORDS> {
    fn from_iter<I: IntoIterator<Item = usize>>(worlds: I) -> Self {
        let mut set = Self::NONE;
        worlds.into_iter().for_each(|world| set.0[world / 64] |= 1 << (world % 64));
        set
    }
}

impl<const WORDS: usize> Not for Worlds<WORDS> {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}

macro_rules! word_by_word {
    ($operator:ident $method:ident $(, $assigning:ident $assign:ident)?) => {
        impl<const WORDS: usize> $operator for Worlds<WORDS> {
            type Output = Self;

            #[inline]
            fn $method(mut self, other: Self) -> Self {
                for index in 0..WORDS {
                    self.0[index] = self.0[index].$method(other.0[index]);
                }
                self
            }
        }
        $(impl<const WORDS: usize> $assigning for Worlds<WORDS> {
            #[inline]
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        })?
    };
}

word_by_word!(BitAnd bitand, BitAndAssign bitand_assign);
word_by_word!(BitOr bitor, BitOrAssign bitor_assign);
word_by_word!(BitXor bitxor);
