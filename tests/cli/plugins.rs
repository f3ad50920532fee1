//! Manifests, marketplaces, hooks and agents, and a plugin as its skills' namespace.

use serde_json::{Value, json};

use crate::support::{Project, repository};

const MANIFEST: &str = ".claude-plugin/plugin.json";
const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
const HOOKS: &str = "hooks/hooks.json";

fn page(name: &str) -> String {
    format!(
        "---\nname: {name}\ndescription: Sorts receipts by month. Use when asked to.\n---\n\nSort them.\n"
    )
}

fn standard() -> Project {
    let project = Project::empty();
    project.write("skillkit.toml", "profile = \"standard\"\n");
    project
}

/// A project that is one plugin, with the skill `sowing`.
fn garden() -> Project {
    let project = standard();
    project
        .write(MANIFEST, r#"{"name": "garden"}"#)
        .write("skills/sowing/SKILL.md", page("sowing"));
    project
}

/// The plugins `beds` and `pots`, each with a skill `review`. Only the marketplace makes `pots` one.
fn allotment() -> Project {
    let project = standard();
    let entries =
        ["beds", "pots"].map(|name| json!({ "name": name, "source": format!("./plugins/{name}") }));
    project.write(MARKETPLACE, marketplace(json!(entries)));
    project.write(
        "plugins/beds/.claude-plugin/plugin.json",
        r#"{"name": "beds", "version": "1.0.0"}"#,
    );
    project.write("plugins/beds/skills/review/SKILL.md", page("review"));
    project.write("plugins/pots/skills/review/SKILL.md", page("review"));
    project
}

fn marketplace(entries: Value) -> String {
    format!(
        "{:#}\n",
        json!({ "name": "allotment", "owner": { "name": "Growers" }, "plugins": entries })
    )
}

fn hook(event: &str, matcher: &str, command: &str) -> String {
    json!({ "hooks": { event: [{ "matcher": matcher, "hooks": [{ "type": "command", "command": command }] }] } })
        .to_string()
}

/// Asserts that there is one finding for each of `expected`, which is a part of "severity rule: message".
#[track_caller]
fn assert_finds(project: &Project, expected: &[&str]) {
    let report = project.run(&["validate", "--format", "json"]).json();
    let brief = |found: &Value| {
        ["severity", "rule", "message"].map(|key| found[key].as_str().unwrap().to_owned())
    };
    let found = report["findings"].as_array().unwrap().iter().map(brief);
    let found: Vec<String> = found
        .map(|[severity, rule, message]| format!("{severity} {rule}: {message}"))
        .collect();
    let is_met = found.len() == expected.len()
        && found
            .iter()
            .zip(expected)
            .all(|(found, part)| found.contains(part));
    assert!(is_met, "expected {expected:#?}, found {found:#?}");
}

#[test]
fn there_is_an_error_exactly_where_the_real_host_fails() {
    let table =
        std::fs::read_to_string(repository().join("fixtures/plugins/probes.jsonl")).unwrap();
    let probes: Vec<Value> = table
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let folder = |probe: &Value| {
        format!(
            "{}/{}/",
            probe["host"].as_str().unwrap(),
            probe["name"].as_str().unwrap()
        )
    };
    let project = standard();
    for probe in &probes {
        let (files, folder) = (probe["files"].as_object().unwrap(), folder(probe));
        let root = if files.keys().any(|path| path.ends_with("marketplace.json")) {
            "plugins/g/"
        } else {
            ""
        };
        for part in ["skills/a/SKILL.md", "agents/a.md"] {
            project.write(&format!("{folder}{root}{part}"), page("a"));
        }
        for (path, text) in files {
            project.write(
                &format!("{folder}{path}"),
                text.as_str()
                    .map_or_else(|| text.to_string(), str::to_owned),
            );
        }
    }
    let findings = project.findings(&[]);
    let has_error = |probe: &Value| {
        let starts = ["plugin-manifest", "marketplace", "hooks"]
            .map(|rule| format!("error {rule} {}", folder(probe)));
        findings
            .iter()
            .any(|finding| starts.iter().any(|start| finding.starts_with(start)))
    };
    let wrong: Vec<String> = probes
        .iter()
        .filter(|probe| probe["fails"] != has_error(probe))
        .map(folder)
        .collect();
    assert!(wrong.is_empty() && probes.len() > 200, "{wrong:?}");
}

/// Each probe is a project of its own, as some files count only at a project's root.
#[test]
fn a_part_has_an_error_exactly_where_the_real_host_refuses_it() {
    let table = std::fs::read_to_string(repository().join("fixtures/plugins/parts.jsonl")).unwrap();
    let mut wrong = Vec::new();
    for line in table.lines() {
        let probe: Value = serde_json::from_str(line).unwrap();
        let project = standard();
        for (path, text) in probe["files"].as_object().unwrap() {
            project.write(
                path,
                text.as_str()
                    .map_or_else(|| text.to_string(), str::to_owned),
            );
        }
        let findings = project.findings(&[]);
        if probe["fails"] != findings.iter().any(|found| found.starts_with("error")) {
            wrong.push(format!(
                "{} {} {}: {findings:?}",
                probe["host"], probe["kind"], probe["name"]
            ));
        }
    }
    assert!(
        wrong.is_empty() && table.lines().count() > 300,
        "{wrong:#?}"
    );
}

#[test]
fn a_manifest_is_mended_where_there_is_one_right_answer() {
    let project = garden();
    project.write("agents/a.md", page("a")).write("agents/b.md", page("b")).write(
        MANIFEST,
        "{\r\n  \"name\": \"garden\",\r\n  \"version\": 1.10,\r\n  \"author\": \"Growers\",\r\n  \"agents\": \"agents\",\r\n  \
         \"skills\": [\"./Skills/sowing/SKILL.md\",]\r\n}\r\n",
    );
    project.succeed("validate --fix --strict");
    assert_eq!(
        project.read(MANIFEST),
        "{\r\n  \"name\": \"garden\",\r\n  \"version\": \"1.10\",\r\n  \"author\": { \"name\": \"Growers\" },\r\n  \
         \"agents\": [\"./agents/a.md\", \"./agents/b.md\"],\r\n  \"skills\": [\"./skills/sowing\"]\r\n}\r\n"
    );
}

#[test]
fn a_finding_in_json_underlines_the_value() {
    let project = garden();
    project.write(
        MANIFEST,
        "{\"name\": \"é\",\n \"skills\": [\"./skills\", \"./gone\"]}",
    );
    let found = &project.run(&["validate", "--format", "json"]).json()["findings"][0];
    assert_eq!([&found["line"], &found["column"]], [2, 25]);
}

#[test]
fn hooks_get_their_wrapper_their_event_and_their_quotes() {
    let project = garden();
    project.write("season.sh", "date\n").write(
        HOOKS,
        "{\n  \"sessionstart\": [],\n  \"Stop\": [{ \"hooks\": [{ \"type\": \"command\", \"command\": \"sh ${CLAUDE_PLUGIN_ROOT}/season.sh now\" }] }]\n}\n",
    );
    assert_finds(
        &project,
        &["error hooks: `sessionstart` is not inside a `hooks` object"],
    );
    let before = project.read(HOOKS);
    project.run(&["validate", "--fix"]);
    assert_eq!(project.read(HOOKS), before, "a safe fix made a hook run");
    project.succeed("validate --fix --unsafe-fixes --strict");
    assert_eq!(
        project.read(HOOKS),
        "{\n  \"hooks\": {\n    \"SessionStart\": [],\n    \"Stop\": [{ \"hooks\": [{ \"type\": \"command\", \"command\": \"sh \\\"${CLAUDE_PLUGIN_ROOT}/season.sh\\\" now\" }] }]\n  }\n}\n"
    );
}

#[test]
fn a_hook_that_cannot_work_is_told_from_one_that_can() {
    let project = garden();
    project.write("a.sh", "date\n");
    for (event, matcher, command, expected) in [
        (
            "PreToolUse",
            "Edit|Write",
            r#"sh "${CLAUDE_PLUGIN_ROOT}"/a.sh"#,
            None,
        ),
        (
            "PreToolUse",
            "mcp__(a|b)__.*",
            r#"echo "$(cat "${CLAUDE_PLUGIN_ROOT}/a.sh")""#,
            None,
        ),
        (
            "Stop",
            "*",
            r#"[ -f "${CLAUDE_PLUGIN_ROOT}/gone.sh" ] || true"#,
            None,
        ),
        ("Stop", "", r#"sh "${CLAUDE_PLUGIN_ROOT}/run-$OS.sh""#, None),
        ("FileChanged", "*.env", "date", None),
        (
            "Stop",
            "",
            r#"node "${CLAUDE_PLUGIN_ROOT}/dist/a.js""#,
            Some("`dist/a.js`, which is not in the plugin"),
        ),
        (
            "Stop",
            "",
            "sh $CLAUDE_PLUGIN_ROOT/a.sh",
            Some("has no quotes"),
        ),
        ("Stop", "Bash", "date", Some("has no effect on `Stop`")),
        (
            "PreToolUse",
            "Bash(git commit:*)",
            "date",
            Some("the tool's name alone"),
        ),
        (
            "PostToolUse",
            "*.py",
            "date",
            Some("is not a regular expression"),
        ),
        (
            "PostToolUse",
            "mcp__memory",
            "date",
            Some("names a server and no tool"),
        ),
        (
            "PreCommit",
            "",
            "date",
            Some("warning hooks: `PreCommit` is not an event"),
        ),
    ] {
        project.write(HOOKS, hook(event, matcher, command));
        assert_finds(&project, expected.as_slice());
    }
    if cfg!(unix) {
        project.write(HOOKS, hook("Stop", "", r#""${CLAUDE_PLUGIN_ROOT}/a.sh""#));
        assert_finds(&project, &["has no run bit"]);
        project.succeed("validate --fix --unsafe-fixes --strict");
    }
}

#[test]
fn each_host_is_held_to_its_own_form() {
    let project = garden();
    let flat =
        r#"{"version": 1, "hooks": {"sessionStart": [{"type": "command", "bash": "date"}]}}"#;
    project.write(HOOKS, flat);
    assert_finds(
        &project,
        &["`sessionStart` is not an event, so Claude Code"],
    );
    project
        .remove(".claude-plugin")
        .write("plugin.json", r#"{"name": "garden", "skills": "skills/"}"#);
    project.assert_clean();
    project
        .write(
            "bare/.codex-plugin/plugin.json",
            r#"{"name": "bare", "skills": "./skills/"}"#,
        )
        .assert_clean();
    // Another program's files of the same names.
    project
        .write("panel/plugin.json", "{")
        .write("panel/hooks/use.ts", "")
        .write("panel/marketplace.json", "[]");
    project.assert_clean();
}

#[test]
fn a_manifest_gives_files_their_kinds() {
    let project = garden();
    project
        .write("crew/scout.md", "---\nname: scout\n---\n")
        .write("config/on.json", "{}");
    project.assert_clean();
    project.write(
        MANIFEST,
        r#"{"name": "garden", "agents": "./crew/scout.md", "hooks": "./config/on.json"}"#,
    );
    assert_finds(
        &project,
        &[
            "error hooks: `hooks` is missing",
            "warning agent-file: `description` is missing",
        ],
    );
}

#[test]
fn what_a_list_leaves_out_is_named() {
    let project = garden();
    project
        .write("skills/pests/slugs/SKILL.md", page("slugs"))
        .write("skills/pests/moles/SKILL.md", page("moles"));
    assert_finds(
        &project,
        &["the skills in `./skills/pests` are not directly in `./skills`"],
    );
    project.write("skills/drafts/frost/SKILL.md", page("frost"));
    project.write(
        MANIFEST,
        r#"{"name": "garden", "skills": ["./skills/pests/slugs"]}"#,
    );
    assert_finds(&project, &["`skills` leaves out `./skills/pests/moles`"]);

    project
        .remove(MANIFEST)
        .remove("skills/pests")
        .write("skills/weeding/SKILL.md", page("weeding"));
    let entry = |name: &str| json!({ "name": name, "source": "./", "skills": [format!("./skills/{name}")] });
    project.write(MARKETPLACE, marketplace(json!([entry("sowing")])));
    assert_finds(
        &project,
        &["warning marketplace: `skills` leaves out `./skills/weeding`"],
    );
    project
        .write(
            MARKETPLACE,
            marketplace(json!([entry("sowing"), entry("weeding")])),
        )
        .assert_clean();
}

#[test]
fn a_changed_plugin_needs_a_new_version() {
    let project = allotment();
    project.commit();
    let since = || project.findings(&["--since", "HEAD"]);
    project
        .write("plugins/beds/README.md", "# Beds\n")
        .append("plugins/pots/skills/review/SKILL.md", "More.\n");
    assert_eq!(since(), [""; 0]);
    project.write("plugins/beds/agents/a.md", page("a"));
    assert_eq!(
        since(),
        ["warning plugin-manifest plugins/beds/.claude-plugin/plugin.json:1"]
    );
    project.assert_clean();
    project.edit("plugins/beds/.claude-plugin/plugin.json", "1.0.0", "1.1.0");
    assert_eq!(since(), [""; 0]);
}

#[test]
fn a_reserved_name_is_an_error_for_all_but_its_owner() {
    let project = garden();
    project.write(MANIFEST, r#"{"name": "claude-garden"}"#);
    assert_finds(
        &project,
        &["error plugin-manifest: the name `claude-garden` is reserved"],
    );
    project
        .write(
            MANIFEST,
            r#"{"name": "claude-garden", "author": {"name": "Anthropic"}}"#,
        )
        .assert_clean();
    let entry =
        json!({ "name": "anthropic-beds", "source": { "source": "github", "repo": "a/b" } });
    project.write(MARKETPLACE, marketplace(json!([entry])));
    assert_finds(
        &project,
        &["error marketplace: the name `anthropic-beds` is reserved"],
    );
}

#[test]
fn versions_must_agree() {
    let project = allotment();
    project.edit(
        MARKETPLACE,
        r#""name": "beds","#,
        r#""name": "beds", "version": "1.1.0","#,
    );
    project.write(
        "plugins/beds/.codex-plugin/plugin.json",
        r#"{"name": "beds", "version": "0.9.0"}"#,
    );
    assert_finds(
        &project,
        &[
            "warning marketplace: the version is `1.1.0` here and `1.0.0`",
            "warning plugin-manifest",
        ],
    );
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
fn a_plugin_without_skills_is_checked() {
    let project = Project::empty();
    project
        .write(MANIFEST, r#"{"name": "garden"}"#)
        .write("agents/a.md", page("a"));
    project.succeed("validate --strict");
    project.succeed("audit");
    project.write(HOOKS, "{}");
    for paths in [&[][..], &[HOOKS], &["agents", "hooks"]] {
        assert_eq!(project.findings(paths), ["error hooks hooks/hooks.json:1"]);
    }
}

#[test]
fn broken_json_of_any_kind_is_one_finding() {
    for path in [MANIFEST, MARKETPLACE, HOOKS] {
        for text in [
            &b""[..],
            b"[]",
            b"{\"a\": \"\xC3\xA9",
            &[b'['; 100_000],
            b"{\"name\": \"a\nb\"}",
            b"\0\x01\xFF",
        ] {
            let project = garden();
            let findings = project.write(path, text).findings(&[]);
            assert!(
                findings.len() == 1 && findings[0].contains(path),
                "{path}: {findings:?}"
            );
        }
    }
}

#[test]
fn a_plugin_or_a_folder_of_a_monorepo_is_a_namespace() {
    let project = allotment();
    project
        .write(".claude/skills/tidy/SKILL.md", page("tidy"))
        .write("web/.claude/skills/tidy/SKILL.md", page("tidy"));
    project
        .write("lone/.claude-plugin/plugin.json", r#"{"name": "lone"}"#)
        .write("lone/SKILL.md", page("digging"));
    project.assert_clean();
    let audit = project.run(&["audit", "--format", "json"]).json();
    let plugins: Vec<&Value> = audit["skills"]
        .as_array()
        .unwrap()
        .iter()
        .map(|skill| &skill["plugin"])
        .collect();
    assert_eq!(json!(plugins), json!([null, "lone", "beds", "pots", null]));
    assert_eq!(audit["overlaps"], json!([]));

    project.write("plugins/pots/skills/second/SKILL.md", page("review"));
    assert!(
        project
            .findings(&[])
            .contains(&"error duplicate-name plugins/pots/skills/second/SKILL.md:2".to_owned())
    );
}

#[test]
fn a_nested_skill_is_dropped_unless_its_plugin_offers_it() {
    let project = garden();
    let inner = |project: &Project| {
        let audit = project
            .run(&["audit", "--format", "json", "--host", "claude,codex"])
            .json();
        audit["skills"]
            .as_array()
            .unwrap()
            .iter()
            .find(|skill| skill["name"] == "peas")
            .unwrap()["hosts"]
            .clone()
    };
    project.write("skills/sowing/peas/SKILL.md", page("peas"));
    assert_eq!(
        inner(&project),
        json!({"claude": "dropped", "codex": "loads"})
    );
    let said = project.run(&["validate", "--host", "claude,codex"]).stdout;
    assert!(
        said.contains("this skill is nested in `sowing`, so Claude Code drops the skill"),
        "{said}"
    );

    project.write(
        MANIFEST,
        r#"{"name": "garden", "skills": ["./skills/sowing", "./skills/sowing/peas"]}"#,
    );
    assert_eq!(
        inner(&project),
        json!({"claude": "loads", "codex": "loads"})
    );
    assert_eq!(project.findings(&[]), [""; 0]);
}

#[test]
fn a_listing_budget_is_for_one_plugin() {
    let project = allotment();
    let is_over = |project: &Project| {
        project
            .findings_of("audit", &[])
            .iter()
            .any(|found| found.contains("context-cost"))
    };
    project.append(
        "skillkit.toml",
        "hosts = [\"copilot\"]\nlisting-budgets = { copilot = 200 }\n",
    );
    assert!(!is_over(&project));
    project.write("plugins/pots/skills/second/SKILL.md", page("second"));
    assert!(is_over(&project));
    assert_eq!(
        project.run(&["audit", "--format", "json"]).json()["listings"][0]["plugin"],
        "pots"
    );
}

#[test]
fn a_link_may_lead_anywhere_in_its_own_plugin() {
    let project = allotment();
    project
        .write(
            "plugins/pots/skills/soil/SKILL.md",
            page("soil") + "See [it](../review/SKILL.md).\n",
        )
        .assert_clean();
    project.append(
        "plugins/pots/skills/soil/SKILL.md",
        "And [that](../../../beds/skills/review/SKILL.md).\n",
    );
    assert_finds(&project, &["warning link-leaves-skill"]);
}

#[test]
fn new_writes_into_the_plugin_of_the_working_folder() {
    for has_settings in [true, false] {
        let project = allotment();
        if !has_settings {
            project.remove("skillkit.toml");
        }
        project
            .write("plugins/beds/skills/soil/SKILL.md", page("soil"))
            .write("plugins/pots/agents/a.md", page("a"));
        let run = project.run_in(
            "plugins/pots/agents",
            &["new", "soil", "--profile", "standard"],
        );
        assert!(
            project.path("plugins/pots/skills/soil/SKILL.md").exists(),
            "{run:?}"
        );
        project.succeed("validate --strict --profile standard");
    }
}

#[test]
fn new_adds_its_skill_to_a_list_that_would_leave_it_out() {
    let project = garden();
    let codex = |skills: &str| {
        format!("{{\n  \"name\": \"garden\",\n  \"skills\": [\n    {skills}\n  ]\n}}\n")
    };
    project.write(".codex-plugin/plugin.json", codex("\"./skills/sowing\""));
    project.succeed("new weeding");
    assert_eq!(
        project.read(".codex-plugin/plugin.json"),
        codex("\"./skills/sowing\",\n    \"./skills/weeding\"")
    );
    assert_eq!(project.read(MANIFEST), r#"{"name": "garden"}"#);
}

#[test]
fn move_mends_manifests_and_calls_of_its_own_plugin_only() {
    let project = allotment();
    let manifest = "plugins/beds/.claude-plugin/plugin.json";
    project.write(
        manifest,
        r#"{"name": "beds", "skills": ["./skills/review/"]}"#,
    );
    project.write("plugins/pots/skills/inspect/SKILL.md", page("inspect"));
    project.write(
        "NOTES.md",
        "Run `/beds:review`, not pots:review or seedbeds:review.\n",
    );
    project.refuse("move review inspect", "give the path of one");
    project.succeed("move plugins/beds/skills/review inspect");
    assert_eq!(
        project.read(manifest),
        r#"{"name": "beds", "skills": ["./skills/inspect/"]}"#
    );
    assert_eq!(
        project.read("NOTES.md"),
        "Run `/beds:inspect`, not pots:review or seedbeds:review.\n"
    );
    project.assert_clean();
    assert!(
        project
            .succeed("move --layout flat")
            .stderr
            .contains("where their plugins have them")
    );
    assert!(project.path("plugins/pots/skills/review").exists());
}

#[test]
fn a_new_layout_keeps_a_plugins_skills_loading() {
    let project = Project::valid();
    project.write(
        MANIFEST,
        r#"{"name": "team", "skills": ["./skills/review", "./skills/testing"]}"#,
    );
    for layout in ["flat", "skills", "category"] {
        project.succeed(&format!("move --layout {layout}"));
        project.assert_clean();
    }
    assert!(
        project
            .read(MANIFEST)
            .contains("./skills/review/diff-summary")
    );
}
