//! The ruling of a judge system's checker on one output.

use std::io::{self, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use super::marking::compare::{Got, Reread};
use super::marking::marks::{Marks, disagreement};
use super::marking::words::Spacing;
use super::saved::Saved;
use super::solved::SolvedTests;
use crate::files::{Observer, TestFile};
use crate::input::{refusal, show};
use crate::pipeline::{Engine, Plan};
use crate::results::count_of;

/// What a checker says of an output.
#[derive(Clone, Copy)]
pub enum Ruling {
    Accepted,
    Wrong,
    /// The output is missing, its first failure is not a well-formed verdict, or its white space is wrong.
    Malformed,
}

/// One output to check.
pub struct Check<'a> {
    pub input: &'a Path,
    /// `-` is standard input.
    pub output: &'a Path,
    /// The judge's answer file.
    pub answer: &'a Path,
    pub spacing: Spacing,
    /// Whether the output's white space has to be that of the answer file.
    pub is_space_sensitive: bool,
}

impl Check<'_> {
    /// The ruling, and a message for the judge. An error is the judge's fault, and never the contestant's.
    pub fn rule(&self, engine: &Arc<Engine>, plan: Plan, observer: &dyn Observer) -> io::Result<(Ruling, String)> {
        // A judge that writes into a pipe must not be left with a broken one, so the output is read first.
        let has_output = self.output == Path::new("-") || self.output.exists();
        let output = has_output.then(|| Saved::at(self.output, engine.cancel())).transpose()?;
        let solved = SolvedTests::solve(&[TestFile::single(self.input)?], 0, engine, plan, observer)?;
        let test = solved.get(0);
        let answers = Saved::at(self.answer, engine.cancel())?;
        let mark = || output.as_ref().map(|output| Marks::of(output, test, 0..test.len(), self.spacing));
        let (difference, marks) = engine.install(|| rayon::join(|| disagreement(test, &answers), mark));
        if let Some(difference) = difference? {
            return Err(refusal(format!("the answer file {} {difference}", show(self.answer))));
        } else if let Some(case) = test.unknown().first.first() {
            return Err(refusal(format!("case {case} was not decided in time; --solve-timeout allows more")));
        }
        let Some((output, marks)) = output.as_ref().zip(marks) else {
            return Ok((Ruling::Malformed, format!("there is no output file {}", show(self.output))));
        };
        if let Some((case, mark)) = marks?.score.first_failure {
            let ruling = if matches!(mark.got, Some(Got::Verdict(_))) { Ruling::Wrong } else { Ruling::Malformed };
            return Ok((ruling, format!("case {}: {}", case + 1, mark.difference_from(test.verdict(case as usize)?))));
        }
        Ok(match self.is_space_sensitive.then(|| first_difference(output, &answers)).transpose()?.flatten() {
            Some(line) => (Ruling::Malformed, format!("line {line}: the white space differs from the answer file's")),
            None => (Ruling::Accepted, count_of(test.len() as u64, "case")),
        })
    }
}

/// The line on which the bytes of two texts first differ.
fn first_difference(first: &dyn Reread, second: &dyn Reread) -> io::Result<Option<u64>> {
    let mut first = BufReader::new(first.open()?).bytes();
    let mut second = BufReader::new(second.open()?).bytes();
    let mut line = 1;
    loop {
        match (first.next().transpose()?, second.next().transpose()?) {
            (None, None) => return Ok(None),
            (first_byte, second_byte) if first_byte != second_byte => return Ok(Some(line)),
            (byte, _) => line += u64::from(byte == Some(b'\n')),
        }
    }
}
