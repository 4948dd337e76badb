//! Keeping a test's extra spaces and blank lines when it is cut into batches.

use std::io::{self, BufRead};
use std::ops::Range;

use bstr::ByteSlice;

use crate::game_core::Game;
use crate::storage::{Spill, Spool};

/// The text of a test that has extra white space, cut at the ends of its cases.
#[derive(Default)]
pub struct OwnLayout {
    /// One piece for the header, one for each case with the blank lines before it, and one for the final blank lines.
    pieces: Spool,
}

impl OwnLayout {
    /// `None` if the test has no extra white space, or if it departs from the statement's layout in any other way. `open`
    /// gives the test's text, and `records` its cases.
    pub fn read<T: BufRead, R: Iterator<Item = io::Result<Vec<u8>>>>(
        game: &dyn Game,
        cases: usize,
        open: impl Fn() -> io::Result<T>,
        records: impl Fn() -> R,
    ) -> io::Result<Option<Self>> {
        // Most tests are tidy, so the first pass stores nothing.
        let mut layout = Self::default();
        let is_loose = cut(game, cases, open()?, records(), |_| Ok(()))? == Some(true)
            && cut(game, cases, open()?, records(), |piece| layout.pieces.push(piece))? == Some(true);
        Ok(is_loose.then_some(layout))
    }

    /// A valid input of these cases, with the test's own white space.
    pub fn input(&self, cases: Range<usize>) -> io::Result<Spill> {
        let (mut input, last) = (Spill::default(), self.pieces.len() - 1);
        for header in self.pieces.read(0..1) {
            let header = header?;
            input.push(&header.replacen(header.trim_ascii(), cases.len().to_string(), 1))?;
        }
        let mut rest = self.pieces.read(cases.start + 1..cases.end + 1).chain(self.pieces.read(last..last + 1));
        rest.try_for_each(|piece| input.push(&piece?)).map(|()| input)
    }
}

/// Cuts a test into the [`OwnLayout::pieces`], and calls `take` with each. Returns whether the test has extra white
/// space, or `None` if its words are not split into lines as the statement says.
fn cut(
    game: &dyn Game,
    cases: usize,
    mut text: impl BufRead,
    records: impl Iterator<Item = io::Result<Vec<u8>>>,
    mut take: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<Option<bool>> {
    /// No line of a test in the statement's layout comes near this length, even with extra spaces.
    const MAX_LINE_BYTES: u64 = 1 << 20;
    fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
        line.split(|byte| matches!(byte, b' ' | b'\n')).filter(|word| !word.is_empty())
    }
    let mut header = Vec::new();
    game.write_header(cases as u64, &mut header);
    let tidy_text = |record: Vec<u8>| {
        let mut tidy = Vec::new();
        game.write_record(&record, &mut tidy);
        tidy
    };
    let (mut piece, mut is_loose) = (Vec::new(), false);
    for tidy in std::iter::once(Ok(header)).chain(records.map(|record| record.map(tidy_text))) {
        let tidy = tidy?;
        for tidy_line in ByteSlice::lines(&tidy[..]) {
            let mut start = piece.len();
            while words(&piece[start..]).next().is_none() {
                start = piece.len();
                if io::Read::take(&mut text, MAX_LINE_BYTES).read_until(b'\n', &mut piece)? == 0 {
                    return Ok(None);
                }
            }
            if !words(&piece[start..]).eq(words(tidy_line)) {
                return Ok(None);
            }
        }
        piece.extend((!piece.ends_with(b"\n")).then_some(b'\n'));
        is_loose |= piece != tidy;
        take(piece.drain(..).as_slice())?;
    }
    io::Read::read_to_end(&mut io::Read::take(text, MAX_LINE_BYTES), &mut piece)?;
    take(&piece)?;
    Ok(words(&piece).next().is_none().then_some(is_loose || !piece.is_empty()))
}
