use super::helpers::examples::wording_of_bad_example;
use crate::support::{PROMPT, Project, repository};

fn with_prompt(path: &str, keys: &str) -> Project {
    let project = Project::empty();
    project.write(path, format!("---\n{keys}\n---\n\nList the packets.\n"));
    project
}

/// An instructions file's findings are `agent-file`'s.
#[test]
fn the_files_that_the_real_editor_marks_are_those_with_a_finding() {
    let table = std::fs::read_to_string(repository().join("fixtures/hosts/editor.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table
        .lines()
        .filter(|row| !row.starts_with('#'))
        .map(|row| row.split('\t').collect())
        .collect();
    let project = Project::empty();
    for row in &rows {
        project.write(
            row[1],
            format!(
                "---\n{}\n---\n\nList the packets.\n",
                row[2].replace("\\n", "\n")
            ),
        );
    }
    let findings = project.findings(&[]);
    let mut wrong = Vec::new();
    for row in &rows {
        let count = findings
            .iter()
            .filter(|found| found.contains(row[1]))
            .count();
        if count != usize::from(row[0] != "none") {
            wrong.push((row, count));
        }
    }
    assert!(rows.len() > 30 && wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_prompt_on_offer_to_other_projects_may_name_their_agents() {
    assert_eq!(
        with_prompt("prompts/bake.prompt.md", "agent: baker").findings(&[]),
        [""; 0]
    );
    assert_eq!(
        with_prompt(".github/prompts/bake.prompt.md", "agent: Plan").findings(&[]),
        [""; 0]
    );
}

#[test]
fn a_skills_own_prompt_must_be_valid_yaml_and_gets_one_finding_for_a_fault() {
    for (keys, rule) in [
        ("argument-hint: a: b", "prompt-format"),
        ("argument-hint: [file]", "yaml-surprise"),
    ] {
        let project = Project::valid();
        project.edit(PROMPT, "agent: agent", &format!("agent: agent\n{keys}"));
        let findings = project.findings(&[]);
        assert!(
            findings.len() == 1 && findings[0].contains(rule),
            "{findings:?}"
        );
    }
}

#[test]
fn mode_becomes_agent_whatever_else_is_wrong_with_it() {
    const PATH: &str = ".github/prompts/bake.prompt.md";
    for keys in ["mode: ask\ntools: [search]", "mode: baker"] {
        let project = with_prompt(PATH, keys);
        assert_eq!(project.findings(&[]).len(), 2, "{keys}");
        project.succeed("validate --fix");
        assert!(project.read(PATH).starts_with("---\nagent: "), "{keys}");
    }
}

#[test]
fn wording() {
    let project = with_prompt(
        ".github/prompts/a.prompt.md",
        "description: ''\nargument-hint: [file]\nagent: ask\ntools: [search]",
    );
    project.write(
        ".github/prompts/b.prompt.md",
        "---\nmode: ask\nagent: cook\n---\nCook.\n",
    );
    project.write(
        ".github/prompts/c.prompt.md",
        "---\nagent: nobody\n---\nCook.\n",
    );
    project.write(
        ".github/agents/cook.agent.md",
        "---\nname: Head Cook\ndescription: Cooks.\n---\nCook.\n",
    );
    insta::assert_snapshot!(project.run(&["validate"]).stdout);
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("prompt-format"));
}
