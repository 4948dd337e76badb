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

/// A submission's saved outputs are marked this many at a time, which bounds the marks that are in memory.
const OUTPUTS_AT_ONCE: usize = 64;

/// The submissions of one grading, and the programs that are built from them.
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

    /// Builds the submissions that are source code. `progress` counts the builds.
    pub fn build(&mut self, progress: &Progress) -> io::Result<()> {
        let sources = self.submissions.iter().enumerate().filter_map(|(place, one)| Some((place, one.source()?)));
        let sources: Vec<_> = sources.collect();
        progress.expected.store(sources.len() as u64, Relaxed);
        self.grader.each(sources.len(), |index, runner| {
            let (place, source) = sources[index];
            self.built[place].set(self.builder.build(source, runner)?).ok();
            progress.cases.fetch_add(1, Relaxed);
            Ok(())
        })?;
        for (place, source) in sources {
            if self.built[place].get().is_some_and(|built| built.is_doubtful) {
                self.built[place] = self.builder.build(source, &mut Runner::start(self.grader.workshop)?)?.into();
            }
        }
        Ok(())
    }

    /// The program to run for the submission at this index.
    fn program(&self, place: usize) -> Option<&Program> {
        match &self.submissions[place].kind {
            Kind::Command(program) => Some(program),
            _ => self.built[place].get()?.program.as_ref().ok(),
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
        let (places, programs): (Vec<_>, Vec<_>) =
            (0..grades.len()).filter_map(|place| Some((place, self.program(place)?))).unzip();
        progress.expected.store((grades.len() * solved.cases()) as u64, Relaxed);
        let mut grade_all = || {
            let without_program = grades.par_iter_mut().enumerate().filter(|(place, _)| self.program(*place).is_none());
            let graded = without_program.map(|(place, grade)| {
                self.grade_without_running(place, solved, rules.spacing, grade)?;
                progress.cases.fetch_add(solved.cases() as u64, Relaxed);
                Ok(())
            });
            // Of several errors, the first submission's is reported, whichever worker was quickest.
            engine.install(|| graded.reduce(|| Ok(()), io::Result::and))?;
            let (ran, ended) = self.grader.grade(&programs, solved, groups, rules, progress);
            places.iter().zip(ran).for_each(|(&place, grade)| grades[place] = grade);
            ended.and_then(|()| self.check_toolchains(solved, &mut grades))
        };
        let ended = grade_all();
        (grades, ended)
    }

    /// For each submission, in order, the result of its build. It is empty for a submission that is not source code.
    pub fn into_built(self) -> Vec<Option<Built>> {
        self.built.into_iter().map(OnceLock::into_inner).collect()
    }

    fn grade_without_running(
        &self,
        place: usize,
        solved: &SolvedTests,
        spacing: Spacing,
        grade: &mut Grade,
    ) -> io::Result<()> {
        let unbuilt = self.built[place].get().and_then(|built| built.program.as_ref().err());
        let (reason, execution) = match (&self.submissions[place].kind, unbuilt) {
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

fn grade_saved(outputs: &[Option<Saved>], solved: &SolvedTests, spacing: Spacing, grade: &mut Grade) -> io::Result<()> {
    let mark = |place: usize| {
        let test = solved.get(place);
        match &outputs[place] {
            Some(output) => Marks::of(output, test, 0..test.len(), spacing),
            None => Marks::of(&Vec::new(), test, 0..test.len(), spacing),
        }
    };
    for start in (0..outputs.len()).step_by(OUTPUTS_AT_ONCE) {
        let places = start..outputs.len().min(start + OUTPUTS_AT_ONCE);
        let marked: Vec<_> = places.clone().into_par_iter().map(mark).collect();
        for (place, marks) in places.zip(marked) {
            let marks = marks?;
            if grade.evidence.is_none() && marks.score.first_failure.is_some() {
                let input = Some((place, 0..solved.get(place).len()));
                grade.evidence = Some(Evidence { input, execution: KeptRun::default() });
            }
            grade.add(place, marks)?;
        }
    }
    grade.move_to_disk();
    Ok(())
}
