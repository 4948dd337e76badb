//! Grading as one call.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Messages;
use super::audit::paths_of;
use crate::api::Options;
use crate::grading::{self, GradeOptions, Graded, Grading, Origin, Request, Status};
use crate::input::Error;

/// Proof that this program can act as its own launcher.
///
/// Graded programs are started by a small helper process, the launcher, so that the grader's memory does not count as
/// theirs. [`grade`] gets that process by running the current executable again, with a special first argument.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Launcher;

impl Launcher {
    /// Call this first in `main`, before anything is printed and before any thread is started.
    ///
    /// If this process was started as a launcher, the call does the launcher's work and then exits. Otherwise it returns at
    /// once.
    pub fn set_up() -> Self {
        match grading::serve_if_launcher() {
            Some(code) => std::process::exit(code.into()),
            None => Self,
        }
    }
}

/// The result of [`grade`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gradebook {
    /// A grade for each submission, in the order of their origins.
    pub submissions: Vec<SubmissionGrade>,
    /// What the command would warn of, such as an answer file that disagrees with umpire.
    pub warnings: Vec<String>,
}

/// How one submission did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SubmissionGrade {
    /// The name of its file or folder, or its command. Control characters are escaped.
    pub name: String,
    /// The student's name, if the submission comes from a course site.
    pub student: Option<String>,
    /// The student's id on that site.
    pub student_id: Option<String>,
    /// The points earned, if [`GradeOptions::points`] has any and every group could be judged.
    pub points: Option<f64>,
    /// The status of the first case that it failed or, if it failed none, `Accepted` or `JudgeError`.
    pub status: Status,
    /// The number of cases that it passed.
    pub passed: u64,
    /// The number of cases in all the tests.
    pub total: u64,
    /// The file that the program starts in, by its path in the submission, if the submission is source code.
    pub entry: Option<String>,
    /// What went wrong first, in one line.
    pub reason: Option<String>,
    /// The names of the known mistakes that give the same wrong answers.
    pub misreadings: Vec<String>,
    /// How it did on each test file, in order.
    pub tests: Vec<TestGrade>,
}

/// How one submission did on one test file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TestGrade {
    /// The test file.
    pub path: PathBuf,
    /// The status of the first case that it failed or, if it failed none, `Accepted` or `JudgeError`.
    pub status: Status,
    /// The number of cases that it passed.
    pub passed: u64,
    /// The number of cases in the file.
    pub total: u64,
    /// The first case that it failed, from 1.
    pub first_failure: Option<u64>,
    /// The CPU time of its slowest run, if it ran.
    pub time: Option<Duration>,
    /// The peak memory of its largest run in bytes, if it ran.
    pub memory: Option<u64>,
}

/// Grades submissions on some tests, as `umpire grade` does. Each of `tests` is a file, or a folder to search for `.in` files.
///
/// [`Options::threads`] is also the number of programs that run at once. The process must not ignore `SIGCHLD`.
///
/// ```no_run
/// use umpire::tools::{GradeOptions, Launcher, Origin, grade};
///
/// fn main() -> Result<(), umpire::Error> {
///     let launcher = Launcher::set_up();
///     let class = [Origin::Class("class".into())];
///     let book = grade(launcher, &["tests"], &class, &GradeOptions::default(), &umpire::Options::default())?;
///     for submission in book.submissions {
///         println!("{} {}", submission.name, submission.status);
///     }
///     Ok(())
/// }
/// ```
///
/// # Errors
/// If a test is missing or not valid, if the machine cannot run programs fairly, or if the call is cancelled. A submission
/// that does not build or that crashes is not an error: it gets a [`Status`].
pub fn grade(
    _: Launcher,
    tests: &[impl AsRef<Path>],
    submissions: &[Origin],
    grading: &GradeOptions,
    options: &Options,
) -> Result<Gradebook, Error> {
    let engine = options.engine()?;
    let request = Request {
        tests: paths_of(tests)?,
        submissions: submissions.to_vec(),
        package: None,
        options: grading.clone(),
        secrets: Vec::new(),
        plan: options.plan_without_faults(),
        jobs: engine.threads(),
        keeps_cases: false,
    };
    let messages = Messages::default();
    let run = || -> io::Result<Vec<SubmissionGrade>> {
        let grading = Grading::prepare(request, engine.cancel(), &messages)?;
        let mut book = grading.run(&engine)?;
        grading.name_mistakes(&mut book, &engine)?;
        Ok(book.graded.iter().map(|graded| summary(&book, graded)).collect())
    };
    let submissions = run();
    // Work that is cut short fails in its own way, or not at all.
    engine.cancel().check()?;
    Ok(Gradebook { submissions: submissions.map_err(Error::from_io)?, warnings: messages.0.take() })
}

fn summary(book: &grading::Gradebook<'_>, graded: &Graded<'_>) -> SubmissionGrade {
    let tests = book.tests.files.iter().zip(&graded.grade.scores).map(|(test, score)| TestGrade {
        path: test.as_ref().to_owned(),
        status: score.status(),
        passed: score.passed,
        total: score.total,
        first_failure: score.first_failure.as_ref().map(|(case, _)| case + 1),
        time: score.usage.map(|(time, _)| time),
        memory: score.usage.map(|(_, bytes)| bytes),
    });
    let score = graded.grade.score();
    SubmissionGrade {
        name: graded.submission.name.clone(),
        status: score.status(),
        passed: score.passed,
        total: score.total,
        student: graded.submission.student.as_ref().map(|student| student.name.clone()),
        student_id: graded.submission.student.as_ref().map(|student| student.id.clone()),
        points: book.groups.earned(&graded.grade),
        entry: graded.entry().map(str::to_owned),
        reason: book.detail(graded),
        misreadings: graded.misreadings.clone(),
        tests: tests.collect(),
    }
}
