//! The tic-tac-toe solvers against a brute-force count.

use proptest::prelude::*;

use super::support::*;
use crate::Verdict;
use crate::game_core::Family::{Killer, Uniform};
use crate::game_core::{Context, Method};

/// After each move, counts the mover's balls through the new one in each direction.
fn brute_force(record: &[u8]) -> (Verdict, Option<u32>) {
    let size = i32::from(record[0]);
    let mut balls = std::collections::HashMap::new();
    for (number, pin) in (1_u32..).zip(record[1..].chunks(2)) {
        let row = i32::from(pin[0]);
        let column = i32::from(pin[1]);
        let level = (1..).find(|&level| !balls.contains_key(&(row, column, level))).unwrap();
        balls.insert((row, column, level), number % 2);
        for (down, across, up) in (0..13).map(|digits| (digits / 9 - 1, digits / 3 % 3 - 1, digits % 3 - 1)) {
            let is_movers_ball = |step: &i32| {
                balls.get(&(row + step * down, column + step * across, level + step * up)) == Some(&(number % 2))
            };
            if 1 + (1..).take_while(is_movers_ball).count() + (1..).map(|step| -step).take_while(is_movers_ball).count()
                == size as usize
            {
                return (if number % 2 == 1 { Verdict::White } else { Verdict::Blue }, Some(number));
            }
        }
    }
    (Verdict::Draw, None)
}

fn check(record: &[u8]) -> Result<(), TestCaseError> {
    let expected = brute_force(record);
    for method in [Method::Fast, Method::Reference] {
        let answer = cube().solve(record, &mut Context { method, details: true, ..Context::default() }).unwrap();
        prop_assert_eq!((answer.verdict, answer.winning_move.map(u32::from)), expected);
    }
    prop_assert_eq!(cube().solve(record, &mut Context::default()).unwrap().verdict, expected.0);
    Ok(())
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn small_cubes_agree_with_brute_force(record in records(cube(), &[Uniform, Killer], 1..=7)) {
        check(&record)?;
    }

    #[test]
    fn any_changed_number_is_a_fault(record in records(cube(), &[Uniform], 1..=6), at: prop::sample::Index, by in 1..=255u8) {
        let mut record = record;
        let at = 1 + at.index(record.len() - 1);
        record[at] = record[at].wrapping_add(by);
        prop_assert!(!cube().is_sound(&record) && cube().solve(&record, &mut Context::default()).is_none());
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn large_cubes_agree_with_brute_force(record in records(cube(), &[Killer], 8..=34)) {
        check(&record)?;
    }
}
