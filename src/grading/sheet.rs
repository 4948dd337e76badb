//! Tests with our verdicts, held in memory.

use std::borrow::Cow;
use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::game::{Context, Game, Verdict};
use crate::games::GAMES;
use crate::input::{Access, Chunk, Tape, failed_to, stream};
use crate::pipeline::{Case, Event, Job, Opened, Plan, Records, Worked};

/// The job that solves each case and keeps its record.
pub struct SolveAndKeep;

impl Job for SolveAndKeep {
    type Item = (Vec<u8>, Verdict);
    type Output = Vec<Self::Item>;

    fn case(&self, case: &Case<'_>, context: &mut Context<'_>) -> Option<Self::Item> {
        Some((case.record.to_vec(), case.file.game.solve(case.record, context)?.verdict))
    }

    fn finish(&self, _: &Opened, worked: Worked<Self::Item>) -> (Self::Output, usize) {
        let bytes = worked.items.iter().map(|(record, _)| record.len()).sum();
        (worked.items, bytes)
    }
}

/// One file of tests.
pub struct Sheet {
    /// Its game.
    pub game: &'static dyn Game,
    /// The file's own bytes, if it is fed to programs as it is.
    text: Option<Vec<u8>>,
    /// Its cases.
    pub records: Vec<Vec<u8>>,
    /// Our verdict on each.
    pub verdicts: Vec<Verdict>,
}

impl Sheet {
    /// A sheet without cases.
    pub fn new(game: &'static dyn Game) -> Self {
        Self { game, text: None, records: Vec::new(), verdicts: Vec::new() }
    }

    /// Appends cases.
    pub fn extend(&mut self, cases: impl IntoIterator<Item = (Vec<u8>, Verdict)>) {
        for (record, verdict) in cases {
            self.records.push(record);
            self.verdicts.push(verdict);
        }
    }

    /// The cases of each run, counted from 0. A `size` of 0 is the whole file.
    pub fn batches(&self, size: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let count = self.records.len();
        let size = if size == 0 { count.max(1) } else { size };
        (0..count).step_by(size).map(move |start| start..count.min(start.saturating_add(size)))
    }

    /// Takes a copy of the file that the cases came from, to feed to programs. It is an error if that has changed.
    pub fn keep_text(&mut self, path: &Path) -> io::Result<()> {
        let text = std::fs::read(path).map_err(failed_to("read", path))?;
        let chunks = stream(&text[..], true, Access::default().chunk_bytes).map(|text| text.map(Chunk::scan));
        let plan = Plan { games: GAMES, game: Some(self.game), ..Plan::default() };
        let found =
            Records::new(Tape::new(chunks, false), plan, 0, None, Arc::default()).filter_map(|event| match event {
                Event::Cases(one) => Some(one.span.codes()),
                Event::Rejected(_) => Some(Vec::new()),
                _ => None,
            });
        if !found.eq(self.records.iter().cloned()) {
            return Err(failed_to("grade on", path)(io::Error::other("it changed while it was being read")));
        }
        self.text = Some(text);
        Ok(())
    }

    /// The input of one run: the file itself if that is all of it, and otherwise a valid input of its own.
    pub fn input(&self, cases: Range<usize>) -> Cow<'_, [u8]> {
        match &self.text {
            Some(text) if cases.len() == self.records.len() => text.into(),
            _ => self.game.write_input(&self.records[cases]).into(),
        }
    }

    /// Whether the whole input has the lines and tokens that the statement promises. Blank lines and spaces do not count.
    pub fn is_tidy(&self) -> bool {
        fn lines(text: &[u8]) -> impl Iterator<Item = Vec<&[u8]>> {
            let tokens =
                |line| <[u8]>::split(line, u8::is_ascii_whitespace).filter(|token| !token.is_empty()).collect();
            text.split(|&byte| byte == b'\n').map(tokens).filter(|line: &Vec<_>| !line.is_empty())
        }
        self.text.as_ref().is_none_or(|text| lines(text).eq(lines(&self.game.write_input(&self.records))))
    }
}
