//! `skillkit route`.

use serde_json::json;

use crate::support::Project;

const ROUTES: &str = "query\tskill\nsummarise my diff\tdiff-summary\nwhy is this test random\tflaky-tests\nbake a cake\tflaky-tests\n";

#[test]
fn a_request_ranks_skills_with_the_words_that_matched() {
    let report = Project::valid()
        .run(&[
            "route",
            "review a randomly failing test",
            "--format",
            "json",
        ])
        .json();
    assert_eq!(
        (
            &report["matches"][0]["skill"],
            &report["matches"][1]["skill"]
        ),
        (&json!("flaky-tests"), &json!("diff-summary"))
    );
    assert_eq!(
        report["matches"][0]["terms"],
        json!(["failing", "randomly", "test"])
    );
}

#[test]
fn only_the_name_and_description_are_seen() {
    assert_eq!(
        Project::valid()
            .run(&["route", "clocks and ordering", "--format", "json"])
            .json()["matches"],
        json!([])
    );
}

#[test]
fn a_check_lists_misses_and_fails_below_the_minimum() {
    let project = Project::valid();
    let run = project
        .write("routes.tsv", ROUTES)
        .run(&["route", "--check", "routes.tsv"]);
    assert_eq!(run.code, 1);
    assert!(
        run.stdout
            .starts_with("routes.tsv:4: \"bake a cake\": `flaky-tests` matches no word\n"),
        "{run:?}"
    );
    let with_minimum = |min: &str| {
        project
            .run(&["route", "--check", "routes.tsv", "--top", "3", "--min", min])
            .code
    };
    assert_eq!((with_minimum("66"), with_minimum("67")), (0, 1));
}

#[test]
fn a_routes_file_may_be_saved_as_spreadsheets_do() {
    let swapped: String = ROUTES
        .lines()
        .map(|row| row.split('\t').rev().collect::<Vec<_>>().join("\tnote\t") + "\n")
        .collect();
    let variants = [
        format!(
            "\u{FEFF}Our routes\r\n\t\r\n{}\t\r\n",
            ROUTES.to_uppercase().replace('\n', "\r\n")
        ),
        format!(
            "\"{}",
            ROUTES
                .replace('\t', "\" \t \"")
                .replace('\n', "\"\n\"")
                .trim_end_matches('"')
        ),
        swapped,
        format!("sep=;\n{}", ROUTES.replace('\t', ";")),
        ROUTES
            .replace('\t', ",")
            .replace("summarise my diff", "\"summarise,\r\nmy \"\"diff\"\"\""),
        ROUTES
            .replace(
                "summarise my diff",
                "\"summarise\" my diff\tdiff-summary\n# a note, \"unclosed",
            )
            .replace("unclosed\tdiff-summary", "x"),
    ];
    for variant in variants {
        let report = Project::valid()
            .write("r.tsv", &variant)
            .run(&["route", "--check", "r.tsv", "--format", "json"])
            .json();
        assert_eq!(
            report["summary"],
            json!({"requests": 3, "top1": 2, "top3": 2}),
            "{variant}"
        );
    }
}

#[test]
fn a_routes_file_that_cannot_be_trusted_is_refused() {
    let cases = [
        (ROUTES.replace('\t', " "), "has no header"),
        (
            ROUTES.replace("\tdiff-summary", "\tdif-summary"),
            "r.tsv:2: there is no skill `dif-summary`; did you mean `diff-summary`?",
        ),
        (
            ROUTES.replace("\tdiff-summary", ""),
            "r.tsv:2: this row needs a request and a skill",
        ),
        ("query\tskill\n".to_owned(), "has no requests"),
    ];
    for (text, cause) in cases {
        Project::valid()
            .write("r.tsv", text)
            .run(&["route", "--check", "r.tsv"])
            .assert_refused(cause);
    }
}

fn checked(project: &Project, arguments: &[&str]) -> serde_json::Value {
    project
        .run(&[&["route", "--format", "json", "--check"], arguments].concat())
        .json()
}

#[test]
fn an_exclusion_does_not_count_for_a_skill() {
    let project = Project::empty();
    for (name, description) in [
        (
            "reader",
            "Reads a vault. Do not use for rotating secrets. Use for audits.",
        ),
        ("keys", "Rotates keys."),
    ] {
        project.write(
            &format!("{name}/SKILL.md"),
            format!("---\nname: {name}\ndescription: {description}\n---\n"),
        );
    }
    let terms = |request: &str| {
        project.run(&["route", request, "--format", "json"]).json()["matches"].clone()
    };
    assert_eq!(
        (
            terms("rotate my secrets").as_array().unwrap().len(),
            &terms("audit")[0]["skill"]
        ),
        (1, &json!("reader"))
    );
}

#[test]
fn a_row_may_rule_out_one_skill_or_all() {
    let rows = "query,skill\nsummarise my diff,!flaky-tests\nsummarise my diff,not diff-summary\nuse an oven,none\na random test,none\n";
    let report = checked(Project::valid().write("r.csv", rows), &["r.csv"]);
    let misses: Vec<_> = report["misses"]
        .as_array()
        .unwrap()
        .iter()
        .map(|miss| json!([miss["line"], miss["expected"]]))
        .collect();
    assert_eq!(
        (json!(misses), &report["summary"]["top1"]),
        (json!([[3, "not-chosen"], [5, "none"]]), &json!(2))
    );
}

#[test]
fn a_folder_holds_other_tools_tests_and_what_is_skipped_is_named() {
    let project = Project::valid();
    for (path, text) in [
        (
            "diff-summary/queries.json",
            r#"[{"query": "summarise a diff", "should_trigger": true}, {"query": "a random test", "should_trigger": false}]"#,
        ),
        (
            "x/flaky-tests/eval.yaml",
            "scenarios:\n- prompt: a random test\n- prompt: a test fails at random\n  expect_activation: false\n",
        ),
        (
            "trigger_tests.yaml",
            "skill: diff-summary\nshould_trigger_prompts:\n- prompt: my diff\nshould_not_trigger_prompts:\n- prompt: cake\n",
        ),
        (
            "routing-eval.yaml",
            "stimuli:\n- turns: [my diff, go on]\n  graders:\n  - type: skill-invocation\n    \
             config: {required: [diff-summary], disallowed: [flaky-tests]}\n- prompt: no grader\n",
        ),
        ("evals.json", r#"{"evals": []}"#),
        ("gone/eval.yaml", "scenarios:\n- prompt: x\n"),
        ("x/fixtures/broken.json", "{"),
    ] {
        project.write(&format!("tests/{path}"), text);
    }
    let report = checked(&project, &["tests"]);
    assert_eq!(
        report["summary"],
        json!({"requests": 8, "top1": 7, "top3": 7, "negative": 4})
    );
    assert_eq!(report["misses"][0]["path"], "tests/x/flaky-tests/eval.yaml");
    let skipped: Vec<_> = report["skipped"]
        .as_array()
        .unwrap()
        .iter()
        .map(|item| &item["path"])
        .collect();
    assert_eq!(
        skipped,
        [
            "tests/evals.json",
            "tests/routing-eval.yaml",
            "tests/gone/eval.yaml"
        ]
    );
    project
        .write("tests/trigger_tests.yaml", "skill: [")
        .refuse("route --check tests", "tests/trigger_tests.yaml:1:");
}

#[cfg(unix)]
#[test]
fn a_judge_chooses_from_the_listing_and_no_text_reaches_the_shell() {
    let project = Project::valid();
    project.write(
        "r.tsv",
        "query\tskill\n$(touch made) `touch made` bake\tflaky-tests\nsleep\tnone\nother\tdiff-summary\n",
    );
    let judge = "p=$(cat); case $p in *'<name>flaky-tests</name>'*'Request: $(touch'*) echo 'So:'; echo '`Flaky-Tests`.';; *) echo none;; esac";
    let report = checked(&project, &["r.tsv", "--judge", judge]);
    assert_eq!(
        (&report["summary"]["top1"], &report["misses"][0]["line"]),
        (&json!(2), &json!(4))
    );
    assert!(!project.path("made").exists());
}

#[cfg(windows)]
#[test]
fn a_judge_is_run_by_cmd_with_its_quotes_as_typed() {
    let project = Project::valid();
    project.write("r.tsv", "query\tskill\n& echo > made & bake\tflaky-tests\n");
    project.write(
        "my tools/judge.cmd",
        "@echo off\r\necho So:\r\nif \"%~1\"==\"a b\" echo flaky-tests\r\n",
    );
    let report = checked(
        &project,
        &["r.tsv", "--judge", r#""my tools\judge.cmd" "a b""#],
    );
    assert_eq!(report["summary"]["top1"], 1, "{report}");
    assert!(!project.path("made").exists());
}

#[test]
fn a_failed_or_unreadable_answer_is_never_a_pass() {
    let project = Project::valid();
    project.write("r.tsv", "query\tskill\nbake\t!flaky-tests\n");
    let endless = if cfg!(windows) {
        "for /l %n in (1,1,999999999) do @rem"
    } else {
        "exec sleep 30"
    };
    for (judge, cause) in [
        ("echo none && echo no key 1>&2 && exit 3", "no key"),
        ("exit 0", "printed nothing"),
        ("echo not diff-summary", "neither a listed skill nor `none`"),
        (endless, "no answer within 1s"),
    ] {
        let timeout = if judge == endless { "1" } else { "60" };
        project
            .run(&[
                "route",
                "--check",
                "r.tsv",
                "--min",
                "0",
                "--timeout",
                timeout,
                "--judge",
                judge,
            ])
            .assert_refused(cause);
    }
}

#[cfg(unix)]
#[test]
fn a_judge_is_told_no_more_than_the_host_has_room_for() {
    let project = Project::valid();
    project.write("skillkit.toml", "[listing-budgets]\ncodex = 260\n");
    let run = project.run(&[
        "route",
        "bake",
        "--host",
        "codex",
        "--judge",
        "cat >seen; echo flaky-tests",
    ]);
    run.assert_refused("neither a listed skill nor `none`");
    assert!(run.stderr.contains("Codex leaves out 1 skill"), "{run:?}");
    assert!(
        project
            .read("seen")
            .contains(":\n\n- diff-summary: (file: r1/diff-summary/SKILL.md)\n\n")
    );
}
