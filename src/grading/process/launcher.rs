//! A small process of our own that starts each run, holds it to its limits and clears up after it.
//!
//! The kernel counts a parent's memory toward the peak of the child that it starts, so programs must not be started
//! by the grader, which holds the tests. The launcher also adopts whatever a program leaves behind, and ends it all
//! when its own standard input closes, however the grader died.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};

use super::confinement::Cage;
use super::descendants::{Census, Descendant};
use super::folder;
use super::limits::{Limits, MAX_PROCESSES, MAX_THREADS};
use super::protocol::{Ending, Launch, LaunchKind, Order, Place, Receipt, Report, receive, send};
use super::spawn::Start;
use super::tree::ProcessTree;
use crate::input::failed_to;

/// How many bytes are kept of the start of standard error, and of its end.
const KEPT_ERRORS: (usize, usize) = (60 << 10, 4 << 10);
/// The time between two surveys, which measure a run's processes.
const SURVEY_INTERVAL: Duration = Duration::from_millis(10);
/// The time between two surveys of a program that ignores SIGCHLD. The kernel forgets the CPU time of that program's
/// children when they end, so only a survey can see it.
const FAST_SURVEY_INTERVAL: Duration = Duration::from_micros(500);

/// The launcher's state, which lasts from one run to the next.
struct Launcher<'a> {
    scratch: &'a Path,
    /// The last launch and its prepared sandbox. An [`Order`] that has no launch reuses them.
    last: Option<(Launch, Option<Arc<Cage>>)>,
    census: Census,
    /// Becomes readable on each SIGCHLD.
    child_ended: UnixStream,
    /// Standard output, which the grader reads.
    grader: BufWriter<File>,
}

/// The first argument that makes this program a launcher. The second is the launcher's scratch folder.
pub(super) const LAUNCHER_FLAG: &str = "--launch-in";

/// Serves as a launcher, if this process was started as one, and returns the code to exit with. It has to be called before
/// all else, so that the launcher stays small and has one thread.
pub fn serve_if_launcher() -> Option<u8> {
    let mut words = std::env::args_os().skip(1);
    let scratch = words.next().filter(|word| word == LAUNCHER_FLAG).and(words.next())?;
    match serve(scratch.as_ref()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            writeln!(io::stderr(), "error: cannot run programs: {error}").ok();
            Some(2)
        }
        _ => Some(0),
    }
}

/// The launcher's main loop: runs each order from standard input. `scratch` is the launcher's private folder.
fn serve(scratch: &Path) -> io::Result<()> {
    reset_inherited_settings()?;
    let (child_ended, notice) = UnixStream::pair()?;
    child_ended.set_nonblocking(true)?;
    signal_hook::low_level::pipe::register(libc::SIGCHLD, notice)?;
    // With a handler, a write past the file size limit is an error that can be reported.
    signal_hook::flag::register(libc::SIGXFSZ, Arc::default())?;
    let grader = BufWriter::new(File::from(io::stdout().as_fd().try_clone_to_owned()?));
    let mut launcher = Launcher { scratch, last: None, census: Census::default(), child_ended, grader };
    let next_order = || receive::<Order>(&mut io::stdin().lock());
    while let Some(order) = next_order()? {
        match launcher.run(order) {
            Ok((receipt, errors)) => send(&mut launcher.grader, &Report::Done(receipt), &errors)?,
            Err(error) => return send(&mut launcher.grader, &Report::Failed(error.to_string()), &[]),
        }
        launcher.grader.flush()?;
    }
    Ok(())
}

/// Undoes what the user's shell would pass on to programs: ignored or blocked signals, open descriptors and soft
/// limits. Also turns off core dumps and, on Linux, makes this process adopt its orphaned descendants.
fn reset_inherited_settings() -> io::Result<()> {
    for signal in (1..32).filter(|&signal| signal != libc::SIGPIPE) {
        // SAFETY: the default action runs no code of ours.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    // SAFETY: an all-zero set is valid to empty, and the call only reads it.
    unsafe {
        let mut none: libc::sigset_t = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
    }
    let open = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    for descriptor in
        open.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).filter(|&descriptor: &i32| descriptor > 2)
    {
        // SAFETY: this changes only whether the descriptor survives an exec.
        unsafe { libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC) };
    }
    for resource in [Resource::Nproc, Resource::Fsize, Resource::Cpu] {
        let maximum = getrlimit(resource).maximum;
        setrlimit(resource, Rlimit { current: maximum, maximum })?;
    }
    #[cfg(target_os = "linux")]
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    Ok(setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?)
}

/// The order's input as a file without a name, since programs may seek in their input or map it.
fn receive_input(bytes: u64) -> io::Result<File> {
    #[cfg(target_os = "linux")]
    let mut file = File::from(rustix::fs::memfd_create("input", rustix::fs::MemfdFlags::CLOEXEC)?);
    #[cfg(not(target_os = "linux"))]
    let mut file = tempfile::tempfile()?;
    io::copy(&mut io::stdin().lock().take(bytes), &mut file)?;
    file.rewind().map(|()| file)
}

/// One of a program's outputs.
struct Stream {
    pipe: Option<io::PipeReader>,
    bytes: u64,
}

impl Stream {
    /// A stream, and the end of it that the program gets.
    fn new() -> io::Result<(Self, OwnedFd)> {
        let (pipe, other_end) = io::pipe()?;
        rustix::io::ioctl_fionbio(&pipe, true)?;
        Ok((Self { pipe: Some(pipe), bytes: 0 }, other_end.into()))
    }

    /// Reads what the pipe has now, without waiting, and passes it to `take`. Returns false if there was nothing.
    fn pump(&mut self, take: impl FnOnce(&[u8]) -> io::Result<()>) -> io::Result<bool> {
        let mut buffer = [0; 16 << 10];
        match self.pipe.as_mut().map(|pipe| pipe.read(&mut buffer)) {
            Some(Ok(0)) => self.pipe = None,
            Some(Ok(count)) => {
                self.bytes += count as u64;
                return take(&buffer[..count]).map(|()| true);
            }
            _ => {}
        }
        Ok(false)
    }
}

/// Appends `more` to `kept`, and drops the middle once `kept` is longer than [`KEPT_ERRORS`] allows.
fn keep_ends(kept: &mut Vec<u8>, more: &[u8]) -> io::Result<()> {
    kept.extend_from_slice(more);
    if kept.len() > KEPT_ERRORS.0 + KEPT_ERRORS.1 {
        kept.drain(KEPT_ERRORS.0..kept.len() - KEPT_ERRORS.1);
    }
    Ok(())
}

/// The folder that a launch writes in: its build's folder, or else `scratch`.
fn writable<'a>(launch: &'a Launch, scratch: &'a Path) -> &'a Path {
    if let Place::Build(folder) = &launch.place { folder.as_ref() } else { scratch }
}

fn spawn(
    launch: &Launch,
    cage: Option<Arc<Cage>>,
    folder: &Path,
    limits: Limits,
    streams: [OwnedFd; 3],
) -> io::Result<Pid> {
    let mut environment: BTreeMap<_, _> = match &launch.confinement {
        Some(confinement) => confinement.environment(folder).map(|(name, value)| (name.into(), value.into())).into(),
        None => std::env::vars_os().collect(),
    };
    environment.extend(launch.environment.iter().map(|(name, value)| (name.into(), value.into())));
    let start =
        Start { words: &launch.words, environment, folder: (launch.place != Place::Caller).then_some(folder), streams };
    let prepare = move || {
        limits.impose(cage.is_some())?;
        cage.as_deref().map_or_else(|| Ok(rustix::process::setpgid(None, None)?), Cage::enter)
    };
    // SAFETY: the launcher has one thread.
    unsafe { start.spawn(prepare) }.map_err(|error| {
        let is_built = error.kind() == io::ErrorKind::PermissionDenied && launch.place == Place::Scratch;
        let hint = if is_built { "; if the temporary folder is mounted noexec, set TMPDIR to another" } else { "" };
        io::Error::other(format!("{}{hint}", failed_to("start", launch.words[0].as_ref())(error)))
    })
}

/// A message, if a confined run is over its cap on processes, threads or files, or if its files cannot be counted.
fn exceeded_cap(
    tree: &ProcessTree<'_>,
    living: &[Descendant],
    folder: &Path,
    input: &File,
    limits: Limits,
) -> Option<String> {
    let nameless = || input.metadata().map_or(0, |input| Census::nameless_bytes(living, &input));
    match folder::bytes_in(folder) {
        _ if tree.processes > MAX_PROCESSES => Some(format!("over the cap of {MAX_PROCESSES} processes")),
        _ if tree.threads > MAX_THREADS => Some(format!("over the cap of {MAX_THREADS} threads")),
        Err(cause) => Some(cause),
        Ok(bytes) => (bytes.saturating_add(nameless()) >= limits.files)
            .then(|| format!("over the cap of {} MiB in files", limits.files >> 20)),
    }
}

impl Launcher<'_> {
    /// Runs the program once, and forwards its standard output to the grader. Returns how the run ended and what it
    /// used, with the start and the end of its standard error.
    fn run(&mut self, Order { launch, limits, input_bytes }: Order) -> io::Result<(Receipt, Vec<u8>)> {
        let input = receive_input(input_bytes).map_err(failed_to("store", Path::new("a run's input")))?;
        if let Some(launch) = launch {
            let cage = launch.confinement.as_ref().map(|confinement| {
                Cage::new(confinement, writable(&launch, self.scratch), launch.kind() == LaunchKind::Build)
            });
            self.last = Some((launch, cage.transpose()?.map(Arc::new)));
        }
        let (launch, cage) = self.last.as_ref().ok_or(io::ErrorKind::InvalidInput)?;
        let (folder, start) = (writable(launch, self.scratch), Instant::now());
        let ((mut output, to_output), (mut errors, to_errors)) = (Stream::new()?, Stream::new()?);
        let leader = spawn(launch, cage.clone(), folder, limits, [input.try_clone()?.into(), to_output, to_errors])?;
        let mut tree = ProcessTree::new(leader, &mut self.census);
        let mut kept_errors = Vec::new();
        // The first piece of output stays in the buffer until the receipt is sent, so that a short run wakes the grader
        // only once. If the buffer already held output, or has overflowed, flush now: a grader that has received part
        // of a message blocks until the rest comes, and cannot see a signal meanwhile.
        let mut forward = |bytes: &[u8]| {
            let (held, message) = (self.grader.buffer().len(), Report::Output(bytes.len() as u64));
            send(&mut self.grader, &message, bytes)?;
            if self.grader.buffer().len() < held + bytes.len() || held > 0 { self.grader.flush() } else { Ok(()) }
        };

        let (mut next_survey, mut is_late, mut cap) = (start + SURVEY_INTERVAL, false, None);
        while tree.status.is_none()
            && !is_late
            && cap.is_none()
            && tree.memory <= limits.memory
            && output.bytes <= limits.output
        {
            let grader = io::stdin();
            let mut watched = vec![PollFd::new(&grader, PollFlags::IN), PollFd::new(&self.child_ended, PollFlags::IN)];
            watched.extend(output.pipe.iter().chain(&errors.pipe).map(|pipe| PollFd::new(pipe, PollFlags::IN)));
            poll(&mut watched, Timespec::try_from(next_survey.saturating_duration_since(Instant::now())).ok().as_ref())
                .ok();
            if !watched[0].revents().is_empty() {
                return Err(io::ErrorKind::BrokenPipe.into());
            }
            if !watched[1].revents().is_empty() && (&self.child_ended).read(&mut [0; 64]).is_ok() {
                tree.reap();
            }
            output.pump(&mut forward)?;
            errors.pump(|bytes| keep_ends(&mut kept_errors, bytes))?;
            let now = Instant::now();
            if now >= next_survey && tree.status.is_none() {
                let living = tree.survey();
                // Time spent waiting for a processor is not the run's fault, so the wall-clock limit applies to CPU
                // time plus time asleep.
                let cpu = tree.cpu(&living);
                is_late = cpu > limits.cpu || cpu + tree.asleep > limits.wall();
                cap = cage.as_ref().and_then(|_| exceeded_cap(&tree, &living, folder, &input, limits));
                let ignores_sigchld = living.iter().any(|process| process.ignores_children);
                // A survey is slow on a machine with many processes, so pause for 5 times as long as it took, within
                // 1 to 10 times `SURVEY_INTERVAL`.
                let pause = if ignores_sigchld {
                    FAST_SURVEY_INTERVAL
                } else {
                    SURVEY_INTERVAL.max(5 * now.elapsed()).min(10 * SURVEY_INTERVAL)
                };
                next_survey = Instant::now() + pause;
            }
        }
        let wall = start.elapsed();
        tree.end();
        while output.bytes <= limits.output && output.pump(&mut forward)? {}
        while errors.pump(|bytes| keep_ends(&mut kept_errors, bytes))? {}

        let (status, cpu) = (tree.status.unwrap_or_default(), tree.cpu(&[]));
        let ending = match cap.or_else(|| cage.as_ref().and_then(|_| exceeded_cap(&tree, &[], folder, &input, limits)))
        {
            Some(cap) => Ending::OverCap(cap),
            _ if output.bytes > limits.output => Ending::OverOutputLimit,
            _ if tree.memory > limits.memory => Ending::OverMemoryLimit,
            _ if is_late || cpu > limits.cpu => Ending::OverTimeLimit,
            _ => status.code().map_or(Ending::Killed(status.signal().unwrap_or(0)), Ending::Exited),
        };
        Ok((Receipt { ending, cpu, wall, memory: tree.memory, error_bytes: kept_errors.len() as u64 }, kept_errors))
    }
}
