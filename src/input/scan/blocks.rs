//! What the vector scanners share: a walk over blocks of 64 bytes that keeps track of tokens and lines with bit masks.
//!
//! The vector scanners accept only text in which every token is one or two characters long and has a one-byte code
//! other than `code::OTHER`.

use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch, _pext_u64};

use super::Tokens;

/// The six separators that the vector scanners know, each at the index of its low four bits. A byte is one of them
/// exactly if a shuffle of this table by that byte gives the byte back.
pub(super) const SEPARATORS: [u8; 16] = *b" \0\0\0\0\0\0\0\0\t\n;,\r\0\0";
/// How far ahead text is fetched. The processor's own prefetching stops at the end of each page.
const PREFETCH_BYTES: usize = 2048;

/// What a scanner found in 64 bytes. Each mask but `unknown` has one bit for each byte, the first byte in the lowest
/// bit.
pub(super) struct Block {
    /// Separators.
    pub(super) separators: u64,
    /// Carriage returns.
    pub(super) returns: u64,
    /// Line feeds.
    pub(super) line_feeds: u64,
    /// Not 0 if the block has a token or a byte that this scanner cannot give a code.
    pub(super) unknown: u64,
}

/// The bytes that start a token. *Ink* is any byte that is not a separator, and `ink_before` is the previous block's
/// mask of ink.
#[inline(always)]
pub(super) fn token_starts(separators: u64, ink_before: u64) -> u64 {
    !separators & !(!separators << 1 | ink_before >> 63)
}

/// Appends the tokens of `text`. Returns false, and leaves `tokens` unchanged, if a token is longer than two bytes or
/// has the code `OTHER`.
///
/// `step` gets a block with the byte after it, the previous block's mask of ink, and a pointer to room for 32 codes.
///
/// # Safety
/// The processor must have BMI2, and `step` must write a code through that pointer for each of the block's
/// [`token_starts`].
#[inline(always)]
pub(super) unsafe fn walk(tokens: &mut Tokens, text: &[u8], step: impl Fn(&[u8; 65], u64, *mut u8) -> Block) -> bool {
    let first = tokens.codes.len();
    let blocks = text.len().div_ceil(64);
    tokens.codes.reserve(32 * blocks + 8);
    tokens.starts.resize((first + 32 * blocks) / 64 + 2, 0);
    let out = tokens.codes.as_mut_ptr();
    let words = &mut tokens.starts[..];
    let first_word = words[first / 64];

    let mut count = first;
    let mut line_breaks = 0;
    let mut after_break = tokens.after_break;
    let mut ink_before = 0_u64;
    let mut return_before = 0;
    let mut unusual = 0;
    let mut word = first_word;
    let mut padded = [b' '; 65];
    for index in 0..blocks {
        let rest = &text[64 * index..];
        // SAFETY: a prefetch reads nothing, so any address will do.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(rest.as_ptr().wrapping_add(PREFETCH_BYTES).cast()) };
        let bytes = rest.first_chunk().unwrap_or_else(|| {
            padded[..rest.len()].copy_from_slice(rest);
            &padded
        });
        // Two tokens never start side by side, so each block adds at most the 32 codes that are reserved for it.
        let block = step(bytes, ink_before, out.wrapping_add(count));

        let token_bytes = !block.separators;
        let starts = token_starts(block.separators, ink_before);
        unusual |= (token_bytes & !starts & (token_bytes << 2 | ink_before >> 62)) | block.unknown;
        ink_before = token_bytes;

        // Adding a line break's bit to its run of separators carries into the first byte after the run. So `sum` has a
        // bit at each token that starts a line.
        let breaks = block.returns | block.line_feeds;
        let (sum, carried) = block.separators.overflowing_add(breaks);
        let (sum, carried_again) = sum.overflowing_add(u64::from(after_break));
        after_break = carried | carried_again;
        line_breaks += u64::from((breaks & !(block.line_feeds & (block.returns << 1 | return_before))).count_ones());
        return_before = block.returns >> 63;

        // SAFETY: the caller vouches for BMI2.
        let line_starts = unsafe { _pext_u64(sum, starts) };
        let found = starts.count_ones() as usize;
        word |= line_starts << (count % 64);
        words[count / 64] = word;
        word =
            std::hint::select_unpredictable(count % 64 + found >= 64, line_starts >> (count.wrapping_neg() % 64), word);
        count += found;
    }

    if unusual != 0 {
        tokens.starts.truncate(first / 64);
        tokens.starts.push(first_word);
        return false;
    }
    tokens.starts.truncate(count / 64);
    tokens.starts.push(word);
    // SAFETY: `step` has written every code up to `count`.
    unsafe { tokens.codes.set_len(count) };
    tokens.line_breaks += line_breaks;
    tokens.after_break = after_break;
    true
}
