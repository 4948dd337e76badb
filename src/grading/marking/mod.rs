//! Reads a program's output and gives each case a status.

pub mod compare;
pub mod grouping;
mod identical;
pub mod marks;
pub mod status;
pub mod words;
