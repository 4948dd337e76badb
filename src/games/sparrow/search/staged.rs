//! Solves deals with short walls a group at a time.
//!
//! Most shuffled deals are settled by the test in [`bound`]. Taken one at a time, they cost mispredicted branches and
//! waits for the table. Here a whole group passes each stage before the next stage starts, and the first two stages
//! hardly branch on the tiles.

use super::shortcuts::bound::{self, Screening};
use super::solve::{FIRST_HORIZON, verdict_of, winner_on_short_wall};
use super::tree::SearchRoot;
use super::waits::waits;
use crate::game_core::{Answer, Context, Verdict};
use crate::games::sparrow::rules::{BySeat, DEALT, Hand, Seat, Tile, count_hands};

/// The deals in a group. A set of them is a mask with one bit for each.
const GROUP: usize = u64::BITS as usize;
/// The waits of a deal's reaches are computed if at most this many of its seats are hopeful.
const CLOSER_LOOKS: usize = 2;

/// A deal, and what is known about it so far.
#[derive(Clone, Copy)]
struct ShortDeal {
    hands: BySeat<Hand>,
    wall: [Tile; FIRST_HORIZON],
    wall_len: u8,
    /// As in [`Screening`].
    hopeful: u8,
    shifted: u8,
}

impl ShortDeal {
    const EMPTY: Self = Self {
        hands: BySeat([Hand::EMPTY; 4]),
        wall: [Tile::BLANK; FIRST_HORIZON],
        wall_len: 0,
        hopeful: 0,
        shifted: 0,
    };

    /// Reads the record at the start of `codes`. Returns `None` unless it is whole and sound, and has a short wall.
    #[inline(always)]
    fn read(&mut self, codes: &[u8]) -> Option<Screening> {
        let (dealt, rest) = codes.split_first_chunk::<DEALT>()?;
        let (&wall_len, rest) = rest.split_first()?;
        self.wall_len = wall_len;
        // The usual length is a constant, so that the loops over its wall are unrolled.
        match usize::from(wall_len) {
            FIRST_HORIZON => self.read_tiles(dealt, rest.get(..FIRST_HORIZON)?),
            len @ ..FIRST_HORIZON => self.read_tiles(dealt, rest.get(..len)?),
            _ => None,
        }
    }

    #[inline(always)]
    fn read_tiles(&mut self, dealt: &[u8; DEALT], wall: &[u8]) -> Option<Screening> {
        let mut all = count_hands(dealt, &mut self.hands.0)?;
        let mut refused = 0;
        for (tile, &code) in self.wall.iter_mut().zip(wall) {
            *tile = Tile::from_code_or_blank(code);
            refused |= (all.at_least(4) | Tile::BLANK.bit()) & tile.bit();
            all = all.plus(tile.bit());
        }
        (refused == 0).then_some(())?;
        Some(bound::screen(&self.hands, &self.wall[..wall.len()]))
    }
}

/// Appends the answers of the records at the start of `codes`, and returns the number of their tokens. It stops before a
/// record that is cut short, is not sound or has a long wall, or whose search the context ends.
pub fn solve_many(codes: &[u8], context: &mut Context<'_>, answers: &mut Vec<Answer>) -> usize {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_avx2(codes: &[u8], context: &mut Context<'_>, answers: &mut Vec<Answer>) -> usize {
            solve_groups(codes, context, answers)
        }
        // SAFETY: the processor has the features that the function is compiled for.
        return unsafe { with_avx2(codes, context, answers) };
    }
    solve_groups(codes, context, answers)
}

#[inline(always)]
fn solve_groups(codes: &[u8], context: &mut Context<'_>, answers: &mut Vec<Answer>) -> usize {
    let mut deals = [ShortDeal::EMPTY; GROUP];
    let mut starts = [0; GROUP];
    // The reaches that get a closer look, and the deal and the seat of each.
    let mut reaches = [Hand::EMPTY; CLOSER_LOOKS * GROUP];
    let mut owners = [(0_u8, 0_u8); CLOSER_LOOKS * GROUP];
    let mut at = 0;
    loop {
        let mut count = 0;
        let mut looks = 0;
        let mut open = 0_u64;
        while let Some(deal) = deals.get_mut(count)
            && let Some(screening) = deal.read(&codes[at..])
        {
            deal.hopeful = screening.hopeful;
            deal.shifted = screening.shifted;
            open |= u64::from(deal.hopeful | deal.shifted != 0) << count;
            // Both places are always written, and only those that hold a hopeful seat are kept.
            let mut seats = deal.hopeful;
            for place in looks..looks + CLOSER_LOOKS {
                let seat = seats.trailing_zeros() % 4;
                reaches[place] = screening.reach_of(seat);
                owners[place] = (count as u8, seat as u8);
                seats &= seats.wrapping_sub(1);
            }
            looks += std::hint::select_unpredictable(seats == 0, deal.hopeful.count_ones() as usize, 0);
            starts[count] = at;
            at += DEALT + 1 + usize::from(deal.wall_len);
            count += 1;
        }

        for (reach, &(index, seat)) in reaches[..looks].iter().zip(&owners) {
            let deal = &mut deals[usize::from(index)];
            deal.hopeful &= !(u8::from(waits(reach, 3) == 0) << seat);
            open &= !(u64::from(deal.hopeful | deal.shifted == 0) << index);
        }

        let first = answers.len();
        let tie = |deal: &ShortDeal| Answer { verdict: Verdict::Tie, extent: deal.wall_len, winning_move: None };
        answers.extend(deals[..count].iter().map(tie));
        while open != 0 {
            let index = open.trailing_zeros() as usize;
            open &= open - 1;
            let deal = &deals[index];
            let start = SearchRoot { hands: &deal.hands, seat: Seat::FIRST, is_deal: true };
            let attackers = bound::sides_of(deal.hopeful | deal.shifted);
            let Ok(winner) = winner_on_short_wall(&start, &deal.wall[..deal.wall_len.into()], attackers, context)
            else {
                answers.truncate(first + index);
                return starts[index];
            };
            answers[first + index].verdict = verdict_of(winner);
        }
        if count < GROUP {
            return at;
        }
    }
}
