//! The gradebook as one page, with no script and nothing to fetch.

use std::collections::BTreeMap;
use std::io::{self, Read};

use bstr::ByteSlice;
use maud::{Markup, html};
use strum::VariantArray;

use crate::cli::reports::html::document;
use crate::grading::{Evidence, Gradebook, Graded, Marked, Status};
use crate::input::printable;
use crate::results::{Listed, count_of, with_commas};

/// How much of an output is shown.
const SHOWN_BYTES: usize = 2000;

pub fn page(book: &Gradebook<'_>) -> io::Result<String> {
    let (mut rows, mut panels) = (Vec::new(), Vec::new());
    let answers_groups = book.answers_groups()?;
    for (graded, group) in book.finished().zip(&answers_groups) {
        let is_shared = |_: &u64| answers_groups.iter().filter(|&other| other == group).count() > 1;
        rows.push(row(book, graded, group.filter(is_shared), &mut panels)?);
    }
    let has_points = !book.groups.all.is_empty();
    let is_used = |status: &&Status| {
        book.finished().flat_map(|graded| &graded.grade.scores).any(|score| score.status() == **status)
    };
    let body = html! {
        h1 { (book.tally()) }
        p {
            (count_of(book.solved.cases() as u64, "case")) " in " (count_of(book.tests.files.len() as u64, "test"))
            ". A bar is the slowest run against its time limit. Click a failure to see it."
        }
        p {
            @for status in Status::VARIANTS.iter().filter(is_used) {
                span.key { b.(tone(*status)) { (status.code()) } " " (status.meaning()) }
            }
        }
        table.grid {
            thead {
                @if has_points { (group_headings(book)) }
                tr {
                    th { "Submission" }
                    @if has_points { th.count { "Points of " (book.groups.total()) } }
                    th.count { "Passed" }
                    th.count title="Submissions with the same number gave the same answers on every case" { "Same answers" }
                    @for (test, name) in book.tests.files.iter().zip(short_names(book)) { th title=(test.name) { (name) } }
                }
            }
            tbody { @for row in rows { (row) } }
        }
        @for panel in panels { (panel) }
    };
    Ok(document("Grades", include_str!("page.css"), None, body))
}

/// A row of headings with each group's name and points, above its tests.
fn group_headings(book: &Gradebook<'_>) -> Markup {
    let groups: Vec<_> = (0..book.tests.files.len()).map(|test| book.groups.of(test)).collect();
    html! {
        tr {
            th colspan="4" {}
            @for tests in groups.chunk_by(|first, second| first == second) {
                @let (name, points) = &book.groups.all[tests[0]];
                th.group colspan=(tests.len()) { (name) " " small { (points) " points" } }
            }
        }
    }
}

/// The CSS class that colours a status.
fn tone(status: Status) -> &'static str {
    status.tone().into()
}

/// The tests' names without the folders that all the tests of their group share.
fn short_names<'a>(book: &'a Gradebook<'_>) -> impl Iterator<Item = &'a str> {
    let tests = || book.tests.files.iter().map(|test| test.name.as_str()).enumerate();
    tests().map(move |(test, name)| {
        let peers = || tests().filter(|(other, _)| book.groups.of(*other) == book.groups.of(test));
        let mut folders = name.rmatch_indices('/').map(|(end, _)| &name[..=end]);
        &name[folders.find(|folder| peers().all(|(_, peer)| peer.starts_with(folder))).map_or(0, str::len)..]
    })
}

/// A submission's row. The panels that open on a click on its cells are added to `panels`.
fn row(
    book: &Gradebook<'_>,
    graded: &Graded<'_>,
    answers_group: Option<u64>,
    panels: &mut Vec<Markup>,
) -> io::Result<Markup> {
    let (Graded { submission, grade, .. }, mut cells) = (graded, Vec::new());
    let mut panel_button = |title: String, face: Markup, content: Markup| {
        let id = format!("failure-{}", panels.len() + 1);
        panels.push(html! {
            div id=(id) popover { button popovertarget=(id) { "Close" } h2 { (title) } (content) }
        });
        html! { button popovertarget=(id) { (face) } }
    };
    let build_failure = grade.evidence.as_ref().filter(|evidence| evidence.input.is_none());
    if build_failure.is_some() || grade.toolchain_fault.is_some() {
        let face =
            html! { b { (grade.status().code()) } small { (grade.score().reason.as_deref().unwrap_or_default()) } };
        let face = match build_failure {
            Some(evidence) => panel_button(submission.name.clone(), face, excerpt(evidence.execution.errors.whole())?),
            None => html! { span { (face) } },
        };
        cells.push(html! { td.mark.whole.(tone(grade.status())) colspan=(grade.scores.len()) { (face) } });
    } else {
        let failures = failures(book, graded)?;
        for (test, score) in grade.scores.iter().enumerate() {
            let face = face(book, graded, test);
            let face = match failures.get(&test) {
                Some(cases) => {
                    let title = format!("{} on {}", submission.name, book.tests.files[test].name);
                    panel_button(title, face, panel(book, graded, test, cases)?)
                }
                None => html! { span { (face) } },
            };
            cells.push(html! { td.mark.(tone(score.status())) { (face) } });
        }
    }
    Ok(html! {
        tr {
            th scope="row" title=(submission.name) {
                @match &submission.student {
                    Some(student) => { bdi { (student.name) } @if student.id != student.name { " " small { (student.id) } } }
                    None => { (submission.name) }
                }
            }
            @if !book.groups.all.is_empty() {
                td.count { b { @if let Some(points) = book.groups.earned(grade) { (points) } @else { "?" } } }
            }
            td.count { (with_commas(grade.score().passed)) " / " (with_commas(grade.score().total)) }
            td.count { @if let Some(group) = answers_group { "#" (group) } }
            @for cell in cells { (cell) }
        }
        "\n"
    })
}

/// What a cell shows: the status, and the slowest run against the limit.
fn face(book: &Gradebook<'_>, graded: &Graded<'_>, test: usize) -> Markup {
    let score = &graded.grade.scores[test];
    html! {
        b { (score.status().code()) }
        @if let Some(((time, bytes), limit)) = score.usage.zip(book.time_limit(&graded.grade, test)) {
            @let seconds = time.as_secs_f64();
            small title=(format!("{seconds:.3} s of {limit} s, {} MiB", bytes >> 20)) { (format!("{seconds:.2} / {limit} s")) }
            span.track { span.used style=(format!("width:{:.0}%", (100.0 * seconds / limit).min(100.0))) {} }
        }
    }
}

/// The cases that a submission was run on and failed, by their test.
fn failures(book: &Gradebook<'_>, graded: &Graded<'_>) -> io::Result<BTreeMap<usize, Listed<Marked>>> {
    let mut failures = BTreeMap::<_, Listed<_>>::new();
    for marked in graded.grade.cases(&book.solved).take_while(|_| graded.grade.status().is_failure()) {
        let marked = marked?;
        if marked.mark.status.is_failure() && marked.mark.status != Status::Skipped {
            failures.entry(marked.test).or_default().push(marked);
        }
    }
    Ok(failures)
}

/// What opens on a click on a failed test: the first of its failed `cases` and, if the submission's first failed run
/// was on this test, the expected and actual output of that run.
fn panel(book: &Gradebook<'_>, graded: &Graded<'_>, test: usize, cases: &Listed<Marked>) -> io::Result<Markup> {
    let Graded { submission, grade, .. } = graded;
    let run = match &grade.evidence {
        Some(evidence @ Evidence { input: Some((place, cases)), execution }) if *place == test => html! {
            div.pair {
                div {
                    h3 { "Expected output, cases " (cases.start + 1) " to " (cases.end) }
                    (excerpt(book.solved.get(test).answers(cases.start..cases.end.min(cases.start + SHOWN_BYTES))?.whole())?)
                }
                div { h3 { "Actual output" } (excerpt(submission.output(evidence).open()?)?) }
            }
            @if execution.errors.len() > 0 { h3 { "Standard error" } (excerpt(execution.errors.whole())?) }
        },
        _ => html! {},
    };
    Ok(html! {
        p { (with_commas(cases.count)) " of " (count_of(grade.scores[test].total, "case")) " failed. " (book.diagnosis(graded).unwrap_or_default()) }
        @if let Some(reason) = &grade.scores[test].reason { p { "The first run that failed: " (reason) } }
        table {
            thead { tr { th { "Case" } th { "Status" } th { "Expected" } th { "Actual" } } }
            @for marked in &cases.first {
                tr {
                    td { (marked.case + 1) } td { (marked.mark.status.code()) } td { (marked.expected.phrase()) }
                    td { @if let Some(got) = marked.got() { (got) } @else { i { (marked.mark.status.meaning()) } } }
                }
            }
        }
        @if cases.count > cases.first.len() as u64 { p { "and " (with_commas(cases.count - cases.first.len() as u64)) " more" } }
        (run)
    })
}

/// The start of some output.
fn excerpt(text: impl Read) -> io::Result<Markup> {
    let mut start = Vec::new();
    text.take(SHOWN_BYTES as u64 + 1).read_to_end(&mut start)?;
    Ok(html! {
        pre {
            @for line in start.lines() { (printable(line.replace("\t", "    "))) "\n" }
            @if start.is_empty() { i { "nothing" } } @else if start.len() > SHOWN_BYTES { i { "and more" } }
        }
    })
}
