//! Recognising an output that is byte for byte what umpire would write. Most right outputs are, and they need no parsing.

use std::io::{self, Read};
use std::ops::Range;

use rayon::prelude::*;

use super::compare::Reread;
use crate::grading::solved::SolvedTest;

/// This many cases are compared at a time.
const BLOCK_CASES: usize = 8 << 10;

/// Whether `output` is exactly our text for these cases. If this is called on a thread of an engine's pool, a long
/// output that can be read from any offset is compared in parallel.
///
/// An output that cannot be read gives false. The caller then parses the output, and meets the error there.
pub fn is_identical(output: &dyn Reread, test: SolvedTest<'_>, cases: Range<usize>) -> bool {
    let blocks = cases.len().div_ceil(BLOCK_CASES);
    let expected_text = |block: usize| {
        let skipped = block * BLOCK_CASES;
        let start = cases.start + skipped;
        test.answer_text(start..cases.end.min(start + BLOCK_CASES), skipped as u64 + 1)
    };
    let in_order = || {
        let mut reader = output.open()?;
        for block in 0..blocks {
            if !continues_with(&mut reader, &expected_text(block)?)? {
                return Ok(false);
            }
        }
        is_at_end(reader)
    };
    let in_parallel = || {
        // A block's offset depends on the lengths of all before it. Formatting twice is cheaper than holding the text.
        let lengths = (0..blocks).into_par_iter().map(|block| Ok(expected_text(block)?.len() as u64));
        let mut offsets = vec![0];
        for length in lengths.collect::<io::Result<Vec<_>>>()? {
            offsets.push(offsets[offsets.len() - 1] + length);
        }
        let matches = |block: usize| continues_with(output.open_at(offsets[block])?, &expected_text(block)?);
        Ok(is_at_end(output.open_at(offsets[blocks])?)?
            && (0..blocks).into_par_iter().all(|block| matches(block).unwrap_or(false)))
    };
    let is_parallel = blocks > 1 && rayon::current_thread_index().is_some() && output.open_at(0).is_ok();
    if is_parallel { in_parallel() } else { in_order() }.unwrap_or(false)
}

fn continues_with(mut reader: impl Read, expected: &[u8]) -> io::Result<bool> {
    let mut found = vec![0; expected.len()];
    reader.read_exact(&mut found).map(|()| found == expected)
}

fn is_at_end(mut reader: impl Read) -> io::Result<bool> {
    Ok(reader.read(&mut [0])? == 0)
}
