//! SARIF 2.1.0, with all that GitHub code scanning asks for beyond the schema.

use std::{cmp::Reverse, collections::BTreeMap};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{inert, json::pretty};
use crate::{
    check::{Diagnostic, Fingerprint, Hashes, Outcome},
    config::Severity,
    rules::Rule,
    source::{Place, paths},
    text::phrasing::{counted, thousands},
};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// GitHub refuses a whole file that has more.
const MAX_RESULTS: usize = 25_000;

const ENCODED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

pub fn render(outcome: &Outcome) -> String {
    let rules: BTreeMap<&str, &Rule> = outcome
        .diagnostics
        .iter()
        .map(|found| (found.rule.id(), found.rule))
        .collect();
    let mut hashes = Hashes::default();
    let results: Vec<Value> = gravest(outcome)
        .into_iter()
        .map(|found| result(found, &mut hashes))
        .collect();
    let mut log = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "skillkit",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.into_values().map(descriptor).collect::<Vec<_>>(),
            } },
            "invocations": [{ "executionSuccessful": outcome.crashes.is_empty() }],
            "columnKind": "unicodeCodePoints",
        }],
    });
    if let Some(note) = left_out(outcome) {
        log["runs"][0]["invocations"][0]["toolExecutionNotifications"] =
            json!([{ "level": "warning", "message": { "text": note } }]);
    }
    // Moved in, where the macro would copy them.
    log["runs"][0]["results"] = results.into();
    pretty(&log)
}

/// As many findings as there is room for, errors first.
fn gravest(outcome: &Outcome) -> Vec<&Diagnostic> {
    let mut findings: Vec<&Diagnostic> = outcome.diagnostics.iter().collect();
    findings.sort_by_key(|found| Reverse(found.severity));
    findings.truncate(MAX_RESULTS);
    findings
}

/// A sentence on the findings that there is no room for, if there are any.
pub fn left_out(outcome: &Outcome) -> Option<String> {
    let excess = outcome
        .diagnostics
        .len()
        .checked_sub(MAX_RESULTS)
        .filter(|&excess| excess > 0)?;
    let errors = outcome.count(Severity::Error).saturating_sub(MAX_RESULTS);
    Some(format!(
        "Left out {} and {}, since code scanning takes at most {} results; `--format concise` lists all.",
        counted(errors, "error"),
        counted(excess - errors, "warning"),
        thousands(MAX_RESULTS)
    ))
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.id(),
        "name": rule.name,
        "shortDescription": { "text": rule.summary() },
        "fullDescription": { "text": rule.summary() },
        "help": { "text": rule.manual(), "markdown": rule.manual() },
        "defaultConfiguration": { "level": level(rule.severity) },
    })
}

fn result(diagnostic: &Diagnostic, hashes: &mut Hashes) -> Value {
    let Diagnostic {
        rule,
        severity,
        finding,
        ..
    } = diagnostic;
    let path = paths::in_repository(&finding.place.file.path);
    let mut result = json!({
        "ruleId": rule.id(),
        "level": level(*severity),
        "message": { "text": format!("{}\nhelp: {}", literal(&finding.message), literal(&finding.help)) },
        "locations": [{ "physicalLocation": location(&path, &finding.place) }],
        // GitHub reads no other key.
        "partialFingerprints": { "primaryLocationLineHash": hashes.next(Fingerprint::of(diagnostic, path)) },
    });
    if let Some((place, label)) = &finding.related {
        let location = location(&paths::in_repository(&place.file.path), place);
        result["relatedLocations"] = json!([{ "id": 1, "physicalLocation": location, "message": { "text": literal(label) } }]);
    }
    result
}

fn location(path: &str, place: &Place) -> Value {
    let (start, end) = (place.start(), place.end());
    json!({
        "artifactLocation": { "uri": utf8_percent_encode(path, ENCODED_IN_URI).to_string() },
        "region": { "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column },
    })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Advice => "note",
    }
}

/// In a SARIF message, `{0}` is a placeholder and `[text](target)` a link.
fn literal(text: &str) -> String {
    let text = inert::line(text).replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        text.replace('\\', "\\\\")
            .replace('[', "\\[")
            .replace(']', "\\]")
    } else {
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_text_is_no_placeholder_and_no_link() {
        assert_eq!(literal("`{0}` [a]"), "`{{0}}` [a]");
        assert_eq!(literal(r"\[a](b)"), r"\\\[a\](b)");
    }
}
