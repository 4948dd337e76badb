//! A list of records that moves to a temporary file once it is large, for work that comes back to cases in any order.

use std::io::{self, Read};
use std::ops::Range;

use super::spill::Spill;

/// One record in this many has its offset kept in memory.
const RECORDS_PER_OFFSET: usize = 32;

/// A list of records, each stored after its length. The index takes a quarter of a byte of memory for each record.
#[derive(Default)]
pub struct Spool {
    bytes: Spill,
    offsets: Vec<u64>,
    len: usize,
}

impl Spool {
    /// The number of records.
    pub fn len(&self) -> usize {
        self.len
    }

    /// The number of bytes that the records take.
    pub fn bytes(&self) -> u64 {
        self.bytes.len()
    }

    /// Appends a record.
    pub fn push(&mut self, record: &[u8]) -> io::Result<()> {
        if self.len.is_multiple_of(RECORDS_PER_OFFSET) {
            self.offsets.push(self.bytes.len());
        }
        self.len += 1;
        self.bytes.push(&(record.len() as u32).to_le_bytes()).and_then(|()| self.bytes.push(record))
    }

    /// The records at these indices, from 0.
    pub fn read(&self, indices: Range<usize>) -> impl Iterator<Item = io::Result<Vec<u8>>> + Send {
        let offset = |index: usize| self.offsets.get(index).copied().unwrap_or(self.bytes.len());
        let mut bytes = self
            .bytes
            .read(offset(indices.start / RECORDS_PER_OFFSET)..offset(indices.end.div_ceil(RECORDS_PER_OFFSET)));
        let next = move || {
            let mut len = [0; 4];
            bytes.read_exact(&mut len)?;
            let mut record = vec![0; u32::from_le_bytes(len) as usize];
            bytes.read_exact(&mut record).map(|()| record)
        };
        std::iter::repeat_with(next).skip(indices.start % RECORDS_PER_OFFSET).take(indices.len())
    }
}
