//! Filling in the grade sheet that a course site exports.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use csv::ByteRecord;

use crate::files::Observer;
use crate::grading::spreadsheet::{Header, columns_named, line_at, offset_of};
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

/// A CSV file, with what is needed to write it as it was. Its cells stay bytes, so an older encoding such as Latin-1
/// survives. Only UTF-16 with a byte-order mark is converted, to UTF-8.
struct Table {
    text: Vec<u8>,
    header: Header,
    rows: Vec<ByteRecord>,
    has_bom: bool,
}

impl Table {
    /// Reads a CSV file. `heading` is the title of the column for the points, which shows which row is the header.
    fn read(path: &Path, heading: &str) -> io::Result<Self> {
        let (bytes, mut text) = (fs::read(path)?, Vec::new());
        decoded(&bytes[..]).read_to_end(&mut text)?;
        let header = Header::find(&text, |headings| !columns_for(headings, heading).is_empty());
        let rows = header.rows(&text[..]).into_byte_records().collect::<Result<_, _>>()?;
        Ok(Self { text, header, rows, has_bom: encoding_rs::Encoding::for_bom(&bytes).is_some() })
    }
}

impl GradeSheet {
    /// Reads a sheet, and warns of each student who is only in the sheet or only among the submissions.
    pub fn read(path: &Path, heading: &str, submissions: &[Submission], observer: &dyn Observer) -> io::Result<Self> {
        let (table, sheet) = (Table::read(path, heading).map_err(failed_to("read", path))?, show(path));
        let headings = &table.header.headings;
        if table.header.width() == 0 {
            return Err(refusal(format!("{sheet} is empty")));
        }
        let column = find_column(headings, heading).map_err(|problem| {
            refusal(format!(
                "{sheet} has {problem} `{}`; --fill-column names one of {}",
                printable(heading),
                headings.join(", ")
            ))
        })?;
        let id_column =
            ID_HEADINGS.iter().find_map(|known| columns_named(headings, known).first().copied()).unwrap_or(0);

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
        // An id may be a number with words around it, but not in the column `Username`: `xy12` is not the student `12`.
        let ids_have_words = !columns_named(headings, "Username").contains(&id_column);
        let mut matched = BTreeMap::new();
        for (row, cells) in table.rows.iter().enumerate().skip(table.header.row + 1) {
            let cell = printable(cells.get(id_column).unwrap_or_default().trim());
            // Moodle writes `Participant 12`, in the teacher's language. A data frame turns `12` into `12.0`.
            let is_word = |character: char| ids_have_words && !character.is_ascii_digit();
            let number = cell.strip_suffix(".0").unwrap_or(&cell).trim_matches(is_word);
            match by_id.get(cell.as_str()).or_else(|| by_id.get(number)) {
                Some(&index) => _ = matched.insert(row, index),
                None if cell.is_empty() => {}
                None => {
                    let line = line_at(&table.text[..], offset_of(cells))?;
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

    /// Whether a file exists at the [`copy_path`](Self::copy_path) that is not an earlier filled copy of this sheet,
    /// because it cannot be read or differs in more than the points.
    pub fn copy_would_overwrite_other_file(&self) -> bool {
        let path = Self::copy_path(&self.path);
        let others = |table: &Table| -> Vec<Vec<Vec<u8>>> {
            let cells = |row: &ByteRecord| {
                let kept = row.iter().enumerate().filter(|(column, cell)| *column != self.column && !cell.is_empty());
                kept.map(|(_, cell)| cell.to_vec()).collect()
            };
            table.rows.iter().map(cells).collect()
        };
        path.is_file()
            && !Table::read(&path, &self.table.header.headings[self.column])
                .is_ok_and(|copy| others(&copy) == others(&self.table))
    }

    /// The sheet as CSV, with the `points` of each submission filled in. A row without points stays as it is. The
    /// result has a byte-order mark if the sheet had one, or if `wants_bom` is set and the sheet is UTF-8.
    pub fn filled(&self, points: &[Option<f64>], wants_bom: bool) -> io::Result<Vec<u8>> {
        let Table { text, header, rows, has_bom } = &self.table;
        // A byte-order mark claims that the file is UTF-8, so a sheet in an older encoding does not get one.
        let start = if *has_bom || wants_bom && text.is_utf8() { BYTE_ORDER_MARK.to_vec() } else { Vec::new() };
        let terminator = if text.contains_str("\r\n") { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
        let mut writer = csv::WriterBuilder::new()
            .delimiter(header.delimiter)
            .terminator(terminator)
            .flexible(true)
            .from_writer(start);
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

/// The one column with this heading.
fn find_column(headings: &[String], wanted: &str) -> Result<usize, &'static str> {
    match columns_for(headings, wanted)[..] {
        [column] => Ok(column),
        [] => Err("no column"),
        _ => Err("several columns"),
    }
}

/// The columns whose heading is `wanted`. If none matches exactly, letter case is ignored. If still none matches, so is
/// the number that Canvas adds to an assignment's title, as in `Homework (123)`.
fn columns_for(headings: &[String], wanted: &str) -> Vec<usize> {
    let without_number = |heading: &String| {
        let parts = heading.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
        parts
            .filter(|(_, number)| number.parse::<u64>().is_ok())
            .map_or(heading.as_str(), |(title, _)| title)
            .to_owned()
    };
    let exact = (0..headings.len()).filter(|&column| headings[column] == wanted).collect();
    let titles: Vec<_> = headings.iter().map(without_number).collect();
    let fits = [exact, columns_named(headings, wanted), columns_named(&titles, wanted)];
    fits.into_iter().find(|columns| !columns.is_empty()).unwrap_or_default()
}
