//! Playing many variants of the rules at once gives each the verdict that it gets alone. Each variant is a *world*: one
//! bit of [`Worlds`]. The last test checks the catalogues that list the variants.

use proptest::prelude::*;

use super::support::*;
use crate::game_core::{Context, Dice, Game, Misreadings, Preceding, Role, Situation, Worlds};

fn check(game: &dyn Game, record: &[u8], previous: &[u8], world: usize) -> Result<(), TestCaseError> {
    let situation = Situation { record, previous: Some(previous), preceding: Preceding::default().and(previous) };
    let all: Worlds = (0..game.catalogue().targets.len()).collect();
    let together = game.answers(situation, all, &mut Context::default());
    prop_assert_eq!((together.decided(), together.given.iter().map(|worlds| worlds.count()).sum()), (all, all.count()));
    let alone = game.answers(situation, Worlds::only(world), &mut Context::default());
    prop_assert_eq!(together.given.map(|worlds| worlds.has(world)), alone.given.map(|worlds| worlds.has(world)));
    for index in 0..game.misreadings().len() {
        let misread = game.misread(record, Misreadings::only(index), situation.preceding, &mut Context::default());
        prop_assert_eq!(
            misread,
            together.given.iter().position(|worlds| worlds.has(index)).map(|verdict| game.verdicts()[verdict])
        );
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_world_is_not_disturbed_by_the_others(is_sparrow: bool, seed: u64, world: prop::sample::Index) {
        let (game, extents) = if is_sparrow { (sparrow(), 0..=3) } else { (cube(), 1..=10) };
        let dice = &mut Dice::new(seed, 0, 0);
        let previous = game.candidate(&extents, dice);
        let record = game.vary(&previous, &extents, dice);
        prop_assert!(game.is_sound(&previous) && game.is_sound(&record) && extents.contains(&game.extent(&record)));
        check(game, &record, &previous, world.index(game.catalogue().targets.len()))?;
    }
}

#[test]
fn a_third_of_the_mutants_is_held_out_and_every_name_is_its_own() {
    for catalogue in [sparrow().catalogue(), cube().catalogue()] {
        let [ordinary, held_out] = [Role::Mutant, Role::HeldOut].map(|role| catalogue.with_roles(&[role]).count());
        assert!(held_out >= 25 && ordinary / 2 - held_out <= 1);
        let labels: std::collections::HashSet<_> = catalogue
            .targets
            .iter()
            .map(|target| if target.name.is_empty() { &target.about } else { &target.name })
            .collect();
        assert_eq!(labels.len(), catalogue.targets.len());
    }
}
