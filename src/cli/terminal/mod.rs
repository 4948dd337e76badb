//! Standard error: messages and the progress bar.

pub mod console;
