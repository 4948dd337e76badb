//! Stopping a long call from another thread.

use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::input::Error;

/// A flag that stops every call that has a clone of it in its [`Options`](crate::Options). It cannot be reset.
///
/// A [`Solver`](crate::Solver)'s call ends as if its time had run out, so a verdict that is still open is
/// [`Verdict::Unknown`](crate::Verdict::Unknown). Any other call fails with
/// [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
///
/// ```
/// use umpire::{Cancel, ErrorKind, Options};
///
/// let cancel = Cancel::new();
/// let mut options = Options::default();
/// options.cancel = Some(cancel.clone());
/// std::thread::spawn(move || cancel.cancel()).join().unwrap();
///
/// let mut outcomes = umpire::evaluate(std::fs::File::open("data/sparrow/sample.in")?, &options)?;
/// assert_eq!(outcomes.next().unwrap().unwrap_err().kind(), ErrorKind::Cancelled);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel(pub(crate) Arc<AtomicBool>);

impl Cancel {
    /// A flag that is not set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the flag. The calls stop soon after, on their own threads.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    /// Whether the flag is set.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }

    /// An error once the flag is set.
    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.is_cancelled() { Err(Error::cancelled()) } else { Ok(()) }
    }
}

/// Two values are equal if they are clones of one flag.
impl PartialEq for Cancel {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Cancel {}

impl Hash for Cancel {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}
