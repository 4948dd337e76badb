//! The wording and the columns of the longer reports.

pub mod audit;
pub mod failure;
pub mod grades;
pub mod html;
pub mod timings;
pub mod verdicts;
