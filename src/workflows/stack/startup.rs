//! Whether anything serves or starts a Node.js package. Its framework does not tell: email templates use React, and
//! a bundle of scripts for a backend's pages uses Vue.

use rustc_hash::FxHashSet;

use super::{Category, Launch, Project, ProjectReader, Runtime, Service, ServiceRole, matches_any};
use crate::source::paths;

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
    let others = servers.filter(|project| project.runtime != Some(Runtime::Node));
    let other_languages: FxHashSet<_> = others.map(|project| &project.folder).collect();
    let is_alone = services.len() == 1;
    let mut notes = Vec::new();
    services.retain(|service| {
        let project = &projects[service.project];
        let category = service
            .framework
            .as_ref()
            .map(|found| found.technology.category);
        let is_started = if project.runtime != Some(Runtime::Node) || project.has_page {
            true
        } else if category != Some(Category::Frontend) {
            service.is_deployed
                || project.launch != Launch::Never
                || has_entry_point(reader, project)
        } else if other_languages.contains(&project.folder) {
            // The Dockerfile and the pages here are the backend's.
            false
        } else {
            service.is_deployed || is_served_without_page(project, is_alone)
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

fn is_served_without_page(project: &Project, is_only_service: bool) -> bool {
    let is_named_frontend =
        ServiceRole::suggested_by(&paths::name(&project.folder)) == Some(ServiceRole::Frontend);
    match project.launch {
        Launch::DevServer => true,
        Launch::Unknown => is_only_service || project.has_bundler() || is_named_frontend,
        Launch::Never | Launch::ByName => false,
    }
}

pub fn has_entry_point(reader: &ProjectReader<'_>, project: &Project) -> bool {
    let folders = ["", "src", "app", "pages"].map(|below| project.folder.join(below));
    let mut names = folders.iter().flat_map(|folder| reader.names(folder));
    project.has_page
        || project.has_functions_host
        || project.runtime == Some(Runtime::Dotnet)
        || names.any(|name| {
            matches_any(
                "main.* app.* server.* index.* manage.py next.config.*",
                &name,
            )
        })
}
