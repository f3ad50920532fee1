//! The index of skills keeps what a person adds to it.

use crate::support::{Project, SKILL};

const INDEX: &str = "\
<!-- skillkit:index -->

Ask in the channel before you add one.

| Category | Skill | Purpose | Owner |
|---|---|---|---|
| review | [diff-summary](skills/review/diff-summary) (beta) | Old words. Needs `git`. | Docs \\| QA |
| review | [gone](skills/review/gone) | Was removed. | |
| ops | [deploy](https://example.com/deploy) | Lives elsewhere. | Ops |

- *Planned:* a skill for releases.

<!-- /skillkit:index -->
";

#[test]
fn a_refresh_keeps_text_columns_rows_and_further_sentences() {
    let project = Project::valid();
    project.write("README.md", INDEX).succeed("validate --fix");
    let refreshed = "\
| Category | Skill | Purpose | Owner |
|---|---|---|---|
| review | [diff-summary](skills/review/diff-summary) (beta) | Summarises a diff for its reviewers. Needs `git`. | Docs \\| QA |
| testing | [flaky-tests](skills/testing/flaky-tests) | Finds out why a test passes only some of the time. |  |
| ops | [deploy](https://example.com/deploy) | Lives elsewhere. | Ops |
";
    let table = INDEX.find("| Category").unwrap()..INDEX.find("\n- *").unwrap();
    assert_eq!(
        project.read("README.md"),
        INDEX.replace(&INDEX[table], refreshed)
    );
    project.assert_clean();

    project.succeed("new fresh --category review");
    project.succeed("move diff-summary digest");
    let readme = project.read("README.md");
    for kept in [
        "Ask in",
        "(skills/review/digest) (beta)",
        "Needs `git`. | Docs",
        "Ops |",
        "*Planned:*",
    ] {
        assert_eq!(readme.matches(kept).count(), 1, "{kept} in {readme}");
    }
}

#[test]
fn a_row_with_a_note_outlives_its_skill() {
    let project = Project::valid();
    project
        .write("README.md", INDEX)
        .remove(SKILL.trim_end_matches("/SKILL.md"));
    project.remove(".github/prompts/diff-summary.prompt.md");
    project.run(&["validate", "--fix"]);
    assert!(
        project
            .read("README.md")
            .contains("Old words. Needs `git`.")
    );
}
