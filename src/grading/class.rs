//! Building and grading all the submissions.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use super::grader::{Evidence, Grade, Grader, Rules};
use super::marking::status::{Status, mark};
use super::process::runner::Execution;
use super::sheet::Sheet;
use super::submissions::program::Program;
use super::submissions::{Kind, Submission, read_output};
use crate::input::failed_to;
use crate::pipeline::Progress;

/// A grade for each submission, in order.
pub fn grade_all(
    submissions: &[Submission],
    sheets: &[Sheet],
    rules: &Rules,
    grader: &Grader<'_>,
    progress: &Progress,
) -> io::Result<Vec<Grade>> {
    let built = grader.each(submissions.len(), |index, runner| match &submissions[index].kind {
        Kind::Source(path, language) => {
            Program::build(path, *language, rules.memory, runner).map(Some).map_err(failed_to("build", path))
        }
        _ => Ok(None),
    })?;
    let programs = submissions.iter().zip(&built).filter_map(|pair| match pair {
        (Submission { kind: Kind::Command(program), .. }, _) | (_, Some(Ok(program))) => Some(program),
        _ => None,
    });
    let programs: Vec<_> = programs.collect();
    let cases: usize = sheets.iter().map(|sheet| sheet.records.len()).sum();
    progress.expected.store((programs.len() * cases) as u64, Relaxed);
    let mut runs = grader.grade(&programs, sheets, rules, progress)?.into_iter();
    let grade =
        |(submission, built): (&Submission, &Option<Result<Program, Execution>>)| match (&submission.kind, built) {
            (Kind::Saved(paths), _) => grade_saved(paths, sheets, rules.exact),
            (_, Some(Err(execution))) => {
                let marks = sheets.iter().map(|sheet| vec![Status::CompileError.into(); sheet.records.len()]).collect();
                Ok(Grade { marks, usage: None, evidence: Some(Evidence { input: None, execution: execution.clone() }) })
            }
            _ => Ok(runs.next().unwrap_or_default()),
        };
    submissions.iter().zip(&built).map(grade).collect()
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
