//! Tests that drive the binary as a user would.

mod audit;
mod bad_input;
mod explain;
mod extract;
mod generate;
mod keep_going;
mod nothing_lost;
mod saved_files;
mod solve;
mod support;
mod validate;
