//! The reports of `umpire grade`.

mod book;
pub mod expected;
pub mod note;
mod page;
mod rows;

pub use book::{Gradebook, Graded};
pub use rows::{By, Format, write};
