use super::helpers::{
    edits::{assert_edit_gives, assert_edit_is_clean},
    examples::wording_of_bad_example,
};
use crate::support::SKILL;

#[test]
fn hidden_text_is_found_but_a_flag_is_not() {
    assert_edit_gives(
        SKILL,
        "last.",
        "last.\u{E0068}\u{E0069}",
        &[("warning hidden-text", 26)],
    );
    assert_edit_is_clean(
        SKILL,
        "last.",
        "last. 🏴\u{E0067}\u{E0062}\u{E0077}\u{E006C}\u{E0073}\u{E007F}",
    );
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("hidden-text"));
}
