//! The scripts of hooks and servers, wherever a host is told of them.

use serde_json::{Value, json};

use super::helpers::plugins::{HOOKS, MARKETPLACE, allotment, assert_finds, garden, marketplace};
use crate::support::Project;

const SETTINGS: &str = ".claude/settings.json";

fn hooks(command: &str) -> Value {
    json!({"SessionStart": [{"hooks": [{"type": "command", "command": command}]}]})
}

fn hooks_file(command: &str) -> String {
    json!({ "hooks": hooks(command) }).to_string()
}

#[test]
fn a_projects_relative_path_starts_at_its_root() {
    let project = Project::empty();
    project.write("tools/greet.sh", "date\n");
    for command in [
        "sh tools/greet.sh",
        "npx owner/tool",
        "npx @scope/tool.js",
        "sh ../beside/a.sh",
        "cd tools && sh ./greet.sh",
    ] {
        assert_finds(project.write(SETTINGS, hooks_file(command)), &[]);
    }
    project.write(SETTINGS, hooks_file("sh scripts/greet.sh"));
    assert_finds(
        &project,
        &["warning hooks: the hook runs `scripts/greet.sh`, which is not in the project"],
    );
    assert!(
        project
            .run(&["validate"])
            .stdout
            .contains("did you mean `tools/greet.sh`?")
    );
}

#[test]
fn a_projects_server_needs_its_script_unless_it_is_built_or_run_elsewhere() {
    let project = Project::empty();
    let server = |entry: Value| json!({"mcpServers": {"tides": entry}}).to_string();
    project.write(
        ".mcp.json",
        server(json!({"command": "node", "args": ["dist/a.js"], "cwd": "server"})),
    );
    assert_finds(&project, &[]);
    project.write(
        ".mcp.json",
        server(json!({"command": "node", "args": ["dist/a.js"]})),
    );
    assert_finds(&project, &["warning mcp: the server runs `dist/a.js`"]);
    assert_finds(project.write(".gitignore", "dist/\n"), &[]);
}

#[test]
fn copilots_hook_runs_in_the_root_and_not_beside_its_file() {
    let project = Project::empty();
    let file = |hook: Value| json!({"version": 1, "hooks": {"sessionStart": [hook]}}).to_string();
    project.write(".github/hooks/greet.sh", "date\n");
    for (hook, expected) in [
        (json!({"bash": "sh .github/hooks/greet.sh"}), &[][..]),
        (
            json!({"bash": "sh ./greet.sh", "cwd": ".github/hooks"}),
            &[],
        ),
        (
            json!({"bash": "sh ./greet.sh"}),
            &["the hook runs `greet.sh`, which is not in the project"],
        ),
    ] {
        assert_finds(project.write(".github/hooks/a.json", file(hook)), expected);
    }
}

#[test]
fn a_hooks_script_is_read_as_a_skills_is() {
    let run = &hooks("bash \"${CLAUDE_PLUGIN_ROOT}/hooks/a.sh\"")["SessionStart"];
    let project = garden();
    project
        .write(
            HOOKS,
            json!({"hooks": {"SessionStart": run, "Stop": run}}).to_string(),
        )
        .write("hooks/a.sh", "if true; then\r\n  date\r\nfi\r\n");
    assert_finds(&project, &["warning hooks: `a.sh` has CRLF line ends"]);
    project.succeed("validate --unsafe-fixes --strict");
    assert_eq!(project.read("hooks/a.sh"), "if true; then\n  date\nfi\n");
    project
        .write(
            HOOKS,
            hooks_file("powershell \"${CLAUDE_PLUGIN_ROOT}/hooks/a.ps1\""),
        )
        .write("hooks/a.ps1", "Write-Host \"done — bye\"\n");
    assert_finds(&project, &["Windows PowerShell reads part of `—`"]);
}

#[test]
fn a_script_above_the_plugin_is_not_installed() {
    let project = allotment();
    project.write("tools/a.sh", "date\n").write(
        "plugins/beds/hooks/hooks.json",
        hooks_file("sh \"${CLAUDE_PLUGIN_ROOT}/../../tools/a.sh\""),
    );
    assert_finds(
        &project,
        &["install-path: `../../tools/a.sh` is outside the plugin"],
    );
    let said = project.remove("tools/a.sh").run(&["validate"]).stdout;
    assert!(said.contains("so put the script in that"), "{said}");
}

#[test]
fn no_shell_fills_in_a_servers_environment() {
    let project = garden();
    let server = json!({"mcpServers": {"a": {"command": "tides", "env": {"DATA": "$CLAUDE_PLUGIN_ROOT/data"}}}});
    assert_finds(
        project.write(".mcp.json", server.to_string()),
        &["`$CLAUDE_PLUGIN_ROOT` has no braces"],
    );
}

#[test]
fn a_marketplaces_entry_may_define_both() {
    let project = Project::empty();
    let entry = json!([{
        "name": "beds", "source": "./beds", "strict": false,
        "hooks": hooks("sh \"${CLAUDE_PLUGIN_ROOT}/a.sh\""),
        "mcpServers": {"a": {"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/a.js"]}},
    }]);
    project
        .write(MARKETPLACE, marketplace(entry))
        .write("beds/README.md", "# Beds\n");
    assert_finds(
        &project,
        &["hooks: the hook runs `a.sh`", "mcp: the server runs `a.js`"],
    );
    assert_finds(
        project.write("beds/a.sh", "date\n").write("beds/a.js", ""),
        &[],
    );
}

#[test]
fn a_script_passes_if_its_program_or_a_build_supplies_it() {
    let project = Project::empty();
    project
        .write(".gitignore", "/srv/*.js\n")
        .write("srv/index.ts", "")
        .write("back/tools/greet.js", "")
        .write("run.cmd", "date\r\n")
        .write("a.ps1", "Write-Host \"done — bye\"\n")
        .write(
            "templates/app/.claude/settings.json",
            hooks_file("sh tools/gone.sh"),
        );
    for command in [
        "node srv/index.js",
        "node \"$CLAUDE_PROJECT_DIR\"/back/tools/greet",
        "ruby -C back tools/greet.js",
        "./run.cmd",
        "./local/mine.sh 2>/dev/null || true",
        "pwsh -File ./a.ps1",
    ] {
        assert_finds(project.write(SETTINGS, hooks_file(command)), &[]);
    }
    assert_finds(
        project.write(SETTINGS, hooks_file("bash gone.sh")),
        &["the hook runs `gone.sh`"],
    );
}

#[cfg(unix)]
#[test]
fn a_script_that_is_run_directly_needs_its_first_line_unless_the_shell_can_run_it() {
    use std::os::unix::fs::PermissionsExt;
    for (name, text, expected) in [
        (
            "a.py",
            "#!/usr/bin/env python3\r\nprint()\r\n",
            &["has CRLF line ends"][..],
        ),
        ("a.py", "print()\n", &["has no `#!` line"]),
        ("a.sh", "date\n", &[]),
    ] {
        let project = Project::empty();
        project
            .write(name, text)
            .write(SETTINGS, hooks_file(&format!("./{name}")));
        std::fs::set_permissions(project.path(name), PermissionsExt::from_mode(0o755)).unwrap();
        assert_finds(&project, expected);
    }
}

#[test]
fn other_hosts_scripts_are_looked_for_from_the_projects_root() {
    let server = json!({"mcpServers": {"a": {"command": "node", "args": ["./tools/a.js"]}}});
    let in_list = json!({"mcp": {"a": {"type": "local", "command": ["node", "tools/a.js"]}}});
    let in_toml = "[mcp_servers.a]\ncommand = \"node\"\nargs = [\"tools/a.js\"]\n";
    for (path, text) in [
        (".gemini/settings.json", server.to_string()),
        (
            ".gemini/settings.json",
            hooks_file("node $GEMINI_PROJECT_DIR/tools/a.js").replace("Stop", "SessionEnd"),
        ),
        (".opencode/opencode.json", in_list.to_string()),
        (".codex/config.toml", in_toml.to_owned()),
        (".codex/hooks.json", hooks_file("node tools/a.js")),
        (
            ".codex/hooks.json",
            hooks_file("node \"$(git rev-parse --show-toplevel)/tools/a.js\""),
        ),
    ] {
        let project = garden();
        project.write(".git/HEAD", "").write(path, text);
        assert_finds(
            &project,
            &["runs `tools/a.js`, which is not in the project"],
        );
        project.write("tools/a.js", "").assert_clean();
    }
    for rest in ["enabled = false\n", "cwd = \"app\"\n"] {
        garden()
            .write(".codex/config.toml", format!("{in_toml}{rest}"))
            .assert_clean();
    }
}

#[test]
fn copilots_own_powershell_needs_no_byte_order_mark() {
    let project = garden();
    let run = |command: &str| {
        let hooks = json!({"version": 1, "hooks": {"sessionStart": [{"type": "command", "powershell": command}]}});
        project.write(".github/hooks/a.json", hooks.to_string());
    };
    run("tools/a.ps1");
    assert_finds(
        &project,
        &["runs `tools/a.ps1`, which is not in the project"],
    );
    project
        .write("tools/a.ps1", "Write-Host \"✓ done\"\n")
        .assert_clean();
    run("powershell -File tools/a.ps1");
    assert_finds(&project, &["no byte order mark"]);
}

#[test]
fn a_default_for_the_projects_root_changes_nothing() {
    let project = Project::empty();
    project.write(
        SETTINGS,
        hooks_file("sh \"${CLAUDE_PROJECT_DIR:-.}/greet.sh\""),
    );
    assert_finds(
        &project,
        &["the hook runs `greet.sh`, which is not in the project"],
    );
    assert_finds(project.write("greet.sh", "date\n"), &[]);
}

#[test]
fn a_status_line_needs_its_script() {
    let project = Project::empty();
    let settings = json!({"statusLine": {"type": "command", "command": "sh .claude/status.sh"}});
    assert_finds(
        project.write(SETTINGS, settings.to_string()),
        &["the status line runs `.claude/status.sh`, which is not in the project"],
    );
    assert_finds(project.write(".claude/status.sh", "date\n"), &[]);
}
