//! The reports of `umpire audit`.

use crate::cli::Exit;
use crate::files::TestFiles;
use crate::game_core::{NamedMistake, Role};
use crate::games::GAMES;
use crate::results::{Cell, Listed, Screen, Tone, count_of, csv_rows};
use crate::testsets::{AuditReport, CaseId, Catches, Standing, TargetResult, Thorough};

pub struct Report<'a> {
    pub audit: AuditReport,
    pub thorough: Option<Thorough>,
    pub tests: &'a TestFiles,
    /// The misreadings named by `--allow`, which the set need not catch.
    pub allowed: &'a [String],
}

/// The rule that a named mistake breaks. Mistakes of two games may share a name, so the description `about` is compared
/// too.
fn rule_of(name: &str, about: &str) -> Option<&'static str> {
    let mut named = GAMES.iter().filter_map(|&game| NamedMistake::find(game, name));
    named.find(|mistake| mistake.does == about).map(|mistake| mistake.rule)
}

impl Report<'_> {
    fn names_that_are(&self, standing: Standing) -> Vec<&'static str> {
        self.audit
            .misreadings
            .iter()
            .filter(|catches| catches.standing(self.allowed) == standing)
            .map(|catches| catches.name)
            .collect()
    }

    pub fn exit(&self) -> Exit {
        let has_target =
            |standing| self.outcomes(&[Role::Obligation, Role::Mutant]).any(|outcome| outcome.standing() == standing);
        if !self.names_that_are(Standing::Missed).is_empty() || has_target(Standing::Missed) {
            Exit::FAILED
        } else if self.names_that_are(Standing::Undecided).is_empty()
            && self.audit.unknown.count == 0
            && !has_target(Standing::Undecided)
        {
            Exit::DONE
        } else {
            Exit::UNKNOWN
        }
    }

    fn case_name(&self, (file, case): CaseId) -> String {
        if self.tests.are_several {
            format!("{} case {case}", self.tests.files[file].name)
        } else {
            format!("case {case}")
        }
    }

    /// The verdict mix, duplicates, and cases that were not decided.
    pub fn remarks(&self) -> Vec<String> {
        fn list<T: Copy>(what: &str, items: &Listed<T>, word: impl Fn(T) -> String) -> Option<String> {
            (items.count > 0)
                .then(|| format!("{} {what}: {}", count_of(items.count, "case"), items.worded(|&item| word(item))))
        }
        let AuditReport { tally, duplicates, unknown, partly_decided, .. } = &self.audit;
        let repeats = list("duplicated", duplicates, |(copy, first)| {
            format!("{} repeats {}", self.case_name(copy), self.case_name(first))
        });
        let mut lines = vec![tally.to_string(), repeats.unwrap_or_else(|| "no duplicate cases".to_owned())];
        lines.extend(list("not decided in time", unknown, |id| self.case_name(id)));
        lines.extend(list("not decided in time under some misreading", partly_decided, |id| self.case_name(id)));
        lines
    }

    pub fn text(&self, screen: Screen) -> String {
        let row = |catches: &Catches| {
            let first = match catches.standing(self.allowed) {
                Standing::Allowed => Cell::Status("ALLOWED", Tone::Open),
                Standing::Undecided => Cell::Status("UNDECIDED", Tone::Open),
                Standing::Missed => Cell::Status("MISSED", Tone::Bad),
                Standing::Caught => catches.first.map(|id| self.case_name(id)).into(),
            };
            vec![
                catches.name.into(),
                catches.caught_by.into(),
                first,
                catches.about.into(),
                rule_of(catches.name, catches.about).into(),
            ]
        };
        let rows: Vec<_> = self.audit.misreadings.iter().map(row).collect();
        let table = screen.table(&["misreading", "caught by", "first", "what it gets wrong", "the rule"], &rows);
        let conclusion = match (self.names_that_are(Standing::Missed), self.names_that_are(Standing::Undecided)) {
            (missed, _) if !missed.is_empty() => {
                format!("The set lets {} through: {}.", count_of(missed.len() as u64, "misreading"), missed.join(", "))
            }
            (_, open) if !open.is_empty() => format!("Not known to be caught: {}.", open.join(", ")),
            _ if self.allowed.is_empty() => "Every misreading is caught.".to_owned(),
            _ => "Every misreading that is not allowed is caught.".to_owned(),
        };
        let unfair = self
            .audit
            .misreadings
            .iter()
            .filter(|catches| catches.standing(self.allowed) == Standing::Allowed && catches.caught_by > 0);
        let notes = unfair.map(|catches| {
            format!("{} is allowed, but would fail {}.\n", catches.name, count_of(catches.caught_by, "case"))
        });
        screen.fit(&format!(
            "{}\n\n{table}\n{conclusion}\n{}{}",
            self.remarks().join("\n"),
            notes.collect::<String>(),
            self.thorough_text()
        ))
    }

    fn outcomes(&self, roles: &'static [Role]) -> impl Iterator<Item = TargetResult> {
        self.thorough.iter().flat_map(Thorough::outcomes).filter(|outcome| roles.contains(&outcome.target.role))
    }

    /// The part of the report that only a thorough audit has: the share of the obligations that the set meets, and the
    /// shares of the mutants and held-out mutants that it catches. Each share is followed by the targets that are left,
    /// the most valuable first.
    fn thorough_text(&self) -> String {
        let section = |role: &'static [Role; 1], title: &str, advice: &str| {
            let mut open: Vec<_> = self.outcomes(role).filter(|outcome| outcome.first.is_none()).collect();
            open.sort_by_key(|outcome| std::cmp::Reverse(outcome.target.worth));
            let (all, met) = (self.outcomes(role).count(), self.outcomes(role).count() - open.len());
            let line = |outcome: &TargetResult| {
                let name =
                    if outcome.target.name.is_empty() { String::new() } else { format!("{}: ", outcome.target.name) };
                format!(
                    "  {name}{}{}{}\n",
                    outcome.target.about,
                    if outcome.is_undecided { " (not decided in time)" } else { "" },
                    rule_of(&outcome.target.name, &outcome.target.about)
                        .map(|rule| format!(". The rule: {rule}"))
                        .unwrap_or_default()
                )
            };
            let advice = if open.is_empty() { "" } else { advice };
            format!(
                "\n{title}: {met} of {all} ({}%).{advice}\n{}",
                100 * met / all,
                open.iter().map(line).collect::<String>()
            )
        };
        if self.outcomes(&[Role::Obligation]).next().is_none() {
            return String::new();
        }
        section(&[Role::Obligation], "Obligations met", " Add:")
            + &section(&[Role::Mutant], "Mutants caught", " Add a case that each of these gets wrong:")
            + &section(
                &[Role::HeldOut],
                "Held-out mutants caught",
                " `gen` never sees these, and they do not change the exit code:",
            )
    }

    pub fn csv(&self) -> Vec<u8> {
        let header = ["misreading", "caught_by", "first_case", "first_file", "status", "undecided", "kind", "about"];
        let file_and_case =
            |first: Option<CaseId>| first.map(|(file, case)| (self.tests.files[file].name.as_str(), case)).unzip();
        let word = |word: &'static str| Cell::from(word);
        let named = self.audit.misreadings.iter().map(|catches| {
            let ((file, case), standing) = (file_and_case(catches.first), catches.standing(self.allowed));
            [
                word(catches.name),
                catches.caught_by.into(),
                case.into(),
                file.into(),
                word(standing.into()),
                catches.undecided.into(),
                word(Role::Misreading.into()),
                word(catches.about),
            ]
        });
        let others = self.outcomes(&[Role::Obligation, Role::Mutant, Role::HeldOut]).map(|outcome| {
            let ((file, case), target) = (file_and_case(outcome.first), outcome.target);
            [
                word(&target.name),
                Cell::Empty,
                case.into(),
                file.into(),
                word(outcome.standing().into()),
                Cell::Empty,
                word(target.role.into()),
                word(&target.about),
            ]
        });
        let columns = if self.thorough.is_some() { header.len() } else { header.len() - 2 };
        let mut out = Vec::new();
        csv_rows(
            [header.map(word)].into_iter().chain(named).chain(others).map(|row| row.into_iter().take(columns)),
            &mut out,
        );
        out
    }
}
