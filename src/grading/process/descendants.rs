//! The processes that descend from this one, and what they use now. Only Linux shows that, through `/proc`.

use std::time::Duration;

use rustix::process::Pid;

/// The living descendants, and those that have ended and wait to be reaped.
#[derive(Default)]
pub struct Descendants {
    /// Who they are.
    pub members: Vec<Pid>,
    /// Their CPU time, with that of the children that they have reaped.
    pub cpu: Duration,
    /// Their resident memory in bytes. A page that several share counts once.
    pub memory: u64,
}

impl Descendants {
    /// Looks at them now.
    #[cfg(target_os = "linux")]
    pub fn survey() -> Self {
        use procfs::process::{Process, Stat, all_processes};

        let mut others: Vec<Stat> =
            all_processes().into_iter().flatten().filter_map(|process| process.ok()?.stat().ok()).collect();
        let mut members: Vec<Stat> = others.extract_if(.., |stat| stat.ppid as u32 == std::process::id()).collect();
        let mut searched = 0;
        while let Some(parent) = members.get(searched).map(|stat| stat.pid) {
            members.extend(others.extract_if(.., |stat| stat.ppid == parent));
            searched += 1;
        }
        let share = |stat: &Stat| {
            let rollup = Process::new(stat.pid).ok()?.smaps_rollup().ok()?;
            rollup.memory_map_rollup.0.first()?.extension.map.get("Pss").copied()
        };
        let memory = match &members[..] {
            [only] => only.rss * procfs::page_size(),
            several => several.iter().filter_map(share).sum(),
        };
        let ticks: u64 = members.iter().map(|stat| stat.utime + stat.stime + (stat.cutime + stat.cstime) as u64).sum();
        let cpu = Duration::from_secs_f64(ticks as f64 / procfs::ticks_per_second() as f64);
        Self { members: members.iter().filter_map(|stat| Pid::from_raw(stat.pid)).collect(), cpu, memory }
    }

    /// Elsewhere, use shows only once a run has ended.
    #[cfg(not(target_os = "linux"))]
    pub fn survey() -> Self {
        Self::default()
    }
}
