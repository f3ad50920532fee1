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
