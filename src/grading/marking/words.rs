//! An output as a stream of words, in bounded memory whatever it holds.

use std::cell::Cell;
use std::io::{self, Read};

use crate::input::decoded;

/// A wrong answer is shown up to this many bytes.
pub const SHOWN_BYTES: usize = 60;
/// The most bytes that one character takes.
const LOOK_AHEAD: usize = 4;
const READ_BYTES: u64 = 32 << 10;

/// What separates the words of an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spacing {
    /// All that Unicode calls white space, in the encoding that a byte-order mark names.
    Any,
    /// What C's `isspace` accepts, as in the default validator of the problem package format.
    Kattis,
    /// Space, tab, CR and LF, as in testlib. A leading UTF-8 byte-order mark is skipped.
    Testlib,
    /// No separators: the output has to equal the expected output byte for byte.
    Exact,
}

/// The first bytes of some words, with single spaces between the words. It holds one byte more than is shown, so that a
/// longer text can be recognised.
#[derive(Clone, Copy)]
pub struct Snippet {
    bytes: [u8; SHOWN_BYTES + 1],
    len: u8,
}

impl Snippet {
    pub const EMPTY: Self = Self { bytes: [0; SHOWN_BYTES + 1], len: 0 };

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..usize::from(self.len)]
    }

    #[inline]
    pub fn push(&mut self, byte: u8) {
        if let Some(slot) = self.bytes.get_mut(usize::from(self.len)) {
            (*slot, self.len) = (byte, self.len + 1);
        }
    }

    /// Appends more words.
    #[inline]
    pub fn join(&mut self, more: &Self) {
        if self.len > 0 {
            self.push(b' ');
        }
        more.bytes().iter().for_each(|&byte| self.push(byte));
    }
}

#[derive(Clone, Copy)]
pub struct Word {
    pub text: Snippet,
    /// Whether another word comes before this one on its line.
    pub continues: bool,
}

/// The words of a text or, under [`Spacing::Exact`], its lines with their ends.
pub struct Words<'a> {
    reader: Box<dyn Read + 'a>,
    spacing: Spacing,
    buffer: Vec<u8>,
    at: usize,
    /// A character that starts before this index is wholly in the buffer.
    refill_at: usize,
    continues: bool,
    /// If a read fails, its error is stored here and the words end early.
    read_error: &'a Cell<Option<io::Error>>,
}

impl<'a> Words<'a> {
    pub fn new(reader: Box<dyn Read + 'a>, spacing: Spacing, read_error: &'a Cell<Option<io::Error>>) -> Self {
        let reader = if spacing == Spacing::Any { Box::new(decoded(reader)) } else { reader };
        let mut words = Self { reader, spacing, buffer: Vec::new(), at: 0, refill_at: 0, continues: false, read_error };
        words.refill();
        if spacing == Spacing::Testlib && words.buffer.starts_with("\u{feff}".as_bytes()) {
            words.at = 3;
        }
        words
    }

    #[cold]
    fn refill(&mut self) {
        self.buffer.drain(..std::mem::take(&mut self.at));
        let read = self.reader.by_ref().take(READ_BYTES).read_to_end(&mut self.buffer);
        self.refill_at = if read.as_ref().is_ok_and(|&count| count as u64 == READ_BYTES) {
            self.buffer.len() - LOOK_AHEAD
        } else {
            usize::MAX
        };
        read.map_err(|error| self.read_error.set(Some(error))).ok();
    }

    /// The length in bytes of the next character if it is white space, and otherwise 0. `byte` is its first byte.
    #[inline]
    fn space_len(&self, byte: u8) -> usize {
        match (byte, self.spacing) {
            (_, Spacing::Exact) => 0,
            (b' ' | b'\t' | b'\r' | b'\n', _) | (0x0b | 0x0c, Spacing::Kattis | Spacing::Any) => 1,
            (0x80.., Spacing::Any) => match bstr::decode_utf8(&self.buffer[self.at..]) {
                (Some(character), len) if character.is_whitespace() => len,
                _ => 0,
            },
            _ => 0,
        }
    }
}

impl Iterator for Words<'_> {
    type Item = Word;

    #[inline]
    fn next(&mut self) -> Option<Word> {
        let mut text = Snippet::EMPTY;
        loop {
            if self.at >= self.refill_at {
                self.refill();
            }
            let Some(&byte) = self.buffer.get(self.at) else { break };
            match if byte.is_ascii_graphic() { 0 } else { self.space_len(byte) } {
                0 => {
                    text.push(byte);
                    self.at += 1;
                    if byte == b'\n' {
                        break;
                    }
                }
                _ if text.len > 0 => break,
                len => {
                    self.continues &= !matches!(byte, b'\n' | b'\r');
                    self.at += len;
                }
            }
        }
        (text.len > 0).then(|| Word { text, continues: std::mem::replace(&mut self.continues, true) })
    }
}
