//! `validate --fix`, `--unsafe-fixes` and `--diff`.

mod deleted_skill;
mod drift;
mod each_fix;
mod encodings;
mod guesses;
mod refusals;
mod reports;
mod safety;

use crate::support::{PROMPT, Project, README, SKILL};

const PLAIN: &str = "---\nname: a\ndescription: Use when: asked\n---\n\nOpen the GitHub issue.\n";

#[test]
fn a_drifted_catalog_is_mended_in_two_steps() {
    let project = Project::fixture("drifted");
    project.commit();
    let mut shown = String::new();
    for (flag, code) in [
        ("--strict", 1),
        ("--diff", 1),
        ("--fix", 1),
        ("--unsafe-fixes", 0),
    ] {
        let run = project.run(&["validate", "--format", "concise", flag]);
        assert_eq!(run.code, code, "{run:?}");
        shown += &format!("$ validate {flag}\n{}{}\n", run.stdout, run.stderr);
    }
    insta::assert_snapshot!(shown);
    project.assert_clean();
}

#[test]
fn a_preview_writes_nothing_and_json_stays_one_object() {
    let project = Project::fixture("drifted");
    let before = project.commit().files();
    let preview = project
        .run(&["validate", "--diff", "--unsafe-fixes", "--format", "json"])
        .json();
    assert!(
        preview["diff"]
            .as_str()
            .unwrap()
            .contains("+category: documentation\n")
    );
    assert_eq!(
        preview["findings"],
        project.run(&["validate", "--format", "json"]).json()["findings"]
    );
    assert!(
        project
            .run(&["validate", "--diff", "--write-baseline", "b.json"])
            .stdout
            .starts_with("--- /dev/null\n+++ b/b.json")
    );
    project
        .run(&["validate", "--fix", "--diff", "--write-baseline", "b.json"])
        .assert_refused("leave one out");
    assert_eq!(project.files(), before);

    let done = project
        .run(&["validate", "--unsafe-fixes", "--format", "json"])
        .json();
    assert_eq!(
        (&done["fixes"], &done["summary"]["errors"]),
        (&preview["fixes"], &0.into())
    );
}

#[test]
fn plain_skills_get_no_catalog_keys_or_files_until_the_profile_is_named() {
    let project = Project::empty();
    project.write(".git/HEAD", "").write("a/SKILL.md", PLAIN);
    let run = project.run(&["validate", "--unsafe-fixes"]);
    assert!(
        run.stdout.contains("validate --profile catalog --fix")
            && !run.stdout.contains("can be mended"),
        "{run:?}"
    );
    assert_eq!(
        project.read("a/SKILL.md"),
        PLAIN.replace("Use when: asked", "\"Use when: asked\"")
    );
    assert_eq!(project.files().len(), 2);

    let fixable = |arguments: &[&str]| {
        let json = project
            .run(&[&["validate", "--format", "json"], arguments].concat())
            .json();
        json["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|finding| finding["fixable"] == true)
            .count()
    };
    assert_eq!((fixable(&[]), fixable(&["--profile", "catalog"])), (0, 5));
    project.run(&["validate", "--unsafe-fixes", "--profile", "catalog"]);
    project.edit(
        "a/SKILL.md",
        "tier:",
        "category: repo\nplatforms: [vscode, github-copilot, azure-devops]\ntier:",
    );
    assert_eq!(project.run(&["validate", "--fix"]).code, 0);
    project.assert_clean();
}

#[test]
fn only_the_named_skill_and_unsuppressed_findings_are_mended() {
    let project = Project::valid();
    project
        .remove(PROMPT)
        .remove(".github/prompts/flaky-tests.prompt.md");
    project.edit(
        README,
        "## Platform Limitations\n\nNone.",
        "<!-- skillkit-ignore-file limitations-section: later -->",
    );
    let readme = project.read(README);
    assert_eq!(project.run(&["validate", "--fix", SKILL]).code, 0);
    assert!(
        project.path(PROMPT).exists()
            && !project
                .path(".github/prompts/flaky-tests.prompt.md")
                .exists()
    );
    assert_eq!(project.read(README), readme);
}

#[test]
fn a_fix_that_would_add_a_fault_is_dropped_and_the_others_are_made() {
    let project = Project::valid();
    project.append(
        SKILL,
        "\n## GitHub issue\n\nSee [above](#github-issue).\n\n## Next\n\nRun GitHub Actions.\n",
    );
    let run = project.run(&["validate", "--unsafe-fixes"]);
    assert!(
        run.stdout.contains("Dropped the fix for V-07") && run.stdout.contains("(broken-link: "),
        "{run:?}"
    );
    assert!(!run.stdout.contains("can be mended"));
    let text = project.read(SKILL);
    assert!(
        text.contains("## GitHub issue\n") && text.contains("GitHub Actions (or other pipelines)."),
        "{text}"
    );
}

#[test]
fn a_fix_that_would_break_parsing_or_mend_nothing_is_dropped() {
    for (path, old, new, reason) in [
        (
            SKILL,
            "## Limitations",
            "```\n## Limitations",
            "would not mend the finding",
        ),
        (
            PROMPT,
            "agent: agent",
            "mode: &how agent\nagent: *how",
            "would no longer parse as it is written",
        ),
    ] {
        let project = Project::valid();
        let before = project.edit(path, old, new).files();
        let json = project
            .run(&["validate", "--fix", "--format", "json"])
            .json();
        assert!(
            json["dropped_fixes"][0]["reason"]
                .as_str()
                .is_some_and(|given| given.ends_with(reason)),
            "{json}"
        );
        assert_eq!(project.files(), before);
    }
}
