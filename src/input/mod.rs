//! Turns bytes into tokens: mapped or streamed input, the scanner, and positions for errors.
//!
//! Nothing here knows a game. Input is cut into [`Piece`]s. Each piece is scanned once into a [`Chunk`], which has a
//! one-byte [`code`] for each token. A [`Tape`] joins the chunks into one sequence of tokens, in which a game's framer
//! finds where each case starts and ends. This module also unpacks compressed files, decodes UTF-16, finds title lines,
//! and notes the flaws of layout that strict reading refuses.

#[cfg(feature = "tools")]
pub mod archive;
mod buffers;
mod chunk;
pub mod code;
mod encoding;
mod error;
#[cfg(feature = "tools")]
mod frames;
mod mapping;
mod piece;
mod plain_text;
mod scan;
mod source;
mod span;
mod strict;
mod tape;
pub mod title;

pub use chunk::Chunk;
#[cfg(test)]
pub use chunk::Text;
pub use encoding::decoded;
pub use error::{Error, ErrorKind, Place, failed_to, printable, refusal, show};
pub use mapping::is_mapped_input;
pub use piece::{Piece, Scanned, Seam};
pub use scan::Tokens;
pub use source::{Access, Source, TruncationCheck, stream};
pub use span::Span;
pub use strict::LayoutFlaws;
pub use tape::Tape;
