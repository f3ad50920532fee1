//! Whether anything serves or starts a Node.js package. Its framework does not tell: email templates use React, and
//! a bundle of scripts for a backend's pages uses Vue.

use std::{path::PathBuf, sync::LazyLock};

use regex::Regex;
use rustc_hash::FxHashSet;

use super::{Category, Project, ProjectReader, Service, ServiceRole, Technology, matches_any};
use crate::{
    source::paths,
    text::{has_phrase, words},
};

/// Removes the services that nothing serves or starts, and gives a note on each.
pub fn drop_unstarted(
    reader: &ProjectReader<'_>,
    projects: &[Project],
    services: &mut Vec<Service>,
) -> Vec<String> {
    let servers = services
        .iter()
        .filter(|service| service.role != ServiceRole::Frontend);
    let servers = servers.map(|service| &projects[service.project]);
    let others = servers.filter(|project| !project.is_node());
    let other_languages: FxHashSet<_> = others.map(|project| &project.folder).collect();
    let is_alone = services.len() == 1;
    let mut notes = Vec::new();
    services.retain(|service| {
        let project = &projects[service.project];
        let framework = service.framework.as_ref().map(|found| found.technology);
        let commands = project.start_commands.as_deref();
        let server = framework.filter(|known| known.category == Category::Backend);
        if let Some(server) = server.filter(|_| only_serves_its_page(reader, project)) {
            let (name, manifest) = (server.name, &project.manifest);
            notes.push(format!(
                "left out {name} in {manifest}, since nothing there starts a server"
            ));
            return false;
        }
        let is_started = match framework {
            _ if !project.is_node() || project.has_page => true,
            Some(view) if view.category == Category::Frontend => {
                let is_served = commands.map_or_else(
                    || is_alone || looks_like_frontend(project),
                    |commands| serves(commands, view),
                );
                // In a folder that it shares with a backend, the Dockerfile and the pages are the backend's.
                !other_languages.contains(&project.folder) && (service.is_deployed || is_served)
            }
            _ if service.is_deployed || has_entry_point(reader, project) => true,
            Some(whole) if whole.category == Category::FullStack => {
                commands.is_none_or(|commands| serves(commands, whole))
            }
            _ => commands.is_none_or(|commands| !commands.is_empty()),
        };
        if !is_started {
            notes.push(format!(
                "left out {}, since nothing serves or starts it",
                project.manifest
            ));
        }
        is_started
    });
    notes
}

/// Whether one of `commands` runs a bundler's web server, or the framework's own. Others only rebuild or preview.
fn serves(commands: &[String], framework: &Technology) -> bool {
    static DEV_SERVER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(^| )(vite|parcel)($| +(dev|preview|[-&]|\S+\.html))| serve($| )|dev-server")
            .unwrap()
    });
    let program = words(framework.name).next().unwrap_or_default();
    commands
        .iter()
        .any(|command| DEV_SERVER.is_match(command) || has_phrase(command, program))
}

/// A frontend may depend on its backend's framework for types or for a client.
fn only_serves_its_page(reader: &ProjectReader<'_>, project: &Project) -> bool {
    let is_bundler =
        |command: &String| command.starts_with("vite") && !command.contains(['&', ';']);
    let commands = project.start_commands.as_deref().unwrap_or_default();
    let has_server = |folder: PathBuf| {
        let entries = ["server", "server.js", "server.ts", "backend", "worker"];
        entries.iter().any(|name| reader.exists(folder.join(name)))
    };
    project.has_page
        && !commands.is_empty()
        && commands.iter().all(is_bundler)
        // `src/api` is mostly the frontend's own client.
        && !reader.exists(project.folder.join("api"))
        && !has_server(project.folder.clone())
        && !has_server(project.folder.join("src"))
}

/// For a package with no scripts to tell by.
fn looks_like_frontend(project: &Project) -> bool {
    let by_name = ServiceRole::suggested_by(&paths::name(&project.folder));
    by_name == Some(ServiceRole::Frontend) || project.find("Vite").is_some()
}

pub fn has_entry_point(reader: &ProjectReader<'_>, project: &Project) -> bool {
    let folders = ["", "src", "app", "pages"].map(|below| project.folder.join(below));
    let mut names = folders.iter().flat_map(|folder| reader.names(folder));
    project.has_page
        || project.has_functions_host
        || project.is_dotnet()
        || names.any(|name| {
            matches_any(
                "main.* app.* server.* index.* manage.py next.config.*",
                &name,
            )
        })
}
