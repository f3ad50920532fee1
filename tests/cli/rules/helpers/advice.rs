//! Small catalogs for the advice rules, and what `audit` says about them.

use crate::support::Project;

/// The message of each finding of `rule`.
pub fn messages(project: &Project, rule: &str, arguments: &[&str]) -> Vec<String> {
    let json = project
        .run(&[&["audit", "--format", "json"], arguments].concat())
        .json();
    let of_rule = json["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["rule"] == rule);
    of_rule
        .map(|finding| finding["message"].as_str().unwrap().to_owned())
        .collect()
}

#[track_caller]
pub fn assert_only(project: &Project, rule: &str, words: &str) {
    let found = messages(project, rule, &[]);
    assert!(
        found.len() == 1 && found[0].contains(words),
        "expected {words:?}: {found:?}"
    );
}

#[track_caller]
pub fn assert_quiet(project: &Project, rule: &str) {
    assert_eq!(messages(project, rule, &[]), [""; 0]);
}

/// Plain skills, each a name and a description.
pub fn plain<S: AsRef<str>>(skills: impl IntoIterator<Item = (S, S)>) -> Project {
    let project = Project::empty();
    project.write("skillkit.toml", "profile = \"standard\"\n");
    for (name, description) in skills {
        let (name, description) = (name.as_ref(), description.as_ref());
        project.write(
            &format!("{name}/SKILL.md"),
            format!("---\nname: {name}\ndescription: >-\n  {description}\n---\n"),
        );
    }
    project
}

/// Asserts that `rule` reports each of the `bad` bodies once, and none of the `good`.
#[track_caller]
pub fn assert_tells_apart(rule: &str, bad: &[&str], good: &[&str]) {
    let (project, bodies) = (plain::<&str>([]), [bad, good].concat());
    for (at, body) in bodies.iter().enumerate() {
        project.write(
            &format!("{at:03}/SKILL.md"),
            format!("---\nname: x\n---\n\n{body}\n"),
        );
    }
    let findings = project.findings_of("audit", &[]);
    let paths = findings
        .iter()
        .filter_map(|finding| finding.strip_prefix(&format!("advice {rule} ")));
    assert_eq!(
        paths
            .map(|path| bodies[path[..3].parse::<usize>().unwrap()])
            .collect::<Vec<_>>(),
        bad
    );
}

/// The message of each fact that `rule` notes.
pub fn facts(project: &Project, rule: &str) -> Vec<String> {
    let json = project.run(&["audit", "--format", "json"]).json();
    let of_rule = json["facts"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|fact| fact["rule"] == rule);
    of_rule
        .map(|fact| fact["message"].as_str().unwrap().to_owned())
        .collect()
}
