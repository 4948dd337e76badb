//! Checks the search's certificates with the independent checker.

use std::sync::LazyLock;

use proptest::prelude::*;

use super::support::*;
use crate::cache::Cache;
use crate::game_core::Family::{Dense, Ready, Uniform};
use crate::game_core::{Context, Dice};
use crate::games::sparrow::certificate::Certificate;
use crate::games::sparrow::rules::{DEALT, Seat, Tile, record_of};
use crate::games::sparrow::search::solve::{prove, verdict};
use crate::{Deal, Verdict};

static CACHE: LazyLock<Cache> = LazyLock::new(|| Cache::new(8 << 20).unwrap());

fn context() -> Context<'static> {
    Context { cache: Some(&CACHE), node_limit: Some(30_000), ..Context::default() }
}

/// Proves a deal and verifies the proof. An undecided deal is rejected as a test input, and too many rejections fail
/// the test.
fn certify(record: &[u8]) -> Result<(Deal, Certificate, Verdict), TestCaseError> {
    let deal = Deal::from_record(record).unwrap();
    let certificate = prove(&deal, &mut context());
    let expected = verdict(&deal, &mut context());
    prop_assume!(certificate.is_ok() && expected != Verdict::Unknown);
    let certificate = certificate.unwrap();
    prop_assert_eq!(certificate.verify(&deal), Ok(expected), "{}", deal);
    Ok((deal, certificate, expected))
}

/// A random deal made from the fewest kinds that can fill it, so at most three of their copies are left out.
fn deal_of_few_kinds(wall: usize, dice: &mut Dice) -> Vec<u8> {
    let mut kinds: Vec<_> = Tile::all().collect();
    dice.shuffle(&mut kinds);
    let mut tiles: Vec<_> = kinds[..(DEALT + wall).div_ceil(4)].iter().flat_map(|&tile| [tile; 4]).collect();
    dice.shuffle(&mut tiles);
    record_of(&tiles[..DEALT + wall])
}

/// Changes one random field of a claim, or of one of its lemmas (the steps of the claim's proof).
fn forge(certificate: &mut Certificate, dice: &mut Dice) {
    let claim_index = dice.below(certificate.0.len());
    let claim = &mut certificate.0[claim_index];
    let lemma_index = dice.below(claim.lemmas.len());
    let seat = Seat::ALL[dice.below(4)];
    let kind = dice.below(34);
    let lemma = &mut claim.lemmas[lemma_index];
    match dice.below(8) {
        0 => claim.side = claim.side.other(),
        1 => claim.wins = !claim.wins,
        2 => claim.draws += 1,
        3 => lemma.positions.hands[seat].0[kind] += 1,
        4 => lemma.positions.hands[seat].0[kind] = 0,
        5 => lemma.positions.holds[seat].0[kind] += u8::from(seat.side() != claim.side),
        6 => lemma.positions.sets[seat] = dice.below(4) as u8,
        _ => lemma.hints = (0..lemma_index).collect(),
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn every_short_deal_has_a_certificate(record in records(sparrow(), &[Uniform, Ready, Dense, Dense], 0..=8)) {
        certify(&record)?;
    }

    #[test]
    fn every_deal_of_very_few_kinds_has_a_certificate(wall in 1..=12usize, seed: u64) {
        certify(&deal_of_few_kinds(wall, &mut Dice::new(seed, 0, 0)))?;
    }

    /// Slightly changed copies of the deal are checked against its true certificate, and against ever more damaged
    /// ones.
    #[test]
    fn no_certificate_proves_a_wrong_verdict(record in records(sparrow(), &[Ready, Dense], 1..=4), seed: u64) {
        let (_, mut certificate, _) = certify(&record)?;
        let dice = &mut Dice::new(seed, 0, 0);
        for _ in 0..6 {
            let similar_deal = Deal::from_record(&sparrow().mutate(&record, dice)).unwrap();
            if let Ok(proved) = certificate.verify(&similar_deal) {
                prop_assert_eq!(proved, verdict(&similar_deal, &mut Context::default()));
            }
            forge(&mut certificate, dice);
        }
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn every_long_deal_has_a_certificate_that_reads_back(record in records(sparrow(), &[Uniform, Ready, Dense], 9..=96)) {
        let (_, certificate, _) = certify(&record)?;
        prop_assert_eq!(certificate.to_string().parse(), Ok(certificate));
    }
}
