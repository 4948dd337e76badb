//! Tic-tac-toe by wrong rules: a [`catalogue`] of [slips](slip), each of which sees some of a game's [`finds`] as lines.

mod catalogue;
pub mod finds;
mod slip;

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use catalogue::Mistake;
use finds::{Board, Find};
use slip::{Condition, DIRECTIONS, Filter, Ruling, Slip, Trait};

use super::TicTacToe;
use super::generate::candidates;
use super::rules::player_of;
use super::solve::replay;
use crate::game_core::{
    Answers, Catalogue, Context, Dice, Game, Misread, Misreading, Misreadings, Mutants, Preceding, Situation, Verdict,
    Worlds,
};

static MISREADINGS: LazyLock<Vec<Misreading>> = LazyLock::new(Misreading::list::<Mistake>);

/// The catalogue, and the means to play it.
struct Variants {
    catalogue: Catalogue,
    slips: Vec<Slip>,
    /// The worlds that differ only in which lines they see.
    sighted: Worlds,
    /// Those of them that see false lines, and those that see stale ones.
    credulous: Worlds,
    haunted: Worlds,
    /// For each direction, the worlds whose filter has it, and their filters.
    filters: [Vec<(usize, Filter)>; DIRECTIONS],
}

static VARIANTS: LazyLock<Variants> = LazyLock::new(|| {
    let list = catalogue::listing();
    let slips = list.slips;
    let those = |test: fn(&Slip) -> bool| (0..slips.len()).filter(|&world| test(&slips[world])).collect::<Worlds>();
    let haunted = those(|slip| matches!(slip, Slip::Accepts(filter) if filter.any.contains(Trait::Stale)));
    let carrying = those(|slip| {
        matches!(slip, Slip::KeepsTurn | Slip::KeepsWinner)
            || matches!(slip, Slip::Fails(when) if *when != Condition::Always)
    });
    let filter = |direction: usize, (world, slip): (usize, &Slip)| match *slip {
        Slip::Misses(filter) | Slip::Accepts(filter) if filter.directions >> direction & 1 == 1 => {
            Some((world, filter))
        }
        _ => None,
    };
    Variants {
        catalogue: Catalogue::new(
            list.targets,
            TicTacToe.verdicts(),
            haunted | those(|slip| matches!(slip, Slip::Places(_))),
            haunted | carrying,
        ),
        sighted: those(|slip| matches!(slip, Slip::Misses(_) | Slip::Accepts(_))),
        credulous: those(|slip| matches!(slip, Slip::Accepts(_))),
        haunted,
        filters: std::array::from_fn(|direction| {
            slips.iter().enumerate().filter_map(|slip| filter(direction, slip)).collect()
        }),
        slips,
    }
});

impl Filter {
    fn has(&self, find: &Find) -> bool {
        self.directions >> find.direction & 1 == 1
            && find.traits.is_superset(self.all)
            && (self.any.is_empty() || !find.traits.is_disjoint(self.any))
    }
}

impl Ruling {
    /// The move whose player wins, given the lines in the order that they were completed.
    fn winner(self, lines: &[Find], moves: u32) -> Option<u32> {
        let of = |colour: Trait| lines.iter().filter(move |line| line.traits.contains(colour));
        let (white, blue) = (|| of(Trait::White), || of(Trait::Blue));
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

/// The answer of a solution with these slips, none of which accepts a false line. `None` is no answer at all.
///
/// `won_before` is the winning move of the previous game, if there is such a game.
fn answer(
    slips: &[Slip],
    situation: Situation<'_>,
    lines: &[Find],
    won_before: Option<Option<u32>>,
) -> Option<Verdict> {
    let Situation { record, previous, preceding } = situation;
    let (mut lines, mut ruling, mut shift, mut draw) = (Cow::from(lines), Ruling::First, 0, Verdict::Draw);
    for &slip in slips {
        match slip {
            Slip::Misses(filter) => lines.to_mut().retain(|line| !filter.has(line)),
            Slip::Rules(rule) => ruling = rule,
            Slip::Places(placing) => lines = Board::new(record, Some(placing)).lines().into(),
            Slip::SwapsColours => shift += 1,
            // A record is one token for n, and two for each move.
            Slip::KeepsTurn => shift += (preceding.tokens.wrapping_sub(preceding.cases) / 2 % 2) as u32,
            Slip::KeepsWinner => draw = player_of(won_before.flatten()),
            Slip::Fails(condition) => {
                let size = previous.map(|record| record[0]);
                let fails = match condition {
                    Condition::Always => true,
                    Condition::TenthGame => preceding.cases >= 9,
                    Condition::AfterLarger => size.is_some_and(|size| size > record[0]),
                    Condition::AfterSmaller => size.is_some_and(|size| size < record[0]),
                    Condition::AfterSameSize => size == Some(record[0]),
                    Condition::AfterOddSize => size.is_some_and(|size| size % 2 == 1),
                    Condition::AfterWin => won_before.flatten().is_some(),
                    Condition::AfterDraw => won_before == Some(None),
                    Condition::AfterEarlyWin => {
                        size.zip(won_before.flatten()).is_some_and(|(size, won)| won < u32::from(size).pow(3))
                    }
                };
                (!fails).then_some(())?;
            }
            Slip::Accepts(_) => {}
        }
    }
    Some(ruling.winner(&lines, record.len() as u32 / 2).map_or(draw, |winner| player_of(Some(winner + shift))))
}

impl Misread for TicTacToe {
    fn misreadings(&self) -> &'static [Misreading] {
        &MISREADINGS
    }

    fn misreadings_combine(&self) -> bool {
        true
    }

    fn misread(&self, record: &[u8], which: Misreadings, preceding: Preceding, _: &mut Context<'_>) -> Option<Verdict> {
        let slips: Vec<_> = which.variants().iter().map(Mistake::slip).collect();
        let lines = self.is_sound(record).then(|| Board::new(record, None).lines())?;
        answer(&slips, Situation { record, previous: None, preceding }, &lines, None)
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
        let (variants, board, mut answers) = (&*VARIANTS, Board::new(situation.record, None), Answers::default());
        // A move costs about as much as an eighth of a node of a search does.
        context.effort.nodes += (situation.record.len() + situation.previous.map_or(0, <[u8]>::len) / 8) as u64 / 16;
        let mut give = |verdict: Option<Verdict>, worlds: Worlds| {
            answers.given[self.verdicts().iter().position(|&known| Some(known) == verdict).unwrap_or(3)] |= worlds;
        };
        let (mut finds, won_before) =
            (board.lines(), situation.previous.and_then(|record| Some(replay::solve(record, true)?.1)));
        for world in (wanted & !variants.sighted).iter().filter(|&world| world < variants.slips.len()) {
            give(answer(&variants.slips[world..=world], situation, &finds, won_before), Worlds::only(world));
        }
        if (wanted & variants.credulous & !variants.haunted).any() {
            finds.extend(board.near_misses(finds.first().map_or(u32::MAX, |first| first.completed)));
        }
        if let Some(previous) = situation.previous.filter(|_| (wanted & variants.haunted).any()) {
            finds.extend(board.stale_lines(&Board::new(previous, None)));
        }
        finds.sort_by_key(|find| find.completed);
        let mut open = wanted & variants.sighted;
        for find in &finds {
            let is_real = find.traits.contains(Trait::Straight);
            let filters =
                variants.filters[find.direction].iter().filter(|(world, filter)| open.has(*world) && filter.has(find));
            let matching: Worlds = filters.map(|&(world, _)| world).collect();
            let seeing = open & if is_real { !matching | variants.credulous } else { matching & variants.credulous };
            give(Some(player_of(Some(find.completed))), seeing);
            open &= !seeing;
            if !open.any() {
                break;
            }
        }
        give(Some(Verdict::Draw), open);
        answers
    }

    fn candidate(&self, sizes: &RangeInclusive<u8>, dice: &mut Dice) -> Vec<u8> {
        candidates::fresh(sizes, dice)
    }

    fn vary(&self, record: &[u8], sizes: &RangeInclusive<u8>, dice: &mut Dice) -> Vec<u8> {
        candidates::vary(record, sizes, dice)
    }
}
