//! The audit behind `--thorough`: which [targets](Target) of a game's whole catalogue a test set meets. A case *meets*
//! a target if the target's variant of the rules gives the case a wrong verdict.

use std::time::Duration;

use rayon::prelude::*;

use super::audit::Standing;
use super::duplicates::CaseId;
use crate::game_core::{Game, Preceding, Situation, Target, Verdict, Worlds};
use crate::pipeline::{Engine, Opened};

/// Which targets of one game's catalogue the set has met so far.
struct GameProgress {
    game: &'static dyn Game,
    /// The first case that meets each target.
    firsts: Vec<Option<CaseId>>,
    /// The targets that were not decided in time on some case.
    undecided: Worlds,
}

/// The thorough audit of a whole set. It is given the cases in order, since some targets depend on the previous case.
#[derive(Default)]
pub struct Thorough {
    games: Vec<GameProgress>,
    /// The last case that was added: its input's index, its record, and how many records and tokens that input has up
    /// to and including the case.
    last: Option<(usize, Vec<u8>, Preceding)>,
}

/// What is known of one target.
pub struct TargetResult {
    pub target: &'static Target,
    /// The first case that meets the target.
    pub first: Option<CaseId>,
    /// Whether some case was not decided in time for this target, and so might meet it.
    pub is_undecided: bool,
}

impl TargetResult {
    /// Whether the set meets the target.
    pub fn standing(&self) -> Standing {
        match (self.first, self.is_undecided) {
            (Some(_), _) => Standing::Caught,
            (None, true) => Standing::Undecided,
            (None, false) => Standing::Missed,
        }
    }
}

impl Thorough {
    /// Adds the next cases, with their verdicts. Each case gets `timeout`.
    pub fn add(&mut self, file: &Opened, cases: &[(&[u8], Verdict)], engine: &Engine, timeout: Option<Duration>) {
        let game = file.game;
        let catalogue = file.game.catalogue();
        let game_index = self.games.iter().position(|known| known.game.name() == game.name()).unwrap_or_else(|| {
            self.games.push(GameProgress {
                game,
                firsts: vec![None; catalogue.targets.len()],
                undecided: Worlds::NONE,
            });
            self.games.len() - 1
        });
        let progress = &mut self.games[game_index];
        let last = self.last.take().filter(|last| last.0 == file.index);
        let (mut previous, mut preceding) =
            last.as_ref().map_or((None, Preceding::default()), |last| (Some(&last.1[..]), last.2));
        let mut situations = Vec::new();
        for &(record, verdict) in cases {
            situations.push((Situation { record, previous, preceding }, verdict));
            (previous, preceding) = (Some(record), preceding.and(record));
        }
        let unmet: Worlds = (0..catalogue.targets.len()).filter(|&target| progress.firsts[target].is_none()).collect();
        let check = |&(situation, verdict): &(Situation<'_>, Verdict)| {
            let extent = game.extent(situation.record);
            let wanted = unmet & catalogue.open_to(verdict, extent);
            let answers = game.answers(situation, wanted, &mut engine.context(timeout));
            (
                catalogue.met(&answers, verdict, extent),
                if verdict == Verdict::Unknown { unmet } else { wanted & !answers.decided() },
            )
        };
        let checked: Vec<_> = engine.install(|| situations.par_iter().map(check).collect());
        for ((situation, _), (met, undecided)) in situations.iter().zip(checked) {
            met.iter().for_each(|target| {
                _ = progress.firsts[target].get_or_insert((file.index, situation.preceding.cases + 1))
            });
            progress.undecided |= undecided;
        }
        self.last = previous.map(|record| (file.index, record.to_vec(), preceding));
    }

    /// Every target of every game in the set.
    pub fn outcomes(&self) -> impl Iterator<Item = TargetResult> {
        self.games.iter().flat_map(|progress| {
            let outcome = |(world, target)| TargetResult {
                target,
                first: progress.firsts[world],
                is_undecided: progress.undecided.has(world),
            };
            progress.game.catalogue().targets.iter().enumerate().map(outcome)
        })
    }
}
