//! A finished run, and the status that its ending earns.

use std::time::Duration;

use bstr::ByteSlice;

use super::limits::Limits;
use super::protocol::{Ending, Receipt};
use crate::grading::marking::status::Status;
use crate::storage::Spill;

/// The lines in which runtimes report a failed allocation, as (how the report starts, text later on its line). The
/// patterns are this specific because a program's own text, such as `out of memory`, proves nothing.
const OUT_OF_MEMORY: [(&str, &str); 12] = [
    // C++, with GNU's library and with LLVM's.
    ("terminate called after throwing", "std::bad_alloc"),
    ("libc++abi: terminating", "std::bad_alloc"),
    // Python and NumPy.
    ("MemoryError", ""),
    ("numpy.", "MemoryError: "),
    // Java, Kotlin and C#.
    ("", "java.lang.OutOfMemoryError"),
    ("", "System.OutOfMemoryException"),
    // Rust.
    ("memory allocation of ", " bytes failed"),
    // Go.
    ("fatal error: runtime: out of memory", ""),
    ("fatal error: out of memory", ""),
    // JavaScript.
    ("FATAL ERROR: ", " out of memory"),
    ("# Fatal ", " out of memory"),
    ("RangeError: Array buffer allocation failed", ""),
];
/// What programs print when the machine refuses them a resource. The last is gcc's report that the kernel killed one of
/// its processes.
const REFUSED: [&str; 5] = [
    "temporarily unavailable",
    "unable to create native thread",
    "Too many open files",
    "No space left",
    "Killed signal terminated program",
];
/// How much of an output that broke its limit is kept for the reports.
const KEPT_FLOOD_BYTES: usize = 64 << 10;

/// What the reports need of a run. One is kept for each submission that fails, so long texts are in the temporary file.
#[derive(Default)]
pub struct KeptRun {
    /// If the run crashed or broke a limit: the status that all its cases get, and what happened.
    pub failure: Option<(Status, String)>,
    pub output: Spill,
    pub errors: Spill,
}

/// A finished run.
#[derive(Clone, Debug, Default)]
pub struct Execution {
    /// If the run crashed or broke a limit: the status that all its cases get, and what happened.
    pub failure: Option<(Status, String)>,
    /// Whether other runs could have caused the failure. It then counts only if it recurs when the program runs alone.
    pub is_doubtful: bool,
    /// Its exit code, if it ended by itself.
    pub code: Option<i32>,
    /// Its CPU time.
    pub cpu: Duration,
    /// Its time on the clock.
    pub wall: Duration,
    /// Its peak memory in bytes.
    pub memory: u64,
    /// Its standard output, up to about the limit.
    pub output: Vec<u8>,
    /// The start and the end of its standard error.
    pub errors: Vec<u8>,
}

impl Execution {
    pub(super) fn new(
        Receipt { ending, cpu, wall, memory, .. }: Receipt,
        limits: Limits,
        output: Vec<u8>,
        errors: Vec<u8>,
    ) -> Self {
        let mut this = Self { cpu, wall, memory, output, errors, ..Self::default() };
        let crashed = |cause: String| this.lack_of_memory().unwrap_or((Status::RuntimeError, cause));
        let failure = match ending {
            Ending::Exited(0) => None,
            Ending::Exited(code) => Some(crashed(format!("exit code {code}"))),
            Ending::Killed(signal) => {
                let name = signal_hook::low_level::signal_name(signal)
                    .map_or_else(|| format!("signal {signal}"), str::to_owned);
                Some(crashed(format!("killed by {name}")))
            }
            Ending::OverCap(ref cause) => Some((Status::RuntimeError, cause.clone())),
            Ending::OverTimeLimit if cpu < limits.cpu => {
                Some((Status::TimeLimit, "still running at the wall-clock backstop".to_owned()))
            }
            Ending::OverTimeLimit => {
                Some((Status::TimeLimit, format!("over {} s of CPU time", limits.cpu.as_secs_f64())))
            }
            Ending::OverMemoryLimit => {
                Some((Status::MemoryLimit, format!("over {} MiB of memory", limits.memory >> 20)))
            }
            Ending::OverOutputLimit => {
                Some((Status::OutputLimit, format!("over {} MiB of output", limits.output >> 20)))
            }
        };
        // SIGKILL is how the kernel ends a process when the whole machine is out of memory.
        this.is_doubtful = matches!(ending, Ending::OverTimeLimit | Ending::Killed(libc::SIGKILL))
            || failure.is_some() && this.mentions(&REFUSED);
        this.code = if let Ending::Exited(code) = ending { Some(code) } else { None };
        Self { failure, ..this }
    }

    /// A stand-in for a build or a run that never started, with `message` as its standard error. Its `failure` is
    /// `None`.
    pub fn with_message(message: &str) -> Self {
        Self { errors: format!("{message}\n").into(), ..Self::default() }
    }

    /// What has to be kept of this run until the reports are written.
    pub fn keep(&self) -> KeptRun {
        let is_flood = matches!(self.failure, Some((Status::OutputLimit, _)));
        let output = self.output.get(..KEPT_FLOOD_BYTES).filter(|_| is_flood).unwrap_or(&self.output);
        KeptRun { failure: self.failure.clone(), output: Spill::on_disk(output), errors: Spill::on_disk(&self.errors) }
    }

    /// A failure for lack of memory, if the runtime has reported one and standard error has none of the [`REFUSED`]
    /// messages.
    pub fn lack_of_memory(&self) -> Option<(Status, String)> {
        // A report may follow the program's own text on a line that the program did not end.
        let is_report = |line: &[u8]| {
            OUT_OF_MEMORY.iter().any(|&(start, rest)| match line.find(start) {
                // `MemoryError` is short enough to be a word of the program's, but a traceback puts it first on its line.
                Some(1..) if start == "MemoryError" => false,
                found => found.is_some_and(|at| line[at..].contains_str(rest)),
            })
        };
        (self.errors.lines().any(is_report) && !self.mentions(&REFUSED))
            .then(|| (Status::MemoryLimit, "an allocation failed".to_owned()))
    }

    fn mentions(&self, signs: &[&str]) -> bool {
        signs.iter().any(|sign| self.errors.contains_str(sign))
    }

    /// The line of standard error that says most about a failure, escaped and cut short.
    pub fn main_error_line(&self) -> Option<String> {
        const SHOWN_BYTES: usize = 160;
        // Lines that start with `#` are skipped, because Go's compiler first prints `#` and the name of the package.
        let lines = || self.errors.lines().map(|line| line.trim()).filter(|line| !matches!(line, [] | [b'#', ..]));
        let signs = ["error", "Error", "ERROR", "Exception", "undefined reference", "multiple definition"];
        let is_error = |line: &&[u8]| !line.ends_with(b":") && signs.iter().any(|word| line.contains_str(word));
        // A traceback indents the source code that it quotes, and that may have such a word too.
        let mut unindented =
            self.errors.lines().filter(|line| !matches!(line, [b' ' | b'\t' | b'#', ..])).map(|line| line.trim());
        let line = unindented.find(is_error).or_else(|| lines().find(is_error)).or_else(|| lines().next())?;
        Some(crate::input::printable(&line[..line.len().min(SHOWN_BYTES)]))
    }
}
