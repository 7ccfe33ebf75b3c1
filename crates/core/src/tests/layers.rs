//! Holds every module to the order of the layers, which `lib.rs` states by its groups of `mod` lines.

use crate::base::pattern;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

fn source_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn ranks() -> BTreeMap<String, usize> {
    let text = crate::base::text::with_lf(&fs::read_to_string(source_folder().join("lib.rs")).unwrap());
    let mut ranks = BTreeMap::new();
    for (rank, group) in text.split("\n\n").enumerate() {
        for found in pattern!(r"(?m)^(?:pub )?mod (\w+);").captures_iter(group) {
            ranks.insert(found[1].to_owned(), rank);
        }
    }
    ranks.remove("tests");
    ranks
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let inside = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    inside
        .flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] })
        .collect()
}

/// What the text names at the crate's top. `depth` is how many `super`s lead there.
fn named_at_the_top(text: &str, depth: usize) -> BTreeSet<String> {
    let text = text.replace(&"super::".repeat(depth), "crate::");
    let mut names = BTreeSet::new();
    for found in pattern!(r"\bcrate::(?:(\w+)|\{([^;]*)\};)").captures_iter(&text) {
        names.extend(found.get(1).map(|name| name.as_str().to_owned()));
        let group = pattern!(r"::\{[^{}]*\}|::\w+").replace_all(found.get(2).map_or("", |list| list.as_str()), "");
        names.extend(
            group
                .split(',')
                .map(str::trim)
                .filter(|name| !name.is_empty())
                .map(str::to_owned),
        );
    }
    names
}

#[test]
fn no_import_points_the_wrong_way() {
    let ranks = ranks();
    let mut wrong = Vec::new();
    for (layer, rank) in &ranks {
        for file in files_in(&source_folder().join(layer)) {
            let short = file.strip_prefix(source_folder()).unwrap();
            let text = fs::read_to_string(&file).unwrap();
            let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            if text.contains("#![cfg(test)]") {
                continue;
            }
            let depth = short.components().count() - usize::from(short.ends_with("mod.rs"));
            // The root's exports come from every layer, so a name that is no layer is wrong too.
            for name in named_at_the_top(product, depth) {
                if name != *layer && ranks.get(&name).is_none_or(|other| other >= rank) {
                    wrong.push(format!("{} uses {name}", short.display()));
                }
            }
        }
    }
    assert_eq!(wrong, [] as [String; 0]);
}

#[test]
fn every_form_of_import_is_seen() {
    let text = "use crate::{a, b::{x, y}, c::z};\nuse super::super::d::w;\nuse super::near;\ncrate::e::call();";
    assert_eq!(Vec::from_iter(named_at_the_top(text, 2)), ["a", "b", "c", "d", "e"]);
}
