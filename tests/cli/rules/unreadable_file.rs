use super::helpers::first_run;
use super::helpers::{
    examples::wording_of_bad_example,
    tides::{NOTES, SCRIPT, with_body},
};

#[test]
fn a_bundled_file_that_cannot_be_read_is_one_warning_and_spares_the_rest() {
    let utf16: Vec<u8> = "\u{FEFF}# Notes\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [
        b"a\0b".to_vec(),
        b"Comt\xE9".to_vec(),
        vec![b'a'; 5 << 20],
        utf16,
    ] {
        let project = with_body("See [the notes](references/notes.md).");
        project
            .write(NOTES, bytes)
            .write(SCRIPT, "echo a\u{202E}b\n")
            .write("skills/tides/bin/tides", b"\x7FELF\0");
        assert_eq!(
            project.findings(&[]),
            [
                format!("warning unreadable-file {NOTES}:1"),
                format!("warning hidden-text {SCRIPT}:1")
            ]
        );
    }
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("unreadable-file"));
}

#[test]
fn a_reference_that_nothing_leads_to_is_pedantic() {
    let with = |body: &str| {
        let project = first_run::plugin_with(body);
        project.write(NOTES, b"Caf\xe9\n");
        project
    };
    first_run::assert_pedantic(&with("Look it up."), "unreadable-file");
    first_run::assert_reported(&with("Read `references/notes.md`."), "unreadable-file");
}

#[test]
fn a_named_folder_does_not_lead_to_what_lies_far_below_it() {
    let with = |path: &str| {
        let project = first_run::plugin_with("Work on the code in `front/`.");
        project.write(&NOTES.replace("references", path), b"Caf\xe9\n");
        project
    };
    first_run::assert_reported(&with("front/docs"), "unreadable-file");
    first_run::assert_pedantic(&with("front/public/fonts"), "unreadable-file");
}

#[cfg(unix)]
#[test]
fn a_link_among_a_hosts_skills_leads_somewhere_unless_its_target_comes_later() {
    for (link, target, is_reported) in [
        (".claude/skills/ebb", "../../.agents/skills/ebb", true),
        (".codex/skills/ebb", "/nowhere/skills/ebb", true),
        (".claude/skills/ebb", "../../built/ebb", false),
        (".claude/skills/ebb", "../../../beside/ebb", false),
        (".claude/skills/ebb-2.5", "../../gone/ebb-2.5", true),
        (".claude/skills/.#ebb", "kim@host.4121", false),
        (".claude/skills/next.js", "../../gone/next.js", true),
        ("notes/ebb", "../gone", false),
        (".claude/skills/README.md", "../gone.md", false),
    ] {
        let project = crate::support::Project::empty();
        project
            .write(
                ".claude/skills/tides/SKILL.md",
                "---\nname: tides\ndescription: Looks up tides.\n---\n",
            )
            .write(".gitignore", "built/ebb/\n")
            .commit()
            .symlink(link, target);
        let expected =
            Vec::from_iter(is_reported.then(|| format!("warning unreadable-file {link}:1")));
        assert_eq!(project.findings(&[]), expected, "{target}");
        assert_eq!(
            project.findings(&[".claude/skills/tides"]),
            [""; 0],
            "{target}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_folder_that_the_manifest_names_is_one_of_skills() {
    let project = first_run::plugin_with("Read.");
    project
        .write(
            ".claude-plugin/plugin.json",
            r#"{"name": "kit", "skills": ["./extra/"]}"#,
        )
        .write("extra/ebb/SKILL.md", super::helpers::hosts::plain("ebb"))
        .symlink("extra/tin", "../gone");
    assert_eq!(
        project.findings(&[]),
        ["warning unreadable-file extra/tin:1"]
    );
}

#[cfg(unix)]
#[test]
fn a_hosts_whole_folder_may_be_a_link_that_leads_nowhere() {
    let project = crate::support::Project::empty();
    project
        .write(
            ".github/skills/ebb/SKILL.md",
            super::helpers::hosts::plain("ebb"),
        )
        .symlink(".claude/skills", "../.agents/skills");
    assert_eq!(
        project.findings(&[]),
        ["warning unreadable-file .claude/skills:1"]
    );
}
