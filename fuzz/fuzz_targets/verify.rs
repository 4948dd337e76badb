//! Certificates that are any bytes, or a true one with some damage: no panic, and none that proves a wrong verdict.

#![no_main]

use std::sync::LazyLock;

use umpire::{Certificate, Deal, DealFamily, Options, Solver, Verdict};

/// Deals with their verdicts and certificates.
static CASES: LazyLock<Vec<(Deal, Verdict, String)>> = LazyLock::new(|| {
    let solver = Solver::new(&Options::default()).unwrap();
    let deals = |family| Deal::generate(family, 1..=6, 1).unwrap().take(128);
    let case = |deal: Deal| {
        let (verdict, text) = (solver.sparrow(&deal), solver.prove(&deal).unwrap().to_string());
        (deal, verdict, text)
    };
    deals(DealFamily::Ready).chain(deals(DealFamily::Dense)).map(case).collect()
});

fn verify(text: &[u8], deal: &Deal, verdict: Verdict) {
    if let Ok(proved) = String::from_utf8_lossy(text).parse().and_then(|parsed: Certificate| parsed.verify(deal)) {
        assert_eq!(proved, verdict);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(([case, other], edits)) = bytes.split_first_chunk() else { return };
    let (deal, verdict, text) = &CASES[usize::from(*case)];
    verify(bytes, deal, *verdict);

    // Each edit replaces, inserts or removes a byte, or turns the claims over to the other side.
    let mut text = text.clone().into_bytes();
    for &[kind, high, low, byte] in edits.as_chunks().0.iter().take(8) {
        let at = usize::from(u16::from_be_bytes([high, low])) % text.len();
        match kind % 5 {
            0 => text[at] = byte,
            1 => text.insert(at, byte),
            2 => _ = text.remove(at),
            3 => text = String::from_utf8_lossy(&text).replace("alice", "bob").into_bytes(),
            _ => text = String::from_utf8_lossy(&text).replace("survives", "wins").into_bytes(),
        }
    }
    verify(&text, deal, *verdict);
    let (deal, verdict, _) = &CASES[usize::from(*other)];
    verify(&text, deal, *verdict);
});
