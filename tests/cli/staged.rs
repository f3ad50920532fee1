//! `validate --staged`: what the next commit will hold.

use crate::support::{PROMPT, Project, SKILL};

const STAGED: &[&str] = &["--staged"];
const BROKEN_LINK: &str = "\nRead [the notes](notes/today.md).\n";
const NOTES: &str = "skills/review/diff-summary/notes/today.md";

fn committed() -> Project {
    let project = Project::valid();
    project.commit();
    project
}

fn rules(project: &Project, arguments: &[&str]) -> Vec<String> {
    let findings = project.findings(arguments);
    findings
        .iter()
        .map(|found| found.split(' ').nth(1).unwrap().to_owned())
        .collect()
}

#[test]
fn the_staged_text_counts_and_the_working_tree_does_not() {
    let project = committed();
    let clean = project.read(SKILL);
    project.append(SKILL, BROKEN_LINK);
    assert_eq!(rules(&project, STAGED), [""; 0]);

    project
        .git(&["add", "--all"])
        .write(SKILL, &clean)
        .assert_clean();
    assert_eq!(rules(&project, STAGED), ["broken-link"]);
    assert_eq!(
        rules(project.remove("skills/review"), STAGED),
        ["broken-link"]
    );
    assert_eq!(
        project
            .run_in("skills/testing", &["validate", "--staged", "../.."])
            .code,
        1
    );
}

#[test]
fn a_file_that_is_untracked_ignored_or_only_announced_is_not_there() {
    let project = committed();
    project
        .append(SKILL, BROKEN_LINK)
        .git(&["add", "--all"])
        .write(NOTES, "Notes.\n")
        .assert_clean();
    assert_eq!(rules(&project, STAGED), ["broken-link"]);
    assert_eq!(
        rules(project.write(".git/info/exclude", "notes/\n"), STAGED),
        ["broken-link"]
    );
    assert_eq!(
        rules(
            project.git(&["add", "--force", "--intent-to-add", NOTES]),
            STAGED
        ),
        ["broken-link"]
    );
    assert_eq!(
        rules(project.git(&["add", "--force", NOTES]), STAGED),
        [""; 0]
    );
    assert_eq!(
        rules(project.git(&["rm", "--cached", PROMPT]), STAGED),
        ["V-03"]
    );
}

#[test]
fn settings_and_baselines_are_the_staged_ones() {
    let project = committed();
    project.append(SKILL, BROKEN_LINK).git(&["add", "--all"]);
    project.succeed("validate --write-baseline known.json");
    project
        .write("skillkit.toml", "baseline = \"known.json\"\n")
        .assert_clean();
    assert_eq!(rules(&project, STAGED), ["broken-link"]);
    project
        .git(&["add", "skillkit.toml"])
        .refuse("validate --staged", "`known.json` does not exist");
    project
        .git(&["add", "known.json"])
        .succeed("validate --staged");
}

#[test]
fn staged_bytes_that_are_no_text_are_reported_as_such() {
    let project = committed();
    let reference = "skills/review/diff-summary/references/style.md";
    project
        .write(reference, b"caf\xE9 \x81\n")
        .git(&["add", "--all"])
        .write(reference, "Plain.\n");
    assert_eq!(rules(&project, STAGED), ["unreadable-file"]);
}

#[cfg(unix)]
#[test]
fn a_staged_symlink_leads_to_the_staged_text() {
    let project = committed();
    project
        .write("shared/today.md", "Read [more](gone.md).\n")
        .append(SKILL, BROKEN_LINK);
    project
        .symlink(NOTES, "../../../../shared/today.md")
        .git(&["add", "--all"]);
    project
        .write("shared/today.md", "Nothing more.\n")
        .assert_clean();
    assert_eq!(rules(&project, STAGED), ["broken-link"]);
}

#[test]
fn a_commit_without_skills_passes_and_misuse_is_refused() {
    let project = Project::valid();
    project.refuse("validate --staged", "needs a git repository");
    project.git(&["init", "--quiet"]);
    assert_eq!(
        project.succeed("validate --staged").stdout,
        "Checked 0 skills: no problems.\n"
    );
    project.refuse(
        "validate --staged skills",
        "does not exist in what is staged",
    );
    project.refuse("validate --staged --fix", "cannot be used with");
}

#[cfg(unix)]
#[test]
fn a_staged_symlink_dangles_until_its_target_is_staged() {
    let (project, moved) = (committed(), "prompts/diff-summary.prompt.md");
    project
        .write(moved, project.read(PROMPT))
        .remove(PROMPT)
        .symlink(PROMPT, format!("../../{moved}"))
        .write("shared/notes/today.md", "Notes.\n")
        .symlink(NOTES, "../../../../shared/notes/today.md")
        .append(SKILL, BROKEN_LINK)
        .git(&["add", ".github", "skills"]);
    let staged = project.findings(STAGED);
    assert_eq!(
        rules(&project, STAGED),
        ["V-03", "broken-link", "unreadable-file"]
    );

    project
        .git(&["commit", "--message=links"])
        .git(&["add", "--all"]);
    assert!(!rules(&project, STAGED).contains(&"V-03".to_owned()));
    project
        .git(&["reset", "--quiet"])
        .git(&["clean", "-d", "--force"]);
    assert_eq!(project.findings(&[]), staged, "as in a clone");
}

#[cfg(unix)]
#[test]
fn a_linked_skill_is_there_only_if_its_folder_is_staged_or_outside_the_repository() {
    let (project, outside) = (Project::empty(), Project::empty());
    let text = |name: &str| {
        format!("---\nname: {name}\ndescription: Reads {name}. Use when asked.\n---\n\nRead.\n")
    };
    outside.write("tides/SKILL.md", text("tides"));
    project
        .write(".agents/skills/logs/SKILL.md", text("logs"))
        .symlink(".claude/skills/logs", "../../.agents/skills/logs")
        .symlink(".claude/skills/tides", outside.path("tides"))
        .git(&["init", "--quiet"])
        .git(&["add", ".claude"]);
    let checked = || project.succeed("validate --staged").stdout;
    for _ in ["the link is on disk", "it is only staged"] {
        assert_eq!(
            project.findings(STAGED),
            ["warning unreadable-file .claude/skills/logs:1"]
        );
        assert!(checked().contains("Checked 1 skill:"));
        _ = std::fs::remove_file(project.path(".claude/skills/logs"));
    }
    project.git(&["add", ".agents"]);
    assert!(checked().contains("Checked 2 skills: no problems"));
}

#[test]
fn a_fault_that_the_working_tree_has_mended_asks_for_git_add() {
    let project = committed();
    project.git(&["rm", "--cached", PROMPT]);
    let said = project.run(&["validate", "--staged"]).stdout;
    assert!(
        said.contains("`git add`") && !said.contains("--fix"),
        "{said}"
    );

    project.remove(PROMPT).write("notes.txt", "");
    let said = project.run(&["validate", "--staged"]).stdout;
    assert!(
        !said.contains("`git add`") && said.contains("--fix"),
        "{said}"
    );
}

#[test]
fn a_fault_that_the_working_tree_only_hides_keeps_its_help() {
    const SETTINGS: &str = ".claude/settings.json";
    for (path, text) in [
        (SETTINGS, r#"{"hooks": {"Nope": []},"#),
        ("skillkit.toml", "[rules]\nhooks = \"off\"\n"),
    ] {
        let project = committed();
        project
            .write(SETTINGS, r#"{"hooks": {"Nope": []}}"#)
            .git(&["add", "--all"])
            .write(path, text);
        let said = project.run(&["validate", "--staged"]).stdout;
        assert!(
            said.contains("`Nope`") && !said.contains("`git add`"),
            "{said}"
        );
    }
}
