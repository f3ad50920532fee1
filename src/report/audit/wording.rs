//! Sentences that the renderings share. All are plain text, not yet escaped.

use crate::{
    audit::{Audit, RuleVerdict, Task},
    catalog::Overlap,
    check::Diagnostic,
    config::Severity,
    report,
    source::{Place, paths},
    text::phrasing::{counted, series, thousands},
};

pub const FACTS_TITLE: &str = "Also noted";
pub const FACTS_NOTE: &str = "These are worth knowing, and call for no change.";

/// What the audit left out: the rules that could not run, and the findings that were silenced.
pub fn omissions(audit: &Audit<'_>) -> Vec<String> {
    let skipped = audit.skipped.iter().map(ToString::to_string);
    skipped.chain(report::silenced(&audit.outcome)).collect()
}

pub const WORST_FIRST: [Severity; 3] = [Severity::Error, Severity::Warning, Severity::Advice];

/// "38 skills, 36 valid: 2 errors and 5 pieces of advice."
pub fn headline(audit: &Audit<'_>) -> String {
    let found = amounts(|severity| audit.outcome.count(severity));
    let found = if found.is_empty() {
        "nothing to do".to_owned()
    } else {
        series(found, "and")
    };
    format!(
        "{}, {} valid: {found}.",
        counted(audit.rows.len(), "skill"),
        thousands(audit.valid_skills())
    )
}

/// "2 errors" and so on, for each severity that `count` finds any of.
fn amounts(count: impl Fn(Severity) -> usize) -> Vec<String> {
    let counts = WORST_FIRST.map(|severity| (count(severity), severity));
    let found = counts.into_iter().filter(|&(count, _)| count > 0);
    found
        .map(|(count, severity)| amount(count, severity))
        .collect()
}

pub fn amount(count: usize, severity: Severity) -> String {
    match severity {
        Severity::Advice => format!("{} of advice", counted(count, "piece")),
        _ => counted(count, severity.name()),
    }
}

/// "5 findings in 3 skills", or "5 findings, naming 80 skills" when some are not in a skill.
/// Findings of several severities are counted apart: "1 error and 4 warnings in 3 skills".
pub fn extent(task: &Task, audit: &Audit<'_>) -> String {
    let findings = match amounts(|severity| audit.count(&task.findings, severity)) {
        several if several.len() > 1 => series(several, "and"),
        _ => counted(task.findings.len(), "finding"),
    };
    let is_in_skills = task
        .findings
        .iter()
        .all(|&at| audit.outcome.diagnostics[at].skill.is_some());
    match task.skills.len() {
        0 => findings,
        skills if is_in_skills => format!("{findings} in {}", counted(skills, "skill")),
        skills => format!("{findings}, naming {}", counted(skills, "skill")),
    }
}

/// How much of the task `validate --fix` does, if any.
pub fn fixed_share(task: &Task) -> Option<String> {
    match task.fixable {
        0 => None,
        all if all == task.findings.len() => Some("all".to_owned()),
        some => Some(format!(
            "{} of {}",
            thousands(some),
            thousands(task.findings.len())
        )),
    }
}

/// `path:line`, or nothing for a finding about the whole catalog.
pub fn location(diagnostic: &Diagnostic, audit: &Audit<'_>) -> Option<String> {
    let place = &diagnostic.finding.place;
    (place.file.path != audit.catalog.root()).then(|| file_and_line(place))
}

pub fn file_and_line(place: &Place) -> String {
    format!(
        "{}:{}",
        paths::display(&place.file.path),
        place.start().line
    )
}

/// What the two skills have in common, in a few words.
pub fn shared(overlap: &Overlap) -> String {
    match overlap.phrases.as_slice() {
        [] => overlap.words.join(", "),
        phrases => phrases
            .iter()
            .map(|phrase| format!("“{phrase}”"))
            .collect::<Vec<_>>()
            .join(", "),
    }
}

/// A verdict's sign and its meaning.
pub fn verdict(verdict: RuleVerdict) -> (&'static str, &'static str) {
    match verdict {
        RuleVerdict::Pass => ("✓", "passed"),
        RuleVerdict::Warn => ("!", "warning"),
        RuleVerdict::Fail => ("✗", "failed"),
        RuleVerdict::Unchecked => ("–", "not checked"),
    }
}

pub fn legend() -> String {
    let all = [
        RuleVerdict::Pass,
        RuleVerdict::Warn,
        RuleVerdict::Fail,
        RuleVerdict::Unchecked,
    ]
    .map(verdict);
    all.map(|(sign, meaning)| format!("{sign} {meaning}"))
        .join(", ")
}

/// A message's pieces, each with whether it stood in backticks. An unpaired backtick is text.
pub fn pieces(message: &str) -> Vec<(&str, bool)> {
    if message.matches('`').count() % 2 == 1 {
        return vec![(message, false)];
    }
    message
        .split('`')
        .zip([false, true].into_iter().cycle())
        .filter(|(piece, _)| !piece.is_empty())
        .collect()
}
