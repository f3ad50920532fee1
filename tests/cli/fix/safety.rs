//! A fix is safe only if nothing that worked behaves differently, and nothing starts to run.

use crate::support::{Project, SKILL};

/// Asserts that `--fix` leaves the project alone, and that `--unsafe-fixes` does not.
#[track_caller]
fn assert_only_guessed(project: &Project) {
    let before = project.files();
    project.run(&["validate", "--fix"]);
    assert!(project.files() == before);
    project.run(&["validate", "--unsafe-fixes"]);
    assert!(project.files() != before);
}

fn with_keys(keys: &str) -> Project {
    let project = Project::valid();
    project.edit(SKILL, "tier: 2\n", &format!("tier: 2\n{keys}\n"));
    project
}

#[test]
fn quoting_is_safe_only_if_it_makes_the_yaml_valid() {
    with_keys("license: See: LICENSE\ncompatibility: Needs: git").succeed("validate --fix");
    assert_only_guessed(&with_keys("license: See: LICENSE\ntier: 3"));
}

#[test]
fn a_fix_that_starts_a_hook_is_a_guess() {
    const HOOKS: &str = "hooks:\n  Stop:\n    - hooks:\n        - {type: command, command: date}";
    assert_only_guessed(&with_keys(&format!("license: See: LICENSE\n{HOOKS}")));
    let project = with_keys(HOOKS);
    assert_only_guessed(project.write(SKILL, format!("\n{}", project.read(SKILL))));
}

#[test]
fn a_number_that_is_no_version_may_be_wanted_as_a_number() {
    assert_only_guessed(&with_keys("temperature: 0.70"));
}

#[test]
fn carriage_returns_that_may_be_meant_stay() {
    let script = SKILL.replace("SKILL.md", "scripts/send.sh");
    assert_only_guessed(Project::valid().write(&script, "#!/bin/sh\nprintf 'a\r\nb'\n"));
    assert_only_guessed(Project::valid().write(&script, "cat <<EOF\r\nGET /\r\nEOF\r\n"));
    Project::valid()
        .write(&script, "#!/bin/sh\ncat <<-'EOF'\nGET /\r\n\r\n\tEOF\n")
        .assert_clean();
}

#[test]
fn a_bundled_file_keeps_its_encoding() {
    let units = "\u{FEFF}a,b\n".encode_utf16();
    let bytes: Vec<u8> = units.flat_map(u16::to_le_bytes).collect();
    assert_only_guessed(
        Project::valid().write(&SKILL.replace("SKILL.md", "references/a.csv"), bytes),
    );
}

/// A project of one file, with a name, a description and `keys` in its frontmatter.
fn with_page(path: &str, keys: &str) -> Project {
    let description = if keys.contains("description:") {
        ""
    } else {
        "description: Reviews code.\n"
    };
    let project = Project::empty();
    project.write(
        path,
        format!("---\nname: a\n{description}{keys}\n---\n\nGo.\n"),
    );
    project
}

const OWN_SKILL: &str = ".claude/skills/a/SKILL.md";
const CLAUDES_AGENT: &str = ".claude/agents/a.md";
const GEMINIS_AGENT: &str = ".gemini/agents/a.md";
const EDITORS_AGENT: &str = ".github/agents/a.agent.md";
const MANIFEST: &str = ".claude-plugin/plugin.json";

/// Asserts that there is a finding, and that not even a guess changes a file.
#[track_caller]
fn assert_left_to_the_author(project: &Project) {
    let before = project.files();
    let run = project.run(&[
        "validate",
        "--strict",
        "--unsafe-fixes",
        "--profile",
        "standard",
    ]);
    assert!(project.files() == before && run.code == 1, "{run:?}");
}

#[test]
fn syntax_with_a_slip_in_it_is_never_turned_into_text() {
    for keys in [
        "description: \"Reviews code.\",",
        "description: 'Reviews code.' // short",
        "description: |- Reviews code",
        "disallowed-tools:\n  - \"Bash\",\n  - \"Write\"",
        "allowed-tools: - Bash\n  - Write",
        "allowed-tools: [Read, Grep]]",
        "allowed-tools: [Read, Grep}",
        "allowed-tools: [Read], Grep",
        "allowed-tools: [Read, Grep], # few",
        "model: [opus, sonnet]",
        "user-invocable: >-\n  true",
    ] {
        assert_left_to_the_author(&with_page(OWN_SKILL, keys));
    }
    for keys in ["agents: >-\n  a", "agents: a]", "agents: \"[a]\""] {
        assert_left_to_the_author(&with_page(EDITORS_AGENT, keys));
    }
}

#[test]
fn quoting_what_may_be_a_key_or_a_comment_is_a_guess() {
    for keys in [
        "description: Deploys it. disable-model-invocation: true",
        "description: Use when: asked\t# note",
        "description: !!str Use when: asked",
        "description: Use when: asked\n  model:opus",
        "allowed-tools: Read:\n  - Grep",
        "metadata: team: sea",
    ] {
        assert_only_guessed(&with_page(OWN_SKILL, keys));
    }
    assert_only_guessed(&with_page(
        GEMINIS_AGENT,
        "description: Reviews code. tools: [read_file]",
    ));
    let prose = with_page(OWN_SKILL, "description: Runs these tools: grep and awk.");
    prose.edit(OWN_SKILL, "Go.", "```yaml\nhooks: {}\n```");
    prose.succeed("validate --fix");
}

#[test]
fn an_alias_keeps_its_value() {
    let project = with_page(OWN_SKILL, "version: &v 1.10\nmetadata:\n  version: *v");
    project.succeed("validate --fix");
    assert!(
        project
            .read(OWN_SKILL)
            .contains("version: &v \"1.10\"\nmetadata:\n  version: *v\n")
    );
}

#[test]
fn no_fix_gives_a_key_twice() {
    let group = r#"[{"hooks": [{"type": "command", "command": "date"}]}]"#;
    let settings = format!(r#"{{"hooks": {{"Stop": {group}, "stop": {group}}}}}"#);
    assert_left_to_the_author(with_page(OWN_SKILL, "").write(".claude/settings.json", settings));
    assert_left_to_the_author(&with_page(
        CLAUDES_AGENT,
        &format!("hooks:\n  Stop: {group}\n  stop: {group}"),
    ));
}

#[test]
fn a_fix_that_lets_a_plugin_or_an_agent_start_a_program_is_a_guess() {
    const SERVER: &str = "mcp_servers:\n  sea:\n    command: node";
    assert_only_guessed(&with_page(
        GEMINIS_AGENT,
        &format!("tools: read_file\n{SERVER}"),
    ));
    assert_only_guessed(&with_page(
        OWN_SKILL,
        "description: Use when: asked\n\"hooks\": {}",
    ));
    let plugin = |manifest: &str, hooks: &str| {
        let project = with_page("skills/a/SKILL.md", "");
        project
            .write(MANIFEST, manifest)
            .write(hooks, r#"{"hooks": {}}"#);
        project
    };
    assert_only_guessed(&plugin(
        r#"{"name": "p", "hooks": "own/h.json"}"#,
        "own/h.json",
    ));
    assert_only_guessed(&plugin(r#"{"name": "p",}"#, "hooks/hooks.json"));
    plugin(r#"{"name": "p",}"#, "notes.json").succeed("validate --fix");
}

#[test]
fn a_manifests_path_is_mended_only_where_it_then_leads_to_the_file() {
    let plugin = |path: &str| {
        let project = with_page("skills/a/SKILL.md", "");
        let manifest = serde_json::json!({"name": "p", "commands": path});
        project
            .write(MANIFEST, manifest.to_string())
            .write("commands/c.md", "Go.\n");
        project
    };
    assert_left_to_the_author(&plugin("https://example.com/commands"));
    let twice = r#"{"name": "p", "agents": ["./agents", "./agents/b.md"]}"#;
    assert_left_to_the_author(with_page("agents/b.md", "").write(MANIFEST, twice));
    let offer =
        r#"{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "npm:sea"}]}"#;
    assert_left_to_the_author(Project::empty().write(".claude-plugin/marketplace.json", offer));
    for (path, is_mended) in [("./commands\\c.md", true), ("./commands\\gone.md", false)] {
        let project = plugin(path);
        let before = project.read(MANIFEST);
        project.run(&["validate", "--fix"]);
        assert_eq!(project.read(MANIFEST) != before, is_mended, "{path}");
    }
}

#[test]
fn a_prompt_files_mode_stays_while_it_has_more_to_say_than_agent() {
    let with = |keys: &str| {
        let project = Project::valid();
        project.edit(crate::support::PROMPT, "agent: agent", keys);
        project
    };
    assert_only_guessed(&with("mode: ask # for now\nagent: agent"));
    let project = with("mode: ask\nagent:");
    project.run(&["validate", "--unsafe-fixes"]);
    assert!(project.read(crate::support::PROMPT).contains("mode: ask\n"));
}

#[test]
fn a_number_in_toml_keeps_its_value() {
    let (project, agent) = (with_page(OWN_SKILL, ""), ".codex/agents/a.toml");
    project.write(
        agent,
        "name = \"a\"\ndescription = 0x1F\ndeveloper_instructions = \"Go.\"\n",
    );
    project.run(&["validate", "--fix"]);
    assert!(project.read(agent).contains("description = \"31\""));
}

#[test]
fn joined_lines_are_not_quoted_as_one_value() {
    let project = with_page(OWN_SKILL, "");
    assert_only_guessed(project.edit(OWN_SKILL, "name: a\n", "name: a "));
    for keys in [
        "description: Reviews code. when_to_use: When asked.",
        "description: [\"Reviews code.\"],",
    ] {
        assert_only_guessed(&with_page(OWN_SKILL, keys));
    }
}

#[test]
fn a_dollar_is_escaped_only_where_it_is_plainly_a_price() {
    const COMMAND: &str = ".claude/commands/a.md";
    let saying = |path, text: &str| {
        let project = with_page(path, "");
        project.edit(path, "Go.", text);
        project
    };
    for text in [
        "Fix issue #$1. Feel free to ask.",
        "Find the cost of $1.",
        "Compare $1-$2.",
        "List $1 user records.",
        "Review $1 per the style guide.",
        "Write reports/$1/user.json, $1/day-plan.md and $1-2024.md.",
    ] {
        saying(COMMAND, &format!("Start with $0.\n\n{text}")).assert_clean();
    }
    assert_only_guessed(&saying(OWN_SKILL, "Find the cost of $1."));
    assert_only_guessed(&saying(COMMAND, "Show $1 per page."));
    let project = saying(OWN_SKILL, "It is $1/month.");
    project.succeed("validate --fix");
    assert!(project.read(OWN_SKILL).contains("\\$1/month"));
}

#[test]
fn a_file_keeps_a_name_that_something_may_rely_on() {
    const MISCASED: &str = ".claude/skills/a/skill.md";
    assert_only_guessed(&with_page("public/skill.md", ""));
    assert_only_guessed(&with_page(MISCASED, "hooks: {}"));
    for (path, text) in [
        ("CLAUDE.md", "See @.claude/skills/a/skill.md\n"),
        ("build.sh", "find . -name skill.md\n"),
    ] {
        assert_only_guessed(with_page(MISCASED, "").write(path, text));
    }
    #[cfg(unix)]
    assert_only_guessed(with_page(MISCASED, "").symlink("notes.txt", MISCASED));
    let project = with_page(MISCASED, "");
    project
        .write(
            "NOTES.md",
            "Each skill.md is short. See @.claude/skills/other/skill.md.\n",
        )
        .succeed("validate --fix");
    assert!(project.files().contains_key(OWN_SKILL));
}

#[test]
fn a_script_that_a_hook_runs_is_mended_only_as_a_guess() {
    const SCRIPT: &str = ".claude/skills/a/scripts/tidy.sh";
    let handler = serde_json::json!({"type": "command", "command": format!("sh {SCRIPT}")});
    let settings = serde_json::json!({"hooks": {"Stop": [{"hooks": [handler]}]}});
    let project = with_page(OWN_SKILL, "");
    project
        .write(SCRIPT, "#!/bin/sh\r\ndate\r\n")
        .write(".claude/settings.json", settings.to_string());
    assert_only_guessed(&project);

    let beside = |files: &[(&str, &str)]| {
        let project = with_page(OWN_SKILL, "");
        project.write(SCRIPT, "#!/bin/sh\r\ndate\r\n");
        files
            .iter()
            .for_each(|(path, text)| _ = project.write(path, text));
        project
    };
    const LOCAL: &str = ".claude/settings.local.json";
    let (direct, wrapped) = (
        settings.to_string(),
        settings.to_string().replace(SCRIPT, "pre-tidy.sh"),
    );
    assert_only_guessed(beside(&[(LOCAL, &direct), (".gitignore", LOCAL)]).git(&["init"]));
    assert_only_guessed(&beside(&[(LOCAL, &wrapped), ("pre-tidy.sh", SCRIPT)]));
    assert_only_guessed(&beside(&[
        (LOCAL, &wrapped),
        ("pre-tidy.sh", "sh inner.sh"),
        ("inner.sh", SCRIPT),
    ]));
    let allowed = format!(r#"{{"permissions": {{"allow": ["Bash({SCRIPT}:*)"]}}}}"#);
    for text in [&wrapped, &allowed] {
        let project = beside(&[(LOCAL, text)]);
        project.succeed("validate --fix");
        assert!(!project.read(SCRIPT).contains('\r'));
    }
}

#[test]
fn a_marketplace_of_plugins_with_hooks_is_mended_only_as_a_guess() {
    let offering = |file: &str| {
        let project = with_page("p/skills/a/SKILL.md", "");
        let offer =
            r#"{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "p"}]}"#;
        project
            .write(".claude-plugin/marketplace.json", offer)
            .write(file, r#"{"hooks": {}}"#);
        project
    };
    assert_only_guessed(&offering("p/hooks/hooks.json"));
    offering("p/notes.json").succeed("validate --fix");
}

#[test]
fn a_variable_that_is_shown_rather_than_used_keeps_its_form() {
    let saying = |text| {
        let project = with_page("skills/a/SKILL.md", "");
        project
            .write(MANIFEST, r#"{"name": "p"}"#)
            .write("data.txt", "")
            .edit("skills/a/SKILL.md", "Go.", text);
        project
    };
    saying("Never write `$CLAUDE_PLUGIN_ROOT/data.txt`.").assert_clean();
    saying("Run `echo \\$CLAUDE_PLUGIN_ROOT/data.txt`.").assert_clean();
    assert_only_guessed(&saying(
        "```sh\ncat > a.sh <<'EOF'\ncat $CLAUDE_PLUGIN_ROOT/data.txt\nEOF\n```",
    ));
}

/// The SKILL.md that `--fix` makes of a plain skill with this body and README.
fn as_fixed_for_a_catalog(body: &str, readme: &str) -> String {
    let project = with_page("skills/a/SKILL.md", "");
    project
        .edit("skills/a/SKILL.md", "Go.", body)
        .write("skills/a/README.md", format!("# a\n\n{readme}\n"));
    project.run(&["validate", "--fix", "--profile", "catalog"]);
    project.read("skills/a/SKILL.md")
}

#[test]
fn no_key_is_filled_in_with_what_the_pages_contradict() {
    for readme in [
        "## Supported platforms\n\nClaude Code only.\n\n## Platform Limitations\n\nNone.",
        "## Platform Limitations\n\n- Runs in Claude Code only.",
        "## Platform Limitations\n\n- Requires Claude Code.",
        "## Supported platforms\n\n- VS Code\n- Azure DevOps (planned)",
    ] {
        let fixed = as_fixed_for_a_catalog("Go.", readme);
        assert!(
            fixed.contains("shortcut:") && !fixed.contains("platforms:"),
            "{fixed}"
        );
    }
    let fixed = as_fixed_for_a_catalog("## Known Issues\n\n- It is slow.", "");
    assert!(
        fixed.contains("shortcut:") && !fixed.contains("limitations:") && !fixed.contains("None."),
        "{fixed}"
    );
    let fixed = as_fixed_for_a_catalog(
        "## Output format\n\n### Limitations\n\n- What the study left out",
        "",
    );
    assert_eq!(
        fixed.matches("What the study left out").count(),
        1,
        "{fixed}"
    );
}

#[test]
fn the_name_of_a_projects_file_is_not_turned_into_a_bundled_one() {
    let project = with_page(OWN_SKILL, "");
    project
        .edit(OWN_SKILL, "Go.", "Read `AGENTS.md`.")
        .write(".claude/skills/a/agents.md", "Two.\n");
    project.run(&["validate", "--fix"]);
    assert!(project.read(OWN_SKILL).contains("`AGENTS.md`"));
}

#[test]
fn an_excepted_platform_is_left_out() {
    let fixed = as_fixed_for_a_catalog("Go.", "## Supported platforms\n\nAll except Azure DevOps.");
    assert!(
        fixed.contains("- vscode") && !fixed.contains("azure-devops"),
        "{fixed}"
    );
}

#[test]
fn none_is_not_written_beside_limitations_that_were_not_read() {
    for label in [
        "## Output\n\n### Limitations",
        "## Known issues and workarounds",
        "## Caveats",
        "## Not supported",
        "## What this skill does not do",
        "## Current Limitations to Document",
        "**Limitations:** two.",
    ] {
        let fixed = as_fixed_for_a_catalog(&format!("{label}\n\n- Reads no PDF."), "");
        assert!(!fixed.to_lowercase().contains("none"), "{fixed}");
    }
}

#[test]
fn prose_that_names_a_key_is_quoted() {
    with_page(
        OWN_SKILL,
        "compatibility: Requires these tools: git and gh.",
    )
    .succeed("validate --fix");
}

#[test]
fn a_doubtful_platform_does_not_become_a_fact_by_way_of_a_new_readme() {
    let project = with_page("skills/a/SKILL.md", "");
    project.edit(
        "skills/a/SKILL.md",
        "Go.",
        "## Supported platforms\n\n- VS Code\n- Azure DevOps (planned)",
    );
    project.run(&["validate", "--fix", "--profile", "catalog"]);
    assert!(!project.read("skills/a/SKILL.md").contains("azure-devops"));
    assert!(!project.files().contains_key("skills/a/README.md"));
}
