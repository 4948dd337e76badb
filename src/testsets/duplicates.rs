//! Finding repeated cases in a set of any size, by fingerprints (128-bit hashes) that are kept in temporary files.

use std::collections::HashMap;
use std::io::{self, Read};

use crate::results::Listed;
use crate::storage::Spill;

/// Fingerprints are divided among this many piles, and only one pile is in memory at a time.
const PILES: usize = 128;

/// An input's index among the inputs, and a case's number in that input.
pub type CaseId = (usize, u64);

/// The piles, with an entry of two `u128`s for every case so far: the fingerprint, and `input index << 64 | case
/// number`.
pub struct Fingerprints(Vec<Spill<{ 32 << 10 }>>);

impl Default for Fingerprints {
    fn default() -> Self {
        Self(std::iter::repeat_with(Spill::default).take(PILES).collect())
    }
}

impl Fingerprints {
    /// Adds the next case.
    pub fn push(&mut self, fingerprint: u128, (file, case): CaseId) -> io::Result<()> {
        let entry = [fingerprint, (file as u128) << 64 | u128::from(case)];
        self.0[fingerprint as usize % PILES].push(bytemuck::bytes_of(&entry))
    }

    /// Counts the repeated cases, and lists the first few, each with its first occurrence. `stop` is called before each
    /// pile, and ends the work if it returns true.
    pub fn duplicates(self, stop: impl Fn() -> bool) -> io::Result<Listed<(CaseId, CaseId)>> {
        let mut found = Listed::default();
        for pile in self.0.into_iter().take_while(|_| !stop()) {
            let (mut entries, mut entry) = (pile.whole(), [0_u128; 2]);
            let mut firsts = HashMap::new();
            let mut repeats = Listed::default();
            for _ in 0..pile.len() / size_of_val(&entry) as u64 {
                entries.read_exact(bytemuck::bytes_of_mut(&mut entry))?;
                let id = ((entry[1] >> 64) as usize, entry[1] as u64);
                firsts.entry(entry[0]).and_modify(|first| repeats.push((id, *first))).or_insert(id);
            }
            found.count += repeats.count;
            found.first.append(&mut repeats.first);
        }
        found.first.sort_unstable();
        found.first.truncate(Listed::<()>::FEW);
        Ok(found)
    }
}
