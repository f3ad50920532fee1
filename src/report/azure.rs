//! Logging commands, which Azure Pipelines shows as a run's errors and warnings.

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
    let level = if *severity == Severity::Error {
        "error"
    } else {
        "warning"
    };
    let at = finding.place.start();
    format!(
        "##vso[task.logissue type={level};sourcepath={};linenumber={};columnnumber={};code={};]{}%0Ahelp: {}\n",
        property(&paths::in_repository(&finding.place.file.path)),
        at.line,
        at.column,
        property(rule.id()),
        data(&finding.message),
        data(&finding.help)
    )
}

/// Line breaks are spelt out rather than encoded, because the agent decodes them into its log.
fn data(text: &str) -> String {
    inert::line(text).replace('%', "%AZP25")
}

fn property(text: &str) -> String {
    data(text).replace(';', "%3B").replace(']', "%5D")
}
