//! Choosing the cases of a killer set: those that catch the most wrong solutions, the most valuable first.
//!
//! A game's [catalogue](crate::game_core::Catalogue) lists its *targets*, each a wrong solution or another variant of
//! the rules. A case *meets* a target if that variant gives the case a wrong verdict. A case's *extent* is its size:
//! the wall's length, or the cube's n.
//!
//! Before each choice, a pool of candidates is *bred*, by making random cases and varying the best of them. The next
//! case of the set is then the one that adds most to those before it. It is found by hill climbing from the pool's best
//! candidates. Work is counted in search nodes and never by the clock, so a seed gives the same set on any machine. A
//! few cases are instead variations of known [rare] cases, which climbing would not find in time.

mod coverage;
mod pool;
mod rare;

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::atomic::Ordering::Relaxed;

use coverage::Coverage;
use pool::{Candidate, Pool};
use rayon::prelude::*;

use super::recipe::Recipe;
use crate::game_core::{Context, Dice, Preceding, Situation, Verdict, Worlds, purpose};
use crate::pipeline::{Engine, Progress};

/// The most cases that are chosen here. A larger killer set goes on with balanced cases.
pub const MOST_CASES: u64 = 1000;
/// The number of cases in a contest file. `grade` gives a program that many at a time, so no state carries over from
/// one such group to the next. In this folder, *the first file* means the set's first `FILE_CASES` cases, however the
/// set is split on disk.
const FILE_CASES: u64 = 20;
/// How many hill climbs are run for each case of the set.
const CLIMBS: usize = 8;
/// The budget in nodes for breeding before the first case. It is small, so that the first case comes early.
const FIRST_BREEDING: u64 = 500_000;
/// The budget for breeding between two cases of the first file. It is scaled down as the file fills, since an early
/// find has more chances to be chosen.
const EARLY_BREEDING: u64 = 250_000;
/// The budget for breeding before each case from the end of the first file up to [`LONG_BREEDING_FROM`]. Past the first
/// file, the budget is 0 once every target of the pool has a candidate.
const LATER_BREEDING: u64 = 20_000;
/// From this many chosen cases up to twice as many, the budget is [`LONG_BREEDING`], to reach the targets that still
/// have no candidate. It is 0 if there are none, and always 0 after that range.
const LONG_BREEDING_FROM: u64 = 100;
const LONG_BREEDING: u64 = 600_000;
/// The budget in nodes for each climb, in the first file and after it.
const FIRST_CLIMB: u64 = 28_000;
const LATER_CLIMB: u64 = 4_000;
/// The fixed cost of trying a candidate, in nodes. It is added to the nodes of the candidate's search.
const OVERHEAD: u64 = 40;
/// The node limit for checking a candidate, which `assess` raises for large cases. A candidate over the limit is
/// dropped, because a contestant's simple search would be slow on it.
const MOST_NODES: u64 = 8_000;

/// A killer set whose cases are being chosen.
struct KillerSet<'a> {
    recipe: &'a Recipe,
    extents: &'a RangeInclusive<u8>,
    coverage: Coverage,
    pool: Pool,
    cases: Vec<Vec<u8>>,
    /// The chosen cases, each in its canonical form, to detect duplicates.
    seen: HashSet<Vec<u8>>,
    /// The game's rare cases that have not been used yet.
    rare_cases: std::vec::IntoIter<Vec<u8>>,
    /// How many random streams have been used.
    streams: u64,
}

impl KillerSet<'_> {
    /// The chosen cases that a program reads before the next one, in the same run.
    fn earlier_in_batch(&self) -> &[Vec<u8>] {
        let case_index = self.cases.len() as u64;
        let in_batch = self.recipe.per_file.map_or(case_index, |size| case_index % size) % FILE_CASES;
        &self.cases[(case_index - in_batch) as usize..]
    }

    /// The targets among `wanted` that a record would meet as the set's next case. `None` if finding that out takes
    /// more nodes than `limit`. The nodes used are added to `nodes`.
    fn meets(
        &self,
        record: &[u8],
        verdict: Verdict,
        wanted: Worlds,
        limit: Option<u64>,
        nodes: &mut u64,
    ) -> Option<Worlds> {
        let game = self.recipe.game;
        let before = self.earlier_in_batch();
        let preceding = before.iter().fold(Preceding::default(), |preceding, record| preceding.and(record));
        let wanted = wanted & game.catalogue().open_to(verdict, game.extent(record));
        let mut context = Context { node_limit: limit, ..Context::default() };
        let answers = game.answers(
            Situation { record, previous: before.last().map(Vec::as_slice), preceding },
            wanted,
            &mut context,
        );
        *nodes += context.effort.nodes + OVERHEAD;
        (answers.decided() == wanted).then(|| game.catalogue().met(&answers, verdict, game.extent(record)))
    }

    /// Finds which of the `wanted` targets a record meets. The targets that are cheap to check come first, and the
    /// result is `None` unless `promising` accepts that partial result. It is also `None` if a check exceeds the node
    /// limit, or if a misreading that `--allow` accepts would fail because of the record.
    fn assess(
        &self,
        record: Vec<u8>,
        wanted: Worlds,
        promising: impl FnOnce(&Candidate) -> bool,
        nodes: &mut u64,
    ) -> Option<Candidate> {
        let costly = self.recipe.game.catalogue().costly;
        let verdict = self.recipe.verdict(&record);
        // The node limit doubles for each step of extent above 4, the longest wall in Sparrow's statement. It stops
        // growing at 16 times `MOST_NODES`.
        let limit = Some(MOST_NODES << self.recipe.game.extent(&record).saturating_sub(4).min(4));
        let meets = self.meets(&record, verdict, wanted & !costly, limit, nodes)?;
        let mut candidate = Some(Candidate { record, verdict, meets }).filter(promising)?;
        if (wanted & costly).any() {
            candidate.meets |= self.meets(&candidate.record, verdict, wanted & costly, limit, nodes)?;
        }
        self.recipe.allowed_misreadings_pass(&candidate.record).then_some(candidate)
    }

    /// Runs `work` `count` times in parallel. Each call gets its index and a random stream of its own.
    fn in_parallel<T: Send>(&mut self, count: usize, work: impl Fn(&Self, usize, &mut Dice) -> T + Sync) -> Vec<T> {
        let first = self.streams;
        self.streams += count as u64;
        (0..count)
            .into_par_iter()
            .map(|index| work(self, index, &mut Dice::new(self.recipe.seed, purpose::CANDIDATE, first + index as u64)))
            .collect()
    }

    /// Adds candidates to the pool until about `budget` nodes are spent, or `stop` is over.
    fn breed(&mut self, budget: u64, stop: &Context<'_>) {
        let mut spent = 0;
        while spent < budget && !stop.is_over() {
            let results = self.in_parallel(64, |this, index, dice| {
                let game = this.recipe.game;
                let mut nodes = 0;
                // Every fourth candidate is made from scratch, and so is any for which the pool offers no parent.
                let record = match this.pool.parent(dice).filter(|_| index % 4 != 0) {
                    Some(parent) => game.vary(&parent.record, this.extents, dice),
                    None => game.candidate(this.extents, dice),
                };
                let wanted = this.coverage.in_play & !this.pool.settled();
                (
                    this.assess(record, wanted, |candidate| index % 16 == 1 || this.pool.wants(candidate), &mut nodes),
                    nodes,
                )
            });
            for (candidate, nodes) in results {
                spent += nodes;
                candidate.into_iter().for_each(|candidate| self.pool.add(candidate));
            }
            self.pool.reweigh();
        }
    }

    /// Hill climbing: varies `start` for about `budget` nodes. Returns the best case found, and the value that it would
    /// add.
    fn climb(&self, start: Vec<u8>, budget: u64, dice: &mut Dice) -> Option<(Candidate, f64)> {
        let game = self.recipe.game;
        let mut nodes = 0;
        let cheap_gain = |candidate: &Candidate| self.coverage.gain(candidate, !game.catalogue().costly);
        let mut best: Option<(Candidate, f64)> = None;
        let mut record = start.clone();
        // The best case's gain from the cheap targets. A candidate that gains less is not checked for the costly ones.
        let mut to_beat = f64::MIN;
        loop {
            if let Some(candidate) =
                self.assess(record, self.coverage.in_play, |candidate| cheap_gain(candidate) >= to_beat, &mut nodes)
            {
                let gain = self.coverage.gain(&candidate, Worlds::ALL);
                if best.as_ref().is_none_or(|best| gain >= best.1)
                    && !self.seen.contains(&game.canonical(&candidate.record))
                {
                    to_beat = cheap_gain(&candidate);
                    best = Some((candidate, gain));
                }
            }
            if nodes >= budget {
                return best;
            }
            record = game.vary(best.as_ref().map_or(&start, |best| &best.0.record), self.extents, dice);
        }
    }

    /// Looks for a variation of `previous` that meets one of the unmet targets that depend on the previous case. A
    /// climb seldom finds a case so close to `previous`, because its first improvement leads away from there.
    fn vary_previous(&self, previous: &[u8], budget: u64, dice: &mut Dice) -> Option<Vec<u8>> {
        let game = self.recipe.game;
        let mut nodes = 0;
        let contextual = self.coverage.targets & game.catalogue().contextual;
        let unmet: Worlds = contextual.iter().filter(|&target| self.coverage.catches(target) == 0).collect();
        let mut best = None;
        let mut best_gain = 0.0;
        while unmet.any() && nodes < budget {
            let record = game.vary(previous, self.extents, dice);
            let verdict = self.recipe.verdict(&record);
            let meets = self.meets(&record, verdict, unmet, Some(MOST_NODES), &mut nodes).unwrap_or_default();
            let candidate = Candidate { record, verdict, meets };
            let gain = self.coverage.gain(&candidate, unmet);
            if meets.any() && gain > best_gain {
                (best, best_gain) = (Some(candidate.record), gain);
            }
        }
        best
    }

    /// Appends a case to the set.
    fn add(&mut self, chosen: &Candidate) {
        let meets =
            self.meets(&chosen.record, chosen.verdict, self.coverage.targets, None, &mut 0).unwrap_or(chosen.meets);
        self.coverage.add(chosen.verdict, meets);
        self.seen.insert(self.recipe.game.canonical(&chosen.record));
        self.cases.push(chosen.record.clone());
    }

    /// Chooses the set's next case. Returns false if no new case was found.
    fn choose(&mut self) -> bool {
        if let Some(found) = self.next_rare_case() {
            self.add(&found);
            return true;
        }
        let case_index = self.cases.len() as u64;
        self.coverage.reweigh(&self.pool, self.recipe.count.min(FILE_CASES).saturating_sub(case_index));
        let ranked = self
            .pool
            .best(|candidate| self.coverage.gain(candidate, !self.recipe.game.catalogue().contextual), CLIMBS - 2);
        let budget = if case_index < FILE_CASES { FIRST_CLIMB } else { LATER_CLIMB };
        let climbed = self.in_parallel(CLIMBS, |this, index, dice| {
            // The last climb starts from the previous case or a variation of it. A program that fails to reset its
            // state is most easily caught by two similar cases in a row.
            let previous = this.earlier_in_batch().last().filter(|_| index == CLIMBS - 1);
            let start = ranked
                .get(index)
                .cloned()
                .or_else(|| this.vary_previous(previous?, 2 * budget, dice))
                .or_else(|| previous.cloned())
                .unwrap_or_else(|| this.recipe.game.candidate(this.extents, dice));
            this.climb(start, budget, dice)
        });
        let mut climbed: Vec<_> = climbed.into_iter().flatten().collect();
        climbed.sort_by(|first, second| first.1.total_cmp(&second.1));
        let Some((chosen, _)) = climbed.last() else { return false };
        self.add(chosen);
        climbed.into_iter().for_each(|(candidate, _)| self.pool.add(candidate));
        true
    }

    /// The budget in nodes for breeding before the next case.
    fn breeding_budget(&self) -> u64 {
        match self.cases.len() as u64 {
            0 => FIRST_BREEDING,
            chosen @ 1..FILE_CASES => EARLY_BREEDING * (FILE_CASES - chosen) / FILE_CASES,
            _ if !self.pool.lacks_any() => 0,
            chosen if chosen < LONG_BREEDING_FROM => LATER_BREEDING,
            chosen if chosen < 2 * LONG_BREEDING_FROM => LONG_BREEDING,
            _ => 0,
        }
    }

    /// The chosen cases, or an error message if they lack a verdict or catch some misreading less than twice. A
    /// misreading that is never caught gives a warning instead of the error in two situations: [`FILE_CASES`] or more
    /// cases were asked for, or no candidate catches the misreading and it does not depend on earlier cases.
    fn finish(self) -> Result<KillerCases, String> {
        let Recipe { game, count, .. } = *self.recipe;
        let findable = self.pool.found() | game.catalogue().contextual;
        let (to_warn_of, to_fail_on): (Vec<_>, Vec<_>) = self
            .coverage
            .undercaught_misreadings()
            .partition(|&index| self.coverage.catches(index) == 0 && (count >= FILE_CASES || !findable.has(index)));
        if !to_fail_on.is_empty() || self.coverage.lacks_a_verdict() {
            return Err(format!(
                "found no {count} cases that catch every misreading twice and have all verdicts; ask for more cases, \
                 more in each file, or a wider --{}",
                game.extent_name()
            ));
        }
        let names: Vec<_> = to_warn_of.into_iter().map(|index| game.misreadings()[index].name).collect();
        let warning = (!names.is_empty()).then(|| {
            format!(
                "found no case that catches {}; widen --{}, or --allow what need not be caught",
                names.join(", "),
                game.extent_name()
            )
        });
        Ok(KillerCases { cases: self.cases, warning })
    }
}

/// The first cases of a killer set.
#[derive(Default)]
pub struct KillerCases {
    pub cases: Vec<Vec<u8>>,
    /// Names the misreadings that no case catches, if there are any.
    pub warning: Option<String>,
}

/// The first cases of a killer set, up to [`MOST_CASES`]. `progress` counts them, and `take` gets each as
/// soon as it is chosen. If `take` returns false, no more are made.
pub fn cases(
    recipe: &Recipe,
    extents: &RangeInclusive<u8>,
    engine: &Engine,
    progress: &Progress,
    take: &(dyn Fn(&[u8]) -> bool + Sync),
) -> Result<KillerCases, String> {
    if recipe.count < recipe.game.verdicts().len() as u64 {
        return Err("a killer set has all three verdicts and catches each misreading twice, so it needs more cases; 20 is enough".into());
    }
    let allowed = recipe.allowed.indices().collect();
    let coverage = Coverage::new(recipe.game, allowed);
    let pool = Pool::new(recipe.game.catalogue(), coverage.targets);
    let mut set = KillerSet {
        recipe,
        extents,
        coverage,
        pool,
        cases: Vec::new(),
        seen: HashSet::new(),
        rare_cases: recipe.game.rare_cases().into_iter(),
        streams: 0,
    };
    let stop = engine.context(None);
    progress.expected.store(recipe.count.min(MOST_CASES), Relaxed);
    engine.install(|| {
        while (set.cases.len() as u64) < recipe.count.min(MOST_CASES) {
            set.breed(set.breeding_budget(), &stop);
            if stop.is_over() || !set.choose() {
                break;
            }
            progress.cases.fetch_add(1, Relaxed);
            if !set.cases.last().is_some_and(|case| take(case)) {
                break;
            }
        }
    });
    set.finish()
}
