//! The cells of a report, and writing rows of cells as CSV or JSON Lines.

use std::borrow::Cow;

/// UTF-8's byte-order mark. Excel needs one at the start of a CSV file to read it as UTF-8.
pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// One value in a report.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell<'a> {
    /// No value.
    Empty,
    /// A whole number.
    Count(u64),
    /// A number, and its decimal places.
    Real(f64, usize),
    /// Text without control characters.
    Text(Cow<'a, str>),
    /// A value that is already written as JSON.
    Json(String),
    /// A word that a screen may colour.
    Status(&'static str, Tone),
}

/// The kind of a status, which decides its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Tone {
    Good,
    Bad,
    /// The program broke a limit.
    Over,
    /// The program crashed, or did not build.
    Broken,
    /// The result is not known.
    Open,
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Cell<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<u64> for Cell<'_> {
    fn from(count: u64) -> Self {
        Self::Count(count)
    }
}

impl<T: Into<Self>> From<Option<T>> for Cell<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

impl Cell<'_> {
    /// The cell as text, with no quoting and no commas between thousands.
    pub(super) fn plain<'a>(&'a self, digits: &'a mut itoa::Buffer) -> Cow<'a, str> {
        match self {
            Self::Empty => "".into(),
            Self::Count(count) => digits.format(*count).into(),
            Self::Real(value, places) => format!("{value:.places$}").into(),
            Self::Text(text) => text.as_ref().into(),
            Self::Json(json) => json.into(),
            Self::Status(word, _) => (*word).into(),
        }
    }
}

/// Appends rows as CSV. Text that a spreadsheet would take for a formula gets a `'` in front.
pub fn csv_rows<'a>(rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell<'a>>>, out: &mut Vec<u8>) {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(out);
    let mut record = csv::ByteRecord::new();
    for row in rows {
        record.clear();
        for cell in row {
            match &cell {
                Cell::Text(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
                    record.push_field(format!("'{text}").as_bytes());
                }
                _ => record.push_field(cell.plain(&mut itoa::Buffer::new()).as_bytes()),
            }
        }
        writer.write_byte_record(&record).expect("writing to memory cannot fail");
    }
}

/// Appends rows as JSON Lines, with these keys. An empty cell is `null`.
pub fn json_rows<'a>(
    keys: &[&str],
    rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell<'a>>>,
    out: &mut Vec<u8>,
) {
    let quote =
        |text: &str, out: &mut Vec<u8>| serde_json::to_writer(out, text).expect("writing to memory cannot fail");
    for row in rows {
        for (index, (key, cell)) in keys.iter().zip(row).enumerate() {
            out.push(if index == 0 { b'{' } else { b',' });
            quote(key, out);
            out.push(b':');
            match &cell {
                Cell::Empty => out.extend_from_slice(b"null"),
                Cell::Text(text) => quote(text, out),
                Cell::Status(word, _) => quote(word, out),
                unquoted => out.extend_from_slice(unquoted.plain(&mut itoa::Buffer::new()).as_bytes()),
            }
        }
        out.extend_from_slice(b"}\n");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_never_a_formula() {
        let mut out = Vec::new();
        csv_rows([["=1+1".into(), " @x".into(), "a,b".into(), Cell::Real(-1.5, 1), Cell::Empty]], &mut out);
        assert_eq!(out, b"'=1+1,' @x,\"a,b\",-1.5,\n");
    }
}
