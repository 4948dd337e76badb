//! Auditing the cases of some test files.

use std::io;
use std::sync::Arc;

use super::audit::{Audit, AuditReport, Audited};
use super::thorough::Thorough;
use crate::files::{Observer, Session, TestFile};
use crate::pipeline::{Engine, Event, Plan};

/// Which misreadings the tests catch and, if the audit `is_thorough`, which obligations and mutants they cover.
pub fn audit_files(
    tests: &[TestFile],
    engine: &Arc<Engine>,
    plan: Plan,
    is_thorough: bool,
    observer: &dyn Observer,
) -> io::Result<(AuditReport, Option<Thorough>)> {
    let timeout = plan.timeout;
    let mut session =
        Session::start(engine, tests, plan, Audit { timeout, keeps_records: is_thorough }, Some(observer))?;
    let mut thorough = is_thorough.then(Thorough::default);
    let mut audit = AuditReport::default();
    let mut current = None;
    while let Some(event) = session.next_valid()? {
        match (event, &current) {
            (Event::Begin(file), _) => {
                audit.include(file.game);
                current = Some(file);
            }
            (Event::Cases(cases), Some(file)) => {
                if let Some(thorough) = &mut thorough {
                    thorough.add(
                        file,
                        &cases.iter().map(Audited::record_and_verdict).collect::<Vec<_>>(),
                        engine,
                        timeout,
                    );
                }
                let before = audit.unknown.count;
                audit.add(file, cases)?;
                session.count_unknown(audit.unknown.count - before);
            }
            _ => {}
        }
    }
    audit.finish(|| engine.cancel().is_cancelled())?;
    Ok((audit, thorough))
}
