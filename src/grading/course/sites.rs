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

/// One table of `sites.toml`, which describes the keys.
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
    /// The files, under their own names.
    pub items: Vec<Item>,
}

/// A download, sorted.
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
    submission: Option<String>,
    /// The files of each attempt, each with the number of its upload and its name as the site gives it.
    attempts: BTreeMap<String, Vec<(u64, String, Item)>>,
}

impl Naming {
    /// The naming of a site. For [`Site::Auto`] it is the one that most of the top-level entries follow, if there is one.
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

    /// Whether the numbers in the names cannot be a site's, like the dates in `hw_2026_10_ann.py` and `hw_2026_10_bo.py`. A
    /// site gives each student an id of their own, and each upload a new number.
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

    fn knows(&self, path: &str) -> bool {
        self.files.iter().chain([&self.skipped]).any(|pattern| pattern.0.is_match(path))
    }

    /// A file for which `is_data` holds also keeps its name as the site gives it, because that may be the student's own
    /// choice, as in `table-3.txt`.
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
                let earlier = latest.insert(self.own_name(&name), item.clone());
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
    fn own_name(&self, name: &str) -> String {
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
