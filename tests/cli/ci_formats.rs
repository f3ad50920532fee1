//! The formats that CI systems read, and that no format lets a skill's text command one.

use serde_json::{Value, json};

use crate::support::{Project, README, Run, SKILL};

const FORMATS: [&str; 8] = [
    "human", "concise", "json", "github", "azure", "sarif", "junit", "gitlab",
];

/// An error (V-09) and a warning (unknown-key), in a repository.
fn faulty() -> Project {
    let project = Project::valid();
    project
        .write(".git/HEAD", "")
        .edit(SKILL, "category: review", "category: 100%;x\nzzz: 1");
    project
}

fn validate(project: &Project, format: &str) -> Run {
    project.run(&["validate", "--format", format])
}

fn fingerprints(project: &Project, folder: &str) -> Vec<Value> {
    let report = |format| {
        project
            .run_in(folder, &["validate", "--format", format])
            .json()
    };
    let in_gitlab: Vec<Value> = report("gitlab")
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["fingerprint"].clone())
        .collect();
    let sarif = report("sarif");
    let results = sarif["runs"][0]["results"].as_array().unwrap();
    assert!(
        results
            .iter()
            .map(|result| &result["partialFingerprints"]["primaryLocationLineHash"])
            .eq(&in_gitlab)
    );
    in_gitlab
}

#[test]
fn each_format_has_its_systems_shape() {
    let project = faulty();
    let outputs =
        ["github", "azure", "junit", "gitlab"].map(|format| validate(&project, format).stdout);
    insta::assert_snapshot!(outputs.join("\n"));
}

#[test]
fn every_format_has_the_same_exit_codes_and_a_clean_report_is_well_formed() {
    let (clean, faulty) = (Project::valid(), faulty());
    for format in FORMATS {
        assert_eq!(
            (
                validate(&clean, format).code,
                validate(&faulty, format).code
            ),
            (0, 1),
            "{format}"
        );
    }
    assert_eq!(
        validate(&clean, "github").stdout + &validate(&clean, "azure").stdout,
        ""
    );
    assert_eq!(validate(&clean, "gitlab").json(), json!([]));
    assert_eq!(
        validate(&clean, "sarif").json()["runs"][0]["results"],
        json!([])
    );
    assert!(validate(&clean, "junit").stdout.contains(r#"tests="2""#));
}

#[test]
fn paths_start_at_the_repository_from_any_working_folder() {
    let project = faulty();
    for format in ["github", "azure", "sarif", "junit", "gitlab"] {
        let from = |folder, path| {
            project
                .run_in(folder, &["validate", path, "--format", format])
                .stdout
        };
        assert_eq!(from("skills/review", "../.."), from("", "."), "{format}");
    }
}

#[test]
fn odd_file_names_are_escaped_for_each_system() {
    let project = Project::empty();
    project.write("é #,;]%/SKILL.md", "");
    assert!(
        validate(&project, "github")
            .stdout
            .starts_with("::error file=é #%2C;]%25/SKILL.md,line=1,")
    );
    assert!(
        validate(&project, "azure")
            .stdout
            .contains(";sourcepath=é #,%3B%5D%AZP25/SKILL.md;")
    );
    let sarif = validate(&project, "sarif").json();
    let location = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(
        location["artifactLocation"]["uri"],
        "%C3%A9%20%23%2C%3B%5D%25/SKILL.md"
    );
}

#[test]
fn github_gets_no_columns_for_several_lines() {
    let project = Project::valid();
    project.edit(
        SKILL,
        "category: review",
        "category:\n  - review\n  - testing",
    );
    let output = validate(&project, "github").stdout;
    assert!(
        output.contains(",line=5,endLine=") && !output.contains("col="),
        "{output}"
    );
}

#[test]
fn sarif_shows_both_sides_of_a_disagreement() {
    let project = Project::valid();
    let sarif = validate(project.edit(README, "50 files", "80 files"), "sarif").json();
    let (run, uri) = (
        &sarif["runs"][0],
        "/0/physicalLocation/artifactLocation/uri",
    );
    let result = &run["results"][0];
    assert_eq!(
        (&result["ruleId"], &result["level"]),
        (&json!("V-06"), &json!("error"))
    );
    assert_eq!(run["tool"]["driver"]["rules"][0]["id"], "V-06");
    assert_eq!(result["locations"].pointer(uri).unwrap(), README);
    assert_eq!(result["relatedLocations"].pointer(uri).unwrap(), SKILL);
}

#[test]
fn junit_fails_a_warning_only_when_the_run_does() {
    let project = faulty();
    assert_eq!(
        validate(&project, "junit")
            .stdout
            .matches("<failure")
            .count(),
        1
    );
    assert_eq!(
        project
            .run(&["validate", "--strict", "--format", "junit"])
            .stdout
            .matches("<failure")
            .count(),
        2
    );
}

#[test]
fn fingerprints_tell_repeats_apart_and_survive_moves() {
    let project = Project::valid();
    project
        .write(".git/HEAD", "")
        .append(SKILL, "\n[a](gone.md) [a](gone.md)\n");
    let before = fingerprints(&project, "");
    assert!(before.len() == 2 && before[0] != before[1], "{before:?}");
    project.edit(SKILL, "## Steps", "More text.\n\n## Steps");
    assert_eq!(fingerprints(&project, "skills"), before);
}

const HOSTILE: [&str; 7] = [
    "::error::planted",
    "\n  ::add-mask::planted",
    "\r::stop-commands::planted",
    "##[error]planted ###[group]",
    "##vso[task.setvariable variable=a]planted ##VSO[x]",
    "%0A::warning::planted%AZP250A",
    "\u{1b}[2J\u{1b}]0;planted\u{7}\u{9b}2J\u{85}\u{2028}\u{202E}\u{FFFF}<&]]>",
];

/// Asserts that the only commands in `run` are ours, one at the start of each line of the format that is made of them.
#[track_caller]
fn assert_inert(run: &Run, format: &str) {
    let ours: &[&str] = match format {
        "github" => &["::error file=", "::warning file="],
        "azure" => &["##vso[task.logissue type="],
        _ => &[],
    };
    let theirs = run.stdout.lines().map(|line| {
        match ours.iter().find_map(|start| line.strip_prefix(start)) {
            Some(rest) => {
                assert_eq!(
                    rest.matches("%0A").count(),
                    1,
                    "only our own line break may be decoded: {line}"
                );
                rest
            }
            None => {
                assert!(ours.is_empty(), "{format}: a stray line: {line:?}");
                line
            }
        }
    });
    for line in theirs.chain(run.stderr.lines()) {
        let is_command = line.trim_start().starts_with("::")
            || line.contains("##[")
            || line.to_lowercase().contains("##vso");
        let is_escape =
            line.contains(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{202E}'));
        assert!(!is_command && !is_escape, "{format}: {line:?}");
    }
}

#[track_caller]
fn assert_every_format_inert(project: &Project) {
    for format in FORMATS {
        let run = validate(project, format);
        assert!(
            run.code == 1 && run.stdout.contains("planted"),
            "{format}: {run:?}"
        );
        assert_inert(&run, format);
        match format {
            "junit" => _ = roxmltree::Document::parse(&run.stdout).unwrap(),
            "json" | "sarif" | "gitlab" => _ = run.json(),
            _ => {}
        }
    }
}

#[test]
fn hostile_values_and_link_targets_stay_text() {
    for text in HOSTILE {
        let escaped: String = text
            .chars()
            .map(|c| format!("\\u{:04x}", u32::from(c)))
            .collect();
        let encoded: String = text.bytes().map(|byte| format!("%{byte:02X}")).collect();
        let project = Project::valid();
        project
            .write("skillkit.toml", "purpose-sync = \"exact\"")
            .edit(
                SKILL,
                "description: Summarises",
                &format!("description: \"{escaped}\"\nold: Summarises"),
            )
            .edit(
                SKILL,
                "category: review",
                &format!("category: \"{escaped}\"\n\"{escaped}\": 1"),
            )
            .append(
                SKILL,
                &format!("\n[a](<{text}>) [b]({encoded})\n\n{text} [c](gone.md) {text}\n"),
            )
            .append(
                README,
                &format!("\n## Limitations\n\n- {text}\n\n<!-- skillkit-ignore {text} -->\n"),
            );
        assert_every_format_inert(&project);
    }
}

#[cfg(unix)]
#[test]
fn hostile_folder_names_stay_text() {
    for name in HOSTILE {
        let project = Project::valid();
        project
            .write(&format!("{name}/SKILL.md"), project.read(SKILL))
            .write(&format!("{name}2/SKILL.md"), "");
        assert_every_format_inert(&project);

        assert_inert(
            &project.run(&["validate", "--fix", "--unsafe-fixes", "--diff"]),
            "human",
        );
        assert_inert(
            &project.run(&["validate", "--write-baseline", &format!("{name}.json")]),
            "human",
        );
        project.remove(name);
        let run = project.run(&["validate", "--baseline", &format!("{name}.json")]);
        assert!(run.stderr.contains("planted"), "{run:?}");
        assert_inert(&run, "human");

        project.write(&format!("{name}/skill.md"), project.read(SKILL));
        assert_inert(
            &project.run(&["validate", "--fix", "--unsafe-fixes"]),
            "human",
        );
    }
}

#[test]
fn errors_keep_hostile_text_inert() {
    for text in HOSTILE {
        let project = Project::valid();
        let mut runs = vec![
            project.run(&["validate", text]),
            project.run(&["validate", &format!("--x{text}")]),
        ];
        runs.push(project.run(&["validate", "--profile", text]));
        runs.push(
            project
                .write("skillkit.toml", format!("{} = 1", json!(text)))
                .run(&["validate"]),
        );
        runs.push(
            project
                .write("skillkit.toml", format!("a = {text}"))
                .run(&["validate"]),
        );
        for run in runs {
            assert_eq!(run.code, 2, "{run:?}");
            assert_inert(&run, "human");
        }
    }
}

#[test]
fn sarif_stays_within_the_limit_and_keeps_the_errors() {
    let project = Project::valid();
    let links = |target: &str, count: usize| format!("[a]({target})\n\n").repeat(count);
    project
        .write(
            "skills/review/diff-summary/references/a.md",
            links("style.md#gone", 13_000),
        )
        .write(
            "skills/review/diff-summary/references/b.md",
            links("style.md#gone", 12_000),
        )
        .append(
            "skills/testing/flaky-tests/README.md",
            &format!("\n## More\n\n{}", links("gone.md", 3)),
        );
    let run = project.run(&["validate", "--format", "sarif"]);
    let log = &run.json()["runs"][0];
    let results = log["results"].as_array().unwrap();
    assert_eq!(results.len(), 25_000);
    assert!(results[..3].iter().all(|result| result["level"] == "error"));
    let note = log["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]
        .as_str()
        .unwrap();
    assert!(
        note.starts_with("Left out 0 errors and 3 warnings") && run.stderr.contains(note),
        "{note}"
    );
}
