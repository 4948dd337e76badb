//! Answers in a table, whose rows name their case and may come in any order.
//!
//! The file is read once, as a stream. Each answer is kept as a code of two bytes until all can be marked in order.

mod rows;
mod test_names;

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::Path;

use bstr::ByteSlice;
use rows::{Fault, Format, Row};
use strum::VariantArray;
use test_names::TestNames;

use super::grade::{Evidence, Grade};
use super::marking::compare::{Got, Reread};
use super::marking::marks::Marks;
use super::process::execution::KeptRun;
use super::saved::Saved;
use super::solved::SolvedTests;
use super::spreadsheet::line_at;
use crate::files::TestFile;
use crate::game_core::{Game, Verdict};
use crate::input::{decoded, printable, refusal, show};
use crate::results::count_of;
use crate::storage::Spill;

/// The format is recognised from this many bytes at the start of the file.
const START_BYTES: u64 = 64 << 10;

/// A file of answers with the columns `case` and `verdict`, and `file` for several tests.
pub struct KeyedAnswers {
    file: Saved,
    format: Format,
    tests: Vec<TestFile>,
}

impl KeyedAnswers {
    /// The format of the table in a file, or `None` if the file is plain output.
    pub fn format_of(file: &Saved) -> io::Result<Option<Format>> {
        let mut start = Vec::new();
        decoded(file.open()?).take(START_BYTES).read_to_end(&mut start)?;
        Format::of(&file.path, &start)
    }

    pub fn new(file: Saved, format: Format, tests: &[TestFile]) -> Self {
        Self { file, format, tests: tests.to_vec() }
    }

    pub fn path(&self) -> &Path {
        &self.file.path
    }

    pub fn grade(&self, solved: &SolvedTests) -> io::Result<Grade> {
        let (table, mut grade) = (self.read(solved)?, Grade::default());
        for (index, test) in solved.iter().enumerate() {
            let answers = || table.codes[index].iter().map(|&code| &table.codebook.answers[usize::from(code)]);
            let marks = Marks::of_answers(answers().cloned(), test)?;
            if grade.evidence.is_none() && marks.score.first_failure.is_some() {
                let execution = KeptRun { output: as_output(test.game(), answers())?, ..KeptRun::default() };
                grade.evidence = Some(Evidence { input: Some((index, 0..test.len())), execution });
            }
            grade.add(index, marks)?;
        }
        grade.move_to_disk();
        Ok(grade)
    }

    fn read<'a>(&self, solved: &'a SolvedTests) -> io::Result<AnswerCodes<'a>> {
        let mut table = AnswerCodes {
            solved,
            names: TestNames::new(&self.tests),
            codes: solved.iter().map(|test| vec![NO_ROW; test.len()]).collect(),
            codebook: Codebook::new(),
        };
        match self.format.read(decoded(self.file.open()?), |row| table.add(&row)) {
            Ok(()) => Ok(table),
            Err(Fault::Io(error)) => Err(error),
            Err(Fault::Row(offset, cause)) => {
                let line = line_at(decoded(self.file.open()?), offset)?;
                Err(refusal(format!("{}:{line}: {cause}", show(self.path()))))
            }
        }
    }
}

/// The answers as a program would have printed them, so that reports can show them beside the right ones.
fn as_output<'a>(game: &dyn Game, answers: impl Iterator<Item = &'a Got>) -> io::Result<Spill> {
    let (mut output, mut text) = (Spill::default(), Vec::new());
    for (case, got) in (1..).zip(answers) {
        game.write_answer(case, got.text(), &mut text);
        output.push(text.drain(..).as_slice())?;
    }
    output.move_to_disk();
    Ok(output)
}

/// The answers of the rows read so far, stored by test and case.
struct AnswerCodes<'a> {
    solved: &'a SolvedTests,
    names: TestNames,
    /// For each test, the code of each case's answer.
    codes: Vec<Vec<u16>>,
    codebook: Codebook,
}

impl AnswerCodes<'_> {
    fn add(&mut self, row: &Row<'_>) -> Result<(), String> {
        let case = case_number(row.case)?;
        let test = self.names.find(row.file)?;
        let (name, codes) = (self.names.name(test), &mut self.codes[test]);
        let count = codes.len() as u64;
        match case.checked_sub(1).and_then(|index| codes.get_mut(index)) {
            None => Err(format!("there is no case {case}: {name} has {}, numbered from 1", count_of(count, "case"))),
            Some(code) if *code != NO_ROW => Err(format!("case {case} of {name} has an earlier row too")),
            Some(code) => {
                *code = self.codebook.code(row.verdict, self.solved.get(test).game());
                Ok(())
            }
        }
    }
}

/// Parses a case's number. For a column of floats, pandas writes `3.0` and R writes `1e+05`, so both are accepted.
/// `3.000` is refused, because it may mean three thousand.
fn case_number(cell: &[u8]) -> Result<usize, String> {
    let text = str::from_utf8(cell).unwrap_or_default();
    let from_float = || {
        let number: f64 = text.parse().ok().filter(|_| text.ends_with(".0") || text.contains(['e', 'E']))?;
        (number as usize as f64 == number).then_some(number as usize)
    };
    text.parse().ok().or_else(from_float).ok_or_else(|| match cell {
        [] => "the row has no `case`".to_owned(),
        _ => format!("the case `{}` is not a number in plain digits, such as 1200", printable(cell)),
    })
}

/// The code of a case that has no row.
const NO_ROW: u16 = 0;
/// The code of a row whose verdict is blank.
const BLANK: u16 = 1;
/// The code of every further text, once the codes have run out.
const UNLISTED: u16 = 2;
/// The verdicts have the codes from this one on, in their order.
const FIRST_VERDICT: u16 = 3;

/// The different answers of a file. An answer's code is its index.
struct Codebook {
    answers: Vec<Got>,
    /// The code of each answer that is not a verdict, by the text that reports show for it.
    texts: HashMap<Box<str>, u16>,
}

impl Codebook {
    fn new() -> Self {
        let mut answers = vec![Got::Nothing, Got::Nothing, Got::Text("(not a verdict)".into())];
        answers.extend(Verdict::VARIANTS.iter().copied().map(Got::Verdict));
        Self { answers, texts: HashMap::new() }
    }

    fn code(&mut self, cell: &[u8], game: &dyn Game) -> u16 {
        let named = |text: &[u8]| {
            let is_named = |verdict: &&Verdict| {
                [verdict.name(), verdict.phrase()].iter().any(|word| text.eq_ignore_ascii_case(word.as_bytes()))
            };
            game.verdicts().iter().find(is_named).map(|&verdict| FIRST_VERDICT + verdict as u16)
        };
        if cell.is_empty() {
            return BLANK;
        } else if let Some(code) = named(cell).or_else(|| named(&bstr::join(" ", cell.fields()))) {
            return code;
        }
        let got = Got::other(cell);
        if let Some(&code) = self.texts.get(got.text()) {
            return code;
        }
        let Ok(code) = u16::try_from(self.answers.len()) else { return UNLISTED };
        self.texts.insert(got.text().into(), code);
        self.answers.push(got);
        code
    }
}
