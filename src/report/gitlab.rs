//! GitLab's Code Quality report.

use serde_json::{Value, json};

use super::{inert, json::pretty};
use crate::{
    check::{Diagnostic, Fingerprint, Hashes, Outcome},
    config::Severity,
    source::paths,
};

pub fn render(outcome: &Outcome) -> String {
    let mut hashes = Hashes::default();
    pretty(
        &outcome
            .diagnostics
            .iter()
            .map(|diagnostic| entry(diagnostic, &mut hashes))
            .collect::<Vec<_>>(),
    )
}

fn entry(diagnostic: &Diagnostic, hashes: &mut Hashes) -> Value {
    let Diagnostic {
        rule,
        severity,
        finding,
        ..
    } = diagnostic;
    let path = paths::in_repository(&finding.place.file.path);
    json!({
        "check_name": rule.id(),
        "description": inert::line(&format!("{}; help: {}", finding.message, finding.help)),
        "severity": match severity {
            Severity::Error => "major",
            Severity::Warning => "minor",
            Severity::Advice => "info",
        },
        "location": { "path": path, "lines": { "begin": finding.place.start().line } },
        "fingerprint": hashes.next(Fingerprint::of(diagnostic, path)),
    })
}
