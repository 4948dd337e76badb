//! Vector solvers for n = 4, the size of the usual board game. [`solve_scalar`](super::replay::solve_scalar) gives the
//! same results on any processor.

mod avx2;
mod avx512;

/// The row and the column of each of a game's 64 moves.
pub(super) type Moves = [u8; 128];

/// How a game ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    /// The moves do not fill every pin exactly.
    Illegal,
    /// Nobody completes a line.
    Draw,
    /// This move, counted from 1, completes the first line.
    WonOn(u32),
}

/// A solver that may be called only on a processor with the features that it is compiled for.
type VectorSolver = unsafe fn(&Moves) -> Ending;

/// The solvers that this processor can run, fastest first.
#[inline]
fn supported() -> impl Iterator<Item = VectorSolver> {
    let avx512 = avx512::is_supported().then_some(avx512::solve as VectorSolver);
    avx512.into_iter().chain(avx2::is_supported().then_some(avx2::solve as VectorSolver))
}

/// How the game ends. Returns `None` if the record is not 64 moves with n = 4, or if this processor can run no vector
/// solver.
#[inline]
pub(super) fn solve(record: &[u8]) -> Option<Ending> {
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
    let expected = solve_scalar(&record, true).map_or(Ending::Illegal, |(_, winning_move)| winning_move.map_or(Ending::Draw, Ending::WonOn));
                for solver in supported() {
                    // SAFETY: the processor has the features that the solver is compiled for.
                    prop_assert_eq!(unsafe { solver(record[1..].try_into().unwrap()) }, expected);
                }
            }
        }
}
