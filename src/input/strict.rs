//! What a contest's validator would refuse in the bytes of an input, though its tokens can be read.

use std::collections::BTreeMap;

use super::chunk::Chunk;
use super::encoding::has_mark;
use super::error::{Error, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    ByteOrderMark,
    CarriageReturn,
    Separator,
    LowerCase,
    LeadingZero,
    Foreign,
    ExtraSpace,
    BlankLine,
}

impl Kind {
    fn cause(self) -> &'static str {
        match self {
            Self::ByteOrderMark => "a byte-order mark; a strict file is plain ASCII",
            Self::CarriageReturn => "a carriage return; strict lines end with a line feed alone",
            Self::Separator => "a tab, comma or semicolon; strict tokens are separated by spaces",
            Self::LowerCase => "a lower-case letter",
            Self::LeadingZero => "a number with a leading zero",
            Self::Foreign => "a control character, or one outside ASCII",
            Self::ExtraSpace => "an extra space",
            Self::BlankLine => "a blank line",
        }
    }
}

/// The flaws of layout that only strict reading refuses. For each kind it keeps the first place and a count.
#[derive(Debug)]
pub struct LayoutFlaws {
    found: BTreeMap<Kind, (Place, u64)>,
    /// The last two bytes, the latest first. They start as line feeds, so that the input starts on a new line.
    recent: [u8; 2],
    /// The end of the input so far, if the last line has no line break yet.
    open_line: Option<Place>,
    started: bool,
}

impl Default for LayoutFlaws {
    fn default() -> Self {
        Self { found: BTreeMap::new(), recent: [b'\n'; 2], open_line: None, started: false }
    }
}

impl LayoutFlaws {
    pub(super) fn scan(&mut self, chunk: &Chunk) {
        let body = chunk.text.body();
        let Some(last) = body.last() else { return };
        if !std::mem::replace(&mut self.started, true) && has_mark(body) {
            self.found.insert(Kind::ByteOrderMark, (chunk.place(0), 1));
        }
        // The quick test leaves out a chunk's first two bytes, because they depend on the end of the previous chunk.
        let to_check = if chunk.is_plain { &body[..body.len().min(2)] } else { body };
        for (offset, &byte) in to_check.iter().enumerate() {
            let kind = match (byte, self.recent) {
                (b'0'..=b'9', [b'0', b' ' | b'\n']) => Some((Kind::LeadingZero, 1)),
                (b'0'..=b'9' | b'A'..=b'Z', _) => None,
                (b'\n', [b'\n', _]) => Some((Kind::BlankLine, 0)),
                (b'\n', [b' ', _]) => Some((Kind::ExtraSpace, 1)),
                (b' ', [b' ' | b'\n', _]) => Some((Kind::ExtraSpace, 0)),
                (b'\r', _) => Some((Kind::CarriageReturn, 0)),
                (b'\t' | b',' | b';', _) => Some((Kind::Separator, 0)),
                (b'a'..=b'z', _) => Some((Kind::LowerCase, 0)),
                (b'\n' | b' '..=b'~', _) | (0x80..0xc0, [0x80..=0xff, _]) => None,
                _ => Some((Kind::Foreign, 0)),
            };
            if let Some((kind, bytes_back)) = kind {
                self.found.entry(kind).or_insert_with(|| (chunk.place(offset.saturating_sub(bytes_back)), 0)).1 += 1;
            }
            self.recent = [byte, self.recent[0]];
        }
        if let [.., before_last, last] = *body {
            self.recent = [last, before_last];
        }
        self.open_line = (!matches!(last, b'\n' | b'\r')).then(|| chunk.place(body.len()));
    }

    /// An error if the input starts with a byte-order mark, which a strict reader does not decode.
    pub fn byte_order_mark(&self) -> Option<Error> {
        self.found
            .get(&Kind::ByteOrderMark)
            .map(|(place, _)| Error::invalid(Some(place.clone()), Kind::ByteOrderMark.cause()))
    }

    /// One error for each kind of flaw, and one for a missing final line feed, in input order. Call it once the whole
    /// input has been scanned. A `loose` format allows extra spaces and blank lines.
    pub fn errors(&self, loose: bool) -> Vec<Error> {
        let refused =
            self.found.iter().filter(|(kind, _)| !(loose && matches!(kind, Kind::ExtraSpace | Kind::BlankLine)));
        let mut errors: Vec<Error> = refused
            .map(|(kind, (place, count))| {
                let others = if *count > 1 { format!(" (and {} more like it)", count - 1) } else { String::new() };
                Error::invalid(Some(place.clone()), format!("{}{others}", kind.cause()))
            })
            .collect();
        if let Some(place) = self.open_line.clone() {
            errors.push(Error::invalid(Some(place), "the last line has no line feed"));
        }
        errors.sort_by_key(|error| (error.line(), error.column()));
        errors
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::input::Text;
    use crate::input::plain_text::{is_plain, is_plain_portable};
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn skipping_plain_chunks_loses_no_layout_flaw(
            plain in "(([1-9A-Z][0-9]?|0)[ \n]){0,100}",
            odd in "[0 \n\r\t,a1A~é\x00]{0,3}",
            cut: prop::sample::Index,
        ) {
            prop_assert!(is_plain(plain.as_bytes()));
            let text = [plain.as_str(), &odd, &plain].concat().into_bytes();
            prop_assert_eq!(is_plain(&text), is_plain_portable(&text));
            let errors = |cut: usize, looks_ahead: bool| {
                let mut layout_flaws = LayoutFlaws::default();
                for part in [&text[..cut], &text[cut..]] {
                    let mut chunk = Chunk::scan(Text::whole(part.to_vec()));
                    if looks_ahead {
                        chunk.look_for_layout_flaws();
                    }
                    layout_flaws.scan(&chunk);
                }
                layout_flaws.errors(false)
            };
            for cut in [cut.index(text.len() + 1), plain.len(), plain.len() + odd.len() / 2] {
                prop_assert_eq!(errors(cut, true), errors(cut, false));
            }
        }
    }
}
