//! Solving a whole input on a pool of threads.

use std::fmt;
use std::io::Read;

use super::options::Options;
use crate::game_core::{Cancel, Context, Verdict};
use crate::input::{Error, Source};
use crate::pipeline::{Event, FramedCase, Input, Job, Opened, Run, Worked};

/// The result of one case of an input.
///
/// With the feature `json`, serde reads and writes an outcome under the keys of the JSON Lines report, as in
/// `{"case":1,"verdict":"white","winning_move":3}`. The report's other keys are ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Outcome {
    /// The case's number, from 1.
    pub case: u64,
    /// Who wins.
    pub verdict: Verdict,
    /// In tic-tac-toe, the move that completes the first line, from 1.
    pub winning_move: Option<u32>,
}

struct Evaluate;

impl Job for Evaluate {
    type Item = Outcome;
    type Output = Vec<Outcome>;

    fn case(&self, case: &FramedCase<'_>, context: &mut Context<'_>) -> Option<Outcome> {
        context.details = true;
        let answer = case.file.game.solve(case.record, context)?;
        Some(Outcome { case: case.number, verdict: answer.verdict, winning_move: answer.winning_move.map(u32::from) })
    }

    fn finish(&self, _: &Opened, worked: Worked<Outcome>) -> (Vec<Outcome>, usize) {
        worked.into_items()
    }
}

/// Evaluates an input in the judge's format on a pool of threads, in constant memory.
///
/// # Errors
/// If the threads or the cache cannot be set up. Faults of the input come from the iterator.
pub fn evaluate(reader: impl Read + Send + 'static, options: &Options) -> Result<Evaluation, Error> {
    let engine = options.engine()?;
    let input = Input { name: None, source: Source::Reader(Box::new(reader)) };
    let run = Run::start(&engine, vec![input], options.plan(), Evaluate)?;
    Ok(Evaluation { run, cancel: engine.cancel().clone(), outcomes: Vec::new().into_iter(), warnings: Vec::new() })
}

/// The outcomes of an input's cases, in order. Dropping it stops the work.
///
/// A bad case gives one error, for the first of its faults. So does a fault outside the cases, or a reader that fails or
/// panics. An error is the last item, unless [`Options::keep_going`] is set.
///
/// After [`Options::cancel`] has been set, the next item is the last, and is an error of kind
/// [`Cancelled`](crate::ErrorKind::Cancelled). That holds even while the reader blocks. A panic on a worker thread is
/// raised again by `next`.
pub struct Evaluation {
    run: Run<Vec<Outcome>>,
    cancel: Cancel,
    outcomes: std::vec::IntoIter<Outcome>,
    warnings: Vec<Error>,
}

impl Evaluation {
    /// What has been tolerated so far: a skipped title, or a missing final `0`.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }
}

impl Iterator for Evaluation {
    type Item = Result<Outcome, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            // Outcomes that are left after a cancellation are dropped, and the run reports the error.
            if let Some(outcome) = self.outcomes.next()
                && !self.cancel.is_cancelled()
            {
                return Some(Ok(outcome));
            }
            match self.run.next()? {
                Event::Cases(outcomes) => self.outcomes = outcomes.into_iter(),
                Event::Warning(warning) => self.warnings.push(warning),
                Event::Rejected(rejection) => return rejection.errors.into_iter().next().map(Err),
                Event::Begin(_) | Event::End { .. } => {}
            }
        }
    }
}

impl fmt::Debug for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Evaluation").field("warnings", &self.warnings).finish_non_exhaustive()
    }
}
