use super::inert;
use crate::{check::Outcome, source::paths};

/// `path:line:column: severity[rule] message`, which editors can jump to.
pub fn render(outcome: &Outcome) -> String {
    let mut text = String::new();
    for diagnostic in &outcome.diagnostics {
        let (finding, severity, rule) = (
            &diagnostic.finding,
            diagnostic.severity.name(),
            diagnostic.rule.id(),
        );
        let (path, at) = (
            paths::display(&finding.place.file.path),
            finding.place.start(),
        );
        text += &inert::line(&format!(
            "{path}:{}:{}: {severity}[{rule}] {}",
            at.line, at.column, finding.message
        ));
        text.push('\n');
    }
    text
}
