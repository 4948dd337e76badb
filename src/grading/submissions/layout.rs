//! Copying a submission into the folder that it is built in, under names that its compiler takes.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::java;
use super::language::Language;
use super::source::{Role, SourceCode, text_of};
use crate::input::failed_to;

/// Why a copy failed.
pub(super) enum Refusal {
    /// The submission's problem alone, such as a dangling link.
    Theirs(io::Error),
    Ours(io::Error),
}

/// What has been copied, by paths in the folder.
pub(super) struct BuildFolder<'a> {
    folder: &'a Path,
    language: &'a Language,
    /// The program starts in the first.
    pub sources: Vec<String>,
    pub subfolders: BTreeSet<String>,
    /// The Java class to run.
    pub class: String,
}

impl<'a> BuildFolder<'a> {
    pub fn new(folder: &'a Path, language: &'a Language) -> Self {
        Self { folder, language, sources: Vec::new(), subfolders: [".".to_owned()].into(), class: String::new() }
    }

    pub fn copy(&mut self, source: &SourceCode) -> Result<(), Refusal> {
        let read = |path: &Path, shown: &Path| {
            text_of(path).map_err(|error| {
                let is_theirs = !path.is_file() || error.kind() == io::ErrorKind::PermissionDenied;
                (if is_theirs { Refusal::Theirs } else { Refusal::Ours })(failed_to("read", shown)(error))
            })
        };
        if source.parts.is_empty() {
            return self.put_alone(&source.path, &read(&source.path, &source.path)?);
        }
        source
            .parts
            .iter()
            .try_for_each(|(part, role)| self.put(part, *role, &read(&source.path.join(part), part)?, part))
    }

    /// A lone file is called `main`, so that it cannot hide a module of the same name.
    pub fn put_alone(&mut self, path: &Path, text: &[u8]) -> Result<(), Refusal> {
        let extensions = &self.language.extensions;
        let own = extensions.iter().find(|&known| path.extension().is_some_and(|extension| *extension == **known));
        self.put(&Path::new("main").with_extension(own.unwrap_or(&extensions[0])), Role::Compiled, text, path)
    }

    fn put(&mut self, path: &Path, role: Role, text: &[u8], original: &Path) -> Result<(), Refusal> {
        let (mut path, lossy) = (PathBuf::from(&*path.to_string_lossy()), String::from_utf8_lossy(text));
        let is_java = role == Role::Compiled && self.language.is_java();
        if role == Role::Compiled
            && !self.language.extensions.iter().any(|known| path.extension() == Some(known.as_ref()))
        {
            path.set_extension(&self.language.extensions[0]);
        }
        if is_java {
            let names = java::names(&lossy, &original.file_stem().unwrap_or_default().to_string_lossy());
            if let Some(public) = names.public {
                path.set_file_name(public + ".java");
            }
            if self.sources.is_empty() {
                self.class = names.main;
            }
        }
        let target = self.folder.join(&path);
        let file = fs::create_dir_all(target.parent().unwrap_or(self.folder)).and_then(|()| File::create_new(&target));
        // javac refuses a byte that is not UTF-8, even in a comment.
        match file.and_then(|mut file| file.write_all(if is_java { lossy.as_bytes() } else { text })) {
            Ok(()) => {}
            // A second file with the same public class, such as a copy of the main one.
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return Ok(()),
            Err(error) if error.kind() == io::ErrorKind::InvalidFilename => return Err(Refusal::Theirs(error)),
            Err(error) => return Err(Refusal::Ours(failed_to("write in", self.folder)(error))),
        }
        self.subfolders.extend(path.ancestors().skip(1).filter(|folder| *folder != Path::new("")).map(as_word));
        self.sources.extend((role == Role::Compiled).then(|| as_word(&path)));
        Ok(())
    }
}

/// A relative path that no command takes for an option.
fn as_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.starts_with(char::is_alphanumeric) { text.into_owned() } else { format!("./{text}") }
}
