//! What holds for all advice rules. Each has its own tests in `rules/`.

use crate::rules::helpers::advice::{assert_only, assert_quiet, messages, plain};
use crate::support::{Project, README, repository};

#[test]
fn healthy_catalogs_get_no_advice() {
    assert_eq!(Project::valid().commit().findings_of("audit", &[]), [""; 0]);
    // What git says of our own skills depends on how the repository was cloned.
    let mut own = Project::empty().findings_of("audit", &[repository().to_str().unwrap()]);
    own.retain(|finding| finding.starts_with("advice") && !finding.contains("stale-readme"));
    assert_eq!(own, [""; 0]);
}

#[test]
fn advice_is_configured_like_any_rule() {
    let project = Project::valid();
    project.edit(README, "## Usage", "## Notes");
    assert_only(&project, "missing-examples", "no usage or examples");
    project.write("skillkit.toml", "[rules]\nmissing-examples = \"error\"\n");
    assert_eq!(
        project.findings(&[]),
        [format!("error missing-examples {README}:1")]
    );
    assert_quiet(
        project.edit("skillkit.toml", "error", "off"),
        "missing-examples",
    );
}

#[test]
fn templates_and_test_data_get_no_advice_unless_they_are_named() {
    let project = plain([("kites", "Flies kites. Use when it is windy.")]);
    for folder in ["templates/starter", "tests/fixtures/one", "vendor/theirs"] {
        let name = folder.rsplit('/').next().unwrap();
        project.write(
            &format!("{folder}/SKILL.md"),
            format!("---\nname: {name}\ndescription: Helps.\n---\n"),
        );
    }
    assert_quiet(&project, "weak-trigger");
    assert!(!messages(&project, "weak-trigger", &["tests/fixtures/one"]).is_empty());
}
