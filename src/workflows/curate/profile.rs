//! The project's type and stack: as declared, and else as the workspace shows.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{context::ProjectContext, project_type::ProjectType, versions};
use crate::{
    text::words,
    workflows::stack::{
        Category, Codebase, ProjectKind, Runtime, ServiceRole, Technology,
        mentions::{Attitude, technologies_listed},
    },
};

pub const CONTEXT_FILE: &str = "PROJECT-CONTEXT.md";

/// How much PROJECT-CONTEXT.md tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Filled {
    Missing,
    Unfilled,
    Partial,
    #[serde(rename = "filled")]
    Complete,
}

pub struct ProjectProfile {
    /// Never empty; the main one is first.
    pub types: Vec<ProjectType>,
    pub filled: Filled,
    /// Each technology and the file that shows it.
    pub stack: Vec<(&'static Technology, String)>,
    /// Whether the type is ticked, and not inferred.
    pub is_type_declared: bool,
    /// The major versions that are declared or pinned.
    versions: Vec<(&'static Technology, u32)>,
    /// Each package, image and declared value, with its file, under its first word.
    pub packages: FxHashMap<String, (String, String)>,
}

impl ProjectProfile {
    pub fn new(context: Option<&ProjectContext>, workspace: &Codebase) -> Self {
        let types = context.map_or(Vec::new(), |context| context.types.clone());
        let filled = match context.map(|it| (it.types.is_empty(), it.stack.is_empty())) {
            None => Filled::Missing,
            Some((true, true)) => Filled::Unfilled,
            Some((false, false)) => Filled::Complete,
            Some(_) => Filled::Partial,
        };
        let mut profile = Self {
            is_type_declared: !types.is_empty(),
            types,
            filled,
            stack: Vec::new(),
            versions: Vec::new(),
            packages: FxHashMap::default(),
        };
        for value in context.iter().flat_map(|context| &context.stack) {
            profile.add_declared(value);
        }
        profile.add_found(workspace);
        if !profile.is_type_declared {
            profile.types.push(infer_type(&profile.stack, workspace));
        }
        profile
    }

    fn add_declared(&mut self, value: &str) {
        let mentions = technologies_listed(value);
        for mention in mentions.iter().filter(|it| it.attitude != Attitude::Denied) {
            let known = mention.technology;
            self.add(known, CONTEXT_FILE);
            let majors = versions::named_in(value, &mentions, known);
            self.versions
                .extend(majors.map(|majors| (known, *majors.start())));
        }
        for name in value.split(',') {
            self.add_package(name.trim(), CONTEXT_FILE);
        }
    }

    /// What is declared decides the languages. The workspace adds detail within them.
    fn add_found(&mut self, workspace: &Codebase) {
        let runtimes: Vec<Runtime> = self.stack.iter().filter_map(|it| it.0.runtime).collect();
        let fits = |known: &Technology| {
            runtimes.is_empty() || known.runtime.is_none_or(|it| runtimes.contains(&it))
        };
        for project in workspace.core_projects() {
            let language = project
                .language
                .or_else(|| Technology::language_of(project.runtime?));
            if let Some(language) = language.filter(|known| fits(known)) {
                self.add(language, &project.manifest);
            }
        }
        for found in workspace.used_and_planned() {
            if fits(found.technology) {
                self.add(found.technology, &found.file);
            }
        }
        let packages = workspace
            .core_projects()
            .flat_map(|project| &project.dependencies);
        for package in packages.chain(&workspace.images) {
            self.add_package(&package.name, &package.file);
            let mut stack = self.stack.iter().map(|(known, _)| *known);
            let versioned = stack.find(|known| known.is_versioned_by(&package.name));
            self.versions.extend(versioned.zip(package.major));
        }
    }

    fn add(&mut self, known: &'static Technology, file: &str) {
        if self.stack.iter().all(|(other, _)| other.name != known.name) {
            self.stack.push((known, file.to_owned()));
        }
    }

    fn add_package(&mut self, name: &str, file: &str) {
        if let Some(word) = words(name).next() {
            self.packages
                .entry(word.to_lowercase())
                .or_insert_with(|| (name.to_owned(), file.to_owned()));
        }
    }

    pub fn versions_of(&self, wanted: &Technology) -> Vec<u32> {
        self.versions
            .iter()
            .filter(|(known, _)| *known == wanted)
            .map(|(_, major)| *major)
            .collect()
    }

    /// The file that shows `wanted`, or something that is built on it.
    pub fn source_of(&self, wanted: &Technology) -> Option<&str> {
        let mut stack = self.stack.iter();
        let itself = stack.clone().find(|(known, _)| known.name == wanted.name);
        let found = itself.or_else(|| stack.find(|(known, _)| known.is_built_on(wanted)));
        found.map(|(_, file)| file.as_str())
    }

    /// Whether `wanted` could be behind something that the project has: a database behind an ORM whose driver no
    /// file names, or a cloud or a cluster behind Terraform, whose files are not read.
    pub fn may_hide(&self, wanted: &Technology) -> bool {
        let has = |is_it: fn(&Technology) -> bool| self.stack.iter().any(|(known, _)| is_it(known));
        if wanted.is_platform() {
            return has(|known| {
                matches!(known.name, "Terraform" | "Bicep" | "Ansible" | "Kubernetes")
            });
        }
        wanted.is_database()
            && !has(Technology::is_database)
            && has(|known| known.category == Category::AnyDatabase)
    }

    /// The first technology of one of `categories`, and its file.
    pub fn first_of(&self, categories: &[Category]) -> Option<&(&'static Technology, String)> {
        self.stack
            .iter()
            .find(|(known, _)| categories.contains(&known.category))
    }

    /// The languages and frameworks, for showing.
    pub fn headline(&self) -> Vec<&'static str> {
        use Category::{Backend, Frontend, FullStack, Language, Mobile, Pipeline, Worker};
        let main = [
            Language, FullStack, Frontend, Mobile, Backend, Worker, Pipeline,
        ];
        let shown = self.stack.iter().filter(|it| main.contains(&it.0.category));
        shown.map(|(known, _)| known.name).collect()
    }
}

fn infer_type(stack: &[(&Technology, String)], workspace: &Codebase) -> ProjectType {
    let has = |category: Category| stack.iter().any(|(known, _)| known.category == category);
    let names = |name: &str| stack.iter().any(|(known, _)| known.name == name);
    let mut services = workspace.services.iter();
    let has_pages =
        services.any(|service| service.role == ServiceRole::Frontend || service.page.is_some());
    let mut projects = workspace.core_projects().peekable();
    if names("Power Platform") {
        ProjectType::PowerPlatform
    } else if has(Category::Mobile) && !has(Category::FullStack) && !has(Category::Backend) {
        ProjectType::Mobile
    } else if has_pages
        || has(Category::FullStack)
        || (has(Category::Frontend) && projects.peek().is_none())
    {
        ProjectType::WebApp
    } else if has(Category::Pipeline) {
        ProjectType::DataPipeline
    } else if !workspace.services.is_empty()
        || (has(Category::Backend) && projects.peek().is_none())
    {
        ProjectType::BackendService
    } else if has(Category::Analysis) {
        ProjectType::DataPipeline
    } else if has(Category::Cli) {
        ProjectType::Cli
    } else if projects.any(|project| project.shape == ProjectKind::Library) {
        ProjectType::Library
    } else {
        ProjectType::Other
    }
}
