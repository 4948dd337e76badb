//! Running a program once under the rules, and marking its output.

use std::io;
use std::ops::Range;

use super::program::Program;
use crate::grading::marking::marks::Marks;
use crate::grading::process::execution::Execution;
use crate::grading::process::limits::Limits;
use crate::grading::process::runner::Runner;
use crate::grading::rules::Rules;
use crate::grading::solved::SolvedTest;

/// Without a stated limit, a run may write this many bytes, and [`OUTPUT_BYTES_PER_CASE`] more for each case.
const OUTPUT_BYTES: u64 = 8 << 20;
const OUTPUT_BYTES_PER_CASE: u64 = 64;

/// How many bytes a confined run may write to files.
const FILE_BYTES: u64 = 64 << 20;

impl Rules {
    /// The factor by which this program's language multiplies the time limit.
    pub fn time_factor(&self, program: &Program) -> f64 {
        if self.has_time_factors { program.time_factor } else { 1.0 }
    }

    /// Runs a program once on some cases of a test, and marks them.
    pub fn attempt(
        &self,
        program: &Program,
        test: SolvedTest<'_>,
        cases: Range<usize>,
        runner: &mut Runner<'_>,
    ) -> io::Result<(Marks, Execution)> {
        let output = self.output.unwrap_or(OUTPUT_BYTES + OUTPUT_BYTES_PER_CASE * cases.len() as u64);
        let limits = Limits {
            cpu: self.time_for(test.game()).mul_f64(self.time_factor(program)),
            memory: self.memory + program.extra_memory,
            stack: self.memory + program.extra_memory,
            output,
            files: FILE_BYTES,
        };
        let mut execution = runner.run(&program.launch, &test.input(cases.clone())?, limits)?;
        if let Some(cause) = program.never_started(&execution) {
            return Err(io::Error::other(cause));
        }
        let mut marks = Marks::default();
        if execution.failure.is_none() {
            marks = Marks::of(&execution.output, test, cases.clone(), self.spacing)?;
            if marks.score.first_failure.is_some() {
                runner.check_disk()?;
                // A Java thread that runs out of memory ends without ending its process, so the exit code can still be
                // 0.
                execution.failure = execution.lack_of_memory();
            }
        }
        if let Some((status, cause)) = &execution.failure {
            let error_line = execution.main_error_line().map(|line| format!(": {line}")).unwrap_or_default();
            marks = Marks::all(*status, cases.len(), Some(format!("{cause}{error_line}")));
        }
        marks.score.usage = Some((execution.cpu, execution.memory));
        Ok((marks, execution))
    }
}
