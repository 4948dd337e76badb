//! The cube, its lines, a legal game and the reference solver. Nothing here imports the parser or the tuned solver.

mod cube;
mod lines;
mod reference;

pub use cube::{CubeGame, MAX_SIZE, STATEMENT_SIZE, record_len, write_record};
pub use lines::{Cell, Line, direction_of, lines, step_of};
pub use reference::{Completed, completed_lines, first_line, move_by_cell, verdict_if_won_on};
