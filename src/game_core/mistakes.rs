//! The misreadings and the mutants in one list, with the words that reports use to explain each.

use super::Game;

/// A mistake that has a name.
#[derive(Clone, Copy)]
pub struct NamedMistake {
    pub name: &'static str,
    /// What a program with this mistake does.
    pub does: &'static str,
    /// The rule that it breaks, as a sentence.
    pub rule: &'static str,
    /// Its index in the game's catalogue.
    pub world: usize,
}

impl NamedMistake {
    /// All of a game's named mistakes, the misreadings first.
    pub fn all(game: &dyn Game) -> impl Iterator<Item = Self> + use<> {
        let rules = game.broken_rules().split("\n\n").filter_map(|block| block.split_once('\n'));
        let named = game.catalogue().targets.iter().enumerate().filter(|(_, target)| !target.name.is_empty());
        named.map(move |(world, target)| {
            let rule = rules.clone().find(|(_, names)| names.split_whitespace().any(|name| name == target.name));
            Self { name: &target.name, does: &target.about, rule: rule.map_or("", |(rule, _)| rule), world }
        })
    }

    pub fn find(game: &dyn Game, name: &str) -> Option<Self> {
        Self::all(game).find(|mistake| mistake.name == name)
    }

    /// An indented line for each mistake in `names`, with what the program does and what the rule is. An entry of
    /// `names` may be several names joined by `+`. Unknown names are skipped.
    pub fn explain_all(game: &dyn Game, names: &[String]) -> String {
        let mut parts: Vec<_> = names.iter().flat_map(|name| name.split('+')).collect();
        parts.sort_unstable();
        parts.dedup();
        let line = |Self { name, does, rule, .. }| format!("  {name}: {does}. The rule: {rule}\n");
        parts.into_iter().filter_map(|name| Self::find(game, name)).map(line).collect()
    }
}
