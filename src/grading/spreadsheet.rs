//! Reading CSV as people save it: with the separator of their locale, any line ends, and perhaps a title at the top.

use std::cmp::Reverse;
use std::io::{self, BufReader, Read};

use bstr::ByteSlice;

use crate::input::printable;
use crate::results::BYTE_ORDER_MARK;

/// The separators, the likeliest first.
const DELIMITERS: [u8; 4] = *b",;\t|";
/// The header has to be among this many rows from the top.
const TOP_ROWS: usize = 100;

/// The row that names a file's columns, and the separator of its cells.
pub struct Header {
    pub delimiter: u8,
    /// The row's index. Empty lines are not rows.
    pub row: usize,
    /// The cells, trimmed and safe to show.
    pub headings: Vec<String>,
}

impl Header {
    /// Finds the header in the start of a text. It is the first row that `is_wanted` accepts, under whichever separator. If
    /// there is none, it is the row with the most cells, so that an error can list the columns that the file does have.
    pub fn find(text: &[u8], is_wanted: impl Fn(&[String]) -> bool) -> Self {
        let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
            let rows = rows_of(text, delimiter).into_byte_records().map_while(Result::ok).take(TOP_ROWS);
            rows.enumerate().map(move |(row, cells)| {
                let headings = cells.iter().map(|cell| printable(trimmed(cell))).collect();
                Self { delimiter, row, headings }
            })
        });
        let rank = |header: &Self| {
            let wanted_row = (header.width() > 1 && is_wanted(&header.headings)).then_some(header.row);
            (wanted_row.unwrap_or(usize::MAX), Reverse(header.width()), header.row)
        };
        candidates.min_by_key(rank).unwrap_or(Self { delimiter: DELIMITERS[0], row: 0, headings: Vec::new() })
    }

    /// The number of headings that are not empty.
    pub fn width(&self) -> usize {
        self.headings.iter().filter(|heading| !heading.is_empty()).count()
    }

    /// A reader of all the rows of the text, including the header and any rows above it.
    pub fn rows<R: Read>(&self, text: R) -> csv::Reader<R> {
        rows_of(text, self.delimiter)
    }
}

fn rows_of<R: Read>(text: R, delimiter: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text)
}

/// A cell without what stands around its text: white space, quotes that follow a space, and the byte-order mark of a file
/// that was joined to another.
#[inline]
pub fn trimmed(cell: &[u8]) -> &[u8] {
    // Trimming Unicode white space is slow, so an ASCII cell takes a faster path.
    let cell =
        if cell.is_ascii() { cell.trim_ascii() } else { cell.strip_prefix(BYTE_ORDER_MARK).unwrap_or(cell).trim() };
    if let [b'"', text @ .., b'"'] = cell { text } else { cell }
}

/// The indices of the columns with this heading, in any letter case.
pub fn columns_named(headings: &[String], name: &str) -> Vec<usize> {
    let name = name.to_lowercase();
    (0..headings.len()).filter(|&column| headings[column].to_lowercase() == name).collect()
}

/// The byte offset at which the reader began to look for this row.
pub fn offset_of(row: &csv::ByteRecord) -> u64 {
    row.position().map_or(0, csv::Position::byte)
}

/// The line, from 1, of the first row at or after a byte offset. The CSV reader's own count is too low after an empty line,
/// and in a file whose lines end in CR or CRLF.
pub fn line_at(text: impl Read, offset: u64) -> io::Result<u64> {
    let (mut line, mut previous) = (1, 0);
    for (index, byte) in (0..).zip(BufReader::new(text).bytes()) {
        let byte = byte?;
        if index >= offset && !matches!(byte, b'\r' | b'\n') {
            break;
        }
        line += u64::from(byte == b'\r' || (byte == b'\n' && previous != b'\r'));
        previous = byte;
    }
    Ok(line)
}
