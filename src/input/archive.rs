//! Compressed files, which are known by their extension.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::source::Source;

/// Past this level gzip takes far longer on our text, and saves little more.
const GZIP_LEVEL: u32 = 3;

/// A kind of compression.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Codec {
    Gzip,
    Zstd,
}

impl Codec {
    /// Each codec's extension.
    pub const EXTENSIONS: [(&str, Self); 2] = [("gz", Self::Gzip), ("zst", Self::Zstd)];

    /// The codec that a file's name asks for.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::EXTENSIONS.into_iter().find(|(known, _)| extension.eq_ignore_ascii_case(known)).map(|(_, codec)| codec)
    }

    /// `text` as one frame with a checksum. Frames may be concatenated.
    pub fn pack(self, text: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            Self::Gzip => {
                let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::new(GZIP_LEVEL));
                encoder.write_all(text).and_then(|()| encoder.finish())
            }
            Self::Zstd => {
                let mut encoder = zstd::bulk::Compressor::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true).and_then(|()| encoder.compress(text))
            }
        }
    }
}

/// A path without the extension of its compression, such as `1.in` for `1.in.gz`.
pub fn plain_path(path: &Path) -> PathBuf {
    Codec::of(path).map_or_else(|| path.to_owned(), |_| path.with_extension(""))
}

/// The text that `bytes`, the content of the file at `path`, stand for.
pub fn unpacked(path: &Path, bytes: impl Read + Send + 'static) -> io::Result<Box<dyn Read + Send>> {
    Ok(match Codec::of(path) {
        None => Box::new(bytes),
        Some(Codec::Gzip) => Box::new(Unpacking(flate2::read::MultiGzDecoder::new(bytes))),
        Some(Codec::Zstd) => Box::new(Unpacking(zstd::Decoder::new(bytes)?)),
    })
}

/// The text of a file.
pub fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    unpacked(path, File::open(path)?)
}

/// A file as an input of the pipeline.
pub fn source(path: &Path) -> Source {
    let path = path.to_owned();
    if Codec::of(&path).is_some() { Source::Archive(Box::new(move || open(&path))) } else { Source::Path(path) }
}

/// A decoder that fills the caller's buffer, since each read becomes a task, and that says what its errors mean.
struct Unpacking<R>(R);

impl<R: Read> Read for Unpacking<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut filled = 0;
        while filled < buffer.len() {
            match self.0.read(&mut buffer[filled..]) {
                Ok(0) => break,
                Ok(count) => filled += count,
                Err(error) if error.raw_os_error().is_some() => return Err(error),
                Err(error) => return Err(io::Error::other(format!("the archive is cut short or damaged: {error}"))),
            }
        }
        Ok(filled)
    }
}
