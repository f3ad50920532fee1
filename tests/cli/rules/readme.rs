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
