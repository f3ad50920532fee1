use serde_json::json;

use super::{LIMIT, PURPOSE};
use crate::support::{PROMPT, Project, README, SKILL};

const SINCE: [&str; 2] = ["--since", "HEAD"];

#[test]
fn only_new_findings_are_reported_however_lines_and_folders_move() {
    let project = Project::valid();
    project.edit(README, "50 files", "80 files").commit().edit(
        README,
        "## Usage",
        "## Usage\n\nOne more line.",
    );
    assert_eq!(
        project
            .succeed("validate --since HEAD")
            .stdout
            .lines()
            .last(),
        Some("Checked 2 skills: no problems since `HEAD` (1 older finding not shown).")
    );
    project.succeed("move diff-summary --category repo");
    assert_eq!(project.findings(&SINCE), [""; 0]);

    // The fault is in a file that has not changed.
    let project = Project::valid();
    project
        .commit()
        .remove("skills/review/diff-summary/references");
    assert_eq!(
        project.findings(&SINCE),
        [format!("error broken-link {SKILL}:25")]
    );
}

#[test]
fn a_new_skill_counts_whether_or_not_git_knows_it() {
    let project = Project::valid();
    project
        .commit()
        .write("skills/repo/bare/SKILL.md", "No frontmatter.");
    let all = project.findings(&[]);
    assert!(!all.is_empty() && project.findings(&SINCE) == all);
    assert_eq!(project.commit().findings(&["--since", "HEAD~1"]), all);
    assert_eq!(project.findings(&SINCE), [""; 0]);
}

#[test]
fn what_the_base_branch_did_meanwhile_is_no_change() {
    let project = Project::valid();
    project
        .edit(README, "50 files", "80 files")
        .commit()
        .git(&["branch", "topic"]);
    project
        .edit(README, "80 files", "50 files")
        .commit()
        .git(&["checkout", "topic"]);
    assert_eq!(project.findings(&["--since", "main"]), [""; 0]);
}

#[test]
fn a_paraphrase_is_questioned_when_only_one_side_has_changed() {
    let project = Project::valid();
    project.edit(README, LIMIT, "Running the tests is left to you.");
    project
        .edit(
            README,
            PURPOSE,
            "Gives whoever reviews your change a short account of it.",
        )
        .commit();
    project
        .edit(SKILL, "run tests", "run slow tests")
        .edit(SKILL, "a diff for", "a big diff for")
        .edit(PROMPT, "a diff for", "a big diff for");
    let in_readme = |mut findings: Vec<String>| {
        findings.retain(|finding| finding.contains("V-06"));
        findings
    };
    assert_eq!(in_readme(project.findings(&[])), [""; 0]);
    assert_eq!(
        in_readme(project.findings(&SINCE)),
        [5, 28].map(|line| format!("warning V-06 {README}:{line}"))
    );
    project
        .edit(README, "the tests is", "the slow tests is")
        .edit(README, "your change", "your large change");
    assert_eq!(in_readme(project.findings(&SINCE)), [""; 0]);
}

#[test]
fn without_the_history_it_says_what_to_do() {
    let project = Project::valid();
    for command in ["validate", "audit"] {
        project.refuse(
            &format!("{command} --since main"),
            "not in a git repository",
        );
    }
    project.commit().append(README, "\n").commit();
    for revision in ["nowhere", "--help", "HEAD~1..HEAD", "HEAD:skills"] {
        project
            .run(&["validate", &format!("--since={revision}")])
            .assert_refused("git fetch");
    }
    project.git(&[
        "clone",
        "--quiet",
        "--depth=1",
        "--no-local",
        ".",
        "shallow",
    ]);
    project
        .run_in("shallow", &["validate", "--since", "HEAD"])
        .assert_refused("fetch-depth: 0");
}

#[test]
fn an_audit_leads_with_what_has_changed() {
    let project = Project::valid();
    project
        .commit()
        .remove("skills/testing")
        .remove(".github/prompts/flaky-tests.prompt.md")
        .append(SKILL, "\n");
    let description = "Summarises a diff for its reviewers. Use when a change is ready for review and needs a description.";
    assert_eq!(
        project
            .run(&[
                "new",
                "twin",
                "--category",
                "review",
                "--description",
                description
            ])
            .code,
        0
    );

    let since = &project.succeed("audit --since HEAD --format json").json()["since"];
    let skills = json!([since["added"], since["removed"], since["changed"]]);
    assert_eq!(skills, json!([["twin"], ["flaky-tests"], ["diff-summary"]]));
    assert_eq!(
        since["overlaps"][0]["skills"],
        json!(["twin", "diff-summary"])
    );
    assert_ne!(since["tokens"]["before"], since["tokens"]["after"]);
    for (format, lead) in [
        ("human", "Added       `twin`"),
        ("markdown", "- **Added:** `twin`"),
        ("html", "<b>Added:</b> <code>twin</code>"),
    ] {
        let report = project
            .succeed(&format!("audit --since HEAD --format {format}"))
            .stdout;
        assert!(
            report
                .find(lead)
                .is_some_and(|at| Some(at) < report.find("What to do first")),
            "{report}"
        );
    }
}
