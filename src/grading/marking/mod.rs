//! From a program's output to a status for each case, and to the mistake behind a wrong one.

pub mod blame;
pub mod compare;
mod grouping;
pub mod marks;
pub mod status;
pub mod words;
