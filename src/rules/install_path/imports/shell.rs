//! The files that a shell script runs or sources.

use std::{path::PathBuf, sync::LazyLock};

use regex::Regex;
use rustc_hash::FxHashSet;

use super::{Import, expression::KnownPaths, import_of};
use crate::{
    catalog::{Catalog, references::line_around},
    source::{SourceFile, Span, paths},
    syntax::shell::{self, ShellCommand},
};

pub fn imports(script: &SourceFile, catalog: &Catalog) -> Vec<Import> {
    let commands = shell::commands(&script.text, Span::new(0, script.text.len()));
    let known = known_paths(script, &commands);
    let import = |command: &ShellCommand| {
        let (word, _) = command.script()?;
        let written = Some(&word.value).filter(|value| value.starts_with('$'))?;
        // What stands before a `/../` is taken for the script's folder, which the file's being there confirms.
        let climbing = written.find("/../").and_then(|climb| {
            let names = [written[climb + 1..].to_owned()];
            import_of(word.span, paths::parent(&script.path), &names, catalog)
        });
        climbing.or_else(|| {
            let (before, after) = line_around(&script.text, command.span());
            // A script that names the path twice most likely tests for it first.
            let is_always_run = before.is_empty()
                && !after.contains("||")
                && script.text.matches(written.as_str()).nth(1).is_none();
            let path = path_of(written, &known)
                .filter(|path| is_always_run && !catalog.is_folder(path))?;
            import_of(
                word.span,
                paths::parent(&path),
                &[paths::name(&path).into_owned()],
                catalog,
            )
        })
    };
    commands.iter().filter_map(import).collect()
}

/// The variables that are made from the script's own path. One that is set twice has a fallback.
fn known_paths<'a>(script: &SourceFile, commands: &'a [ShellCommand]) -> KnownPaths<'a> {
    let mut known =
        KnownPaths::from_iter(["0", "BASH_SOURCE"].map(|name| (name, script.path.clone())));
    let words = commands.iter().flat_map(|command| &command.words);
    let mut seen = FxHashSet::default();
    for (name, value) in words.filter_map(|word| word.value.split_once('=')) {
        match path_of(value, &known).filter(|_| !seen.contains(name)) {
            Some(path) => known.insert(name, path),
            None => known.remove(name),
        };
        seen.insert(name);
    }
    known
}

/// What `value` makes from a `known` path, as in `$(cd "$(dirname "$0")/.." && pwd)`.
fn path_of(value: &str, known: &KnownPaths<'_>) -> Option<PathBuf> {
    static PATH: LazyLock<Regex> = LazyLock::new(|| {
        let commands = r#"(?:\$\((?:cd|dirname|realpath|readlink)(?: -[-a-zA-Z]+)* "?)*"#;
        let variable = r"\$\{?([A-Za-z0-9_]+)(?:\[0\])?\}?";
        let below = r#"[")]*((?:/[A-Za-z0-9_.-]*)*)"#;
        let end = r#"[")]*(?: *[0-9&]?> ?(?:/dev/null|&1))*(?: *(?:&&|;) *pwd(?: -P)? *\))?"#;
        Regex::new(&format!("^({commands}){variable}{below}{end}$")).unwrap()
    });
    let found = PATH.captures(value)?;
    let climbs = "../".repeat(found[1].matches("dirname").count());
    let path = known.get(&found[2])?.join(climbs);
    Some(paths::normalize(
        &path.join(found[3].trim_start_matches('/')),
    ))
}
