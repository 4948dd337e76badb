//! Letting a later `solve --resume` go on where this run stops.
//!
//! The verdicts are stored in the state file, each under its input and its case, beside [`Stamp`]s that show whether
//! the inputs have changed. Verdicts are not read back from the report, so nothing that happens to the report can make
//! a verdict wrong. The exception is a state of version 1, which holds no verdicts.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

use super::output::Output;
use super::resume_state::{self, Files, Flags, Line, Stamp, State, warn_of_change};
use crate::cli::console::show;
use crate::cli::{Failure, system};
use crate::files::TestFile;
use crate::files::{WriteTarget, with_suffix};
use crate::results::{KeptVerdicts, VerdictLine, count_of};

/// Hashing starts after a delay of one second per this many bytes of input, so that it costs a few percent of a run.
const BYTES_PER_SECOND_OF_DELAY: f64 = 200e6;
/// After a signal, hashing goes on only if at most this many bytes are left to hash.
const MAX_BYTES_AFTER_SIGNAL: u64 = 256 << 20;

/// Keeps the state file of one `solve -o FILE` up to date. A job is the solving of some inputs under some flags, and
/// may take several runs.
pub struct Journal {
    report: PathBuf,
    state: WriteTarget,
    inputs: Vec<PathBuf>,
    flags: Flags,
    files: Files,
    /// The verdicts of earlier runs of this job.
    kept: Arc<KeptVerdicts>,
    /// Whether `--resume` was given. Without it, earlier verdicts are not used, but stay until the job is finished.
    resumes: bool,
    /// The open state file, once the run has started.
    log: Log,
}

/// The state file, shared with the hashing thread for appending.
#[derive(Clone, Default)]
struct Log(Arc<Mutex<Option<File>>>);

impl Log {
    /// A line that cannot be written only means that its cases are solved again, so errors are ignored.
    fn append(&self, line: &Line) {
        if let Some(file) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            resume_state::append(file, line).ok();
        }
    }
}

impl Journal {
    /// Opens the journal of a job on regular files. If the existing state is another job's or cannot be read, that is
    /// an error when the run `resumes`, and otherwise the state will be replaced. `names_matter` says whether the
    /// report's rows name their files.
    pub fn open(
        (report, state): (&Path, &WriteTarget),
        tests: &[TestFile],
        flags: Flags,
        names_matter: bool,
        resumes: bool,
    ) -> Result<Self, Failure> {
        let inputs: Vec<_> = tests.iter().filter_map(|test| test.path.clone()).collect();
        let stamp =
            |(test, path): (&TestFile, &PathBuf)| Stamp::of(&test.name, path).map_err(Failure::io("read", path));
        let stamps = tests.iter().zip(&inputs).map(stamp).collect::<Result<_, _>>()?;
        let mut journal = Self {
            report: report.to_owned(),
            state: state.clone(),
            inputs,
            flags,
            files: Files { inputs: stamps, ..Files::default() },
            kept: Arc::default(),
            resumes,
            log: Log::default(),
        };
        let inherited =
            State::load(report).and_then(|old| old.map_or(Ok(()), |old| journal.inherit(old, names_matter)));
        system::check_signals()?;
        match inherited {
            Err(reason) if resumes => {
                Err(format!("cannot resume {}: {reason}; without --resume it starts afresh", show(report)).into())
            }
            _ => Ok(journal),
        }
    }

    /// Takes over the drafts of an earlier run, and also its verdicts if a draft or its unchanged report still exists.
    /// An error says how the earlier job differs from this one.
    fn inherit(&mut self, old: State, names_matter: bool) -> Result<(), String> {
        if let Some((flag, value)) = self.flags.iter().find(|&(flag, value)| old.flags.get(flag) != Some(value)) {
            let before = old.flags.get(flag).map_or("not known", String::as_str);
            return Err(format!("{flag} was {before}, and is now {value}"));
        }
        let Files { inputs, mut drafts, report } = old.files;
        if inputs.len() != self.inputs.len() {
            return Err(format!(
                "the input was {}, and is now {}",
                count_of(inputs.len() as u64, "file"),
                self.inputs.len()
            ));
        }
        let stop = |_| system::check_signals().is_err();
        for ((old, new), path) in inputs.iter().zip(&mut self.files.inputs).zip(&self.inputs) {
            if names_matter && old.name != new.name {
                return Err(format!("the input {} is now {}, and rows name their file", old.name, new.name));
            }
            let mut confirmed = old.confirm(path, stop).ok_or_else(|| format!("the input {} has changed", new.name))?;
            confirmed.name.clone_from(&new.name);
            *new = confirmed;
        }
        drafts.retain(|suffix| {
            suffix.starts_with(".partial") && !suffix.contains('/') && with_suffix(&self.report, suffix).is_file()
        });
        self.files.drafts = drafts;
        self.files.report = report.as_ref().and_then(|stamp| stamp.confirm(&self.report, stop));
        // If the user has removed or replaced the report and every draft, the job starts afresh.
        if self.files.report.is_some() || !self.files.drafts.is_empty() {
            self.kept = Arc::new(old.kept);
        } else if report.is_some() && self.report.exists() && self.resumes {
            warn_of_change(&self.report);
        }
        Ok(())
    }

    /// The verdicts that this run need not find again.
    pub fn kept(&self) -> Arc<KeptVerdicts> {
        if self.resumes { self.kept.clone() } else { Arc::default() }
    }

    /// Stores some verdicts, unless their input has changed since the run started.
    pub fn record(&self, found: VerdictLine) {
        if found.input.is_some_and(|input| self.files.inputs[input].is_current(&self.inputs[input])) {
            self.log.append(&Line::Found(found));
        }
    }

    /// Like [`Output::fill`], but leaves the state file behind unless `work` succeeds and decides every case. `work`
    /// returns its result, and whether any case is unknown.
    pub fn fill(
        mut self,
        mut output: Output,
        work: impl FnOnce(&mut Output, &Self) -> (Result<(), Failure>, bool),
    ) -> Result<(), Failure> {
        let earlier_drafts = self.files.drafts.clone();
        let draft = output.start_plain_draft()?.to_owned();
        self.files.drafts.push(self.suffix_of(&draft));
        match resume_state::save(&self.state, &self.flags, &self.files, &self.kept) {
            Ok(file) => self.log = Log(Arc::new(Mutex::new(Some(file)))),
            Err(error) => return output.fill(|_| Err(error.into())),
        }
        let finish_hashing = self.start_hashing();
        let (result, has_unknown) = work(&mut output, &self);
        let result = output.complete(result);
        let is_done = result.is_ok() && !has_unknown;
        self.files.inputs = finish_hashing(!is_done);

        let bytes = |path: &Path| fs::metadata(path).map_or(0, |file| file.len());
        // A resumed run removes the earlier drafts: all of them if it finished, and otherwise those that are at most as
        // long as its own draft.
        let remove_if_superseded = |path: PathBuf| {
            self.resumes && (result.is_ok() || bytes(&path) <= bytes(&draft)) && fs::remove_file(path).is_ok()
        };
        let remaining =
            earlier_drafts.into_iter().filter(|suffix| !remove_if_superseded(with_suffix(&self.report, suffix)));
        self.files.drafts = remaining.collect();
        if is_done {
            resume_state::discard(&self.state);
            return result;
        } else if result.is_ok() {
            self.files.report = Stamp::of("", &self.report).ok();
            self.files
                .report
                .iter_mut()
                .for_each(|stamp| stamp.add_hash(&self.report, |_| system::check_signals().is_err()));
        } else if let Some(draft) = output.abandon(!self.resumes).map(|path| self.suffix_of(&path)) {
            self.files.drafts.retain(|other| *other != draft);
            self.files.drafts.push(draft);
        }
        self.log.append(&Line::Files(self.files));
        result
    }

    /// What a draft's name adds to the report's, such as `.partial.2`.
    fn suffix_of(&self, draft: &Path) -> String {
        String::from_utf8_lossy(&draft.as_os_str().as_encoded_bytes()[self.report.as_os_str().len()..]).into_owned()
    }

    /// Adds the inputs' hashes to the state in the background, so that an input that is only copied or touched can still be
    /// resumed. Returns a function that stops the hashing and gives the stamps. Called with true, it first waits for the
    /// hashes, unless a signal has come and much is left to hash.
    fn start_hashing(&self) -> impl FnOnce(bool) -> Vec<Stamp> + use<> {
        let mut files = self.files.clone();
        let inputs = self.inputs.clone();
        let log = self.log.clone();
        let unhashed = files.inputs.clone();
        let is_unwanted = Arc::new(AtomicBool::new(false));
        let stop = is_unwanted.clone();
        // Dropping the sender ends the delay before hashing.
        let (delay_sender, delay) = mpsc::channel::<()>();
        let thread = std::thread::Builder::new().spawn(move || {
            let mut bytes_ahead: u64 = files.inputs.iter().map(|stamp| stamp.bytes).sum();
            delay.recv_timeout(Duration::from_secs_f64(bytes_ahead as f64 / BYTES_PER_SECOND_OF_DELAY)).ok();
            for (stamp, path) in files.inputs.iter_mut().zip(&inputs) {
                bytes_ahead -= stamp.bytes;
                let should_stop = |left: u64| {
                    stop.load(Relaxed)
                        || system::check_signals().is_err() && left + bytes_ahead > MAX_BYTES_AFTER_SIGNAL
                };
                if stamp.hash.is_none() && !should_stop(stamp.bytes) {
                    stamp.add_hash(path, should_stop);
                }
            }
            if !stop.load(Relaxed) {
                log.append(&Line::Files(files.clone()));
            }
            files.inputs
        });
        move |is_wanted| {
            is_unwanted.store(!is_wanted, Relaxed);
            drop(delay_sender);
            thread.ok().and_then(|thread| thread.join().ok()).unwrap_or(unhashed)
        }
    }
}
