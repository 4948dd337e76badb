//! A byte buffer that moves to a temporary file once it is large.

use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;

use super::blocks::Blocks;
use crate::input::failed_to;

/// The most that is read at once.
const READ_BYTES: u64 = 64 << 10;
/// [`Spill::move_to_disk`] leaves fewer bytes than this in memory, since they are not worth moving.
const MIN_MOVED_BYTES: usize = 4 << 10;

/// An append-only byte buffer with random-access reads. Whenever at least `HELD` bytes are in memory, they are moved
/// to a temporary file.
#[derive(Default)]
pub struct Spill<const HELD: usize = { 1 << 20 }> {
    file: Option<Blocks>,
    /// The number of bytes in the file.
    written: u64,
    /// The bytes that follow those in the file.
    held: Vec<u8>,
}

impl<const HELD: usize> Spill<HELD> {
    pub fn len(&self) -> u64 {
        self.written + self.held.len() as u64
    }

    #[inline]
    pub fn push(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.held.extend_from_slice(bytes);
        if self.held.len() < HELD { Ok(()) } else { self.store() }
    }

    /// Appends all that `reader` has.
    pub fn push_all(&mut self, mut reader: impl Read) -> io::Result<()> {
        while reader.by_ref().take(READ_BYTES).read_to_end(&mut self.held)? > 0 {
            self.push(&[])?;
        }
        Ok(())
    }

    /// Moves the bytes in memory to the file, unless there are only a few KiB, and frees the spare capacity. This is
    /// for a buffer that is complete, and is one of many that are kept. If the file cannot be written, the bytes stay
    /// in memory and there is no error.
    pub fn move_to_disk(&mut self) {
        if self.held.len() >= MIN_MOVED_BYTES {
            self.store().ok();
        }
        // A clone has no spare capacity. `shrink_to_fit` would fragment the heap, by leaving a small allocation at the
        // start of each large freed block.
        self.held = self.held.clone();
    }

    /// A copy of these bytes that has been [moved to disk](Self::move_to_disk).
    pub fn on_disk(bytes: &[u8]) -> Self {
        let mut spill = Self { held: bytes.to_vec(), ..Self::default() };
        spill.move_to_disk();
        spill
    }

    /// Moves the bytes in memory to the file, which is created on first use.
    fn store(&mut self) -> io::Result<()> {
        let file = self.file.take().map_or_else(Blocks::new, Ok);
        let stored = file.and_then(|file| self.file.insert(file).write_all_at(&self.held, self.written));
        stored.map_err(failed_to("write in", &std::env::temp_dir()))?;
        self.written += self.held.len() as u64;
        self.held.clear();
        Ok(())
    }

    /// All the bytes.
    pub fn whole(&self) -> impl BufRead + Send {
        self.read(0..self.len())
    }

    /// The bytes in this range.
    pub fn read(&self, part: Range<u64>) -> impl BufRead + Send {
        BufReader::with_capacity((part.end - part.start).min(READ_BYTES) as usize, Part { spill: self, part })
    }
}

struct Part<'a, const HELD: usize> {
    spill: &'a Spill<HELD>,
    part: Range<u64>,
}

impl<const HELD: usize> Read for Part<'_, HELD> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (Spill { file, written, held }, Range { start, end }) = (self.spill, self.part.clone());
        let count = match file.as_ref().filter(|_| start < *written) {
            Some(file) => {
                let len = (end.min(*written) - start).min(buffer.len() as u64) as usize;
                file.read_at(&mut buffer[..len], start).map_err(failed_to("read in", &std::env::temp_dir()))?
            }
            None => (&held[(start - written) as usize..(end - written) as usize]).read(buffer)?,
        };
        self.part.start += count as u64;
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buffers_that_share_the_file_keep_their_own_bytes() {
        let mut buffers: [(Spill<1000>, Vec<u8>); 3] = Default::default();
        for step in 0..40 {
            if step % 7 == 6 {
                buffers[step % 2] = Default::default();
            }
            let (spill, plain) = &mut buffers[step % 3];
            let bytes: Vec<_> = (0..100_003).map(|index| ((index + step) % 251) as u8).collect();
            spill.push(&bytes).unwrap();
            plain.extend(bytes);
        }
        for (spill, plain) in buffers {
            let mut read = Vec::new();
            spill.whole().read_to_end(&mut read).unwrap();
            assert!(read == plain);
        }
    }

    #[test]
    fn every_part_reads_back_across_the_file_and_the_memory() {
        let mut spill = Spill::<8>::default();
        let mut plain = Vec::new();
        for step in [5, 9, 3, 11, 4] {
            let bytes: Vec<_> = (0..step).map(|index| 20 * step + index).collect();
            spill.push(&bytes).unwrap();
            plain.extend(bytes);
            for (start, end) in (0..=spill.len()).flat_map(|end| (0..=end).map(move |start| (start, end))) {
                let read: Vec<_> = spill.read(start..end).bytes().map(Result::unwrap).collect();
                assert_eq!(read, plain[start as usize..end as usize]);
            }
        }
    }
}
