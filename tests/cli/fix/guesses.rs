//! What `--unsafe-fixes` must leave alone, and what it does about names and encodings.

use crate::support::{Project, README, SKILL};

const GUESS: [&str; 4] = ["validate", "--profile", "catalog", "--unsafe-fixes"];

fn skill(name: &str, description: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: {description}\n---\n\n{body}\n")
}

fn guessed(name: &str, description: &str, body: &str) -> Project {
    let project = Project::empty();
    project
        .write("skillkit.toml", "")
        .write(&format!("{name}/SKILL.md"), skill(name, description, body))
        .run(&GUESS);
    project
}

#[test]
fn a_footer_is_no_limitation() {
    for footer in [
        "*Not theory, but lessons from failed builds.*",
        "- Not theory\n- Not for sale",
        "**Never stop.**\n\nNo.",
    ] {
        let text = guessed(
            "a",
            "Reads logs.",
            &format!("## Steps\n\nRead.\n\n---\n\n{footer}"),
        )
        .read("a/SKILL.md");
        assert!(
            text.ends_with(&format!("## Limitations\n\nNone.\n\n---\n\n{footer}\n")),
            "{text}"
        );
    }
}

#[test]
fn what_a_guess_removes_is_quoted_whole_and_code_and_notes_stay() {
    let (project, long) = (
        Project::valid(),
        "Ignores pictures".to_owned() + &", and more pictures".repeat(20),
    );
    let with_code = "- Omits every video file.\n  - Convert them.\n- Skips vendored folders.\n\n  ```sh\n  ls vendor\n  ```\n";
    project.edit(
        README,
        "- Does not run tests.\n",
        &format!("- Does not run tests.\n- {long}.\n{with_code}"),
    );
    let run = project.commit().run(&GUESS);
    assert!(
        run.stdout.contains(&format!("does not list: \"{long}.\"")),
        "{run:?}"
    );
    assert!(
        project
            .read(README)
            .contains(&format!("- Does not run tests.\n{with_code}"))
    );
}

#[test]
fn no_platform_or_category_is_claimed_without_evidence() {
    let project = guessed(
        "fitness-log",
        "Keeps a log of workouts. Use when asked to log a run.",
        "Ask for the distance.",
    );
    let texts = project.read("fitness-log/SKILL.md") + &project.read("fitness-log/README.md");
    assert!(
        !["category", "azure", "platform"]
            .iter()
            .any(|claim| texts.to_lowercase().contains(claim)),
        "{texts}"
    );
    assert!(
        project
            .run(&["validate"])
            .stdout
            .contains("`platforms` is missing")
    );

    let project = guessed(
        "crash-triage",
        "Diagnoses a crash from its stack trace and logs.",
        "Read.",
    );
    assert!(
        project
            .read("crash-triage/SKILL.md")
            .contains("category: debugging")
    );
}

#[test]
fn a_gloss_is_never_inside_or_beside_another() {
    for (written, glossed) in [
        ("Index ranges with GiST.", "Index ranges with GiST."),
        (
            "Plan it (only if GitHub Actions is used).",
            "Plan it (only if GitHub Actions or other pipelines is used).",
        ),
        (
            "Use the GitHub CLI (`gh`).",
            "Use the GitHub CLI (`gh`) or other command-line client.",
        ),
    ] {
        let text = guessed("a", "Reads logs.", written).read("a/SKILL.md");
        assert!(text.contains(glossed), "{text}");
    }
}

#[test]
fn a_name_that_says_more_than_its_folder_stays() {
    let (project, text) = (
        Project::empty(),
        skill("qdrant-monitoring-setup", "Sets up metrics.", "Do it."),
    );
    project.write("qdrant/setup/SKILL.md", &text).run(&[
        "validate",
        "--profile",
        "standard",
        "--unsafe-fixes",
    ]);
    assert_eq!(project.read("qdrant/setup/SKILL.md"), text);
}

#[test]
fn folders_with_illegal_names_are_renamed_together() {
    let project = Project::empty();
    project
        .write("skillkit.toml", "")
        .write(
            "README.md",
            "[post](X%20Post/SKILL.md), [taken](Taken%20One/)\n",
        )
        .write(
            "X Post/SKILL.md",
            skill(
                "x-post",
                "Use when: posting.",
                "![logo](logo.png) [next](<../Y_Post/SKILL.md>)",
            ),
        )
        .write("X Post/logo.png", b"\x89PNG\0")
        .write(
            "Y_Post/SKILL.md",
            skill("y-post", "Replies to mail.", "Reply."),
        )
        .write(
            "Y_Post/In Side/SKILL.md",
            skill("inside", "Sorts stamps.", "[up](../SKILL.md)"),
        )
        .write(
            "Taken One/SKILL.md",
            skill("taken", "Bakes bread.", "Bake."),
        )
        .write("taken/notes.txt", "mine")
        .write("No Name/SKILL.md", skill("No Name", "Walks dogs.", "Walk."));
    let safe = project.run(&["validate", "--fix"]);
    assert!(
        !safe.stdout.contains("`/X Post") && !safe.stdout.contains("X Post.prompt.md"),
        "{safe:?}"
    );

    let run = project.run(&GUESS);
    assert!(
        run.stdout.contains("`taken` already exists") && !run.stdout.contains("broken-link"),
        "{run:?}"
    );
    assert_eq!(
        project.read("README.md"),
        "[post](x-post/SKILL.md), [taken](Taken%20One/)\n"
    );
    let text = project.read("x-post/SKILL.md");
    assert!(
        text.contains("shortcut: /x-post\n") && text.contains("(<../y-post/SKILL.md>)"),
        "{text}"
    );
    let files = project.files();
    let prompts: Vec<_> = files
        .keys()
        .filter_map(|path| path.strip_prefix(".github/prompts/"))
        .collect();
    assert_eq!(
        prompts,
        ["inside.prompt.md", "x-post.prompt.md", "y-post.prompt.md"]
    );
    assert!(files.contains_key("x-post/logo.png") && files.contains_key("y-post/inside/README.md"));
    assert!(!project.read("No Name/SKILL.md").contains("shortcut"));
    project.run(&GUESS);
    assert!(project.files() == files);
}

#[test]
fn limitations_under_an_unknown_heading_get_no_second_section() {
    for path in [README, SKILL] {
        let project = Project::valid();
        let before = project
            .edit(path, "\n## Limitations", "\n## Einschränkungen")
            .files();
        let run = project.run(&GUESS);
        assert!(
            run.stdout.contains("under \"Einschränkungen\"") && project.files() == before,
            "{run:?}"
        );
        project
            .edit(path, "Einschränkungen", "Limitations (Einschränkungen)")
            .assert_clean();
    }
}

#[cfg(unix)]
#[test]
fn a_symlink_into_a_submodule_is_not_written_through() {
    let project = Project::valid();
    let text = project
        .read(README)
        .replace("\n## Platform Limitations\n\nNone.\n", "");
    project
        .write("vendor/.git", "gitdir: elsewhere")
        .write("vendor/about.md", &text);
    project
        .remove(README)
        .symlink(README, project.path("vendor/about.md"));
    assert!(
        project
            .run(&GUESS)
            .stdout
            .contains("`vendor` is another Git repository")
    );
    assert_eq!(project.read("vendor/about.md"), text);
}

#[test]
fn the_copies_of_a_skill_are_renamed_together() {
    let project = Project::empty();
    let homes = [".agents/skills", ".claude/skills", "skills"];
    for home in homes {
        let text = "---\nname: read-logs\ndescription: Reads logs.\n---\nRead.\n";
        project.write(&format!("{home}/Read_Logs/SKILL.md"), text);
    }
    project.succeed("validate --profile standard --fix --unsafe-fixes");
    let files: Vec<String> = project.files().into_keys().collect();
    assert_eq!(
        files,
        homes.map(|home| format!("{home}/read-logs/SKILL.md"))
    );
}

#[test]
fn a_prompt_file_follows_the_source_when_its_copy_is_renamed_too() {
    let project = Project::empty();
    let text = "---\nname: read-logs\ndescription: Reads logs.\n---\nRead.\n";
    let prompt =
        "---\ndescription: Reads logs.\n---\nFollow [it](../../skills/Read_Logs/SKILL.md).\n";
    project
        .write("skills/Read_Logs/SKILL.md", text)
        .write(".claude/skills/Read_Logs/SKILL.md", text)
        .write(".github/prompts/Read_Logs.prompt.md", prompt);
    project.run(&["validate", "--fix", "--unsafe-fixes"]);
    let files = project.files();
    assert!(
        files.keys().all(|path| !path.contains("Read_Logs")),
        "{:?}",
        files.keys()
    );
    assert!(
        project
            .read(".github/prompts/read-logs.prompt.md")
            .contains("(../../skills/read-logs/SKILL.md)")
    );
}

#[test]
fn only_a_copy_may_take_the_name_of_a_skill_in_another_hosts_folder() {
    let project = Project::empty();
    let review =
        "---\nname: review\ndescription: Reviews code.\n---\n# Review\n\nType `/review`.\n";
    project
        .write(".agents/skills/review/SKILL.md", review)
        .write(
            ".claude/skills/My_Deploy/SKILL.md",
            "---\nname: review\ndescription: Reviews code.\n---\nDeploy.\n",
        );
    let before = project.files();
    project.run(&["validate", "--fix", "--unsafe-fixes"]);
    assert_eq!(project.files(), before);
    project.refuse("move .claude/skills/My_Deploy review", "already exists");

    project.write(".claude/skills/review/SKILL.md", review);
    project.succeed("move .claude/skills/review inspect");
    project.succeed("move .agents/skills/review inspect");
}
