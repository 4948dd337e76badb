//! The transposition cache: one table of fixed size, shared by all threads without a lock.
//!
//! The cache knows no game. It maps a 128-bit key to four words and may forget any entry at any time.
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

/// Entries that one key can live in. The first keeps the costlier result, and the second the latest.
const WAYS: usize = 2;
const BUCKET_BYTES: usize = size_of::<Bucket>();
/// The front of the table, which short searches stay within, never gets huge pages.
#[cfg(target_os = "linux")]
const SMALL_PAGED_BYTES: usize = 2 << 20;
/// Buckets in use from the start.
const FIRST_BUCKETS: usize = 256;
/// A search asks for more room once in this many stores, and gets a bucket for each.
const STORES_PER_STEP: usize = 256;

type Bucket = [[AtomicU64; WORDS]; WAYS];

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

impl Lease<'_> {
    /// The payloads stored under `key`, by any search.
    #[inline]
    pub fn get(&self, key: u128) -> impl Iterator<Item = Payload> {
        self.cache.bucket_of(key).into_iter().filter_map(move |entry| entry.read(key))
    }

    /// Stores a payload that took `cost` to find. If another thread is writing the same entry, it is dropped.
    pub fn put(&mut self, key: u128, payload: Payload, cost: u64) {
        self.stores += 1;
        if self.stores.is_multiple_of(STORES_PER_STEP) {
            self.cache.grow();
        }
        let [costly, latest] = self.cache.bucket_of(key);
        if costly.yields_to(cost) { costly } else { latest }.write(key, payload, cost);
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        if self.stores >= STORES_PER_STEP {
            self.cache.demand.0.fetch_sub(self.stores - self.stores % STORES_PER_STEP, Relaxed);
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
    fn bucket(&self, index: usize) -> [Entry<'_, AtomicU64>; WAYS] {
        // SAFETY: the mapping is aligned to a page, holds this many buckets, lives as long as `self`, and is reached only
        // through these atomics, for which any bits are valid.
        let buckets: &[Bucket] = unsafe { std::slice::from_raw_parts(self.memory.as_mut_ptr().cast(), self.buckets) };
        buckets[index].each_ref().map(Entry)
    }

    #[inline]
    fn bucket_of(&self, key: u128) -> [Entry<'_, AtomicU64>; WAYS] {
        self.bucket(index(key, self.in_use.load(Relaxed)))
    }

    #[cold]
    fn grow(&self) {
        let demand = self.demand.0.fetch_add(STORES_PER_STEP, Relaxed) + STORES_PER_STEP;
        let step = |old: usize| self.buckets.min(old + STORES_PER_STEP);
        let wanted = |old: usize| (old < demand.min(self.buckets)).then(|| step(old));
        let Ok(old) = self.in_use.fetch_update(Relaxed, Relaxed, wanted) else { return };
        for new in old..step(old) {
            for (from, to) in self.bucket(new - (1 << new.ilog2())).iter().zip(self.bucket(new)) {
                from.hand_over(&to, |key| index(key, new + 1) == new);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cheap_result_does_not_evict_a_costly_one() {
        let cache = Cache::new(128).unwrap();
        let mut cache = cache.lease().unwrap();
        cache.put(1, [1; 4], 1000);
        cache.put(2, [2; 4], 1);
        cache.put(3, [3; 4], 1);
        assert_eq!([1, 2, 3].map(|key| cache.get(key).next()), [Some([1; 4]), None, Some([3; 4])]);
    }

    #[test]
    fn an_empty_entry_is_no_hit_for_the_zero_key() {
        assert_eq!(Cache::new(1 << 10).unwrap().lease().unwrap().get(0).next(), None);
    }

    #[test]
    fn the_part_in_use_follows_one_search_and_keeps_its_entries() {
        let cache = Cache::new(8 << 20).unwrap();
        let key = |number: u64| xxhash_rust::xxh3::xxh3_128(&number.to_le_bytes());
        for search in 0..3 {
            let (mut lease, numbers) = (cache.lease().unwrap(), search << 20..(search << 20) + 20_480);
            numbers.clone().for_each(|number| lease.put(key(number), [number; 4], 1 + number % 100));
            assert_eq!(cache.in_use.load(Relaxed), 20_480);
            let kept = numbers.filter(|&number| lease.get(key(number)).next() == Some([number; 4])).count();
            assert!(kept > 10_000, "{kept}");
        }
    }

    #[test]
    fn an_impossible_size_is_an_error() {
        assert!(Cache::new(usize::MAX / 2).is_err());
    }
}
