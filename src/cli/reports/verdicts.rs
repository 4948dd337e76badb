//! The report of `umpire solve`: its rows, the answer files beside the inputs, and the totals.

use std::sync::Arc;
use std::time::Instant;

use crate::Verdict;
use crate::cli::console::{rate, say, with_excerpt};
use crate::cli::files::answers::AnswerFile;
use crate::cli::files::output::Output;
use crate::cli::flags::SolvingFlags;
use crate::cli::{Exit, Failure};
use crate::files::TestFiles;
use crate::files::WriteTarget;
use crate::game_core::Effort;
use crate::pipeline::{Event, Opened, Rejection};
use crate::results::{RowLayout, Solved, Summary, Tally, count_of, with_commas};

pub struct Report<'a> {
    tests: &'a TestFiles,
    layout: RowLayout,
    keep_going: bool,
    /// The answer file of each test. Empty if answer files are not written.
    answer_files: &'a [WriteTarget],
    /// Whether an existing answer file is replaced when it differs from the new answers.
    force: bool,
    /// The input whose events are arriving.
    file: Option<Arc<Opened>>,
    /// That input's answer file, if one is being written.
    answers: Option<AnswerFile>,
    pub totals: Totals,
}

impl<'a> Report<'a> {
    pub fn new(
        tests: &'a TestFiles,
        layout: RowLayout,
        keep_going: bool,
        answer_files: &'a [WriteTarget],
        force: bool,
    ) -> Self {
        Self { tests, layout, keep_going, answer_files, force, file: None, answers: None, totals: Totals::default() }
    }

    /// Handles the run's next event, by writing its rows and answers and adding to the totals.
    pub fn take(&mut self, event: Event<Solved>, output: &mut Output) -> Result<(), Failure> {
        match event {
            Event::Begin(file) => {
                self.answers = self.answer_files.get(file.index).map(AnswerFile::create).transpose()?;
                self.file = Some(file);
            }
            Event::Cases(solved) => {
                output.write_owned(solved.text)?;
                if let Some((bug, file)) = solved.bug.zip(self.file.as_ref()) {
                    let name = &self.tests.files[file.index].name;
                    return Err(
                        format!("{name}: {bug}; this is a bug in umpire, so please report it with that case").into()
                    );
                }
                self.totals.tally += solved.tally;
                self.totals.unlabelled += solved.unlabelled;
                self.totals.effort += solved.effort;
                self.totals.summary += solved.summary;
                if solved.tally.of(Verdict::Unknown) > 0 {
                    self.abandon_answers("a case is unknown");
                }
                self.answers.as_mut().map_or(Ok(()), |answers| answers.write(&solved.answers))?;
            }
            Event::Rejected(rejection) => self.reject(&rejection, output)?,
            Event::Warning(_) => {}
            Event::End { .. } => {
                self.file = None;
                if let Some(answers) = self.answers.take()
                    && let Some(conflict) = answers.finish(self.force)?
                {
                    say(format!("error: {conflict}"));
                    self.totals.has_errors = true;
                }
            }
        }
        Ok(())
    }

    fn reject(&mut self, rejection: &Rejection, output: &mut Output) -> Result<(), Failure> {
        let Some(error) = rejection.errors.first() else { return Ok(()) };
        say(with_excerpt(error));
        self.abandon_answers("the input has a fault");
        self.totals.has_errors = true;
        self.totals.is_incomplete |= !rejection.resumed;
        let Some((file, case)) = self.file.as_ref().zip(rejection.case) else { return Ok(()) };
        if !self.keep_going {
            say("stopped at this fault; --keep-going marks bad cases invalid and goes on");
            return Ok(());
        }
        if !rejection.resumed {
            let name = &self.tests.files[file.index].name;
            say(format!("{name}: stopped after case {case}: the start of the next case cannot be found for certain"));
        }
        self.totals.tally.invalid += 1;
        let place = error.line().zip(error.column()).map(|(line, column)| format!("line {line}, column {column}: "));
        let mut row = Vec::new();
        self.layout.write_invalid(file, case, &(place.unwrap_or_default() + error.cause()), &mut row);
        output.write(row)
    }

    fn abandon_answers(&mut self, reason: &str) {
        if let (Some(_), Some(file)) = (self.answers.take(), &self.file) {
            say(format!("{}: no answer file is written, because {reason}", self.tests.files[file.index].name));
        }
    }
}

#[derive(Default)]
pub struct Totals {
    pub tally: Tally,
    pub summary: Summary,
    /// The number of cases that have a verdict, but for which a label's search ran out of time.
    unlabelled: u64,
    effort: Effort,
    has_errors: bool,
    /// Whether an error kept some part of an input from being read.
    pub is_incomplete: bool,
}

impl Totals {
    /// The cases whose verdict or one of whose labels is unknown.
    pub fn unknown(&self) -> u64 {
        self.tally.of(Verdict::Unknown) + self.unlabelled
    }

    /// Prints how many cases are unknown or not fully labelled. A summary of the run follows under `--stats`. It also
    /// follows in a terminal or under `--progress plain`, unless errors left no case to count.
    pub fn sum_up(&self, solving: &SolvingFlags, is_verified: bool, with_stats: bool, start: Instant) {
        let (unknown, time) = (self.tally.of(Verdict::Unknown), start.elapsed());
        let limit = solving.solve_timeout.as_secs_f64();
        if unknown > 0 {
            let cases = count_of(unknown, "case");
            say(if is_verified {
                format!(
                    "{cases} not proved within {limit} s and the room for a proof; --solve-timeout and --cache-mb allow more"
                )
            } else {
                format!("{cases} not decided within {limit} s; --solve-timeout allows more")
            });
        }
        if self.unlabelled > 0 {
            let cases = count_of(self.unlabelled, "decided case");
            say(format!("{cases} not fully labelled within {limit} s; --solve-timeout allows more"));
        }
        let mut summary =
            format!("{} in {:.3} s, {}", self.tally, time.as_secs_f64(), rate(self.tally.total(), "case", time));
        if with_stats {
            let Effort { nodes, probes, hits, stores } = self.effort;
            let share = 100.0 * hits as f64 / probes.max(1) as f64;
            let (size, [hits, probes, stores]) = (solving.cache_mb, [hits, probes, stores].map(with_commas));
            summary += &format!(
                "; {}; cache of {size} MiB: {hits} hits in {probes} probes ({share:.1}%), {stores} stores",
                count_of(nodes, "node")
            );
        }
        if with_stats || solving.workers.progress.wants_summary() && (self.tally.total() > 0 || !self.has_errors) {
            say(summary);
        }
    }

    pub fn exit(&self) -> Exit {
        match self.unknown() {
            _ if self.has_errors => Exit::ERROR,
            0 => Exit::DONE,
            _ => Exit::UNKNOWN,
        }
    }
}
