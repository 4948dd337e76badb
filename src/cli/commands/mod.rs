//! A module for each command but `completions`. Each defines the command's flags, calls the library and prints.

pub mod audit;
pub mod check;
pub mod explain;
pub mod extract;
pub mod generate;
pub mod grade;
pub mod mistakes;
pub mod package;
pub mod profile;
pub mod prove;
pub mod solve;
pub mod stress;
pub mod validate;
pub mod verify;
