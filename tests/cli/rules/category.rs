use super::helpers::{edits::assert_edit_gives, examples::wording_of_bad_example};
use crate::support::SKILL;

#[test]
fn a_category_must_be_a_known_one() {
    assert_edit_gives(
        SKILL,
        "category: review",
        "category: reviews",
        &[("error V-09", 4)],
    );
    assert_edit_gives(SKILL, "category: review\n", "", &[("error V-09", 1)]);
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("category"));
}
