//! The files that a Python script imports.

use std::path::PathBuf;

use super::{
    Import,
    expression::{KnownPaths, path_of, unwrapped},
    import_of,
};
use crate::{
    catalog::Catalog,
    source::{SourceFile, paths},
    syntax::lines,
};

/// Follows the unindented lines, which always run: paths made from `__file__`, the folders that are
/// added to `sys.path`, and the imports that find their module in one of those.
pub fn imports(script: &SourceFile, catalog: &Catalog) -> Vec<Import> {
    let mut known = KnownPaths::from_iter([("__file__", script.path.clone())]);
    let mut searched: Vec<PathBuf> = Vec::new();
    let mut imports = Vec::new();
    for (span, line) in lines(&script.text) {
        let code = line.split('#').next().unwrap_or_default();
        let path_after =
            |lead: usize| path_of(&unwrapped(&script.text[span.start + lead..], "#"), &known);
        if let Some(arguments) = code.trim_start().strip_prefix("sys.path.") {
            searched.extend(path_after(code.len() - arguments.len()));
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
            imports.extend(folders.find_map(|folder| import_of(span, folder, &names, catalog)));
        } else if let Some((name, _)) = code.split_once('=')
            && let Some(path) = path_after(name.len())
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
