//! Files that say what is deployed: Compose files and the Azure Developer CLI's `azure.yaml`.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{
    Dependency, Need, Project, ProjectReader, Runtime, ServiceRole, Technology, Usage,
    technology::matches_any,
};
use crate::{source::paths, syntax::yaml::Node, text::words};

/// A service that such a file builds from the workspace's code.
#[derive(Debug)]
pub struct Declared {
    pub name: String,
    /// Where its code may be, the likeliest first.
    pub folders: Vec<PathBuf>,
    pub role: Option<ServiceRole>,
    /// Whether it has a port.
    pub listens: bool,
    /// Whether it does a job and ends, as one that seeds or migrates a database does.
    pub runs_once: bool,
    pub file: String,
}

#[derive(Default)]
pub struct Deployment {
    pub declared: Vec<Declared>,
    pub uses: Vec<Usage>,
    pub images: Vec<Dependency>,
    /// The first image that is of no known kind and keeps data in a volume, with its file.
    pub unknown_store: Option<String>,
}

impl Deployment {
    pub fn read_folder(&mut self, reader: &mut ProjectReader<'_>, folder: &Path) {
        for name in reader.names(folder) {
            let is_compose = matches_any("docker-compose* compose.*", &name)
                && matches_any("*.yml *.yaml", &name);
            if !is_compose && name != "azure.yaml" {
                continue;
            }
            let path = folder.join(&name);
            let Some(root) = reader.yaml(&path) else {
                continue;
            };
            let file = reader.relative(&path);
            let services = root.merged_value("services").map_or(&[][..], Node::pairs);
            let awaited: FxHashSet<&str> = services
                .iter()
                .flat_map(|service| awaited_jobs(&service.value))
                .collect();
            for service in services {
                let (name, settings) = (service.name(), &service.value);
                if is_compose {
                    self.add_container(name, settings, awaited.contains(name), folder, &file);
                } else {
                    self.add_azure_service(name, settings, folder, &file);
                }
            }
        }
    }

    /// A project for each declared service that has code but no manifest.
    pub fn without_manifest(
        &self,
        reader: &ProjectReader<'_>,
        projects: &[Project],
    ) -> Vec<Project> {
        let mut known: FxHashSet<&Path> = projects
            .iter()
            .map(|project| project.folder.as_path())
            .collect();
        let mut found = Vec::new();
        for Declared { folders, file, .. } in &self.declared {
            let Some(folder) = folders
                .first()
                .filter(|folder| folder.starts_with(reader.root))
            else {
                continue;
            };
            let names = reader.names(folder);
            let has = |patterns: &str| names.iter().any(|name| matches_any(patterns, name));
            // A Dockerfile alone may only configure a proxy or a database.
            let is_known = folders.iter().any(|it| known.contains(it.as_path()));
            if !is_known && has("*.py *.js *.ts *.go *.php *.rb *.java") {
                known.insert(folder);
                let runtime = has("*.py").then_some(Runtime::Python);
                let language = runtime.and_then(Technology::language_of);
                found.push(Project {
                    folder: folder.clone(),
                    manifest: file.clone(),
                    runtime,
                    language,
                    ..Project::default()
                });
            }
        }
        found
    }

    fn add_container(
        &mut self,
        name: &str,
        service: &Node,
        is_awaited: bool,
        folder: &Path,
        file: &str,
    ) {
        let Some(build) = service.merged_value("build") else {
            return self.add_image(text(service, "image").unwrap_or_default(), service, file);
        };
        let context = build.text().or(text(build, "context")).unwrap_or(".");
        let context = paths::normalize(&folder.join(context));
        let dockerfile =
            paths::normalize(&context.join(text(build, "dockerfile").unwrap_or("Dockerfile")));
        let command = service
            .merged_value("command")
            .into_iter()
            .flat_map(|command| command.items().iter().chain([command]));
        // `--workers 4` is a web server's option, and `uvicorn.workers` its class.
        let mut arguments = command
            .filter_map(Node::text)
            .flat_map(str::split_whitespace)
            .filter(|word| !word.starts_with('-'));
        let is_worker = arguments.any(|argument| {
            words(argument).any(|word| {
                matches_any("worker *worker sidekiq", word) && !word.contains("Uvicorn")
            })
        });
        let has = |key| service.merged_value(key).is_some();
        let listens = has("ports") || has("expose");
        // Profiles and `restart: "no"` are also put on lasting services, which a port, a command or a name then shows.
        let is_lasting = listens || is_worker || ServiceRole::suggested_by(name).is_some();
        let is_on_demand = is_optional(service, file) || text(service, "restart") == Some("no");
        self.declared.push(Declared {
            name: name.to_owned(),
            folders: vec![paths::parent(&dockerfile).to_owned(), context],
            role: is_worker.then_some(ServiceRole::Worker),
            listens,
            runs_once: is_awaited || (is_on_demand && !is_lasting),
            file: file.to_owned(),
        });
    }

    fn add_image(&mut self, image: &str, service: &Node, file: &str) {
        let path = image
            .rsplit_once(':')
            .filter(|(_, tag)| !tag.contains('/'))
            .map_or(image, |(path, _)| path)
            .to_lowercase();
        let name = if path.contains("mssql/server") {
            "mssql"
        } else {
            path.rsplit('/').next().unwrap_or_default()
        };
        let scope = if is_optional(service, file) {
            Need::Development
        } else {
            Need::Runtime
        };
        self.images.push(Dependency {
            name: path.clone(),
            scope,
            file: file.to_owned(),
            major: None,
        });
        let mut found = Technology::of_package(name, None).peekable();
        if found.peek().is_none() && scope == Need::Runtime && keeps_data(service) {
            self.unknown_store
                .get_or_insert_with(|| format!("`{name}` in {file}"));
        }
        self.uses
            .extend(found.map(|known| Usage::new(known, scope, name, file)));
    }

    fn add_azure_service(&mut self, name: &str, service: &Node, folder: &Path, file: &str) {
        let Some(project) = text(service, "project") else {
            return;
        };
        let path = paths::normalize(&folder.join(project.replace('\\', "/")));
        let code = if project.ends_with("proj") {
            paths::parent(&path).to_owned()
        } else {
            path
        };
        let role = (text(service, "host") == Some("staticwebapp")).then_some(ServiceRole::Frontend);
        self.declared.push(Declared {
            name: name.to_owned(),
            folders: vec![code],
            role,
            listens: false,
            runs_once: false,
            file: file.to_owned(),
        });
    }
}

/// Whether the container has a named volume. A folder of the project's only brings settings or code in.
fn keeps_data(service: &Node) -> bool {
    let volumes = service.merged_value("volumes").map_or(&[][..], Node::items);
    let mut sources = volumes
        .iter()
        .filter_map(|volume| volume.text().or(text(volume, "source")));
    sources.any(|source| source.starts_with(char::is_alphabetic))
}

/// A container behind a profile, or in a file for tests, is off unless it is asked for.
fn is_optional(service: &Node, file: &str) -> bool {
    service.merged_value("profiles").is_some()
        || words(file).any(|word| matches_any("test* ci e2e", word))
}

/// The containers that must have ended before `service` starts.
fn awaited_jobs(service: &Node) -> impl Iterator<Item = &str> {
    let needs = service
        .merged_value("depends_on")
        .map_or(&[][..], Node::pairs)
        .iter();
    needs
        .filter(|need| text(&need.value, "condition") == Some("service_completed_successfully"))
        .map(|need| need.name())
}

fn text<'a>(map: &'a Node, key: &str) -> Option<&'a str> {
    map.merged_value(key)?.text()
}
