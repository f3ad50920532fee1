use serde_json::{Value, json};

use super::features;
use crate::{report, source::paths, workflows::conflicts::Analysis};

/// `found` are the statements on the subject that was asked about, if one was.
pub fn json(analysis: &Analysis, found: Option<&[usize]>) -> String {
    let conflicts = analysis.conflicts.iter().map(|conflict| {
        let clash = &conflict.clash;
        json!({
            "type": conflict.kind.name(), "severity": conflict.severity.name(),
            "potential": clash.doubt.is_some(), "reason": clash.doubt,
            "subject": clash.subject, "description": conflict.description, "differences": clash.differences,
            "features": features(analysis, &clash.sources), "sources": sources(analysis, &clash.sources),
            "recommendation": conflict.recommendation,
        })
    });
    let duplicates = analysis.duplicates.iter().map(|group| {
        json!({
            "scope": group.scope, "exact": group.is_exact, "canonical": analysis.statements[group.sources[0]].text,
            "sources": sources(analysis, &group.sources), "recommendation": group.recommendation,
        })
    });
    let mut body = json!({
        "summary": {
            "specs": analysis.spec_count, "statements": analysis.statements.len(),
            "conflicts": analysis.conflicts.len(), "duplicates": analysis.duplicates.len(),
            "potential": analysis.conflicts.iter().filter(|conflict| conflict.clash.doubt.is_some()).count(),
        },
        "decisions": Value::from_iter(analysis.decision_files.iter().map(|path| paths::display(path))),
        "conflicts": Value::from_iter(conflicts), "duplicates": Value::from_iter(duplicates),
        "warnings": analysis.warnings,
    });
    match found {
        Some(found) => body["statements"] = sources(analysis, found),
        None => body["subjects"] = json!(analysis.subjects),
    }
    report::json::render(&body)
}

fn sources(analysis: &Analysis, positions: &[usize]) -> Value {
    Value::from_iter(positions.iter().map(|&at| &analysis.statements[at]).map(|statement| {
        let (line, end_line) = statement.lines();
        json!({
            "path": paths::display(statement.path()), "line": line, "end_line": end_line,
            "feature": statement.feature, "section": statement.section.name(), "id": statement.id,
            "priority": statement.priority.map(|priority| format!("P{priority}")),
            "context": statement.context(), "text": statement.text,
        })
    }))
}
