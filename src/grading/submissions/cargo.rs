//! What a Cargo project's manifest says about building it with `rustc` alone.

use std::path::{Path, PathBuf};

use super::units::Sources;

pub(super) struct CargoProject {
    /// The folder of the manifest.
    pub folder: PathBuf,
    pub edition: String,
    /// The name of the project's library crate, and the file that the library starts in. That file may not exist.
    pub library: (String, PathBuf),
}

impl CargoProject {
    /// The project of the nearest `Cargo.toml` above the file `entry`. `None` if there is no manifest, or if it is
    /// invalid or names no crate.
    pub fn around(entry: &Path, sources: &Sources<'_>) -> Option<Self> {
        let with_manifest = |folder| Some((folder, sources.other_file(&Path::join(folder, "Cargo.toml"))?));
        let (folder, text) = entry.ancestors().skip(1).find_map(with_manifest)?;
        let manifest: toml::Table = String::from_utf8_lossy(text).trim_start_matches('\u{feff}').parse().ok()?;
        let value = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
        let name = value("lib", "name").or(value("package", "name"))?.replace('-', "_");
        Some(Self {
            folder: folder.to_owned(),
            edition: value("package", "edition").unwrap_or("2015").to_owned(),
            library: (name, folder.join(value("lib", "path").unwrap_or("src/lib.rs"))),
        })
    }
}
