//! The transposition cache: one table of fixed size, shared by all threads without a lock.
//!
//! The cache knows no game. It keeps many payloads under one 128-bit key, and may forget any payload at any time. It
//! has three parts:
//!
//! - The [entries](entry) hold the keys and the payloads. They form a ring, so a new entry replaces the oldest.
//! - A key's [list] has a row for each of its latest entries. The row holds the entry's index and its *filter*, the
//!   [`FilterBits`] that the payload requires. A look-up gives the bits that it satisfies, and reads only the entries
//!   whose filter is a subset of those bits. Most keys have a few rows, but the busiest keys of a hard search need
//!   hundreds, so lists grow.
//! - The directory says where each list's rows are. It has one word for a list, at an index that the key's hash picks.
//!
//! The lists and the directory are only hints. Threads use them without synchronisation, and rows and entries are
//! reused while old lists may still point to them. Either can cause a miss or a wasted read, but never a wrong hit:
//! what a hit returns comes from its entry alone.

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

/// For each entry, the table has this many rows. It also has one word of the directory for each entry.
const ROWS_PER_ENTRY: usize = 2;
const ROW_BYTES: usize = size_of::<FilterBits>() + size_of::<u32>();
const BYTES_PER_ENTRY: usize = size_of::<[u64; WORDS]>() + size_of::<u64>() + ROWS_PER_ENTRY * ROW_BYTES;
/// A search reserves at least this many entries or rows at a time, so that threads seldom contend for the counters.
const BATCH: usize = 32;
/// A payload that a look-up finds is stored again if its list has at least this many newer rows, so that payloads in
/// use are not evicted.
const RENEWAL_AGE: usize = 64;

/// A bit for each condition that a payload requires, or that a look-up satisfies. The game decides what the bits mean.
pub type FilterBits = u64;

/// Hands out the indices of an array in a cycle. The counter changes often, so it is aligned to fill one of the
/// processor's cache lines alone.
#[repr(align(64))]
#[derive(Default)]
struct RingCounter(AtomicU64);

impl RingCounter {
    /// Takes `count` consecutive indices below `len`, and returns the first. The indices come from `reserved`, the
    /// range that the search has reserved. If `reserved` is too short, a new range replaces it.
    #[inline]
    fn take(&self, count: usize, len: usize, reserved: &mut Range<usize>) -> usize {
        if reserved.len() < count {
            let size = count.max(BATCH);
            let start = (self.0.fetch_add(size as u64, Relaxed) % (len - size + 1) as u64) as usize;
            *reserved = start..start + size;
        }
        reserved.start += count;
        reserved.start - count
    }
}

/// A lossy map from keys to payloads.
pub struct Cache {
    /// An anonymous mapping. It starts as zeros, and takes no memory until it is used.
    memory: MmapRaw,
    /// The number of entries.
    entries: usize,
    next_entry: RingCounter,
    next_row: RingCounter,
}

/// One search's handle on the cache. What the search stores stays after the lease is dropped.
pub struct Lease<'c> {
    cache: &'c Cache,
    entries: &'c [[AtomicU64; WORDS]],
    directory: &'c [AtomicU64],
    /// The rows, as two arrays: each row's filter, and the index of its entry.
    filters: &'c [AtomicU64],
    row_entries: &'c [AtomicU32],
    /// The entries and the rows that this search has reserved and not yet used.
    reserved_entries: Range<usize>,
    reserved_rows: Range<usize>,
}

impl Lease<'_> {
    /// The key's index in the directory, and the key's list. The list is empty if another key has taken that word of
    /// the directory.
    #[inline]
    fn list(&self, key: u128) -> (usize, List) {
        let hash = (key as u64 ^ (key >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = (((hash >> 32) * self.directory.len() as u64) >> 32) as usize;
        (slot, List::of(hash as u32, self.directory[slot].load(Relaxed)))
    }

    /// Calls `accept` on the payloads under `key` whose filter is a subset of the bits that `satisfied` returns, newest
    /// first. Returns the first result that is not `None`. If the accepted payload may soon be evicted, it is stored
    /// again.
    #[inline]
    pub fn find<T>(
        &mut self,
        key: u128,
        satisfied: impl Fn() -> FilterBits,
        accept: impl Fn(&Payload) -> Option<T>,
    ) -> Option<T> {
        let (_, list) = self.list(key);
        if list.is_empty() {
            return None;
        }
        let satisfied = satisfied();
        for mut rows in list.rows() {
            while let Some(row) = last_match(&self.filters[rows.clone()], satisfied).map(|row| rows.start + row) {
                let entry = self.row_entries[row].load(Relaxed) as usize;
                if let Some(payload) = Entry(&self.entries[entry]).read(key)
                    && let Some(found) = accept(&payload)
                {
                    if list.age(row) >= RENEWAL_AGE || self.is_old(entry) {
                        // The old row gets a filter with every bit set, so that look-ups skip it.
                        self.put(key, self.filters[row].swap(!0, Relaxed), payload);
                    }
                    return Some(found);
                }
                rows.end = row;
            }
        }
        None
    }

    /// Whether an entry is in the quarter of the ring that will be overwritten next. A search learns the ring's write
    /// position only when it reserves entries, so the result is false until the search has stored something.
    #[inline]
    fn is_old(&self, entry: usize) -> bool {
        let next = self.reserved_entries.end;
        let len = self.entries.len();
        next > 0 && (if entry < next { entry + len } else { entry }) - next < len / 4
    }

    /// Stores a payload. If another thread is writing the same entry or list, the payload may be dropped.
    #[inline]
    pub fn put(&mut self, key: u128, filter: FilterBits, payload: Payload) {
        let entry = self.cache.next_entry.take(1, self.entries.len(), &mut self.reserved_entries);
        Entry(&self.entries[entry]).write(key, payload);
        let (slot, mut list) = self.list(key);
        if let Some(room) = list.room_wanted() {
            let start = self.cache.next_row.take(room, self.filters.len(), &mut self.reserved_rows);
            for (from, to) in list.rows()[0].clone().zip(start..) {
                self.set_row(to, self.filters[from].load(Relaxed), self.row_entries[from].load(Relaxed));
            }
            list.move_to(start);
        }
        self.set_row(list.push(), filter, entry as u32);
        self.directory[slot].store(list.word(), Relaxed);
    }

    #[inline]
    fn set_row(&self, row: usize, filter: FilterBits, entry: u32) {
        self.filters[row].store(filter, Relaxed);
        self.row_entries[row].store(entry, Relaxed);
    }
}

/// The index of the last row whose filter is a subset of `satisfied`. Hard searches spend much of their time here, so
/// the rows are tested eight at a time.
#[inline]
fn last_match(rows: &[AtomicU64], satisfied: FilterBits) -> Option<usize> {
    let last = |rows: &[AtomicU64]| rows.iter().rposition(|filter| filter.load(Relaxed) & !satisfied == 0);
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
        // SAFETY: the mapping is aligned to a page, and has `BYTES_PER_ENTRY` for each entry, which is what these two
        // slices take. The mapping lives as long as `self`, and is reached only through these atomics, for which any
        // bits are valid.
        let (words, row_entries) =
            unsafe { (from_raw_parts(start, words), from_raw_parts(start.add(words).cast(), rows)) };
        let (entries, rest) = words.split_at(WORDS * len);
        let entries = entries.as_chunks().0;
        let (directory, filters) = rest.split_at(len);
        Some(Lease {
            cache: self,
            entries,
            directory,
            filters,
            row_entries,
            reserved_entries: 0..0,
            reserved_rows: 0..0,
        })
    }
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

    use super::*;

    fn found(lease: &mut Lease<'_>, key: u128, satisfied: FilterBits, wanted: u64) -> bool {
        lease.find(key, || satisfied, |payload| (*payload == [wanted; 13]).then_some(())).is_some()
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
    fn a_payload_is_found_only_under_its_key_and_with_all_its_filter_bits() {
        let cache = Cache::new(1 << 20).unwrap();
        let lease = &mut cache.lease().unwrap();
        assert!(!found(lease, 0, !0, 0));
        lease.put(1, 0b11, [5; 13]);
        let asked = [(1, 0b111), (2, !0), (1, 0b01), (1, !1)];
        assert_eq!(asked.map(|(key, satisfied)| found(lease, key, satisfied, 5)), [true, false, false, false]);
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
