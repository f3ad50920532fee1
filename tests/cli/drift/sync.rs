use super::{LIMIT, PURPOSE};
use crate::support::{PROMPT, Project, README, SKILL};

fn committed() -> Project {
    let project = Project::valid();
    project.commit();
    project
}

/// Asserts that `sync` changes nothing, and lists `text` as left to the author.
#[track_caller]
fn assert_left(project: &Project, text: &str) {
    let before = [SKILL, README, PROMPT].map(|path| project.read(path));
    let run = project.run(&["sync"]);
    assert!(run.code == 1 && run.stdout.contains(text), "{run:?}");
    assert_eq!(
        [SKILL, README, PROMPT].map(|path| project.read(path)),
        before
    );
}

#[test]
fn head_tells_which_side_changed_and_without_it_the_frontmatter_wins() {
    let project = committed();
    project.edit(README, "50 files", "80 files").succeed("sync");
    assert_eq!(project.read(SKILL).matches("80 files").count(), 2);

    let project = Project::valid();
    let before = project.files();
    project
        .edit(README, "50 files", "80 files")
        .edit(PROMPT, "reviewers", "authors");
    project
        .edit(README, &format!("- {LIMIT}\n"), "")
        .edit(README, "/diff-summary", "/summary")
        .succeed("sync");
    assert_eq!(project.files(), before);
}

#[test]
fn a_committed_edit_is_found_from_an_earlier_revision() {
    let project = committed();
    project
        .edit(README, "50 files", "80 files")
        .commit()
        .succeed("sync --since HEAD~1");
    assert!(!project.read(SKILL).contains("50 files"));
    project.refuse("sync --since nowhere", "no revision `nowhere`");
}

#[test]
fn a_skill_keeps_its_history_through_a_move_that_is_not_committed() {
    for (command, folder) in [
        (
            "move diff-summary --category debugging",
            "skills/debugging/diff-summary",
        ),
        (
            "move diff-summary patch-summary",
            "skills/review/patch-summary",
        ),
    ] {
        let project = committed();
        project.succeed(command);
        project
            .edit(&format!("{folder}/README.md"), "50 files", "80 files")
            .succeed("sync");
        assert_eq!(
            project
                .read(&format!("{folder}/SKILL.md"))
                .matches("80 files")
                .count(),
            2,
            "{command}"
        );
    }
}

#[test]
fn an_edit_that_goes_on_from_a_carried_one_is_carried_too() {
    let project = committed();
    project
        .edit(README, "50 files", "80 files")
        .edit(PROMPT, "reviewers", "authors")
        .succeed("sync");
    project
        .edit(README, "80 files", "80 pages")
        .edit(PROMPT, "a diff for", "a patch for")
        .succeed("sync");
    assert_eq!(project.read(SKILL).matches("80 pages").count(), 2);
    for path in [SKILL, README] {
        assert!(
            project
                .read(path)
                .contains("Summarises a patch for its authors."),
            "{path}"
        );
    }
    // This one takes back the first, so it may as well be its rival.
    assert_left(project.edit(README, "80 pages", "90 pages"), "by hand");
}

#[test]
fn a_second_different_edit_is_never_overwritten() {
    assert_left(
        committed().edit(README, "50 f", "80 f").edit(
            SKILL,
            "  - Reads at most 50",
            "  - Reads at most 20",
        ),
        "by hand",
    );
    assert_left(
        committed()
            .edit(README, "reviewers", "authors")
            .edit(PROMPT, "reviewers", "testers"),
        "testers",
    );
    assert_left(
        committed().edit(README, "run tests", "run linters").edit(
            SKILL,
            &format!("  - {LIMIT}\n"),
            "",
        ),
        "linters",
    );
    assert_left(
        committed()
            .edit(README, "/diff-summary", "/one")
            .edit(SKILL, "/diff-summary", "/two"),
        "`/one`",
    );
}

#[test]
fn a_paraphrase_is_listed_and_kept() {
    let (project, paraphrase) = (Project::valid(), "Running the tests is left to you.");
    project.edit(README, LIMIT, paraphrase).commit().edit(
        SKILL,
        "  - Does not run tests",
        "  - Does not run slow tests",
    );
    let run = project.run(&["sync"]);
    assert!(
        run.code == 1 && run.stdout.contains("but not in the README"),
        "{run:?}"
    );
    assert!(project.read(README).contains(paraphrase) && !project.read(SKILL).contains(LIMIT));
    project
        .edit(README, paraphrase, "Running the slow tests is left to you.")
        .succeed("sync");
}

#[test]
fn nothing_is_deleted_that_the_author_did_not_delete() {
    assert_left(
        Project::valid().edit(README, LIMIT, &format!("{LIMIT}\n- Cannot read images.")),
        "images",
    );
    assert_left(
        committed().edit(README, "## Limitations", "## Small print"),
        "Small print",
    );
}

#[test]
fn a_suppressed_difference_stays() {
    let project = Project::valid();
    project
        .edit(
            README,
            "- Reads at most 50",
            "<!-- skillkit-ignore in-sync -->\n- Reads at most 80",
        )
        .assert_clean();
    let before = project.files();
    project.succeed("sync");
    assert_eq!(project.files(), before);
}

#[test]
fn a_placeholder_takes_one_edit_in_any_file_even_before_a_commit() {
    for file in ["SKILL.md", "README.md"] {
        let project = Project::valid();
        project.succeed("new tidy --category repo");
        let path = format!("skills/repo/tidy/{file}");
        let text = project.read(&path).replacen(
            "Replace this placeholder with something the skill cannot do.",
            "Never deletes a branch.",
            1,
        );
        project.write(&path, text).edit(
            &path,
            "Replace this placeholder with what tidy does.",
            "Tidies stale branches.",
        );
        project.succeed("sync");
        project.succeed("validate");
        let all =
            project.read("skills/repo/tidy/SKILL.md") + &project.read("skills/repo/tidy/README.md");
        assert_eq!(
            (
                all.matches("Never deletes a branch.").count(),
                all.contains("cannot do")
            ),
            (3, false),
            "{all}"
        );
        assert!(
            project
                .read(".github/prompts/tidy.prompt.md")
                .contains("Tidies stale branches.")
        );
    }
}

#[test]
fn only_the_edited_words_change_whatever_the_files_look_like() {
    let project = Project::valid();
    project.edit(
        SKILL,
        &format!("  - {LIMIT}"),
        &format!("  - \"{LIMIT}\" # for now"),
    );
    project.edit(
        SKILL,
        "description: Summarises a diff for",
        "description: >-\n  Summarises a diff\n  for",
    );
    project
        .edit(README, PURPOSE, &format!("{PURPOSE} It is **quick**."))
        .edit(SKILL, "\n", "\r\n")
        .commit();
    let expected = project
        .read(SKILL)
        .replace("run tests", "run: tests")
        .replace("a diff\r\n  for its reviewers", "a patch for its reviewers");
    project
        .edit(README, "run tests", "run: linters")
        .edit(PROMPT, "a diff for", "a patch for");

    let before = project.files();
    assert!(
        project
            .succeed("sync --diff")
            .stdout
            .contains("+Summarises a patch for its reviewers. It is **quick**.")
    );
    assert_eq!(project.files(), before);
    project.succeed(&format!("sync {PROMPT}"));
    assert_eq!(
        project.read(SKILL),
        expected.replace("run: tests", "run: linters")
    );
    project.assert_clean();
}

#[test]
fn two_needs_with_nothing_else_in_common_differ() {
    let project = Project::valid();
    project
        .edit(SKILL, LIMIT, "Needs the output of several runs.")
        .edit(README, LIMIT, "Requires a paid licence.");
    assert_eq!(project.findings(&[]), [format!("warning V-06 {README}:28")]);
}
