//! A fix is safe only if nothing that worked behaves differently, and nothing starts to run.

use crate::support::{Project, SKILL};

/// Asserts that `--fix` leaves the project alone, and that `--unsafe-fixes` does not.
#[track_caller]
fn assert_only_guessed(project: &Project) {
    let before = project.files();
    project.run(&["validate", "--fix"]);
    assert!(project.files() == before);
    project.run(&["validate", "--unsafe-fixes"]);
    assert!(project.files() != before);
}

fn with_keys(keys: &str) -> Project {
    let project = Project::valid();
    project.edit(SKILL, "tier: 2\n", &format!("tier: 2\n{keys}\n"));
    project
}

#[test]
fn quoting_is_safe_only_if_it_makes_the_yaml_valid() {
    with_keys("license: See: LICENSE\ncompatibility: Needs: git").succeed("validate --fix");
    assert_only_guessed(&with_keys("license: See: LICENSE\ntier: 3"));
}

#[test]
fn a_fix_that_starts_a_hook_is_a_guess() {
    const HOOKS: &str = "hooks:\n  Stop:\n    - hooks:\n        - {type: command, command: date}";
    assert_only_guessed(&with_keys(&format!("license: See: LICENSE\n{HOOKS}")));
    let project = with_keys(HOOKS);
    assert_only_guessed(project.write(SKILL, format!("\n{}", project.read(SKILL))));
}

#[test]
fn a_number_that_is_no_version_may_be_wanted_as_a_number() {
    assert_only_guessed(&with_keys("temperature: 0.70"));
}

#[test]
fn carriage_returns_that_may_be_meant_stay() {
    let script = SKILL.replace("SKILL.md", "scripts/send.sh");
    assert_only_guessed(Project::valid().write(&script, "#!/bin/sh\nprintf 'a\r\nb'\n"));
    assert_only_guessed(Project::valid().write(&script, "cat <<EOF\r\nGET /\r\nEOF\r\n"));
    Project::valid()
        .write(&script, "#!/bin/sh\ncat <<-'EOF'\nGET /\r\n\r\n\tEOF\n")
        .assert_clean();
}

#[test]
fn a_bundled_file_keeps_its_encoding() {
    let units = "\u{FEFF}a,b\n".encode_utf16();
    let bytes: Vec<u8> = units.flat_map(u16::to_le_bytes).collect();
    assert_only_guessed(
        Project::valid().write(&SKILL.replace("SKILL.md", "references/a.csv"), bytes),
    );
}
