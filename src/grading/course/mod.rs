//! The submissions of a class: a folder or a zip, as a coach collected them or as a course site gives them.

mod container;
pub mod grade_sheet;
mod sites;
mod unpack;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use container::{Container, Item};
use sites::{HandIn, Naming};
use unpack::{UnpackError, Unpacker, is_zip};

use super::options::Site;
use super::process::runner::Workshop;
use super::submissions::languages::Languages;
use super::submissions::source::is_system_file;
use super::submissions::{Kind, Submission};
use crate::files::{Observer, visible_entries};
use crate::input::{failed_to, printable, refusal, show};
use crate::results::count_of;

/// What reading a class needs.
pub struct ClassReader<'a> {
    pub site: Site,
    pub languages: &'a Languages,
    pub workshop: &'a Workshop,
    pub observer: &'a dyn Observer,
}

impl ClassReader<'_> {
    /// A submission for each student in a folder or a zip.
    pub fn read(&self, class: &Path) -> io::Result<Vec<Submission>> {
        let is_folder = class.is_dir();
        let (mut container, items) = match is_folder {
            true if self.site == Site::Plain => (Container::Folder(Vec::new()), Vec::new()),
            true => Container::folder(class)?,
            false => {
                let file = File::open(class).map_err(failed_to("read", class))?;
                Container::zip(file, &show(class), true, self.observer).map_err(|error| {
                    refusal(format!("--class {} is neither a folder nor a zip that can be read: {error}", show(class)))
                })?
            }
        };
        let items = self.unwrapped(items, class.file_stem().filter(|_| !is_folder).and_then(|stem| stem.to_str()));
        let hand_ins = match Naming::of(self.site, &items) {
            Some((site, naming)) => self.sort(class, site, naming, items)?,
            None if is_folder => return self.plain_folder(class, &mut container, &items),
            None => by_top(items),
        };
        if let [HandIn { name, student: None, items }] = &hand_ins[..]
            && items.len() > 1
        {
            self.observer.warn(format!(
                "{} holds only the folder {name}, which is graded as one submission; if that folder is the class, name the zip {name}.zip",
                show(class)
            ));
        }
        if hand_ins.is_empty() {
            return Err(refusal(format!("--class {} is empty", show(class))));
        }
        hand_ins.into_iter().map(|hand_in| self.unpack(class, &mut container, hand_in)).collect()
    }

    /// The submission of one student: a source file, a folder or a zip.
    pub fn read_one(&self, path: &Path) -> io::Result<Submission> {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        if !path.is_file() || !is_zip(&file_name) {
            return Ok(Submission::at(path, show(path), self.languages));
        }
        let hand_in =
            HandIn { name: show(path), student: None, items: vec![Item { path: file_name.into(), index: 0 }] };
        self.unpack(path, &mut Container::Folder(vec![path.to_owned()]), hand_in)
    }

    /// Strips an outer folder that holds all the items from their paths, if that folder holds a site's download or is
    /// named after the zip that it is in. Items that already look like a site's download stay as they are.
    fn unwrapped(&self, items: Vec<Item>, zip_name: Option<&str>) -> Vec<Item> {
        let top = items.first().map(Item::top).filter(|&top| items.iter().all(|item| item.top() == top));
        let inner: Option<Vec<_>> = top.and(items.iter().map(Item::below_top).collect());
        let mut inner = inner.unwrap_or_default();
        inner.retain(|item| !item.path.is_empty());
        let is_download = |items: &[Item]| self.site != Site::Plain && Naming::of(Site::Auto, items).is_some();
        if !inner.is_empty() && !is_download(&items) && (top == zip_name || is_download(&inner)) {
            inner
        } else {
            items
        }
    }

    /// Groups a site's download by student, and tells the observer what was recognised and what was left out.
    fn sort(&self, class: &Path, site: &str, naming: &Naming, items: Vec<Item>) -> io::Result<Vec<HandIn>> {
        let (sorted, class) = (naming.sort(items, |name| !self.is_program(name)), show(class));
        let mut hand_ins = sorted.hand_ins;
        if hand_ins.is_empty() {
            return Err(refusal(format!("--class {class} has no student's file with a name as {site} gives it")));
        }
        hand_ins.sort_by(|first, second| natord::compare_ignore_case(&first.name, &second.name));
        let students = count_of(hand_ins.len() as u64, "student");
        self.observer
            .say(format!("{class} is read as a download from {site}, with {students}; --site chooses another layout"));
        for path in sorted.replaced {
            self.observer.warn(format!("{class}: {} is left out, because it was uploaded again", printable(path)));
        }
        // A file that the coach has added by hand is still graded, if it could be a program.
        for stray in by_top(sorted.strays) {
            let is_program = stray.items.iter().any(|item| self.is_program(&item.path));
            let fate = if is_program { "is graded with no student" } else { "is left out" };
            self.observer.warn(format!("{class}: {} is not named as {site} does it, and {fate}", stray.name));
            hand_ins.extend(is_program.then_some(stray));
        }
        Ok(hand_ins)
    }

    /// Whether a file of this name could be a program, or hold one.
    fn is_program(&self, name: &str) -> bool {
        is_zip(name) || self.languages.of(name.as_ref()).is_some()
    }

    /// A submission for each file or folder directly in the folder `class`. Submissions are read in place, with one
    /// exception: a submission that has a zip among the `items`, and no source file, is unpacked.
    fn plain_folder(&self, class: &Path, container: &mut Container, items: &[Item]) -> io::Result<Vec<Submission>> {
        let mut zipped: BTreeMap<_, _> =
            by_top(items.to_vec()).into_iter().map(|hand_in| (hand_in.name.clone(), hand_in)).collect();
        zipped.retain(|_, hand_in| hand_in.items.iter().any(|item| is_zip(&item.path)));
        let submission = |path: &PathBuf| {
            let submission = Submission::at(path, show(path.strip_prefix(class).unwrap_or(path)), self.languages);
            match zipped.remove(&submission.name).filter(|_| submission.source().is_none()) {
                Some(hand_in) => self.unpack(class, container, hand_in),
                None => Ok(submission),
            }
        };
        let found: Vec<_> = visible_entries(class)?
            .iter()
            .filter(|path| !is_system_file(path))
            .map(submission)
            .collect::<io::Result<_>>()?;
        if found.is_empty() { Err(refusal(format!("--class {} is empty", show(class)))) } else { Ok(found) }
    }

    /// Makes a submission of a student's files by unpacking them into the [`Workshop`], the temporary folder that is
    /// removed when the grading is over.
    fn unpack(&self, class: &Path, container: &mut Container, hand_in: HandIn) -> io::Result<Submission> {
        let HandIn { name, student, items } = hand_in;
        let folder = self.workshop.new_folder()?;
        let Self { languages, observer, .. } = *self;
        let (cancel, tidies) = (&self.workshop.cancel, self.site != Site::Plain);
        let mut unpacker = Unpacker { owner: &name, tidies, languages, cancel, observer, bytes: 0, files: 0 };
        let submission = match unpacker.unpack(container, &items, folder.path(), 0) {
            Ok(()) => {
                let folder = folder.keep();
                let entries = fs::read_dir(&folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
                let lone_file = if let [file] = &entries[..] { Some(file).filter(|file| file.is_file()) } else { None };
                Submission::at(lone_file.unwrap_or(&folder), name, self.languages)
            }
            Err(UnpackError::Theirs(reason)) => Submission::new(name, Kind::Unfit { path: class.to_owned(), reason }),
            Err(UnpackError::Ours(error)) => return Err(error),
        };
        Ok(Submission { student, ..submission })
    }
}

/// Groups the items into a [`HandIn`] for each top-level file or folder, in natural order (`2` before `10`).
fn by_top(items: Vec<Item>) -> Vec<HandIn> {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for item in items {
        by_name.entry(printable(item.top())).or_default().push(item.below_top().unwrap_or(item));
    }
    let mut hand_ins: Vec<_> = by_name.into_iter().map(|(name, items)| HandIn { name, student: None, items }).collect();
    hand_ins.sort_by(|first, second| natord::compare_ignore_case(&first.name, &second.name));
    hand_ins
}
