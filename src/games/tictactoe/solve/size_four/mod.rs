//! Vector solvers for n = 4, the size at which the game is played. The general replay is their scalar twin.

mod avx2;
mod avx512;

/// The numbers of a game's 64 moves.
pub(super) type Moves = [u8; 128];

/// The move, from 1, that completes the first line. The outer `None` is a game that is not legal.
type Solver = unsafe fn(&Moves) -> Option<Option<u32>>;

/// The solvers that this processor can run, fastest first.
#[inline]
fn supported() -> impl Iterator<Item = Solver> {
    let avx512 = avx512::is_supported().then_some(avx512::winning_move as Solver);
    avx512.into_iter().chain(avx2::is_supported().then_some(avx2::winning_move as Solver))
}

/// What a [`Solver`] finds, if the record has n = 4 and this processor has one.
#[inline]
pub(super) fn solve(record: &[u8]) -> Option<Option<Option<u32>>> {
    let moves = record.strip_prefix(&[4])?.try_into().ok()?;
    // SAFETY: the processor has the features that the solver is compiled for.
    supported().next().map(|solver| unsafe { solver(moves) })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::games::tictactoe::solve::replay::solve_scalar;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(10_000))]

        #[test]
        fn vector_and_scalar_agree(
            pins in Just((0..64).map(|ball| [1 + ball % 4, 1 + ball / 16]).collect::<Vec<[u8; 2]>>()).prop_shuffle(),
            damage in prop::option::weighted(0.2, (1..129_usize, prop_oneof![0..6_u8, any::<u8>()])),
        ) {
            let mut record = [&[4], pins.as_flattened()].concat();
            if let Some((at, number)) = damage {
                record[at] = number;
            }
            let expected = solve_scalar(&record, true).map(|(_, winning_move)| winning_move);
            for solver in supported() {
                // SAFETY: the processor has the features that the solver is compiled for.
                prop_assert_eq!(unsafe { solver(record[1..].try_into().unwrap()) }, expected);
            }
        }
    }
}
