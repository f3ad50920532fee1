//! Manifests, marketplaces, hooks and agents, and a plugin as its skills' namespace.

use serde_json::{Value, json};

use crate::rules::helpers::plugins::{
    HOOKS, MANIFEST, MARKETPLACE, allotment, assert_finds, garden, marketplace, page, standard,
};
use crate::support::{Project, repository};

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
