//! What is not ours to change stays as it is, and an interrupted write leaves nothing half done.

use crate::support::{Project, README, SKILL};

const FOLDER: &str = "skills/review/diff-summary";

#[test]
fn a_move_that_would_lay_an_ignored_file_bare_is_refused() {
    let project = Project::valid();
    project
        .write(".gitignore", "skills/*/*/private/\n*.log\n")
        .write(&format!("{FOLDER}/private/key.txt"), "key");
    project
        .write(&format!("{FOLDER}/private/run.log"), "")
        .write(&format!("{FOLDER}/.gitignore"), "/local\n");
    project.write(&format!("{FOLDER}/local"), "");
    project.refuse(
        "move --layout flat",
        &format!("error: `{FOLDER}/private/key.txt` would no longer be ignored"),
    );
    project.succeed("move diff-summary digest");
    project
        .append(".gitignore", "private/\n")
        .succeed("move --layout flat");
}

#[test]
fn a_baseline_follows_a_move() {
    let project = Project::valid();
    project.append(
        SKILL,
        "\n## More\n\n[gone](../../gone.md), [lost](lost.md), [out](../../../README.md#nowhere)\n",
    );
    project
        .remove(README)
        .succeed("validate --write-baseline ci/accepted.json");
    for command in [
        "move diff-summary digest",
        "move --layout flat",
        "move --layout category",
    ] {
        assert!(!project.succeed(command).stdout.contains("accepted.json:"));
        assert_eq!(
            project
                .succeed("validate --strict --baseline ci/accepted.json")
                .stderr,
            "",
            "{command}"
        );
    }
}

#[test]
fn only_what_may_mean_the_skill_is_listed() {
    let project = Project::valid();
    project.succeed("move diff-summary pdf");
    project
        .write(
            "tools/convert.py",
            "FORMAT = \"pdf\"\nURL = 'https://example.com/pdf/a'\n\nload('pdf/SKILL.md')\n",
        )
        .write("tools/bundle.yml", "skills:\n  - \"pdf\"\n")
        .write("yarn.lock", "skills/review/pdf\n")
        .write("notes.md", "Save it as `pdf`.\n\nUse the `pdf` skill.\n");
    let run = project.succeed("move pdf papers");
    let listed: Vec<_> = run
        .stdout
        .lines()
        .filter_map(|line| Some(line.split_once(": `")?.0))
        .collect();
    assert_eq!(
        listed,
        ["notes.md:3", "tools/bundle.yml:2", "tools/convert.py:4"]
    );
}

#[test]
fn packages_and_other_repositories_are_neither_moved_nor_mended() {
    let (project, link) = (
        Project::valid(),
        format!("[it](../../{SKILL}) in `{FOLDER}`\n"),
    );
    let theirs = "---\nname: theirs\ndescription: Use when: asked\ncategory: ci\n---\n";
    project
        .write("env/pyvenv.cfg", "")
        .write("vendor/.git", "gitdir: elsewhere");
    for folder in ["node_modules", "env", "vendor"] {
        project
            .write(&format!("{folder}/x/README.md"), &link)
            .write(&format!("{folder}/{folder}-skill/SKILL.md"), theirs);
    }
    let foreign = || {
        let mut files = project.files();
        files.retain(|path, _| {
            ["node_modules", "env", "vendor"]
                .iter()
                .any(|folder| path.starts_with(folder))
        });
        files
    };
    let before = foreign();
    project.refuse("move env-skill mine", "`env` holds installed packages");
    for command in [
        "move diff-summary digest",
        "move --layout flat",
        "new fresh",
    ] {
        assert!(
            !project.succeed(command).stdout.contains("node_modules"),
            "{command}"
        );
    }
    project.run(&["validate", "--unsafe-fixes"]);
    assert!(foreign() == before && !project.read("README.md").contains("node_modules"));
    project.run(&[
        "validate",
        "--profile",
        "standard",
        "--fix",
        "env/env-skill",
    ]);
    assert!(foreign() != before);
}

#[test]
fn output_replaces_only_an_earlier_report() {
    let project = Project::valid();
    for format in ["human", "json", "markdown", "html", "human"] {
        project.succeed(&format!("audit --format {format} -o report"));
    }
    for mine in [
        "# Skill audit\n\nMy own notes.\n",
        "{\"summary\": 1}",
        "<!doctype html>\n",
        "\0",
    ] {
        project
            .write("report", mine)
            .refuse("audit -o report", "was not written by skillkit");
    }
    project.succeed("audit -o report --force");
    project.refuse(
        &format!("audit -o {SKILL} --force"),
        "one of the catalog's own files",
    );
}
