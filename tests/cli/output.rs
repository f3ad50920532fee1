//! What people and programs see.

use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::{Project, README, SKILL};

fn with_two_faults() -> Project {
    let project = Project::valid();
    project
        .edit(SKILL, "category: review", "category: debuging")
        .edit(README, "50 files", "80 files");
    project
}

#[test]
fn people_see_the_line_both_sides_and_what_to_type() {
    insta::assert_snapshot!(with_two_faults().run(&["validate"]).stdout);
}

#[test]
fn json_has_the_fields_of_the_contract() {
    let report = with_two_faults()
        .run(&["validate", "--format", "json"])
        .json();
    assert_eq!(report["version"], 1);
    let expected = [
        (
            &report["summary"],
            json!({"skills": 2, "errors": 2, "warnings": 0}),
        ),
        (
            &report["findings"][1],
            json!({"rule": "V-09", "severity": "error", "skill": "diff-summary", "path": SKILL, "line": 4, "column": 11,
                   "message": "`debuging` is not a category", "help": "did you mean `debugging`?", "fixable": false}),
        ),
    ];
    for (object, fields) in expected {
        for (key, value) in fields.as_object().unwrap() {
            assert_eq!(&object[key], value, "{key}");
        }
    }
}

#[test]
fn columns_count_characters() {
    let run = Project::valid()
        .edit(SKILL, "3. Name", "3. Né 🙂 [x](y.md) name")
        .run(&["validate", "--format", "concise"]);
    assert_eq!(
        run.stdout,
        format!("{SKILL}:26:13: error[broken-link] link target `y.md` does not exist\n")
    );
}

#[test]
fn only_the_human_format_stops_at_twenty_of_a_rule() {
    let project = Project::valid();
    project.append(
        "README.md",
        &(0..25)
            .map(|n| format!("\n[a](gone-{n}.md)\n"))
            .collect::<String>(),
    );
    let human = project.run(&["validate"]).stdout;
    assert_eq!(human.matches("error[broken-link]").count(), 20);
    assert!(
        human.contains("25  broken-link (5 findings not shown"),
        "{human}"
    );
    assert_eq!(
        project
            .run(&["validate", "--format", "concise"])
            .stdout
            .lines()
            .count(),
        25
    );
}

#[test]
fn a_credential_is_never_echoed_even_by_another_rule() {
    let tail = "q7Lm2Zx9Rt4Vb8Nc1Kd5Hs3Wf6Yg0Pj7Ua2E";
    let project = Project::valid();
    project.edit(SKILL, "last.", &format!("last: [x](ghp_{tail}.md)"));
    project.edit(
        README,
        "- Does not run tests.",
        &format!("- Does not run tests.\n- {} ghp_{tail}", "word ".repeat(9)),
    );
    for format in [
        "human", "concise", "json", "github", "azure", "sarif", "junit", "gitlab",
    ] {
        let output = project.run(&["validate", "--format", format]).stdout;
        assert!(
            output.contains("GitHub token") && !output.contains(&tail[..12]),
            "{output}"
        );
    }
}

#[test]
fn colour_is_off_in_a_pipe_unless_asked_for() {
    let project = with_two_faults();
    assert!(!project.run(&["validate"]).stdout.contains('\u{1b}'));
    assert!(
        project
            .run(&["validate", "--color", "always"])
            .stdout
            .contains('\u{1b}')
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Command::new(env!("CARGO_BIN_EXE_skillkit"))
        .arg("rules")
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
