//! The scanner's AVX2 path, for text whose tokens are all one or two characters with a code of their own.
//!
//! Two tokens never start side by side, so each pair of bytes holds at most one start. A block of 64 bytes therefore
//! folds into 32 lanes, each with a token's first and second byte. The codes are worked out in those lanes, and the
//! lanes that hold a start are packed together.

use std::arch::x86_64::*;

use super::code::{FIRST_LETTER, FIRST_PAIR, PAIR_LETTERS};
use super::scan::Tokens;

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

/// Appends the tokens of `text`. Returns false, with `tokens` as it was, if the text or the processor does not suit.
pub(super) fn extend(tokens: &mut Tokens, text: &[u8]) -> bool {
    let supported =
        is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("popcnt");
    // SAFETY: the processor has the features that `scan` is compiled for.
    supported && unsafe { scan(tokens, text) }
}

/// One bit per byte of a block, and one code per pair of bytes.
struct Block {
    gaps: u64,
    returns: u64,
    feeds: u64,
    codes: __m256i,
    /// The lanes whose code is right, should a token start there.
    known: u32,
}

#[target_feature(enable = "avx2,bmi2,popcnt")]
fn scan(tokens: &mut Tokens, text: &[u8]) -> bool {
    let first = tokens.codes.len();
    let blocks = text.len().div_ceil(64);
    tokens.codes.reserve(32 * blocks + 8);
    tokens.starts.resize((first + 32 * blocks) / 64 + 2, 0);
    let first_word = tokens.starts[first / 64];
    let out = tokens.codes.as_mut_ptr();

    let (mut count, mut line_breaks, mut after_break) = (first, 0, tokens.after_break);
    let (mut ink_before, mut return_before, mut unusual) = (0_u64, 0, 0);
    let mut word = first_word;
    let mut padded = [b' '; 65];
    for index in 0..blocks {
        let rest = &text[64 * index..];
        let block = classify(rest.first_chunk().unwrap_or_else(|| {
            padded[..rest.len()].copy_from_slice(rest);
            &padded
        }));

        let ink = !block.gaps;
        let follows_ink = ink << 1 | ink_before >> 63;
        let starts = ink & !follows_ink;
        let lanes = _pext_u64(starts | starts >> 1, 0x5555_5555_5555_5555) as u32;
        unusual |= (ink & follows_ink & (ink << 2 | ink_before >> 62)) | u64::from(lanes & !block.known);
        ink_before = ink;

        // Adding a break's bit to its run of gaps carries into the first byte after the run.
        let breaks = block.returns | block.feeds;
        let (sum, carried) = block.gaps.overflowing_add(breaks);
        let (sum, carried_again) = sum.overflowing_add(u64::from(after_break));
        after_break = carried | carried_again;
        line_breaks += u64::from((breaks & !(block.feeds & (block.returns << 1 | return_before))).count_ones());
        return_before = block.returns >> 63;

        let line_starts = _pext_u64(sum, starts);
        let found = lanes.count_ones() as usize;
        word |= line_starts << (count % 64);
        tokens.starts[count / 64] = word;
        if count % 64 + found >= 64 {
            word = line_starts >> (64 - count % 64);
        }
        // SAFETY: each block adds at most 32 codes and writes at most 32 bytes, and that much per block is reserved.
        unsafe { store_packed(block.codes, lanes, out.add(count)) };
        count += found;
    }

    if unusual != 0 {
        tokens.starts.truncate(first / 64);
        tokens.starts.push(first_word);
        return false;
    }
    tokens.starts.truncate(count / 64);
    tokens.starts.push(word);
    // SAFETY: `store_packed` has written every code up to `count`.
    unsafe { tokens.codes.set_len(count) };
    tokens.line_breaks += line_breaks;
    tokens.after_break = after_break;
    true
}

/// Classifies 64 bytes. The 65th is the second byte of a token that starts on the last.
#[inline]
#[target_feature(enable = "avx2")]
fn classify(bytes: &[u8; 65]) -> Block {
    // SAFETY: the offsets used below are at most 33, so each load ends within the array.
    let load = |offset: usize| unsafe { _mm256_loadu_si256(bytes.as_ptr().add(offset).cast()) };
    let all = |byte: u8| _mm256_set1_epi8(byte as i8);
    let bits = |low: __m256i, high: __m256i| {
        u64::from(_mm256_movemask_epi8(low) as u32) | u64::from(_mm256_movemask_epi8(high) as u32) << 32
    };
    let at_most = |values: __m256i, limit: u8| _mm256_cmpeq_epi8(_mm256_min_epu8(values, all(limit)), values);
    // The six ASCII separators differ in their low four bits, which makes this table a perfect hash of them.
    let separators = _mm256_broadcastsi128_si256(_mm_setr_epi8(32, 0, 0, 0, 0, 0, 0, 0, 0, 9, 10, 59, 44, 13, 0, 0));
    let is_gap = |values: __m256i| _mm256_cmpeq_epi8(_mm256_shuffle_epi8(separators, values), values);

    let (low, high) = (load(0), load(32));
    let (low_gaps, high_gaps) = (is_gap(low), is_gap(high));
    // A pair that begins with a gap can only hold a token that starts on its second byte.
    let pairs = |here: __m256i, next: __m256i, gaps: __m256i| {
        _mm256_blendv_epi8(here, next, _mm256_or_si256(_mm256_slli_epi16::<8>(gaps), low_bytes(gaps)))
    };
    let (low_pairs, high_pairs) = (pairs(low, load(1), low_gaps), pairs(high, load(33), high_gaps));
    let first = _mm256_packus_epi16(low_bytes(low_pairs), low_bytes(high_pairs));
    let second = _mm256_packus_epi16(_mm256_srli_epi16::<8>(low_pairs), _mm256_srli_epi16::<8>(high_pairs));

    let digit = _mm256_sub_epi8(first, all(b'0'));
    let letter = _mm256_sub_epi8(_mm256_or_si256(first, all(0x20)), all(b'a'));
    let ones = _mm256_sub_epi8(second, all(b'0'));
    let (is_digit, alone) = (at_most(digit, 9), is_gap(second));
    let single = _mm256_blendv_epi8(_mm256_add_epi8(letter, all(FIRST_LETTER)), digit, is_digit);
    let tens = _mm256_blendv_epi8(_mm256_add_epi8(letter, all(FIRST_PAIR / 10)), digit, is_digit);
    // Capped at 25, ten times a byte cannot carry into its neighbour.
    let tens = _mm256_min_epu8(tens, all(25));
    let double = _mm256_add_epi8(_mm256_mullo_epi16(tens, _mm256_set1_epi16(10)), ones);
    let single_known = _mm256_or_si256(is_digit, at_most(letter, 25));
    let double_known = _mm256_and_si256(_mm256_or_si256(is_digit, at_most(letter, PAIR_LETTERS - 1)), at_most(ones, 9));
    // Packing interleaved the halves of the two vectors.
    let in_order = |lanes: __m256i| _mm256_permute4x64_epi64::<0b11_01_10_00>(lanes);

    Block {
        gaps: bits(low_gaps, high_gaps),
        returns: bits(_mm256_cmpeq_epi8(low, all(b'\r')), _mm256_cmpeq_epi8(high, all(b'\r'))),
        feeds: bits(_mm256_cmpeq_epi8(low, all(b'\n')), _mm256_cmpeq_epi8(high, all(b'\n'))),
        codes: in_order(_mm256_blendv_epi8(double, single, alone)),
        known: _mm256_movemask_epi8(in_order(_mm256_blendv_epi8(double_known, single_known, alone))) as u32,
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn low_bytes(pairs: __m256i) -> __m256i {
    _mm256_and_si256(pairs, _mm256_set1_epi16(0xff))
}

/// Writes the chosen lanes one after another.
///
/// # Safety
/// `out` must have room for 32 bytes.
#[inline]
#[target_feature(enable = "avx2,popcnt")]
unsafe fn store_packed(codes: __m256i, lanes: u32, out: *mut u8) {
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
