//! Reading the records of a test without solving them.

use crate::game_core::Context;
use crate::pipeline::{FramedCase, Job, Opened, Worked};

/// The job that returns a copy of each record that obeys the rules.
pub struct CopyRecords;

impl Job for CopyRecords {
    type Item = Vec<u8>;
    type Output = Vec<Vec<u8>>;

    fn case(&self, case: &FramedCase<'_>, _: &mut Context<'_>) -> Option<Vec<u8>> {
        case.file.game.is_sound(case.record).then(|| case.record.to_vec())
    }

    fn finish(&self, _: &Opened, worked: Worked<Vec<u8>>) -> (Vec<Vec<u8>>, usize) {
        let bytes = worked.items.iter().map(|record| record.len() + size_of_val(record)).sum();
        (worked.items, bytes)
    }
}
