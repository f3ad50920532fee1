//! Which projects are runnable services, and in what role.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Category, FUNCTIONS, Need, Project, ProjectKind, ProjectReader, Runtime, ServedPage,
    ServiceRole::{self, Backend, Frontend, Worker},
    Usage,
    deployment::Declared,
    startup::has_entry_point,
};
use crate::source::paths;

const PYTHON_SERVERS: [&str; 4] = ["gunicorn", "uvicorn", "hypercorn", "waitress"];

#[derive(Debug)]
pub struct Service {
    /// An index into the workspace's projects.
    pub project: usize,
    pub role: ServiceRole,
    pub framework: Option<Usage>,
    /// Its name in a Compose file, where it shares its project with another service.
    pub name: Option<String>,
    pub page: Option<ServedPage>,
    /// Whether the files show only that it is deployed, and not in what role.
    pub is_role_assumed: bool,
    /// Whether its folder has a Dockerfile, or a Compose file or `azure.yaml` names it.
    pub is_deployed: bool,
}

impl Service {
    fn framework_name(&self) -> Option<&'static str> {
        Some(self.framework.as_ref()?.technology.name)
    }
}

/// The services among the `projects` that `is_wanted` accepts or `azure.yaml` names.
pub fn find(
    reader: &ProjectReader<'_>,
    projects: &[Project],
    declared: &[Declared],
    is_wanted: impl Fn(&Project) -> bool,
) -> Vec<Service> {
    let mut by_folder: FxHashMap<&Path, Vec<&Declared>> = FxHashMap::default();
    for project in projects {
        by_folder.insert(&project.folder, Vec::new());
    }
    for declaration in declared {
        let mut folders = declaration.folders.iter();
        if let Some(folder) = folders.find(|it| by_folder.contains_key(it.as_path())) {
            by_folder.entry(folder).or_default().push(declaration);
        }
    }
    let imported = imported_names(projects);
    let mut services = Vec::new();
    for (index, project) in projects.iter().enumerate() {
        let declared = &by_folder[project.folder.as_path()];
        let candidate = ServiceCandidate {
            index,
            project,
            declared,
            role_by_name: role_by_name(reader, project),
            is_deployed: !declared.is_empty() || reader.exists(project.folder.join("Dockerfile")),
        };
        let name = project.name.as_deref().unwrap_or_default().to_lowercase();
        let is_imported = imported.contains(&(project.runtime, &name));
        let is_in_azure_yaml = declared.iter().any(|it| it.file.ends_with("azure.yaml"));
        if candidate.is_runnable(is_imported) && (is_wanted(project) || is_in_azure_yaml) {
            services.extend(candidate.services());
        }
    }
    drop_tooling(reader, projects, &mut services);
    services
}

/// Removes a manifest with no framework beside or above one that has one, such as a linter's `package.json`, and an
/// outer manifest that only repeats an inner one's framework.
fn drop_tooling(reader: &ProjectReader<'_>, projects: &[Project], services: &mut Vec<Service>) {
    let mut covered = FxHashSet::default();
    for service in services.iter().filter(|it| it.framework.is_some()) {
        let folder = projects[service.project].folder.as_path();
        covered.insert((folder, None));
        for outer in folder.ancestors().skip(1) {
            covered.extend([(outer, None), (outer, service.framework_name())]);
        }
    }
    services.retain(|service| {
        let project = &projects[service.project];
        !covered.contains(&(&*project.folder, service.framework_name()))
            || service.name.is_some()
            || project.has_page
            || (service.framework.is_some() && has_entry_point(reader, project))
    });
}

/// The packages that projects build on, among which are the workspace's own libraries.
fn imported_names(projects: &[Project]) -> FxHashSet<(Option<Runtime>, &str)> {
    let mut names = FxHashSet::default();
    for project in projects {
        // A bundled application may list its libraries as development packages.
        let is_bundled = project.is_node() && project.shape == ProjectKind::Program;
        for package in &project.dependencies {
            if (package.scope == Need::Runtime || is_bundled)
                && project.shape != ProjectKind::Container
                && project.name.as_ref() != Some(&package.name)
            {
                names.insert((project.runtime, package.name.as_str()));
            }
        }
    }
    names
}

fn role_by_name(reader: &ProjectReader<'_>, project: &Project) -> Option<ServiceRole> {
    let by_folder = ServiceRole::suggested_by(&paths::name(&project.folder));
    // The workspace's own folder is named by whoever cloned it.
    let by_folder = by_folder.filter(|_| project.folder != reader.root);
    by_folder.or_else(|| ServiceRole::suggested_by(project.name.as_deref()?))
}

/// A project, and what the workspace says about running it.
struct ServiceCandidate<'a> {
    index: usize,
    project: &'a Project,
    declared: &'a [&'a Declared],
    role_by_name: Option<ServiceRole>,
    is_deployed: bool,
}

impl ServiceCandidate<'_> {
    fn service(&self, role: ServiceRole, framework: Option<&Usage>) -> Service {
        Service {
            project: self.index,
            role,
            framework: framework.cloned(),
            name: None,
            page: None,
            is_role_assumed: false,
            is_deployed: self.is_deployed,
        }
    }

    fn needs(&self, category: Category) -> Option<&Usage> {
        self.project.first(category, Need::Runtime)
    }

    fn is_runnable(&self, is_imported: bool) -> bool {
        let project = self.project;
        let is_server = project.has_functions_host
            || self.needs(Category::FullStack).is_some()
            || self.needs(Category::Backend).is_some();
        match project.shape {
            // A component library's start script runs a watcher or a showcase.
            ProjectKind::Program if is_imported && project.is_node() => {
                self.is_deployed || project.has_page || is_server
            }
            ProjectKind::Program => true,
            ProjectKind::Unknown => self.is_deployed || !is_imported,
            ProjectKind::Library => !self.declared.is_empty() && !project.is_dotnet(),
            ProjectKind::Container | ProjectKind::Tests => false,
        }
    }

    fn services(&self) -> Vec<Service> {
        let mut found = self.by_framework();
        let is_job = !self.declared.is_empty() && self.declared.iter().all(|it| it.runs_once);
        match self.needs(Category::Mobile) {
            _ if !found.is_empty() || is_job => {}
            // A phone app that has a container is built for the web too.
            Some(mobile) => found.extend(
                self.is_deployed
                    .then(|| self.service(Frontend, Some(mobile))),
            ),
            None => found.extend(self.without_framework()),
        }
        // One image is often started twice: as a web server, and with a command that runs its jobs.
        let worker = self.declared.iter().find(|it| it.role == Some(Worker));
        let lacks_worker = !found.is_empty() && found.iter().all(|it| it.role != Worker);
        if let Some(worker) = worker.filter(|_| lacks_worker) {
            let framework = self.project.first(Category::Worker, Need::Optional);
            let mut service = self.service(Worker, framework);
            service.name = Some(worker.name.clone());
            found.push(service);
        }
        found
    }

    fn by_framework(&self) -> Vec<Service> {
        let (project, server) = (self.project, self.server());
        let mobile = self.needs(Category::Mobile).filter(|_| project.is_node());
        if let Some(whole) = self.needs(Category::FullStack).or(mobile) {
            let mut found = Vec::from_iter(server.filter(|_| project.has_functions_host));
            found.push(self.service(Frontend, Some(whole)));
            return found;
        }
        let is_bundled = project.find("Vite").or(project.find("webpack")).is_some()
            || project.depends_on("parcel");
        let view = match project.first(Category::FullStack, Need::Development) {
            Some(whole) if server.is_none() => Some(whole),
            _ if is_bundled => project.first(Category::Frontend, Need::Development),
            _ => self.needs(Category::Frontend),
        };
        let frontend = self.service(Frontend, view);
        match (view, server) {
            // Angular's server-side rendering installs Express.
            (Some(_), _) if project.depends_on("@angular/ssr") => vec![frontend],
            (Some(_), Some(server)) if is_bundled || project.has_page => vec![server, frontend],
            // Without a bundler or a page, a server's React renders mail or documents.
            (_, Some(server)) => vec![server],
            _ if view.is_some() || (is_bundled && project.has_page) => vec![frontend],
            _ => Vec::new(),
        }
    }

    /// The backend or worker that its frameworks make it.
    fn server(&self) -> Option<Service> {
        let (project, worker) = (self.project, self.needs(Category::Worker));
        let functions = project
            .find(FUNCTIONS)
            .filter(|_| project.has_functions_host);
        let pipeline = self.needs(Category::Pipeline);
        let pipeline = pipeline.filter(|found| found.technology.runtime.is_some());
        let Some(backend) = functions.or(self.needs(Category::Backend)) else {
            return Some(self.service(Worker, Some(worker.or(pipeline)?)));
        };
        Some(match backend.technology.name {
            // A worker often serves a health check.
            _ if self.role_by_name == Some(Worker) => {
                self.service(Worker, functions.or(worker).or(Some(backend)))
            }
            // Airflow and its like install Flask for their own pages.
            "Flask" if pipeline.is_some() => self.service(Worker, worker.or(pipeline)),
            _ => self.service(Backend, Some(backend)),
        })
    }

    /// The service of a project that uses no framework we know, if anything shows that it runs.
    fn without_framework(&self) -> Option<Service> {
        let project = self.project;
        let is_consumer =
            self.needs(Category::Broker).is_some() || project.find("Queue Storage").is_some();
        let is_started = self.is_deployed || project.shape == ProjectKind::Program;
        let role = match self.stated_role() {
            _ if PYTHON_SERVERS.iter().any(|it| project.depends_on(it)) => Backend,
            Some(Frontend) if !self.is_deployed && !project.has_page => return None,
            Some(Backend) if is_consumer && project.is_dotnet() => Worker,
            // `server-utils` is named like a backend, but nothing starts it.
            Some(Backend) if project.is_node() && !is_started => return None,
            Some(role) => role,
            None if is_consumer => Worker,
            None if project.has_page => Frontend,
            None if self.declared.iter().any(|it| it.listens) => Backend,
            None => {
                let is_tool = self.declared.is_empty() && self.needs(Category::Cli).is_some();
                let mut service = self.service(Backend, None);
                service.is_role_assumed = true;
                return (self.is_deployed && !is_tool).then_some(service);
            }
        };
        Some(self.service(role, None))
    }

    /// The role that its deployment gives it, or else that its names suggest.
    fn stated_role(&self) -> Option<ServiceRole> {
        let declared = || self.declared.iter();
        let by_container = declared().find_map(|it| ServiceRole::suggested_by(&it.name));
        let by_name = self.role_by_name.or(by_container);
        let by_name = by_name.filter(|role| *role != Frontend || self.project.is_node());
        declared().find_map(|it| it.role).or(by_name)
    }
}
