//! Naming the misreadings that explain a submission's wrong answers.

use std::time::Duration;

use rayon::prelude::*;

use crate::game::{Game, Misreadings, Preceding, Verdict};
use crate::grading::{Got, Mark, Sheet, Status};
use crate::pipeline::Engine;

/// One answer of the submission.
struct Answered<'a> {
    record: &'a [u8],
    before: Preceding,
    got: Verdict,
    is_right: bool,
}

/// Every misreading that gives the submission's answers on all cases, and every combination that does while no part
/// of it would, as in `horizontal-only+swapped-colours`. `marks` has a list for each sheet, made in runs of `batch`.
pub fn blame(
    sheets: &[Sheet],
    marks: &[Vec<Mark>],
    batch: usize,
    engine: &Engine,
    timeout: Option<Duration>,
) -> Vec<String> {
    let wrong_sheets = sheets.iter().zip(marks).filter(|(_, marks)| marks.iter().any(|mark| mark.status.is_failure()));
    let Some(game) = wrong_sheets.map(|(sheet, _)| sheet.game).next() else { return Vec::new() };
    let mut answers = Vec::new();
    for (sheet, marks) in sheets.iter().zip(marks) {
        for ((record, before), mark) in sheet.records.iter().zip(sheet.preceding(batch)).zip(marks) {
            match (&mark.got, mark.status) {
                (_, Status::JudgeError) => {}
                (Some(Got::Verdict(got)), status) if sheet.game.name() == game.name() => {
                    answers.push(Answered { record, before, got: *got, is_right: status == Status::Accepted });
                }
                (_, Status::Accepted) => {}
                _ => return Vec::new(),
            }
        }
    }
    // A misreading that is not the one nearly always differs on the first wrong answers.
    answers.sort_by_key(|answer| answer.is_right);
    let explains = |which: Misreadings| {
        let agrees = |answer: &Answered<'_>| {
            game.misread(answer.record, which, answer.before, &mut engine.context(timeout)) == Some(answer.got)
        };
        agrees(&answers[0]) && engine.install(|| answers.par_iter().all(agrees))
    };
    let mut found: Vec<Misreadings> = Vec::new();
    for which in candidates(game) {
        if !found.iter().any(|part| part.0 & which.0 == part.0) && explains(which) {
            found.push(which);
        }
    }
    let name =
        |which: Misreadings| which.indices().map(|index| game.misreadings()[index].name).collect::<Vec<_>>().join("+");
    found.into_iter().map(name).collect()
}

/// The smaller sets come first.
fn candidates(game: &dyn Game) -> Vec<Misreadings> {
    let sets = (1..1_u32 << game.misreadings().len()).filter(|set| game.misreadings_combine() || set.is_power_of_two());
    let mut sets: Vec<_> = sets.map(Misreadings).collect();
    sets.sort_by_key(|set| set.0.count_ones());
    sets
}
