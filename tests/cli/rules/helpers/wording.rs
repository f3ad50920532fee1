//! What a rule says, in the form that its snapshots keep.

use serde_json::Value;

use crate::support::Project;

/// The [`wording`] of `rule` in a project that has only `files`.
pub fn wording_for(rule: &str, files: &[(&str, &str)]) -> String {
    let project = Project::empty();
    project.write("skillkit.toml", "profile = \"standard\"\n");
    for (path, text) in files {
        project.write(path, text);
    }
    wording(&project, rule)
}

/// Each finding of `rule` with its place, its message and its help, for a snapshot.
pub fn wording(project: &Project, rule: &str) -> String {
    wording_in(&project.run(&["validate", "--format", "json"]).json(), rule)
}

/// Like [`wording`], for a JSON report of `validate` or `audit`.
pub fn wording_in(report: &Value, rule: &str) -> String {
    let mut said = String::new();
    for finding in report["findings"].as_array().unwrap() {
        let text = |key: &str| finding[key].as_str().unwrap();
        if text("rule") == rule {
            let (path, line) = (text("path"), &finding["line"]);
            said += &format!(
                "{path}:{line}: {}\n  help: {}\n",
                text("message"),
                text("help")
            );
        }
    }
    said
}
