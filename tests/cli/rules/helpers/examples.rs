//! Runs the `Bad` and `Good` examples of a rule's manual.

use serde_json::Value;

use super::wording::wording_in;
use crate::support::{PROMPT, Project, README, SKILL};

const COPY: &str = ".claude/skills/flaky-tests/SKILL.md";

/// What the rule called `name` says about the `Bad` example of its manual, for a snapshot.
pub fn wording_of_bad_example(name: &str) -> String {
    let project = Project::valid();
    let listing = project.run(&["rules", "--format", "json"]).json();
    let rules = listing["rules"].as_array().unwrap();
    let rule = rules.iter().find(|rule| rule["name"] == name).expect(name);
    let example = Example::parse(rule["manual"].as_str().unwrap());
    example.apply_good(&project);
    example.turn_bad(&project);
    let (command, flags) = command_for(rule);
    let report = project
        .run(&[&[command, "--format", "json"], flags].concat())
        .json();
    let said = wording_in(&report, rule["rule"].as_str().unwrap());
    assert!(!said.is_empty(), "{name} passes its bad example");
    said
}

/// The command and flags that run the examples of `rule`, an entry of `skillkit rules --format json`.
pub fn command_for(rule: &Value) -> (&'static str, &'static [&'static str]) {
    let command = if rule["severity"] == "advice" {
        "audit"
    } else {
        "validate"
    };
    let manual = rule["manual"].as_str().unwrap();
    if manual.contains("`claude` among the hosts") {
        (command, &["--host", "claude"])
    } else {
        (command, &[])
    }
}

/// A manual's two snippets, which are worked into the `valid` fixture.
pub struct Example {
    /// `None` when the snippets are lists of files or of commits.
    file: Option<String>,
    is_history: bool,
    is_yaml: bool,
    bad: String,
    good: String,
}

impl Example {
    pub fn parse(manual: &str) -> Self {
        let (place, snippets) = manual
            .split_once("\nBad, ")
            .unwrap()
            .1
            .split_once(":\n")
            .unwrap();
        let (bad, good) = snippets.split_once("\nGood:\n").unwrap();
        let unfenced = |snippet: &str| {
            let text = snippet
                .split_once('\n')
                .unwrap()
                .1
                .rsplit_once("```")
                .unwrap()
                .0;
            text.replace("<U+202E>", "\u{202E}").replace(
                "<1,200 lines of them>\n",
                &"- E1: try again\n".repeat(1_200),
            )
        };
        let file = match place {
            "in `SKILL.md`" => Some(SKILL),
            "in `README.md`" => Some(README),
            "in the prompt file" => Some(PROMPT),
            "in the root README" => Some("README.md"),
            "in a copy of the skill" => Some(COPY),
            "as files" | "as commits" => None,
            other => Some(
                other
                    .strip_prefix("in `")
                    .and_then(|path| path.strip_suffix('`'))
                    .expect(other),
            ),
        };
        Self {
            file: file.map(str::to_owned),
            is_history: place == "as commits",
            is_yaml: bad.starts_with("```yaml"),
            bad: unfenced(bad),
            good: unfenced(good),
        }
    }

    /// Puts the good snippet in place of the key or section of the same name, or adds it.
    pub fn apply_good(&self, project: &Project) {
        if self.is_history {
            return commit_each(project, &self.good);
        }
        let Some(file) = &self.file else {
            for path in self
                .good
                .lines()
                .filter(|path| !project.path(path).exists())
            {
                project.write(path, "Text.\n");
            }
            return;
        };
        if file == COPY {
            for name in ["SKILL.md", "README.md"] {
                project.write(
                    &COPY.replace("SKILL.md", name),
                    project.read(&format!("skills/testing/flaky-tests/{name}")),
                );
            }
            return;
        }
        if !project.path(file).exists() {
            project.write(file, &self.good);
            return;
        }
        let is_bundled =
            |word: &&str| word.starts_with("scripts/") || word.starts_with("references/");
        for named in self.good.split([' ', '`']).filter(is_bundled) {
            project.write(
                &SKILL.replace("SKILL.md", named.trim_end().trim_end_matches('.')),
                "Text.\n",
            );
        }
        let text = project.read(file);
        let (start, end) = if self.is_yaml {
            let key = self
                .good
                .lines()
                .find(|line| !line.starts_with('#'))
                .unwrap()
                .split(':')
                .next()
                .unwrap();
            let line = text.find(&format!("\n{key}:")).map(|at| at + 1);
            line.map_or((4, 4), |start| {
                (start, start + text[start..].find('\n').unwrap() + 1)
            })
        } else {
            let start = text
                .find(&format!("{}\n", self.good.lines().next().unwrap()))
                .unwrap_or(text.len());
            (
                start,
                text[start..]
                    .find("\n## ")
                    .map_or(text.len(), |at| start + at),
            )
        };
        project.write(
            file,
            format!("{}{}{}", &text[..start], self.good, &text[end..]),
        );
    }

    pub fn turn_bad(&self, project: &Project) {
        if self.is_history {
            return commit_each(project, &self.bad);
        }
        if let Some(file) = &self.file {
            project.edit(file, &self.good, &self.bad);
            return;
        }
        for path in self
            .good
            .lines()
            .filter(|path| !self.bad.lines().any(|kept| kept == *path))
        {
            project.remove(path);
        }
        for path in self.bad.lines().filter(|path| !project.path(path).exists()) {
            if path.ends_with('/') {
                std::fs::create_dir_all(project.path(path)).unwrap();
            } else {
                project.write(path, "Text.\n");
            }
        }
    }
}

/// Makes a commit for each line, which changes the skill's files that the line names.
fn commit_each(project: &Project, commits: &str) {
    for names in commits.lines() {
        for name in names.split(' ') {
            project.append(&SKILL.replace("SKILL.md", name), "\n## More\n\nText.\n");
        }
        project.commit();
    }
}
