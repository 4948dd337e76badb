//! The note that a submission's author gets. It speaks of no other submission.

use std::io;

use super::rows::cells_of;
use crate::cli::reports::failure;
use crate::game_core::Context;
use crate::grading::{Example, Gradebook, Graded, Status};
use crate::results::{Cell, Screen, count_of, grouped};

const STOPPED_IN_EVERY_LANGUAGE: [&str; 3] = [
    "writing anywhere but in the folder that TMPDIR names, or to the submission's own files",
    "reading files that belong neither to the submission nor to the system",
    "network sockets",
];

/// `example` is what the files beside the note hold.
pub fn note(
    book: &Gradebook<'_>,
    graded: &Graded<'_>,
    example: Option<&Example>,
    context: &mut Context<'_>,
) -> io::Result<String> {
    let (Graded { submission, grade, .. }, score) = (graded, graded.grade.score());
    let mut text = format!(
        "Feedback for {}\n\n{}: {}. It passed {} of {}.\n",
        submission.name,
        score.status().code(),
        score.status().meaning(),
        grouped(score.passed),
        count_of(score.total, "case")
    );
    if let Some(entry) = graded.entry() {
        let verb = if graded.program().is_some() { "ran" } else { "was taken for the program" };
        text += &format!("The file that {verb} is {entry}.\n");
    }
    if score.status() == Status::CompileError {
        return Ok(text
            + &format!("\n{}\n\nfailure.err has the whole message.\n", score.reason.as_deref().unwrap_or_default()));
    } else if let Some(fault) = &grade.toolchain_fault {
        return Ok(text + &format!("\nOn the machine that graded it, {fault}.\n"));
    }
    let row = |(test, score)| {
        let [status, passed, total, seconds, mib, _] = cells_of(score);
        let limit = book.time_limit(grade, test).map(|limit| Cell::Real(limit, 3));
        vec![book.tests.files[test].name.as_str().into(), status, passed, total, seconds, limit.into(), mib]
    };
    let rows: Vec<Vec<_>> = grade.scores.iter().enumerate().map(row).collect();
    let header = ["test", "status", "passed", "total", "seconds", "limit", "MiB"];
    let shown = if grade.time_factor.is_some() { header.len() } else { 4 };
    let rows: Vec<_> = rows.iter().map(|row| row[..shown].to_vec()).collect();
    text += &format!("\n{}", Screen::default().table(&header[..shown], &rows));
    if let Some(stopped) = graded.stopped_by_confinement().filter(|_| score.status() == Status::RuntimeError) {
        text += "\nThe program ran confined. If it works on your machine, check whether it uses something that confinement stops:\n";
        let features = stopped.iter().map(String::as_str).chain(STOPPED_IN_EVERY_LANGUAGE);
        text.extend(features.map(|feature| format!("  - {feature}\n")));
    }

    let Some(((test, ..), example)) = grade.first_failure().zip(example) else { return Ok(text) };
    text += &format!("\nThe first failure: {}\n", book.detail(graded).unwrap_or_default());
    text.extend(book.diagnosis(graded).map(|sentence| sentence + "\n"));
    let game = book.solved.get(test).game();
    let files = "failure.ans has the right output, failure.out the program's, and failure.err its standard error.";
    Ok(text
        + &match example {
            Example::Shrunk(failed) => format!(
                "\nfailure.in is the smallest input found on which it fails in the same way: {}.\n  {}\n{files}\n{}",
                failure::size(game, &failed.records),
                failure::cause(failed)?,
                failure::explanation(game, &failed.records, failed.first, context)
            ),
            Example::Case(record) => format!(
                "\nfailure.in has that case alone, and failure.ans the right output.\n{}",
                failure::explanation(game, std::slice::from_ref(record), 0, context)
            ),
            Example::Run => format!(
                "\nfailure.in is the input of that run. The failure did not come again, so it may turn on chance, on\n\
             uninitialised memory or on the layout of the input.\n{files}\n"
            ),
        })
}
