//! Decoding by the byte-order mark. No other sign of an encoding is used.

use std::io::{self, Read};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Whether a text starts with a byte-order mark.
pub(super) fn has_mark(text: &[u8]) -> bool {
    Encoding::for_bom(text).is_some()
}

/// `reader` as UTF-8, by its byte-order mark. Bytes without a mark pass through unchanged.
pub fn decoded(reader: impl Read) -> impl Read {
    // The decoder reads again after the end of input, which makes a terminal wait for a second Ctrl-D. Chaining an
    // empty reader prevents the extra read, because `Chain` never goes back to a first reader that has ended.
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader.chain(io::empty()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line is one read, as on a terminal, where more can be typed after Ctrl-D.
    struct Typed(Vec<&'static str>);

    impl Read for Typed {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.remove(0).as_bytes().read(buffer)
        }
    }

    #[test]
    fn the_first_end_of_input_is_final() {
        for typed in ["", "0", "0\n"] {
            let mut text = String::new();
            decoded(Typed(vec![typed, "", "late", ""])).read_to_string(&mut text).unwrap();
            assert_eq!(text, typed);
        }
    }
}
