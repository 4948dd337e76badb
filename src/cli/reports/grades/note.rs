//! The note that a submission's author gets. It speaks of no other submission.

use std::io;

use super::rows::cells_of;
use crate::cli::reports::{failure, html};
use crate::game_core::{Context, Detail};
use crate::grading::{
    Example, ExampleInput, Got, Gradebook, Graded, MAX_SHOWN_CASES, Marked, Note, Status, failure_stem, stray_cause,
};
use crate::results::{Cell, Screen, count_of, with_commas};

/// What confinement keeps every program from doing, whatever its language.
const STOPPED_IN_EVERY_LANGUAGE: [&str; 3] = [
    "writing anywhere but in the folder that TMPDIR names, or to the submission's own files",
    "reading files that belong neither to the submission nor to the system",
    "network sockets",
];

/// Makes a submission's note. `examples` are the failures to describe, and any inputs found for them are in files
/// beside the note. `context` is called once for each example, so that each has its own time limit for being explained.
pub fn note<'c>(
    book: &Gradebook<'_>,
    graded: &Graded<'_>,
    examples: &[Example],
    context: impl Fn() -> Context<'c>,
) -> io::Result<Note> {
    let mut note = Note { text: results(book, graded), pages: Vec::new() };
    for (index, example) in examples.iter().enumerate() {
        let (text, page) = describe(book, graded, example, &failure_stem(index), &mut context())?;
        note.text += &text;
        note.pages.push(page);
    }
    Ok(note)
}

/// The status, the points, and the result on each test.
fn results(book: &Gradebook<'_>, graded: &Graded<'_>) -> String {
    let (Graded { submission, grade, .. }, score) = (graded, graded.grade.score());
    let mut text = format!(
        "Feedback for {}\n\n{}: {}. It passed {} of {}.\n",
        submission.name,
        score.status().code(),
        score.status().meaning(),
        with_commas(score.passed),
        count_of(score.total, "case")
    );
    if let Some(points) = book.groups.earned(grade) {
        let group = |(group, (name, worth)): (usize, &(String, f64))| {
            format!("{name} {} of {worth}", book.groups.earned_in(group, grade).unwrap_or_default())
        };
        let groups: Vec<_> = book.groups.all.iter().enumerate().map(group).collect();
        text += &format!("It earns {points} of {} points: {}.\n", book.groups.total(), groups.join(", "));
        text += "A group earns its points only if all its cases pass.\n";
    }
    if let Some(entry) = graded.entry() {
        let verb = if graded.program().is_some() { "ran" } else { "was taken for the program" };
        text += &format!("The file that {verb} is {entry}.\n");
    }
    if score.status() == Status::CompileError {
        return text
            + &format!("\n{}\n\nfailure.err has the whole message.\n", score.reason.as_deref().unwrap_or_default());
    } else if let Some(fault) = &grade.toolchain_fault {
        return text + &format!("\nOn the machine that graded it, {fault}.\n");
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
    if grade.scores.iter().any(|score| score.status() == Status::Skipped) {
        text += "SKIP means that the test was not run, because several earlier runs had crashed or broken a limit.\n";
    }
    if score.unjudged > 0 {
        text += "JE means that the grader could not judge a case. That is not the program's fault.\n";
    }
    text
}

/// Describes one failure: what went wrong, what to do about it, and what the files whose names start with `stem` hold.
/// For a wrong verdict that can be explained, it also returns an HTML page. The page shows only a case of the example's
/// own input.
fn describe(
    book: &Gradebook<'_>,
    graded: &Graded<'_>,
    Example { marked, run, input }: &Example,
    stem: &str,
    context: &mut Context<'_>,
) -> io::Result<(String, Option<String>)> {
    let (test, file) = (book.solved.get(marked.test), &book.tests.files[marked.test].name);
    let group = book.groups.all.get(book.groups.of(marked.test)).map(|(name, _)| format!(" in the group {name}"));
    let (kind, what) = match marked.mark.status {
        Status::WrongAnswer => {
            ("wrong answer", format!("case {}: {}", marked.case + 1, marked.mark.difference_from(marked.expected)))
        }
        _ => {
            let reason = book.reason(&graded.grade, marked.test).unwrap_or_default();
            ("failure", format!("the run of cases {} to {}: {reason}", run.start + 1, run.end))
        }
    };
    let mut text = format!("\nThe first {kind}{}: {file}, {what}\n", group.unwrap_or_default());
    let is_layout_at_fault = matches!(input, ExampleInput::Shrunk(failed, _) if failed.needs_loose_layout);
    if !is_layout_at_fault {
        text += &advice(book, graded, marked);
    }
    let game = test.game();
    // The case with a wrong verdict, and its index in the input.
    let mut misjudged = None;
    match input {
        ExampleInput::Shrunk(failed, hint) => {
            text += &format!(
                "\n{stem}.in is the smallest input found on which the program fails in the same way: {}.\n  {}\
                 {stem}.ans has the right output, {stem}.out the program's, and {stem}.err its standard error.\n{}",
                failure::size(game, &failed.records),
                failure::cause(failed)?,
                failure::hint(game, "mistake", hint)
            );
            if failed.mark.is_wrong_verdict() && !is_layout_at_fault {
                misjudged = Some((&failed.records[failed.first], failed.first));
            }
        }
        ExampleInput::Case(record) => {
            let evidence = graded
                .grade
                .evidence
                .as_ref()
                .filter(|evidence| evidence.input.as_ref().is_some_and(|input| input.0 == marked.test));
            let stray =
                evidence.and_then(|evidence| stray_cause(test, run.clone(), graded.submission.output(evidence)));
            text.extend(stray.map(|cause| format!("In this output, {cause}.\n")));
            text += &format!("\n{stem}.in has that case alone, and {stem}.ans the right output.\n");
            if marked.mark.is_wrong_verdict() {
                misjudged = Some((record, 0));
            }
        }
        ExampleInput::TooLarge => {
            text += &format!(
                "\nNo input of at most {MAX_SHOWN_CASES} cases was found that shows this failure. Feedback never holds more cases of a\n\
                 test than that, so it holds none for this failure.\n"
            );
        }
        ExampleInput::NotRepeated => {
            text += "\nThe failure did not come again when the same cases were run once more, so no input is given. It may depend\n\
                     on chance, on a variable that is never initialised, or on the input's spaces and blank lines.\n";
        }
    }
    let Some((record, index)) = misjudged else { return Ok((text, None)) };
    let Ok(explained) = game.explain(record, &[], Detail::ForPage, context) else { return Ok((text, None)) };
    text += &failure::paragraph(game, index, &*explained);
    text += &format!("\n{stem}.html shows this in pictures. Open it in a browser.\n");
    let heading = format!("{stem}.in, case {}: {}", index + 1, explained.verdict());
    Ok((text, Some(html::explanation(&heading, &*explained))))
}

/// What to look for in a program that fails in this way.
fn advice(book: &Gradebook<'_>, graded: &Graded<'_>, marked: &Marked) -> String {
    let game = book.solved.get(marked.test).game();
    let mut text = match (marked.mark.status, &marked.mark.got) {
        (Status::WrongAnswer, Some(Got::Verdict(_))) => "The output has the right form, but the verdict is wrong.\n".to_owned(),
        (Status::WrongAnswer, Some(Got::Nothing)) => {
            "The output has no answer for this case. Check that the program reads every case, and prints a verdict for each.\n".to_owned()
        }
        (Status::WrongAnswer, _) => {
            let phrases: Vec<_> = game.verdicts().iter().map(|verdict| format!("`{verdict}`")).collect();
            format!(
                "The output is not in the statement's form. A verdict is one of {},\n\
                 with exactly that spelling and those capitals. Print no prompts, and send debug output to standard error.\n",
                phrases.join(", ")
            )
        }
        (Status::TimeLimit, _) => "The program took too long, so its answers were not read. Look for a loop that never ends, for a wait\n\
             for more input, and for work that is done again and again, which a table of results would save.\n"
            .to_owned(),
        (Status::MemoryLimit, _) => "The program used too much memory. Look for an array that is too large, a table that is never cleared\n\
             between cases, and recursion that never ends.\n"
            .to_owned(),
        (Status::OutputLimit, _) => "The program printed too much. Look for a loop that never ends, and take out the debug output.\n".to_owned(),
        _ => "The program crashed, or ended with an exit code other than 0. Look for an index that is out of range, for\n\
             reading past the end of the input, and for recursion that never ends.\n"
            .to_owned(),
    };
    if let Some(stopped) = graded.stopped_by_confinement().filter(|_| marked.mark.status == Status::RuntimeError) {
        text += "\nThe program ran confined. If it works on your machine, check whether it uses something that confinement stops:\n";
        let features = stopped.iter().map(String::as_str).chain(STOPPED_IN_EVERY_LANGUAGE);
        text.extend(features.map(|feature| format!("  - {feature}\n")));
    }
    text
}
