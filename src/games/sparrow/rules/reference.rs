//! The rules, plainly. The tuned search is tested against this solver, and shares no logic with it.

use super::deal::Deal;
use super::seat::{BySeat, Seat};
use super::tile::{KINDS, Tile};
use crate::game_core::{Context, Stopped, Verdict};

/// How many of each kind a seat holds concealed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileCounts(pub [u8; KINDS]);

impl FromIterator<Tile> for TileCounts {
    fn from_iter<I: IntoIterator<Item = Tile>>(tiles: I) -> Self {
        tiles.into_iter().fold(Self([0; KINDS]), Self::with)
    }
}

impl TileCounts {
    /// How many copies of `tile` there are.
    pub fn of(&self, tile: Tile) -> u8 {
        self.0[tile.index()]
    }

    /// How many tiles there are.
    pub fn size(&self) -> usize {
        self.0.iter().copied().map(usize::from).sum()
    }

    /// Whether it has at least as many of each kind as `other`.
    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(true, |all, (ours, theirs)| all & (ours >= theirs))
    }

    /// With one more tile.
    #[must_use]
    pub fn with(mut self, tile: Tile) -> Self {
        self.0[tile.index()] += 1;
        self
    }

    /// Without these tiles, if they are all there.
    #[inline]
    pub fn without(mut self, tiles: &[Tile]) -> Option<Self> {
        for tile in tiles {
            self.0[tile.index()] = self.of(*tile).checked_sub(1)?;
        }
        Some(self)
    }

    /// Each kind that is held, in order.
    pub fn kinds(self) -> impl Iterator<Item = Tile> {
        Tile::all().filter(move |&tile| self.of(tile) > 0)
    }

    /// Each tile, in order.
    pub fn tiles(self) -> impl Iterator<Item = Tile> {
        self.kinds().flat_map(move |tile| std::iter::repeat_n(tile, self.of(tile).into()))
    }

    /// Whether the tiles split into one pair and any number of sets.
    pub fn wins(&self) -> bool {
        self.split().is_some()
    }

    /// The sets and the pair of a winning hand.
    pub fn split(&self) -> Option<(Vec<[Tile; 3]>, Tile)> {
        self.kinds().find_map(|pair| Some((self.without(&[pair, pair])?.sets()?, pair)))
    }

    /// The sets whose lowest tile is the kind numbered `low`: three of it, and a run within its suit.
    #[inline]
    pub fn sets_from(low: usize) -> impl Iterator<Item = [Tile; 3]> {
        let steps = if low < 27 && low % 9 < 7 { 0..2 } else { 0..1 };
        steps.map(move |step| [low, low + step, low + 2 * step].map(Tile::from_index))
    }

    /// Splits all the tiles into sets, if possible. The lowest tile has to start a set.
    fn sets(self) -> Option<Vec<[Tile; 3]>> {
        let Some(low) = self.kinds().next() else { return Some(Vec::new()) };
        Self::sets_from(low.index()).find_map(|set| {
            let mut sets = self.without(&set)?.sets()?;
            sets.insert(0, set);
            Some(sets)
        })
    }
}

/// What has to happen next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The seat draws.
    Draw(Seat),
    /// The seat discards.
    Discard(Seat),
    /// The seat may claim the tile that `from` discarded.
    Claim {
        /// Who may claim.
        seat: Seat,
        /// Who discarded.
        from: Seat,
        /// The discard.
        tile: Tile,
    },
    /// The seat has won.
    Won(Seat),
    /// A draw found the wall empty.
    Tie,
}

/// One step of play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Take the first tile left on the wall.
    Draw,
    /// Give up a concealed tile.
    Discard(Tile),
    /// Let a discard go.
    Pass,
    /// Lay out two tiles with the discard.
    Pong,
    /// Lay out three tiles with the discard.
    Kong,
}

/// A game in progress.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a> {
    /// The concealed tiles.
    pub hands: BySeat<TileCounts>,
    /// What is left of the wall.
    pub wall: &'a [Tile],
    /// What has to happen next.
    pub phase: Phase,
}

impl<'a> Table<'a> {
    /// The start of a deal.
    pub fn new(deal: &'a Deal) -> Self {
        let hands = BySeat(deal.hands().map(TileCounts::from_iter));
        Self { hands, wall: deal.wall(), phase: Phase::Draw(Seat::FIRST) }
    }

    /// The seat to move, or the verdict if the game is over.
    pub fn mover(&self) -> Result<Seat, Verdict> {
        match self.phase {
            Phase::Draw(seat) | Phase::Discard(seat) | Phase::Claim { seat, .. } => Ok(seat),
            Phase::Won(seat) => Err(seat.side().verdict()),
            Phase::Tie => Err(Verdict::Tie),
        }
    }

    /// The legal moves.
    pub fn moves(&self) -> Vec<Step> {
        match self.phase {
            Phase::Draw(_) => vec![Step::Draw],
            Phase::Discard(seat) => self.hands[seat].kinds().map(Step::Discard).collect(),
            Phase::Claim { seat, tile, .. } if self.hands[seat].of(tile) == 3 => {
                vec![Step::Pass, Step::Pong, Step::Kong]
            }
            Phase::Claim { .. } => vec![Step::Pass, Step::Pong],
            Phase::Won(_) | Phase::Tie => Vec::new(),
        }
    }

    /// The table after a move, if that is legal.
    pub fn play(mut self, step: Step) -> Option<Self> {
        self.phase = match (self.phase, step) {
            (Phase::Draw(seat), Step::Draw) => match self.wall.split_off_first() {
                None => Phase::Tie,
                Some(&tile) => {
                    self.hands[seat] = self.hands[seat].with(tile);
                    if self.hands[seat].wins() { Phase::Won(seat) } else { Phase::Discard(seat) }
                }
            },
            (Phase::Discard(from), Step::Discard(tile)) => {
                self.hands[from] = self.hands[from].without(&[tile])?;
                if let Some(winner) = from.others().find(|&seat| self.hands[seat].with(tile).wins()) {
                    self.hands[winner] = self.hands[winner].with(tile);
                    Phase::Won(winner)
                } else if let Some(seat) = from.others().find(|&seat| self.hands[seat].of(tile) >= 2) {
                    // Only three other copies exist, so no second seat can claim.
                    Phase::Claim { seat, from, tile }
                } else {
                    Phase::Draw(from.next())
                }
            }
            (Phase::Claim { from, .. }, Step::Pass) => Phase::Draw(from.next()),
            (Phase::Claim { seat, tile, .. }, Step::Pong) => {
                self.hands[seat] = self.hands[seat].without(&[tile; 2])?;
                Phase::Discard(seat)
            }
            (Phase::Claim { seat, tile, .. }, Step::Kong) => {
                self.hands[seat] = self.hands[seat].without(&[tile; 3])?;
                Phase::Draw(seat)
            }
            _ => return None,
        };
        Some(self)
    }

    /// The verdict under best play.
    pub fn solve(&self, context: &mut Context<'_>) -> Result<Verdict, Stopped> {
        self.best([false; 2], context)
    }

    /// Minimax with alpha-beta pruning. `tie_for` marks a side that can already get a tie by another choice higher up
    /// the tree. Once that side's opponents have a tie here, nothing that they find later changes the verdict of the
    /// whole game.
    fn best(&self, mut tie_for: [bool; 2], context: &mut Context<'_>) -> Result<Verdict, Stopped> {
        context.visit()?;
        let side = match self.mover() {
            Ok(seat) => seat.side(),
            Err(verdict) => return Ok(verdict),
        };
        let mut best = side.other().verdict();
        for next in self.moves().into_iter().filter_map(|step| self.play(step)) {
            match next.best(tie_for, context)? {
                Verdict::Tie => {
                    best = Verdict::Tie;
                    if tie_for[side.other() as usize] {
                        break;
                    }
                    tie_for[side as usize] = true;
                }
                verdict if verdict == side.verdict() => return Ok(verdict),
                _ => {}
            }
        }
        Ok(best)
    }
}
