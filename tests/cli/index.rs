//! The index of skills keeps what a person adds to it.

use crate::support::{PROMPT, Project, README, SKILL};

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

const PURPOSE: &str = "Summarises a diff for its reviewers.";

fn indexed() -> Project {
    let project = Project::valid();
    project.succeed("init");
    project
}

/// A catalog whose history has the skills as `INDEX` describes them.
fn with_history() -> Project {
    let project = Project::valid();
    let gone = "---\nname: gone\ndescription: Was removed.\n---\n";
    project.write("skills/review/gone/SKILL.md", gone);
    project.edit(SKILL, PURPOSE, "Old words.").commit();
    project.edit(SKILL, "Old words.", PURPOSE);
    project.remove("skills/review/gone").commit();
    project
}

#[test]
fn a_refresh_keeps_text_columns_rows_and_further_sentences() {
    let project = with_history();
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

#[test]
fn no_command_replaces_words_that_were_typed_into_a_generated_cell() {
    for has_git in [false, true] {
        for (old, typed) in [
            ("a diff for", "a diff (ask the docs team) for"),
            ("a diff for", "a diff 🚀 for"),
            ("| review |", "| review, on trial |"),
        ] {
            let project = indexed();
            project.edit("README.md", old, typed);
            if has_git {
                project.commit();
            }
            let run = project.run(&["sync"]);
            assert!(
                run.code == 1 && run.stderr.contains("may have been typed there"),
                "{run:?}"
            );
            for command in [
                "validate --fix",
                "validate --unsafe-fixes",
                "new fresh --category testing",
                "move diff-summary digest",
            ] {
                let run = project.succeed(command);
                assert!((run.stdout + &run.stderr).contains("may have been typed there"));
                assert!(project.read("README.md").contains(typed), "{command}");
            }
            assert!(project.read("README.md").contains("[fresh]"));
        }
    }
}

#[test]
fn an_emptied_cell_is_written_again_and_a_label_stays() {
    let project = indexed();
    project.edit("README.md", "[diff-summary]", "[Diff summary]");
    let before = project.read("README.md");
    project.edit("README.md", PURPOSE, "");
    project.succeed("validate --fix --strict");
    assert_eq!(project.read("README.md"), before);
}

#[test]
fn the_row_of_a_deleted_skill_stays_if_words_were_typed_into_it() {
    let project = indexed();
    project.commit().remove("skills/review");
    project.edit("README.md", "a diff for", "a diff (see the wiki) for");
    let run = project.run(&["validate", "--unsafe-fixes"]);
    assert!(run.stdout.contains("delete the row"), "{run:?}");
    assert!(project.read("README.md").contains("see the wiki"));
}

/// All three files are edited, so that only a record or a commit knows the earlier purpose.
#[test]
fn the_index_follows_one_description_after_another() {
    for has_git in [false, true] {
        for command in ["sync", "validate --fix"] {
            let project = Project::valid();
            // Another person's `init` leaves no record here.
            let elsewhere = tempfile::tempdir().unwrap();
            let state = [("XDG_STATE_HOME", elsewhere.path().to_str().unwrap())];
            project.run_with("", if has_git { &state } else { &[] }, &["init"]);
            if has_git {
                project.commit();
            }
            for words in ["reviewers", "red_ team", "owners", "testers"].windows(2) {
                for path in [SKILL, README, PROMPT] {
                    project.edit(path, words[0], words[1]);
                }
                project.succeed(command);
                let readme = project.read("README.md").replace('\\', "");
                assert!(readme.contains(&format!("its {}. |", words[1])), "{readme}");
            }
        }
    }
}

#[test]
fn a_link_that_was_given_a_title_or_a_page_keeps_its_one_row() {
    for ending in [" \"The first one\")", "/README.md)"] {
        let (project, link) = (indexed(), format!("diff-summary{ending}"));
        project.edit("README.md", "diff-summary)", &link);
        project.succeed("validate --fix");
        let page = project.read("README.md");
        assert!(
            page.contains(&link) && page.matches("[diff-summary]").count() == 1,
            "{page}"
        );
    }
}
