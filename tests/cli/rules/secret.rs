use super::helpers::{
    edits::{assert_edit_gives, assert_edit_is_clean},
    examples::wording_of_bad_example,
};
use crate::support::SKILL;

#[test]
fn a_token_is_found_but_a_sample_is_not() {
    assert_edit_gives(
        SKILL,
        "last.",
        "last, as `glpat-n0tReal7Kq2Lm9Zr4Vb8Nc1`.",
        &[("warning secret", 26)],
    );
    assert_edit_is_clean(SKILL, "last.", "last, as `glpat-xxxxxxxxxxxxxxxxxxxxxxx`.");
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("secret"));
}
