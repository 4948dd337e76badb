//! A small process of our own that starts each run, holds it to its limits and clears up after it.
//!
//! The kernel counts a parent's memory toward the peak of the child that it starts, so programs must not be started
//! by the grader, which holds the tests. The launcher also adopts whatever a program leaves behind, and ends it all
//! when its own standard input closes, however the grader died.
//!
//! It reads one `Order` a line and writes one `Receipt` a line, as JSON.

use std::ffi::OsString;
use std::fs::File;
use std::io::{
    BufRead, Read, Write, {self},
};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Resource, Rlimit, Signal, kill_process, kill_process_group, setrlimit};
use serde::{Deserialize, Serialize};

use super::descendants::Descendants;

/// The files of a run, in the launcher's folder.
pub(super) const INPUT: &str = "input";
pub(super) const OUTPUT: &str = "output";
pub(super) const ERRORS: &str = "errors";
/// Standard error is kept up to this many bytes, and the rest is dropped.
const KEPT_ERRORS: u64 = 64 << 10;
const SURVEY_INTERVAL: Duration = Duration::from_millis(10);

/// What a run may use.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time.
    pub cpu: Duration,
    /// Bytes of memory.
    pub memory: u64,
    /// Bytes of standard output.
    pub output: u64,
}

impl Limits {
    /// The backstop for a program that sleeps.
    fn wall(&self) -> Duration {
        2 * self.cpu + Duration::from_secs(1)
    }
}

/// A run to make.
#[derive(Serialize, Deserialize)]
pub(super) struct Order {
    pub(super) words: Vec<OsString>,
    pub(super) folder: Option<OsString>,
    pub(super) limits: Limits,
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Ending {
    Exited(i32),
    Killed(i32),
    TooSlow,
    TooLarge,
    TooVerbose,
    NotStarted(String),
}

/// A finished run.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Receipt {
    pub(super) ending: Ending,
    pub(super) cpu: Duration,
    pub(super) memory: u64,
}

/// The launcher's whole life. The files of each run are in `folder`.
pub fn serve(folder: &Path) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
    let (child_ended, notice) = UnixStream::pair()?;
    child_ended.set_nonblocking(true)?;
    signal_hook::low_level::pipe::register(libc::SIGCHLD, notice)?;
    for line in io::stdin().lock().lines() {
        let receipt = run(&serde_json::from_str(&line?)?, folder, &child_ended)?;
        io::stdout().write_all(format!("{}\n", serde_json::to_string(&receipt)?).as_bytes())?;
    }
    Ok(())
}

/// One of a program's outputs, on its way to a file.
struct Stream {
    pipe: Option<File>,
    file: File,
    bytes: u64,
    kept: u64,
}

impl Stream {
    fn new(pipe: Option<impl Into<OwnedFd>>, file: File, kept: u64) -> io::Result<Self> {
        let pipe = pipe.map(|pipe| File::from(pipe.into()));
        pipe.iter().try_for_each(|pipe| rustix::io::ioctl_fionbio(pipe, true))?;
        Ok(Self { pipe, file, bytes: 0, kept })
    }

    /// Moves what is there now. Returns whether that was anything.
    fn pump(&mut self) -> io::Result<bool> {
        let mut buffer = [0; 16 << 10];
        match self.pipe.as_mut().map(|pipe| pipe.read(&mut buffer)) {
            Some(Ok(0)) => self.pipe = None,
            Some(Ok(count)) => {
                self.file.write_all(&buffer[..count.min(self.kept.saturating_sub(self.bytes) as usize)])?;
                self.bytes += count as u64;
                return Ok(true);
            }
            _ => {}
        }
        Ok(false)
    }
}

/// The processes of one run. Dropping it ends them all.
struct ProcessTree {
    leader: Pid,
    status: Option<ExitStatus>,
    /// The CPU time of those that have been reaped, and the peak memory so far.
    cpu: Duration,
    memory: u64,
    is_gone: bool,
}

impl ProcessTree {
    /// Reaps whoever has ended. Returns whether any child is left.
    fn reap(&mut self) -> bool {
        loop {
            let mut status = 0;
            // SAFETY: an all-zero `rusage` is valid, and `wait4` writes only through the two pointers.
            let (pid, usage) = unsafe {
                let mut usage: libc::rusage = std::mem::zeroed();
                (libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage), usage)
            };
            if pid <= 0 {
                return pid == 0;
            }
            let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
            self.cpu += time(usage.ru_utime) + time(usage.ru_stime);
            self.memory = self.memory.max(usage.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 });
            if Pid::from_raw(pid) == Some(self.leader) {
                self.status = Some(ExitStatus::from_raw(status));
            }
        }
    }

    /// Kills the process group, and then whoever has left it.
    fn end(&mut self) {
        if !std::mem::replace(&mut self.is_gone, true) {
            kill_process_group(self.leader, Signal::KILL).ok();
            while self.reap() {
                Descendants::survey().members.into_iter().for_each(|member| _ = kill_process(member, Signal::KILL));
                std::thread::sleep(Duration::from_millis(1));
            }
        }
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.end();
    }
}

fn run(order: &Order, folder: &Path, mut child_ended: &UnixStream) -> io::Result<Receipt> {
    let (limits, start) = (order.limits, Instant::now());
    let (output_file, errors_file) = (File::create(folder.join(OUTPUT))?, File::create(folder.join(ERRORS))?);
    let mut command = Command::new(&order.words[0]);
    command.args(&order.words[1..]).process_group(0).stdin(File::open(folder.join(INPUT))?);
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    order.folder.iter().for_each(|folder| _ = command.current_dir(folder));
    let mut child = match command.spawn() {
        Ok(child) => child,
        Err(error) => {
            return Ok(Receipt { ending: Ending::NotStarted(error.to_string()), cpu: Duration::ZERO, memory: 0 });
        }
    };
    let mut tree =
        ProcessTree { leader: Pid::from_child(&child), status: None, cpu: Duration::ZERO, memory: 0, is_gone: false };
    let mut output = Stream::new(child.stdout.take(), output_file, limits.output)?;
    let mut errors = Stream::new(child.stderr.take(), errors_file, KEPT_ERRORS)?;

    let (mut next_survey, mut is_late) = (start + SURVEY_INTERVAL, false);
    while tree.status.is_none() && !is_late && tree.memory <= limits.memory && output.bytes <= limits.output {
        let grader = io::stdin();
        let mut watched = vec![PollFd::new(&grader, PollFlags::IN), PollFd::new(&child_ended, PollFlags::IN)];
        watched.extend(output.pipe.iter().chain(&errors.pipe).map(|pipe| PollFd::new(pipe, PollFlags::IN)));
        poll(&mut watched, Timespec::try_from(next_survey.saturating_duration_since(Instant::now())).ok().as_ref())
            .ok();
        if !watched[0].revents().is_empty() {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        if !watched[1].revents().is_empty() && child_ended.read(&mut [0; 64]).is_ok() {
            tree.reap();
        }
        output.pump()?;
        errors.pump()?;
        let now = Instant::now();
        if now >= next_survey && tree.status.is_none() {
            let descendants = Descendants::survey();
            tree.memory = tree.memory.max(descendants.memory);
            is_late = tree.cpu + descendants.cpu > limits.cpu || start.elapsed() > limits.wall();
            // On a machine with many processes, surveys still take only a small part of the time.
            next_survey = Instant::now() + SURVEY_INTERVAL.max(5 * now.elapsed());
        }
    }
    tree.end();
    while output.bytes <= limits.output && output.pump()? {}
    while errors.bytes <= KEPT_ERRORS && errors.pump()? {}

    let status = tree.status.unwrap_or_default();
    let ending = match status.code() {
        _ if output.bytes > limits.output => Ending::TooVerbose,
        _ if tree.memory > limits.memory => Ending::TooLarge,
        _ if is_late || tree.cpu > limits.cpu => Ending::TooSlow,
        Some(code) => Ending::Exited(code),
        None => Ending::Killed(status.signal().unwrap_or(0)),
    };
    Ok(Receipt { ending, cpu: tree.cpu, memory: tree.memory })
}
