//! From tokens to deals: where each record ends, and what is wrong with a bad one.

mod by_count;
mod by_lines;
pub mod faults;
pub mod framer;
