//! Tests with our verdicts. What does not fit in a few MiB is in temporary files.

use std::io::{self, BufRead, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use strum::VariantArray;

use super::own_layout::OwnLayout;
use crate::files::{CopyRecords, Observer, Session, TestFile};
use crate::game_core::{Context, Dice, Family, Game, InputLayout, Verdict, purpose};
use crate::games::GAMES;
use crate::input::{Access, Chunk, Tape, archive, failed_to, stream};
use crate::pipeline::{Engine, Event, FramedCase, Job, Opened, Plan, Records, Worked};
use crate::results::Listed;
use crate::storage::{Spill, Spool};

/// The job that solves each case. It also keeps the case's record while the flag, `SolvedTests::keeps_records`, is set.
struct SolveAndKeep(Arc<AtomicBool>);

impl Job for SolveAndKeep {
    type Item = (Verdict, Option<Box<[u8]>>);
    type Output = SolvedBatch;

    #[inline]
    fn case(&self, case: &FramedCase<'_>, context: &mut Context<'_>) -> Option<Self::Item> {
        Some((case.file.game.solve(case.record, context)?.verdict, self.0.load(Relaxed).then(|| case.record.into())))
    }

    fn finish(&self, _: &Opened, worked: Worked<Self::Item>) -> (SolvedBatch, usize) {
        let verdicts = worked.items.iter().map(|(verdict, _)| *verdict as u8).collect();
        let (mut records, mut ends) = (Vec::new(), Vec::new());
        for record in worked.items.iter().map_while(|(_, record)| record.as_ref()) {
            records.extend_from_slice(record);
            ends.push(records.len());
        }
        let bytes = records.capacity() + worked.items.len() + size_of_val(&ends[..]);
        (SolvedBatch { verdicts, records, ends }, bytes)
    }
}

/// Some consecutive cases.
struct SolvedBatch {
    verdicts: Vec<u8>,
    /// Their records, one after the other, and where each ends.
    records: Vec<u8>,
    ends: Vec<usize>,
}

/// All the test files of a grading, with our verdicts.
pub struct SolvedTests {
    files: Vec<File>,
    verdicts: Spill,
    records: Spool,
    /// The records are dropped once they take more bytes than this.
    room: u64,
    keeps_records: Arc<AtomicBool>,
    /// The bytes of the files that are fed to programs as they are, one after the other.
    texts: Spill,
}

struct File {
    game: &'static dyn Game,
    /// The indices of its cases among the cases of all files.
    cases: Range<usize>,
    /// The numbers, from 1, of the cases that we could not decide.
    unknown: Listed<u64>,
    /// Where the file's own bytes are in `texts`, if it is fed to programs as it is.
    text: Option<Range<u64>>,
    /// The white space that inputs are written with, unless the file has extra white space of its own.
    layout: InputLayout,
    own_layout: Option<OwnLayout>,
}

/// One test file, with our verdicts. Its cases are counted from 0.
#[derive(Clone, Copy)]
pub struct SolvedTest<'a> {
    all: &'a SolvedTests,
    file: &'a File,
}

impl SolvedTests {
    /// No tests yet. Their records are kept only if they fit in `room` bytes.
    pub fn with_room(room: u64) -> Self {
        let keeps_records = Arc::new((room > 0).into());
        Self {
            files: Vec::new(),
            verdicts: Spill::default(),
            records: Spool::default(),
            room,
            keeps_records,
            texts: Spill::default(),
        }
    }

    /// Two small tests for each game: its sample, and two random cases. The second test exposes a program that reads
    /// its own copy of the sample instead of its input.
    pub fn samples(games: &[&'static dyn Game]) -> io::Result<Self> {
        /// An extent that both statements allow, and at which a slow program is still quick.
        const EXTENT: u8 = 3;
        let mut solved = Self::with_room(u64::MAX);
        for &game in games {
            let sample = records_in(game.package().sample.as_bytes(), game).collect();
            let random = |index| game.sample(Family::Uniform, EXTENT, &mut Dice::new(1, purpose::CASE, index));
            let solve = |record: &[u8]| game.solve(record, &mut Context::default());
            for records in [sample, vec![random(0), random(1)]] {
                solved.add(game, &records, InputLayout::Tidy, |record| {
                    solve(record).map_or(Verdict::Unknown, |answer| answer.verdict)
                })?;
            }
        }
        Ok(solved)
    }

    /// Adds a test of these cases.
    pub fn add(
        &mut self,
        game: &'static dyn Game,
        records: &[Vec<u8>],
        layout: InputLayout,
        verdict: impl Fn(&[u8]) -> Verdict,
    ) -> io::Result<()> {
        self.begin(game, layout);
        for record in records {
            let verdicts = vec![verdict(record) as u8];
            self.extend(SolvedBatch { verdicts, records: record.clone(), ends: vec![record.len()] })?;
        }
        Ok(())
    }

    /// The games that the tests have, each once.
    pub fn games(&self) -> Vec<&'static dyn Game> {
        GAMES.iter().copied().filter(|game| self.iter().any(|test| test.game().name() == game.name())).collect()
    }

    /// Reads and solves some test files. Their records are kept if they fit in `room` bytes of a temporary file.
    pub fn solve(
        tests: &[TestFile],
        room: u64,
        engine: &Arc<Engine>,
        plan: Plan,
        observer: &dyn Observer,
    ) -> io::Result<Self> {
        let mut solved = Self::with_room(room);
        let mut session =
            Session::start(engine, tests, plan, SolveAndKeep(solved.keeps_records.clone()), Some(observer))?;
        while let Some(event) = session.next_valid()? {
            match event {
                Event::Begin(file) => solved.begin(file.game, InputLayout::Tidy),
                Event::Cases(cases) => session.count_unknown(solved.extend(cases)?),
                _ => {}
            }
        }
        Ok(solved)
    }

    /// Reads the records of `tests` that were solved without keeping them. The records are kept if they fit in `room`
    /// bytes.
    pub fn read_records(&mut self, tests: &[TestFile], room: u64, engine: &Arc<Engine>, plan: Plan) -> io::Result<()> {
        let mut session = Session::start(engine, tests, plan, CopyRecords, None)?;
        let mut records = Spool::default();
        while let Some(event) = session.next_valid()? {
            if let Event::Cases(batch) = event {
                batch.iter().try_for_each(|record| records.push(record))?;
            }
            if records.bytes() > room {
                return Ok(());
            }
        }
        self.keeps_records.store(records.len() == self.cases(), Relaxed);
        self.records = records;
        Ok(())
    }

    /// Starts the next test.
    fn begin(&mut self, game: &'static dyn Game, layout: InputLayout) {
        self.files.push(File {
            game,
            cases: self.cases()..self.cases(),
            unknown: Listed::default(),
            text: None,
            layout,
            own_layout: None,
        });
    }

    /// Appends cases to the last test. Returns how many of them are unknown.
    fn extend(&mut self, SolvedBatch { verdicts, records, ends }: SolvedBatch) -> io::Result<u64> {
        let Some(file) = self.files.last_mut() else { return Ok(0) };
        let before = file.unknown.count;
        memchr::memchr_iter(Verdict::Unknown as u8, &verdicts)
            .for_each(|offset| file.unknown.push((file.cases.len() + offset) as u64 + 1));
        file.cases.end += verdicts.len();
        self.verdicts.push(&verdicts)?;
        if self.keeps_records.load(Relaxed) {
            ends.into_iter().try_fold(0, |start, end| self.records.push(&records[start..end]).map(|()| end))?;
            if self.records.bytes() > self.room {
                self.keeps_records.store(false, Relaxed);
                self.records = Spool::default();
            }
        }
        Ok(file.unknown.count - before)
    }

    /// The number of cases in all.
    pub fn cases(&self) -> usize {
        self.verdicts.len() as usize
    }

    pub fn has_records(&self) -> bool {
        self.keeps_records.load(Relaxed)
    }

    pub fn get(&self, index: usize) -> SolvedTest<'_> {
        SolvedTest { all: self, file: &self.files[index] }
    }

    pub fn iter(&self) -> impl Iterator<Item = SolvedTest<'_>> {
        self.files.iter().map(|file| SolvedTest { all: self, file })
    }

    /// Keeps a test's extra spaces and blank lines for its batches, if it has any and the statement allows them.
    pub fn keep_layout(&mut self, index: usize, path: &Path) -> io::Result<()> {
        let test = self.get(index);
        if test.game().allows_extra_space() {
            let open = || archive::open(path).map(io::BufReader::new);
            let own_layout = OwnLayout::read(test.game(), test.len(), open, || test.records(0..test.len()));
            self.files[index].own_layout = own_layout.map_err(failed_to("read", path))?;
        }
        Ok(())
    }

    /// Copies a test's file, so that programs can be fed its own bytes. It is an error if the file has changed since it was
    /// solved. Returns whether the file has the statement's layout, apart from blank lines and extra spaces.
    pub fn keep_text(&mut self, index: usize, path: &Path) -> io::Result<bool> {
        let start = self.texts.len();
        archive::open(path).and_then(|text| self.texts.push_all(text)).map_err(failed_to("read", path))?;
        let (text, test) = (start..self.texts.len(), self.get(index));
        let found = records_in(self.texts.read(text.clone()), test.game());
        if !found.eq(test.records(0..test.len()).map_while(Result::ok)) {
            return Err(failed_to("grade on", path)(io::Error::other("it changed while it was being read")));
        }
        let tidy = test.input(0..test.len())?;
        let is_tidy = squeezed(self.texts.read(text.clone())).eq(squeezed(tidy.whole()));
        self.files[index].text = Some(text);
        Ok(is_tidy)
    }
}

/// The records of a test. A fault in the text yields an empty record.
fn records_in<'a>(text: impl Read + Send + 'a, game: &'static dyn Game) -> impl Iterator<Item = Vec<u8>> + 'a {
    let chunks = stream(text, true, Access::default().chunk_bytes).map(|text| text.map(Chunk::scan));
    let plan = Plan { games: GAMES, game: Some(game), ..Plan::default() };
    Records::new(Tape::new(chunks, false), plan, 0, None, Arc::default()).filter_map(|event| match event {
        Event::Cases(one) => Some(one.span.codes()),
        Event::Rejected(_) => Some(Vec::new()),
        _ => None,
    })
}

/// The bytes of a text without its white space. Each comes with the space before it: `Some(true)` for a line break,
/// `Some(false)` for other space, and `None` inside a token.
fn squeezed(text: impl BufRead) -> impl Iterator<Item = (u8, Option<bool>)> {
    let mut breaks_line = Some(true);
    text.bytes().map_while(Result::ok).filter_map(move |byte| {
        if !byte.is_ascii_whitespace() {
            return Some((byte, breaks_line.take()));
        }
        breaks_line = Some(byte == b'\n' || breaks_line == Some(true));
        None
    })
}

impl<'a> SolvedTest<'a> {
    pub fn game(self) -> &'static dyn Game {
        self.file.game
    }

    /// Whether the test has extra white space that the statement allows.
    pub fn is_loose(self) -> bool {
        self.file.own_layout.is_some()
    }

    /// The number of cases.
    pub fn len(self) -> usize {
        self.file.cases.len()
    }

    /// The numbers, from 1, of the cases that we could not decide.
    pub fn unknown(self) -> &'a Listed<u64> {
        &self.file.unknown
    }

    /// Turns indices of this test's cases into indices among the cases of all tests.
    fn among_all(self, cases: Range<usize>) -> Range<usize> {
        self.file.cases.start + cases.start..self.file.cases.start + cases.end
    }

    pub fn verdicts(self, cases: Range<usize>) -> impl Iterator<Item = io::Result<Verdict>> {
        let Range { start, end } = self.among_all(cases);
        self.all.verdicts.read(start as u64..end as u64).bytes().map(|code| Ok(Verdict::VARIANTS[usize::from(code?)]))
    }

    /// The judge's text for these cases, which are numbered from `first`.
    pub fn answer_text(self, cases: Range<usize>, first: u64) -> io::Result<Vec<u8>> {
        let Range { start, end } = self.among_all(cases);
        let mut codes = vec![0; end - start];
        self.all.verdicts.read(start as u64..end as u64).read_exact(&mut codes)?;
        let verdicts: Vec<_> = codes.into_iter().map(|code| Verdict::VARIANTS[usize::from(code)]).collect();
        let mut text = Vec::new();
        self.game().write_verdicts(first, &verdicts, &mut text);
        Ok(text)
    }

    pub fn verdict(self, case: usize) -> io::Result<Verdict> {
        self.verdicts(case..case + 1).next().unwrap_or(Ok(Verdict::Unknown))
    }

    pub fn records(self, cases: Range<usize>) -> impl Iterator<Item = io::Result<Vec<u8>>> {
        self.all.records.read(self.among_all(cases))
    }

    /// The number of cases in a run under `--batch asked`, where 0 means the whole file.
    pub fn batch_len(self, asked: usize) -> usize {
        if asked == 0 { self.len().max(1) } else { asked }
    }

    /// The input of a run on these cases. It is the file's own bytes if they were [kept](SolvedTests::keep_text) and
    /// the run has all the file's cases. Otherwise it is a new valid input.
    pub fn input(self, cases: Range<usize>) -> io::Result<Spill> {
        let (mut input, mut text) = (Spill::default(), Vec::new());
        if let Some(text_range) = self.file.text.clone().filter(|_| cases.len() == self.len()) {
            return input.push_all(self.all.texts.read(text_range)).map(|()| input);
        } else if let Some(own_layout) = &self.file.own_layout {
            return own_layout.input(cases);
        }
        self.game().write_header(cases.len() as u64, &mut text);
        for record in self.records(cases) {
            self.file.layout.write_record(self.game(), &record?, &mut text);
            input.push(text.drain(..).as_slice())?;
        }
        self.file.layout.write_footer(self.game(), &mut text);
        input.push(&text).map(|()| input)
    }

    /// The right output of a run on these cases.
    pub fn answers(self, cases: Range<usize>) -> io::Result<Spill> {
        let (mut answers, mut text) = (Spill::default(), Vec::new());
        for (case, verdict) in (1..).zip(self.verdicts(cases)) {
            self.game().write_answer(case, verdict?.phrase(), &mut text);
            answers.push(text.drain(..).as_slice())?;
        }
        Ok(answers)
    }
}
