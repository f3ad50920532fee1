//! Baselines and suppression comments as each release stored them.
//!
//! `fixtures/released-*/faults.json` and `silenced.json` list variations on the one skill of 0.1's project. A variation
//! is a list of [file, old, new]. With a null `old`, `new` is the whole file, and a null `new` deletes it. Each release
//! wrote its baseline for its own faults and the earlier ones, and found nothing in the silenced skills.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::Project;

const ORIGINAL: &str = "flaky-tests";

/// The file, the old text and the new text.
type Edit = (String, Option<String>, Option<String>);

fn project_with(list: &str, releases: &[&str]) -> Project {
    let project = Project::fixture("released-0.1/project");
    project.write("README.md", "# No index\n");
    for release in releases {
        let text = Project::fixture(release).read(list);
        let variations: BTreeMap<String, Vec<Edit>> = serde_json::from_str(&text).unwrap();
        for (folder, edits) in variations {
            add_variation(&project, &folder, &edits);
        }
    }
    project
}

fn add_variation(project: &Project, folder: &str, edits: &[Edit]) {
    let name = folder.rsplit('/').next().unwrap();
    for file in ["SKILL.md", "README.md", "prompt"] {
        let path = |folder: &str, name: &str| match file {
            "prompt" => format!(".github/prompts/{name}.prompt.md"),
            _ => format!("skills/testing/{folder}/{file}"),
        };
        let mut text = Some(
            project
                .read(&path(ORIGINAL, ORIGINAL))
                .replace(ORIGINAL, "NAME"),
        );
        for (_, old, new) in edits.iter().filter(|(edited, ..)| edited == file) {
            text = match (text, old, new) {
                (Some(text), Some(old), Some(new)) => Some(text.replace(old, new)),
                _ => new.clone(),
            };
        }
        let Some(text) = text else { continue };
        let text = text
            .replace("/NAME/", &format!("/{folder}/"))
            .replace("NAME", name)
            // These are too long to keep in the fixture, or likely to alarm a scanner of secrets.
            .replace("PADDING", &"More words. ".repeat(90))
            .replace(
                "TOKEN",
                concat!("ghp_", "k3Xq9ZpL2mV7bN4cR8tY1wE6uJ5hG0dSfA2o"),
            );
        project.write(&path(folder, name), text);
    }
}

/// How many findings, or accepted findings, each file has of each rule.
fn tally(entries: &Value) -> BTreeMap<(String, String), u64> {
    let mut counts = BTreeMap::new();
    for entry in entries.as_array().unwrap() {
        let text = |key: &str| entry[key].as_str().unwrap().to_owned();
        *counts.entry((text("path"), text("rule"))).or_default() +=
            entry["count"].as_u64().unwrap_or(1);
    }
    counts
}

fn assert_still_accepted(project: &Project, baseline: &str) {
    project.write("baseline.json", baseline);
    let findings = |arguments: &[&str]| {
        project
            .run(&[&["validate", "--format", "json"], arguments].concat())
            .json()["findings"]
            .take()
    };
    let (all, left) = (
        tally(&findings(&[])),
        findings(&["--baseline", "baseline.json"]),
    );
    let accepted = tally(&serde_json::from_str::<Value>(baseline).unwrap()["accepted"]);

    for (key, left) in tally(&left) {
        let count = accepted.get(&key).copied().unwrap_or_default();
        assert_eq!(
            left + count,
            all[&key],
            "{key:?} is not accepted {count} times"
        );
    }
    for found in left.as_array().unwrap() {
        assert!(
            found["severity"] != "error" || found["skill"].is_null(),
            "a skill fails: {found}"
        );
    }
    for (_, rule) in accepted.keys() {
        assert!(
            all.keys().any(|(_, found)| found == rule),
            "`{rule}` does not find its fault"
        );
    }
}

#[test]
fn the_baseline_of_0_1_accepts_what_it_did() {
    let baseline = Project::fixture("released-0.1/recorded/project").read("baseline.json");
    assert_still_accepted(&project_with("faults.json", &["released-0.1"]), &baseline);
}

#[test]
fn the_baseline_of_0_2_accepts_what_it_did() {
    let project = project_with("faults.json", &["released-0.1", "released-0.2"]);
    for (path, bytes) in Project::fixture("released-0.2/plugins").files() {
        project.write(&path, bytes);
    }
    assert_still_accepted(
        &project,
        &Project::fixture("released-0.2").read("baseline.json"),
    );
}

#[test]
fn comments_and_settings_silence_what_they_did() {
    let project = project_with("silenced.json", &["released-0.1", "released-0.2"]);
    // Claude Code runs that skill's command without asking, so what its comment silenced was a false alarm.
    let needless = "warning unused-suppression skills/testing/bang/SKILL.md:20";
    assert_eq!(project.findings(&[]), [needless]);
    let summary = project.run(&["validate", "--format", "json"]).json()["summary"].take();
    assert!(summary["suppressed"].as_u64() >= Some(20), "{summary}");
}
