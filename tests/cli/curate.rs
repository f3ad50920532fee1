//! `skillkit curate`: the overlay, the summary, and the home folder.

mod ranks;

use assert_cmd::Command;
use serde_json::Value;

use crate::support::Project;

fn web_app() -> Project {
    let project = Project::empty();
    project.write(
        "package.json",
        r#"{"dependencies": {"react": "19"}, "devDependencies": {"typescript": "5"}}"#,
    );
    project.write(
        "skills/hook-review/SKILL.md",
        "---\nname: hook-review\ndescription: Reviews React hooks.\n---\n",
    );
    project.write(
        ".claude/agents/etl-builder.md",
        "---\ndescription: Writes Airflow DAGs.\n---\n",
    );
    project.write(".claude/commands/standup.md", "Sums up yesterday.\n");
    project.write(
        "stories/login.md",
        "---\nsuggested_agents:\n  - threat-modeller\n---\n",
    );
    project
}

#[test]
fn the_summary_lists_each_rank_and_the_gaps() {
    let run = web_app().run(&["curate"]);
    assert_eq!((run.code, &*run.stderr), (0, ""));
    insta::assert_snapshot!(run.stdout.split("Overlay written to 97-AI-Reference/curate-toolkit-").next().unwrap(), @r"
    Project: web-app (TypeScript, React)
    Inventory: Skills 1, Agents 1, Commands 1, Plugins 0; 4 items ranked

    HIGH: 1
      hook-review      skill    for React, which this project uses (package.json)

    MED: 1
      standup          command  could not tell from its name and description

    LOW: 1
      etl-builder      agent    for data pipeline work (Airflow), and this project's type may be web-app

    Gaps (not installed): 1
      threat-modeller  agent    named in stories/login.md:3

    PROJECT-CONTEXT.md filled: no. PROJECT-CONTEXT.md is missing, so the type and stack are inferred from the workspace.
    ");
}

#[test]
fn the_overlay_holds_the_same_records_as_the_json_whatever_the_names() {
    let project = web_app();
    project.write(
        "skills/odd/SKILL.md",
        "---\nname: \"a\\n- id: \\\"b\\\" <script>\"\n---\n",
    );
    project.write("skills/true/SKILL.md", "Says yes.");
    let json = project.run(&["curate", "--format", "json"]).json();
    let overlay = project.read(json["overlay"].as_str().unwrap());
    let (frontmatter, body) = overlay[4..].split_once("\n---\n").unwrap();
    let frontmatter: Value = serde_yaml::from_str(frontmatter).unwrap();
    assert_eq!(
        [
            &frontmatter["schema"],
            &frontmatter["generated_by"],
            &frontmatter["project_type"]
        ],
        ["v1", "curate-toolkit", "web-app"]
    );
    let records: Vec<&str> = body
        .lines()
        .filter(|line| line.starts_with("- id: ") || line.starts_with("  "))
        .collect();
    let mut items = json["items"].clone();
    for item in items.as_array_mut().unwrap() {
        item.as_object_mut()
            .unwrap()
            .retain(|key, _| !["referenced_in", "path", "description"].contains(&key.as_str()));
    }
    assert_eq!(
        serde_yaml::from_str::<Value>(&records.join("\n")).unwrap(),
        items
    );
    assert!(
        records.len() == 6 * 5 && !body.contains(['<', '\\']),
        "{body}"
    );
}

#[test]
fn each_item_has_its_path_and_description_though_git_ignores_it() {
    let project = web_app();
    project.write(".gitignore", ".claude/commands/\netl-builder.md\nmine/\n");
    project.write(
        ".claude/skills/mine/SKILL.md",
        b"---\ndescription: Orders a caf\xE9.\n---\n",
    );
    project
        .write(".claude/skills/clone/SKILL.md", "Is cloned.")
        .write(".claude/skills/clone/.git/HEAD", "");
    let json = project.run(&["curate", "--format", "json"]).json();
    let found: Vec<String> = json["items"]
        .as_array()
        .unwrap()
        .iter()
        .map(|item| format!("{} {}", item["path"], item["description"]))
        .collect();
    insta::assert_snapshot!(found.join("\n"), @r#"
    "skills/hook-review/SKILL.md" "Reviews React hooks."
    ".claude/skills/clone/SKILL.md" "Is cloned."
    ".claude/skills/mine/SKILL.md" "Orders a caf�."
    ".claude/agents/etl-builder.md" "Writes Airflow DAGs."
    null null
    ".claude/commands/standup.md" "Sums up yesterday."
    "#);
}

#[test]
fn a_second_run_keeps_the_first_and_warns_of_it() {
    let project = web_app();
    let before = project.files();
    assert!(
        project
            .run(&["curate", "--diff"])
            .stdout
            .contains("+- id: standup")
    );
    assert_eq!(project.files(), before);

    let first = project.run(&["curate", "--format", "json"]).json();
    let second = project.run(&["curate"]);
    assert!(
        second.stderr.contains("prefers an older overlay")
            && second.stderr.contains(first["overlay"].as_str().unwrap()),
        "{second:?}"
    );
    assert!(second.stdout.contains("Previous run: 2"), "{second:?}");
    assert_eq!(project.files().len(), before.len() + 2);
}

#[test]
fn the_home_folder_counts_only_with_user() {
    let (project, home) = (Project::empty(), Project::empty());
    home.write(".claude/skills/notes/SKILL.md", "Takes notes.")
        .write("cache/kit/plugin.json", r#"{"name": "kit"}"#);
    home.write("cache/kit/commands/ship.md", "Ships.");
    home.write(
        ".claude/plugins/installed_plugins.json",
        serde_json::json!({"plugins": {"kit@market": [{"installPath": home.path("cache/kit")}]}})
            .to_string(),
    );
    let ids = |arguments: &[&str]| -> Vec<Value> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_skillkit"));
        command
            .current_dir(project.path(""))
            .envs(["HOME", "USERPROFILE"].map(|key| (key, home.path(""))));
        let json: Value = serde_json::from_slice(
            &command
                .args(["curate", "--format", "json"])
                .args(arguments)
                .output()
                .unwrap()
                .stdout,
        )
        .unwrap();
        json["items"]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item["id"].clone())
            .collect()
    };
    assert_eq!(ids(&[]), [""; 0]);
    assert_eq!(ids(&["--user"]), ["notes", "ship", "kit"]);
}
