//! A draft is the file that results are written to until they are complete. It is named `FILE.partial` from the start,
//! or `FILE.partial.N` if that name is taken, so that even a kill leaves it for the user to find.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::cli::console::{say, show};
use crate::files::{copy_permissions, with_suffix};

pub fn partial_path(target: &Path) -> PathBuf {
    with_suffix(target, ".partial")
}

/// Creates a draft of `target`. If earlier runs have left drafts, the new one is `FILE.partial.2` or the next free
/// name.
pub fn create(target: &Path) -> io::Result<(File, PathBuf)> {
    let mut path = partial_path(target);
    for number in 2_u64.. {
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                path = with_suffix(target, &format!(".partial.{number}"));
            }
            created => {
                let file = created?;
                return copy_permissions(target, &file).map(|()| (file, path));
            }
        }
    }
    Err(io::ErrorKind::AlreadyExists.into())
}

/// Leaves an unfinished draft for the user, and prints where it is. A numbered draft is renamed to `FILE.partial` if
/// that name is free, or if `may_replace` is set and the draft is at least as long as the file of that name. Returns
/// the draft's final path, or `None` if the draft stayed numbered and was removed for being empty.
pub fn abandon(draft: PathBuf, target: &Path, may_replace: bool) -> Option<PathBuf> {
    let partial = partial_path(target);
    let len = |path: &Path| fs::metadata(path).ok().map(|metadata| metadata.len());
    let earlier_len = len(&partial).filter(|_| draft != partial);
    let may_rename = earlier_len.is_none() || may_replace && len(&draft) >= earlier_len;
    let final_path = if may_rename && fs::rename(&draft, &partial).is_ok() { partial.clone() } else { draft };
    let (target, shown) = (show(target), show(&final_path));
    if final_path != partial && len(&final_path) == Some(0) && fs::remove_file(&final_path).is_ok() {
        say(format!("{target} and {} are unchanged; no results were finished", show(&partial)));
        return None;
    }
    let note = match earlier_len {
        Some(_) if final_path == partial => ", in place of an earlier run's".to_owned(),
        Some(_) => format!(", and {} still has an earlier run's", show(&partial)),
        None => String::new(),
    };
    say(format!("{target} is unchanged; the finished results are in {shown}{note}"));
    Some(final_path)
}
