//! Problem setting: making test sets, and finding out what they catch. It knows no game.

mod audit;
mod generator;
mod killer;

pub use audit::{Audit, CaseId, Finding, Findings};
pub use generator::{Generator, Recipe};
