//! File handling that only the command needs: writing reports, their `.partial` and `.resume` files and `.ans` files,
//! and counting or picking an input's cases.

pub mod answers;
pub mod cases;
mod draft;
pub mod journal;
pub mod output;
mod packer;
pub mod resume_state;
