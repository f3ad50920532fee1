use super::helpers::{
    edits::{assert_edit_gives, assert_edit_is_clean},
    examples::wording_of_bad_example,
};
use crate::support::{Project, README, SKILL};

#[test]
fn it_reports_a_term_without_its_equivalent() {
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
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("neutral-terms"));
}
