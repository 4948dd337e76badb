//! No two modules import each other, directly or through other modules.
//!
//! The modules of one folder are compared with each other. A subfolder counts as one module, with all that it imports.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// The names that lead from the crate's root to a module.
type Module = Vec<String>;

/// Each module under `folder`, with its code. Comments and unit tests are left out.
fn modules(folder: &Path, parent: &[String]) -> Vec<(Module, String)> {
    let of_entry = |path: &Path| {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let module = if name == "mod" { parent.to_vec() } else { [parent, &[name]].concat() };
        if path.is_dir() {
            return modules(path, &module);
        } else if path.extension().is_none_or(|extension| extension != "rs") {
            return Vec::new();
        }
        let text = fs::read_to_string(path).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {").map(|line| line.split("//").next().unwrap());
        vec![(module, lines.collect::<Vec<_>>().join("\n"))]
    };
    fs::read_dir(folder).unwrap().flat_map(|entry| of_entry(&entry.unwrap().path())).collect()
}

/// The paths in a module's code that start with `crate` or `super`, each from the crate's root.
fn paths(module: &Module, code: &str) -> Vec<Module> {
    let spaced = code.replace("::{", " :{ ").replace("::", " :: ").replace('}', " } ").replace(',', " , ");
    let words = spaced.split(|character: char| !character.is_alphanumeric() && !"_:{},".contains(character));
    // `groups` has the path before each brace that is open, as in `crate::input::{`.
    let (mut found, mut groups, mut previous) = (Vec::new(), Vec::new(), "");
    let mut path: Option<Module> = None;
    for word in words.filter(|word| !word.is_empty()) {
        match (word, &mut path) {
            ("crate", _) => found.extend(path.replace(Vec::new())),
            ("super", Some(path)) if previous == "::" => _ = path.pop(),
            ("super", _) => found.extend(path.replace(module[..module.len() - 1].to_vec())),
            ("::", _) => {}
            (":{", _) => groups.push(path.clone()),
            (",", _) => found.extend(std::mem::replace(&mut path, groups.last().cloned().flatten())),
            ("}", _) => _ = groups.pop(),
            (name, Some(path)) if ["::", ":{", ","].contains(&previous) => path.push(name.to_owned()),
            _ => found.extend(path.take()),
        }
        previous = word;
    }
    found.extend(path);
    found
}

#[test]
fn no_modules_import_each_other() {
    let modules = modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[]);
    let mut imports = BTreeSet::new();
    for (module, code) in &modules {
        for path in paths(module, code) {
            if let Some(fork) = module.iter().zip(&path).position(|(own, other)| own != other) {
                imports.insert((module[..=fork].join("::"), path[..=fork].join("::")));
            }
        }
    }
    assert!(imports.contains(&("cli".into(), "grading".into())), "the imports were not found");
    // An import is in no cycle if its target imports nothing, or if nothing imports its source.
    loop {
        let (sources, targets): (BTreeSet<_>, BTreeSet<_>) = imports.iter().cloned().unzip();
        let count = imports.len();
        imports.retain(|(source, target)| targets.contains(source) && sources.contains(target));
        if imports.len() == count {
            break;
        }
    }
    assert!(imports.is_empty(), "these imports form cycles: {imports:#?}");
}
