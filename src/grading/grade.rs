//! How one submission did.

use std::io;
use std::ops::Range;

use super::marking::compare::Got;
use super::marking::marks::{Marks, Score};
use super::marking::status::{Mark, Status};
use super::process::execution::KeptRun;
use super::solved::SolvedTests;
use crate::game_core::Verdict;

/// The first run that a submission failed.
pub struct Evidence {
    /// The test's index, and the cases that were fed. `None` if the build failed.
    pub input: Option<(usize, Range<usize>)>,
    /// What the program did. A saved output has no run, so this is then empty.
    pub execution: KeptRun,
}

/// A submission's marks on all cases or, if grading was stopped, on the first ones.
#[derive(Default)]
pub struct Grade {
    marks: Marks,
    /// A score for each test that has been begun.
    pub scores: Vec<Score>,
    /// The first run that failed.
    pub evidence: Option<Evidence>,
    /// The factor by which the submission's time limit was multiplied, if it ran.
    pub time_factor: Option<f64>,
    /// What is wrong with the submission's compiler or runtime, if that kept it from being graded.
    pub toolchain_fault: Option<String>,
}

/// One case of one submission.
pub struct Marked {
    /// The test's index, and the case's index in that test.
    pub test: usize,
    pub case: usize,
    pub expected: Verdict,
    pub mark: Mark,
}

impl Marked {
    /// The submission's answer, if its output was read.
    pub fn got(&self) -> Option<&str> {
        self.mark.got.as_ref().map(Got::text).or((self.mark.status == Status::Accepted).then(|| self.expected.phrase()))
    }
}

impl Grade {
    /// The same status on every case, and on every test that has no cases.
    pub fn all(status: Status, solved: &SolvedTests, reason: &str) -> io::Result<Self> {
        let mut grade = Self::default();
        for (test_index, test) in solved.iter().enumerate() {
            let mut marks = Marks::all(status, test.len(), Some(reason.to_owned()));
            marks.score.blanket_status = Some(status);
            grade.add(test_index, marks)?;
        }
        Ok(grade)
    }

    /// `JE` on every case, for want of a toolchain that works.
    pub fn unjudged(solved: &SolvedTests, fault: String) -> io::Result<Self> {
        let grade = Self::all(Status::JudgeError, solved, &fault)?;
        Ok(Self { toolchain_fault: Some(fault), ..grade })
    }

    /// Adds the marks of the next cases, which belong to the test at `test_index`.
    pub fn add(&mut self, test_index: usize, marks: Marks) -> io::Result<()> {
        self.scores.resize_with(self.scores.len().max(test_index + 1), Score::default);
        self.scores[test_index].add(&marks.score);
        self.marks.append(marks)
    }

    /// Moves the marks out of memory, once all have been added.
    pub fn move_to_disk(&mut self) {
        self.marks.move_to_disk();
    }

    /// The score on all tests together.
    pub fn score(&self) -> &Score {
        &self.marks.score
    }

    pub fn status(&self) -> Status {
        self.score().status()
    }

    /// The first case that the submission failed: the test's index, the case's index in the test, and the mark.
    pub fn first_failure(&self) -> Option<(usize, usize, &Mark)> {
        let mut failures =
            self.scores.iter().enumerate().filter_map(|(test, score)| Some((test, score.first_failure.as_ref()?)));
        failures.next().map(|(test, (case, mark))| (test, *case as usize, mark))
    }

    /// Each mark, and how many cases in a row have it.
    pub fn stretches(&self) -> impl Iterator<Item = io::Result<(Mark, u64)>> {
        self.marks.stretches()
    }

    /// Each case that has a mark, in order.
    pub fn cases<'a>(&'a self, solved: &'a SolvedTests) -> impl Iterator<Item = io::Result<Marked>> {
        let verdicts = solved.iter().enumerate().flat_map(|(test_index, test)| {
            test.verdicts(0..test.len()).enumerate().map(move |(case, verdict)| (test_index, case, verdict))
        });
        verdicts
            .zip(self.marks.each())
            .map(|((test, case, expected), mark)| Ok(Marked { test, case, expected: expected?, mark: mark? }))
    }
}
