//! A zstd file as pieces that are unpacked in parallel.
//!
//! A zstd file is a series of frames, each of which can be unpacked alone. A frame does not state its packed length,
//! but each of its blocks does, so the frames are found by reading three bytes of each block (RFC 8878, section 3.1).
//! From the first frame that is large, cut short or of unknown size, the file is unpacked as one stream.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use super::archive::{explained, unpacked_zstd};
use super::encoding::has_mark;
use super::piece::{Content, Piece, Pieces};

const MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];
const MAX_HEADER_BYTES: usize = 18;
/// Each worker holds a whole frame, so a frame with more text than this is streamed.
const MAX_FRAME_BYTES: u64 = 4 << 20;
/// How much of a stream is unpacked into one piece.
const STREAM_PIECE_BYTES: usize = 512 << 10;

/// A frame that is not cut short, and states a size of at most `MAX_FRAME_BYTES` of text.
struct Frame {
    start: u64,
    end: u64,
    text_bytes: usize,
}

impl Frame {
    /// The frame at `start`, in a file of `length` bytes. `None` if no whole, small frame starts there.
    fn at(file: &File, start: u64, length: u64) -> Option<Self> {
        let mut header = [0; MAX_HEADER_BYTES];
        file.read_at(&mut header, start).ok().filter(|_| header.starts_with(&MAGIC))?;
        let text_bytes = zstd::zstd_safe::get_frame_content_size(&header).ok()??;
        // In the descriptor byte, bits 0-1 give the width of the dictionary ID, bit 2 says that there is a checksum,
        // bit 5 that there is no window byte, and bits 6-7 give the width of the content size.
        let flags = header[MAGIC.len()];
        let has_window = flags & 0x20 == 0;
        let dictionary_bytes = [0, 1, 2, 4][usize::from(flags & 3)];
        let size_bytes = [u64::from(!has_window), 2, 4, 8][usize::from(flags >> 6)];
        let checksum_bytes = if flags & 4 == 0 { 0 } else { 4 };
        let mut end = start + MAGIC.len() as u64 + 1 + u64::from(has_window) + dictionary_bytes + size_bytes;
        while text_bytes <= MAX_FRAME_BYTES && end - start <= 2 * MAX_FRAME_BYTES {
            let mut block = [0; 4];
            file.read_exact_at(&mut block[..3], end).ok()?;
            // In a block's header, bit 0 marks the last block, bits 1-2 are its type, and the rest is its size.
            let block = u32::from_le_bytes(block);
            let is_one_repeated_byte = block >> 1 & 3 == 1;
            end += 3 + if is_one_repeated_byte { 1 } else { u64::from(block >> 3) };
            let is_last = block & 1 == 1;
            if is_last {
                end += checksum_bytes;
                return (end <= length).then_some(Self { start, end, text_bytes: text_bytes as usize });
            }
        }
        None
    }

    fn unpack(&self, file: &File) -> io::Result<Vec<u8>> {
        let mut packed = vec![0; (self.end - self.start) as usize];
        file.read_exact_at(&mut packed, self.start).map_err(explained)?;
        // On failure, the streaming decoder is run to get its error, so that the message is the same however the file
        // is read.
        zstd::bulk::decompress(&packed, self.text_bytes).map_err(|error| {
            let streamed = unpacked_zstd(io::Cursor::new(packed));
            streamed.and_then(|mut text| io::copy(&mut text, &mut io::sink())).err().unwrap_or_else(|| explained(error))
        })
    }
}

/// The pieces of a zstd file. `None` if it has to be streamed from its start: it is not a regular file, its first frame
/// is not a [`Frame`] that unpacks, or its text may start with a byte-order mark. The file's position is then
/// unchanged.
pub(super) fn pieces(file: &File) -> Option<Pieces> {
    let length = file.metadata().ok().filter(|metadata| metadata.is_file())?.len();
    let first = Frame::at(file, 0, length)?.unpack(file).ok().filter(|text| text.len() >= 3 && !has_mark(text));
    let mut first = Some(first?);
    let file = Arc::new(file.try_clone().ok()?);
    let mut start = 0;
    let mut stream = None;
    Some(Box::new(std::iter::from_fn(move || {
        if stream.is_none()
            && let Some(frame) = Frame::at(&file, start, length)
        {
            start = frame.end;
            let file = file.clone();
            let text = first.take();
            let bytes = frame.text_bytes;
            return Some(Ok(Piece::new(bytes, move || {
                text.map_or_else(|| frame.unpack(&file), Ok).map(Content::Ragged)
            })));
        }
        (start < length).then(|| next_streamed(&file, start, &mut stream).transpose())?
    })))
}

/// The next piece of the stream that begins at `start`. The first call opens the stream.
fn next_streamed(file: &File, start: u64, stream: &mut Option<Box<dyn Read + Send>>) -> io::Result<Option<Piece>> {
    let stream = match stream {
        Some(stream) => stream,
        None => {
            let mut file = file.try_clone()?;
            file.seek(SeekFrom::Start(start))?;
            stream.insert(unpacked_zstd(file)?)
        }
    };
    let mut text = vec![0; STREAM_PIECE_BYTES];
    let count = stream.read(&mut text)?;
    text.truncate(count);
    Ok((count > 0).then(|| Piece::new(count, || Ok(Content::Ragged(text)))))
}
