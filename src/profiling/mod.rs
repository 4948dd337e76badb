//! Measuring the pipeline on a file, over thread counts and cache sizes, and other programs beside it.

mod baseline;
mod jobs;
mod measured;
mod plot;
mod programs;
mod sweep;
mod workloads;

pub use baseline::{Baseline, cpu_name};
pub use measured::{Profile, ProgramProfile, Stages, Trial};
pub use plot::svg;
pub use programs::Programs;
pub use sweep::Sweep;
pub use workloads::input_of;
