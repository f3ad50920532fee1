//! `--unsafe-fixes` where a skill's files differ.

use crate::support::{PROMPT, Project, README, SKILL};

const EDITS: [(&str, &str, &str); 3] = [
    (README, "50 files", "80 files"),
    (README, "its reviewers", "its auditors"),
    (PROMPT, "its reviewers", "its auditors"),
];

#[test]
fn an_uncommitted_edit_goes_to_the_other_files_and_so_does_the_next() {
    for (path, old, new) in EDITS {
        let project = Project::valid();
        project.commit().edit(path, old, new);
        project.succeed("validate --unsafe-fixes --strict");
        assert!(project.read(path).contains(new) && project.read(SKILL).contains(new));

        project.edit(path, new, "9 teams").succeed("sync");
        assert!(project.read(SKILL).contains("9 teams"), "{path}");
    }
}

#[test]
fn an_edit_is_followed_once_the_frontmatter_is_mended() {
    let project = Project::valid();
    project.commit().edit(README, "50 files", "80 files");
    project.edit(SKILL, "---\nname:", "\n---\nname:");
    project.succeed("validate --unsafe-fixes --strict");
    assert!(project.read(SKILL).contains("80 files"));
}

#[test]
fn with_no_base_words_that_are_in_no_commit_stay() {
    for (path, old, new) in EDITS {
        let project = Project::valid();
        let before = project.edit(path, old, new).files();
        let run = project.run(&["validate", "--unsafe-fixes"]);
        assert!(run.stdout.contains("are in no commit"), "{run:?}");
        assert_eq!(project.files(), before);
    }
}

#[test]
fn two_edits_of_the_same_words_both_stay() {
    let project = Project::valid();
    project.commit().edit(README, "50 files", "80 files");
    project.edit(SKILL, "50 files", "90 files");
    let before = project.files();
    assert_eq!(project.run(&["validate", "--unsafe-fixes"]).code, 1);
    assert_eq!(project.files(), before);
}

#[test]
fn with_no_base_committed_words_give_way_to_skill_md() {
    let project = Project::valid();
    project.edit(README, "50 files", "80 files").commit();
    project.append(README, "\n## Notes\n\nIt was tried on 80 files.\n");
    project.succeed("validate --unsafe-fixes --strict");
    let readme = project.read(README);
    assert!(readme.contains("50 files") && readme.contains("tried on 80 files"));
}

#[test]
fn words_typed_beside_a_placeholder_stay() {
    let project = Project::valid();
    project.commit().succeed("new log-reader");
    let page = |name: &str| format!("skills/system/log-reader/{name}");
    let placeholder = "Replace this placeholder with something the skill cannot do.";
    project
        .edit(
            &page("README.md"),
            placeholder,
            &format!("Ask Dana: {placeholder}"),
        )
        .edit(&page("SKILL.md"), placeholder, "Is slow.")
        .run(&["validate", "--unsafe-fixes"]);
    assert!(project.read(&page("README.md")).contains("Ask Dana"));
}
