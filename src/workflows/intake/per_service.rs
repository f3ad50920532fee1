//! A service's language, framework and features.

use super::{
    drafts::ServiceDraft,
    form::{AnswerStatus, CSHARP, Inference, Question, languages},
    prompt::UserPrompt,
};
use crate::{
    text::phrasing::{clip, series},
    workflows::stack::{
        Category, FUNCTIONS, Project, Runtime,
        ServiceRole::{self, Backend, Frontend, Worker},
        Technology, names_of,
    },
};

const STATED: &str = "Stated in the prompt.";
const NO_FRAMEWORK: &str = "No framework";
const MAX_FEATURE_CHARACTERS: usize = 1_000;

/// The questions about `draft`, which is one of `all`.
pub fn questions(
    draft: &ServiceDraft<'_>,
    all: &[ServiceDraft<'_>],
    prompt: &UserPrompt,
) -> Vec<Question> {
    let service = &draft.service;
    let mut language =
        language(draft, prompt).unwrap_or_else(|| likely_language(draft, all, prompt));
    let usual = usual_frameworks(service.role, &language.choice.text());
    let mut framework = framework(draft, prompt, usual[0].0);
    for variant in &draft.variants {
        let remark = format!(
            " {} is another version of it; choose one.",
            variant.manifest
        );
        framework.reopen(&remark);
        if draft
            .project
            .is_some_and(|project| project.language != variant.language)
        {
            language.reopen(&remark);
        }
    }
    let mut questions = vec![Question::language(service, language)];
    // For a Functions app there is no other framework to choose.
    if !draft.is_functions(prompt) {
        questions.push(Question::framework(service, &usual, framework));
    }
    let features = features(draft, prompt, all.len() == 1);
    questions.push(Question::features(service, features));
    questions
}

/// Where nothing names a service's language, a team keeps to the one that its other servers have.
fn likely_language(
    draft: &ServiceDraft<'_>,
    all: &[ServiceDraft<'_>],
    prompt: &UserPrompt,
) -> Inference {
    let is_server = |draft: &ServiceDraft<'_>| draft.service.role != Frontend;
    let is_free = is_server(draft)
        && draft
            .project
            .is_none_or(|project| project.runtime.is_none());
    for other in all.iter().filter(|other| is_free && is_server(other)) {
        if let Some(found) = language(other, prompt)
            && found.status == AnswerStatus::Inferred
        {
            let label = &other.service.label;
            let rationale =
                format!("Nothing names its language; this is the one that {label} has.");
            return Inference::open(&found.choice.text(), rationale);
        }
    }
    let why = "neither the workspace nor the prompt settles the language";
    Inference::guess("TypeScript", why)
}

/// What the workspace or the prompt says of the language of this service.
fn language(draft: &ServiceDraft<'_>, prompt: &UserPrompt) -> Option<Inference> {
    let role = draft.service.role;
    let asked = prompt.language(role);
    if let Some(project) = draft.project
        && let Some(found) = project.language
    {
        let evidence = format!(
            "{} is a {} project.{}",
            project.manifest,
            found.name,
            tooling(project)
        );
        let agrees = |asked: &Technology| {
            asked == found || (asked.name == "Node.js" && asked.runtime == found.runtime)
        };
        let Some(asked) = asked.filter(|asked| !agrees(asked) && prompt.asks_for(role)) else {
            return Some(offered(role, found, &evidence));
        };
        let mut inference = offered(role, asked, &evidence);
        inference.reopen(&format!(" The prompt asks for {}.", asked.name));
        return Some(inference);
    }
    if let Some(asked) = asked {
        return Some(offered(role, asked, STATED));
    }
    let framework = prompt.framework(role).filter(|_| draft.project.is_none())?;
    let implied = match framework.runtime? {
        _ if matches!(framework.name, "Angular" | "NestJS") => Technology::named("TypeScript")?,
        Runtime::Node => return None,
        runtime => Technology::language_of(runtime)?,
    };
    let evidence = format!("The prompt names {}.", framework.name);
    Some(offered(role, implied, &evidence))
}

/// `language` as an answer, if the form offers it for `role`.
fn offered(role: ServiceRole, language: &Technology, evidence: &str) -> Inference {
    let name = language.name;
    let label = if name == "C#" { CSHARP } else { name };
    if languages(role).iter().any(|(choice, _)| *choice == label) {
        return Inference::known(label, evidence);
    }
    let is_dotnet = language.runtime == Some(Runtime::Dotnet) && role != Frontend;
    let nearest = if is_dotnet { CSHARP } else { "TypeScript" };
    let role = role.name();
    let rationale = format!("{evidence} The form does not offer {name} for a {role}.");
    Inference::open(nearest, rationale)
}

/// What later steps should respect. The form has no question for it.
fn tooling(project: &Project) -> String {
    let sentence = |category: Category, lead: &str| {
        let names = names_of(&project.uses, category);
        if names.is_empty() {
            String::new()
        } else {
            format!(" {lead} {}.", series(names, "and"))
        }
    };
    sentence(Category::Tests, "It is tested with")
        + &sentence(Category::Validation, "For validation it depends on")
}

/// The choices to offer. The first is recommended, so it must need no store: accepting every
/// recommendation has to give answers that agree.
fn usual_frameworks(role: ServiceRole, language: &str) -> Vec<(&'static str, &'static str)> {
    let plain = (NO_FRAMEWORK, "A plain program");
    let functions = (FUNCTIONS, "Runs on demand, and needs a storage account");
    match (role, language) {
        (Frontend, _) => vec![
            ("React + Vite", "React, built by Vite"),
            ("Vue + Vite", "Vue, built by Vite"),
            ("Angular", "Angular, built by its own tools"),
            ("Svelte", "Svelte or SvelteKit"),
        ],
        (Backend, "Python") => vec![
            ("FastAPI", "Typed and asynchronous"),
            ("Flask", "Small and synchronous"),
            ("Django", "With an ORM and an admin site"),
            functions,
        ],
        (Backend, CSHARP) => {
            vec![("ASP.NET Core", "Minimal APIs or controllers"), functions]
        }
        (Backend, _) => vec![
            ("Express", "Small and widely known"),
            ("Fastify", "With schemas and plugins"),
            ("NestJS", "With modules and injection"),
            functions,
        ],
        (Worker, "Python") => {
            vec![plain, ("Celery", "Task queue with a broker"), functions]
        }
        (Worker, CSHARP) => vec![
            (".NET Worker Service", "A long-running hosted service"),
            functions,
        ],
        (Worker, _) => vec![plain, ("BullMQ", "Task queue on Redis"), functions],
    }
}

fn framework(draft: &ServiceDraft<'_>, prompt: &UserPrompt, default: &str) -> Inference {
    let label = |known: &Technology, has_vite: bool| match known.name {
        "React" | "Vue" if has_vite => format!("{} + Vite", known.name),
        "SvelteKit" => "Svelte".to_owned(),
        name => name.to_owned(),
    };
    if let Some((known, evidence)) = &draft.framework {
        let has_vite = draft
            .project
            .is_some_and(|project| project.find("Vite").is_some());
        return Inference::known(&label(known, has_vite), format!("Found {evidence}."));
    }
    match (prompt.framework(draft.service.role), draft.project) {
        (Some(known), _) => {
            let has_vite = prompt.stated().all(|other| other.name != "webpack");
            Inference::known(&label(known, has_vite), STATED)
        }
        // Recommending a framework would be recommending a rewrite.
        (None, Some(Project { manifest, .. })) => {
            let why = format!("{manifest} names no framework that skillkit knows.");
            Inference::open(NO_FRAMEWORK, why)
        }
        (None, None) => {
            Inference::guess(default, "no framework is named, and this is a common one")
        }
    }
}

fn features(draft: &ServiceDraft<'_>, prompt: &UserPrompt, is_only_service: bool) -> Inference {
    let request = clip(&prompt.text, MAX_FEATURE_CHARACTERS);
    // Of existing code, a request says what to do with it, and not what it does.
    let is_whole_application = is_only_service && draft.project.is_none();
    if is_whole_application && prompt.has_purpose() && request == prompt.text {
        return Inference::known(&request, STATED);
    }
    if !prompt.is_empty() && (draft.project.is_none() || prompt.asks_for(draft.service.role)) {
        let rationale = "This is the whole prompt; keep what this service does.";
        return Inference::open(&request, rationale);
    }
    let Some(project) = draft.project else {
        let choice = format!("The main features of {}", draft.service.label);
        return Inference::guess(&choice, "nothing says what this service does");
    };
    let description = project.description.as_deref().unwrap_or_default().trim();
    if description.is_empty() {
        let why = "a manifest does not say what a service does";
        return Inference::guess("Keep the existing features", why);
    }
    let rationale = format!("This is the description in {}.", project.manifest);
    Inference::open(&clip(description, MAX_FEATURE_CHARACTERS), rationale)
}
