//! Each rule has its tests in `rules/<name>.rs`. The tests here concern several rules at once.

mod agent_file;
mod broken_link;
mod broken_markdown;
mod category;
mod category_folder;
mod context_cost;
mod dead_weight;
mod draft;
mod duplicate_name;
mod hidden_text;
mod hooks;
mod host_load;
mod in_sync;
mod install_path;
mod key_value;
mod launched_script;
mod limitations_section;
mod link_leaves_skill;
mod local_path;
mod marketplace;
mod mcp;
mod metadata;
mod misplaced;
mod missing_examples;
mod missing_file;
mod neutral_terms;
mod outdated_pattern;
mod platform_limitations;
mod platform_support;
mod plugin_manifest;
mod prompt_file;
mod prompt_format;
mod readme;
mod risky_instruction;
mod script;
mod secret;
mod stale_copy;
mod stale_index;
mod stale_readme;
mod substitution;
mod tier;
mod trigger_overlap;
mod trigger_phrases;
mod unchanged_version;
mod unknown_key;
mod unknown_name;
mod unknown_skill;
mod unlisted;
mod unreadable_file;
mod unused_suppression;
mod version_mismatch;
mod weak_trigger;
mod yaml_surprise;

pub mod helpers;

use self::helpers::edits::{TRIGGERS, assert_edit_is_clean};
use crate::support::{PROMPT, Project, README, SKILL, repository};

#[test]
fn the_fixture_is_valid() {
    let run = Project::valid().run(&["validate", "--strict"]);
    assert_eq!(
        (run.code, run.stdout.lines().last()),
        (0, Some("Checked 2 skills: no problems."))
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
fn hosts_decide_which_keys_and_hazards_count() {
    let project = Project::valid();
    project
        .edit(SKILL, "tier: 2", "tier: 2\neffort: high")
        .append(SKILL, "\n## Notes\n\nRun !`make` first, not `!`.\n");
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
fn every_rule_has_a_file_of_tests_and_a_snapshot_of_its_wording() {
    let listing = Project::empty().run(&["rules", "--format", "json"]).json();
    let folder = repository().join("tests/cli/rules");
    for rule in listing["rules"].as_array().unwrap() {
        let name = rule["name"].as_str().unwrap();
        let module = name.replace('-', "_");
        let tests =
            std::fs::read_to_string(folder.join(format!("{module}.rs"))).unwrap_or_default();
        assert!(
            tests.contains(&format!("wording_of_bad_example(\"{name}\")")),
            "write tests/cli/rules/{module}.rs, with a `bad_example` test like the one in tier.rs"
        );
        assert!(
            include_str!("rules.rs").contains(&format!("\nmod {module};")),
            "add `mod {module};` to tests/cli/rules.rs"
        );
    }
}
