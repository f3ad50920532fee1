//! `[[check]]`.

use crate::support::{PROMPT, Project, README, SKILL, repository};

const OTHER_SKILL: &str = "skills/testing/flaky-tests/SKILL.md";

/// The valid catalog, with one check called `ours`.
fn with_check(fields: &str) -> Project {
    let project = Project::valid();
    project.write(
        "skillkit.toml",
        format!("[[check]]\nname = \"ours\"\n{fields}\n"),
    );
    project
}

/// Each finding of `ours`, as "path:line:column-end column message".
fn found(project: &Project, arguments: &[&str]) -> Vec<String> {
    let report = project
        .run(&[&["validate", "--format", "json"], arguments].concat())
        .json();
    let findings = report["findings"].as_array().unwrap().iter();
    findings
        .filter(|finding| finding["rule"] == "ours")
        .map(|finding| {
            let text = |key: &str| finding[key].as_str().unwrap();
            format!(
                "{}:{}:{}-{} {}",
                text("path"),
                finding["line"],
                finding["column"],
                finding["end_column"],
                text("message")
            )
        })
        .collect()
}

#[test]
fn a_key_is_checked_in_frontmatter_json_and_yaml() {
    let project =
        with_check("files = 'data/'\nkey = 'owner.team'\nrequired = true\nequals = '{file}'");
    project
        .write("data/a.md", "---\nowner:\n  team: a\n---\n")
        .write("data/b.md", "# No frontmatter\n")
        .write(
            "data/c.v2.json",
            "{\n  // Who.\n  \"owner\": [{\"team\": \"c\"}, {\"team\": \"x\"}]\n}",
        )
        .write("data/d.yml", "owner: {team: y}\r\n")
        .write("data/e.json", "{bad")
        .write("data/f.yaml", "- owner: {team: f}\n- name: z\n")
        .write("data/g.png", b"\x89PNG\0\0\0\x01\0\0");
    insta::assert_snapshot!(found(&project, &[]).join("\n"));
}

#[test]
fn folder_is_that_of_the_skill_or_the_plugin_or_else_the_files_own() {
    let project = with_check(
        "files = ['*.prompt.md', 'note.txt', 'plugin.json']\nmessage = '{folder}'\nbanned = true",
    );
    project
        .write("skills/review/diff-summary/assets/note.txt", "")
        .write(
            "plugins/garden/.claude-plugin/plugin.json",
            r#"{"name": "garden"}"#,
        )
        .write("docs/notes/note.txt", "");
    let folders: Vec<String> = found(&project, &[])
        .iter()
        .map(|line| line.rsplit(' ').next().unwrap().to_owned())
        .collect();
    assert_eq!(
        folders,
        [
            "diff-summary",
            "flaky-tests",
            "notes",
            "garden",
            "diff-summary"
        ]
    );
}

#[test]
fn an_expression_is_required_or_forbidden_however_lines_end() {
    for line_end in ["\n", "\r\n"] {
        let project = with_check("files = '*.txt'\nforbid = '^{folder}$|é+'");
        project.write("c++/a.txt", ["c++", "cc", "caféé", ""].join(line_end));
        let places: Vec<String> = found(&project, &[])
            .iter()
            .map(|line| line.split(' ').next().unwrap().to_owned())
            .collect();
        assert_eq!(places, ["c++/a.txt:1:1-4", "c++/a.txt:3:4-6"]);
    }
    let project = with_check("files = 'SKILL.md'\nrequire = '^Owner: {folder}$'");
    project.append(SKILL, "\nOwner: diff-summary\n");
    assert_eq!(
        found(&project, &[]),
        [format!(
            "{OTHER_SKILL}:1:1-4 nothing in this file matches `^Owner: flaky-tests$`"
        )]
    );
}

#[test]
fn text_that_cannot_be_read_does_not_pass() {
    let project = with_check("files = '*.txt'\nforbid = 'x'");
    project.write("notes.txt", b"one\ncaf\xe9\n");
    assert_eq!(project.findings(&[]), ["error ours notes.txt:2"]);
}

#[test]
fn a_file_must_be_beside_another() {
    let project = with_check("files = 'SKILL.md'\nbeside = '/tests/{folder}.yaml'");
    project.write("tests/diff-summary.yaml", "");
    assert_eq!(
        found(&project, &[]),
        [format!(
            "{OTHER_SKILL}:1:1-4 `/tests/flaky-tests.yaml` is missing"
        )]
    );
    with_check("files = 'SKILL.md'\nbeside = 'README.md'").assert_clean();
}

#[test]
fn a_list_names_a_folder_only_as_a_whole_word() {
    let project = with_check("files = 'SKILL.md'\nlisted-in = 'OWNERS'");
    assert_eq!(found(&project, &[]).len(), 2);
    project.write(
        "OWNERS",
        "/skills/review/diff-summary/ @a\nold-flaky-tests @b\nflaky-tests-2 @c\n",
    );
    assert_eq!(
        found(&project, &[]),
        [format!(
            "{OTHER_SKILL}:1:1-4 `OWNERS` does not name `flaky-tests`"
        )]
    );
}

#[test]
fn a_missing_readme_is_not_a_banned_file() {
    let project = with_check("files = 'skills/review/*/README.md'\nbanned = true");
    assert_eq!(found(&project, &[]).len(), 1);
    assert!(found(project.remove(README), &[]).is_empty());
}

#[cfg(unix)]
#[test]
fn a_symlink_to_a_folder_can_be_banned() {
    let project = with_check("files = 'latest'\nbanned = true");
    project
        .symlink("latest", "skills/review")
        .symlink("skills/testing/flaky-tests/latest", "../../review");
    assert_eq!(
        project.findings(&[]),
        [
            "error ours latest:1",
            "error ours skills/testing/flaky-tests/latest:1"
        ]
    );
    assert!(found(&project, &["skills/review"]).is_empty());
}

#[test]
fn a_check_with_no_file_is_a_warning_unless_it_bans_them() {
    let project = with_check("files = 'SKILLS.md'\nrequire = 'x'");
    assert_eq!(project.findings(&[]), ["warning ours skillkit.toml:2"]);
    assert!(project.findings(&["skills/review"]).is_empty());
    with_check("files = '*.zip'\nbanned = true").assert_clean();
}

#[test]
fn only_the_named_paths_and_our_own_skills_are_checked() {
    let project = with_check("files = ['SKILL.md', '*.txt']\nrequire = 'nowhere'");
    project
        .write("notes.txt", "")
        .write("skills/review/diff-summary/ignored.txt", "")
        .write(".gitignore", "ignored.txt\n")
        .commit();
    project.succeed("install --host claude");
    assert_eq!(found(&project, &[]).len(), 3);
    assert_eq!(found(&project, &["skills/review"]).len(), 1);
    assert_eq!(found(&project, &["notes.txt"]).len(), 1);
    assert!(found(&project, &["--isolated"]).is_empty());
}

#[test]
fn levels_comments_baselines_and_since_know_it_by_name() {
    let project = with_check("files = ['*.md', '*.cfg']\nforbid = 'XXX\\d'");
    project
        .append(PROMPT, "\nXXX1\n")
        .write("tool.cfg", "XXX2 # skillkit-ignore ours: meant\n")
        .commit();
    project.append(SKILL, "\n<!-- skillkit-ignore ours: meant -->\nXXX3\n");
    project.succeed("validate --write-baseline known.json");
    assert!(!project.read("known.json").contains("XXX"));
    project.succeed("validate --strict --baseline known.json");
    project.succeed("validate --strict --since HEAD");

    project.edit(PROMPT, "XXX1", "XXX4");
    assert_eq!(found(&project, &["--baseline", "known.json"]).len(), 1);
    assert_eq!(found(&project, &["--since", "HEAD"]).len(), 1);

    project
        .append("skillkit.toml", "[rules]\nours = 'warning'\n")
        .edit("tool.cfg", "XXX2", "fine");
    assert_eq!(
        project.findings(&[]),
        [
            format!("warning ours {PROMPT}:8"),
            "warning unused-suppression tool.cfg:1".to_owned()
        ]
    );
}

#[test]
fn a_copy_may_keep_comments_for_the_checks_of_its_source() {
    let project = with_check("files = 'SKILL.md'\nforbid = 'XXX'");
    project.append(SKILL, "\n<!-- skillkit-ignore ours: meant -->\nXXX\n");
    project.succeed("install --host claude");
    project.remove("skillkit.toml");
    assert_eq!(project.findings(&[]).len(), 1);
}

#[test]
fn every_format_and_the_list_of_rules_show_it() {
    let project =
        with_check("files = 'SKILL.md'\nmessage = 'say <who> owns it'\nrequire = 'Owner'");
    for format in [
        "human", "concise", "github", "azure", "sarif", "junit", "gitlab",
    ] {
        let run = project.run(&["validate", "--format", format]);
        assert!(
            run.code == 1 && run.stdout.contains("ours") && run.stdout.contains("owns it"),
            "{run:?}"
        );
    }
    for format in ["human", "json", "markdown", "html"] {
        assert!(
            project
                .run(&["audit", "--format", format])
                .stdout
                .contains("owns it"),
            "{format}"
        );
    }
    let listed = project.run_in("skills", &["rules"]).stdout;
    assert!(
        listed
            .lines()
            .last()
            .unwrap()
            .ends_with("error    say <who> owns it."),
        "{listed}"
    );
    assert!(
        project
            .succeed("rules ours")
            .stdout
            .contains("It looks at `SKILL.md`.")
    );
}

#[test]
fn a_fault_in_a_check_is_an_error_at_its_line() {
    let faults = [
        "files = '*'\nforbid = '(a'",
        "files = '*'\nforbidden = 'a'",
        "files = '*'\nforbid = 'a'\nbanned = true",
        "files = '*'\nbanned = false",
        "files = '*'\nkey = 'name'",
        "files = '*'\nrequire = 'a'\nrequired = true",
        "files = '*'\nkey = 'a'\nvalues = []",
        "files = '*'\nlisted-in = '../list'",
        "files = []\nbanned = true",
        "files = 3\nbanned = true",
        "banned = true",
        "files = '[z-a]'\nbanned = true",
        "files = '*'\nbanned = true\n[[check]]\nname = 'Ours'\nfiles = '*'\nbanned = true",
        "files = '*'\nbanned = true\n[[check]]\nname = 'broken-link'\nfiles = '*'\nbanned = true",
        "files = '*'\nbanned = true\n[[check]]\nname = 'v-01'\nfiles = '*'\nbanned = true",
        "files = '*'\nbanned = true\n[[check]]\nname = 'two words'\nfiles = '*'\nbanned = true",
        "files = '*'\nbanned = true\n[rules]\nour = 'off'",
    ];
    let mut errors = String::new();
    for fault in faults {
        let run = with_check(fault).run(&["validate"]);
        assert_eq!(run.code, 2, "{fault}");
        errors += &run.stderr;
    }
    insta::assert_snapshot!(errors);
}

#[test]
fn each_recipe_of_the_manual_catches_its_fault() {
    let page = std::fs::read_to_string(repository().join("docs/house-rules.md")).unwrap();
    let blocks = page.split("```toml\n").skip(1);
    let settings: String = blocks
        .map(|block| block.split("```").next().unwrap())
        .collect();
    let project = Project::valid();
    project
        .write("skillkit.toml", &settings)
        .write(
            "plugins/garden/.claude-plugin/plugin.json",
            r#"{"name": "yard"}"#,
        )
        .write(
            ".claude-plugin/marketplace.json",
            r#"{"plugins": [{"version": "1"}]}"#,
        )
        .write(
            ".github/agents/a.agent.md",
            "---\ndescription: Plans.\n---\nSee https://wiki.example.com/a\n",
        )
        .write("skills/review/diff-summary/run.py", "")
        .append(SKILL, &"Text.\n".repeat(500));
    let findings = project.findings(&[]);
    for name in settings
        .lines()
        .filter_map(|line| line.strip_prefix("name = "))
    {
        let start = format!("error {} ", name.trim_matches('"'));
        assert!(
            findings.iter().any(|found| found.starts_with(&start)),
            "{name}: {findings:?}"
        );
    }
    assert!(!findings.contains(&format!("error short-skill {OTHER_SKILL}:1")));
}

#[test]
fn the_last_pattern_that_matches_a_file_or_its_folder_decides() {
    let project = with_check("files = ['*.txt', '!old/', './old/kept.txt']\nbanned = true");
    project
        .write("a.txt", "")
        .write("old/b.txt", "")
        .write("old/kept.txt", "");
    assert_eq!(
        project.findings(&[]),
        ["error ours a.txt:1", "error ours old/kept.txt:1"]
    );
}

#[test]
fn a_match_may_span_lines_that_end_in_crlf() {
    let project = with_check("files = '*.txt'\nforbid = 'b\\nc'");
    project.write("a.txt", "a\r\na\r\n b\r\nc d\r\n");
    assert!(found(&project, &[])[0].starts_with("a.txt:3:2-2 "));
    assert_eq!(
        found(project.edit("skillkit.toml", "b\\nc", "d\\r"), &[]).len(),
        1
    );
}

#[test]
fn an_empty_string_has_no_length_in_toml_either() {
    let project = with_check("files = 'data/'\nkey = 'owner'\nmin-length = 1");
    project
        .write("data/a.toml", "owner = 'me'\n")
        .write("data/b.toml", "\nowner = ''\n");
    assert_eq!(project.findings(&[]), ["error ours data/b.toml:2"]);
}
