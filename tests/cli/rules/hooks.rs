//! Which hooks are errors is held to the real hosts in `plugins.rs`.

use serde_json::{Value, json};

use super::helpers::{
    examples::wording_of_bad_example,
    first_run,
    plugins::{HOOKS, assert_finds, garden},
    wording::wording_for,
};
use crate::support::{Project, repository};

fn hook(event: &str, matcher: &str, command: &str) -> String {
    json!({ "hooks": { event: [{ "matcher": matcher, "hooks": [{ "type": "command", "command": command }] }] } })
        .to_string()
}

#[test]
fn settings_and_agents_are_held_to_their_hosts_form() {
    let mut said = String::new();
    for file in [
        (
            ".claude/settings.json",
            r#"{"hooks": {"PreToolUse": [{"type": "command", "command": "date"}]}}"#,
        ),
        (".claude/settings.json", r#"{"model": "m", "Stop": []}"#),
        (
            ".claude/settings.json",
            r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/a.sh"}]}]}}"#,
        ),
        (
            ".claude/agents/a.md",
            "---\nname: a\ndescription: Use when: asked\nhooks:\n  PreToolUs: []\n---\n",
        ),
        (".codex/hooks.json", r#"{"$schema": "s", "hooks": {}}"#),
        (".github/hooks/a.json", r#"{"version": 2, "hooks": {}}"#),
        (
            ".gemini/settings.json",
            r#"{"hooks": {"PreToolUse": [], "enabled": true}}"#,
        ),
    ] {
        said += &wording_for("hooks", &[file]);
    }
    insta::assert_snapshot!(said);
}

#[test]
fn a_plugin_for_two_hosts_may_use_the_events_of_either() {
    let manifest = r#"{"name": "sea"}"#;
    let (claude, codex) = (
        (".claude-plugin/plugin.json", manifest),
        (".codex-plugin/plugin.json", manifest),
    );
    let hooks = ("hooks/hooks.json", r#"{"hooks": {"Notification": []}}"#);
    assert_eq!(wording_for("hooks", &[claude, codex, hooks]), "");
    assert!(wording_for("hooks", &[codex, hooks]).contains("Codex never runs its hooks"));
}

#[test]
fn settings_without_hooks_pass() {
    for text in ["", "{}", "\u{FEFF}{\"permissions\": {\"allow\": []}}"] {
        assert_eq!(wording_for("hooks", &[(".claude/settings.json", text)]), "");
    }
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
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("hooks"));
}

#[test]
fn the_start_of_a_tools_name_is_completed() {
    let hooks = r#"{"hooks": {"PreToolUse": [{"matcher": "mcp__", "hooks": [{"type": "command", "command": "true"}]}]}}"#;
    let said = super::helpers::wording::wording_for("hooks", &[(".claude/settings.json", hooks)]);
    assert!(said.contains("write `mcp__.*`"), "{said}");
}

#[test]
fn a_sessions_stop_is_its_end() {
    let project = super::helpers::first_run::plugin_with("Look it up.");
    let hooks =
        r#"{"hooks": {"SessionStop": [{"hooks": [{"type": "command", "command": "date"}]}]}}"#;
    let said = super::helpers::wording::wording(project.write("hooks/hooks.json", hooks), "hooks");
    assert!(said.contains("did you mean `SessionEnd`?"), "{said}");
}

#[test]
fn a_hook_or_a_page_is_reported_exactly_where_claude_code_misses_its_point() {
    let table = std::fs::read_to_string(repository().join("fixtures/hosts/effects.jsonl")).unwrap();
    for line in table.lines() {
        let probe: Value = serde_json::from_str(line).unwrap();
        let project = Project::empty();
        for (path, content) in probe["files"].as_object().unwrap() {
            project.write(
                path,
                content.as_str().map_or(content.to_string(), str::to_owned),
            );
        }
        // A rule for other files is meant not to be heard.
        let works = probe["heard"] != probe.get("is_for_other_files").is_some();
        let findings = project.findings(&[]);
        assert_eq!(
            findings.len(),
            usize::from(!works),
            "{}: {findings:?}",
            probe["name"]
        );
        assert!(
            findings.iter().all(|found| found.starts_with("warning")),
            "{findings:?}"
        );
    }
}

#[test]
fn a_fault_in_a_script_is_shown_there_once_however_many_hooks_run_it() {
    let run = json!([{"hooks": [{"type": "command", "command": "sh \"${CLAUDE_PLUGIN_ROOT}/hooks/guard.sh\""}]}]);
    let project = first_run::plugin_with("Read.");
    project
        .write(
            "hooks/hooks.json",
            json!({"hooks": {"PreToolUse": run, "PostToolUse": run}}).to_string(),
        )
        .write("hooks/guard.sh", "# Guards.\nfile=\"$CLAUDE_FILE_PATH\"\n");
    let report = project.run(&["validate", "--format", "json"]).json();
    let [finding] = &report["findings"].as_array().unwrap()[..] else {
        panic!("{report}");
    };
    assert_eq!(
        finding["message"],
        "the hook's `guard.sh` reads `$CLAUDE_FILE_PATH`, which Claude Code never sets"
    );
    assert_eq!(finding["related"]["path"], "hooks/guard.sh");
    assert_eq!(finding["related"]["line"], 2);
    project.edit(
        "hooks/guard.sh",
        "Guards.",
        "skillkit-ignore hooks: a wrapper sets it",
    );
    assert_eq!(project.findings(&[]), [""; 0]);
    assert_eq!(project.findings(&["--isolated"]).len(), 1);
    let in_skill = "skills/tides/scripts/guard.sh";
    let script = project.read("hooks/guard.sh");
    let moved = project
        .read("hooks/hooks.json")
        .replace("hooks/guard.sh", in_skill);
    project
        .write(in_skill, script)
        .write("hooks/hooks.json", moved);
    assert_eq!(project.findings(&[]), [""; 0]);
}

#[test]
fn a_command_in_place_of_a_hook_is_shown_the_form_of_one() {
    let project = garden();
    project.write(
        HOOKS,
        r#"{"hooks": {"SessionStart": [{"hooks": ["date"]}]}}"#,
    );
    let said = project.run(&["validate"]).stdout;
    assert!(
        said.contains(r#"{ "type": "command", "command": … }"#),
        "{said}"
    );
}

#[test]
fn a_script_that_is_named_alone_is_refused_with_what_to_name() {
    let project = crate::support::Project::empty();
    project.write("guard.sh", "exit 0\n");
    project.refuse("validate guard.sh", "the settings that use it");
}

#[test]
fn a_wrong_setting_and_a_filter_that_cannot_match_have_their_wording() {
    let with_if = |event: &str, rule: &str| {
        json!({"hooks": {event: [{"hooks": [{"type": "command", "command": "date", "if": rule}]}]}})
            .to_string()
    };
    let mut said = String::new();
    for settings in [
        r#"{"permissions": {"allow": "Bash"}, "newer": 1}"#.to_owned(),
        r#"{"extraKnownMarketplaces": {"a": {"source": {"source": "local"}}}}"#.to_owned(),
        hook("PreToolUse", "edit|write", "date"),
        hook("SessionStart", "start", "date"),
        with_if("PreToolUse", "git commit"),
        with_if("PreToolUse", "Bash(git *) || Bash(gh *)"),
        with_if("Stop", "Bash(git *)"),
    ] {
        said += &wording_for("hooks", &[(".claude/settings.json", &settings)]);
    }
    said += &wording_for(
        "hooks",
        &[(".codex/config.toml", "[[hooks.Stop]]\nhooks = \"date\"\n")],
    );
    insta::assert_snapshot!(said);
    for rule in [
        "mcp__a-b__*",
        "Edit(src/(app)/*.ts)",
        "Bash(python -c 'A(1) or B(2)')",
        "",
    ] {
        let settings = with_if("PostToolUse", rule);
        assert_eq!(
            wording_for("hooks", &[(".claude/settings.json", &settings)]),
            ""
        );
    }
}

#[test]
fn a_plugin_for_two_hosts_may_match_the_tools_of_either() {
    let project = garden();
    project.write(HOOKS, hook("PreToolUse", "apply_patch", "date"));
    assert_finds(&project, &["the matcher `apply_patch` is no tool's name"]);
    project
        .write(".codex-plugin/plugin.json", r#"{"name": "garden"}"#)
        .assert_clean();
}

#[test]
fn only_a_slip_in_an_event_is_corrected() {
    for (typed, corrected) in [
        ("PreCommit", "PreCommit"),
        ("PostCommit", "PostCommit"),
        ("PostToolUseFailed", "PostToolUseFailure"),
        ("Session", "Session"),
        ("PreCompcat", "PreCompact"),
        ("pre_tool_use", "PreToolUse"),
        ("PreTool", "PreToolUse"),
        ("userPromptSubmitted", "UserPromptSubmit"),
    ] {
        let project = garden();
        project.write(HOOKS, hook(typed, "", "date"));
        project.run(&["validate", "--fix", "--unsafe-fixes"]);
        assert_eq!(project.read(HOOKS), hook(corrected, "", "date"));
    }
}

#[test]
fn codexs_settings_are_never_rewritten_as_json() {
    let (project, settings) = (garden(), "[[Stop]]\nmatcher = \"\"\n");
    project.write(".codex/config.toml", settings);
    assert_finds(&project, &["`Stop` is not inside a `hooks` object"]);
    project.run(&["validate", "--fix", "--unsafe-fixes"]);
    assert_eq!(project.read(".codex/config.toml"), settings);
}

#[test]
fn an_empty_file_at_a_plugins_root_loses_no_hook() {
    let project = super::helpers::first_run::plugin_with("Read.");
    assert_eq!(project.write("hooks.json", "{}").findings(&[]), [""; 0]);
    assert_eq!(
        project
            .write("hooks.json", r#"{"hooks": {}}"#)
            .findings(&[]),
        ["warning hooks hooks.json:1"]
    );
}

#[test]
fn a_list_of_hooks_at_a_plugins_root_is_not_empty() {
    let project = super::helpers::first_run::plugin_with("Read.");
    project.write("hooks.json", r#"[{"event": "Stop", "command": "date"}]"#);
    assert_eq!(project.findings(&[]), ["warning hooks hooks.json:1"]);
}
