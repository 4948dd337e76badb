//! Passing a stream's text to the workers without copying it, in buffers that are used again and again.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

/// At most this many lent buffers are tracked for reuse. At the limit, the oldest buffer is dropped from the list even
/// if a worker still holds it.
const MAX_LENT: usize = 64;

/// The buffers that have been given out, the oldest first.
#[derive(Default)]
pub(super) struct LentBuffers(VecDeque<Arc<Vec<u8>>>);

impl LentBuffers {
    /// Returns the bytes of `buffer` up to the end of `carry_over`. Afterwards `buffer` has its old length, and starts
    /// with the bytes of `carry_over`.
    pub(super) fn give_out(&mut self, buffer: &mut Vec<u8>, carry_over: Range<usize>) -> Arc<Vec<u8>> {
        // A short read, as from a pipe, is copied, so that a few bytes do not keep a whole buffer in use.
        if carry_over.end < buffer.len() / 2 {
            let copy = buffer[..carry_over.end].to_vec();
            buffer.copy_within(carry_over, 0);
            return Arc::new(copy);
        }
        let pops_oldest =
            self.0.len() >= MAX_LENT || self.0.front().is_some_and(|oldest| Arc::strong_count(oldest) == 1);
        let mut next = pops_oldest.then(|| Arc::into_inner(self.0.pop_front()?)).flatten().unwrap_or_default();
        next.resize(buffer.len(), 0);
        next[..carry_over.len()].copy_from_slice(&buffer[carry_over.clone()]);
        buffer.truncate(carry_over.end);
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
        assert!(lent.0.len() <= MAX_LENT);
    }
}
