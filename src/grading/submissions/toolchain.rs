//! Finding where a language's commands are installed, so that a confined program can be allowed to read those folders.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use bstr::ByteSlice;

/// The subfolders that can belong to a toolchain which is installed straight into `/`, a home folder or `.local`.
const TOOLCHAIN_SUBFOLDERS: [&str; 5] = ["bin", "lib", "lib64", "libexec", "include"];

/// The installed commands that a language or a command line needs.
#[derive(Default)]
pub struct Toolchain {
    /// Each command's file.
    pub commands: HashMap<String, PathBuf>,
    /// The folders that the commands are in.
    pub search_path: Vec<PathBuf>,
    /// The folders and files of the commands' installations, which the commands need to read.
    pub homes: Vec<PathBuf>,
}

impl Toolchain {
    /// Finds each of the `tools`. `locate` is an optional command that prints installation folders, whose `bin` is
    /// searched before `PATH`. An error is the name of a tool that is missing.
    pub fn find<'a>(tools: impl IntoIterator<Item = &'a str>, locate: &[String]) -> Result<Self, String> {
        let ask = |(program, words): (&String, &[String])| {
            Command::new(program).args(words).stdin(Stdio::null()).output().ok()
        };
        let printed = locate.split_first().and_then(ask).map(|output| output.stdout).unwrap_or_default();
        let located: Vec<PathBuf> = printed.lines().map(|line| OsStr::from_bytes(line).into()).collect();
        let mut found = Self { homes: located.iter().flat_map(|root| home_at(root)).collect(), ..Self::default() };
        for tool in tools {
            let real = located.iter().map(|root| root.join("bin").join(tool)).find(|file| file.is_file());
            let file = real.or_else(|| std::path::absolute(which::which(tool).ok()?).ok()).ok_or(tool)?;
            found.search_path.extend(file.parent().map(Path::to_owned));
            found.homes.extend(file.canonicalize().map(|file| home_of(&file)).unwrap_or_default());
            found.commands.insert(tool.to_owned(), file);
        }
        Ok(found)
    }

    /// The variable `CONDA_PREFIX` and its value, if the toolchain is in a conda environment. Conda's wrappers find the
    /// real commands through it.
    pub fn environment(&self) -> Option<(String, String)> {
        let prefix = self.homes.iter().find(|home| home.join("conda-meta").is_dir())?;
        Some(("CONDA_PREFIX".to_owned(), prefix.to_str()?.to_owned()))
    }
}

/// The paths of a command's installation. For a command in a `bin` folder, the installation is the folder above `bin`.
/// For any other command, it is only the command's file.
fn home_of(command: &Path) -> Vec<PathBuf> {
    let root = command.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
    root.map_or_else(|| vec![command.to_owned()], home_at)
}

/// The paths of the installation in `root`. This is all of `root`, or only its [`TOOLCHAIN_SUBFOLDERS`] if `root` may
/// also hold the user's own files.
fn home_at(root: &Path) -> Vec<PathBuf> {
    let is_personal = root.ends_with(".local")
        || root.parent().is_none()
        || std::env::home_dir().is_some_and(|home| home.canonicalize().unwrap_or(home).starts_with(root));
    if is_personal { TOOLCHAIN_SUBFOLDERS.map(|part| root.join(part)).to_vec() } else { vec![root.to_owned()] }
}
