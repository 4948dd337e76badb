//! From a program's output to a status for each case.

pub mod compare;
mod grouping;
pub mod marks;
pub mod status;
pub mod words;
