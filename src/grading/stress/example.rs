//! The failures that a submission's feedback shows, each with a small input.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::time::Duration;

use super::hint::Hint;
use super::killer_feed::KillerFeed;
use super::{Failed, Stress};
use crate::game_core::InputLayout;
use crate::grading::grade::Marked;
use crate::grading::gradebook::{Gradebook, Graded};
use crate::grading::marking::status::Status;
use crate::grading::process::runner::Runner;
use crate::pipeline::Engine;

/// After this long, shrinking a failure stops with the smallest input found so far.
const SHRINK_TIME: Duration = Duration::from_secs(10);
/// In a very long run, shrinking starts from only this many cases on each side of the failure.
const NEAR_CASES: usize = 500;
/// Feedback holds at most this many cases of a test, which may be secret.
pub const MAX_SHOWN_CASES: usize = 3;

/// One failure that a note describes.
pub struct Example {
    /// The case that failed.
    pub marked: Marked,
    /// The cases of the run that it was in.
    pub run: Range<usize>,
    pub input: ExampleInput,
}

pub enum ExampleInput {
    /// A few cases on which the program fails in the same way.
    Shrunk(Box<Failed>, Hint),
    /// The one case, for a saved output.
    Case(Vec<u8>),
    /// No input of at most [`MAX_SHOWN_CASES`] was found that shows the failure.
    TooLarge,
    /// A second run of the cases did not fail in the same way.
    NotRepeated,
}

/// What finding examples needs.
pub struct ExampleFinder<'a> {
    pub book: &'a Gradebook<'a>,
    pub engine: &'a Engine,
    /// The time that umpire's solver may spend on a case.
    pub timeout: Option<Duration>,
    /// A killer set for each game.
    pub killers: Vec<KillerFeed>,
}

impl ExampleFinder<'_> {
    /// For each points group, the first wrong answer or, if there is none, the first other failure of a run. The wrong
    /// answers come first, because a program has to be right before its speed matters.
    pub fn examples(&self, graded: &Graded<'_>, runner: &mut Runner<'_>) -> io::Result<Vec<Example>> {
        let is_wrong = |marked: &Marked| marked.mark.status == Status::WrongAnswer;
        let mut by_group = BTreeMap::new();
        for marked in graded.grade.cases(&self.book.solved).take_while(|_| graded.grade.status().is_failure()) {
            let marked = marked?;
            let group = self.book.groups.of(marked.test);
            let has_run = !matches!(marked.mark.status, Status::CompileError | Status::Skipped);
            let is_first = by_group.get(&group).is_none_or(|earlier| is_wrong(&marked) && !is_wrong(earlier));
            if marked.mark.status.is_failure() && has_run && is_first {
                by_group.insert(group, marked);
            }
        }
        let mut failures: Vec<_> = by_group.into_values().collect();
        failures.sort_by_key(|marked| !is_wrong(marked));
        failures.into_iter().map(|marked| self.example(graded, marked, runner)).collect()
    }

    fn example(&self, graded: &Graded<'_>, marked: Marked, runner: &mut Runner<'_>) -> io::Result<Example> {
        let (test, case) = (self.book.solved.get(marked.test), marked.case);
        let Some(program) = graded.program() else {
            let record = test.records(case..case + 1).next().transpose()?.unwrap_or_default();
            return Ok(Example { marked, run: 0..test.len(), input: ExampleInput::Case(record) });
        };
        let batch = test.batch_len(self.book.rules.batch);
        let start = case - case % batch;
        let run = start..test.len().min(start.saturating_add(batch));
        let near_cases = run.start.max(case.saturating_sub(NEAR_CASES))..run.end.min(case + NEAR_CASES);
        let records = test.records(near_cases).collect::<io::Result<Vec<_>>>()?;
        let game = test.game();
        let layout = if test.is_loose() { InputLayout::loosest(game) } else { InputLayout::Tidy };
        let (engine, timeout, rules) = (self.engine, self.timeout, self.book.rules);
        let mut stress = Stress { game, seed: 1, engine, timeout, program, rules, layout, runner };
        let Some(failed) = stress.attempt(&records)?.filter(|failed| failed.mark.status == marked.mark.status) else {
            return Ok(Example { marked, run, input: ExampleInput::NotRepeated });
        };
        let shrunk = stress.shrink(failed, SHRINK_TIME)?;
        if shrunk.records.len() > MAX_SHOWN_CASES {
            return Ok(Example { marked, run, input: ExampleInput::TooLarge });
        }
        let killers = self.killers.iter().find(|killers| killers.game().name() == game.name());
        let hint = killers.map(|killers| stress.hint(&records, &shrunk, killers)).transpose()?.unwrap_or_default();
        Ok(Example { marked, run, input: ExampleInput::Shrunk(Box::new(shrunk), hint) })
    }
}
