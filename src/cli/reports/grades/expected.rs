//! What `grade --expect` adds to the report.

use std::time::Duration;

use crate::cli::Exit;
use crate::grading::{Gradebook, Review, SlowestRun, Suggestion};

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
    (text + &suggestion(book, &review.time_limit), exit)
}

fn suggestion(book: &Gradebook<'_>, suggestion: &Suggestion) -> String {
    let &Suggestion::Measured { accepted, too_slow, margins, limit } = suggestion else {
        return match suggestion {
            Suggestion::NoneAccepted => "No time limit is suggested, since no accepted submission passes.\n",
            _ => "No time limit is suggested: time the accepted submissions with a larger --time-limit.\n",
        }
        .to_owned();
    };
    let line = |title: &str, (row, SlowestRun { time, test, was_cut }): (usize, SlowestRun)| {
        let (file, submission) = (&book.tests.files[test].name, &book.graded[row].submission.name);
        let over = if was_cut { "over " } else { "" };
        format!("{title}: {file}, on which {submission} takes {over}{:.3} s.\n", time.as_secs_f64())
    };
    let mut text = line("Slowest test", accepted);
    text.extend(too_slow.map(|too_slow| line("Too slow by least", too_slow)));
    text + &match limit {
        Some(limit) => {
            format!("Suggested time limit: {}\n", with_margins(limit, accepted.1.time, too_slow.map(|(_, run)| run)))
        }
        None => format!(
            "No time limit is {} times the one and {} times under the other; add a harder test.\n",
            margins.over_accepted, margins.under_too_slow
        ),
    }
}

fn with_margins(limit: Duration, accepted: Duration, too_slow: Option<SlowestRun>) -> String {
    let above = match too_slow {
        Some(SlowestRun { time, was_cut, .. }) => {
            format!(
                "too slow takes {}{:.1}x the limit",
                if was_cut { "over " } else { "" },
                time.div_duration_f64(limit)
            )
        }
        None => "no submission bounds it from above".to_owned(),
    };
    let below = limit.div_duration_f64(accepted.max(Duration::from_millis(1)));
    format!("{} s, which is {below:.1}x the slowest accepted run; {above}.", limit.as_secs_f64())
}
