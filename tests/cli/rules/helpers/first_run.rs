//! Projects for which nobody has chosen a profile, and the findings that are only advice there.

use super::{plugins::MANIFEST, tides::with_body};
use crate::support::Project;

/// A plugin without settings, whose skill `tides` has this body.
pub fn plugin_with(body: &str) -> Project {
    let project = with_body(body);
    project
        .remove("skillkit.toml")
        .write(MANIFEST, r#"{"name": "coast"}"#);
    project
}

fn is_found(project: &Project, rule: &str, arguments: &[&str]) -> bool {
    let findings = project.findings(arguments);
    findings
        .iter()
        .any(|found| found.split(' ').nth(1) == Some(rule))
}

#[track_caller]
pub fn assert_reported(project: &Project, rule: &str) {
    assert!(is_found(project, rule, &[]), "{:?}", project.findings(&[]));
}

/// Asserts that `rule` finds something only once a profile is chosen.
#[track_caller]
pub fn assert_pedantic(project: &Project, rule: &str) {
    assert!(!is_found(project, rule, &[]), "{:?}", project.findings(&[]));
    assert!(is_found(project, rule, &["--profile", "standard"]));
}
