//! Writing results: judge format, CSV, JSON Lines and tables.

mod kept;
mod labels;
mod mutant;
mod rows;
#[cfg(feature = "cli")]
mod screen;
mod solving;
mod summary;
mod table;
mod tally;

pub use kept::{KeptVerdicts, VerdictLine};
pub use labels::LabelList;
pub use mutant::PlayMutant;
pub use rows::{Format, RowLayout, extent_cells};
#[cfg(feature = "cli")]
pub use screen::Screen;
pub use solving::{Solve, Solved, Verified};
pub use summary::Summary;
pub use table::{BYTE_ORDER_MARK, Cell, Tone, csv_rows, json_rows};
pub use tally::{Listed, Tally, count_of, with_commas};
