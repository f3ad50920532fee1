//! `.azure/requirements.json`: the form in which Azure's planning agent has its requirements confirmed.

mod check;
pub mod command;
mod drafts;
mod form;
mod login;
mod per_service;
mod prompt;
mod report;
mod stores;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Result, bail};

use drafts::ServiceDraft;
pub use form::{AnswerStatus, FILE, Mode, Question, Requirements};
use form::{SCHEMA_VERSION, Signals};
use prompt::UserPrompt;

use crate::{
    change::Plan,
    source::{Files, SourceFile, paths},
    syntax::{json, yaml::Node},
    text::{
        phrasing::{clip, counted, series},
        sentences,
    },
    workflows::stack::{Category, Codebase, PLAN_FILE, ServiceRole, names_of},
};

const MAX_PAGES_NAMED: usize = 2;
const MAX_SUMMARY_CHARACTERS: usize = 400;

pub struct Intake {
    pub requirements: Requirements,
    /// Derived from the services; the form never asks for it.
    pub app_type: &'static str,
    pub test_runners: Vec<&'static str>,
    pub warnings: Vec<String>,
}

pub fn gather(workspace: &Codebase, prompt: &str, now: jiff::Timestamp) -> Result<Intake> {
    let prompt = UserPrompt::parse(prompt);
    if workspace.detected_files.is_empty() && prompt.is_empty() {
        let readable = if workspace.warnings.is_empty() {
            ""
        } else {
            "readable "
        };
        bail!(
            "no {readable}project files in `{}`; run it where there is a package.json, pyproject.toml, requirements.txt, \
             .csproj, host.json, Compose file or .azure/plan.md, or describe the app with `--prompt TEXT`",
            paths::display(&workspace.root)
        );
    }
    let (drafts, warnings) = drafts::gather(workspace, &prompt);
    let mut questions: Vec<Question> = drafts
        .iter()
        .flat_map(|draft| per_service::questions(draft, &drafts, &prompt))
        .collect();
    questions.push(Question::data_stores(stores::data_stores(
        workspace, &prompt, &drafts,
    )));
    questions.push(Question::auth(login::login(workspace, &prompt, &drafts)));
    let app_type = app_type(&drafts, &prompt);
    let test_runners = names_of(&workspace.uses, Category::Tests);
    let signals = signals(workspace, &test_runners);
    let requirements = Requirements {
        schema_version: SCHEMA_VERSION,
        generated_at: format!("{now:.0}"),
        mode: signals.decision,
        summary: summary(&drafts, &prompt),
        workspace_signals: signals,
        services: drafts.into_iter().map(|draft| draft.service).collect(),
        questions,
    };
    Ok(Intake {
        requirements,
        app_type,
        test_runners,
        warnings,
    })
}

fn signals(workspace: &Codebase, test_runners: &[&str]) -> Signals {
    let is_only_planned = workspace
        .detected_files
        .iter()
        .all(|file| file == PLAN_FILE);
    let (decision, decision_reason) = if is_only_planned && workspace.warnings.is_empty() {
        (
            Mode::New,
            "The workspace has no application code yet.".to_owned(),
        )
    } else {
        let tests = if test_runners.is_empty() {
            String::new()
        } else {
            format!(", tested with {}", series(test_runners, "and"))
        };
        (
            Mode::Augment,
            format!("The workspace already holds a project{tests}."),
        )
    };
    Signals {
        decision,
        decision_reason,
        detected_files: workspace.detected_files.clone(),
    }
}

fn summary(drafts: &[ServiceDraft<'_>], prompt: &UserPrompt) -> String {
    if !prompt.is_empty() {
        return clip(
            &sentences(&prompt.text)
                .take(2)
                .collect::<Vec<_>>()
                .join(" "),
            MAX_SUMMARY_CHARACTERS,
        )
        .into_owned();
    }
    let parts = ServiceRole::ALL.into_iter().filter_map(|role| {
        let of_role = || drafts.iter().filter(|draft| draft.service.role == role);
        let mut frameworks: Vec<_> = of_role()
            .filter_map(|draft| Some(draft.framework.as_ref()?.0.name))
            .collect();
        frameworks.sort_unstable();
        frameworks.dedup();
        let built_on = if frameworks.is_empty() {
            String::new()
        } else {
            format!(" ({})", frameworks.join(", "))
        };
        of_role()
            .next()
            .map(|_| counted(of_role().count(), role.name()) + &built_on)
    });
    let pages: Vec<&str> = drafts
        .iter()
        .filter_map(|draft| Some(draft.page?.file.as_str()))
        .take(MAX_PAGES_NAMED)
        .collect();
    let pages = if pages.is_empty() {
        String::new()
    } else {
        format!(" It serves pages, such as {}.", series(pages, "and"))
    };
    format!("An application with {}.{pages}", series(parts, "and"))
}

fn app_type(drafts: &[ServiceDraft<'_>], prompt: &UserPrompt) -> &'static str {
    let of_role = |role: ServiceRole| {
        drafts
            .iter()
            .filter(move |draft| draft.service.role == role)
    };
    let has = |role: ServiceRole| of_role(role).next().is_some();
    // Beside a frontend, a backend's pages are mostly for its administrators.
    let with_pages = || {
        of_role(if has(ServiceRole::Frontend) {
            ServiceRole::Frontend
        } else {
            ServiceRole::Backend
        })
    };
    match (has(ServiceRole::Frontend), has(ServiceRole::Backend)) {
        _ if with_pages().any(|draft| draft.is_server_rendered(prompt)) => "Full-stack SSR",
        (true, true) if with_pages().all(|draft| draft.is_static_site(prompt)) => {
            "Static site + API"
        }
        (true, true) => "SPA + API",
        (true, false) => "Frontend only",
        (false, true) if with_pages().any(|draft| draft.is_static_site(prompt)) => {
            "Static site + API"
        }
        (false, true) => "API only",
        (false, false) => "Background worker",
    }
}

/// The plan that writes the file. Without `force`, it refuses to replace what a person may have answered.
pub fn write(files: &Files, root: &Path, requirements: &Requirements, force: bool) -> Result<Plan> {
    let path = root.join(FILE);
    let text = serde_json::to_string_pretty(requirements)? + "\n";
    let mut plan = Plan::new(root);
    if !force && let Some(old) = files.read_optional_legacy(&path)? {
        refuse_if_answered(&old)?;
    }
    // The old encoding is not kept: the form reads only plain UTF-8.
    match files.read_bytes(&path) {
        Ok(before) => plan.steps.push(crate::change::Step::Replace {
            path,
            before,
            after: text.into_bytes(),
        }),
        Err(_) => plan.create(path, text),
    }
    Ok(plan)
}

/// What to say after writing, where the file exists and differs in more than its date and layout.
pub fn replacement_warning(
    files: &Files,
    root: &Path,
    requirements: &Requirements,
) -> Option<String> {
    let path = root.join(FILE);
    let undated = |mut value: serde_json::Value| {
        value.as_object_mut()?.remove("generatedAt");
        Some(value)
    };
    let old = serde_json::from_slice(&files.read_bytes(&path).ok()?)
        .ok()
        .and_then(undated);
    (old != serde_json::to_value(requirements).ok().and_then(undated)).then(|| {
        format!(
            "replaced an earlier `{}` with different content",
            paths::display(&path)
        )
    })
}

fn refuse_if_answered(old: &SourceFile) -> Result<()> {
    let shown = paths::display(&old.path);
    let confirmed = match json::parse(&old.text) {
        Ok(root) => {
            let questions = root
                .get("questions")
                .map_or(&[][..], |pair| pair.value.items());
            let is_confirmed = |question: &&Node| {
                question
                    .get("status")
                    .is_some_and(|pair| pair.value.as_str() == Some("confirmed"))
            };
            questions.iter().filter(is_confirmed).count()
        }
        Err(_) if old.text.contains("confirmed") => {
            bail!(
                "`{shown}` is not valid JSON and may hold confirmed answers; see why with `--check`, or pass `--force` to replace it"
            )
        }
        Err(_) => 0,
    };
    if confirmed > 0 {
        bail!(
            "`{shown}` holds {}; pass `--force` to replace it",
            counted(confirmed, "confirmed answer")
        );
    }
    Ok(())
}
