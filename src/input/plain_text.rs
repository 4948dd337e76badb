//! A quick test that spares most chunks the search for flaws of layout, which goes byte by byte.

/// Whether the bytes after the first two are certain to have no flaw of layout: they are digits and capitals with single
/// spaces or line feeds between them, and no number has a leading zero.
pub(super) fn is_plain(text: &[u8]) -> bool {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2(text: &[u8]) -> bool {
            is_plain_portable(text)
        }
        // SAFETY: the processor has the feature that the function is compiled for.
        return unsafe { with_avx2(text) };
    }
    is_plain_portable(text)
}

/// The loop has no branch, so that the compiler turns it into vector code.
#[inline(always)]
pub(super) fn is_plain_portable(text: &[u8]) -> bool {
    let is_usual = |((&first, &second), &byte): ((&u8, &u8), &u8)| {
        let is_digit = byte.wrapping_sub(b'0') < 10;
        let is_capital = byte.wrapping_sub(b'A') < 26;
        let is_gap = (byte == b' ') | (byte == b'\n');
        let follows_leading_zero = (second == b'0') & (first <= b' ');
        is_digit & !follows_leading_zero | is_capital | is_gap & (second > b' ')
    };
    let from = |start: usize| text.get(start..).unwrap_or_default();
    text.iter().zip(from(1)).zip(from(2)).fold(0, |any, three| any | u8::from(!is_usual(three))) == 0
}
