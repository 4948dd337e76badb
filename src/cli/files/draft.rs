//! The file that results are written to until they are complete. It is `FILE.partial` from the start, so that even a kill
//! leaves it for the user to find.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::cli::console::{say, show};
use crate::files::{copy_permissions, with_suffix};

pub fn partial_path(target: &Path) -> PathBuf {
    with_suffix(target, ".partial")
}

/// A new draft of `target`. If earlier runs have left theirs, it is `FILE.partial.2` or
/// the next that is free.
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

/// Leaves an unfinished draft for the user, and says where it is. With `may_replace`, the draft replaces an earlier
/// `FILE.partial` that is no longer than itself. Returns the draft's final path, or `None` if it was empty and was removed.
pub fn abandon(draft: PathBuf, target: &Path, may_replace: bool) -> Option<PathBuf> {
    let first = partial_path(target);
    let len = |path: &Path| fs::metadata(path).ok().map(|metadata| metadata.len());
    let earlier = len(&first).filter(|_| draft != first);
    let fits = earlier.is_none() || may_replace && len(&draft) >= earlier;
    let place = if fits && fs::rename(&draft, &first).is_ok() { first.clone() } else { draft };
    let (target, shown) = (show(target), show(&place));
    if place != first && len(&place) == Some(0) && fs::remove_file(&place).is_ok() {
        say(format!("{target} and {} are unchanged; no results were finished", show(&first)));
        return None;
    }
    let note = match earlier {
        Some(_) if place == first => ", in place of an earlier run's".to_owned(),
        Some(_) => format!(", and {} still has an earlier run's", show(&first)),
        None => String::new(),
    };
    say(format!("{target} is unchanged; the finished results are in {shown}{note}"));
    Some(place)
}
