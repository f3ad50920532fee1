use super::helpers::{
    edits::{FLAKY_README, assert_edit_gives},
    examples::wording_of_bad_example,
};
use crate::support::{Project, README};

const FLAKY: &str = "skills/testing/flaky-tests/SKILL.md";
const AZURE: &str = "- Azure DevOps is not supported, since the skill needs an editor; paste the output into VS Code.";

#[test]
fn it_wants_a_gap_named_in_both_places() {
    assert_eq!(
        Project::valid()
            .edit(FLAKY_README, AZURE, "None.")
            .findings(&[]),
        [format!("error V-05 {FLAKY}:7")]
    );
    assert_eq!(
        Project::valid()
            .edit(FLAKY, &format!("  {AZURE}\n"), "")
            .findings(&[]),
        [format!("error V-05 {FLAKY}:7")]
    );
    assert_edit_gives(
        README,
        "Azure DevOps | Full",
        "Azure DevOps | Partial",
        &[("error V-05", 23)],
    );
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("platform-limitations"));
}
