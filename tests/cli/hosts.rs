//! What hosts do with a skill: the verdicts that real ones gave, and the findings and grids that tell of them.

use serde_json::{Value, json};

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
        let repeated = |(index, piece): (usize, &str)| match piece.rsplit_once('*').filter(|_| index % 2 == 1) {
            Some((unit, times)) => unescaped(unit).repeat(times.parse().unwrap()),
            None => unescaped(piece),
        };
        let bytes = text.split('%').enumerate().map(repeated).collect::<Vec<_>>().concat();
        let text = || std::str::from_utf8(&bytes).unwrap();
        match self.form {
            "utf-16le" => text().encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "utf-16be" => text().encode_utf16().flat_map(u16::to_be_bytes).collect(),
            "utf-32le" => text().chars().map(u32::from).flat_map(u32::to_le_bytes).collect(),
            "utf-32be" => text().chars().map(u32::from).flat_map(u32::to_be_bytes).collect(),
            _ => bytes,
        }
    }

    #[cfg(unix)]
    fn write(&self, project: &Project, home: &str) {
        let (folder, elsewhere) = (format!("project/{home}/{}", self.folder), format!("elsewhere/{}", self.folder));
        let real = if self.form.starts_with("linked-") { &elsewhere } else { &folder };
        let file = if self.form.eq_ignore_ascii_case("SKILL.md") { self.form } else { "SKILL.md" };
        project.write(&format!("{real}/{file}"), self.contents());
        match self.form {
            "linked-file" => project.symlink(&format!("{folder}/{file}"), project.path(real).join(file)),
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
                b'x' => u8::from_str_radix(std::str::from_utf8(&[rest.next()?, rest.next()?]).unwrap(), 16).unwrap(),
                other => other,
            },
            other => other,
        })
    };
    std::iter::from_fn(next).collect()
}

/// What the messages say that the host `title` does: `dropped`, `misread`, or `loads` if none names it.
fn claimed(messages: &[&str], title: &str) -> &'static str {
    let clauses =
        messages.iter().filter_map(|message| message.rsplit_once(", so ")).flat_map(|(_, so)| so.split(", and "));
    let naming: Vec<&str> = clauses
        .filter(|clause| clause.contains(title) && (clause.contains(" drop") || clause.contains(" misread")))
        .collect();
    match naming.iter().filter(|clause| clause.contains(" drop")).count() {
        _ if naming.is_empty() => "loads",
        0 => "misread",
        drops if drops == naming.len() => "dropped",
        _ => "both",
    }
}

#[test]
#[cfg(unix)]
fn verdicts_and_findings_say_what_the_real_hosts_did() {
    let table = std::fs::read_to_string(repository().join("fixtures/hosts/probes.tsv")).unwrap();
    let rows: Vec<Vec<&str>> =
        table.lines().filter(|row| !row.starts_with('#')).map(|row| row.split('\t').collect()).collect();
    let probes: Vec<Probe<'_>> =
        rows.iter().map(|row| Probe { folder: row[0], form: row[1], verdicts: &row[2..7], notation: row[7] }).collect();
    let mut wrong = Vec::new();
    for home in [".claude/skills", ".agents/skills"] {
        let project = Project::empty();
        probes.iter().for_each(|probe| probe.write(&project, home));
        let hosts = ASKED.iter().enumerate().filter(|(_, (.., folder))| *folder == home);
        let names: Vec<&str> = hosts.clone().map(|(_, (host, ..))| *host).collect();
        // The probes all have one description, and comparing each with each takes long.
        let settings = format!("profile = 'standard'\nhosts = {names:?}\n[rules]\ntrigger-overlap = 'off'\n");
        let report =
            project.write("project/skillkit.toml", settings).run_in("project", &["audit", "--format", "json"]).json();
        for probe in &probes {
            let folder = format!("{home}/{}", probe.folder);
            let skill = report["skills"].as_array().unwrap().iter().find(|skill| skill["path"] == folder);
            let is_about_it =
                |found: &&Value| found["path"].as_str().unwrap().rsplit_once('/').is_some_and(|(own, _)| own == folder);
            let findings = report["findings"].as_array().unwrap().iter().filter(is_about_it);
            let messages: Vec<&str> = findings.map(|found| found["message"].as_str().unwrap()).collect();
            for (column, (host, title, _)) in hosts.clone().filter(|(column, _)| probe.verdicts[*column] != "-") {
                let ours = skill.and_then(|skill| skill["hosts"][host].as_str()).unwrap_or("not found");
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
    assert!(probes.len() > 600 && wrong.is_empty(), "{}", wrong.join("\n"));
}

fn skill(name: &str, keys: &str) -> String {
    format!("---\nname: {name}\n{keys}\n---\n\nList the packets.\n")
}

fn plain(name: &str) -> String {
    skill(name, "description: Sorts seeds by month.")
}

/// Each of `validate`'s findings for `hosts`, as "rule line: message".
fn said(project: &Project, hosts: &[&str]) -> Vec<String> {
    let mut arguments = vec!["validate", "--profile", "standard", "--format", "json"];
    arguments.extend(hosts.iter().flat_map(|host| ["--host", host]));
    let report = project.run(&arguments).json();
    let brief = |found: &Value| {
        format!("{} {}: {}", found["rule"].as_str().unwrap(), found["line"], found["message"].as_str().unwrap())
    };
    report["findings"].as_array().unwrap().iter().map(brief).collect()
}

fn said_of(text: impl AsRef<[u8]>, hosts: &[&str]) -> Vec<String> {
    said(Project::empty().write("skills/seeds/SKILL.md", text), hosts)
}

#[test]
fn one_fault_gives_one_finding_that_names_the_chosen_hosts() {
    let nameless = "---\ndescription: Sorts seeds by month.\n---\n";
    assert_eq!(said_of(nameless, &[]), ["V-01 1: `name` is missing"]);
    assert_eq!(
        said_of(nameless, &["claude", "gemini", "opencode"]),
        ["V-01 1: `name` is missing, so Gemini CLI and OpenCode drop the skill"]
    );
    assert_eq!(
        said_of(skill("seeds", "license: MIT"), &["codex", "claude"]),
        ["V-01 1: `description` is missing, so Codex drops the skill, and Claude Code misreads it"]
    );
    assert_eq!(
        said_of(skill("seeds", "description: Sorts seeds.\nallowed-tools:"), &[]),
        ["host-load 4: `allowed-tools` is empty, so Copilot CLI drops the skill"]
    );
    assert_eq!(
        said_of(skill("seeds", "description: Sorts --- by month."), &[]),
        ["host-load 3: `---` inside the frontmatter is taken for its end, so Claude Code misreads the skill"]
    );
}

#[test]
fn the_hosts_that_cannot_be_asked_follow_their_documents() {
    let tagged = skill("seeds", "description: Sorts <packet> files.");
    assert_eq!(
        said_of(&tagged, &[]),
        ["host-load 3: `<packet>` in `description` is taken for a tag and deleted, so VS Code misreads the skill"]
    );
    assert_eq!(said_of(&tagged, &["cursor"]), [""; 0]);
    assert_eq!(said_of(skill("seeds", "description: Turns a -> b, if a <> b."), &[]), [""; 0]);
    assert_eq!(
        said_of(plain("bulbs"), &["vscode", "cursor"]),
        ["V-01 2: the name `bulbs` differs from its folder, `seeds`, so Cursor drops the skill"]
    );
    assert_eq!(
        said(Project::empty().write("skills/café/SKILL.md", plain("café")), &[]),
        ["host-load 2: the name has letters outside ASCII, so VS Code and Copilot CLI drop the skill"]
    );
}

#[test]
fn a_fence_opened_with_a_bang_is_run() {
    let text = plain("seeds") + "\n```!\ndate\n```\n";
    assert_eq!(said_of(&text, &[]), ["host-load 8: Claude Code runs this fenced block as a shell command"]);
    assert_eq!(said_of(&text, &["codex"]), [""; 0]);
}

#[test]
fn a_nested_skill_that_its_parent_sends_the_model_to_is_fine() {
    let findings = |mention: &str| {
        let project = Project::empty();
        project
            .write("skills/games/SKILL.md", plain("games") + mention)
            .write("skills/games/web/SKILL.md", plain("web"));
        said(&project, &[]).into_iter().filter(|found| found.starts_with("host-load")).count()
    };
    for mention in ["Read web/SKILL.md.", "Use games/web.", "Read `<kind>/SKILL.md` for `web`.", "[Browsers](web)"] {
        assert_eq!(findings(mention), 0, "{mention}");
    }
    for mention in ["Search the web.", "See `references/web.md`.", "Use `games/web-old`."] {
        assert_eq!(findings(mention), 1, "{mention}");
    }
}

#[test]
fn a_skill_is_judged_where_it_lies_only_in_the_hosts_own_folders() {
    let project = Project::empty();
    project.write(".claude/skills/garden/seeds/SKILL.md", plain("seeds"));
    let audit = ["audit", "--profile", "standard", "--format", "json", "--host", "claude", "--host", "gemini"];
    assert_eq!(project.run(&audit).json()["skills"][0]["hosts"], json!({"claude": "dropped", "gemini": "loads"}));
}

#[test]
fn baselines_know_a_finding_whichever_hosts_it_names() {
    let project = Project::empty();
    project.write("skills/marked/SKILL.md", format!("\u{FEFF}{}", plain("marked")));
    project.write("skills/long/SKILL.md", skill("long", &format!("description: {}", "x".repeat(1030))));
    project.write("skills/late/SKILL.md", format!("\n{}", plain("late"))).write("skills/café/SKILL.md", plain("café"));
    project.write("skills/outer/SKILL.md", plain("outer")).write("skills/outer/inner/SKILL.md", plain("inner"));
    project.succeed("validate --profile standard --write-baseline known.json");
    for stored in [
        "a byte order mark can hide the frontmatter from VS Code, Claude Code and Codex",
        "`description` has N characters; the limit is N",
        "the frontmatter is not the first thing in the file, so hosts do not see it",
        "a name with letters outside ASCII is rejected by Copilot CLI",
        "this skill is nested in `outer`, where VS Code and Claude Code will not find it",
    ] {
        assert!(project.read("known.json").contains(&format!("\"{stored}\"")), "{stored}");
    }
}

#[test]
fn every_rendering_of_the_audit_has_the_grid() {
    let project = Project::empty();
    project.write("skills/seeds/SKILL.md", plain("seeds"));
    project.write("skills/bulbs/SKILL.md", skill("bulbs", "description: Plants <b> bulbs.\nallowed-tools:"));
    let rendered = |format: &str| project.succeed(&format!("audit --profile standard --format {format}")).stdout;
    let human = rendered("human");
    let words: Vec<String> = human.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let grid = [
        "Hosts VS Code Copilot CLI Claude Code Codex",
        "bulbs misread dropped loads loads",
        "Skills that load 1 of 2 1 of 2 2 of 2 2 of 2",
    ];
    assert!(words.windows(3).any(|lines| lines == grid), "{human}");
    let markdown = rendered("markdown");
    assert!(markdown.contains("| `bulbs` | **misread** | **dropped** | loads | loads | "), "{markdown}");
    assert!(markdown.contains("| 1 other skill | loads | loads | loads | loads |"), "{markdown}");
    let html = rendered("html");
    assert!(
        html.contains("title=\"`allowed-tools` is empty\">dropped</span>") && html.contains("<code>&lt;b&gt;</code>")
    );
}
