//! The languages that submissions may be in: the built-in table, and the user's changes to it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use toml::{Table, Value};

use super::language::Language;
use crate::input::printable;

const BUILT_IN: &str = include_str!("languages.toml");

/// Each of these built-in keys works only together with the keys after it. If the user changes one of those, it is dropped.
const DEPENDENT_KEYS: [(&str, &[&str]); 3] =
    [("compile", &["build", "entry", "imports"]), ("library", &["build"]), ("run_module", &["run"])];

/// All the languages. Of two with the same extension, the earlier one has it.
pub struct Languages(Vec<Arc<Language>>);

impl Languages {
    /// The built-in languages, with no changes from the user.
    pub fn built_in() -> Self {
        Self::changed_by("").expect("the built-in table is valid")
    }

    /// The built-in languages, with the keys that `text` gives them, and its new ones. An error starts with a colon, to
    /// follow the name of the file.
    pub fn changed_by(text: &str) -> Result<Self, String> {
        let at_line = |error: toml::de::Error| {
            let before = text.get(..error.span().unwrap_or_default().start).unwrap_or_default();
            format!(":{}: {}", before.matches('\n').count() + 1, printable(error.message()))
        };
        // Only the text itself can give an error its line.
        toml::from_str::<BTreeMap<String, Language>>(text).map_err(at_line)?;
        let mut own: BTreeMap<String, Table> = toml::from_str(BUILT_IN).expect("the built-in table is valid");
        let mut tables = Vec::new();
        for (name, changes) in toml::from_str::<BTreeMap<String, Table>>(text).map_err(at_line)? {
            let (claims_extensions, mut keys) =
                (changes.contains_key("extensions"), own.remove(&name).unwrap_or_default());
            for (key, _) in
                DEPENDENT_KEYS.iter().filter(|(_, others)| others.iter().any(|&key| changes.contains_key(key)))
            {
                keys.remove(*key);
            }
            keys.extend(changes);
            tables.push((claims_extensions, name, keys));
        }
        tables.extend(own.into_iter().map(|(name, keys)| (false, name, keys)));
        tables.sort_by_key(|(claims_extensions, ..)| !claims_extensions);
        let (mut all, mut claimed) = (Vec::new(), BTreeMap::new());
        for (claims_extensions, name, keys) in tables {
            let refusal = |cause: &str| format!(": {}", printable(format!("[{name}]: {cause}")));
            let language: Language = Value::Table(keys).try_into().map_err(|error| refusal(error.message()))?;
            language.check().map_err(|cause| refusal(&cause))?;
            for extension in language.extensions.iter().filter(|_| claims_extensions) {
                if let Some(other) = claimed.insert(extension.clone(), name.clone()).filter(|other| *other != name) {
                    return Err(refusal(&format!("[{other}] has the extension `{extension}` too")));
                }
            }
            all.push(Arc::new(language));
        }
        Ok(Self(all))
    }

    /// Each of them.
    pub fn all(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.0.iter()
    }

    /// The language of a file. Letter case counts only where it tells two apart, as `.C` from `.c`.
    pub fn of(&self, path: &Path) -> Option<&Arc<Language>> {
        let extension = path.extension()?.to_str()?;
        let with =
            |extension: &str| self.all().find(|language| language.extensions.iter().any(|known| known == extension));
        with(extension).or_else(|| with(&extension.to_ascii_lowercase()))
    }

    /// Such as `.c .cpp .py`.
    pub fn usual_extensions(&self) -> String {
        let firsts: std::collections::BTreeSet<_> = self.all().map(|one| format!(".{}", one.extensions[0])).collect();
        printable(Vec::from_iter(firsts).join(" "))
    }
}
