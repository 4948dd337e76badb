//! Finding the test that a row's `file` names.

use std::collections::HashMap;
use std::path::Path;

use crate::files::TestFile;
use crate::input::archive::plain_path;
use crate::input::printable;

pub struct TestNames {
    /// Each test's name in reports, and its [`parts`].
    tests: Vec<(String, Vec<String>)>,
    /// The index of the test for each spelling that is known so far.
    known: HashMap<Vec<u8>, usize>,
}

impl TestNames {
    pub fn new(tests: &[TestFile]) -> Self {
        Self {
            tests: tests.iter().map(|test| (test.name.clone(), parts(&test.name))).collect(),
            known: tests.iter().enumerate().map(|(index, test)| (test.name.clone().into_bytes(), index)).collect(),
        }
    }

    pub fn name(&self, test: usize) -> &str {
        &self.tests[test].0
    }

    /// The index of the test that a cell names. The answers may have been written in another folder, so it is enough that
    /// one of the two paths ends with the other.
    pub fn find(&mut self, cell: &[u8]) -> Result<usize, String> {
        if cell.is_empty() {
            return match self.tests.len() {
                1 => Ok(0),
                count => Err(format!("the row has no `file`, which has to name one of the {count} tests")),
            };
        } else if let Some(&test) = self.known.get(cell) {
            return Ok(test);
        }
        let name = printable(cell);
        // Our own CSV puts a `'` before a name that a spreadsheet would take for a formula.
        let wanted = parts(name.strip_prefix('\'').unwrap_or(&name));
        let shared = |path: &[String]| {
            if path.ends_with(&wanted) || wanted.ends_with(path) { path.len().min(wanted.len()) } else { 0 }
        };
        // The test that shares the most trailing components wins. A tie goes to a test whose whole path is shared.
        let fit = |test: usize| (shared(&self.tests[test].1), wanted.ends_with(&self.tests[test].1));
        let best = (0..self.tests.len()).map(fit).max().filter(|&(shared, _)| shared > 0);
        let mut fitting = (0..self.tests.len()).filter(|&test| Some(fit(test)) == best);
        match (fitting.next(), fitting.next()) {
            (Some(test), None) => Ok(*self.known.entry(cell.to_vec()).or_insert(test)),
            (Some(first), Some(second)) => {
                Err(format!("`{name}` could be {} or {}", self.name(first), self.name(second)))
            }
            (None, _) => Err(format!("`{name}` is not among the tests")),
        }
    }
}

/// The components of a Unix or Windows path, without `.in` or a compression's extension such as `.gz`.
fn parts(path: &str) -> Vec<String> {
    let plain = plain_path(Path::new(path)).to_string_lossy().into_owned();
    let names = plain.strip_suffix(".in").unwrap_or(&plain).split(['/', '\\']);
    names.filter(|name| !["", ".", ".."].contains(name)).map(str::to_owned).collect()
}
