//! Reference files and scripts in the editor.

use lsp_types::FileChangeType;

use super::editor::Editor;
use crate::support::{Project, SKILL};

const STYLE: &str = "skills/review/diff-summary/references/style.md";
const SCRIPT: &str = "skills/review/diff-summary/scripts/count.sh";

#[test]
fn a_reference_file_is_checked_as_it_is_typed_and_has_quick_fixes() {
    let project = Project::valid();
    let mut editor = Editor::start(&project);
    editor.open(STYLE).assert_shows(&[]);
    editor.set_text(
        STYLE,
        "Back to [the skill](SKILL.md).\n\nSee `references/Style.md`.\n",
    );
    editor.assert_shows(&[
        &format!("warning broken-link {STYLE}:1"),
        &format!("warning missing-file {STYLE}:3"),
    ]);
    for (after, mended) in [("Back", "../SKILL.md"), ("See", "references/style.md")] {
        let action = &editor.ask_after("codeAction", STYLE, after)[0];
        assert_eq!(
            action["edit"]["changes"][editor.uri(STYLE)][0]["newText"],
            mended
        );
        assert_eq!(action["isPreferred"], true);
    }
    editor
        .set_text(STYLE, "Back to [the skill](../SKILL.md).\n")
        .assert_shows(&[]);
}

#[test]
fn a_script_is_checked_as_it_is_typed() {
    let project = Project::valid();
    project.write(SCRIPT, "#!/bin/sh\n");
    let mut editor = Editor::start(&project);
    editor.open(SCRIPT).assert_shows(&[]);
    editor
        .set_text(SCRIPT, "#!/bin/sh\ncd /home/mvarga/diffs\n")
        .assert_shows(&[&format!("warning local-path {SCRIPT}:2")]);
    editor.tell("didClose", SCRIPT).assert_shows(&[]);
}

#[test]
fn a_script_that_appears_or_changes_on_disk_is_noticed() {
    let project = Project::valid();
    let mut editor = Editor::start(&project);
    editor.open_with(
        SKILL,
        &(project.read(SKILL) + "\n## Counting\n\nRun `sh scripts/count.sh`.\n"),
    );
    assert!(matches!(&editor.findings()[..], [only] if only.starts_with("warning missing-file")));
    project.write(SCRIPT, "true\r\n");
    editor
        .report_on_disk(SCRIPT, FileChangeType::CREATED)
        .assert_shows(&[&format!("warning script {SCRIPT}:1")]);
    project.write(SCRIPT, "true\n");
    editor
        .report_on_disk(SCRIPT, FileChangeType::CHANGED)
        .assert_shows(&[]);
}

#[cfg(unix)]
#[test]
fn an_open_script_keeps_its_run_bit() {
    use std::{fs, os::unix::fs::PermissionsExt};
    let project = Project::valid();
    project
        .write(SCRIPT, "#!/bin/sh\n")
        .append(SKILL, "\n## Counting\n\nRun `./scripts/count.sh`.\n");
    fs::set_permissions(project.path(SCRIPT), fs::Permissions::from_mode(0o755)).unwrap();
    let mut editor = Editor::start(&project);
    editor.open(SCRIPT).assert_shows(&[]);
    assert!(
        matches!(&editor.set_text(SCRIPT, "true\n").findings()[..], [only] if only.starts_with("warning script"))
    );
}
