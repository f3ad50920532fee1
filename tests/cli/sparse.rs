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

#[test]
fn no_command_writes_in_the_place_of_what_is_left_out() {
    for command in [
        "install diff-summary --host claude",
        "uninstall diff-summary --host claude",
        "audit --output docs/guide.md",
        "move diff-summary digest",
    ] {
        let project = Project::valid();
        project.succeed("install diff-summary --host claude");
        project.write("docs/guide.md", "# Guide\n").commit().git(&[
            "sparse-checkout",
            "set",
            "skills",
            ".github",
        ]);
        let before = project.files();
        project.refuse(command, "is not in this sparse checkout");
        assert_eq!(project.files(), before, "{command}");
    }
}

#[test]
fn the_index_and_the_baseline_keep_what_they_say_of_a_skill_that_is_left_out() {
    let project = Project::valid();
    project.write(
        "README.md",
        "# Skills\n\n<!-- skillkit:index -->\n<!-- /skillkit:index -->\n",
    );
    project.succeed("sync");
    project.append(README, "\n## More\n\nRead [this](gone.md).\n");
    project.succeed("validate --write-baseline known.json");
    project
        .commit()
        .git(&["sparse-checkout", "set", "skills/testing", ".github"]);
    let before = project.files();
    project.succeed("sync");
    project.succeed("validate --fix --write-baseline known.json");
    assert_eq!(project.files(), before);
    assert!(
        project.read("README.md").contains("diff-summary")
            && project.read("known.json").contains("gone.md")
    );
    assert!(project.succeed("audit").stderr.contains("sparse checkout"));
}

#[test]
fn settings_and_patterns_that_are_left_out_are_not_taken_for_none() {
    for (file, command) in [
        ("skillkit.toml", "validate"),
        (".gitignore", "pack --output out"),
    ] {
        let project = Project::valid();
        project.write(file, "# Ours.\n").commit().git(&[
            "sparse-checkout",
            "set",
            "--no-cone",
            "/*",
            &format!("!/{file}"),
        ]);
        project.refuse(command, &format!("`{file}` is not in this sparse checkout"));
    }
}

#[cfg(unix)]
#[test]
fn a_symlink_still_counts_if_it_or_its_target_is_left_out() {
    for folders in [&["skills"][..], &["skills/ash", ".claude"]] {
        let project = Project::empty();
        for name in ["ash", "birch"] {
            project
                .write(
                    &format!("skills/{name}/SKILL.md"),
                    format!("---\nname: {name}\ndescription: d\n---\nGrow.\n"),
                )
                .symlink(
                    &format!(".claude/skills/{name}"),
                    format!("../../skills/{name}"),
                );
        }
        project
            .commit()
            .git(&[&["sparse-checkout", "set"], folders].concat());
        assert_eq!(project.findings(&[]), [""; 0], "{folders:?}");
    }
}

#[test]
fn what_is_on_disk_is_still_checked_and_moved() {
    let project = Project::valid();
    project.succeed("install diff-summary --host claude --host codex");
    project.write("apps/web/a.js", "").commit();
    project.git(&["sparse-checkout", "set", "skills", ".github", ".agents"]);
    let run = project
        .append(crate::support::SKILL, "\nMore.\n")
        .run(&["validate"]);
    assert!(
        run.stdout.contains(".agents/skills/diff-summary/SKILL.md"),
        "{run:?}"
    );
    assert!(
        run.stderr.contains("`.claude/skills` are passed over"),
        "{run:?}"
    );
    project
        .git(&["sparse-checkout", "add", ".claude"])
        .succeed("move diff-summary digest");
}

#[test]
fn a_skill_may_be_a_plugins_if_the_marketplace_is_left_out() {
    let project = Project::empty();
    let marketplace = r#"{"name": "shed", "owner": {"name": "t"}, "plugins": [{"name": "sea", "source": "./sea"}]}"#;
    project.write(".claude-plugin/marketplace.json", marketplace);
    for (home, body) in [("sea", "Swim."), (".claude", "Dive.")] {
        project.write(
            &format!("{home}/skills/ash/SKILL.md"),
            format!("---\nname: ash\ndescription: d\n---\n{body}\n"),
        );
    }
    assert_eq!(project.commit().findings(&[]), [""; 0]);
    project.git(&["sparse-checkout", "set", "sea", ".claude"]);
    assert_eq!(project.findings(&[]), [""; 0]);
}
