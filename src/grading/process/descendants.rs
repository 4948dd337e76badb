//! The processes that descend from this one, and what they use now. Only Linux shows that, through `/proc`.

use std::time::Duration;

use rustix::process::Pid;

/// A living descendant, or one that has ended and waits to be reaped.
pub struct Descendant {
    pub pid: Pid,
    /// Its start time, which tells it from a later process with the same pid.
    pub birth: u64,
    pub threads: u64,
    /// Its own CPU time.
    pub cpu: Duration,
    /// The CPU time of the children that it has reaped.
    pub reaped_cpu: Duration,
    /// Its resident memory in bytes.
    pub memory: u64,
    /// Whether it ignores SIGCHLD. Its children then vanish unreaped, and their CPU time with them.
    pub ignores_children: bool,
    /// Whether one of its threads is running, or is waiting for a processor.
    pub is_runnable: bool,
}

#[cfg(target_os = "linux")]
pub use linux::Census;

#[cfg(target_os = "linux")]
mod linux {
    use std::collections::HashSet;
    use std::fs;
    use std::os::unix::fs::{DirEntryExt, MetadataExt};

    use procfs::FromRead;
    use procfs::process::{Process, Stat};

    use super::{Descendant, Duration, Pid};
    use crate::grading::process::folder;

    /// Finds the descendants.
    #[derive(Default)]
    pub struct Census {
        /// The processes that are known not to be descendants, each by its number and the inode of its folder in `/proc`.
        /// Such a process never becomes a descendant, so it is not read again.
        strangers: HashSet<(i32, u64)>,
    }

    impl Census {
        /// Lists the current descendants. A page of memory that several processes share is divided among them, so that
        /// it is not counted twice.
        pub fn take(&mut self) -> Vec<Descendant> {
            let listed = fs::read_dir("/proc").into_iter().flatten().flatten();
            let listed: HashSet<(i32, u64)> =
                listed.filter_map(|entry| Some((entry.file_name().to_str()?.parse().ok()?, entry.ino()))).collect();
            self.strangers.retain(|stranger| listed.contains(stranger));
            let read = |&key: &(i32, u64)| Some((key, Stat::from_file(format!("/proc/{}/stat", key.0)).ok()?));
            let mut others: Vec<_> = listed.difference(&self.strangers).filter_map(read).collect();
            let (mut members, mut searched) = (Vec::<Stat>::new(), 0);
            let mut parent = Some(std::process::id() as i32);
            while let Some(pid) = parent {
                members.extend(others.extract_if(.., |(_, stat)| stat.ppid == pid).map(|(_, stat)| stat));
                (parent, searched) = (members.get(searched).map(|stat| stat.pid), searched + 1);
            }
            // A process whose parent ended while `/proc` was being read may yet turn out to be a descendant. So a
            // process counts as a stranger only if its parent is a stranger, or if it has no parent (its `ppid` is 0).
            let mut stranger_pids: HashSet<i32> = self.strangers.iter().map(|key| key.0).chain([0]).collect();
            others.sort_by_key(|(_, stat)| stat.starttime);
            for (key, stat) in others {
                if stranger_pids.contains(&stat.ppid) {
                    stranger_pids.insert(stat.pid);
                    self.strangers.insert(key);
                }
            }
            members.iter().filter_map(|stat| measure(stat, members.len() > 1)).collect()
        }

        /// The bytes in files that these processes hold open, and that have no name, such as deleted files. The file
        /// `except` is not counted.
        pub fn nameless_bytes(processes: &[Descendant], except: &fs::Metadata) -> u64 {
            let open =
                processes.iter().filter_map(|process| fs::read_dir(format!("/proc/{}/fd", process.pid)).ok()).flatten();
            let mut seen = HashSet::from([(except.dev(), except.ino())]);
            let files = open.filter_map(|entry| fs::metadata(entry.ok()?.path()).ok());
            files
                .filter(|file| file.is_file() && file.nlink() == 0 && seen.insert((file.dev(), file.ino())))
                .map(|file| folder::size(&file))
                .sum()
        }
    }

    /// Measures one process. With `may_share`, its memory is its proportional set size, which divides each shared page
    /// among the processes that use it.
    fn measure(stat: &Stat, may_share: bool) -> Option<Descendant> {
        let ticks = |ticks: u64| Duration::from_secs_f64(ticks as f64 / procfs::ticks_per_second() as f64);
        let share = || {
            let rollup = Process::new(stat.pid).ok()?.smaps_rollup().ok()?;
            rollup.memory_map_rollup.0.first()?.extension.map.get("Pss").copied()
        };
        // A process's own state is only that of its first thread.
        let has_runnable_thread = || {
            let mut threads =
                Process::new(stat.pid).and_then(|process| process.tasks()).into_iter().flatten().flatten();
            threads.any(|thread| thread.stat().is_ok_and(|stat| stat.state == 'R'))
        };
        Some(Descendant {
            pid: Pid::from_raw(stat.pid)?,
            birth: stat.starttime,
            threads: stat.num_threads as u64,
            cpu: exact_cpu(stat.pid).unwrap_or_else(|| ticks(stat.utime + stat.stime)),
            reaped_cpu: ticks((stat.cutime + stat.cstime) as u64),
            memory: if may_share { share().unwrap_or(0) } else { stat.rss * procfs::page_size() },
            ignores_children: stat.sigignore >> (libc::SIGCHLD - 1) & 1 == 1,
            is_runnable: stat.state == 'R' || stat.num_threads > 1 && has_runnable_thread(),
        })
    }

    /// A process's CPU time, from its CPU clock. `/proc` counts in hundredths of a second, which would round a brief
    /// child down to nothing.
    fn exact_cpu(pid: i32) -> Option<Duration> {
        let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
        // SAFETY: each call writes only through its pointer, which is to a live value.
        let is_read =
            unsafe { libc::clock_getcpuclockid(pid, &mut clock) == 0 && libc::clock_gettime(clock, &mut time) == 0 };
        is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
}

/// On other systems, a run's CPU time and memory are known only once it has ended.
#[cfg(not(target_os = "linux"))]
#[derive(Default)]
pub struct Census;

#[cfg(not(target_os = "linux"))]
impl Census {
    pub fn take(&mut self) -> Vec<Descendant> {
        Vec::new()
    }

    pub fn nameless_bytes(_: &[Descendant], _: &std::fs::Metadata) -> u64 {
        0
    }
}
