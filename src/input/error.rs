//! What went wrong with an input, and where. Also helpers that build I/O errors and make text safe to show.

use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input was read, and breaks the format or the rules.
    Invalid,
    /// The input could not be read, or the system refused a resource.
    Io,
    /// The call was stopped through its [`Cancel`](crate::Cancel).
    Cancelled,
}

/// A position in a text, with the part of its line that surrounds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The line, from 1.
    pub line: u64,
    /// The column in characters, from 1.
    pub column: u64,
    /// Two lines that are safe for a terminal: the text, and a caret under the position.
    pub excerpt: String,
}

/// Input that cannot be evaluated. It displays as `file:line:column: case K: cause`, less the parts that do not apply.
///
/// An error of kind [`ErrorKind::Io`] has the [`io::Error`] behind it as its [`source`](std::error::Error::source).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    file: Option<String>,
    place: Option<Place>,
    case: Option<u64>,
    cause: String,
    source: Option<SharedIoError>,
}

/// An `io::Error` with the traits that it lacks and that [`Error`] promises: `Clone`, `Eq` and unwind safety. It is
/// never changed, so a panic cannot leave it half updated.
#[derive(Debug)]
struct SharedIoError(AssertUnwindSafe<Arc<io::Error>>);

impl Clone for SharedIoError {
    fn clone(&self) -> Self {
        Self(AssertUnwindSafe(Arc::clone(&self.0)))
    }
}

/// The error's text is part of `Details::cause`, which is what tells two errors apart.
impl PartialEq for SharedIoError {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for SharedIoError {}

impl Error {
    /// Whether the input is at fault, or the system.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The line of the fault, from 1.
    pub fn line(&self) -> Option<u64> {
        self.0.place.as_ref().map(|place| place.line)
    }

    /// The column of the fault in characters, from 1.
    pub fn column(&self) -> Option<u64> {
        self.0.place.as_ref().map(|place| place.column)
    }

    /// The case that holds the fault, from 1.
    pub fn case(&self) -> Option<u64> {
        self.0.case
    }

    /// What is wrong, without the position.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// The faulty line and, on a second line, a caret under the fault. Control characters are escaped.
    pub fn excerpt(&self) -> Option<&str> {
        self.0.place.as_ref().map(|place| place.excerpt.as_str())
    }

    pub(crate) fn invalid(place: Option<Place>, cause: impl Into<String>) -> Self {
        let cause = cause.into();
        Self(Box::new(Details { kind: ErrorKind::Invalid, file: None, place, case: None, cause, source: None }))
    }

    pub(crate) fn io(doing: &str, error: io::Error) -> Self {
        let mut this = Self::invalid(None, format!("{doing}: {error}"));
        this.0.kind = ErrorKind::Io;
        this.0.source = Some(SharedIoError(AssertUnwindSafe(Arc::new(error))));
        this
    }

    pub(crate) fn cancelled() -> Self {
        let mut this = Self::invalid(None, "it was cancelled");
        this.0.kind = ErrorKind::Cancelled;
        this
    }

    pub(crate) fn in_file(mut self, name: Option<&str>) -> Self {
        self.0.file = name.map(printable);
        self
    }

    pub(crate) fn in_case(mut self, case: u64) -> Self {
        self.0.case = Some(case);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.0.file, &self.0.place) {
            (Some(file), Some(place)) => write!(f, "{file}:{}:{}: ", place.line, place.column)?,
            (None, Some(place)) => write!(f, "{}:{}: ", place.line, place.column)?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, None) => {}
        }
        if let Some(case) = self.0.case {
            write!(f, "case {case}: ")?;
        }
        f.write_str(&self.0.cause)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        let error: &io::Error = &self.0.source.as_ref()?.0;
        Some(error)
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::new(
            if error.kind() == ErrorKind::Invalid { io::ErrorKind::InvalidData } else { io::ErrorKind::Other },
            error,
        )
    }
}

impl Error {
    /// The [`Error`] that an I/O error wraps, or else a new error with the same message. A [`refusal`], or any other
    /// `InvalidInput`, gets the kind `Invalid`, and the rest get `Io`.
    pub(crate) fn from_io(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error: io::Error| {
            let mut this = Self::invalid(None, error.to_string());
            if error.kind() != io::ErrorKind::InvalidInput {
                this.0.kind = ErrorKind::Io;
                this.0.source = Some(SharedIoError(AssertUnwindSafe(Arc::new(error))));
            }
            this
        })
    }
}

/// An `InvalidInput` error, for a request that umpire refuses to carry out.
pub fn refusal(message: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message.into())
}

/// Returns a function that rewrites an I/O error's message as `cannot {doing} {path}: {cause}`.
pub fn failed_to<'a>(doing: &'a str, path: &'a Path) -> impl Fn(io::Error) -> io::Error + 'a {
    move |error| io::Error::new(error.kind(), format!("cannot {doing} {}: {error}", show(path)))
}

/// A path as text that is safe to show.
pub fn show(path: &Path) -> String {
    printable(path.as_os_str().as_encoded_bytes())
}

/// Text that is safe to show: control characters, invisible ones and bytes that are not UTF-8 become escapes.
pub fn printable(text: impl AsRef<[u8]>) -> String {
    // The bytes may be a mapped file's, and must not change once they have been checked as UTF-8.
    let text = text.as_ref().to_vec();
    let mut shown = String::new();
    for part in text.utf8_chunks() {
        for character in part.valid().chars() {
            // After a letter, `escape_debug` leaves accents alone and escapes only what has no glyph.
            let probe = format!("a{character}");
            if matches!(character, '\\' | '"' | '\'') {
                shown.push(character);
            } else {
                shown.extend(probe.escape_debug().skip(1));
            }
        }
        shown.extend(part.invalid().escape_ascii().map(char::from));
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn printable_text_keeps_letters_and_escapes_the_rest() {
        assert_eq!(printable("caf\u{e9} e\u{301} \"雀\""), "caf\u{e9} e\u{301} \"雀\"");
        assert_eq!(printable(b"\x1b[2J\xff\n"), r"\u{1b}[2J\xff\n");
        assert_eq!(printable("a\u{202e}b\u{9b}"), r"a\u{202e}b\u{9b}");
    }
}
