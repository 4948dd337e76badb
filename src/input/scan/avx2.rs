//! The scanner's AVX2 path.
//!
//! Two tokens never start side by side, so each pair of bytes holds at most one start. A block of 64 bytes therefore
//! folds into 32 lanes, each with a token's first and second byte. The codes are worked out in those lanes, and the
//! lanes that hold a start are packed together.

use std::arch::x86_64::*;

use super::Tokens;
use super::blocks::{Block, SEPARATORS, token_starts, walk};
use crate::input::code::{FIRST_LETTER, FIRST_PAIR, PAIR_LETTERS};

/// The mask of the first byte of each pair.
pub(super) const EVEN_BYTES: u64 = u64::MAX / 3;

/// For each 8-bit mask, the shuffle that moves the chosen bytes to the front.
static PACK: [u64; 256] = {
    let mut table = [0; 256];
    let mut mask = 0;
    while mask < 256 {
        let mut lane = 8;
        while lane > 0 {
            lane -= 1;
            if mask >> lane & 1 == 1 {
                table[mask] = table[mask] << 8 | lane;
            }
        }
        mask += 1;
    }
    table
};

/// Whether this processor can run [`extend`].
pub(super) fn is_supported() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("popcnt")
}

/// Appends the tokens of `text`. Returns false, and leaves `tokens` unchanged, if the processor lacks the instructions
/// or a token is one that the vector scanners do not accept.
pub(super) fn extend(tokens: &mut Tokens, text: &[u8]) -> bool {
    // SAFETY: the processor has the features that `scan` is compiled for.
    is_supported() && unsafe { scan(tokens, text) }
}

#[target_feature(enable = "avx2,bmi2,popcnt")]
fn scan(tokens: &mut Tokens, text: &[u8]) -> bool {
    let step = |bytes: &[u8; 65], ink_before: u64, out: *mut u8| {
        let (block, codes) = classify(bytes);
        let starts = token_starts(block.separators, ink_before);
        let lanes = lanes_of(starts);
        // SAFETY: `walk` gives room for 32 bytes.
        unsafe { store_packed(codes, lanes as u32, out) };
        Block { unknown: block.unknown & lanes, ..block }
    };
    // SAFETY: BMI2 is among this function's features, and `step` writes the code of each start.
    unsafe { walk(tokens, text, step) }
}

/// The lanes that hold one of a block's `starts`.
#[inline]
#[target_feature(enable = "bmi2")]
pub(super) fn lanes_of(starts: u64) -> u64 {
    _pext_u64(starts | starts >> 1, EVEN_BYTES)
}

/// The top bit of each byte of a block's two halves.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn bits(low: __m256i, high: __m256i) -> u64 {
    u64::from(_mm256_movemask_epi8(low) as u32) | u64::from(_mm256_movemask_epi8(high) as u32) << 32
}

/// Classifies 64 bytes. The 65th is the second byte of a token that starts on the 64th. Returns the block's masks and a
/// code for each lane. The mask `unknown` has the lanes whose code would be wrong if a token started there.
#[inline]
#[target_feature(enable = "avx2")]
fn classify(bytes: &[u8; 65]) -> (Block, __m256i) {
    // SAFETY: the offsets used below are at most 33, so each load ends within the array.
    let load = |offset: usize| unsafe { _mm256_loadu_si256(bytes.as_ptr().add(offset).cast()) };
    let all = |byte: u8| _mm256_set1_epi8(byte as i8);
    let at_most = |values: __m256i, limit: u8| _mm256_cmpeq_epi8(_mm256_min_epu8(values, all(limit)), values);
    let separators = _mm256_broadcastsi128_si256(bytemuck::cast(SEPARATORS));
    let is_gap = |values: __m256i| _mm256_cmpeq_epi8(_mm256_shuffle_epi8(separators, values), values);

    let (low, high) = (load(0), load(32));
    let (low_gaps, high_gaps) = (is_gap(low), is_gap(high));
    // A pair that begins with a gap (a separator) can only hold a token that starts on its second byte.
    let pairs = |here: __m256i, next: __m256i, separators: __m256i| {
        _mm256_blendv_epi8(here, next, _mm256_or_si256(_mm256_slli_epi16::<8>(separators), low_bytes(separators)))
    };
    let (low_pairs, high_pairs) = (pairs(low, load(1), low_gaps), pairs(high, load(33), high_gaps));
    let first = _mm256_packus_epi16(low_bytes(low_pairs), low_bytes(high_pairs));
    let second = _mm256_packus_epi16(_mm256_srli_epi16::<8>(low_pairs), _mm256_srli_epi16::<8>(high_pairs));

    let digit = _mm256_sub_epi8(first, all(b'0'));
    let letter = _mm256_sub_epi8(_mm256_or_si256(first, all(0x20)), all(b'a'));
    let ones = _mm256_sub_epi8(second, all(b'0'));
    let is_digit = at_most(digit, 9);
    let alone = is_gap(second);
    let single = _mm256_blendv_epi8(_mm256_add_epi8(letter, all(FIRST_LETTER)), digit, is_digit);
    let tens = _mm256_blendv_epi8(_mm256_add_epi8(letter, all(FIRST_PAIR / 10)), digit, is_digit);
    // The cap of 25 keeps ten times a byte under 256, so the 16-bit product cannot carry into the next byte.
    let tens = _mm256_min_epu8(tens, all(25));
    let double = _mm256_add_epi8(_mm256_mullo_epi16(tens, _mm256_set1_epi16(10)), ones);
    let single_known = _mm256_or_si256(is_digit, at_most(letter, 25));
    let double_known = _mm256_and_si256(_mm256_or_si256(is_digit, at_most(letter, PAIR_LETTERS - 1)), at_most(ones, 9));
    // Packing interleaved the halves of the two vectors.
    let in_order = |lanes: __m256i| _mm256_permute4x64_epi64::<0b11_01_10_00>(lanes);

    let block = Block {
        separators: bits(low_gaps, high_gaps),
        returns: bits(_mm256_cmpeq_epi8(low, all(b'\r')), _mm256_cmpeq_epi8(high, all(b'\r'))),
        line_feeds: bits(_mm256_cmpeq_epi8(low, all(b'\n')), _mm256_cmpeq_epi8(high, all(b'\n'))),
        unknown: !_mm256_movemask_epi8(in_order(_mm256_blendv_epi8(double_known, single_known, alone))) as u64,
    };
    (block, in_order(_mm256_blendv_epi8(double, single, alone)))
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn low_bytes(pairs: __m256i) -> __m256i {
    _mm256_and_si256(pairs, _mm256_set1_epi16(0xff))
}

/// Writes the chosen lanes one after another.
///
/// # Safety
/// `out` must have room for 32 bytes.
#[inline]
#[target_feature(enable = "avx2,popcnt")]
pub(super) unsafe fn store_packed(codes: __m256i, lanes: u32, out: *mut u8) {
    let order = |group: u32| PACK[(lanes >> (8 * group)) as usize & 0xff] as i64;
    let upper = 0x0808_0808_0808_0808;
    let packed = _mm256_shuffle_epi8(codes, _mm256_setr_epi64x(order(0), order(1) | upper, order(2), order(3) | upper));
    let groups: [u64; 4] = bytemuck::cast(packed);
    for (group, bytes) in groups.into_iter().enumerate() {
        let before = (lanes & ((1 << (8 * group)) - 1)).count_ones() as usize;
        // SAFETY: at most 24 lanes come before a group, so its eight bytes end within the 32.
        unsafe { out.add(before).cast::<u64>().write_unaligned(bytes) };
    }
}
