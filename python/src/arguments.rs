//! Turning Python's arguments into the crate's settings, with errors that name the argument.

use std::ops::RangeInclusive;
use std::time::Duration;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use umpire::Options;

/// The value that `word` names among `choices`.
pub fn choice<T: Copy>(what: &str, word: &str, choices: &[(&str, T)]) -> PyResult<T> {
    choices.iter().find(|(name, _)| *name == word).map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
        PyValueError::new_err(format!("{word:?} is not a {what}; choose from {}", names.join(", ")))
    })
}

/// A number in the unsigned type that the crate takes.
pub fn unsigned<T: TryFrom<i128>>(argument: &str, number: i128) -> PyResult<T> {
    let fault = if number < 0 { "negative" } else { "too large" };
    T::try_from(number).map_err(|_| PyValueError::new_err(format!("{argument} is {number}, which is {fault}")))
}

/// The range that a number or a pair `(lowest, highest)` stands for.
pub fn range(argument: &str, value: Option<&Bound<'_, PyAny>>) -> PyResult<Option<RangeInclusive<u8>>> {
    let Some(value) = value else { return Ok(None) };
    let Ok((lowest, highest)) = value.extract().map(|only: i128| (only, only)).or_else(|_| value.extract()) else {
        return Err(PyTypeError::new_err(format!("{argument} is {value:?}, but takes an int or (lowest, highest)")));
    };
    if lowest > highest {
        return Err(PyValueError::new_err(format!("{argument} is {value:?}, but the lowest has to come first")));
    }
    Ok(Some(unsigned(argument, lowest)?..=unsigned(argument, highest)?))
}

/// The crate's options. As in the command, a time-out of 0 is no limit.
pub fn options(threads: i128, timeout: Option<f64>) -> PyResult<Options> {
    let duration = |seconds: f64| {
        Duration::try_from_secs_f64(seconds).map_err(|_| {
            PyValueError::new_err(format!("timeout is {seconds}, but takes a number of seconds, or None for no limit"))
        })
    };
    let mut options = Options::default();
    options.threads = unsigned("threads", threads)?;
    options.timeout = timeout.filter(|&seconds| seconds != 0.0).map(duration).transpose()?;
    Ok(options)
}
