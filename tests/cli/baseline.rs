//! `validate --baseline` and `--write-baseline`.

use crate::support::{Project, README, Run, SKILL};

const FILE: &str = "baseline.json";
const OTHER_SKILL: &str = "skills/testing/flaky-tests/SKILL.md";

fn accept(project: &Project, arguments: &[&str]) {
    let run = project.run(&[&["validate", "--write-baseline", FILE], arguments].concat());
    assert_eq!(run.code, 0, "{run:?}");
}

fn check(project: &Project, arguments: &[&str]) -> Run {
    project.run(&[&["validate", "--strict", "--baseline", FILE], arguments].concat())
}

#[track_caller]
fn assert_quiet(run: &Run) {
    assert!(run.code == 0 && run.stderr.is_empty(), "{run:?}");
}

/// The findings that `fixtures/baseline/version-1.json` accepts.
fn faulty() -> Project {
    let project = Project::valid();
    project
        .edit(SKILL, "category: review", "category: debuging")
        .append(SKILL, "\n[a](gone.md) [b](gone.md)\n")
        .edit(
            OTHER_SKILL,
            "\ntier:",
            &format!("\ncompatibility: {}\ntier:", "x".repeat(600)),
        );
    project
}

fn accepted() -> Project {
    let project = faulty();
    accept(&project, &[]);
    project
}

#[test]
fn version_2_is_what_is_written_and_both_versions_open() {
    let stored = Project::fixture("baseline");
    let current = stored.read("version-2.json");
    assert_eq!(accepted().read(FILE), current);

    let project = faulty();
    let as_on_windows = |text: &str| format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    for text in [stored.read("version-1.json"), current.clone()] {
        for (before, after) in [
            (as_on_windows(&text), as_on_windows(&current)),
            (text, current.clone()),
        ] {
            let run = check(project.write(FILE, before), &[]);
            assert_quiet(&run);
            assert_eq!(
                run.stdout.lines().last(),
                Some("Checked 2 skills: no problems, apart from 4 findings in the baseline.")
            );
            accept(&project, &[]);
            assert_eq!(project.read(FILE), after);
        }
    }
}

#[test]
fn version_1_matches_by_message_and_then_by_file_and_rule() {
    let stored = Project::fixture("baseline").read("version-1.json");
    let project = faulty();
    project
        .write(FILE, stored)
        .edit(SKILL, "[a](gone.md)", "[new](new.md) [a](gone.md)");
    let run = check(&project, &[]);
    assert!(
        run.stdout.contains("`new.md`") && !run.stdout.contains("`gone.md` does"),
        "{run:?}"
    );

    project.edit(FILE, "does not exist", "was put in other words");
    assert!(check(&project, &[]).stdout.contains("1 error"));
    let run = check(project.edit(SKILL, "[new](new.md)", ""), &[]);
    assert_eq!(run.code, 0, "{run:?}");
    assert!(
        run.stderr.contains("by file and rule alone") && run.stderr.contains("`gone.md` does"),
        "{run:?}"
    );
}

#[test]
fn rewriting_part_of_version_1_keeps_the_rest() {
    let project = faulty();
    project.write(FILE, Project::fixture("baseline").read("version-1.json"));
    accept(&project, &["skills/testing"]);
    assert_quiet(&check(&project, &[]));
    accept(&project, &[]);
    assert_eq!(project.read(FILE), accepted().read(FILE));
}

#[test]
fn a_finding_stays_accepted_when_more_hosts_are_chosen() {
    let project = Project::empty();
    project.write(
        "skills/diff/SKILL.md",
        "---\nname: diff\ndescription: Shows a diff. Use when asked for one.\n---\nShow it.\n",
    );
    accept(&project, &["--profile", "standard", "--host", "claude"]);
    assert!(project.read(FILE).contains("host-load"));
    assert_quiet(&check(
        &project,
        &["--profile", "standard", "--host", "claude,copilot"],
    ));
}

#[test]
fn only_new_findings_are_reported() {
    let project = accepted();
    project
        .edit(SKILL, "name: diff-summary", "# moved\n\nname: diff-summary")
        .edit(OTHER_SKILL, ": xxx", ": xxxxxx");
    assert_quiet(&check(&project, &[]));

    project.append(SKILL, "\n[c](gone-2.md)\n");
    let run = check(&project, &["--format", "json"]);
    let (summary, findings) = (&run.json()["summary"], &run.json()["findings"]);
    assert_eq!(
        (run.code, &summary["errors"], &summary["baselined"]),
        (1, &1.into(), &4.into())
    );
    assert_eq!(
        findings[0]["message"],
        "link target `gone-2.md` does not exist"
    );
}

#[test]
fn a_preview_writes_no_baseline() {
    let project = faulty();
    let run = project.run(&["validate", "--write-baseline", FILE, "--diff"]);
    assert!(
        run.stdout.contains("+      \"rule\": \"V-09\",") && !project.path(FILE).exists(),
        "{run:?}"
    );
}

#[test]
fn repeats_are_counted() {
    let project = accepted();
    let run = check(project.append(SKILL, "[c](gone.md)\n"), &[]);
    assert!(
        run.code == 1
            && run.stdout.contains("1 error")
            && run.stdout.contains("accepts 2 like this"),
        "{run:?}"
    );

    let run = check(project.edit(SKILL, "[b](gone.md)\n[c](gone.md)", ""), &[]);
    assert_eq!(run.code, 0);
    assert_eq!(
        run.stderr,
        format!(
            "The count of 1 baseline entry falls; `--write-baseline` lowers it:\n  \
             {SKILL}: [broken-link] gone.md (from 2 to 1)\n"
        )
    );
}

#[test]
fn any_working_folder_and_any_selection_will_do() {
    let project = faulty();
    // The messages about both of these hold a path.
    project.write(
        ".claude/skills/deep/other-summary/SKILL.md",
        project.read(SKILL),
    );
    let run = project.run_in(
        "skills",
        &["validate", "..", "--write-baseline", "../ci/known.json"],
    );
    assert_eq!(run.code, 0, "{run:?}");
    assert!(
        ["duplicate-name", "host-load"]
            .iter()
            .all(|text| project.read("ci/known.json").contains(text))
    );

    assert_quiet(&project.run(&["validate", "--strict", "--baseline", "ci/known.json"]));
    for folder in [
        "skills/review/diff-summary",
        ".claude/skills/deep/other-summary",
    ] {
        let baseline = project.path("ci/known.json");
        assert_quiet(&project.run_in(
            folder,
            &[
                "validate",
                "--strict",
                "--baseline",
                baseline.to_str().unwrap(),
            ],
        ));
    }
}

#[cfg(unix)]
#[test]
fn a_symlink_to_the_catalog_changes_nothing() {
    let (project, elsewhere) = (accepted(), Project::empty());
    elsewhere.symlink("link", project.path(""));
    assert_quiet(&elsewhere.run(&[
        "validate",
        "link",
        "--baseline",
        project.path(FILE).to_str().unwrap(),
    ]));
    assert_quiet(&elsewhere.run(&[
        "validate",
        project.path("").to_str().unwrap(),
        "--baseline",
        "link/baseline.json",
    ]));
}

#[test]
fn entries_about_what_was_not_checked_are_neither_unneeded_nor_dropped() {
    let project = accepted();
    let before = project.read(FILE);
    assert_quiet(&check(&project, &["skills/testing"]));
    accept(&project, &["skills/testing"]);
    assert_eq!(project.read(FILE), before);

    assert!(
        !check(&project, &["--profile", "standard"])
            .stderr
            .contains("V-09")
    );
    let run = check(project.edit(SKILL, "tier: 2", "tier: [2"), &[]);
    assert!(
        run.code == 1 && run.stderr.is_empty(),
        "unreadable frontmatter hides findings: {run:?}"
    );
    assert_quiet(&check(
        project.write("skillkit.toml", "exclude = [\"skills/review\"]"),
        &["skills"],
    ));
}

#[test]
fn a_deleted_skills_entries_are_unneeded_and_rewriting_drops_them() {
    let project = accepted();
    project
        .remove("skills/review")
        .remove(crate::support::PROMPT)
        .remove("README.md");
    assert_quiet(&check(&project, &["skills/testing"]));
    assert!(
        check(&project, &[])
            .stderr
            .starts_with("2 baseline entries are no longer needed")
    );
    accept(&project, &[]);
    assert!(!project.read(FILE).contains("diff-summary"));
    assert_quiet(&check(&project, &[]));
}

#[test]
fn a_drifted_purpose_stays_accepted_while_it_is_reworded() {
    let project = Project::valid();
    project
        .write("skillkit.toml", "purpose-sync = \"exact\"")
        .edit(SKILL, "Summarises a diff", "Abridges a diff");
    accept(&project, &[]);
    assert!(project.read(FILE).contains(README));
    assert_quiet(&check(
        project.edit(SKILL, "Abridges a diff", "Shortens a patch"),
        &[],
    ));
}

#[test]
fn a_file_that_is_no_baseline_is_refused_and_never_overwritten() {
    let project = faulty();
    check(&project, &[]).assert_refused("`baseline.json` does not exist");
    for (text, cause) in [
        (
            r#"{"version": 3, "accepted": "anything"}"#,
            "has format version 3, and this skillkit reads up to version 2",
        ),
        (
            r#"{"version": 1, "findings": []}"#,
            "is not a skillkit baseline: missing field `accepted`",
        ),
        (
            "<<<<<<< ours",
            "is not a skillkit baseline: expected value at line 1",
        ),
    ] {
        check(project.write(FILE, text), &[]).assert_refused(cause);
        project
            .run(&["validate", "--write-baseline", FILE])
            .assert_refused(cause);
        assert_eq!(project.read(FILE), text);
    }
    project
        .run(&["validate", "--write-baseline", "skills"])
        .assert_refused("is a folder");
}

#[test]
fn an_entry_that_is_no_longer_needed_is_shown_without_its_credential() {
    const TOKEN: &str = "q7Lm2Zx9Rt4Vb8Nc1Kd5Hs3Wf6Yg0Pj7";
    let entry = serde_json::json!({"path": SKILL, "rule": "host-load", "subject": format!("API_KEY={TOKEN} make"), "count": 1});
    let project = Project::valid();
    project.write(
        "known.json",
        serde_json::json!({"version": 2, "accepted": [entry]}).to_string(),
    );
    let said = project
        .run(&["validate", "--baseline", "known.json"])
        .stderr;
    assert!(
        said.contains("API_KEY=*") && !said.contains(TOKEN),
        "{said}"
    );
}
