//! Letting a later `solve --resume` go on where this run stops.

pub mod state;

use std::collections::BTreeMap;
use std::fs;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use state::{Stamp, State};

use super::draft::is_in_use;
use super::inputs::Test;
use super::output::Output;
use super::targets::with_suffix;
use crate::cli::terminal::console::{say, show};
use crate::cli::{Failure, system};
use crate::input::archive;
use crate::report::{Format, Kept, Layout, count_of};

/// The inputs are hashed once the run has lasted a second for each so many bytes, so that it costs a few percent.
const BYTES_PER_SECOND_OF_DELAY: f64 = 200e6;
/// After a signal, there is time to hash this much.
const HURRIED_BYTES: u64 = 256 << 20;

/// The state of one `solve -o FILE`.
pub struct Journal {
    target: PathBuf,
    inputs: Vec<PathBuf>,
    state: State,
    /// Whether this run has taken over the verdicts of the files in the state, and how many rows the longest has.
    kept_rows: Option<u64>,
}

/// How far a run got.
#[derive(Clone, Copy)]
pub struct Reached {
    pub rows: u64,
    pub has_unknown: bool,
}

impl Journal {
    /// The journal of a job on regular files. If it `resumes`, the state of another job is an error. Otherwise that is replaced.
    pub fn open(
        target: &Path,
        tests: &[Test],
        flags: BTreeMap<String, String>,
        layout: Layout,
        resumes: bool,
    ) -> Result<Self, Failure> {
        let inputs: Vec<_> = tests.iter().filter_map(|test| test.path.clone()).collect();
        let stamp = |(test, path): (&Test, &PathBuf)| Stamp::of(&test.name, path).map_err(Failure::io("read", path));
        let state = State::new(flags, tests.iter().zip(&inputs).map(stamp).collect::<Result<_, _>>()?);
        let mut journal = Self { target: target.to_owned(), inputs, state, kept_rows: None };
        let names_count = layout.with_file && layout.format != Format::Judge;
        let inherited = State::load(target).and_then(|old| old.map_or(Ok(()), |old| journal.inherit(old, names_count)));
        system::check_signals()?;
        match inherited {
            Err(reason) if resumes => {
                Err(format!("cannot resume {}: {reason}; without --resume it starts afresh", show(target)).into())
            }
            _ => Ok(journal),
        }
    }

    /// Takes over the files of an earlier run. An error says how its job differs.
    fn inherit(&mut self, old: State, names_count: bool) -> Result<(), String> {
        let new = &mut self.state;
        if let Some((flag, value)) = new.flags.iter().find(|&(flag, value)| old.flags.get(flag) != Some(value)) {
            return Err(format!(
                "{flag} was {}, and is now {value}",
                old.flags.get(flag).map_or("not known", String::as_str)
            ));
        }
        if old.inputs.len() != new.inputs.len() {
            return Err(format!(
                "the input was {}, and is now {}",
                count_of(old.inputs.len() as u64, "file"),
                new.inputs.len()
            ));
        }
        for ((old, new), path) in old.inputs.iter().zip(&mut new.inputs).zip(&self.inputs) {
            if names_count && old.name != new.name {
                return Err(format!("the input {} is now {}, and rows name their file", old.name, new.name));
            } else if (old.bytes, old.changed) == (new.bytes, new.changed) {
                new.hash.clone_from(&old.hash);
                continue;
            } else if old.bytes == new.bytes && old.hash.is_some() {
                new.add_hash(path, |_| system::check_signals().is_err());
            }
            if new.hash.is_none() || new.hash != old.hash {
                return Err(format!("the input {} has changed", new.name));
            }
        }
        let is_draft = |suffix: &String| suffix.starts_with(".partial") && !suffix.contains('/');
        new.drafts = old
            .drafts
            .into_iter()
            .filter(|suffix| is_draft(suffix) && with_suffix(&self.target, suffix).is_file())
            .collect();
        new.rows = old.rows.filter(|_| self.target.is_file());
        Ok(())
    }

    /// The verdicts of earlier runs of this job.
    pub fn read_kept(&mut self, layout: Layout, has_gaps: bool) -> Result<Kept, Failure> {
        let drafts = self.state.drafts.clone().into_iter().map(|suffix| (with_suffix(&self.target, &suffix), None));
        let mut kept = Kept::default();
        for (path, rows) in self.state.rows.map(|rows| (self.target.clone(), Some(rows))).into_iter().chain(drafts) {
            let stop = || system::check_signals().is_err();
            let found = archive::open(&path).and_then(|text| Kept::read(BufReader::new(text), layout, has_gaps, stop));
            system::check_signals()?;
            match found
                .map_err(Failure::io("read", &path))?
                .filter(|found| rows.is_none_or(|rows| rows == found.rows()))
            {
                Some(found) => kept.merge(found),
                None => {
                    say(format!("warning: {} is not as umpire left it, so nothing is kept from it", show(&path)));
                    self.state.drafts.retain(|suffix| with_suffix(&self.target, suffix) != path);
                }
            }
        }
        self.kept_rows = Some(kept.rows());
        Ok(kept)
    }

    /// Like [`Output::fill`], with the state kept up to date until no case is missing or unknown.
    pub fn fill<T>(
        mut self,
        mut output: Output,
        work: impl FnOnce(&mut Output) -> (Result<T, Failure>, Reached),
    ) -> Result<T, Failure> {
        let earlier = self.state.drafts.clone();
        let draft = self.suffix_of(output.start_plain_draft()?);
        self.state.drafts.push(draft);
        let saved = self.state.save(&self.target);
        let hashing = self.start_hashing();
        let (result, reached) = saved
            .map_or_else(|failure| (Err(failure), Reached { rows: 0, has_unknown: false }), |()| work(&mut output));
        let result = output.complete(result);
        let is_done = result.is_ok() && !reached.has_unknown;
        self.state.inputs = hashing(!is_done);

        let has_all_earlier = self.kept_rows.is_some_and(|rows| rows <= reached.rows);
        self.state.drafts = earlier;
        if has_all_earlier {
            let is_gone = |path: PathBuf| !is_in_use(&path) && fs::remove_file(path).is_ok();
            self.state.drafts.retain(|suffix| !is_gone(with_suffix(&self.target, suffix)));
        }
        if result.is_ok() {
            self.state.rows = Some(reached.rows);
        } else if let Some(draft) = output.abandon(self.kept_rows.is_none()).map(|path| self.suffix_of(&path)) {
            self.state.drafts.retain(|other| *other != draft);
            self.state.drafts.push(draft);
        }
        if is_done {
            state::discard(&self.target);
        } else if let Err(failure) = self.state.save(&self.target) {
            say(format!("warning: {}", failure.into_message()));
        }
        result
    }

    fn suffix_of(&self, draft: &Path) -> String {
        String::from_utf8_lossy(&draft.as_os_str().as_encoded_bytes()[self.target.as_os_str().len()..]).into_owned()
    }

    /// Adds the inputs' hashes to the state file in the background, so that an input that is only copied or touched can
    /// still be resumed. The result ends that, with the hashes if they are wanted and there is time.
    fn start_hashing(&self) -> impl FnOnce(bool) -> Vec<Stamp> + use<> {
        let (mut state, target, inputs) = (self.state.clone(), self.target.clone(), self.inputs.clone());
        let (unhashed, is_unwanted) = (state.inputs.clone(), Arc::new(AtomicBool::new(false)));
        let ((hurry, hurried), stop) = (mpsc::channel::<()>(), is_unwanted.clone());
        let thread = std::thread::Builder::new().spawn(move || {
            let mut later: u64 = state.inputs.iter().map(|stamp| stamp.bytes).sum();
            hurried.recv_timeout(Duration::from_secs_f64(later as f64 / BYTES_PER_SECOND_OF_DELAY)).ok();
            for (stamp, path) in state.inputs.iter_mut().zip(&inputs) {
                later -= stamp.bytes;
                let is_late =
                    |left: u64| stop.load(Relaxed) || system::check_signals().is_err() && left + later > HURRIED_BYTES;
                if stamp.hash.is_none() && !is_late(stamp.bytes) {
                    stamp.add_hash(path, is_late);
                }
            }
            if !stop.load(Relaxed) {
                state.save(&target).ok();
            }
            state.inputs
        });
        move |is_wanted| {
            is_unwanted.store(!is_wanted, Relaxed);
            drop(hurry);
            thread.ok().and_then(|thread| thread.join().ok()).unwrap_or(unhashed)
        }
    }
}
