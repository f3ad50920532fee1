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
fn each_replacement_is_printed() {
    let project = committed();
    project
        .edit(README, "50 files", "80 files")
        .edit(SKILL, &format!("  - {LIMIT}\n"), "");
    insta::assert_snapshot!(project.succeed("sync").stdout);
    project.assert_clean();
}

#[test]
fn with_no_base_nothing_is_written_until_a_side_is_named() {
    let edited = || {
        let project = Project::valid();
        project
            .edit(README, "50 files", "80 files")
            .edit(README, "reviewers", "authors");
        project
            .edit(README, &format!("- {LIMIT}\n"), "")
            .edit(README, "/diff-summary", "/summary");
        project.edit(README, "| Azure DevOps | Full |\n", "");
        project
    };
    let project = edited();
    for shown in ["50 files", "80 files", "--from skill` or `--from readme`"] {
        assert_left(&project, shown);
    }
    project.succeed("sync --from skill");
    assert_eq!(project.files(), Project::valid().files());

    let project = edited();
    project.succeed("sync --from readme");
    let all = project.read(SKILL) + &project.read(PROMPT);
    for gone in [
        "50 files",
        "reviewers",
        LIMIT,
        "shortcut: /diff-summary",
        "azure-devops",
    ] {
        assert!(!all.contains(gone), "{gone}: {all}");
    }
}

#[test]
fn a_base_outranks_the_named_side_and_that_spares_further_sentences() {
    let project = committed();
    project
        .edit(README, "50 files", "80 files")
        .succeed("sync --from skill");
    assert_eq!(project.read(SKILL).matches("80 files").count(), 2);

    let project = Project::valid();
    project.edit(
        README,
        "50 files of a diff.",
        "80 files of a diff. Split a larger one.",
    );
    project.run(&["sync", "--from", "skill"]);
    assert!(
        project
            .read(README)
            .contains("50 files of a diff. Split a larger one.")
    );
}

#[test]
fn the_base_may_be_many_commits_and_a_rename_back() {
    let project = committed();
    project.edit(README, "50 files", "80 files").commit();
    project.succeed("move diff-summary patch-summary");
    let (skill, readme) = (
        "skills/review/patch-summary/SKILL.md",
        "skills/review/patch-summary/README.md",
    );
    for step in ["4. One.\n", "5. Two.\n"] {
        project.commit().edit(
            skill,
            "\n## Limitations",
            &format!("{step}\n## Limitations"),
        );
    }
    project.commit().succeed("sync");
    assert_eq!(
        (project.read(skill) + &project.read(readme))
            .matches("80 files")
            .count(),
        3
    );
}

#[test]
fn a_newer_agreement_is_never_undone_by_an_older_one() {
    let project = committed();
    project
        .edit(README, "50 files", "80 files")
        .edit(SKILL, "50 files", "80 files")
        .commit();
    project
        .edit(README, "80 files", "50 files")
        .edit(SKILL, "80 files", "90 files")
        .commit();
    assert_left(&project, "90 files");
}

#[test]
fn second_edits_and_second_thoughts_are_carried_with_or_without_git() {
    for project in [committed(), Project::valid()] {
        project.succeed("sync");
        for (path, old, new) in [
            (README, "50 f", "80 f"),
            (SKILL, "80 f", "90 f"),
            (README, "90 f", "50 f"),
        ] {
            project.edit(path, old, new).succeed("sync");
            assert_eq!(
                (project.read(SKILL) + &project.read(README))
                    .matches(new)
                    .count(),
                3,
                "{new}"
            );
        }
    }
}

#[test]
fn a_record_is_no_base_once_git_has_put_the_files_back() {
    let project = committed();
    let again = |new: &str| {
        project.edit(README, "50 f", "80 f").succeed("sync");
        project.git(&["restore", "."]).edit(README, "50 f", new);
    };
    again("70 f");
    project.succeed("sync");
    assert_eq!(project.read(SKILL).matches("70 f").count(), 2);

    // This could as well be SKILL.md taking the edit back.
    project.git(&["restore", "."]);
    again("80 f");
    assert_left(&project, "--from");
    assert_left(&project, "--from");
}

#[test]
fn putting_back_a_file_that_only_sync_had_changed_undoes_no_edit() {
    for is_edit_committed in [false, true] {
        let project = committed();
        project.edit(README, "50 f", "80 f").succeed("sync");
        if is_edit_committed {
            project.git(&["commit", "-m", "Raise the limit", README]);
        }
        project.succeed("sync");
        project.git(&["restore", SKILL]);
        assert_left(&project, "--from");
        assert_left(&project, "--from");
    }
}

#[test]
fn a_committed_edit_is_not_undone_after_its_sync_was_discarded() {
    let project = committed();
    project
        .edit(README, "50 f", "80 f")
        .commit()
        .succeed("sync");
    project.git(&["restore", "."]);
    assert_left(&project, "--from");
}

#[test]
fn edits_to_different_words_of_one_entry_are_merged() {
    let project = committed();
    project
        .edit(README, "50 files", "80 files")
        .edit(SKILL, "files of a diff", "files of a patch")
        .succeed("sync");
    assert_eq!(
        (project.read(SKILL) + &project.read(README))
            .matches("80 files of a patch")
            .count(),
        3
    );
}

#[test]
fn markup_stays_around_the_words_that_change() {
    const OLD: &str = "Reads at most 50 files of a diff.";
    for (marked, edited, expected) in [
        (
            "Reads at most **50** files of [a diff](https://a.test/).",
            "Reads at most 80 files of a patch.",
            "Reads at most **80** files of [a patch](https://a.test/).",
        ),
        (
            "Reads *at most* 50 files of a diff. <!-- why? -->",
            "Reads 50 files of a diff.",
            "Reads 50 files of a diff. <!-- why? -->",
        ),
        (
            "Reads at most **50 files** of a diff.",
            "Reads at most 50 of a diff.",
            "Reads at most **50** of a diff.",
        ),
        (
            "Reads at most `50`\n  files of a diff.\n  - Ask for more.",
            "Reads at most 80 files of a diff.",
            "Reads at most `80`\n  files of a diff.\n  - Ask for more.",
        ),
        (
            "Reads at most 50 files of a [diff](https://a.test/). Ask us.",
            "Reads at most 50 *big* files of a diff.",
            "Reads at most 50 \\*big\\* files of a [diff](https://a.test/). Ask us.",
        ),
        (
            "Only 50 of the files in a diff get read.",
            "Reads at most 80 files of a diff.",
            "Only 80 of the files in a diff get read.",
        ),
    ] {
        let project = Project::valid();
        project
            .edit(README, OLD, marked)
            .commit()
            .edit(SKILL, OLD, edited)
            .run(&["sync"]);
        let readme = project.read(README);
        assert!(readme.contains(&format!("\n- {expected}\n")), "{readme}");
    }
}

#[test]
fn an_entry_with_more_than_its_words_is_left_for_the_author_to_delete() {
    for more in [
        " <!-- for now -->",
        "\n  - Run them yourself.",
        " [](https://a.test/)",
        " Ask us.",
    ] {
        let project = Project::valid();
        project
            .edit(README, LIMIT, &format!("{LIMIT}{more}"))
            .commit();
        project
            .edit(SKILL, &format!("  - {LIMIT}\n"), "")
            .edit(SKILL, &format!("- {LIMIT}\n"), "");
        assert_left(&project, LIMIT);
        assert_left(&project, LIMIT);
    }
}

#[test]
fn a_note_below_a_short_entry_does_not_replace_it() {
    let project = Project::valid();
    project
        .edit(SKILL, LIMIT, "Needs Git.")
        .edit(README, LIMIT, "Needs Git.")
        .commit();
    assert_left(
        project.edit(README, "Needs Git.", "Needs Git.\n  - Install it first."),
        "Needs Git.",
    );
}

#[test]
fn one_limitation_added_twice_in_other_words_reaches_the_third_list_once() {
    let project = committed();
    project.edit(
        SKILL,
        &format!("  - {LIMIT}"),
        &format!("  - {LIMIT}\n  - Skips large images."),
    );
    project
        .edit(README, LIMIT, &format!("{LIMIT}\n- Skips vector images."))
        .run(&["sync"]);
    assert_eq!(project.read(SKILL).matches("Skips").count(), 2);
    assert_left(&project, "vector");
}

#[test]
fn a_skill_with_an_unreadable_file_is_passed_over() {
    let project = committed();
    project
        .write(PROMPT, b"caf\xe9")
        .edit(README, "50 files", "80 files");
    let (before, run) = (project.files(), project.run(&["sync"]));
    assert!(run.code == 1 && run.stderr.contains("UTF-8"), "{run:?}");
    assert_eq!(project.files(), before);
}

#[test]
fn a_platform_follows_between_the_list_and_the_table() {
    const ROW: &str = "| Azure DevOps | Full |\n";
    const ITEM: &str = "  - azure-devops\n";
    for (path, line) in [(SKILL, ITEM), (README, ROW)] {
        let project = committed();
        let before = [SKILL, README].map(|path| project.read(path));
        project.edit(path, line, "").succeed("sync");
        assert_eq!(
            [SKILL, README].map(|path| project.read(path)),
            [before[0].replace(ITEM, ""), before[1].replace(ROW, "")]
        );

        project
            .write(path, &before[usize::from(path == README)])
            .succeed("sync");
        assert_eq!([SKILL, README].map(|path| project.read(path)), before);
    }
}

#[test]
fn a_git_that_fails_is_quoted() {
    let project = committed();
    project
        .write(".git/HEAD", "nonsense")
        .edit(README, "50 files", "80 files");
    assert_left(&project, "--from");
    assert!(
        project
            .run(&["sync"])
            .stderr
            .contains("the history cannot be read: git failed: ")
    );
}

#[test]
fn a_new_shortcut_changes_calls_and_lists_what_may_be_a_path() {
    let project = Project::valid();
    let paths = "\n## Notes\n\nSend `GET /diff-summary` to https://a.test/?to=/diff-summary.\n";
    project.append(README, paths).commit().edit(
        SKILL,
        "shortcut: /diff-summary",
        "shortcut: /digest",
    );
    let run = project.succeed("sync");
    let readme = project.read(README);
    assert!(
        readme.ends_with(paths) && readme.matches("`/digest`").count() == 2,
        "{readme}"
    );
    assert_eq!(
        run.stderr,
        format!(
            "note: `{README}:36` still has `/diff-summary`; if it calls the skill, write `/digest`\n"
        )
    );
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
        .replace("Summarises a diff", "Summarises a patch");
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

#[test]
fn a_name_keeps_its_underscores_in_every_file() {
    for path in [README, SKILL] {
        let project = committed();
        project
            .edit(path, "its reviewers", "its __main__ reviewers")
            .edit(
                path,
                "files of a diff",
                "files of a diff, and no __init__.py",
            )
            .succeed("sync");
        let (skill, readme) = (project.read(SKILL), project.read(README));
        assert_eq!(
            skill.replace('\\', "").matches("no __init__.py").count(),
            2,
            "{skill}"
        );
        assert!(project.read(PROMPT).contains("its __main__ reviewers"));
        assert!(
            path == README || readme.contains(r"no \_\_init\_\_.py"),
            "{readme}"
        );
        project.assert_clean();
    }
}

#[test]
fn a_word_in_bold_underscores_follows_an_edit() {
    let project = Project::valid();
    project.edit(README, "50 files", "50 __files__").commit();
    project.edit(SKILL, "50 files", "50 hunks").succeed("sync");
    assert!(project.read(README).contains("50 __hunks__ of"));
}

#[test]
fn what_follows_none_stays_when_the_first_limitation_arrives() {
    for note in ["<!-- ask the docs team -->", "Ask the docs team."] {
        let project = committed();
        project.edit(README, "None.", &format!("None. {note}"));
        project.edit(
            SKILL,
            "limitations:",
            "limitations:\n  - Is slow in Azure DevOps.",
        );
        project.run(&["sync"]);
        let readme = project.read(README);
        let wanted = format!("- Is slow in Azure DevOps.\n\n{note}");
        assert!(
            readme.contains(&wanted) && !readme.contains("None."),
            "{readme}"
        );
    }
}

#[test]
fn a_note_in_the_sentence_that_says_none_stays() {
    for line in [
        "None (checked by Dana).",
        "N/A - checked by Dana.",
        "**None, as checked by Dana.**",
        "It works the same on all platforms that Dana checked.",
    ] {
        let project = committed();
        project.edit(README, "None.", line).edit(
            SKILL,
            "limitations:",
            "limitations:\n  - Is slow in Azure DevOps.",
        );
        project.run(&["sync"]);
        let readme = project.read(README);
        assert!(
            readme.contains("Dana") && readme.contains("- Is slow in Azure DevOps."),
            "{readme}"
        );
    }
}

#[test]
fn a_note_in_a_platforms_cell_stays() {
    for cell in ["✅ Needs Boards", "Full Boards", "Boards"] {
        let project = committed();
        project
            .edit(README, "DevOps | Full", &format!("DevOps | {cell}"))
            .edit(SKILL, "  - azure-devops\n", "")
            .run(&["sync"]);
        assert!(project.read(README).contains(cell), "{cell}");
    }
}

#[test]
fn a_stale_copy_takes_no_new_limitation_from_where_it_was_typed() {
    for project in [committed(), Project::valid()] {
        project.succeed("sync");
        project.edit(README, "50 f", "80 f").succeed("sync");
        let stale = project.read(README);
        project.edit(
            SKILL,
            "limitations:",
            "limitations:\n  - Needs a yak token.",
        );
        project.succeed("sync");
        project.succeed("sync");
        project.write(README, stale);
        assert_left(&project, "--from");
        assert_left(&project, "--from");
        project.succeed("sync --from readme");
        assert!(!project.read(SKILL).contains("yak"));
    }
}

#[test]
fn a_new_limitation_can_be_reworded_anywhere_and_taken_back_where_it_was_typed() {
    let (project, entry) = (Project::valid(), "  - Needs a yak token.\n");
    project.succeed("sync");
    let add = || {
        project
            .edit(SKILL, "limitations:\n", &format!("limitations:\n{entry}"))
            .succeed("sync")
    };
    add();
    project.edit(SKILL, entry, "").succeed("sync");
    assert!(!project.read(README).contains("yak"));
    add();
    project.edit(README, "a yak", "a gnu").succeed("sync");
    assert!(project.read(SKILL).contains("a gnu token"));
}

#[test]
fn a_paragraph_above_the_purpose_is_not_the_purpose() {
    for notice in [
        "> **Note:** being rewritten.",
        "![screenshot](a.png)",
        "TODO: shorten this.",
    ] {
        for purpose in [PURPOSE, "Tells people what a change does."] {
            let project = Project::valid();
            project.edit(README, PURPOSE, purpose).commit();
            let before = project.read(SKILL);
            project.edit(README, purpose, &format!("{notice}\n\n{purpose}"));
            project.run(&["sync"]);
            assert_eq!(project.read(SKILL), before, "{notice}");
        }
        let project = committed();
        let edited = PURPOSE.replace("reviewers", "authors");
        project
            .edit(README, PURPOSE, &format!("{notice}\n\n{edited}"))
            .succeed("sync");
        assert!(project.read(SKILL).contains(&edited), "{notice}");
    }
}

#[test]
fn a_change_that_may_be_a_slip_is_left_to_the_author() {
    for (path, old, new) in [
        (
            SKILL,
            "  - Does not run tests.",
            "  - Does not run #slow tests.",
        ),
        (SKILL, "- azure-devops", "- azure-devop"),
        (README, "| Azure DevOps", "| Azure Pipelines"),
        (README, "most 50", "most ~~50~~ 80"),
        (README, "50 files", "50 <name>_test.go files"),
    ] {
        let project = committed();
        let before = project.edit(path, old, new).files();
        project.run(&["sync"]);
        assert!(project.files() == before, "{new}");
    }
}

#[test]
fn another_skills_readme_is_no_edit() {
    let project = committed();
    project.write(README, project.read("skills/testing/flaky-tests/README.md"));
    assert_left(&project, "flaky-tests");
}

#[test]
fn further_reading_is_no_limitation_and_a_hidden_note_stays() {
    let project = committed();
    let (last, row) = ("- Does not run tests.\n", "| Azure DevOps | Full |");
    project
        .edit(
            README,
            last,
            &format!("{last}\nSee also:\n\n- [The FAQ](https://example.com)\n"),
        )
        .edit(README, row, &format!("{row} ask Dana |"))
        .edit(SKILL, "  - azure-devops\n", "")
        .run(&["sync"]);
    assert!(!project.read(SKILL).contains("FAQ") && project.read(README).contains("ask Dana"));
}

#[test]
fn a_purpose_that_ends_in_a_bracket_gets_its_full_stop() {
    let project = committed();
    project
        .edit(PROMPT, "reviewers.", "reviewers (in brief)")
        .run(&["sync"]);
    assert!(project.read(SKILL).contains("(in brief). Use when"));
}

#[test]
fn a_limitation_that_is_split_in_two_is_carried_in_one_run() {
    let project = committed();
    let split = "  - Does not run unit tests.\n  - Does not run e2e tests.";
    project
        .edit(SKILL, "  - Does not run tests.", split)
        .succeed("sync");
    assert!(project.read(README).contains(&split.replace("  - ", "- ")));
}

#[test]
fn capitals_that_were_typed_are_not_overwritten() {
    let project = Project::valid();
    project
        .commit()
        .edit(README, "Does not run", "Does NOT run");
    project.write(
        SKILL,
        project.read(SKILL).replace("Does not run", "Only lists"),
    );
    let run = project.run(&["sync"]);
    assert!(
        run.code == 1 && project.read(README).contains("Does NOT run"),
        "{run:?}"
    );
}
