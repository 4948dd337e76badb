//! An ordered parallel map over the cases of many inputs. It knows no game.
//!
//! ```text
//! reader thread --pieces--> pool: scan, guess the records, confirm them, job --events--> caller
//! ```
//!
//! One worker takes a piece of input from its bytes to its formatted results. A record is the tokens of one case. Where
//! a piece's first record starts, and what number it has, depend on all the earlier pieces. So the worker guesses the
//! start, finds the records from there, and leaves the piece in the `inbox`. The `batcher` takes the pieces from the
//! inbox in input order. It frames (finds the end of) the one record that spans two pieces, and thereby confirms the
//! guess for all the other records.
//!
//! The batcher has no thread of its own. It runs on whichever thread delivers the piece that it is waiting for. If that
//! thread is a worker, it goes on to work on the first batch. The batcher passes on a promise of each batch's result,
//! so nothing has to be sorted. The `gate` pauses the reader and the batcher while too much is pending. Only the reader
//! and the caller ever block. A thread of the pool never waits for another.

mod batch;
mod batcher;
mod engine;
mod event;
mod gate;
mod inbox;
mod job;
mod plan;
mod promise;
mod reader;
mod records;
mod run;
mod selection;
#[cfg(test)]
mod tests;

pub use engine::Engine;
pub use event::{Event, Opened, Progress, Rejection};
pub use job::{FramedCase, Job, Nothing, Worked};
pub use plan::{Input, Plan};
pub use records::Records;
pub use run::Run;
pub use selection::Selection;
