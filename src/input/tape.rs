//! The tokens of one input as a single sequence, read on demand.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;

use super::chunk::{Chunk, Text, TextOffset};
use super::code::CTRL_Z;
use super::error::Error;
use super::scan::Tokens;
use super::span::Span;
use super::strict::LayoutFlaws;

/// A window that slides over an input's tokens.
///
/// A tape may have a *feed*, an iterator from which it pulls chunks. It then blocks when it looks ahead, until the
/// input has more or ends. A tape without a feed is given its chunks by [`Tape::push`], and never blocks. If it has to
/// look beyond those chunks, it acts as if the input ended there and notes that it has [starved](Tape::take_starved).
pub struct Tape<'a> {
    feed: Option<Box<dyn Iterator<Item = io::Result<Chunk>> + Send + 'a>>,
    has_starved: bool,
    /// Why the feed ended early, if it did.
    read_error: Option<Error>,
    chunks: VecDeque<Arc<Chunk>>,
    /// The number of tokens read so far.
    loaded: u64,
    /// From the start of the input to the end of the last chunk.
    position: TextOffset,
    /// Whether the next token to be read starts a line.
    after_break: bool,
    layout_flaws: Option<LayoutFlaws>,
}

impl<'a> Tape<'a> {
    /// A tape over chunks in input order. If `strict` is set, it also collects the input's flaws of layout.
    pub fn new(feed: impl Iterator<Item = io::Result<Chunk>> + Send + 'a, strict: bool) -> Self {
        Self { feed: Some(Box::new(feed.fuse())), ..Self::without_feed(strict) }
    }

    /// A tape that is given its chunks by [`Tape::push`].
    pub fn without_feed(strict: bool) -> Self {
        Self {
            feed: None,
            has_starved: false,
            read_error: None,
            chunks: VecDeque::new(),
            loaded: 0,
            position: TextOffset::default(),
            after_break: true,
            layout_flaws: strict.then(LayoutFlaws::default),
        }
    }

    /// A tape over a text in memory.
    pub fn over(text: &str) -> Self {
        Self::new(std::iter::once(Ok(Chunk::scan(Text::whole(text.into())))), false)
    }

    /// Reads until there are `count` tokens. Returns false if the input ends first.
    fn load(&mut self, count: u64) -> bool {
        while self.loaded < count {
            let Some(feed) = &mut self.feed else {
                self.has_starved = true;
                return false;
            };
            match feed.next() {
                Some(Ok(chunk)) => self.push(chunk),
                Some(Err(error)) => {
                    self.read_error = Some(Error::io("cannot read", error));
                    return false;
                }
                None => return false,
            }
        }
        true
    }

    /// Appends the input's next chunk.
    pub fn push(&mut self, mut chunk: Chunk) {
        chunk.first = self.loaded;
        chunk.origin = self.position;
        self.position = self.position.then(chunk.length);
        if let Some(layout_flaws) = &mut self.layout_flaws {
            layout_flaws.scan(&chunk);
        }
        if chunk.tokens.codes.is_empty() {
            self.after_break |= chunk.tokens.after_break;
            return;
        }
        chunk.tokens.starts[0] |= u64::from(self.after_break);
        self.after_break = chunk.tokens.after_break;
        self.loaded = chunk.end();
        self.chunks.push_back(Arc::new(chunk));
    }

    /// Says that no more chunks will be pushed, because the input has ended or cannot be read.
    pub fn finish(&mut self, result: io::Result<()>) {
        self.feed = Some(Box::new(result.err().map(Err).into_iter()));
    }

    /// Whether more chunks may be pushed.
    pub fn awaits_chunks(&self) -> bool {
        self.feed.is_none()
    }

    /// Whether the tape has had to look beyond its chunks since the last call. If so, whatever the caller concluded in
    /// that time has to be thrown away, and worked out again after the next push.
    pub fn take_starved(&mut self) -> bool {
        std::mem::take(&mut self.has_starved)
    }

    /// The number of tokens that can be looked at without blocking.
    pub fn loaded(&self) -> u64 {
        self.loaded
    }

    fn piece(&mut self, token: u64) -> Option<(&Tokens, usize)> {
        self.load(token + 1);
        self.loaded_piece(token)
    }

    /// The tokens of the chunk that holds `token`, and its index among them. `None` if the tape has not read that far.
    pub fn loaded_piece(&self, token: u64) -> Option<(&Tokens, usize)> {
        let chunk = self.chunks.get(self.chunks.partition_point(|chunk| chunk.end() <= token))?;
        Some((&chunk.tokens, (token - chunk.first) as usize))
    }

    /// A token's code, or `None` past the end of the input. A Ctrl-Z that ends the input is not a token.
    pub fn code(&mut self, token: u64) -> Option<u8> {
        let code = self.piece(token).map(|(tokens, at)| tokens.codes[at])?;
        (code != CTRL_Z || self.load(token + 2)).then_some(code)
    }

    /// Whether a token is the first on its line. This is also true at the end of the input.
    pub fn starts_line(&mut self, token: u64) -> bool {
        token == self.loaded && self.after_break
            || self.code(token).is_none()
            || self.piece(token).is_some_and(|(tokens, at)| tokens.line_starts(at) & 1 == 1)
    }

    /// The number of tokens from `token` to the end of its line, or `limit` if that is less.
    pub fn rest_of_line(&mut self, token: u64, limit: usize) -> usize {
        if self.code(token).is_none() {
            return 0;
        }
        (1..limit).find(|&length| self.starts_line(token + length as u64)).unwrap_or(limit)
    }

    /// `length` tokens from `start`, or fewer if the input ends.
    pub fn span(&mut self, start: u64, length: usize) -> Span {
        let mut end = start + length as u64;
        self.load(end);
        end = end.min(self.loaded);
        if end > start && self.code(end - 1).is_none() {
            end -= 1;
        }
        Span::new(&self.chunks, start.min(end)..end)
    }

    /// An error at a token or, past the end of the input, just after the token before it.
    pub fn error(&mut self, token: u64, cause: impl Into<String>) -> Error {
        let before = token.min(1);
        self.span(token - before, 1 + before as usize).error(before as usize, cause)
    }

    /// Drops the chunks before `token`, but keeps the token just before it, which [`Tape::error`] may need.
    pub fn release(&mut self, token: u64) {
        while self.chunks.front().is_some_and(|chunk| chunk.end() < token) {
            self.chunks.pop_front();
        }
    }

    /// Reads the rest of the input, and keeps none of it.
    pub fn skip_to_end(&mut self) {
        self.chunks.clear();
        while self.load(self.loaded + 1) {
            self.chunks.clear();
        }
    }

    /// The error that cut the input short, if the tape has come to one.
    pub fn read_error(&self) -> Option<&Error> {
        self.read_error.as_ref()
    }

    /// The flaws of layout that have been found so far, if the tape is strict.
    pub fn layout_flaws(&self) -> Option<&LayoutFlaws> {
        self.layout_flaws.as_ref()
    }
}
