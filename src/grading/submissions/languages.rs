//! The languages that submissions may be in: the built-in table, and the user's changes to it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use toml::{Table, Value};

use super::language::Language;
use crate::input::printable;

const BUILT_IN: &str = include_str!("languages.toml");

/// Each built-in key here comes with the keys that it depends on, and is dropped if the user sets one of them. For
/// example, setting `run` drops `run_module`.
const DEPENDENT_KEYS: [(&str, &[&str]); 3] =
    [("compile", &["build", "entry", "imports"]), ("library", &["build"]), ("run_module", &["run"])];

/// All the languages. If two languages list the same extension, such a file belongs to the earlier language.
pub struct Languages(Vec<Arc<Language>>);

impl Languages {
    /// The built-in languages, with no changes from the user.
    pub fn built_in() -> Self {
        Self::changed_by("").expect("the built-in table is valid")
    }

    /// The built-in languages, changed by `text`, the user's TOML file. That file may override keys and add languages.
    /// An error starts with a colon, to follow the name of the file.
    pub fn changed_by(text: &str) -> Result<Self, String> {
        let at_line = |error: toml::de::Error| {
            let before = text.get(..error.span().unwrap_or_default().start).unwrap_or_default();
            format!(":{}: {}", before.matches('\n').count() + 1, printable(error.message()))
        };
        // The user's text is parsed by itself first, only to give errors their line numbers. The merged tables have
        // none.
        toml::from_str::<BTreeMap<String, Language>>(text).map_err(at_line)?;
        let mut built_in: BTreeMap<String, Table> = toml::from_str(BUILT_IN).expect("the built-in table is valid");
        let mut tables = Vec::new();
        for (name, changes) in toml::from_str::<BTreeMap<String, Table>>(text).map_err(at_line)? {
            let (claims_extensions, mut keys) =
                (changes.contains_key("extensions"), built_in.remove(&name).unwrap_or_default());
            for (key, _) in
                DEPENDENT_KEYS.iter().filter(|(_, others)| others.iter().any(|&key| changes.contains_key(key)))
            {
                keys.remove(*key);
            }
            keys.extend(changes);
            tables.push((claims_extensions, name, keys));
        }
        tables.extend(built_in.into_iter().map(|(name, keys)| (false, name, keys)));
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

    /// Every language.
    pub fn all(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.0.iter()
    }

    /// The language of a file. Its extension is looked up as written, and then in lower case. So `.C` can differ from
    /// `.c`, and `.PY` is Python.
    pub fn of(&self, path: &Path) -> Option<&Arc<Language>> {
        let extension = path.extension()?.to_str()?;
        let with =
            |extension: &str| self.all().find(|language| language.extensions.iter().any(|known| known == extension));
        with(extension).or_else(|| with(&extension.to_ascii_lowercase()))
    }

    /// Each language's first extension, sorted, for an error message: `.c .cpp .py`.
    pub fn usual_extensions(&self) -> String {
        let firsts: std::collections::BTreeSet<_> = self.all().map(|one| format!(".{}", one.extensions[0])).collect();
        printable(Vec::from_iter(firsts).join(" "))
    }
}
