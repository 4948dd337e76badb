//! Filling in the grade sheet that a course site exports.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use csv::ByteRecord;

use crate::files::Observer;
use crate::grading::submissions::Submission;
use crate::input::{decoded, failed_to, printable, refusal, show};
use crate::results::BYTE_ORDER_MARK;

/// The headings under which sites give a student's id. Moodle translates its heading, and has that column first.
const ID_HEADINGS: [&str; 3] = ["ID", "Identifier", "Username"];

/// A sheet whose rows have been matched with the submissions.
pub struct GradeSheet {
    path: PathBuf,
    table: Table,
    /// The column for the points.
    column: usize,
    /// For each row of a student who handed something in, the index of that submission.
    submissions: BTreeMap<usize, usize>,
}

/// A CSV file, with what is needed to write it as it was. Its cells stay bytes, so any encoding survives.
struct Table {
    rows: Vec<ByteRecord>,
    delimiter: u8,
    has_mark: bool,
    has_crlf: bool,
}

impl Table {
    fn read(path: &Path) -> io::Result<Self> {
        let (bytes, mut text) = (fs::read(path)?, Vec::new());
        decoded(&bytes[..]).read_to_end(&mut text)?;
        let rows = |delimiter| {
            csv::ReaderBuilder::new()
                .delimiter(delimiter)
                .has_headers(false)
                .flexible(true)
                .from_reader(&text[..])
                .into_byte_records()
        };
        // A spreadsheet saves with the separator of its user's language.
        let headings = |&delimiter: &u8| rows(delimiter).next().and_then(Result::ok).map_or(0, |header| header.len());
        let delimiter = [b'\t', b';', b','].into_iter().max_by_key(headings).unwrap_or(b',');
        let has_mark = encoding_rs::Encoding::for_bom(&bytes).is_some();
        Ok(Self {
            rows: rows(delimiter).collect::<Result<_, _>>()?,
            delimiter,
            has_mark,
            has_crlf: text.contains_str("\r\n"),
        })
    }
}

impl GradeSheet {
    /// Reads a sheet, and warns of each student who is only in the sheet or only among the submissions.
    pub fn read(path: &Path, heading: &str, submissions: &[Submission], observer: &dyn Observer) -> io::Result<Self> {
        let (table, sheet) = (Table::read(path).map_err(failed_to("read", path))?, show(path));
        let headings: Vec<_> = table.rows.first().into_iter().flatten().map(|cell| printable(cell.trim())).collect();
        let column = find_column(&headings, heading).map_err(|problem| {
            refusal(format!(
                "{sheet} has {problem} `{}`; --fill-column names one of {}",
                printable(heading),
                headings.join(", ")
            ))
        })?;
        let id_column =
            ID_HEADINGS.iter().find_map(|known| headings.iter().position(|heading| heading == known)).unwrap_or(0);

        let mut by_id = BTreeMap::new();
        for (index, student) in
            submissions.iter().enumerate().filter_map(|(index, one)| Some((index, one.student.as_ref()?)))
        {
            if by_id.insert(student.id.as_str(), index).is_some() {
                return Err(refusal(format!("--fill: several submissions have the student id {}", student.id)));
            }
        }
        if by_id.is_empty() {
            return Err(refusal("--fill finds rows by student id, and only a --class from a course site has those"));
        }
        let mut matched = BTreeMap::new();
        for (row, cells) in table.rows.iter().enumerate().skip(1) {
            let cell = printable(cells.get(id_column).unwrap_or_default().trim());
            // Moodle writes `Participant 12`, in the teacher's language.
            let number = cell.trim_matches(|character: char| !character.is_ascii_digit());
            match by_id.get(cell.as_str()).or_else(|| by_id.get(number)) {
                Some(&index) => _ = matched.insert(row, index),
                None if cell.is_empty() => {}
                None => {
                    let line = cells.position().map_or(0, csv::Position::line);
                    observer.warn(format!("{sheet}:{line}: {cell} has no submission, so that row is unchanged"));
                }
            }
        }
        for (index, submission) in submissions.iter().enumerate() {
            if !matched.values().any(|&other| other == index) {
                observer.warn(format!("{sheet} has no row for {}", submission.name));
            }
        }
        Ok(Self { path: path.to_owned(), table, column, submissions: matched })
    }

    /// Where the filled copy of the sheet at `path` goes.
    pub fn copy_path(path: &Path) -> PathBuf {
        path.with_extension("graded.csv")
    }

    /// Whether the copy's path has a file that differs from the sheet in more than the points, and so is not an earlier copy.
    pub fn copy_is_foreign(&self) -> bool {
        let path = Self::copy_path(&self.path);
        let others = |table: &Table| -> Vec<Vec<Vec<u8>>> {
            let cells = |row: &ByteRecord| {
                let kept = row.iter().enumerate().filter(|(column, cell)| *column != self.column && !cell.is_empty());
                kept.map(|(_, cell)| cell.to_vec()).collect()
            };
            table.rows.iter().map(cells).collect()
        };
        path.is_file() && !Table::read(&path).is_ok_and(|copy| others(&copy) == others(&self.table))
    }

    /// The sheet with each submission's points, where it has any.
    pub fn filled(&self, points: &[Option<f64>], wants_mark: bool) -> io::Result<Vec<u8>> {
        let Table { rows, delimiter, has_mark, has_crlf } = &self.table;
        let start = if *has_mark || wants_mark { BYTE_ORDER_MARK.to_vec() } else { Vec::new() };
        let terminator = if *has_crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
        let mut writer =
            csv::WriterBuilder::new().delimiter(*delimiter).terminator(terminator).flexible(true).from_writer(start);
        for (row, cells) in rows.iter().enumerate() {
            let mut cells: Vec<&[u8]> = cells.iter().collect();
            let earned = self.submissions.get(&row).and_then(|&index| points[index]).map(|points| points.to_string());
            if let Some(earned) = &earned {
                cells.resize(cells.len().max(self.column + 1), b"");
                cells[self.column] = earned.as_bytes();
            }
            writer.write_record(cells)?;
        }
        writer.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}

/// The one column with this heading. Canvas adds the assignment's number to its title, and that may be left out.
fn find_column(headings: &[String], wanted: &str) -> Result<usize, &'static str> {
    let is_numbered = |heading: &str| {
        let number = heading.strip_prefix(wanted).and_then(|rest| rest.strip_prefix(" (")?.strip_suffix(')'));
        number.is_some_and(|number| number.parse::<u64>().is_ok())
    };
    let has_exact = headings.iter().any(|heading| heading == wanted);
    let is_wanted =
        |&column: &usize| if has_exact { headings[column] == wanted } else { is_numbered(&headings[column]) };
    match (0..headings.len()).filter(is_wanted).collect::<Vec<_>>()[..] {
        [column] => Ok(column),
        [] => Err("no column"),
        _ => Err("several columns"),
    }
}
