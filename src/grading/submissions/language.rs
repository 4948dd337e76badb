//! The languages that submissions may be in.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use serde::Deserialize;

use super::toolchain::Toolchain;

/// How to build and run one language's programs. A word of a command may hold `{placeholders}`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Language {
    /// The first is the one that its sources are given.
    pub extensions: Vec<String>,
    #[serde(default)]
    pub build: Vec<String>,
    pub run: Vec<String>,
    /// What its time limit is multiplied by.
    #[serde(default = "one")]
    pub time_factor: f64,
    /// MiB that its runtime may use beside the memory limit.
    #[serde(default)]
    pub extra_memory: u32,
    /// Commands that its own commands start.
    #[serde(default)]
    needs: Vec<String>,
    /// A command that prints the folders that the toolchain is really in, since what is on `PATH` may be a stand-in.
    #[serde(default)]
    locate: Vec<String>,
    /// A program that does nothing. If even that fails, the toolchain is at fault and not a submission.
    pub trivial: Option<String>,
    #[serde(skip)]
    toolchain: OnceLock<Result<Toolchain, String>>,
}

fn one() -> f64 {
    1.0
}

impl Language {
    /// The commands that it needs installed.
    pub fn tools(&self) -> impl Iterator<Item = &str> {
        let firsts = [&self.build, &self.run].into_iter().filter_map(|command| command.first());
        firsts.filter(|word| !word.contains('{')).chain(&self.needs).map(String::as_str)
    }

    /// Where those are. An error names one that is not installed.
    pub fn toolchain(&self) -> Result<&Toolchain, &str> {
        self.toolchain.get_or_init(|| Toolchain::find(self.tools(), &self.locate)).as_ref().map_err(String::as_str)
    }
}

/// All the languages, by name.
pub struct Languages(BTreeMap<String, Arc<Language>>);

impl Languages {
    /// Those that umpire knows by itself.
    pub fn built_in() -> Self {
        let table: BTreeMap<String, Language> =
            toml::from_str(include_str!("languages.toml")).expect("the built-in table is valid");
        Self(table.into_iter().map(|(name, language)| (name, Arc::new(language))).collect())
    }

    /// Each of them.
    pub fn all(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.0.values()
    }

    /// The language of a file. Letter case counts only where it tells two apart, as `.C` from `.c`.
    pub fn of(&self, path: &Path) -> Option<&Arc<Language>> {
        let extension = path.extension()?.to_str()?;
        let with =
            |extension: &str| self.all().find(|language| language.extensions.iter().any(|known| known == extension));
        with(extension).or_else(|| with(&extension.to_ascii_lowercase()))
    }
}
