//! Which entries are errors is held to the real hosts in `plugins.rs`.

use super::helpers::{examples::wording_of_bad_example, wording::wording_for};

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
