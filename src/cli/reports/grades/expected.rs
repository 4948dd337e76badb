//! What `grade --expect` adds to the report.

use std::io;
use std::time::Duration;

use super::book::{Gradebook, Graded};
use crate::cli::Exit;
use crate::cli::files::grading::problem::Problem;
use crate::grading::{Expectation, Rules, Status, Timed};

/// Whether each submission does what its folder says, and what the time limit could be. `remeasure` times the submission in
/// a place again, under a longer limit.
pub fn review(
    book: &Gradebook<'_>,
    expectations: &[Expectation],
    problem: &Problem,
    mut remeasure: impl FnMut(usize, &Rules) -> io::Result<Option<Timed>>,
) -> io::Result<(String, Exit)> {
    let (mut text, mut sound) = (String::new(), Vec::new());
    for (place, (graded, &expectation)) in book.graded.iter().zip(expectations).enumerate() {
        let name = |sheet: usize| book.tests.files[sheet].name.clone();
        match expectation.breach(&graded.grade, book.sheets, problem.is_legacy, name)? {
            Some(breach) => text += &format!("Not as expected: {} {breach}.\n", graded.submission.name),
            None => sound.push((place, graded, expectation)),
        }
    }
    let exit = if !text.is_empty() {
        Exit::FAILED
    } else if book.graded.iter().any(|graded| graded.grade.score().unjudged > 0) {
        Exit::UNKNOWN
    } else {
        text += "Every submission does what its folder says.\n";
        Exit::DONE
    };

    let those = |wanted| sound.iter().filter(move |(.., expectation)| *expectation == wanted);
    let accepted = those(Expectation::Accepted).filter_map(|&(_, graded, _)| Some((graded, Timed::of(&graded.grade)?)));
    let is_cut = |(graded, expectation): (&Graded<'_>, &Expectation)| {
        *expectation == Expectation::Accepted
            && graded.grade.scores.iter().any(|score| score.status() == Status::TimeLimit)
    };
    if book.graded.iter().zip(expectations).any(is_cut) {
        return Ok((
            text + "No time limit is suggested: time the accepted submissions with a larger --time-limit.\n",
            exit,
        ));
    }
    let Some(accepted) = accepted.max_by_key(|(_, timed)| timed.time) else {
        return Ok((text + "No time limit is suggested, since no accepted submission passes.\n", exit));
    };
    let margins = problem.margins;
    let now = book.rules.time_for(book.sheets.get(accepted.1.sheet).game());
    let longest = now.max(margins.limit(accepted.1.time, None).unwrap_or(now)).mul_f64(margins.under_too_slow.max(2.0));
    let mut too_slow = Vec::new();
    for &(place, graded, _) in those(Expectation::TimeLimitExceeded) {
        too_slow.extend(remeasure(place, &Rules { time: Some(longest), ..book.rules })?.map(|timed| (graded, timed)));
    }
    let too_slow = too_slow.into_iter().min_by_key(|(_, timed)| timed.time);
    let line = |title: &str, (graded, Timed { time, sheet, was_cut }): (&Graded<'_>, Timed)| {
        let (test, over) = (&book.tests.files[sheet].name, if was_cut { "over " } else { "" });
        format!("{title}: {test}, on which {} takes {over}{:.3} s.\n", graded.submission.name, time.as_secs_f64())
    };
    text += &line("Slowest test", accepted);
    text.extend(too_slow.map(|too_slow| line("Too slow by least", too_slow)));
    let (accepted, too_slow) = (accepted.1.time, too_slow.map(|(_, timed)| timed));
    text += &match margins.limit(accepted, too_slow.map(|timed| timed.time)) {
        Some(limit) => format!("Suggested time limit: {}\n", with_margins(limit, accepted, too_slow)),
        None => format!(
            "No time limit is {} times the one and {} times under the other; add a harder test.\n",
            margins.over_accepted, margins.under_too_slow
        ),
    };
    Ok((text, exit))
}

fn with_margins(limit: Duration, accepted: Duration, too_slow: Option<Timed>) -> String {
    let above = match too_slow {
        Some(Timed { time, was_cut, .. }) => {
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
