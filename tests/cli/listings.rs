//! What each host finds, and what it tells its model.

use serde_json::{Value, json};

use crate::support::{Project, SKILL, repository};

/// The hosts of the letters in `fixtures/hosts/listings.tsv`, each with the folder that it was asked about.
const ASKED: [(&str, &str); 5] = [
    ("claude", ".claude/skills"),
    ("codex", ".agents/skills"),
    ("copilot", ".github/skills"),
    ("gemini", ".agents/skills"),
    ("opencode", ".agents/skills"),
];

fn plain_project() -> Project {
    let project = Project::empty();
    project.write(
        "skillkit.toml",
        "profile = 'standard'\n[rules]\ntrigger-overlap = 'off'\n",
    );
    project
}

fn add_skill(project: &Project, folder: &str, description: &str) {
    let name = folder.rsplit('/').next().unwrap();
    project.write(
        &format!("{folder}/SKILL.md"),
        format!("---\nname: {name}\ndescription: {description}\n---\n\nList the packets.\n"),
    );
}

/// Each takes 1,000 characters in Copilot CLI, which has room for 15.
fn add_long_skills(project: &Project, home: &str, count: usize) {
    for number in 0..count {
        add_skill(project, &format!("{home}/s{number:02}"), &"x".repeat(903));
    }
}

fn skills(project: &Project, hosts: &str) -> Vec<Value> {
    let report = project
        .succeed(&format!("audit --format json --host {hosts}"))
        .json();
    report["skills"].as_array().unwrap().clone()
}

fn named<'a>(skills: &'a [Value], name: &str) -> &'a Value {
    skills.iter().find(|skill| skill["name"] == name).unwrap()
}

fn screen(project: &Project, hosts: &str) -> String {
    let screen = project.succeed(&format!("audit --host {hosts}")).stdout;
    screen.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The table's header explains its columns.
fn write_row(project: &Project, home: &str, row: &[&str]) {
    let (folder, keys, times) = (row[0], row[2], row[4].parse().unwrap());
    let mut frontmatter = format!("name: {}\n", if row[1] == "-" { folder } else { row[1] });
    if times > 0 {
        frontmatter += &format!("description: {}\n", json!(vec![row[3]; times].join(" ")));
    }
    if keys.starts_with("policy:") {
        project.write(&format!("{home}/{folder}/agents/openai.yaml"), keys);
    } else if keys != "-" {
        frontmatter += &format!("{keys}\n");
    }
    project.write(
        &format!("{home}/{folder}/SKILL.md"),
        format!("---\n{frontmatter}---\n\n# Steps\n\nList the packets.\n"),
    );
}

#[test]
fn listed_is_what_the_real_hosts_sent() {
    let table = std::fs::read_to_string(repository().join("fixtures/hosts/listings.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table
        .lines()
        .filter(|row| !row.starts_with('#'))
        .map(|row| row.split('\t').collect())
        .collect();
    for (size, column) in [(10, 5), (41, 6), (400, 7)] {
        for (letter, (host, home)) in ASKED.into_iter().enumerate() {
            let project = plain_project();
            for row in &rows[..size] {
                write_row(&project, home, row);
            }
            let skills = skills(&project, host);
            for row in &rows[..size] {
                let ours = named(&skills, row[0])["listed"][host].as_str().unwrap();
                assert_eq!(
                    &ours[..1],
                    &row[column][letter..=letter],
                    "{} among {size} in {host}",
                    row[0]
                );
            }
        }
    }
}

#[test]
fn a_host_reaches_its_own_folders_and_copies_in_them() {
    let project = plain_project();
    for folder in [
        ".claude/skills/seeds",
        ".claude/skills/deep/down",
        "skills/bulbs",
        "skills/weeds",
    ] {
        add_skill(&project, folder, "Sorts.");
    }
    project.succeed("install bulbs --host codex");
    let skills = skills(&project, "claude,codex,copilot");
    for (name, [claude, codex, copilot]) in [
        ("seeds", [true, false, true]),
        ("down", [false, false, true]),
        ("bulbs", [false, true, true]),
        ("weeds", [false, false, false]),
    ] {
        assert_eq!(
            named(&skills, name)["reach"],
            json!({"claude": claude, "codex": codex, "copilot": copilot}),
            "{name}"
        );
    }
    assert_eq!(
        named(&skills, "weeds")["listed"],
        json!({"claude": "described", "codex": "named", "copilot": "described"})
    );
}

#[cfg(unix)]
#[test]
fn a_host_reaches_through_links_and_out_of_their_loops() {
    let project = plain_project();
    add_skill(&project, "skills/seeds", "Sorts.");
    add_skill(&project, "skills/bulbs", "Plants.");
    project.symlink(".claude/skills/other-name", "../../skills/seeds");
    project
        .symlink(".agents/skills", "../skills")
        .symlink("skills/bulbs/again", "..");
    let skills = skills(&project, "claude,codex");
    let reach: Vec<&Value> = skills.iter().map(|skill| &skill["reach"]).collect();
    assert_eq!(reach.len(), 2, "{skills:?}");
    assert_eq!(
        reach.iter().filter(|reach| reach["claude"] == true).count(),
        1
    );
    assert!(reach.iter().all(|reach| reach["codex"] == true));
}

#[test]
fn a_plugin_is_in_reach_of_the_hosts_that_read_its_form_and_is_listed_alone() {
    let project = plain_project();
    for (plugin, form) in [("pots", ".claude-plugin"), ("beds", ".codex-plugin")] {
        project.write(
            &format!("{plugin}/{form}/plugin.json"),
            json!({"name": plugin}).to_string(),
        );
        add_long_skills(&project, &format!("{plugin}/skills"), 10);
    }
    for skill in skills(&project, "claude,codex,vscode,gemini") {
        let is_claudes = skill["plugin"] == "pots";
        assert_eq!(
            skill["reach"],
            json!({"claude": is_claudes, "codex": true, "vscode": is_claudes, "gemini": false})
        );
        assert_eq!(skill["listed"]["vscode"], "described");
    }
    assert!(
        project
            .succeed("audit --listing --host claude")
            .stdout
            .contains("\n- pots:s00: xxx")
    );
}

#[test]
fn a_plugin_is_in_reach_when_only_its_skills_folder_is_audited() {
    let project = Project::empty();
    project.write("pots/.claude-plugin/plugin.json", r#"{"name": "pots"}"#);
    add_skill(&project, "pots/skills/seeds", "Sorts seeds by month.");
    let report = project
        .succeed("audit pots/skills --host claude,gemini --format json")
        .json();
    assert_eq!(
        report["skills"][0]["reach"],
        json!({"claude": true, "gemini": false})
    );
}

#[test]
fn an_installed_skill_is_not_crowded_by_those_that_are_not() {
    let project = plain_project();
    add_long_skills(&project, "skills", 20);
    project.succeed("install s19 --host copilot");
    let skills = skills(&project, "copilot");
    let listed = |name| &named(&skills, name)["listed"]["copilot"];
    assert_eq!(
        [listed("s14"), listed("s15"), listed("s19")],
        ["described", "named", "described"]
    );
}

#[test]
fn the_listing_is_printed_as_the_model_gets_it_within_the_budget_that_is_set() {
    let project = plain_project();
    add_skill(&project, ".claude/skills/bulbs", "Plants <b> & waters.");
    add_skill(&project, ".claude/skills/seeds", &"Sorts. ".repeat(20));
    project.append(
        "skillkit.toml",
        "[listing-budgets]\nclaude = 6400\ncopilot = 200\n",
    );
    insta::assert_snapshot!(
        project
            .succeed("audit --listing --host copilot,claude,codex")
            .stdout
    );
}

#[test]
fn the_first_screen_counts_and_gives_the_command_for_the_worst() {
    let project = plain_project();
    add_long_skills(&project, "skills", 3);
    let said = screen(&project, "claude,codex");
    assert!(
        said.contains("Codex 0 of 3 (0) (3) (0) 2% of 21,760 (default model)"),
        "{said}"
    );
    assert!(said.contains("This catalog is not installed; the counts in brackets are for after `skillkit install --host claude,codex`"), "{said}");

    project.succeed("install --host claude");
    let said = screen(&project, "claude,codex");
    assert!(said.contains("Claude Code 3 of 3 3 0 0"), "{said}");
    assert!(
        said.contains("Codex does not find 3 skills; `skillkit install --host codex` mends that."),
        "{said}"
    );
    project.succeed("install --host codex");
    assert!(screen(&project, "claude,codex").contains("Codex 3 of 3 0 3 0"));

    let project = plain_project();
    add_long_skills(&project, ".github/skills", 20);
    let said = screen(&project, "copilot");
    assert!(
        said.contains("Copilot CLI 20 of 20 15 5 0 134% of 15,000"),
        "{said}"
    );
    assert!(
        said.contains("For lack of room, Copilot CLI only names 5 skills."),
        "{said}"
    );
}

#[test]
fn a_shortcut_that_is_not_the_name_is_said_to_need_a_prompt_file() {
    let project = Project::valid();
    assert!(!screen(&project, "copilot").contains("`/diff-summary` works only"));
    project.edit(SKILL, "shortcut: /diff-summary", "shortcut: /summary");
    let said = screen(&project, "copilot");
    assert!(
        said.contains("`/summary`") && said.contains("only through a prompt file"),
        "{said}"
    );
}

#[test]
fn codex_is_not_told_to_shorten_what_it_does_not_send() {
    let project = plain_project();
    add_long_skills(&project, ".agents/skills", 3);
    assert!(!screen(&project, "codex").contains("context-cost"));
    project.append("skillkit.toml", "[listing-budgets]\ncodex = 240\n");
    let said = screen(&project, "codex");
    assert!(
        said.contains("so it leaves out 2 skills") && !said.contains("shortening"),
        "{said}"
    );
}

#[test]
fn a_skill_whose_yaml_the_host_mends_keeps_its_other_keys() {
    let project = plain_project();
    add_skill(
        &project,
        ".claude/skills/seeds",
        "Use when: sowing.\ndisable-model-invocation: true",
    );
    add_skill(
        &project,
        ".claude/skills/bulbs",
        "Use when: planting.\nwhen_to_use: In autumn.",
    );
    let listing = project.succeed("audit --listing --host claude").stdout;
    assert!(
        listing.ends_with("\n- bulbs: Use when: planting. - In autumn.\n"),
        "{listing}"
    );
}
