//! A run of the pipeline over test files, with progress, warnings and cancelling.

use std::any::Any;
use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::task::Poll;
use std::time::Duration;

use super::{Observer, TestFile};
use crate::game_core::Cancel;
use crate::pipeline::{Engine, Event, Job, Plan, Run, Selection};

/// How long it may take to notice that the run is cancelled.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

pub struct Session<'a, T> {
    run: Run<T>,
    cancel: Cancel,
    /// `None` if warnings are not shown.
    observer: Option<&'a dyn Observer>,
    /// A guard that keeps the progress bar on screen until it is dropped.
    _progress_guard: Option<Box<dyn Any>>,
    selection: Selection,
    /// Whether to take the progress bar's total from the case count in the input's header. This is true only when
    /// there is one input and no total has been set yet.
    total_from_header: bool,
}

impl<'a, T: Send + 'static> Session<'a, T> {
    /// Starts `job` on the cases of the tests. Without an observer, the run shows nothing.
    pub fn start(
        engine: &Arc<Engine>,
        tests: &[TestFile],
        plan: Plan,
        job: impl Job<Output = T>,
        observer: Option<&'a dyn Observer>,
    ) -> io::Result<Self> {
        let is_terminal_input = tests.iter().any(TestFile::is_terminal_input);
        if let Some(observer) = observer.filter(|_| is_terminal_input) {
            observer.say("reading standard input; end it with Ctrl-D, or name a file".to_owned());
        }
        let selection = plan.selection.clone();
        let run = Run::start(engine, tests.iter().map(TestFile::input).collect(), plan, job)?;
        let bytes = tests.iter().map(TestFile::text_bytes).sum();
        // A bar would be drawn over what is being typed.
        let _progress_guard = observer
            .filter(|_| !is_terminal_input)
            .map(|observer| observer.show_progress("case", run.progress(), bytes));
        let cancel = engine.cancel().clone();
        Ok(Self { run, cancel, observer, _progress_guard, selection, total_from_header: tests.len() == 1 })
    }

    /// Measures progress against this many cases.
    pub fn set_total(&mut self, cases: u64) {
        self.run.progress().expected.store(cases, Relaxed);
        self.total_from_header = false;
    }

    /// Adds `cases` to the progress bar's count of unknown verdicts.
    pub fn count_unknown(&self, cases: u64) {
        self.run.progress().unknown.fetch_add(cases, Relaxed);
    }

    /// Returns the next event. A warning is first shown to the observer, if there is one. After the run is cancelled,
    /// this returns the results that are already finished, and then an error.
    pub fn next(&mut self) -> io::Result<Option<Event<T>>> {
        loop {
            if self.cancel.is_cancelled() {
                self.run.stop();
            }
            match self.run.poll(POLL_INTERVAL) {
                Poll::Ready(Some(event)) => {
                    match (&event, self.observer) {
                        (Event::Begin(file), _) if self.total_from_header => {
                            self.set_total(self.selection.count_among(file.declared.unwrap_or(0)));
                        }
                        (Event::Warning(warning), Some(observer)) => observer.warn(warning),
                        _ => {}
                    }
                    return Ok(Some(event));
                }
                Poll::Ready(None) => return Ok(self.cancel.check().map(|()| None)?),
                Poll::Pending => self.cancel.check()?,
            }
        }
    }

    /// The next event, for work that needs every input to be valid. A fault in an input is an error.
    pub fn next_valid(&mut self) -> io::Result<Option<Event<T>>> {
        match self.next()? {
            Some(Event::Rejected(mut rejection)) => Err(rejection.errors.swap_remove(0).into()),
            event => Ok(event),
        }
    }
}
