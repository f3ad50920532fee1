//! Which projects are runnable services, and in what role.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Category, FUNCTIONS, Need, Project, ProjectKind, ProjectReader, Runtime, ServedPage,
    ServiceRole, Usage, deployment::Declared, startup::has_entry_point,
};
use crate::source::paths;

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

    fn new(project: usize, role: ServiceRole, framework: Option<&Usage>) -> Self {
        Self {
            project,
            role,
            framework: framework.cloned(),
            name: None,
            page: None,
            is_role_assumed: false,
            is_deployed: false,
        }
    }
}

/// The services among `projects`, leaving out those that `is_candidate` refuses unless they are declared.
pub fn find(
    reader: &ProjectReader<'_>,
    projects: &[Project],
    declared: &[Declared],
    is_candidate: impl Fn(&Project) -> bool,
) -> Vec<Service> {
    let folders: FxHashSet<&Path> = projects
        .iter()
        .map(|project| project.folder.as_path())
        .collect();
    let mut declarations: FxHashMap<&Path, Vec<&Declared>> = FxHashMap::default();
    for declaration in declared {
        if let Some(folder) = declaration
            .folders
            .iter()
            .find(|folder| folders.contains(folder.as_path()))
        {
            declarations.entry(folder).or_default().push(declaration);
        }
    }
    let imported = imported_names(projects);
    let mut services = Vec::new();
    for (index, project) in projects.iter().enumerate() {
        let declared = declarations
            .get(project.folder.as_path())
            .map_or(&[][..], Vec::as_slice);
        let is_deployed = !declared.is_empty() || reader.exists(project.folder.join("Dockerfile"));
        let is_imported = project.name.as_ref().is_some_and(|name| {
            imported.contains(&(project.runtime, name.to_lowercase().as_str()))
        });
        let is_runnable = is_runnable(project, is_imported, is_deployed, !declared.is_empty());
        let is_in_azure_yaml = declared
            .iter()
            .any(|declaration| declaration.file.ends_with("azure.yaml"));
        if is_runnable && (is_candidate(project) || is_in_azure_yaml) {
            let name = own_name(reader, project);
            let mut found = by_framework(index, project, &name);
            let is_job =
                !declared.is_empty() && declared.iter().all(|declaration| declaration.runs_once);
            if found.is_empty() && !is_job {
                found.extend(by_deployment(index, project, &name, declared, is_deployed));
            }
            add_declared_worker(&mut found, project, declared);
            services.extend(found.into_iter().map(|service| Service {
                is_deployed,
                ..service
            }));
        }
    }
    drop_tooling(reader, projects, &mut services);
    services
}

/// Removes a manifest with no framework beside or above one that has one, such as a linter's `package.json`, and an
/// outer manifest that only repeats an inner one's framework.
fn drop_tooling(reader: &ProjectReader<'_>, projects: &[Project], services: &mut Vec<Service>) {
    let mut covered = FxHashSet::default();
    for service in services
        .iter()
        .filter(|service| service.framework.is_some())
    {
        let folder = projects[service.project].folder.as_path();
        covered.extend(folder.ancestors().map(|outer| (outer, None)));
        covered.extend(
            folder
                .ancestors()
                .skip(1)
                .map(|outer| (outer, service.framework_name())),
        );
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
    for project in projects
        .iter()
        .filter(|project| project.shape != ProjectKind::Container)
    {
        // A bundled application may list its libraries as development packages.
        let counts = |scope: Need| {
            scope == Need::Runtime
                || (project.runtime == Some(Runtime::Node) && project.shape == ProjectKind::Program)
        };
        let others = project.dependencies.iter().filter(|package| {
            counts(package.scope) && project.name.as_ref() != Some(&package.name)
        });
        names.extend(others.map(|package| (project.runtime, package.name.as_str())));
    }
    names
}

fn is_runnable(project: &Project, is_imported: bool, is_deployed: bool, is_declared: bool) -> bool {
    match project.shape {
        // A component library's start script runs a watcher or a showcase.
        ProjectKind::Program if is_imported && !is_deployed && !project.has_page => {
            project
                .first(Category::FullStack, Need::Runtime)
                .or(project.first(Category::Backend, Need::Runtime))
                .is_some()
                || project.runtime != Some(Runtime::Node)
                || project.has_functions_host
        }
        ProjectKind::Program => true,
        ProjectKind::Unknown => is_deployed || !is_imported,
        ProjectKind::Library => is_declared && project.runtime != Some(Runtime::Dotnet),
        ProjectKind::Container | ProjectKind::Tests => false,
    }
}

/// The names that the project's authors gave it. The workspace's own folder is named by whoever cloned it.
fn own_name(reader: &ProjectReader<'_>, project: &Project) -> String {
    let folder = if project.folder == reader.root {
        "".into()
    } else {
        paths::name(&project.folder)
    };
    format!("{} {folder}", project.name.as_deref().unwrap_or_default())
}

fn by_framework(index: usize, project: &Project, name: &str) -> Vec<Service> {
    let service = |role, framework: Option<&Usage>| Service::new(index, role, framework);
    let is_named_worker = ServiceRole::suggested_by(name) == Some(ServiceRole::Worker);
    let worker = project.first(Category::Worker, Need::Runtime);
    // Airflow and its like install a web framework for their own pages.
    let pipeline = project
        .first(Category::Pipeline, Need::Runtime)
        .filter(|found| found.technology.runtime.is_some());
    let server = match project
        .find(FUNCTIONS)
        .filter(|_| project.has_functions_host)
        .or(project.first(Category::Backend, Need::Runtime))
    {
        Some(functions) if functions.technology.name == FUNCTIONS && is_named_worker => {
            Some(service(ServiceRole::Worker, Some(functions)))
        }
        // A worker often serves a health check.
        Some(backend) if is_named_worker => {
            Some(service(ServiceRole::Worker, worker.or(Some(backend))))
        }
        Some(backend) if pipeline.is_none() || backend.technology.name != "Flask" => {
            Some(service(ServiceRole::Backend, Some(backend)))
        }
        _ => worker
            .or(pipeline)
            .map(|found| service(ServiceRole::Worker, Some(found))),
    };
    let mobile = project
        .first(Category::Mobile, Need::Runtime)
        .filter(|_| project.runtime == Some(Runtime::Node));
    if let Some(whole) = project.first(Category::FullStack, Need::Runtime).or(mobile) {
        let functions = server.filter(|_| project.has_functions_host);
        return functions
            .into_iter()
            .chain([service(ServiceRole::Frontend, Some(whole))])
            .collect();
    }
    let is_bundled =
        project.find("Vite").or(project.find("webpack")).is_some() || project.depends_on("parcel");
    let view = project
        .first(Category::FullStack, Need::Development)
        .filter(|_| server.is_none());
    let view = view.or(project.first(
        Category::Frontend,
        if is_bundled {
            Need::Development
        } else {
            Need::Runtime
        },
    ));
    match (view, server) {
        // Angular's server-side rendering installs Express.
        (Some(view), Some(_)) if project.depends_on("@angular/ssr") => {
            vec![service(ServiceRole::Frontend, Some(view))]
        }
        (Some(view), Some(server)) if is_bundled || project.has_page => {
            vec![server, service(ServiceRole::Frontend, Some(view))]
        }
        // Without a bundler or a page, a server's React renders mail or documents.
        (_, Some(server)) => vec![server],
        (Some(view), None) => vec![service(ServiceRole::Frontend, Some(view))],
        (None, None) if is_bundled && project.has_page => {
            vec![service(ServiceRole::Frontend, None)]
        }
        (None, None) => Vec::new(),
    }
}

/// The service of a project that uses no framework we know, if anything shows that it runs.
fn by_deployment(
    index: usize,
    project: &Project,
    name: &str,
    declared: &[&Declared],
    is_deployed: bool,
) -> Option<Service> {
    if project.first(Category::Mobile, Need::Runtime).is_some() {
        return None;
    }
    let is_consumer = project
        .first(Category::Broker, Need::Runtime)
        .or(project.find("Queue Storage"))
        .is_some();
    let is_served = ["gunicorn", "uvicorn", "hypercorn", "waitress"]
        .iter()
        .any(|server| project.depends_on(server));
    let named = ServiceRole::suggested_by(name).or_else(|| {
        declared
            .iter()
            .find_map(|declaration| ServiceRole::suggested_by(&declaration.name))
    });
    let named = named
        .filter(|role| *role != ServiceRole::Frontend || project.runtime == Some(Runtime::Node));
    let role = match declared
        .iter()
        .find_map(|declaration| declaration.role)
        .or(named)
    {
        _ if is_served => Some(ServiceRole::Backend),
        Some(ServiceRole::Frontend) => {
            (is_deployed || project.has_page).then_some(ServiceRole::Frontend)
        }
        Some(ServiceRole::Backend) if is_consumer && project.runtime == Some(Runtime::Dotnet) => {
            Some(ServiceRole::Worker)
        }
        // `server-utils` is named like a backend, but nothing starts it.
        Some(ServiceRole::Backend)
            if project.runtime == Some(Runtime::Node)
                && project.shape != ProjectKind::Program
                && !is_deployed =>
        {
            None
        }
        Some(role) => Some(role),
        None if is_consumer => Some(ServiceRole::Worker),
        None if project.has_page => Some(ServiceRole::Frontend),
        None if declared.iter().any(|declaration| declaration.listens) => {
            Some(ServiceRole::Backend)
        }
        None if !declared.is_empty()
            || (is_deployed && project.first(Category::Cli, Need::Runtime).is_none()) =>
        {
            return Some(Service {
                is_role_assumed: true,
                ..Service::new(index, ServiceRole::Backend, None)
            });
        }
        None => None,
    };
    role.map(|role| Service::new(index, role, None))
}

/// One image is often started twice: as a web server, and with a command that runs its jobs.
fn add_declared_worker(found: &mut Vec<Service>, project: &Project, declared: &[&Declared]) {
    let worker = declared
        .iter()
        .find(|declaration| declaration.role == Some(ServiceRole::Worker));
    if let (Some(worker), Some(first)) = (worker, found.first())
        && found
            .iter()
            .all(|service| service.role != ServiceRole::Worker)
    {
        let framework = project.first(Category::Worker, Need::Optional);
        found.push(Service {
            name: Some(worker.name.clone()),
            ..Service::new(first.project, ServiceRole::Worker, framework)
        });
    }
}
