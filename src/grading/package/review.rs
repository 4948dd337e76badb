//! Whether each submission of a package does what its folder says, and what the time limit could be.

use std::io;
use std::time::Duration;

use super::expectation::{Expectation, Margins, SlowestRun};
use super::settings::PackageSettings;
use crate::grading::gradebook::{Gradebook, Graded};
use crate::grading::marking::status::Status;
use crate::grading::process::runner::{Runner, Workshop};
use crate::grading::rules::Rules;

pub struct Review {
    /// A sentence for each submission that does not do what its folder says.
    pub breaches: Vec<String>,
    pub time_limit: Suggestion,
}

/// What the submissions show of the time limit. A submission is given by its row in the gradebook.
pub enum Suggestion {
    /// An accepted submission ran out of time, so its real time is not known.
    AcceptedTimedOut,
    /// No accepted submission passes.
    NoneAccepted,
    Measured {
        /// The slowest run of any accepted submission.
        accepted: (usize, SlowestRun),
        /// Of the submissions that should be too slow, the fastest.
        too_slow: Option<(usize, SlowestRun)>,
        margins: Margins,
        /// `None` if no limit keeps both margins.
        limit: Option<Duration>,
    },
}

pub fn review(
    book: &Gradebook<'_>,
    expectations: &[Expectation],
    settings: &PackageSettings,
    workshop: &Workshop,
) -> io::Result<Review> {
    let mut breaches = Vec::new();
    let mut as_expected = Vec::new();
    for (row, (graded, &expectation)) in book.graded.iter().zip(expectations).enumerate() {
        let name = |test: usize| book.tests.files[test].name.clone();
        match expectation.breach(&graded.grade, &book.solved, settings.is_legacy, name)? {
            Some(breach) => breaches.push(format!("{} {breach}", graded.submission.name)),
            None => as_expected.push(row),
        }
    }
    let timed_out = |(graded, expectation): (&Graded<'_>, &Expectation)| {
        *expectation == Expectation::Accepted
            && graded.grade.scores.iter().any(|score| score.status() == Status::TimeLimit)
    };
    if book.graded.iter().zip(expectations).any(timed_out) {
        return Ok(Review { breaches, time_limit: Suggestion::AcceptedTimedOut });
    }
    let rows_of = |wanted| as_expected.iter().copied().filter(move |&row| expectations[row] == wanted);
    let accepted =
        rows_of(Expectation::Accepted).filter_map(|row| Some((row, SlowestRun::of(&book.graded[row].grade)?)));
    let Some(accepted) = accepted.max_by_key(|(_, run)| run.time) else {
        return Ok(Review { breaches, time_limit: Suggestion::NoneAccepted });
    };

    // A submission that was stopped at the limit is run again with more time, to see how slow it is.
    let margins = settings.margins;
    let now = book.rules.time_for(book.solved.get(accepted.1.test).game());
    let longest = now.max(margins.limit(accepted.1.time, None).unwrap_or(now)).mul_f64(margins.under_too_slow.max(2.0));
    let rules = Rules { time: Some(longest), ..book.rules };
    let mut too_slow = Vec::new();
    for row in rows_of(Expectation::TimeLimitExceeded) {
        let Some(program) = book.graded[row].program() else { continue };
        let run = SlowestRun::remeasured(
            &book.graded[row].grade,
            program,
            &book.solved,
            &rules,
            &mut Runner::start(workshop)?,
        )?;
        too_slow.extend(run.map(|run| (row, run)));
    }
    let too_slow = too_slow.into_iter().min_by_key(|(_, run)| run.time);
    let limit = margins.limit(accepted.1.time, too_slow.map(|(_, run)| run.time));
    Ok(Review { breaches, time_limit: Suggestion::Measured { accepted, too_slow, margins, limit } })
}
