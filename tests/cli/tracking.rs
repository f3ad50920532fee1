//! Git says what is tracked and what is ignored, whatever the patterns seem to say.

use crate::support::Project;

fn with_skills(names: &[&str]) -> Project {
    let project = Project::empty();
    project.write("skillkit.toml", "profile = \"standard\"\n");
    for name in names {
        project.write(
            &format!("skills/{name}/SKILL.md"),
            format!("---\nname: {name}\ndescription: Reads logs. Use when a build fails.\n---\n\nRead.\n"),
        );
    }
    project
}

#[test]
fn in_a_matched_folder_only_the_tracked_files_are_shipped() {
    let project = with_skills(&["logs"]);
    project.write("skills/logs/lib/util.py", "").commit();
    project
        .write(".gitignore", "lib/\n")
        .write("skills/logs/lib/private.txt", "")
        .write("skills/logs/lib/cache/a", "");
    project.succeed("install --host claude");
    let mut copied = project.files();
    copied.retain(|path, _| path.starts_with(".claude/skills/logs/lib/"));
    assert_eq!(
        Vec::from_iter(copied.keys()),
        [".claude/skills/logs/lib/util.py"]
    );
}

#[test]
fn a_move_that_would_drop_a_tracked_file_is_refused() {
    let project = with_skills(&["logs"]);
    project.write("skills/logs/data.json", "{}").commit();
    project.write(".gitignore", "*.json\n");
    project.refuse(
        "move logs traces",
        "`skills/logs/data.json` would drop out of Git",
    );
    project.write(".gitignore", "*.json\n!skills/traces/data.json\n");
    project.succeed("move logs traces");
}

#[test]
fn a_move_out_of_a_filter_is_refused_unless_the_filter_comes_along() {
    let project = with_skills(&["logs"]);
    project
        .write("skills/logs/keys/prod.txt", "")
        .write(".gitattributes", "skills/logs/keys/** filter=git-crypt\n")
        .commit();
    project.refuse(
        "move logs traces",
        "`skills/logs/keys/prod.txt` would drop out of a `.gitattributes` filter",
    );
    project.write(".gitattributes", "skills/*/keys/** filter=git-crypt\n");
    project.succeed("move logs traces");
    project
        .remove(".gitattributes")
        .write("skills/traces/.gitattributes", "keys/** filter=git-crypt\n");
    project.succeed("move traces logs");
}

#[test]
fn pack_keeps_the_archives_of_another_catalog() {
    let (first, second) = (with_skills(&["logs"]), with_skills(&["tests"]));
    first.succeed("pack --output dist");
    let dist = first.path("dist");
    assert_eq!(
        second
            .run(&["pack", "--output", dist.to_str().unwrap()])
            .code,
        0
    );
    first.succeed("pack --output dist");
    assert!(dist.join("logs.zip").exists() && dist.join("tests.zip").exists());
}

#[test]
fn a_partial_clone_is_told_how_to_get_the_past() {
    let project = with_skills(&["logs"]);
    project
        .commit()
        .append("skills/logs/SKILL.md", "More.\n")
        .commit();
    project.git(&["config", "uploadpack.allowFilter", "true"]);
    for (clone, filter) in [("blobless", "blob:none"), ("treeless", "tree:0")] {
        project.git(&["clone", "--no-local", "--filter", filter, ".", clone]);
        let since = || project.run_in(clone, &["validate", "--since", "HEAD~1"]);
        since().assert_refused("run `git fetch --refetch --no-filter`");
        project.git(&["-C", clone, "fetch", "--refetch", "--no-filter"]);
        assert_eq!(since().code, 0);
    }
}

#[cfg(unix)]
#[test]
fn since_sees_a_linked_folder_as_it_was() {
    for removed in ["shared/guide.md", "shared", "skills/logs/references"] {
        let project = with_skills(&["logs"]);
        project
            .write("shared/guide.md", "")
            .write("shared/other.md", "")
            .symlink("skills/logs/references", "../../shared")
            .append(
                "skills/logs/SKILL.md",
                "\n[a](references/guide.md)\n\n[b](references/old.md)\n",
            );
        project.commit().remove(removed);
        let mut found = project.findings(&["--since", "HEAD"]);
        found.retain(|finding| finding.contains("V-05") || finding.contains("broken-link"));
        assert_eq!(found.len(), 1, "{removed}: {found:?}");
        assert!(found[0].ends_with("SKILL.md:8"), "{removed}: {found:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_private_file_stays_private_in_its_copy() {
    use std::{fs, os::unix::fs::PermissionsExt};
    let project = with_skills(&["logs"]);
    let (source, copy) = ("skills/logs/notes.txt", ".claude/skills/logs/notes.txt");
    project
        .write(source, "mine")
        .succeed("install --host claude");
    fs::set_permissions(project.path(source), fs::Permissions::from_mode(0o600)).unwrap();
    for text in ["mine", "mine, and newer"] {
        project.write(source, text).succeed("install --host claude");
        let mode = fs::metadata(project.path(copy))
            .unwrap()
            .permissions()
            .mode();
        assert_eq!((mode & 0o777, project.read(copy).as_str()), (0o600, text));
    }
}

#[test]
fn an_ignored_prompt_file_is_not_installed() {
    let project = Project::valid();
    project
        .write(".gitignore", "diff-summary.prompt.md\n/app/\n")
        .commit();
    project.succeed("install --into app");
    let is_installed = |name: &str| {
        project
            .path(&format!("app/.github/prompts/{name}.prompt.md"))
            .exists()
    };
    assert!(is_installed("flaky-tests") && !is_installed("diff-summary"));
}
