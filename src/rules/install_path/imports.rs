//! A script that loads code from outside the folder that is installed.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::{
    catalog::{Catalog, FileKind, Skill},
    rules::Finding,
    source::{Place, SourceFile, Span, paths},
    syntax::{lines, shell},
    text::{lists, words},
};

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
        "py" if text.contains("sys.path") => in_python(script, catalog),
        "js" | "mjs" | "cjs" | "ts" | "mts" if text.contains("../") => {
            in_javascript(script, catalog)
        }
        "sh" | "bash" | "zsh" if text.contains("/../") => in_shell(script, catalog),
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

fn in_javascript(script: &SourceFile, catalog: &Catalog) -> Vec<Import> {
    static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
        let start =
            r#"(?:import|require\(|(?:import|export|\}|const|let|var)[^'"\n]*(?:from|require\())"#;
        Regex::new(&format!(r#"(?m)^{start} *['"](\.\./[^'"\n]+)['"]"#)).unwrap()
    });
    let folder = paths::parent(&script.path);
    let mut imports = Vec::new();
    for found in IMPORT.captures_iter(&script.text) {
        let Some(target) = found
            .get(1)
            .filter(|_| !found[0].starts_with("import type "))
        else {
            continue;
        };
        let endings = ["", ".js", ".mjs", ".cjs", ".ts"];
        let names = endings.map(|ending| format!("{}{ending}", target.as_str()));
        imports.extend(first_file(catalog, folder, &names).map(|file| Import {
            span: target.range().into(),
            file,
        }));
    }
    imports
}

/// `source "$(dirname "$0")/../lib.sh"`. What stands before the `/../` is taken for the script's
/// folder, which the file's being there confirms.
fn in_shell(script: &SourceFile, catalog: &Catalog) -> Vec<Import> {
    let folder = paths::parent(&script.path);
    let mut imports = Vec::new();
    for command in shell::commands(&script.text, Span::new(0, script.text.len())) {
        let Some((word, _)) = command.script() else {
            continue;
        };
        let Some(climb) = word
            .value
            .find("/../")
            .filter(|_| word.value.starts_with('$'))
        else {
            continue;
        };
        let target = word.value[climb + 1..].to_owned();
        imports.extend(first_file(catalog, folder, &[target]).map(|file| Import {
            span: word.span,
            file,
        }));
    }
    imports
}

/// Follows the unindented lines, which always run: paths made from `__file__`, the folders that are
/// added to `sys.path`, and the imports that find their module in one of those.
fn in_python(script: &SourceFile, catalog: &Catalog) -> Vec<Import> {
    let mut known = FxHashMap::from_iter([("__file__", script.path.clone())]);
    let mut searched: Vec<PathBuf> = Vec::new();
    let mut imports = Vec::new();
    for (span, line) in lines(&script.text) {
        let code = line.split('#').next().unwrap_or_default();
        if let Some(arguments) = code.trim_start().strip_prefix("sys.path.") {
            searched.extend(python_path(arguments, &known));
        } else if let Some(module) = imported_module(code) {
            // A folder needs no `__init__.py` for a module to be imported from it.
            let member = code
                .split_once(" import ")
                .and_then(|(_, names)| names.split([' ', ',']).next());
            let endings = [".py".to_owned(), "/__init__.py".to_owned()]
                .into_iter()
                .chain(member.map(|name| format!("/{name}.py")));
            let names = Vec::from_iter(endings.map(|ending| format!("{module}{ending}")));
            let beside = paths::parent(&script.path);
            let mut folders = [beside]
                .into_iter()
                .chain(searched.iter().map(PathBuf::as_path));
            let file = folders.find_map(|folder| first_file(catalog, folder, &names));
            imports.extend(file.map(|file| Import { span, file }));
        } else if let Some((name, value)) = code.split_once('=')
            && let Some(path) = python_path(value, &known)
        {
            known.insert(name.trim_end(), path);
        }
    }
    imports
}

/// The module of an unindented `import a.b` or `from a.b import c`, as `a/b`.
fn imported_module(line: &str) -> Option<String> {
    let rest = line
        .strip_prefix("import ")
        .or(line.strip_prefix("from "))?;
    let module = rest.split([' ', ',']).next()?;
    (!module.starts_with('.')).then(|| module.replace('.', "/"))
}

/// The path that an expression makes from a `known` one, with `dirname`, `.parent`, `.parents[n]`
/// and names in quotes.
fn python_path(expression: &str, known: &FxHashMap<&str, PathBuf>) -> Option<PathBuf> {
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
            (_, Some(name)) => path.push(name.as_str()),
            _ if matches!(&step[0], "parent" | "pardir") => path.push(".."),
            _ => {}
        }
    }
    path.map(|path| paths::normalize(&path))
}

fn first_file(catalog: &Catalog, folder: &Path, names: &[String]) -> Option<PathBuf> {
    names.iter().find_map(|name| catalog.existing(folder, name))
}
