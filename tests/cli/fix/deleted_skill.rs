//! What is left after a skill's folder is deleted.

use crate::support::{PROMPT, Project};

const FOLDER: &str = "skills/review/diff-summary";

fn with_index() -> Project {
    let project = Project::valid();
    project
        .append(
            "README.md",
            "\n<!-- skillkit:index -->\n<!-- /skillkit:index -->\n",
        )
        .succeed("validate --fix");
    assert!(project.read("README.md").contains(FOLDER));
    project
}

#[test]
fn unsafe_fixes_remove_its_prompt_file_and_its_row() {
    let project = with_index();
    project.commit().remove(FOLDER).run(&["validate", "--fix"]);
    assert!(project.path(PROMPT).exists());
    project.succeed("validate --unsafe-fixes --strict");
    assert!(!project.path(PROMPT).exists() && !project.read("README.md").contains("diff-summary"));
}

#[test]
fn a_prompt_file_with_uncommitted_text_stays() {
    let project = with_index();
    project
        .commit()
        .append(PROMPT, "\nAlways thank the author.\n")
        .remove(FOLDER);
    let run = project.run(&["validate", "--unsafe-fixes"]);
    assert_eq!(run.code, 1);
    assert!(
        run.stdout
            .contains("keeps its prompt file, since that is not committed")
    );
    assert!(project.read(PROMPT).contains("thank the author"));
    assert!(!project.read("README.md").contains("diff-summary"));
    project.commit().succeed("validate --unsafe-fixes");
    assert!(!project.path(PROMPT).exists());
}

#[test]
fn the_prompt_file_of_a_skill_that_was_only_moved_or_damaged_stays() {
    let project = Project::valid();
    std::fs::rename(project.path(FOLDER), project.path("skills/review/summary")).unwrap();
    project.run(&["validate", "--unsafe-fixes"]);
    assert!(
        project
            .files()
            .keys()
            .filter(|path| path.ends_with(".prompt.md"))
            .count()
            >= 2
    );

    let project = Project::valid();
    project
        .remove(&format!("{FOLDER}/SKILL.md"))
        .run(&["validate", "--unsafe-fixes"]);
    assert!(project.path(PROMPT).exists());
}

#[test]
fn a_prompt_file_with_an_uncommitted_description_stays() {
    let project = Project::valid();
    project.commit().remove(FOLDER);
    project.edit(PROMPT, "its reviewers", "its auditors");
    assert_eq!(project.run(&["validate", "--unsafe-fixes"]).code, 1);
    assert!(project.read(PROMPT).contains("its auditors"));
}

#[test]
fn the_prompt_file_of_a_renamed_skill_stays() {
    let project = Project::valid();
    project
        .append(PROMPT, "\nAlways thank the author.\n")
        .commit();
    project.git(&["mv", FOLDER, "skills/review/digest"]);
    let renamed = "skills/review/digest/SKILL.md";
    project.write(
        renamed,
        project.read(renamed).replace("diff-summary", "digest"),
    );
    for flag in ["--fix", "--unsafe-fixes"] {
        let said = project.run(&["validate", flag]).stdout;
        assert!(said.contains("is now `skills/review/digest`"), "{said}");
    }
    assert!(project.read(PROMPT).contains("thank the author"));
}

#[test]
fn ignored_files_do_not_keep_a_deleted_skill() {
    let project = Project::valid();
    project.write(".gitignore", "__pycache__/\n");
    project
        .commit()
        .write(&format!("{FOLDER}/scripts/__pycache__/a.pyc"), "")
        .git(&["rm", "-r", "--quiet", FOLDER]);
    project.run(&["validate", "--unsafe-fixes"]);
    assert!(!project.path(PROMPT).exists());
}

#[test]
fn a_renamed_skill_gets_no_second_prompt_file_and_an_unreadable_one_may_be_it() {
    let (project, renamed) = (Project::valid(), "skills/review/digest/SKILL.md");
    project
        .commit()
        .git(&["mv", FOLDER, "skills/review/digest"]);
    project.write(
        renamed,
        project.read(renamed).replace("diff-summary", "digest"),
    );
    project.run(&["validate", "--fix"]);
    assert!(!project.path(".github/prompts/digest.prompt.md").exists());
    project
        .edit(renamed, "name:", "[name:")
        .run(&["validate", "--unsafe-fixes"]);
    assert!(project.path(PROMPT).exists());
}

#[test]
fn an_installed_copy_does_not_pass_for_the_skill() {
    let project = with_index();
    project.succeed("install --host vscode,claude");
    project.commit().remove(FOLDER);
    let said = project.succeed("validate --unsafe-fixes").stdout;
    assert!(!project.path(PROMPT).exists() && !project.read("README.md").contains("diff-summary"));
    assert!(
        said.contains("the source of this installed copy was deleted"),
        "{said}"
    );
    project.succeed("install --update");
    project.assert_clean();
}

#[test]
fn from_a_subfolder_the_row_goes_too_and_the_rest_of_the_readme_stays() {
    let project = with_index();
    project.commit().remove(FOLDER);
    project.append("README.md", "\nSee [this](Skills/testing).\n");
    let run = project.run_in("skills", &["validate", "--unsafe-fixes"]);
    assert!(
        run.stdout.contains("../README.md: refresh the index"),
        "{run:?}"
    );
    let readme = project.read("README.md");
    assert!(!project.path(PROMPT).exists() && !readme.contains("diff-summary"));
    assert!(readme.contains("(Skills/testing)"));
}

#[test]
fn words_typed_into_its_row_stay() {
    for folder in ["", "skills"] {
        let project = with_index();
        project.commit().remove(FOLDER);
        project.edit("README.md", "its reviewers", "our auditors");
        project.run_in(folder, &["validate", "--unsafe-fixes"]);
        assert!(project.read("README.md").contains("our auditors"));
    }
}

#[test]
fn its_copy_is_stale_and_can_be_removed_while_the_prompt_file_stays() {
    let project = Project::valid();
    project.succeed("install --host claude");
    let said = project.remove(FOLDER).run(&["validate"]).stdout;
    assert!(
        said.contains("the source of this installed copy was deleted"),
        "{said}"
    );
    project.succeed("install --update");
    assert!(!project.path(".claude/skills/diff-summary").exists() && project.path(PROMPT).exists());
}

#[test]
fn an_index_whose_rule_is_off_stays_as_it_is() {
    let project = with_index();
    project
        .write("skillkit.toml", "[rules]\nstale-index = \"off\"\n")
        .commit()
        .remove(FOLDER)
        .run_in("skills", &["validate", "--unsafe-fixes"]);
    assert!(!project.path(PROMPT).exists() && project.read("README.md").contains(FOLDER));
}

#[test]
fn pack_removes_its_archive() {
    let project = Project::valid();
    project.succeed("pack --output dist");
    assert!(project.path("dist/diff-summary.zip").exists());
    project.remove(FOLDER).succeed("pack --output dist");
    assert!(!project.path("dist/diff-summary.zip").exists());
}
