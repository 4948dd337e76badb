//! An earlier profile, to compare with.

use std::io::Read;
use std::path::{Component, Path};

use serde::Deserialize;

use super::measured::{Profile, Trial};

/// One row of an earlier CSV report.
#[derive(Deserialize)]
pub struct BaselineRow {
    workload: String,
    /// Another program's row has neither threads nor a cache.
    threads: Option<usize>,
    cache_mb: Option<usize>,
    /// Older reports have neither `program`, since all their rows are umpire's, nor `cpu_seconds`.
    program: Option<String>,
    cpu_seconds: Option<f64>,
    cases: Option<u64>,
    pub cases_per_s: f64,
    seconds: f64,
    min_seconds: f64,
    max_seconds: f64,
    /// The version of umpire that made the report, and the processor that it ran on. Reports of the first release have
    /// neither.
    pub version: Option<String>,
    pub cpu: Option<String>,
}

/// How a trial differs from its row in the baseline.
pub struct Change {
    /// The baseline's cases a second.
    pub earlier_rate: f64,
    /// The gain in cases a second, as a share of the earlier rate.
    pub gain: f64,
    /// The [spread](Trial::spread) of the baseline's runs.
    pub earlier_spread: f64,
    /// Whether the rise in speed, or the rise in time, is larger than the spread of both the trial and the baseline.
    pub is_clear: bool,
    /// How much more time a case takes now, as a share of the earlier time.
    pub slowdown: f64,
    /// Whether `slowdown` compares CPU time, and not time on the clock.
    pub is_by_cpu: bool,
}

/// The rows of an earlier CSV report.
pub struct Baseline(pub Vec<BaselineRow>);

impl Baseline {
    /// Reads a CSV report. An error names the line and the cause.
    pub fn read(text: impl Read) -> Result<Self, String> {
        let mut reader = csv::ReaderBuilder::new().trim(csv::Trim::All).flexible(true).from_reader(text);
        let header = reader.headers().map_err(|error| error.to_string())?.clone();
        if header.len() == 1 {
            return Err("its first line has to name the columns, with commas between them".to_owned());
        }
        let mut rows: Vec<BaselineRow> = Vec::new();
        for record in reader.records() {
            let cells = record.map_err(|error| error.to_string())?;
            if cells.as_slice().is_empty() {
                continue;
            }
            if cells.len() != header.len() {
                let line = cells.position().map_or(0, csv::Position::line);
                return Err(format!("line {line} has {} cells, and the header has {}", cells.len(), header.len()));
            }
            rows.push(cells.deserialize(Some(&header)).map_err(|error| error.to_string())?);
        }
        match rows.iter().position(|row| !(row.cases_per_s > 0.0 && row.seconds > 0.0)) {
            Some(index) => Err(format!("row {}: cases_per_s and seconds have to be more than 0", index + 1)),
            None if rows.is_empty() => Err("it has no rows".to_owned()),
            None => Ok(Self(rows)),
        }
    }

    fn rows_of<'a>(&'a self, workload: &'a str) -> impl Iterator<Item = &'a BaselineRow> {
        let parts = |name| Path::components(Path::new::<str>(name)).filter(|part| *part != Component::CurDir);
        self.0.iter().filter(move |row| spellings(&row.workload).any(|name| parts(name).eq(parts(workload))))
    }

    /// How many of a workload's cases were timed.
    pub fn cases_of(&self, workload: &str) -> Option<u64> {
        self.rows_of(workload).find_map(|row| row.cases).filter(|&cases| cases > 0)
    }

    /// Compares a trial with its row in the baseline, if there is one. The row has the same workload and either, for
    /// umpire, the same threads and cache or, for another program, the same `command`.
    pub fn change(&self, profile: &Profile, command: Option<&str>, trial: &Trial) -> Option<Change> {
        let row = self.rows_of(&profile.name).find(|row| match command {
            None => (row.threads, row.cache_mb) == (Some(trial.threads), Some(trial.cache_mib)),
            Some(command) => {
                row.threads.is_none()
                    && row.program.as_deref().into_iter().flat_map(spellings).any(|text| text == command.trim())
            }
        })?;
        let gain = profile.cases as f64 / trial.seconds / row.cases_per_s - 1.0;
        let earlier_spread = (row.max_seconds - row.min_seconds) / row.seconds;
        let earlier_cpu =
            row.cpu_seconds.zip(row.cases).map(|(seconds, cases)| seconds / cases as f64).filter(|cpu| cpu.is_normal());
        Some(Change {
            slowdown: earlier_cpu
                .map_or(1.0 / (gain + 1.0), |earlier| trial.cpu_seconds / profile.cases as f64 / earlier)
                - 1.0,
            is_by_cpu: earlier_cpu.is_some(),
            earlier_rate: row.cases_per_s,
            gain,
            earlier_spread,
            is_clear: gain.max(1.0 / (gain + 1.0) - 1.0) > earlier_spread.max(trial.spread()),
        })
    }
}

/// The texts that a CSV cell may have been written from: the cell itself, and the cell without a leading `'`. Reports
/// put a `'` before text that looks like a spreadsheet formula.
fn spellings(cell: &str) -> impl Iterator<Item = &str> {
    [Some(cell), cell.strip_prefix('\'')].into_iter().flatten()
}

/// The processor's name, or else its architecture.
pub fn cpu_name() -> String {
    #[cfg(target_os = "linux")]
    if let Some(name) =
        <procfs::CpuInfo as procfs::Current>::current().ok().as_ref().and_then(|cpus| cpus.model_name(0))
    {
        return crate::input::printable(name);
    }
    std::env::consts::ARCH.to_owned()
}
