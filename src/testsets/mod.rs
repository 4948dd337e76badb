//! Making test sets, and catches out what they catch. It knows no game.

mod audit;
mod generator;
mod killer;
pub mod proofs;
mod recipe;
mod spool;
mod thorough;

pub use audit::{Audit, AuditReport, Audited, CaseId, Catches, Standing};
pub use generator::Generator;
pub use recipe::Recipe;
pub use spool::Spool;
pub use thorough::{Outcome, Thorough};
