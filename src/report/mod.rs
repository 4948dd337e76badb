//! Writing results: judge format, CSV and JSON Lines.

mod kept;
mod rows;
mod solving;
mod summary;
mod table;
mod tally;

pub use kept::Kept;
pub use rows::{Format, Layout};
pub use solving::{Solve, Solved, Verified};
pub use summary::Summary;
pub use table::{Cell, aligned, csv_rows, json_rows};
pub use tally::{Listed, Tally, count_of, grouped};
