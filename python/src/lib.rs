//! The Python module `umpire`. It converts arguments, results and errors, and leaves all the work to the crate.
//!
//! `umpire.pyi` holds the types of what is exported here. The doc comments of exported items are their Python docstrings.

mod arguments;
mod cases;
mod columns;
mod generate;
mod running;
mod table;

/// Exact, fast verdicts for Sparrow (open-hand mahjong) and gravity tic-tac-toe.
///
/// `generate` makes a test set, and `solve` turns one into a table for polars, pyarrow or DuckDB. `Deal` and `CubeGame`
/// are single cases.
#[pyo3::pymodule(name = "umpire")]
mod module {
    #[pymodule_export]
    use crate::cases::{CubeGame, Deal};
    #[pymodule_export]
    use crate::generate::generate;
    #[pymodule_export]
    use crate::table::{Table, solve};

    #[pymodule_export]
    #[expect(non_upper_case_globals, reason = "this is Python's name for it")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
