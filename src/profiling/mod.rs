//! Measuring the pipeline on a file, over thread counts and cache sizes.

mod jobs;
mod plot;
mod sweep;
mod workloads;

pub use plot::svg;
pub use sweep::{Profile, Stages, Sweep, Trial};
pub use workloads::input_of;
