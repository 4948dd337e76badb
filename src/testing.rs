//! Helpers for the unit tests.

use proptest::test_runner::{Config, RngSeed};

/// A property test that runs the same `cases` inputs every time. It fails if it has to reject as many.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        max_global_rejects: cases,
        rng_seed: RngSeed::Fixed(0x756d_7069_7265),
        failure_persistence: None,
        ..Config::default()
    }
}
