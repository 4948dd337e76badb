//! From tokens to games: where each record ends, and what is wrong with a bad one.

mod boundary;
pub mod faults;
pub mod framer;
