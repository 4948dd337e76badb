//! Whether each submission of a package does what its folder says, and what the time limit could be.

use std::io;
use std::time::Duration;

use super::expectation::Expectation;
use super::settings::PackageSettings;
use super::timing::{Margins, SlowestRun};
use crate::grading::gradebook::Gradebook;
use crate::grading::process::runner::Workshop;

/// A submission that should finish in time, and does not, is run again with this many times the limit.
const PATIENCE: u32 = 10;

pub struct Review {
    /// A sentence for each fault that fails the package.
    pub breaches: Vec<String>,
    /// A sentence for each margin that the format asks for, but that the judges' tools only warn of.
    pub warnings: Vec<String>,
    pub time_limit: Suggestion,
}

/// What the submissions show of the time limit.
pub enum Suggestion {
    /// A submission that must finish ran out of time twice, so its real time is not known.
    TimedOut(SlowestRun),
    /// No accepted submission has a run to measure.
    NoneAccepted,
    Measured {
        /// Of the submissions that must finish in time, the slowest.
        in_time: SlowestRun,
        /// Of the submissions that must be too slow, the fastest.
        too_slow: Option<SlowestRun>,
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
    let mut review = Review { breaches: Vec::new(), warnings: Vec::new(), time_limit: Suggestion::NoneAccepted };
    if !expectations.contains(&Expectation::Accepted) {
        review.breaches.push("the package has no accepted submission".to_owned());
    }
    let mut too_slow_rows = Vec::new();
    for (row, (graded, &expectation)) in book.graded.iter().zip(expectations).enumerate() {
        let name = |test: usize| book.tests.files[test].name.clone();
        match expectation.breach(&graded.grade, &book.solved, settings.is_legacy, name)? {
            Some(breach) => review.breaches.push(format!("{} {breach}", graded.submission.name)),
            None if expectation == Expectation::TimeLimitExceeded => too_slow_rows.push(row),
            None => {}
        }
    }
    let Some(current_limit) = book.solved.games().into_iter().map(|game| book.rules.time_for(game)).max() else {
        return Ok(review);
    };

    let (mut accepted, mut failing) = (Vec::new(), Vec::new());
    for (row, &expectation) in expectations.iter().enumerate() {
        if expectation.bounds_limit_from_below(settings.is_legacy) {
            match SlowestRun::of(book, row, current_limit.saturating_mul(PATIENCE), workshop)? {
                Some(run) if run.was_cut => return Ok(Review { time_limit: Suggestion::TimedOut(run), ..review }),
                run if expectation == Expectation::Accepted => accepted.extend(run),
                run => failing.extend(run),
            }
        }
    }
    let slowest = accepted.iter().chain(&failing).max_by_key(|run| run.time);
    let Some(&in_time) = slowest.filter(|_| !accepted.is_empty()) else { return Ok(review) };

    let margins = settings.margins;
    let least_limit = margins.least_limit(in_time.time);
    let longer = current_limit.max(least_limit).mul_f64(margins.under_too_slow.max(2.0));
    let mut too_slow = Vec::new();
    for row in too_slow_rows {
        too_slow.extend(SlowestRun::of(book, row, longer, workshop)?);
    }

    if settings.fixes_time_limit {
        let seconds = current_limit.as_secs_f64();
        let too_near = |run: &SlowestRun| {
            let (took, factor) = (run.describe(book), margins.over_accepted);
            (!margins.is_above(current_limit, *run))
                .then(|| format!("{took}, and the limit of {seconds} s should be at least {factor} times that"))
        };
        review.breaches.extend(accepted.iter().filter_map(too_near));
        review.warnings.extend(failing.iter().filter_map(too_near));
        review.warnings.extend(too_slow.iter().filter(|run| !margins.is_below(current_limit, **run)).map(|run| {
            let (took, factor) = (run.describe(book), margins.under_too_slow);
            format!("{took}, and should take at least {factor} times the limit of {seconds} s")
        }));
    } else {
        review.breaches.extend(too_slow.iter().filter(|run| run.time <= least_limit).map(|run| {
            let (took, seconds) = (run.describe(book), least_limit.as_secs_f64());
            format!("{took}, which is within the limit of {seconds} s that a judge would work out")
        }));
    }

    let too_slow = too_slow.into_iter().min_by_key(|run| run.time);
    let limit = too_slow.is_none_or(|run| margins.is_below(least_limit, run)).then_some(least_limit);
    Ok(Review { time_limit: Suggestion::Measured { in_time, too_slow, margins, limit }, ..review })
}
