//! The tuned solvers.

pub mod replay;
#[cfg(target_arch = "x86_64")]
mod size_four;
