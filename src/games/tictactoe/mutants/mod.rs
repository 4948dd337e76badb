//! Tic-tac-toe by wrong rules: a [`catalogue`] of [mutations](mutation), and the solver that plays them. Most mutations
//! change which of a game's [`apparent_lines`] count as lines. The others pick the winner or place the balls wrongly,
//! keep state from earlier games, or fail. Each mutation is played as one of the [`Worlds`].

pub mod apparent_lines;
mod catalogue;
mod directions;
mod history;
mod mutation;
mod obligations;

use std::borrow::Cow;
use std::sync::LazyLock;

use apparent_lines::{ApparentLine, FilledCube};
use catalogue::Mistake;
use history::PreviousEnding;
use mutation::{Condition, CubeMutation, DIRECTIONS, Feature, Filter, WinnerRule};

use super::TicTacToe;
use super::rules::verdict_if_won_on;
use crate::game_core::{
    Answers, Catalogue, Context, Game, Misread, Misreading, Misreadings, Mutants, Preceding, Situation, Verdict, Worlds,
};

static MISREADINGS: LazyLock<Vec<Misreading>> = LazyLock::new(Misreading::list::<Mistake>);

/// The catalogue, and the tables needed to play its variants.
struct Variants {
    catalogue: Catalogue,
    mutations: Vec<CubeMutation>,
    /// The worlds that differ from the rules only in which lines they see: those of `Misses` and `Accepts`.
    differ_in_lines: Worlds,
    /// The worlds that take some false lines, which only look like lines, for real ones.
    see_false_lines: Worlds,
    /// The worlds that see lines which balls from the previous game help to fill.
    see_stale_lines: Worlds,
    /// For each direction, the worlds whose filter includes that direction, each with its filter.
    filters: [Vec<(usize, Filter)>; DIRECTIONS],
}

static VARIANTS: LazyLock<Variants> = LazyLock::new(|| {
    let list = catalogue::listing();
    let mutations = list.mutations;
    let select = |test: fn(&CubeMutation) -> bool| {
        (0..mutations.len()).filter(|&world| test(&mutations[world])).collect::<Worlds>()
    };
    let see_stale_lines = select(
        |mutation| matches!(mutation, CubeMutation::Accepts(filter) if !filter.any.is_disjoint(Feature::Stale | Feature::StaleGap | Feature::StaleBeyond)),
    );
    let keep_state = select(|mutation| {
        matches!(
            mutation,
            CubeMutation::KeepsTurn
                | CubeMutation::KeepsWinner
                | CubeMutation::Repeats(_)
                | CubeMutation::MissesWhen(..)
        ) || matches!(mutation, CubeMutation::Fails(when) if *when != Condition::Always)
    });
    let filter = |direction: usize, (world, mutation): (usize, &CubeMutation)| match *mutation {
        CubeMutation::Misses(filter) | CubeMutation::Accepts(filter) if filter.directions >> direction & 1 == 1 => {
            Some((world, filter))
        }
        _ => None,
    };
    Variants {
        catalogue: Catalogue::new(
            list.targets,
            TicTacToe.verdicts(),
            see_stale_lines | select(|mutation| matches!(mutation, CubeMutation::Places(_))),
            see_stale_lines | keep_state,
        ),
        differ_in_lines: select(|mutation| matches!(mutation, CubeMutation::Misses(_) | CubeMutation::Accepts(_))),
        see_false_lines: select(|mutation| matches!(mutation, CubeMutation::Accepts(_))),
        see_stale_lines,
        filters: std::array::from_fn(|direction| {
            mutations.iter().enumerate().filter_map(|mutation| filter(direction, mutation)).collect()
        }),
        mutations,
    }
});

impl Filter {
    fn has(&self, line: &ApparentLine) -> bool {
        self.directions >> line.direction & 1 == 1
            && line.features.is_superset(self.all)
            && (self.any.is_empty() || !line.features.is_disjoint(self.any))
    }
}

impl WinnerRule {
    /// The number of a move by the winner, or `None` for a draw. `lines` are in the order that they were completed, and
    /// `moves` is the length of the game.
    fn winner(self, lines: &[ApparentLine], moves: u32) -> Option<u32> {
        let of = |colour: Feature| lines.iter().filter(move |line| line.features.contains(colour));
        let (white, blue) = (|| of(Feature::White), || of(Feature::Blue));
        let line = match self {
            Self::First => lines.first(),
            Self::Last => lines.last(),
            Self::Second => lines.get(1).or(lines.first()),
            Self::WhiteFirst => white().chain(blue()).next(),
            Self::BlueFirst => blue().chain(white()).next(),
            Self::MostLines => white().nth(blue().count()).or_else(|| blue().nth(white().count())),
            Self::BothDraw => lines.first().filter(|_| white().count() * blue().count() == 0),
            Self::FirstInScan => lines.iter().min_by_key(|line| line.address),
            Self::LastInScan => lines.iter().max_by_key(|line| line.address),
            Self::FirstStarted => lines.iter().min_by_key(|line| line.started),
            Self::FirstInByte => lines.iter().min_by_key(|line| line.completed % 256),
            Self::EarlierLast => {
                white().next_back().into_iter().chain(blue().next_back()).min_by_key(|line| line.completed)
            }
            Self::LastMover => return lines.first().map(|_| moves),
        };
        line.map(|line| line.completed)
    }
}

/// The verdict that a solution with these mutations prints, or `None` if it prints none. `lines` are the game's real
/// lines, in order of completion. An `Accepts` mutation has no effect here, so callers must not pass one.
fn answer(
    mutations: &[CubeMutation],
    situation: Situation<'_>,
    lines: &[ApparentLine],
    previous_ending: PreviousEnding,
) -> Option<Verdict> {
    let Situation { record, preceding, .. } = situation;
    let winning_move = lines.first().map(|line| line.completed);
    let holds = |condition: Condition| condition.holds(situation, winning_move, previous_ending);
    let mut lines = Cow::from(lines);
    let mut winner_rule = WinnerRule::First;
    let mut colour_swaps = 0;
    let mut draw_verdict = Verdict::Draw;
    for &mutation in mutations {
        match mutation {
            CubeMutation::Misses(filter) => lines.to_mut().retain(|line| !filter.has(line)),
            CubeMutation::Rules(rule) => winner_rule = rule,
            CubeMutation::Places(placing) => lines = FilledCube::new(record, Some(placing)).lines().into(),
            CubeMutation::SwapsColours => colour_swaps += 1,
            // A record is one token for n, and two for each move.
            CubeMutation::KeepsTurn => colour_swaps += (preceding.tokens.wrapping_sub(preceding.cases) / 2 % 2) as u32,
            CubeMutation::KeepsWinner => draw_verdict = verdict_if_won_on(previous_ending.winning_move()),
            CubeMutation::Fails(condition) if holds(condition) => return None,
            CubeMutation::Repeats(condition) if holds(condition) => {
                return Some(verdict_if_won_on(previous_ending.winning_move()));
            }
            CubeMutation::MissesWhen(condition, filter) if holds(condition) => {
                lines.to_mut().retain(|line| !filter.has(line))
            }
            CubeMutation::Fails(_)
            | CubeMutation::Repeats(_)
            | CubeMutation::MissesWhen(..)
            | CubeMutation::Accepts(_) => {}
        }
    }
    Some(
        winner_rule
            .winner(&lines, record.len() as u32 / 2)
            .map_or(draw_verdict, |winner| verdict_if_won_on(Some(winner + colour_swaps))),
    )
}

impl Misread for TicTacToe {
    fn misreadings(&self) -> &'static [Misreading] {
        &MISREADINGS
    }

    fn broken_rules(&self) -> &'static str {
        include_str!("broken_rules.txt")
    }

    fn misreadings_combine(&self) -> bool {
        true
    }

    fn misread(&self, record: &[u8], which: Misreadings, preceding: Preceding, _: &mut Context<'_>) -> Option<Verdict> {
        let mutations: Vec<_> = which.variants().iter().map(Mistake::mutation).collect();
        let lines = self.is_sound(record).then(|| FilledCube::new(record, None).lines())?;
        answer(&mutations, Situation { record, previous: None, preceding }, &lines, PreviousEnding::NoGame)
    }

    fn carries_over(&self, record: &[u8], which: Misreadings) -> bool {
        which.variants().contains(Mistake::TurnNotReset) && record[0] % 2 == 1
    }
}

impl Mutants for TicTacToe {
    fn catalogue(&self) -> &'static Catalogue {
        &VARIANTS.catalogue
    }

    fn answers(&self, situation: Situation<'_>, wanted: Worlds, context: &mut Context<'_>) -> Answers {
        let variants = &*VARIANTS;
        let cube = FilledCube::new(situation.record, None);
        let mut answers = Answers::default();
        // Count the work in search nodes: replaying a move costs about an eighth of a node.
        context.effort.nodes += (situation.record.len() + situation.previous.map_or(0, <[u8]>::len) / 8) as u64 / 16;
        let mut give = |verdict: Option<Verdict>, worlds: Worlds| {
            answers.given[self.verdicts().iter().position(|&known| Some(known) == verdict).unwrap_or(3)] |= worlds;
        };
        let mut apparent_lines = cube.lines();
        let previous_ending = PreviousEnding::of(situation.previous);
        for world in (wanted & !variants.differ_in_lines).iter().filter(|&world| world < variants.mutations.len()) {
            give(
                answer(&variants.mutations[world..=world], situation, &apparent_lines, previous_ending),
                Worlds::only(world),
            );
        }
        if (wanted & variants.see_false_lines & !variants.see_stale_lines).any() {
            apparent_lines.extend(cube.near_misses(apparent_lines.first().map_or(u32::MAX, |first| first.completed)));
        }
        if let Some(previous) = situation.previous.filter(|_| (wanted & variants.see_stale_lines).any()) {
            let previous = FilledCube::new(previous, None);
            apparent_lines.extend(cube.stale_lines(&previous));
            apparent_lines.extend(cube.lines_with_one_stale_ball(&previous, previous_ending.winning_move()));
        }
        apparent_lines.sort_by_key(|line| line.completed);
        // In order of completion, each line decides the game in the undecided worlds that see it.
        let mut undecided = wanted & variants.differ_in_lines;
        for line in &apparent_lines {
            let is_real = line.features.contains(Feature::Straight);
            let filters = variants.filters[line.direction]
                .iter()
                .filter(|(world, filter)| undecided.has(*world) && filter.has(line));
            let matching: Worlds = filters.map(|&(world, _)| world).collect();
            let seeing = undecided
                & if is_real { !matching | variants.see_false_lines } else { matching & variants.see_false_lines };
            give(Some(verdict_if_won_on(Some(line.completed))), seeing);
            undecided &= !seeing;
            if !undecided.any() {
                break;
            }
        }
        give(Some(Verdict::Draw), undecided);
        answers
    }
}
