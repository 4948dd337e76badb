//! Tests that drive the binary as a user would.

mod archives;
mod audit;
mod bad_input;
mod certificates;
mod check;
mod confinement;
mod explain;
mod extract;
mod fairness;
mod generate;
mod grade;
mod keep_going;
mod killer;
mod limits;
mod machine;
mod nothing_lost;
mod profile;
mod released;
mod resume;
mod saved_files;
mod scale;
mod signals;
mod solve;
mod stress;
mod support;
mod validate;
