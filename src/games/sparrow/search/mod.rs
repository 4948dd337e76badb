//! The tuned search. `docs/search.md` describes it as a whole, and [`tree`] says what each result proves.

mod alone;
mod bound;
mod deepen;
#[cfg(feature = "tools")]
pub mod depth;
mod discard;
mod killers;
mod lemmas;
mod memo;
mod order;
mod planes;
mod player;
mod proof;
mod quick;
mod range;
mod signature;
pub mod solve;
pub mod staged;
mod tree;
mod waits;

pub use proof::{Question, Reply};
pub use tree::{Search, SearchRoot};
