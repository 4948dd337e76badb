//! Building and grading all the submissions.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::grader::{Evidence, Grade, Grader, Rules};
use super::marking::status::{Status, mark};
use super::process::confinement::policy::Policy;
use super::process::execution::Execution;
use super::process::runner::Runner;
use super::sheet::Sheet;
use super::submissions::build::{Builder, Built};
use super::submissions::{Kind, Submission, read_output};
use crate::pipeline::Progress;

/// A grade for each submission, in order.
pub fn grade_all(
    submissions: &[Submission],
    sheets: &[Sheet],
    rules: &Rules,
    grader: &Grader<'_>,
    policy: Option<&Policy>,
    progress: &Progress,
) -> io::Result<Vec<Grade>> {
    let builder = Builder { workshop: grader.workshop, policy, memory: rules.memory };
    let build = |index: usize, runner: &mut Runner<'_>| match &submissions[index].kind {
        Kind::Source(path, language) => builder.build(path, language, runner).map(Some),
        _ => Ok(None),
    };
    let mut built = grader.each(submissions.len(), build)?;
    for (index, built) in built.iter_mut().enumerate() {
        if matches!(built, Some(Err(execution)) if execution.is_doubtful) {
            *built = build(index, &mut Runner::start(grader.workshop)?)?;
        }
    }
    let programs = submissions.iter().zip(&built).filter_map(|pair| match pair {
        (Submission { kind: Kind::Command(program), .. }, _) | (_, Some(Ok(program))) => Some(program),
        _ => None,
    });
    let programs: Vec<_> = programs.collect();
    let cases: usize = sheets.iter().map(|sheet| sheet.records.len()).sum();
    progress.expected.store((programs.len() * cases) as u64, Relaxed);
    let mut runs = grader.grade(&programs, sheets, rules, progress)?.into_iter();
    let grade = |(submission, built): (&Submission, &Option<Built>)| match (&submission.kind, built) {
        (Kind::Saved(paths), _) => grade_saved(paths, sheets, rules.exact),
        (_, Some(Err(execution))) => {
            let marks = sheets.iter().map(|sheet| vec![Status::CompileError.into(); sheet.records.len()]).collect();
            Ok(Grade { marks, usage: None, evidence: Some(Evidence { input: None, execution: execution.clone() }) })
        }
        _ => Ok(runs.next().unwrap_or_default()),
    };
    let grades: Vec<_> = submissions.iter().zip(&built).map(grade).collect::<Result<_, _>>()?;
    check_toolchains(submissions, &grades, &builder).map(|()| grades)
}

/// Makes sure that a language in which nothing has built and run can work at all.
fn check_toolchains(submissions: &[Submission], grades: &[Grade], builder: &Builder<'_>) -> io::Result<()> {
    let mut sources: Vec<_> = submissions
        .iter()
        .zip(grades)
        .filter_map(|(submission, grade)| match &submission.kind {
            Kind::Source(_, language) => Some((language, grade.status())),
            _ => None,
        })
        .collect();
    sources.sort_by_key(|(language, _)| Arc::as_ptr(language));
    for group in sources.chunk_by(|first, second| Arc::ptr_eq(first.0, second.0)) {
        if group.iter().all(|(_, status)| matches!(status, Status::CompileError | Status::RuntimeError)) {
            builder.check_toolchain(group[0].0, &mut Runner::start(builder.workshop)?)?;
        }
    }
    Ok(())
}

fn grade_saved(paths: &[Option<PathBuf>], sheets: &[Sheet], exact: bool) -> io::Result<Grade> {
    let mut grade = Grade::default();
    for (place, (path, sheet)) in paths.iter().zip(sheets).enumerate() {
        let output = path.as_deref().map(read_output).transpose()?.unwrap_or_default();
        let marks = mark(sheet.game, &sheet.verdicts, &output, exact);
        if grade.evidence.is_none() && marks.iter().any(|mark| mark.status.is_failure()) {
            let execution = Execution { output, ..Execution::default() };
            grade.evidence = Some(Evidence { input: Some((place, 0..marks.len())), execution });
        }
        grade.marks.push(marks);
    }
    Ok(grade)
}
