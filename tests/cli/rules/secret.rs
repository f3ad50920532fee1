use super::helpers::{
    edits::{assert_edit_gives, assert_edit_is_clean},
    examples::wording_of_bad_example,
    first_run::{assert_pedantic, assert_reported, plugin_with},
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

#[test]
fn a_private_key_that_is_cut_short_passes_and_one_in_a_test_is_pedantic() {
    let key = |end: &str| {
        let line = "MIIq7Lm2Zx9Rt4Vb8Nc1Kd5Hs3Wf6Yg0Pj7Ua2Eq7Lm2Zx9Rt4Vb8Nc1Kd5Hs3Wf";
        format!(
            "-----BEGIN PRIVATE {0}-----\n{line}{end}\n-----END PRIVATE {0}-----\n",
            "KEY"
        )
    };
    for end in ["...", "\n…", "\n[...]"] {
        assert_eq!(plugin_with(&key(end)).findings(&[]), [""; 0], "{end}");
    }
    assert_reported(&plugin_with(&key("")), "secret");
    let project = plugin_with("Look it up.");
    project.write("skills/tides/scripts/test_sign.py", key(""));
    assert_pedantic(&project, "secret");
    project.write("skills/tides/scripts/sign.py", key(""));
    assert_reported(&project, "secret");
}
