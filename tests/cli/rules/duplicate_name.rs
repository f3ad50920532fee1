use super::helpers::{
    examples::wording_of_bad_example,
    first_run::{assert_pedantic, assert_reported},
    hosts::plain,
    plugins::{MANIFEST, assert_finds, garden, page},
};

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("duplicate-name"));
}

#[test]
fn a_clash_with_a_stray_skill_is_pedantic() {
    let project = crate::support::Project::empty();
    project
        .write(".claude/skills/seeds/SKILL.md", plain("seeds"))
        .write("archive/seeds-old/SKILL.md", plain("seeds"));
    assert_pedantic(&project, "duplicate-name");
    project.write(".claude/skills/seeds-new/SKILL.md", plain("seeds"));
    assert_reported(&project, "duplicate-name");
}

#[test]
fn a_copy_for_another_host_in_a_folder_with_a_prefix_is_pedantic() {
    let with = |folder: &str| {
        let project = crate::support::Project::empty();
        project
            .write(".claude/skills/tides/SKILL.md", plain("tides"))
            .write(&format!("{folder}/SKILL.md"), plain("tides"));
        project
    };
    assert_reported(&with(".agents/skills/waves"), "duplicate-name");
    assert_reported(&with(".claude/skills/sea-tides"), "duplicate-name");
    assert_pedantic(&with(".agents/skills/sea-tides"), "duplicate-name");
}

#[test]
fn a_clash_among_skills_that_their_plugin_does_not_ship_is_pedantic() {
    use super::helpers::{first_run, hosts::plain};
    let project = first_run::plugin_with("Read.");
    for program in ["pi", "claw"] {
        project.write(&format!("{program}/skills/ebb/SKILL.md"), plain("ebb"));
    }
    first_run::assert_pedantic(&project, "duplicate-name");
}

#[test]
fn a_skill_at_a_plugins_root_gives_way_to_those_in_its_folder() {
    use super::helpers::{first_run, hosts::plain};
    let project = first_run::plugin_with("Read.");
    project.write("SKILL.md", plain("tides"));
    first_run::assert_pedantic(&project, "duplicate-name");
    project.write(
        ".claude-plugin/plugin.json",
        r#"{"name": "kit", "skills": ["./"]}"#,
    );
    first_run::assert_reported(&project, "duplicate-name");
}

#[test]
fn claude_code_keeps_one_of_two_agents_with_one_name() {
    let other = page("scout") + "Then stop.\n";
    for (first, second, clashes) in [
        (".claude/agents/a.md", ".claude/agents/deep/b.md", true),
        (".claude/agents/a.md", "app/.claude/agents/b.md", false),
        (".claude/agents/a.md", ".github/agents/b.md", false),
        (".claude/agents/a.md", "agents/b.md", false),
        ("agents/a.md", "agents/b.md", true),
        ("agents/a.md", "agents/deep/b.md", false),
    ] {
        let project = garden();
        project.write(first, page("scout")).write(second, &other);
        let expected = ["error duplicate-name: the name `scout` is also used by"];
        assert_finds(&project, &expected[..usize::from(clashes)]);
    }
    let project = garden();
    project
        .write("agents/a.md", page("scout"))
        .write("agents/b.md", page("scout"));
    assert_finds(&project, &["warning duplicate-name"]);
    project.write(
        MANIFEST,
        r#"{"name": "garden", "agents": ["./agents/a.md"]}"#,
    );
    assert_finds(&project, &["`agents` leaves out"]);
}

#[test]
fn agents_clash_only_if_both_would_load_and_differ() {
    let agent = "---\nname: scout\ndescription: Looks.\n---\nLook.\n";
    let clashes = |folder: &str, second: &str| {
        let project = crate::support::Project::empty();
        project
            .write(
                "kit/.claude-plugin/plugin.json",
                r#"{"name": "kit", "agents": []}"#,
            )
            .write(&format!("{folder}/a.md"), agent)
            .write(&format!("{folder}/b.md"), second);
        let mut findings = project.findings(&[]);
        findings.retain(|finding| finding.contains("duplicate-name"));
        findings
    };
    assert_eq!(
        clashes(".claude/agents", &agent.replace('\n', "\r\n")),
        ["warning duplicate-name .claude/agents/b.md:2"]
    );
    assert_eq!(
        clashes(".claude/agents", "---\nname: scout\n---\nOther.\n"),
        [""; 0]
    );
    assert_eq!(clashes("kit/agents", &format!("{agent}More.\n")), [""; 0]);
}
