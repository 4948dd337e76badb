//! The files that `grade` reads and writes, apart from the tests and the report.

pub mod failures;
pub mod problem;
pub mod submissions;
