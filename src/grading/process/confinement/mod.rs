//! Keeping a program from the tests, the network and other processes, with no root, daemon or set-up.
//!
//! The grader uses [`policy`] to work out a [`Confinement`], which lists the paths that a program may use. The launcher
//! turns that list into a [`Cage`], a sandbox that the kernel enforces. Each run enters the cage just before it starts.

#[cfg(target_os = "linux")]
mod cage;
pub mod policy;
#[cfg(target_os = "linux")]
mod syscalls;

use std::ffi::{OsStr, OsString};
use std::path::Path;

#[cfg(target_os = "linux")]
pub use cage::{Cage, gaps, needless_restriction};
#[cfg(not(target_os = "linux"))]
pub use elsewhere::{Cage, gaps, needless_restriction};
use serde::{Deserialize, Serialize};

/// The paths that a confined program may read, list or write in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Confinement {
    /// Files and folders that it may read and execute.
    readable: Vec<OsString>,
    /// Folders that it may list, because they hold both what it may read and what it may not.
    listable: Vec<OsString>,
    /// Folders that it may write in, besides its scratch folder or its build's folder.
    pub writable: Vec<OsString>,
    /// Its `PATH`.
    search_path: OsString,
}

impl Confinement {
    /// The variables that a confined program gets in place of the user's environment. Its launch may add more. `folder`
    /// is where the program may write. The last two variables make runs repeatable.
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

    /// A cage that confines nothing, and only gives the run its own process group. Confinement needs Linux.
    pub struct Cage;

    impl Cage {
        pub fn new(_: &super::Confinement, _: &std::path::Path, _: bool) -> io::Result<Self> {
            Ok(Self)
        }

        pub fn enter(&self) -> io::Result<()> {
            Ok(rustix::process::setpgid(None, None)?)
        }
    }

    pub fn needless_restriction() -> Option<&'static str> {
        None
    }

    pub fn gaps() -> Vec<&'static str> {
        vec!["reading and writing your files", "using the network", "signalling other processes"]
    }
}
