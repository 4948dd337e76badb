//! The files that commands read and write.

pub mod answers;
pub mod cases;
mod draft;
pub mod grading;
pub mod inputs;
mod interruptible;
pub mod output;
pub mod resume;
