//! A run of consecutive tokens that owns the chunks it lies in.

use std::ops::Range;
use std::sync::Arc;

use super::chunk::Chunk;
use super::code;
use super::code::MAX_TOKEN_BYTES;
use super::error::{Error, Place, printable};

const NOT_TEXT: &str = "these bytes are not text (UTF-8, or UTF-16 with a byte-order mark); \
                        if the file is packed, pipe in the unpacked text, as in `gzip -dc FILE | umpire solve`";

/// Consecutive tokens of an input, indexed from 0.
#[derive(Clone)]
pub struct Span {
    chunks: Vec<Arc<Chunk>>,
    range: Range<u64>,
}

impl Span {
    pub(super) fn new<'a>(chunks: impl IntoIterator<Item = &'a Arc<Chunk>>, range: Range<u64>) -> Self {
        let chunks = chunks.into_iter().filter(|chunk| chunk.end() > range.start && chunk.first < range.end);
        Self { chunks: chunks.cloned().collect(), range }
    }

    /// The number of tokens.
    pub fn len(&self) -> usize {
        (self.range.end - self.range.start) as usize
    }

    /// The number of tokens before the span in its input.
    pub fn start(&self) -> u64 {
        self.range.start
    }

    /// Whether there are no tokens.
    pub fn is_empty(&self) -> bool {
        self.range.is_empty()
    }

    /// Some of the tokens.
    pub fn part(&self, range: Range<usize>) -> Self {
        let at = |index: usize| self.range.start + index.min(self.len()) as u64;
        Self::new(&self.chunks, at(range.start)..at(range.end))
    }

    /// Appends `next`, which has to start where this span ends.
    pub fn append(&mut self, next: Self) {
        let last = self.chunks.last().map(|chunk| chunk.first);
        self.chunks.extend(next.chunks.into_iter().filter(|chunk| Some(chunk.first) != last));
        self.range.end = next.range.end;
    }

    fn find(&self, index: usize) -> (&Chunk, usize) {
        let token = self.range.start + index as u64;
        let chunk = &self.chunks[self.chunks.partition_point(|chunk| chunk.end() <= token)];
        (chunk, (token - chunk.first) as usize)
    }

    /// The code of the token at `index`, which has to be within the span.
    pub fn code(&self, index: usize) -> u8 {
        self.run(index)[0]
    }

    /// The codes from `index` on, up to the end of their chunk or of the span.
    pub fn run(&self, index: usize) -> &[u8] {
        if index >= self.len() {
            return &[];
        }
        let (chunk, at) = self.find(index);
        let codes = &chunk.tokens.codes[at..];
        &codes[..codes.len().min(self.len() - index)]
    }

    /// A copy of all the codes.
    pub fn codes(&self) -> Vec<u8> {
        let mut codes = Vec::with_capacity(self.len());
        while codes.len() < self.len() {
            codes.extend_from_slice(self.run(codes.len()));
        }
        codes
    }

    /// Whether a token is the first on its line.
    pub fn starts_line(&self, index: usize) -> bool {
        let (chunk, at) = self.find(index);
        chunk.tokens.line_starts(at) & 1 == 1
    }

    /// About how many bytes of input the tokens took.
    pub fn input_bytes(&self) -> u64 {
        let share = |chunk: &Arc<Chunk>| {
            let tokens = chunk.end().min(self.range.end) - chunk.first.max(self.range.start);
            tokens * chunk.text.body.len() as u64 / chunk.tokens.codes.len() as u64
        };
        self.chunks.iter().map(share).sum()
    }

    /// A token as it was written. It is a copy, because another process may change a mapped file.
    pub fn text(&self, index: usize) -> Vec<u8> {
        let (chunk, at) = self.find(index);
        chunk.text.body()[chunk.word(at)].to_vec()
    }

    /// A token as it was written, fit to quote in a message.
    pub fn quote(&self, index: usize) -> String {
        let text = self.text(index);
        format!("`{}`", printable(&text[..text.len().min(MAX_TOKEN_BYTES)]))
    }

    /// Whether a token is a number of any size.
    pub fn is_numeral(&self, index: usize) -> bool {
        code::is_number(self.code(index)) || self.text(index).iter().all(u8::is_ascii_digit)
    }

    /// Where a token starts. An index past the end stands for the point just after the last token.
    pub fn place(&self, index: usize) -> Option<Place> {
        let (chunk, at) = self.find(index.min(self.len().checked_sub(1)?));
        let word = chunk.word(at);
        Some(chunk.place_from(at, if index < self.len() { word.start } else { word.end }))
    }

    /// An error at a token. If the token is not text, or is far too long, the error says so in place of `cause`.
    pub fn error(&self, index: usize, cause: impl Into<String>) -> Error {
        Error::invalid(self.place(index), self.unreadable(index).unwrap_or_else(|| cause.into()))
    }

    /// An error at the first token that is not text or is far too long. Nothing after such a token can be trusted.
    pub fn first_unreadable(&self) -> Option<Error> {
        (0..self.len()).find(|&index| self.unreadable(index).is_some()).map(|index| self.error(index, ""))
    }

    fn unreadable(&self, index: usize) -> Option<String> {
        if *self.run(index).first()? != code::OTHER {
            return None;
        }
        let text = self.text(index);
        // Three more bytes complete any character that the limit cuts.
        let head = &text[..text.len().min(MAX_TOKEN_BYTES + 3)];
        let malformed = str::from_utf8(head).is_err_and(|error| error.valid_up_to() < MAX_TOKEN_BYTES);
        if malformed || head.iter().any(u8::is_ascii_control) {
            return Some(NOT_TEXT.to_owned());
        }
        (text.len() > MAX_TOKEN_BYTES).then(|| format!("this token is too long: over {MAX_TOKEN_BYTES} bytes"))
    }
}
