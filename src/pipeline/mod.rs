//! An ordered parallel map over the cases of many inputs. It knows no game.
//!
//! ```text
//! reader thread --texts--> pool: scan --chunks--> batcher thread --batches--> pool: job --events--> caller
//! ```
//!
//! The reader and the batcher hand out work in input order and pass on a promise of each result, so nothing has to be
//! sorted. Only those two threads and the caller ever block. A thread of the pool never waits for another.
//!
//! Scanning and solving are separate stages because records can be found only by counting tokens from the top. In a file
//! that is all on one line, a worker that was given a range of bytes could not tell where a record starts.

mod batch;
mod batcher;
mod engine;
mod event;
mod gate;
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
