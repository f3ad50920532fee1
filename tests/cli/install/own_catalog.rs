//! A project that holds its own catalog, linked or copied, and the commands that keep that current.

use crate::support::Project;
#[cfg(unix)]
use crate::support::SKILL;

const COPY: &str = ".claude/skills/diff-summary/SKILL.md";

fn installed(flags: &str) -> Project {
    let project = Project::valid();
    project.succeed(&format!("install --host claude,vscode{flags}"));
    project
}

/// Asserts that both folders hold just `names`, each as current as a fresh install would make it.
#[track_caller]
fn assert_current(project: &Project, names: &[&str]) {
    for folder in [".claude/skills", ".github/skills"] {
        let entries = std::fs::read_dir(project.path(folder)).unwrap();
        let mut found: Vec<String> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        found.retain(|name| !name.starts_with('.'));
        found.sort();
        assert_eq!(found, names, "{folder}");
        for name in names {
            let definition = project.read(&format!("{folder}/{name}/SKILL.md"));
            assert!(
                definition.contains(&format!("name: {name}\n")),
                "{definition}"
            );
        }
    }
    let rows = project.succeed("list --check --format json").json();
    let rows = rows["skills"].as_array().unwrap();
    assert_eq!(rows.len(), names.len() * 2);
    assert!(
        rows.iter()
            .all(|row| row["state"] == "current" && row["installer"] == "skillkit")
    );
}

fn follows_new_and_move(flags: &str) {
    let project = installed(flags);
    project.write("skills/review/diff-summary/logo.png", b"\x89PNG\0\xFF");
    let before = project.tree();
    let preview = project.succeed("new fresh --category review --diff").stdout;
    assert!(preview.contains("+++ b/.claude/skills/fresh") && project.tree() == before);

    project.succeed("new fresh --category review");
    assert_current(&project, &["diff-summary", "flaky-tests", "fresh"]);
    for command in [
        "move diff-summary testing",
        "move --layout flat",
        "move --layout category",
        "move fresh --category ci",
    ] {
        let run = project.succeed(command);
        assert!(!run.stderr.contains("left as they are"), "{run:?}");
        assert_current(&project, &["flaky-tests", "fresh", "testing"]);
    }
    let logo = std::fs::read(project.path(".claude/skills/testing/logo.png")).unwrap();
    assert_eq!(logo, b"\x89PNG\0\xFF");
    assert_eq!(project.findings(&[]), [""; 0]);
}

#[test]
fn copies_follow_new_and_move() {
    follows_new_and_move("");
}

#[cfg(unix)]
#[test]
fn links_follow_new_and_move() {
    follows_new_and_move(" --link");
}

#[test]
fn an_edited_copy_stays_and_stops_nothing() {
    let project = installed("");
    project.append(COPY, "\nMine.\n");
    let run = project.succeed("move diff-summary digest");
    assert!(
        run.stderr
            .contains("`.claude/skills/diff-summary` has been edited"),
        "{run:?}"
    );
    assert!(project.read(COPY).ends_with("Mine.\n"));
    assert!(project.path(".github/skills/digest/SKILL.md").exists());
}

#[test]
fn a_project_without_its_catalog_gets_none() {
    let project = Project::valid();
    project.succeed("install --bundled repo-memory --host claude");
    project.succeed("new fresh");
    assert!(!project.path(".claude/skills/fresh").exists());
}

#[cfg(unix)]
#[test]
fn links_are_relative_and_uninstall_leaves_the_project_as_it_was() {
    let project = Project::valid();
    let before = project.tree();
    let run = project.succeed("install --link --host claude");
    assert!(
        run.stdout
            .contains("Linked 2 skills into `.claude/skills`: 2 created."),
        "{run:?}"
    );
    let target = std::fs::read_link(project.path(".claude/skills/diff-summary")).unwrap();
    assert_eq!(target.to_str(), Some("../../skills/review/diff-summary"));
    assert!(
        project
            .succeed("install --link --host claude")
            .stdout
            .contains("2 unchanged")
    );
    project.assert_clean();
    project.succeed("uninstall --all");
    assert_eq!(project.tree(), before);
}

#[cfg(unix)]
#[test]
fn a_link_replaces_only_an_unedited_copy() {
    let project = installed("");
    project.append(COPY, "\nMine.\n");
    project.refuse("install --link --host claude", "has been edited");
    project.succeed("install --link --host claude --force");
    assert_eq!(project.read(COPY), project.read(SKILL));

    project.write(".agents/skills/flaky-tests/notes.md", "Mine.\n");
    let run = project.run(&["install", "--link", "--host", "codex", "--force"]);
    assert!(
        run.code == 1 && run.stderr.contains("is in the way"),
        "{run:?}"
    );
    assert!(project.path(".agents/skills/diff-summary").is_symlink());
    assert_eq!(
        project.read(".agents/skills/flaky-tests/notes.md"),
        "Mine.\n"
    );
}

#[cfg(unix)]
#[test]
fn a_link_to_a_skill_that_is_gone_fails_the_check_until_it_is_removed() {
    let project = installed(" --link");
    project
        .remove("skills/testing")
        .remove(".github/prompts/flaky-tests.prompt.md");
    assert_eq!(project.run(&["list", "--check"]).code, 1);
    project.succeed("install --link --host claude,vscode");
    assert_current(&project, &["diff-summary"]);
}

#[test]
fn a_catalog_in_a_subfolder_is_kept_current_too() {
    let project = Project::empty();
    for (name, body) in [("one", "See [two](../two/SKILL.md)."), ("two", "Read.")] {
        project.write(
            &format!("team/skills/{name}/SKILL.md"),
            format!("---\nname: {name}\ndescription: Reads. Use when asked.\n---\n\n{body}\n"),
        );
    }
    project
        .commit()
        .run_in("team", &["install", "one", "--host", "claude"]);
    let run = project.run_in("team", &["move", "two", "three"]);
    assert!(
        run.code == 0 && !run.stdout.contains("Left for you"),
        "{run:?}"
    );
    let copy = project.read(".claude/skills/one/SKILL.md");
    assert!(
        copy.contains("(../../../team/skills/three/SKILL.md)"),
        "{copy}"
    );
    project.succeed("list --check");
}
