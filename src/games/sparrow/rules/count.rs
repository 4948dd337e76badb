//! From the tokens of a deal to its hands.

use super::deal::{DEALT, HAND_TILES};
use super::hand::Hand;
use super::tile::Tile;

/// The four hands, unless a token of theirs or of the wall is no tile, or is a fifth copy.
#[inline]
pub fn hands(dealt: &[u8; DEALT], wall: &[u8]) -> Option<[Hand; 4]> {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has the feature that the function is compiled for.
        return unsafe { avx2::hands(dealt, wall) };
    }
    scalar(dealt, wall)
}

fn scalar(dealt: &[u8; DEALT], wall: &[u8]) -> Option<[Hand; 4]> {
    let tiles = |codes: &[u8]| codes.iter().map(|&code| Tile::from_code_or_blank(code)).collect::<Hand>();
    let mut all = Hand::EMPTY;
    for &code in dealt.iter().chain(wall) {
        let kind = Tile::from_code(code)?.bit();
        all = Some(all.plus(kind)).filter(|_| all.at_least(4) & kind == 0)?;
    }
    Some(std::array::from_fn(|seat| tiles(&dealt[seat * HAND_TILES..][..HAND_TILES])))
}

/// Keeps a byte of count for each kind, so that adding a tile is one sum, and each mask of a hand one comparison.
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::{DEALT, HAND_TILES, Hand, Tile};
    use crate::games::sparrow::rules::COPIES;

    type Counts = [__m256i; 2];

    /// The counts of each token code by itself. One that is no tile counts as five blanks.
    static ALONE: [Counts; 256] = {
        let mut table = [[0_u8; 64]; 256];
        let mut code = 0;
        while code < 256 {
            let position = Tile::from_code_or_blank(code as u8).position();
            table[code][position] = if position == 0 { COPIES + 1 } else { 1 };
            code += 1;
        }
        bytemuck::must_cast(table)
    };

    #[target_feature(enable = "avx2")]
    pub fn hands(dealt: &[u8; DEALT], wall: &[u8]) -> Option<[Hand; 4]> {
        let sum = |[a, b]: Counts, [c, d]: Counts| [_mm256_adds_epi8(a, c), _mm256_adds_epi8(b, d)];
        let count = |codes: &[u8]| {
            let mut counts = [_mm256_setzero_si256(); 2];
            for &code in codes {
                counts = sum(counts, ALONE[usize::from(code)]);
            }
            counts
        };
        let over = |[low, high]: Counts, least: u8| {
            let mask =
                |half| u64::from(_mm256_movemask_epi8(_mm256_cmpgt_epi8(half, _mm256_set1_epi8(least as i8))) as u32);
            mask(low) | mask(high) << 32
        };
        let (mut hands, mut all) = ([Hand::EMPTY; 4], count(wall));
        for (hand, codes) in hands.iter_mut().zip(dealt.as_chunks::<HAND_TILES>().0) {
            let counts = count(codes);
            (*hand, all) = (
                Hand::from_masks([over(counts, 0), over(counts, 1), over(counts, 2), over(counts, 3)]),
                sum(all, counts),
            );
        }
        (over(all, COPIES) == 0).then_some(hands)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn vector_and_scalar_agree(
            mut codes in Just(Tile::all().flat_map(|tile| [tile.code(); 4]).collect::<Vec<_>>()).prop_shuffle(),
            len in DEALT..=136,
            damage in prop::option::of((0..136_usize, 1..136_usize, any::<u8>())),
        ) {
            if let Some((at, count, code)) = damage {
                codes.iter_mut().skip(at).take(if count % 2 == 0 { count } else { 1 }).for_each(|old| *old = code);
            }
            let (dealt, wall) = codes[..len].split_first_chunk().unwrap();
            prop_assert_eq!(hands(dealt, wall), scalar(dealt, wall));
        }
    }
}
