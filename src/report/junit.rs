//! JUnit XML: a test case for each finding, and a passing one for each skill that has none.

use rustc_hash::{FxHashMap, FxHashSet};

use super::inert;
use crate::{
    catalog::SkillId,
    check::{Diagnostic, Outcome},
    source::paths,
};

pub fn render(outcome: &Outcome) -> String {
    let mut repeats: FxHashMap<String, usize> = FxHashMap::default();
    let of_findings = outcome
        .diagnostics
        .iter()
        .map(|found| of_finding(found, outcome.is_failed_by(found), &mut repeats));
    let faulted: FxHashSet<&SkillId> = outcome
        .diagnostics
        .iter()
        .flat_map(Diagnostic::skills)
        .collect();
    let clean = outcome
        .skills
        .iter()
        .filter(|skill| !faulted.contains(skill));
    let of_clean = clean.map(|skill| {
        format!(
            "{}/>\n",
            opening(&paths::in_repository(skill.folder()), &skill.name())
        )
    });
    let cases: Vec<String> = of_findings.chain(of_clean).collect();

    let (tests, failures) = (
        cases.len(),
        outcome
            .diagnostics
            .iter()
            .filter(|found| outcome.is_failed_by(found))
            .count(),
    );
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="skillkit" tests="{tests}" skipped="0" failures="{failures}" errors="0">
    <testsuite name="skillkit" tests="{tests}" skipped="0" errors="0" failures="{failures}">
{}    </testsuite>
</testsuites>
"#,
        cases.concat()
    )
}

fn of_finding(
    diagnostic: &Diagnostic,
    is_failure: bool,
    repeats: &mut FxHashMap<String, usize>,
) -> String {
    let Diagnostic {
        rule,
        severity,
        skill,
        finding,
    } = diagnostic;
    let (path, at) = (
        paths::in_repository(&finding.place.file.path),
        finding.place.start(),
    );
    let mut name = format!(
        "{path}:{}:{}: {}[{}]",
        at.line,
        at.column,
        severity.name(),
        rule.id()
    );
    let text = format!(
        "{}\nhelp: {}",
        escape(&format!("{name} {}", finding.message)),
        escape(&finding.help)
    );
    // GitLab drops a case whose name it has seen.
    let count = repeats
        .entry(name.clone())
        .and_modify(|count| *count += 1)
        .or_insert(1);
    if *count > 1 {
        name += &format!(" ({count})");
    }
    let result = if is_failure {
        // Azure shows the attribute, and GitLab the text.
        format!(
            r#"<failure message="{}" type="{}">{text}</failure>"#,
            escape(&finding.message),
            rule.id()
        )
    } else {
        format!("<system-out>{text}</system-out>")
    };
    let opening = opening(
        &name,
        &skill.as_ref().map_or("catalog".into(), SkillId::name),
    );
    format!(
        "{opening} file=\"{}\">\n            {result}\n        </testcase>\n",
        escape(&path)
    )
}

fn opening(name: &str, class: &str) -> String {
    format!(
        r#"        <testcase name="{}" classname="{}" time="0.000""#,
        escape(name),
        escape(class)
    )
}

fn escape(text: &str) -> String {
    let entities = [
        ('&', "&amp;"),
        ('<', "&lt;"),
        ('>', "&gt;"),
        ('"', "&quot;"),
        ('\'', "&apos;"),
    ];
    entities
        .into_iter()
        .fold(inert::line(text).into_owned(), |text, (mark, entity)| {
            text.replace(mark, entity)
        })
}
