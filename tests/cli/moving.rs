use crate::support::{PROMPT, Project, README, SKILL};

fn indexed() -> Project {
    let project = Project::valid();
    project.succeed("init");
    project
}

#[test]
fn a_rename_reaches_the_folder_keys_prompt_links_and_index() {
    let project = indexed();
    project.edit(
        SKILL,
        "name: diff-summary",
        "name: 'diff-summary' # as the folder",
    );
    project.append(
        "skills/testing/flaky-tests/README.md",
        "\n## Next\n\nRun /diff-summary, not /diff-summary-two.\n",
    );
    project.write(
        "docs/guide.md",
        "[diff-summary](../skills/review/diff-summary/README.md#diff-summary) is `/diff-summary`.\n\
         [diff-summary.prompt.md](../.github/prompts/diff-summary.prompt.md)\n\nGET /diff-summary\n",
    );
    let before = project.tree();

    let run = project.succeed("move diff-summary change-notes");

    project.assert_clean();
    let skill = project.read("skills/review/change-notes/SKILL.md");
    assert!(
        skill.contains("name: 'change-notes' # as the folder\n")
            && skill.contains("shortcut: /change-notes\n")
    );
    assert!(
        project
            .read("skills/review/change-notes/README.md")
            .starts_with("# change-notes\n")
    );
    assert!(
        project
            .read(".github/prompts/change-notes.prompt.md")
            .contains("review/change-notes/SKILL.md")
    );
    assert!(
        project
            .read("README.md")
            .contains("| review | [change-notes](skills/review/change-notes) |")
    );
    assert!(
        project
            .read("skills/testing/flaky-tests/README.md")
            .contains("/change-notes, not /diff-summary-two.")
    );
    assert_eq!(
        project.read("docs/guide.md"),
        "[change-notes](../skills/review/change-notes/README.md#change-notes) is `/change-notes`.\n\
         [change-notes.prompt.md](../.github/prompts/change-notes.prompt.md)\n\nGET /diff-summary\n"
    );
    assert!(
        run.stdout
            .contains("docs/guide.md:4: `diff-summary` is now `change-notes`"),
        "{run:?}"
    );

    project.succeed("move change-notes diff-summary");
    assert_eq!(project.tree(), before);
}

#[test]
fn a_shortcut_of_its_own_survives_a_rename_and_a_number_is_quoted() {
    let project = Project::valid();
    project
        .edit(SKILL, "/diff-summary", "/sum")
        .edit(README, "/diff-summary", "/sum");
    project.edit(PROMPT, "agent: agent", "name: sum\nagent: agent");
    project.succeed("move skills/review/diff-summary 404");
    project.assert_clean();
    let skill = project.read("skills/review/404/SKILL.md");
    assert!(
        skill.contains("name: \"404\"\n") && skill.contains("shortcut: /sum\n"),
        "{skill}"
    );
}

#[test]
fn refiling_changes_the_key_the_folder_and_what_the_readme_says() {
    let project = indexed();
    project.edit(README, "## Purpose", "**Category:** Review\n\n## Purpose");
    project.succeed("move diff-summary --category ci");
    project.assert_clean();
    assert!(
        project
            .read("skills/ci/diff-summary/SKILL.md")
            .contains("category: ci\n")
    );
    assert!(
        project
            .read("skills/ci/diff-summary/README.md")
            .contains("**Category:** Ci\n")
    );
    assert!(
        project
            .read("README.md")
            .contains("| ci | [diff-summary](skills/ci/diff-summary) |")
    );
    assert!(!project.path("skills/review").exists());

    project.succeed("move --layout flat");
    project.edit("diff-summary/SKILL.md", "category: ci\n", "");
    project.succeed("move diff-summary notes --category repo");
    project.assert_clean();
    assert!(project.read("notes/SKILL.md").contains("category: repo\n"));
}

#[test]
fn each_link_keeps_its_style_and_code_is_left_alone() {
    let page = |home: &str| {
        format!(
            "[a](./{home}diff-summary/) [b]({home}diff-summary/SKILL.md#steps \"Title\")\r\n\
             [c](<{home}diff-summary/my notes.md>) [d]({home}diff-summary/my%20notes.md?plain=1)\r\n\
             [`{home}diff-summary/SKILL.md`](/{home}diff-summary/SKILL.md) [{home}diff-summary/README.md][e]\r\n\
             <a href='{home}diff-summary'>{home}diff-summary/</a> <img src={home}diff-summary/a.png>\r\n\
             [diff-summary]({home}diff-summary) #file:{home}diff-summary/SKILL.md.\r\n\
             `[f](skills/review/diff-summary)` [g](https://example.com/skills/review/diff-summary-2)\r\n\r\n\
             [e]: {home}diff-summary/README.md\r\n"
        )
    };
    let project = Project::valid();
    project
        .write("GUIDE.md", page("skills/review/"))
        .write("skills/review/diff-summary/my notes.md", "[up](../../../)");
    let run = project.succeed("move --layout flat");
    assert_eq!(project.read("GUIDE.md"), page(""));
    assert_eq!(project.read("diff-summary/my notes.md"), "[up](../)");
    assert!(
        run.stdout
            .contains("GUIDE.md:6: `skills/review/diff-summary` is now `diff-summary`"),
        "{run:?}"
    );
    project.succeed("move --layout category");
    assert_eq!(project.read("GUIDE.md"), page("skills/review/"));
}

#[test]
fn scripts_that_name_an_old_path_are_listed_and_not_changed() {
    let project = Project::valid();
    let script = "ls skills/*/*/SKILL.md\ncp -r skills/review/diff-summary out\ndir skills\\testing\\flaky-tests\necho skills ~/.claude/skills/review/diff-summary\nls $ROOT/skills/testing/\n";
    project.write("pack.sh", script);
    let run = project.succeed("move --layout skills");
    let listed: Vec<&str> = run
        .stdout
        .lines()
        .filter(|line| line.starts_with("pack.sh"))
        .collect();
    let expected = [
        "pack.sh:1: `*/SKILL.md` may no longer match anything",
        "pack.sh:2: `skills/review/diff-summary` is now `skills/diff-summary`",
        "pack.sh:3: `skills\\testing\\flaky-tests` is now `skills\\flaky-tests`",
        "pack.sh:5: `skills/testing` may no longer match anything",
    ];
    assert_eq!(listed, expected);
    assert_eq!(project.read("pack.sh"), script);
}

#[test]
fn a_link_to_an_emptied_folder_leads_to_the_one_above() {
    let project = Project::valid();
    project.append("README.md", "\n[review](skills/review/)\n");
    project.succeed("move --layout skills");
    assert!(project.read("README.md").ends_with("[review](skills/)\n"));
}

#[cfg(unix)]
#[test]
fn every_file_travels_and_symlinks_still_lead_where_they_did() {
    use std::{fs, os::unix::fs::PermissionsExt};
    let project = Project::valid();
    let inside = |name: &str| format!("skills/review/diff-summary/{name}");
    project
        .write(".gitignore", "local/\n.claude/\n")
        .write("shared/terms.txt", "terms");
    project
        .write(&inside("logo.png"), b"\x89PNG\0\xFF")
        .write(&inside("run.sh"), "#!/bin/sh\n");
    fs::set_permissions(
        project.path(&inside("run.sh")),
        fs::Permissions::from_mode(0o755),
    )
    .unwrap();
    fs::create_dir(project.path(&inside("empty"))).unwrap();
    project.write(
        &inside("local/notes.md"),
        "café [terms](../../../../shared/terms.txt)",
    );
    project.write(
        &inside("parts/inner/SKILL.md"),
        "---\nname: inner\ndescription: A part.\n---\n",
    );
    project
        .symlink(&inside("terms.txt"), "../../../shared/terms.txt")
        .symlink(&inside("go"), "./run.sh");
    project.symlink(
        ".claude/skills/diff-summary",
        "../../skills/review/diff-summary/",
    );
    let before = project.tree();

    project.succeed("move --layout flat");
    assert_eq!(
        project.read(".claude/skills/diff-summary/terms.txt"),
        "terms"
    );
    assert_eq!(
        project.read("diff-summary/local/notes.md"),
        "café [terms](../../shared/terms.txt)"
    );
    assert!(
        project.path("diff-summary/parts/inner/SKILL.md").exists()
            && !project.path("skills").exists()
    );
    project.succeed("move diff-summary notes");
    assert_eq!(project.read(".claude/skills/notes/go"), "#!/bin/sh\n");

    project.succeed("move notes diff-summary");
    project.succeed("move --layout category");
    assert_eq!(project.tree(), before);
}

#[test]
fn links_from_the_rest_of_the_repository_follow() {
    let project = Project::empty();
    project
        .write(".git/HEAD", "")
        .write("catalog/skillkit.toml", "");
    project.run_in("catalog", &["new", "one"]);
    project.write("README.md", "[one](catalog/skills/one)\n");
    assert_eq!(
        project
            .run_in("catalog", &["move", "--layout", "flat"])
            .code,
        0
    );
    assert_eq!(project.read("README.md"), "[one](catalog/one)\n");
}

#[test]
fn skills_in_a_hosts_folder_stay_there() {
    let project = Project::valid();
    project.write(
        ".claude/skills/helper/SKILL.md",
        "---\nname: helper\ndescription: Helps.\n---\n",
    );
    assert!(
        project
            .succeed("move --layout flat")
            .stderr
            .contains("left 1 skill in the hosts' own folders")
    );
    assert!(
        project.path(".claude/skills/helper/SKILL.md").exists()
            && project.path("flaky-tests").exists()
    );
}

#[test]
fn a_preview_and_a_move_to_the_same_place_write_nothing() {
    let project = indexed();
    let before = project.tree();
    let diff = project.succeed("move --layout flat --diff").stdout;
    assert!(
        diff.contains("rename to diff-summary\n")
            && diff.contains("+Follow [the skill](../../diff-summary/SKILL.md).")
    );
    for command in [
        "move --layout category",
        "move diff-summary diff-summary",
        "move diff-summary --category review",
    ] {
        assert!(
            project
                .succeed(command)
                .stderr
                .contains("nothing to change"),
            "{command}"
        );
    }
    assert_eq!(project.tree(), before);
}

#[test]
fn a_refusal_names_its_cause_and_changes_nothing() {
    let project = indexed();
    project
        .write(".github/prompts/taken.prompt.md", "Text.")
        .write("flaky-tests/notes.txt", "");
    project
        .write(".gitignore", "ci/\n")
        .write("skills/repo", "a file");
    for (command, cause) in [
        ("move diff-sumary other", "did you mean `diff-summary`?"),
        (
            "move diff-summary flaky-tests",
            "already exists in `skills/testing/flaky-tests`",
        ),
        (
            "move diff-summary taken",
            "`.github/prompts/taken.prompt.md` already exists",
        ),
        ("move diff-summary ../out", "the name `../out` holds"),
        (
            "move diff-summary --category reveiw",
            "did you mean `review`?",
        ),
        ("move diff-summary --category ci", "ignored by `.gitignore`"),
        (
            "move diff-summary --category repo",
            "`skills/repo` is a file",
        ),
        ("move --layout flat", "`flaky-tests` already exists"),
        ("move diff-summary", "required"),
        ("move diff-summary --layout flat", "cannot be used with"),
    ] {
        project.refuse(command, cause);
    }
    project.write("old/flaky-tests/SKILL.md", "no frontmatter");
    project.refuse(
        "move flaky-tests other",
        "2 skills are called `flaky-tests`",
    );
    project.refuse("move old/flaky-tests other", "no readable frontmatter");
    project.refuse("move --layout skills", "would both be `skills/flaky-tests`");
    project.refuse(
        "move --layout category",
        "no valid category for 1 skill: `flaky-tests`",
    );
}

#[test]
fn a_skill_is_never_moved_into_another() {
    let project = Project::valid();
    project.succeed("new ci --layout skills");
    project.refuse(
        "move diff-summary --category ci",
        "would be inside the skill `skills/ci`",
    );
    project.refuse(
        "new other --category ci",
        "would be inside the skill `skills/ci`",
    );
}

#[test]
fn a_read_only_file_undoes_the_whole_move() {
    let project = indexed();
    let mut permissions = std::fs::metadata(project.path("README.md"))
        .unwrap()
        .permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(project.path("README.md"), permissions).unwrap();
    project.refuse(
        "move --layout flat",
        "`README.md`: it is read-only; nothing was changed",
    );
}

#[cfg(unix)]
#[test]
fn a_symlink_that_leads_out_is_refused() {
    let (project, outside) = (Project::valid(), Project::valid());
    let before = outside.tree();
    project.symlink("skills/ci", outside.path("skills/none"));
    project.refuse("move diff-summary --category ci", "is a symlink");
    project.remove(PROMPT).symlink(PROMPT, outside.path(PROMPT));
    project.refuse("move --layout skills", "outside");
    project.remove("skills/testing/flaky-tests").symlink(
        "skills/testing/flaky-tests",
        outside.path("skills/testing/flaky-tests"),
    );
    project.refuse("move flaky-tests other", "outside the catalog");
    assert_eq!(outside.tree(), before);
}
