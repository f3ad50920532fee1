use super::helpers::{
    advice::{assert_only, assert_quiet, facts, messages, plain},
    examples::wording_of_bad_example,
    plugins::{allotment, page},
};
use crate::support::{Project, SKILL};

#[test]
fn a_listing_over_budget_names_the_host_and_the_costliest_skills() {
    let project = Project::valid();
    project.write("skillkit.toml", "[listing-budgets]\nvscode = 400\n");
    assert_only(
        &project,
        "context-cost",
        "in VS Code, whose budget is 400, so it only names 1 skill; the costliest: `diff-summary` (",
    );
    project.edit(SKILL, "tier:", "disable-model-invocation: true\ntier:");
    assert_quiet(&project, "context-cost");
}

#[test]
fn a_body_is_advice_from_twice_the_limit_and_a_fact_before() {
    let project = plain([("kites", "Flies kites. Use when it is windy.")]);
    project.append("kites/SKILL.md", &"x\n".repeat(700));
    assert_quiet(&project, "context-cost");
    assert_eq!(
        facts(&project, "context-cost"),
        ["SKILL.md has 705 lines; the advised limit is 500"]
    );
    for format in ["human", "markdown", "html"] {
        assert!(
            project
                .run(&["audit", "--format", format])
                .stdout
                .contains("Also noted"),
            "{format}"
        );
    }
    project.append("kites/SKILL.md", &"x\n".repeat(300));
    assert_only(&project, "context-cost", "1,005 lines");
}

#[test]
fn among_many_long_skills_only_the_largest_get_advice() {
    let project = plain((0..8).map(|at| {
        (
            format!("s{at}"),
            format!("Sorts cargo{at}. Use when port{at} asks."),
        )
    }));
    for at in 0..8 {
        project.append(&format!("s{at}/SKILL.md"), &"x\n".repeat(1_100 + 100 * at));
    }
    let advised = messages(&project, "context-cost", &[]);
    assert!(
        advised.len() == 5 && advised[0].contains("1,405 lines"),
        "{advised:?}"
    );
    assert_eq!(facts(&project, "context-cost").len(), 3);
}

#[test]
fn a_listing_budget_is_for_one_plugin() {
    let project = allotment();
    let is_over = |project: &Project| {
        project
            .findings_of("audit", &[])
            .iter()
            .any(|found| found.contains("context-cost"))
    };
    project.append(
        "skillkit.toml",
        "hosts = [\"copilot\"]\nlisting-budgets = { copilot = 200 }\n",
    );
    assert!(!is_over(&project));
    project.write("plugins/pots/skills/second/SKILL.md", page("second"));
    assert!(is_over(&project));
    assert_eq!(
        project.run(&["audit", "--format", "json"]).json()["listings"][0]["plugin"],
        "pots"
    );
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("context-cost"));
}
