//! The grader's end of a [launcher](super::launcher).

use std::ffi::OsString;
use std::fs;
use std::io::{
    BufRead, BufReader, Write, {self},
};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use tempfile::TempDir;

use super::launcher::{ERRORS, Ending, INPUT, Limits, OUTPUT, Order, Receipt};
use crate::grading::Status;

/// How often a wait for a run looks whether it should be given up.
const PATIENCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };

/// How to start a launcher.
pub struct Launcher {
    /// A command that calls [`serve`](super::launcher::serve) with its last argument, which is added to these.
    pub words: Vec<OsString>,
    /// Whether to give up the run in hand, as on Ctrl-C. The run then fails with [`io::ErrorKind::Interrupted`].
    pub is_cancelled: fn() -> bool,
}

/// Makes one run at a time. Dropping it ends the run in hand.
pub struct Runner {
    launcher: Child,
    receipts: BufReader<ChildStdout>,
    is_cancelled: fn() -> bool,
    folder: TempDir,
}

/// A finished run.
#[derive(Clone, Debug, Default)]
pub struct Execution {
    /// The status of all its cases and what happened, if it crashed or broke a limit.
    pub failure: Option<(Status, String)>,
    /// Whether the system or the shell could not start the command.
    pub never_started: bool,
    /// Its CPU time.
    pub cpu: Duration,
    /// Its peak memory in bytes.
    pub memory: u64,
    /// Its standard output, up to the limit.
    pub output: Vec<u8>,
    /// The start of its standard error.
    pub errors: Vec<u8>,
}

impl Runner {
    /// Starts a launcher. It has a process group of its own, so that it outlives a Ctrl-C and clears up.
    pub fn start(how: &Launcher) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("umpire-").tempdir()?;
        let mut command = Command::new(&how.words[0]);
        command.args(&how.words[1..]).arg(folder.path()).process_group(0).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut launcher = command.spawn()?;
        let receipts = BufReader::new(launcher.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(Self { launcher, receipts, is_cancelled: how.is_cancelled, folder })
    }

    /// Runs a command, in `folder` if one is given.
    pub fn run(
        &mut self,
        words: &[OsString],
        folder: Option<&Path>,
        input: &[u8],
        limits: Limits,
    ) -> io::Result<Execution> {
        // Some file systems flush a file that is truncated and written again, so each run gets new ones.
        for name in [INPUT, OUTPUT, ERRORS] {
            fs::remove_file(self.folder.path().join(name)).ok();
        }
        fs::write(self.folder.path().join(INPUT), input)?;
        let order = Order { words: words.to_vec(), folder: folder.map(Into::into), limits };
        let orders = self.launcher.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        orders.write_all(format!("{}\n", serde_json::to_string(&order)?).as_bytes())?;
        loop {
            if (self.is_cancelled)() {
                return Err(io::ErrorKind::Interrupted.into());
            } else if poll(&mut [PollFd::new(self.receipts.get_ref(), PollFlags::IN)], Some(&PATIENCE)) == Ok(1) {
                break;
            }
        }
        let mut line = String::new();
        if self.receipts.read_line(&mut line)? == 0 {
            return Err(io::Error::other("the process that starts programs has ended"));
        }
        let Receipt { ending, cpu, memory } = serde_json::from_str(&line)?;
        let (output, errors) = (fs::read(self.folder.path().join(OUTPUT))?, fs::read(self.folder.path().join(ERRORS))?);
        let mentions = |text: &str| memchr::memmem::find(&errors, text.as_bytes()).is_some();
        let never_started = match ending {
            Ending::NotStarted(_) => true,
            Ending::Exited(126 | 127) => mentions("not found") || mentions("denied") || mentions("No such file"),
            _ => false,
        };
        let failure = match ending {
            Ending::Exited(0) => None,
            Ending::Exited(_) if mentions("java.lang.OutOfMemoryError") => {
                Some((Status::MemoryLimit, "Java ran out of memory".to_owned()))
            }
            Ending::Exited(code) => Some((Status::RuntimeError, format!("exit code {code}"))),
            Ending::Killed(signal) => {
                let name = signal_hook::low_level::signal_name(signal)
                    .map_or_else(|| format!("signal {signal}"), str::to_owned);
                Some((Status::RuntimeError, format!("killed by {name}")))
            }
            Ending::NotStarted(cause) => Some((Status::RuntimeError, cause)),
            Ending::TooSlow if cpu < limits.cpu => {
                Some((Status::TimeLimit, "still running at the wall-clock backstop".to_owned()))
            }
            Ending::TooSlow => Some((Status::TimeLimit, format!("over {} s of CPU time", limits.cpu.as_secs_f64()))),
            Ending::TooLarge => Some((Status::MemoryLimit, format!("over {} MiB of memory", limits.memory >> 20))),
            Ending::TooVerbose => Some((Status::OutputLimit, format!("over {} MiB of output", limits.output >> 20))),
        };
        Ok(Execution { failure, never_started, cpu, memory, output, errors })
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        // This closes the launcher's standard input first, which is its sign to clear up and end.
        self.launcher.wait().ok();
    }
}
