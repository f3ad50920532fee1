//! The files that a JavaScript or TypeScript script loads on its unindented lines, which always run.

use std::sync::LazyLock;

use regex::Regex;

use super::{
    Import, by_relative_path,
    expression::{KnownPaths, path_of, unwrapped},
    import_of,
};
use crate::{
    catalog::Catalog,
    source::{SourceFile, paths},
    syntax::lines,
};

const ENDINGS: [&str; 5] = ["", ".js", ".mjs", ".cjs", ".ts"];

pub fn imports(script: &SourceFile, catalog: &Catalog) -> Vec<Import> {
    static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
        let declared =
            r#"(?:import|export|\}|const|let|var)[^'"\n]*(?:from|require\(|= await import\()"#;
        Regex::new(&format!(
            r#"(?m)^(?:import|require\(|await import\(|{declared}) *['"](\.\./[^'"\n]+)['"]"#
        ))
        .unwrap()
    });
    let mut imports = by_relative_path(script, &IMPORT, &ENDINGS, catalog);
    if script.text.contains("__dirname") {
        imports.extend(from_own_folder(script, catalog));
    }
    imports
}

/// `require(path.join(__dirname, "..", "a.js"))`, also by way of constants.
fn from_own_folder(script: &SourceFile, catalog: &Catalog) -> Vec<Import> {
    static STATEMENT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(?:const ([^=]+)= *)?(require\(|await import\()?").unwrap());
    let mut known = KnownPaths::from_iter([("__dirname", paths::parent(&script.path).to_owned())]);
    let mut imports = Vec::new();
    for (span, line) in lines(&script.text) {
        let Some(found) = STATEMENT
            .captures(line)
            .filter(|found| !found[0].is_empty())
        else {
            continue;
        };
        let statement = unwrapped(&script.text[span.start..], "//");
        // A choice or a function gives no one path.
        let value = statement
            .get(found[0].len()..)
            .filter(|value| !value.contains(['|', '?', '>']));
        let Some(path) = value.and_then(|value| path_of(value, &known)) else {
            continue;
        };
        if found.get(2).is_some() {
            let names = ENDINGS.map(|ending| format!("{}{ending}", paths::name(&path)));
            imports.extend(import_of(span, paths::parent(&path), &names, catalog));
        } else if let Some(name) = found.get(1) {
            known.insert(name.as_str().trim(), path);
        }
    }
    imports
}
