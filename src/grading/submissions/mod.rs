//! From a command or a source file to a program that can run.

mod java;
pub mod program;
