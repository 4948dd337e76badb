//! A run of the pipeline, with what every command does around it: progress, warnings and signals.

use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use super::files::inputs::Test;
use super::terminal::console;
use super::terminal::console::{Meter, Mode};
use super::{Failure, system};
use crate::pipeline::{Engine, Event, Job, Plan, Rejection, Run, Selection};

/// How long a signal may wait to be noticed.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

pub struct Session<T> {
    run: Run<T>,
    meter: Meter,
    selection: Selection,
    /// The number of cases that the one input announces is the size of the work.
    trusts_header: bool,
    shows_warnings: bool,
}

impl<T: Send + 'static> Session<T> {
    pub fn start(
        engine: &Arc<Engine>,
        tests: &[Test],
        plan: Plan,
        job: impl Job<Output = T>,
        mode: Mode,
    ) -> Result<Self, Failure> {
        let selection = plan.selection.clone();
        let run = Run::start(engine, tests.iter().map(Test::input).collect(), plan, job)?;
        // A bar would be drawn over what is being typed.
        let mode = if tests.iter().any(Test::is_typed) { Mode::Never } else { mode };
        let meter = Meter::start(mode, run.progress(), tests.iter().map(Test::text_bytes).sum());
        Ok(Self { run, meter, selection, trusts_header: tests.len() == 1, shows_warnings: true })
    }

    /// Leaves warnings to a later run over the same input.
    #[must_use]
    pub fn quiet(self) -> Self {
        Self { shows_warnings: false, ..self }
    }

    /// Measures progress against this many cases.
    pub fn expect(&mut self, cases: u64) {
        self.meter.expect(cases);
        self.trusts_header = false;
    }

    /// Shows that so many more cases are unknown.
    pub fn count_unknown(&self, cases: u64) {
        self.run.progress().unknown.fetch_add(cases, std::sync::atomic::Ordering::Relaxed);
    }

    /// The next event. Warnings have been shown. After a signal, only results that are ready still come.
    pub fn next(&mut self) -> Result<Option<Event<T>>, Failure> {
        loop {
            if system::check_signals().is_err() {
                self.run.stop();
            }
            match self.run.poll(POLL_INTERVAL) {
                Poll::Ready(Some(event)) => {
                    match &event {
                        Event::Begin(file) if self.trusts_header => {
                            self.meter.expect(self.selection.count_among(file.declared.unwrap_or(0)))
                        }
                        Event::Warning(warning) if self.shows_warnings => console::warn(warning),
                        _ => {}
                    }
                    return Ok(Some(event));
                }
                Poll::Ready(None) => return system::check_signals().map(|()| None),
                Poll::Pending => system::check_signals()?,
            }
        }
    }

    /// The next event of a command that needs every input to be sound.
    pub fn next_sound(&mut self) -> Result<Option<Event<T>>, Failure> {
        match self.next()? {
            Some(Event::Rejected(rejection)) => Err(first_error(rejection)),
            event => Ok(event),
        }
    }
}

fn first_error(rejection: Rejection) -> Failure {
    rejection.errors.into_iter().next().map_or(Failure::Shown, Failure::Input)
}
