//! Splits tokens into games: finds where each record ends, and diagnoses bad records.

mod boundary;
pub mod faults;
pub mod framer;
