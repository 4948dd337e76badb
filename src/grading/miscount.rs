//! Warning of saved answers that are too few or too many, and of unknown verdicts in a table of answers. In a plain
//! output, one missing answer can shift all that follow.

use std::cell::Cell;
use std::io;

use super::gradebook::{Gradebook, Graded};
use super::marking::compare::{Got, Reread};
use super::marking::grouping::{Vocabulary, count_phrases, one_per_line};
use super::marking::words::{Spacing, Words};
use super::solved::SolvedTest;
use super::submissions::Kind;
use crate::files::Observer;
use crate::input::show;
use crate::results::{count_of, with_commas};

pub fn warn_of_miscounts(book: &Gradebook<'_>, observer: &dyn Observer) -> io::Result<()> {
    for Graded { submission, grade, .. } in book.finished().filter(|graded| graded.submission.is_saved()) {
        let (mut unanswered, mut malformed, mut first_malformed) = (0, 0, None);
        for stretch in grade.stretches() {
            let (mark, times) = stretch?;
            match mark.got {
                Some(Got::Nothing) => unanswered += times,
                Some(Got::Text(text)) => {
                    malformed += times;
                    first_malformed.get_or_insert(text);
                }
                _ => {}
            }
        }
        match &submission.kind {
            Kind::Keyed(_) => {
                let name = &submission.name;
                let share = |count: u64| format!("{} of {}", with_commas(count), count_of(grade.score().total, "case"));
                if unanswered > 0 {
                    observer.warn(format!("{name} has no verdict for {}", share(unanswered)));
                }
                if let Some(text) = first_malformed {
                    observer.warn(format!("{name} has an unknown verdict, such as `{text}`, for {}", share(malformed)));
                }
            }
            // An output with a verdict for each case and nothing else is not read again.
            Kind::Saved(outputs) if unanswered + malformed > 0 => {
                for (index, output) in outputs.iter().enumerate() {
                    let test = book.solved.get(index);
                    if let Some(output) = output.as_ref().filter(|_| grade.scores[index].first_failure.is_some())
                        && let Some(count) = wrong_count(output, test)?
                    {
                        let (answers, cases) = (count_of(count as u64, "answer"), count_of(test.len() as u64, "case"));
                        let test = &book.tests.files[index].name;
                        observer.warn(format!("{} has {answers}, but {test} has {cases}", show(&output.path)));
                    }
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// The number of answers in an output, unless some way of counting them gives one for each case.
fn wrong_count(output: &dyn Reread, test: SolvedTest<'_>) -> io::Result<Option<usize>> {
    let (vocabulary, read_error) = (Vocabulary::of(test.game()), Cell::new(None));
    let pieces = || output.open().map(|text| vocabulary.pieces(Words::new(text, Spacing::Any, &read_error)));
    let count = vocabulary.answers(one_per_line(pieces()?, 1)).count();
    let fits = count == test.len()
        || count_phrases(pieces()?) == test.len()
        || vocabulary.answers(pieces()?).count() == test.len();
    read_error.take().map_or(Ok((!fits).then_some(count)), Err)
}
