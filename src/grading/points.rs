//! Groups of tests, each of which earns its points only if all its cases pass.

use std::io;
use std::path::{Path, PathBuf};

use super::grade::Grade;
use super::marking::status::Status;
use crate::files::TestFile;
use crate::input::{printable, refusal};

/// The groups of a grading. Without `--points` there are none, and every test counts as being in group 0.
#[derive(Default)]
pub struct Groups {
    /// Each group's name and points, in the order given.
    pub all: Vec<(String, f64)>,
    /// The group of each test.
    of_test: Vec<usize>,
}

impl Groups {
    /// Puts each test in the group whose folder it is in. `roots` are the paths that the tests were found under.
    pub fn new(points: &[(String, f64)], tests: &[TestFile], roots: &[PathBuf]) -> io::Result<Self> {
        if points.is_empty() {
            return Ok(Self::default());
        }
        let group_of = |test: &TestFile| {
            // The user may give the folder that holds the groups, a group's own folder, or a file in a group's folder.
            // So group names are tried relative to the root, and then to the folders just above it.
            let folder = test.path.as_deref()?.parent()?;
            let root = roots.iter().find(|root| test.as_ref().starts_with(root))?;
            let mut bases = root.ancestors().take(if root.is_dir() { 2 } else { 3 });
            bases.find_map(|base| {
                let within = folder.strip_prefix(base).ok()?;
                let holding = (0..points.len()).filter(|&group| within.starts_with(&points[group].0));
                holding.max_by_key(|&group| Path::new(&points[group].0).iter().count())
            })
        };
        let of_test: Vec<_> = tests.iter().map(group_of).collect();
        for (group, (name, worth)) in points.iter().enumerate() {
            let problem = match () {
                () if points[group + 1..].iter().any(|(other, _)| Path::new(other) == Path::new(name)) => {
                    "is given twice"
                }
                () if !(0.0..=1e9).contains(worth) => "needs points from 0 to 1e9",
                () if !of_test.contains(&Some(group)) => "is not a subfolder with tests",
                () => continue,
            };
            return Err(refusal(format!("--points: the group `{}` {problem}", printable(name))));
        }
        let in_group = |(group, test): (Option<usize>, &TestFile)| {
            group.ok_or_else(|| refusal(format!("--points: {} is in no group; a group may be worth 0", test.name)))
        };
        let of_test = of_test.into_iter().zip(tests).map(in_group).collect::<io::Result<_>>()?;
        Ok(Self { all: points.iter().map(|(name, worth)| (printable(name), *worth)).collect(), of_test })
    }

    /// The group of the test at this index.
    pub fn of(&self, test: usize) -> usize {
        self.of_test.get(test).copied().unwrap_or(0)
    }

    /// The points that a submission earns in one group. `None` if it failed no case there, but some case was not judged.
    pub fn earned_in(&self, group: usize, grade: &Grade) -> Option<f64> {
        let statuses = || {
            grade.scores.iter().enumerate().filter(|(test, _)| self.of(*test) == group).map(|(_, score)| score.status())
        };
        if statuses().any(Status::is_failure) {
            Some(0.0)
        } else {
            statuses().all(|status| status == Status::Accepted).then_some(self.all[group].1)
        }
    }

    /// A submission's points in all. `None` without groups, or if some group is undecided.
    pub fn earned(&self, grade: &Grade) -> Option<f64> {
        let each: Option<Vec<_>> = (0..self.all.len()).map(|group| self.earned_in(group, grade)).collect();
        each.filter(|each| !each.is_empty()).map(sum)
    }

    /// The most points that a submission can earn.
    pub fn total(&self) -> f64 {
        sum(self.all.iter().map(|(_, worth)| *worth))
    }
}

/// The sum to six decimals, so that 0.1 and 0.2 make 0.3.
fn sum(points: impl IntoIterator<Item = f64>) -> f64 {
    (points.into_iter().sum::<f64>() * 1e6).round() / 1e6
}
