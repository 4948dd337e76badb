//! The list of rows that belong to one key, and how it is packed into a word of the directory.

use std::ops::Range;

/// A list with this many rows replaces its oldest.
pub const MAX_ROWS: usize = 256;
/// How many rows a list has room for. When it is full it moves to the next size.
const SIZES: [usize; 5] = [0, 4, 16, 64, MAX_ROWS];

const COUNT_BITS: u32 = (2 * MAX_ROWS).ilog2();

/// A run of rows, in the order that they were written.
#[derive(Clone, Copy)]
pub struct List {
    /// Some bits of the key, so that another key's rows are seldom read.
    tag: u32,
    start: usize,
    /// How many rows have been written. Past [`MAX_ROWS`] it goes round, so it stays under twice that.
    count: usize,
}

impl List {
    /// Unpacks a word of the directory. The list is empty if the word belongs to a key with another hash.
    #[inline]
    pub fn of(hash: u32, word: u64) -> Self {
        let tag = hash << COUNT_BITS;
        let count = (word as u32 ^ tag) as usize;
        Self { tag, start: (word >> 32) as usize, count: if count < 2 * MAX_ROWS { count } else { 0 } }
    }

    /// The word that [`List::of`] reads.
    #[inline]
    pub fn word(self) -> u64 {
        (self.start as u64) << 32 | u64::from(self.tag) | self.count as u64
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.count == 0
    }

    /// The indices of the list's rows, as two ranges: the newer rows, and then the older ones.
    #[inline]
    pub fn rows(self) -> [Range<usize>; 2] {
        let end = self.count.min(MAX_ROWS);
        let next = if self.count > MAX_ROWS { self.count - MAX_ROWS } else { self.count };
        [self.start..self.start + next, self.start + next..self.start + end]
    }

    /// How many rows were written after this one.
    #[inline]
    pub fn age(self, row: usize) -> usize {
        (self.count - 1 - (row - self.start)) % MAX_ROWS
    }

    /// If the list is full and can still grow, the capacity that it needs before it takes another row.
    #[inline]
    pub fn room_wanted(self) -> Option<usize> {
        SIZES.windows(2).find(|sizes| sizes[0] == self.count).map(|sizes| sizes[1])
    }

    /// Records that the list's rows have been copied to `start`.
    #[inline]
    pub fn move_to(&mut self, start: usize) {
        self.start = start;
    }

    /// Counts one more row, and returns the index at which to write it.
    #[inline]
    pub fn push(&mut self) -> usize {
        let row = self.start + self.count % MAX_ROWS;
        self.count = if self.count + 1 < 2 * MAX_ROWS { self.count + 1 } else { MAX_ROWS };
        row
    }
}
