//! Measuring the pipeline on a file, over thread counts and cache sizes.

mod baseline;
mod jobs;
mod plot;
mod sweep;
mod workloads;

pub use baseline::{Baseline, cpu_name};
pub use plot::svg;
pub use sweep::{Profile, Stages, Sweep, Trial};
pub use workloads::input_of;
