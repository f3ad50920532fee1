//! Where the plan cannot be written, the run exits 2 and the catalog is as it was.

use std::fs;

use crate::support::Project;

/// The last file that the plan for `drifted` changes, so that there is much to undo.
const LAST: &str = "skills/flaky-tests/README.md";

/// `LAST` lacks a limitation, which a guess adds whether or not there is a commit.
fn drifted() -> Project {
    let project = Project::fixture("drifted");
    project.edit(LAST, "- Repeats a test at most 20 times.\n", "");
    project
}

#[track_caller]
fn assert_refused_whole(project: &Project, cause: &str) {
    let before = project.files();
    let run = project.run(&["validate", "--unsafe-fixes"]);
    run.assert_refused(cause);
    assert!(
        run.stdout.is_empty() && run.stderr.contains("nothing was changed"),
        "{run:?}"
    );
    assert!(project.files() == before);
}

#[test]
fn a_read_only_file() {
    let project = drifted();
    let mut permissions = fs::metadata(project.path(LAST)).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(project.path(LAST), permissions).unwrap();
    assert_refused_whole(&project, "`skills/flaky-tests/README.md`: it is read-only");
}

#[test]
fn a_name_that_is_taken() {
    let project = drifted();
    project
        .remove(".github/prompts")
        .write(".github/prompts", "a file")
        .write("skillkit.toml", "");
    assert_refused_whole(&project, "`.github/prompts` is a file, not a folder");
}

#[cfg(unix)]
#[test]
fn a_read_only_folder() {
    use std::os::unix::fs::PermissionsExt;
    let project = drifted();
    let set_mode = |mode| {
        fs::set_permissions(
            project.path("skills/flaky-tests"),
            fs::Permissions::from_mode(mode),
        )
    };
    set_mode(0o555).unwrap();
    assert_refused_whole(&project, "its folder is read-only");
    set_mode(0o755).unwrap();
}

#[cfg(unix)]
#[test]
fn a_symlink_that_leads_out() {
    for path in [LAST, ".github/prompts"] {
        let (project, outside) = (drifted(), drifted());
        let before = outside.files();
        project.remove(path).symlink(path, outside.path(path));
        assert_refused_whole(&project, "outside");
        assert!(outside.files() == before);
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room() {
    let project = drifted();
    let before = project
        .append(LAST, &"\n<!-- padding -->\n".repeat(1000))
        .files();
    // With its signal ignored, the limit on a file's size fails a write half-way, as a full disk does.
    let output = std::process::Command::new("sh")
        .args([
            "-c",
            "trap '' XFSZ; ulimit -f 8; exec \"$0\" validate --unsafe-fixes",
            env!("CARGO_BIN_EXE_skillkit"),
        ])
        .current_dir(project.path(""))
        .output()
        .unwrap();
    assert!(
        output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains(LAST),
        "{output:?}"
    );
    assert!(project.files() == before);
}

#[cfg(unix)]
#[test]
fn a_readme_that_links_to_skill_md_is_not_edited_as_a_readme() {
    let project = drifted();
    project.remove(LAST).symlink(LAST, "SKILL.md");
    let before = project.read(LAST);
    assert!(
        project
            .run(&["validate", "--fix"])
            .stdout
            .contains("`README.md` is a symlink")
    );
    assert_eq!(project.read(LAST), before);
}
