//! Plain skills, and what `validate` says about them for the chosen hosts.

use serde_json::Value;

use crate::support::Project;

pub fn skill(name: &str, keys: &str) -> String {
    format!("---\nname: {name}\n{keys}\n---\n\nList the packets.\n")
}

pub fn plain(name: &str) -> String {
    skill(name, "description: Sorts seeds by month.")
}

/// Each of `validate`'s findings for `hosts`, as "rule line: message".
pub fn said(project: &Project, hosts: &[&str]) -> Vec<String> {
    let mut arguments = vec!["validate", "--profile", "standard", "--format", "json"];
    arguments.extend(hosts.iter().flat_map(|host| ["--host", host]));
    let report = project.run(&arguments).json();
    let brief = |found: &Value| {
        format!(
            "{} {}: {}",
            found["rule"].as_str().unwrap(),
            found["line"],
            found["message"].as_str().unwrap()
        )
    };
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(brief)
        .collect()
}
