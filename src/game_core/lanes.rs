//! The random streams of several consecutive cases, drawn together with AVX2, one stream in each lane of a vector.
//! [`Dice`](super::Dice) draws the same streams one at a time.

/// The number of streams.
pub const LANES: usize = 8;

/// ChaCha's state, or a block of its output: 16 words, each with a value for every lane.
type Block = [[u32; LANES]; 16];

/// The streams of [`LANES`] consecutive indices.
pub struct DiceLanes {
    /// The input of the next block.
    state: Block,
    /// The current block of output, and how many of its words have been drawn.
    words: Block,
    used: usize,
    /// Non-zero in a lane that drew a word which `Dice` might have drawn again.
    maybe_redrawn: [u32; LANES],
}

impl DiceLanes {
    /// The streams that `Dice::new` gives for the indices from `first` on. `None` if the processor lacks AVX2.
    pub fn new(seed: u64, purpose: u8, first: u64) -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        let has_avx2 = is_x86_feature_detected!("avx2");
        #[cfg(not(target_arch = "x86_64"))]
        let has_avx2 = false;

        // Words 0 to 3 are ChaCha's constants, 4 to 11 the key, 12 and 13 the block's number, and 14 and 15 the stream's.
        let mut state = [[0; LANES]; 16];
        let shared =
            [0x6170_7865, 0x3320_646e, 0x7962_2d32, 0x6b20_6574, seed as u32, (seed >> 32) as u32, purpose.into()];
        state[..shared.len()].copy_from_slice(&shared.map(|word| [word; LANES]));
        let stream = |lane: usize| first.wrapping_add(lane as u64);
        state[14] = std::array::from_fn(|lane| stream(lane) as u32);
        state[15] = std::array::from_fn(|lane| (stream(lane) >> 32) as u32);
        has_avx2.then_some(Self { state, words: [[0; LANES]; 16], used: 16, maybe_redrawn: [0; LANES] })
    }

    /// For each stream, a number under `bound`. The numbers count only if [`DiceLanes::is_exact`] holds afterwards.
    #[inline(always)]
    pub fn below(&mut self, bound: u32) -> [u32; LANES] {
        if self.used >= self.words.len() {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `new` makes a value only if the processor has AVX2.
            unsafe {
                chacha8(&self.state, &mut self.words);
            }
            // No case takes 2^32 blocks, so the number's high word stays 0.
            self.state[12] = self.state[12].map(|block| block + 1);
            self.used = 0;
        }
        let words = self.words[self.used];
        self.used += 1;
        for (doubt, word) in self.maybe_redrawn.iter_mut().zip(words) {
            *doubt |= u32::from(word.wrapping_mul(bound) < bound);
        }
        std::array::from_fn(|lane| ((u64::from(words[lane]) * u64::from(bound)) >> 32) as u32)
    }

    /// Whether every number so far is certain to be the one that `Dice` gives. `Dice` draws again when a word would bias
    /// the choice, which streams in step cannot do. That happens to less than one draw in 2^32 / `bound`.
    pub fn is_exact(&self) -> bool {
        self.maybe_redrawn == [0; LANES]
    }
}

/// One block of ChaCha8 for each lane.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn chacha8(state: &Block, out: &mut Block) {
    use std::arch::x86_64::*;

    let start: [__m256i; 16] = bytemuck::must_cast(*state);
    let mut rows = start;
    macro_rules! mix {
        ($sum:literal += $term:literal, $target:literal <<< $bits:literal) => {
            rows[$sum] = _mm256_add_epi32(rows[$sum], rows[$term]);
            let mixed = _mm256_xor_si256(rows[$target], rows[$sum]);
            rows[$target] =
                _mm256_or_si256(_mm256_slli_epi32::<$bits>(mixed), _mm256_srli_epi32::<{ 32 - $bits }>(mixed));
        };
    }
    macro_rules! round {
        ($([$a:literal, $b:literal, $c:literal, $d:literal]),*) => {
            $(mix!($a += $b, $d <<< 16);)*
            $(mix!($c += $d, $b <<< 12);)*
            $(mix!($a += $b, $d <<< 8);)*
            $(mix!($c += $d, $b <<< 7);)*
        };
    }
    for _ in 0..4 {
        round!([0, 4, 8, 12], [1, 5, 9, 13], [2, 6, 10, 14], [3, 7, 11, 15]);
        round!([0, 5, 10, 15], [1, 6, 11, 12], [2, 7, 8, 13], [3, 4, 9, 14]);
    }
    for (index, words) in out.iter_mut().enumerate() {
        *words = bytemuck::must_cast(_mm256_add_epi32(rows[index], start[index]));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::game_core::Dice;

    #[test]
    fn small_bounds_are_nearly_always_exact() {
        let Some(mut lanes) = DiceLanes::new(1, 0, 0) else { return };
        (1..=136).for_each(|bound| _ = lanes.below(bound));
        assert!(lanes.is_exact());
    }

    proptest! {
        #[test]
        fn exact_lanes_draw_what_dice_draw(
            seed: u64,
            purpose: u8,
            first in prop_oneof![0..u64::MAX - 8, Just(u64::from(u32::MAX) - 3)],
            // The large bounds make `Dice` draw again.
            bounds in prop::collection::vec(prop_oneof![50 => 1..200_u32, 1 => 1..u32::MAX], 1..70),
        ) {
            let Some(mut lanes) = DiceLanes::new(seed, purpose, first) else { return Ok(()) };
            let mut dice: [_; LANES] = std::array::from_fn(|lane| Dice::new(seed, purpose, first + lane as u64));
            for bound in bounds {
                let drawn = lanes.below(bound);
                let expected = dice.each_mut().map(|dice| dice.below(bound as usize) as u32);
                prop_assert!(drawn == expected || !lanes.is_exact());
            }
        }
    }
}
