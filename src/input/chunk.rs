//! Chunks: parts of an input that are each scanned on their own. This file chooses where to cut the input, and finds
//! the line, the column and the excerpt for a token.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use bstr::ByteSlice;

use super::error::{Place, printable};
use super::plain_text::is_plain;
use super::scan::{Tokens, Words, ends_line, is_separator};

/// How many bytes of its neighbours a chunk keeps, so that an excerpt does not depend on where the input was cut.
pub(super) const CONTEXT_BYTES: usize = 256;
/// How many characters of a line are shown on either side of a fault. At four bytes each they fit in `CONTEXT_BYTES`.
const EXCERPT_CHARS: usize = 40;
/// A cut is looked for in this many bytes at the end of what has been read.
pub(super) const CUT_REACH: usize = 4096;
/// A *landmark* is a token whose byte offset and position are stored, so that later tokens can be counted from there.
const TOKENS_PER_LANDMARK: usize = 64;

/// Whole tokens of input, not yet scanned, with a little of the text on either side.
#[derive(Clone)]
pub struct Text {
    pub(super) bytes: Arc<dyn AsRef<[u8]> + Send + Sync>,
    /// The part of `bytes` that belongs to this text. The rest is context for excerpts.
    pub body: Range<usize>,
}

impl Text {
    /// All of `bytes`, as one piece.
    pub fn whole(bytes: Vec<u8>) -> Self {
        Self { body: 0..bytes.len(), bytes: Arc::new(bytes) }
    }

    pub(super) fn body(&self) -> &[u8] {
        &(*self.bytes).as_ref()[self.body.clone()]
    }
}

/// Where to end a chunk within `text`, given that more input follows. `None` if more has to be read first.
///
/// The cut comes after the last line break within `CUT_REACH` bytes of the end. Failing that, it comes after a
/// separator that leaves `CONTEXT_BYTES` for excerpts. It never splits CRLF, and splits a token only if the token is
/// far too long to be valid.
pub(super) fn cut(text: &[u8]) -> Option<usize> {
    let from = text.len().saturating_sub(CUT_REACH);
    let without_last_return = text.strip_suffix(b"\r").unwrap_or(text);
    if let Some(line_end) = memchr::memrchr2(b'\n', b'\r', &without_last_return[from..]) {
        return Some(from + line_end + 1);
    }
    let last = text.len().checked_sub(CONTEXT_BYTES)?;
    after_last_separator(&text[from..last]).map(|end| from + end).or((from > 0).then_some(last))
}

/// The offset just after the last separator of `text`. Every token before it is whole, whatever follows the text.
pub(super) fn after_last_separator(text: &[u8]) -> Option<usize> {
    text.char_indices().rev().find(|&(_, _, character)| is_separator(character)).map(|(_, end, _)| end)
}

/// A distance in a text: a number of line breaks, and the characters after the last of them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TextOffset {
    line: u64,
    column: u64,
}

impl TextOffset {
    /// This distance, extended over `text`.
    fn after(self, text: &[u8]) -> Self {
        let breaks = memchr::memchr2_iter(b'\n', b'\r', text).filter(|&at| ends_line(text, at)).count();
        self.then(Self { line: breaks as u64, column: last_line_chars(text) })
    }

    /// This distance, followed by `step`.
    pub(super) fn then(self, step: Self) -> Self {
        Self { line: self.line + step.line, column: step.column + if step.line == 0 { self.column } else { 0 } }
    }
}

fn last_line_chars(text: &[u8]) -> u64 {
    let line = &text[memchr::memrchr2(b'\n', b'\r', text).map_or(0, |at| at + 1)..];
    let starts_character = |byte: &&u8| **byte & 0xc0 != 0x80;
    (if line.is_ascii() { line.len() } else { line.iter().filter(starts_character).count() }) as u64
}

/// A scanned [`Text`].
pub struct Chunk {
    pub(super) text: Text,
    pub(super) tokens: Tokens,
    /// From the start of the chunk to its end.
    pub(super) length: TextOffset,
    /// From the start of the input to the start of the chunk. The tape sets this field and `first`.
    pub(super) origin: TextOffset,
    /// The number of tokens before the chunk.
    pub(super) first: u64,
    /// Whether [`Chunk::look_for_layout_flaws`] has shown that there is no flaw after the first two bytes.
    pub(super) is_plain: bool,
    /// The offset and position of every 64th token. Only a chunk with a fault needs them.
    landmarks: OnceLock<Vec<(usize, TextOffset)>>,
}

impl Chunk {
    /// Scans a text. Chunks are independent of each other, so this runs in parallel.
    pub fn scan(text: Text) -> Self {
        let tokens = Tokens::scan(text.body());
        let length = TextOffset { line: tokens.line_breaks, column: last_line_chars(text.body()) };
        Self {
            text,
            tokens,
            length,
            origin: TextOffset::default(),
            first: 0,
            is_plain: false,
            landmarks: OnceLock::new(),
        }
    }

    /// Runs the quick test for flaws of layout, which any worker can do. If the chunk passes, a strict tape checks only
    /// its first two bytes.
    pub fn look_for_layout_flaws(&mut self) {
        self.is_plain = is_plain(self.text.body());
    }

    /// The tokens. Whether the first of them starts a line is not known until the chunk is on a tape.
    pub fn tokens(&self) -> &Tokens {
        &self.tokens
    }

    /// The number of tokens up to the end of the chunk.
    pub(super) fn end(&self) -> u64 {
        self.first + self.tokens.codes.len() as u64
    }

    /// The last landmark at or before a token.
    fn landmark(&self, index: usize) -> (usize, TextOffset) {
        // An input's count of cases is among its first tokens. Looking up its text must not cost a pass over the chunk.
        if index < TOKENS_PER_LANDMARK {
            return (0, self.origin);
        }
        let body = self.text.body();
        let landmarks = self.landmarks.get_or_init(|| {
            let mut last = (0, self.origin);
            let to_landmark = |word: Range<usize>| {
                last = (word.start, last.1.after(&body[last.0..word.start]));
                last
            };
            Words::new(body, 0).step_by(TOKENS_PER_LANDMARK).map(to_landmark).collect()
        });
        landmarks.get(index / TOKENS_PER_LANDMARK).copied().unwrap_or((0, self.origin))
    }

    /// The byte range of a token. The range is empty only if a mapped file has changed since it was scanned.
    pub(super) fn word(&self, index: usize) -> Range<usize> {
        let from = self.landmark(index).0;
        Words::new(self.text.body(), from).nth(index % TOKENS_PER_LANDMARK).unwrap_or(from..from)
    }

    /// The place of the byte at `offset`. Counting starts near the token `index`, which must not come after that byte.
    pub(super) fn place_from(&self, index: usize, offset: usize) -> Place {
        let (from, position) = self.landmark(index);
        self.describe(offset, position.after(&self.text.body()[from..offset]))
    }

    /// The place of any byte.
    pub(super) fn place(&self, offset: usize) -> Place {
        self.describe(offset, self.origin.after(&self.text.body()[..offset]))
    }

    fn describe(&self, offset: usize, position: TextOffset) -> Place {
        let (before, after) = (*self.text.bytes).as_ref().split_at(self.text.body.start + offset);
        let in_line = |&(_, _, character): &(usize, usize, char)| !matches!(character, '\n' | '\r');
        let left: Vec<_> = before.char_indices().rev().take_while(in_line).take(EXCERPT_CHARS + 1).collect();
        let right: Vec<_> = after.char_indices().take_while(in_line).take(EXCERPT_CHARS + 1).collect();
        let show = |text: &[u8], &(start, end, character): &(usize, usize, char)| {
            if character.is_whitespace() { " ".to_owned() } else { printable(&text[start..end]) }
        };
        let more = |side: &[(usize, usize, char)]| if side.len() > EXCERPT_CHARS { "..." } else { "" };
        let head: String = left.iter().take(EXCERPT_CHARS).rev().map(|part| show(before, part)).collect();
        let tail: String = right.iter().take(EXCERPT_CHARS).map(|part| show(after, part)).collect();
        let head = format!("{}{head}", more(&left));
        let indent = " ".repeat(unicode_width::UnicodeWidthStr::width(head.as_str()));
        let excerpt = format!("{head}{tail}{}\n{indent}^", more(&right));
        Place { line: position.line + 1, column: position.column + 1, excerpt }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_waits_for_the_byte_after_a_carriage_return() {
        assert_eq!(cut(b"1 2\r"), None);
        assert_eq!(cut(b"1 2\r\n3 4\r"), Some(5));
        assert_eq!(cut(b"1 2\r3"), Some(4));
    }

    #[test]
    fn a_long_line_is_cut_between_tokens() {
        for line in ["A1 ".repeat(3000), "A1\u{a0}".repeat(3000)] {
            let end = cut(line.as_bytes()).unwrap();
            assert!(line[end..].starts_with("A1") && line.len() - end >= CONTEXT_BYTES);
        }
    }
}
