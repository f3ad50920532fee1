//! `package.json`, Nx's `project.json`, and Prisma's schema.

use std::path::Path;

use serde_json::Value;

use crate::workflows::stack::{
    Category, Need, Project, ProjectKind, ProjectReader, Runtime, Technology,
    technology::matches_any,
};
use crate::{source::paths, text::words};

const PAGES: [&str; 4] = [
    "index.html",
    "src/index.html",
    "public/index.html",
    "client/index.html",
];

pub fn read(
    reader: &mut ProjectReader<'_>,
    folder: &Path,
    names: &[String],
    outer: &[Project],
) -> Option<Project> {
    let has = |wanted: &str| names.iter().any(|name| name == wanted);
    let parent = || outer.iter().rfind(|project| is_node_above(project, folder));
    let mut project = if has("package.json") {
        read_package(reader, folder)?
    } else if has("project.json") && reader.exists(parent()?.folder.join("nx.json")) {
        read_nx_application(reader, folder, names, parent()?)?
    } else {
        return None;
    };
    project.is_exported = project.depends_on("@sveltejs/adapter-static")
        || names
            .iter()
            .any(|name| sets_static_export(reader, &folder.join(name)));
    project.language = language(reader, &project, parent()).and_then(Technology::named);
    Some(project)
}

/// Whether `path` is the settings of a Next.js site that needs no server.
fn sets_static_export(reader: &ProjectReader<'_>, path: &Path) -> bool {
    let is_setting =
        |line: &str| words(line).eq(["output", "export"]) && line.trim().starts_with('o');
    matches_any("next.config.*", &paths::name(path))
        && reader
            .files
            .read(path)
            .is_ok_and(|file| file.text.lines().any(is_setting))
}

fn is_node_above(project: &Project, folder: &Path) -> bool {
    project.is_node() && folder.starts_with(&project.folder)
}

fn read_package(reader: &mut ProjectReader<'_>, folder: &Path) -> Option<Project> {
    let path = folder.join("package.json");
    let package = reader.json(&path)?;
    if !package.is_object() {
        return reader.fail(&path, "is not a JSON object");
    }
    let manifest = reader.relative(&path);
    let mut project = Project::new(folder.to_owned(), manifest.clone(), Runtime::Node);
    project.name = package["name"].as_str().map(str::to_owned);
    project.description = package["description"].as_str().map(str::to_owned);
    // SvelteKit and Nuxt bundle their server, so its packages are often all under `devDependencies`.
    let is_bundled =
        keys(&package["devDependencies"]).any(|name| matches!(name, "@sveltejs/kit" | "nuxt"));
    let development = if is_bundled {
        Need::Runtime
    } else {
        Need::Development
    };
    for (key, scope) in [
        ("dependencies", Need::Runtime),
        ("optionalDependencies", Need::Optional),
        ("devDependencies", development),
    ] {
        if !package[key].is_null() && !package[key].is_object() {
            return reader.fail(&path, format!("has a `{key}` that is not an object"));
        }
        for (name, range) in package[key].as_object().into_iter().flatten() {
            project.depend_at(name, range.as_str().unwrap_or_default(), scope, &manifest);
        }
    }
    if let Some(scripts) = package["scripts"].as_object().filter(|all| !all.is_empty()) {
        let is_start = |name: &str| words(name).any(|word| matches_any("start serve dev*", word));
        let starts = scripts.iter().filter(|(name, _)| is_start(name));
        let commands = starts.filter_map(|(_, command)| command.as_str());
        project.start_commands = Some(commands.map(str::to_owned).collect());
    }
    project.has_page = has_page(reader, folder);
    project.shape = shape(reader, folder, &package, project.has_page);
    Some(project)
}

fn has_page(reader: &ProjectReader<'_>, folder: &Path) -> bool {
    PAGES.iter().any(|page| reader.exists(folder.join(page)))
}

fn keys(value: &Value) -> impl Iterator<Item = &str> {
    value
        .as_object()
        .into_iter()
        .flat_map(|map| map.keys().map(String::as_str))
}

fn shape(
    reader: &ProjectReader<'_>,
    folder: &Path,
    package: &Value,
    has_page: bool,
) -> ProjectKind {
    let has = |name: &str| reader.exists(folder.join(name));
    let is_workspace = !package["workspaces"].is_null()
        || has("pnpm-workspace.yaml")
        || has("lerna.json")
        || has("nx.json");
    let own_code = ["src", "app", "pages", "server.js", "app.js", "index.js"];
    let has_own_code = has_page || own_code.into_iter().any(has);
    let is_framework = |name: &str| {
        Technology::of_package(name, Some(Runtime::Node))
            .any(|known| matches!(known.category, Category::Frontend | Category::Backend))
    };
    let starts = keys(&package["scripts"]).any(|script| matches_any("start start:* serve", script));
    let is_in_development = package["private"] == true && !package["scripts"]["dev"].is_null();
    let is_imported = ["exports", "types", "typings"]
        .iter()
        .any(|key| !package[key].is_null())
        && !is_in_development;
    if is_workspace && !has_own_code {
        ProjectKind::Container
    } else if keys(&package["peerDependencies"]).any(is_framework)
        || !package["engines"]["vscode"].is_null()
    {
        ProjectKind::Library
    } else if starts || has_page {
        ProjectKind::Program
    } else if is_imported && !has("Dockerfile") {
        ProjectKind::Library
    } else {
        ProjectKind::Unknown
    }
}

/// An Nx application has no packages of its own: it takes the workspace's that suit its side.
fn read_nx_application(
    reader: &mut ProjectReader<'_>,
    folder: &Path,
    names: &[String],
    workspace: &Project,
) -> Option<Project> {
    let path = folder.join("project.json");
    let settings = reader
        .json(&path)
        .filter(|settings| settings["projectType"] == "application")?;
    let mut project = Project::new(folder.to_owned(), reader.relative(&path), Runtime::Node);
    project.name = settings["name"].as_str().map(str::to_owned);
    project.shape = ProjectKind::Program;
    let is_full_stack = names
        .iter()
        .any(|name| matches_any("next.config.* nuxt.config.* remix.config.*", name));
    let is_frontend = is_full_stack || has_page(reader, folder);
    project.has_page = is_frontend;
    let suits = |known: &Technology| match known.category {
        Category::FullStack => is_full_stack,
        Category::Frontend => is_frontend,
        Category::Backend | Category::Worker => !is_frontend,
        category => category != Category::Mobile,
    };
    let shared = workspace.dependencies.iter();
    project.dependencies = shared
        .filter(|package| Technology::of_package(&package.name, project.runtime).all(suits))
        .cloned()
        .collect();
    Some(project)
}

fn language(
    reader: &ProjectReader<'_>,
    project: &Project,
    parent: Option<&Project>,
) -> Option<&'static str> {
    let names: Vec<String> = [project.folder.clone(), project.folder.join("src")]
        .iter()
        .flat_map(|folder| reader.names(folder))
        .collect();
    let has = |patterns: &str| {
        names
            .iter()
            .any(|name| matches_any(patterns, name) && !matches_any("*.d.ts *.config.*", name))
    };
    if has("tsconfig.json tsconfig.app.json") {
        Some("TypeScript")
    } else if has("jsconfig.json") {
        // Such a project may still install TypeScript, to check its JSDoc.
        Some("JavaScript")
    } else if has("*.ts *.tsx *.mts")
        || ["typescript", "ts-node", "@angular/core"]
            .iter()
            .any(|name| project.depends_on(name))
    {
        Some("TypeScript")
    } else if parent.is_some_and(|parent| parent.depends_on("typescript"))
        && !has("*.js *.jsx *.mjs")
    {
        None
    } else {
        Some("JavaScript")
    }
}

/// Prisma talks to its database without a driver package, so only the schema names it.
pub fn read_prisma_schema(reader: &mut ProjectReader<'_>, folder: &Path, projects: &mut [Project]) {
    let Some(project) = projects.iter_mut().rfind(|it| is_node_above(it, folder)) else {
        return;
    };
    let Some(file) = reader.text(&folder.join("schema.prisma")) else {
        return;
    };
    let settings = crate::syntax::lines(&file.text).filter_map(|(_, line)| line.split_once('='));
    for (_, value) in
        settings.filter(|(key, _)| key.trim().ends_with("provider") && !key.contains("//"))
    {
        let provider = value.split('"').nth(1).unwrap_or_default();
        let package = provider.replace("sqlserver", "mssql");
        project.depend(&package, Need::Runtime, &reader.relative(&file.path));
    }
}
