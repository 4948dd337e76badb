//! The files that only the command writes: its reports, their drafts and states, and answer files.

pub mod answers;
pub mod cases;
mod draft;
pub mod journal;
pub mod output;
mod packer;
pub mod resume_state;
