//! The transposition cache: one table of fixed size, shared by all threads without a lock.
//!
//! The cache knows no game. It keeps many payloads under one 128-bit key, and may forget any at any time. It has three parts:
//!
//! - The [entries](entry) hold the keys and the payloads. They form a ring, so a new entry replaces the oldest.
//! - A key's [list] has a row for each of its latest entries. The row holds the entry's number and its [`FilterBits`], which
//!   are called its marks. A look-up reads only the entries whose marks are a subset of the look-up's own. Most keys have a
//!   few rows, but the busiest keys of a hard search need hundreds, so lists grow.
//! - The directory has a word for each list, at an index that the key's hash picks.
//!
//! The lists and the directory are only hints. Threads use them without synchronisation, and their memory is reused
//! while old lists may still point to it. That can cause a miss or a wasted read, but never a wrong hit: what a hit
//! returns comes from its entry alone.

mod entry;
mod list;

use std::ops::Range;
use std::slice::from_raw_parts;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

pub use entry::Payload;
use entry::{Entry, WORDS};
use list::{List, MAX_ROWS};
use memmap2::{MmapOptions, MmapRaw};

use crate::input::Error;

/// The table has this many rows, and one word of the directory, for each entry.
const ROWS_PER_ENTRY: usize = 2;
const ROW_BYTES: usize = size_of::<FilterBits>() + size_of::<u32>();
const BYTES_PER_ENTRY: usize = size_of::<[u64; WORDS]>() + size_of::<u64>() + ROWS_PER_ENTRY * ROW_BYTES;
/// A search reserves at least this many entries or rows at a time, so that threads seldom contend for the counters.
const BATCH: usize = 32;
/// A payload that is found behind this many newer rows is stored again, so that payloads in use are not evicted.
const RENEWAL_AGE: usize = 64;

/// A bit for each condition that a payload requires, or that a look-up satisfies. The game decides what the bits mean.
pub type FilterBits = u64;

/// Hands out the indices of an array in a cycle. The counter changes often, so it has a processor's cache line to
/// itself.
#[repr(align(64))]
#[derive(Default)]
struct RingCounter(AtomicU64);

impl RingCounter {
    /// Takes `count` consecutive indices below `len`, and returns the first. They come from `own`, the range that the
    /// search has reserved. A new range is reserved when that one is too short.
    #[inline]
    fn take(&self, count: usize, len: usize, own: &mut Range<usize>) -> usize {
        if own.len() < count {
            let size = count.max(BATCH);
            let start = (self.0.fetch_add(size as u64, Relaxed) % (len - size + 1) as u64) as usize;
            *own = start..start + size;
        }
        own.start += count;
        own.start - count
    }
}

/// A lossy map from keys to proofs.
pub struct Cache {
    /// An anonymous mapping. It starts as zeros, and takes no memory until it is used.
    memory: MmapRaw,
    entries: usize,
    next_entry: RingCounter,
    next_row: RingCounter,
}

/// One search's handle on the cache. What the search stores stays after the lease is dropped.
pub struct Lease<'c> {
    cache: &'c Cache,
    entries: &'c [[AtomicU64; WORDS]],
    directory: &'c [AtomicU64],
    /// Each row's marks, and the number of its entry.
    marks: &'c [AtomicU64],
    numbers: &'c [AtomicU32],
    /// The entries and the rows that this search has reserved and not yet used.
    own_entries: Range<usize>,
    own_rows: Range<usize>,
}

impl Lease<'_> {
    /// The key's place in the directory, and its list, which is empty if another key has taken that place.
    #[inline]
    fn list(&self, key: u128) -> (usize, List) {
        let hash = (key as u64 ^ (key >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let place = (((hash >> 32) * self.directory.len() as u64) >> 32) as usize;
        (place, List::of(hash as u32, self.directory[place].load(Relaxed)))
    }

    /// Calls `accept` on the payloads under `key` whose marks are all in `present`, newest first. Returns the first
    /// result that is not `None`.
    #[inline]
    pub fn find<T>(
        &mut self,
        key: u128,
        present: impl Fn() -> FilterBits,
        accept: impl Fn(&Payload) -> Option<T>,
    ) -> Option<T> {
        let (_, list) = self.list(key);
        if list.is_empty() {
            return None;
        }
        let present = present();
        for mut rows in list.rows() {
            while let Some(row) = last_within(&self.marks[rows.clone()], present).map(|row| rows.start + row) {
                let number = self.numbers[row].load(Relaxed) as usize;
                if let Some(payload) = Entry(&self.entries[number]).read(key)
                    && let Some(found) = accept(&payload)
                {
                    if list.age(row) >= RENEWAL_AGE || self.is_old(number) {
                        self.put(key, self.marks[row].swap(!0, Relaxed), payload);
                    }
                    return Some(found);
                }
                rows.end = row;
            }
        }
        None
    }

    /// Whether an entry is in the quarter of the ring that will be overwritten next. A search learns the ring's write
    /// position only when it reserves entries, so this is false until the search has stored something.
    #[inline]
    fn is_old(&self, number: usize) -> bool {
        let next = self.own_entries.end;
        let len = self.entries.len();
        next > 0 && (if number < next { number + len } else { number }) - next < len / 4
    }

    /// Stores a payload. If another thread is writing the same entry or list, it may be dropped.
    #[inline]
    pub fn put(&mut self, key: u128, marks: FilterBits, payload: Payload) {
        let number = self.cache.next_entry.take(1, self.entries.len(), &mut self.own_entries);
        Entry(&self.entries[number]).write(key, payload);
        let (place, mut list) = self.list(key);
        if let Some(room) = list.room_wanted() {
            let start = self.cache.next_row.take(room, self.marks.len(), &mut self.own_rows);
            for (from, to) in list.rows()[0].clone().zip(start..) {
                self.set_row(to, self.marks[from].load(Relaxed), self.numbers[from].load(Relaxed));
            }
            list.move_to(start);
        }
        self.set_row(list.push(), marks, number as u32);
        self.directory[place].store(list.word(), Relaxed);
    }

    #[inline]
    fn set_row(&self, row: usize, marks: FilterBits, number: u32) {
        self.marks[row].store(marks, Relaxed);
        self.numbers[row].store(number, Relaxed);
    }
}

/// The index of the last row whose marks are all in `present`. Hard searches spend much of their time here, so the rows
/// are tested eight at a time.
#[inline]
fn last_within(rows: &[AtomicU64], present: FilterBits) -> Option<usize> {
    let last = |rows: &[AtomicU64]| rows.iter().rposition(|marks| marks.load(Relaxed) & !present == 0);
    let (rest, eights) = rows.as_rchunks::<8>();
    let in_eights = eights.iter().enumerate().rev().find_map(|(step, rows)| Some(rest.len() + 8 * step + last(rows)?));
    in_eights.or_else(|| last(rest))
}

impl Cache {
    /// A table of about `bytes`. A size too small for one full list turns the cache off.
    pub fn new(bytes: usize) -> Result<Self, Error> {
        let memory = MmapOptions::new().len(bytes).map_anon();
        let memory =
            memory.map_err(|error| Error::io(&format!("cannot reserve {} MiB for the cache", bytes >> 20), error))?;
        // The table is probed at random, so small pages would cause many TLB misses. The kernel may ignore the advice.
        #[cfg(target_os = "linux")]
        memory.advise(memmap2::Advice::HugePage).ok();
        let entries = (bytes / BYTES_PER_ENTRY).min(u32::MAX as usize / ROWS_PER_ENTRY);
        Ok(Self {
            memory: memory.into(),
            entries,
            next_entry: RingCounter::default(),
            next_row: RingCounter::default(),
        })
    }

    /// The size that the cache was created with.
    pub fn bytes(&self) -> usize {
        self.memory.len()
    }

    /// A lease for one search, unless the cache is off.
    #[inline]
    pub fn lease(&self) -> Option<Lease<'_>> {
        let len = self.entries;
        let rows = ROWS_PER_ENTRY * self.entries;
        if rows < MAX_ROWS {
            return None;
        }
        let start = self.memory.as_mut_ptr().cast::<AtomicU64>();
        let words = (WORDS + 1) * len + rows;
        // SAFETY: the mapping is aligned to a page, and has `BYTES_PER_ENTRY` for each entry, which is what these two slices take.
        // It lives as long as `self`, and is reached only through these atomics, for which any bits are valid.
        let (words, numbers) = unsafe { (from_raw_parts(start, words), from_raw_parts(start.add(words).cast(), rows)) };
        let (entries, rest) = words.split_at(WORDS * len);
        let entries = entries.as_chunks().0;
        let (directory, marks) = rest.split_at(len);
        Some(Lease { cache: self, entries, directory, marks, numbers, own_entries: 0..0, own_rows: 0..0 })
    }
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

    use super::*;

    fn found(lease: &mut Lease<'_>, key: u128, present: FilterBits, wanted: u64) -> bool {
        lease.find(key, || present, |payload| (*payload == [wanted; 13]).then_some(())).is_some()
    }

    #[test]
    fn a_key_keeps_its_latest_payloads() {
        let rows = MAX_ROWS as u64;
        for count in [1, 4, 5, 16, 17, 65, rows, rows + 1, 2 * rows, 2 * rows + 1, 5 * rows + 7] {
            let kept = |number: &u64| {
                let cache = Cache::new(1 << 20).unwrap();
                let lease = &mut cache.lease().unwrap();
                (0..count).for_each(|number| lease.put(7, 0, [number; 13]));
                found(lease, 7, 0, *number)
            };
            let oldest = count.saturating_sub(rows);
            assert!([oldest, (oldest + count) / 2, count - 1].iter().all(kept), "{count}");
            assert!(!oldest.checked_sub(1).iter().any(kept), "{count}");
        }
    }

    #[test]
    fn a_payload_in_use_outlasts_its_list_and_the_ring() {
        let cache = Cache::new(1 << 20).unwrap();
        let lease = &mut cache.lease().unwrap();
        for number in 0..3 * cache.entries as u64 {
            lease.put(7, 0, [number; 13]);
            assert!(found(lease, 7, 0, 0), "{number}");
        }
        assert!(!found(lease, 7, 0, 1));
    }

    #[test]
    fn a_new_lease_stores_no_recent_payload_again() {
        let cache = Cache::new(1 << 20).unwrap();
        cache.lease().unwrap().put(7, 0, [5; 13]);
        assert!(found(&mut cache.lease().unwrap(), 7, 0, 5));
        assert_eq!(cache.next_entry.0.load(Relaxed), BATCH as u64);
    }

    #[test]
    fn a_payload_is_found_only_under_its_key_and_with_all_its_marks() {
        let cache = Cache::new(1 << 20).unwrap();
        let lease = &mut cache.lease().unwrap();
        assert!(!found(lease, 0, !0, 0));
        lease.put(1, 0b11, [5; 13]);
        let asked = [(1, 0b111), (2, !0), (1, 0b01), (1, !1)];
        assert_eq!(asked.map(|(key, present)| found(lease, key, present, 5)), [true, false, false, false]);
    }

    /// The smallest table reuses its rows and entries many times, while old lists still point to them.
    #[test]
    fn room_that_is_given_out_again_never_answers_for_its_old_key() {
        let cache = Cache::new(MAX_ROWS / ROWS_PER_ENTRY * BYTES_PER_ENTRY).unwrap();
        let lease = &mut cache.lease().unwrap();
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut hits = 0;
        for _ in 0..50_000 {
            let [stored, asked] = [(); 2].map(|()| (random.next_u64() % 300) >> (random.next_u64() % 8));
            lease.put(stored.into(), 0, [stored; 13]);
            let payload = lease.find(asked.into(), || 0, |payload| Some(*payload));
            assert!(payload.is_none_or(|payload| payload == [asked; 13]));
            hits += usize::from(payload.is_some());
        }
        assert!(hits > 10_000, "{hits}");
    }

    #[test]
    fn a_tiny_size_turns_it_off_and_an_impossible_one_is_an_error() {
        assert!(Cache::new(1 << 10).unwrap().lease().is_none());
        assert!(Cache::new(usize::MAX / 2).is_err());
    }
}
