//! Where input comes from, how it is cut into pieces (parts of a mapped file, frames of an archive, or reads of a
//! stream), and the check that a file did not shrink meanwhile.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::buffers::LentBuffers;
use super::chunk::{CONTEXT_BYTES, CUT_REACH, Text, after_last_separator, cut};
use super::encoding::{decoded, has_mark};
use super::error::Error;
use super::mapping::Window;
use super::piece::{Content, Piece, Pieces};
#[cfg(feature = "tools")]
use super::{archive, frames};

/// A mapping stays resident as it is read, so a file is mapped in windows of this many chunks. Each window is unmapped
/// when its last chunk is dropped.
const CHUNKS_PER_WINDOW: usize = 8;

/// An input that has not been opened yet.
pub enum Source {
    /// A file, a pipe or a device.
    Path(PathBuf),
    /// A file whose extension says how it is compressed.
    #[cfg(feature = "tools")]
    Archive(PathBuf),
    /// A stream that is already open, such as standard input.
    Reader(Box<dyn Read + Send>),
}

/// How a source is read.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    /// Map regular files. The process must then be ready for the bus error that a truncated file raises.
    pub map: bool,
    /// About how much input is scanned as one piece.
    pub chunk_bytes: usize,
}

impl Default for Access {
    fn default() -> Self {
        Self { map: false, chunk_bytes: 512 << 10 }
    }
}

/// Notices when a file shrinks while it is being read. What was read from it may then be zeros, or end early, with no
/// other sign.
#[derive(Debug, Default)]
pub struct TruncationCheck(Mutex<CheckedFile>);

#[derive(Debug, Default)]
struct CheckedFile {
    /// The file, and its length when it was opened.
    file: Option<(File, u64)>,
    error: Option<Error>,
    is_archive: bool,
}

impl TruncationCheck {
    fn state(&self) -> MutexGuard<'_, CheckedFile> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// An error if the file has shrunk.
    pub fn error(&self) -> Option<Error> {
        let state = &mut *self.state();
        if let Some((file, length)) = &state.file
            && let Some(now) = file.metadata().ok().map(|metadata| metadata.len()).filter(|now| now < length)
        {
            let change = io::Error::other(format!("it went from {length} to {now} bytes"));
            state.error = Some(Error::io("the file was truncated while it was being read", change));
        }
        state.error.clone()
    }

    /// Whether the file is compressed. Damage to such a file may show only once all of it has been read.
    pub fn must_read_to_end(&self) -> bool {
        self.state().is_archive
    }

    /// Closes the file. An error that has already been noticed is kept.
    pub fn close(&self) {
        self.state().file = None;
    }
}

/// The texts of an input, in order. An error is the last item.
pub type Texts<'a> = Box<dyn Iterator<Item = io::Result<Text>> + Send + 'a>;

impl Source {
    /// A file, which is an archive if its extension says so.
    #[cfg(feature = "tools")]
    pub fn of_file(path: &std::path::Path) -> Self {
        if archive::Codec::of(path).is_some() { Self::Archive(path.into()) } else { Self::Path(path.into()) }
    }

    /// Starts to read. A byte-order mark is honoured only if `decode` is set.
    pub fn open(self, access: Access, decode: bool, truncation: &TruncationCheck) -> io::Result<Pieces> {
        let chunk_bytes = access.chunk_bytes.max(2 * CUT_REACH);
        let streamed = |reader: Box<dyn Read + Send>| -> Pieces {
            Box::new(stream(reader, decode, chunk_bytes).map(|text| text.map(Piece::from)))
        };
        let file = match self {
            Self::Reader(reader) => return Ok(streamed(reader)),
            #[cfg(feature = "tools")]
            Self::Archive(path) => {
                truncation.state().is_archive = true;
                let file = File::open(&path)?;
                let is_zstd = archive::Codec::of(&path) == Some(archive::Codec::Zstd);
                let frames = is_zstd.then(|| frames::pieces(&file)).flatten();
                return frames.map_or_else(|| archive::unpacked(&path, file).map(streamed), Ok);
            }
            Self::Path(path) => File::open(path)?,
        };
        let metadata = file.metadata()?;
        // Files that the kernel makes up as they are read have no length, and cannot be mapped.
        if metadata.is_file() && metadata.len() > 0 {
            truncation.state().file = Some((file.try_clone()?, metadata.len()));
            // A file that needs decoding has to be streamed.
            if access.map && Window::new(&file, 0, metadata.len().min(3)).is_ok_and(|head| !has_mark(head.as_ref())) {
                return Ok(map(file, metadata.len(), chunk_bytes));
            }
        }
        Ok(streamed(Box::new(file)))
    }
}

/// Calls `next` until it returns an error, or returns `true` to say that its text is the last.
fn until_last<'a>(mut next: impl FnMut() -> io::Result<(Text, bool)> + Send + 'a) -> Texts<'a> {
    let mut is_over = false;
    Box::new(std::iter::from_fn(move || {
        let result = (!is_over).then(&mut next)?;
        is_over = !matches!(result, Ok((_, false)));
        Some(result.map(|(text, _)| text))
    }))
}

/// The pieces of a file of `length` bytes, which is mapped one window at a time.
///
/// The file is divided at each multiple of `chunk_bytes` without being read. The workers on both sides of such an edge
/// then move the edge back to a [`cut`]. Both look at the same bytes, so they agree on the cut.
fn map(file: File, length: u64, chunk_bytes: usize) -> Pieces {
    // A text longer than `CUT_REACH` always has a cut.
    const BEFORE_EDGE: usize = CUT_REACH + 1;
    let window_bytes = CHUNKS_PER_WINDOW * chunk_bytes;
    Box::new((0..length).step_by(window_bytes).flat_map(move |first| {
        let base = first.saturating_sub((BEFORE_EDGE + CONTEXT_BYTES) as u64);
        let limit = length.min(first + window_bytes as u64);
        let window = match Window::new(&file, base, limit) {
            Ok(window) => Arc::new(window),
            Err(error) => return vec![Err(error)],
        };
        let piece = |start: u64| {
            let end = limit.min(start + chunk_bytes as u64);
            let window = window.clone();
            Ok(Piece::new((end - start) as usize, move || {
                let move_to_cut = |edge: u64| {
                    let at = (edge - base) as usize;
                    if edge == 0 || edge == length {
                        return at;
                    }
                    cut(&(*window).as_ref()[at - BEFORE_EDGE..at]).map_or(at, |cut| at - BEFORE_EDGE + cut)
                };
                let body = move_to_cut(start)..move_to_cut(end);
                Ok(Content::Whole(Text { bytes: window, body }))
            }))
        };
        (first..limit).step_by(chunk_bytes).map(piece).collect()
    }))
}

/// The texts of a stream, each of about `chunk_bytes` or of what one read gave. If a read fails, the whole tokens before
/// the failure come first, and then the error.
pub fn stream<'a>(reader: impl Read + Send + 'a, decode: bool, chunk_bytes: usize) -> Texts<'a> {
    let mut reader: Box<dyn Read + Send> = if decode { Box::new(decoded(reader)) } else { Box::new(reader) };
    let mut buffer = vec![0; CONTEXT_BYTES + CUT_REACH + chunk_bytes];
    // The buffer holds context up to `start`, and text that has not been given out from there to `filled`.
    let (mut start, mut filled) = (0, 0);
    let mut failure = None;
    let mut lent = LentBuffers::default();
    until_last(move || {
        failure.take().map_or(Ok(()), Err)?;
        loop {
            let count = match reader.read(&mut buffer[filled..]) {
                Ok(count) => count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => {
                    failure = Some(error);
                    let end = start + after_last_separator(&buffer[start..filled]).unwrap_or(0);
                    return Ok((Text { bytes: Arc::new(buffer[..filled].to_vec()), body: start..end }, false));
                }
            };
            filled += count;
            let Some(body_len) = (if count == 0 { Some(filled - start) } else { cut(&buffer[start..filled]) }) else {
                continue;
            };
            let end = start + body_len;
            let context_start = end.saturating_sub(CONTEXT_BYTES);
            let text = Text { bytes: lent.give_out(&mut buffer, context_start..filled), body: start..end };
            (start, filled) = (end - context_start, filled - context_start);
            return Ok((text, count == 0));
        }
    })
}
