use regex::Regex;

use super::helpers::{
    advice::{assert_only, assert_quiet},
    examples::wording_of_bad_example,
};
use crate::support::{Project, README, SKILL};

#[test]
fn a_readme_is_stale_only_after_the_body_changes() {
    let project = Project::valid();
    project
        .commit()
        .edit(SKILL, "tier: 2", "tier: 3")
        .edit(SKILL, "Read the diff", "Read\n   the diff")
        .commit();
    assert_quiet(&project, "stale-readme");

    project.edit(SKILL, "change last", "change first").commit();
    assert_eq!(
        project.findings_of("audit", &[]),
        [format!("advice stale-readme {README}:1")]
    );
    assert_eq!(project.findings(&[]), [""; 0]);

    project.git(&["mv", "skills/review", "skills/é x"]).commit();
    assert_only(
        &project,
        "stale-readme",
        "has changed since the README last did",
    );

    project.append(
        &README.replace("review", "é x"),
        "\n## Order\n\nThe riskiest change comes first.\n",
    );
    assert_quiet(&project, "stale-readme");
    assert_quiet(project.commit(), "stale-readme");
}

#[test]
fn history_is_read_through_merges_and_below_the_top_of_a_repository() {
    let project = Project::empty();
    for (path, bytes) in Project::valid().files() {
        project.write(&format!("catalog/{path}"), bytes);
    }
    project.commit().git(&["switch", "--create", "topic"]);
    project
        .edit(&format!("catalog/{SKILL}"), "change last", "change first")
        .commit();
    project
        .git(&["switch", "main"])
        .git(&["merge", "--no-ff", "--message=merge", "topic"]);
    assert_eq!(
        project.findings_of("audit", &["catalog"]),
        [format!("advice stale-readme catalog/{README}:1")]
    );
}

#[test]
fn without_history_the_check_is_said_to_be_skipped() {
    let project = Project::valid();
    project.append(
        README,
        "\n<!-- skillkit-ignore-file stale-readme: kept by hand -->\n",
    );
    let run = project.run(&["audit"]);
    assert!(
        run.stdout
            .contains("`stale-readme` was skipped: the catalog is not in a git repository"),
        "{run:?}"
    );
    assert!(run.stdout.contains("nothing to do"), "{run:?}");

    assert_eq!(project.run(&["validate"]).stderr, "");
    project.write("skillkit.toml", "[rules]\nstale-readme = \"error\"\n");
    assert!(
        project
            .run(&["validate"])
            .stderr
            .contains("`stale-readme` was skipped")
    );

    let skipped = |path: &str| {
        project.run(&["audit", path, "--format", "json"]).json()["skipped"].to_string()
    };
    project.git(&["init", "--initial-branch=main"]);
    assert_eq!(skipped("."), "[]");
    project.commit().append(SKILL, "\n").commit().git(&[
        "clone",
        "--no-local",
        "--depth=1",
        ".",
        "shallow",
    ]);
    assert!(skipped("shallow").contains("shallow clone"));
}

#[test]
fn bad_example() {
    let said = wording_of_bad_example("stale-readme");
    let date = Regex::new(r"\d{4}-\d\d-\d\d").unwrap();
    let commit = Regex::new(r"git diff [0-9a-f]+").unwrap();
    let undated = date.replace(&said, "DATE");
    insta::assert_snapshot!(commit.replace(&undated, "git diff COMMIT"));
}
