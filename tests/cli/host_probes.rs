//! The verdicts that real hosts gave on `fixtures/hosts/probes.tsv`. Some probes need symlinks, or names that Windows lacks.

use serde_json::Value;

use crate::support::{Project, repository};

/// The hosts of the table's columns: each one's flag, its title, and a folder that it reads.
const ASKED: [(&str, &str, &str); 5] = [
    ("claude", "Claude Code", ".claude/skills"),
    ("codex", "Codex", ".agents/skills"),
    ("copilot", "Copilot CLI", ".claude/skills"),
    ("gemini", "Gemini CLI", ".agents/skills"),
    ("opencode", "OpenCode", ".agents/skills"),
];

/// A row of `fixtures/hosts/probes.tsv`, whose header explains the notation.
struct Probe<'a> {
    folder: &'a str,
    form: &'a str,
    verdicts: &'a [&'a str],
    notation: &'a str,
}

impl Probe<'_> {
    fn contents(&self) -> Vec<u8> {
        let mut text = self.notation.to_owned();
        for (shorthand, meaning) in [
            ("%head%", r"---\nname: %name%\n"),
            ("%description%", r"description: %text%\n"),
            ("%text%", "Sorts seed packets by sowing month."),
            ("%end%", r"---\n\n# Steps\n\nList the packets.\n"),
            ("%name%", self.folder.rsplit('/').next().unwrap()),
        ] {
            text = text.replace(shorthand, meaning);
        }
        let repeated =
            |(index, piece): (usize, &str)| match piece.rsplit_once('*').filter(|_| index % 2 == 1)
            {
                Some((unit, times)) => unescaped(unit).repeat(times.parse().unwrap()),
                None => unescaped(piece),
            };
        let bytes = text
            .split('%')
            .enumerate()
            .map(repeated)
            .collect::<Vec<_>>()
            .concat();
        let text = || std::str::from_utf8(&bytes).unwrap();
        match self.form {
            "utf-16le" => text().encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "utf-16be" => text().encode_utf16().flat_map(u16::to_be_bytes).collect(),
            "utf-32le" => text()
                .chars()
                .map(u32::from)
                .flat_map(u32::to_le_bytes)
                .collect(),
            "utf-32be" => text()
                .chars()
                .map(u32::from)
                .flat_map(u32::to_be_bytes)
                .collect(),
            _ => bytes,
        }
    }

    fn write(&self, project: &Project, home: &str) {
        let (folder, elsewhere) = (
            format!("project/{home}/{}", self.folder),
            format!("elsewhere/{}", self.folder),
        );
        let real = if self.form.starts_with("linked-") {
            &elsewhere
        } else {
            &folder
        };
        let file = if self.form.eq_ignore_ascii_case("SKILL.md") {
            self.form
        } else {
            "SKILL.md"
        };
        project.write(&format!("{real}/{file}"), self.contents());
        match self.form {
            "linked-file" => {
                project.symlink(&format!("{folder}/{file}"), project.path(real).join(file))
            }
            "linked-folder" => project.symlink(&folder, project.path(real)),
            _ => project,
        };
    }
}

fn unescaped(text: &str) -> Vec<u8> {
    let mut rest = text.bytes();
    let next = || {
        Some(match rest.next()? {
            b'\\' => match rest.next()? {
                b'n' => b'\n',
                b'r' => b'\r',
                b't' => b'\t',
                b'x' => u8::from_str_radix(
                    std::str::from_utf8(&[rest.next()?, rest.next()?]).unwrap(),
                    16,
                )
                .unwrap(),
                other => other,
            },
            other => other,
        })
    };
    std::iter::from_fn(next).collect()
}

/// What the messages say that the host `title` does: `dropped`, `misread`, or `loads` if none names it.
fn claimed(messages: &[&str], title: &str) -> &'static str {
    let clauses = messages
        .iter()
        .filter_map(|message| message.rsplit_once(", so "))
        .flat_map(|(_, so)| so.split(", and "));
    let naming: Vec<&str> = clauses
        .filter(|clause| {
            clause.contains(title) && (clause.contains(" drop") || clause.contains(" misread"))
        })
        .collect();
    match naming
        .iter()
        .filter(|clause| clause.contains(" drop"))
        .count()
    {
        _ if naming.is_empty() => "loads",
        0 => "misread",
        drops if drops == naming.len() => "dropped",
        _ => "both",
    }
}

#[test]
fn verdicts_and_findings_say_what_the_real_hosts_did() {
    let table = std::fs::read_to_string(repository().join("fixtures/hosts/probes.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table
        .lines()
        .filter(|row| !row.starts_with('#'))
        .map(|row| row.split('\t').collect())
        .collect();
    let probes: Vec<Probe<'_>> = rows
        .iter()
        .map(|row| Probe {
            folder: row[0],
            form: row[1],
            verdicts: &row[2..7],
            notation: row[7],
        })
        .collect();
    let mut wrong = Vec::new();
    for home in [".claude/skills", ".agents/skills"] {
        let project = Project::empty();
        probes.iter().for_each(|probe| probe.write(&project, home));
        let hosts = ASKED
            .iter()
            .enumerate()
            .filter(|(_, (.., folder))| *folder == home);
        let names: Vec<&str> = hosts.clone().map(|(_, (host, ..))| *host).collect();
        // The probes all have one description, and comparing each with each takes long.
        let settings =
            format!("profile = 'standard'\nhosts = {names:?}\n[rules]\ntrigger-overlap = 'off'\n");
        let report = project
            .write("project/skillkit.toml", settings)
            .run_in("project", &["audit", "--format", "json"])
            .json();
        for probe in &probes {
            let folder = format!("{home}/{}", probe.folder);
            let skill = report["skills"]
                .as_array()
                .unwrap()
                .iter()
                .find(|skill| skill["path"] == folder);
            let is_about_it = |found: &&Value| {
                found["path"]
                    .as_str()
                    .unwrap()
                    .rsplit_once('/')
                    .is_some_and(|(own, _)| own == folder)
            };
            let findings = report["findings"]
                .as_array()
                .unwrap()
                .iter()
                .filter(is_about_it);
            let messages: Vec<&str> = findings
                .map(|found| found["message"].as_str().unwrap())
                .collect();
            for (column, (host, title, _)) in hosts
                .clone()
                .filter(|(column, _)| probe.verdicts[*column] != "-")
            {
                let ours = skill
                    .and_then(|skill| skill["hosts"][host].as_str())
                    .unwrap_or("not found");
                let (theirs, said) = (probe.verdicts[column], claimed(&messages, title));
                if ours != theirs || said != theirs {
                    wrong.push(format!(
                        "{} in {host}: {theirs}, but the verdict is {ours} and findings say {said}",
                        probe.folder
                    ));
                }
            }
        }
    }
    assert!(
        probes.len() > 600 && wrong.is_empty(),
        "{}",
        wrong.join("\n")
    );
}
