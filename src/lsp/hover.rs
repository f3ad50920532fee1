//! A rule's manual, over a finding or over the rule's name.

use serde_json::{Value, json};

use super::{params::AtPosition, position, workspace::Workspace};
use crate::{
    check::{SUPPRESSION_MARKER, find_rule},
    config::CONFIG_FILE,
    report::manual,
    rules::{self, Rule},
    source::{SourceFile, Span},
};

pub fn at(workspace: &Workspace, request: &AtPosition) -> Option<Value> {
    let file = &workspace.documents.get(&request.text_document.uri)?.file;
    let offset = position::offset(file, request.position);
    let findings = workspace
        .findings_in(&file.path)
        .map(|found| (found.rule, found.finding.place.span));
    let under_cursor = findings.filter(|(_, span)| (span.start..=span.end).contains(&offset));
    let mut rules: Vec<&Rule> = Vec::new();
    for rule in rule_named_at(workspace, file, offset)
        .into_iter()
        .chain(under_cursor.map(|(rule, _)| rule))
    {
        if !rules.contains(&rule) {
            rules.push(rule);
        }
    }
    let pages: Vec<String> = rules.into_iter().map(manual::page).collect();
    (!pages.is_empty())
        .then(|| json!({ "contents": { "kind": "markdown", "value": pages.join("\n---\n\n") } }))
}

/// The rule whose name is at `offset`, in the settings or in a suppression.
fn rule_named_at(workspace: &Workspace, file: &SourceFile, offset: usize) -> Option<&'static Rule> {
    let line = file.line_at(offset);
    let (before, after) = (
        file.slice(Span::new(line.start, offset)),
        file.slice(Span::new(offset, line.end)),
    );
    if !file.path.ends_with(CONFIG_FILE) && !before.contains(SUPPRESSION_MARKER) {
        return None;
    }
    let ends_name = |c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_');
    let name = [
        before.rsplit(ends_name).next()?,
        after.split(ends_name).next()?,
    ]
    .concat();
    match workspace.catalog_of(&file.path) {
        Some(catalog) => find_rule(&name, &catalog.config).ok(),
        // The settings have not loaded.
        None => rules::find(&name).ok(),
    }
}
