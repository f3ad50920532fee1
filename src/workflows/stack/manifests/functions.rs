//! Azure Functions apps: `host.json`, `local.settings.json` and bindings.

use std::path::{Path, PathBuf};

use crate::{
    source::paths,
    syntax::lines,
    workflows::stack::{
        FUNCTIONS, Need, Project, ProjectKind, ProjectReader, Runtime, Technology, Usage,
        technology::matches_any,
    },
};

/// Bindings reach a store through the host, so that no package names it.
#[rustfmt::skip]
const BINDINGS: &[(&str, &[&str])] = &[
    ("Queue Storage", &["\"queueTrigger\"", "\"type\": \"queue\"", ".storageQueue(", ".queue_trigger(", ".queue_output(", "[QueueTrigger(", "[QueueOutput("]),
    ("CosmosDB", &["\"cosmosDBTrigger\"", "\"type\": \"cosmosDB\"", ".cosmosDB(", ".cosmos_db_trigger", ".cosmos_db_input", ".cosmos_db_output"]),
    ("Azure SQL", &["\"sqlTrigger\"", "\"type\": \"sql\"", "app.sql(", "input.sql(", "output.sql(", ".sql_trigger(", ".sql_input(", ".sql_output("]),
];

/// Marks the project that the `host.json` in `folder` belongs to. That folder's projects start at `first_here`.
pub fn read(
    reader: &mut ProjectReader<'_>,
    folder: &Path,
    projects: &mut Vec<Project>,
    first_here: usize,
) {
    let host = folder.join("host.json");
    if reader.json(&host).is_none() {
        return;
    }
    // This file holds secrets and is usually ignored by git. One setting is taken from it.
    let settings = reader.json(&folder.join("local.settings.json"));
    let runtime = settings.and_then(|settings| {
        runtime_named(settings["Values"]["FUNCTIONS_WORKER_RUNTIME"].as_str()?)
    });
    let has_library = |project: &Project| {
        let names = project.dependencies.iter().map(|package| &package.name);
        let mut known = names.flat_map(|name| Technology::of_package(name, None));
        known.any(Technology::is_functions)
    };
    let here = || first_here..projects.len();
    let owner = here()
        .find(|&index| has_library(&projects[index]))
        .or_else(|| here().find(|&index| runtime.is_none() || projects[index].runtime == runtime))
        .or_else(|| {
            projects.iter().rposition(|project| {
                paths::parent(folder) == project.folder
                    && has_library(project)
                    && !project.has_functions_host
                    && project.shape != ProjectKind::Container
            })
        });
    let owner = owner.unwrap_or_else(|| {
        let language = runtime
            .filter(|runtime| *runtime != Runtime::Node)
            .and_then(Technology::language_of);
        projects.push(Project {
            folder: folder.to_owned(),
            manifest: reader.relative(&host),
            runtime,
            language,
            ..Project::default()
        });
        projects.len() - 1
    });
    let project = &mut projects[owner];
    if project.shape != ProjectKind::Tests {
        (project.has_functions_host, project.shape) = (true, ProjectKind::Program);
        add_use(project, FUNCTIONS, "", reader.relative(&host));
    }
}

fn runtime_named(name: &str) -> Option<Runtime> {
    match name.to_lowercase().as_str() {
        "node" => Some(Runtime::Node),
        "python" => Some(Runtime::Python),
        "dotnet" | "dotnet-isolated" => Some(Runtime::Dotnet),
        "java" => Some(Runtime::Jvm),
        _ => None,
    }
}

pub fn read_bindings(
    reader: &ProjectReader<'_>,
    files: impl Iterator<Item = PathBuf>,
    project: &mut Project,
) {
    let patterns = "function.json *.py *.ts *.js *.mjs *.cs";
    let sources = files.filter(|path| matches_any(patterns, &paths::name(path)));
    // Source code is no manifest, so one that cannot be read is not worth a warning.
    for (source, _) in sources.filter_map(|path| reader.files.read_lossy(&path).ok()) {
        let code = lines(&source.text).map(|(_, line)| line.trim_start());
        let code: String = code
            .filter(|line| !line.starts_with(['#', '/', '*']))
            .collect();
        for (store, signs) in BINDINGS {
            if let Some(sign) = signs.iter().find(|sign| code.contains(**sign)) {
                let sign = sign.trim_matches(['.', '(', '[']);
                add_use(project, store, sign, reader.relative(&source.path));
            }
        }
    }
}

fn add_use(project: &mut Project, name: &str, sign: &str, file: String) {
    let found = Technology::named(name).map(|known| Usage::new(known, Need::Runtime, sign, &file));
    project.uses.extend(found);
}
