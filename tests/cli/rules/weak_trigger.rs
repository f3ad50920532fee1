use super::helpers::{
    advice::{assert_only, assert_quiet, facts, messages, plain},
    examples::wording_of_bad_example,
    hosts::skill,
};
use crate::support::{Project, README, SKILL};

#[test]
fn weak_phrases_are_found_under_the_catalog_profile_only() {
    let cases = [
        (
            "",
            "the only trigger phrase is the shortcut `/diff-summary`",
        ),
        ("- help\n", "`help` could be meant for any skill"),
        ("- fix it\n", "`fix it` could be meant for any skill"),
        (
            "- bake some bread\n",
            "`bake some bread` shares no word with the description",
        ),
    ];
    for (phrases, expected) in cases {
        let project = Project::valid();
        project.edit(
            README,
            "- summarise this diff\n- describe my change for review\n",
            phrases,
        );
        assert_only(&project, "weak-trigger", expected);
        assert_eq!(
            messages(&project, "weak-trigger", &["--profile", "standard"]),
            [""; 0]
        );
    }
}

#[test]
fn descriptions_without_an_occasion_make_one_finding() {
    let project = plain([
        ("notes", "Drafts release notes from the commit history."),
        ("logs", "Finds the first error in a long build log."),
        (
            "notas",
            "Genera las notas de la versión a partir de los commits.",
        ),
        (
            "sql",
            "Explains a slow query plan. Reach for it if a page times out.",
        ),
        ("manual", "Rotates the signing keys of a service."),
        ("typed", "Opens a ticket in the tracker."),
        ("exempt", "Draws a chart of weekly downloads."),
    ]);
    project.edit(
        "manual/SKILL.md",
        "name:",
        "disable-model-invocation: true\nname:",
    );
    project.edit("typed/SKILL.md", "name:", "argument-hint: <title>\nname:");
    project.append(
        "skillkit.toml",
        "[[overrides]]\npaths = [\"exempt\"]\nrules = { weak-trigger = \"off\" }\n",
    );
    assert_only(
        &project,
        "weak-trigger",
        "2 descriptions never say when to use the skill: `logs` and `notes`",
    );
}

#[test]
fn the_readme_of_a_skill_outside_the_convention_gets_no_advice() {
    let project = Project::valid();
    project.edit(README, "- summarise this diff", "- bake some bread");
    assert_only(&project, "weak-trigger", "shares no word");
    assert_quiet(
        project.edit(SKILL, "shortcut: /diff-summary\n", ""),
        "weak-trigger",
    );
}

#[test]
fn every_spelling_of_true_makes_a_skill_manual_only() {
    let advice = |value: &str| {
        let keys = format!("description: Seeds.\ndisable-model-invocation: {value}");
        let project = Project::empty();
        project.write("skills/seeds/SKILL.md", skill("seeds", &keys));
        let findings = project.findings_of("audit", &["--profile", "standard", "--host", "claude"]);
        findings.iter().any(|found| found.contains("weak-trigger"))
    };
    for value in ["true", "True", "yes", "on", "1", "\"true\""] {
        assert!(!advice(value), "{value}");
    }
    for value in ["false", "no", "0"] {
        assert!(advice(value), "{value}");
    }
}

#[test]
fn a_detailed_description_without_an_occasion_is_a_fact() {
    let project = plain([
        ("notes", "Drafts release notes from the commit history."),
        (
            "books",
            "Closes the month: reconciles the ledger with card payments, flags gaps and exports a report.",
        ),
    ]);
    assert_only(
        &project,
        "weak-trigger",
        "1 description never says when to use the skill: `notes`",
    );
    assert_eq!(
        facts(&project, "weak-trigger"),
        ["1 detailed description never says when to use the skill: `books`"]
    );
}

#[test]
fn a_description_that_a_build_fills_in_is_only_noted() {
    let project = plain([("kites", "{{summary}}")]);
    assert_quiet(&project, "weak-trigger");
    assert_eq!(facts(&project, "weak-trigger").len(), 1);
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("weak-trigger"));
}
