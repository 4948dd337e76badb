//! `FILE.resume`: a job's flags, its files and the verdicts found so far. `docs/resuming.md` describes the format.

mod stamp;
mod version_one;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
pub use stamp::{Stamp, warn_of_change};
use version_one::OldState;

use crate::files::{WriteTarget, with_suffix};
use crate::input::{failed_to, show};
use crate::results::{KeptVerdicts, VerdictLine};

const VERSION: u32 = 2;
/// The first bytes of every state file, whatever its version.
const OPENING: &[u8] = b"{\"umpire_resume\":";

/// The values of the flags that a resumed run has to share with the earlier run, by name.
pub type Flags = BTreeMap<String, String>;

pub struct State {
    pub flags: Flags,
    pub files: Files,
    pub kept: KeptVerdicts,
}

/// The first line of the state file.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    umpire_resume: u32,
    flags: Flags,
}

#[derive(Deserialize)]
struct Version {
    umpire_resume: u32,
}

/// A line of the state file after the [`Header`].
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Line {
    /// Of several such lines, the last counts.
    Files(Files),
    Found(VerdictLine),
}

/// The files of a job.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Files {
    pub inputs: Vec<Stamp>,
    /// The unfinished reports, each as the suffix that its name adds to `FILE`, such as `.partial`.
    pub drafts: Vec<String>,
    /// `FILE` itself, if this job wrote it.
    pub report: Option<Stamp>,
}

pub fn path_for(target: &Path) -> PathBuf {
    with_suffix(target, ".resume")
}

/// Removes a state file, because its report is finished or is about to get other content. A file at that path that
/// umpire did not write is left alone.
pub fn discard(state: &WriteTarget) {
    if !is_foreign(state.path()) {
        state.remove().ok();
    }
}

/// Whether something that umpire did not write is at the path of a state.
pub fn is_foreign(path: &Path) -> bool {
    let mut start = Vec::new();
    let could_read = path.is_file()
        && File::open(path).and_then(|file| file.take(OPENING.len() as u64).read_to_end(&mut start)).is_ok();
    path.symlink_metadata().is_ok() && !(could_read && (start.is_empty() || start == OPENING))
}

impl State {
    /// The state of the report `target`, if it has one. An error says why the state cannot be read.
    pub fn load(target: &Path) -> Result<Option<Self>, String> {
        let path = path_for(target);
        let unreadable = |error| failed_to("read", &path)(error).to_string();
        let mut lines = match File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => BufReader::new(file.map_err(unreadable)?).split(b'\n'),
        };
        let first = lines.next().transpose().map_err(unreadable)?.unwrap_or_default();
        let version = serde_json::from_slice::<Version>(&first);
        let version = version.map_err(|error| format!("{} is damaged: {error}", show(&path)))?.umpire_resume;
        let damaged = |error| format!("{} has version {version}, but is damaged: {error}", show(&path));
        let flags = match version {
            1 => {
                let old: OldState = serde_json::from_slice(&first).map_err(damaged)?;
                let (kept, report) = old.read_verdicts(target, &path);
                return Ok(Some(Self {
                    flags: old.flags,
                    files: Files { inputs: old.inputs, drafts: old.drafts, report },
                    kept,
                }));
            }
            VERSION => serde_json::from_slice::<Header>(&first).map_err(damaged)?.flags,
            _ => return Err(format!("{} has version {version}, and this umpire reads up to {VERSION}", show(&path))),
        };
        let mut state = Self { flags, files: Files::default(), kept: KeptVerdicts::default() };
        for line in lines {
            match serde_json::from_slice(&line.map_err(unreadable)?) {
                Ok(Line::Files(files)) => state.files = files,
                Ok(Line::Found(found)) => state.kept.add(&found),
                // A kill or a full disk can cut a line short. That line's cases are solved again.
                Err(_) => {}
            }
        }
        Ok(Some(state))
    }
}

/// Replaces the state file. More lines can be appended to the file that is returned.
pub fn save(state: &WriteTarget, flags: &Flags, files: &Files, kept: &KeptVerdicts) -> io::Result<File> {
    let temporary = state.temporary()?;
    let write = || {
        let mut out = BufWriter::new(temporary.as_file());
        append(&mut out, &Header { umpire_resume: VERSION, flags: flags.clone() })?;
        append(&mut out, &Line::Files(files.clone()))?;
        kept.lines().try_for_each(|found| append(&mut out, &Line::Found(found)))?;
        out.flush()
    };
    write().map_err(failed_to("write", state.path()))?;
    state.replace_with(temporary)
}

/// Writes one line.
pub fn append(out: &mut impl Write, line: &impl Serialize) -> io::Result<()> {
    let mut text = serde_json::to_vec(line)?;
    text.push(b'\n');
    out.write_all(&text)
}
