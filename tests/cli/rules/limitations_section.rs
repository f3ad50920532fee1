use super::helpers::examples::wording_of_bad_example;
use crate::support::{Project, SKILL};

#[test]
fn the_body_needs_the_section_though_the_frontmatter_has_the_list() {
    let project = Project::valid();
    let text = project.read(SKILL);
    project.write(SKILL, &text[..text.rfind("\n## ").unwrap()]);
    let findings = project.findings(&[]);
    assert!(
        findings.len() == 1
            && findings[0].starts_with(&format!("warning limitations-section {SKILL}")),
        "{findings:?}"
    );
    let as_standard = project.findings(&["--profile", "standard"]).concat();
    assert!(!as_standard.contains("limitations-section"));
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("limitations-section"));
}
