//! The limits and settings of grading, and running a program once under them.

use std::io;
use std::ops::Range;
use std::time::Duration;

use super::marking::marks::Marks;
use super::marking::words::Spacing;
use super::process::execution::Execution;
use super::process::limits::Limits;
use super::process::runner::Runner;
use super::sheets::Sheet;
use super::submissions::program::Program;
use crate::game_core::Game;

/// Without a stated limit, a run may write this many bytes, and [`OUTPUT_BYTES_PER_CASE`] more for each case.
const OUTPUT_BYTES: u64 = 8 << 20;
const OUTPUT_BYTES_PER_CASE: u64 = 64;

/// What a confined run may write to files.
const FILE_BYTES: u64 = 64 << 20;

/// The limits and settings of grading.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// CPU time for a run, if not the statement's. A language may multiply it.
    pub time: Option<Duration>,
    /// Whether a language may multiply the time limit.
    pub has_time_factors: bool,
    /// Whether programs are built and run with `ONLINE_JUDGE` defined.
    pub defines_online_judge: bool,
    /// Bytes of memory for a run.
    pub memory: u64,
    /// Bytes of output for a run.
    pub output: Option<u64>,
    /// Cases in a run. 0 is the whole file.
    pub batch: usize,
    /// Runs that may crash or break a limit before the rest are skipped. 0 never skips.
    pub max_failed_runs: usize,
    /// How output is split into words.
    pub spacing: Spacing,
}

impl Rules {
    /// The CPU time for a run, before a language multiplies it.
    pub fn time_for(&self, game: &dyn Game) -> Duration {
        self.time.unwrap_or(Duration::from_secs_f64(game.time_limit()))
    }

    /// The factor by which this program's language multiplies the time limit.
    pub fn time_factor(&self, program: &Program) -> f64 {
        if self.has_time_factors { program.time_factor } else { 1.0 }
    }

    /// Runs a program once on some cases of a sheet, and marks them.
    pub fn attempt(
        &self,
        program: &Program,
        sheet: Sheet<'_>,
        cases: Range<usize>,
        runner: &mut Runner<'_>,
    ) -> io::Result<(Marks, Execution)> {
        let output = self.output.unwrap_or(OUTPUT_BYTES + OUTPUT_BYTES_PER_CASE * cases.len() as u64);
        let limits = Limits {
            cpu: self.time_for(sheet.game()).mul_f64(self.time_factor(program)),
            memory: self.memory + program.extra_memory,
            output,
            files: FILE_BYTES,
        };
        let mut execution = runner.run(&program.launch, &sheet.input(cases.clone())?, limits)?;
        if let Some(cause) = program.never_started(&execution) {
            return Err(io::Error::other(cause));
        }
        let mut marks = Marks::default();
        if execution.failure.is_none() {
            marks = Marks::of(&execution.output, sheet, cases.clone(), self.spacing)?;
            if marks.score.first_failure.is_some() {
                runner.check_disk()?;
                // A Java thread that runs out of memory ends alone, and leaves the exit code 0.
                execution.failure = execution.lack_of_memory();
            }
        }
        if let Some((status, cause)) = &execution.failure {
            let telling = execution.telling_line().map(|line| format!(": {line}")).unwrap_or_default();
            marks = Marks::all(*status, cases.len(), Some(format!("{cause}{telling}")));
        }
        marks.score.usage = Some((execution.cpu, execution.memory));
        Ok((marks, execution))
    }
}
