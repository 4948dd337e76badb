//! Standard error: messages and the progress bar.

use std::any::Any;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{
    RecvTimeoutError, {self},
};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{
    JoinHandle, {self},
};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::Error;
use crate::files::Observer;
pub use crate::input::show;
use crate::pipeline::Progress;
use crate::results::{count_of, with_commas};

const BAR_INTERVAL: Duration = Duration::from_millis(100);
const PLAIN_INTERVAL: Duration = Duration::from_secs(2);
const BAR_STEPS: u64 = 1000;

/// The bar that is on the screen.
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn set_bar(bar: Option<ProgressBar>) {
    if let Some(old) = std::mem::replace(&mut *BAR.lock().unwrap_or_else(PoisonError::into_inner), bar) {
        old.finish_and_clear();
    }
}

/// Hides the progress bar while `write` runs.
pub fn above_bar<T>(write: impl FnOnce() -> T) -> T {
    match &*BAR.lock().unwrap_or_else(PoisonError::into_inner) {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// Writes a line to standard error. A failure to write is ignored, because it could not be reported.
pub fn say(line: impl AsRef<str>) {
    above_bar(|| io::stderr().write_all(format!("{}\n", line.as_ref()).as_bytes()).ok());
}

/// Prints a warning about an input.
pub fn warn(warning: &Error) {
    say(format!("warning: {warning}"));
}

/// An error's message. If the error has an excerpt, the faulty line and a caret under the fault follow.
pub fn with_excerpt(error: &Error) -> String {
    error.excerpt().into_iter().flat_map(str::lines).fold(error.to_string(), |text, line| format!("{text}\n    {line}"))
}

/// How to show progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Mode {
    /// A bar, if standard error is a terminal
    Auto,
    /// None
    Never,
    /// A line every two seconds, for logs
    Plain,
}

impl Mode {
    /// Whether a run ends with a line that sums it up.
    pub fn wants_summary(self) -> bool {
        self == Self::Plain || io::stderr().is_terminal()
    }
}

impl Observer for Mode {
    fn say(&self, line: String) {
        say(line);
    }

    fn show_progress(&self, noun: &'static str, progress: Arc<Progress>, bytes: Option<u64>) -> Box<dyn Any> {
        Box::new(Meter::counting(noun, *self, progress, bytes))
    }
}

/// Shows a run's progress from a timer thread, until the meter is dropped. Workers only update the counters in
/// [`Progress`], and never draw.
pub struct Meter {
    progress: Arc<Progress>,
    timer: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl Meter {
    /// Starts to show `progress`. `bytes` is the size of the input, if known.
    pub fn start(mode: Mode, progress: Arc<Progress>, bytes: Option<u64>) -> Self {
        Self::counting("case", mode, progress, bytes)
    }

    /// Like [`Meter::start`], but `noun` names what is counted.
    fn counting(noun: &'static str, mode: Mode, progress: Arc<Progress>, bytes: Option<u64>) -> Self {
        let counters = progress.clone();
        let (stop, stopped) = mpsc::channel();
        let start = Instant::now();
        let tick = move || {
            let mut bar = None;
            let interval = if mode == Mode::Plain { PLAIN_INTERVAL } else { BAR_INTERVAL };
            while stopped.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                let cases = progress.cases.load(Relaxed);
                let share = match progress.expected.load(Relaxed) {
                    0 => bytes.map(|bytes| progress.bytes.load(Relaxed) as f64 / bytes as f64),
                    expected => Some(cases as f64 / expected as f64),
                };
                let status = status(
                    cases,
                    noun,
                    progress.unknown.load(Relaxed),
                    share.map(|share| share.min(1.0)),
                    start.elapsed(),
                );
                if mode == Mode::Plain {
                    say(status);
                    continue;
                }
                let bar: &mut ProgressBar = bar.get_or_insert_with(|| {
                    let bar = ProgressBar::new(BAR_STEPS);
                    set_bar(Some(bar.clone()));
                    bar
                });
                let template = if share.is_some() { "{spinner} [{bar:20}] {wide_msg}" } else { "{spinner} {wide_msg}" };
                bar.set_style(
                    ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> "),
                );
                bar.set_position((share.unwrap_or(0.0) * BAR_STEPS as f64) as u64);
                bar.set_message(status);
                bar.tick();
            }
            set_bar(None);
        };
        let is_shown = mode == Mode::Plain || mode == Mode::Auto && io::stderr().is_terminal();
        let timer = is_shown.then(|| thread::Builder::new().spawn(tick).ok()).flatten();
        Self { progress: counters, timer: timer.map(|timer| (stop, timer)) }
    }

    /// Sets the number of cases that counts as 100%.
    pub fn set_total(&self, cases: u64) {
        self.progress.expected.store(cases, Relaxed);
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        if let Some((stop, timer)) = self.timer.take() {
            drop(stop);
            timer.join().ok();
        }
    }
}

/// Formats a throughput, such as `1,500 cases/s`.
pub fn rate(cases: u64, noun: &str, time: Duration) -> String {
    match cases as f64 / time.as_secs_f64() {
        rate if rate >= 100.0 => format!("{} {noun}s/s", with_commas(rate as u64)),
        rate => format!("{rate:.1} {noun}s/s"),
    }
}

/// The text of the progress line. `share` is the fraction of the work that is done, if known.
fn status(cases: u64, noun: &str, unknown: u64, share: Option<f64>, time: Duration) -> String {
    let unknown = if unknown == 0 { String::new() } else { format!(", {} unknown", with_commas(unknown)) };
    let status = format!("{}{unknown}, {}", count_of(cases, noun), rate(cases, noun, time));
    match share.filter(|&share| share > 0.0) {
        Some(share) => {
            let left = Duration::from_secs_f64((time.as_secs_f64() * (1.0 - share) / share).min(1e9));
            format!("{:.0}%, {status}, {:#} left", 100.0 * share, HumanDuration(left))
        }
        None => format!("{status}, {:#} so far", HumanDuration(time)),
    }
}
