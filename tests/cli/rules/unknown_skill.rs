use super::helpers::{
    examples::wording_of_bad_example,
    first_run::{assert_pedantic, assert_reported, plugin_with},
    tides::{assert_each_gives, assert_each_is_clean, with_body},
    wording::wording,
};

#[test]
fn a_skill_that_is_handed_to_or_related_must_exist() {
    let bodies = [
        ("Use the `currents` skill next.", 6),
        (
            "## Related Skills\n\n- `@moon-phases` - the moon\n- **sea-winds**: the `--wind` flag",
            9,
        ),
        (
            "## Related skills\n\nWorks well with: `moon-phases`, `sea-winds`",
            8,
        ),
        ("**Related skills:** `sea-winds`", 6),
        (
            "## Related skills\n\n1. `moon-phases`\n2. `sea-winds` - the wind",
            9,
        ),
        ("Use skill `currents` next.", 6),
        ("When done, hand off to `currents`.", 6),
    ];
    assert_each_gives("unknown-skill", &bodies);
    assert_each_is_clean(&[
        "Use the `moon-phases` skill, or the `code-review` skill.",
        "Use the `currents` skill if it is installed.",
        "Hand off to `moon-phases`, then hand off to `skill-creator`. Back off to `slow-mode`.",
        "Use the domain-specific skill. This skill **never** writes.",
        "## Related skills (separate installs)\n\n- `sea-winds`",
        "```markdown\n## Related Skills\n- `sea-winds`\n```",
    ]);
}

#[test]
fn a_list_of_related_skills_is_read_in_any_of_markdowns_forms() {
    let bodies = [
        ("Related skills\n--------------\n\n- `sea-winds`", 9),
        ("## Related skills\n\n  - `sea-winds`", 8),
        ("## Related skills\n\n-\t`sea-winds`", 8),
        ("## Related skills\r\n\r\n* sea-winds: the wind\r\n", 8),
        ("**Related skills**\n\n+ `sea-winds`", 8),
        (
            "## Related skills\n\n| Skill | For |\n|---|---|\n| `sea-winds` | wind |",
            10,
        ),
        ("Use the\n`sea-winds` skill.", 7),
    ];
    assert_each_gives("unknown-skill", &bodies);
    assert_each_is_clean(&["## Related skills\n\n- `moon-phases`\n  - `full-moon` is its mode"]);
}

#[test]
fn the_finding_suggests_the_nearest() {
    let project = with_body("Use the `moon-phase` skill, then see the `currents` skill.");
    insta::assert_snapshot!(wording(&project, "unknown-skill"));
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("unknown-skill"));
}

#[test]
fn a_skill_answers_to_a_declared_name_with_colons() {
    for (call, count) in [("sea:winds", 0), ("sea:deep:currents", 0), ("sea:ice", 1)] {
        let project = with_body(&format!("Then run `/{call}`."));
        project.write(".claude-plugin/plugin.json", r#"{"name": "sea"}"#);
        for (folder, name) in [("gales", "sea:winds"), ("drift", "sea:deep:currents")] {
            project.write(
                &format!("skills/{folder}/SKILL.md"),
                format!("---\nname: {name}\ndescription: Looks up {folder}.\n---\nLook.\n"),
            );
        }
        let mut findings = project.findings(&[]);
        findings.retain(|found| found.contains("unknown-skill"));
        assert_eq!(findings.len(), count, "{call}");
    }
}

#[test]
fn a_stressed_word_a_page_of_the_skill_and_a_commands_short_name_are_known() {
    assert_each_is_clean(&["Use **this** skill for tides. It applies to **any** skill."]);
    let project = with_body("Use the `currents` skill. Then use the `forecast` skill.");
    assert_eq!(project.findings(&[]).len(), 2);
    project
        .write("skills/tides/parts/currents.md", "# Currents\n")
        .write(".claude/commands/coast.forecast.md", "Forecast it.\n");
    assert_eq!(project.findings(&[]), [""; 0]);
}

#[test]
fn a_name_that_nothing_ties_to_the_catalog_is_pedantic() {
    for body in [
        "Use the `web-access` skill.",
        "## Related skills\n\n- `moon-landing`",
    ] {
        assert_pedantic(&plugin_with(body), "unknown-skill");
    }
    for name in ["moon-phase", "moon-landing", "coast:harbours"] {
        assert_reported(
            &plugin_with(&format!("Use the `{name}` skill.")),
            "unknown-skill",
        );
    }
}

#[test]
fn an_old_name_in_a_table_of_old_and_new_is_pedantic() {
    let with = |new: &str| {
        plugin_with(&format!(
            "| Old | New |\n|---|---|\n| `/coast:ebb` | {new} |"
        ))
    };
    assert_reported(&with("Tells the ebb"), "unknown-skill");
    assert_pedantic(&with("`/coast:tides --ebb`"), "unknown-skill");
}

#[test]
fn a_command_answers_to_its_name_key() {
    let project = plugin_with("Then run `/coast:ebb`.");
    let command = |keys: &str| format!("---\n{keys}description: Tells the ebb.\n---\n\nTell it.\n");
    assert_reported(
        project.write("commands/low-water.md", command("")),
        "unknown-skill",
    );
    project.write("commands/low-water.md", command("name: coast:ebb\n"));
    assert_eq!(project.findings(&[]), [""; 0]);
}

#[test]
fn a_name_that_repeats_its_plugins_is_suggested() {
    let project = plugin_with("Use the `coast:maps` skill.");
    project.write(
        "skills/coast-maps/SKILL.md",
        super::helpers::hosts::plain("coast-maps"),
    );
    let said = wording(&project, "unknown-skill");
    assert!(said.contains("did you mean `coast:coast-maps`?"), "{said}");
}

#[test]
fn a_path_in_a_plugin_or_a_skill_of_another_project_is_no_call() {
    let path = plugin_with("That skill is at `coast:skills/moon-phases/`.");
    assert_eq!(wording(&path, "unknown-skill"), "");
    assert_pedantic(
        &plugin_with("See the `moon-phase` skill in the harbour project."),
        "unknown-skill",
    );
    assert_reported(
        &plugin_with("See the `moon-phase` skill from the root of the repo."),
        "unknown-skill",
    );
}

#[test]
fn a_name_may_hold_a_version() {
    for call in [
        "Run `/coast:migrate-2.5` once.",
        "Use the `migrate-2.5` skill.",
        "Run /coast:migrate-2.5.",
    ] {
        let project = plugin_with(call);
        project.write(
            "skills/migrate-2.5/SKILL.md",
            super::helpers::hosts::plain("migrate-2.5"),
        );
        assert_eq!(wording(&project, "unknown-skill"), "", "{call}");
        project.edit("skills/tides/SKILL.md", "2.5", "2.6");
        assert!(
            wording(&project, "unknown-skill").contains("migrate-2.6`"),
            "{call}"
        );
    }
}

#[test]
fn a_name_may_hold_an_underscore() {
    let project = plugin_with("Run /coast:2_plan once, and then _/coast:tides_.");
    let skill = super::helpers::hosts::plain("2_plan");
    project.write("skills/2_plan/SKILL.md", skill);
    assert_eq!(wording(&project, "unknown-skill"), "");
    project.edit("skills/tides/SKILL.md", "2_plan", "2_plant");
    assert!(wording(&project, "unknown-skill").contains("2_plant`"));
}

#[test]
fn a_skill_that_a_lock_file_lists_is_known_before_it_is_installed() {
    let project = plugin_with("Use the `moon-phase` skill.");
    assert_reported(&project, "unknown-skill");
    project.write("skills-lock.json", r#"{"skills": {"moon-phase": {}}}"#);
    assert_eq!(wording(&project, "unknown-skill"), "");
}

#[test]
fn a_short_name_beside_the_full_one_is_prose() {
    let said = |body: &str| wording(&plugin_with(body), "unknown-skill");
    assert_ne!(said("Run the `moon-phase` skill."), "");
    assert_eq!(said("Run the `moon-phase` skill, `coast-moon-phase`."), "");
}

#[test]
fn a_plugins_command_calls_only_what_the_plugin_has() {
    for (body, count) in [
        ("Then run `/coast:tide`.", 1),
        ("Then run `/coast:tides`, and `/coast:plan` again.", 0),
        ("Then run `/harbour:tide`.", 0),
        ("There is no `/coast:ebb`.", 0),
        ("Call them as `/coast:skill:{name}`.", 0),
    ] {
        let project = super::helpers::first_run::plugin_with("Read.");
        project.write("commands/plan.md", body);
        let expected = vec!["warning unknown-skill commands/plan.md:1"; count];
        assert_eq!(project.findings(&[]), expected, "{body}");
    }
}

#[test]
fn a_marker_in_a_comment_is_no_call() {
    let with = |text: &str| {
        let project = super::helpers::first_run::plugin_with(text);
        project.write(".claude-plugin/plugin.json", r#"{"name": "harbour"}"#);
        project.findings(&[]).len()
    };
    assert_eq!(with("The skill writes `<!-- harbour:meta -->` first."), 0);
    assert_eq!(with("Use the skill `harbour:meta` first."), 1);
}

#[test]
fn plain_prose_may_shorten_a_name() {
    use super::helpers::{first_run, hosts::plain};
    let with = |text: &str| {
        let project = first_run::plugin_with(text);
        project.write(
            "skills/harbour-mooring-fees/SKILL.md",
            plain("harbour-mooring-fees"),
        );
        project
    };
    first_run::assert_pedantic(&with("See the mooring-fees skill."), "unknown-skill");
    first_run::assert_reported(&with("Use the `mooring-fees` skill."), "unknown-skill");
}

#[test]
fn a_line_may_say_that_a_name_is_gone() {
    for (rest, expected) in [("", 1), (" That command no longer exists.", 0)] {
        let project =
            super::helpers::first_run::plugin_with(&format!("People run `/coast:start`.{rest}"));
        assert_eq!(project.findings(&[]).len(), expected, "{rest}");
    }
}

#[test]
fn a_name_with_a_colon_is_a_skills_only_if_it_is_called_one() {
    for (text, expected) in [
        (
            "Use skill: `tides`, and then put `coast:embed` on the files.",
            0,
        ),
        ("Search for `//coast:build` lines.", 0),
        ("End the block with `<!-- /coast:managed -->`.", 0),
        ("Use skill: `coast:embed`.", 1),
        (
            "Hand off to the skill that writes the plans: `coast:embed`.",
            1,
        ),
        ("The old id is `coast:embed`. This page was that skill.", 0),
        ("Load the `coast:embed` and `coast:tides` helper skill.", 1),
    ] {
        let project = super::helpers::first_run::plugin_with(text);
        assert_eq!(project.findings(&[]).len(), expected, "{text}");
    }
}

#[test]
fn an_agent_is_given_only_skills_that_are_there() {
    use super::helpers::first_run;
    let with = |skills: &str| {
        let project = first_run::plugin_with("Read.");
        let agent =
            format!("---\nname: pilot\ndescription: Steers.\nskills: {skills}\n---\nSteer.\n");
        project.write("agents/pilot.md", agent);
        project
    };
    assert_eq!(
        with("[tides, coast:tides, other:maps]").findings(&[]),
        [""; 0]
    );
    first_run::assert_reported(&with("tides, tide"), "unknown-skill");
    first_run::assert_reported(&with("[coast:maps]"), "unknown-skill");
    first_run::assert_pedantic(&with("[maps]"), "unknown-skill");
}

#[test]
fn a_skill_that_was_just_deleted_is_not_installed_from_elsewhere() {
    let project = super::helpers::first_run::plugin_with("Use the `moon-phases` skill first.");
    project.commit().remove("skills/moon-phases");
    let missed = ["warning unknown-skill skills/tides/SKILL.md:6"];
    assert_eq!(project.findings(&[]), missed);
    assert_eq!(project.findings(&["--staged"]), [""; 0]);
    assert_eq!(
        project.git(&["add", "--all"]).findings(&["--staged"]),
        missed
    );
}

#[test]
fn an_attempt_a_gap_and_a_former_name_send_the_model_nowhere() {
    use super::helpers::first_run::{assert_reported, plugin_with};
    for body in [
        "Try to load the skill `coast:local-tides`.",
        "Type `/coast:skill-name` and your question.",
        "**Legacy id: `coast:ebb`.** This page was that skill.",
    ] {
        assert_eq!(plugin_with(body).findings(&[]), [""; 0], "{body}");
    }
    assert_reported(
        &plugin_with("Load the skill `coast:local-tides`."),
        "unknown-skill",
    );
}

#[test]
fn a_label_may_be_short_for_the_skill_that_it_links_to() {
    let body = "## Related skills\n\n- `phases`: [here](../moon-phases/SKILL.md)";
    assert_eq!(
        super::helpers::first_run::plugin_with(body).findings(&[]),
        [""; 0]
    );
}
