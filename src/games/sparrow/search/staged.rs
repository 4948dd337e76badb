//! Solves deals with short walls, of up to [`FIRST_HORIZON`] tiles, a group at a time.
//!
//! Most shuffled deals are settled by the test in [`bound`], which also defines a seat's *reach* and a *hopeful* seat.
//! Taken one at a time, the deals cost mispredicted branches, and stalls while the table of [`waits()`] is read. Here a
//! whole group passes each stage before the next stage starts. The stages read and screen the deals, look up the waits
//! of the hopeful seats' reaches, and search the deals that are still undecided. The first two hardly branch on the
//! tiles.

use super::deepen::FIRST_HORIZON;
use super::shortcuts::bound;
use super::solve::{verdict_of, winner_on_short_wall};
use super::tree::SearchRoot;
use super::waits::waits;
use crate::game_core::{Answer, Context, Verdict};
use crate::games::sparrow::rules::{BySeat, DEALT, Hand, Seat, Tile, count_hands};

/// The number of deals in a group. A subset of a group is a mask with one bit for each deal.
const GROUP: usize = u64::BITS as usize;
/// The waits of a deal's reaches are computed if at most this many of its seats are hopeful.
const MAX_HOPEFUL: usize = 2;

/// A deal, and what is known about it so far.
#[derive(Clone, Copy)]
struct ShortDeal {
    hands: BySeat<Hand>,
    wall: [Tile; FIRST_HORIZON],
    wall_len: u8,
    /// As in [`bound::Screening`].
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

    /// Reads and screens the record at the start of `codes`, and writes the reaches of its first hopeful seats. Returns
    /// `None` unless the record is whole, obeys the rules and has a short wall.
    #[inline(always)]
    fn read(&mut self, codes: &[u8], reaches: &mut [Hand]) -> Option<()> {
        let (dealt, rest) = codes.split_first_chunk::<DEALT>()?;
        let (&wall_len, rest) = rest.split_first()?;
        self.wall_len = wall_len;
        // The usual length has an arm of its own, in which it is a constant, so that the loops over its wall are
        // unrolled.
        match usize::from(wall_len) {
            FIRST_HORIZON => self.read_tiles(dealt, rest.get(..FIRST_HORIZON)?, reaches),
            len @ ..FIRST_HORIZON => self.read_tiles(dealt, rest.get(..len)?, reaches),
            _ => None,
        }
    }

    #[inline(always)]
    fn read_tiles(&mut self, dealt: &[u8; DEALT], wall: &[u8], reaches: &mut [Hand]) -> Option<()> {
        let mut all = count_hands(dealt, &mut self.hands.0)?;
        let mut illegal = 0;
        for (tile, &code) in self.wall.iter_mut().zip(wall) {
            *tile = Tile::from_code_or_blank(code);
            illegal |= (all.at_least(4) | Tile::BLANK.bit()) & tile.bit();
            all = all.plus(tile.bit());
        }
        (illegal == 0).then_some(())?;
        // The screening is borrowed and not copied. A copy would have to wait for the small writes that have just made
        // it.
        let screening = &bound::screen(&self.hands, &self.wall[..wall.len()]);
        (self.hopeful, self.shifted) = (screening.hopeful, screening.shifted);
        let mut seats = screening.hopeful;
        for reach in reaches {
            *reach = screening.reach_of(seats.trailing_zeros());
            seats &= seats.wrapping_sub(1);
        }
        Some(())
    }
}

/// Appends the answers of the records at the start of `codes`, and returns the number of their tokens. It stops before
/// a record that is cut short, breaks the rules or has a long wall, or whose search the context ends.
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
    // The reaches whose waits will be looked up, and the deal and the seat of each.
    let mut reaches = [Hand::EMPTY; MAX_HOPEFUL * GROUP];
    let mut owners = [(0_u8, 0_u8); MAX_HOPEFUL * GROUP];
    let mut at = 0;
    loop {
        let mut count = 0;
        let mut reach_count = 0;
        let mut undecided = 0_u64;
        while let Some(deal) = deals.get_mut(count)
            && deal.read(&codes[at..], &mut reaches[reach_count..reach_count + MAX_HOPEFUL]).is_some()
        {
            undecided |= u64::from(deal.hopeful | deal.shifted != 0) << count;
            // Both slots are always written, to avoid a branch. `reach_count` then moves past the slots that hold a
            // hopeful seat, or past none if the deal has too many such seats.
            let mut seats = deal.hopeful;
            for owner in &mut owners[reach_count..reach_count + MAX_HOPEFUL] {
                *owner = (count as u8, seats.trailing_zeros() as u8 % 4);
                seats &= seats.wrapping_sub(1);
            }
            reach_count += std::hint::select_unpredictable(seats == 0, deal.hopeful.count_ones() as usize, 0);
            starts[count] = at;
            at += DEALT + 1 + usize::from(deal.wall_len);
            count += 1;
        }

        for (reach, &(index, seat)) in reaches[..reach_count].iter().zip(&owners) {
            let deal = &mut deals[usize::from(index)];
            deal.hopeful &= !(u8::from(waits(reach, 3) == 0) << seat);
            undecided &= !(u64::from(deal.hopeful | deal.shifted == 0) << index);
        }

        let first = answers.len();
        let tie = |deal: &ShortDeal| Answer { verdict: Verdict::Tie, extent: deal.wall_len, winning_move: None };
        answers.extend(deals[..count].iter().map(tie));
        while undecided != 0 {
            let index = undecided.trailing_zeros() as usize;
            undecided &= undecided - 1;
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
