//! Mapped parts of input files, and a list of them that a signal handler may read.

use std::fs::File;
use std::io;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

use memmap2::{Mmap, MmapOptions};

/// A node of the list: the bounds of one mapping, or zeros if it is vacant. Entries are reused and never freed, so
/// reading the list takes no lock.
struct Entry {
    start: AtomicUsize,
    end: AtomicUsize,
    next: OnceLock<Box<Entry>>,
}

static FIRST: Entry = Entry::vacant();

impl Entry {
    const fn vacant() -> Self {
        Self { start: AtomicUsize::new(0), end: AtomicUsize::new(0), next: OnceLock::new() }
    }

    fn holds(&self, address: usize) -> bool {
        // The start is read twice, so that an entry that is reused meanwhile cannot mix two mappings' bounds.
        let start = self.start.load(SeqCst);
        start != 0 && (start..self.end.load(SeqCst)).contains(&address) && self.start.load(SeqCst) == start
    }
}

/// Whether an address lies in a [`Window`]. It neither blocks nor allocates.
pub fn is_mapped_input(address: usize) -> bool {
    std::iter::successors(Some(&FIRST), |entry| entry.next.get().map(Box::as_ref)).any(|entry| entry.holds(address))
}

/// A mapped part of a file.
pub(super) struct Window {
    bytes: Mmap,
    entry: &'static Entry,
}

impl Window {
    pub(super) fn new(file: &File, start: u64, end: u64) -> io::Result<Self> {
        // SAFETY: another process may change the file under the mapping. So the bytes are read only as plain data with
        // checked indices, and are copied before they are taken for UTF-8. Whoever asks for a mapping handles the bus
        // error that truncation raises.
        let bytes = unsafe { MmapOptions::new().offset(start).len((end - start) as usize).map(file) }?;
        let mut entry = &FIRST;
        let addresses = bytes.as_ptr_range();
        while entry.start.compare_exchange(0, addresses.start as usize, SeqCst, SeqCst).is_err() {
            entry = entry.next.get_or_init(|| Box::new(Entry::vacant()));
        }
        entry.end.store(addresses.end as usize, SeqCst);
        Ok(Self { bytes, entry })
    }
}

impl AsRef<[u8]> for Window {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        self.entry.end.store(0, SeqCst);
        self.entry.start.store(0, SeqCst);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_open_window_is_listed_and_nothing_else() {
        let file = File::open("Cargo.toml").unwrap();
        let windows: Vec<_> = (0..50).map(|start| Window::new(&file, start, 100).unwrap()).collect();
        for addresses in windows.iter().map(|window| window.as_ref().as_ptr_range()) {
            let (start, end) = (addresses.start as usize, addresses.end as usize);
            assert_eq!([start, end - 1, end].map(is_mapped_input), [true, true, false]);
        }
        assert!(!is_mapped_input(windows.as_ptr() as usize) && !is_mapped_input(0));
    }
}
