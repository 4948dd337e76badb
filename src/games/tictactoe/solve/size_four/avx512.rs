//! The AVX-512 solver for n = 4. It works as the [AVX2 one](super::avx2) does, with all 64 cells in one vector.

use std::arch::x86_64::*;

use super::{Ending, Moves};

/// The index of a cell in the vector of times. Each lane of eight bytes holds two pins, one from each half of the grid.
const fn place(row: isize, column: isize, level: isize) -> u8 {
    (32 * (row % 2) + 8 * column + 4 * (row / 2) + level) as u8
}

/// The k-th cell of each of the 76 lines, in two vectors. Spare bytes repeat a line.
const PICKS: [[[u8; 64]; 4]; 2] = {
    let mut picks = [[[0; 64]; 4]; 2];
    let mut line = 0;
    let mut candidate = 0_isize;
    while line < 128 {
        // Try each cell with each of the 13 directions. The cell starts a line if three steps stay inside the cube.
        let (cell, direction) = (candidate % 64, 14 + candidate / 64 % 13);
        let (row, column, level) = (cell / 16, cell / 4 % 4, cell % 4);
        let (down, across, up) = (direction / 9 - 1, direction / 3 % 3 - 1, direction % 3 - 1);
        if ((row + 3 * down) | (column + 3 * across) | (level + 3 * up)) & !3 == 0 {
            let mut k = 0;
            while k < 4 {
                picks[line / 64][k as usize][line % 64] = place(row + k * down, column + k * across, level + k * up);
                k += 1;
            }
            line += 1;
        }
        candidate += 1;
    }
    picks
};

/// The index of each move's first number in [`Moves`].
const EVEN: [u8; 64] = {
    let mut indices = [0; 64];
    let mut at = 0;
    while at < 64 {
        indices[at] = 2 * at as u8;
        at += 1;
    }
    indices
};

/// Whether this processor can run [`solve`].
#[inline]
pub(super) fn is_supported() -> bool {
    is_x86_feature_detected!("avx512vbmi") && is_x86_feature_detected!("avx512vpopcntdq")
}

/// Replays a game, and says how it ends.
#[target_feature(enable = "avx512vbmi,avx512vpopcntdq")]
pub(super) fn solve(moves: &Moves) -> Ending {
    let splat = |byte: i8| _mm512_set1_epi8(byte);
    let [early, late]: [__m512i; 2] = bytemuck::cast(*moves);
    let masks = |indices: __m512i| {
        let numbers = _mm512_permutex2var_epi8(early, indices, late);
        let moves_with = |number| _mm512_cmpeq_epi8_mask(numbers, splat(number)) as i64;
        [moves_with(1), moves_with(2), moves_with(3), moves_with(4)]
    };
    let even = bytemuck::cast(EVEN);
    let rows = masks(even);
    let [a, b, c, d] = masks(_mm512_add_epi8(even, splat(1)));
    let columns = _mm512_setr_epi64(a, b, c, d, a, b, c, d);

    let mut times = _mm512_setzero_si512();
    for half in 0..2 {
        let two_rows = _mm512_mask_set1_epi64(_mm512_set1_epi64(rows[2 * half]), 0xf0, rows[2 * half + 1]);
        let mut on_pins = _mm512_and_si512(two_rows, columns);
        for level in 0..4 {
            let less_one = _mm512_add_epi64(on_pins, splat(-1));
            let time = _mm512_popcnt_epi64(_mm512_andnot_si512(on_pins, less_one));
            times = _mm512_or_si512(times, _mm512_sllv_epi64(time, _mm512_set1_epi64(32 * half as i64 + 8 * level)));
            on_pins = _mm512_and_si512(on_pins, less_one);
        }
    }
    // A missing ball has time 64. If no cell has that time, the 16 pins account for all 64 moves, four each.
    if _mm512_test_epi8_mask(times, splat(64)) != 0 {
        return Ending::Illegal;
    }

    let mut soonest = splat(-1);
    for picks in &PICKS {
        let pick = |k: usize| _mm512_permutexvar_epi8(bytemuck::cast(picks[k]), times);
        let [a, b, c, d] = [pick(0), pick(1), pick(2), pick(3)];
        // The lowest bit of a time is its player.
        let differences =
            _mm512_or_si512(_mm512_or_si512(_mm512_xor_si512(a, b), _mm512_xor_si512(a, c)), _mm512_xor_si512(a, d));
        let finish = _mm512_max_epu8(_mm512_max_epu8(a, b), _mm512_max_epu8(c, d));
        soonest = _mm512_mask_min_epu8(soonest, _mm512_testn_epi8_mask(differences, splat(1)), soonest, finish);
    }
    super::avx2::earliest_ending(_mm256_min_epu8(
        _mm512_castsi512_si256(soonest),
        _mm512_extracti64x4_epi64::<1>(soonest),
    ))
}
