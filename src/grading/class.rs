//! Building and grading all the submissions.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::grade::{Evidence, Grade};
use super::grader::Grader;
use super::marking::marks::Marks;
use super::marking::status::Status;
use super::marking::words::Spacing;
use super::points::Groups;
use super::process::execution::{Execution, KeptRun};
use super::process::runner::Runner;
use super::rules::Rules;
use super::saved::Saved;
use super::solved::SolvedTests;
use super::submissions::compiler::Builder;
use super::submissions::entry::{Built, Unbuilt};
use super::submissions::program::Program;
use super::submissions::{Kind, Submission};
use crate::pipeline::{Engine, Progress};

/// A submission's saved outputs are marked this many at a time, to limit the memory that their [`Marks`] take.
const OUTPUTS_AT_ONCE: usize = 64;

/// The submissions of one grading, and the programs that are built from them. A submission's index is its *row*.
pub struct Class<'a> {
    submissions: &'a [Submission],
    grader: &'a Grader<'a>,
    builder: Builder<'a>,
    /// For each submission, in order, the result of its build. It is empty for a submission that is not source code.
    built: Vec<OnceLock<Built>>,
}

impl<'a> Class<'a> {
    pub fn new(submissions: &'a [Submission], grader: &'a Grader<'a>, builder: Builder<'a>) -> Self {
        Self { submissions, grader, builder, built: submissions.iter().map(|_| OnceLock::new()).collect() }
    }

    /// Builds the submissions that are source code. A build that other work on the machine may have disturbed is then
    /// repeated alone. `progress` counts the builds.
    pub fn build(&mut self, progress: &Progress) -> io::Result<()> {
        let sources = self.submissions.iter().enumerate().filter_map(|(row, one)| Some((row, one.source()?)));
        let sources: Vec<_> = sources.collect();
        progress.expected.store(sources.len() as u64, Relaxed);
        self.grader.each(sources.len(), |job, runner| {
            let (row, source) = sources[job];
            self.built[row].set(self.builder.build(source, runner)?).ok();
            progress.cases.fetch_add(1, Relaxed);
            Ok(())
        })?;
        for (row, source) in sources {
            if self.built[row].get().is_some_and(|built| built.is_doubtful) {
                self.built[row] = self.builder.build(source, &mut Runner::start(self.grader.workshop)?)?.into();
            }
        }
        Ok(())
    }

    /// The program to run for the submission in this row.
    fn program(&self, row: usize) -> Option<&Program> {
        match &self.submissions[row].kind {
            Kind::Command(program) => Some(program),
            _ => self.built[row].get()?.program.as_ref().ok(),
        }
    }

    /// A grade for each submission, in order. If grading fails, the error comes together with the results so far.
    pub fn grade(
        &self,
        solved: &SolvedTests,
        groups: &Groups,
        rules: &Rules,
        engine: &Engine,
        progress: &Progress,
    ) -> (Vec<Grade>, io::Result<()>) {
        let mut grades: Vec<_> = self.submissions.iter().map(|_| Grade::default()).collect();
        let (rows, programs): (Vec<_>, Vec<_>) =
            (0..grades.len()).filter_map(|row| Some((row, self.program(row)?))).unzip();
        progress.expected.store((grades.len() * solved.cases()) as u64, Relaxed);
        let mut grade_all = || {
            let without_program = grades.par_iter_mut().enumerate().filter(|(row, _)| self.program(*row).is_none());
            let graded = without_program.map(|(row, grade)| {
                self.grade_without_running(row, solved, rules.spacing, grade)?;
                progress.cases.fetch_add(solved.cases() as u64, Relaxed);
                Ok(())
            });
            // Of several errors, the first submission's is reported, whichever worker was quickest.
            engine.install(|| graded.reduce(|| Ok(()), io::Result::and))?;
            let (program_grades, run_result) = self.grader.grade(&programs, solved, groups, rules, progress);
            rows.iter().zip(program_grades).for_each(|(&row, grade)| grades[row] = grade);
            run_result.and_then(|()| self.check_toolchains(solved, &mut grades))
        };
        let result = grade_all();
        (grades, result)
    }

    /// For each submission, in order, the result of its build. It is empty for a submission that is not source code.
    pub fn into_built(self) -> Vec<Option<Built>> {
        self.built.into_iter().map(OnceLock::into_inner).collect()
    }

    /// Grades a submission that has no program: its answers were saved earlier, or it could not be built.
    fn grade_without_running(
        &self,
        row: usize,
        solved: &SolvedTests,
        spacing: Spacing,
        grade: &mut Grade,
    ) -> io::Result<()> {
        let unbuilt = self.built[row].get().and_then(|built| built.program.as_ref().err());
        let (reason, execution) = match (&self.submissions[row].kind, unbuilt) {
            (Kind::Saved(outputs), _) => return grade_saved(outputs, solved, spacing, grade),
            (Kind::Keyed(answers), _) => return answers.grade(solved).map(|graded| *grade = graded),
            (Kind::Unfit { reason, .. }, _) | (_, Some(Unbuilt::Unfit(reason))) => {
                (reason.clone(), Execution::with_message(reason))
            }
            (_, Some(Unbuilt::Failed(execution))) => {
                let reason = execution.main_error_line().or(execution.failure.clone().map(|(_, cause)| cause));
                (reason.unwrap_or_default(), execution.clone())
            }
            (_, Some(Unbuilt::MissingTool(tool))) => {
                *grade = Grade::unjudged(solved, format!("{tool} is not installed"))?;
                return Ok(());
            }
            (_, None) => return Ok(()),
        };
        *grade = Grade::all(Status::CompileError, solved, &reason)?;
        grade.evidence = Some(Evidence { input: None, execution: execution.keep() });
        Ok(())
    }

    /// If every submission in a language failed to build or crashed, tries a trivial program in that language. If that
    /// fails too, the toolchain is at fault, and the submissions become `JE`.
    fn check_toolchains(&self, solved: &SolvedTests, grades: &mut [Grade]) -> io::Result<()> {
        let graded = self.built.iter().zip(grades);
        let mut sources: Vec<_> =
            graded.filter_map(|(built, grade)| Some((&built.get()?.entry.as_ref()?.1, grade))).collect();
        sources.sort_by_key(|(language, _)| Arc::as_ptr(language));
        for group in sources.chunk_by_mut(|first, second| Arc::ptr_eq(first.0, second.0)) {
            if group.iter().all(|(_, grade)| matches!(grade.status(), Status::CompileError | Status::RuntimeError))
                && let Some(fault) =
                    self.builder.toolchain_fault(group[0].0, &mut Runner::start(self.grader.workshop)?)?
            {
                for (_, grade) in group {
                    **grade = Grade::unjudged(solved, fault.clone())?;
                }
            }
        }
        Ok(())
    }
}

/// Marks a submission's saved output for each test. A missing output counts as an empty one.
fn grade_saved(outputs: &[Option<Saved>], solved: &SolvedTests, spacing: Spacing, grade: &mut Grade) -> io::Result<()> {
    let mark_test = |test_index: usize| {
        let test = solved.get(test_index);
        match &outputs[test_index] {
            Some(output) => Marks::of(output, test, 0..test.len(), spacing),
            None => Marks::of(&Vec::new(), test, 0..test.len(), spacing),
        }
    };
    for start in (0..outputs.len()).step_by(OUTPUTS_AT_ONCE) {
        let test_indices = start..outputs.len().min(start + OUTPUTS_AT_ONCE);
        let marked: Vec<_> = test_indices.clone().into_par_iter().map(mark_test).collect();
        for (test_index, marks) in test_indices.zip(marked) {
            let marks = marks?;
            if grade.evidence.is_none() && marks.score.first_failure.is_some() {
                let input = Some((test_index, 0..solved.get(test_index).len()));
                grade.evidence = Some(Evidence { input, execution: KeptRun::default() });
            }
            grade.add(test_index, marks)?;
        }
    }
    grade.move_to_disk();
    Ok(())
}
