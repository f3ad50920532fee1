//! The application's services, gathered from the workspace, the deployment plan and the prompt.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::{form::FormService, prompt::UserPrompt};
use crate::{
    source::paths,
    text::plain_words,
    workflows::stack::{
        Category, Codebase, FUNCTIONS, PLAN_FILE, Project, ProjectKind, Runtime, ServedPage,
        ServiceRole::{self, Backend, Frontend, Worker},
        Technology,
        mentions::{Attitude, technologies_listed},
    },
};

pub struct ServiceDraft<'a> {
    pub service: FormService,
    /// `None` for a service that is yet to be written.
    pub project: Option<&'a Project>,
    /// With the evidence for it, unless it comes from the prompt.
    pub framework: Option<(&'static Technology, String)>,
    pub page: Option<&'a ServedPage>,
    /// The other projects that are this service in another language or framework.
    pub variants: Vec<&'a Project>,
}

impl ServiceDraft<'_> {
    fn planned(name: &str, role: ServiceRole) -> Self {
        Self {
            service: FormService {
                id: kebab(name, role),
                label: String::new(),
                role,
                root: None,
            },
            project: None,
            framework: None,
            page: None,
            variants: Vec::new(),
        }
    }

    fn unnamed(role: ServiceRole) -> Self {
        Self::planned(default_name(role), role)
    }

    fn built_on(&self, prompt: &UserPrompt) -> Option<&'static Technology> {
        let found = self.framework.as_ref().map(|(known, _)| *known);
        found.or_else(|| prompt.framework(self.service.role))
    }

    pub fn is_functions(&self, prompt: &UserPrompt) -> bool {
        self.built_on(prompt).is_some_and(Technology::is_functions)
    }

    /// Whether it has pages that are made ahead of time.
    pub fn is_static_site(&self, prompt: &UserPrompt) -> bool {
        if self.service.role != Frontend {
            return self.page.is_some_and(|page| page.is_static);
        }
        let is_generator =
            |known: &Technology| matches!(known.name, "Astro" | "Gatsby" | "Docusaurus");
        self.project.is_some_and(|project| project.is_exported)
            || self
                .built_on(prompt)
                .map_or(self.project.is_some(), is_generator)
    }

    /// Whether it has pages that its own server fills in.
    pub fn is_server_rendered(&self, prompt: &UserPrompt) -> bool {
        let framework = self.built_on(prompt);
        match self.service.role {
            Frontend => {
                !self.is_static_site(prompt)
                    && framework.is_some_and(|known| known.category == Category::FullStack)
            }
            Backend => {
                self.page.is_some_and(|page| !page.is_static)
                    || framework.is_some_and(|known| {
                        matches!(known.name, "Streamlit" | "Gradio" | "Chainlit")
                    })
                    || (self.project.is_none() && prompt.has_backend_pages())
            }
            Worker => false,
        }
    }
}

/// At least one service, with unique ids, and a note on each that was assumed or left out.
pub fn gather<'a>(
    workspace: &'a Codebase,
    prompt: &UserPrompt,
) -> (Vec<ServiceDraft<'a>>, Vec<String>) {
    let mut drafts: Vec<ServiceDraft<'a>> = Vec::new();
    let mut notes = workspace.left_out.clone();
    for found in &workspace.services {
        let framework = found.framework.as_ref();
        let framework = framework.map(|used| (used.technology, used.evidence()));
        let project = &workspace.projects[found.project];
        let draft = existing(workspace, project, found.name.as_deref(), found.role);
        if found.is_role_assumed {
            notes.push(format!(
                "`{}` is deployed, but nothing shows what it does, so its role is assumed",
                draft.service.id
            ));
        }
        drafts.push(ServiceDraft {
            framework,
            page: found.page.as_ref(),
            ..draft
        });
    }
    merge_variants(&mut drafts);
    add_from_plan(&mut drafts, workspace);
    for role in ServiceRole::ALL {
        if prompt.asks_for(role) && !has_role(&drafts, role) {
            drafts.push(ServiceDraft::unnamed(role));
        }
    }
    if drafts.is_empty() {
        drafts.push(assumed(workspace, prompt));
        notes.push(
            "nothing shows a frontend, backend or worker, and the form needs one, so its role is assumed".to_owned(),
        );
    }
    let is_new_frontend = drafts
        .iter()
        .all(|draft| draft.project.is_none() && draft.service.role == Frontend);
    if is_new_frontend && needs_server(prompt) {
        drafts.insert(0, ServiceDraft::unnamed(Backend));
    }
    name_uniquely(&mut drafts);
    (drafts, notes)
}

/// Makes one service of neighbours such as `client` and `client-react`, whose names differ only in a technology.
fn merge_variants(drafts: &mut Vec<ServiceDraft<'_>>) {
    let mut firsts = FxHashMap::<_, usize>::default();
    for draft in std::mem::take(drafts) {
        let Some(project) = draft.project else {
            continue;
        };
        let mut name = plain_words(&paths::name(&project.folder));
        let own = [project.language, draft.framework.as_ref().map(|it| it.0)];
        for mention in technologies_listed(&name).iter().rev() {
            if own.contains(&Some(mention.technology)) {
                name.replace_range(mention.range.clone(), "");
            }
        }
        let parent = paths::parent(&project.folder);
        let key = (parent, plain_words(&name), draft.service.role);
        let first = *firsts.entry(key).or_insert(drafts.len());
        match drafts.get_mut(first) {
            Some(first) if first.service.root != draft.service.root => first.variants.push(project),
            _ => drafts.push(draft),
        }
    }
}

pub fn has_no_server(drafts: &[ServiceDraft<'_>], prompt: &UserPrompt) -> bool {
    drafts
        .iter()
        .all(|draft| draft.service.role == Frontend && !draft.is_server_rendered(prompt))
}

pub fn has_role(drafts: &[ServiceDraft<'_>], role: ServiceRole) -> bool {
    drafts.iter().any(|draft| draft.service.role == role)
}

fn default_name(role: ServiceRole) -> &'static str {
    match role {
        Backend => "api",
        Frontend => "web-app",
        Worker => "worker",
    }
}

fn existing<'a>(
    workspace: &Codebase,
    project: &'a Project,
    name: Option<&str>,
    role: ServiceRole,
) -> ServiceDraft<'a> {
    let folder = paths::name(&project.folder);
    let named = name
        .or(project.name.as_deref())
        .map(|name| name.rsplit('/').next().unwrap_or(name));
    // `orders/src` is the service `orders`.
    let folder = if folder == "src" {
        paths::name(paths::parent(&project.folder))
    } else {
        folder
    };
    let name = named
        .filter(|name| name.contains(|c: char| c.is_ascii_alphanumeric()))
        .unwrap_or(&folder);
    let relative = paths::relative(&workspace.root, &project.folder);
    let mut draft = ServiceDraft::planned(name, role);
    draft.project = Some(project);
    draft.service.root = Some(if relative == "." {
        relative
    } else {
        format!("./{relative}")
    });
    draft
}

/// Adds the plan's components whose role no code has, and gives its word on hosting to those without a framework.
fn add_from_plan(drafts: &mut Vec<ServiceDraft<'_>>, workspace: &Codebase) {
    let existing = drafts.len();
    for component in workspace.plan.iter().flat_map(|plan| &plan.components) {
        let role = component.role.unwrap_or(Backend);
        let id = kebab(&component.name, role);
        let is_written = drafts[..existing]
            .iter()
            .any(|draft| draft.service.role == role || draft.service.id == id);
        // A component called "web" that runs on a server may be a backend's own pages.
        let is_distinct =
            existing == 0 || component.is_static || (component.role.is_some() && role != Frontend);
        if !is_written && is_distinct {
            let mut draft = ServiceDraft::planned(&component.name, role);
            let functions = Technology::named(FUNCTIONS).filter(|_| component.is_functions);
            draft.framework = functions.map(|known| (known, PLAN_FILE.to_owned()));
            drafts.push(draft);
        }
    }
}

fn assumed<'a>(workspace: &'a Codebase, prompt: &UserPrompt) -> ServiceDraft<'a> {
    let projects = || workspace.core_projects().chain(&workspace.projects);
    let project = projects()
        .find(|project| project.shape != ProjectKind::Container)
        .or(projects().next());
    let names_server_language = prompt
        .stated()
        .any(|known| known.category == Category::Language && known.runtime != Some(Runtime::Node));
    let Some(project) = project else {
        let is_server = prompt.is_empty() || (names_server_language && !prompt.rules_out_backend);
        return ServiceDraft::unnamed(if is_server { Backend } else { Frontend });
    };
    let mut categories = project.uses.iter().map(|found| found.technology.category);
    let is_visual =
        categories.any(|category| matches!(category, Category::Frontend | Category::Mobile));
    let role = if is_visual { Frontend } else { Backend };
    existing(workspace, project, None, role)
}

/// A browser cannot hold a database's credentials or run Python.
fn needs_server(prompt: &UserPrompt) -> bool {
    let is_server_side = |known: &Technology| match known.category {
        Category::Language => known.runtime != Some(Runtime::Node) || known.name == "Node.js",
        category => matches!(category, Category::Stores(_) | Category::Resembles(_)),
    };
    let has_own_server = prompt
        .framework(Frontend)
        .is_some_and(|known| known.category == Category::FullStack);
    let needs = [
        prompt.login(),
        prompt.files(),
        prompt.says("database,full-stack,full stack,fullstack"),
    ];
    !prompt.rules_out_backend
        && !has_own_server
        && (prompt.stated().any(is_server_side) || needs.contains(&Some(Attitude::Stated)))
}

/// A repeated id gives way to the service's folder, or gains its role where that folder is shared or the top.
fn name_uniquely(drafts: &mut [ServiceDraft<'_>]) {
    let mut ids = FxHashMap::<_, usize>::default();
    let mut roots = FxHashMap::<_, usize>::default();
    for ServiceDraft { service, .. } in drafts.iter() {
        *ids.entry(service.id.clone()).or_default() += 1;
        *roots.entry(service.root.clone()).or_default() += 1;
    }
    let mut taken: FxHashSet<String> = ids.keys().filter(|id| ids[*id] == 1).cloned().collect();
    for ServiceDraft { service, .. } in drafts {
        if ids[&service.id] > 1 {
            let base = match &service.root {
                Some(root) if roots[&service.root] == 1 && root != "." => kebab(root, service.role),
                _ => format!("{}-{}", service.id, service.role.name()),
            };
            let numbered = (2..).map(|number| format!("{base}-{number}"));
            let mut candidates = std::iter::once(base.clone()).chain(numbered);
            service.id = candidates
                .find(|id| taken.insert(id.clone()))
                .unwrap_or(base);
        }
        service.label = label(&service.id);
    }
}

/// `Meters.WebApi` as `meters-web-api`. A name with no ASCII in it gives way to the role's.
fn kebab(name: &str, role: ServiceRole) -> String {
    static HUMP: LazyLock<Regex> = LazyLock::new(|| Regex::new("([a-z]{2})([A-Z])").unwrap());
    let unaccented: String = name.nfkd().filter(|c| !is_combining_mark(*c)).collect();
    let spaced = HUMP
        .replace_all(&unaccented, "$1 $2")
        .replace(|c: char| !c.is_ascii_alphanumeric(), " ");
    match plain_words(&spaced).replace(' ', "-") {
        id if id.is_empty() => default_name(role).to_owned(),
        id => id,
    }
}

fn label(id: &str) -> String {
    let capitalised = id.split('-').map(|word| match word {
        "api" | "ui" | "spa" | "bff" | "ai" => word.to_uppercase(),
        _ => word[..1].to_uppercase() + &word[1..],
    });
    capitalised.collect::<Vec<_>>().join(" ")
}
