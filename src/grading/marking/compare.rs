//! Reading an output as a list of answers, so that one wrong answer never shifts the rest.

use std::io::Read;
use std::ops::Range;

use bstr::ByteSlice;

use crate::game::{Game, Verdict};
use crate::input::{decoded, printable};

/// A wrong answer is shown up to this many bytes.
const SHOWN_BYTES: usize = 60;

/// One answer of a submission.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Got {
    /// A verdict, written as the judge wants it.
    Verdict(Verdict),
    /// Anything else, escaped and cut short.
    Text(Box<str>),
    /// The output ended before this case.
    Nothing,
}

impl Got {
    /// What reports show.
    pub fn text(&self) -> &str {
        match self {
            Self::Verdict(verdict) => verdict.phrase(),
            Self::Text(text) => text,
            Self::Nothing => "(nothing)",
        }
    }

    fn other(text: &[u8]) -> Self {
        let more = if text.len() > SHOWN_BYTES { "..." } else { "" };
        Self::Text((printable(&text[..text.len().min(SHOWN_BYTES)]) + more).into())
    }
}

/// Exactly `count` answers. Any surplus spoils the last.
pub fn read_answers(game: &dyn Game, output: &[u8], count: usize, exact: bool) -> Vec<Got> {
    let mut answers = if exact { by_bytes(game, output, count) } else { by_words(game, output, count) };
    if count > 0 && answers.len() > count {
        answers[count - 1] =
            Got::Text(format!("{}, then surplus: {}", answers[count - 1].text(), answers[count].text()).into());
    }
    answers.resize(count, Got::Nothing);
    answers
}

/// If an output would be right but for lines that hold no answer, such as debugging output: how many those are, and the
/// first.
pub fn stray_lines(game: &dyn Game, expected: &[Verdict], output: &[u8]) -> Option<(u64, Got)> {
    let right = game.write_answers(expected);
    let mut right = right.lines().filter(|line| !line.is_empty()).peekable();
    let is_phrase =
        |line: &[u8]| game.verdicts().iter().any(|verdict| line.fields().eq(verdict.phrase().as_bytes().fields()));
    let (mut count, mut first) = (0, None);
    for line in output.lines().filter(|line| !line.trim().is_empty()) {
        if right.next_if(|next| next.fields().eq(line.fields())).is_none() {
            if is_phrase(line) {
                return None;
            }
            count += 1;
            first.get_or_insert_with(|| Got::other(line.trim()));
        }
    }
    first.filter(|_| right.peek().is_none()).map(|first| (count, first))
}

fn written(game: &dyn Game, case: usize, phrase: &str) -> Vec<u8> {
    let mut text = Vec::new();
    game.write_answer(case as u64, phrase, &mut text);
    text
}

fn by_bytes(game: &dyn Game, output: &[u8], count: usize) -> Vec<Got> {
    let lines_each = written(game, 1, "").lines().count();
    let lines: Vec<_> = output.lines_with_terminator().take((count + 1) * lines_each).collect();
    let answer = |(case, lines): (usize, &[&[u8]])| {
        let text = lines.concat();
        let verdict = game.verdicts().iter().copied().find(|verdict| written(game, case, verdict.phrase()) == text);
        verdict.map_or_else(|| Got::other(&text), Got::Verdict)
    };
    (1..).zip(lines.chunks(lines_each)).map(answer).collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// What comes before a verdict, such as `Instancia 3`.
    Header,
    Phrase,
    Other,
}

/// Some consecutive words.
#[derive(Clone)]
struct Piece {
    kind: Kind,
    words: Range<usize>,
}

/// The words of an output, and the line that each is on.
struct Words<'a> {
    words: Vec<&'a [u8]>,
    lines: Vec<usize>,
}

fn by_words(game: &dyn Game, output: &[u8], count: usize) -> Vec<Got> {
    let mut text = Vec::new();
    decoded(output).read_to_end(&mut text).expect("reading from memory cannot fail");
    // More lines, or words on a line, than this cannot change any answer that is asked for.
    let most = 4 * count + SHOWN_BYTES;
    let lines = text.split(|byte| matches!(byte, b'\n' | b'\r')).filter(|line| !line.trim().is_empty()).take(most);
    let (lines, words) =
        lines.enumerate().flat_map(|(number, line)| line.fields().take(most).map(move |word| (number, word))).unzip();
    let output = Words { words, lines };

    let header = written(game, 1, "");
    let header: Vec<_> = header.fields().collect();
    let answers = output.answers(&output.pieces(game, &header), header.first().copied(), count);
    let answer = |(case, words): (usize, Range<usize>)| {
        let words = &output.words[words];
        if words.is_empty() {
            return Got::Nothing;
        }
        let verdict = game
            .verdicts()
            .iter()
            .copied()
            .find(|verdict| written(game, case, verdict.phrase()).fields().eq(words.iter().copied()));
        verdict.map_or_else(|| Got::other(&words.join(&b' ')), Got::Verdict)
    };
    (1..=count + 1).zip(answers).map(answer).collect()
}

impl Words<'_> {
    /// Headers, verdict phrases, and the runs of other words within a line.
    fn pieces(&self, game: &dyn Game, header: &[&[u8]]) -> Vec<Piece> {
        let phrases: Vec<Vec<&[u8]>> =
            game.verdicts().iter().map(|verdict| verdict.phrase().as_bytes().fields().collect()).collect();
        let mut pieces: Vec<Piece> = Vec::new();
        let mut at = 0;
        while let Some(word) = self.words.get(at) {
            let (kind, len) = match phrases.iter().find(|phrase| self.words[at..].starts_with(phrase)) {
                Some(phrase) => (Kind::Phrase, phrase.len()),
                None if header.first().is_some_and(|first| first.eq_ignore_ascii_case(word)) => {
                    let is_number = |word: &&&[u8]| word.iter().any(u8::is_ascii_digit);
                    (Kind::Header, 1 + self.words[at + 1..].iter().take(header.len() - 1).take_while(is_number).count())
                }
                None => (Kind::Other, 1),
            };
            match pieces.last_mut() {
                Some(last) if kind == Kind::Other && last.kind == kind && self.lines[at - 1] == self.lines[at] => {
                    last.words.end += 1
                }
                _ => pieces.push(Piece { kind, words: at..at + len }),
            }
            at += len;
        }
        pieces
    }

    /// The words of each answer, by the first way of grouping `pieces` that gives `count` answers. So `tie x` is two
    /// answers only if that gives every case its own. `header` is the word that opens an answer, if the game has one.
    fn answers(&self, pieces: &[Piece], header: Option<&[u8]>, count: usize) -> Vec<Range<usize>> {
        let by_piece = join_headers(pieces, header.is_some());
        if by_piece.len() == count {
            return by_piece;
        }
        let by_phrase = join_headers(&self.one_per_line(pieces, 1), header.is_some());
        if by_phrase.len() == count {
            return by_phrase;
        }
        if let Some(header) = header {
            return self.place_by_header(by_phrase, header, count);
        }
        let by_line = join_headers(&self.one_per_line(pieces, usize::MAX), false);
        if by_line.len() == count { by_line } else { by_phrase }
    }

    /// Makes one piece of a line that has other words around at most so many `phrases`, such as `Case 1: tie`.
    fn one_per_line(&self, pieces: &[Piece], phrases: usize) -> Vec<Piece> {
        let lines = pieces.chunk_by(|first, second| self.lines[first.words.end - 1] == self.lines[second.words.start]);
        let merge = |line: &[Piece]| {
            let count = |kind: Kind| line.iter().filter(|piece| piece.kind == kind).count();
            if count(Kind::Other) == 0 || count(Kind::Phrase) > phrases || count(Kind::Header) > 1 {
                return line.to_vec();
            }
            let kind = if count(Kind::Header) > count(Kind::Phrase) { Kind::Header } else { Kind::Other };
            vec![Piece { kind, words: line[0].words.start..line[line.len() - 1].words.end }]
        };
        lines.flat_map(merge).collect()
    }

    /// Moves each answer to the case that its header names. Surplus before it spoils the case before, or the first, and
    /// a case that is left out gets no words.
    fn place_by_header(&self, answers: Vec<Range<usize>>, header: &[u8], count: usize) -> Vec<Range<usize>> {
        let (mut placed, mut last_named): (Vec<Range<usize>>, _) = (Vec::new(), 0);
        for mut answer in answers {
            let named = match self.words[answer.clone()] {
                [word, number, ..] if word == header => number.to_str().ok().and_then(|number| number.parse().ok()),
                _ => None,
            };
            if let Some(case) = named.filter(|case| (last_named + 1..=count).contains(case)) {
                match (placed.last().map(|last| last.end), case - 1) {
                    (Some(_), 0) => answer.start = 0,
                    (Some(end), before) if placed.len() > before => placed[before - 1].end = end,
                    _ => {}
                }
                placed.resize(case - 1, 0..0);
                last_named = case;
            }
            placed.push(answer);
        }
        placed
    }
}

/// The words of each answer. Where answers have headers, a wrong one or a wrong verdict still belongs with its other half.
fn join_headers(mut pieces: &[Piece], has_headers: bool) -> Vec<Range<usize>> {
    let mut answers = Vec::new();
    while let Some(first) = pieces.split_off_first() {
        let is_second_half = |next: &&Piece| {
            has_headers
                && matches!(
                    (first.kind, next.kind),
                    (Kind::Header, Kind::Phrase | Kind::Other) | (Kind::Other, Kind::Phrase)
                )
        };
        let last = pieces.first().filter(is_second_half).and_then(|_| pieces.split_off_first()).unwrap_or(first);
        answers.push(first.words.start..last.words.end);
    }
    answers
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::sparrow::Sparrow;
    use crate::games::tictactoe::TicTacToe;

    fn read(game: &dyn Game, output: impl AsRef<[u8]>, exact: bool) -> String {
        let show = |got: Got| {
            if let Got::Verdict(verdict) = got { verdict.name().to_owned() } else { format!("<{}>", got.text()) }
        };
        read_answers(game, output.as_ref(), 3, exact).into_iter().map(show).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn white_space_and_a_mark_do_not_count() {
        let utf16: Vec<u8> = "\u{feff}tie\r\nBob win\r\ntie".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for output in
            [&b"tie Bob win tie"[..], b"\xef\xbb\xbftie\r\n\r\n Bob\twin \rtie", b"tie\nBob\nwin\ntie\n", &utf16]
        {
            assert_eq!(read(&Sparrow, output, false), "tie bob tie");
        }
    }

    #[test]
    fn one_wrong_answer_never_shifts_the_rest() {
        for wrong in
            ["Bob wins", "bob win", "Bob", "no tie", "tie game", "Case 2: Bob win", "a b c d e", "tie or Bob win"]
        {
            assert_eq!(read(&Sparrow, format!("tie\n{wrong}\nAlice win\n"), false), format!("tie <{wrong}> alice"));
        }
        assert_eq!(read(&Sparrow, "tie Bob wins Alice win", false), "tie <Bob wins> alice");
        let wrongs = [
            "Instancia 3\nEmpate",
            "Instancia 2\nempate",
            "Instance 2\nEmpate",
            "instancia 2\nempate",
            "Empate",
            "Instancia 2",
            "Instancia\nEmpate",
            "Instancia 2\nEmpate !",
            "Instancia 2\ndebug\nEmpate",
            "Instancia 2\nEmpate\nEmpate",
            "Instance 2\nempate",
        ];
        for wrong in wrongs {
            let output = format!("Instancia 1\nEmpate\n\n{wrong}\n\nInstancia 3\nAzul ganhou\n");
            assert_eq!(read(&TicTacToe, output, false), format!("draw <{}> blue", wrong.replace('\n', " ")));
        }
    }

    #[test]
    fn headers_show_which_answer_is_missing() {
        assert_eq!(read(&TicTacToe, "Instancia 1 Empate Instancia 3 Empate", false), "draw <(nothing)> draw");
        assert_eq!(
            read(&TicTacToe, "hello\nInstancia 1 Empate Instancia 2 Empate Instancia 3 Empate", false),
            "<hello Instancia 1 Empate> draw draw"
        );
    }

    #[test]
    fn missing_binary_and_surplus_output_are_shown() {
        assert_eq!(read(&Sparrow, b"tie\n\0\xff\x1b\n", false), r"tie <\0\xff\u{1b}> <(nothing)>");
        assert_eq!(read(&Sparrow, "tie\ntie\ntie\nBob win\n", false), "tie tie <tie, then surplus: Bob win>");
    }

    #[test]
    fn exact_compares_bytes() {
        assert_eq!(read(&Sparrow, "tie\ntie\r\ntie", true), r"tie <tie\r\n> <tie>");
        let no_last_blank_line = "Instancia 1\nEmpate\n\nInstancia 2\nEmpate\n\nInstancia 3\nEmpate\n";
        assert_eq!(read(&TicTacToe, no_last_blank_line, true), r"draw draw <Instancia 3\nEmpate\n>");
    }
}
