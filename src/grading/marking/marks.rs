//! A submission's marks on any number of cases, and their sums. A [`Mark`] is one case's status and answer, not a
//! number of points.

use std::io::{self, Read};
use std::ops::Range;
use std::time::Duration;

use strum::VariantArray;

use super::compare::{Got, Listener, Reread, read_answers, stray_lines};
use super::identical::is_identical;
use super::status::{Mark, Status};
use super::words::Spacing;
use crate::game_core::Verdict;
use crate::grading::solved::SolvedTest;
use crate::results::count_of;
use crate::storage::Spill;

/// A stored mark has one byte for its answer: a verdict's index, or one of these.
const UNREAD: u8 = u8::MAX;
const NOTHING: u8 = u8::MAX - 1;
const TEXT: u8 = u8::MAX - 2;

/// How a submission did on some consecutive cases.
#[derive(Clone, Default)]
pub struct Score {
    pub total: u64,
    pub passed: u64,
    /// The cases that are `JE`.
    pub unjudged: u64,
    /// The first case that failed, counted from 0 among these.
    pub first_failure: Option<(u64, Mark)>,
    /// The most CPU time and the most bytes of memory that any run used.
    pub usage: Option<(Duration, u64)>,
    /// Why the submission could not be built or judged, or how the first run that failed ended.
    pub reason: Option<String>,
    /// The status of a submission that could not be run at all. It holds even if there are no cases.
    pub blanket_status: Option<Status>,
}

impl Score {
    /// The status of the first failure. With no failure it is `JE` if some case could not be judged, and otherwise `AC`.
    pub fn status(&self) -> Status {
        let clean = if self.unjudged > 0 { Status::JudgeError } else { Status::Accepted };
        self.first_failure.as_ref().map_or(self.blanket_status.unwrap_or(clean), |(_, mark)| mark.status)
    }

    /// The share of the cases that passed. With no cases it is 1, or 0 if the submission could not be run.
    pub fn share(&self) -> f64 {
        if self.total == 0 { f64::from(self.blanket_status.is_none()) } else { self.passed as f64 / self.total as f64 }
    }

    /// Adds the score of the cases that follow these.
    pub fn add(&mut self, next: &Self) {
        if self.first_failure.is_none() && (next.first_failure.is_some() || self.reason.is_none()) {
            self.first_failure = next.first_failure.clone().map(|(case, mark)| (self.total + case, mark));
            self.reason.clone_from(&next.reason);
        }
        (self.total, self.passed, self.unjudged) =
            (self.total + next.total, self.passed + next.passed, self.unjudged + next.unjudged);
        self.blanket_status = self.blanket_status.or(next.blanket_status);
        self.usage =
            [self.usage, next.usage].into_iter().flatten().reduce(|all, one| (all.0.max(one.0), all.1.max(one.1)));
    }
}

/// A mark for each of some consecutive cases. Equal marks in a row are stored once, as a *stretch* with a count. If
/// there are many stretches, they go to a temporary file.
#[derive(Default)]
pub struct Marks {
    /// Every stretch but the last. Each has a byte for the status, a byte for the answer, the text's length as a `u16`,
    /// the count as a `u64`, and then the text. The numbers are little-endian.
    stored: Spill<{ 256 << 10 }>,
    /// The last mark, and how often it has come in a row.
    last_stretch: Option<(Mark, u64)>,
    pub score: Score,
}

impl Marks {
    /// Gives the same `status` to each of `cases` cases.
    pub fn all(status: Status, cases: usize, reason: Option<String>) -> Self {
        let mut marks = Self {
            last_stretch: Some((status.into(), cases as u64)),
            score: Score { reason, ..Score::default() },
            ..Self::default()
        };
        if cases > 0 {
            marks.add_to_score(&status.into(), cases as u64);
        }
        marks
    }

    /// Marks the output for some cases of a test.
    pub fn of(output: &dyn Reread, test: SolvedTest<'_>, cases: Range<usize>, spacing: Spacing) -> io::Result<Self> {
        if !cases.is_empty() && test.unknown().count == 0 && is_identical(output, test, cases.clone()) {
            return Ok(Self::all(Status::Accepted, cases.len(), None));
        }
        let verdicts = || test.verdicts(cases.clone());
        let mut marker = Marker { marks: Self::default(), expected: verdicts(), verdicts };
        read_answers(test.game(), output, cases.len(), spacing, &mut marker).map(|()| marker.marks)
    }

    /// Marks one answer for each case of a test.
    pub fn of_answers(mut answers: impl Iterator<Item = Got>, test: SolvedTest<'_>) -> io::Result<Self> {
        let verdicts = || test.verdicts(0..test.len());
        let mut marker = Marker { marks: Self::default(), expected: verdicts(), verdicts };
        answers.try_for_each(|got| marker.take(got)).map(|()| marker.marks)
    }

    #[inline]
    fn add_to_score(&mut self, mark: &Mark, times: u64) {
        match mark.status {
            Status::Accepted => self.score.passed += times,
            Status::JudgeError => self.score.unjudged += times,
            _ => _ = self.score.first_failure.get_or_insert_with(|| (self.score.total, mark.clone())),
        }
        self.score.total += times;
    }

    /// Appends `times` copies of a mark, and leaves the score as it is.
    #[inline]
    fn store(&mut self, mark: Mark, times: u64) -> io::Result<()> {
        if let Some((_, count)) = self.last_stretch.as_mut().filter(|(last, _)| *last == mark) {
            *count += times;
            return Ok(());
        }
        let Some((Mark { status, got }, count)) = self.last_stretch.replace((mark, times)) else { return Ok(()) };
        let (tag, text) = match &got {
            None => (UNREAD, ""),
            Some(Got::Nothing) => (NOTHING, ""),
            Some(Got::Text(text)) => (TEXT, &**text),
            Some(Got::Verdict(verdict)) => (*verdict as u8, ""),
        };
        let parts =
            [&[status as u8, tag][..], &(text.len() as u16).to_le_bytes(), &count.to_le_bytes(), text.as_bytes()];
        parts.into_iter().try_for_each(|part| self.stored.push(part))
    }

    /// Adds the marks of the cases that follow these.
    pub fn append(&mut self, mut next: Self) -> io::Result<()> {
        if self.score.total == 0 {
            std::mem::swap(self, &mut next);
        }
        self.score.add(&next.score);
        next.stretches().try_for_each(|stretch| stretch.and_then(|(mark, times)| self.store(mark, times)))
    }

    /// Moves the marks out of memory.
    pub fn move_to_disk(&mut self) {
        self.stored.move_to_disk();
    }

    /// Each mark, and how often it comes in a row.
    pub fn stretches(&self) -> impl Iterator<Item = io::Result<(Mark, u64)>> {
        let (mut stored, mut left) = (self.stored.whole(), self.stored.len());
        let mut read = move |left: &mut u64| {
            let mut head = [0; 12];
            stored.read_exact(&mut head)?;
            let [status, tag, low, high, count @ ..] = head;
            let mut text = vec![0; u16::from_le_bytes([low, high]).into()];
            stored.read_exact(&mut text)?;
            *left -= (head.len() + text.len()) as u64;
            let got = match tag {
                UNREAD => None,
                NOTHING => Some(Got::Nothing),
                TEXT => Some(Got::Text(String::from_utf8_lossy(&text).into())),
                verdict => Some(Got::Verdict(Verdict::VARIANTS[usize::from(verdict)])),
            };
            Ok((Mark { status: Status::VARIANTS[usize::from(status)], got }, u64::from_le_bytes(count)))
        };
        std::iter::from_fn(move || (left > 0).then(|| read(&mut left))).chain(self.last_stretch.clone().map(Ok))
    }

    /// Each case's mark.
    pub fn each(&self) -> impl Iterator<Item = io::Result<Mark>> {
        let (mut stretches, mut current) = (self.stretches(), (Mark::from(Status::Skipped), 0));
        std::iter::from_fn(move || {
            while current.1 == 0 {
                match stretches.next()? {
                    Ok(next) => current = next,
                    Err(error) => return Some(Err(error)),
                }
            }
            current.1 -= 1;
            Some(Ok(current.0.clone()))
        })
    }
}

/// How an answer file disagrees with our verdicts, if it does.
pub fn disagreement(test: SolvedTest<'_>, answers: &dyn Reread) -> io::Result<Option<String>> {
    let score = Marks::of(answers, test, 0..test.len(), Spacing::Any)?.score;
    let Some((case, first)) = score.first_failure else { return Ok(None) };
    let others = match score.total - score.passed - score.unjudged - 1 {
        0 => String::new(),
        count => format!(" (and on {count} more)"),
    };
    let (theirs, ours) = (first.got.as_ref().map_or("", Got::text), test.verdict(case as usize)?);
    Ok(Some(format!(
        "disagrees with umpire on case {}{others}: it has `{theirs}`, and the verdict is `{ours}`",
        case + 1
    )))
}

/// The cause of a wrong answer, if the only fault is lines that do not belong in the output.
pub fn stray_cause(test: SolvedTest<'_>, cases: Range<usize>, output: &dyn Reread) -> Option<String> {
    let (count, first) = stray_lines(test.game(), test.verdicts(cases).map_while(Result::ok), output)?;
    Some(format!(
        "the answers are right, but the output has {} among them, such as `{}`; debug output belongs on standard error",
        count_of(count, "extra line"),
        first.text()
    ))
}

/// Compares a program's answers with the right verdicts, which `expected` yields. After a restart, `verdicts` makes a
/// new such iterator.
struct Marker<I, F> {
    marks: Marks,
    expected: I,
    verdicts: F,
}

impl<I: Iterator<Item = io::Result<Verdict>>, F: Fn() -> I> Listener for Marker<I, F> {
    #[inline]
    fn take(&mut self, got: Got) -> io::Result<()> {
        let mark = match (self.expected.next().transpose()?, got) {
            (Some(Verdict::Unknown), got) => Mark { status: Status::JudgeError, got: Some(got) },
            (expected, Got::Verdict(verdict)) if Some(verdict) == expected => Status::Accepted.into(),
            (_, got) => Mark { status: Status::WrongAnswer, got: Some(got) },
        };
        self.marks.add_to_score(&mark, 1);
        self.marks.store(mark, 1)
    }

    fn restart(&mut self) {
        (self.marks, self.expected) = (Marks::default(), (self.verdicts)());
    }
}
