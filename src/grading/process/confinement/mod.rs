//! Keeping a program from the tests, the network and other processes, with no root, daemon or set-up.
//!
//! The grader works out what a program may read, by [`policy`]. The launcher makes a [`Cage`] of that, and each run enters
//! it just before it starts.

#[cfg(target_os = "linux")]
mod cage;
pub mod policy;
#[cfg(target_os = "linux")]
mod syscalls;

use std::ffi::{OsStr, OsString};
use std::path::Path;

#[cfg(target_os = "linux")]
pub use cage::{Cage, gaps, overreach};
#[cfg(not(target_os = "linux"))]
pub use elsewhere::{Cage, gaps, overreach};
use serde::{Deserialize, Serialize};

/// What a confined program may see.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Confinement {
    /// Files and folders that it may read and execute.
    readable: Vec<OsString>,
    /// Folders that it may list, because they hold both what it may read and what it may not.
    listable: Vec<OsString>,
    /// Folders that it may write in, beside its own.
    pub writable: Vec<OsString>,
    /// Its `PATH`.
    search_path: OsString,
}

impl Confinement {
    /// The whole environment of a program that may write in `folder`. The last two variables make runs repeatable.
    pub(super) fn environment<'a>(&'a self, folder: &'a Path) -> [(&'static str, &'a OsStr); 6] {
        [
            ("PATH", &self.search_path),
            ("HOME", folder.as_ref()),
            ("TMPDIR", folder.as_ref()),
            ("LANG", "C.UTF-8".as_ref()),
            ("PYTHONHASHSEED", "0".as_ref()),
            ("OMP_NUM_THREADS", "1".as_ref()),
        ]
    }
}

#[cfg(not(target_os = "linux"))]
mod elsewhere {
    use std::io;

    /// Only Linux has the means.
    pub struct Cage;

    impl Cage {
        pub fn new(_: &super::Confinement, _: &std::path::Path, _: bool) -> io::Result<Self> {
            Ok(Self)
        }

        pub fn enter(&self) -> io::Result<()> {
            Ok(rustix::process::setpgid(None, None)?)
        }
    }

    pub fn overreach() -> Option<&'static str> {
        None
    }

    pub fn gaps() -> Vec<&'static str> {
        vec!["reading and writing your files", "using the network", "signalling other processes"]
    }
}
