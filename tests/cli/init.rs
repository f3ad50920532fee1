use crate::support::Project;

const PLAIN_SKILL: &str = "---\nname: pdf\ndescription: Reads PDF files.\n---\n";

#[test]
fn an_empty_folder_becomes_a_catalog_whose_index_stays_current() {
    let project = Project::empty();
    project.succeed("init");
    assert!(
        project
            .read("skillkit.toml")
            .contains("profile = \"catalog\"\n")
    );
    assert!(
        project
            .read("skillkit.toml")
            .contains("codex, gemini, opencode, cursor")
    );
    project.succeed("new one --category ci --layout category");
    project.succeed("new two --category repo");
    assert!(
        project
            .read("README.md")
            .contains("| repo | [two](skills/repo/two) |")
    );
    project.assert_clean();

    // The commented examples work as they are.
    project.edit("skillkit.toml", "# exclude", "exclude").edit(
        "skillkit.toml",
        "# [rules]\n# ",
        "[rules]\n",
    );
    project.assert_clean();
}

#[test]
fn a_tie_between_layouts_goes_by_whether_a_category_is_given() {
    for (command, folder) in [
        ("new three --category ci", "skills/ci/three"),
        ("new three", "skills/three"),
    ] {
        let project = Project::empty();
        project.succeed("new one --layout skills");
        project.succeed("new two --layout category");
        project.succeed(command);
        assert!(project.path(folder).exists(), "{command}");
    }
}

#[test]
fn the_profile_and_hosts_suit_what_is_there() {
    let project = Project::empty();
    project
        .write(".claude/skills/pdf/SKILL.md", PLAIN_SKILL)
        .succeed("init");
    let config = project.read("skillkit.toml");
    assert!(
        config.contains("profile = \"standard\"\n") && config.contains("hosts = [\"claude\"]\n"),
        "{config}"
    );
    project.assert_clean();

    project
        .remove("skillkit.toml")
        .succeed("init --profile catalog --host codex");
    let config = project.read("skillkit.toml");
    assert!(
        config.contains("profile = \"catalog\"\n") && config.contains("hosts = [\"codex\"]\n"),
        "{config}"
    );
}

#[test]
fn nothing_is_overwritten_and_a_second_run_changes_nothing() {
    let project = Project::valid();
    project
        .write("skillkit.toml", "# mine\n")
        .write("README.md", "\u{FEFF}# Mine\r\n\r\nText");
    let before = project.tree();
    assert!(
        project
            .succeed("init --diff")
            .stdout
            .contains("+<!-- skillkit:index -->")
    );
    assert_eq!(project.tree(), before);

    assert!(
        project
            .succeed("init")
            .stderr
            .contains("`skillkit.toml` already exists")
    );
    assert_eq!(project.read("skillkit.toml"), "# mine\n");
    let readme = project.read("README.md");
    assert!(readme.starts_with(
        "\u{FEFF}# Mine\r\n\r\nText\r\n\r\n## Skill index\r\n\r\n<!-- skillkit:index -->\r\n"
    ));
    project.assert_clean();

    let after = project.tree();
    project.succeed("init");
    assert_eq!(project.tree(), after);
}

#[test]
fn a_readme_that_cannot_take_the_index_is_left_alone() {
    let project = Project::valid();
    project
        .write("README.md", b"caf\xE9")
        .refuse("init", "`README.md` is not valid UTF-8");
    assert!(
        project
            .write("README.md", "```sh\nls\n")
            .succeed("init")
            .stderr
            .contains("ends inside a code block")
    );
    assert_eq!(project.read("README.md"), "```sh\nls\n");
}

#[test]
fn it_says_how_to_put_the_skills_within_reach() {
    let project = Project::valid();
    let run = project.succeed("init --host claude");
    assert!(
        run.stdout.ends_with(
            "within reach of Claude Code, run:\n  skillkit install --link --host claude\n"
        ),
        "{run:?}"
    );
    project.succeed("install --host claude");
    assert!(!project.succeed("init").stdout.contains("within reach"));
}

#[cfg(unix)]
#[test]
fn the_hook_stops_a_commit_with_an_error() {
    use crate::support::README;

    let project = Project::valid();
    project.refuse("init --hook", "needs a Git repository");
    project.commit().succeed("init --hook");
    assert!(
        project
            .succeed("init --hook")
            .stderr
            .contains("already runs")
    );
    let commits = || {
        let binaries = std::path::Path::new(env!("CARGO_BIN_EXE_skillkit"))
            .parent()
            .unwrap();
        let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
        let mut git = std::process::Command::new("git");
        git.args([
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.com",
            "commit",
            "--all",
            "--message=change",
        ]);
        git.env("PATH", path)
            .env("GIT_CONFIG_GLOBAL", project.path("no-settings"));
        git.current_dir(project.path(""))
            .output()
            .unwrap()
            .status
            .success()
    };
    project.edit(README, "50 files", "80 files");
    assert!(!commits());
    project.succeed("sync");
    assert!(commits());
}

#[test]
fn another_hook_is_never_replaced_and_shared_hooks_get_none() {
    let (project, hook) = (Project::valid(), ".git/hooks/pre-commit");
    project.commit().write(hook, "#!/bin/sh\nmake lint\n");
    let run = project.run(&["init", "--hook"]);
    assert!(
        run.code == 1
            && run
                .stderr
                .contains("add `skillkit validate --staged || exit`"),
        "{run:?}"
    );
    assert_eq!(project.read(hook), "#!/bin/sh\nmake lint\n");

    let shared = Project::empty();
    project.git(&[
        "config",
        "core.hooksPath",
        shared.path("").to_str().unwrap(),
    ]);
    assert_eq!(project.run(&["init", "--hook"]).code, 1);
    assert!(shared.files().is_empty());

    project
        .git(&["config", "core.hooksPath", "hooks"])
        .succeed("init --hook");
    assert!(
        project
            .read("hooks/pre-commit")
            .ends_with("exec skillkit validate --staged\n")
    );
}
