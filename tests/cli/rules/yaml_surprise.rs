use super::helpers::{
    edits::{assert_edit_gives, assert_edit_is_clean},
    examples::wording_of_bad_example,
    first_run::{assert_pedantic, assert_reported, plugin_with},
    tides::TIDES,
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

#[test]
fn a_map_that_was_meant_is_pedantic_unless_a_host_fails() {
    let with_map = |key: &str| {
        let project = plugin_with("Look it up.");
        project.edit(TIDES, "name:", &format!("{key}:\n  node: 20\nname:"));
        project
    };
    assert_pedantic(&with_map("compatibility"), "yaml-surprise");
    assert_reported(&with_map("argument-hint"), "yaml-surprise");
}

#[test]
fn a_comment_in_a_key_that_no_host_reads_is_pedantic() {
    use super::helpers::{first_run, tides::TIDES};
    let project = first_run::plugin_with("Look it up.");
    project.edit(
        TIDES,
        "name:",
        "source: an incident (issue #267, in May)\nname:",
    );
    first_run::assert_pedantic(&project, "yaml-surprise");
    first_run::assert_reported(
        project.edit(TIDES, "source:", "when_to_use:"),
        "yaml-surprise",
    );
}

#[test]
fn the_help_picks_quotes_that_the_value_does_not_hold() {
    let project = crate::support::Project::empty();
    let text =
        "---\nname: logs\ndescription: Reads the #ops channel. Use for \"logs\".\n---\nRead.\n";
    project.write(".claude/skills/logs/SKILL.md", text);
    assert!(
        project
            .run(&["validate"])
            .stdout
            .contains("in single quotes")
    );
}
