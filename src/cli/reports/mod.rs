//! The wording and the columns of the longer reports.

pub mod audit;
pub mod gradebook;
pub mod timings;
pub mod verdicts;
