use super::helpers::{
    examples::wording_of_bad_example,
    first_run,
    tides::{SCRIPT, TIDES, with_body},
    wording::wording,
};
use crate::support::Project;

const MANIFEST: &str = r#"{"name": "sea", "version": "1.0.0", "description": "The sea."}"#;

fn plugin_with(body: &str) -> Project {
    let project = with_body(body);
    project
        .write(".claude-plugin/plugin.json", MANIFEST)
        .write(SCRIPT, "true\n");
    project
}

#[test]
fn a_page_runs_its_files_from_where_they_are_installed() {
    let mut said = String::new();
    for body in [
        "Run `sh ~/.claude/skills/tides/scripts/tides.sh`.",
        "```sh\nsh skills/tides/scripts/tides.sh\n```",
    ] {
        said += &wording(&plugin_with(body), "install-path");
    }
    let alone = with_body("Run `sh skills/tides/scripts/tides.sh`.");
    said += &wording(alone.write(SCRIPT, "true\n"), "install-path");

    let in_project =
        with_body("Run `sh .cursor/skills/tides/a.sh`, then `sh ${CLAUDE_PLUGIN_ROOT}/b.sh`.");
    in_project
        .write(".claude/skills/tides/SKILL.md", in_project.read(TIDES))
        .write(".claude/skills/tides/a.sh", "true\n")
        .write(".claude/skills/tides/b.sh", "true\n")
        .remove("skills");
    said += &wording(&in_project, "install-path");
    insta::assert_snapshot!(said);
}

#[test]
fn a_path_that_holds_after_an_install_passes() {
    for body in [
        "Run `sh scripts/tides.sh`, or `sh ${CLAUDE_PLUGIN_ROOT}/skills/tides/scripts/tides.sh`.",
        "Run the project's `sh tools/test.sh`.",
        "Read `~/.claude/plugins/data/sea-shop/skillkit.toml`.",
        "Never run `sh ~/.claude/skills/tides/scripts/tides.sh`.",
        "```sh\ngit clone https://example.com/sea && cd sea\nsh skills/tides/scripts/tides.sh\n```",
        "Run `sh ~/.claude/skills/other/scripts/tides.sh`.",
    ] {
        assert_eq!(
            plugin_with(body)
                .write("tools/test.sh", "true\n")
                .findings(&[]),
            [""; 0],
            "{body}"
        );
    }
}

fn with_script(name: &str, text: &str) -> Project {
    let project = with_body("");
    for shared in [
        "common/clock.py",
        "common/clock.js",
        "common/clock.sh",
        "skills/tides/lib/own.py",
    ] {
        project.write(shared, "\n");
    }
    project.write(&format!("skills/tides/scripts/{name}"), text);
    project
}

#[test]
fn a_script_loads_only_what_is_installed_with_it() {
    let mut said = String::new();
    for (name, text) in [
        (
            "a.py",
            "ROOT = Path(__file__).resolve().parents[3]\nsys.path.insert(0, str(ROOT / \"common\"))\nimport clock\n",
        ),
        (
            "b.py",
            "sys.path.append(os.path.join(os.path.dirname(__file__), '..', '..', '..'))\r\nfrom common.clock import now\r\n",
        ),
        ("c.js", "const clock = require('../../../common/clock');\n"),
        ("d.sh", ". \"$(dirname \"$0\")/../../../common/clock.sh\"\n"),
    ] {
        said += &wording(&with_script(name, text), "install-path");
    }
    insta::assert_snapshot!(said);

    let outside = "sys.path.insert(0, str(Path(__file__).parents[3] / 'common'))\n";
    for (name, text) in [
        (
            "a.py",
            "sys.path.insert(0, str(Path(__file__).parent.parent / 'lib'))\nimport own\n"
                .to_owned(),
        ),
        (
            "a.py",
            format!("{outside}try:\n    import clock\nexcept ImportError:\n    pass\n"),
        ),
        ("test_a.py", format!("{outside}import clock\n")),
    ] {
        assert_eq!(with_script(name, &text).findings(&[]), [""; 0], "{text}");
    }
    let in_plugin = with_script("a.py", &format!("{outside}import clock\n"));
    in_plugin
        .write(".claude-plugin/plugin.json", MANIFEST)
        .assert_clean();
}

fn hook(command: &str) -> String {
    serde_json::json!({ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": command }] }] } }).to_string()
}

#[test]
fn a_hook_or_a_server_starts_its_script_from_the_plugins_root() {
    let mut said = String::new();
    for (path, text) in [
        ("hooks/hooks.json", hook("sh ./bin/a.sh now")),
        (
            "hooks/hooks.json",
            hook("sh ~/.claude/plugins/sea/bin/a.sh"),
        ),
        (
            "hooks/hooks.json",
            hook("sh '${CLAUDE_PLUGIN_ROOT}/bin/a.sh'"),
        ),
        (
            ".mcp.json",
            r#"{"a": {"command": "sh", "args": ["bin/a.sh"]}}"#.to_owned(),
        ),
        (
            ".mcp.json",
            r#"{"a": {"command": "sh", "args": ["$CLAUDE_PLUGIN_ROOT/bin/a.sh"]}}"#.to_owned(),
        ),
        (
            ".claude/settings.json",
            hook("sh \"${CLAUDE_PLUGIN_ROOT}/bin/a.sh\""),
        ),
        (
            "commands/c.md",
            "Run `sh $CLAUDE_PLUGIN_ROOT/bin/a.sh`.\n".to_owned(),
        ),
    ] {
        let project = plugin_with("Text.");
        said += &wording(
            project.write("bin/a.sh", "true\n").write(path, text),
            "install-path",
        );
    }
    insta::assert_snapshot!(said);
}

#[test]
fn a_hook_may_run_the_projects_script_and_leave_the_root_to_its_shell() {
    for command in [
        "sh ./scripts/lint.sh",
        "sh \"$CLAUDE_PLUGIN_ROOT/bin/a.sh\"",
        "cd \"$CLAUDE_PLUGIN_ROOT\" && sh bin/a.sh",
    ] {
        let project = plugin_with("Text.");
        project
            .write("bin/a.sh", "true\n")
            .write("hooks/hooks.json", hook(command));
        assert_eq!(wording(&project, "install-path"), "", "{command}");
    }
}

#[test]
fn a_hooks_path_is_rewritten_from_the_plugins_root() {
    let project = plugin_with("Text.");
    project
        .write("bin/a.sh", "true\n")
        .write("hooks/hooks.json", hook("sh ./bin/a.sh now"));
    project.succeed("validate --fix --unsafe-fixes --strict");
    assert_eq!(
        project.read("hooks/hooks.json"),
        hook("sh \"${CLAUDE_PLUGIN_ROOT}/bin/a.sh\" now")
    );
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("install-path"));
}

#[test]
fn the_path_of_a_test_is_pedantic() {
    let running = |script: &str| {
        let path = format!("skills/tides/{script}");
        let project = first_run::plugin_with(&format!("```sh\nbash {path}\n```"));
        project.write(&path, "true\n");
        project
    };
    first_run::assert_reported(&running("scripts/ebb.sh"), "install-path");
    first_run::assert_pedantic(&running("tests/ebb.sh"), "install-path");
}

#[test]
fn a_page_that_leads_to_the_plugins_folder_may_give_a_short_path() {
    const CALL: &str = "## Use\n\nRun `sh skills/tides/scripts/tides.sh` now.";
    first_run::assert_reported(&plugin_with(CALL), "install-path");
    for lead in [
        "```sh\ncd \"${CLAUDE_PLUGIN_ROOT}\"\n```",
        "The script is `${CLAUDE_PLUGIN_ROOT}/skills/tides/scripts/tides.sh`.",
    ] {
        let project = plugin_with(&format!("{lead}\n\n{CALL}"));
        assert_eq!(wording(&project, "install-path"), "", "{lead}");
    }
}

#[test]
fn a_sentence_that_describes_a_command_gives_none() {
    let said = |verb: &str| {
        let body = format!("{verb} `sh skills/tides/scripts/tides.sh` now.");
        wording(&plugin_with(&body), "install-path")
    };
    assert_eq!(said("The other skill runs"), "");
    assert_ne!(said("Run"), "");
}

#[test]
fn a_path_in_an_exported_value_is_no_import() {
    let with = |line: &str| {
        let project = super::helpers::tides::with_body("Look it up.");
        project
            .write("skills/tides/scripts/chart.mjs", line)
            .write("sea.mjs", "");
        project.findings(&[])
    };
    assert_eq!(
        with("export const SEA = resolve(here, '../../../sea.mjs');"),
        [""; 0]
    );
    for import in [
        "export * from '../../../sea.mjs';",
        "import '../../../sea.mjs';",
        "} = require('../../../sea.mjs');",
        "export const sea = require('../../../sea.mjs');",
        "import{level}from'../../../sea.mjs';",
        "} from \"../../../sea.mjs\";",
    ] {
        let expected = ["warning install-path skills/tides/scripts/chart.mjs:1"];
        assert_eq!(with(import), expected, "{import}");
    }
}

#[test]
fn a_launcher_may_change_into_the_plugins_folder() {
    let found_with = |options: &str| {
        let command = format!("uv run {options} skills/tides/main.py");
        let project = first_run::plugin_with(&format!("```sh\n{command}\n```"));
        let handler = serde_json::json!({"type": "command", "command": command});
        let hooks = serde_json::json!({"hooks": {"Stop": [{"hooks": [handler]}]}});
        project
            .write("skills/tides/main.py", "print(1)\n")
            .write("hooks/hooks.json", hooks.to_string());
        project.findings(&[])
    };
    assert_eq!(
        found_with("--quiet --with httpx"),
        [
            "warning install-path hooks/hooks.json:1",
            "warning install-path skills/tides/SKILL.md:7"
        ]
    );
    assert_eq!(found_with("--directory \"${CLAUDE_PLUGIN_ROOT}\""), [""; 0]);
    assert_eq!(found_with("--directory=\"${CLAUDE_PLUGIN_ROOT}\""), [""; 0]);
}

#[test]
fn a_template_for_the_users_project_is_found_there() {
    let project = plugin_with("Read `.claude/skills/standards/SKILL.md` first.");
    let text = "---\nname: standards\ndescription: Holds the standards.\n---\nRead.\n";
    project.write("examples/standards/SKILL.md", text);
    assert_eq!(project.findings(&[]), [""; 0]);
    project
        .remove("examples")
        .write("skills/standards/SKILL.md", text);
    assert_eq!(
        project.findings(&[]),
        ["warning install-path skills/tides/SKILL.md:6"]
    );
}

#[test]
fn a_command_cannot_work_out_where_its_plugin_lies() {
    for (code, count) in [
        (r#"sh "${CLAUDE_PLUGIN_ROOT:-.}/tools/ebb.sh""#, 1),
        (r#"sh "$(dirname "$0")/../../tools/ebb.sh""#, 1),
        (
            r#"sh "${CLAUDE_PLUGIN_ROOT:-$HOME/.claude/plugins/coast}/tools/ebb.sh""#,
            0,
        ),
        (r#"sh "$(dirname "$0")/of-the-user.sh""#, 0),
        ("#!/bin/sh\nsh \"$(dirname \"$0\")/ebb.sh\"", 0),
        (
            "ls \"${CLAUDE_PLUGIN_ROOT}\"\nsh \"${CLAUDE_PLUGIN_ROOT:-.}/tools/ebb.sh\"",
            0,
        ),
    ] {
        let project = super::helpers::first_run::plugin_with(&format!("```sh\n{code}\n```"));
        project.write("tools/ebb.sh", "date\n");
        let mut findings = project.findings(&[]);
        findings.retain(|found| found.contains("install-path"));
        assert_eq!(findings.len(), count, "{code}");
    }
}

#[test]
fn a_launchers_folder_is_given_from_the_plugins_root() {
    for (arguments, count) in [
        (r#""run", "--directory", "./server", "main.py""#, 1),
        (r#""--directory", "server", "run", "main.py""#, 1),
        (r#""--directory", "server", "run", "mkdocs""#, 0),
        (
            r#""run", "--directory", "${CLAUDE_PLUGIN_ROOT}/server", "main.py""#,
            0,
        ),
        (r#""run", "--directory", ".", "tides""#, 0),
        (
            r#""run", "${CLAUDE_PLUGIN_ROOT}/server/main.py", "--directory", "server""#,
            0,
        ),
    ] {
        let project = super::helpers::first_run::plugin_with("Read.");
        let servers =
            format!(r#"{{"mcpServers": {{"tides": {{"command": "uv", "args": [{arguments}]}}}}}}"#);
        project
            .write("server/main.py", "")
            .write(".mcp.json", servers);
        assert_eq!(
            project.findings(&[]),
            vec!["warning install-path .mcp.json:1"; count],
            "{arguments}"
        );
    }
}

#[test]
fn a_guess_at_where_the_plugin_is_installed_is_reported() {
    let script = "skills/tides/scripts/tides.sh";
    for (command, fault) in [
        (
            format!("sh ~/.claude/plugins/sea/{script}"),
            "is not where an install",
        ),
        (
            format!("sh ~/.claude/plugins/cache/shop/sea/1.0.0/{script}"),
            "for one version",
        ),
        (
            format!("sh ~/.claude/plugins/cache/shop/sea/*/{script}"),
            "",
        ),
        (
            format!("sh ~/.claude/plugins/marketplaces/sea/{script}"),
            "",
        ),
        (format!("sh ~/.claude/plugins/other/{script}"), ""),
        (
            "cd ~/.claude/skills/tides && ls".to_owned(),
            "write `${CLAUDE_SKILL_DIR}`",
        ),
        (
            "cd \"$HOME/.claude/skills/tides/scripts\"".to_owned(),
            "write `${CLAUDE_SKILL_DIR}/scripts`",
        ),
        ("DEST=~/.claude/skills/tides".to_owned(), ""),
        ("ls ~/.claude/skills/tides".to_owned(), ""),
    ] {
        let said = wording(
            &plugin_with(&format!("```sh\n{command}\n```")),
            "install-path",
        );
        assert!(
            said.contains(fault) && said.is_empty() == fault.is_empty(),
            "{command}: {said}"
        );
    }
}

#[test]
fn a_page_needs_a_variable_that_the_host_fills_in() {
    for (body, help) in [
        (
            "Run `sh $CLAUDE_SKILL_DIR/scripts/tides.sh`.",
            "write `${CLAUDE_SKILL_DIR}`",
        ),
        (
            "Run `sh ${CLAUDE_SKILL_ROOT}/scripts/tides.sh`.",
            "write `${CLAUDE_SKILL_DIR}`",
        ),
        (
            "Run `sh ${CLAUDE_PLUGIN_DIR}/skills/tides/scripts/tides.sh`.",
            "write `${CLAUDE_PLUGIN_ROOT}`",
        ),
        ("Run `sh ${CLAUDE_SKILL_DIR}/scripts/tides.sh`.", ""),
        (
            "Set `CLAUDE_SKILL_ROOT=.`, and run `sh $CLAUDE_SKILL_ROOT/scripts/tides.sh`.",
            "",
        ),
        (
            "```json\n{\"command\": \"sh $CLAUDE_PLUGIN_ROOT/skills/tides/scripts/tides.sh\"}\n```",
            "",
        ),
    ] {
        let said = wording(&plugin_with(body), "install-path");
        assert!(
            said.contains(help) && said.is_empty() == help.is_empty(),
            "{body}: {said}"
        );
    }
}

#[test]
fn a_hook_has_no_other_way_to_its_plugin() {
    for command in [
        "sh ../bin/a.sh",
        "sh \"$(dirname $0)/../bin/a.sh\"",
        "sh \"${CLAUDE_PLUGIN_DIR}/bin/a.sh\"",
        "sh \"$CLAUDE_SKILL_DIR/bin/a.sh\"",
    ] {
        let project = plugin_with("Text.");
        project
            .write("bin/a.sh", "true\n")
            .write("hooks/hooks.json", hook(command));
        let said = wording(&project, "install-path");
        assert!(
            said.contains("write `${CLAUDE_PLUGIN_ROOT}/bin/a.sh`"),
            "{command}: {said}"
        );
    }
}

/// A plugin with a module in it, and another beside it.
fn plugin_between_clocks() -> Project {
    let project = Project::empty();
    project
        .write("common/clock.js", "\n")
        .write("sea/lib/clock.js", "\n")
        .write("sea/.claude-plugin/plugin.json", MANIFEST);
    project
}

#[test]
fn a_hooks_script_loads_only_what_is_in_its_plugin() {
    for (target, expected) in [("../../common/clock.js", 1), ("../lib/clock.js", 0)] {
        let project = plugin_between_clocks();
        project
            .write(
                "sea/hooks/hooks.json",
                hook("node \"${CLAUDE_PLUGIN_ROOT}/hooks/a.js\""),
            )
            .write("sea/hooks/a.js", format!("require(\"{target}\");\n"));
        assert_eq!(project.findings(&[]).len(), expected, "{target}");
    }
}

#[test]
fn a_module_may_come_from_a_folder_that_is_no_package() {
    let text =
        "import sys\nsys.path.append(str(Path(__file__).parents[3]))\nfrom common import clock\n";
    let said = wording(&with_script("a.py", text), "install-path");
    assert!(said.contains("`common/clock.py`"), "{said}");
}

#[test]
fn a_variable_that_is_named_for_the_skill_is_not_taken_for_the_plugins() {
    let project = plugin_with("Run `sh ${CLAUDE_SKILL_ROOT}/scripts/tides.sh`.");
    let said = wording(project.write("scripts/tides.sh", "true\n"), "install-path");
    assert!(said.contains("write `${CLAUDE_SKILL_DIR}`"), "{said}");
}

#[test]
fn an_import_is_followed_in_each_of_its_forms() {
    for (name, text, file) in [
        (
            "a.py",
            "sys.path.insert(\n    0, str(Path(__file__).parent / \"UP/common\")\n)\nimport clock\n",
            "py",
        ),
        (
            "a.py",
            "LIB = (\n    Path(__file__).parent / \"UP/common\"\n)\nsys.path.append(LIB)\nimport clock\n",
            "py",
        ),
        (
            "a.sh",
            "ROOT=\"$(cd \"$(dirname \"$0\")/UP\" && pwd)\"\n. \"$ROOT/common/clock.sh\"\n",
            "sh",
        ),
        (
            "a.sh",
            "HERE=$(dirname \"${BASH_SOURCE[0]}\")\nLIB=\"$HERE/UP/common\"\nsource \"${LIB}/clock.sh\"\n",
            "sh",
        ),
        (
            "a.js",
            "const a = require(path.join(__dirname, 'UP', 'common', 'clock'));\n",
            "js",
        ),
        (
            "a.js",
            "const ROOT = resolve(__dirname, 'UP');\nrequire(ROOT + '/common/clock.js');\n",
            "js",
        ),
        (
            "a.mjs",
            "const a = await import('UP/common/clock.js');\n",
            "js",
        ),
        ("a.rb", "require_relative \"UP/common/clock\"\n", "rb"),
        (
            "a.ps1",
            ". \"$PSScriptRoot\\UP\\common\\clock.ps1\"\n",
            "ps1",
        ),
        (
            "a.ps1",
            ". (Join-Path $PSScriptRoot 'UP/common/clock.ps1')\n",
            "ps1",
        ),
    ] {
        let said_with = |climb: &str| {
            let project = with_script(name, &text.replace("UP", climb));
            project
                .write(&format!("common/clock.{file}"), "\n")
                .write(&format!("skills/tides/common/clock.{file}"), "\n");
            wording(&project, "install-path")
        };
        assert!(
            said_with("../../..").contains(&format!("loads `common/clock.{file}`")),
            "{text}"
        );
        assert_eq!(said_with(".."), "", "{text}");
    }
}

#[test]
fn an_import_that_has_a_fallback_or_may_not_run_passes() {
    const ROOT: &str = "ROOT=\"$(dirname \"$0\")/../../..\"\n";
    const SOURCE: &str = ". \"$ROOT/common/clock.sh\"";
    for (name, text) in [
        ("a.sh", format!("{ROOT}if [ -d \"$ROOT/common\" ]; then\n  {SOURCE}\nfi\n")),
        ("a.sh", format!("{ROOT}{SOURCE} || true\n")),
        ("a.sh", format!("ROOT=.\n[ -d common ] || {ROOT}{SOURCE}\n")),
        ("a.js", "const R = process.env.R || join(__dirname, '../../..');\nrequire(join(R, 'common/clock'));\n".to_owned()),
        ("a.mjs", "const load = async () => await import('../../../common/clock.js');\n".to_owned()),
    ] {
        assert_eq!(with_script(name, &text).findings(&[]), [""; 0], "{text}");
    }
}

#[test]
fn a_script_that_a_page_runs_loads_only_what_is_in_its_plugin() {
    for (target, expected) in [("../../common/clock.js", 1), ("../lib/clock.js", 0)] {
        let project = plugin_between_clocks();
        project
            .write(
                "sea/commands/go.md",
                "Run `node \"${CLAUDE_PLUGIN_ROOT}/scripts/a.js\"`.\n",
            )
            .write("sea/scripts/a.js", format!("require(\"{target}\");\n"));
        let found = vec!["warning install-path sea/commands/go.md:1"; expected];
        assert_eq!(project.findings(&[]), found, "{target}");
    }
}

#[test]
fn a_hosts_folder_may_be_kept_in_a_variable() {
    const SET: &str = "DIR=~/.claude/skills/tides";
    const RUN: &str = "sh \"$DIR/scripts/tides.sh\"";
    for (code, help) in [
        (format!("{SET}\n{RUN}"), "write `${CLAUDE_SKILL_DIR}`"),
        (
            "S=\"$HOME/.claude/skills/tides/scripts/tides.sh\"\nsh \"${S}\"".to_owned(),
            "write `${CLAUDE_SKILL_DIR}/scripts/tides.sh`",
        ),
        (format!("{SET}\nmkdir \"$DIR/notes\""), ""),
        (format!("{SET}\n[ -d \"$DIR\" ] || DIR=.\n{RUN}"), ""),
        (format!("#!/bin/sh\n{SET}\n{RUN}"), ""),
    ] {
        let said = wording(&plugin_with(&format!("```sh\n{code}\n```")), "install-path");
        assert!(
            said.contains(help) && said.is_empty() == help.is_empty(),
            "{code}: {said}"
        );
    }
}

/// A project whose own skill has this body, a script and a page.
fn project_with(body: &str) -> Project {
    let project = Project::empty();
    let text = super::helpers::hosts::plain("tides") + body;
    project
        .write(".claude/skills/tides/SKILL.md", text)
        .write(".claude/skills/tides/a.sh", "true\n")
        .write(".claude/skills/tides/steps/ebb.md", "Wait.\n");
    project
}

#[test]
fn an_applications_skill_is_not_in_the_home_folder() {
    const CALL: &str = "Run `sh ~/.claude/skills/tides/a.sh`.\n";
    let project = project_with(CALL);
    assert_eq!(project.findings(&[]), [""; 0]);
    let said = wording(project.write("package.json", "{}"), "install-path");
    assert!(said.contains("from the skill's folder: `a.sh`"), "{said}");
    assert_eq!(project.write(".zshrc", "").findings(&[]), [""; 0]);
    let both = project_with(&format!("{CALL}Or run `sh .claude/skills/tides/a.sh`.\n"));
    assert_eq!(both.write("package.json", "{}").findings(&[]), [""; 0]);
}

#[test]
fn a_projects_skill_gets_one_finding_for_a_path() {
    for (body, rule) in [
        (
            "Read `${CLAUDE_PLUGIN_ROOT}/skills/tides/steps/ebb.md`.",
            "install-path",
        ),
        ("Read `${CLAUDE_SKILL_DIR}/steps/ebb.md`.", ""),
        ("Run `sh .agents/skills/tides/a.sh`.", "install-path"),
        ("Run `sh .agents/skills/tides/gone.sh`.", "missing-file"),
    ] {
        let findings = project_with(body).findings(&[]);
        let rules = Vec::from_iter(findings.iter().filter_map(|found| found.split(' ').nth(1)));
        assert_eq!(rules.join(" "), rule, "{body}");
    }
}

#[test]
fn a_hook_may_give_its_script_to_another_shell() {
    for (command, is_reported) in [
        ("sh -c \"./bin/a.sh now\"", true),
        ("sh -c 'cd \"$CLAUDE_PLUGIN_ROOT\" && ./bin/a.sh'", false),
        ("sh -c \"${CLAUDE_PLUGIN_ROOT}/bin/a.sh\"", false),
    ] {
        let project = plugin_with("Text.");
        project
            .write("bin/a.sh", "true\n")
            .write("hooks/hooks.json", hook(command));
        let said = wording(&project, "install-path");
        assert_eq!(
            said.contains("write `${CLAUDE_PLUGIN_ROOT}/bin/a.sh`"),
            is_reported,
            "{command}"
        );
        assert_eq!(said.is_empty(), !is_reported, "{command}");
    }
}

#[test]
fn a_plugin_that_is_the_projects_own_folder_gets_help_that_holds_for_both() {
    let project = project_with("Run `sh .claude/skills/tides/a.sh`.");
    let marketplace = r#"{"name": "shop", "owner": {"name": "Harbour"}, "plugins": [{"name": "sea", "source": "./.claude"}]}"#;
    project
        .write(".claude-plugin/marketplace.json", marketplace)
        .write(
            ".claude/commands/sail.md",
            "Run `sh .claude/skills/tides/a.sh`.\n",
        );
    let said = wording(&project, "install-path");
    assert!(
        said.contains("`${CLAUDE_SKILL_DIR}/a.sh`")
            && said.contains("no one path serves both")
            && !said.contains("CLAUDE_PLUGIN_ROOT"),
        "{said}"
    );
}

#[test]
fn a_file_that_a_shell_script_tests_for_may_be_absent() {
    let script = "ROOT=\"$(cd \"$(dirname \"$0\")/../../..\" && pwd)\"\nif [ -f \"$ROOT/lib.sh\" ]; then\n. \"$ROOT/lib.sh\"\nfi\n";
    for (text, is_reported) in [
        (script.to_owned(), false),
        (script.replace("[ -f \"$ROOT/lib.sh\" ]", "true"), true),
    ] {
        let project = with_script("a.sh", &text);
        let said = wording(project.write("lib.sh", "true\n"), "install-path");
        assert_eq!(said.contains("loads `lib.sh`"), is_reported, "{text}");
    }
}
