//! The reports of `umpire grade`.

pub mod expected;
pub mod note;
mod page;
mod rows;

pub use rows::{By, Format, write};
