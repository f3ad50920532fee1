//! No encoding is guessed at: invalid bytes get one message, a reader goes on, and a writer leaves the file alone.

use crate::support::{Project, README, SKILL};

#[test]
fn no_fix_converts_a_file_that_is_not_utf8() {
    let script = SKILL.replace("SKILL.md", "scripts/a.py");
    for path in [SKILL, README, &script] {
        let project = Project::valid();
        let text = project.write(&script, "").read(path);
        project.write(
            path,
            [text.as_bytes(), b"The user\x92s caf\xE9.\n"].concat(),
        );
        let before = project.files();
        let said = project.run(&["validate", "--unsafe-fixes"]).stdout;
        let line = text.lines().count() + 1;
        assert_eq!(
            said.matches(&format!("is not valid UTF-8: line {line}"))
                .count(),
            1,
            "{said}"
        );
        assert!(said.contains("save it as UTF-8") && project.files() == before);
    }
}

#[test]
fn a_spec_in_another_encoding_is_read_with_a_warning_and_no_wrong_letters() {
    let project = Project::empty();
    // "Журнал" in Windows-1251.
    let spec = b"## Requirements\n\n- **FR-001**: System MUST keep the \xC6\xF3\xF0\xED\xE0\xEB log for 7 years.\n";
    project
        .write("specs/001-a/spec.md", spec)
        .write("specs/002-b/spec.md", spec);
    let run = project.succeed("conflicts --format json");
    let warning = run.json()["warnings"][0].as_str().unwrap().to_owned();
    assert_eq!(
        warning,
        "`specs/001-a/spec.md` is not valid UTF-8: line 3 holds bytes of another encoding; save it as UTF-8"
    );
    assert!(
        run.stdout.contains("log for 7 years") && !run.stdout.contains("Æóðíàë"),
        "{run:?}"
    );
}

#[test]
fn settings_in_windows_1252_still_open_and_still_exclude() {
    let project = Project::valid();
    project
        .write(
            "skillkit.toml",
            b"# caf\xE9\nexclude = [\"skills/priv\xE9/\"]\n",
        )
        .write("skills/privé/broken/SKILL.md", "");
    let run = project.succeed("validate --strict");
    assert_eq!(
        run.stderr,
        "warning: `skillkit.toml` is not valid UTF-8: line 1 holds bytes of another encoding; save it as UTF-8\n"
    );
}

#[test]
fn move_leaves_a_page_that_is_not_utf8_alone_and_says_so() {
    let (project, page) = (
        Project::valid(),
        b"caf\xE9 [it](skills/review/diff-summary/SKILL.md)\n",
    );
    let run = project
        .write("notes.md", page)
        .succeed("move diff-summary digest");
    assert!(
        run.stderr.contains("`notes.md` is not valid UTF-8: line 1"),
        "{run:?}"
    );
    assert_eq!(project.files()["notes.md"], page);
}

#[test]
fn a_category_in_windows_1252_is_spelt_as_the_skills_spell_it() {
    let project = Project::valid();
    let settings = b"categories = [\"r\xE9vision\", \"qualit\xE9\", \"testing\"]\n";
    project.write("skillkit.toml", settings);
    project.edit(SKILL, "category: review", "category: révision");
    project.succeed("validate --unsafe-fixes");
    project.succeed("new fresh");
    assert!(project.read(SKILL).contains("category: révision"));
    let mut pages = project.files();
    pages.remove("skillkit.toml");
    assert!(
        pages
            .keys()
            .all(|path| !project.read(path).contains('\u{FFFD}'))
    );
}

#[test]
fn an_unknown_letter_in_a_pattern_matches_none_of_ascii() {
    let project = Project::valid();
    project.write("skillkit.toml", b"exclude = [\"skills/test\xE9/\"]\n");
    assert!(project.succeed("validate").stdout.contains("2 skills"));
}

#[test]
fn a_setting_whose_letters_decide_a_result_stops_every_command() {
    for settings in [
        &b"\n[terms]\n\"Jira ticket\" = \"t\xE2che\"\n"[..],
        b"\n[keys]\nrisk = { values = [\"\xE9lev\xE9\"] }\n",
        b"[[check]]\nname = \"a\"\nforbid = 'caf\xE9'\nfiles = \"*.md\"\n",
    ] {
        let project = Project::valid();
        project.write("skillkit.toml", settings);
        for command in ["validate", "validate --unsafe-fixes", "new fresh"] {
            project.refuse(command, "skillkit.toml:3:");
        }
    }
}
