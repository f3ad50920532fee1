//! Which hooks are errors is held to the real hosts in `plugins.rs`.

use super::wording_for;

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
