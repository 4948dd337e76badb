//! Reading the cells `file`, `case` and `verdict` from CSV or JSON Lines.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use bstr::ByteSlice;
use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::Value;

use crate::grading::spreadsheet::{Header, columns_named, offset_of, trimmed};
use crate::input::archive::plain_path;
use crate::input::{refusal, show};
use crate::results::BYTE_ORDER_MARK;

/// The columns that are read. Every other is ignored.
const COLUMNS: [&str; 3] = ["file", "case", "verdict"];

/// A sentinel row, which is appended to a CSV file to detect an unclosed quote. No real table has such a row.
const SENTINEL_ROW: &[u8] = b"\n\0";

/// The trimmed cells of one row. A cell that the row lacks is empty.
pub struct Row<'a> {
    pub file: &'a [u8],
    pub case: &'a [u8],
    pub verdict: &'a [u8],
}

/// Why the rows could not be read to their end.
pub enum Fault {
    Io(io::Error),
    /// The byte offset of a row, and what is wrong with it.
    Row(u64, String),
}

pub enum Format {
    /// The header, and the index of each of [`COLUMNS`] that it has.
    Csv(Header, [Option<usize>; 3]),
    JsonLines,
}

impl Format {
    /// The format of the file that starts with `start`, or `None` for a program's plain output.
    ///
    /// The content decides, because a pipe has no extension and a plain output may be saved under any name. A table without
    /// our columns is an error only if its extension promises a table.
    pub fn of(path: &Path, start: &[u8]) -> io::Result<Option<Self>> {
        let extension = plain_path(path).extension().unwrap_or_default().to_ascii_lowercase();
        let promises_json = ["jsonl", "ndjson", "json"].iter().any(|&known| extension == known);
        let promises_table = promises_json || extension == "csv" || extension == "tsv";
        let (name, mut lines) = (show(path), ByteSlice::lines(start.trim_start()));
        let first_line = lines.clone().next().unwrap_or_default();
        let is_object = |line: &[u8]| line.starts_with(b"{");
        if promises_json && first_line.starts_with(b"[") {
            return Err(refusal(format!("{name} is a JSON array; write one object on each line, as JSON Lines")));
        } else if serde_json::from_slice(first_line).is_ok_and(|Object([_, case, _])| case.is_some())
            || (promises_table && is_object(first_line))
            || (promises_json && lines.any(is_object))
        {
            return Ok(Some(Self::JsonLines));
        }
        let lacking = |headings: &[String]| COLUMNS[1..].iter().find(|name| columns_named(headings, name).is_empty());
        let header = Header::find(start, |headings| lacking(headings).is_none());
        match lacking(&header.headings) {
            Some(column)
                if promises_table && (header.width() > 1 || first_line.to_lowercase().contains_str("verdict")) =>
            {
                let headings = header.headings.join(", ");
                return Err(refusal(format!("{name} has no column `{column}`; its header is {headings}")));
            }
            Some(_) => return Ok(None),
            None => {}
        }
        let found = COLUMNS.map(|column| columns_named(&header.headings, column));
        if let Some(index) = found.iter().position(|columns| columns.len() > 1) {
            return Err(refusal(format!("{name} has several columns `{}`", COLUMNS[index])));
        }
        Ok(Some(Self::Csv(header, found.map(|columns| columns.first().copied()))))
    }

    /// Calls `take` with each data row that is not empty. An error from `take` says what is wrong with that row.
    pub fn read(&self, text: impl Read, mut take: impl FnMut(Row<'_>) -> Result<(), String>) -> Result<(), Fault> {
        let mut take_cells = |offset: u64, cells: [&[u8]; 3]| match cells.map(trimmed) {
            [[], [], []] => Ok(()),
            [file, case, verdict] => take(Row { file, case, verdict }).map_err(|cause| Fault::Row(offset, cause)),
        };
        let Self::Csv(header, columns) = self else { return read_json_lines(text, take_cells) };
        // The reader lets an unclosed quote run to the end of the text, so the sentinel then ends up inside a cell.
        let (mut rows, mut row) = (header.rows(text.chain(SENTINEL_ROW)), csv::ByteRecord::new());
        while rows.read_byte_record(&mut row).map_err(|error| Fault::Io(error.into()))? {
            if row.as_slice() == SENTINEL_ROW.trim_ascii() {
                continue;
            } else if row.as_slice().ends_with(SENTINEL_ROW) {
                return Err(Fault::Row(offset_of(&row), "a quote in this row is never closed".to_owned()));
            }
            let cells = columns.map(|column| column.and_then(|column| row.get(column)).unwrap_or_default());
            let is_above_data = row.position().is_some_and(|position| position.record() <= header.row as u64);
            // Files that are joined end to end repeat their header.
            if !is_above_data && !trimmed(cells[1]).eq_ignore_ascii_case(b"case") {
                take_cells(offset_of(&row), cells)?;
            }
        }
        Ok(())
    }
}

fn read_json_lines(text: impl Read, mut take: impl FnMut(u64, [&[u8]; 3]) -> Result<(), Fault>) -> Result<(), Fault> {
    let (mut text, mut line, mut offset) = (BufReader::new(text), Vec::new(), 0);
    let mut has_verdicts = false;
    while text.read_until(b'\n', &mut line).map_err(Fault::Io)? > 0 {
        if !trimmed(&line).is_empty() {
            let Object(values) = serde_json::from_slice(
                line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&line).trim_ascii_end(),
            )
            .map_err(|error| {
                let cause = error.to_string().replace(" at line 1 column ", " at column ");
                Fault::Row(offset, format!("each line has to be one JSON object: {cause}"))
            })?;
            has_verdicts |= values[2].is_some();
            let cells = values.each_ref().map(|value| match value {
                None | Some(Value::Null) => Cow::from(""),
                Some(Value::String(text)) => text.into(),
                Some(other) => other.to_string().into(),
            });
            take(offset, cells.each_ref().map(|cell| cell.as_bytes()))?;
        }
        offset += line.len() as u64;
        line.clear();
    }
    if has_verdicts { Ok(()) } else { Err(Fault::Row(0, "no object has the key `verdict`".to_owned())) }
}

/// A JSON object's value for each of [`COLUMNS`]. A key may have any letter case, which a derived reader cannot do.
#[derive(Default)]
struct Object([Option<Value>; 3]);

impl<'de> Deserialize<'de> for Object {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Object {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        /// A key that is copied only if it has escapes.
        #[derive(serde::Deserialize)]
        struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

        while let Some(Key(key)) = entries.next_key()? {
            match COLUMNS.iter().position(|column| column.eq_ignore_ascii_case(key.trim_ascii())) {
                Some(index) if self.0[index].is_some() => {
                    return Err(serde::de::Error::duplicate_field(COLUMNS[index]));
                }
                Some(index) => self.0[index] = Some(entries.next_value()?),
                None => _ = entries.next_value::<IgnoredAny>()?,
            }
        }
        Ok(self)
    }
}
