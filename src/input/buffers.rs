//! Passing a stream's text to the workers without copying it, in buffers that are used again and again.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

/// A buffer that is still in use after this many later ones is not waited for.
const MOST_LENT: usize = 64;

/// The buffers that have been given out, the oldest first.
#[derive(Default)]
pub(super) struct LentBuffers(VecDeque<Arc<Vec<u8>>>);

impl LentBuffers {
    /// Returns the bytes of `buffer` up to the end of `kept`. Afterwards `buffer` has its old length, and starts with the
    /// bytes of `kept`.
    pub(super) fn give_out(&mut self, buffer: &mut Vec<u8>, kept: Range<usize>) -> Arc<Vec<u8>> {
        // A short read, as from a pipe, is copied, so that little text does not hold on to much memory.
        if kept.end < buffer.len() / 2 {
            let copy = buffer[..kept.end].to_vec();
            buffer.copy_within(kept, 0);
            return Arc::new(copy);
        }
        let is_due = self.0.len() >= MOST_LENT || self.0.front().is_some_and(|oldest| Arc::strong_count(oldest) == 1);
        let mut next = is_due.then(|| Arc::into_inner(self.0.pop_front()?)).flatten().unwrap_or_default();
        next.resize(buffer.len(), 0);
        next[..kept.len()].copy_from_slice(&buffer[kept.clone()]);
        buffer.truncate(kept.end);
        let full = Arc::new(std::mem::replace(buffer, next));
        self.0.push_back(full.clone());
        full
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_stays_as_it_is_for_as_long_as_it_is_held() {
        let mut lent = LentBuffers::default();
        let mut buffer = vec![0; 10];
        let mut held = Vec::new();
        for round in 0..=u8::MAX {
            let filled = 2 + usize::from(round) % 9;
            buffer[..filled].fill(round);
            let text = lent.give_out(&mut buffer, filled - 2..filled);
            assert_eq!((buffer.len(), &buffer[..2]), (10, &[round; 2][..]));
            held.extend((round % 7 == 0).then_some((text, vec![round; filled])));
        }
        assert!(held.iter().all(|(text, expected)| **text == *expected));
        assert!(lent.0.len() <= MOST_LENT);
    }
}
