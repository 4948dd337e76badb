//! Random choices that are the same on every platform and in every release.
//!
//! Only raw ChaCha8 words are drawn, because the ranges and shuffles of the rand crates change between versions. The
//! *stable* families of test sets have the same bytes in every release, and those bytes depend on every detail here.

use std::ops::RangeInclusive;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// What each random stream is for. The bytes of the stable families depend on the value of `CASE`.
pub mod purpose {
    pub const CASE: u8 = 0;
    /// The order of the verdicts in a balanced set.
    pub const VERDICTS: u8 = 1;
    /// The candidates for a killer set.
    pub const CANDIDATE: u8 = 2;
    /// The search for a smaller failing test.
    pub const SHRINKING: u8 = u8::MAX;
}

/// One stream of random choices.
pub struct Dice(ChaCha8Rng);

impl Dice {
    /// Stream number `index` of a seed. Streams for different `purpose`s are unrelated.
    pub fn new(seed: u64, purpose: u8, index: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8] = purpose;
        let mut words = ChaCha8Rng::from_seed(key);
        words.set_stream(index);
        Self(words)
    }

    /// A number under `bound`, each equally likely. `bound` is from 1 to `u32::MAX`.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        let bound = bound as u32;
        loop {
            // The high half of the product is the choice. A few values of the low half would bias it, and are redrawn.
            let product = u64::from(self.0.next_u32()) * u64::from(bound);
            if product as u32 >= bound || product as u32 >= bound.wrapping_neg() % bound {
                return (product >> 32) as usize;
            }
        }
    }

    /// A number in the range.
    pub fn within(&mut self, range: &RangeInclusive<u8>) -> u8 {
        range.start() + self.below(range.len()) as u8
    }

    /// Fills the first `count` places with a random choice of the items, in random order.
    #[inline]
    pub fn shuffle_front<T>(&mut self, items: &mut [T], count: usize) {
        for place in 0..count {
            items.swap(place, place + self.below(items.len() - place));
        }
    }

    /// Puts the items in random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        self.shuffle_front(items, items.len());
    }
}
