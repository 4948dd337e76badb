//! Timing whole processes in a scratch folder.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// A scratch folder.
pub struct Bench(tempfile::TempDir);

/// What a process used.
pub struct Usage {
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub peak_mib: f64,
}

impl Bench {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn megabytes(&self, name: &str) -> f64 {
        fs::metadata(self.path(name)).unwrap().len() as f64 / 1e6
    }

    /// What the last process wrote.
    pub fn output(&self) -> String {
        fs::read_to_string(self.path("output")).unwrap()
    }

    /// Builds a game's baseline, which is the right solution of its package.
    pub fn baseline(&self, game: &str) -> PathBuf {
        let source = format!("{}/src/games/{game}/package/solution.cpp", env!("CARGO_MANIFEST_DIR"));
        self.run(Command::new("g++").args(["-O2", "-std=c++17", "-w", "-o", game, &source]));
        self.path(game)
    }

    /// Runs a program with the named file as its standard input.
    pub fn feed(&self, program: &Path, input: &str) -> Usage {
        self.run(Command::new(program).stdin(File::open(self.path(input)).unwrap()))
    }

    pub fn umpire(&self, arguments: &str) -> Usage {
        self.run(&mut umpire(arguments))
    }

    /// Runs umpire with its output thrown away, and also returns the CPU seconds of its busiest thread outside the pool.
    /// This needs Linux.
    pub fn watch_threads(&self, arguments: &str) -> (Usage, f64) {
        std::thread::scope(|scope| {
            let mut watcher = None;
            let usage = self.measure(umpire(arguments).stdout(Stdio::null()), |process| {
                watcher = Some(scope.spawn(move || busiest_outside_the_pool(process)));
            });
            (usage, watcher.unwrap().join().unwrap())
        })
    }

    /// The median time and the highest peak of at least three runs, which take at least half a second together.
    pub fn typical(&self, arguments: &str) -> Usage {
        let mut runs: Vec<Usage> = Vec::new();
        while runs.len() < 3 || runs.iter().map(|run| run.seconds).sum::<f64>() < 0.5 {
            runs.push(self.umpire(arguments));
        }
        Usage {
            seconds: median(runs.iter().map(|run| run.seconds)),
            cpu_seconds: median(runs.iter().map(|run| run.cpu_seconds)),
            peak_mib: runs.iter().map(|run| run.peak_mib).fold(0.0, f64::max),
        }
    }

    fn run(&self, command: &mut Command) -> Usage {
        // Truncating the old file would have the system write the new one to disk as it is closed.
        fs::remove_file(self.path("output")).ok();
        self.measure(command.stdout(File::create(self.path("output")).unwrap()), |_| ())
    }

    /// Runs a command to its end. `started` gets its process id.
    fn measure(&self, command: &mut Command, started: impl FnOnce(u32)) -> Usage {
        command.current_dir(self.0.path());
        let start = Instant::now();
        #[expect(clippy::zombie_processes, reason = "wait4 reaps it")]
        let child = command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        started(child.id());
        let mut status = 0;
        // SAFETY: zeros are a valid `rusage`, and both pointers are to live values.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            assert!(libc::wait4(child.id() as i32, &mut status, 0, &mut usage) > 0);
            usage
        };
        // Exit 3 is an undecided case, which the sections on long walls count.
        assert!(libc::WIFEXITED(status) && matches!(libc::WEXITSTATUS(status), 0 | 3), "{command:?} failed");
        Usage {
            seconds: start.elapsed().as_secs_f64(),
            cpu_seconds: [usage.ru_utime, usage.ru_stime]
                .iter()
                .map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6)
                .sum(),
            peak_mib: usage.ru_maxrss as f64 / 1024.0,
        }
    }
}

fn umpire(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_umpire"));
    command.args(arguments.split_whitespace()).stderr(Stdio::null());
    command
}

/// Reads the threads' CPU times until the process ends. Only the main thread and the pool's have the program's own name.
fn busiest_outside_the_pool(process: u32) -> f64 {
    let mut seconds = HashMap::new();
    while let Ok(threads) = fs::read_dir(format!("/proc/{process}/task")) {
        for thread in threads.flatten() {
            let read = |name: &str| fs::read_to_string(thread.path().join(name)).unwrap_or_default();
            if thread.file_name() != *process.to_string() && read("comm").trim() == "umpire" {
                seconds.remove(&thread.file_name());
            } else if let Some(nanoseconds) =
                read("schedstat").split(' ').next().and_then(|text| text.parse::<f64>().ok())
            {
                seconds.insert(thread.file_name(), nanoseconds / 1e9);
            }
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    seconds.into_values().fold(0.0, f64::max)
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The median, over rounds, of one run's time divided by another's.
pub fn ratio<const RUNS: usize>(rounds: &[[f64; RUNS]], slow: usize, fast: usize) -> f64 {
    median(rounds.iter().map(|round| round[slow] / round[fast]))
}
