//! What the grader and a [launcher](super::launcher) say to each other. A message is a line of JSON, and some messages
//! are followed by bytes.

use std::ffi::OsString;
use std::io::{self, BufRead, Write};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::confinement::Confinement;
use super::limits::Limits;

/// Where a command starts, and what it may write to if it is confined.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Place {
    /// The user's working directory. The program's writable folder is the launcher's scratch folder.
    Caller,
    /// In the launcher's scratch folder, which is emptied after every run.
    Scratch,
    /// In this folder, to build a program there.
    Build(OsString),
}

/// A command, and how to start it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Launch {
    /// The program and its arguments.
    pub words: Vec<OsString>,
    /// Variables to add to its environment.
    pub environment: Vec<(String, String)>,
    pub place: Place,
    pub confinement: Option<Confinement>,
    /// Files and folders that each run finds in its scratch folder, under their own names.
    pub data: Vec<OsString>,
}

/// How a launch is confined. A launcher applies the system-call filter of its first launch to itself, so each launcher
/// serves only one kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LaunchKind {
    Unconfined,
    Build,
    Run,
}

impl Launch {
    pub(super) fn kind(&self) -> LaunchKind {
        match (&self.confinement, &self.place) {
            (None, _) => LaunchKind::Unconfined,
            (_, Place::Build(_)) => LaunchKind::Build,
            _ => LaunchKind::Run,
        }
    }
}

/// The grader's request for one run. `input_bytes` of input follow it.
#[derive(Serialize, Deserialize)]
pub(super) struct Order {
    /// `None` repeats the launch of the last order.
    pub(super) launch: Option<Launch>,
    pub(super) limits: Limits,
    pub(super) input_bytes: u64,
}

/// What a launcher sends back for an [`Order`]: any number of `Output` messages, and then `Done` or `Failed`.
#[derive(Serialize, Deserialize)]
pub(super) enum Report {
    /// This many bytes of standard output follow.
    Output(u64),
    /// The run is over. The kept part of its standard error follows.
    Done(Receipt),
    /// The run could not be made, through no fault of the program's.
    Failed(String),
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Ending {
    Exited(i32),
    Killed(i32),
    OverTimeLimit,
    OverMemoryLimit,
    OverOutputLimit,
    /// It went over a cap on processes, threads or files, or its files could not be counted. The text says which.
    OverCap(String),
}

/// How a run ended, and what it used.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Receipt {
    pub(super) ending: Ending,
    pub(super) cpu: Duration,
    pub(super) wall: Duration,
    pub(super) memory: u64,
    /// How many bytes of standard error follow the message.
    pub(super) error_bytes: u64,
}

/// Writes a message, and the bytes that follow it. The caller flushes.
pub(super) fn send(to: &mut impl Write, message: &impl Serialize, bytes: &[u8]) -> io::Result<()> {
    serde_json::to_writer(&mut *to, message)?;
    to.write_all(b"\n")?;
    to.write_all(bytes)
}

/// The next message, unless the other end has closed.
pub(super) fn receive<T: DeserializeOwned>(from: &mut impl BufRead) -> io::Result<Option<T>> {
    let mut line = String::new();
    Ok(if from.read_line(&mut line)? == 0 { None } else { Some(serde_json::from_str(&line)?) })
}
