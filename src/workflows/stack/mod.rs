//! What a workspace is built with, read from its manifests and imports. Nothing in it is run.

mod deployment;
mod imports;
mod incidental;
mod known;
mod lookup;
mod manifests;
pub mod mentions;
mod plan;
mod project;
mod reader;
mod role;
mod routes;
mod services;
mod startup;
mod technology;
#[cfg(test)]
mod tests;

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use deployment::Deployment;
pub use incidental::is_incidental;
pub use plan::{DeploymentPlan, PLAN_FILE};
pub use project::{Dependency, Need, Project, ProjectKind, Usage};
pub use reader::{ProjectReader, require_folder};
pub use role::ServiceRole;
pub use routes::{ServedPage, SignIn};
use rustc_hash::FxHashSet;
pub use services::Service;
pub use technology::{Category, FUNCTIONS, Runtime, Store, Technology, matches_any};

use crate::source::{Files, Folder, Tree, paths};

pub struct Codebase {
    pub root: PathBuf,
    pub projects: Vec<Project>,
    pub services: Vec<Service>,
    /// What the application uses, from its projects, containers and marker files.
    pub uses: Vec<Usage>,
    /// The container images that it runs, as packages.
    pub images: Vec<Dependency>,
    /// A container that keeps data, and is no store that we know.
    pub unknown_store: Option<String>,
    pub sign_in: Option<SignIn>,
    /// A note on each container or package that could be taken for a service and is none.
    pub left_out: Vec<String>,
    pub plan: Option<DeploymentPlan>,
    /// The files that this rests on, relative to `root` and sorted.
    pub detected_files: Vec<String>,
    /// One for each file that was skipped.
    pub warnings: BTreeSet<String>,
}

impl Codebase {
    pub fn scan(files: &Files, root: &Path) -> Self {
        let mut reader = ProjectReader::new(files, root);
        let mut tree = reader.walk_sources();
        drop_toolkits(&mut tree, root);
        let mut projects = manifests::read(&mut reader, &tree);
        let mut deployment = Deployment::default();
        for folder in &tree.folders {
            if !is_incidental(root, &folder.path) {
                deployment.read_folder(&mut reader, &folder.path);
            }
        }
        projects.append(&mut deployment.without_manifest(&reader, &projects));
        projects.sort_by(|a, b| a.folder.as_os_str().cmp(b.folder.as_os_str()));
        let is_core = |project: &Project| !is_incidental(root, &project.folder);
        if !projects.iter().any(is_core) {
            projects.extend(static_site(&mut reader, root));
        }
        let mut services = services::find(&reader, &projects, &deployment.declared, is_core);
        // Below a service at the top, a folder of pages is that service's own.
        let mut served = services.iter().map(|it| &projects[it.project].folder);
        if served.all(|folder| folder != root) {
            let sites = frontend_folders(&mut reader, &tree, &projects);
            if !sites.is_empty() {
                projects.extend(sites);
                services = services::find(&reader, &projects, &deployment.declared, is_core);
            }
        }
        let has_code = |it: &Project| is_core(it) && it.shape != ProjectKind::Container;
        if services.is_empty() && !projects.iter().any(has_code) {
            // A repository of samples has nothing else to offer.
            services = services::find(&reader, &projects, &deployment.declared, |_| true);
        }
        let mut left_out = startup::drop_unstarted(&reader, &projects, &mut services);
        imports::read(&mut reader, &tree, &mut projects);
        let sign_in = read_routes(&mut reader, &tree, &projects, &mut services);
        let served = services.iter().map(|it| &*projects[it.project].folder);
        let served: FxHashSet<&Path> = served.collect();
        let is_known = |it: &PathBuf| served.contains(it.as_path()) || is_incidental(root, it);
        for job in &deployment.declared {
            if job.runs_once && !job.folders.iter().any(is_known) {
                let (name, file) = (&job.name, &job.file);
                let note = format!("left out `{name}`, which looks like a one-off job in {file}");
                left_out.push(note);
            }
        }
        let mut uses = project_uses(root, &projects, &services);
        uses.append(&mut deployment.uses);
        uses.extend(marker_uses(&mut reader, &tree));
        let plan = DeploymentPlan::read(&mut reader);
        Self {
            root: root.to_owned(),
            projects,
            services,
            uses,
            images: deployment.images,
            unknown_store: deployment.unknown_store,
            sign_in,
            left_out,
            plan,
            detected_files: Vec::from_iter(reader.understood),
            warnings: reader.warnings,
        }
    }

    /// What it uses, and then what its deployment plan names.
    pub fn used_and_planned(&self) -> impl Iterator<Item = &Usage> {
        self.uses
            .iter()
            .chain(self.plan.iter().flat_map(|plan| &plan.uses))
    }

    /// The projects that make up the application, as opposed to its tests, samples and scripts.
    pub fn core_projects(&self) -> impl Iterator<Item = &Project> {
        self.projects
            .iter()
            .enumerate()
            .filter(|(index, project)| is_core(&self.root, *index, project, &self.services))
            .map(|(_, project)| project)
    }
}

/// The names of the technologies of `category` among `uses`, each once.
pub fn names_of(uses: &[Usage], category: Category) -> Vec<&'static str> {
    let mut names = BTreeSet::new();
    for found in uses.iter().filter(|it| it.technology.category == category) {
        names.insert(found.technology.name);
    }
    Vec::from_iter(names)
}

/// Installed skills and the planning kit bring scripts and manifests that are none of the project's.
fn drop_toolkits(tree: &mut Tree, root: &Path) {
    let is_toolkit = |folder: &&Folder| {
        folder.path != root
            && (folder.listing.get("SKILL.md").is_some()
                || folder.path.ends_with("_00-Project-Management"))
    };
    let toolkits = tree.folders.iter().filter(is_toolkit);
    let toolkits: FxHashSet<PathBuf> = toolkits.map(|it| it.path.clone()).collect();
    let is_in_toolkit = |path: &Path| path.ancestors().any(|above| toolkits.contains(above));
    tree.folders.retain(|folder| !is_in_toolkit(&folder.path));
}

fn is_core(root: &Path, index: usize, project: &Project, services: &[Service]) -> bool {
    (project.shape != ProjectKind::Tests && !is_incidental(root, &project.folder))
        || services
            .binary_search_by_key(&index, |service| service.project)
            .is_ok()
}

/// Gives each backend its page, if it has one, and looks for a way to sign in.
fn read_routes(
    reader: &mut ProjectReader<'_>,
    tree: &Tree,
    projects: &[Project],
    services: &mut [Service],
) -> Option<SignIn> {
    let served = services
        .iter()
        .map(|service| projects[service.project].folder.as_path())
        .collect();
    let files = routes::service_files(tree, projects, &served);
    for service in services {
        if service.role == ServiceRole::Backend {
            service.page = routes::page(reader, &files, &projects[service.project].folder);
        }
    }
    let sign_in = routes::sign_in(reader, &files)?;
    reader.understood.insert(sign_in.file.clone());
    Some(sign_in)
}

/// From tests and samples, only the test runners count.
fn project_uses(root: &Path, projects: &[Project], services: &[Service]) -> Vec<Usage> {
    let mut uses = Vec::new();
    for (index, project) in projects.iter().enumerate() {
        let is_core = is_core(root, index, project, services);
        let is_client = project.first(Category::Mobile, Need::Runtime).is_some();
        let counts = |found: &&Usage| match found.technology.category {
            Category::Tests => true,
            // A phone's own database is none of the application's stores.
            Category::Resembles(_) if is_client => false,
            _ => is_core,
        };
        uses.extend(project.uses.iter().filter(counts).cloned());
    }
    uses
}

/// The folders at the top that are named like a frontend, and have pages but no manifest.
fn frontend_folders(
    reader: &mut ProjectReader<'_>,
    tree: &Tree,
    projects: &[Project],
) -> Vec<Project> {
    let taken: FxHashSet<&Path> = projects
        .iter()
        .flat_map(|it| it.folder.ancestors())
        .collect();
    let mut sites = Vec::new();
    for Folder { path, .. } in &tree.folders {
        if path.parent() == Some(reader.root)
            && !taken.contains(path.as_path())
            && ServiceRole::suggested_by(&paths::name(path)) == Some(ServiceRole::Frontend)
        {
            sites.extend(static_site(reader, path));
        }
    }
    sites
}

/// The pages in a `folder` that has no manifest.
fn static_site(reader: &mut ProjectReader<'_>, folder: &Path) -> Option<Project> {
    let pages = ["index.html", "src/index.html", "public/index.html"].map(|it| folder.join(it));
    let page = pages.iter().find(|it| reader.exists(it.to_path_buf()))?;
    // With a manifest that could not be read, the page is only part of something unknown.
    if !reader.warnings.is_empty() {
        return None;
    }
    let mut project = Project::new(folder.to_owned(), reader.relative(page), Runtime::Node);
    (project.language, project.has_page) = (Technology::named("JavaScript"), true);
    reader.understood.insert(project.manifest.clone());
    Some(project)
}

/// The first file that shows each technology of `MARKER_FILES`, and the first test.
fn marker_uses(reader: &mut ProjectReader<'_>, tree: &Tree) -> Vec<Usage> {
    let mut uses: Vec<Usage> = Vec::new();
    let mut first_test = None;
    for folder in &tree.folders {
        let is_incidental =
            is_incidental(reader.root, &folder.path) && !folder.path.ends_with("infra");
        for path in folder.files() {
            let name = paths::name(&path).to_lowercase();
            if first_test.is_none() && matches_any("*.test.* *.spec.ts *.spec.js *.spec.tsx", &name)
            {
                first_test = Some(reader.relative(&path));
            }
            let shown = known::MARKER_FILES
                .iter()
                .filter(|(patterns, _)| matches_any(patterns, &name));
            for technology in shown.filter_map(|(_, name)| Technology::named(name)) {
                let counts = !is_incidental || technology.category == Category::Tests;
                if counts && uses.iter().all(|found| found.technology != technology) {
                    let file = reader.relative(&path);
                    uses.push(Usage::new(technology, Need::Runtime, "", &file));
                }
            }
        }
    }
    let configs = uses
        .iter()
        .filter(|found| found.technology.category == Category::Tests)
        .map(|found| found.file.clone());
    // Tests alone make no project.
    if !reader.understood.is_empty() {
        reader.understood.extend(configs.chain(first_test));
    }
    uses
}
