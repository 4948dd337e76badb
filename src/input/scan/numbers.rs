//! The scanner's AVX2 path for text that has only digits, spaces and line feeds, as cube games do.
//!
//! It folds a block into lanes as [`avx2`] does, but needs fewer steps for each code.

use std::arch::x86_64::*;

use super::Tokens;
use super::avx2::{self, EVEN_BYTES, bits, lanes_of, low_bytes, store_packed};
use super::blocks::{Block, token_starts, walk};

/// This scanner is tried only if this many bytes at the start of a text are all digits, spaces and line feeds.
const SAMPLE_BYTES: usize = 64;

/// Appends the tokens of `text`. Returns false, and leaves `tokens` unchanged, if the processor lacks the instructions,
/// or the text has another character or a number of three or more digits.
pub(super) fn extend(tokens: &mut Tokens, text: &[u8]) -> bool {
    let looks_plain = text.iter().take(SAMPLE_BYTES).all(|byte| matches!(byte, b'0'..=b'9' | b' ' | b'\n'));
    // SAFETY: the processor has the features that `scan` is compiled for.
    looks_plain && avx2::is_supported() && unsafe { scan(tokens, text) }
}

#[target_feature(enable = "avx2,bmi2,popcnt")]
fn scan(tokens: &mut Tokens, text: &[u8]) -> bool {
    let step = |bytes: &[u8; 65], ink_before: u64, out: *mut u8| {
        // SAFETY: the offsets used below are at most 33, so each load ends within the array.
        let load = |offset: usize| unsafe { _mm256_loadu_si256(bytes.as_ptr().add(offset).cast()) };
        let all = |byte: u8| _mm256_set1_epi8(byte as i8);
        let (low, high) = (load(0), load(32));
        let is_line_feed = |text| _mm256_cmpeq_epi8(text, all(b'\n'));
        let is_gap = |text| _mm256_or_si256(is_line_feed(text), _mm256_cmpeq_epi8(text, all(b' ')));
        let digits = |text| _mm256_andnot_si256(is_gap(text), _mm256_sub_epi8(text, all(b'0')));
        let past_nine = _mm256_subs_epu8(_mm256_max_epu8(digits(low), digits(high)), all(9));
        let separators = bits(is_gap(low), is_gap(high));
        let starts = token_starts(separators, ink_before);
        // Packing interleaves the halves of the two vectors, and the permutation undoes that.
        let lanes = |low, high| _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi16(low, high));

        if starts == EVEN_BYTES && separators == !EVEN_BYTES {
            // Each lane is one digit and a separator, as in all of a small cube's moves.
            // SAFETY: `walk` gives room for 32 bytes.
            unsafe { _mm256_storeu_si256(out.cast(), lanes(digits(low), digits(high))) };
        } else {
            let numbers = |here, next| {
                // A pair that begins with a separator can only hold a token that starts on its second byte.
                let begins_with_gap = _mm256_cmpgt_epi16(_mm256_set1_epi16(b'0'.into()), low_bytes(here));
                let token = _mm256_blendv_epi8(here, next, begins_with_gap);
                let is_one_digit = _mm256_cmpgt_epi16(_mm256_set1_epi16(i16::from(b'0') << 8), token);
                let weights = _mm256_blendv_epi8(_mm256_set1_epi16(0x010a), _mm256_set1_epi16(1), is_one_digit);
                _mm256_maddubs_epi16(_mm256_subs_epu8(token, all(b'0')), weights)
            };
            let codes = lanes(numbers(low, load(1)), numbers(high, load(33)));
            // SAFETY: `walk` gives room for 32 bytes.
            unsafe { store_packed(codes, lanes_of(starts) as u32, out) };
        }
        let unknown = u64::from(_mm256_testz_si256(past_nine, past_nine) == 0);
        Block { separators, returns: 0, line_feeds: bits(is_line_feed(low), is_line_feed(high)), unknown }
    };
    // SAFETY: BMI2 is among this function's features, and `step` writes the code of each start.
    unsafe { walk(tokens, text, step) }
}
