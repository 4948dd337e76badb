//! Compressing, or packing, an output on the workers. The output is a series of frames, each compressed on its own.
//!
//! A frame ends at the first line break after [`FRAME_BYTES`] of text. So the frames depend on the text alone, and not
//! on how the text was handed in or on the number of workers. With an engine, the thread that writes the output only
//! passes buffers.

use std::collections::VecDeque;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::sync::{Arc, mpsc};

use crate::input::archive::Codec;
use crate::pipeline::Engine;

/// The minimum bytes of text in each frame but the last.
const FRAME_BYTES: usize = 1 << 20;
/// How many frames may be waiting or in progress, for each worker.
const FRAMES_PER_THREAD: usize = 2;

/// Takes text, and gives its frames in order.
pub struct Packer {
    codec: Codec,
    /// Without an engine, the calling thread does the packing.
    engine: Option<Arc<Engine>>,
    /// The text of the frame that is not full yet, as parts of the buffers that were handed in.
    parts: Vec<(Arc<Vec<u8>>, Range<usize>)>,
    /// The total length of the parts.
    len: usize,
    /// For each frame that has been started and not yet taken, in order, the channel that will deliver it.
    frames: VecDeque<mpsc::Receiver<io::Result<Vec<u8>>>>,
}

impl Packer {
    pub fn new(codec: Codec, engine: Option<Arc<Engine>>) -> Self {
        Self { codec, engine, parts: Vec::new(), len: 0, frames: VecDeque::new() }
    }

    /// Packs all later frames on this engine's workers.
    pub fn use_engine(&mut self, engine: &Arc<Engine>) {
        self.engine = Some(engine.clone());
    }

    /// Appends text, and starts to pack each frame that it fills.
    pub fn push(&mut self, text: Vec<u8>) {
        let text = Arc::new(text);
        let mut start = 0;
        while start < text.len() {
            let full = text.len().min(start + FRAME_BYTES.saturating_sub(self.len));
            let frame_end = memchr::memchr(b'\n', &text[full..]).map(|more| full + more + 1);
            let end = frame_end.unwrap_or(text.len());
            self.parts.push((text.clone(), start..end));
            self.len += end - start;
            if frame_end.is_some() {
                self.end_frame();
            }
            start = end;
        }
    }

    /// Whether some text is not in a frame yet.
    pub fn has_text(&self) -> bool {
        self.len > 0
    }

    /// Starts to pack the text that is not in a frame yet, even if there is none.
    pub fn end_frame(&mut self) {
        let parts = std::mem::take(&mut self.parts);
        self.len = 0;
        self.start(move || Ok(parts.iter().map(|(text, part)| &text[part.clone()]).collect::<Vec<_>>().concat()));
    }

    /// Starts to pack the frame that begins at `start` in a file of `len` bytes. The worker reads the text. Returns where
    /// the next frame begins, or `None` if this is the last.
    pub fn push_from_file(&mut self, file: &Arc<File>, start: u64, len: u64) -> io::Result<Option<u64>> {
        let next = line_end(file, start + FRAME_BYTES as u64, len)?;
        let file = file.clone();
        self.start(move || {
            let mut text = vec![0; (next.unwrap_or(len) - start) as usize];
            file.read_exact_at(&mut text, start).map(|()| text)
        });
        Ok(next)
    }

    /// Starts to pack one frame. `text` produces the frame's text, on a worker if there is an engine.
    fn start(&mut self, text: impl FnOnce() -> io::Result<Vec<u8>> + Send + 'static) {
        let (sender, receiver) = mpsc::sync_channel(1);
        let codec = self.codec;
        let task = move || _ = sender.send(text().and_then(|text| codec.pack(&text)));
        match &self.engine {
            Some(engine) => engine.queue(task),
            None => task(),
        }
        self.frames.push_back(receiver);
    }

    /// The next frame, if it is ready. This waits for it only if too many frames are in progress.
    pub fn ready_frame(&mut self) -> Option<io::Result<Vec<u8>>> {
        if self.frames.len() > self.engine.as_ref().map_or(0, |engine| FRAMES_PER_THREAD * engine.threads()) {
            return self.wait_for_frame();
        }
        let frame = self.frames.front()?.try_recv().ok()?;
        self.frames.pop_front();
        Some(frame)
    }

    /// Waits for the next frame. `None` if every frame that was started has been taken.
    pub fn wait_for_frame(&mut self) -> Option<io::Result<Vec<u8>>> {
        Some(self.frames.pop_front()?.recv().unwrap_or_else(|error| Err(io::Error::other(error))))
    }
}

/// The offset after the first line break from `start` on, in a file of `len` bytes.
fn line_end(file: &File, start: u64, len: u64) -> io::Result<Option<u64>> {
    let mut buffer = [0; 512];
    for offset in (start..len).step_by(buffer.len()) {
        let count = (len - offset).min(buffer.len() as u64) as usize;
        file.read_exact_at(&mut buffer[..count], offset)?;
        if let Some(index) = memchr::memchr(b'\n', &buffer[..count]) {
            return Ok(Some(offset + index as u64 + 1));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn frames(mut packer: Packer) -> Vec<Vec<u8>> {
        std::iter::from_fn(|| packer.wait_for_frame()).map(Result::unwrap).collect()
    }

    #[test]
    fn frames_are_whole_lines_of_a_stated_size_however_the_text_comes() {
        let text: String = (0..2500).map(|line| "x".repeat(line) + "\n").collect();
        let engine = Engine::new(3, 0).unwrap();
        let pushed = |piece: usize, engine: Option<Arc<Engine>>| {
            let mut packer = Packer::new(Codec::Zstd, engine);
            text.as_bytes().chunks(piece).for_each(|piece| packer.push(piece.to_vec()));
            packer.end_frame();
            frames(packer)
        };
        let expected = pushed(text.len(), None);
        let unpack = |frame: &Vec<u8>| {
            let size = zstd::zstd_safe::get_frame_content_size(frame).unwrap().unwrap();
            String::from_utf8(zstd::bulk::decompress(frame, size as usize).unwrap()).unwrap()
        };
        let texts: Vec<_> = expected.iter().map(unpack).collect();
        assert!(texts.len() == 3 && texts.iter().all(|text| text.ends_with('\n')) && texts.concat() == text);
        for piece in [100, FRAME_BYTES, FRAME_BYTES + 1] {
            assert!(pushed(piece, Some(engine.clone())) == expected, "{piece}");
        }

        let mut file = Arc::new(tempfile::tempfile().unwrap());
        file.write_all(text.as_bytes()).unwrap();
        let mut packer = Packer::new(Codec::Zstd, Some(engine));
        let mut next = Some(0);
        while let Some(start) = next {
            next = packer.push_from_file(&file, start, text.len() as u64).unwrap();
        }
        assert!(frames(packer) == expected);
    }
}
