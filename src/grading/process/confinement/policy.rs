//! Which files a confined program may read.
//!
//! Landlock has rules that allow a path, but none that deny one. So if a folder that should be readable holds a secret,
//! such as tests under `/usr/share`, the folder's other entries are allowed one by one instead of the folder.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::Confinement;

/// The system's paths, which every program may read. Those that do not exist are skipped.
const SYSTEM: &[&str] = &[
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/gnu/store",
    "/proc",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm",
    "/sys/fs/cgroup",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/etc/passwd",
    "/etc/group",
    "/etc/ssl/openssl.cnf",
    "/etc/ssl/certs",
];
/// Programs may also read the entries of `/etc` whose names start with one of these, because toolchains need them. The
/// rest of `/etc` may hold secrets, which a program could read if umpire runs as root.
const SETTINGS: &[&str] = &[
    "ld.so",
    "ld-musl",
    "java",
    "python",
    "pypy",
    "mono",
    "local",
    "timezone",
    "nsswitch",
    "host",
    "os-release",
    "crypto-policies",
];
const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

/// Decides what confined programs may read.
pub struct Policy {
    /// The files and folders to keep programs from. A path inside a secret folder can still be allowed by naming that
    /// path itself, as a build's folder is.
    secrets: BTreeSet<PathBuf>,
    /// The system's paths without the secrets. Every confinement starts from this one.
    system: Confinement,
}

impl Policy {
    /// A policy that keeps programs from these files and folders. A secret that does not exist yet stays out of reach
    /// too, provided that its parent folder exists.
    pub fn new(secrets: impl IntoIterator<Item = PathBuf>) -> Self {
        let real = |path: PathBuf| {
            let path = std::path::absolute(path).ok()?;
            path.canonicalize().ok().or_else(|| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
        };
        let policy = Self { secrets: secrets.into_iter().filter_map(real).collect(), system: Confinement::default() };
        let is_setting = |entry: &fs::DirEntry| {
            SETTINGS.iter().any(|start| entry.file_name().as_encoded_bytes().starts_with(start.as_bytes()))
        };
        let settings =
            fs::read_dir("/etc").into_iter().flatten().flatten().filter(is_setting).map(|entry| entry.path());
        Self { system: policy.allowing(SYSTEM.iter().map(PathBuf::from).chain(settings)), ..policy }
    }

    /// Lets a program read the system and these `paths`, and find commands in `folders` before the system's.
    pub fn confinement(&self, paths: impl IntoIterator<Item = PathBuf>, folders: &[PathBuf]) -> Confinement {
        let search_path = std::env::join_paths(folders.iter().map(PathBuf::as_path).chain(SYSTEM_PATH.map(Path::new)));
        Confinement {
            search_path: search_path.unwrap_or_else(|_| SYSTEM_PATH.join(":").into()),
            ..self.allowing(paths)
        }
    }

    fn allowing(&self, paths: impl IntoIterator<Item = PathBuf>) -> Confinement {
        let mut confinement = self.system.clone();
        paths
            .into_iter()
            .filter_map(|path| path.canonicalize().ok())
            .for_each(|path| self.allow(&path, &mut confinement));
        confinement
    }

    /// Makes `path` readable, except for the secrets at or under it.
    fn allow(&self, path: &Path, confinement: &mut Confinement) {
        // Paths sort by their parts, so whatever lies under `path` comes right after it.
        match self.secrets.range(path.to_owned()..).next().filter(|secret| secret.starts_with(path)) {
            Some(secret) if secret == path => {}
            Some(_) => {
                confinement.listable.push(path.into());
                // Links are skipped, because Landlock judges a link by its target.
                let entries =
                    fs::read_dir(path).into_iter().flatten().flatten().filter(|entry| !entry.path().is_symlink());
                entries.for_each(|entry| self.allow(&entry.path(), confinement));
            }
            None if confinement.readable.iter().any(|allowed| path.starts_with(allowed)) => {}
            None => confinement.readable.push(path.into()),
        }
    }
}
