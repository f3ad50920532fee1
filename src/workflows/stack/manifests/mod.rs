//! One reader for each family of manifests.

mod dotnet;
mod functions;
mod node;
mod other;
mod python;

use std::path::{Path, PathBuf};

use super::{Project, ProjectReader};
use crate::source::Tree;

/// Every project in `tree`, outer ones first.
pub fn read(reader: &mut ProjectReader<'_>, tree: &Tree) -> Vec<Project> {
    let mut projects = Vec::new();
    for folder in &tree.folders {
        let mut names = reader.names(&folder.path);
        names.retain(|name| !folder.ignores(name));
        let folder = folder.path.as_path();
        let first_here = projects.len();
        projects.extend(node::read(reader, folder, &names, &projects));
        projects.extend(python::read(reader, folder, &names));
        projects.extend(dotnet::read(reader, folder, &names));
        projects.extend(other::read(reader, folder, &names));
        if names.iter().any(|name| name == "host.json") {
            functions::read(reader, folder, &mut projects, first_here);
        }
        if names.iter().any(|name| name == "schema.prisma") {
            node::read_prisma_schema(reader, folder, &mut projects);
        }
    }
    for project in &mut projects {
        if project.has_functions_host {
            functions::read_bindings(reader, &files_under(tree, &project.folder), project);
        }
        project.recognise();
    }
    projects
}

/// The files at any depth below `folder`.
fn files_under(tree: &Tree, folder: &Path) -> Vec<PathBuf> {
    let prefix = folder.as_os_str().as_encoded_bytes();
    let from = tree
        .folders
        .partition_point(|other| other.path.as_os_str() < folder.as_os_str());
    let near = tree.folders[from..].iter().take_while(|other| {
        other
            .path
            .as_os_str()
            .as_encoded_bytes()
            .starts_with(prefix)
    });
    near.filter(|other| other.path.starts_with(folder))
        .flat_map(|other| other.files())
        .collect()
}
