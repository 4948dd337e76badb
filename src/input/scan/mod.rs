//! The token scanner: text in, one code and one "starts a line" bit per token out.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "x86_64")]
mod blocks;
#[cfg(target_arch = "x86_64")]
mod numbers;

use std::ops::Range;

use super::code;

/// A text is scanned in segments of about this size. They are small because a vector scanner gives up on a whole
/// segment if one token is unusual.
const SEGMENT_BYTES: usize = 64 << 10;

/// A vector scanner. It appends a text's tokens and returns true, or changes nothing and returns false.
type Vector = fn(&mut Tokens, &[u8]) -> bool;

/// The vector scanners, fastest first.
#[cfg(target_arch = "x86_64")]
const VECTORS: &[Vector] = &[avx512::extend, numbers::extend, avx2::extend];
#[cfg(not(target_arch = "x86_64"))]
const VECTORS: &[Vector] = &[];

/// The tokens of a stretch of text.
#[derive(Debug, Default)]
pub struct Tokens {
    pub(super) codes: Vec<u8>,
    /// Bit `i` is set when a line break comes between token `i` and the one before it.
    pub(super) starts: Vec<u64>,
    /// The number of line breaks in the text. CRLF counts as one.
    pub(super) line_breaks: u64,
    /// Whether a line break follows the last token.
    pub(super) after_break: bool,
}

impl Tokens {
    /// Scans `text` with the fastest code that this processor has.
    pub fn scan(text: &[u8]) -> Self {
        Self::scan_with(VECTORS, text)
    }

    fn scan_with(vectors: &[Vector], text: &[u8]) -> Self {
        let mut tokens = Self::with_room_for(text);
        let mut rest = text;
        while !rest.is_empty() {
            let beyond = rest.get(SEGMENT_BYTES..).unwrap_or_default();
            let end = memchr::memchr2(b' ', b'\n', beyond).map_or(rest.len(), |gap| SEGMENT_BYTES + gap + 1);
            let segment;
            (segment, rest) = rest.split_at(end);
            if !vectors.iter().any(|extend| extend(&mut tokens, segment)) {
                tokens.extend_scalar(segment);
            }
        }
        tokens
    }

    /// The same as [`Tokens::scan`], without vector code.
    pub fn scan_scalar(text: &[u8]) -> Self {
        let mut tokens = Self::with_room_for(text);
        tokens.extend_scalar(text);
        tokens
    }

    fn with_room_for(text: &[u8]) -> Self {
        let codes = Vec::with_capacity(text.len() / 2 + 128);
        Self { codes, starts: Vec::with_capacity(text.len() / 128 + 4), ..Self::default() }
    }

    fn extend_scalar(&mut self, text: &[u8]) {
        let mut words = Words::new(text, 0);
        let mut breaks_seen = 0;
        while let Some(word) = words.next() {
            let index = self.codes.len();
            self.starts.resize(index / 64 + 1, 0);
            self.starts[index / 64] |= u64::from(self.after_break || words.line_breaks > breaks_seen) << (index % 64);
            self.codes.push(code::of(&text[word]));
            self.after_break = false;
            breaks_seen = words.line_breaks;
        }
        self.after_break |= words.line_breaks > breaks_seen;
        self.line_breaks += words.line_breaks;
    }

    /// One code per token.
    pub fn codes(&self) -> &[u8] {
        &self.codes
    }

    /// The "starts a line" bits of the 64 tokens from `index` on, the first in the lowest bit.
    #[inline]
    pub fn line_starts(&self, index: usize) -> u64 {
        let word = |at: usize| u128::from(self.starts.get(at).copied().unwrap_or(0));
        ((word(index / 64) | word(index / 64 + 1) << 64) >> (index % 64)) as u64
    }
}

/// Whether a character stands between tokens.
pub(super) fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';')
}

/// The byte ranges of the tokens in a text. This iterator defines what a token is, and the vector scanners must agree.
pub(super) struct Words<'a> {
    text: &'a [u8],
    at: usize,
    /// Line breaks passed so far.
    line_breaks: u64,
}

impl<'a> Words<'a> {
    pub(super) fn new(text: &'a [u8], at: usize) -> Self {
        Self { text, at, line_breaks: 0 }
    }

    /// The next character and its length. A byte that is not UTF-8 reads as part of a token.
    #[inline]
    fn peek(&self) -> Option<(char, usize)> {
        let &byte = self.text.get(self.at)?;
        if byte.is_ascii() {
            return Some((char::from(byte), 1));
        }
        let (character, length) = bstr::decode_utf8(&self.text[self.at..]);
        Some((character.unwrap_or(char::REPLACEMENT_CHARACTER), length))
    }
}

impl Iterator for Words<'_> {
    type Item = Range<usize>;

    #[inline]
    fn next(&mut self) -> Option<Range<usize>> {
        loop {
            let (character, length) = self.peek()?;
            if !is_separator(character) {
                break;
            }
            self.line_breaks += u64::from(ends_line(self.text, self.at));
            self.at += length;
        }
        let start = self.at;
        // Ctrl-Z is a token of its own, since DOS appends it straight after the last one.
        if self.text[start] == 0x1a {
            self.at += 1;
            return Some(start..self.at);
        }
        while let Some((_, length)) = self.peek().filter(|&(next, _)| !is_separator(next) && next != '\x1a') {
            self.at += length;
        }
        Some(start..self.at)
    }
}

/// Whether the byte at `at` counts as a line break: a CR, or an LF that does not follow a CR.
#[inline]
pub(super) fn ends_line(text: &[u8], at: usize) -> bool {
    text[at] == b'\r' || (text[at] == b'\n' && (at == 0 || text[at - 1] != b'\r'))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn summary(tokens: &Tokens) -> (Vec<u8>, Vec<u64>, u64, bool) {
        let starts = (0..tokens.codes.len()).map(|index| tokens.line_starts(index)).collect();
        (tokens.codes.clone(), starts, tokens.line_breaks, tokens.after_break)
    }

    fn assert_vectors_agree(text: &[u8]) {
        for vector in VECTORS.chunks(1) {
            assert_eq!(summary(&Tokens::scan_with(vector, text)), summary(&Tokens::scan_scalar(text)), "{text:?}");
        }
    }

    /// Checks that each supported vector scanner accepts `text`. A scanner that always fell back to the scalar one
    /// would pass the comparison tests without being tested.
    fn assert_vectors_accept(text: &[u8]) {
        #[cfg(target_arch = "x86_64")]
        {
            let is_plain = text.iter().all(|byte| b"0123456789 \n".contains(byte));
            let accept = [avx512::is_supported(), avx2::is_supported() && is_plain, avx2::is_supported()];
            for (extend, accepts) in VECTORS.iter().zip(accept) {
                assert_eq!(extend(&mut Tokens::default(), text), accepts, "{text:?}");
            }
        }
    }

    #[test]
    fn every_kind_of_line_end_counts_once() {
        let tokens = Tokens::scan("1\r\n2\r3\n\n4,5\u{a0}6\n".as_bytes());
        assert_eq!(tokens.codes, [1, 2, 3, 4, 5, 6]);
        assert_eq!((tokens.line_starts(0), tokens.line_breaks, tokens.after_break), (0b1110, 5, true));
    }

    #[test]
    fn vector_and_scalar_agree_on_every_token_of_one_or_two_bytes() {
        for first in 0..=255 {
            for second in 0..=255 {
                let text = [b'1', b' ', first, second, b' ', first, second];
                assert_vectors_agree(&text);
                if first.is_ascii_alphanumeric() && second.is_ascii_digit() && code::of(&[first, second]) != code::OTHER
                {
                    assert_vectors_accept(&text);
                }
            }
        }
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn vector_and_scalar_agree_on_texts(
            usual in "(([0-9]{1,2}|[A-Ca-c][0-9]|[ESWNZFe])( |\n|\r\n|\r|[ \t,;\r\n]{1,70})){0,120}[0-9]?",
            odd in "(|100|é|\u{a0}|\x1a|xy|007)",
            repeats in prop::sample::select(vec![1, 1, 1, 40]),
        ) {
            let text = [usual.repeat(repeats), odd, usual.repeat(repeats)].concat();
            assert_vectors_agree(text.as_bytes());
            assert_vectors_accept(usual.as_bytes());
        }

        #[test]
        fn vector_and_scalar_agree_on_numbers(
            numbers in "[ \n]?(([0-9][ \n]){0,150}([0-9]{1,2}[ \n]{1,3}){0,20}){0,3}[0-9]{0,2}",
            (at, odd) in any::<(prop::sample::Index, u8)>(),
        ) {
            let mut text = numbers.into_bytes();
            assert_vectors_agree(&text);
            assert_vectors_accept(&text);
            text.push(b' ');
            *at.get_mut(&mut text) = odd;
            assert_vectors_agree(&text);
        }
    }
}
