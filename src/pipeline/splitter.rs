//! The thread that splits scanned input into records, and hands them to the pool in batches.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender};
use std::time::Instant;

use super::batch::{Batch, Slot};
use super::gate::EVENT_BYTES;
use super::reader::Feed;
use super::run::Shared;
use super::{Event, Job, Opened, Rejection, opening};
use crate::game::{Fault, Frame, Framer};
use crate::input::{Error, Tape, Tokens};

/// Framing a record may look this far past it.
const LOOK_AHEAD: usize = 128;

pub(super) struct Splitter<J: Job> {
    pub(super) shared: Arc<Shared>,
    pub(super) job: Arc<J>,
    pub(super) slots: Sender<Slot<J::Output>>,
}

/// The run has been dropped.
struct Closed;

/// How far one input has been split.
#[derive(Default)]
struct Cursor {
    /// The first token of the next record.
    at: u64,
    /// The cases before it.
    cases: u64,
    /// The last of those cases, which have not been sent yet, and their tokens.
    held: u64,
    held_tokens: usize,
    batch_size: u64,
}

impl<J: Job> Splitter<J> {
    pub(super) fn split_all(&self, feeds: Receiver<Feed>) {
        for (index, feed) in feeds.into_iter().enumerate() {
            if self.split(index, &feed).is_err() {
                return;
            }
        }
    }

    fn send(&self, event: Event<J::Output>) -> Result<(), Closed> {
        self.shared.gate.wait().ok_or(Closed)?;
        self.shared.gate.add_waiting(EVENT_BYTES);
        self.slots.send(Slot::Ready(event)).map_err(|_| Closed)
    }

    fn split(&self, index: usize, feed: &Feed) -> Result<(), Closed> {
        let plan = &self.shared.plan;
        let read_error = RefCell::new(None);
        let chunks = feed.chunks.iter().map_while(|promise| match promise {
            Ok(chunk) => chunk.recv().ok(),
            Err(error) => read_error.replace(Some(Error::io("cannot read", &error))).and(None),
        });
        let mut tape = Tape::new(chunks, plan.strict.is_some());
        let named = |error: Error| error.in_file(feed.name.as_deref());
        // Either of these makes the input seem to end early, and is the real cause of whatever looks wrong with it.
        let failure = || read_error.borrow().clone().or_else(|| feed.truncation.error());
        let reject = |errors: Vec<Error>, case: Option<u64>, resumed: bool| {
            let (errors, case, resumed) = failure().map_or((errors, case, resumed), |error| (vec![error], None, false));
            self.send(Event::Rejected(Rejection { errors: errors.into_iter().map(named).collect(), case, resumed }))?;
            if plan.keep_going { Ok(resumed) } else { Err(Closed) }
        };

        let mut cursor = Cursor { batch_size: 1, ..Cursor::default() };
        let opened = opening::read(&mut tape, plan)
            .and_then(|(title, game)| Ok((game.open(&mut tape, &title, plan.strict)?, title, game)));
        match opened {
            Err(error) => _ = reject(vec![error], None, false)?,
            Ok(((framer, first), title, game)) => {
                match opening::remark(&title, plan.strict.is_some()) {
                    Some(error) if plan.strict.is_some() => _ = reject(vec![error], None, true)?,
                    Some(warning) => self.send(Event::Warning(named(warning)))?,
                    None => {}
                }
                drop(title);
                if !framer.objections().is_empty() {
                    reject(framer.objections().to_vec(), None, true)?;
                }
                let file = Opened {
                    index,
                    name: feed.name.clone(),
                    game,
                    declared: framer.declared(),
                    first_token: first,
                    truncation: feed.truncation.clone(),
                };
                let file = Arc::new(file);
                self.send(Event::Begin(file.clone()))?;
                cursor.at = first;
                let reached_end = loop {
                    match self.advance(&mut tape, &*framer, &file, &mut cursor)? {
                        Ok(_) if failure().is_some() => break reject(Vec::new(), None, false)?,
                        Ok(warning) => {
                            break warning
                                .map_or(Ok(()), |warning| self.send(Event::Warning(named(warning))))
                                .map(|()| true)?;
                        }
                        Err(Fault { errors, is_case, resume }) => {
                            cursor.cases += u64::from(is_case);
                            let case = Some(cursor.cases).filter(|_| is_case);
                            let selected = case
                                .filter(|&case| plan.selection.run_from(case).is_some_and(|(selected, _)| selected));
                            let errors =
                                errors.into_iter().map(|error| case.into_iter().fold(error, Error::in_case)).collect();
                            let is_ours = selected.is_some() || resume.is_none();
                            let resumed = !is_ours || reject(errors, selected, resume.is_some() && plan.keep_going)?;
                            let Some(next) = resume.filter(|_| resumed) else { break false };
                            cursor.at = next;
                        }
                    }
                };
                let blemishes = tape.blemishes().map(|blemishes| blemishes.errors(framer.is_loose(), reached_end));
                if let Some(errors) = blemishes.filter(|errors| !errors.is_empty()) {
                    reject(errors, None, true)?;
                }
            }
        }
        feed.truncation.close();
        self.send(Event::End { index, cases: cursor.cases })
    }

    /// Sends out records up to the next fault, or up to the end and its warning.
    fn advance(
        &self,
        tape: &mut Tape<'_>,
        framer: &dyn Framer,
        file: &Arc<Opened>,
        cursor: &mut Cursor,
    ) -> Result<Result<Option<Error>, Fault>, Closed> {
        let plan = &self.shared.plan;
        // To go on after a bad record, it has to be known as bad before the next is framed.
        let careful = plan.keep_going || plan.strict.is_some();
        let ending = loop {
            let Some((selected, run)) = plan.selection.run_from(cursor.cases + 1) else { break Ok(None) };
            if !selected || cursor.held >= cursor.batch_size {
                self.flush(tape, file, cursor)?;
            }
            let announced = file.declared.map_or(u64::MAX, |declared| declared.saturating_sub(cursor.cases));
            let most = run.min(announced).min(if selected { cursor.batch_size - cursor.held } else { u64::MAX });
            let (mut count, mut tokens, mut next_len) = (0, 0, 0);
            if let Some((piece, at)) = (cursor.at < tape.loaded()).then(|| tape.piece(cursor.at)).flatten() {
                next_len = file.game.record_len(&piece.codes()[at..]).unwrap_or(0);
                if plan.strict.is_none() {
                    let start = Instant::now();
                    (count, tokens) =
                        if careful { skim_sound(framer, file, piece, at, most) } else { framer.skim(piece, at, most) };
                    self.shared.progress.split_nanos.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
                }
            }
            if count == 0 {
                // Results must not be held back while a slow stream is awaited.
                if cursor.at + (next_len + LOOK_AHEAD) as u64 > tape.loaded() {
                    self.flush(tape, file, cursor)?;
                }
                match framer.frame(tape, cursor.at, cursor.cases + 1, careful) {
                    Frame::Record(len) => (count, tokens) = (1, len),
                    Frame::End(warning) => break Ok(warning),
                    Frame::Fault(fault) => break Err(fault),
                }
            }
            (cursor.at, cursor.cases) = (cursor.at + tokens as u64, cursor.cases + count);
            if selected {
                (cursor.held, cursor.held_tokens) = (cursor.held + count, cursor.held_tokens + tokens);
            }
        };
        self.flush(tape, file, cursor)?;
        Ok(ending)
    }

    /// Sends the held cases to the pool.
    fn flush(&self, tape: &mut Tape<'_>, file: &Arc<Opened>, cursor: &mut Cursor) -> Result<(), Closed> {
        if cursor.held > 0 {
            let span = tape.span(cursor.at - cursor.held_tokens as u64, cursor.held_tokens);
            let batch = Batch { file: file.clone(), span, first: cursor.cases - cursor.held + 1, cases: cursor.held };
            self.slots.send(batch.spawn(&self.shared, &self.job)).map_err(|_| Closed)?;
            (cursor.held, cursor.held_tokens) = (0, 0);
        }
        tape.release(cursor.at);
        cursor.batch_size = self.shared.gate.wait().ok_or(Closed)?;
        Ok(())
    }
}

/// Like [`Framer::skim`], but stops before a record that is not sound.
fn skim_sound(framer: &dyn Framer, file: &Opened, piece: &Tokens, start: usize, most: u64) -> (u64, usize) {
    let (mut count, mut at) = (0, start);
    while count < most {
        let (1, len) = framer.skim(piece, at, 1) else { break };
        if !file.game.is_sound(&piece.codes()[at..at + len]) {
            break;
        }
        (count, at) = (count + 1, at + len);
    }
    (count, at - start)
}
