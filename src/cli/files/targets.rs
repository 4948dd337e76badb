//! Files that are about to be written: telling them from the inputs, and replacing them whole.

use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use super::inputs::Test;
use crate::cli::terminal::console::show;
use crate::cli::{Failure, system};

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `path` with more at the end of its name.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Gives `file` the permissions of the one at `path`, if that exists. It is an error if that may not be written.
pub fn succeed(file: &File, path: &Path) -> io::Result<()> {
    let Ok(old) = fs::metadata(path) else { return Ok(()) };
    OpenOptions::new().write(true).open(path)?;
    file.set_permissions(Permissions::from_mode(old.permissions().mode() & 0o777))
}

/// A hidden file beside `path`, with the permissions that `path` has or would get.
pub fn temporary_for(path: &Path) -> Result<NamedTempFile, Failure> {
    system::defer_signals();
    // tempfile's own errors name the temporary file, which means nothing to the user.
    let open = |hidden: &Path| File::create_new(hidden);
    let hidden = tempfile::Builder::new().prefix(".umpire-").suffix(".tmp").make_in(folder_of(path), open);
    hidden.and_then(|hidden| succeed(hidden.as_file(), path).map(|()| hidden)).map_err(Failure::io("write", path))
}

/// Writes a whole file, which nobody sees half written.
pub fn write_file(path: &Path, mut content: impl Read) -> Result<(), Failure> {
    let mut hidden = temporary_for(path)?;
    io::copy(&mut content, hidden.as_file_mut()).map_err(Failure::io("write", path))?;
    hidden.persist(path).map(drop).map_err(|error| Failure::io("write", path)(error.error))
}

/// Refuses to write over a regular file that is being read.
pub fn check_distinct(output: Handle, name: &Path, inputs: &[Test]) -> Result<(), Failure> {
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
