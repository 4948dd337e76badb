//! Sparrow's labels, which are the extra columns of `solve --with`: how soon a deal is won, and what each first discard
//! leads to.

use super::Sparrow;
use super::rules::Deal;
use super::search::depth::{fewest_draws, first_discards};
use super::search::solve::verdict_of;
use crate::game_core::{Context, FirstMove, Labelled, Labelling, Verdict};
use crate::input::code;

impl Labelling for Sparrow {
    fn draws(&self, record: &[u8], verdict: Verdict, context: &mut Context<'_>) -> Labelled<u8> {
        match verdict {
            Verdict::Tie => Labelled::Empty,
            Verdict::Unknown => Labelled::Unknown,
            _ => Deal::with_record(record, |deal| fewest_draws(deal, context)).transpose().into(),
        }
    }

    fn moves(&self, record: &[u8], context: &mut Context<'_>) -> Labelled<Vec<FirstMove>> {
        let moves = |deal: &Deal| {
            let moves = first_discards(deal, context)?.into_iter().map(|(tile, win)| FirstMove {
                name: code::name(tile.code()),
                verdict: verdict_of(win.map(|win| win.side)),
                draws: win.map(|win| win.draws),
            });
            Ok(moves.collect())
        };
        Deal::with_record(record, moves).transpose().into()
    }
}
