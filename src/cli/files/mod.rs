//! The files that commands read and write.

pub mod answers;
pub mod cases;
pub mod inputs;
pub mod output;
pub mod submissions;
