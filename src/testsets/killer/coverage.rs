//! Which targets the chosen cases have met, and from that, how much another case would add. The [parent module](super)
//! explains the terms.

use super::pool::{Candidate, Pool};
use crate::game_core::{Game, Role, Verdict, Worlds};

/// How often each misreading has to be caught.
const CATCHES: u32 = 2;
/// The weight of a target that has been met k times is divided by 1 + `FADING` × k², unless the target is a misreading
/// that needs more catches. Some weight is left because a real bug often shows on fewer cases than its target does, so
/// a second case is a second chance to catch the bug.
const FADING: f64 = 5.0;
/// What it is worth that a case meets two obligations which no chosen case has met together.
const PAIR: f64 = 0.004;
/// What a missing verdict, or a missing catch of a misreading, is worth once the first file has hardly any room to
/// spare.
const URGENT: f64 = 1000.0;

/// The state of a killer set's targets, and the weights for choosing its next case.
pub struct Coverage {
    game: &'static dyn Game,
    /// The targets that breeding and climbing aim at: all but the [held-out](Role::HeldOut) mutants, the allowed
    /// misreadings and the rare targets.
    pub targets: Worlds,
    /// The targets to evaluate while looking for the next case. Leaving out those that many cases meet saves most of
    /// the work.
    pub in_play: Worlds,
    misreadings: Worlds,
    obligations: Worlds,
    /// How many chosen cases meet each target.
    catches: Vec<u32>,
    /// For each target, the targets that some chosen case has met together with it. Only obligations are looked up.
    pairs: Vec<Worlds>,
    /// The verdicts that no chosen case has yet.
    missing_verdicts: Vec<Verdict>,
    /// What a case with one of the `missing_verdicts` is worth now.
    verdict_weight: f64,
    /// What meeting each target is worth now.
    weights: Vec<f64>,
    /// Whether the first file's cases have all been chosen. After that, the size penalty is capped for a case that
    /// meets a new target.
    is_past_first_file: bool,
}

impl Coverage {
    pub fn new(game: &'static dyn Game, allowed: Worlds) -> Self {
        let catalogue = game.catalogue();
        let count = game.catalogue().targets.len();
        let targets =
            catalogue.with_roles(&[Role::Misreading, Role::Mutant, Role::Obligation]) & !allowed & !catalogue.rare;
        Self {
            game,
            targets,
            in_play: targets,
            misreadings: catalogue.with_roles(&[Role::Misreading]) & !allowed,
            obligations: catalogue.with_roles(&[Role::Obligation]),
            catches: vec![0; count],
            pairs: vec![Worlds::NONE; count],
            missing_verdicts: game.verdicts().to_vec(),
            verdict_weight: 0.0,
            weights: vec![0.0; count],
            is_past_first_file: false,
        }
    }

    pub fn catches(&self, target: usize) -> u32 {
        self.catches[target]
    }

    /// The misreadings that have been caught fewer than [`CATCHES`] times.
    pub fn undercaught_misreadings(&self) -> impl Iterator<Item = usize> {
        self.misreadings.iter().filter(|&target| self.catches[target] < CATCHES)
    }

    pub fn lacks_a_verdict(&self) -> bool {
        !self.missing_verdicts.is_empty()
    }

    /// Sets the weights and `in_play` for the next case. `room` is how many more cases the first file takes. That file
    /// should hold every verdict, and catch every misreading [`CATCHES`] times.
    pub fn reweigh(&mut self, pool: &Pool, room: u64) {
        let owed = self.undercaught_misreadings().map(|target| CATCHES - self.catches[target]).sum::<u32>()
            + self.missing_verdicts.len() as u32;
        let urgency = if u64::from(owed) + 1 >= room { URGENT } else { 0.0 };
        self.verdict_weight = urgency;
        self.is_past_first_file = room == 0;
        let mut counts: Vec<u32> = self.targets.iter().map(|target| self.catches[target]).collect();
        counts.sort_unstable();
        // A costly target stays in play until it is met. Any other stays until it has been met more than once, and more
        // often than the lower quartile of the targets.
        let limit =
            |target: usize| if self.game.catalogue().costly.has(target) { 0 } else { counts[counts.len() / 4].max(1) };
        self.in_play = self.targets.iter().filter(|&target| self.catches[target] <= limit(target)).collect();
        for (world, target) in self.game.catalogue().targets.iter().enumerate() {
            let is_owed = self.misreadings.has(world) && self.catches[world] < CATCHES;
            let fading = 1.0 / (1.0 + FADING * f64::from(self.catches[world] * self.catches[world]));
            // A common target will be met in passing, so a rare one counts for more.
            let rarity = if self.game.catalogue().contextual.has(world) { 4.0 } else { pool.rarity(world) };
            let worth = f64::from(if self.catches[world] == 0 { target.worth } else { target.worth.min(4) });
            self.weights[world] =
                if is_owed { (f64::from(target.worth) + urgency) * rarity } else { worth * rarity * fading };
        }
    }

    /// The value that a case would add to the set, counting only the targets in `among`.
    pub fn gain(&self, candidate: &Candidate, among: Worlds) -> f64 {
        let meets = candidate.meets & among;
        let obligations = meets & self.obligations;
        let pairs: u32 = obligations.iter().map(|target| (obligations & !self.pairs[target]).count()).sum();
        // Past the first file there is room for a large case, if it meets something new.
        let is_new = self.is_past_first_file && meets.iter().any(|target| self.catches[target] == 0);
        let size_penalty = if is_new { candidate.size_penalty().min(1.0) } else { candidate.size_penalty() };
        let verdict = if self.missing_verdicts.contains(&candidate.verdict) { self.verdict_weight } else { 0.0 };
        meets.iter().map(|target| self.weights[target]).sum::<f64>() + PAIR * f64::from(pairs) + verdict - size_penalty
    }

    /// Records a chosen case, by its verdict and the targets that it meets.
    pub fn add(&mut self, verdict: Verdict, meets: Worlds) {
        self.missing_verdicts.retain(|&missing| missing != verdict);
        for target in meets.iter() {
            self.catches[target] += 1;
            self.pairs[target] |= meets;
        }
    }
}
