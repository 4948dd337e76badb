//! The check behind `--verify`: prove the deal's verdict, and check the certificate.

use super::Sparrow;
use super::rules::Deal;
use super::search::solve;
use crate::game_core::{Confirm, Context, Verdict};

impl Confirm for Sparrow {
    fn confirm(&self, record: &[u8], context: &mut Context<'_>) -> Result<Verdict, String> {
        let deal = Deal::from_record(record).ok_or("the case breaks the rules")?;
        solve::prove(&deal, context).map_or(Ok(Verdict::Unknown), |certificate| {
            certificate.verify(&deal).map_err(|error| format!("its certificate does not check: {error}"))
        })
    }
}
