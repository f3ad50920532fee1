//! Which agents are errors is held to the real hosts in `plugins.rs`.

use super::wording_for;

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
