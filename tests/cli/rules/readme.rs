use super::helpers::{edits::assert_edit_gives, examples::wording_of_bad_example};
use crate::support::README;

#[test]
fn the_section_of_trigger_phrases_must_be_there() {
    assert_edit_gives(
        README,
        "## Trigger phrases",
        "## Notes",
        &[("error V-02", 1)],
    );
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("readme"));
}

#[test]
fn only_the_first_of_equal_copies_needs_one() {
    let project = crate::support::Project::valid();
    let definition = project.read(crate::support::SKILL);
    project
        .write("skillkit.toml", "profile = \"catalog\"\n")
        .remove("skills/review");
    for host in [".agents", ".claude"] {
        project.write(&format!("{host}/skills/diff-summary/SKILL.md"), &definition);
    }
    let findings = project.findings(&[]);
    assert_eq!(
        findings
            .iter()
            .filter(|found| found.contains("V-02"))
            .count(),
        1,
        "{findings:?}"
    );
}
