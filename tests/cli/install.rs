mod outside_skills;
mod own_catalog;

use std::collections::BTreeSet;

use walkdir::WalkDir;

use crate::support::{PROMPT, Project, README, SKILL, repository};

pub const HOSTS: [(&str, &str); 7] = [
    ("vscode", ".github"),
    ("copilot", ".github"),
    ("claude", ".claude"),
    ("codex", ".agents"),
    ("gemini", ".agents"),
    ("opencode", ".agents"),
    ("cursor", ".agents"),
];
const COPY: &str = ".github/skills/diff-summary/SKILL.md";
const RECORD: &str = ".github/skills/.skillkit-install.json";

#[track_caller]
pub fn install(project: &Project, arguments: &[&str]) -> Vec<String> {
    let run = project.run(&[&["install", "--format", "json"], arguments].concat());
    assert_eq!(run.code, 0, "{run:?}");
    let brief = |skill: &serde_json::Value| {
        format!("{} {}", skill["change"], skill["name"]).replace('"', "")
    };
    run.json()["skills"]
        .as_array()
        .unwrap()
        .iter()
        .map(brief)
        .collect()
}

fn skills_checked(project: &Project, arguments: &[&str]) -> u64 {
    let run = project.run(&[&["validate", "--strict", "--format", "json"], arguments].concat());
    assert_eq!(run.code, 0, "{run:?}");
    run.json()["summary"]["skills"].as_u64().unwrap()
}

#[test]
fn every_bundled_skill_installs_clean_for_every_host() {
    let definitions = WalkDir::new(repository().join("skills"))
        .into_iter()
        .map(Result::unwrap);
    let names: BTreeSet<String> = definitions
        .filter(|entry| entry.file_name() == "SKILL.md")
        .map(|entry| {
            entry
                .path()
                .parent()
                .unwrap()
                .file_name()
                .unwrap()
                .to_str()
                .unwrap()
                .to_owned()
        })
        .collect();
    assert!(!names.is_empty());
    for (host, folder) in HOSTS {
        let project = Project::empty();
        let run = project.run(&["install", "--bundled", "--host", host]);
        assert_eq!((run.code, run.stderr.as_str()), (0, ""));
        for name in &names {
            assert!(
                project
                    .read(&format!("{folder}/skills/{name}/SKILL.md"))
                    .contains("\nmetadata:\n")
            );
            assert_eq!(
                project
                    .path(&format!(".github/prompts/{name}.prompt.md"))
                    .exists(),
                host == "vscode"
            );
        }
        assert_eq!(skills_checked(&project, &[]), names.len() as u64);
    }
}

#[test]
fn copies_do_not_disturb_the_catalog_around_them() {
    let project = Project::valid();
    let before = project.files();
    assert_eq!(
        install(&project, &[]),
        ["created diff-summary", "created flaky-tests"]
    );
    install(&project, &["--host", "claude"]);
    assert!(
        before
            .iter()
            .all(|(path, bytes)| project.files()[path] == *bytes)
    );
    assert_eq!(skills_checked(&project, &[]), 2);
    assert_eq!(skills_checked(&project, &[COPY]), 1);

    // Copies without a source outnumber the catalog's own skills, and two hosts have the same ones.
    let bundled = install(&project, &["--bundled"]).len() as u64;
    install(&project, &["--bundled", "--host", "codex"]);
    assert_eq!(
        project.run(&["new", "fresh", "--category", "testing"]).code,
        0
    );
    assert!(project.path("skills/testing/fresh/SKILL.md").exists());
    assert_eq!(skills_checked(&project, &[]), 3 + bundled);
}

#[test]
fn a_copy_without_its_source_is_checked_as_standard_for_its_host() {
    let (project, other) = (Project::valid(), Project::empty());
    project.edit(SKILL, "tier:", "model: fast\ntier:");
    install(
        &project,
        &[
            "diff-summary",
            "--host",
            "claude",
            "--into",
            other.path("").to_str().unwrap(),
        ],
    );
    other.remove(".claude/skills/diff-summary/README.md");
    let edited = "warning stale-copy .claude/skills/diff-summary/SKILL.md:1";
    assert_eq!(other.findings(&[]), [edited]);
    other.edit(
        ".claude/skills/diff-summary/SKILL.md",
        "name: diff-summary",
        "name: Other",
    );
    assert_eq!(
        other.findings(&[]),
        [edited, "error V-01 .claude/skills/diff-summary/SKILL.md:2"]
    );
}

#[test]
fn a_skill_installed_for_two_hosts_does_not_compete_with_itself() {
    let project = Project::empty();
    install(&project, &["--bundled", "repo-memory"]);
    let advice = project.findings_of("audit", &[]).len();
    install(&project, &["--bundled", "repo-memory", "--host", "codex"]);
    assert_eq!(project.findings_of("audit", &[]).len(), advice);
}

#[test]
fn links_follow_the_copy() {
    let project = Project::valid();
    project.write("docs/a b.md", "# Guide\n").append(
        README,
        "\n[s](../../testing/flaky-tests/) [d](../../../docs/a%20b.md#guide) [p](../../../.github/prompts/diff-summary.prompt.md) [o](./SKILL.md)\n",
    );
    project.append(
        PROMPT,
        "\nSee #file:../../skills/review/diff-summary/SKILL.md too.\n",
    );
    let readme = ".github/skills/diff-summary/README.md";

    install(&project, &["diff-summary"]);
    let alone = "[s](../../../skills/testing/flaky-tests/) [d](../../../docs/a%20b.md#guide) [p](../../prompts/diff-summary.prompt.md) [o](./SKILL.md)\n";
    assert!(
        project.read(readme).ends_with(alone),
        "{}",
        project.read(readme)
    );
    install(&project, &[]);
    assert!(project.read(readme).contains("[s](../flaky-tests/)"));

    let other = Project::empty();
    let run = project.run(&["install", "--into", other.path("").to_str().unwrap()]);
    assert!(
        run.stderr
            .contains("`../../../docs/a%20b.md` does not come along"),
        "{run:?}"
    );
    assert!(
        other
            .read(readme)
            .contains("[s](../flaky-tests/) d [p](../../prompts/diff-summary.prompt.md)")
    );
    assert!(
        other
            .read(PROMPT)
            .contains("](../skills/diff-summary/SKILL.md)")
    );
    assert!(
        other
            .read(PROMPT)
            .contains("#file:../skills/diff-summary/SKILL.md")
    );
    other.assert_clean();
}

#[test]
fn a_second_run_updates_what_the_first_wrote() {
    let project = Project::valid();
    project.write("skills/review/diff-summary/old/notes.txt", "old");
    install(&project, &[]);
    assert_eq!(
        install(&project, &[]),
        ["unchanged diff-summary", "unchanged flaky-tests"]
    );

    project.write(".github/skills/diff-summary/mine.txt", "mine");
    project
        .append(SKILL, "\nMore.\n")
        .remove("skills/review/diff-summary/old")
        .remove("skills/testing");
    project.write("skills/review/diff-summary/old", "now a file");
    let before = project.files();
    assert!(
        project
            .run(&["install", "--diff"])
            .stdout
            .contains("+More.")
    );
    assert_eq!(project.files(), before);

    assert_eq!(
        install(&project, &["diff-summary"]),
        ["updated diff-summary"]
    );
    assert_eq!(
        install(&project, &[]),
        ["unchanged diff-summary", "removed flaky-tests"]
    );
    assert!(project.read(COPY).ends_with("More.\n"));
    assert_eq!(
        project.read(".github/skills/diff-summary/old"),
        "now a file"
    );
    assert_eq!(project.read(".github/skills/diff-summary/mine.txt"), "mine");
    assert!(!project.path(".github/skills/flaky-tests").exists());
}

#[test]
fn the_users_files_are_overwritten_only_by_force() {
    let project = Project::valid();
    project.write(COPY, "mine");
    project
        .run(&["install"])
        .assert_refused("SKILL.md` was not written by skillkit");
    assert!(!project.path(".github/skills/flaky-tests").exists());
    install(&project, &["--force"]);

    // Git's line ends are no edit.
    project.edit(COPY, "\n", "\r\n").append(SKILL, "\nMore.\n");
    install(&project, &[]);

    project.append(COPY, "my edit\n");
    project
        .run(&["install"])
        .assert_refused("SKILL.md` has been edited");
    project
        .remove("skills/review")
        .run(&["install"])
        .assert_refused("SKILL.md` has been edited");
    assert!(project.read(COPY).ends_with("my edit\n"));
}

#[test]
fn a_skills_own_prompt_file_is_never_replaced() {
    let project = Project::empty();
    assert_eq!(project.run(&["new", "repo-memory"]).code, 0);
    let own = project.read(".github/prompts/repo-memory.prompt.md");
    install(&project, &["--bundled", "--force", "repo-memory"]);
    assert_eq!(project.read(".github/prompts/repo-memory.prompt.md"), own);

    project.write(".github/prompts/test-generator.prompt.md", "Mine.\n");
    project
        .run(&["install", "--bundled"])
        .assert_refused("test-generator.prompt.md` was not written by skillkit");
}

#[test]
fn a_skill_that_lives_in_the_hosts_folder_is_left_alone() {
    let project = Project::empty();
    project.write(
        COPY,
        "---\nname: diff-summary\ndescription: Sums up.\ntier: 1\n---\n",
    );
    let before = project.files();
    assert_eq!(install(&project, &["--force"]), ["in-place diff-summary"]);
    assert_eq!(project.files(), before);
}

#[test]
fn bad_input_is_named() {
    Project::empty()
        .run(&["install"])
        .assert_refused("install --bundled");
    let project = Project::valid();
    project
        .run(&["install", "diff-sumary"])
        .assert_refused("did you mean `diff-summary`?");
    project
        .run(&["install", "--into", "README.md"])
        .assert_refused("`README.md` is not a folder");
    for (record, cause) in [
        ("<<<<<<<", "is damaged"),
        (r#"{"version": 2}"#, "format version 2"),
        (
            r#"{"version": 1, "skills": {"a": {"host": "vscode", "source": ".", "files": {"../b": ""}}}}"#,
            "`../b`",
        ),
    ] {
        project
            .write(RECORD, record)
            .run(&["install"])
            .assert_refused(cause);
    }
    project
        .remove(RECORD)
        .refuse("install --category reveiw", "did you mean `review`?");
    project.refuse("install --tier 9", "no skill has the tier `9`; use `1`");
    project.refuse("install --update", "no skills are installed");
}

#[test]
fn a_damaged_record_is_one_finding() {
    let project = Project::valid();
    install(&project, &[]);
    project.write(RECORD, "<<<<<<<");
    assert_eq!(
        project.findings(&[]),
        [format!("error unreadable-file {RECORD}:1")]
    );
}

#[test]
fn a_record_of_format_1_still_opens() {
    let project = Project::fixture("installed-v1");
    assert_eq!(
        project.findings(&[]),
        ["warning stale-copy .github/skills/repo-memory/SKILL.md:1"]
    );
    assert_eq!(
        install(&project, &["--bundled", "repo-memory"]),
        ["updated repo-memory"]
    );
    assert_eq!(skills_checked(&project, &[]), 1);
}

#[cfg(unix)]
#[test]
fn run_bits_follow_the_source_and_symlinks_never_lead_a_write_back_to_it() {
    use std::{fs, os::unix::fs::PermissionsExt};
    let project = Project::valid();
    let script = "skills/review/diff-summary/run.sh";
    project.write(script, "echo\n");
    install(&project, &[]);
    fs::set_permissions(project.path(script), fs::Permissions::from_mode(0o755)).unwrap();
    install(&project, &[]);
    assert_ne!(
        fs::metadata(project.path(".github/skills/diff-summary/run.sh"))
            .unwrap()
            .permissions()
            .mode()
            & 0o100,
        0
    );

    let source = project.read(SKILL);
    project.remove(COPY).symlink(COPY, project.path(SKILL));
    install(&project, &["--force"]);
    assert_eq!(project.read(SKILL), source);
    let references = ".github/skills/diff-summary/references";
    project.remove(references).symlink(
        references,
        project.path("skills/review/diff-summary/references"),
    );
    project
        .run(&["install", "--force"])
        .assert_refused("references` is a symlink");
}

#[test]
fn a_skill_installed_for_two_hosts_is_routed_and_audited_once() {
    let project = Project::empty();
    project.git(&["init", "-q"]).succeed("install --bundled");
    let seen = |folder: &str| {
        let routed = project
            .succeed(&format!(
                "route why is CI red --format json --catalog {folder}"
            ))
            .json();
        let names = routed["matches"]
            .as_array()
            .unwrap()
            .iter()
            .map(|found| found["skill"].to_string());
        let mut names: Vec<String> = names.collect();
        names.sort();
        let audit = project
            .succeed(&format!("audit {folder} --format json"))
            .json();
        let summary = &audit["summary"];
        (
            names,
            ["skills", "valid", "errors", "warnings"].map(|count| summary[count].as_u64().unwrap()),
        )
    };
    let once = seen(".");
    assert!(!once.0.is_empty() && once.1[0] > 0, "{once:?}");
    project.succeed("install --bundled --host claude");
    assert_eq!(seen("."), once);
    assert_eq!(seen(".github/skills").0, once.0);
}

#[test]
fn a_skill_is_refused_only_by_a_host_that_drops_it() {
    let project = Project::empty();
    project.write(
        "skills/nameless/SKILL.md",
        "---\ndescription: Sorts mail.\n---\nBody\n",
    );
    let loose = "---\nname: loose\ndescription: Use when: mail comes.\n---\nBody\n";
    project.write("skills/loose/SKILL.md", loose);
    project.write(
        "skills/marked/SKILL.md",
        "\u{FEFF}---\nname: marked\ndescription: Sorts mail.\n---\n",
    );
    assert_eq!(install(&project, &["--host", "claude"]).len(), 3);
    assert_eq!(project.read(".claude/skills/loose/SKILL.md"), loose);

    project.refuse(
        "install --host claude,gemini",
        "Gemini CLI would not load `skills/nameless/SKILL.md`",
    );
    // The copy has no byte order mark, which Gemini CLI would trip over.
    project.succeed("install marked --host gemini");
    assert!(
        project
            .succeed("install --host gemini --force")
            .stderr
            .contains("warning: Gemini CLI would not load")
    );
}

#[test]
fn several_hosts_and_part_of_a_catalog() {
    let project = Project::valid();
    let run = project.succeed("install --host claude,codex,gemini --category review --format json");
    assert_eq!(
        run.json()["folders"],
        serde_json::json!([".claude/skills", ".agents/skills"])
    );
    assert_eq!(run.json()["skills"].as_array().unwrap().len(), 2);
    assert!(!project.path(".claude/skills/flaky-tests").exists());

    let project = Project::empty();
    let existing = install(&project, &["--bundled", "--tier", "existing"]);
    assert!(
        existing.len() == 4 && existing.iter().all(|change| change.starts_with("created")),
        "{existing:?}"
    );
    project.refuse(
        "install --bundled --tier existing --category ci",
        "has both the category `ci` and the tier",
    );
}

#[test]
fn a_crowded_listing_is_mentioned_with_a_smaller_choice() {
    let project = Project::empty();
    let said = project.succeed("install --bundled").stdout;
    assert!(
        said.contains("VS Code's listing is at") && said.contains("`--tier 1` (10 skills,"),
        "{said}"
    );
    assert!(
        !Project::empty()
            .succeed("install --bundled --tier 1")
            .stdout
            .contains("listing")
    );

    // The skills that the project has already count too, against the project's own budget.
    let project = Project::empty();
    project.write("skillkit.toml", "[listing-budgets]\nclaude = 9500\n");
    assert!(
        !project
            .succeed("install --bundled repo-memory --host claude --diff")
            .stderr
            .contains("listing")
    );
    project.write(
        ".claude/skills/own/SKILL.md",
        format!("---\ndescription: {}\n---\n", "word ".repeat(200)),
    );
    assert!(
        project
            .succeed("install --bundled repo-memory --host claude")
            .stdout
            .contains("With 2 skills, Claude")
    );
}

#[test]
fn a_link_to_another_skill_is_restored_when_that_arrives() {
    let project = Project::empty();
    project.write(
        "catalog/skills/a/SKILL.md",
        "---\nname: a\ndescription: A.\n---\nSee [b](../b/SKILL.md).\n",
    );
    project.write(
        "catalog/skills/b/SKILL.md",
        "---\nname: b\ndescription: B.\n---\n",
    );
    let run = project.run_in(
        "catalog",
        &["install", "a", "--host", "claude", "--into", "../app"],
    );
    assert!(
        run.stderr
            .contains("`skillkit install b --host claude --into ../app` brings that skill"),
        "{run:?}"
    );
    assert!(
        project
            .read("app/.claude/skills/a/SKILL.md")
            .ends_with("See b.\n")
    );

    project.run_in(
        "catalog",
        &["install", "b", "--host", "claude", "--into", "../app"],
    );
    assert!(
        project
            .read("app/.claude/skills/a/SKILL.md")
            .ends_with("See [b](../b/SKILL.md).\n")
    );
    assert!(
        project
            .succeed("uninstall b --into app")
            .stderr
            .contains("a/SKILL.md:5: this links to `b`")
    );

    project.append("app/.claude/skills/a/SKILL.md", "Mine.\n");
    let run = project.run_in("app", &["install", "b"]);
    assert!(
        run.code == 0 && run.stderr.contains("has been edited, so its link"),
        "{run:?}"
    );
}

#[test]
fn keys_that_change_behaviour_are_kept_or_mentioned() {
    let project = Project::empty();
    let keys = "disable-model-invocation: true\ncontext: fork\nmodel: fast\n";
    project.write(
        "skills/deploy/SKILL.md",
        format!("---\nname: deploy\ndescription: Deploys.\n{keys}---\n"),
    );
    let said = project.succeed("install --host codex,gemini").stderr;
    let copy = project.read(".agents/skills/deploy/SKILL.md");
    assert!(
        copy.ends_with(
            "disable-model-invocation: true\ncontext: fork\nmetadata:\n  model: fast\n---\n"
        ),
        "{copy}"
    );
    for warning in [
        "SKILL.md:6: `model` goes under `metadata:`",
        "`disable-model-invocation` has no effect in Gemini CLI\n",
        "`context` has no effect in Codex or Gemini CLI\n",
    ] {
        assert!(said.contains(warning), "{warning}: {said}");
    }
    assert_eq!(project.succeed("install --host claude").stderr, "");
    assert!(!project.path(".claude/skills/deploy/agents").exists());

    let policy = ".agents/skills/deploy/agents/openai.yaml";
    assert_eq!(
        project.read(policy),
        "policy:\n  allow_implicit_invocation: false\n"
    );
    for own in [
        "# mine\r\ninterface:\r\n  display_name: Deploy",
        "policy:\n    products: [codex]\ninterface: {display_name: Deploy}\n",
        "policy: # later\ninterface: {display_name: Deploy}\n",
        "interface: {display_name: Deploy}\npolicy: {}\n",
        "{\"interface\": {\"display_name\": \"Deploy\"}}",
    ] {
        project
            .write("skills/deploy/agents/openai.yaml", own)
            .succeed("install --host codex");
        let merged: serde_yaml::Value = serde_yaml::from_str(&project.read(policy)).unwrap();
        assert_eq!(
            merged["policy"]["allow_implicit_invocation"], false,
            "{own}"
        );
        assert_eq!(merged["interface"]["display_name"], "Deploy", "{own}");
    }
    for own in ["policy:\n  allow_implicit_invocation: true\n", "a: [b"] {
        let run = project
            .write("skills/deploy/agents/openai.yaml", own)
            .succeed("install --host codex");
        assert!(
            run.stderr.contains("Codex may start this skill by itself")
                && project.read(policy) == own,
            "{run:?}"
        );
    }
}

#[test]
fn a_skill_never_takes_the_place_of_its_namesake_in_silence() {
    let project = Project::empty();
    for plugin in ["one", "two"] {
        let text = format!("---\nname: review\ndescription: Reviews for {plugin}.\n---\n");
        project.write(&format!("plugins/{plugin}/skills/review/SKILL.md"), text);
    }
    project.refuse("install", "have the same name");
    project.succeed("install plugins/one/skills/review");
    project.refuse(
        "install plugins/two/skills/review",
        "is a copy of `plugins/one/skills/review`",
    );
    assert_eq!(
        install(&project, &["--update", "review"]),
        ["unchanged review"]
    );
    assert_eq!(
        install(project.remove("plugins/one"), &["--update"]),
        ["removed review"]
    );
}

#[cfg(unix)]
#[test]
fn bundled_scripts_can_be_run() {
    use std::os::unix::fs::PermissionsExt;
    let project = Project::empty();
    project.succeed("install --bundled --host claude");
    let scripts: Vec<String> = project
        .files()
        .into_keys()
        .filter(|path| path.contains("/scripts/"))
        .collect();
    let can_run =
        |path: &&String| project.path(path).metadata().unwrap().permissions().mode() & 0o100 != 0;
    let commands: Vec<&String> = scripts
        .iter()
        .filter(|path| project.read(path).starts_with("#!"))
        .collect();
    assert!(
        commands.len() >= 4 && commands.iter().all(can_run),
        "{scripts:?}"
    );
}

#[cfg(unix)]
#[test]
fn two_hosts_folders_that_are_linked_are_written_once() {
    let project = Project::valid();
    std::fs::create_dir_all(project.path(".agents/skills")).unwrap();
    let before = project
        .symlink(".claude/skills", "../.agents/skills")
        .tree();
    assert_eq!(install(&project, &["--host", "claude,codex"]).len(), 2);
    project.succeed("uninstall --all --host codex,claude");
    assert_eq!(project.tree(), before);
}
