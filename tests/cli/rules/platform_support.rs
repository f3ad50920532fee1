use super::helpers::{
    edits::{FLAKY_README, assert_edit_gives, assert_edit_is_clean},
    examples::wording_of_bad_example,
};
use crate::support::README;

#[test]
fn it_compares_the_readme_with_platforms() {
    assert_edit_gives(
        README,
        "Azure DevOps | Full",
        "Azure DevOps | Not supported",
        &[("error V-08", 23)],
    );
    assert_edit_gives(
        README,
        "| Azure DevOps | Full |\n",
        "",
        &[("error V-08", 17)],
    );
    let usage = "Type `/diff-summary` on";
    assert_edit_gives(
        README,
        usage,
        "This skill does not support Azure DevOps. Type it on",
        &[("error V-08", 15)],
    );
    assert_edit_is_clean(
        README,
        usage,
        "Drafts are not supported in Azure DevOps. Type it on",
    );
    assert_edit_gives(
        README,
        "None.",
        "Azure DevOps is not supported.",
        &[("error V-08", 32)],
    );
    assert_edit_gives(
        FLAKY_README,
        "| Not supported",
        "| Full support",
        &[("error V-08", 22)],
    );
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("platform-support"));
}
