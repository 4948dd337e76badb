//! The transposition cache: one table of fixed size, shared by all threads without a lock.
//!
//! The cache knows no game. It keeps many payloads under one 128-bit key, and may forget any at any time. A payload has
//! [`Marks`], and a look-up reads only those whose marks are all among its own. Marks are only advice: they are read without
//! any order, and a wrong one can cause a miss or a wasted read. What a hit returns comes from its [`entry`] alone.
//!
//! Only the front of the table is in use, and that part grows with what running searches have stored. Short searches
//! thus stay within the processor's own caches and touch no new memory. It grows by linear hashing: each new bucket takes
//! over half the keys of one old bucket, so there is no pause. A race with a move can only cause a miss.

mod entry;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

pub use entry::Payload;
use entry::{Entry, WORDS};
use memmap2::{MmapOptions, MmapRaw};

use crate::input::Error;

/// The entries in a bucket, and so the most that one key can have.
const WAYS: usize = 32;
const BUCKET_BYTES: usize = size_of::<Bucket>();
/// The front of the table, which short searches stay within, never gets huge pages.
#[cfg(target_os = "linux")]
const SMALL_PAGED_BYTES: usize = 2 << 20;
/// Buckets in use from the start.
const FIRST_BUCKETS: usize = 16;
/// A search asks for more room once in this many stores, and gets so many buckets.
const STORES_PER_STEP: usize = 256;
const BUCKETS_PER_STEP: usize = 32;
/// The bits of the second mark that give way to some of the key's, so that other keys' entries are seldom read.
const TAG: u64 = 0xff << 56;

/// Facts about a payload, or about what is looked for, as bits.
pub type Marks = [u64; 2];

#[repr(C, align(64))]
struct Bucket {
    /// The entries are written in turn, and this counts the writes.
    writes: AtomicUsize,
    marks: [[AtomicU64; 2]; WAYS],
    entries: Entries,
}

#[repr(align(64))]
struct Entries([[AtomicU64; WORDS]; WAYS]);

impl Bucket {
    fn entry(&self, way: usize) -> Entry<'_, AtomicU64> {
        Entry(&self.entries.0[way])
    }

    #[inline]
    fn marks(&self, way: usize) -> Marks {
        self.marks[way].each_ref().map(|mark| mark.load(Relaxed))
    }

    /// The ways that have been written, the latest first.
    #[inline]
    fn ways(&self) -> impl DoubleEndedIterator<Item = usize> + use<> {
        let writes = self.writes.load(Relaxed);
        (writes.saturating_sub(WAYS)..writes).rev().map(|write| write % WAYS)
    }

    /// Replaces the oldest entry.
    #[inline]
    fn push(&self, key: u128, marks: Marks, payload: Payload) {
        let way = self.writes.fetch_add(1, Relaxed) % WAYS;
        self.entry(way).write(key, payload);
        self.marks[way].iter().zip(marks).for_each(|(word, mark)| word.store(mark, Relaxed));
    }
}

#[inline]
fn tagged(key: u128, [first, second]: Marks) -> Marks {
    [first, second & !TAG | (key >> 64) as u64 & TAG]
}

/// A lossy map from keys to proofs.
pub struct Cache {
    /// A new mapping is zeros, and untouched until it is used.
    memory: MmapRaw,
    buckets: usize,
    in_use: AtomicUsize,
    demand: Demand,
}

/// The buckets that running searches have asked for. It changes often, so it has a processor's cache line to itself.
#[repr(align(64))]
struct Demand(AtomicUsize);

/// One search's share of the cache. Dropping it frees the room for other searches, and keeps the entries.
pub struct Lease<'c> {
    cache: &'c Cache,
    stores: usize,
}

/// Starts to fetch a value into the processor's cache. A large table's look-ups spend most of their time waiting for memory.
#[inline]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of::<T>()).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every such processor has the instruction, and it has no effect that a program can see.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast::<i8>().wrapping_add(offset)) };
    }
}

impl Lease<'_> {
    /// Says that `key` is about to be looked up.
    #[inline]
    pub fn prepare(&self, key: u128) {
        let bucket = self.cache.bucket_of(key);
        prefetch(&bucket.marks);
        prefetch(&bucket.writes);
    }

    /// What `accept` makes of the latest payload under `key` that it accepts, of those whose marks are all `present`.
    #[inline]
    pub fn find<T>(&mut self, key: u128, present: Marks, accept: impl Fn(&Payload) -> Option<T>) -> Option<T> {
        let (bucket, present) = (self.cache.bucket_of(key), tagged(key, present));
        for (age, way) in bucket.ways().enumerate() {
            let marks = bucket.marks(way);
            if marks[0] & !present[0] | (marks[1] ^ present[1]) & (TAG | !present[1]) == 0
                && let Some(payload) = bucket.entry(way).read(key)
                && let Some(found) = accept(&payload)
            {
                // One that is still in use is written again before its turn comes to be replaced.
                if age >= WAYS * 3 / 4 {
                    bucket.push(key, marks, payload);
                }
                return Some(found);
            }
        }
        // A miss is often followed by a store.
        prefetch(&bucket.entries.0[bucket.writes.load(Relaxed) % WAYS]);
        None
    }

    /// Stores a payload. If another thread is writing the same entry, it is dropped.
    pub fn put(&mut self, key: u128, marks: Marks, payload: Payload) {
        self.stores += 1;
        if self.stores.is_multiple_of(STORES_PER_STEP) {
            self.cache.grow();
        }
        self.cache.bucket_of(key).push(key, tagged(key, marks), payload);
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        if self.stores >= STORES_PER_STEP {
            self.cache.demand.0.fetch_sub(self.stores / STORES_PER_STEP * BUCKETS_PER_STEP, Relaxed);
        }
    }
}

/// A key's bucket, when `in_use` are in use.
#[inline]
fn index(key: u128, in_use: usize) -> usize {
    let mask = usize::MAX >> in_use.leading_zeros();
    let wide = key as usize & mask;
    if wide < in_use { wide } else { wide & mask >> 1 }
}

impl Cache {
    /// A table of about `bytes`. A size too small for one bucket turns the cache off.
    pub fn new(bytes: usize) -> Result<Self, Error> {
        let buckets = bytes / BUCKET_BYTES;
        let memory = MmapOptions::new().len(buckets * BUCKET_BYTES).map_anon();
        let memory =
            memory.map_err(|error| Error::io(&format!("cannot reserve {} MiB for the cache", bytes >> 20), &error))?;
        // A large table is probed at random, so small pages would miss the address cache as well. It is only advice.
        #[cfg(target_os = "linux")]
        if let Some(rest) = memory.len().checked_sub(SMALL_PAGED_BYTES) {
            memory.advise_range(memmap2::Advice::HugePage, SMALL_PAGED_BYTES, rest).ok();
        }
        Ok(Self { memory: memory.into(), buckets, in_use: buckets.min(FIRST_BUCKETS).into(), demand: Demand(0.into()) })
    }

    /// A share for one search, unless the cache is off.
    #[inline]
    pub fn lease(&self) -> Option<Lease<'_>> {
        (self.buckets > 0).then_some(Lease { cache: self, stores: 0 })
    }

    #[inline]
    fn bucket(&self, index: usize) -> &Bucket {
        // SAFETY: the mapping is aligned to a page, holds this many buckets, lives as long as `self`, and is reached only
        // through these atomics, for which any bits are valid.
        let buckets: &[Bucket] = unsafe { std::slice::from_raw_parts(self.memory.as_mut_ptr().cast(), self.buckets) };
        &buckets[index]
    }

    #[inline]
    fn bucket_of(&self, key: u128) -> &Bucket {
        self.bucket(index(key, self.in_use.load(Relaxed)))
    }

    #[cold]
    fn grow(&self) {
        let demand = self.demand.0.fetch_add(BUCKETS_PER_STEP, Relaxed) + BUCKETS_PER_STEP;
        let step = |old: usize| self.buckets.min(old + BUCKETS_PER_STEP);
        let wanted = |old: usize| (old < demand.min(self.buckets)).then(|| step(old));
        let Ok(old) = self.in_use.fetch_update(Relaxed, Relaxed, wanted) else { return };
        for new in old..step(old) {
            let from = self.bucket(new - (1 << new.ilog2()));
            for way in from.ways().rev() {
                let key = from.entry(way).key();
                if index(key, new + 1) == new
                    && let Some(payload) = from.entry(way).read(key)
                {
                    self.bucket(new).push(key, from.marks(way), payload);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(lease: &mut Lease<'_>, key: u128, present: Marks, wanted: u64) -> bool {
        lease.find(key, present, |payload| (*payload == [wanted; 13]).then_some(())).is_some()
    }

    #[test]
    fn a_key_keeps_many_payloads_and_those_in_use_longest() {
        let cache = Cache::new(BUCKET_BYTES).unwrap();
        let lease = &mut cache.lease().unwrap();
        for number in 0..100 {
            lease.put(7, [0; 2], [number; 13]);
            assert!(found(lease, 7, [0; 2], 0));
        }
        assert_eq!([1, 80, 99].map(|number| found(lease, 7, [0; 2], number)), [false, true, true]);
    }

    #[test]
    fn a_payload_is_found_only_under_its_key_and_with_all_its_marks() {
        let cache = Cache::new(BUCKET_BYTES).unwrap();
        let lease = &mut cache.lease().unwrap();
        assert!(!found(lease, 0, [!0; 2], 0));
        lease.put(1, [0b11, 0b10], [5; 13]);
        let asked = [(1, [0b111, 0b11]), (2, [!0; 2]), (1, [0b01, !0]), (1, [!0, 0b01])];
        assert_eq!(asked.map(|(key, present)| found(lease, key, present, 5)), [true, false, false, false]);
    }

    #[test]
    fn the_part_in_use_follows_one_search_and_keeps_its_entries() {
        let cache = Cache::new(16 << 20).unwrap();
        let key = |number: u64| xxhash_rust::xxh3::xxh3_128(&number.to_le_bytes());
        for search in 0..3 {
            let (mut lease, numbers) = (cache.lease().unwrap(), search << 20..(search << 20) + 20_480);
            numbers.clone().for_each(|number| lease.put(key(number), [0; 2], [number; 13]));
            assert_eq!(cache.in_use.load(Relaxed), FIRST_BUCKETS + 20_480 / STORES_PER_STEP * BUCKETS_PER_STEP);
            let kept = numbers.filter(|&number| found(&mut lease, key(number), [0; 2], number)).count();
            assert!(kept > 15_000, "{kept}");
        }
    }

    #[test]
    fn an_impossible_size_is_an_error() {
        assert!(Cache::new(usize::MAX / 2).is_err());
    }
}
