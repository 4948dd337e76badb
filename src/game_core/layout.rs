//! The white space of a test file.

use xxhash_rust::xxh3::xxh3_64;

use super::{Dice, Game};

/// How a test file is spaced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum InputLayout {
    /// One space between words, and no blank line
    #[default]
    Tidy,
    /// Extra spaces and blank lines, as Sparrow's statement allows
    Loose,
}

impl InputLayout {
    /// The loosest layout that the game's statement allows.
    pub fn loosest(game: &dyn Game) -> Self {
        if game.allows_extra_space() { Self::Loose } else { Self::Tidy }
    }

    /// Appends a sound record. Its extra white space depends on the record alone, so a case keeps its layout when it is
    /// moved to another file, as happens when a failing test is shrunk.
    pub fn write_record(self, game: &dyn Game, record: &[u8], out: &mut Vec<u8>) {
        let start = out.len();
        game.write_record(record, out);
        if self == Self::Tidy {
            return;
        }
        let mut dice = Dice::new(xxh3_64(record), 0, 0);
        let mut sometimes = |one_in: usize, text: &'static str, out: &mut Vec<u8>| {
            if dice.below(one_in) == 0 {
                out.extend_from_slice(text.as_bytes());
            }
        };
        let tidy = out.split_off(start);
        sometimes(2, "\n", out);
        for line in tidy.split_inclusive(|&byte| byte == b'\n') {
            sometimes(8, "\n", out);
            sometimes(16, "  \n\n", out);
            sometimes(6, " ", out);
            sometimes(4, "   ", out);
            for &byte in line {
                match byte {
                    b' ' => sometimes(12, "  ", out),
                    b'\n' => sometimes(4, " ", out),
                    _ => {}
                }
                out.push(byte);
            }
        }
    }

    /// Appends what comes after the records.
    pub fn write_footer(self, game: &dyn Game, out: &mut Vec<u8>) {
        game.write_footer(out);
        out.extend((self == Self::Loose).then_some(b'\n'));
    }

    /// A whole input file of these records.
    pub fn write_input(self, game: &dyn Game, records: &[Vec<u8>]) -> Vec<u8> {
        let mut out = Vec::new();
        game.write_header(records.len() as u64, &mut out);
        records.iter().for_each(|record| self.write_record(game, record, &mut out));
        self.write_footer(game, &mut out);
        out
    }
}
