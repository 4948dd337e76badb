//! `generate`

use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use umpire::Problem;
use umpire::tools::{Family, TestSet, save_set, write_set};

use crate::arguments::{choice, options, range, unsigned};
use crate::running::{interruptibly, warn};

const GAMES: [(&str, Problem); 2] = [("sparrow", Problem::Sparrow), ("tictactoe", Problem::TicTacToe)];

const FAMILIES: [(&str, Family); 6] = [
    ("uniform", Family::Uniform),
    ("ready", Family::Ready),
    ("dense", Family::Dense),
    ("balanced", Family::Balanced),
    ("hard", Family::Hard),
    ("killer", Family::Killer),
];

/// Makes the test set that `umpire gen` makes with the same settings.
///
/// `game` is "sparrow" or "tictactoe".
/// `family` is "uniform", "ready", "dense", "balanced", "hard" or "killer".
/// `wall` is for Sparrow and `size` for the cube. Each is a number, or (lowest, highest) with both ends included.
/// `draws` is such a range too. It gives the depths of the wins in a balanced Sparrow set.
///
/// Returns the set as bytes. Given a `path`, writes it there instead and returns None. The file is compressed if its name
/// ends in .gz or .zst, and is replaced only once the set is complete.
///
/// Raises ValueError if no such set can be made, and OSError if the file cannot be written.
#[pyfunction]
#[pyo3(signature = (
    game, count, *, family = "balanced", seed = 1, wall = None, size = None, draws = None, path = None, threads = 0
))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keyword arguments")]
pub fn generate<'py>(
    py: Python<'py>,
    game: &str,
    count: i128,
    family: &str,
    seed: i128,
    wall: Option<&Bound<'py, PyAny>>,
    size: Option<&Bound<'py, PyAny>>,
    draws: Option<&Bound<'py, PyAny>>,
    path: Option<PathBuf>,
    threads: i128,
) -> PyResult<Option<Bound<'py, PyBytes>>> {
    let problem = choice("game", game, &GAMES)?;
    let mut set = TestSet::new(problem, choice("family", family, &FAMILIES)?, unsigned("count", count)?);
    set.seed = unsigned("seed", seed)?;
    set.draws = range("draws", draws)?;
    set.sizes = match (problem, wall, size) {
        (Problem::Sparrow, _, None) => range("wall", wall)?,
        (Problem::TicTacToe, None, _) => range("size", size)?,
        _ => return Err(PyValueError::new_err("wall is only for sparrow, and size is only for tictactoe")),
    };
    let (text, warnings) = interruptibly(py, options(threads, None)?, move |options| match path {
        Some(path) => Ok((None, save_set(path, &set, options)?)),
        None => {
            let mut text = Vec::new();
            let warnings = write_set(&mut text, &set, options)?;
            Ok((Some(text), warnings))
        }
    })?;
    warn(py, &warnings)?;
    Ok(text.map(|text| PyBytes::new(py, &text)))
}
