//! The path that an expression in Python or JavaScript makes from the script's own.

use std::{path::PathBuf, sync::LazyLock};

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::source::paths;

/// A path is not wrapped over more lines than this.
const MAX_LINES: usize = 12;

/// The variables that hold a path.
pub type KnownPaths<'a> = FxHashMap<&'a str, PathBuf>;

/// The first line of `text`, and those that a formatter has wrapped it onto, without what follows `comment` on each.
pub fn unwrapped(text: &str, comment: &str) -> String {
    let mut whole = String::new();
    for line in text.lines().take(MAX_LINES) {
        whole += line.split(comment).next().unwrap_or_default();
        if whole.matches('(').count() <= whole.matches(')').count() {
            break;
        }
    }
    whole
}

/// What `expression` makes from a `known` path, with `dirname`, `.parent`, `.parents[n]` and names in quotes.
pub fn path_of(expression: &str, known: &KnownPaths<'_>) -> Option<PathBuf> {
    static STEP: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"\.parents\[([0-9])\]|["']([^"']*)["']|[A-Za-z_][A-Za-z0-9_]*"#).unwrap()
    });
    let mut path: Option<PathBuf> = None;
    // `dirname(` stands before what it applies to, and takes effect at its `)`.
    let mut pending_climbs = 0;
    for step in STEP.captures_iter(expression) {
        let Some(path) = &mut path else {
            pending_climbs += usize::from(&step[0] == "dirname");
            path = known
                .get(&step[0])
                .map(|start| start.join("../".repeat(pending_climbs)));
            continue;
        };
        match (step.get(1), step.get(2)) {
            (Some(index), _) => path.push("../".repeat(index.as_str().parse::<usize>().ok()? + 1)),
            // A name that is added with `+` brings its own slash.
            (_, Some(name)) => path.push(name.as_str().trim_start_matches('/')),
            _ if matches!(&step[0], "parent" | "pardir") => path.push(".."),
            _ => {}
        }
    }
    path.map(|path| paths::normalize(&path))
}
