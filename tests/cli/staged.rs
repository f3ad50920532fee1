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
