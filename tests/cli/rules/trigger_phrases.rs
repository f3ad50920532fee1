use super::helpers::{
    edits::{TRIGGERS, assert_edit_gives, assert_edit_is_clean},
    examples::wording_of_bad_example,
};
use crate::support::README;

#[test]
fn one_short_phrase_is_wanted() {
    let long = "- please go through all of my changes and then describe them";
    assert_edit_gives(README, TRIGGERS, "To be written.", &[("error V-04", 7)]);
    assert_edit_gives(README, TRIGGERS, long, &[("error V-04", 9)]);
    assert_edit_gives(
        README,
        "- summarise this diff",
        long,
        &[("warning V-04", 10)],
    );
    assert_edit_is_clean(
        README,
        "- summarise this diff",
        "- one two three four five six seven eight",
    );
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("trigger-phrases"));
}
