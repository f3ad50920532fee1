//! `skillkit new`.

mod keys;
#[cfg(target_os = "linux")]
mod questions;
mod templates;

use crate::support::Project;

fn frontmatter(project: &Project, path: &str) -> serde_yaml::Value {
    serde_yaml::from_str(project.read(path).split("\n---\n").next().unwrap()).unwrap()
}

#[test]
fn a_new_skill_is_valid_in_every_layout_category_and_tier() {
    let categories = [
        "debugging",
        "planning",
        "testing",
        "scaffolding",
        "review",
        "documentation",
        "repo",
        "context",
        "ci",
        "workspace",
        "system",
    ];
    let flat = Project::empty();
    flat.run(&["new", "first"]);
    std::fs::rename(flat.path("skills/first"), flat.path("first")).unwrap();
    flat.edit(".github/prompts/first.prompt.md", "skills/", "");

    for (project, home) in [
        (Project::empty(), "skills/"),
        (flat, ""),
        (Project::valid(), "skills/CATEGORY/"),
    ] {
        for (category, tier) in categories
            .into_iter()
            .zip(["1", "2", "3", "4", "existing"].into_iter().cycle())
        {
            let name = format!("demo-{category}");
            let run = project.run(&["new", &name, "--category", category, "--tier", tier]);
            assert_eq!((run.code, run.stderr.as_str()), (0, ""));
            let written = frontmatter(
                &project,
                &format!("{}{name}/SKILL.md", home.replace("CATEGORY", category)),
            );
            assert_eq!(written["category"], category);
            assert_eq!(
                serde_yaml::to_string(&written["tier"]).unwrap().trim(),
                tier
            );
        }
        project.assert_clean();
    }
}

#[test]
fn the_three_files_start_as_a_draft() {
    let project = Project::empty();
    project.run(&["scaffold", "demo"]);
    let shown: String = project
        .files()
        .into_keys()
        .map(|path| format!("==> {path}\n{}\n", project.read(&path)))
        .collect();
    insta::assert_snapshot!(shown);
}

#[test]
fn any_description_or_trigger_stays_text() {
    let texts = [
        "Use when: it says #1",
        "\"Quoted\" and 'single'",
        "{{ template }} {% raw %}",
        "line one\n---\nname: other\n\n## Limitations\n- x",
        "- [link](gone.md) <!-- skillkit-ignore V-01 --> `code` | *",
        "404",
        "Category: ci",
        "back\\slash \u{1b}[0m é🙂",
        "```",
    ];
    for text in texts {
        let project = Project::empty();
        // Not Claude, whose upload takes a comment in a description for a tag.
        project.write(
            "skillkit.toml",
            "purpose-sync = \"exact\"\nhosts = [\"copilot\", \"codex\"]",
        );
        let run = project.run(&["new", "demo", "--description", text, "--trigger", text]);
        assert_eq!(run.code, 0, "{text:?}: {run:?}");
        assert_eq!(
            frontmatter(&project, "skills/demo/SKILL.md")["description"],
            text
        );
        project.assert_clean();
    }
}

#[test]
fn a_refusal_leaves_nothing_behind() {
    let project = Project::valid();
    let before = project
        .write(".github/prompts/taken.prompt.md", "Mine.")
        .files();
    let too_long = "x".repeat(1025);
    let cases: [(&[&str], &str); 8] = [
        (&["My Skill"], "try `my-skill`"),
        (&["../out"], "holds `.`"),
        (
            &["flaky-tests"],
            "already exists in `skills/testing/flaky-tests`",
        ),
        (
            &["taken"],
            "`.github/prompts/taken.prompt.md` already exists",
        ),
        (
            &["demo", "--category", "debuging"],
            "did you mean `debugging`?",
        ),
        (&["demo", "--tier", "9"], "`9` is not a tier"),
        (&["demo", "--description", &too_long], "the limit is 1,024"),
        (&["demo", "--trigger", "open a GitHub issue"], "V-07"),
    ];
    for (arguments, cause) in cases {
        project
            .run(&[&["new"], arguments].concat())
            .assert_refused(cause);
        assert_eq!(project.files(), before);
    }
}

#[test]
fn names_that_look_like_something_else_are_valid() {
    for name in [
        "404",
        "true",
        "github-actions",
        "trigger-phrases",
        "limitations",
        "purpose",
        "azure-devops",
        "platforms",
    ] {
        let project = Project::empty();
        let run = project.run(&["new", name]);
        assert_eq!(run.code, 0, "{run:?}");
        project.assert_clean();
    }
}

#[test]
fn a_warning_is_shown_and_the_skill_written() {
    let project = Project::empty();
    let run = project.run(&["new", "review"]);
    assert!(
        run.code == 0 && run.stderr.contains("built-in command"),
        "{run:?}"
    );
    assert_eq!(project.files().len(), 3);
}

#[test]
fn the_standard_profile_gets_one_file_and_diff_none() {
    let project = Project::empty();
    assert!(
        project
            .run(&["new", "demo", "--diff"])
            .stdout
            .contains("+++ b/skills/demo/SKILL.md\n")
    );
    project
        .write("skillkit.toml", "profile = \"standard\"")
        .run(&["new", "demo"]);
    assert_eq!(
        project.files().into_keys().collect::<Vec<_>>(),
        ["skillkit.toml", "skills/demo/SKILL.md"]
    );
    project.assert_clean();
}

#[test]
fn without_a_name_or_a_terminal_it_does_not_ask() {
    Project::empty().refuse("new", "give the skill's name");
}

#[test]
fn it_ends_with_the_next_steps_until_the_skill_is_within_reach() {
    let project = Project::empty();
    project.write("skillkit.toml", "hosts = ['copilot', 'claude']");
    insta::assert_snapshot!(project.succeed("new first").stdout);

    let project = Project::empty();
    project.write(
        ".claude/skills/first/SKILL.md",
        "---\nname: first\ndescription: Reads logs.\n---\n\nRead.\n",
    );
    let run = project.succeed("new second");
    assert!(
        run.stdout
            .ends_with("\nNext: write .claude/skills/second/SKILL.md.\n"),
        "{run:?}"
    );
}

#[test]
fn a_skill_that_answers_to_the_same_description_is_named() {
    let project = Project::valid();
    let same = frontmatter(&project, "skills/review/diff-summary/SKILL.md")["description"]
        .as_str()
        .unwrap()
        .to_owned();
    for (name, description, warning) in [
        (
            "twin",
            same.as_str(),
            "`diff-summary` already has the same description",
        ),
        (
            "near",
            "Summarises a diff for reviewers. Use when a change is ready for review.",
            "% alike",
        ),
    ] {
        let run = project.run(&["new", name, "--description", description, "--diff"]);
        assert!(run.code == 0 && run.stderr.contains(warning), "{run:?}");
    }
    assert_eq!(
        project
            .run(&["new", "apart", "--description", "Tags a release."])
            .stderr,
        ""
    );
}

#[test]
fn a_house_rule_that_fails_is_left_to_do() {
    let project = Project::empty();
    project.write(
        "skillkit.toml",
        "[[check]]\nname = 'has-licence'\nfiles = 'SKILL.md'\nbeside = 'LICENSE'\n",
    );
    let run = project.succeed("new demo");
    assert!(
        run.stderr.contains("has-licence") && run.stdout.contains("mend the 1 error above"),
        "{run:?}"
    );
    assert!(
        run.stdout
            .lines()
            .skip_while(|line| line.starts_with("created"))
            .count()
            <= 4
    );
}

#[test]
fn filling_in_the_definition_and_one_sync_leave_only_the_example() {
    let (project, path) = (Project::empty(), "skills/log-reader/SKILL.md");
    project.succeed("new log-reader");
    for (placeholder, text) in [
        (
            "what log-reader does. Use when the user asks for log-reader.",
            "Finds the first real error in a log. Use when a build fails.",
        ),
        (
            "something the skill cannot do.",
            "Does not read binary logs.",
        ),
        ("the steps to follow.", "Read the log from the top."),
        (
            "the shape of the result.",
            "The line, and why it is the cause.",
        ),
    ] {
        project.edit(
            path,
            &format!("Replace this placeholder with {placeholder}"),
            text,
        );
    }
    project.succeed("sync");
    let readme = project.read("skills/log-reader/README.md");
    let example = readme
        .lines()
        .position(|line| line.contains("a real request"))
        .unwrap()
        + 1;
    assert_eq!(
        project.findings_of("audit", &[]),
        [format!(
            "advice draft skills/log-reader/README.md:{example}"
        )]
    );
    assert!(
        readme.matches("placeholder").count() == 1 && !readme.contains("asks for"),
        "{readme}"
    );
}
