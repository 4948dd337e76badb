//! Reading an input's cases without solving them.

use std::fmt;
use std::io::Read;
use std::sync::Arc;

use super::options::Options;
use crate::game_core::Cancel;
use crate::games::Case;
use crate::input::{Access, Chunk, Error, Tape, stream};
use crate::pipeline::{Event, Records};

/// Reads the cases of an input in the judge's format, on the calling thread and in constant memory. It uses
/// [`Options::problem`], [`Options::keep_going`] and [`Options::cancel`]. Cancelling takes effect between two reads, so it
/// does not interrupt a reader that blocks.
///
/// ```
/// use umpire::{Case, Options};
///
/// let mut walls = Vec::new();
/// for case in umpire::cases(std::fs::File::open("data/sparrow/sample.in")?, &Options::default()) {
///     if let Case::Sparrow(deal) = case? {
///         walls.push(deal.wall().len());
///     }
/// }
/// assert_eq!(walls, [2, 2, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn cases<'a>(reader: impl Read + Send + 'a, options: &Options) -> Cases<'a> {
    let cancel = options.cancel.clone().unwrap_or_default();
    let cancel_reading = cancel.clone();
    let texts = stream(reader, true, Access::default().chunk_bytes).take_while(move |_| !cancel_reading.is_cancelled());
    let chunks = texts.map(|text| text.map(Chunk::scan));
    let records = Records::new(Tape::new(chunks, false), options.plan(), 0, None, Arc::default());
    Cases { records: Some(records), cancel, keep_going: options.keep_going, warnings: Vec::new() }
}

/// The cases of an input, in order. Faults give the same errors as in an [`Evaluation`](crate::Evaluation).
pub struct Cases<'a> {
    /// `None` once the input has ended, or an error has ended the reading.
    records: Option<Records<'a>>,
    cancel: Cancel,
    keep_going: bool,
    warnings: Vec<Error>,
}

impl Cases<'_> {
    /// The warnings so far: a title above the data (such as `Sample Input`) was skipped, or a cube file lacks its final
    /// `0`.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }
}

impl Iterator for Cases<'_> {
    type Item = Result<Case, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let errors = loop {
            let records = self.records.as_mut()?;
            let event = if self.cancel.is_cancelled() { None } else { records.next() };
            // A cancellation during the read cuts the input short, so the event that came of it cannot be trusted.
            if let Err(error) = self.cancel.check() {
                self.records = None;
                return Some(Err(error));
            }
            match event? {
                Event::Cases(framed) => match Case::from_record(framed.file.game, &framed.span.codes()) {
                    Some(case) => return Some(Ok(case)),
                    None => break framed.file.faults(&framed.span, framed.first),
                },
                Event::Rejected(rejection) => break rejection.errors,
                Event::Warning(warning) => self.warnings.push(warning),
                Event::Begin(_) => {}
                Event::End { .. } => self.records = None,
            }
        };
        self.records.take_if(|_| !self.keep_going);
        errors.into_iter().next().map(Err)
    }
}

impl fmt::Debug for Cases<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cases").field("warnings", &self.warnings).finish_non_exhaustive()
    }
}
