//! The AVX2 solver for n = 4.
//!
//! A cell's *time* is the index, from 0, of the move that fills it. There are 64 moves, so the moves on one pin fit a
//! 64-bit mask, whose four set bits are at the times of the pin's four levels. The 16 times of a row of pins then fill
//! one vector, and a line is finished at the latest time of its cells.

use std::arch::x86_64::*;

use super::{Ending, Moves};

/// The indices of a byte shuffle that picks one cell for each of 16 lines from a row of pins. A cell's index is 4 ×
/// column + level. A line may be listed twice.
type Picks = [u8; 16];

/// The ten lines of a 4 × 4 square, as their first cell and their step.
const SQUARE: [(u8, u8); 10] = [(0, 1), (4, 1), (8, 1), (12, 1), (0, 4), (1, 4), (2, 4), (3, 4), (0, 5), (3, 3)];

/// Each line's k-th cell, for lines that stay in one row of pins.
const WITHIN: [Picks; 4] = square_picks(false, 0);
/// Each line's cell in row k, for the 20 diagonals that cross the rows: a square's lines, forwards and backwards.
const CROSSING: [[Picks; 4]; 2] = [square_picks(true, 0), square_picks(true, 16)];

/// The picks of each of the four cells of 16 lines. The lines are those of [`SQUARE`], repeated as needed, less the
/// first `skip`. With `both_ways`, every second repeat runs backwards.
const fn square_picks(both_ways: bool, skip: usize) -> [Picks; 4] {
    let mut picks = [[0; 16]; 4];
    let mut at = 0;
    while at < 64 {
        let cell = at / 16;
        let line = skip + at % 16;
        let (first, step) = SQUARE[line % 10];
        let is_backwards = both_ways && line / 10 % 2 == 1;
        picks[cell][at % 16] = first + step * if is_backwards { 3 - cell } else { cell } as u8;
        at += 1;
    }
    picks
}

/// Whether this processor can run [`solve`].
#[inline]
pub(super) fn is_supported() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1")
}

/// Replays a game, and says how it ends.
#[target_feature(enable = "avx2,bmi1")]
pub(super) fn solve(moves: &Moves) -> Ending {
    let pairs: [__m256i; 4] = bytemuck::cast(*moves);
    let masks = |numbers: [__m256i; 4]| {
        let pack =
            |at: usize| _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi16(numbers[at], numbers[at + 1]));
        let (early, late) = (pack(0), pack(2));
        let equal =
            |half, number| u64::from(_mm256_movemask_epi8(_mm256_cmpeq_epi8(half, _mm256_set1_epi8(number))) as u32);
        let moves_with = |number| equal(early, number) | equal(late, number) << 32;
        [moves_with(1), moves_with(2), moves_with(3), moves_with(4)]
    };
    let (first, second) =
        (|at| _mm256_and_si256(pairs[at], _mm256_set1_epi16(0xff)), |at| _mm256_srli_epi16::<8>(pairs[at]));
    let rows = masks([first(0_usize), first(1), first(2), first(3)]);
    let columns = masks([second(0_usize), second(1), second(2), second(3)]);

    let mut times = [[0_u8; 16]; 4];
    for (row, times) in rows.iter().zip(&mut times) {
        for (column, levels) in columns.iter().zip(times.as_chunks_mut::<4>().0) {
            let mut on_pin = row & column;
            for time in levels {
                *time = on_pin.trailing_zeros() as u8;
                on_pin &= on_pin.wrapping_sub(1);
            }
        }
    }
    // Keeps the compiler from building the vectors a byte at a time, which is slower than a trip through memory.
    let times: &[[u8; 16]; 4] = std::hint::black_box(&times);

    // The low half of each vector is for White and the high half for Blue. The top bit marks the other player's balls.
    let in_both_halves = |bytes: &[u8; 16]| _mm256_broadcastsi128_si256(bytemuck::cast(*bytes));
    let flip = _mm256_set_m128i(_mm_set1_epi8(1), _mm_setzero_si128());
    let marked = |row: usize| {
        let times = in_both_halves(&times[row]);
        let is_other = _mm256_xor_si256(_mm256_and_si256(times, _mm256_set1_epi8(1)), flip);
        _mm256_or_si256(times, _mm256_slli_epi16::<7>(is_other))
    };
    let rows = [marked(0), marked(1), marked(2), marked(3)];
    let latest = |[a, b, c, d]: [__m256i; 4]| _mm256_max_epu8(_mm256_max_epu8(a, b), _mm256_max_epu8(c, d));
    let finish = |cells: [__m256i; 4], picks: &[Picks; 4]| {
        let pick = |at: usize| _mm256_shuffle_epi8(cells[at], in_both_halves(&picks[at]));
        latest([pick(0), pick(1), pick(2), pick(3)])
    };
    // A missing ball has time 64. If no cell has that time, the 16 pins account for all 64 moves, four each.
    let any = _mm256_or_si256(_mm256_or_si256(rows[0], rows[1]), _mm256_or_si256(rows[2], rows[3]));
    if _mm256_testz_si256(any, _mm256_set1_epi8(64)) == 0 {
        return Ending::Illegal;
    }
    // The same cell of all four rows makes a line too, and needs no shuffle.
    let mut soonest = latest(rows);
    for picks in &CROSSING {
        soonest = _mm256_min_epu8(soonest, finish(rows, picks));
    }
    for row in rows {
        soonest = _mm256_min_epu8(soonest, finish([row; 4], &WITHIN));
    }
    earliest_ending(soonest)
}

/// Takes the times, from 0, at which 32 lines are completed. The earliest wins, and if all are 64 or more the game is a
/// draw.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn earliest_ending(times: __m256i) -> Ending {
    let bytes = _mm_min_epu8(_mm256_castsi256_si128(times), _mm256_extracti128_si256::<1>(times));
    let time = _mm_cvtsi128_si32(_mm_minpos_epu16(_mm_min_epu8(bytes, _mm_srli_epi16::<8>(bytes)))) as u32 & 0xff;
    if time < 64 { Ending::WonOn(time + 1) } else { Ending::Draw }
}
