//! The findings and grids that tell what hosts do with a skill.

use serde_json::json;

use crate::rules::helpers::hosts::{plain, said, skill};
use crate::support::Project;

fn said_of(text: impl AsRef<[u8]>, hosts: &[&str]) -> Vec<String> {
    said(Project::empty().write("skills/seeds/SKILL.md", text), hosts)
}

#[test]
fn one_fault_gives_one_finding_that_names_the_chosen_hosts() {
    let nameless = "---\ndescription: Sorts seeds by month.\n---\n";
    assert_eq!(said_of(nameless, &[]), ["V-01 1: `name` is missing"]);
    assert_eq!(
        said_of(nameless, &["claude", "gemini", "opencode"]),
        ["V-01 1: `name` is missing, so Gemini CLI and OpenCode drop the skill"]
    );
    assert_eq!(
        said_of(skill("seeds", "license: MIT"), &["codex", "claude"]),
        ["V-01 1: `description` is missing, so Codex drops the skill, and Claude Code misreads it"]
    );
    assert_eq!(
        said_of(
            skill("seeds", "description: Sorts seeds.\nallowed-tools:"),
            &[]
        ),
        ["host-load 4: `allowed-tools` is empty, so VS Code and Copilot CLI drop the skill"]
    );
    assert_eq!(
        said_of(skill("seeds", "description: Sorts --- by month."), &[]),
        [
            "host-load 3: `---` inside the frontmatter is taken for its end, so Claude Code misreads the skill"
        ]
    );
}

#[test]
fn vs_code_loads_as_copilot_cli_does_and_cursor_follows_its_documents() {
    let tagged = skill("seeds", "description: Sorts <packet> files.");
    assert_eq!(said_of(&tagged, &["vscode", "cursor"]), [""; 0]);
    assert_eq!(
        said_of(
            skill("seeds", "description: Sorts.\nallowed-tools:"),
            &["vscode", "cursor"]
        ),
        ["host-load 4: `allowed-tools` is empty, so VS Code drops the skill"]
    );
    assert_eq!(
        said_of(plain("bulbs"), &["vscode", "cursor"]),
        ["V-01 2: the name `bulbs` differs from its folder, `seeds`, so Cursor drops the skill"]
    );
    assert_eq!(
        said(
            Project::empty().write("skills/café/SKILL.md", plain("café")),
            &[]
        ),
        [
            "host-load 2: the name has letters outside ASCII, so VS Code and Copilot CLI drop the skill"
        ]
    );
}

#[test]
fn a_skill_is_judged_where_it_lies_only_in_the_hosts_own_folders() {
    let project = Project::empty();
    project.write(".claude/skills/garden/seeds/SKILL.md", plain("seeds"));
    let audit = [
        "audit",
        "--profile",
        "standard",
        "--format",
        "json",
        "--host",
        "claude",
        "--host",
        "gemini",
    ];
    assert_eq!(
        project.run(&audit).json()["skills"][0]["hosts"],
        json!({"claude": "dropped", "gemini": "loads"})
    );
}

#[test]
fn baselines_know_a_finding_whichever_hosts_it_names() {
    let project = Project::empty();
    project.write(
        "skills/marked/SKILL.md",
        format!("\u{FEFF}{}", plain("marked")),
    );
    project.write(
        "skills/long/SKILL.md",
        skill("long", &format!("description: {}", "x".repeat(1030))),
    );
    project
        .write("skills/late/SKILL.md", format!("\n{}", plain("late")))
        .write("skills/café/SKILL.md", plain("café"));
    project
        .write("skills/outer/SKILL.md", plain("outer"))
        .write("skills/outer/inner/SKILL.md", plain("inner"));
    project.succeed("validate --profile standard --write-baseline known.json");
    for hosts in ["codex", "claude,copilot", "vscode,codex"] {
        let flags = ["--profile", "standard", "--host", hosts];
        assert!(!project.findings(&flags).is_empty());
        let new = project.findings(&[&flags[..], &["--baseline", "known.json"]].concat());
        assert_eq!(new, [""; 0], "{hosts}");
    }
}

#[test]
fn every_rendering_of_the_audit_has_the_grid() {
    let project = Project::empty();
    project.write("skills/seeds/SKILL.md", plain("seeds"));
    project.write(
        "skills/bulbs/SKILL.md",
        skill("bulbs", "description: Plants --- bulbs.\nallowed-tools:"),
    );
    let rendered = |format: &str| {
        project
            .succeed(&format!("audit --profile standard --format {format}"))
            .stdout
    };
    let human = rendered("human");
    let words: Vec<String> = human
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    let grid = [
        "Hosts VS Code Copilot CLI Claude Code Codex",
        "bulbs dropped dropped misread would load",
        "Skills that it can load 1 of 2 1 of 2 1 of 2 2 of 2",
    ];
    assert!(words.windows(3).any(|lines| lines == grid), "{human}");
    let markdown = rendered("markdown");
    assert!(
        markdown.contains("| `bulbs` | **dropped** | **dropped** | **misread** | would load | "),
        "{markdown}"
    );
    assert!(
        markdown.contains("| 1 other skill | would load | would load | would load | would load |"),
        "{markdown}"
    );
    let html = rendered("html");
    assert!(
        html.contains(
            "dropped</span> <div><b>VS Code and Copilot CLI:</b> <code>allowed-tools</code> is empty"
        ) && html.contains("<code>---</code>")
    );
}
