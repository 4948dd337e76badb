//! Frames one input: finds where each record (the tokens of one case) starts and ends. [`Records`] reports the records,
//! the faults and the input's end as events, and runs on its caller's thread.

mod opening;
mod skimmer;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;

pub(super) use self::skimmer::{Bounds, Skimmer};
use super::event::{Event, Opened, Rejection};
use super::plan::Plan;
use crate::game_core::{Fault, Frame, RECORD_HEAD_TOKENS};
use crate::input::{Chunk, Error, Span, Tape, TruncationCheck};

/// If both a chunk and the loaded part of a record have fewer tokens than this, a person may be typing the input. Such
/// a record is cheap to frame again after each chunk.
const FEW_TOKENS: u64 = 256;
/// If a record's stated length is over this many tokens, it is framed without waiting for them all, since that length
/// is probably wrong.
const MAX_AWAITED_TOKENS: usize = 1 << 20;

/// Consecutive records. Unless the plan is strict or keeps going, their content has not been checked.
pub struct Stretch {
    /// The input that the records come from.
    pub file: Arc<Opened>,
    /// The records' tokens.
    pub span: Span,
    /// The number of the first case.
    pub first: u64,
    /// The number of records.
    pub cases: u64,
    /// Whether the plan selects these records.
    pub is_selected: bool,
    /// The record just before these, if [`Plan::keeps_previous`] is set.
    pub previous: Option<Vec<u8>>,
}

enum State {
    Unopened,
    Reading(Arc<Opened>, Arc<Skimmer>),
    Closing,
    Over,
}

/// Why framing has ended.
enum Ending {
    /// The data is complete, perhaps with a warning.
    Complete(Option<Error>),
    /// Reading cannot go on after these errors. The number is that of their case, if they lie in a selected case.
    Fault(Vec<Error>, Option<u64>),
}

/// The tape lacks a chunk, so the step has changed nothing and has to be taken again.
struct Starved;

/// The events of one input, up to its [`Event::End`]. As an iterator it gives selected records one at a time.
pub struct Records<'a> {
    tape: Tape<'a>,
    plan: Plan,
    index: usize,
    name: Option<String>,
    truncation: Arc<TruncationCheck>,
    state: State,
    /// Events that have been found, and not yet taken.
    found: VecDeque<Event<Stretch>>,
    /// The first token of the next record.
    at: u64,
    /// The number of cases before the next record.
    cases: u64,
    /// The latest record, if [`Plan::keeps_previous`] is set.
    previous: Option<Vec<u8>>,
    /// The bounds that the [`Skimmer`] has found in one chunk. They count from that chunk's first token, whose index in
    /// the input is `bounds_base`.
    bounds: Bounds,
    bounds_base: u64,
    skimmer: Option<Arc<Skimmer>>,
    /// The ending, until it has been reported.
    ending: Option<Ending>,
}

impl<'a> Records<'a> {
    /// The events of the run's input number `index`, whose tokens are on `tape`.
    pub fn new(
        tape: Tape<'a>,
        mut plan: Plan,
        index: usize,
        name: Option<String>,
        truncation: Arc<TruncationCheck>,
    ) -> Self {
        plan.selection = plan.slices.get(index).cloned().unwrap_or(plan.selection);
        Self {
            tape,
            plan,
            index,
            name,
            truncation,
            state: State::Unopened,
            found: VecDeque::new(),
            at: 0,
            cases: 0,
            previous: None,
            bounds: Bounds::new(),
            bounds_base: 0,
            skimmer: None,
            ending: None,
        }
    }

    /// The next event. A [`Stretch`] of selected records has at most `limit` records. Returns `None` after the last
    /// event, and also while the tape is waiting for another [push](Records::push).
    pub fn next_up_to(&mut self, limit: u64) -> Option<Event<Stretch>> {
        while self.found.is_empty() {
            let step = match &self.state {
                State::Unopened => self.open(),
                State::Reading(file, skimmer) => self.advance(&file.clone(), &skimmer.clone(), limit),
                State::Closing => self.close(),
                State::Over => return None,
            };
            if step.is_err() {
                break;
            }
        }
        self.found.pop_front()
    }

    /// Appends the input's next chunk, with the bounds that [`Skimmer::guess`] has found in it, if any.
    pub(super) fn push(&mut self, chunk: Chunk, guessed: Bounds) {
        self.bounds = guessed;
        self.bounds_base = self.tape.loaded();
        self.tape.push(chunk);
    }

    /// Says that no more chunks will be pushed, because the input has ended or cannot be read.
    pub(super) fn finish(&mut self, result: io::Result<()>) {
        self.tape.finish(result);
    }

    /// The input's skimmer, once its header has been read.
    pub(super) fn skimmer(&self) -> Option<&Arc<Skimmer>> {
        self.skimmer.as_ref()
    }

    fn check_starved(&mut self) -> Result<(), Starved> {
        if self.tape.take_starved() { Err(Starved) } else { Ok(()) }
    }

    /// Reads the title and the header.
    fn open(&mut self) -> Result<(), Starved> {
        let opened = opening::read(&mut self.tape, &self.plan)
            .and_then(|(title, game)| Ok((game.open(&mut self.tape, &title, self.plan.strict)?, title, game)));
        self.check_starved()?;
        let ((framer, first_token), title, game) = match opened {
            Ok(opened) => opened,
            Err(error) => {
                self.end(Some(Ending::Fault(vec![error], None)));
                return Ok(());
            }
        };
        match opening::title_message(&title, self.plan.strict.is_some()) {
            Some(error) if self.plan.strict.is_some() => _ = self.reject(vec![error], None, true),
            warning => self.warn(warning),
        }
        if !framer.objections().is_empty() {
            self.reject(framer.objections().to_vec(), None, true);
        }
        let index = self.index;
        let name = self.name.clone();
        let truncation = self.truncation.clone();
        let file = Arc::new(Opened { index, name, game, declared: framer.declared(), first_token, truncation });
        self.found.push_back(Event::Begin(file.clone()));
        self.at = first_token;
        let is_careful = self.plan.keep_going || self.plan.strict.is_some();
        let skimmer = self.skimmer.insert(Arc::new(Skimmer { game, framer, is_careful }));
        self.state = State::Reading(file, skimmer.clone());
        Ok(())
    }

    /// Finds the next records, fault or end.
    fn advance(&mut self, file: &Arc<Opened>, skimmer: &Skimmer, limit: u64) -> Result<(), Starved> {
        self.tape.release(self.at);
        let Some((is_selected, run_len)) = self.plan.selection.run_from(self.cases + 1) else {
            self.end(Some(Ending::Complete(None)));
            return Ok(());
        };
        // The cases that the header has announced and that have not come yet.
        let due = file.declared.map_or(u64::MAX, |declared| declared.saturating_sub(self.cases));
        // Skimming stops at the strict limit on cases, so that the slow path reports the first case over the limit.
        let allowed = self.plan.strict.and_then(|strict| strict.max_cases?.checked_sub(self.cases));
        let limit = run_len.min(due).min(allowed.unwrap_or(u64::MAX)).min(if is_selected { limit } else { u64::MAX });
        let limit = if self.plan.keeps_previous { limit.min(1) } else { limit };
        let (cases, tokens) = match self.skim(skimmer, limit) {
            Some(skimmed) => skimmed,
            None => match self.frame(skimmer)? {
                Frame::Record(len) => (1, len),
                Frame::End(warning) => {
                    self.end(Some(Ending::Complete(warning)));
                    return Ok(());
                }
                Frame::Fault(fault) => {
                    self.report_fault(fault, is_selected);
                    return Ok(());
                }
            },
        };
        let span = self.tape.span(self.at, tokens);
        let previous = self.plan.keeps_previous.then(|| self.previous.replace(span.codes())).flatten();
        self.found.push_back(Event::Cases(Stretch {
            file: file.clone(),
            span,
            first: self.cases + 1,
            cases,
            is_selected,
            previous,
        }));
        self.at += tokens as u64;
        self.cases += cases;
        Ok(())
    }

    /// The fast path. Returns how many of the next records it finds, from 1 to `limit`, and their total number of
    /// tokens. `None` if the next record needs the slow path.
    fn skim(&mut self, skimmer: &Skimmer, limit: u64) -> Option<(u64, usize)> {
        // A record before the guessed start, such as one that spans two chunks, takes the slow path. Skimming it would
        // overwrite the guessed bounds.
        if self.bounds.first().is_some_and(|&start| self.at < self.bounds_base + start as u64) {
            return None;
        }
        let first = match self.bounds.binary_search_by_key(&self.at, |&bound| self.bounds_base + bound as u64) {
            Ok(first) => first,
            Err(_) => {
                let (tokens, at) = self.tape.loaded_piece(self.at)?;
                self.bounds = skimmer.skim(tokens, at);
                self.bounds_base = self.at - at as u64;
                0
            }
        };
        let cases = limit.min((self.bounds.len() - 1 - first) as u64);
        (cases > 0).then(|| (cases, self.bounds[first + cases as usize] - self.bounds[first]))
    }

    /// The slow path, for one record.
    fn frame(&mut self, skimmer: &Skimmer) -> Result<Frame, Starved> {
        if self.tape.awaits_chunks() && self.is_incomplete(skimmer) {
            return Err(Starved);
        }
        let frame = skimmer.framer.frame(&mut self.tape, self.at, self.cases + 1, skimmer.is_careful);
        self.check_starved().map(|()| frame)
    }

    /// Whether to wait for another chunk before framing the next record. Framing an incomplete record would build an
    /// error, at the cost of a pass over the chunk, and the error would be thrown away. Input that may be typed by hand
    /// is framed without waiting, so that its faults show at once.
    fn is_incomplete(&mut self, skimmer: &Skimmer) -> bool {
        let loaded = self.tape.loaded().saturating_sub(self.at);
        let Some((tokens, _)) = self.tape.loaded_piece(self.at) else { return true };
        if loaded < FEW_TOKENS && (tokens.codes().len() as u64) < FEW_TOKENS {
            return false;
        }
        let head = self.tape.span(self.at, loaded.min(RECORD_HEAD_TOKENS as u64) as usize).codes();
        self.tape.take_starved();
        skimmer.game.record_len(&head).is_none_or(|len| len as u64 > loaded && len <= MAX_AWAITED_TOKENS)
    }

    /// Reports a fault, unless it lies in a case that is not selected and can be stepped over.
    fn report_fault(&mut self, Fault { errors, is_case, resume }: Fault, is_selected: bool) {
        self.cases += u64::from(is_case);
        let case = is_case.then_some(self.cases);
        let errors = errors.into_iter().map(|error| case.into_iter().fold(error, Error::in_case)).collect();
        let selected = case.filter(|_| is_selected);
        self.at = resume.unwrap_or(self.at);
        if resume.is_none() || selected.is_some() && !self.plan.keep_going {
            self.end(Some(Ending::Fault(errors, selected)));
        } else if selected.is_some() && !self.reject(errors, selected, true) {
            self.end(None);
        }
    }

    /// Stops framing. `ending` is `None` if the reason has been reported already.
    fn end(&mut self, ending: Option<Ending>) {
        self.ending = ending;
        self.state = State::Closing;
    }

    /// Reports the ending, the flaws of layout and the end of the input.
    fn close(&mut self) -> Result<(), Starved> {
        // A compressed input is read to its end, so that its checksum confirms the cases that were taken from it.
        if self.ending.is_some() && self.truncation.must_read_to_end() {
            self.tape.skip_to_end();
            self.check_starved()?;
        }
        match self.ending.take() {
            Some(Ending::Fault(errors, case)) => _ = self.reject(errors, case, false),
            Some(Ending::Complete(warning)) => match self.failure() {
                Some(failure) => _ = self.reject(vec![failure], None, false),
                None => self.warn(warning),
            },
            None => {}
        }
        self.reject_layout_flaws()?;
        self.truncation.close();
        self.found.push_back(Event::End { index: self.index, cases: self.cases });
        self.state = State::Over;
        Ok(())
    }

    /// The error of a failed read or a truncated file, if there was one. Either makes the input seem to end early, so
    /// this error is reported in place of whatever else looks wrong.
    fn failure(&self) -> Option<Error> {
        self.tape.read_error().cloned().or_else(|| self.truncation.error())
    }

    fn warn(&mut self, warning: Option<Error>) {
        self.found.extend(warning.map(|warning| Event::Warning(warning.in_file(self.name.as_deref()))));
    }

    /// Reports a fault, or the [failure](Self::failure) that caused it. Returns whether reading goes on: `resumed`, or
    /// false after a failure.
    fn reject(&mut self, errors: Vec<Error>, case: Option<u64>, resumed: bool) -> bool {
        let (errors, case, resumed) =
            self.failure().map_or((errors, case, resumed), |error| (vec![error], None, false));
        let errors = errors.into_iter().map(|error| error.in_file(self.name.as_deref())).collect();
        self.found.push_back(Event::Rejected(Rejection { errors, case, resumed }));
        resumed
    }

    /// Reports the flaws of layout that a strict reader refuses. The whole input is checked even if a fault ended the
    /// framing early. Otherwise the counts would depend on how far the tape happened to have read.
    fn reject_layout_flaws(&mut self) -> Result<(), Starved> {
        let Some(is_loose) = self.skimmer.as_ref().map(|skimmer| skimmer.framer.is_loose()) else { return Ok(()) };
        if self.plan.strict.is_some() && self.failure().is_none() {
            self.tape.skip_to_end();
            self.check_starved()?;
            let errors = self.tape.layout_flaws().map(|flaws| flaws.errors(is_loose)).unwrap_or_default();
            if !errors.is_empty() {
                self.reject(errors, None, true);
            }
        }
        Ok(())
    }
}

impl Iterator for Records<'_> {
    type Item = Event<Stretch>;

    fn next(&mut self) -> Option<Event<Stretch>> {
        self.next_up_to(1)
    }
}
