//! Commands that a host runs, tags and nested skills. What hosts drop or misread is also held to their own answers,
//! in `host_probes.rs`.

use serde_json::json;

use super::helpers::{
    examples::wording_of_bad_example,
    first_run::{assert_pedantic, assert_reported, plugin_with},
    hosts::{plain, said},
    plugins::{MANIFEST, garden, page},
    tides::TIDES,
};
use crate::support::{Project, repository};

fn with_body(keys: &str, body: &str) -> Project {
    let project = Project::empty();
    let text = format!("---\nname: tides\ndescription: Looks up tides.\n{keys}\n---\n\n{body}\n");
    project
        .write("skillkit.toml", "profile = 'standard'\n")
        .write("skills/tides/SKILL.md", text);
    project
}

fn is_reported(keys: &str, body: &str, host: &str) -> bool {
    let findings = with_body(keys, body).findings(&["--host", host]);
    findings
        .iter()
        .any(|found| found.starts_with("warning host-load"))
}

#[test]
fn a_command_that_allowed_tools_covers_is_meant() {
    for (tools, command, is_covered) in [
        ("Bash", "python3 -c 'print(1)'", true),
        ("Bash(*)", "python3 -c 'print(1)'", true),
        (
            "Read Bash(python3 *)",
            "python3 -c 'import os; print(1)' | head -1",
            true,
        ),
        ("[Read, 'Bash(python3:*)']", "python3", true),
        (
            "Bash(git * --short)",
            "git status --short 2>/dev/null || echo none",
            true,
        ),
        ("Bash(python3)", "python3 -c 'print(1)'", false),
        ("Bash(python *)", "python3 -c 'print(1)'", false),
        ("Bash(git log *)", "python3 -c 'print(1)'", false),
        ("Bash(python3 *)", "python3 a.py && perl -e 1", false),
        ("Read", "gh pr diff", false),
    ] {
        let keys = format!("allowed-tools: {tools}");
        assert_eq!(
            is_reported(&keys, &format!("State: !`{command}`"), "claude"),
            !is_covered,
            "{tools}: {command}"
        );
    }
}

#[test]
fn a_command_is_reported_where_claude_code_stops_at_it() {
    let table = std::fs::read_to_string(repository().join("fixtures/hosts/commands.tsv")).unwrap();
    for line in table.lines().filter(|line| !line.starts_with('#')) {
        let (answer, rest) = line.split_once('\t').unwrap();
        let (command, allowed) = rest.split_once('\t').unwrap_or((rest, "Read"));
        let (skill, slash_command) = (".claude/skills/tides/SKILL.md", ".claude/commands/ebb.md");
        let text = format!(
            "---\nname: tides\ndescription: Looks up tides.\narguments: [issue]\nallowed-tools: {allowed}\n---\nState: !`{command}`\n"
        );
        let project = Project::empty();
        project.write(skill, &text).write(slash_command, &text);
        let findings = project.findings(&[]);
        let stops = |path: &str| findings.contains(&format!("warning host-load {path}:7"));
        assert_eq!(stops(skill), answer == "stops", "{line}");
        assert_eq!(
            stops(slash_command),
            answer == "stops" || command.contains("${CLAUDE_SKILL_DIR}"),
            "{line}"
        );
    }
}

#[test]
fn a_slash_command_is_held_to_the_permissions_of_its_own_host_and_project() {
    let stops = |path: &str| {
        let project = plugin_with("Read.");
        project
            .write(
                ".claude/settings.json",
                r#"{"permissions": {"allow": ["Bash(make *)"]}}"#,
            )
            .write(path, "---\ndescription: Builds.\n---\nState: !`make all`\n");
        project.findings(&[]) == [format!("warning host-load {path}:4")]
    };
    assert!(stops("commands/build.md"));
    assert!(!stops(".claude/commands/make/build.md"));
    assert!(!stops(".opencode/commands/build.md"));
}

#[test]
fn a_plugins_skill_needs_permission_to_read_its_own_files() {
    let project = plugin_with("State: !`wc -l ${CLAUDE_SKILL_DIR}/SKILL.md`");
    assert_reported(&project, "host-load");
    project.edit(
        TIDES,
        "description:",
        "allowed-tools: Bash(wc *)\ndescription:",
    );
    let needed = "Read(/${CLAUDE_PLUGIN_ROOT}/**)";
    assert!(
        project
            .run(&["validate", "--format", "json"])
            .stdout
            .contains(needed)
    );
    project.edit(TIDES, "Bash(wc *)", needed);
    assert_eq!(project.findings(&[]), [""; 0]);
}

#[test]
fn the_help_offers_no_pattern_that_the_host_would_refuse() {
    let help = |body: &str| {
        with_body("", body)
            .run(&["validate", "--host", "claude"])
            .stdout
    };
    let of_variable = help("!`echo $OUT`");
    assert!(
        of_variable.contains("`$OUT` cannot be checked") && !of_variable.contains("Bash(echo"),
        "{of_variable}"
    );
    assert!(help("!`make 2>/dev/null`").contains("`Bash(make *)`"));
    assert!(help("!`ls ~/.notes/*.md`").contains("`Read(~/.notes/**)`"));
    assert!(help("!`ls ~/.notes/`").contains("`Read(~/.notes/**)`"));
    assert!(help("!`make $1`").contains("`Bash(make *)`"));
    assert!(help("Write `` !`command` `` for that.").contains("help: put something"));
}

#[test]
fn each_host_has_its_own_idea_of_a_command() {
    for (body, in_claude, in_opencode) in [
        ("```!\nmake\n```", true, false),
        ("```md\n!`make`\n```", true, true),
        ("Look for `#REF!` and `#N/A`.", false, true),
        ("It ends with `!`.", false, false),
    ] {
        assert_eq!(is_reported("", body, "claude"), in_claude, "{body}");
        assert_eq!(is_reported("", body, "opencode"), in_opencode, "{body}");
        assert!(!is_reported("", body, "codex,copilot,gemini"), "{body}");
    }
    assert!(is_reported(
        "allowed-tools: Bash",
        "Look for `#REF!` and `#N/A`.",
        "opencode"
    ));
}

#[test]
fn a_tag_matters_only_to_a_skill_that_may_be_uploaded() {
    for (folder, text, host, count) in [
        ("skills", "Reads <tide> files.", "claude", 1),
        ("skills", "Reads <tide> files.", "vscode", 0),
        ("skills", "Turns a -> b, if a <> b.", "claude", 0),
        (".claude/skills", "Reads <tide> files.", "claude", 0),
    ] {
        let project = Project::empty();
        project.write(
            &format!("{folder}/tides/SKILL.md"),
            format!("---\nname: tides\ndescription: {text}\n---\nRead.\n"),
        );
        let findings = project.findings(&["--profile", "standard", "--host", host]);
        assert_eq!(
            findings.len(),
            count,
            "{folder} {text} {host}: {findings:?}"
        );
    }
}

#[test]
fn wording() {
    let body = "Version: !`python3 -V`\n\nType `:w !` and then `wc`.\n\n```!\nmake\n```";
    let project = with_body("allowed-tools: Bash(git log *)", body);
    let said = ["claude", "opencode"].map(|host| project.run(&["validate", "--host", host]).stdout);
    insta::assert_snapshot!(said.concat());
}

#[test]
fn a_nested_skill_is_out_of_some_hosts_reach() {
    let project = Project::empty();
    let skill = |name: &str| format!("---\nname: {name}\ndescription: Does {name}.\n---\n");
    project.write(".claude/skills/group/deep/SKILL.md", skill("deep"));
    project
        .write("outer/SKILL.md", skill("outer"))
        .write("outer/inner/SKILL.md", skill("inner"));
    let expected = [
        "warning host-load .claude/skills/group/deep/SKILL.md:1",
        "warning host-load outer/inner/SKILL.md:1",
    ];
    assert_eq!(project.findings(&["--profile", "standard"]), expected);
    assert_eq!(
        project.findings(&["--profile", "standard", "--host", "codex"]),
        [""; 0]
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
fn a_nested_skill_that_its_parent_sends_the_model_to_is_fine() {
    let findings = |mention: &str| {
        let project = Project::empty();
        project
            .write("skills/games/SKILL.md", plain("games") + mention)
            .write("skills/games/web/SKILL.md", plain("web"));
        said(&project, &[])
            .into_iter()
            .filter(|found| found.starts_with("host-load"))
            .count()
    };
    for mention in [
        "Read web/SKILL.md.",
        "Use games/web.",
        "Read `<kind>/SKILL.md` for `web`.",
        "[Browsers](web)",
    ] {
        assert_eq!(findings(mention), 0, "{mention}");
    }
    for mention in [
        "Search the web.",
        "See `references/web.md`.",
        "Use `games/web-old`.",
    ] {
        assert_eq!(findings(mention), 1, "{mention}");
    }
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("host-load"));
}

#[test]
fn a_tag_and_what_only_an_old_host_does_are_pedantic() {
    let tagged = plugin_with("Look it up.");
    tagged.edit(TIDES, "Looks up tides.", "Looks up tides at <port>.");
    assert_pedantic(&tagged, "host-load");
    assert_pedantic(
        &plugin_with("Keep `word !` or `word ?` as it is."),
        "host-load",
    );
}

#[test]
fn a_project_may_take_over_a_built_in_command() {
    let project = Project::empty();
    project.write(".claude/skills/review/SKILL.md", plain("review"));
    assert_pedantic(&project, "host-load");
}

#[test]
fn a_stray_may_lie_below_another() {
    let project = Project::empty();
    for (folder, name) in [
        (".claude/skills/a", "a"),
        ("public", "public"),
        ("public/skills/b", "b"),
    ] {
        project.write(&format!("{folder}/SKILL.md"), plain(name));
    }
    assert_pedantic(&project, "host-load");
}

#[test]
fn a_permission_counts_beside_invalid_yaml_and_inside_a_condition() {
    let keys = "allowed-tools: Bash(python3 *)\nargument-hint: [a] [b]";
    assert!(!is_reported(keys, "State: !`python3 a.py`", "claude"));
    let body = "State: !`if true; then python3 a.py; fi`";
    assert!(!is_reported(
        "allowed-tools: Bash(python3 *)",
        body,
        "claude"
    ));
}

#[test]
fn the_projects_settings_may_allow_a_command() {
    let project = Project::empty();
    project.write(
        ".claude/skills/tides/SKILL.md",
        plain("tides") + "State: !`gh issue list`\n",
    );
    let allowing = |rule: &str| {
        project.write(
            ".claude/settings.json",
            json!({"permissions": {"allow": [rule]}}).to_string(),
        );
        project.findings(&[])
    };
    assert_eq!(allowing("Bash(gh issue *)"), [""; 0]);
    assert_eq!(
        allowing("Bash(gh pr *)"),
        ["warning host-load .claude/skills/tides/SKILL.md:7"]
    );
}

#[test]
fn a_folder_with_a_miscased_file_hides_no_skill() {
    let project = Project::empty();
    project
        .write("outer/skill.md", plain("outer"))
        .write("outer/inner/SKILL.md", plain("inner"));
    let findings = project.findings(&["--profile", "standard"]);
    assert_eq!(findings, ["error V-01 outer/skill.md:1"]);
}

#[test]
fn a_command_for_powershell_is_not_judged_as_one_for_bash() {
    let body = "State: !`git status 2>$null`";
    assert!(!is_reported("shell: powershell", body, "claude"));
    assert!(is_reported("shell: bash", body, "claude"));
}

#[test]
fn a_keyword_on_a_line_of_its_own_is_no_command() {
    let body = "```!\nif [ -f a ]\nthen\n  make\nelse\n  echo none\nfi\n```";
    assert!(!is_reported("allowed-tools: Bash(make)", body, "claude"));
    assert!(is_reported("", body, "claude"));
}

#[test]
#[cfg(unix)]
fn a_symlinked_file_matters_where_a_host_looks() {
    let linked_in = |home: &str| {
        let project = Project::empty();
        project
            .write(".claude/skills/tides/SKILL.md", plain("tides"))
            .write("notes/moon.md", plain("moon"))
            .symlink(
                &format!("{home}/skills/moon/SKILL.md"),
                "../../../notes/moon.md",
            );
        project
    };
    assert_pedantic(&linked_in("extras"), "host-load");
    assert_reported(&linked_in(".agents"), "host-load");
}

#[test]
fn the_grant_that_is_advised_is_for_one_subcommand() {
    let project = super::helpers::tides::with_body("Now: !`gh pr view --json title`");
    let said = project.run(&["validate"]).stdout;
    assert!(said.contains("`Bash(gh pr view *)`"), "{said}");
}

#[cfg(unix)]
#[test]
fn a_linked_file_troubles_only_a_host_that_is_given_that_copy() {
    for (real, link, is_reported) in [(".codex", ".claude", false), (".claude", ".agents", true)] {
        let project = crate::support::Project::empty();
        project
            .write(
                &format!("{real}/skills/tides/SKILL.md"),
                super::helpers::hosts::plain("tides"),
            )
            .symlink(
                &format!("{link}/skills/tides/SKILL.md"),
                format!("../../../{real}/skills/tides/SKILL.md"),
            );
        let expected =
            is_reported.then(|| format!("warning host-load {link}/skills/tides/SKILL.md:1"));
        assert_eq!(project.findings(&[]), Vec::from_iter(expected), "{link}");
    }
}
