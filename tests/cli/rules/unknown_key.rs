use super::helpers::{
    examples::wording_of_bad_example,
    first_run::{assert_pedantic, assert_reported, plugin_with},
    tides::TIDES,
};
use crate::support::Project;

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("unknown-key"));
}

#[test]
fn only_a_slip_is_reported_on_a_first_run() {
    let with_key = |key: &str| {
        let project = plugin_with("Look it up.");
        project.edit(TIDES, "name: tides", &format!("name: tides\n{key}"));
        project
    };
    assert_reported(&with_key("user_invocable: false"), "unknown-key");
    assert_reported(&with_key("tools: Read"), "unknown-key");
    assert_pedantic(&with_key("author: The harbour office"), "unknown-key");
}

#[test]
fn a_slip_that_repeats_the_default_is_pedantic() {
    let project = plugin_with("Look it up.");
    project.edit(TIDES, "name:", "user_invocable: true\nname:");
    assert_pedantic(&project, "unknown-key");
    project.edit(TIDES, ": true", ": false");
    assert_reported(&project, "unknown-key");
}

#[test]
fn a_misspelt_key_without_a_value_is_pedantic() {
    let project = plugin_with("Look it up.");
    assert_pedantic(project.edit(TIDES, "name:", "modle:\nname:"), "unknown-key");
    assert_reported(project.edit(TIDES, "modle:", "modle: haiku"), "unknown-key");
}

#[test]
fn tools_that_limit_nothing_are_pedantic() {
    use super::helpers::{first_run, tides::TIDES};
    let with = |tools: &str| {
        let project = first_run::plugin_with("Look it up.");
        project.edit(TIDES, "name:", &format!("tools: {tools}\nname:"));
        project
    };
    first_run::assert_reported(&with("Read, Grep, Bash"), "unknown-key");
    first_run::assert_pedantic(&with("Read, Write, Bash"), "unknown-key");
}

#[test]
fn a_slip_with_an_empty_list_is_pedantic() {
    use super::helpers::{first_run, tides::TIDES};
    let project = first_run::plugin_with("Look it up.");
    project.edit(TIDES, "name:", "allowedTools: []\nname:");
    first_run::assert_pedantic(&project, "unknown-key");
    first_run::assert_reported(project.edit(TIDES, "[]", "[Read]"), "unknown-key");
}

#[test]
fn a_key_may_be_that_of_an_unknown_host() {
    use super::helpers::{first_run, hosts::skill};
    let in_folder = |home: &str| {
        let project = crate::support::Project::empty();
        let text = skill("seeds", "description: Sorts seeds.\nuser_invocable: false");
        project.write(&format!("{home}/skills/seeds/SKILL.md"), text);
        project
    };
    first_run::assert_reported(&in_folder(".claude"), "unknown-key");
    first_run::assert_pedantic(&in_folder(".other"), "unknown-key");
}

#[test]
fn an_agents_key_is_not_short_for_a_skills() {
    let with_key = |line: &str| {
        let project = Project::empty();
        let text = format!("---\nname: logs\ndescription: Reads logs.\n{line}\n---\nRead.\n");
        project.write(".claude/skills/logs/SKILL.md", text);
        project
    };
    assert_pedantic(&with_key("mode: subagent"), "unknown-key");
    assert_reported(&with_key("modle: opus"), "unknown-key");
}

#[test]
fn a_key_with_a_value_of_another_shape_is_no_slip() {
    for (line, is_slip) in [
        ("effect: high", true),
        ("effect: {network: none}", false),
        ("agents: [a, b]", false),
        ("allowed_tools: [Read, Grep]", true),
        ("argument_hint: [a, b]", true),
    ] {
        let project = plugin_with("Look.");
        project.edit(TIDES, "description:", &format!("{line}\ndescription:"));
        assert_eq!(
            project.run(&["validate"]).stdout.contains("did you mean"),
            is_slip,
            "{line}"
        );
    }
}
