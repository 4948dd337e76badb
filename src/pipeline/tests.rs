//! Panics and cancellation, as the caller of a run sees them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};

use super::*;
use crate::game_core::{Cancel, Context};
use crate::games::GAMES;
use crate::input::{ErrorKind, Source};

/// A job that calls a function with each case's number.
struct Call<F>(F);

impl<F: Fn(u64, &mut Context<'_>) + Send + Sync + 'static> Job for Call<F> {
    type Item = u64;
    type Output = Vec<u64>;

    fn case(&self, case: &FramedCase<'_>, context: &mut Context<'_>) -> Option<u64> {
        self.0(case.number, context);
        Some(case.number)
    }

    fn finish(&self, _: &Opened, worked: Worked<u64>) -> (Vec<u64>, usize) {
        worked.into_items()
    }
}

fn start(engine: &Arc<Engine>, work: impl Fn(u64, &mut Context<'_>) + Send + Sync + 'static) -> Run<Vec<u64>> {
    let input = Input { name: None, source: Source::Path("data/sparrow/sample.in".into()) };
    Run::start(engine, vec![input], Plan { games: GAMES, ..Plan::default() }, Call(work)).unwrap()
}

#[test]
fn a_panic_in_a_job_reaches_the_caller_and_the_engine_still_works() {
    let engine = Engine::new(2, 0).unwrap();
    let mut run = start(&engine, |case, _| assert!(case != 2, "as the test intends"));
    let panic = catch_unwind(AssertUnwindSafe(|| run.by_ref().count())).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"as the test intends"));
    assert!(run.next().is_none());
    assert!(matches!(start(&engine, |_, _| {}).last(), Some(Event::End { cases: 3, .. })));
}

#[test]
fn a_panic_in_an_ordered_map_reaches_the_caller_after_the_earlier_results() {
    let engine = Engine::new(2, 0).unwrap();
    let mut results = engine.ordered_map(0..100, |item| if item == 7 { panic!("as the test intends") } else { item });
    assert!(results.by_ref().take(7).eq(0..7));
    let panic = catch_unwind(AssertUnwindSafe(|| results.next())).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"as the test intends"));
}

/// Searches until the context ends the search, and reports the start and the end.
fn search_forever(context: &mut Context<'_>, report: &Sender<&'static str>) {
    report.send("started").ok();
    while context.visit().is_ok() {}
    report.send("ended").ok();
}

#[test]
fn cancelling_ends_a_search_even_while_nobody_waits_for_it() {
    let cancel = Cancel::new();
    let (report, reports) = channel();
    let engine = Engine::until(cancel.clone(), 1, 0).unwrap();
    let mut run = start(&engine, move |_, context| search_forever(context, &report));
    assert_eq!(reports.recv(), Ok("started"));
    cancel.cancel();
    assert_eq!(reports.recv(), Ok("ended"));
    assert!(matches!(run.next(), Some(Event::Rejected(last)) if last.errors[0].kind() == ErrorKind::Cancelled));
    assert!(run.next().is_none());
}
