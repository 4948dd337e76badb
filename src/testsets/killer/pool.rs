//! For each target, the best candidate so far that meets it. The [parent module](super) explains the terms.

use std::sync::Arc;

use crate::game_core::{Catalogue, Dice, Verdict, Worlds};

/// How many candidates have to meet a [costly](Catalogue::costly) target before it counts as [settled](Pool::settled).
const SETTLING_HITS: u32 = 8;

/// A case, and the targets that it is known to meet.
pub struct Candidate {
    pub record: Vec<u8>,
    pub verdict: Verdict,
    pub meets: Worlds,
}

impl Candidate {
    /// The penalty for the case's size, so that a large case has to add more than a small one to be chosen.
    pub fn size_penalty(&self) -> f64 {
        self.record.len() as f64 / 400.0
    }
}

/// The candidates that hill climbing starts from. A target's *champion* is the best candidate so far that meets it.
pub struct Pool {
    catalogue: &'static Catalogue,
    /// The targets that the pool looks for. Those that depend on the previous case are left to the climbs.
    targets: Worlds,
    champions: Vec<Option<Arc<Candidate>>>,
    /// For each target, how many of the offered candidates have met it.
    hits: Vec<u32>,
    /// How many candidates have been passed to [`Pool::add`].
    offered: u32,
    settled: Worlds,
    /// Each target's rarity, as of the last call of [`Pool::reweigh`].
    rarities: Vec<f64>,
    /// The [merit](Pool::merit) of each target's champion, by those rarities.
    merits: Vec<f64>,
}

impl Pool {
    pub fn new(catalogue: &'static Catalogue, targets: Worlds) -> Self {
        let count = catalogue.targets.len();
        let (champions, hits, rarities, merits) =
            (vec![None; count], vec![0; count], vec![1.0; count], vec![f64::MIN; count]);
        Self {
            catalogue,
            targets: targets & !catalogue.contextual,
            champions,
            hits,
            offered: 0,
            settled: Worlds::NONE,
            rarities,
            merits,
        }
    }

    /// How seldom candidates meet the target, on a logarithmic scale: from 1, if most do, to about 10.
    pub fn rarity(&self, target: usize) -> f64 {
        self.rarities[target]
    }

    /// The targets that have a candidate.
    pub fn found(&self) -> Worlds {
        self.targets.iter().filter(|&target| self.champions[target].is_some()).collect()
    }

    /// The costly targets that so many candidates have met that breeding no longer checks them.
    pub fn settled(&self) -> Worlds {
        self.settled
    }

    /// Whether some target has no candidate.
    pub fn lacks_any(&self) -> bool {
        self.found() != self.targets
    }

    /// A candidate's score: high if it meets rare targets, and lower if it is large.
    fn merit(&self, candidate: &Candidate) -> f64 {
        let cheap = candidate.meets & self.targets & !self.catalogue.costly;
        cheap.iter().map(|target| self.rarities[target] * self.rarities[target]).sum::<f64>()
            / (1.0 + candidate.size_penalty())
    }

    /// Whether the candidate would become a champion.
    pub fn wants(&self, candidate: &Candidate) -> bool {
        let merit = self.merit(candidate);
        (candidate.meets & self.targets).iter().any(|target| merit > self.merits[target])
    }

    pub fn add(&mut self, candidate: Candidate) {
        let merit = self.merit(&candidate);
        let candidate = Arc::new(candidate);
        self.offered += 1;
        for target in (candidate.meets & self.targets).iter() {
            self.hits[target] += 1;
            if merit >= self.merits[target] {
                (self.champions[target], self.merits[target]) = (Some(candidate.clone()), merit);
            }
        }
    }

    /// Brings the settled targets, the rarities and the merits up to date.
    pub fn reweigh(&mut self) {
        for target in (self.targets & !self.settled).iter() {
            self.settled |= (Worlds::only(target) & self.catalogue.costly).when(self.hits[target] >= SETTLING_HITS);
            // A logarithm of integers is the same on every platform.
            self.rarities[target] =
                1.0 + f64::from(((self.offered + 1) / (self.hits[target] + 1)).max(1).ilog2()) * 0.7;
        }
        self.merits = self
            .champions
            .iter()
            .map(|champion| champion.as_ref().map_or(f64::MIN, |champion| self.merit(champion)))
            .collect();
    }

    /// A random champion to vary. Champions of seldom met targets come more often. The result may be `None`, which is
    /// more likely if a large champion is drawn.
    pub fn parent(&self, dice: &mut Dice) -> Option<&Candidate> {
        let drawn = (0..3)
            .map(|_| dice.below(self.champions.len()))
            .filter_map(|target| Some((self.champions[target].as_deref()?, self.hits[target])));
        let (parent, _) = drawn.min_by_key(|&(_, hits)| hits)?;
        (dice.below(1 + parent.size_penalty() as usize) < 2).then_some(parent)
    }

    /// The records of up to `count` different champions, the best by `value` first.
    pub fn best(&self, value: impl Fn(&Candidate) -> f64, count: usize) -> Vec<Vec<u8>> {
        let mut champions: Vec<&Arc<Candidate>> = Vec::new();
        for champion in self.champions.iter().flatten() {
            if !champions.iter().any(|known| Arc::ptr_eq(known, champion)) {
                champions.push(champion);
            }
        }
        let mut ranked: Vec<_> = champions.into_iter().map(|champion| (value(champion), champion)).collect();
        ranked.sort_by(|first, second| second.0.total_cmp(&first.0));
        ranked.into_iter().take(count).map(|(_, champion)| champion.record.clone()).collect()
    }
}
