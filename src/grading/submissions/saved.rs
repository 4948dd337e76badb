//! An output that a program wrote earlier.

use std::io::{self, Read};
use std::path::PathBuf;

use crate::grading::Reread;
use crate::input::{archive, failed_to};
use crate::storage::Spill;

pub struct Saved {
    pub path: PathBuf,
    /// Its text, if the file can be read only once.
    pub copy: Option<Spill>,
    /// Whether to give up reading, as on Ctrl-C.
    pub is_cancelled: fn() -> bool,
}

struct Reader<'a>(&'a Saved, Box<dyn Read + 'a>);

impl Reread for Saved {
    fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        let text: Box<dyn Read> = match &self.copy {
            Some(copy) => Box::new(copy.whole()),
            None => archive::open(&self.path).map_err(failed_to("read", &self.path))?,
        };
        Ok(Box::new(Reader(self, text)))
    }
}

impl Read for Reader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = if (self.0.is_cancelled)() { Err(io::Error::other("it was stopped")) } else { self.1.read(buffer) };
        read.map_err(failed_to("read", &self.0.path))
    }
}
