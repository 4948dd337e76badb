//! The processes of one run: what they have used, and ending them.

use std::collections::HashMap;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::descendants::{Census, Descendant};

/// The most time asleep that one [survey](ProcessTree::survey) can add. A longer gap between two surveys means that the
/// launcher itself was kept from running.
const LONGEST_GAP: Duration = Duration::from_millis(250);

/// The processes of one run. Dropping it ends them all.
pub(super) struct ProcessTree<'a> {
    census: &'a mut Census,
    /// The run's first process, which leads its process group.
    leader: Pid,
    /// How the first process ended.
    pub(super) status: Option<ExitStatus>,
    /// The CPU time of the processes that we have reaped, including the children that they had reaped.
    reaped_cpu: Duration,
    /// The last CPU time that a survey saw for each process, without its children's. The key is (pid, start time).
    seen_cpu: HashMap<(Pid, u64), Duration>,
    /// The peak memory of all the processes together.
    pub(super) memory: u64,
    /// The most processes that there have been at once.
    pub(super) processes: usize,
    /// The most threads that there have been at once.
    pub(super) threads: u64,
    /// For how long no thread has been running or ready to run. Each survey stands for the time since the one before, which
    /// also accounts for processes that are too brief to be seen.
    pub(super) asleep: Duration,
    last_survey: Instant,
    /// How many processes have been reaped. [`Self::end`] restarts the count, to learn how many were left at the end.
    reaped: usize,
    is_ended: bool,
}

impl<'a> ProcessTree<'a> {
    pub(super) fn new(leader: Pid, census: &'a mut Census) -> Self {
        let (reaped_cpu, seen_cpu) = Default::default();
        Self {
            census,
            leader,
            status: None,
            reaped_cpu,
            seen_cpu,
            memory: 0,
            processes: 1,
            threads: 1,
            asleep: Duration::ZERO,
            last_survey: Instant::now(),
            reaped: 0,
            is_ended: false,
        }
    }

    /// Samples the live processes, updates the CPU times and the peaks, and returns the sample.
    pub(super) fn survey(&mut self) -> Vec<Descendant> {
        let living = self.census.take();
        self.seen_cpu.extend(living.iter().map(|process| ((process.pid, process.birth), process.cpu)));
        self.memory = self.memory.max(living.iter().map(|process| process.memory).sum());
        self.processes = self.processes.max(living.len());
        self.threads = self.threads.max(living.iter().map(|process| process.threads).sum());
        let gap = std::mem::replace(&mut self.last_survey, Instant::now()).elapsed();
        if !living.iter().any(|process| process.is_runnable) {
            self.asleep += gap.min(LONGEST_GAP);
        }
        living
    }

    /// The CPU time so far, given a survey of the `living`.
    ///
    /// There are two totals. The kernel's is exact, but omits children whose parent ignores SIGCHLD. The total from the
    /// surveys includes those children, but omits the time that each process used after it was last seen. Neither total
    /// is ever too high, so this returns the larger.
    pub(super) fn cpu(&self, living: &[Descendant]) -> Duration {
        let exact = self.reaped_cpu + living.iter().map(|process| process.cpu + process.reaped_cpu).sum::<Duration>();
        exact.max(self.seen_cpu.values().sum())
    }

    /// Reaps the processes that have ended. Returns whether any child is left.
    pub(super) fn reap(&mut self) -> bool {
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
            self.reaped_cpu += time(usage.ru_utime) + time(usage.ru_stime);
            self.memory = self.memory.max(usage.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 });
            self.reaped += 1;
            if Pid::from_raw(pid) == Some(self.leader) {
                self.status = Some(ExitStatus::from_raw(status));
            }
        }
    }

    /// Kills the process group, and then any process that has left the group. Waits until all have been reaped.
    pub(super) fn end(&mut self) {
        if !std::mem::replace(&mut self.is_ended, true) {
            kill_process_group(self.leader, Signal::KILL).ok();
            self.reaped = usize::from(self.status.is_some());
            while self.reap() {
                self.census.take().into_iter().for_each(|process| _ = kill_process(process.pid, Signal::KILL));
                std::thread::sleep(Duration::from_millis(1));
            }
            self.processes = self.processes.max(self.reaped);
        }
    }
}

impl Drop for ProcessTree<'_> {
    fn drop(&mut self) {
        self.end();
    }
}
