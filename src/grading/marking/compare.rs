//! Reading an output as a list of answers, so that one wrong answer never shifts the rest.

use std::cell::Cell;
use std::io::{self, Read};
use std::iter::from_fn;

use bstr::ByteSlice;

use super::grouping::{MAX_PHRASES, Vocabulary, count_phrases, one_per_line, one_per_phrase};
use super::words::{SHOWN_BYTES, Snippet, Spacing, Word, Words};
use crate::game_core::{Game, Verdict};
use crate::input::printable;
use crate::storage::Spill;

/// One answer of a submission.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Got {
    /// A verdict, written as the judge wants it.
    Verdict(Verdict),
    /// Anything else, escaped and cut short.
    Text(Box<str>),
    /// There is no answer for this case: the output ended before it or left it out.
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

    /// An answer that is no verdict.
    pub(crate) fn other(text: &[u8]) -> Self {
        let more = if text.len() > SHOWN_BYTES { "..." } else { "" };
        Self::Text((printable(&text[..text.len().min(SHOWN_BYTES)]) + more).into())
    }
}

/// An output that can be read from its start any number of times.
pub trait Reread: Sync {
    fn open(&self) -> io::Result<Box<dyn Read + '_>>;

    /// Reads from a byte offset on. It is an error if the output can be read only from its start.
    fn open_at(&self, _offset: u64) -> io::Result<Box<dyn Read + '_>> {
        Err(io::ErrorKind::NotSeekable.into())
    }
}

impl Reread for Vec<u8> {
    fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(&self[..]))
    }
}

impl Reread for Spill {
    fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(self.whole()))
    }
}

/// Takes an output's answers, in order.
pub trait Listener {
    fn take(&mut self, got: Got) -> io::Result<()>;

    /// Forgets the answers so far, because the output is about to be read in another way.
    fn restart(&mut self);
}

/// Reads one output as words, as often as needed.
struct OutputReader<'a> {
    game: &'a dyn Game,
    output: &'a dyn Reread,
    spacing: Spacing,
    /// The I/O error that ended the words early, if any.
    read_error: Cell<Option<io::Error>>,
}

/// Gives `listener` exactly `count` answers. Surplus output makes the last answer wrong.
///
/// Several ways of grouping the words are tried, and the first that gives `count` answers is used. So the line `tie x`
/// is two answers only if the output then has one for each case. An output that is well formed is read only once.
pub fn read_answers(
    game: &dyn Game,
    output: &dyn Reread,
    count: usize,
    spacing: Spacing,
    listener: &mut impl Listener,
) -> io::Result<()> {
    let (reader, vocabulary) =
        (OutputReader { game, output, spacing, read_error: Cell::new(None) }, Vocabulary::of(game));
    if spacing == Spacing::Exact {
        return reader.deliver_exact(count, listener);
    }
    let by_line =
        |phrases| reader.words().map(|words| vocabulary.answers(one_per_line(vocabulary.pieces(words), phrases)));
    if reader.deliver(vocabulary.answers(vocabulary.pieces(reader.words()?)), count, listener)?
        || reader.deliver(by_line(1)?, count, listener)?
    {
        return Ok(());
    }
    if vocabulary.has_headers() {
        reader.deliver(vocabulary.place_by_header(by_line(1)?, by_line(1)?, count), count, listener)?;
    } else if count_phrases(vocabulary.pieces(reader.words()?)) == count {
        reader.deliver(one_per_phrase(vocabulary.pieces(reader.words()?)), count, listener)?;
    } else if by_line(MAX_PHRASES)?.take(count + 1).count() == count {
        reader.deliver(by_line(MAX_PHRASES)?, count, listener)?;
    }
    reader.check()
}

/// If an output would be right but for lines that hold no answer, such as debugging output, returns the number of those
/// lines and the first of them.
pub fn stray_lines(
    game: &dyn Game,
    expected: impl Iterator<Item = Verdict>,
    output: &dyn Reread,
) -> Option<(u64, Got)> {
    let reader = OutputReader { game, output, spacing: Spacing::Any, read_error: Cell::new(None) };
    let lines_of = |(case, verdict): (u64, Verdict)| {
        let mut text = Vec::new();
        game.write_answer(case, verdict.phrase(), &mut text);
        text.lines().filter(|line| !line.is_empty()).map(<[u8]>::to_vec).collect::<Vec<_>>()
    };
    let (mut expected_lines, mut words) =
        ((1..).zip(expected).flat_map(lines_of).peekable(), reader.words().ok()?.peekable());
    let (mut count, mut first) = (0, None);
    while let Some(mut line) = words.next().map(|word| word.text) {
        from_fn(|| words.next_if(|word| word.continues)).for_each(|word| line.join(&word.text));
        if expected_lines.next_if(|next| next == line.bytes()).is_none() {
            if game.verdicts().iter().any(|verdict| verdict.phrase().as_bytes() == line.bytes()) {
                return None;
            }
            count += 1;
            first.get_or_insert_with(|| Got::other(line.bytes()));
        }
    }
    first.filter(|_| expected_lines.peek().is_none() && reader.check().is_ok()).map(|first| (count, first))
}

impl OutputReader<'_> {
    fn words(&self) -> io::Result<Words<'_>> {
        Ok(Words::new(self.output.open()?, self.spacing, &self.read_error))
    }

    /// Returns the I/O error that ended the words early, if any.
    fn check(&self) -> io::Result<()> {
        self.read_error.take().map_or(Ok(()), Err)
    }

    /// Gives `listener` `count` answers that are made of whole lines, with their white space.
    fn deliver_exact(&self, count: usize, listener: &mut impl Listener) -> io::Result<()> {
        let sample_answer = self.game.write_answers(&[Verdict::Unknown]);
        let lines_each = sample_answer.find_iter("\n").count();
        let append = |text: &mut Snippet, line: Word| line.text.bytes().iter().for_each(|&byte| text.push(byte));
        let mut lines = self.words()?;
        let by_count = from_fn(|| {
            let mut text = lines.next()?.text;
            lines.by_ref().take(lines_each - 1).for_each(|line| append(&mut text, line));
            Some(text)
        });
        let has_phrase = |line: &Word| {
            let text = line.text.bytes().trim_ascii_end();
            self.game.verdicts().iter().any(|verdict| text.ends_with(verdict.phrase().as_bytes()))
        };
        if self.deliver(by_count, count, listener)? || self.words()?.filter(has_phrase).count() != count {
            return self.check();
        }
        // Each answer ends with its phrase, and with the blank lines that the game puts after that.
        let blank_lines = sample_answer.lines().rev().take_while(|line| line.is_empty()).count();
        let mut lines = self.words()?.peekable();
        let by_phrase = from_fn(|| {
            lines.peek()?;
            let mut text = Snippet::EMPTY;
            for line in lines.by_ref() {
                append(&mut text, line);
                if has_phrase(&line) {
                    break;
                }
            }
            let blanks = from_fn(|| lines.next_if(|line| line.text.bytes().trim_ascii().is_empty()));
            blanks.take(blank_lines).for_each(|line| append(&mut text, line));
            Some(text)
        });
        self.deliver(by_phrase, count, listener).map(drop)
    }

    /// Restarts `listener` and gives it `count` answers, padded with [`Got::Nothing`]. A surplus makes the last answer
    /// wrong. Returns whether there were exactly `count`.
    fn deliver(
        &self,
        answers: impl Iterator<Item = Snippet>,
        count: usize,
        listener: &mut impl Listener,
    ) -> io::Result<bool> {
        listener.restart();
        let phrases: Vec<_> = self.game.verdicts().iter().map(|&verdict| (verdict.phrase(), verdict)).collect();
        let (mut answers, mut written, mut fits) = (answers.fuse(), Vec::new(), true);
        for case in 1..=count {
            let answer = answers.next();
            fits &= answer.is_some();
            let mut got = self.got(answer.as_ref().map_or(&[], Snippet::bytes), case, &phrases, &mut written);
            if case == count
                && let Some(surplus) = answers.next()
            {
                let surplus = self.got(surplus.bytes(), case + 1, &phrases, &mut written);
                (got, fits) = (Got::Text(format!("{}, then surplus: {}", got.text(), surplus.text()).into()), false);
            }
            listener.take(got)?;
        }
        self.check().map(|()| fits)
    }

    /// What `text` says, as the answer to this case. `written` is scratch space.
    #[inline]
    fn got(&self, text: &[u8], case: usize, phrases: &[(&str, Verdict)], written: &mut Vec<u8>) -> Got {
        let is_exact = self.spacing == Spacing::Exact;
        let words = if is_exact { text.trim_ascii_end() } else { text };
        let matched = phrases.iter().find(|(phrase, _)| words.ends_with(phrase.as_bytes())).filter(|(phrase, _)| {
            written.clear();
            self.game.write_answer(case as u64, phrase, written);
            let spaced = written.trim_ascii_end().iter().map(|&byte| if byte == b'\n' { b' ' } else { byte });
            if is_exact { written == text } else { spaced.eq(text.iter().copied()) }
        });
        match matched {
            Some(&(_, verdict)) => Got::Verdict(verdict),
            None if text.is_empty() => Got::Nothing,
            None => Got::other(text),
        }
    }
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
        let mut answers = Vec::new();
        read_answers(
            game,
            &output.as_ref().to_vec(),
            3,
            if exact { Spacing::Exact } else { Spacing::Any },
            &mut answers,
        )
        .unwrap();
        answers.into_iter().map(show).collect::<Vec<_>>().join(" ")
    }

    impl Listener for Vec<Got> {
        fn take(&mut self, got: Got) -> io::Result<()> {
            self.push(got);
            Ok(())
        }

        fn restart(&mut self) {
            self.clear();
        }
    }

    #[test]
    fn white_space_counts_the_same_wherever_a_read_ends() {
        for padding in (32 << 10) - 12..(32 << 10) + 4 {
            assert_eq!(read(&Sparrow, " ".repeat(padding) + "tie\u{2003}Bob\u{a0}win\ntie", false), "tie bob tie");
        }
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
    fn extra_text_fails_only_the_case_that_it_stands_before() {
        assert_eq!(read(&Sparrow, "Cases?\ntie\nBob win\ntie\n", false), "<Cases? tie> bob tie");
        assert_eq!(read(&Sparrow, "tie\na\nb\nBob win\ntie\n", false), "tie <a b Bob win> tie");
        assert_eq!(read(&Sparrow, "a\ntie\nBob win !\ntie\n", false), "<a tie> <Bob win !> tie");
        assert_eq!(read(&Sparrow, "a\ntie\nBob win\ntie\nb", false), "<a tie> bob <tie, then surplus: b>");
        assert_eq!(read(&Sparrow, "a\ntie\nBob win\ntie\n", true), r"<a\ntie\n> bob tie");
        let cube = "a\nInstancia 1\nEmpate\n\nInstancia 2\nEmpate\n\nInstancia 3\nEmpate\n\n";
        assert_eq!(read(&TicTacToe, cube, true), r"<a\nInstancia 1\nEmpate\n\n> draw draw");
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
