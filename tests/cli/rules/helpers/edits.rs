//! One edit to the `valid` fixture, and what `validate` then finds.

use crate::support::Project;

pub const FLAKY_README: &str = "skills/testing/flaky-tests/README.md";
pub const TRIGGERS: &str =
    "- `/diff-summary`\n- summarise this diff\n- describe my change for review";
pub const PURPOSE: &str = "Summarises a diff for its reviewers.";

#[track_caller]
pub fn assert_edit_gives(path: &str, old: &str, new: &str, expected: &[(&str, usize)]) {
    let expected: Vec<_> = expected
        .iter()
        .map(|(finding, line)| format!("{finding} {path}:{line}"))
        .collect();
    assert_eq!(
        Project::valid().edit(path, old, new).findings(&[]),
        expected,
        "{old:?} as {new:?}"
    );
}

#[track_caller]
pub fn assert_edit_is_clean(path: &str, old: &str, new: &str) {
    assert_edit_gives(path, old, new, &[]);
}
