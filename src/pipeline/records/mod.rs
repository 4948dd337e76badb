//! One input as a sequence of records, faults and its end. It needs no thread.

mod opening;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::sync::Arc;

use super::event::{Event, Opened, Rejection};
use super::plan::Plan;
use crate::game_core::{Fault, Frame, Framer};
use crate::input::{Error, Span, Tape, Tokens, TruncationCheck};

/// The framer may look this many tokens past the end of a record.
const LOOK_AHEAD: usize = 128;

/// Consecutive records. Unless the plan is strict or keeps going, their content has not been checked.
pub struct Stretch {
    /// The input that the records come from.
    pub file: Arc<Opened>,
    /// The records' tokens.
    pub span: Span,
    /// The number of the first case.
    pub first: u64,
    /// How many there are.
    pub cases: u64,
    /// Whether the plan selects them.
    pub is_selected: bool,
    /// The record before the first, if the plan keeps that.
    pub previous: Option<Vec<u8>>,
}

enum State {
    Unopened,
    Reading(Arc<Opened>, Box<dyn Framer>),
    Over,
}

/// The events of one input, up to its [`Event::End`]. As an iterator it gives one record at a time.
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
    /// The number of cases before that record.
    cases: u64,
    /// The last record, if the plan keeps that.
    previous: Option<Vec<u8>>,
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
        }
    }

    /// The next event. A stretch of selected records has no more than `most` of them.
    pub fn next_up_to(&mut self, most: u64) -> Option<Event<Stretch>> {
        while self.found.is_empty() {
            self.state = match std::mem::replace(&mut self.state, State::Over) {
                State::Unopened => self.open().unwrap_or_else(|error| {
                    self.reject(vec![error], None, false);
                    self.close()
                }),
                State::Reading(file, framer) if self.advance(&file, &*framer, most) => State::Reading(file, framer),
                State::Reading(_, framer) => {
                    self.reject_blemishes(framer.is_loose());
                    self.close()
                }
                State::Over => return None,
            };
        }
        self.found.pop_front()
    }

    /// Whether the next event may have to wait for more input.
    pub fn may_block(&self) -> bool {
        let State::Reading(file, _) = &self.state else { return true };
        let piece = self.tape.loaded_piece(self.at);
        let len = piece.and_then(|(tokens, at)| file.game.record_len(&tokens.codes()[at..])).unwrap_or(0);
        self.at + (len + LOOK_AHEAD) as u64 > self.tape.loaded()
    }

    /// Reads the title and the header.
    fn open(&mut self) -> Result<State, Error> {
        let (title, game) = opening::read(&mut self.tape, &self.plan)?;
        let (framer, first_token) = game.open(&mut self.tape, &title, self.plan.strict)?;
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
        Ok(State::Reading(file, framer))
    }

    /// Finds the next records, fault or end. Returns whether reading goes on.
    fn advance(&mut self, file: &Arc<Opened>, framer: &dyn Framer, most: u64) -> bool {
        self.tape.release(self.at);
        let Some((is_selected, alike)) = self.plan.selection.run_from(self.cases + 1) else { return self.end(None) };
        let announced = file.declared.map_or(u64::MAX, |declared| declared.saturating_sub(self.cases));
        let most = alike.min(announced).min(if is_selected { most } else { u64::MAX });
        let most = if self.plan.keeps_previous { most.min(1) } else { most };
        // To continue after a bad record, each record must be checked before the start of the next is looked for.
        let careful = self.plan.keep_going || self.plan.strict.is_some();
        let skimmed = match self.tape.loaded_piece(self.at).filter(|_| self.plan.strict.is_none()) {
            Some((piece, at)) if careful => skim_sound(framer, file, piece, at, most),
            Some((piece, at)) => framer.skim(piece, at, most),
            None => (0, 0),
        };
        let (cases, tokens) = match skimmed {
            (0, _) => match framer.frame(&mut self.tape, self.at, self.cases + 1, careful) {
                Frame::Record(len) => (1, len),
                Frame::End(warning) => return self.end(warning),
                Frame::Fault(fault) => return self.report_fault(fault, is_selected),
            },
            skimmed => skimmed,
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
        true
    }

    /// Reports a fault, unless it lies in a case that is not selected and can be stepped over. Returns whether reading
    /// goes on.
    fn report_fault(&mut self, Fault { errors, is_case, resume }: Fault, is_selected: bool) -> bool {
        self.cases += u64::from(is_case);
        let case = is_case.then_some(self.cases);
        let errors = errors.into_iter().map(|error| case.into_iter().fold(error, Error::in_case)).collect();
        let selected = case.filter(|_| is_selected);
        self.at = resume.unwrap_or(self.at);
        selected.is_none() && resume.is_some()
            || self.reject(errors, selected, resume.is_some() && self.plan.keep_going)
    }

    /// Handles the end of the data. Always returns false, since reading does not go on.
    fn end(&mut self, warning: Option<Error>) -> bool {
        self.check_archive();
        match self.failure() {
            Some(failure) => _ = self.reject(vec![failure], None, false),
            None => self.warn(warning),
        }
        false
    }

    /// Reads a compressed input to its end, so that its checksum confirms the cases that were taken from it.
    fn check_archive(&mut self) {
        if self.truncation.needs_the_end() {
            self.tape.skip_to_end();
        }
    }

    /// A failed read or a truncated file. Either makes the input seem to end early, and is then the real cause of
    /// whatever looks wrong with it.
    fn failure(&self) -> Option<Error> {
        self.tape.read_error().cloned().or_else(|| self.truncation.error())
    }

    fn warn(&mut self, warning: Option<Error>) {
        self.found.extend(warning.map(|warning| Event::Warning(warning.in_file(self.name.as_deref()))));
    }

    /// Reports a fault. Returns whether reading goes on: that is `resumed`, or false if the input could not be read.
    fn reject(&mut self, errors: Vec<Error>, case: Option<u64>, resumed: bool) -> bool {
        if !resumed {
            self.check_archive();
        }
        let (errors, case, resumed) =
            self.failure().map_or((errors, case, resumed), |error| (vec![error], None, false));
        let errors = errors.into_iter().map(|error| error.in_file(self.name.as_deref())).collect();
        self.found.push_back(Event::Rejected(Rejection { errors, case, resumed }));
        resumed
    }

    /// Reports the flaws of layout that a strict reader refuses. The whole input is checked even if a fault ended the
    /// framing early. Otherwise the counts would depend on how far the tape happened to have read.
    fn reject_blemishes(&mut self, is_loose: bool) {
        if self.plan.strict.is_some() && self.failure().is_none() {
            self.tape.skip_to_end();
            let errors = self.tape.blemishes().map(|blemishes| blemishes.errors(is_loose)).unwrap_or_default();
            if !errors.is_empty() {
                self.reject(errors, None, true);
            }
        }
    }

    fn close(&mut self) -> State {
        self.truncation.close();
        self.found.push_back(Event::End { index: self.index, cases: self.cases });
        State::Over
    }
}

impl Iterator for Records<'_> {
    type Item = Event<Stretch>;

    fn next(&mut self) -> Option<Event<Stretch>> {
        self.next_up_to(1)
    }
}

/// Like [`Framer::skim`], but stops before a record that is not sound.
fn skim_sound(framer: &dyn Framer, file: &Opened, piece: &Tokens, start: usize, most: u64) -> (u64, usize) {
    let mut count = 0;
    let mut at = start;
    while count < most {
        let (1, len) = framer.skim(piece, at, 1) else { break };
        if !file.game.is_sound(&piece.codes()[at..at + len]) {
            break;
        }
        (count, at) = (count + 1, at + len);
    }
    (count, at - start)
}
