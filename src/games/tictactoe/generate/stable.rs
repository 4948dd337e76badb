//! The family that gives the same bytes in every release. The random numbers that it takes must not change, and a
//! golden test pins the bytes.

use crate::game_core::Dice;
use crate::games::tictactoe::rules::record_len;

/// Each move goes to any pin that is not full, with equal chance.
pub fn uniform(size: u8, dice: &mut Dice) -> Vec<u8> {
    let mut open: Vec<_> = (1..=size).flat_map(|row| (1..=size).map(move |column| ([row, column], size))).collect();
    let mut record = Vec::with_capacity(record_len(size));
    record.push(size);
    while !open.is_empty() {
        let choice = dice.below(open.len());
        let (pin, room) = &mut open[choice];
        record.extend_from_slice(pin);
        *room -= 1;
        if *room == 0 {
            open.swap_remove(choice);
        }
    }
    record
}
