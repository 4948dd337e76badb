//! Compressed files, which are known by their extension.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use flate2::bufread::GzDecoder;

/// Past this level gzip takes far longer on our text, and saves little more.
const GZIP_LEVEL: u32 = 3;
/// On our text this level packs about twice as fast as zstd's default, and the files are a few percent larger.
const ZSTD_LEVEL: i32 = 1;
/// How much of a gzip file is read at once.
const GZIP_BUFFER_BYTES: usize = 32 << 10;
/// The largest window that `zstd --long` can write, as a power of two. By default the decoder stops at 27.
const ZSTD_WINDOW_LOG: u32 = if usize::BITS < 64 { 30 } else { 31 };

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

    /// `text` as one frame with a checksum. Frames may be concatenated. A zstd frame has the text's length in its header.
    pub fn pack(self, text: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            Self::Gzip => {
                let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::new(GZIP_LEVEL));
                encoder.write_all(text).and_then(|()| encoder.finish())
            }
            Self::Zstd => {
                let mut encoder = zstd::bulk::Compressor::new(ZSTD_LEVEL)?;
                encoder.include_checksum(true).and_then(|()| encoder.compress(text))
            }
        }
    }
}

/// A path without the extension of its compression, such as `1.in` for `1.in.gz`.
pub fn plain_path(path: &Path) -> PathBuf {
    Codec::of(path).map_or_else(|| path.to_owned(), |_| path.with_extension(""))
}

/// A reader of the uncompressed text. `bytes` is the file's content, and `path` only says how it is compressed.
pub fn unpacked(path: &Path, bytes: impl Read + Send + 'static) -> io::Result<Box<dyn Read + Send>> {
    Ok(match Codec::of(path) {
        None => Box::new(bytes),
        Some(Codec::Gzip) => Box::new(Unpacking::new(GzipMembers::new(bytes))),
        Some(Codec::Zstd) => unpacked_zstd(bytes)?,
    })
}

pub(super) fn unpacked_zstd(bytes: impl Read + Send + 'static) -> io::Result<Box<dyn Read + Send>> {
    let mut decoder = zstd::Decoder::new(bytes)?;
    decoder.window_log_max(ZSTD_WINDOW_LOG)?;
    Ok(Box::new(Unpacking::new(decoder)))
}

/// The text of a file.
pub fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    unpacked(path, File::open(path)?)
}

/// The text of all the members (the concatenated streams) of a gzip file. As in `gzip -d`, the file may end with zeros,
/// which tape drives and `dd` add to fill a block. flate2's `MultiGzDecoder` refuses such zeros.
struct GzipMembers(GzDecoder<Box<dyn BufRead + Send>>);

impl GzipMembers {
    fn new(bytes: impl Read + Send + 'static) -> Self {
        Self(GzDecoder::new(Box::new(BufReader::with_capacity(GZIP_BUFFER_BYTES, bytes))))
    }

    /// Moves on from a member that has ended. Returns false if nothing but zeros follows it.
    fn start_next_member(&mut self) -> io::Result<bool> {
        let rest = self.0.get_mut();
        if rest.fill_buf()?.first().is_some_and(|&byte| byte != 0) {
            let rest = std::mem::replace(rest, Box::new(io::empty()));
            self.0.reset(rest);
            return Ok(true);
        }
        match rest.bytes().find(|byte| !matches!(byte, Ok(0))).transpose()? {
            Some(_) => Err(io::Error::other("other data follows the zeros at its end")),
            None => Ok(false),
        }
    }
}

impl Read for GzipMembers {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.0.read(buffer)?;
            if count > 0 || buffer.is_empty() || !self.start_next_member()? {
                return Ok(count);
            }
        }
    }
}

/// Wraps a decoder. It fills the caller's whole buffer, because each read becomes a task for the pool, and it rewords
/// the decoder's errors.
///
/// If the archive is cut short, the text before the cut is right, so all of it is returned before the error. The text
/// before any other damage may be wrong, so the read that finds such damage returns only the error.
struct Unpacking<R> {
    decoder: R,
    /// Set once the decoder finds that the archive is cut short. The first read that has no text returns this error.
    cut: Option<io::Error>,
}

impl<R> Unpacking<R> {
    fn new(decoder: R) -> Self {
        Self { decoder, cut: None }
    }
}

impl<R: Read> Read for Unpacking<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut filled = 0;
        while filled < buffer.len() && self.cut.is_none() {
            match self.decoder.read(&mut buffer[filled..]) {
                Ok(0) => break,
                Ok(count) => filled += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => self.cut = Some(explained(error)),
                Err(error) => return Err(explained(error)),
            }
        }
        self.cut.take_if(|_| filled == 0).map_or(Ok(filled), Err)
    }
}

/// A decoder's error, in words that say whether the archive is at fault.
pub(super) fn explained(error: io::Error) -> io::Error {
    if error.raw_os_error().is_some() {
        return error;
    }
    io::Error::other(if error.kind() == io::ErrorKind::OutOfMemory {
        "there is not enough memory for the archive's window, which takes up to 2 GiB after `zstd --long`".to_owned()
    } else {
        format!("the archive is cut short or damaged: {error}")
    })
}
