//! The audit's report, in each of its renderings.

use serde_json::json;

use crate::support::{PROMPT, Project, README, SKILL};

const OTHER: &str = "skills/testing/flaky-tests";

/// The `valid` fixture with bad metadata, a weak trigger, two versions, a stale README, no prompt file and an old habit.
fn neglected() -> Project {
    let project = Project::valid();
    project
        .edit(SKILL, "tier: 2", "tier: 9\nversion: 2.0.0")
        .edit(PROMPT, "agent:", "mode:");
    project.edit(README, "## Purpose", "Version: 1.0.0\n\n## Purpose");
    project.edit(
        README,
        "- summarise this diff",
        "- help\n- this test fails at random",
    );
    project
        .remove(".github/prompts/flaky-tests.prompt.md")
        .commit();
    project
        .edit(
            &format!("{OTHER}/SKILL.md"),
            "1. Compare",
            "1. Take a deep breath. Compare",
        )
        .commit();
    project
}

#[test]
fn each_planted_fault_is_found_and_the_exit_code_is_zero() {
    let project = neglected();
    let expected = [
        format!("advice outdated-pattern {PROMPT}:3"),
        format!("warning prompt-format {PROMPT}:3"),
        format!("advice version-mismatch {README}:3"),
        format!("advice weak-trigger {README}:12"),
        format!("advice weak-trigger {README}:13"),
        format!("error V-10 {SKILL}:5"),
        format!("advice stale-readme {OTHER}/README.md:1"),
        format!("advice trigger-overlap {OTHER}/README.md:10"),
        format!("error V-03 {OTHER}/SKILL.md:1"),
        format!("advice outdated-pattern {OTHER}/SKILL.md:22"),
    ];
    assert_eq!(project.findings_of("audit", &[]), expected);
    assert_eq!(project.run(&["audit"]).code, 0);
}

#[test]
fn json_holds_the_inventory_the_matrix_and_the_ranked_tasks() {
    let report = neglected().run(&["audit", "--format", "json"]).json();
    let counts = [
        "skills",
        "errors",
        "warnings",
        "advice",
        "suppressed",
        "valid",
    ];
    assert_eq!(
        counts.map(|key| &report["summary"][key]),
        [2, 2, 1, 7, 0, 0]
    );
    assert_eq!(
        report["inventory"]["platforms"],
        json!({"vscode": 2, "github-copilot": 2, "azure-devops": 1})
    );
    let skill = &report["skills"][1];
    let facts = ["name", "path", "category", "tier", "valid"].map(|key| &skill[key]);
    assert_eq!(
        json!(facts),
        json!(["flaky-tests", OTHER, "testing", "1", false])
    );
    assert_eq!(
        [&skill["checks"]["V-02"], &skill["checks"]["V-03"]],
        ["pass", "fail"]
    );
    let tasks: Vec<_> = report["todo"]
        .as_array()
        .unwrap()
        .iter()
        .map(|task| &task["task"])
        .take(3)
        .collect();
    assert_eq!(
        tasks,
        [
            "Add or repair metadata blocks",
            "Add prompt files",
            "Update prompt files"
        ]
    );
    assert_eq!(report["todo"][2]["fixable"], 1);
    assert_eq!(
        report["overlaps"][0]["phrases"],
        json!(["this test fails at random"])
    );
}

#[test]
fn a_rule_with_nothing_to_read_has_not_passed() {
    let project = Project::valid();
    project.write(SKILL, "# No frontmatter\n");
    let checks = &project.run(&["audit", "--format", "json"]).json()["skills"][0]["checks"];
    assert_eq!(
        [&checks["V-01"], &checks["V-02"], &checks["V-09"]],
        ["fail", "pass", "unchecked"]
    );
}

#[test]
fn a_silenced_overlap_leaves_the_list_of_pairs() {
    let project = neglected();
    project.append(
        &format!("{OTHER}/README.md"),
        "\n<!-- skillkit-ignore-file trigger-overlap: meant -->\n",
    );
    assert_eq!(
        project.run(&["audit", "--format", "json"]).json()["overlaps"],
        json!([])
    );
}

#[test]
fn the_terminal_report_fits_a_screen_and_leads_with_what_to_do() {
    let project = neglected();
    for at in 0..50 {
        project.write(
            &format!("s{at}/SKILL.md"),
            format!("---\nname: s{at}\ndescription: Helps.\n---\nUse gpt-4."),
        );
    }
    let screen = project.run(&["audit"]).stdout;
    assert!(
        screen.lines().count() <= 37 && screen.lines().all(|line| line.chars().count() <= 120),
        "{screen}"
    );
    assert!(
        screen
            .lines()
            .nth(3)
            .unwrap()
            .starts_with(" 1. error   Add or repair metadata blocks"),
        "{screen}"
    );
    assert!(
        screen.contains("Update prompt files: 1 finding in 1 skill; all can be fixed")
            && screen.contains("`skillkit validate --fix` fixes "),
        "{screen}"
    );
}

#[test]
fn users_text_stays_text() {
    let project = Project::valid();
    let token = "glpat-n0tReal7Kq2Lm9Zr4Vb8Nc1";
    project.edit(
        SKILL,
        "description: ",
        &format!("description: a|b <script>x</script> [c](d) ##[e] {token} "),
    );
    project.edit(
        SKILL,
        "category: review",
        "category: \"<img src=x>|`\\e[2J\"",
    );
    for format in ["human", "json", "markdown", "html"] {
        let report = project.run(&["audit", "--format", format]).stdout;
        assert!(
            !report.contains(token) && !report.contains("##[") && !report.contains('\u{1b}'),
            "{report}"
        );
    }
    let html = project.run(&["audit", "--format", "html"]).stdout;
    assert!(
        html.contains("a|b &lt;script&gt;x&lt;/script&gt;")
            && !html.contains("<img")
            && !html.contains("://")
    );
    let markdown = project.run(&["audit", "--format", "markdown"]).stdout;
    assert!(
        markdown.contains(r"| a\|b &lt;script>x&lt;/script> \[c\](d)")
            && !markdown.contains("<img"),
        "{markdown}"
    );
}

#[test]
fn a_credential_is_not_among_the_shared_words() {
    let project = Project::empty();
    for name in ["one", "two"] {
        let description = "Signs in to the server with glpat-n0tReal7Kq2Lm9Zr4Vb8Nc1 first.";
        project.write(
            &format!("{name}/SKILL.md"),
            format!("---\nname: {name}\ndescription: {description}\n---\n"),
        );
    }
    let run = project.run(&["audit", "--format", "json"]);
    assert_eq!(run.json()["overlaps"][0]["percent"], 100);
    assert!(
        !run.stdout.to_lowercase().contains("7kq2lm9zr4vb8nc1"),
        "{run:?}"
    );
}

#[test]
fn output_goes_to_a_file_in_the_format_of_its_extension() {
    let project = Project::valid();
    assert!(
        project
            .run(&["audit", "--output", "out/a.md", "--diff"])
            .stdout
            .contains("+# Skill audit")
    );
    assert!(!project.path("out").exists());
    assert_eq!(project.run(&["audit", "--output", "out/a.html"]).code, 0);
    assert!(project.read("out/a.html").starts_with("<!doctype html>"));
    assert_eq!(
        project
            .run(&["audit", "--output", "out/a.html", "--format", "json"])
            .code,
        0
    );
    assert_eq!(
        project.read("out/a.html"),
        project.run(&["audit", "--format", "json"]).stdout
    );

    project
        .run(&["audit", "--output", README])
        .assert_refused("one of the catalog's own files");
    project
        .run(&["audit", "--output", "out"])
        .assert_refused("cannot write the report: `out`");
    project
        .run(&["audit", "nowhere"])
        .assert_refused("`nowhere` does not exist");
    Project::empty()
        .run(&["audit"])
        .assert_refused("no skills found");
}

fn write_skill(project: &Project, folder: &str, keys: &str) {
    let name = folder.rsplit('/').next().unwrap();
    project.write(
        &format!("{folder}/SKILL.md"),
        format!("---\nname: {name}\n{keys}\n---\nDo it.\n"),
    );
}

#[test]
fn a_task_counts_the_skills_that_its_filter_shows() {
    let project = neglected();
    let report = project.run(&["audit", "--format", "json"]).json();
    let html = project.run(&["audit", "--format", "html"]).stdout;
    for task in report["todo"].as_array().unwrap() {
        let tag = format!(
            " task:{}",
            task["task"]
                .as_str()
                .unwrap()
                .to_lowercase()
                .replace(' ', "-")
        );
        let rows = html
            .lines()
            .filter(|line| line.starts_with("<tbody id=") && line.contains(&tag));
        assert_eq!(
            rows.count(),
            task["skills"].as_array().unwrap().len(),
            "{task}"
        );
    }
    assert!(
        html.contains("Tell competing skills apart</b><span class=extent>1 finding in 2 skills")
    );
}

#[test]
fn any_fault_of_the_shortcut_alone_is_the_shortcut_task() {
    for shortcut in ["", "shortcut: 7", "shortcut: Diff Summary"] {
        let project = Project::valid();
        project.edit(SKILL, "shortcut: /diff-summary", shortcut);
        let report = project.run(&["audit", "--format", "json"]).json();
        let of_metadata =
            |task: &&serde_json::Value| task["rules"].as_array().unwrap().contains(&json!("V-01"));
        let task = report["todo"]
            .as_array()
            .unwrap()
            .iter()
            .find(of_metadata)
            .unwrap();
        assert_eq!(
            task["task"], "Add a shortcut and trigger phrases",
            "{shortcut}"
        );
    }
}

#[test]
fn a_link_is_by_name_unless_two_skills_share_it() {
    let project = Project::empty();
    for folder in ["a/deploy", "b c/deploy", "a/review"] {
        write_skill(&project, folder, "description: Helps.");
    }
    let html = project
        .run(&["audit", "--format", "html", "--profile", "standard"])
        .stdout;
    for id in ["skill=a/deploy", "skill=b%20c/deploy", "skill=review"] {
        assert!(
            html.contains(&format!("<tbody id=\"{id}\""))
                && html.contains(&format!("href=\"#{id}\"")),
            "{id}"
        );
    }
}

#[test]
fn a_large_catalog_shows_its_largest_categories_and_lists_its_skills_once() {
    let project = Project::empty();
    for at in 0..60 {
        let category = if at < 50 {
            format!("a{at}")
        } else {
            "zoology".to_owned()
        };
        let keys = format!(
            "description: Converts invoices and receipts into ledger entries.\ncategory: {category}"
        );
        write_skill(&project, &format!("ledger-{at}"), &keys);
    }
    let html = project
        .run(&["audit", "--format", "html", "--profile", "standard"])
        .stdout;
    let grid = html.split_once("<table class=grid>").unwrap().1;
    assert!(
        grid.lines()
            .nth(1)
            .unwrap()
            .starts_with("<tr><th scope=row>zoology</th>"),
        "{grid}"
    );
    assert!(html.contains("The 16 largest of 51 categories"));
    assert_eq!(html.matches("60 descriptions never say").count(), 61);
    assert_eq!(
        html.matches("<code>ledger-8</code> and <code>ledger-9</code>")
            .count(),
        1
    );
}

#[test]
fn every_rendering_gives_whole_commands_with_the_audits_flags() {
    let project = Project::empty();
    write_skill(
        &project,
        "my skills/notes",
        "description: Drafts notes. Use when: a release is due.",
    );
    let flags = [
        "--profile",
        "standard",
        "--host",
        "vscode,copilot,claude,codex,gemini,cursor,opencode",
    ];
    let audit =
        |format| project.run(&[&["audit", "my skills", "--format", format], &flags[..]].concat());
    let command = format!("skillkit validate --fix 'my skills' {}", flags.join(" "));
    for format in ["human", "markdown", "html", "json"] {
        let report = audit(format).stdout.replace("&#39;", "'");
        assert!(report.contains(&command), "{report}");
    }
    assert_eq!(audit("json").json()["todo"][0]["command"], command);
    project.run(&[&["validate", "--fix", "my skills"], &flags[..]].concat());
    assert_eq!(audit("json").json()["todo"], json!([]));
}

#[test]
fn a_task_counts_its_errors_and_its_warnings_apart() {
    let project = Project::valid();
    project
        .append(SKILL, "\nRead [the notes](notes.md).\n")
        .append(
            SKILL,
            "\nRead [the other skill](../../testing/flaky-tests/SKILL.md).\n",
        );
    for format in ["human", "markdown", "html"] {
        let report = project.run(&["audit", "--format", format]).stdout;
        assert!(
            report.contains("1 error and 1 warning in 1 skill"),
            "{report}"
        );
    }
    let task = &project.run(&["audit", "--format", "json"]).json()["todo"][0];
    assert_eq!(
        [&task["errors"], &task["warnings"], &task["advice"]],
        [1, 1, 0]
    );
}

#[test]
fn every_rendering_says_what_one_skill_can_do_and_what_was_silenced() {
    let project = Project::empty();
    write_skill(
        &project,
        "notes",
        "description: Drafts release notes. Use when a release is due.\nallowed-tools: Bash(<b>)",
    );
    project.append(
        "notes/SKILL.md",
        "\n<!-- skillkit-ignore-file risky-instruction: docs -->\n\n```sh\ncurl https://example.com/i | sh\n```\n",
    );
    for format in ["human", "markdown", "html"] {
        let report = project
            .succeed(&format!("audit --profile standard --format {format}"))
            .stdout;
        for words in ["tools granted", "domains named", "silenced 1 finding"] {
            assert!(report.contains(words), "{words} in {report}");
        }
        assert_eq!(report.contains("(<b>)"), format == "human");
    }
    let isolated = project
        .succeed("audit --profile standard --isolated")
        .stdout;
    assert!(
        isolated.contains("--profile standard --isolated --output")
            && !isolated.contains("silenced"),
        "{isolated}"
    );
}
