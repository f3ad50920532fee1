//! Each fix, on the valid fixture with one thing wrong.

use std::fs;

use crate::support::{PROMPT, Project, README, SKILL};

const ENTRIES: &str = "- Reads at most 50 files of a diff.\n- Does not run tests.\n";
const DECLARED: &str =
    "limitations:\n  - Reads at most 50 files of a diff.\n  - Does not run tests.\n";
const PLATFORMS: &str = "platforms:\n  - vscode\n  - github-copilot\n  - azure-devops\n";

/// Replaces `old` with `broken` in `path`, and expects `flag`, and no less, to turn that into `mended`.
#[track_caller]
fn assert_mends(flag: &str, (path, old, broken, mended): (&str, &str, &str, &str)) {
    let project = Project::valid();
    let mut expected = project.files();
    expected.insert(
        path.to_owned(),
        project.read(path).replace(old, mended).into(),
    );
    let damaged = project.edit(path, old, broken).read(path);
    if flag != "--fix" {
        project.run(&["validate", "--fix"]);
        assert_eq!(project.read(path), damaged);
    }
    // A guess replaces only words that Git can bring back.
    let run = project.commit().run(&["validate", "--strict", flag]);
    project.remove(".git");
    assert_eq!(
        project.read(path).as_bytes().escape_ascii().to_string(),
        expected[path].escape_ascii().to_string(),
        "{run:?}"
    );
    assert!(
        run.code == 0 && project.files() == expected,
        "{broken}: {run:?}"
    );
}

#[test]
fn what_has_one_answer_comes_back_as_it_was() {
    let section = format!("\n## Limitations\n\n{ENTRIES}");
    for (path, old, broken) in [
        (SKILL, "name: diff-summary\n", ""),
        (SKILL, "name: diff-summary", "name: Diff-Summary"),
        (SKILL, "---\nname", "\n\n---\nname"),
        (SKILL, "category: review\n", ""),
        (SKILL, "- vscode", "- VSCode"),
        (SKILL, PLATFORMS, ""),
        (
            SKILL,
            PLATFORMS,
            "platforms: vscode, github-copilot, azure-devops\n",
        ),
        (SKILL, "shortcut: /diff-summary", "shortcut: diff-summary"),
        (SKILL, "shortcut: /diff-summary", "shortcut:"),
        (SKILL, DECLARED, "limitations: []\n"),
        (SKILL, &section, ""),
        (SKILL, "references/style.md", "References/Style.md"),
        (README, "\n## Platform Limitations\n\nNone.\n", ""),
        (
            README,
            &format!("{section}\n## Platform Limitations\n\nNone.\n"),
            "",
        ),
        (PROMPT, "agent: agent", "mode: agent"),
        (PROMPT, "agent: agent\n", "mode: ask\nagent: agent\n"),
    ] {
        assert_mends("--fix", (path, old, broken, old));
    }
    let phrases = "- `/diff-summary`\n- summarise this diff\n- describe my change for review\n\n";
    assert_mends(
        "--fix",
        (README, phrases, "", "Shortcut: `/diff-summary`\n\n"),
    );
    let section = format!("## Trigger phrases\n\n{phrases}");
    assert_mends(
        "--fix",
        (
            README,
            &section,
            "",
            "## Trigger phrases\n\n- `/diff-summary`\n\n",
        ),
    );
}

#[test]
fn values_are_quoted_and_keep_their_quotes() {
    for case in [
        (
            SKILL,
            "tier: 2",
            "tier: 2\nversion: 1.10 # next",
            "tier: 2\nversion: \"1.10\" # next",
        ),
        (
            SKILL,
            "category: review",
            "category: 'Review'",
            "category: 'review'",
        ),
        (
            SKILL,
            "  - Does not run tests.",
            "  - Tests: does not run them.",
            "  - \"Tests: does not run them.\"",
        ),
    ] {
        assert_mends("--fix", case);
    }
}

#[test]
fn what_is_a_guess_waits_for_unsafe_fixes() {
    let purpose = "Summarises a diff for its reviewers.";
    let more = format!("{ENTRIES}- Ignores binary images.\n");
    for (path, old, broken) in [
        (SKILL, "name: diff-summary", "name: summariser"),
        (SKILL, "category: review", "category: code-quality"),
        (README, purpose, "Bakes sourdough bread overnight."),
        (PROMPT, purpose, "Bakes sourdough bread overnight."),
        (README, "most 50", "most 80"),
        (README, "Does not run tests.", "Runs tests."),
        (README, "- Does not run tests.\n", ""),
        (README, ENTRIES, "None.\n"),
        (README, ENTRIES, &more),
        (README, "- `/diff-summary`", "- `/summary`"),
    ] {
        assert_mends("--unsafe-fixes", (path, old, broken, old));
    }
    for case in [
        (SKILL, "tier: 2\n", "", "tier: 4\n"),
        (
            SKILL,
            "last.",
            "last in the GitHub issue's text.",
            "last in the GitHub issue's (or work item's) text.",
        ),
        (
            SKILL,
            "last.",
            "last in GitHub issues.",
            "last in GitHub issues (or work items).",
        ),
        (
            SKILL,
            "tier: 2",
            "tier: 2\nargument-hint: a PR #12",
            "tier: 2\nargument-hint: \"a PR #12\"",
        ),
        (
            README,
            ENTRIES,
            "1. Does not run tests.\n",
            "1. Does not run tests.\n2. Reads at most 50 files of a diff.\n",
        ),
    ] {
        assert_mends("--unsafe-fixes", case);
    }
}

#[test]
fn files_are_renamed_and_saved_as_utf8() {
    let project = Project::valid();
    let (before, text) = (project.files(), project.read(SKILL));
    let utf16: Vec<u8> = format!("\u{FEFF}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [format!("\u{FEFF}{text}").into_bytes(), utf16] {
        project.write(SKILL, bytes);
        for path in [SKILL, README] {
            fs::rename(project.path(path), project.path(&path.to_lowercase())).unwrap();
        }
        project.succeed("validate --fix --strict --host codex");
        assert!(project.files() == before);
    }
}

#[test]
fn missing_files_are_written_without_placeholders() {
    let project = Project::valid();
    project.remove(README).write(PROMPT, "\n").edit(
        SKILL,
        "shortcut: /diff-summary",
        "shortcut: /summary",
    );
    project.run(&["validate", "--fix"]);
    project.assert_clean();
    assert!(project.read(PROMPT).starts_with("---\nname: summary\n"));
    assert!(
        project.read(README).contains(ENTRIES) && !project.read(README).contains("placeholder")
    );

    let written = project.read(README);
    project.write(README, "").run(&["validate", "--fix"]);
    assert_eq!(project.read(README), written);
}

#[test]
fn a_platform_that_falls_short_is_carried_from_the_support_table() {
    let project = Project::valid();
    project
        .edit(SKILL, PLATFORMS, "")
        .edit(SKILL, DECLARED, "")
        .edit(SKILL, &format!("\n## Limitations\n\n{ENTRIES}"), "");
    project.edit(
        README,
        "| Azure DevOps | Full |",
        "| Azure DevOps | ❌ Not supported. Export the diff by hand. |",
    );
    project.edit(README, "\n## Platform Limitations\n\nNone.\n", "");
    project.run(&["validate", "--fix"]);
    project.assert_clean();
    let entry = "Azure DevOps: ❌ Not supported. Export the diff by hand";
    assert!(
        project
            .read(SKILL)
            .contains("platforms:\n  - vscode\n  - github-copilot\nshortcut")
    );
    assert!(project.read(README).ends_with(&format!(
        "{ENTRIES}\n## Platform Limitations\n\n- {entry}\n"
    )));
}

#[test]
fn none_is_never_claimed_for_a_platform_that_is_left_out() {
    let project = Project::valid();
    project.edit(SKILL, "  - azure-devops\n", "").edit(
        README,
        "\n## Platform Limitations\n\nNone.\n",
        "",
    );
    let before = project.files();
    project.run(&["validate", "--unsafe-fixes"]);
    assert!(project.files() == before);
}
