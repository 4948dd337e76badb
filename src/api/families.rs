//! The generators that give the same cases in every release.

use std::ops::RangeInclusive;

use crate::game_core::{Dice, purpose};
use crate::games::sparrow::generate::stable as deals;
use crate::games::sparrow::rules::{Deal, MAX_WALL};
use crate::games::tictactoe::generate::stable as cubes;
use crate::games::tictactoe::rules::{CubeGame, MAX_SIZE};
use crate::input::Error;

/// A kind of random Sparrow deal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DealFamily {
    /// A shuffled deck.
    Uniform,
    /// Hands close to winning.
    Ready,
    /// Few kinds of tile, so that claims abound.
    Dense,
}

/// For each case in turn, draws a wall length or cube size from `asked`, and returns it with the rest of the case's
/// random stream. It is an error if `asked` is empty or not within `legal`, and `name` is what that error calls the
/// range.
fn extents_and_dice(
    name: &str,
    asked: RangeInclusive<usize>,
    legal: RangeInclusive<usize>,
    seed: u64,
) -> Result<impl Iterator<Item = (u8, Dice)> + use<>, Error> {
    if asked.is_empty() || !legal.contains(asked.start()) || !legal.contains(asked.end()) {
        return Err(Error::invalid(None, format!("{name} {asked:?} are not a range within {legal:?}")));
    }
    let extents = *asked.start() as u8..=*asked.end() as u8;
    Ok((0..).map(move |case| {
        let mut dice = Dice::new(seed, purpose::CASE, case);
        (dice.within(&extents), dice)
    }))
}

impl Deal {
    /// Random deals without end: those of `umpire gen sparrow` with this family, `--wall` and seed, in every release.
    ///
    /// ```
    /// use umpire::{Deal, DealFamily};
    ///
    /// let deals: Vec<Deal> = Deal::generate(DealFamily::Ready, 1..=4, 7)?.take(100).collect();
    /// assert!(deals.iter().all(|deal| (1..=4).contains(&deal.wall().len())));
    /// # Ok::<(), umpire::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the range is empty, or goes past 96.
    pub fn generate(
        family: DealFamily,
        walls: RangeInclusive<usize>,
        seed: u64,
    ) -> Result<impl Iterator<Item = Self>, Error> {
        let make = match family {
            DealFamily::Uniform => deals::uniform,
            DealFamily::Ready => deals::ready,
            DealFamily::Dense => deals::dense,
        };
        let extents_and_dice = extents_and_dice("the walls", walls, 0..=MAX_WALL, seed)?;
        Ok(extents_and_dice.map_while(move |(wall, mut dice)| Self::from_record(&make(wall.into(), &mut dice))))
    }
}

impl CubeGame {
    /// Random games without end: those of `umpire gen tictactoe --family uniform` with this `--size` and seed, in every
    /// release.
    ///
    /// ```
    /// let game = umpire::CubeGame::generate(4..=4, 7)?.next().unwrap();
    /// assert_eq!(game.moves().len(), 64);
    /// # Ok::<(), umpire::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the range is empty, or is not within 1 to 64.
    pub fn generate(sizes: RangeInclusive<usize>, seed: u64) -> Result<impl Iterator<Item = Self>, Error> {
        let extents_and_dice = extents_and_dice("the sizes", sizes, 1..=MAX_SIZE.into(), seed)?;
        Ok(extents_and_dice.map_while(|(size, mut dice)| Self::from_record(&cubes::uniform(size, &mut dice))))
    }
}
