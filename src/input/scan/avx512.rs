//! The scanner's AVX-512 path. Each byte gets the code that a token would have if it started there. The codes at the
//! bytes where tokens do start are then packed together.

use std::arch::x86_64::*;

use super::Tokens;
use super::blocks::{Block, SEPARATORS, token_starts, walk};
use crate::input::code;
use crate::input::code::OTHER;

/// For each ASCII character, its code when it stands alone, and when a `0` follows it.
const CODES: [[u8; 128]; 2] = {
    let mut tables = [[OTHER; 128]; 2];
    let mut byte = b'0';
    while byte < 128 {
        tables[0][byte as usize] = code::of(&[byte]);
        tables[1][byte as usize] = code::of(&[byte, b'0']);
        byte += 1;
    }
    tables
};

/// Whether this processor can run [`extend`].
pub(super) fn is_supported() -> bool {
    is_x86_feature_detected!("avx512vbmi")
        && is_x86_feature_detected!("avx512vbmi2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
}

/// Appends the tokens of `text`. Returns false, and leaves `tokens` unchanged, if the processor lacks the instructions
/// or a token is one that the vector scanners do not accept.
pub(super) fn extend(tokens: &mut Tokens, text: &[u8]) -> bool {
    // SAFETY: the processor has the features that `scan` is compiled for.
    is_supported() && unsafe { scan(tokens, text) }
}

#[target_feature(enable = "avx512vbmi,avx512vbmi2,bmi1,bmi2,popcnt")]
fn scan(tokens: &mut Tokens, text: &[u8]) -> bool {
    let [single, tens]: [[__m512i; 2]; 2] = bytemuck::cast(CODES);
    let separators = _mm512_broadcast_i32x4(bytemuck::cast(SEPARATORS));
    let all = |byte: u8| _mm512_set1_epi8(byte as i8);
    let is_gap = |bytes: __m512i| _mm512_cmpeq_epi8_mask(_mm512_shuffle_epi8(separators, bytes), bytes);
    let step = |bytes: &[u8; 65], ink_before: u64, out: *mut u8| {
        let (here, next) = (bytemuck::pod_read_unaligned(&bytes[..64]), bytemuck::pod_read_unaligned(&bytes[1..]));
        let look_up = |[low, high]: [__m512i; 2]| _mm512_permutex2var_epi8(low, here, high);
        let ones = _mm512_sub_epi8(next, all(b'0'));
        let double = _mm512_mask_adds_epu8(all(OTHER), _mm512_cmple_epu8_mask(ones, all(9)), look_up(tens), ones);
        let codes = _mm512_mask_blend_epi8(is_gap(next), double, look_up(single));
        let separators = is_gap(here);
        let starts = token_starts(separators, ink_before);
        // SAFETY: `walk` gives room for 32 bytes.
        unsafe { _mm256_storeu_si256(out.cast(), _mm512_castsi512_si256(_mm512_maskz_compress_epi8(starts, codes))) };
        Block {
            separators,
            returns: _mm512_cmpeq_epi8_mask(here, all(b'\r')),
            line_feeds: _mm512_cmpeq_epi8_mask(here, all(b'\n')),
            unknown: _mm512_cmpeq_epi8_mask(codes, all(OTHER)) & starts | _mm512_movepi8_mask(here),
        }
    };
    // SAFETY: BMI2 is among this function's features, and `step` writes the code of each start.
    unsafe { walk(tokens, text, step) }
}
