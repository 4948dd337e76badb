//! The tuned search. `docs/search.md` describes it as a whole, and [`tree`] says what each result proves.
//!
//! [`solve`] is the entry point. It tries the [`shortcuts`], and then [`deepen`] puts questions to the full search in
//! [`tree`]. That search returns a [`proof`], keeps proofs in the cache through [`memo`], and chooses which move to try
//! next by [`order`]. Every part gets the tiles that a hand wins on from [`waits`]. [`staged`] is the entry point for
//! many deals with short walls, and `depth` finds how soon a deal is won.
//!
//! A `u64` of tiles is a mask with one bit for each kind. A hand's *waits* are the kinds that it wins on. To *claim* a
//! discard is to make a Pong or a Kong with it.

mod deepen;
#[cfg(feature = "tools")]
pub mod depth;
mod memo;
mod order;
mod proof;
mod seat_state;
mod shortcuts;
pub mod solve;
pub mod staged;
mod tree;
pub mod waits;

pub use proof::{Question, Reply};
pub use tree::{Search, SearchRoot};
