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

use std::{collections::BTreeSet, path::Path};

use anyhow::{Result, bail, ensure};

use drafts::{ServiceDraft, has_role};
pub use form::{AnswerStatus, FILE, Mode, Question, Requirements};
use form::{SCHEMA_VERSION, Signals};
use prompt::UserPrompt;

use crate::{
    change::Plan,
    source::{Files, SourceFile, paths},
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
        let is_empty = workspace.warnings.is_empty();
        let readable = if is_empty { "" } else { "readable " };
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
    let stores = stores::data_stores(workspace, &prompt, &drafts);
    questions.push(Question::data_stores(stores));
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
    let has_code = workspace
        .detected_files
        .iter()
        .any(|file| file != PLAN_FILE)
        || !workspace.warnings.is_empty();
    let decision = if has_code { Mode::Augment } else { Mode::New };
    let decision_reason = match series(test_runners, "and") {
        _ if !has_code => "The workspace has no application code yet.".to_owned(),
        runners if runners.is_empty() => "The workspace already holds a project.".to_owned(),
        runners => format!("The workspace already holds a project, tested with {runners}."),
    };
    Signals {
        decision,
        decision_reason,
        detected_files: workspace.detected_files.clone(),
    }
}

fn summary(drafts: &[ServiceDraft<'_>], prompt: &UserPrompt) -> String {
    if !prompt.is_empty() {
        let opening: Vec<&str> = sentences(&prompt.text).take(2).collect();
        return clip(&opening.join(" "), MAX_SUMMARY_CHARACTERS).into_owned();
    }
    let mut parts = Vec::new();
    for role in ServiceRole::ALL
        .into_iter()
        .filter(|&role| has_role(drafts, role))
    {
        let of_role = drafts.iter().filter(|draft| draft.service.role == role);
        let mut part = counted(of_role.clone().count(), role.name());
        let frameworks = of_role.filter_map(|draft| draft.framework.as_ref());
        let names: BTreeSet<&str> = frameworks.map(|(known, _)| known.name).collect();
        if !names.is_empty() {
            part += &format!(" ({})", Vec::from_iter(names).join(", "));
        }
        parts.push(part);
    }
    let mut summary = format!("An application with {}.", series(parts, "and"));
    let pages = drafts.iter().filter_map(|draft| draft.page);
    let pages = series(pages.map(|page| &page.file).take(MAX_PAGES_NAMED), "and");
    if !pages.is_empty() {
        summary += &format!(" It serves pages, such as {pages}.");
    }
    summary
}

fn app_type(drafts: &[ServiceDraft<'_>], prompt: &UserPrompt) -> &'static str {
    let has_frontend = has_role(drafts, ServiceRole::Frontend);
    // Beside a frontend, a backend's pages are mostly for its administrators.
    let mut with_pages = drafts
        .iter()
        .filter(|draft| !has_frontend || draft.service.role == ServiceRole::Frontend);
    if with_pages
        .clone()
        .any(|draft| draft.is_server_rendered(prompt))
    {
        return "Full-stack SSR";
    }
    let is_static = |draft: &ServiceDraft<'_>| draft.is_static_site(prompt);
    match (has_frontend, has_role(drafts, ServiceRole::Backend)) {
        (true, true) if with_pages.all(is_static) => "Static site + API",
        (true, true) => "SPA + API",
        (true, false) => "Frontend only",
        (false, true) if with_pages.any(is_static) => "Static site + API",
        (false, true) => "API only",
        (false, false) => "Background worker",
    }
}

/// The plan that writes the file. Without `force`, it refuses to replace what a person may have answered,
/// and backs up a file with other content. The warning says where.
pub fn write(
    files: &Files,
    root: &Path,
    requirements: &Requirements,
    force: bool,
) -> Result<(Plan, Option<String>)> {
    let path = root.join(FILE);
    let text = serde_json::to_string_pretty(requirements)? + "\n";
    let mut plan = Plan::new(root);
    match files.read(&path) {
        _ if force => {}
        Ok(old) => refuse_if_answered(&old)?,
        Err(crate::source::ReadError::Missing) => {}
        Err(error) => anyhow::bail!(
            "`{}` {error}; {}, or pass `--force` to replace it",
            paths::display(&path),
            error.help()
        ),
    }
    let Ok(before) = files.read_bytes(&path) else {
        plan.create(path, text);
        return Ok((plan, None));
    };
    let mut warning = None;
    if !force && differs(&before, requirements) {
        let backup = plan.back_up(files, &path, before.clone());
        warning = Some(format!(
            "replaced an earlier `{}` with different content, and kept it as `{}`",
            paths::display(&path),
            paths::name(&backup)
        ));
    }
    // The old encoding is not kept: the form reads only plain UTF-8.
    plan.steps.push(crate::change::Step::Replace {
        path,
        before,
        after: text.into_bytes(),
    });
    Ok((plan, warning))
}

/// Whether the file `old` differs from `requirements` in more than its date and layout.
fn differs(old: &[u8], requirements: &Requirements) -> bool {
    let undated = |mut value: serde_json::Value| {
        value.as_object_mut()?.remove("generatedAt");
        Some(value)
    };
    let old = serde_json::from_slice(old).ok().and_then(undated);
    old != serde_json::to_value(requirements).ok().and_then(undated)
}

fn refuse_if_answered(old: &SourceFile) -> Result<()> {
    let shown = paths::display(&old.path);
    let Ok(root) = serde_json::from_str::<serde_json::Value>(&old.text) else {
        ensure!(
            !old.text.contains("confirmed"),
            "`{shown}` is not valid JSON and may hold confirmed answers; see why with `--check`, or pass `--force` to replace it"
        );
        return Ok(());
    };
    let questions = root["questions"].as_array().into_iter().flatten();
    let confirmed = questions
        .filter(|question| question["status"] == "confirmed")
        .count();
    let answers = counted(confirmed, "confirmed answer");
    ensure!(
        confirmed == 0,
        "`{shown}` holds {answers}; pass `--force` to replace it"
    );
    Ok(())
}
