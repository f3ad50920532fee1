//! Store clients that source files import, whether or not a manifest names them.

use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
};

use regex::Regex;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Need, Project, ProjectReader, Runtime, Technology, Usage,
    incidental::{is_incidental, is_incidental_file},
    matches_any,
};
use crate::{
    source::{Tree, paths},
    syntax::lines,
};

pub(super) const MAX_FILES: usize = 10_000;
/// Imports stand at the top of a file.
const MAX_HEAD_BYTES: usize = 16 * 1024;
/// Any other namespace may be the application's own, as `Shop.Redis` is.
const VENDOR_NAMESPACES: &str =
    "azure microsoft system npgsql stackexchange mongodb mysql mysqlconnector oracle";

/// How Flask, Django, FastAPI and ASP.NET Core hand over an upload, for which they need no package.
const UPLOADS: [&str; 4] = ["request.files", "request.FILES", "UploadFile", "IFormFile"];

/// Adds to each project the stores that its own source files import.
pub fn read(reader: &mut ProjectReader<'_>, tree: &Tree, projects: &mut [Project]) {
    let sources = sources(tree, projects);
    if sources.len() > MAX_FILES {
        reader.warnings.insert(format!(
            "read the imports of only {MAX_FILES} of {} source files",
            sources.len()
        ));
    }
    let mut seen = FxHashSet::default();
    for (path, runtime, owner) in sources.into_iter().take(MAX_FILES) {
        // Source code is no manifest, so one that cannot be read is not worth a warning.
        let Ok((source, _)) = reader.files.read_lossy(&path) else {
            continue;
        };
        let project = &mut projects[owner];
        let head = &source.text[..source.text.floor_char_boundary(MAX_HEAD_BYTES)];
        for (package, scope) in imported(head, runtime) {
            if !seen.insert((owner, package.clone(), scope as u8)) {
                continue;
            }
            let listed = Technology::of_package(&package, Some(runtime));
            for technology in listed.chain(Technology::stores_in_name(&package, true)) {
                let is_store = technology.store().is_some();
                // A manifest that calls a package optional knows better than an import.
                let is_known = project.find(technology.name).is_some_and(|found| {
                    found.scope <= scope
                        || (found.scope == Need::Optional && project.depends_on(&found.sign))
                });
                let is_own = || {
                    runtime == Runtime::Python && is_own_module(reader, project, &path, &package)
                };
                if is_store && !is_known && !is_own() {
                    let file = reader.relative(&path);
                    project
                        .uses
                        .push(Usage::new(technology, scope, &package, &file));
                    reader.understood.insert(file);
                    project.sort_uses();
                }
            }
        }
    }
}

/// Each source file of an application, with its language's runtime and the index of the nearest such project.
fn sources(tree: &Tree, projects: &[Project]) -> Vec<(PathBuf, Runtime, usize)> {
    let owners: FxHashMap<(&Path, Option<Runtime>), usize> = projects
        .iter()
        .enumerate()
        .map(|(at, project)| ((project.folder.as_path(), project.runtime), at))
        .collect();
    let place = |path: PathBuf| {
        let runtime = match path.extension()?.to_str()? {
            "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" | "vue" | "svelte"
            | "astro" => Runtime::Node,
            "py" => Runtime::Python,
            "cs" => Runtime::Dotnet,
            _ => return None,
        };
        let owner = *path
            .ancestors()
            .find_map(|folder| owners.get(&(folder, Some(runtime))))?;
        let is_aside = is_incidental(&projects[owner].folder, paths::parent(&path))
            || is_incidental_file(&paths::name(&path));
        (!is_aside).then_some((path, runtime, owner))
    };
    tree.folders
        .iter()
        .flat_map(|folder| folder.files())
        .filter_map(place)
        .collect()
}

fn is_own_module(
    reader: &ProjectReader<'_>,
    project: &Project,
    source: &Path,
    package: &str,
) -> bool {
    let module = package.replace('-', "_");
    [
        paths::parent(source),
        &project.folder,
        &project.folder.join("src"),
    ]
    .iter()
    .any(|folder| {
        reader.exists(folder.join(format!("{module}.py")))
            || reader.exists(folder.join(&module).join("__init__.py"))
    })
}

/// The packages that `text` may be importing, named as a manifest would name them.
fn imported(text: &str, runtime: Runtime) -> Vec<(String, Need)> {
    let mut found = Vec::new();
    let mut is_in_remark = false;
    for (_, line) in lines(text) {
        let (code, was_in_remark) = (line.trim(), is_in_remark);
        is_in_remark = match runtime {
            Runtime::Python => {
                is_in_remark
                    ^ ((code.matches("\"\"\"").count() + code.matches("'''").count()) % 2 == 1)
            }
            _ => (is_in_remark || code.starts_with("/*")) && !code.contains("*/"),
        };
        if was_in_remark || code.starts_with(['/', '#']) {
            continue;
        }
        let mut packages = match runtime {
            Runtime::Python => python(code),
            Runtime::Dotnet => csharp(code),
            _ => javascript(code),
        };
        let uploads = UPLOADS
            .iter()
            .filter(|name| runtime != Runtime::Node && code.contains(*name));
        packages.extend(uploads.map(|name| name.to_string()));
        // An indented import is under a condition, or may be allowed to fail.
        let is_guarded = runtime == Runtime::Python && line.starts_with([' ', '\t']);
        let scope = if is_guarded {
            Need::Optional
        } else {
            Need::Runtime
        };
        found.extend(packages.iter().map(|name| (name.to_lowercase(), scope)));
    }
    found
}

fn javascript(line: &str) -> Vec<String> {
    static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
        let lead = r"^import *|^(?:import|export|\}).*from *|(?:require|import)\( *";
        Regex::new(&format!(r#"(?:{lead})["']((?:@[^/"']+/)?[^/"']+)"#)).unwrap()
    });
    let line = line.split(" //").next().unwrap_or_default();
    if line.starts_with("import type ") || line.starts_with("export type ") {
        return Vec::new();
    }
    IMPORT
        .captures_iter(line)
        .map(|import| import[1].to_owned())
        .collect()
}

fn python(line: &str) -> Vec<String> {
    static IMPORT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(?:from (\S+) )?import ([^#]*)").unwrap());
    // One SDK, such as boto3, is the client of all of a cloud's services, and a call says which one is meant.
    static CLIENT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"\.(?:client|resource)\( *["']([a-z0-9]+)["']"#).unwrap());
    if let Some(call) = CLIENT.captures(line) {
        return vec![call[1].to_owned()];
    }
    let Some(import) = IMPORT.captures(line) else {
        return Vec::new();
    };
    let from = import
        .get(1)
        .map_or(String::new(), |module| format!("{}.", module.as_str()));
    let names = import[2].split([',', '(', ')', ';']);
    let mut packages = Vec::new();
    for name in names.map(|name| name.split_whitespace().next().unwrap_or_default()) {
        let module = format!("{from}{name}");
        // A cloud's packages share one top-level module.
        let is_shared = matches_any("azure.* google.*", &module);
        let parts = if is_shared { 3 } else { 1 };
        packages.extend(prefixes(&module, parts).map(|name| name.replace(['.', '_'], "-")));
    }
    packages
}

fn csharp(line: &str) -> Vec<String> {
    static USING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(?:global )?using (?:[^;(]*[ =])?(([^ .;(]+)[^ ;(]*);").unwrap()
    });
    match USING.captures(&line.to_lowercase()) {
        Some(using) if matches_any(VENDOR_NAMESPACES, &using[2]) => {
            prefixes(&using[1], 4).map(str::to_owned).collect()
        }
        _ => Vec::new(),
    }
}

/// `a`, `a.b` and so on, up to `most` parts.
fn prefixes(dotted: &str, most: usize) -> impl Iterator<Item = &str> {
    let ends = dotted.match_indices('.').map(|(at, _)| &dotted[..at]);
    ends.chain([dotted]).take(most)
}

#[cfg(test)]
mod tests {
    use crate::workflows::stack::{
        Need,
        tests::{csproj, package, scan},
    };

    #[test]
    fn only_live_imports_of_a_stores_client_count() {
        let (node, dotnet) = (
            package("react", "", ""),
            csproj("Microsoft.NET.Sdk.Web", "", ""),
        );
        for (path, text, expected) in [
            (
                "src/a.js",
                "import { B } from '@azure/storage-blob';",
                "Blob Storage",
            ),
            (
                "src/a.ts",
                "import {\n  C,\n} from \"@azure/cosmos\"\nconst r = require('ioredis/built')",
                "CosmosDB,Redis",
            ),
            (
                "src/a.ts",
                "// import 'pg'\n/*\nimport 'pg'\n*/\nimport type { P } from 'pg'\nimport './redis'",
                "",
            ),
            ("app.py", "photo = request.files['photo']", "Uploaded files"),
            ("src/a.test.js", "import 'pg'", ""),
            ("scripts/seed.js", "import 'pg'", ""),
            (
                "app.py",
                "import os, psycopg2.extras as e\nfrom azure.storage import queue",
                "Queue Storage,PostgreSQL",
            ),
            ("app.py", "try:\n    import redis", "Redis?"),
            (
                "app.py",
                "\"\"\"\nimport redis\n\"\"\"\nfrom app.redis import x\nfrom .redis import y\nimport postgres",
                "",
            ),
            (
                "Program.cs",
                "global using Azure.Storage.Blobs.Models;\nusing Shop.Redis;",
                "Blob Storage",
            ),
        ] {
            let manifests = [
                ("package.json", &*node),
                ("requirements.txt", "flask"),
                ("Shop.csproj", &dotnet),
            ];
            let workspace = scan(&[&manifests[..], &[("postgres.py", ""), (path, text)]].concat());
            let stores = workspace
                .uses
                .iter()
                .filter(|found| found.technology.store().is_some());
            let names: Vec<_> = stores
                .map(|found| {
                    found.technology.name.to_owned()
                        + if found.scope == Need::Runtime {
                            ""
                        } else {
                            "?"
                        }
                })
                .collect();
            assert_eq!(names.join(","), expected, "{text}");
        }
    }
}
