//! The one temporary file that all buffers share, so that any number of buffers need only one file descriptor.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// The file is handed out in blocks of this size. The unwritten end of a block is a hole, which takes no room on disk.
const BLOCK_BYTES: u64 = 256 << 10;

/// The file is closed, which deletes it, when the last buffer that uses it is dropped.
static SHARED: Mutex<Weak<SharedFile>> = Mutex::new(Weak::new());

struct SharedFile {
    file: File,
    allocation: Mutex<Allocation>,
}

#[derive(Default)]
struct Allocation {
    /// The offset after the last block that was ever handed out.
    end: u64,
    /// The offsets of the blocks that have been given back.
    free: Vec<u64>,
}

/// One buffer's bytes in the shared file.
pub(super) struct Blocks {
    shared: Arc<SharedFile>,
    /// The offset in the file of each block.
    offsets: Vec<u64>,
}

impl Blocks {
    pub(super) fn new() -> io::Result<Self> {
        let mut current = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        let shared = match current.upgrade() {
            Some(shared) => shared,
            None => Arc::new(SharedFile { file: tempfile::tempfile()?, allocation: Mutex::default() }),
        };
        *current = Arc::downgrade(&shared);
        Ok(Self { shared, offsets: Vec::new() })
    }

    /// Writes all the `bytes` at a position in the buffer.
    pub(super) fn write_all_at(&mut self, mut bytes: &[u8], mut position: u64) -> io::Result<()> {
        while self.offsets.len() as u64 * BLOCK_BYTES < position + bytes.len() as u64 {
            let mut allocation = self.shared.allocation.lock().unwrap_or_else(PoisonError::into_inner);
            let offset = allocation.free.pop().unwrap_or(allocation.end);
            allocation.end = allocation.end.max(offset + BLOCK_BYTES);
            self.offsets.push(offset);
        }
        while !bytes.is_empty() {
            let (offset, len) = self.locate(position, bytes.len());
            self.shared.file.write_all_at(&bytes[..len], offset)?;
            bytes = &bytes[len..];
            position += len as u64;
        }
        Ok(())
    }

    /// Reads from a position that has been written, up to the end of its block at most.
    pub(super) fn read_at(&self, buffer: &mut [u8], position: u64) -> io::Result<usize> {
        let (offset, len) = self.locate(position, buffer.len());
        self.shared.file.read_at(&mut buffer[..len], offset)
    }

    /// The offset in the file of a position, and how many of the `wanted` bytes from there lie in the same block.
    fn locate(&self, position: u64, wanted: usize) -> (u64, usize) {
        let within = position % BLOCK_BYTES;
        (self.offsets[(position / BLOCK_BYTES) as usize] + within, wanted.min((BLOCK_BYTES - within) as usize))
    }
}

impl Drop for Blocks {
    fn drop(&mut self) {
        let mut allocation = self.shared.allocation.lock().unwrap_or_else(PoisonError::into_inner);
        allocation.free.extend(self.offsets.iter().rev());
    }
}
