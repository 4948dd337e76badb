//! What `grade --expect` adds to the report.

use crate::cli::Exit;
use crate::grading::{Gradebook, Review, Suggestion};

/// The lines that close the report, and the exit code.
pub fn closing(book: &Gradebook<'_>, review: &Review) -> (String, Exit) {
    let mut text: String = review.breaches.iter().map(|breach| format!("Not as expected: {breach}.\n")).collect();
    let exit = if !review.breaches.is_empty() {
        Exit::FAILED
    } else if book.graded.iter().any(|graded| graded.grade.score().unjudged > 0) {
        Exit::UNKNOWN
    } else {
        text += "Every submission does what its folder says.\n";
        Exit::DONE
    };
    text.extend(review.warnings.iter().map(|warning| format!("Warning: {warning}.\n")));
    (text + &suggestion(book, &review.time_limit), exit)
}

/// The lines that suggest a time limit, or say why none is suggested.
fn suggestion(book: &Gradebook<'_>, suggestion: &Suggestion) -> String {
    match *suggestion {
        Suggestion::NoneAccepted => "No time limit is suggested, since no accepted submission runs.\n".to_owned(),
        Suggestion::TimedOut(run) => {
            format!("No time limit is suggested, since {}. Time it with a larger --time-limit.\n", run.describe(book))
        }
        Suggestion::Measured { in_time, too_slow, margins, limit } => {
            let mut text = format!("Slowest submission that must finish in time: {}.\n", in_time.describe(book));
            let mut demands = format!("at least {} times the slowest one's time", margins.over_accepted);
            if let Some(run) = too_slow {
                text += &format!("Fastest submission that must be too slow: {}.\n", run.describe(book));
                demands += &format!(", and at most the fastest one's divided by {}", margins.under_too_slow);
            }
            let step = margins.resolution.as_secs_f64();
            text + &match limit.map(|limit| limit.as_secs_f64()) {
                Some(limit) => {
                    format!("Suggested time limit: {limit} s, the least multiple of {step} s that is {demands}.\n")
                }
                None => format!("No multiple of {step} s is {demands}. Add a harder test.\n"),
            }
        }
    }
}
