use super::{LIMIT, PURPOSE};
use crate::support::{PROMPT, Project, README, SKILL};

/// The findings when the README has `copy` for a limitation that SKILL.md gives as `truth`.
fn findings(truth: &str, copy: &str, settings: &str) -> Vec<String> {
    let project = Project::valid();
    project
        .write("skillkit.toml", settings)
        .edit(SKILL, LIMIT, truth)
        .edit(README, LIMIT, copy)
        .findings(&[])
}

#[test]
fn what_is_certain_is_an_error_and_a_guess_is_a_warning() {
    for (truth, copy, severity) in [
        (
            "Supports npm and Cargo only.",
            "Supports npm and Poetry only.",
            "error",
        ),
        (
            "Repeats it at most 50 times.",
            "Repeats it at most thirteen times.",
            "error",
        ),
        ("Reads C# only.", "Reads C++ only.", "error"),
        ("Does not fix tests.", "Does not delete tests.", "warning"),
        (
            "Does not choose a license.",
            "Adds an MIT license by default.",
            "warning",
        ),
        ("Does not fix tests.", "Needs a network.", "warning"),
    ] {
        assert_eq!(
            findings(truth, copy, ""),
            [format!("{severity} V-06 {README}:28")],
            "{copy}"
        );
    }
}

#[test]
fn other_words_are_in_sync_unless_told_to_be_exact() {
    let exact = "limitations-sync = \"exact\"";
    for copy in [
        "Never repairs anything.",
        "**Scope:** it doesn't fix the test.",
        "Fixing the test is left to you.",
    ] {
        assert_eq!(
            findings("Does not fix the test.", copy, ""),
            [""; 0],
            "{copy}"
        );
        assert_eq!(
            findings("Does not fix the test.", copy, exact),
            [format!("error V-06 {README}:28")],
            "{copy}"
        );
    }
    assert_eq!(
        findings("Does not fix the test.", "Does **not** fix the test", exact),
        [""; 0]
    );
    assert_eq!(
        findings(
            "Cannot run tests or sign commits.",
            "Cannot sign commits.\n- Cannot run tests.",
            ""
        ),
        [""; 0]
    );
}

#[test]
fn the_differing_words_are_underlined_on_both_sides() {
    let project = Project::valid();
    project.edit(PROMPT, PURPOSE, "Summarises a diff for its authors.");
    let json = project.run(&["validate", "--format", "json"]).json();
    let finding = &json["findings"][0];
    assert_eq!(
        finding["message"],
        "the prompt file's description says \"authors\" where SKILL.md says \"reviewers\""
    );
    assert_eq!(
        (&finding["column"], &finding["related"]["column"]),
        (&40.into(), &40.into()),
        "{finding}"
    );
    assert!(finding["help"].as_str().unwrap().contains("skillkit sync"));
}

#[test]
fn restating_an_edited_purpose_spares_the_sentences_after_it() {
    let project = Project::valid();
    project
        .edit(
            README,
            PURPOSE,
            "Summarises a diff for its authors. It is quick.",
        )
        .commit()
        .succeed("validate --unsafe-fixes");
    assert!(
        project
            .read(README)
            .contains(&format!("{PURPOSE} It is quick."))
    );
}
