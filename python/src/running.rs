//! Running the crate's calls without the GIL, and raising their errors and warnings in Python.

use std::error::Error as _;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;
use std::{io, panic, thread};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use umpire::{Cancel, Error, Options};

/// How often Python gets to run its signal handlers.
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// How long cancelled work gets to remove its unfinished file. Work that is blocked on a pipe is left behind after that.
const CLEAN_UP_TIME: Duration = Duration::from_secs(2);

/// Runs `work` on a thread of its own, and waits for it without the GIL. If a signal handler raises an exception, as that
/// of Ctrl-C does, the work is cancelled and the exception is passed on.
///
/// Python runs signal handlers only on its main thread, and only when asked. So the caller's thread cannot do the work.
pub fn interruptibly<T: Send + 'static>(
    py: Python<'_>,
    mut options: Options,
    work: impl FnOnce(&Options) -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let cancel = Cancel::new();
    options.cancel = Some(cancel.clone());
    let (sender, mut receiver) = channel();
    let worker = thread::Builder::new().name("umpire".into()).spawn(move || _ = sender.send(work(&options)))?;
    let mut wait = |time| {
        // A receiver can be lent to `detach` only mutably, because it is not `Sync`.
        let receiver = &mut receiver;
        py.detach(move || receiver.recv_timeout(time))
    };
    loop {
        match wait(POLL_INTERVAL) {
            Ok(result) => return result.map_err(exception),
            Err(RecvTimeoutError::Timeout) => py.check_signals().inspect_err(|_| {
                cancel.cancel();
                _ = wait(CLEAN_UP_TIME);
            })?,
            Err(RecvTimeoutError::Disconnected) => {
                panic::resume_unwind(worker.join().expect_err("only a panic ends the worker without a result"))
            }
        }
    }
}

/// The `OSError` of the right subclass for a failure of the system, and a `ValueError` for any other error.
pub fn exception(error: Error) -> PyErr {
    match (error.source().and_then(|source| source.downcast_ref::<io::Error>()), error.excerpt()) {
        (Some(source), _) => io::Error::new(source.kind(), error.to_string()).into(),
        (None, Some(excerpt)) => PyValueError::new_err(format!("{error}\n{excerpt}")),
        (None, None) => PyValueError::new_err(error.to_string()),
    }
}

/// Issues a `UserWarning` for each message.
pub fn warn(py: Python<'_>, messages: &[impl ToString]) -> PyResult<()> {
    messages
        .iter()
        .try_for_each(|message| py.import("warnings")?.call_method1("warn", (message.to_string(),)).map(drop))
}
