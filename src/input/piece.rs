//! A part of an input that a worker can load and scan without the other parts.

use std::io;
use std::sync::Arc;

use super::chunk::{CONTEXT_BYTES, Chunk, Text, after_last_separator, cut};

/// The pieces of an input, in order. Nothing after an error may be used.
pub type Pieces = Box<dyn Iterator<Item = io::Result<Piece>> + Send>;

/// What a piece holds once it has been loaded.
pub(super) enum Content {
    /// Whole tokens.
    Whole(Text),
    /// Bytes that may start or end in the middle of a token, as a frame of an archive may.
    #[cfg_attr(not(feature = "tools"), allow(dead_code))]
    Ragged(Vec<u8>),
}

/// A part of an input. Whatever takes time, such as page faults or unpacking, is left until [`Piece::scan`].
pub struct Piece {
    /// About how many bytes of text it has.
    pub bytes: usize,
    load: Box<dyn FnOnce() -> io::Result<Content> + Send>,
}

/// A scanned piece.
pub struct Scanned {
    /// The bytes before the chunk. They continue the last line of the previous piece.
    head: Vec<u8>,
    /// `None` if the piece is `Content::Ragged` and has no line feed. All its bytes are then in `head`.
    pub chunk: Option<Chunk>,
    /// The bytes after the chunk. The next piece continues their line.
    tail: Vec<u8>,
}

impl Piece {
    pub(super) fn new(bytes: usize, load: impl FnOnce() -> io::Result<Content> + Send + 'static) -> Self {
        Self { bytes, load: Box::new(load) }
    }

    /// Loads the piece and scans it.
    pub fn scan(self) -> io::Result<Scanned> {
        let bytes = match (self.load)()? {
            Content::Whole(text) => {
                return Ok(Scanned { head: Vec::new(), chunk: Some(Chunk::scan(text)), tail: Vec::new() });
            }
            Content::Ragged(bytes) => bytes,
        };
        let Some((first, last)) = memchr::memchr(b'\n', &bytes).zip(memchr::memrchr(b'\n', &bytes)) else {
            return Ok(Scanned { head: bytes, chunk: None, tail: Vec::new() });
        };
        let head = bytes[..=first].to_vec();
        let tail = bytes[last + 1..].to_vec();
        let chunk = Chunk::scan(Text { bytes: Arc::new(bytes), body: first + 1..last + 1 });
        Ok(Scanned { head, chunk: Some(chunk), tail })
    }
}

impl From<Text> for Piece {
    fn from(text: Text) -> Self {
        Self::new(text.body.len(), || Ok(Content::Whole(text)))
    }
}

/// Joins the ragged ends of consecutive pieces into chunks of their own.
#[derive(Default)]
pub struct Seam {
    /// Context for excerpts up to `start`, and then text that is in no chunk yet.
    bytes: Vec<u8>,
    start: usize,
}

impl Seam {
    /// Takes the next piece. Returns the chunk that the piece's `head` completes, and then the piece's own chunk.
    pub fn join(&mut self, Scanned { head, chunk, tail }: Scanned) -> [Option<Chunk>; 2] {
        self.bytes.extend(head);
        if chunk.is_none() {
            return [self.take(cut(&self.bytes[self.start..]).unwrap_or(0)), None];
        }
        let joined = self.take(self.bytes.len() - self.start);
        *self = Self { bytes: tail, start: 0 };
        [joined, chunk]
    }

    /// The input's last chunk. `is_cut` says that a failed read cut the input short. Its last token may then be
    /// incomplete, and is left out.
    pub fn finish(&mut self, is_cut: bool) -> Option<Chunk> {
        let rest = &self.bytes[self.start..];
        self.take(if is_cut { after_last_separator(rest).unwrap_or(0) } else { rest.len() })
    }

    fn take(&mut self, len: usize) -> Option<Chunk> {
        if len == 0 {
            return None;
        }
        let body = self.start..self.start + len;
        let context_start = body.end.saturating_sub(CONTEXT_BYTES);
        let rest = self.bytes[context_start..].to_vec();
        self.start = body.end - context_start;
        Some(Chunk::scan(Text { bytes: Arc::new(std::mem::replace(&mut self.bytes, rest)), body }))
    }
}
