//! Quick fixes: the fixes of `validate --fix`, and `sync`, for the editor to apply.

use std::{collections::BTreeMap, path::Path};

use serde_json::{Value, json};

use super::{
    diagnostics,
    params::ActionsFor,
    position,
    protocol::{Range, TextEdit},
    uri,
    workspace::Workspace,
};
use crate::{
    author,
    check::Diagnostic,
    report::inert,
    rules::{Change, Fix, RuleId},
    source::Files,
};

pub const KIND: &str = "quickfix";

/// The fixes for the findings that touch the range's lines. `abilities` is the client's `workspaceEdit` capability.
pub fn offer(workspace: &Workspace, request: &ActionsFor, abilities: &Value) -> Vec<Value> {
    let is_wanted = request
        .context
        .only
        .as_ref()
        .is_none_or(|kinds| kinds.iter().any(|kind| kind == KIND));
    let Some(document) = workspace
        .documents
        .get(&request.text_document.uri)
        .filter(|_| is_wanted)
    else {
        return Vec::new();
    };
    let touches = |diagnostic: &&Diagnostic| {
        let place = &diagnostic.finding.place;
        let line = |offset| place.file.line_of(offset) as u32 - 1;
        line(place.span.start) <= request.range.end.line
            && request.range.start.line <= line(place.span.end)
    };
    let action = |diagnostic: &Diagnostic, fix: &Fix| {
        Some(json!({
            "title": inert::line(&fix.title),
            "kind": KIND,
            "diagnostics": [diagnostics::convert(diagnostic)],
            "isPreferred": fix.is_safe,
            "edit": workspace_edit(workspace, fix, abilities)?,
        }))
    };
    let touched: Vec<&Diagnostic> = workspace
        .findings_in(&document.file.path)
        .take(diagnostics::MAX_PER_FILE)
        .filter(touches)
        .collect();
    // It asks git, so it is worked out only here, and not with every check.
    let sync = touched
        .iter()
        .find(|found| found.rule.is(RuleId::InSync))
        .and_then(|found| {
            let catalog = workspace.catalog_of(&document.file.path)?;
            action(
                found,
                &author::sync_fix(catalog, catalog.skill_in(found.skill.as_ref()?.folder())?)?,
            )
        });
    sync.into_iter()
        .chain(
            touched
                .iter()
                .filter_map(|found| action(found, found.finding.fix.as_ref()?)),
        )
        .collect()
}

/// `None` when the editor cannot do all of `fix`, or the disk has moved on.
fn workspace_edit(workspace: &Workspace, fix: &Fix, abilities: &Value) -> Option<Value> {
    let uri_of = |path: &Path| workspace.documents.uri_of(path);
    let mut edits: BTreeMap<&Path, Vec<TextEdit>> = BTreeMap::new();
    let (mut creations, mut renames) = (Vec::new(), Vec::new());
    for change in &fix.changes {
        match change {
            Change::Edit { path, edit } => {
                let file = workspace.as_checked(path)?;
                edits.entry(path).or_default().push(TextEdit {
                    range: position::range(file, edit.span),
                    new_text: edit.text_for(file),
                });
            }
            // Some editors overwrite without asking, and the file may have appeared since the check.
            Change::Create { path, .. } | Change::Rename { to: path, .. }
                if Files::default().entry(path).is_some() =>
            {
                return None;
            }
            Change::Create { path, text } => {
                creations.push(json!({ "kind": "create", "uri": uri_of(path) }));
                edits.entry(path).or_default().push(TextEdit {
                    range: Range::default(),
                    new_text: text.clone(),
                });
            }
            Change::Rename { from, to } => {
                renames.push(json!({ "kind": "rename", "oldUri": uri_of(from), "newUri": uri::from_path(to) }));
            }
            // The protocol has no way to change a file's encoding, line ends or mode.
            Change::ToUtf8 { .. } | Change::ToLf { .. } | Change::MakeExecutable { .. } => {
                return None;
            }
            // A file is deleted only where the change can be previewed.
            Change::Remove { .. } => return None,
            // Its links are found only when the fix is made.
            Change::RenameFolder { .. } => return None,
        }
    }
    if creations.is_empty() && renames.is_empty() {
        let changes: BTreeMap<String, _> = edits
            .into_iter()
            .map(|(path, edits)| (uri_of(path), edits))
            .collect();
        return Some(json!({ "changes": changes }));
    }
    let operations = abilities["resourceOperations"].as_array()?;
    if !creations
        .iter()
        .chain(&renames)
        .all(|step| operations.contains(&step["kind"]))
    {
        return None;
    }
    let edits = edits.into_iter().map(|(path, edits)| {
        let version = workspace
            .documents
            .at(path)
            .and_then(|document| document.version);
        json!({ "textDocument": { "uri": uri_of(path), "version": version }, "edits": edits })
    });
    // Renames come last, because the edits name their files as they are now.
    Some(
        json!({ "documentChanges": creations.into_iter().chain(edits).chain(renames).collect::<Vec<_>>() }),
    )
}
