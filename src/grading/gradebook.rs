//! The grades of all the submissions, and the facts about them that several reports show.

use std::collections::{BTreeMap, HashMap};
use std::io;

use strum::VariantArray;
use xxhash_rust::xxh3::Xxh3;

use super::grade::Grade;
use super::marking::compare::Got;
use super::marking::marks::stray_cause;
use super::marking::status::Status;
use super::points::Groups;
use super::rules::Rules;
use super::solved::SolvedTests;
use super::submissions::entry::Built;
use super::submissions::program::Program;
use super::submissions::{Kind, Submission};
use crate::files::TestFiles;
use crate::game_core::NamedMistake;
use crate::results::{count_of, with_commas};

/// One submission, and how it did.
pub struct Graded<'a> {
    pub submission: &'a Submission,
    /// The result of building it, if it is source code.
    pub(super) built: Option<Built>,
    pub grade: Grade,
    /// The names of the mistakes that give its wrong answers.
    pub misreadings: Vec<String>,
}

impl Graded<'_> {
    /// The program that was run, if any.
    pub fn program(&self) -> Option<&Program> {
        match &self.submission.kind {
            Kind::Command(program) => Some(program),
            _ => self.built.as_ref()?.program.as_ref().ok(),
        }
    }

    /// If its program was confined, the features of its language that do not work under confinement.
    pub fn stopped_by_confinement(&self) -> Option<&[String]> {
        self.program()?.launch.confinement.as_ref()?;
        let entry = self.built.as_ref().and_then(|built| built.entry.as_ref());
        Some(entry.map_or(&[], |(_, language)| &language.confinement_stops))
    }

    /// The file that the program starts in, by its path in the submission.
    pub fn entry(&self) -> Option<&str> {
        Some(&self.built.as_ref()?.entry.as_ref()?.0)
    }
}

pub struct Gradebook<'a> {
    pub tests: &'a TestFiles,
    pub groups: &'a Groups,
    pub solved: SolvedTests,
    pub rules: Rules,
    pub graded: Vec<Graded<'a>>,
}

impl Gradebook<'_> {
    /// Each fault of a toolchain, and the number of submissions that it kept from being graded.
    pub fn toolchain_faults(&self) -> BTreeMap<&str, u64> {
        let mut counts = BTreeMap::new();
        for fault in self.graded.iter().filter_map(|graded| graded.grade.toolchain_fault.as_deref()) {
            *counts.entry(fault).or_insert(0) += 1;
        }
        counts
    }

    /// For each finished submission, a number from 1. Submissions share a number if they have the same status and
    /// answer on every case. A submission that gave no answer at all has no number.
    pub fn answers_groups(&self) -> io::Result<Vec<Option<u64>>> {
        let mut numbers = HashMap::new();
        let group_of = |graded: &Graded<'_>| {
            let (mut answers, mut has_answer) = (Xxh3::new(), false);
            for stretch in graded.grade.stretches() {
                let (mark, times) = stretch?;
                let answer = if mark.status == Status::Accepted {
                    Some("the right answer")
                } else {
                    mark.got.as_ref().map(Got::text)
                };
                has_answer |=
                    mark.status == Status::Accepted || mark.got.as_ref().is_some_and(|got| *got != Got::Nothing);
                answers.update(format!("{} {answer:?} {times}\n", mark.status).as_bytes());
            }
            let next = numbers.len() as u64 + 1;
            Ok(has_answer.then(|| *numbers.entry(answers.digest128()).or_insert(next)))
        };
        self.finished().map(group_of).collect()
    }

    /// The submissions that have a mark on every case, which is all of them unless grading was stopped.
    pub fn finished(&self) -> impl Iterator<Item = &Graded<'_>> {
        self.graded.iter().filter(|graded| graded.grade.score().total == self.solved.cases() as u64)
    }

    /// Counts the finished submissions by status, as in `3 submissions: 2 AC, 1 WA`.
    pub fn tally(&self) -> String {
        let with = |&status: &Status| {
            let count = self.finished().filter(|graded| graded.grade.status() == status).count();
            (count > 0).then(|| format!("{} {}", with_commas(count as u64), status.code()))
        };
        let counts: Vec<_> = Status::VARIANTS.iter().filter_map(with).collect();
        format!("{}: {}", count_of(self.finished().count() as u64, "submission"), counts.join(", "))
    }

    /// The seconds that a submission had for a run on a test, if it ran.
    pub fn time_limit(&self, grade: &Grade, test: usize) -> Option<f64> {
        Some(self.rules.time_for(self.solved.get(test).game()).as_secs_f64() * grade.time_factor?)
    }

    /// Lines on the mistakes that give a submission's answers, if any do, with the number of cases that the guess rests on.
    pub fn diagnosis(&self, Graded { grade, misreadings, .. }: &Graded<'_>) -> Option<String> {
        let game = self.solved.get(grade.first_failure().filter(|_| !misreadings.is_empty())?.0).game();
        let of_game = self.solved.iter().zip(&grade.scores).filter(|(test, _)| test.game().name() == game.name());
        let cases = count_of(of_game.map(|(_, score)| score.total - score.unjudged).sum(), "case");
        let explained = NamedMistake::explain_all(game, misreadings);
        Some(format!(
            "Judged by these {cases} alone, the answers fit the mistake {}.\n{explained}",
            misreadings.join(", or ")
        ))
    }

    /// Why a submission did not pass a test.
    pub fn reason(&self, grade: &Grade, test: usize) -> Option<String> {
        let score = &grade.scores[test];
        score.reason.clone().or_else(|| {
            let (case, mark) = score.first_failure.as_ref().filter(|(_, mark)| mark.got.is_some())?;
            Some(mark.difference_from(self.solved.get(test).verdict(*case as usize).ok()?))
        })
    }

    /// A line on what went wrong first.
    pub fn detail(&self, Graded { submission, grade, .. }: &Graded<'_>) -> Option<String> {
        let Some(((test, case, _), evidence)) = grade.first_failure().zip(grade.evidence.as_ref()) else {
            return grade.score().reason.clone();
        };
        let (file, reason) = (&self.tests.files[test].name, self.reason(grade, test).unwrap_or_default());
        Some(match (&evidence.input, &evidence.execution.failure) {
            (None, _) => format!("does not build: {reason}"),
            (Some((_, cases)), Some(_)) => {
                format!("{file}, the run of cases {}..{}: {reason}", cases.start + 1, cases.end)
            }
            (Some((_, cases)), None) => {
                let stray = stray_cause(self.solved.get(test), cases.clone(), submission.output(evidence));
                format!(
                    "{file}, case {}: {reason}{}",
                    case + 1,
                    stray.map(|cause| format!("; {cause}")).unwrap_or_default()
                )
            }
        })
    }
}
