//! Where input comes from, and how it is cut into texts: windows of a mapped file, or reads of a stream.

use std::fs::File;
use std::io::{
    Read, {self},
};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use memmap2::MmapOptions;

use super::chunk::{CONTEXT_BYTES, CUT_REACH, Text, cut};
use super::error::Error;

/// A mapping stays resident as it is read, so a file is mapped a few chunks at a time and each window is dropped
/// with its last chunk.
const CHUNKS_PER_WINDOW: usize = 8;

/// An input that has not been opened yet.
pub enum Source {
    /// A file, a pipe or a device.
    Path(PathBuf),
    /// Anything else.
    Reader(Box<dyn Read + Send>),
}

/// How a source is read.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    /// Map regular files. The process must then be ready for the bus error that a truncated file raises.
    pub map: bool,
    /// Honour a byte-order mark.
    pub decode: bool,
    /// About how much input is scanned as one piece.
    pub chunk_bytes: usize,
}

impl Default for Access {
    fn default() -> Self {
        Self { map: false, decode: true, chunk_bytes: 512 << 10 }
    }
}

/// Notices when a file shrinks. What was read from it may then be zeros, or end early, with no other sign.
#[derive(Debug, Default)]
pub struct TruncationCheck(Mutex<CheckedFile>);

#[derive(Debug, Default)]
struct CheckedFile {
    /// The file, and its length when it was opened.
    file: Option<(File, u64)>,
    error: Option<Error>,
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
            state.error = Some(Error::io("the file was truncated while it was being read", &change));
        }
        state.error.clone()
    }

    /// Closes the file. What has been noticed so far is kept.
    pub fn close(&self) {
        self.state().file = None;
    }
}

/// `reader` as UTF-8, by its byte-order mark. Bytes without a mark pass through unchanged.
pub fn decoded(reader: impl Read) -> impl Read {
    // A chain never returns to a reader that has ended. The decoder would, and a terminal then waits for a second Ctrl-D.
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader.chain(io::empty()))
}

type Emit<'a> = &'a mut dyn FnMut(Text) -> ControlFlow<()>;

impl Source {
    /// Reads the source to its end, or until `emit` breaks.
    pub fn read(self, access: Access, truncation: &TruncationCheck, emit: Emit<'_>) -> io::Result<()> {
        let access = Access { chunk_bytes: access.chunk_bytes.max(2 * CUT_REACH), ..access };
        let path = match self {
            Self::Reader(reader) => return stream(reader, access, emit),
            Self::Path(path) => path,
        };
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        // Files that the kernel makes up as they are read have no length, and cannot be mapped.
        if metadata.is_file() && metadata.len() > 0 {
            truncation.state().file = Some((file.try_clone()?, metadata.len()));
            // A file that needs decoding has to be streamed.
            if access.map
                && window(&file, 0, metadata.len().min(3)).is_ok_and(|head| Encoding::for_bom(&head).is_none())
            {
                return map(&file, metadata.len(), access.chunk_bytes, emit);
            }
        }
        stream(file, access, emit)
    }
}

fn window(file: &File, start: u64, end: u64) -> io::Result<memmap2::Mmap> {
    // SAFETY: another process may change the file under the mapping. The bytes are only ever read as plain data with
    // checked indices, and the caller has asked for a mapping knowing that truncation raises a bus error.
    unsafe { MmapOptions::new().offset(start).len((end - start) as usize).map(file) }
}

fn map(file: &File, length: u64, chunk_bytes: usize, emit: Emit<'_>) -> io::Result<()> {
    let mut done = 0;
    while done < length {
        let base = done.saturating_sub(CONTEXT_BYTES as u64);
        let limit = length.min(done + (CHUNKS_PER_WINDOW * chunk_bytes) as u64);
        let bytes = Arc::new(window(file, base, limit)?);
        for _ in 0..CHUNKS_PER_WINDOW {
            let start = (done - base) as usize;
            let text = &bytes[start..bytes.len().min(start + chunk_bytes)];
            let is_last = done + text.len() as u64 == length;
            let taken = if is_last { text.len() } else { cut(text).unwrap_or(text.len()) };
            done += taken as u64;
            if emit(Text { bytes: bytes.clone(), body: start..start + taken }).is_break() || is_last {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn stream(reader: impl Read, access: Access, emit: Emit<'_>) -> io::Result<()> {
    let mut reader: Box<dyn Read> = if access.decode { Box::new(decoded(reader)) } else { Box::new(reader) };
    let mut buffer = vec![0; CONTEXT_BYTES + CUT_REACH + access.chunk_bytes];
    // The buffer holds context up to `start`, and text that has not been emitted from there to `filled`.
    let (mut start, mut filled) = (0, 0);
    loop {
        let count = match reader.read(&mut buffer[filled..]) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            result => result?,
        };
        filled += count;
        let Some(taken) = (if count == 0 { Some(filled - start) } else { cut(&buffer[start..filled]) }) else {
            continue;
        };
        let end = start + taken;
        if emit(Text { bytes: Arc::new(buffer[..filled].to_vec()), body: start..end }).is_break() || count == 0 {
            return Ok(());
        }
        let kept = end.saturating_sub(CONTEXT_BYTES);
        buffer.copy_within(kept..filled, 0);
        (start, filled) = (end - kept, filled - kept);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line is one read, as on a terminal, where more can be typed after Ctrl-D.
    struct Typed(Vec<&'static str>);

    impl Read for Typed {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.remove(0).as_bytes().read(buffer)
        }
    }

    #[test]
    fn the_first_end_of_input_is_final() {
        for typed in ["", "0", "0\n"] {
            let mut text = String::new();
            decoded(Typed(vec![typed, "", "late", ""])).read_to_string(&mut text).unwrap();
            assert_eq!(text, typed);
        }
    }
}
