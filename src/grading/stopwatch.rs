//! Measuring work against a time budget, so that a busy machine does not cut the work short.

use std::time::{Duration, Instant};

/// Counts processor time, but never more than the time on the clock. Waiting for a processor is therefore free, and so is
/// using several processors at once.
pub struct Stopwatch {
    start: Instant,
    cpu_at_start: Duration,
    /// The time that other processes have spent on the work.
    added: Duration,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { start: Instant::now(), cpu_at_start: own_cpu(), added: Duration::ZERO }
    }

    /// Counts time that another process has spent on the work.
    pub fn add(&mut self, time: Duration) {
        self.added += time;
    }

    /// The time that the work has taken so far.
    pub fn elapsed(&self) -> Duration {
        (own_cpu().saturating_sub(self.cpu_at_start) + self.added).min(self.start.elapsed())
    }
}

/// The processor time of all threads of this process.
pub fn own_cpu() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call only writes to `time`, which is a valid `timespec`.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn added_time_counts_but_only_up_to_the_time_on_the_clock() {
        let (outer, pause) = (Instant::now(), Duration::from_millis(20));
        let mut stopwatch = Stopwatch::start();
        std::thread::sleep(pause);
        stopwatch.add(Duration::from_secs(1_000_000));
        let elapsed = stopwatch.elapsed();
        assert!(pause <= elapsed && elapsed <= outer.elapsed());
    }
}
