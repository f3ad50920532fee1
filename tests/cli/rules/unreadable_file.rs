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
