//! Records kept in a temporary file, for work that comes back to cases in any order.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;

use crate::game::Game;
use crate::input::failed_to;

/// The offset is kept of every so many records.
const RECORDS_PER_MARK: usize = 16;
/// A spool stays in memory until it has this many bytes, and is then written in pieces of this size.
const BUFFER_BYTES: usize = 1 << 20;

/// One game's records. It takes half a byte of memory for each.
pub struct Spool {
    game: &'static dyn Game,
    file: Option<File>,
    /// The bytes in the file, and those that follow them.
    written: u64,
    buffer: Vec<u8>,
    marks: Vec<u64>,
    len: usize,
}

impl Spool {
    pub fn new(game: &'static dyn Game) -> Self {
        Self { game, file: None, written: 0, buffer: Vec::new(), marks: Vec::new(), len: 0 }
    }

    /// The number of records.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Appends a record.
    pub fn push(&mut self, record: &[u8]) -> io::Result<()> {
        if self.len.is_multiple_of(RECORDS_PER_MARK) {
            self.marks.push(self.written + self.buffer.len() as u64);
        }
        self.len += 1;
        self.buffer.extend_from_slice(record);
        if self.buffer.len() >= BUFFER_BYTES {
            let file = self.file.take().map_or_else(tempfile::tempfile, Ok);
            let stored = file.and_then(|file| self.file.insert(file).write_all_at(&self.buffer, self.written));
            stored.map_err(failed_to("write in", &std::env::temp_dir()))?;
            self.written += self.buffer.len() as u64;
            self.buffer.clear();
        }
        Ok(())
    }

    /// The records in these places, from 0.
    pub fn get(&self, places: Range<usize>) -> io::Result<Vec<Vec<u8>>> {
        let offset = |mark: usize| self.marks.get(mark).copied().unwrap_or(self.written + self.buffer.len() as u64);
        let (start, end) = (offset(places.start / RECORDS_PER_MARK), offset(places.end.div_ceil(RECORDS_PER_MARK)));
        let mut bytes = vec![0; (end.min(self.written).saturating_sub(start)) as usize];
        self.file.iter().try_for_each(|file| file.read_exact_at(&mut bytes, start))?;
        bytes.extend_from_slice(
            &self.buffer[start.saturating_sub(self.written) as usize..end.saturating_sub(self.written) as usize],
        );
        let mut rest = &bytes[..];
        let records = std::iter::from_fn(|| rest.split_off(..self.game.record_len(rest)?));
        Ok(records.skip(places.start % RECORDS_PER_MARK).take(places.len()).map(<[u8]>::to_vec).collect())
    }
}
