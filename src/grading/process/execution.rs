//! A finished run, and the status that its ending earns.

use std::time::Duration;

use bstr::ByteSlice;

use super::limits::Limits;
use super::protocol::{Ending, Receipt};
use crate::grading::marking::status::Status;

/// What runtimes print when an allocation fails: C++, Python and Java, Rust, Go and JavaScript, C#.
const OUT_OF_MEMORY: [&str; 6] = [
    "std::bad_alloc",
    "MemoryError",
    "memory allocation of ",
    "out of memory",
    "allocation failed",
    "OutOfMemoryException",
];
/// What programs print when the machine refuses them something.
const REFUSED: [&str; 4] =
    ["temporarily unavailable", "unable to create native thread", "Too many open files", "No space left"];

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
    /// Its peak memory in bytes.
    pub memory: u64,
    /// Its standard output, up to about the limit.
    pub output: Vec<u8>,
    /// The start and the end of its standard error.
    pub errors: Vec<u8>,
}

impl Execution {
    pub(super) fn new(
        Receipt { ending, cpu, memory, .. }: Receipt,
        limits: Limits,
        output: Vec<u8>,
        errors: Vec<u8>,
    ) -> Self {
        let mut this = Self { cpu, memory, output, errors, ..Self::default() };
        let crashed = |cause: String| this.lack_of_memory().unwrap_or((Status::RuntimeError, cause));
        let failure = match ending {
            Ending::Exited(0) => None,
            Ending::Exited(code) => Some(crashed(format!("exit code {code}"))),
            Ending::Killed(signal) => {
                let name = signal_hook::low_level::signal_name(signal)
                    .map_or_else(|| format!("signal {signal}"), str::to_owned);
                Some(crashed(format!("killed by {name}")))
            }
            Ending::OverCap(ref cap) => Some((Status::RuntimeError, format!("over the cap of {cap}"))),
            Ending::TooSlow if cpu < limits.cpu => {
                Some((Status::TimeLimit, "still running at the wall-clock backstop".to_owned()))
            }
            Ending::TooSlow => Some((Status::TimeLimit, format!("over {} s of CPU time", limits.cpu.as_secs_f64()))),
            Ending::TooLarge => Some((Status::MemoryLimit, format!("over {} MiB of memory", limits.memory >> 20))),
            Ending::TooVerbose => Some((Status::OutputLimit, format!("over {} MiB of output", limits.output >> 20))),
        };
        // SIGKILL is how the kernel ends a process when the whole machine is out of memory.
        this.is_doubtful = matches!(ending, Ending::TooSlow | Ending::Killed(libc::SIGKILL))
            || failure.is_some() && this.mentions(&REFUSED);
        this.code = if let Ending::Exited(code) = ending { Some(code) } else { None };
        Self { failure, ..this }
    }

    /// A failed build or run that never started, with `message` in the place of its standard error.
    pub fn with_message(message: &str) -> Self {
        Self { errors: format!("{message}\n").into(), ..Self::default() }
    }

    /// A failure for lack of memory, if the runtime has reported one.
    pub fn lack_of_memory(&self) -> Option<(Status, String)> {
        (self.mentions(&OUT_OF_MEMORY) && !self.mentions(&REFUSED))
            .then(|| (Status::MemoryLimit, "an allocation failed".to_owned()))
    }

    fn mentions(&self, signs: &[&str]) -> bool {
        signs.iter().any(|sign| self.errors.contains_str(sign))
    }

    /// The line of standard error that says most about a failure, escaped and cut short.
    pub fn telling_line(&self) -> Option<String> {
        const SHOWN_BYTES: usize = 160;
        // Go starts with the name of the package, after a `#`.
        let lines = || self.errors.lines().map(|line| line.trim()).filter(|line| !matches!(line, [] | [b'#', ..]));
        let signs = ["error", "Error", "ERROR", "Exception", "undefined reference", "multiple definition"];
        let is_error = |line: &&[u8]| !line.ends_with(b":") && signs.iter().any(|word| line.contains_str(word));
        let line = lines().find(is_error).or_else(|| lines().next())?;
        Some(crate::input::printable(&line[..line.len().min(SHOWN_BYTES)]))
    }
}
