//! The layering that docs/architecture.md draws is the one that the code has.

use std::fs;

use walkdir::WalkDir;

use crate::support::repository;

/// The folders of `src/`, top first, as the page lists them.
fn layers() -> Vec<String> {
    let page = fs::read_to_string(repository().join("docs/architecture.md")).unwrap();
    let rows = page
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split_once("/` |"));
    rows.map(|(folder, _)| folder.to_owned()).collect()
}

/// Each file of a layer, without its tests and comments.
fn sources(layer: &str) -> Vec<(String, String)> {
    let entries = WalkDir::new(repository().join("src").join(layer))
        .into_iter()
        .map(Result::unwrap);
    let paths = entries.map(|entry| entry.path().to_str().unwrap().to_owned());
    let code = |path: &str| {
        let text = fs::read_to_string(path).unwrap();
        let lines = text
            .split("#[cfg(test)]\nmod tests {")
            .next()
            .unwrap()
            .lines();
        lines
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect::<Vec<_>>()
            .join("\n")
    };
    paths
        .filter(|path| path.ends_with(".rs") && !path.ends_with("tests.rs"))
        .map(|path| (code(&path), path))
        .collect()
}

/// The top-level modules that `code` names after `crate::`, alone or in a group.
fn modules_used(code: &str) -> Vec<&str> {
    fn first_word(text: &str) -> &str {
        text.trim_start()
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .next()
            .unwrap()
    }
    let mut used = Vec::new();
    for path in code.split("crate::").skip(1) {
        used.push(first_word(path));
        let mut depth = 0;
        for (at, c) in path.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (..=0, _) => break,
                (1, '{' | ',') => used.push(first_word(&path[at + 1..])),
                _ => {}
            }
        }
    }
    used
}

#[test]
fn each_folder_uses_only_those_below_it() {
    let layers = layers();
    let folders = fs::read_dir(repository().join("src"))
        .unwrap()
        .filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(
        layers.len(),
        folders.count(),
        "the page must list every folder"
    );
    for (index, layer) in layers.iter().enumerate() {
        for (code, path) in sources(layer) {
            let above = modules_used(&code)
                .into_iter()
                .find(|used| layers[..index].iter().any(|upper| upper == used));
            assert_eq!(above, None, "{path} uses a layer above its own");
        }
    }
}

#[test]
fn only_source_and_change_touch_the_disk() {
    for layer in layers()
        .into_iter()
        .filter(|layer| layer != "source" && layer != "change")
    {
        for (code, path) in sources(&layer) {
            assert!(
                !code.contains("fs::") && !code.contains("process::Command"),
                "{path} does its own I/O"
            );
        }
    }
}

#[test]
fn no_two_types_share_a_name() {
    let definition =
        regex::Regex::new(r"(?m)^(?:pub(?:\(\w+\))? )?(?:struct|enum|trait|type) (\w+)").unwrap();
    let mut defined_in = std::collections::HashMap::new();
    for (code, path) in layers().iter().flat_map(|layer| sources(layer)) {
        for found in definition.captures_iter(&code) {
            let earlier = defined_in.insert(found[1].to_owned(), path.clone());
            assert_eq!(earlier, None, "`{}` is defined in {path} too", &found[1]);
        }
    }
    assert!(defined_in.contains_key("Catalog"));
}
