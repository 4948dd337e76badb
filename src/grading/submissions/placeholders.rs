//! The placeholders in a language's commands, such as `{main}`.

use std::collections::BTreeMap;

/// `docs/languages.md` says what each stands for.
pub const PLACEHOLDERS: [&str; 16] = [
    "{sources}",
    "{unused}",
    "{subfolders}",
    "{search_path}",
    "{links}",
    "{main}",
    "{class}",
    "{module}",
    "{package_root}",
    "{crate}",
    "{standard}",
    "{judge}",
    "{memory}",
    "{stack}",
    "{folder}",
    "{cache}",
];

/// What each placeholder stands for. One that has not been set has no values.
#[derive(Clone, Default)]
pub struct Values(BTreeMap<&'static str, Vec<String>>);

impl Values {
    pub fn set(&mut self, placeholder: &'static str, values: impl IntoIterator<Item = impl ToString>) {
        self.0.insert(placeholder, values.into_iter().map(|value| value.to_string()).collect());
    }

    /// Expands `word` into one word for each combination of its placeholders' values. For example, `-I{subfolders}`
    /// gives a word for each subfolder, and no word if there are none. Text within a value is never taken for a
    /// placeholder, and neither is a shell's `${name}`.
    pub fn fill(&self, word: &str) -> Vec<String> {
        let starts = word.match_indices('{').map(|(start, _)| start).filter(|&start| !word[..start].ends_with('$'));
        let mut found = starts
            .filter_map(|start| Some((start, *PLACEHOLDERS.iter().find(|name| word[start..].starts_with(*name))?)));
        let Some((start, name)) = found.next() else { return vec![word.to_owned()] };
        let (head, tails) = (&word[..start], self.fill(&word[start + name.len()..]));
        let values = self.0.get(name).into_iter().flatten();
        values.flat_map(|value| tails.iter().map(move |tail| format!("{head}{value}{tail}"))).collect()
    }
}
