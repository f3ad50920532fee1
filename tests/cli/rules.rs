//! Each fault gives its own finding, at its own line, and nothing else.

mod agent_file;
mod broken_link;
mod hooks;
mod host_load;
mod install_path;
mod link_leaves_skill;
mod local_path;
mod mcp;
mod misplaced;
mod missing_file;
mod prompt_format;
mod script;
mod stale_copy;
mod substitution;
mod unknown_name;
mod unknown_skill;
mod unlisted;

use crate::support::{PROMPT, Project, README, SKILL};

const FLAKY: &str = "skills/testing/flaky-tests/SKILL.md";
const FLAKY_README: &str = "skills/testing/flaky-tests/README.md";
const AZURE: &str = "- Azure DevOps is not supported, since the skill needs an editor; paste the output into VS Code.";
const TRIGGERS: &str = "- `/diff-summary`\n- summarise this diff\n- describe my change for review";
const PURPOSE: &str = "Summarises a diff for its reviewers.";

/// The [`wording`] of `rule` in a project that has only `files`.
fn wording_for(rule: &str, files: &[(&str, &str)]) -> String {
    let project = Project::empty();
    project.write("skillkit.toml", "profile = \"standard\"\n");
    for (path, text) in files {
        project.write(path, text);
    }
    wording(&project, rule)
}

/// Each finding of `rule` with its place, its message and its help, for a snapshot.
fn wording(project: &Project, rule: &str) -> String {
    let report = project.run(&["validate", "--format", "json"]).json();
    let mut said = String::new();
    for finding in report["findings"].as_array().unwrap() {
        let text = |key: &str| finding[key].as_str().unwrap();
        if text("rule") == rule {
            let (path, line) = (text("path"), &finding["line"]);
            said += &format!(
                "{path}:{line}: {}\n  help: {}\n",
                text("message"),
                text("help")
            );
        }
    }
    said
}

#[track_caller]
fn assert_edit_gives(path: &str, old: &str, new: &str, expected: &[(&str, usize)]) {
    let expected: Vec<_> = expected
        .iter()
        .map(|(finding, line)| format!("{finding} {path}:{line}"))
        .collect();
    assert_eq!(
        Project::valid().edit(path, old, new).findings(&[]),
        expected,
        "{old:?} as {new:?}"
    );
}

#[track_caller]
fn assert_edit_is_clean(path: &str, old: &str, new: &str) {
    assert_edit_gives(path, old, new, &[]);
}

#[test]
fn the_fixture_is_valid() {
    let run = Project::valid().run(&["validate", "--strict"]);
    assert_eq!(
        (run.code, run.stdout.lines().last()),
        (0, Some("Checked 2 skills: no problems."))
    );
}

#[test]
fn v01_is_one_finding_for_each_way_to_break_the_frontmatter() {
    let cases = [
        ("---\nname", "name", 1),
        ("---\nname", "\n---\nname", 1),
        ("tests.\n---\n", "tests.\n", 1),
        ("name: diff-summary\n", "", 1),
        ("name: diff-summary", "name: 404", 2),
        ("name: diff-summary", "name: Diff_Summary", 2),
        ("name: diff-summary", "name: other", 2),
        ("Use when a", "Use when: a", 3),
        ("tier: 2", "tier: 2\ntier: 3", 6),
        ("  - azure-devops", "  - azure-devop", 9),
        ("  - azure-devops", "\t- azure-devops", 9),
        ("shortcut: /diff-summary\n", "", 1),
        ("shortcut: /diff-summary", "shortcut: diff summary", 10),
        ("  - prompt-file", "  - telepathy", 12),
        (
            "  - Reads at most 50 files of a diff.\n  - Does not run tests.\n",
            "",
            15,
        ),
        ("  - Does not run tests.", "  - Tests: not run", 17),
    ];
    for (old, new, line) in cases {
        assert_edit_gives(SKILL, old, new, &[("error V-01", line)]);
    }
}

#[test]
fn v01_counts_a_description_in_characters() {
    let with_length = |length: usize| {
        format!(
            "description: {PURPOSE} {}\n# ",
            "é".repeat(length - PURPOSE.len() - 1)
        )
    };
    assert_edit_is_clean(SKILL, "description: ", &with_length(1024));
    assert_edit_gives(
        SKILL,
        "description: ",
        &with_length(1025),
        &[("error V-01", 3)],
    );
}

#[test]
fn a_missing_file_is_one_finding_at_skill_md() {
    for (file, rule) in [(SKILL, "V-01"), (README, "V-02"), (PROMPT, "V-03")] {
        let project = Project::valid();
        project.append(
            README,
            "\n## Files\n\n[Definition](SKILL.md), [prompt](../../../.github/prompts/diff-summary.prompt.md)\n",
        );
        assert_eq!(
            project.remove(file).findings(&[]),
            [format!("error {rule} {SKILL}:1")]
        );
    }
    assert_eq!(
        Project::valid().remove(SKILL).remove(PROMPT).findings(&[]),
        [format!("error V-01 {SKILL}:1")]
    );
    assert_eq!(
        Project::valid().remove("skills/review").findings(&[]),
        [format!("error V-01 {SKILL}:1")]
    );
    assert_eq!(
        Project::valid().write(PROMPT, " \n").findings(&[]),
        [format!("error V-03 {PROMPT}:1")]
    );
}

#[test]
fn v02_and_v04_want_one_short_phrase() {
    let long = "- please go through all of my changes and then describe them";
    assert_edit_gives(
        README,
        "## Trigger phrases",
        "## Notes",
        &[("error V-02", 1)],
    );
    assert_edit_gives(README, TRIGGERS, "To be written.", &[("error V-04", 7)]);
    assert_edit_gives(README, TRIGGERS, long, &[("error V-04", 9)]);
    assert_edit_gives(
        README,
        "- summarise this diff",
        long,
        &[("warning V-04", 10)],
    );
    assert_edit_is_clean(
        README,
        "- summarise this diff",
        "- one two three four five six seven eight",
    );
}

#[test]
fn v05_wants_a_gap_named_in_both_places() {
    assert_eq!(
        Project::valid()
            .edit(FLAKY_README, AZURE, "None.")
            .findings(&[]),
        [format!("error V-05 {FLAKY}:7")]
    );
    assert_eq!(
        Project::valid()
            .edit(FLAKY, &format!("  {AZURE}\n"), "")
            .findings(&[]),
        [format!("error V-05 {FLAKY}:7")]
    );
    assert_edit_gives(
        README,
        "Azure DevOps | Full",
        "Azure DevOps | Partial",
        &[("error V-05", 23)],
    );
}

#[test]
fn v06_finds_a_purpose_about_something_else() {
    for other in [
        "Bakes sourdough bread with a crisp crust.",
        "Finds out why a test passes only some of the time.",
    ] {
        assert_edit_gives(README, PURPOSE, other, &[("error V-06", 5)]);
        assert_edit_gives(PROMPT, PURPOSE, other, &[("error V-06", 2)]);
    }
}

#[test]
fn v06_takes_a_paraphrase_unless_told_to_be_exact() {
    let project = Project::valid();
    project
        .edit(
            README,
            PURPOSE,
            "Gives whoever reviews your change a short account of it.",
        )
        .assert_clean();
    project.write("skillkit.toml", "purpose-sync = \"exact\"");
    assert_eq!(project.findings(&[]), [format!("error V-06 {README}:5")]);
}

#[test]
fn v06_finds_another_shortcut_category_or_tier() {
    assert_edit_gives(README, "/diff-summary", "/summary", &[("error V-06", 9)]);
    assert_edit_gives(README, "`/diff-summary`", "it", &[("error V-06", 7)]);
    assert_edit_gives(
        PROMPT,
        "agent: agent",
        "name: summary",
        &[("error V-06", 3)],
    );
    assert_edit_gives(
        PROMPT,
        "Follow",
        "Invoke it with `/summary`. Follow",
        &[("error V-06", 6)],
    );
    assert_edit_is_clean(
        PROMPT,
        "Follow",
        "Run `/clear` first, or invoke `/flaky-tests` instead. Follow",
    );
    assert_edit_gives(
        README,
        "## Purpose",
        "**Category:** testing\n\n## Purpose",
        &[("error V-06", 3)],
    );
    assert_edit_gives(
        README,
        "## Purpose",
        "- Tier: 3\n\n## Purpose",
        &[("error V-06", 3)],
    );
    assert_edit_is_clean(
        README,
        "## Purpose",
        "Category: Review | Tier: 2\n\n## Purpose",
    );
}

#[test]
fn a_shortcut_that_is_not_the_name_needs_the_prompt_to_provide_it() {
    let project = Project::valid();
    project
        .edit(SKILL, "/diff-summary", "/summary")
        .edit(README, "/diff-summary", "/summary");
    assert_eq!(project.findings(&[]), [format!("error V-01 {SKILL}:10")]);
    project
        .edit(PROMPT, "agent: agent", "name: summary")
        .assert_clean();
}

#[test]
fn v06_finds_drifted_limitations() {
    assert_edit_gives(README, "- Does not run tests.\n", "", &[("error V-06", 25)]);
    assert_edit_gives(
        README,
        "Does not run tests",
        "Runs tests",
        &[("error V-06", 28)],
    );
    assert_edit_gives(README, "50 files", "500 files", &[("error V-06", 27)]);
    assert_edit_gives(
        README,
        "run tests.\n",
        "run tests.\n- Cannot read images.\n",
        &[("error V-06", 29)],
    );
    assert_edit_gives(SKILL, "\n- Does not run tests.", "", &[("error V-06", 28)]);
}

#[test]
fn v07_reports_a_term_without_its_equivalent() {
    let step = "3. Name the riskiest change last.";
    assert_edit_gives(
        SKILL,
        step,
        "3. Open a **GitHub**\n   issue.",
        &[("error V-07", 26)],
    );
    assert_edit_gives(SKILL, step, "3. Check CODEOWNERS.", &[("warning V-07", 26)]);
    assert_edit_gives(
        SKILL,
        "the risk is.",
        "the risk is, from GitHub Actions.",
        &[("error V-07", 3)],
    );
    assert_edit_gives(
        README,
        "summarise this diff",
        "push to GitHub",
        &[("error V-07", 10)],
    );
    for fine in [
        "3. Read the GitHub Actions or Azure Pipelines log.",
        "3. Open a pull request with GitHub Copilot, using `GitHub Actions` and <https://github.com/a/b>.",
        "<!-- GitHub issue -->",
        "### On GitHub\n\nOpen a GitHub issue.\n\n### On Azure DevOps\n\nOpen a bug.",
    ] {
        assert_edit_is_clean(SKILL, step, fine);
    }
    let project = Project::valid();
    project.edit(SKILL, step, "3. Open a GitHub issue.");
    project
        .edit(SKILL, "Does not run tests.", "GitHub-only.")
        .edit(README, "Does not run tests.", "GitHub-only.")
        .assert_clean();
}

#[test]
fn v08_compares_the_readme_with_platforms() {
    assert_edit_gives(
        README,
        "Azure DevOps | Full",
        "Azure DevOps | Not supported",
        &[("error V-08", 23)],
    );
    assert_edit_gives(
        README,
        "| Azure DevOps | Full |\n",
        "",
        &[("error V-08", 17)],
    );
    let usage = "Type `/diff-summary` on";
    assert_edit_gives(
        README,
        usage,
        "This skill does not support Azure DevOps. Type it on",
        &[("error V-08", 15)],
    );
    assert_edit_is_clean(
        README,
        usage,
        "Drafts are not supported in Azure DevOps. Type it on",
    );
    assert_edit_gives(
        README,
        "None.",
        "Azure DevOps is not supported.",
        &[("error V-08", 32)],
    );
    assert_edit_gives(
        FLAKY_README,
        "| Not supported",
        "| Full support",
        &[("error V-08", 22)],
    );
}

#[test]
fn v09_and_v10_want_known_values() {
    assert_edit_gives(
        SKILL,
        "category: review",
        "category: reviews",
        &[("error V-09", 4)],
    );
    assert_edit_gives(SKILL, "category: review\n", "", &[("error V-09", 1)]);
    assert_edit_gives(SKILL, "tier: 2", "tier: 5", &[("error V-10", 5)]);
    assert_edit_gives(SKILL, "tier: 2", "tier: [2]", &[("error V-10", 5)]);
    assert_edit_is_clean(SKILL, "tier: 2", "tier: \"2\"");
}

#[test]
fn rewording_reordering_and_reformatting_give_nothing() {
    let limits = "- Reads at most 50 files of a diff.\n- Does not run tests.";
    let cases = [
        ("## Trigger phrases", "### 2. 🎯 TRIGGER PHRASES:"),
        ("## Trigger phrases", "Trigger phrases\n---------------"),
        (
            "## Purpose\n\n",
            "[![badge](https://example.com/b.svg)](https://example.com)\n\n",
        ),
        (
            TRIGGERS,
            "| Phrase | Effect |\n|---|---|\n| `/diff-summary` | Runs it on the whole of the branch that is checked out now |",
        ),
        (
            limits,
            "1. It never **runs** the tests\n2. No more than fifty files of a\n   diff are read",
        ),
        (
            limits,
            "| Limitation | Workaround |\n|---|---|\n| Does not run tests | Run them first |\n| Reads at most 50 files of a diff | Split it |",
        ),
        (
            limits,
            "It reads at most 50 files of a diff. It does not run tests.",
        ),
        ("None.", "There are no known platform limitations."),
        (
            "None.",
            "None.\n\n---\n\n[Catalog](../../../README.md) | MIT licence",
        ),
        (
            "## Trigger phrases",
            "<h2 align=\"center\">Trigger phrases</h2>",
        ),
        ("| VS Code | Full |", "| Visual Studio Code | ✅ |"),
    ];
    for (old, new) in cases {
        assert_edit_is_clean(README, old, new);
    }
    assert_edit_is_clean(
        SKILL,
        "\n  - vscode\n  - github-copilot\n  - azure-devops",
        " [azure-devops, 'vscode', \"github-copilot\"] # all",
    );
    assert_edit_is_clean(
        SKILL,
        "description: Summarises a diff",
        "description: >-\n  Summarises a\n  diff",
    );
}

#[test]
fn the_portable_form_means_the_same() {
    let project = Project::valid();
    let text = project.read(SKILL);
    let keys = &text[text.find("category:").unwrap()..text.find("---\n\n").unwrap()];
    let portable = "metadata:\n  category: review\n  tier: \"2\"\n  shortcut: /diff-summary\n  supports: prompt-file\n  \
                    platforms: |\n    vscode\n    github-copilot\n    azure-devops\n  \
                    limitations: \"Reads at most 50 files of a diff.\\nDoes not run tests.\"\n";
    project.edit(SKILL, keys, portable).assert_clean();
    assert_eq!(
        project.edit(SKILL, "    vscode", "    vim").findings(&[]),
        [format!("error V-01 {SKILL}:10")]
    );
}

#[test]
fn links_are_followed_in_every_spelling() {
    let link = "[the style notes](references/style.md)";
    for fine in [
        "[a](./references/style.md#style \"t\")",
        "[a](references/)",
        "[a](references/%73tyle.md?raw=1)",
        "[a](URL)",
        "[a](#steps)",
    ] {
        assert_edit_is_clean(SKILL, link, fine);
    }
    for broken in [
        "![a](logo.png)",
        "[a](References/style.md)",
        "<img src=\"logo.png\">",
        "[a](references\\style.md)",
    ] {
        assert_edit_gives(SKILL, link, broken, &[("error broken-link", 25)]);
    }
    assert_edit_gives(
        SKILL,
        link,
        "[a](references/style.md#tone)",
        &[("warning broken-link", 25)],
    );
    assert_edit_is_clean("README.md", "Two", "[Report a bug](../../issues/new). Two");
}

#[test]
fn yaml_that_means_something_else_is_a_warning() {
    assert_edit_gives(
        SKILL,
        "the risk is.",
        "the risk is, as in #123.",
        &[("warning yaml-surprise", 3)],
    );
    assert_edit_gives(
        SKILL,
        "tier: 2",
        "tier: 2\nversion: 1.10",
        &[("warning yaml-surprise", 6)],
    );
    assert_edit_gives(
        SKILL,
        "tier: 2",
        "tier: 2\nuser-invocable: \"false\"",
        &[("warning yaml-surprise", 6)],
    );
    assert_edit_is_clean(
        SKILL,
        "the risk is.",
        "the risk is, in C#. # reviewed\nversion: 1.0 # first",
    );
}

#[test]
fn hosts_decide_which_keys_and_hazards_count() {
    let project = Project::valid();
    project
        .edit(SKILL, "tier: 2", "tier: 2\neffort: high")
        .append(SKILL, "\n## Notes\n\nRun !`date` first, not `!`.\n");
    assert_eq!(
        project.findings(&[]),
        [format!("warning unknown-key {SKILL}:6")]
    );
    assert_eq!(
        project.findings(&["--host", "claude"]),
        [format!("warning host-load {SKILL}:36")]
    );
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
fn hidden_text_is_found_but_a_flag_is_not() {
    assert_edit_gives(
        SKILL,
        "last.",
        "last.\u{E0068}\u{E0069}",
        &[("warning hidden-text", 26)],
    );
    assert_edit_is_clean(
        SKILL,
        "last.",
        "last. 🏴\u{E0067}\u{E0062}\u{E0077}\u{E006C}\u{E0073}\u{E007F}",
    );
}
