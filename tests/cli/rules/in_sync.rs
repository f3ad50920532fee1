use super::helpers::{
    edits::{PURPOSE, assert_edit_gives, assert_edit_is_clean},
    examples::wording_of_bad_example,
};
use crate::support::{PROMPT, Project, README, SKILL};

#[test]
fn it_finds_a_purpose_about_something_else() {
    for other in [
        "Bakes sourdough bread with a crisp crust.",
        "Finds out why a test passes only some of the time.",
    ] {
        assert_edit_gives(README, PURPOSE, other, &[("error V-06", 5)]);
        assert_edit_gives(PROMPT, PURPOSE, other, &[("error V-06", 2)]);
    }
}

#[test]
fn it_takes_a_paraphrase_unless_told_to_be_exact() {
    let project = Project::valid();
    project
        .edit(
            README,
            PURPOSE,
            "Gives whoever reviews your change a short account of it.",
        )
        .assert_clean();
    project.write("skillkit.toml", "purpose-sync = \"exact\"");
    assert_eq!(project.findings(&[]), [format!("error V-06 {README}:5")]);
}

#[test]
fn it_finds_another_shortcut_category_or_tier() {
    assert_edit_gives(README, "/diff-summary", "/summary", &[("error V-06", 9)]);
    assert_edit_gives(README, "`/diff-summary`", "it", &[("error V-06", 7)]);
    assert_edit_gives(
        PROMPT,
        "agent: agent",
        "name: summary",
        &[("error V-06", 3)],
    );
    assert_edit_gives(
        PROMPT,
        "Follow",
        "Invoke it with `/summary`. Follow",
        &[("error V-06", 6)],
    );
    assert_edit_is_clean(
        PROMPT,
        "Follow",
        "Run `/clear` first, or invoke `/flaky-tests` instead. Follow",
    );
    assert_edit_gives(
        README,
        "## Purpose",
        "**Category:** testing\n\n## Purpose",
        &[("error V-06", 3)],
    );
    assert_edit_gives(
        README,
        "## Purpose",
        "- Tier: 3\n\n## Purpose",
        &[("error V-06", 3)],
    );
    assert_edit_is_clean(
        README,
        "## Purpose",
        "Category: Review | Tier: 2\n\n## Purpose",
    );
}

#[test]
fn it_finds_drifted_limitations() {
    assert_edit_gives(README, "- Does not run tests.\n", "", &[("error V-06", 25)]);
    assert_edit_gives(
        README,
        "Does not run tests",
        "Runs tests",
        &[("error V-06", 28)],
    );
    assert_edit_gives(README, "50 files", "500 files", &[("error V-06", 27)]);
    assert_edit_gives(
        README,
        "run tests.\n",
        "run tests.\n- Cannot read images.\n",
        &[("error V-06", 29)],
    );
    assert_edit_gives(SKILL, "\n- Does not run tests.", "", &[("error V-06", 28)]);
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("in-sync"));
}
