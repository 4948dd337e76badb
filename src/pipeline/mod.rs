//! An ordered parallel map over the cases of many inputs. It knows no game.
//!
//! ```text
//! reader thread --pieces--> pool: scan, guess the records, confirm them, job --events--> caller
//! ```
//!
//! One worker takes a piece of input from its bytes to its formatted results. Where a piece's first record starts, and
//! what number it has, depend on all the pieces before it. So the worker guesses the start, finds the records from
//! there, and leaves them in the `inbox`. The `batcher` takes the pieces from there in input order. It frames the one
//! record that spans two pieces, and thereby confirms the guess for all the others.
//!
//! The batcher has no thread. The worker that delivers the piece that it waits for runs it, and then works on the first
//! batch. The batcher passes on a promise of each batch's result, so nothing has to be sorted. Only the reader and the
//! caller ever block. A thread of the pool never waits for another.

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
