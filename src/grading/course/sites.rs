//! Sorting the files of a course site's download by student.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex_lite::Regex;
use serde::Deserialize;

use super::container::Item;
use crate::grading::options::Site;
use crate::grading::submissions::Student;
use crate::grading::submissions::language::Pattern;
use crate::input::printable;

static NAMINGS: LazyLock<BTreeMap<String, Naming>> =
    LazyLock::new(|| toml::from_str(include_str!("sites.toml")).expect("the built-in table is valid"));

/// How one course site names the files in its download. This is one table of `sites.toml`, which describes the keys.
#[derive(Deserialize)]
pub struct Naming {
    skipped: Pattern,
    files: Vec<Pattern>,
    suffix: Option<String>,
    #[serde(default)]
    prefixed: bool,
}

/// What one student handed in.
pub struct HandIn {
    /// The name of the gradebook's row.
    pub name: String,
    pub student: Option<Student>,
    /// The files, under the names that the student gave them.
    pub items: Vec<Item>,
}

/// A download, grouped by student.
pub struct Sorted {
    pub hand_ins: Vec<HandIn>,
    /// The items whose names do not follow the site's patterns.
    pub strays: Vec<Item>,
    /// The paths of the files that a later upload has replaced.
    pub replaced: Vec<String>,
}

/// One student's files, before the old ones are dropped.
#[derive(Default)]
struct Uploads {
    /// The name of the gradebook's row, if the site's pattern captures one.
    submission: Option<String>,
    /// The files of each attempt, as (the upload's number, the file's name with any suffix that the site added, the
    /// item).
    attempts: BTreeMap<String, Vec<(u64, String, Item)>>,
}

impl Naming {
    /// A site's name and its naming. For [`Site::Auto`] this is the site whose patterns over half of the top-level
    /// entries follow, unless they [follow them by chance](Self::fits_by_chance).
    pub fn of(site: Site, items: &[Item]) -> Option<(&'static str, &'static Self)> {
        let mut all = NAMINGS.iter().map(|(name, naming)| (name.as_str(), naming));
        if site != Site::Auto {
            return all.find(|(name, _)| *name == <&str>::from(site));
        }
        let count = |is_counted: &dyn Fn(&Item) -> bool| {
            items.iter().filter(|item| is_counted(item)).map(Item::top).collect::<BTreeSet<_>>().len()
        };
        // Canvas's pattern is the loosest, so it loses a tie.
        let scored =
            all.map(|(name, naming)| ((count(&|item| naming.knows(&item.path)), name != "canvas"), (name, naming)));
        let ((known, _), best) = scored.max_by_key(|(score, _)| *score)?;
        (2 * known > count(&|_| true) && !best.1.fits_by_chance(items)).then_some(best)
    }

    /// Whether the names match the patterns although their numbers cannot be a site's, like the dates in
    /// `hw_2026_10_ann.py` and `hw_2026_10_bo.py`. A site gives each student an id of their own, and each upload a new
    /// number.
    fn fits_by_chance(&self, items: &[Item]) -> bool {
        let numbers = |item: &Item| {
            let found = self.files.iter().find_map(|pattern| pattern.0.captures(&item.path))?;
            let [id, student, upload] =
                ["id", "student", "upload"].map(|name| Some(found.name(name)?.as_str().to_owned()));
            Some((id?, student?, upload?))
        };
        let mut all: Vec<_> = items.iter().filter_map(numbers).collect();
        all.sort();
        let shares_id = all.windows(2).any(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1);
        shares_id || all.len() > 1 && all.first() == all.last()
    }

    /// Whether `path` matches any of the site's patterns, including the pattern for files to skip.
    fn knows(&self, path: &str) -> bool {
        self.files.iter().chain([&self.skipped]).any(|pattern| pattern.0.is_match(path))
    }

    /// Groups the items by student. Only a student's last attempt is kept, and in it only the last upload of each file.
    ///
    /// The suffix that the site adds to a repeated name is removed. A file for which `is_data` holds is also kept under
    /// its name with the suffix, because the student may have chosen that name, as in `table-3.txt`.
    pub fn sort(&self, items: Vec<Item>, is_data: impl Fn(&str) -> bool) -> Sorted {
        let mut by_student = BTreeMap::<(String, String), Uploads>::new();
        let mut sorted = Sorted { hand_ins: Vec::new(), strays: Vec::new(), replaced: Vec::new() };
        for item in items.into_iter().filter(|item| !self.skipped.0.is_match(&item.path)) {
            let Some(found) = self.files.iter().find_map(|pattern| pattern.0.captures(&item.path)) else {
                sorted.strays.push(item);
                continue;
            };
            let group = |name: &str| found.name(name).map(|text| text.as_str().to_owned());
            let text = |name: &str| group(name).unwrap_or_default();
            let uploads = by_student.entry((text("student"), text("id"))).or_default();
            uploads.submission = group("submission");
            let upload = (text("upload").parse().unwrap_or(0), text("name"), item.clone());
            uploads.attempts.entry(text("attempt")).or_default().push(upload);
        }
        let prefix = if self.prefixed { shared_prefix(by_student.keys().map(|(_, id)| id.as_str())) } else { 0 };
        for ((name, id), mut uploads) in by_student {
            let mut files = uploads.attempts.pop_last().unwrap_or_default().1;
            files.sort_by_key(|(upload, ..)| *upload);
            let (mut latest, mut as_given) = (BTreeMap::new(), BTreeMap::new());
            for (_, name, item) in files {
                let earlier = latest.insert(self.without_suffix(&name), item.clone());
                sorted.replaced.extend(earlier.map(|earlier| earlier.path));
                as_given.extend(is_data(&name).then_some((name, item)));
            }
            as_given.append(&mut latest);
            let id = printable(&id[prefix..]);
            let (row, name) = if name.is_empty() { (id.clone(), id.clone()) } else { (format!("{name}_{id}"), name) };
            sorted.hand_ins.push(HandIn {
                name: printable(uploads.submission.unwrap_or(row)),
                student: Some(Student { name: printable(name), id }),
                items: as_given.into_iter().map(|(path, item)| Item { path, ..item }).collect(),
            });
        }
        sorted
    }

    /// A file's name without what the site has added to it.
    fn without_suffix(&self, name: &str) -> String {
        let Some(suffix) = &self.suffix else { return name.to_owned() };
        let pattern = Regex::new(&format!(r"^(.+){suffix}(\.[^.]+)$")).expect("the built-in table is valid");
        pattern.replace(name, "$1$2").into_owned()
    }
}

/// The length of the longest start that all the ids share, and that ends with `_`.
fn shared_prefix<'a>(ids: impl Iterator<Item = &'a str> + Clone) -> usize {
    let first = ids.clone().next().unwrap_or_default();
    let mut prefixes = first.rmatch_indices('_').map(|(end, _)| &first[..=end]);
    prefixes.find(|prefix| ids.clone().all(|id| id.len() > prefix.len() && id.starts_with(prefix))).map_or(0, str::len)
}
