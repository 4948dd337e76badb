//! `Deal` and `CubeGame`: single cases.

use std::time::Duration;

use pyo3::exceptions::PyTimeoutError;
use pyo3::prelude::*;
use umpire::{Move, Options, Position, Solver, Tile, Value, Verdict};

use crate::arguments::options;
use crate::running::{exception, interruptibly};

/// How long a search may run on the caller's thread, where Ctrl-C cannot stop it.
const QUICK_TIME: Duration = Duration::from_millis(5);

/// Asks a solver one question, without the GIL.
///
/// Most searches take less time than starting a thread and a cache does. So the first try has neither, and only a result
/// that is not `complete` is searched for again.
fn search<T: Send + 'static>(
    py: Python<'_>,
    timeout: Option<f64>,
    ask: impl Fn(&Solver) -> T + Send + Sync + 'static,
    complete: impl Fn(&T) -> bool,
) -> PyResult<T> {
    let options = options(0, timeout)?;
    let mut quick = Options::default();
    quick.cache_mib = 0;
    quick.timeout = Some(options.timeout.map_or(QUICK_TIME, |limit| limit.min(QUICK_TIME)));
    let result = py.detach(|| Solver::new(&quick).map(|solver| ask(&solver))).map_err(exception)?;
    if complete(&result) {
        Ok(result)
    } else {
        interruptibly(py, options, move |options| Ok(ask(&Solver::new(options)?)))
    }
}

/// The words of a case on one line, as in the column `input`.
fn one_line(case: &impl ToString) -> String {
    case.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn names<T: ToString>(items: &[T]) -> Vec<String> {
    items.iter().map(T::to_string).collect()
}

/// A move and what it leads to. It becomes a dict like those of the column `moves`.
#[derive(IntoPyObject)]
struct MoveValue {
    #[pyo3(item("move"))]
    name: String,
    verdict: &'static str,
    draws: Option<usize>,
}

/// A Sparrow case. `text` is the case in the judge's format, or a value of the column `input`.
///
/// Each search takes `timeout` in seconds; None or 0 is no limit. `after` lists moves to make first: a tile to discard,
/// "pass", "pong" or "kong".
#[pyclass(frozen, eq, hash, module = "umpire")]
#[derive(PartialEq, Hash)]
pub struct Deal(umpire::Deal);

impl Deal {
    fn position(&self, after: &[String]) -> PyResult<Position> {
        let mut position = Position::new(&self.0);
        after.iter().try_for_each(|name| position.play(name.parse()?)).map_err(exception)?;
        Ok(position)
    }
}

#[pymethods]
impl Deal {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        text.parse().map(Self).map_err(exception)
    }

    /// The tiles of seats 1 to 4.
    #[getter]
    fn hands(&self) -> Vec<Vec<String>> {
        self.0.hands().iter().map(|hand| names::<Tile>(hand)).collect()
    }

    /// The wall, in the order that it is drawn.
    #[getter]
    fn wall(&self) -> Vec<String> {
        names(self.0.wall())
    }

    /// Who wins under best play: "alice", "bob" or "tie", or "unknown" if the time runs out.
    #[pyo3(signature = (*, timeout = 10.0))]
    fn verdict(&self, py: Python<'_>, timeout: Option<f64>) -> PyResult<&'static str> {
        let deal = self.0.clone();
        search(py, timeout, move |solver| solver.sparrow(&deal), |&verdict| verdict != Verdict::Unknown)
            .map(Verdict::name)
    }

    /// A dict with the keys "move", "verdict" and "draws" for each legal move.
    ///
    /// "draws" is the fewest wall tiles, from the start of the deal, with which the winner can force the win. It is None
    /// for a tie, and if it was not found in time.
    #[pyo3(signature = (after = Vec::new(), *, timeout = 10.0), text_signature = "($self, after=(), *, timeout=10.0)")]
    fn values(&self, py: Python<'_>, after: Vec<String>, timeout: Option<f64>) -> PyResult<Vec<MoveValue>> {
        let position = self.position(&after)?;
        let is_found = |(_, value): &(Move, Value)| value.verdict == Verdict::Tie || value.by_draw.is_some();
        let values = search(py, timeout, move |solver| solver.values(&position), |all| all.iter().all(is_found))?;
        let convert = |(choice, value): (Move, Value)| MoveValue {
            name: choice.to_string(),
            verdict: value.verdict.name(),
            draws: value.by_draw,
        };
        Ok(values.into_iter().map(convert).collect())
    }

    /// The moves of all seats to the end of the game. The winner takes the fewest draws that it can, and the loser holds
    /// out for the most. Raises TimeoutError if the time runs out.
    #[pyo3(signature = (after = Vec::new(), *, timeout = 10.0), text_signature = "($self, after=(), *, timeout=10.0)")]
    fn best_play(&self, py: Python<'_>, after: Vec<String>, timeout: Option<f64>) -> PyResult<Vec<String>> {
        let position = self.position(&after)?;
        let line = search(py, timeout, move |solver| solver.best_play(&position), Option::is_some)?;
        line.as_deref().map(names).ok_or_else(|| PyTimeoutError::new_err("best play was not found in time"))
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.__str__(),)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Deal('{}')", one_line(&self.0))
    }
}

/// A game of gravity tic-tac-toe. `text` is the case in the judge's format, or a value of the column `input`.
///
/// The case lists every move, so nobody has a choice.
#[pyclass(frozen, eq, hash, module = "umpire")]
#[derive(PartialEq, Hash)]
pub struct CubeGame(umpire::CubeGame);

#[pymethods]
impl CubeGame {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        text.parse().map(Self).map_err(exception)
    }

    /// The number of pins along a side.
    #[getter]
    fn size(&self) -> usize {
        self.0.size()
    }

    /// Each move's row and column, from 1.
    #[getter]
    fn moves(&self) -> Vec<(usize, usize)> {
        self.0.moves().collect()
    }

    /// Who completes the first line: "white", "blue" or "draw".
    fn verdict(&self, py: Python<'_>) -> PyResult<&'static str> {
        let game = self.0.clone();
        search(py, None, move |solver| solver.tictactoe(&game), |_| true).map(Verdict::name)
    }

    /// The move, from 1, that completes the first line, or None for a draw.
    fn winning_move(&self, py: Python<'_>) -> Option<u32> {
        py.detach(|| self.0.winning_move())
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.__str__(),)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("CubeGame('{}')", one_line(&self.0))
    }
}
