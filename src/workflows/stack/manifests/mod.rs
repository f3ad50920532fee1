//! One reader for each family of manifests.

mod dotnet;
mod functions;
mod node;
mod other;
mod python;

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
            let files = tree
                .within(&project.folder)
                .flat_map(|at| tree.folders[at].files());
            functions::read_bindings(reader, files, project);
        }
        project.recognise();
    }
    projects
}
