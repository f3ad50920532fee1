//! Workflow commands, which GitHub Actions shows as annotations.

use super::inert;
use crate::{
    check::{Diagnostic, Outcome},
    config::Severity,
    source::paths,
};

pub fn render(outcome: &Outcome) -> String {
    outcome.diagnostics.iter().map(command).collect()
}

fn command(
    Diagnostic {
        rule,
        severity,
        finding,
        ..
    }: &Diagnostic,
) -> String {
    let level = match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Advice => "notice",
    };
    let (path, start, end) = (
        paths::in_repository(&finding.place.file.path),
        finding.place.start(),
        finding.place.end(),
    );
    // GitHub rejects columns on an annotation of several lines.
    let extent = if start.line == end.line {
        format!("col={},endColumn={}", start.column, end.column)
    } else {
        format!("endLine={}", end.line)
    };
    // The log shows the message alone, and is all there is past the first ten annotations.
    let message = format!(
        "{path}:{}:{}: [{}] {}",
        start.line,
        start.column,
        rule.id(),
        finding.message
    );
    format!(
        "::{level} file={},line={},{extent},title={}::{}%0Ahelp: {}\n",
        property(&path),
        start.line,
        property(rule.id()),
        data(&message),
        data(&finding.help)
    )
}

/// Line breaks are spelt out rather than encoded, because the runner decodes them into its log.
fn data(text: &str) -> String {
    inert::line(text).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
