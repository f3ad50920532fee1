use super::helpers::{examples::wording_of_bad_example, first_run};
use crate::support::Project;

const SKILL: &str = "skills/tides/SKILL.md";

/// The body starts on line 6.
fn with_body(body: &str) -> Project {
    let project = Project::empty();
    project.write("skillkit.toml", "profile = 'standard'\n");
    project.write(
        SKILL,
        format!("---\nname: tides\ndescription: Looks up tides.\n---\n\n{body}\n"),
    );
    project
}

fn is_reported(body: &str, host: &str) -> bool {
    let findings = with_body(body).findings(&["--host", host]);
    assert!(
        findings
            .iter()
            .all(|found| found.starts_with("warning substitution")),
        "{findings:?}"
    );
    !findings.is_empty()
}

#[test]
fn each_host_is_held_to_what_it_really_replaces() {
    for (body, in_claude, in_opencode) in [
        ("It is $5/month.", true, true),
        ("Expect $0-20.", true, true),
        ("```sql\nSELECT 1 WHERE id = $1\n```", true, true),
        ("```sh\nawk '$1 > 3' a\n```", true, true),
        ("```sh\nawk '{print $1}' a\n```", false, true),
        ("It is $0.15.", false, true),
        ("It is $1,200.", false, true),
        ("It is $25.", false, true),
        ("It is $5k.", false, true),
        ("It is US$5 per day.", false, true),
        ("It is \\$5/month.", false, true),
        ("Look up the harbour $1 on day $2.", false, false),
        ("```sh\ntide \"$1\" ${2}\n```", false, false),
    ] {
        assert_eq!(is_reported(body, "claude"), in_claude, "{body}");
        assert_eq!(is_reported(body, "opencode"), in_opencode, "{body}");
    }
    assert!(!is_reported(
        "It is $5/month.",
        "vscode,copilot,codex,gemini,cursor"
    ));
}

#[test]
fn the_fix_escapes_only_what_a_backslash_saves() {
    let project = with_body("Charge $0.15, or $2 per day.");
    project.succeed("validate --fix --host claude,opencode");
    assert!(
        project
            .read(SKILL)
            .ends_with("Charge $0.15, or $2 per day.\n")
    );
    project.succeed("validate --fix --strict --host claude");
    assert!(
        project
            .read(SKILL)
            .ends_with("Charge $0.15, or \\$2 per day.\n")
    );
}

#[test]
fn a_command_is_judged_for_the_host_whose_file_it_is() {
    let project = with_body("Look it up.");
    project.write(".claude/commands/cost.md", "It is $0.15.\n\nOr $5/month.\n");
    assert_eq!(
        project.findings(&["--host", "opencode"]),
        ["warning substitution .claude/commands/cost.md:3"]
    );
}

#[test]
fn wording() {
    let project = with_body("It is $5/month, or $0.15 a day.\n\n```sql\nSELECT $1\n```");
    let said = ["claude", "claude,opencode"]
        .map(|hosts| project.run(&["validate", "--host", hosts]).stdout);
    insta::assert_snapshot!(said.concat());
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("substitution"));
}

#[test]
fn a_skill_that_takes_no_arguments_is_spared_on_a_first_run() {
    let project = first_run::plugin_with("It costs $1 per page.");
    first_run::assert_reported(&project, "substitution");
    project.edit(SKILL, "name:", "user-invocable: false\nname:");
    first_run::assert_pedantic(&project, "substitution");
}

#[test]
fn a_parameter_that_no_documented_call_reaches_is_pedantic() {
    let with = |field: &str, hint: &str| {
        let project = first_run::plugin_with(&format!("```sql\nSELECT 1 WHERE id = {field}\n```"));
        project.edit(SKILL, "name:", &format!("{hint}\nname:"));
        project
    };
    first_run::assert_reported(&with("$1", "argument-hint: <port> <day>"), "substitution");
    first_run::assert_pedantic(&with("$1", "argument-hint: <port>"), "substitution");
    first_run::assert_pedantic(&with("$0", "license: MIT"), "substitution");
    first_run::assert_pedantic(&with("$4", "argument-hint: a b c d e f"), "substitution");
}

#[test]
fn what_the_text_uses_as_an_argument_is_one_in_its_code_too() {
    let with = |text: &str| {
        let project = first_run::plugin_with(&format!("{text}\n\n```go\npackage $0\n```"));
        project.edit(SKILL, "name:", "argument-hint: <package>\nname:");
        project
    };
    first_run::assert_reported(&with("Add a package."), "substitution");
    assert_eq!(with("Add the package `$0`.").findings(&[]), [""; 0]);
    let awk = "Add `$0`.\n\n```sh\nawk '!seen[$0]++' list\n```";
    first_run::assert_reported(&with(awk), "substitution");
}

#[test]
fn a_page_that_counts_its_arguments_from_one_is_reported_for_claude_code() {
    for (hint, body, is_reported) in [
        ("<port> <day>", "Look up $1 on $2.", true),
        ("<port>", "- `$1`: the port", true),
        (
            "<port>",
            "You were given $ARGUMENTS.\nThe port is $1.",
            true,
        ),
        ("<port> <day>", "Look up $0 on $1.", false),
        (
            "<port> <day>",
            "Look up $ARGUMENTS[0].\nThe day is $1.",
            false,
        ),
        (
            "<port> <day>",
            "You were given $ARGUMENTS.\nThe day is $1.",
            false,
        ),
        (
            "<port> <day>\narguments: [port]",
            "Look up $port on $1.",
            false,
        ),
        (
            "<port>",
            "Commands take `$ARGUMENTS`, `$1` and `$2`.",
            false,
        ),
        (
            "<port>",
            "Give a command an `argument-hint`, and then use `$1`.",
            false,
        ),
        ("<port>", "Keep the cost under $1.", false),
        ("<port>", "Run `sed 's/(a)/$1/'`.", false),
    ] {
        let project = first_run::plugin_with("Read.");
        let page =
            format!("---\ndescription: Looks up a tide.\nargument-hint: {hint}\n---\n{body}\n");
        project
            .write("commands/tide.md", &page)
            .write(".opencode/commands/tide.md", &page);
        let findings = project.findings(&[]);
        assert_eq!(
            findings.len(),
            usize::from(is_reported),
            "{body}: {findings:?}"
        );
        assert!(
            findings
                .iter()
                .all(|found| found.starts_with("warning substitution commands/tide.md"))
        );
    }
}

#[test]
fn arguments_have_neither_braces_nor_fields() {
    for (keys, body, count) in [
        ("", "Run `git diff ${ARGUMENTS:-main}`.", 1),
        (
            "",
            "Set `ARGUMENTS=main`, and run `git diff ${ARGUMENTS}`.",
            0,
        ),
        ("", "Never write `${ARGUMENTS}`.", 0),
        ("", "`${ARGUMENTS}` does not work.", 0),
        ("arguments: [port]", "Look up $ARGUMENTS.port.", 1),
        ("arguments: [{name: port}]", "Look up $ARGUMENTS.port.", 1),
        ("arguments: [port]", "Read $ARGUMENTS.md.", 0),
    ] {
        let project = first_run::plugin_with("Read.");
        project.write(
            "commands/tide.md",
            format!("---\ndescription: Looks up a tide.\n{keys}\n---\n{body}\n"),
        );
        let expected = vec!["warning substitution commands/tide.md:5"; count];
        assert_eq!(project.findings(&[]), expected, "{body}");
    }
}

#[test]
fn a_range_up_to_thousands_is_a_price() {
    let project = first_run::plugin_with("Spend $0–$2K.");
    assert_eq!(project.findings(&[]).len(), 1);
    project.succeed("validate --fix");
    assert!(
        project
            .read(super::helpers::tides::TIDES)
            .contains("\\$0–$2K")
    );
}

#[test]
fn a_dollar_in_a_sentence_is_no_first_argument_on_a_page_about_money() {
    for (body, count) in [
        ("Allow a gap of $1.\n\nIt was $4,200, $310 or $25.", 0),
        ("Review the invoice $1.\n\nFlag one above $500.", 1),
        ("Ledger: $1\n\nIt was $4,200, $310 or $25.", 1),
        ("Open the ledger of $1.", 1),
        ("| Ledger | number $1 |", 1),
        ("Bind the values ($1, ?).", 0),
    ] {
        let project = first_run::plugin_with("Read.");
        project.write(
            "commands/tide.md",
            format!("---\ndescription: Adds up a ledger.\n---\n{body}\n"),
        );
        let expected = vec!["warning substitution commands/tide.md:4"; count];
        assert_eq!(project.findings(&[]), expected, "{body}");
    }
}

#[test]
fn a_script_that_lacks_its_fences_is_no_sign_of_counting() {
    for (line, expected) in [("#!/bin/sh\ncase $1 in", 0), ("Mode: $1", 1)] {
        let project = crate::support::Project::empty();
        project.write(
            ".claude/commands/a.md",
            format!("---\ndescription: d\n---\n{line}\n"),
        );
        assert_eq!(project.findings(&[]).len(), expected, "{line}");
    }
}

#[test]
fn the_price_that_is_shown_is_one_that_an_ordinary_call_replaces() {
    let project = first_run::plugin_with("A crate costs $5 a day.\n\nA box costs $1 a day.");
    assert_eq!(
        project.findings(&[]),
        ["warning substitution skills/tides/SKILL.md:8"]
    );
}
