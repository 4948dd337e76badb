//! Solving an input into batches of rows, with labels.

use std::fmt;
use std::io::Read;
use std::path::PathBuf;

use crate::api::Options;
use crate::game_core::{Answer, Context, ExtentKind, Label, Labelled, Labels, Verdict};
use crate::input::{Error, Source, show};
use crate::pipeline::{Event, FramedCase, Input, Job, Opened, Run, Worked};
use crate::results::LabelList;

/// Where [`label`] finds its cases, in the judge's format.
#[non_exhaustive]
pub enum TestInput {
    /// A file, which is unpacked if its name ends in `.gz` or `.zst`. It is read and never mapped, so a file that
    /// shrinks meanwhile gives an error and not a signal.
    Path(PathBuf),
    /// A stream of text.
    Reader(Box<dyn Read + Send>),
}

/// A solved case, with the values that `umpire solve --format csv` gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// The case's number, from 1.
    pub case: u64,
    /// Who wins.
    pub verdict: Verdict,
    /// In Sparrow, the number of tiles on the wall.
    pub wall: Option<u8>,
    /// In tic-tac-toe, the cube's size.
    pub size: Option<u8>,
    /// In tic-tac-toe, the move that completes the first line, from 1.
    pub winning_move: Option<u32>,
    /// Boxed, so that the rows of a run without labels stay small.
    labels: Option<Box<Labels>>,
}

impl Row {
    /// A row whose case number is still to be set.
    #[inline]
    fn unnumbered(answer: Answer, kind: ExtentKind, labels: Option<Box<Labels>>) -> Self {
        let (wall, size) = match kind {
            ExtentKind::Wall => (Some(answer.extent), None),
            ExtentKind::Size => (None, Some(answer.extent)),
        };
        Self { case: 0, verdict: answer.verdict, wall, size, winning_move: answer.winning_move.map(u32::from), labels }
    }

    /// The case's labels. Those that were not asked for are empty.
    pub fn labels(&self) -> &Labels {
        static NONE: Labels = Labels { input: String::new(), draws: Labelled::Empty, moves: Labelled::Empty };
        self.labels.as_deref().unwrap_or(&NONE)
    }
}

/// Solves an input on a pool of threads, as `umpire solve --with` does, and gives the rows in batches.
///
/// The workers call `convert` on each batch of consecutive rows, so the batches are converted in parallel. The
/// iterator gives the results in the order of the input. A batch is never empty.
///
/// ```
/// use umpire::tools::{Label, Labelled, Row, TestInput, label};
///
/// let input = TestInput::Path("data/sparrow/sample.in".into());
/// let count_wins = |rows: &[Row]| rows.iter().filter(|row| matches!(row.labels().draws, Labelled::Known(_))).count();
/// let batches = label(input, &[Label::Draws], &umpire::Options::default(), count_wins)?;
/// assert_eq!(batches.sum::<Result<usize, _>>()?, 2);
/// # Ok::<(), umpire::Error>(())
/// ```
///
/// # Errors
/// If a label is named twice, or the threads or the cache cannot be set up. The iterator gives an error, and then ends,
/// if the input cannot be read or has a fault, or if the call is cancelled. [`Options::keep_going`] has no effect.
pub fn label<T: Send + 'static>(
    input: TestInput,
    labels: &[Label],
    options: &Options,
    convert: impl Fn(&[Row]) -> T + Send + Sync + 'static,
) -> Result<Batches<T>, Error> {
    let labels = LabelList::new(labels).map_err(|cause| Error::invalid(None, cause))?;
    let input = match input {
        TestInput::Path(path) => Input { name: Some(show(&path)), source: Source::of_file(&path) },
        TestInput::Reader(reader) => Input { name: None, source: Source::Reader(reader) },
    };
    let run = Run::start(&options.engine()?, vec![input], options.plan_without_faults(), Convert { labels, convert })?;
    Ok(Batches { run, warnings: Vec::new() })
}

/// The job that makes rows, and hands each batch of them to the caller's function.
struct Convert<F> {
    labels: LabelList,
    convert: F,
}

impl<T: Send + 'static, F: Fn(&[Row]) -> T + Send + Sync + 'static> Job for Convert<F> {
    type Item = Row;
    /// `None` for a batch that was cut short before its first case.
    type Output = Option<T>;

    #[inline]
    fn case(&self, case: &FramedCase<'_>, context: &mut Context<'_>) -> Option<Row> {
        context.details = true;
        let game = case.file.game;
        let answer = game.solve(case.record, context)?;
        let labels =
            (!self.labels.is_empty()).then(|| Box::new(self.labels.find(game, case.record, answer.verdict, context)));
        Some(Row::unnumbered(answer, game.extent_kind(), labels))
    }

    fn many(&self, file: &Opened, codes: &[u8], context: &mut Context<'_>, rows: &mut Vec<Row>) -> usize {
        if !self.labels.is_empty() {
            return 0;
        }
        context.details = true;
        let mut answers = Vec::with_capacity(rows.capacity() - rows.len());
        let tokens = file.game.solve_many(codes, context, &mut answers);
        let kind = file.game.extent_kind();
        rows.extend(answers.into_iter().map(|answer| Row::unnumbered(answer, kind, None)));
        tokens
    }

    fn finish(&self, _: &Opened, Worked { first, items: mut rows, .. }: Worked<Row>) -> (Option<T>, usize) {
        rows.iter_mut().zip(first..).for_each(|(row, case)| row.case = case);
        // A converted batch is taken to be about as large as its rows.
        let label_bytes: usize = rows.iter().filter_map(|row| row.labels.as_deref()).map(bytes_of).sum();
        ((!rows.is_empty()).then(|| (self.convert)(&rows)), size_of_val(&rows[..]) + label_bytes)
    }
}

/// About how much memory a case's labels take.
fn bytes_of(labels: &Labels) -> usize {
    let moves = if let Labelled::Known(moves) = &labels.moves { size_of_val(&moves[..]) } else { 0 };
    size_of::<Labels>() + labels.input.len() + moves
}

/// The converted batches of a call of [`label`], in order. Dropping it stops the work.
///
/// A panic on a worker thread is raised again by `next`.
pub struct Batches<T> {
    run: Run<Option<T>>,
    warnings: Vec<Error>,
}

impl<T> Batches<T> {
    /// What has been tolerated so far: a skipped title, or a missing final `0`.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }
}

impl<T: Send + 'static> Iterator for Batches<T> {
    type Item = Result<T, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.run.next()? {
                Event::Cases(Some(batch)) => return Some(Ok(batch)),
                Event::Warning(warning) => self.warnings.push(warning),
                Event::Rejected(rejection) => return rejection.errors.into_iter().next().map(Err),
                Event::Cases(None) | Event::Begin(_) | Event::End { .. } => {}
            }
        }
    }
}

impl fmt::Debug for TestInput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => f.debug_tuple("Path").field(path).finish(),
            Self::Reader(_) => f.debug_tuple("Reader").finish_non_exhaustive(),
        }
    }
}

impl<T> fmt::Debug for Batches<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batches").field("warnings", &self.warnings).finish_non_exhaustive()
    }
}
