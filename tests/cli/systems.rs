//! What Windows and macOS do otherwise than Linux. `.ci/windows` runs these under Wine.

use crate::support::{PROMPT, Project, README, SKILL};

#[test]
fn a_path_longer_than_windows_plain_limit_is_written() {
    let project = Project::valid();
    let page = format!("docs/{}guide.md", "a-folder-with-a-long-name/".repeat(12));
    project.write(&page, format!("[summary]({}{SKILL})\n", "../".repeat(13)));
    project.succeed("move diff-summary notes");
    assert!(
        project
            .read(&page)
            .ends_with("../skills/review/notes/SKILL.md)\n")
    );
}

#[test]
fn a_name_can_change_in_letter_case_alone() {
    let project = Project::valid();
    let (before, text) = (project.files(), project.read(SKILL));
    project
        .remove(SKILL)
        .write(&SKILL.replace("SKILL", "skill"), text);
    project.succeed("validate --unsafe-fixes");
    assert!(project.files() == before);
}

#[test]
fn a_path_typed_in_another_case_is_checked_or_refused() {
    let project = Project::valid();
    project.edit(SKILL, "tier: 2", "tier: 9");
    for typed in [
        "Skills",
        "skills/Review",
        "skills/review/Diff-Summary",
        "skills/review/diff-summary/skill.md",
    ] {
        if project.path(typed).exists() {
            assert_eq!(
                project.findings(&[typed]),
                [format!("error V-10 {SKILL}:5")],
                "{typed}"
            );
        } else {
            project.refuse(&format!("validate {typed}"), "does not exist");
        }
    }
}

#[test]
fn without_git_sync_goes_by_its_record_and_since_says_what_it_needs() {
    let project = Project::valid();
    project.write(".git/HEAD", "ref: refs/heads/main\n").edit(
        SKILL,
        "a diff for",
        "a big diff for",
    );
    let run = |arguments| project.run_with("", &[("PATH", "nowhere")], arguments);
    run(&["validate", "--since", "main"]).assert_refused("`--since` needs git");
    let left = run(&["sync"]);
    assert!(
        left.code == 1 && left.stderr.contains("git is not installed"),
        "{left:?}"
    );
    assert_eq!(run(&["sync", "--from", "skill"]).code, 0);

    project.edit(README, "a big diff", "a small diff");
    let synced = run(&["sync"]);
    for path in [SKILL, PROMPT] {
        assert!(
            project.read(path).contains("a small diff for"),
            "{synced:?}"
        );
    }
}

#[cfg(windows)]
#[test]
fn time_zones_are_known_without_a_database() {
    let project = Project::valid();
    project.run_with("", &[("TZ", "Asia/Kolkata")], &["curate"]);
    let overlay = project
        .files()
        .into_keys()
        .find(|path| path.contains("curate-toolkit-"))
        .unwrap();
    assert!(project.read(&overlay).contains("+05:30\n"));
}
