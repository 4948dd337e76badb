//! Making test sets, and catches out what they catch. It knows no game.

mod audit;
mod generator;
mod killer;
mod recipe;
mod thorough;

pub use audit::{Audit, AuditReport, Audited, CaseId, Catches, Standing};
pub use generator::Generator;
pub use recipe::Recipe;
pub use thorough::{Outcome, Thorough};
