//! Which entries are errors is held to the real hosts in `plugins.rs`.

use super::helpers::first_run;
use super::helpers::{examples::wording_of_bad_example, wording::wording_for};
use crate::support::Project;

const MANIFEST: (&str, &str) = (".claude-plugin/plugin.json", r#"{"name": "sea"}"#);
const URL_ALONE: &str = r#"{"mcpServers": {"tides": {"url": "https://example.com"}}}"#;

#[test]
fn each_fault_has_its_wording() {
    let mut said = String::new();
    for file in [
        (".mcp.json", "{bad"),
        (".mcp.json", URL_ALONE),
        (
            ".mcp.json",
            r#"{"servers": {"tides": {"command": "tides"}}}"#,
        ),
        (
            ".mcp.json",
            r#"{"mcpServers": {"tides": {"command": "npx -y tides"}}}"#,
        ),
        (
            ".mcp.json",
            r#"{"mcpServers": {"tides": {"command": "tides", "env": {"PORT": 80}}}}"#,
        ),
        (
            ".vscode/mcp.json",
            r#"{"mcpServers": {"tides": {"command": "tides"}}}"#,
        ),
        (
            ".claude/settings.json",
            r#"{"mcpServers": {"tides": {"command": "tides"}}}"#,
        ),
        (
            ".codex/config.toml",
            "model = \"m\"\r\n[mcp_servers.tides]\r\ncommand = \"tides\"\r\nargs = \"now\"\r\n",
        ),
        (
            "opencode.json",
            r#"{"mcp": {"tides": {"command": "tides"}}}"#,
        ),
    ] {
        said += &wording_for("mcp", &[file]);
    }
    let missing = r#"{"tides": {"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/server.js"]}}"#;
    said += &wording_for("mcp", &[MANIFEST, (".mcp.json", missing)]);
    insta::assert_snapshot!(said);
}

#[test]
fn a_file_is_judged_for_the_host_that_the_project_or_plugin_is_for() {
    let for_copilot = (".github/copilot-instructions.md", "Be brief.\n");
    let for_codex = (".codex-plugin/plugin.json", r#"{"name": "sea"}"#);
    for sign in [for_copilot, for_codex] {
        assert_eq!(wording_for("mcp", &[sign, (".mcp.json", URL_ALONE)]), "");
        let with_claude = wording_for("mcp", &[sign, MANIFEST, (".mcp.json", URL_ALONE)]);
        assert!(
            with_claude.contains("Claude Code skips the server"),
            "{with_claude}"
        );
    }
}

#[test]
fn what_its_host_takes_passes() {
    for file in [
        (
            ".vscode/mcp.json",
            "// Ours\n{\"servers\": {\"tides\": {\"url\": \"https://example.com\"},},\"inputs\": []}",
        ),
        (
            ".mcp.json",
            r#"{"mcpServers": {"tides": {"command": "C:\\Program Files\\tides.exe"}}}"#,
        ),
        (
            ".mcp.json",
            r#"{"mcpServers": {"tides": {"command": "/Applications/Sea Tools/tides"}}}"#,
        ),
    ] {
        assert_eq!(wording_for("mcp", &[file]), "", "{file:?}");
    }
    assert_eq!(
        wording_for("mcp", &[MANIFEST, ("samples/.mcp.json", "{bad")]),
        ""
    );
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("mcp"));
}

#[test]
fn servers_beside_a_solution_may_be_for_visual_studio() {
    let project = Project::empty();
    project.write(
        ".mcp.json",
        r#"{"servers": {"tides": {"command": "tides"}}}"#,
    );
    first_run::assert_reported(&project, "mcp");
    first_run::assert_pedantic(project.write("Harbour.sln", ""), "mcp");
}

#[test]
fn an_ignored_server_may_be_built_as_a_session_starts() {
    let project = first_run::plugin_with("Look it up.");
    let servers = r#"{"mcpServers": {"tides": {"command": "${CLAUDE_PLUGIN_ROOT}/bin/tides"}}}"#;
    project
        .write(".git/HEAD", "")
        .write(".gitignore", "bin/\n")
        .write(".mcp.json", servers);
    first_run::assert_reported(&project, "mcp");
    let hooks =
        r#"{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "make"}]}]}}"#;
    first_run::assert_reported(project.write("hooks/hooks.json", hooks), "mcp");
    first_run::assert_pedantic(
        project.write("hooks/start.sh", "go build -o bin/tides\n"),
        "mcp",
    );
}

#[test]
fn a_setting_that_defines_no_server_loses_none() {
    let project = super::helpers::plugins::standard();
    project.write(
        ".claude/settings.json",
        r#"{"mcpServers": {"autoConnect": ["tickets"]}}"#,
    );
    assert_eq!(project.findings(&[]), [""; 0]);
}

#[test]
fn what_keeps_a_server_from_working_has_its_wording() {
    let mut said = String::new();
    for file in [
        (
            ".mcp.json",
            r#"{"mcpServers": {"a": {"command": "a", "args": ["${workspaceFolder}", "${input:key}"], "env": {"A": "${env:A}", "B": "${env:-b}"}}}}"#,
        ),
        (
            "opencode.json",
            r#"{"mcp": {"a": {"type": "local", "command": ["npx a"], "env": {"A": "a"}}}}"#,
        ),
        (".codex/config.toml", "[mcp.servers.a]\ncommand = \"a\"\n"),
        (
            ".codex/config.toml",
            "[mcp_servers.a]\nurl = \"https://example.com\"\nbearer_token = \"a\"\nheaders = { a = \"b\" }\n",
        ),
        (".gemini/settings.json", r#"{"mcp": {"allowed": ["a"]}}"#),
        (
            ".vscode/mcp.json",
            r#"{"servers": {"a": {"command": "a", "args": ["${workspaceFolder}"]}}}"#,
        ),
    ] {
        said += &wording_for("mcp", &[file]);
    }
    insta::assert_snapshot!(said);
}

#[test]
fn a_server_may_use_only_the_options_that_its_plugin_declares() {
    let servers = (
        ".mcp.json",
        r#"{"a": {"command": "a", "env": {"A": "${user_config.apiKey}"}}}"#,
    );
    let said = |manifest| wording_for("mcp", &[(".claude-plugin/plugin.json", manifest), servers]);
    assert!(
        said(r#"{"name": "a", "userConfig": {"api_key": {}}}"#).contains("did you mean `api_key`?")
    );
    assert!(
        said(r#"{"name": "a", "channels": [{"server": "b", "userConfig": {"apiKey": {}}}]}"#)
            .contains("is not in the plugin's `userConfig`")
    );
    assert_eq!(said(r#"{"name": "a", "userConfig": {"apiKey": {}}}"#), "");
    assert_eq!(said(r#"{"name": "a",}"#), "");
    let inline = r#"{"name": "a", "mcpServers": {"b": {"command": "${user_config.program}"}}}"#;
    assert!(said(inline).contains("`program` is not in"));
}

#[test]
fn a_variables_default_is_not_repeated() {
    let servers = r#"{"mcpServers": {"a": {"command": "a", "args": ["${env:PW:-harbour}"]}}}"#;
    let said = wording_for("mcp", &[(".mcp.json", servers)]);
    assert!(
        said.contains("write `${PW:-…}`") && !said.contains("harbour"),
        "{said}"
    );
}

#[test]
fn a_subprojects_file_counts_beside_its_hosts_folder_unless_it_is_a_sample() {
    let project = Project::empty();
    project
        .write(".github/copilot-instructions.md", "Be brief.\n")
        .write("apps/api/.mcp.json", "{bad")
        .write("apps/cli/opencode.json", "{bad")
        .write("apps/cli/.opencode/notes.txt", "");
    for folder in [
        "apps/web",
        "examples/web",
        "apps/web-template",
        "src/test/web",
    ] {
        project
            .write(&format!("{folder}/.claude/settings.json"), "{}")
            .write(&format!("{folder}/.mcp.json"), URL_ALONE);
    }
    assert_eq!(
        project.findings(&["--profile", "standard"]),
        [
            "error mcp apps/cli/opencode.json:1",
            "error mcp apps/web/.mcp.json:1"
        ]
    );
    assert!(
        project
            .run(&["validate"])
            .stdout
            .contains("Claude Code skips")
    );
}
