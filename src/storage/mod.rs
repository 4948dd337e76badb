//! Buffers that move to a temporary file once they are large, so that memory does not grow with the input.

mod blocks;
mod spill;
mod spool;

pub use spill::Spill;
pub use spool::Spool;
