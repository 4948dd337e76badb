//! The grader's end of a [launcher](super::launcher), and the temporary folder in which programs are built and run.

use std::ffi::OsString;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use tempfile::TempDir;

use super::execution::Execution;
use super::launcher::LAUNCHER_FLAG;
use super::limits::Limits;
use super::protocol::{Ending, Launch, Order, Receipt, Report, receive, send};
use super::{folder, machine};
use crate::game_core::Cancel;
use crate::input::failed_to;
use crate::storage::Spill;

/// How often a wait for a run checks whether the grading has been cancelled.
const POLL_INTERVAL: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };

/// The temporary folder in which programs are built and run.
pub struct Workshop {
    /// Once this is set, the current run is abandoned and returns an error.
    pub cancel: Cancel,
    /// Holds every other folder.
    pub folder: TempDir,
    /// This program's own file, which is started again as each launcher.
    executable: PathBuf,
}

/// Adds the context `cannot run programs` to an error from building or running programs.
pub fn cannot_run(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot run programs: {error}"))
}

impl Workshop {
    pub fn new(cancel: &Cancel) -> io::Result<Self> {
        let executable = std::env::current_exe().map_err(cannot_run)?;
        let temporary = std::env::temp_dir();
        // Programs start in other folders, so the path must not be relative.
        let folder =
            temporary.canonicalize().and_then(|parent| tempfile::Builder::new().prefix("umpire-").tempdir_in(parent));
        Ok(Self { cancel: cancel.clone(), folder: folder.map_err(failed_to("write in", &temporary))?, executable })
    }

    /// A new, empty folder inside the workshop.
    pub fn new_folder(&self) -> io::Result<TempDir> {
        tempfile::Builder::new()
            .prefix("work-")
            .tempdir_in(&self.folder)
            .map_err(failed_to("write in", self.folder.path()))
    }
}

impl Drop for Workshop {
    fn drop(&mut self) {
        // A submission may nest folders to any depth. `TempDir` removes them with an open file descriptor for each
        // level, and could run out of descriptors, so the folder is emptied first.
        folder::empty(self.folder.path()).ok();
    }
}

/// Runs programs, one at a time. Dropping it ends the current run.
pub struct Runner<'a> {
    workshop: &'a Workshop,
    /// A launcher for each [`LaunchKind`](super::protocol::LaunchKind), which is started when it is first needed.
    launchers: [Option<LauncherProcess>; 3],
    scratch: TempDir,
}

impl<'a> Runner<'a> {
    /// A runner with a scratch folder of its own.
    pub fn start(workshop: &'a Workshop) -> io::Result<Self> {
        Ok(Self { workshop, launchers: Default::default(), scratch: workshop.new_folder()? })
    }

    /// Runs a command. An error is never the program's fault. A crash is returned as an error, and not as a failed run,
    /// if the machine is short of disk space or processes, or if umpire has inherited a `ulimit` that is lower than the
    /// run may need.
    pub fn run(&mut self, launch: &Launch, input: &Spill, limits: Limits) -> io::Result<Execution> {
        let launcher = match &mut self.launchers[launch.kind() as usize] {
            Some(launcher) => launcher,
            none => none.insert(LauncherProcess::start(self.workshop, self.scratch.path())?),
        };
        let provide =
            |path: &OsString| folder::provide(path.as_ref(), self.scratch.path(), launch.confinement.is_some());
        launch.data.iter().try_for_each(provide).map_err(failed_to("write in", self.scratch.path()))?;
        let (receipt, output, errors) = launcher.run(launch, input, limits)?;
        folder::empty(self.scratch.path()).map_err(failed_to("empty", self.scratch.path()))?;
        if let Ending::Killed(_) | Ending::Exited(1..) = receipt.ending {
            limits.inherited_shortfall().map_or(Ok(()), |cause| Err(io::Error::other(cause)))?;
            self.check_disk().and_then(|()| machine::check_processes())?;
        }
        Ok(Execution::new(receipt, limits, output, errors))
    }

    /// An error if a program may have had no room for its files.
    pub fn check_disk(&self) -> io::Result<()> {
        machine::check_disk(self.workshop.folder.path())
    }
}

impl Drop for Runner<'_> {
    fn drop(&mut self) {
        // A run that was given up has to end before its files can be removed.
        self.launchers = Default::default();
        folder::empty(self.scratch.path()).ok();
    }
}

/// A launcher process. Dropping it ends the current run.
struct LauncherProcess {
    process: Child,
    reports: BufReader<ChildStdout>,
    cancel: Cancel,
    /// What it was last told to start.
    last: Option<Launch>,
}

impl LauncherProcess {
    /// Starts a launcher in a process group of its own, so that it outlives a Ctrl-C and clears up.
    fn start(workshop: &Workshop, scratch: &Path) -> io::Result<Self> {
        let mut command = Command::new(&workshop.executable);
        command.arg(LAUNCHER_FLAG).arg(scratch).process_group(0);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let reports = BufReader::new(process.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(Self { process, reports, cancel: workshop.cancel.clone(), last: None })
    }

    /// Has the launcher run a program. Returns the receipt, the standard output and the kept part of standard error.
    fn run(&mut self, launch: &Launch, input: &Spill, limits: Limits) -> io::Result<(Receipt, Vec<u8>, Vec<u8>)> {
        let is_new = self.last.as_ref() != Some(launch);
        let order = Order {
            launch: is_new.then(|| self.last.insert(launch.clone()).clone()),
            limits,
            input_bytes: input.len(),
        };
        let mut orders = BufWriter::new(self.process.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?);
        // A broken pipe is ignored here. A launcher that has stopped reading sends the reason, which `collect` returns.
        match send(&mut orders, &order, &[])
            .and_then(|()| io::copy(&mut input.whole(), &mut orders))
            .and_then(|_| orders.flush())
        {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => return Err(error),
            _ => {}
        }
        drop(orders);
        let (mut output, mut errors) = (Vec::new(), Vec::new());
        let receipt = self.collect(&mut output)?;
        self.reports.by_ref().take(receipt.error_bytes).read_to_end(&mut errors)?;
        Ok((receipt, output, errors))
    }

    /// Reads the launcher's reports until the run ends, and appends the program's standard output to `output`.
    fn collect(&mut self, output: &mut Vec<u8>) -> io::Result<Receipt> {
        loop {
            self.cancel.check()?;
            let mut pipe = [PollFd::new(self.reports.get_ref(), PollFlags::IN)];
            if self.reports.buffer().is_empty() && poll(&mut pipe, Some(&POLL_INTERVAL)) != Ok(1) {
                continue;
            }
            match receive(&mut self.reports)? {
                Some(Report::Output(bytes)) => _ = self.reports.by_ref().take(bytes).read_to_end(output)?,
                Some(Report::Done(receipt)) => return Ok(receipt),
                Some(Report::Failed(cause)) => return Err(io::Error::other(cause)),
                None => return Err(io::Error::other("the process that starts programs has ended")),
            }
        }
    }
}

impl Drop for LauncherProcess {
    fn drop(&mut self) {
        // Closing the launcher's standard input tells it to clear up and exit. Its remaining reports are then read and
        // dropped, so that it does not block on a full pipe.
        drop(self.process.stdin.take());
        io::copy(&mut self.reports, &mut io::sink()).ok();
        self.process.wait().ok();
    }
}
