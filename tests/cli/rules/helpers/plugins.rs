//! Small plugins and marketplaces, and what `validate` finds in them.

use serde_json::{Value, json};

use crate::support::Project;

pub const MANIFEST: &str = ".claude-plugin/plugin.json";
pub const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
pub const HOOKS: &str = "hooks/hooks.json";

pub fn page(name: &str) -> String {
    format!(
        "---\nname: {name}\ndescription: Sorts receipts by month. Use when asked to.\n---\n\nSort them.\n"
    )
}

pub fn standard() -> Project {
    let project = Project::empty();
    project.write("skillkit.toml", "profile = \"standard\"\n");
    project
}

/// A project that is one plugin, with the skill `sowing`.
pub fn garden() -> Project {
    let project = standard();
    project
        .write(MANIFEST, r#"{"name": "garden"}"#)
        .write("skills/sowing/SKILL.md", page("sowing"));
    project
}

/// The plugins `beds` and `pots`, each with a skill `review`. Only the marketplace makes `pots` one.
pub fn allotment() -> Project {
    let project = standard();
    let entries =
        ["beds", "pots"].map(|name| json!({ "name": name, "source": format!("./plugins/{name}") }));
    project.write(MARKETPLACE, marketplace(json!(entries)));
    project.write(
        "plugins/beds/.claude-plugin/plugin.json",
        r#"{"name": "beds", "version": "1.0.0"}"#,
    );
    project.write("plugins/beds/skills/review/SKILL.md", page("review"));
    project.write("plugins/pots/skills/review/SKILL.md", page("review"));
    project
}

pub fn marketplace(entries: Value) -> String {
    format!(
        "{:#}\n",
        json!({ "name": "allotment", "owner": { "name": "Growers" }, "plugins": entries })
    )
}

/// Asserts that there is one finding for each of `expected`, which is a part of "severity rule: message".
#[track_caller]
pub fn assert_finds(project: &Project, expected: &[&str]) {
    let report = project.run(&["validate", "--format", "json"]).json();
    let brief = |found: &Value| {
        ["severity", "rule", "message"].map(|key| found[key].as_str().unwrap().to_owned())
    };
    let found = report["findings"].as_array().unwrap().iter().map(brief);
    let found: Vec<String> = found
        .map(|[severity, rule, message]| format!("{severity} {rule}: {message}"))
        .collect();
    let is_met = found.len() == expected.len()
        && found
            .iter()
            .zip(expected)
            .all(|(found, part)| found.contains(part));
    assert!(is_met, "expected {expected:#?}, found {found:#?}");
}
