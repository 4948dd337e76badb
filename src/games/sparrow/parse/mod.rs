//! Splits tokens into deals: finds where each record ends, and diagnoses bad records.

mod by_count;
mod by_lines;
pub mod faults;
pub mod framer;
