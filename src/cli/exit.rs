//! How a command ends.

use std::io;
use std::path::Path;
use std::process::ExitCode;

use super::console::{say, with_excerpt};
use crate::Error;
use crate::input::failed_to;

/// An exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exit(pub u8);

impl Exit {
    /// Done, and everything asked about passed.
    pub const DONE: Self = Self(0);
    /// The thing under test failed.
    pub const FAILED: Self = Self(1);
    /// Bad usage, input that cannot be evaluated, or an I/O error.
    pub const ERROR: Self = Self(2);
    /// Some case was left undecided or unproved, usually because it ran out of time.
    pub const UNKNOWN: Self = Self(3);
    /// Under a judge's protocol, any fault that is not the contestant's.
    pub const JUDGE_FAULT: Self = Self(3);
    /// Kattis's code for a valid input or a right answer.
    pub const KATTIS_YES: Self = Self(42);
    /// Kattis's code for an invalid input or a wrong answer.
    pub const KATTIS_NO: Self = Self(43);
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        exit.0.into()
    }
}

/// Why a command could not finish.
#[derive(Debug)]
pub enum Failure {
    /// An error message for the user.
    Message(String),
    /// A fault of the input.
    Input(Error),
    /// Errors that have been printed already.
    Shown,
    /// Nobody reads the output any more.
    ClosedPipe,
    /// A signal asked the program to end.
    Signal(i32),
}

impl Failure {
    /// Returns a function that formats an I/O error as `cannot {doing} {path}: {cause}`.
    pub fn io<'a>(doing: &'a str, path: &'a Path) -> impl Fn(io::Error) -> Self + 'a {
        move |error| failed_to(doing, path)(error).into()
    }

    /// What went wrong, on one line.
    pub fn into_message(self) -> String {
        match self {
            Self::Message(message) => message,
            Self::Input(error) => error.to_string(),
            Self::Shown | Self::ClosedPipe | Self::Signal(_) => "it was stopped".to_owned(),
        }
    }

    /// Prints the failure, and returns `error_code` as the code to exit with. A closed pipe is a silent success
    /// instead, and a signal ends the process here.
    pub fn report(self, error_code: Exit) -> Exit {
        match self {
            Self::Message(message) => say(format!("error: {message}")),
            Self::Input(error) => say(with_excerpt(&error)),
            Self::Shown => {}
            Self::ClosedPipe => return Exit::DONE,
            // A shell stops its loop only if the process is killed by the signal, so the signal is raised again.
            Self::Signal(signal) => _ = signal_hook::low_level::emulate_default_handler(signal),
        }
        error_code
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Input(error)
    }
}

impl From<io::Error> for Failure {
    /// No context is added here. So the I/O error has to wrap an [`Error`] or say what was being done, as the errors
    /// from [`failed_to`] do.
    fn from(error: io::Error) -> Self {
        error.downcast().map_or_else(|error| Self::Message(error.to_string()), Self::Input)
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Message(message)
    }
}

impl From<&str> for Failure {
    fn from(message: &str) -> Self {
        Self::Message(message.to_owned())
    }
}
