use super::helpers::{examples::wording_of_bad_example, wording::wording_for};
use crate::support::Project;

const MANIFEST: (&str, &str) = (".claude-plugin/plugin.json", r#"{"name": "sea"}"#);
const PAGE: &str =
    "---\nname: tides\ndescription: Tells the tides. Use when asked.\n---\n\nText.\n";
const SERVERS: &str = r#"{"mcpServers": {"tides": {"command": "tides"}}}"#;

#[test]
fn each_wrong_place_has_its_wording() {
    let mut said = String::new();
    for file in [
        (".claude/skills/tides.md", PAGE),
        ("skills/tides/tides.md", PAGE),
        ("tides/SKILL.md", PAGE),
        (".claude/agents/tides/SKILL.md", PAGE),
        (".claude/agent/tides.md", PAGE),
        (".codex/agents/tides.md", PAGE),
        (
            ".github/instructions/rust.md",
            "---\napplyTo: '*.rs'\n---\n",
        ),
        ("mcp.json", SERVERS),
        (".claude/mcp.json", SERVERS),
        (".claude/hooks.json", r#"{"hooks": {"Stop": []}}"#),
        ("commands/README.md", "# Commands\n"),
    ] {
        said += &wording_for("misplaced", &[MANIFEST, file]);
    }
    insta::assert_snapshot!(said);
}

#[test]
fn a_file_that_is_read_or_is_no_part_passes() {
    let for_cursor = (".cursor-plugin/plugin.json", r#"{"name": "sea"}"#);
    let naming_it = (MANIFEST.0, r#"{"name": "sea", "mcpServers": "./mcp.json"}"#);
    for files in [
        &[MANIFEST, for_cursor, ("mcp.json", SERVERS)][..],
        &[MANIFEST, ("commands/readme.md", PAGE)],
        &[naming_it, ("mcp.json", SERVERS)],
        &[
            MANIFEST,
            (".claude/skills/notes.md", "# Notes\n"),
            ("docs/skills/tides.md", PAGE),
        ],
        &[
            MANIFEST,
            (".claude/agents/README.md", "# Agents\n"),
            ("src/commands/README.md", "# Commands\n"),
        ],
        &[
            MANIFEST,
            ("skills/tides/SKILL.md", PAGE),
            ("skills/tides/other.md", PAGE),
        ],
        &[MANIFEST, (".github/instructions/notes.md", "# Notes\n")],
    ] {
        assert_eq!(wording_for("misplaced", files), "", "{files:?}");
    }
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("misplaced"));
}

#[test]
fn a_page_beside_the_hosts_own_form_of_it_passes() {
    let page = (".codex/agents/tides.md", PAGE);
    assert_ne!(wording_for("misplaced", &[page]), "");
    assert_eq!(
        wording_for("misplaced", &[page, (".codex/agents/tides.toml", "")]),
        ""
    );
}

#[cfg(unix)]
#[test]
fn a_file_that_a_command_links_to_is_loaded() {
    let project = Project::empty();
    project.write(".claude/skills/tides.md", PAGE);
    super::helpers::first_run::assert_reported(&project, "misplaced");
    project.symlink(".claude/commands/tides.md", "../skills/tides.md");
    assert_eq!(project.findings(&[]), [""; 0]);
}

#[test]
fn a_version_stays_in_the_folders_name() {
    let page = "---\nname: tides\ndescription: Looks.\n---\n";
    let said = super::helpers::wording::wording_for(
        "misplaced",
        &[(".claude/skills/tides-7.5.skill.md", page)],
    );
    assert!(
        said.contains("`.claude/skills/tides-7.5/SKILL.md`"),
        "{said}"
    );
}

#[test]
fn a_sample_of_settings_is_there_to_be_copied() {
    for (name, count) in [("example.mcp.json", 0), ("team.mcp.json", 1)] {
        let project = Project::empty();
        project
            .write(
                ".claude/skills/logs/SKILL.md",
                "---\nname: logs\ndescription: Reads logs.\n---\nRead.\n",
            )
            .write(
                &format!(".claude/{name}"),
                r#"{"mcpServers": {"logs": {"command": "logs"}}}"#,
            );
        assert_eq!(project.findings(&[]).len(), count, "{name}");
    }
}

#[test]
fn a_slip_in_the_folder_of_a_manifest_is_not_taken_for_another_host() {
    for (folder, count) in [
        (".cluade-plugin", 1),
        (".claude_plugin", 1),
        (".cline-plugin", 0),
    ] {
        let project = super::helpers::first_run::plugin_with("Read.");
        let manifest = format!("second/{folder}/plugin.json");
        project.write(&manifest, r#"{"name": "second"}"#);
        assert_eq!(
            project.findings(&[]),
            vec![format!("warning misplaced {manifest}:1"); count]
        );
    }
}

#[test]
fn a_chat_mode_is_to_become_an_agent() {
    let (project, path) = (
        crate::support::Project::empty(),
        ".github/chatmodes/cook.chatmode.md",
    );
    project.write(path, "---\ndescription: Cooks.\n---\nCook.\n");
    assert_eq!(
        project.findings(&[]),
        [format!("warning misplaced {path}:1")]
    );
}

const PLUGIN: (&str, &str) = (".claude-plugin/plugin.json", r#"{"name": "sea"}"#);
const PART: &str = "---\nname: a\ndescription: Sorts receipts.\n---\n";
const SOME_HOOKS: &str = r#"{"hooks": {"Stop": []}}"#;

#[test]
fn a_name_that_is_nearly_right_has_its_wording() {
    let mut said = String::new();
    for files in [
        &[(".claude/command/a.md", "Sort them.\n")][..],
        &[(".claude/agents/a.yaml", "name: a\ndescription: Sorts.\n")],
        &[(".claude/a/SKILL.md", PART)],
        &[(".claude/skills/a/SKILL.md.txt", PART)],
        &[(".github/skill/a/SKILL.md", PART)],
        &[(".github/hooks.json", SOME_HOOKS)],
        &[PLUGIN, ("agent/a.md", PART)],
        &[PLUGIN, ("command/a.md", PART)],
        &[
            PLUGIN,
            ("skill/a/SKILL.md", PART),
            ("skills/b/SKILL.md", PART),
        ],
        &[PLUGIN, ("hooks/hook.json", SOME_HOOKS)],
    ] {
        said += &wording_for("misplaced", files);
    }
    insta::assert_snapshot!(said);
}

#[test]
fn a_look_alike_that_has_another_job_passes() {
    let lists_it = (PLUGIN.0, r#"{"name": "sea", "agents": ["./agent/a.md"]}"#);
    for files in [
        &[
            (".claude/agents/a.yaml", "description: Sorts.\n"),
            (".claude/agents/a.md", PART),
        ][..],
        &[(".claude/agents/teams.yaml", "teams: []\n")],
        &[
            (".claude/a/SKILL.md", PART),
            (".claude/skills/a/SKILL.md", PART),
        ],
        &[(".claude/template/SKILL.md", PART)],
        &[
            (".claude/skills/a/SKILL.md.txt", PART),
            (".claude/skills/a/SKILL.md", PART),
        ],
        &[PLUGIN, ("agent/skills/a/SKILL.md", PART)],
        &[PLUGIN, ("agent/notes.md", "# Notes\n")],
        &[PLUGIN, ("agent/a.md", PART), ("agents/a.md", PART)],
        &[
            PLUGIN,
            ("agent/a.md", PART),
            ("agents/b.md", PART),
            ("opencode.json", "{}"),
        ],
        &[lists_it, ("agent/a.md", PART)],
        &[
            PLUGIN,
            ("hooks/hook.json", SOME_HOOKS),
            ("hooks/hooks.json", SOME_HOOKS),
        ],
    ] {
        assert_eq!(wording_for("misplaced", files), "", "{files:?}");
    }
}

#[test]
fn a_services_readme_and_a_skill_that_is_put_aside_stay_where_they_are() {
    let project = super::helpers::first_run::plugin_with("Read.");
    project
        .write("agent/README.md", "---\ndescription: A service.\n---\n")
        .write(
            ".claude/disabled/SKILL.md",
            super::helpers::hosts::plain("ebb"),
        );
    assert_eq!(super::helpers::wording::wording(&project, "misplaced"), "");
}

#[test]
fn a_chat_mode_that_has_become_an_agent_is_only_left_over() {
    let files = [
        (".github/chatmodes/a.chatmode.md", PART),
        (".github/agents/a.agent.md", PART),
    ];
    assert_eq!(wording_for("misplaced", &files), "");
}

#[test]
fn a_flat_file_may_be_the_text_of_a_command() {
    let project = crate::support::Project::empty();
    project
        .write(
            ".claude/skills/tides.md",
            super::helpers::hosts::plain("tides"),
        )
        .write(".claude/commands/tides.md", "Give the time.\n");
    assert_eq!(
        project.findings(&[]),
        ["warning misplaced .claude/skills/tides.md:1"]
    );
    project
        .write(
            ".claude/commands/tides.md",
            "Follow `.claude/skills/tides.md`.\n",
        )
        .assert_clean();
}
