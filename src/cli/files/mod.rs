//! The files that only the command writes: its reports, their drafts and states, and answer files.

pub mod answers;
pub mod cases;
mod draft;
pub mod journal;
pub mod output;
pub mod resume_state;
