//! One byte per token.
//!
//! Every token of a valid case is a number under 100, a letter, or a letter and a digit, so it fits a byte. Codes 0 to
//! 99 are the numbers, 100 to 125 the letters, and 130 to 249 the *pairs* `A0` to `L9`. Letter case and leading zeros
//! are not kept. Any other token but Ctrl-Z is [`OTHER`], and its text is looked up only where it matters: in an error,
//! a title or a large case count.

/// The largest number that is its own code.
pub const MAX_NUMBER: u8 = 99;
pub(super) const FIRST_LETTER: u8 = 100;
pub(super) const FIRST_PAIR: u8 = 130;
/// Only this many letters, from `A` on, have codes for their pairs with a digit.
pub(super) const PAIR_LETTERS: u8 = 12;
/// Ctrl-Z, which DOS tools append to a text file.
pub const CTRL_Z: u8 = 254;
/// Any token without a code of its own.
pub const OTHER: u8 = 255;
/// The longest token, in bytes, that is worth reading at all.
pub const MAX_TOKEN_BYTES: usize = 64;

/// The code of a token's text.
pub const fn of(token: &[u8]) -> u8 {
    match *token {
        [] => OTHER,
        [0x1a] => CTRL_Z,
        [digit @ b'0'..=b'9'] => digit - b'0',
        [letter] if letter.is_ascii_alphabetic() => FIRST_LETTER + letter_index(letter),
        [tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => 10 * (tens - b'0') + (ones - b'0'),
        [letter, digit @ b'0'..=b'9'] if letter.is_ascii_alphabetic() && letter_index(letter) < PAIR_LETTERS => {
            FIRST_PAIR + 10 * letter_index(letter) + (digit - b'0')
        }
        [b'0', ref rest @ ..] if token.len() <= MAX_TOKEN_BYTES => match of(rest) {
            number @ 0..=MAX_NUMBER => number,
            _ => OTHER,
        },
        _ => OTHER,
    }
}

const fn letter_index(letter: u8) -> u8 {
    letter.to_ascii_lowercase() - b'a'
}

/// Whether the code stands for a number, which is then the code itself.
pub const fn is_number(code: u8) -> bool {
    code <= MAX_NUMBER
}

/// Whether the code stands for a letter and a digit.
pub const fn is_pair(code: u8) -> bool {
    code >= FIRST_PAIR && code < FIRST_PAIR + 10 * PAIR_LETTERS
}

/// For each code, bytes 0 to 2 hold its text and a space, padded with zeros. Byte 3 is the length without the padding.
static SPELLINGS: [[u8; 4]; 256] = {
    let mut table = [[b'?', b' ', 0, 2]; 256];
    let mut code = 0;
    while code < FIRST_PAIR + 10 * PAIR_LETTERS {
        table[code as usize] = match code {
            0..10 => [b'0' + code, b' ', 0, 2],
            10..FIRST_LETTER => [b'0' + code / 10, b'0' + code % 10, b' ', 3],
            FIRST_LETTER..FIRST_PAIR => [b'A' + (code - FIRST_LETTER), b' ', 0, 2],
            _ => [b'A' + (code - FIRST_PAIR) / 10, b'0' + code % 10, b' ', 3],
        };
        code += 1;
    }
    table
};

/// The text of a token, in upper case.
#[cfg(feature = "tools")]
pub fn name(code: u8) -> &'static str {
    let spelling = &SPELLINGS[usize::from(code)];
    str::from_utf8(&spelling[..usize::from(spelling[3]) - 1]).expect("tokens are spelled in ASCII")
}

/// Appends the tokens as one line, in upper case with single spaces.
pub fn write_line(codes: &[u8], out: &mut Vec<u8>) {
    write_lines::<1>(&[], codes, out);
}

/// Like [`write_line`], for some lines of `WIDTH` tokens each and then the `last` line. `WIDTH` is at least 1.
#[inline]
pub fn write_lines<const WIDTH: usize>(lines: &[[u8; WIDTH]], last: &[u8], out: &mut Vec<u8>) {
    let start = out.len();
    // Each token is copied as its whole entry of four bytes, and the next token overwrites the excess.
    out.resize(start + 3 * (WIDTH * lines.len() + last.len()) + 1, b'\n');
    let text = &mut out[start..];
    let mut end = 0;
    for line in lines {
        end = spell_line(line, text, end);
    }
    end = if last.is_empty() { end + 1 } else { spell_line(last, text, end) };
    text[end - 1] = b'\n';
    out.truncate(start + end);
}

/// Spells a line of at least one token into `text` from `start` on. Returns where the next line starts.
#[inline(always)]
fn spell_line(codes: &[u8], text: &mut [u8], start: usize) -> usize {
    let mut end = start;
    for &code in codes {
        let spelling = u32::from_le_bytes(SPELLINGS[usize::from(code)]);
        text[end..end + 4].copy_from_slice(&spelling.to_le_bytes());
        end += (spelling >> 24) as usize;
    }
    text[end - 1] = b'\n';
    end
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_and_leading_zeros_do_not_matter() {
        assert_eq!(of(b"b7"), of(b"B7"));
        assert_eq!(of(b"0007"), 7);
        for junk in ["100", "0A", "0A1", "A10", "-1", "+1", "1.0", "EE", "M1"] {
            assert_eq!(of(junk.as_bytes()), OTHER, "{junk}");
        }
    }

    #[test]
    fn a_written_line_spells_its_tokens() {
        let mut line = Vec::new();
        write_line(&["0", "64", "e", "c9"].map(|token| of(token.as_bytes())), &mut line);
        assert_eq!(line, b"0 64 E C9\n");
        write_lines(&[[1, 20], [30, 4]], &[], &mut line);
        write_lines(&[[10, 11]], &[12], &mut line);
        assert_eq!(line, b"0 64 E C9\n1 20\n30 4\n\n10 11\n12\n");
    }
}
