//! A sparse checkout, whose other files are still the project's.

use crate::support::{PROMPT, Project, README};

fn sparse(folders: &[&str]) -> Project {
    let project = Project::valid();
    project
        .write("docs/guide.md", "# Guide\n")
        .append(
            README,
            "\n## More\n\nRead [the guide](../../../docs/guide.md#guide).\n",
        )
        .commit()
        .git(&[&["sparse-checkout", "set"], folders].concat());
    project
}

#[test]
fn what_is_left_out_is_neither_missing_nor_checked() {
    for (folders, skills) in [
        (&["skills/testing", ".github"][..], "1 skill"),
        (&["skills/review"], "1 skill"),
        (&["skills"], "2 skills"),
    ] {
        let project = sparse(folders);
        for command in ["--strict", "--strict --staged", "--strict --since HEAD"] {
            let said = project.succeed(&format!("validate {command}")).stdout;
            assert!(said.contains("sparse checkout"), "{said}");
            assert!(said.contains(&format!("Checked {skills}:")), "{said}");
        }
    }
}

#[test]
fn a_link_to_a_file_that_git_lacks_too_is_still_broken() {
    let project = sparse(&["skills"]);
    project.edit(README, "guide.md", "manual.md");
    assert_eq!(project.findings(&[]).len(), 1);
}

#[test]
fn nothing_is_removed_or_written_for_what_is_left_out() {
    for folders in [&["skills/testing", ".github"][..], &["skills"]] {
        let project = sparse(folders);
        let before = project.files();
        project.run(&["validate", "--unsafe-fixes"]);
        project.run(&["sync"]);
        assert_eq!(project.files(), before);
        assert_eq!(project.path(PROMPT).exists(), folders.len() == 2);
    }
}
