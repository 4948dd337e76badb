//! Lines of words above the data, such as the `Sample Input` that comes along when a sample is copied from a page.

use super::code;
use super::error::Error;
use super::span::Span;
use super::tape::Tape;

/// A file that starts with this many lines of words is not a test input.
const MAX_LINES: usize = 100;
const MAX_LINE_TOKENS: usize = 200;
/// This many tokens in a row, none with the code [`code::OTHER`], are taken for data. Three could be a date.
const DATA_RUN: usize = 4;

/// The cause given when data starts on a title's line.
pub const SHARES_LINE: &str = "a title shares its line with the data; move the title to a line of its own";

/// The title lines at the top of an input. There may be none.
#[derive(Default)]
pub struct Title {
    /// The lines, in order.
    pub lines: Vec<Span>,
    /// The index of the first token after the title.
    pub end: u64,
}

impl Title {
    /// Whether the lines of words go on to the end of the input, or for too long to be a title.
    pub fn leaves_no_data(&self, tape: &mut Tape<'_>) -> bool {
        self.lines.len() == MAX_LINES || tape.code(self.end).is_none()
    }

    /// The last line, and the index of its last number. That number may be meant as the data's first token.
    pub fn last_number(&self) -> Option<(&Span, usize)> {
        let line = self.lines.last()?;
        Some((line, (0..line.len()).rfind(|&index| line.is_numeral(index))?))
    }
}

/// Finds the title: the lines before the data that hold a word and no run of data. `opens_data` recognises runs that
/// are shorter than `DATA_RUN` but can only be the start of some game's data.
pub fn read(tape: &mut Tape<'_>, opens_data: impl Fn(&[u8]) -> bool) -> Result<Title, Error> {
    let mut title = Title::default();
    // A line that opens with a run of data is not a title. Decide that without reading to the end of a long line.
    while title.lines.len() < MAX_LINES && !opens_with_data(tape, title.end) {
        let length = tape.rest_of_line(title.end, MAX_LINE_TOKENS);
        let line = tape.span(title.end, length);
        if let Some(error) = line.first_unreadable().filter(|_| !is_horizontal_rule(&line)) {
            return Err(error);
        }
        let Some(word) = (0..length).find(|&index| is_word(&line.text(index))) else { break };
        match data_start(&line, &opens_data) {
            Some(start) if start < word => break,
            Some(start) => return Err(line.error(start, SHARES_LINE)),
            None if length == MAX_LINE_TOKENS => break,
            None => {}
        }
        title.end += length as u64;
        title.lines.push(line);
    }
    Ok(title)
}

fn opens_with_data(tape: &mut Tape<'_>, start: u64) -> bool {
    let length = tape.rest_of_line(start, DATA_RUN);
    tape.span(start, length).codes().iter().all(|&code| code != code::OTHER)
}

/// Whether the line is one run of punctuation, such as `=====`, of any length.
fn is_horizontal_rule(line: &Span) -> bool {
    line.len() == 1 && line.text(0).iter().all(u8::is_ascii_punctuation)
}

/// A word has two letters in a row, or a letter outside ASCII, or is all punctuation. A mistyped token of data, such as
/// `-3`, `2x` or `O`, is not a word, so it is reported and not skipped as a title.
fn is_word(token: &[u8]) -> bool {
    token.windows(2).any(|pair| pair.iter().all(u8::is_ascii_alphabetic))
        || String::from_utf8_lossy(token).chars().any(|character| !character.is_ascii() && character.is_alphabetic())
        || token.iter().all(u8::is_ascii_punctuation)
}

/// Where the line's first run of data starts.
fn data_start(line: &Span, opens_data: impl Fn(&[u8]) -> bool) -> Option<usize> {
    let codes = line.codes();
    let is_run = |rest: &[u8]| rest.len() >= DATA_RUN && !rest[..DATA_RUN].contains(&code::OTHER);
    (0..codes.len()).find(|&start| opens_data(&codes[start..]) || is_run(&codes[start..]))
}
