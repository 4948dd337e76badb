//! Copying a submission into the folder that it is built in, under names that its compiler accepts, and setting the
//! placeholders that describe that folder.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::java;
use super::placeholders::Values;
use super::units::Sources;
use crate::grading::process::runner::Workshop;
use crate::input::failed_to;

/// A copy of a submission.
pub(super) struct BuildFolder {
    pub folder: TempDir,
    /// For each source file in [`Sources::units`], the path of its copy in the folder. `None` if an earlier file has
    /// taken that name, or if the name is invalid.
    pub paths: Vec<Option<String>>,
    /// The values of the placeholders that describe the folder and the entry point.
    pub values: Values,
}

impl BuildFolder {
    /// Copies all the submission's files. `entry` is the index in [`Sources::units`] of the file that the program
    /// starts in.
    pub fn new(sources: &Sources<'_>, entry: usize, workshop: &Workshop) -> io::Result<Self> {
        let mut this =
            Self { folder: workshop.new_folder()?, paths: vec![None; sources.units.len()], values: Values::default() };
        let mut subfolders = BTreeSet::from([".".to_owned()]);
        let mut put = |path: &Path, bytes: &[u8], mode: u32| -> io::Result<Option<String>> {
            let path = PathBuf::from(&*path.to_string_lossy());
            let target = this.folder.path().join(&path);
            let file = fs::create_dir_all(target.parent().unwrap_or(&target))
                .and_then(|()| File::options().write(true).create_new(true).mode(mode).open(&target));
            match file.and_then(|mut file| file.write_all(bytes)) {
                // Two Java files may have the same public class, or the class may have too long a name for a file.
                Err(error) if matches!(error.kind(), io::ErrorKind::AlreadyExists | io::ErrorKind::InvalidFilename) => {
                    return Ok(None);
                }
                written => written.map_err(failed_to("write in", this.folder.path()))?,
            }
            subfolders.extend(path.ancestors().skip(1).filter(|folder| *folder != Path::new("")).map(as_word));
            Ok(Some(as_word(&path)))
        };
        for index in [entry].into_iter().chain(sources.beside(entry)) {
            let unit = &sources.units[index];
            let extensions = &unit.language.extensions;
            // The copy of a single-file submission is called `main`, so that it cannot hide a module with the file's
            // own name.
            let mut path = if sources.is_lone {
                Path::new("main").with_extension(unit.name.extension().unwrap_or_default())
            } else {
                unit.name.to_owned()
            };
            let keeps_name = unit.is_imported && index != entry;
            if !keeps_name && !extensions.iter().any(|known| path.extension() == Some(known.as_ref())) {
                path.set_extension(&extensions[0]);
            }
            let mut bytes = &unit.bytes[..];
            if unit.language.is_java() {
                let names = java::names(&unit.text, unit.stem());
                names.public.into_iter().for_each(|public| path.set_file_name(public + ".java"));
                if index == entry {
                    this.values.set("{class}", [names.main]);
                }
                // javac refuses a byte that is not UTF-8, even in a comment.
                bytes = unit.text.as_bytes();
            }
            this.paths[index] = put(&path, bytes, 0o644)?;
        }
        sources.others.iter().try_for_each(|(name, bytes)| put(name, bytes, 0o444).map(drop))?;
        let root = this.folder.path().to_string_lossy().into_owned();
        let mut nearest_first = Vec::from_iter(&subfolders);
        nearest_first
            .sort_by_key(|subfolder| sources.units[entry].steps_to(subfolder.trim_start_matches(['.', '/']).as_ref()));
        let search_path: Vec<_> = nearest_first.iter().map(|subfolder| format!("{root}/{subfolder}")).collect();
        this.values.set("{search_path}", [search_path.join(":")]);
        if sources.units[entry].language.uses("{links}") {
            this.link_all(&subfolders).map_err(failed_to("write in", this.folder.path()))?;
        }
        this.values.set("{subfolders}", subfolders);
        this.values.set("{main}", &this.paths[entry]);
        this.values.set("{package_root}", [&root]);
        this.values.set("{folder}", [root]);
        Ok(this)
    }

    /// Makes the folder of `{links}`, with a link to everything in the `subfolders`. If two files have the same name,
    /// the first gets the link.
    fn link_all(&mut self, subfolders: &BTreeSet<String>) -> io::Result<()> {
        const LINKS: &str = ".links";
        let links = self.folder.path().join(LINKS);
        fs::create_dir(&links)?;
        for subfolder in subfolders {
            for entry in fs::read_dir(self.folder.path().join(subfolder))? {
                let name = entry?.file_name();
                if name != LINKS && !links.join(&name).is_symlink() {
                    std::os::unix::fs::symlink(Path::new("..").join(subfolder).join(&name), links.join(&name))?;
                }
            }
        }
        self.values.set("{links}", [LINKS]);
        Ok(())
    }

    /// The files and folders to put in a run's working folder, so that the program finds its data files. A data file
    /// can then be opened by its path from the entry point's folder, or from any folder above that. If names clash, the
    /// folder nearest to the entry point wins.
    pub fn data(&self, sources: &Sources<'_>, entry: &Path) -> Vec<OsString> {
        let mut by_name = BTreeMap::new();
        for base in entry.ancestors().skip(1) {
            for name in sources.others.iter().filter_map(|(path, _)| path.strip_prefix(base).ok()?.iter().next()) {
                by_name
                    .entry(name)
                    .or_insert_with(|| self.folder.path().join(&*base.join(name).to_string_lossy()).into());
            }
        }
        by_name.into_values().collect()
    }

    /// The placeholders for running `entry` as a module of a Python package.
    pub fn module_values(&self, sources: &Sources<'_>, entry: &Path) -> io::Result<Values> {
        // The entry point's own folder is a package even without an `__init__.py`.
        let is_package = |folder: &&Path| sources.has_file(&folder.join("__init__.py"));
        let root = entry.ancestors().skip(2).find(|folder| !is_package(folder));
        let (root, module) = match root {
            Some(root) => (self.folder.path().join(root), entry.strip_prefix(root).unwrap_or(entry).to_owned()),
            // The submission's own folder is the package, so a link gives that folder a name to import it by.
            None => {
                let root = self.folder.path().join(".packages");
                fs::create_dir(&root).and_then(|()| std::os::unix::fs::symlink("..", root.join("submission")))?;
                (root, Path::new("submission").join(entry))
            }
        };
        let mut values = self.values.clone();
        values.set("{package_root}", [root.to_string_lossy()]);
        values.set("{module}", [module.with_extension("").to_string_lossy().replace('/', ".")]);
        Ok(values)
    }
}

/// A relative path as a command's argument. It gets a leading `./` unless it starts with a letter or a digit, so that
/// no command takes it for an option.
fn as_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.starts_with(char::is_alphanumeric) { text.into_owned() } else { format!("./{text}") }
}
