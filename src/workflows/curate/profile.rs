//! The project's type and stack: as declared, and else as the workspace shows.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{context::Context, project_type::ProjectType, versions};
use crate::{
    text::words,
    workflows::stack::{
        Category, Reader, Role, Runtime, Shape, Technology, Workspace,
        mentions::{Stance, technologies_listed},
    },
};

const CONTEXT_FILE: &str = "PROJECT-CONTEXT.md";
/// Where a service that needs no package, such as an issue tracker, still leaves its name.
const TELLING_FILES: [&str; 4] = ["README.md", ".env.example", ".mcp.json", ".vscode/mcp.json"];
const TELLING_FOLDERS: [&str; 3] = ["", ".github", ".github/workflows"];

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

pub struct Profile {
    /// Never empty; the main one is first.
    pub types: Vec<ProjectType>,
    pub filled: Filled,
    /// Each technology and the file that shows it.
    pub stack: Vec<(&'static Technology, String)>,
    /// Whether the type is ticked, and not inferred.
    pub is_type_declared: bool,
    /// The major versions that are declared or pinned.
    versions: Vec<(&'static Technology, u32)>,
    /// For products that the table lacks: each word of the declared stack, a package or an image, and its file.
    built_with: FxHashMap<String, String>,
    /// The same for words that the project only has somewhere in view.
    spoken_of: FxHashMap<String, String>,
}

impl Profile {
    pub fn new(context: Option<&Context>, workspace: &Workspace, reader: &Reader<'_>) -> Self {
        let filled =
            match context.map(|context| (context.types.is_empty(), context.stack.is_empty())) {
                None => Filled::Missing,
                Some((true, true)) => Filled::Unfilled,
                Some((false, false)) => Filled::Complete,
                Some(_) => Filled::Partial,
            };
        let values = context.map_or(&[][..], |context| &context.stack);
        let listed: Vec<_> = values
            .iter()
            .map(|value| technologies_listed(value))
            .collect();
        let declared = listed
            .iter()
            .flatten()
            .filter(|mention| mention.stance != Stance::Denied);
        let mut stack: Vec<_> = declared
            .map(|mention| (mention.technology, CONTEXT_FILE.to_owned()))
            .collect();
        // What is declared decides the languages. The workspace adds detail within them.
        let runtimes: Vec<Runtime> = stack
            .iter()
            .filter_map(|(known, _)| known.runtime)
            .collect();
        let fits = |known: &Technology| {
            runtimes.is_empty()
                || known
                    .runtime
                    .is_none_or(|runtime| runtimes.contains(&runtime))
        };
        let languages = workspace.core_projects().filter_map(|project| {
            Some((
                project
                    .language
                    .or_else(|| Technology::language_of(project.runtime?))?,
                project.manifest.clone(),
            ))
        });
        let used = workspace
            .uses
            .iter()
            .map(|found| (found.technology, found.file.clone()));
        for (known, file) in languages.chain(used).filter(|(known, _)| fits(known)) {
            if stack.iter().all(|(other, _)| other.name != known.name) {
                stack.push((known, file));
            }
        }
        let packages = || {
            workspace
                .core_projects()
                .flat_map(|project| &project.dependencies)
        };
        let mut versions = Vec::new();
        for &(known, _) in &stack {
            let declared = values
                .iter()
                .zip(&listed)
                .filter_map(|(value, mentions)| versions::named_in(value, mentions, known));
            let pinned = packages()
                .filter(|package| known.is_versioned_by(&package.name))
                .filter_map(|package| package.major);
            versions.extend(
                declared
                    .map(|majors| *majors.start())
                    .chain(pinned)
                    .map(|major| (known, major)),
            );
        }
        let named = packages()
            .chain(&workspace.images)
            .map(|package| (package.name.as_str(), package.file.as_str()));
        let built_with = files_by_word(
            values
                .iter()
                .map(|value| (value.as_str(), CONTEXT_FILE))
                .chain(named),
        );
        let ticked = context
            .map(|context| context.types.clone())
            .filter(|types| !types.is_empty());
        Self {
            is_type_declared: ticked.is_some(),
            types: ticked.unwrap_or_else(|| vec![infer_type(&stack, workspace)]),
            filled,
            stack,
            versions,
            built_with,
            spoken_of: spoken_of(reader),
        }
    }

    /// Whether too little is known to say what the project does not use.
    pub fn is_unknown(&self) -> bool {
        self.stack.is_empty() && self.built_with.is_empty()
    }

    pub fn versions_of(&self, wanted: &Technology) -> Vec<u32> {
        self.versions
            .iter()
            .filter(|(known, _)| *known == wanted)
            .map(|(_, major)| *major)
            .collect()
    }

    /// The file that shows that the project is built with the product `name`.
    pub fn source_of_product(&self, name: &str) -> Option<&str> {
        self.built_with
            .get(&name.to_lowercase())
            .map(String::as_str)
    }

    /// A file that has `name` in it or in its own name, which proves nothing.
    pub fn mention_of_product(&self, name: &str) -> Option<&str> {
        self.spoken_of.get(&name.to_lowercase()).map(String::as_str)
    }

    /// The file that shows `wanted`, or a framework that is built on it.
    pub fn source_of(&self, wanted: &Technology) -> Option<&str> {
        let implies = |known: &Technology| match (wanted.name, wanted.category) {
            ("React", _) => matches!(known.name, "Next.js" | "Remix" | "Gatsby" | "React Native"),
            ("Vue", _) => known.name == "Nuxt",
            ("Svelte", _) => known.name == "SvelteKit",
            ("Azure", _) => known.name.contains("Azure") || known.name == "CosmosDB",
            ("JavaScript", _) => known.runtime == wanted.runtime,
            (_, Category::Language) => {
                known.runtime.is_some()
                    && known.runtime.and_then(Technology::language_of) == Some(wanted)
            }
            _ => false,
        };
        let find =
            |is_it: &dyn Fn(&Technology) -> bool| self.stack.iter().find(|(known, _)| is_it(known));
        find(&|known| known == wanted)
            .or_else(|| find(&implies))
            .map(|(_, file)| file.as_str())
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
        let main = self.stack.iter().filter(|(known, _)| {
            matches!(
                known.category,
                Language | FullStack | Frontend | Mobile | Backend | Worker | Pipeline
            )
        });
        main.map(|(known, _)| known.name).collect()
    }
}

/// Each lowercase word of the texts, and the first file that has it.
fn files_by_word<'a>(texts: impl Iterator<Item = (&'a str, &'a str)>) -> FxHashMap<String, String> {
    let mut found = FxHashMap::default();
    for (text, file) in texts {
        words(text).for_each(|word| {
            _ = found
                .entry(word.to_lowercase())
                .or_insert_with(|| file.to_owned())
        });
    }
    found
}

fn spoken_of(reader: &Reader<'_>) -> FxHashMap<String, String> {
    let names: Vec<String> = TELLING_FOLDERS
        .iter()
        .flat_map(|folder| reader.names(&reader.root.join(folder)))
        .collect();
    let read = |name: &'static str| {
        Some((
            reader.files.read_legacy(&reader.root.join(name)).ok()?,
            name,
        ))
    };
    let sources: Vec<_> = TELLING_FILES.into_iter().filter_map(read).collect();
    let texts = sources
        .iter()
        .map(|(source, name)| (source.text.as_str(), *name));
    files_by_word(
        names
            .iter()
            .map(|name| (name.as_str(), name.as_str()))
            .chain(texts),
    )
}

fn infer_type(stack: &[(&Technology, String)], workspace: &Workspace) -> ProjectType {
    let has = |category: Category| stack.iter().any(|(known, _)| known.category == category);
    let names = |name: &str| stack.iter().any(|(known, _)| known.name == name);
    let serves = |role: Role| {
        workspace
            .services
            .iter()
            .any(|service| service.role == role)
    };
    let mut projects = workspace.core_projects().peekable();
    if names("Power Platform") {
        ProjectType::PowerPlatform
    } else if has(Category::Mobile) && !has(Category::FullStack) && !has(Category::Backend) {
        ProjectType::Mobile
    } else if serves(Role::Frontend)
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
    } else if projects.any(|project| project.shape == Shape::Library) {
        ProjectType::Library
    } else {
        ProjectType::Other
    }
}
