//! One cache entry, and why a torn one can never read as a hit.
//!
//! An entry is a sequence lock. Its version word is 0 while it is empty and odd while it is being written.
//!
//! - A writer claims the entry by moving the version from even to odd, so there is one writer at a time. A thread
//!   that loses the race drops its result, and nobody waits.
//! - A reader loads the version, the key and the payload, and the version again. It believes what it read only if
//!   both versions are the same even number.
//!
//! Suppose that the reader saw any word of a later write. That word was stored after the writer's release fence and
//! loaded before the reader's acquire fence, so the writer's odd version is visible to the reader's second load. A
//! version never repeats, so the two loads differ and the read is a miss. The loom tests below check this, and that
//! the check fails without either fence.

use std::sync::atomic::Ordering::{self, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

/// What an entry holds.
pub type Payload = [u64; 13];

/// An entry fills two lines of a processor's cache.
pub(super) const WORDS: usize = 16;
const VERSION: usize = 0;
const KEY: usize = 1;
const PAYLOAD: usize = 3;

/// The atomic operations that an entry needs, so that loom can stand in for them.
pub(super) trait Word {
    fn get(&self, order: Ordering) -> u64;
    fn set(&self, value: u64, order: Ordering);
    fn claim(&self, from: u64, to: u64) -> bool;
    fn fence(order: Ordering);
}

impl Word for AtomicU64 {
    #[inline]
    fn get(&self, order: Ordering) -> u64 {
        self.load(order)
    }

    #[inline]
    fn set(&self, value: u64, order: Ordering) {
        self.store(value, order);
    }

    #[inline]
    fn claim(&self, from: u64, to: u64) -> bool {
        self.compare_exchange(from, to, Acquire, Relaxed).is_ok()
    }

    #[inline]
    fn fence(order: Ordering) {
        fence(order);
    }
}

pub(super) struct Entry<'a, W, const SIZE: usize = WORDS>(pub(super) &'a [W; SIZE]);

/// The payload takes the `LEN` words after the key. The loom tests use a shorter payload, since each word doubles their
/// work.
impl<W: Word, const SIZE: usize> Entry<'_, W, SIZE> {
    #[inline]
    pub(super) fn read<const LEN: usize>(&self, key: u128) -> Option<[u64; LEN]> {
        let version = self.0[VERSION].get(Acquire);
        if self.0[KEY].get(Relaxed) != key as u64 || self.0[KEY + 1].get(Relaxed) != (key >> 64) as u64 {
            return None;
        }
        let payload = std::array::from_fn(|index| self.0[PAYLOAD + index].get(Relaxed));
        W::fence(Acquire);
        (version != 0 && version.is_multiple_of(2) && self.0[VERSION].get(Relaxed) == version).then_some(payload)
    }

    pub(super) fn write<const LEN: usize>(&self, key: u128, payload: [u64; LEN]) {
        let version = self.0[VERSION].get(Relaxed);
        if !version.is_multiple_of(2) || !self.0[VERSION].claim(version, version + 1) {
            return;
        }
        W::fence(Release);
        self.0[KEY].set(key as u64, Relaxed);
        self.0[KEY + 1].set((key >> 64) as u64, Relaxed);
        for (word, value) in self.0[PAYLOAD..].iter().zip(payload) {
            word.set(value, Relaxed);
        }
        self.0[VERSION].set(version + 2, Release);
    }
}

#[cfg(test)]
mod tests {
    use loom::sync::Arc;

    use super::*;

    /// Loom's atomic word, with each fence present or removed.
    struct Model<const READER_FENCE: bool, const WRITER_FENCE: bool>(loom::sync::atomic::AtomicU64);

    impl<const READER_FENCE: bool, const WRITER_FENCE: bool> Word for Model<READER_FENCE, WRITER_FENCE> {
        fn get(&self, order: Ordering) -> u64 {
            self.0.load(order)
        }

        fn set(&self, value: u64, order: Ordering) {
            self.0.store(value, order);
        }

        fn claim(&self, from: u64, to: u64) -> bool {
            self.0.compare_exchange(from, to, Acquire, Relaxed).is_ok()
        }

        fn fence(order: Ordering) {
            if if order == Acquire { READER_FENCE } else { WRITER_FENCE } {
                loom::sync::atomic::fence(order);
            }
        }
    }

    /// Overwrites the entry of key 1 with that of key 2 on one thread, while another writes `rival` or reads `key`.
    fn race<const READER_FENCE: bool, const WRITER_FENCE: bool>(rival: Option<u64>, key: u64) {
        let mut model = loom::model::Builder::new();
        model.preemption_bound = Some(2);
        model.check(move || {
            let words: Arc<[Model<READER_FENCE, WRITER_FENCE>; PAYLOAD + 4]> =
                Arc::new(std::array::from_fn(|_| Model(loom::sync::atomic::AtomicU64::new(0))));
            let write = |words: &[_; PAYLOAD + 4], value: u64| Entry(words).write(value.into(), [value; 4]);
            write(&words, 1);
            let shared = words.clone();
            let other = loom::thread::spawn(move || match rival {
                Some(value) => {
                    write(&shared, value);
                    None
                }
                None => Entry(&shared).read(key.into()),
            });
            write(&words, 2);
            for found in [other.join().unwrap(), Entry(&words).read(key.into())] {
                assert!(found.is_none_or(|payload| payload == [key; 4]), "a torn entry read as a hit");
            }
        });
    }

    #[test]
    fn a_torn_entry_is_a_miss() {
        race::<true, true>(None, 1);
        race::<true, true>(None, 2);
    }

    #[test]
    fn two_writers_never_mix() {
        race::<true, true>(Some(3), 2);
        race::<true, true>(Some(3), 3);
    }

    #[test]
    #[should_panic(expected = "a torn entry read as a hit")]
    fn the_readers_fence_is_needed() {
        race::<false, true>(None, 1);
    }

    #[test]
    #[should_panic(expected = "a torn entry read as a hit")]
    fn the_writers_fence_is_needed() {
        race::<true, false>(None, 1);
    }
}
