//! The measurements of `umpire profile`: timing the pipeline on a file with several thread counts and cache sizes, and
//! timing other programs on the same cases. The results can be plotted, and compared with an earlier report.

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
