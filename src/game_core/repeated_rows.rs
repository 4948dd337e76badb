//! Writes many rows quickly, where each row is one of a few texts, with or without a number in front.

/// Text is copied this many bytes at a time, because a copy of fixed size is much quicker than one of the text's own
/// length. The bytes that it writes past the text's end are overwritten by the next copy.
const BLOCK: usize = 32;

/// A text in whole blocks.
#[derive(Default)]
struct Padded {
    blocks: Vec<[u8; BLOCK]>,
    len: usize,
}

impl Padded {
    fn of(text: &[u8]) -> Self {
        let mut padded = Self::default();
        padded.replace_from(0, text);
        padded
    }

    /// Each of the texts, and the length of the longest.
    fn of_each(texts: &[impl AsRef<[u8]>]) -> (Vec<Self>, usize) {
        let padded: Vec<_> = texts.iter().map(|text| Self::of(text.as_ref())).collect();
        let longest = padded.iter().map(|text| text.len).max().unwrap_or(0);
        (padded, longest)
    }

    /// Keeps the first `start` bytes, and puts `text` after them.
    fn replace_from(&mut self, start: usize, text: &[u8]) {
        self.len = start + text.len();
        self.blocks.resize(self.len.div_ceil(BLOCK), [0; BLOCK]);
        self.blocks.as_flattened_mut()[start..self.len].copy_from_slice(text);
    }

    /// Writes the text at the offset `at`, and returns the offset of its end.
    #[inline(always)]
    fn write(&self, out: &mut [u8], at: usize) -> usize {
        for (index, block) in self.blocks.iter().enumerate() {
            out[at + index * BLOCK..][..BLOCK].copy_from_slice(block);
        }
        at + self.len
    }
}

/// Appends, for each choice, the text that the choice is the index of.
pub fn write_chosen(texts: &[impl AsRef<[u8]>], choices: impl ExactSizeIterator<Item = usize>, out: &mut Vec<u8>) {
    let (texts, longest) = Padded::of_each(texts);
    let start = out.len();
    out.resize(start + choices.len() * longest + BLOCK, 0);
    let end = choices.fold(start, |at, choice| texts[choice].write(out, at));
    out.truncate(end);
}

/// Appends a row for each choice: `head`, the row's number, and the tail that the choice is the index of. The numbers
/// count up from `first`.
pub fn write_numbered(
    head: &[u8],
    first: u64,
    tails: &[impl AsRef<[u8]>],
    choices: impl ExactSizeIterator<Item = usize>,
    out: &mut Vec<u8>,
) {
    let (tails, longest_tail) = Padded::of_each(tails);
    let mut digits = itoa::Buffer::new();
    let longest_row = head.len() + digits.format(first + choices.len() as u64).len() + longest_tail;
    let mut at = out.len();
    out.resize(at + choices.len() * longest_row + BLOCK, 0);
    // The head, and the number without its last digit. That changes only once in ten rows.
    let mut start = Padded::of(head);
    for (number, choice) in (first..).zip(choices) {
        if number >= 10 && (number % 10 == 0 || number == first) {
            start.replace_from(head.len(), digits.format(number / 10).as_bytes());
        }
        at = start.write(out, at);
        out[at] = b'0' + (number % 10) as u8;
        at = tails[choice].write(out, at + 1);
    }
    out.truncate(at);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn chosen_texts_are_as_if_joined(
            texts in prop::array::uniform3("[A-Z]{0,70}"),
            choices in prop::collection::vec(0..3_usize, 0..40),
        ) {
            let mut out = b"before".to_vec();
            write_chosen(&texts, choices.iter().copied(), &mut out);
            let rows: String = choices.into_iter().map(|at| texts[at].as_str()).collect();
            prop_assert_eq!(String::from_utf8(out).unwrap(), format!("before{rows}"));
        }

        #[test]
        fn rows_are_as_if_formatted_one_by_one(
            head in "[a-z]{0,70}",
            tails in prop::array::uniform3("[A-Z]{0,70}"),
            (power, below) in (0..19_u32, 0..30_u64),
            choices in prop::collection::vec(0..3_usize, 0..40),
        ) {
            let first = 10_u64.pow(power).saturating_sub(below);
            let mut out = b"before".to_vec();
            write_numbered(head.as_bytes(), first, &tails, choices.iter().copied(), &mut out);
            let rows: String = (first..).zip(choices).map(|(number, at)| format!("{head}{number}{}", tails[at])).collect();
            prop_assert_eq!(String::from_utf8(out).unwrap(), format!("before{rows}"));
        }
    }
}
