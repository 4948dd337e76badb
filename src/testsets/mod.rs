//! Making test sets, and catches out what they catch. It knows no game.

mod audit;
mod generator;
mod killer;

pub use audit::{Audit, AuditReport, CaseId, Catches, Standing};
pub use generator::{Generator, Recipe};
