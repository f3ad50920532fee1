//! Findings as the editor shows them.

use std::{collections::BTreeMap, path::Path};

use serde_json::{Value, json};

use super::{
    position,
    protocol::{Grade, Range},
    root::Root,
    uri,
    workspace::Workspace,
};
use crate::{
    catalog::Crash,
    check::Diagnostic,
    config::{CONFIG_FILE, ConfigError, Severity},
    report::inert,
    source::{Place, paths},
};

/// More than this in one file would stall the editor and help no one.
pub const MAX_PER_FILE: usize = 500;

pub type ByUri = BTreeMap<String, Vec<Value>>;

/// Every file that has something to show.
pub fn all(workspace: &Workspace) -> ByUri {
    let mut by_path: BTreeMap<&Path, Vec<&Diagnostic>> = BTreeMap::new();
    for diagnostic in workspace.findings() {
        by_path
            .entry(&diagnostic.finding.place.file.path)
            .or_default()
            .push(diagnostic);
    }
    let uri_of = |path: &Path| workspace.documents.uri_of(path);
    let mut all: ByUri = by_path
        .into_iter()
        .map(|(path, found)| (uri_of(path), of_file(&found)))
        .collect();
    for root in &workspace.roots {
        if let Some(error) = &root.settings_error {
            all.entry(uri_of(&root.path.join(CONFIG_FILE)))
                .or_default()
                .push(of_settings(error));
        }
    }
    all
}

pub fn convert(diagnostic: &Diagnostic) -> Value {
    let finding = &diagnostic.finding;
    let severity = match diagnostic.severity {
        Severity::Error => Grade::ERROR,
        Severity::Warning => Grade::WARNING,
        Severity::Advice => Grade::HINT,
    };
    let message = format!(
        "{}\nhelp: {}",
        inert::line(&finding.message),
        inert::line(&finding.help)
    );
    let mut converted = plain(range_of(&finding.place), severity, message);
    converted["code"] = diagnostic.rule.id().into();
    if let Some((place, label)) = &finding.related {
        let location = json!({ "uri": uri::from_path(&place.file.path), "range": range_of(place) });
        converted["relatedInformation"] =
            json!([{ "location": location, "message": inert::line(label) }]);
    }
    converted
}

/// What the user should hear of `root` and would not see in the open files.
pub fn notices(root: &Root, workspace: &Workspace) -> Vec<(Grade, String)> {
    let crashed = |Crash { path, during, .. }: &Crash| {
        format!(
            "a bug in skillkit ({during}) left `{}` partly unchecked",
            paths::display(path)
        )
    };
    let mut notices: Vec<_> = root
        .outcome
        .crashes
        .iter()
        .map(|crash| (Grade::ERROR, crashed(crash)))
        .collect();
    if let Some(error) = &root.settings_error
        && workspace
            .documents
            .at(&root.path.join(CONFIG_FILE))
            .is_none()
    {
        let effect = if root.catalog.is_some() {
            "the earlier settings apply"
        } else {
            "no skill is checked"
        };
        notices.push((
            Grade::ERROR,
            format!("{error:#} ({effect} until this is fixed)"),
        ));
    }
    // A skill whose frontmatter is half-typed only seems to have none of the catalog's keys.
    if let Some(catalog) = &root.catalog
        && !root.outcome.diagnostics.is_empty()
        && catalog.may_want_standard()
        && catalog.selected().all(|skill| skill.metadata.is_some())
    {
        let hint = "no skill here uses the catalog's keys; for plain Agent Skills, put `profile = \"standard\"` in skillkit.toml";
        notices.push((Grade::INFORMATION, hint.to_owned()));
    }
    notices
}

fn of_file(found: &[&Diagnostic]) -> Vec<Value> {
    let mut shown: Vec<_> = found
        .iter()
        .take(MAX_PER_FILE)
        .map(|diagnostic| convert(diagnostic))
        .collect();
    if let Some(next) = found.get(MAX_PER_FILE) {
        let message = format!(
            "{MAX_PER_FILE} of {} findings are shown; `skillkit validate` has the rest",
            found.len()
        );
        shown.push(plain(
            range_of(&next.finding.place),
            Grade::INFORMATION,
            message,
        ));
    }
    shown
}

fn of_settings(error: &anyhow::Error) -> Value {
    let (range, message) = match error.downcast_ref::<ConfigError>() {
        Some(error) => (
            position::range(&error.file, error.span.unwrap_or_default()),
            error.message.clone(),
        ),
        None => (Range::default(), format!("{error:#}")),
    };
    plain(range, Grade::ERROR, inert::line(&message).into())
}

fn range_of(place: &Place) -> Range {
    position::range(&place.file, place.span)
}

fn plain(range: Range, severity: Grade, message: String) -> Value {
    json!({ "range": range, "severity": severity, "source": "skillkit", "message": message })
}
