//! The transposition cache: one table of fixed size, shared by all threads without a lock.
//!
//! The cache knows no game. It maps a 128-bit key to four words and may forget any entry at any time.

mod entry;

use std::sync::atomic::AtomicU64;

pub use entry::Payload;
use entry::{Entry, WORDS};

use crate::input::Error;

/// Entries that one key can live in. The first keeps the costlier result, and the second the latest.
const WAYS: usize = 2;
const BUCKET_WORDS: usize = WAYS * WORDS;

/// A lossy map from keys to proofs.
pub struct Cache {
    /// Zeroed memory from the allocator is untouched until it is used, which over-aligned memory is not. So the words
    /// are plain, and the buckets start at the first aligned one.
    words: Box<[AtomicU64]>,
    first: usize,
    buckets: usize,
}

impl Cache {
    /// A table of about `bytes`. A size too small for one bucket turns the cache off.
    pub fn new(bytes: usize) -> Result<Self, Error> {
        let buckets = bytes / size_of::<[u64; BUCKET_WORDS]>();
        let words: Box<[AtomicU64]> = bytemuck::try_zeroed_slice_box((buckets + 1) * BUCKET_WORDS).map_err(|()| {
            Error::io(
                &format!("cannot reserve {} MiB for the cache", bytes >> 20),
                &std::io::ErrorKind::OutOfMemory.into(),
            )
        })?;
        let first = words.as_ptr().align_offset(size_of::<[u64; BUCKET_WORDS]>()).min(BUCKET_WORDS);
        Ok(Self { words, first, buckets })
    }

    /// Whether there is room for any entry.
    pub fn is_on(&self) -> bool {
        self.buckets > 0
    }

    fn bucket(&self, key: u128) -> [Entry<'_, AtomicU64>; WAYS] {
        let index = ((u128::from(key as u64) * self.buckets as u128) >> 64) as usize;
        let (entries, _) = self.words[self.first + index * BUCKET_WORDS..][..BUCKET_WORDS].as_chunks();
        [Entry(&entries[0]), Entry(&entries[1])]
    }

    /// The payloads stored under `key`.
    #[inline]
    pub fn get(&self, key: u128) -> impl Iterator<Item = Payload> {
        self.bucket(key).into_iter().filter_map(move |entry| entry.read(key))
    }

    /// Stores a payload that took `cost` to find. If another thread is writing the same entry, it is dropped.
    pub fn put(&self, key: u128, payload: Payload, cost: u64) {
        let [costly, latest] = self.bucket(key);
        if costly.yields_to(cost) { costly } else { latest }.write(key, payload, cost);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cheap_result_does_not_evict_a_costly_one() {
        let cache = Cache::new(128).unwrap();
        cache.put(1, [1; 4], 1000);
        cache.put(2, [2; 4], 1);
        cache.put(3, [3; 4], 1);
        assert_eq!([1, 2, 3].map(|key| cache.get(key).next()), [Some([1; 4]), None, Some([3; 4])]);
    }

    #[test]
    fn an_empty_entry_is_no_hit_for_the_zero_key() {
        assert_eq!(Cache::new(1 << 10).unwrap().get(0).next(), None);
    }

    #[test]
    fn an_impossible_size_is_an_error() {
        assert!(Cache::new(usize::MAX / 2).is_err());
    }
}
