//! How one language's programs are built and run.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use regex_lite::{Regex, RegexBuilder};
use serde::Deserialize;

use super::placeholders::PLACEHOLDERS;
use super::toolchain::Toolchain;

/// One table of `languages.toml`. `docs/languages.md` describes the keys.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    pub extensions: Vec<String>,
    pub build: Vec<String>,
    pub compile: Vec<String>,
    pub library: Vec<String>,
    pub standards: Vec<String>,
    pub run: Vec<String>,
    pub run_module: Vec<String>,
    pub environment: BTreeMap<String, String>,
    pub time_factor: Option<f64>,
    /// In MiB.
    pub extra_memory: u32,
    needs: Vec<String>,
    locate: Vec<String>,
    entry: Option<Pattern>,
    imports: Option<Pattern>,
    pub trivial: Option<String>,
    pub optional: bool,
    pub confinement_stops: Vec<String>,
    #[serde(skip)]
    toolchain: OnceLock<Result<Toolchain, String>>,
}

/// A regular expression in which `^` and `$` are the ends of any line.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(pub Regex);

impl TryFrom<String> for Pattern {
    type Error = regex_lite::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        RegexBuilder::new(&text).multi_line(true).crlf(true).build().map(Self)
    }
}

impl Language {
    /// An error says why the language could never work.
    pub(super) fn check(&self) -> Result<(), String> {
        let braced = Regex::new(r"\$?\{\w+\}").expect("the pattern is valid");
        // `${name}` is a shell's variable.
        let mut names = self.words().flat_map(|word| braced.find_iter(word)).map(|found| found.as_str());
        if let Some(name) = names.find(|name| !name.starts_with('$') && !PLACEHOLDERS.contains(name)) {
            return Err(format!("{name} is no placeholder; those are {}", PLACEHOLDERS.join(" ")));
        }
        if self.extensions.is_empty() || self.run.is_empty() {
            return Err("a language needs `extensions` and `run`".to_owned());
        }
        if let Some(extension) = self.extensions.iter().find(|word| word.is_empty() || word.contains(['.', '/', '*'])) {
            return Err(format!("`{extension}` is not an extension such as `py`, without its dot"));
        }
        if let Some(tool) = self.tools().find(|tool| !tool.contains('/') && tool.contains(' ')) {
            return Err(format!("`{tool}` is several words; give each a string of its own"));
        }
        if self.time_factor.is_some_and(|factor| !(0.001..=1000.0).contains(&factor)) {
            return Err("`time_factor` is from 0.001 to 1000".to_owned());
        }
        Ok(())
    }

    fn commands(&self) -> [&Vec<String>; 5] {
        [&self.build, &self.compile, &self.library, &self.run, &self.run_module]
    }

    /// All the text that may hold placeholders.
    fn words(&self) -> impl Iterator<Item = &String> {
        self.commands().into_iter().flatten().chain(self.environment.values())
    }

    pub(super) fn uses(&self, placeholder: &str) -> bool {
        self.words().any(|word| word.contains(placeholder))
    }

    /// The commands that the language needs installed.
    pub fn tools(&self) -> impl Iterator<Item = &str> {
        let firsts = self.commands().into_iter().filter_map(|command| command.first());
        let for_objects = ["nm", "ar"].into_iter().filter(|_| !self.compile.is_empty());
        firsts
            .filter(|word| !word.contains('{') && *word != "sh")
            .chain(&self.needs)
            .map(String::as_str)
            .chain(for_objects)
    }

    /// Where the language's [`tools`](Self::tools) are installed. An error names a tool that is not installed.
    pub fn toolchain(&self) -> Result<&Toolchain, &str> {
        self.toolchain.get_or_init(|| Toolchain::find(self.tools(), &self.locate)).as_ref().map_err(String::as_str)
    }

    /// Whether a program could start in a file of this text. Without an `entry` pattern, any file that is not empty could.
    pub(super) fn is_entry(&self, text: &str) -> bool {
        self.entry.as_ref().map_or(!text.trim().is_empty(), |pattern| pattern.0.is_match(text))
    }

    /// Whether two files that match the `entry` pattern would clash in one build. False for a language without that
    /// pattern, and for Java, whose classes may each have a `main`.
    pub(super) fn has_one_entry(&self) -> bool {
        self.entry.is_some() && !self.is_java()
    }

    /// Whether its files have to be named after their classes.
    pub(super) fn is_java(&self) -> bool {
        self.extensions[0] == "java"
    }

    /// The words in the names that `text` imports or includes, as the `imports` pattern finds them. `lib/hand.js` gives
    /// `lib`, `hand` and `js`, so an imported file's stem is among the words.
    pub(super) fn imported_by<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        let lists = self.imports.iter().flat_map(|pattern| pattern.0.captures_iter(text));
        lists
            .filter_map(|found| found.get(1))
            .flat_map(|list| list.as_str().split(['/', '.', ',', ' ', '(', ')', '\r']))
    }
}
