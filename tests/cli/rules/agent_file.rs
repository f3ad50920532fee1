//! Which agents are errors is held to the real hosts in `plugins.rs`.

use super::helpers::{
    examples::wording_of_bad_example,
    first_run,
    plugins::{assert_finds, garden},
    wording::wording_for,
};

fn wording_of(path: &str, keys: &str) -> String {
    wording_for(
        "agent-file",
        &[(path, &format!("---\n{keys}\n---\n\nText.\n"))],
    )
}

#[test]
fn each_host_has_its_own_form() {
    let mut said = String::new();
    for (path, keys) in [
        (".opencode/agents/a.md", "color: yellow"),
        (".opencode/agent/a.md", "tools: Read, Grep"),
        (
            ".gemini/agents/a.md",
            "name: a\ndescription: d\ncolor: red\ntools: [read_fil]",
        ),
        (".github/agents/a.agent.md", "name: a"),
        (
            ".github/agents/a.agent.md",
            "description: d\ninfer: true\nagents: b\nhandoffs:\n  - label: Go\n    agent: b",
        ),
        (
            ".github/instructions/a.instructions.md",
            "applyTo:\n  - '*.rs'\n  - '*.toml'",
        ),
    ] {
        said += &wording_of(path, keys);
    }
    said += &wording_for(
        "agent-file",
        &[(
            ".codex/agents/a.toml",
            "name = \"a\"\ndescription = \"d\"\n",
        )],
    );
    insta::assert_snapshot!(said);
}

#[test]
fn a_note_among_agents_is_no_agent() {
    for folder in [".claude", ".github", ".gemini", ".opencode"] {
        let path = format!("{folder}/agents/notes.md");
        assert_eq!(
            wording_for("agent-file", &[(&path, "# Notes\n")]),
            "",
            "{folder}"
        );
    }
}

#[test]
fn agents_commands_and_instructions_are_read_as_their_hosts_read_them() {
    for (path, keys, expected) in [
        ("agents/a.md", "description: Use when: asked", None),
        (
            "agents/a.md",
            "description: d\nmode: primary\ncolor: magenta",
            None,
        ),
        (
            "agents/a.md",
            "description: d\nallowed-tools: Read",
            Some("gives the agent every tool"),
        ),
        (
            "agents/a.md",
            "description: d\npermissionMode: plan",
            Some("may not set `permissionMode`"),
        ),
        (
            "agents/a.md",
            "name: a\ndescription: d\n<example>\nuser: x",
            Some("warning agent-file"),
        ),
        (
            ".claude/agents/a.md",
            "name: a\ndescription: d\n<example>\nuser: x",
            Some("error agent-file"),
        ),
        (
            ".claude/agents/a.md",
            "name: a",
            Some("error agent-file: `description` is missing"),
        ),
        (".claude/agents/a.md", "title: Notes", None),
        ("commands/c.md", "argument-hint: [from] [to]", None),
        (
            "commands/c.md",
            "allowedTools: Read",
            Some("`allowedTools` is not a known key"),
        ),
        (
            ".github/agents/a.agent.md",
            "description: d\ntools: [read]",
            None,
        ),
        (
            ".github/agents/a.agent.md",
            "description: d\nuser-invocable: 'false'",
            Some("is a string, not `true`"),
        ),
        (
            ".github/instructions/a.instructions.md",
            "globs: '*.rs'",
            Some("`globs` is not a key"),
        ),
        (
            "skills/sowing/agents/openai.yaml",
            "allow_implicit_invocation: false",
            Some("is not under `policy`"),
        ),
        (
            "skills/sowing/agents/openai.yaml",
            "interface:\n  display_name: a: b",
            Some("ignores the whole file"),
        ),
    ] {
        let project = garden();
        project.write(
            path,
            if path.ends_with(".md") {
                format!("---\n{keys}\n---\n\nText.\n")
            } else {
                keys.to_owned()
            },
        );
        assert_finds(&project, expected.as_slice());
    }
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("agent-file"));
}

#[test]
fn a_slip_that_repeats_the_default_is_pedantic() {
    let (project, path) = (first_run::plugin_with("Look it up."), "commands/ebb.md");
    project.write(
        path,
        "---\ndescription: Ebbs.\nuser_invocable: true\n---\nEbb.\n",
    );
    first_run::assert_pedantic(&project, "agent-file");
    project.edit(path, "true", "false");
    first_run::assert_reported(&project, "agent-file");
}

#[test]
fn no_fix_rewrites_a_list_that_is_not_valid_yaml() {
    for path in [
        ".github/agents/a.agent.md",
        ".claude/agents/a.md",
        ".gemini/agents/a.md",
    ] {
        for list in [
            "agents: [research, code],",
            "tools: [read, @acme/search]",
            "tools: [a, b];",
        ] {
            let (project, text) = (
                garden(),
                format!("---\nname: a\ndescription: Runs it.\n{list}\n---\n\nGo.\n"),
            );
            project
                .write(path, &text)
                .run(&["validate", "--unsafe-fixes"]);
            assert_eq!(project.read(path), text);
        }
    }
}

#[test]
fn a_comma_after_a_list_is_named() {
    let said = wording_of(
        ".github/agents/a.agent.md",
        "description: Runs it.\nagents: [research, code],",
    );
    assert!(
        said.contains("stray `,` after its closing bracket"),
        "{said}"
    );
}

#[test]
fn a_prompt_that_a_skill_reads_needs_no_frontmatter() {
    for (body, is_read) in [
        ("Read `../../agents/grader.md`.", true),
        ("Start the grader.", false),
    ] {
        let project = first_run::plugin_with(body);
        project.write("agents/grader.md", "# Grader\n");
        if is_read {
            first_run::assert_pedantic(&project, "agent-file");
        } else {
            first_run::assert_reported(&project, "agent-file");
        }
    }
}

#[test]
fn a_page_that_the_list_of_agents_passes_over_needs_no_frontmatter() {
    let project = first_run::plugin_with("Look it up.");
    project
        .write(
            ".claude-plugin/plugin.json",
            r#"{"name": "coast", "agents": ["./agents/pilot.md"]}"#,
        )
        .write(
            "agents/pilot.md",
            "---\nname: pilot\ndescription: Steers.\n---\n",
        )
        .write("agents/notes/charts.md", "# Charts\n");
    first_run::assert_pedantic(&project, "agent-file");
}

#[test]
fn a_rule_for_every_file_needs_no_paths() {
    assert_eq!(wording_of(".claude/rules/tone.md", "applyTo: \"**/*\""), "");
    assert_ne!(
        wording_of(".claude/rules/tone.md", "applyTo: \"**/*.rs\""),
        ""
    );
}

#[test]
fn keys_below_a_commands_text_may_be_its_body() {
    let with = |above: &str| {
        let project = first_run::plugin_with("Look it up.");
        project.write(
            "commands/plan.md",
            format!("{above}\n---\nname: Plan\n---\n"),
        );
        project
    };
    first_run::assert_pedantic(&with("# Plan\n\nDo this task:\n"), "agent-file");
    first_run::assert_reported(&with("<!-- Generated -->"), "agent-file");
}

#[test]
fn a_key_that_a_plugins_agent_leaves_empty_loses_nothing() {
    let project = super::helpers::first_run::plugin_with("Look it up.");
    let keys = "name: pilot\ndescription: Steers.\nhooks:\nmcpServers: []\npermissionMode: default";
    project.write("agents/pilot.md", format!("---\n{keys}\n---\n\nSteer.\n"));
    assert_eq!(project.findings(&[]), [""; 0]);
}

#[test]
fn a_commands_description_is_no_list() {
    let said = |keys: &str| {
        wording_for(
            "agent-file",
            &[(
                ".claude/commands/a.md",
                &format!("---\n{keys}\n---\nSort.\n"),
            )],
        )
    };
    assert!(said("description: [a]").contains("`description` is a list"));
    for keys in ["description: [a] b", "description: 1", "description:"] {
        assert_eq!(said(keys), "");
    }
}

#[test]
fn opencodes_settings_name_files_that_are_there() {
    let project = garden();
    let settings =
        r#"{"agent": {"a": {"prompt": "{file:./a.txt} {file:~/b} {file:../c} {file:{env:D}/d}"}}}"#;
    project.write("opencode.json", settings);
    assert_finds(&project, &["error agent-file: `./a.txt` does not exist"]);
    project.write(".gitignore", "a.txt\n");
    assert!(
        project
            .findings(&[])
            .iter()
            .all(|found| !found.starts_with("error"))
    );
    project
        .remove(".gitignore")
        .write("a.txt", "Sort.")
        .assert_clean();
}

#[test]
fn opencodes_default_agent_is_a_primary_one() {
    let said = |rest: &str, files: &[(&str, &str)]| {
        let settings = format!("{{\"default_agent\": {rest}}}");
        wording_for(
            "agent-file",
            &[files, &[("opencode.json", &settings)]].concat(),
        )
    };
    let agent = (".opencode/agents/a.md", "---\ndescription: Sorts.\n---\n");
    let subagent = (agent.0, "---\nmode: subagent\n---\n");
    assert!(said(r#""a""#, &[]).contains("is not an agent of the project"));
    assert!(said(r#""a""#, &[subagent]).contains("is a subagent"));
    assert!(said(r#""general""#, &[]).contains("is a subagent"));
    assert_eq!(said(r#""a""#, &[agent]), "");
    assert_eq!(said(r#""a""#, &[(".opencode/opencode.json", "{}")]), "");
    for rest in [
        r#""plan""#,
        r#""{env:A}""#,
        r#""a", "agent": {"a": {}}"#,
        r#""a", "plugin": ["b"]"#,
    ] {
        assert_eq!(said(rest, &[]), "", "{rest}");
    }
}

#[test]
fn a_sample_project_and_a_namesake_in_a_subfolder_do_not_stop_opencode() {
    let project = crate::support::Project::empty();
    project
        .write(
            "opencode.json",
            r#"{"default_agent": "r", "agent": {"r": {"mode": "primary"}}}"#,
        )
        .write(
            ".opencode/agents/team/r.md",
            "---\ndescription: Reads.\nmode: subagent\n---\nRead.\n",
        )
        .write(
            "examples/basic/.opencode/opencode.json",
            r#"{"agent": {"a": {"prompt": "{file:./a.txt}"}}}"#,
        );
    assert_eq!(project.findings(&[]), [""; 0]);
}

#[test]
fn a_prompt_that_a_command_reads_needs_no_frontmatter() {
    use super::helpers::first_run;
    let project = first_run::plugin_with("Read.");
    project.write("agents/ranker.md", "Rank them.\n");
    first_run::assert_reported(&project, "agent-file");
    project.write(
        "commands/rank.md",
        "Start a task with the text that you read from `agents/ranker.md`.\n",
    );
    first_run::assert_pedantic(&project, "agent-file");
}

#[test]
fn the_help_names_a_generators_banner_and_a_title_in_the_frontmatter() {
    for (text, help) in [
        (
            "<!-- generated -->\n\n---\nname: pilot\ndescription: Steers.\n---\nSteer.\n",
            "if a generator writes this file, change that",
        ),
        (
            "---\nname: pilot\ndescription: \"Steers the boat home.\"\n\nExamples:\n- user: \"Go\"\n  (Start the pilot)\n\nmodel: opus\n---\nSteer.\n",
            "write `description: |`",
        ),
    ] {
        let project = crate::support::Project::empty();
        let report = project
            .write(".claude/agents/pilot.md", text)
            .run(&["validate"])
            .stdout;
        assert!(report.contains(help), "{report}");
    }
}

#[test]
fn a_colour_that_yaml_takes_for_a_comment_is_to_be_quoted() {
    let said = |color: &str| {
        let page = format!("---\ndescription: Reviews.\ncolor: {color}\n---\nReview.\n");
        wording_for("agent-file", &[(".opencode/agents/review.md", &page)])
    };
    assert!(said("#ffaa00").contains("YAML reads `#ffaa00` as a comment"));
    assert!(said("# to do").contains("write it as a string"));
    assert_eq!(said("\"#ffaa00\""), "");
}
