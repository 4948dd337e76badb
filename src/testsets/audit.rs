//! Auditing a test set: which [misreadings](crate::game_core::Misreading) it catches, its mix of verdicts, and its
//! duplicates.

use std::io;
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_128;

use super::duplicates::{CaseId, Fingerprints};
use crate::game_core::{Context, Game, Misreadings, Situation, Verdict, Worlds};
use crate::pipeline::{FramedCase, Job, Opened, Worked};
use crate::results::{Listed, Tally};

/// The job that solves each case by the right rules, and then under each misreading.
pub struct Audit {
    /// The time limit for a case's verdict. The case's misreadings then share a second limit of the same length.
    pub timeout: Option<Duration>,
    /// Whether to keep the records, for a thorough audit.
    pub keeps_records: bool,
}

/// One audited case.
pub struct Audited {
    case: u64,
    verdict: Verdict,
    caught: Misreadings,
    undecided: Misreadings,
    fingerprint: u128,
    record: Vec<u8>,
}

impl Audited {
    /// The case's record, which is empty unless [`Audit::keeps_records`] is set, and its verdict.
    pub fn record_and_verdict(&self) -> (&[u8], Verdict) {
        (&self.record, self.verdict)
    }
}

impl Job for Audit {
    type Item = Audited;
    type Output = Vec<Audited>;

    fn case(&self, case: &FramedCase<'_>, context: &mut Context<'_>) -> Option<Audited> {
        let game = case.file.game;
        let verdict = game.solve(case.record, context)?.verdict;
        // The named misreadings are the first targets of the catalogue.
        let named: Worlds = (0..game.misreadings().len()).collect();
        case.renew(context, self.timeout);
        let situation = Situation { record: case.record, previous: None, preceding: case.preceding() };
        let answers = game.answers(situation, named.when(verdict != Verdict::Unknown), context);
        let caught = game.catalogue().met(&answers, verdict, game.extent(case.record)).iter().collect();
        let undecided = (named & !answers.decided()).iter().collect();
        let fingerprint = xxh3_128(&game.canonical(case.record));
        let record = if self.keeps_records { case.record.to_vec() } else { Vec::new() };
        Some(Audited { case: case.number, verdict, caught, undecided, fingerprint, record })
    }

    fn finish(&self, _: &Opened, worked: Worked<Audited>) -> (Vec<Audited>, usize) {
        let records: usize = worked.items.iter().map(|case| case.record.len()).sum();
        let (cases, bytes) = worked.into_items();
        (cases, bytes + records)
    }
}

/// How well a set catches one misreading.
pub struct Catches {
    /// The misreading's name.
    pub name: &'static str,
    /// What the misreading gets wrong.
    pub about: &'static str,
    /// The number of cases on which the misreading gives a wrong verdict.
    pub caught_by: u64,
    /// The first of those cases.
    pub first: Option<CaseId>,
    /// The number of cases on which the misreading's verdict was not found in time.
    pub undecided: u64,
}

/// Whether a set catches a misreading.
#[derive(Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Standing {
    /// The misreading gives a wrong verdict on some case.
    Caught,
    /// The misreading gives the right verdict on every case.
    Missed,
    /// No case is known to catch it, but some were not decided in time.
    Undecided,
    /// The problem setter accepts solutions with this misreading.
    Allowed,
}

impl Catches {
    /// Whether the set catches this misreading. `allowed` names the misreadings that the problem setter accepts.
    pub fn standing(&self, allowed: &[String]) -> Standing {
        match (self.caught_by, self.undecided) {
            _ if allowed.iter().any(|name| name == self.name) => Standing::Allowed,
            (0, 0) => Standing::Missed,
            (0, _) => Standing::Undecided,
            _ => Standing::Caught,
        }
    }
}

/// The audit of a whole set.
#[derive(Default)]
pub struct AuditReport {
    /// The verdict mix.
    pub tally: Tally,
    /// An entry for each misreading of each game in the set.
    pub misreadings: Vec<Catches>,
    /// Pairs of a repeated case and its first occurrence. [`AuditReport::finish`] fills this in.
    pub duplicates: Listed<(CaseId, CaseId)>,
    /// Cases whose own verdict is unknown.
    pub unknown: Listed<CaseId>,
    /// The other cases on which some misreading was not decided.
    pub partly_decided: Listed<CaseId>,
    seen: Fingerprints,
}

impl AuditReport {
    /// Adds a game's misreadings to the list unless they are there already, and returns the index of the first.
    pub fn include(&mut self, game: &dyn Game) -> usize {
        let start = self.misreadings.iter().position(|catches| game.find_misreading(catches.name).is_some());
        start.unwrap_or_else(|| {
            let blank = |known: &crate::game_core::Misreading| Catches {
                name: known.name,
                about: known.about,
                caught_by: 0,
                first: None,
                undecided: 0,
            };
            self.misreadings.extend(game.misreadings().iter().map(blank));
            self.misreadings.len() - game.misreadings().len()
        })
    }

    /// Adds the next cases to the report.
    pub fn add(&mut self, file: &Opened, cases: Vec<Audited>) -> io::Result<()> {
        let start = self.include(file.game);
        for Audited { case, verdict, caught, undecided, fingerprint, .. } in cases {
            let id = (file.index, case);
            self.tally.add(verdict);
            for index in caught.indices() {
                let catches = &mut self.misreadings[start + index];
                catches.caught_by += 1;
                catches.first.get_or_insert(id);
            }
            undecided.indices().for_each(|index| self.misreadings[start + index].undecided += 1);
            if verdict == Verdict::Unknown {
                self.unknown.push(id);
            } else if undecided != Misreadings::default() {
                self.partly_decided.push(id);
            }
            self.seen.push(fingerprint, id)?;
        }
        Ok(())
    }

    /// Finds the duplicates, unless `stop` ends that early.
    pub fn finish(&mut self, stop: impl Fn() -> bool) -> io::Result<()> {
        std::mem::take(&mut self.seen).duplicates(stop).map(|found| self.duplicates = found)
    }
}
