//! A script that loads code from outside the folder that is installed.

mod expression;
mod javascript;
mod python;
mod shell;

use std::{
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};

use regex::{Captures, Regex};

use crate::{
    catalog::{Catalog, FileKind, Page, Skill},
    rules::{Finding, script},
    source::{Place, SourceFile, Span, paths},
    text::{lists, words},
};

static IN_RUBY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^require_relative[ (]+['"](\.\./[^'"\n]+)['"]\)?\r?$"#).unwrap()
});
static IN_POWERSHELL: LazyLock<Regex> = LazyLock::new(|| {
    let start = r#"(?:\.|Import-Module) +(?:\(Join-Path +)?"?\$PSScriptRoot"#;
    Regex::new(&format!(r#"(?m)^{start}[\\/"' ]+(\.\.[^"' \r\n)]+)"#)).unwrap()
});

/// Where a script loads a file, and that file.
struct Import {
    span: Span,
    file: PathBuf,
}

pub fn check(script: &Arc<SourceFile>, skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let imports = imports_of(script, catalog);
    if imports.is_empty() || is_for_development(&paths::relative(&skill.folder, &script.path)) {
        return Vec::new();
    }
    let unit = catalog.plugin_of(skill).map_or("skill", |_| "plugin");
    let shipped = catalog.shipped_folder(skill);
    Vec::from_iter(
        shipped.and_then(|shipped| left_behind(script, &imports, shipped, unit, catalog)),
    )
}

/// The same for the scripts of its plugin that `page` runs.
pub fn of_called(page: &Page, catalog: &Catalog) -> Vec<Finding> {
    let of_call = |(call, script): (Span, PathBuf)| {
        let root = catalog.plugin_around(page.path())?.folder();
        let is_for_users = !is_for_development(&paths::relative(root, &script));
        of_launched(&script, root, page.at(call), catalog).filter(|_| is_for_users)
    };
    let calls = script::of_plugin_run_by(page, catalog);
    calls.into_iter().filter_map(of_call).collect()
}

/// The same for the script at `path`, which the plugin at `root` starts at `place`.
pub fn of_launched(path: &Path, root: &Path, place: Place, catalog: &Catalog) -> Option<Finding> {
    // A skill's script is checked with the skill.
    let is_skills = catalog.inventory.file(path)?.kind == FileKind::Script;
    let script = catalog.text_of(path).filter(|_| !is_skills)?;
    let finding = left_behind(
        &script,
        &imports_of(&script, catalog),
        root,
        "plugin",
        catalog,
    )?;
    Some(finding.where_script_is_run(place))
}

fn imports_of(script: &SourceFile, catalog: &Catalog) -> Vec<Import> {
    let text = &script.text;
    let extension = script.path.extension().unwrap_or_default();
    match extension.to_str().unwrap_or_default() {
        "py" if text.contains("sys.path") => python::imports(script, catalog),
        "js" | "mjs" | "cjs" | "ts" | "mts" if text.contains("..") => {
            javascript::imports(script, catalog)
        }
        "sh" | "bash" | "zsh" if text.contains("/..") || text.contains("dirname") => {
            shell::imports(script, catalog)
        }
        "rb" => by_relative_path(script, &IN_RUBY, &["", ".rb"], catalog),
        "ps1" => by_relative_path(script, &IN_POWERSHELL, &[""], catalog),
        _ => Vec::new(),
    }
}

/// One import from outside the `shipped` folder is enough to show that the script cannot travel.
fn left_behind(
    script: &Arc<SourceFile>,
    imports: &[Import],
    shipped: &Path,
    unit: &str,
    catalog: &Catalog,
) -> Option<Finding> {
    let import = imports
        .iter()
        .find(|import| !import.file.starts_with(shipped))?;
    let file = paths::relative(catalog.root(), &import.file);
    let finding = Finding::new(
        script.at(import.span),
        format!("the script loads `{file}`, which an install of the {unit} leaves behind"),
        format!("move or copy that file into the {unit}'s folder"),
    );
    Some(finding.about(&file))
}

/// Tests and evaluations run in the repository.
fn is_for_development(path: &str) -> bool {
    words(path).any(|word| lists("test tests conftest spec eval evals", word))
}

/// The import at `span` of the first of `names` that is in `folder`.
fn import_of(span: Span, folder: &Path, names: &[String], catalog: &Catalog) -> Option<Import> {
    let file = names
        .iter()
        .find_map(|name| catalog.existing(folder, name))?;
    Some(Import { span, file })
}

/// The files that `pattern` captures, each from the script's folder and with one of `endings`.
fn by_relative_path(
    script: &SourceFile,
    pattern: &Regex,
    endings: &[&str],
    catalog: &Catalog,
) -> Vec<Import> {
    let import = |found: Captures<'_>| {
        let target = found
            .get(1)
            .filter(|_| !found[0].starts_with("import type "))?;
        let path = target.as_str().replace('\\', "/");
        let names = Vec::from_iter(endings.iter().map(|ending| format!("{path}{ending}")));
        import_of(
            target.range().into(),
            paths::parent(&script.path),
            &names,
            catalog,
        )
    };
    pattern
        .captures_iter(&script.text)
        .filter_map(import)
        .collect()
}
