//! The tuned search. `docs/search.md` describes it as a whole, and [`tree`] has its rules.

mod bound;
mod memo;
mod order;
pub mod player;
mod proof;
pub mod question;
pub mod solve;
mod team;
pub mod tree;
