use super::helpers::{
    edits::{assert_edit_gives, assert_edit_is_clean},
    examples::wording_of_bad_example,
};
use crate::support::SKILL;

#[test]
fn yaml_that_means_something_else_is_a_warning() {
    assert_edit_gives(
        SKILL,
        "the risk is.",
        "the risk is, as in #123.",
        &[("warning yaml-surprise", 3)],
    );
    assert_edit_gives(
        SKILL,
        "tier: 2",
        "tier: 2\nversion: 1.10",
        &[("warning yaml-surprise", 6)],
    );
    assert_edit_gives(
        SKILL,
        "tier: 2",
        "tier: 2\nuser-invocable: \"false\"",
        &[("warning yaml-surprise", 6)],
    );
    assert_edit_is_clean(
        SKILL,
        "the risk is.",
        "the risk is, in C#. # reviewed\nversion: 1.0 # first",
    );
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("yaml-surprise"));
}
