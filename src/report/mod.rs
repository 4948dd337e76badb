//! Writing results: judge format, CSV and JSON Lines.

mod rows;
mod solving;
mod table;
mod tally;

pub use rows::{Format, Layout};
pub use solving::{Solve, Solved, Verified};
pub use table::{Cell, aligned, csv_rows};
pub use tally::{Tally, count_of, grouped};
