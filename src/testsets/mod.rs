//! Making test sets, and finding out what they catch. Only [`proofs`] and [`grown`] are tied to one game, Sparrow.

mod audit;
mod audit_files;
mod duplicates;
mod generator;
mod grown;
mod killer;
mod package;
pub mod proofs;
mod recipe;
mod thorough;

pub use audit::{Audit, AuditReport, Catches, Standing};
pub use audit_files::audit_files;
pub use duplicates::CaseId;
pub use generator::Generator;
pub use killer::cases as killer_cases;
pub use package::{Edition, package};
pub use recipe::Recipe;
pub use thorough::{TargetResult, Thorough};
