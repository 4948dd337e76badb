//! The public library: solving one case or a whole input, and reading and making cases.

mod cases;
mod evaluation;
mod families;
mod options;
mod solver;

pub use cases::{Cases, cases};
pub use evaluation::{Evaluation, Outcome, evaluate};
pub use families::DealFamily;
pub use options::Options;
pub use solver::Solver;
