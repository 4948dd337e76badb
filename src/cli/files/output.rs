//! Where results go, so that a failure loses nothing.

use std::fs::{
    File, OpenOptions, Permissions, {self},
};
use std::io::{
    IsTerminal, Write, {self},
};
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::{NamedTempFile, TempPath};

use super::inputs::Test;
use crate::cli::terminal::console::{above_bar, say, show};
use crate::cli::{Failure, system};

/// Standard output, or the file of `-o`.
pub struct Output {
    file: File,
    name: PathBuf,
    is_terminal: bool,
    /// The temporary file that is being written, if it is to replace a regular one.
    draft: Option<TempPath>,
    /// Bytes written without an error. Callers write whole rows, so a row ends here.
    whole: u64,
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A temporary file beside `path`, with the permissions that `path` has or would get.
pub fn draft_for(path: &Path) -> Result<NamedTempFile, Failure> {
    system::defer_signals();
    let create = || {
        // tempfile's own errors name the temporary file, which means nothing to the user.
        let open = |draft: &Path| File::create_new(draft);
        let draft = tempfile::Builder::new().prefix(".umpire-").suffix(".tmp").make_in(folder_of(path), open)?;
        if let Ok(old) = fs::metadata(path) {
            OpenOptions::new().write(true).open(path)?;
            draft.as_file().set_permissions(Permissions::from_mode(old.permissions().mode() & 0o777))?;
        }
        Ok(draft)
    };
    create().map_err(Failure::io("write", path))
}

/// Writes a whole file, which nobody sees half written.
pub fn write_file(path: &Path, content: &[u8]) -> Result<(), Failure> {
    let mut draft = draft_for(path)?;
    draft.as_file_mut().write_all(content).map_err(Failure::io("write", path))?;
    draft.persist(path).map(drop).map_err(|error| Failure::io("write", path)(error.error))
}

fn partial_path(path: &Path) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(".partial");
    name.into()
}

/// Refuses to write over a regular file that is being read.
fn check_distinct(output: Handle, name: &Path, inputs: &[Test]) -> Result<(), Failure> {
    let is_output = |test: &&Test| match &test.path {
        Some(path) => test.bytes.is_some() && Handle::from_path(path).is_ok_and(|input| input == output),
        None => Handle::stdin().is_ok_and(|input| input == output),
    };
    let is_regular = output.as_file().metadata().is_ok_and(|metadata| metadata.is_file());
    match inputs.iter().filter(|_| is_regular).find(is_output) {
        Some(test) => Err(format!("{} is the input file {}; write the output elsewhere", show(name), test.name).into()),
        None => Ok(()),
    }
}

/// Refuses a path that is one of the inputs.
pub fn check_not_input(path: &Path, inputs: &[Test]) -> Result<(), Failure> {
    path.is_file()
        .then(|| Handle::from_path(path).ok())
        .flatten()
        .map_or(Ok(()), |output| check_distinct(output, path, inputs))
}

/// Whether writing to either path writes the same regular file. It need not exist yet.
pub fn is_same_target(first: &Path, second: &Path) -> bool {
    let is_same = |first: &Path, second: &Path| same_file::is_same_file(first, second).unwrap_or(false);
    if first.exists() {
        first.is_file() && second.is_file() && is_same(first, second)
    } else {
        first.file_name() == second.file_name() && is_same(folder_of(first), folder_of(second))
    }
}

impl Output {
    pub fn stdout() -> Result<Self, Failure> {
        let name = Path::new("standard output");
        let file = io::stdout().as_fd().try_clone_to_owned().map_err(Failure::io("write", name))?;
        Ok(Self::new(file.into(), name, None))
    }

    fn new(file: File, name: &Path, draft: Option<TempPath>) -> Self {
        Self { is_terminal: file.is_terminal(), file, name: name.to_owned(), draft, whole: 0 }
    }

    /// Checks that `path` can be written and is none of the `inputs`. No file that exists is changed yet, unless it is
    /// a device, a pipe or behind a symbolic link: those are opened as a shell would.
    pub fn open(path: Option<&Path>, inputs: &[Test]) -> Result<Self, Failure> {
        let Some(path) = path.filter(|&path| path != Path::new("-")) else {
            let output = Self::stdout()?;
            Handle::stdout().map_or(Ok(()), |handle| check_distinct(handle, &output.name, inputs))?;
            return Ok(output);
        };
        check_not_input(path, inputs)?;
        let names_folder = path.as_os_str().as_encoded_bytes().ends_with(b"/");
        if names_folder || fs::symlink_metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return Ok(Self::new(File::create(path).map_err(Failure::io("write", path))?, path, None));
        }
        check_not_input(&partial_path(path), inputs)?;
        let (file, draft) = draft_for(path)?.into_parts();
        Ok(Self::new(file, path, Some(draft)))
    }

    /// Writes whole rows.
    pub fn write(&mut self, rows: impl AsRef<[u8]>) -> Result<(), Failure> {
        let rows = rows.as_ref();
        let written =
            if self.is_terminal { above_bar(|| self.file.write_all(rows)) } else { self.file.write_all(rows) };
        written.map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
            _ => Failure::io("write", &self.name)(error),
        })?;
        self.whole += rows.len() as u64;
        Ok(())
    }

    /// Like [`Output::fill`], for results that come all at once. If there are none, no `FILE.partial` is left.
    pub fn fill_at_once<T>(self, work: impl FnOnce() -> Result<(Vec<u8>, T), Failure>) -> Result<T, Failure> {
        let (results, value) = work()?;
        self.fill(|output| output.write(results).map(|()| value))
    }

    /// Runs `work`. If it succeeds the file is replaced, and otherwise what was written becomes `FILE.partial`.
    pub fn fill<T>(mut self, work: impl FnOnce(&mut Self) -> Result<T, Failure>) -> Result<T, Failure> {
        let result = work(&mut self);
        let Some(mut draft) = self.draft else { return result };
        let synced = |value: T| self.file.sync_data().map(|()| value).map_err(Failure::io("write", &self.name));
        let failure = match result.and_then(|value| system::check_signals().map(|()| value)).and_then(synced) {
            Ok(value) => match draft.persist(&self.name) {
                Ok(()) => return Ok(value),
                Err(refusal) => {
                    draft = refusal.path;
                    Failure::io("replace", &self.name)(refusal.error)
                }
            },
            Err(failure) => failure,
        };
        let partial = partial_path(&self.name);
        match self.file.set_len(self.whole).and_then(|()| Ok(draft.persist(&partial)?)) {
            Ok(()) => say(format!("{} is unchanged; the finished results are in {}", show(&self.name), show(&partial))),
            Err(error) => say(format!("error: cannot keep the finished results in {}: {error}", show(&partial))),
        }
        Err(failure)
    }
}
