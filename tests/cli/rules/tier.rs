use super::helpers::{
    edits::{assert_edit_gives, assert_edit_is_clean},
    examples::wording_of_bad_example,
};
use crate::support::SKILL;

#[test]
fn a_tier_must_be_a_known_one() {
    assert_edit_gives(SKILL, "tier: 2", "tier: 5", &[("error V-10", 5)]);
    assert_edit_gives(SKILL, "tier: 2", "tier: [2]", &[("error V-10", 5)]);
    assert_edit_is_clean(SKILL, "tier: 2", "tier: \"2\"");
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("tier"));
}
