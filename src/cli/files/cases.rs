//! Counting, picking out and copying a file's cases, without solving any.

use std::sync::Arc;

use crate::cli::Failure;
use crate::cli::case_list::CaseList;
use crate::cli::console::Mode;
use crate::files::TestFile;
use crate::files::{CopyRecords, Session};
use crate::game_core::{Context, Game};
use crate::games::sparrow::Sparrow;
use crate::pipeline::{Engine, Event, FramedCase, Job, Nothing, Opened, Plan, Selection, Worked};
use crate::storage::Spool;

/// The number of cases that a file's header declares. If it declares none, the cases are counted.
pub fn count(engine: &Arc<Engine>, test: &TestFile, plan: Plan) -> Result<u64, Failure> {
    let plan = Plan { selection: Selection::count_only(), keep_going: false, ..plan };
    let mut session = Session::start(engine, std::slice::from_ref(test), plan, Nothing, None)?;
    while let Some(event) = session.next_valid()? {
        match event {
            Event::Begin(file) if file.declared.is_some() => return file.declared.ok_or(Failure::Shown),
            Event::End { cases, .. } => return Ok(cases),
            _ => {}
        }
    }
    Ok(0)
}

/// A case that was picked out.
pub struct Picked {
    pub record: Vec<u8>,
    /// The line on which the case starts. Only the first case that is picked has it, and the others have 0.
    pub line: u64,
}

/// The job that copies each case's record, with the case's number.
pub struct Pick;

impl Job for Pick {
    type Item = (u64, Picked);
    type Output = Vec<Self::Item>;

    fn case(&self, case: &FramedCase<'_>, _: &mut Context<'_>) -> Option<Self::Item> {
        // Finding a line means scanning its chunk again.
        let line = (case.row == 0).then(|| case.place()).flatten().map_or(0, |place| place.line);
        Some((case.number, Picked { record: case.record.to_vec(), line }))
    }

    fn finish(&self, _: &Opened, worked: Worked<Self::Item>) -> (Self::Output, usize) {
        let bytes = worked.items.iter().map(|(_, picked)| picked.record.len() + size_of::<Self::Item>()).sum();
        (worked.items, bytes)
    }
}

/// The job that writes each case in the statement's layout.
pub struct Format;

/// A copy of a record. A deal with a short wall fits without an allocation, which would cost more than formatting it.
pub enum HeldRecord {
    /// A buffer, and the number of its bytes that are used.
    Short([u8; Self::SHORT], u8),
    Long(Box<[u8]>),
}

impl HeldRecord {
    const SHORT: usize = 46;

    fn new(record: &[u8]) -> Self {
        let mut codes = [0; Self::SHORT];
        let Some(start) = codes.get_mut(..record.len()) else { return Self::Long(record.into()) };
        start.copy_from_slice(record);
        Self::Short(codes, record.len() as u8)
    }

    fn codes(&self) -> &[u8] {
        match self {
            Self::Short(codes, len) => &codes[..usize::from(*len)],
            Self::Long(codes) => codes,
        }
    }
}

impl Job for Format {
    type Item = HeldRecord;
    type Output = Vec<u8>;

    #[inline]
    fn case(&self, case: &FramedCase<'_>, _: &mut Context<'_>) -> Option<HeldRecord> {
        Some(HeldRecord::new(case.record))
    }

    fn finish(&self, file: &Opened, worked: Worked<HeldRecord>) -> (Vec<u8>, usize) {
        // A token takes at most three bytes.
        let bytes = 3 * worked.items.iter().map(|record| record.codes().len()).sum::<usize>() + 1;
        let mut text = Vec::with_capacity(bytes);
        worked.items.iter().for_each(|record| file.game.write_record(record.codes(), &mut text));
        (text, bytes)
    }
}

/// Calls `take` with the output of `job` on the listed cases of a file, in ascending order, and returns the file's
/// game. The first call gets an empty output, and serves only to pass the opened file. A bad case that is not listed is
/// ignored, as long as the start of the next case can be found for certain. The job sees only sound records.
pub fn pick<T: Default + Send + 'static>(
    engine: &Arc<Engine>,
    test: &TestFile,
    plan: Plan,
    list: &CaseList,
    mode: Mode,
    job: impl Job<Output = T>,
    mut take: impl FnMut(&Opened, T) -> Result<(), Failure>,
) -> Result<&'static dyn Game, Failure> {
    let (plan, tests) = (Plan { selection: list.selection(), keep_going: true, ..plan }, std::slice::from_ref(test));
    let (mut session, mut opened) = (Session::start(engine, tests, plan, job, Some(&mode))?, None);
    while let Some(event) = session.next_valid()? {
        list.check_reached(&event, tests)?;
        match (event, &opened) {
            (Event::Begin(file), _) => take(opened.insert(file), T::default())?,
            (Event::Cases(cases), Some(file)) => take(file, cases)?,
            _ => {}
        }
    }
    opened.map(|file| file.game).ok_or(Failure::Shown)
}

/// Fails unless the file is Sparrow's, the only game with certificates.
pub fn demand_sparrow(file: &Opened, test: &TestFile) -> Result<(), Failure> {
    if file.game.name() == Sparrow.name() {
        return Ok(());
    }
    Err(format!(
        "{} is {} input, and only sparrow has certificates; `umpire explain` shows a game's winning line",
        test.name,
        file.game.name()
    )
    .into())
}

/// All the deals of a Sparrow file.
pub fn spool_deals(engine: &Arc<Engine>, test: &TestFile, plan: Plan, mode: Mode) -> Result<Spool, Failure> {
    let (mut session, mut deals) =
        (Session::start(engine, std::slice::from_ref(test), plan, CopyRecords, Some(&mode))?, Spool::default());
    while let Some(event) = session.next_valid()? {
        match event {
            Event::Begin(file) => demand_sparrow(&file, test)?,
            Event::Cases(records) => records.iter().try_for_each(|record| deals.push(record))?,
            _ => {}
        }
    }
    Ok(deals)
}
