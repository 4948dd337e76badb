//! The list of rows that belong to one key, and how the list is packed into a word of the directory. The [parent
//! module](super) describes rows and the directory.

use std::ops::Range;

/// Once a list has this many rows, each new row replaces the oldest.
pub const MAX_ROWS: usize = 256;
/// The capacities that a list can have, in rows. A full list is copied to a block of the next capacity.
const SIZES: [usize; 5] = [0, 4, 16, 64, MAX_ROWS];

const COUNT_BITS: u32 = (2 * MAX_ROWS).ilog2();

/// A block of consecutive rows. They are written in order, and past [`MAX_ROWS`] the block is used as a ring.
#[derive(Clone, Copy)]
pub struct List {
    /// Some bits of the key's hash, so that another key's rows are seldom read.
    tag: u32,
    /// The index of the block's first row.
    start: usize,
    /// How many rows have been written. On reaching twice [`MAX_ROWS`], the count goes back to [`MAX_ROWS`].
    count: usize,
}

impl List {
    /// Unpacks a word of the directory. The list is empty if the word belongs to a key with another tag.
    #[inline]
    pub fn of(hash: u32, word: u64) -> Self {
        let tag = hash << COUNT_BITS;
        let count = (word as u32 ^ tag) as usize;
        Self { tag, start: (word >> 32) as usize, count: if count < 2 * MAX_ROWS { count } else { 0 } }
    }

    /// The word that [`List::of`] reads. The count is in the low [`COUNT_BITS`] bits, the tag in the rest of the low
    /// half, and the start in the high half.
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

    /// How many of the list's rows were written after `row`.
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
