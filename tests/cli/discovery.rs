//! Which skills a run finds, and which of them it reports.

use crate::support::{PROMPT, Project, README, SKILL};

fn plain_skill(name: &str) -> String {
    format!("---\nname: {name}\ndescription: Does {name}.\n---\n")
}

fn checked(project: &Project, paths: &[&str]) -> u64 {
    let run = project.run(
        &[
            &["validate", "--profile", "standard", "--format", "json"],
            paths,
        ]
        .concat(),
    );
    run.json()["summary"]["skills"].as_u64().unwrap()
}

#[test]
fn a_path_without_skills_is_never_a_pass() {
    Project::empty()
        .run(&["validate"])
        .assert_refused("no skills found in `.`");
    let project = Project::valid();
    project.write("docs/skill.md", "# About skills\n");
    project
        .run(&["validate", "nowhere"])
        .assert_refused("`nowhere` does not exist");
    project
        .run(&["validate", "docs"])
        .assert_refused("no skills found in `docs`");
    project
        .run(&["validate", "skills", "docs"])
        .assert_refused("no skills found in `docs`");
    project.assert_clean();
}

#[test]
fn any_of_a_skills_files_selects_it_from_any_folder() {
    let project = Project::valid();
    project.edit(README, "50 files", "9 files").edit(
        "skills/testing/flaky-tests/SKILL.md",
        "tier: 1",
        "tier: 9",
    );
    for path in [
        SKILL,
        README,
        PROMPT,
        "skills/review",
        "skills/review/diff-summary/references/style.md",
    ] {
        assert_eq!(
            project.findings(&[path]),
            [format!("error V-06 {README}:27")],
            "{path}"
        );
    }
    let run = project.run_in(
        "skills/review/diff-summary",
        &["validate", "--format", "concise"],
    );
    assert!(
        run.stdout.starts_with("README.md:27:17: error[V-06]"),
        "{run:?}"
    );
}

#[test]
fn skills_are_found_at_any_depth_under_any_name() {
    let project = Project::empty();
    for folder in [
        "a",
        "skills/b",
        ".claude/skills/c",
        "node_modules/x/d",
        "my skills/übung/e",
        "target/f",
    ] {
        project.write(
            &format!("{folder}/SKILL.md"),
            plain_skill(folder.rsplit('/').next().unwrap()),
        );
    }
    assert_eq!(checked(&project, &[]), 6);
}

#[test]
fn ignores_apply_to_what_is_found_but_not_to_what_is_named() {
    let project = Project::empty();
    for folder in ["kept", "build/one", "drafts/two"] {
        project.write(
            &format!("{folder}/SKILL.md"),
            plain_skill(folder.rsplit('/').next().unwrap()),
        );
    }
    project
        .write(".git/HEAD", "")
        .write(".gitignore", "build/\n")
        .write("skillkit.toml", "exclude = [\"drafts/**\"]");
    assert_eq!(checked(&project, &[]), 1);
    for named in ["build", "build/one/SKILL.md", "drafts", "drafts/two"] {
        assert_eq!(checked(&project, &[named]), 1, "{named}");
    }
    assert_eq!(checked(&project, &[".", "build"]), 2);
}

#[test]
fn the_root_is_no_higher_than_the_repository() {
    let project = Project::empty();
    project
        .write("skillkit.toml", "nonsense = 1")
        .write("repo/.git/HEAD", "")
        .write("repo/a/SKILL.md", plain_skill("a"));
    assert_eq!(checked(&project, &["repo/a"]), 1);
}

#[test]
fn a_marker_in_the_home_folder_claims_nothing_below_it() {
    let home = Project::empty();
    home.write("skillkit.toml", "nonsense = 1")
        .write("work/a/SKILL.md", plain_skill("a"));
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_skillkit"));
    command
        .env("HOME", home.path(""))
        .env("USERPROFILE", home.path(""))
        .current_dir(home.path("work"));
    command
        .args(["validate", "--profile", "standard"])
        .assert()
        .success();
}

#[test]
fn a_duplicate_is_reported_whichever_of_the_two_is_named() {
    let project = Project::empty();
    project
        .write(".git/HEAD", "")
        .write("a/x/SKILL.md", plain_skill("x"))
        .write("b/x/SKILL.md", plain_skill("x"));
    for (named, reported) in [(".", "b"), ("a/x", "a"), ("b/x", "b")] {
        assert_eq!(
            project.findings(&["--profile", "standard", named]),
            [format!("error duplicate-name {reported}/x/SKILL.md:2")]
        );
    }
}

#[cfg(unix)]
#[test]
fn one_folder_by_two_paths_is_one_skill_and_loops_end() {
    let (project, elsewhere) = (Project::valid(), Project::empty());
    project
        .symlink(
            ".claude/skills/diff-summary",
            "../../skills/review/diff-summary",
        )
        .symlink(".agents/skills", "../skills");
    project
        .symlink("skills/loop", "..")
        .symlink("skills/self", "self")
        .symlink("skills/dangling", "gone")
        .assert_clean();
    assert_eq!(checked(&project, &[]), 2);
    assert_eq!(checked(&project, &[".claude/skills"]), 1);

    elsewhere.write("far/SKILL.md", plain_skill("far"));
    project
        .symlink("skills/far", elsewhere.path("far"))
        .symlink(".codex/skills/far", elsewhere.path("far"));
    assert_eq!(checked(&project, &[]), 3);
}

const TOKEN: &str = concat!("glpat-", "n0tReal7Kq2Lm9Zr4Vb8Nc1");

#[test]
fn each_file_has_its_owner_and_only_text_that_is_read_is_checked() {
    let project = Project::empty();
    project
        .write("skillkit.toml", "profile = \"standard\"\n")
        .write("a/SKILL.md", plain_skill("a"));
    project
        .write("a/b/SKILL.md", plain_skill("b"))
        .write("a-b/SKILL.md", plain_skill("a-b"));
    project.write("p/.claude-plugin/plugin.json", r#"{"name": "p"}"#);
    let read = [
        "a-b/notes.md",
        "a/b/references/x.md",
        "a/scripts/run.py",
        "p/commands/go.md",
        "x/go.prompt.md",
    ];
    for path in read.iter().chain(&[
        "a/assets/x.md",
        "a/node_modules/x/index.js",
        "docs/x.md",
        "commands/x.md",
    ]) {
        project.write(path, format!("{TOKEN}\n"));
    }
    let json = project.run(&["validate", "--format", "json"]).json();
    let secrets = json["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["rule"] == "secret");
    let owners: Vec<_> = secrets
        .map(|finding| (finding["path"].as_str().unwrap(), finding["skill"].as_str()))
        .collect();
    assert_eq!(
        owners,
        read.into_iter()
            .zip([Some("a-b"), Some("b"), Some("a"), None, None])
            .collect::<Vec<_>>()
    );
}

#[test]
fn a_comment_in_a_script_or_a_reference_silences_a_finding() {
    let project = Project::valid();
    let script = "skills/review/diff-summary/scripts/run.py";
    project.write(
        script,
        format!("a = '{TOKEN}'  # skillkit-ignore secret: a sample\nb = '{TOKEN}'\n"),
    );
    project.append(
        script,
        &format!("# skillkit-ignore secret: a sample\nc = '{TOKEN}'\n"),
    );
    project.append(
        "skills/review/diff-summary/references/style.md",
        &format!("\n<!-- skillkit-ignore secret -->\n{TOKEN}\n"),
    );
    assert_eq!(
        project.findings(&[]),
        [format!("warning secret {script}:2")]
    );
}

#[test]
fn another_repository_is_entered_only_when_it_is_named() {
    let project = Project::empty();
    for folder in ["own", "clone/one", "worktree/two"] {
        project.write(
            &format!("{folder}/SKILL.md"),
            plain_skill(folder.rsplit('/').next().unwrap()),
        );
    }
    project
        .write(".git/HEAD", "")
        .write("clone/.git/HEAD", "")
        .write("worktree/.git", "gitdir: elsewhere\n");
    assert_eq!(checked(&project, &[]), 1);
    assert_eq!(checked(&project, &[".", "clone", "worktree/two"]), 3);
}

#[test]
fn an_installed_package_is_mended_only_when_it_is_named() {
    let project = Project::empty();
    project
        .write("skillkit.toml", "profile = \"standard\"\n")
        .write("env/pyvenv.cfg", "");
    let broken = "---\nname: x\ndescription: Sorts: by month\n---\n";
    project
        .write("node_modules/x/SKILL.md", broken)
        .write("env/share/x/SKILL.md", broken);
    let before = project.files();
    assert_eq!(project.run(&["validate", "--fix"]).code, 1);
    assert_eq!(project.files(), before);
    project.run(&["validate", "--fix", "node_modules/x"]);
    assert!(
        project
            .read("node_modules/x/SKILL.md")
            .contains("\"Sorts: by month\"")
    );
}

#[test]
fn two_skills_with_one_folder_name_are_two_in_junit() {
    let project = Project::empty();
    project
        .write("a/x/SKILL.md", plain_skill("x"))
        .write("b/x/SKILL.md", "no frontmatter\n");
    let run = project.run(&["validate", "--profile", "standard", "--format", "junit"]);
    assert!(
        run.stdout.contains(r#"name="a/x""#) && run.stdout.contains("b/x/SKILL.md:1:1"),
        "{run:?}"
    );
}
