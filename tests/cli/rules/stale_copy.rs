use super::helpers::{
    examples::wording_of_bad_example,
    first_run::{assert_pedantic, assert_reported},
    hosts::skill,
};
use crate::support::{Project, SKILL};

const TEXT: &str = "---\nname: logs\ndescription: Reads logs. Use when a build fails.\n---\n\nRead [the guide](guide.md).\n";
const INSTALLED: &str = ".claude/skills/diff-summary/SKILL.md";

fn with_two_copies() -> Project {
    let project = Project::empty();
    for home in [".agents", ".claude"] {
        project.write(&format!("{home}/skills/logs/SKILL.md"), TEXT);
        project.write(
            &format!("{home}/skills/logs/guide.md"),
            "Start at the end.\n",
        );
    }
    project
}

fn with_installed_copies() -> Project {
    let project = Project::valid();
    project.commit().succeed("install --host claude,codex");
    project.assert_clean();
    project
}

fn concise(project: &Project) -> String {
    project.run(&["validate", "--format", "concise"]).stdout
}

#[test]
fn line_ends_encoding_and_one_hosts_own_file_are_no_difference() {
    let project = with_two_copies();
    project
        .write(
            ".claude/skills/logs/SKILL.md",
            TEXT.replace('\n', "\r\n") + "\r\n",
        )
        .write(".claude/skills/logs/guide.md", "\u{FEFF}Start at the end.")
        .write(
            ".agents/skills/logs/agents/openai.yaml",
            "interface:\n  display_name: Logs\n",
        )
        .assert_clean();
}

#[test]
fn a_formatters_blank_lines_are_no_difference_and_indentation_is_one() {
    const COPY: &str = ".claude/skills/logs/SKILL.md";
    let project = with_two_copies();
    project
        .write(COPY, TEXT.replace("\n\n", "\n").replace(").", "). "))
        .assert_clean();
    project.write(COPY, TEXT.replace("\n\nRead", "\n\n\n  Read"));
    assert_eq!(
        project.findings(&[]),
        [format!("warning stale-copy {COPY}:7")]
    );
}

#[test]
fn wording() {
    let mut shown = String::new();
    for (path, text) in [
        (
            ".claude/skills/logs/SKILL.md",
            &*format!("{TEXT}\nThen the rest.\n"),
        ),
        (".claude/skills/logs/guide.md", "Start at the top.\n"),
        (".claude/skills/logs/extra.md", "More.\n"),
        (".agents/skills/logs/extra.md", "More.\n"),
    ] {
        shown += &concise(with_two_copies().write(path, text));
    }
    let project = with_installed_copies();
    shown += &concise(
        project
            .append(SKILL, "\n## Tone\n\nBe brief.\n")
            .append(INSTALLED, "\nBe kind.\n"),
    );
    insta::assert_snapshot!(shown);
}

#[test]
fn fix_refreshes_the_unedited_copy_and_spares_the_edited_one() {
    let project = with_installed_copies();
    project
        .append(SKILL, "\n## Tone\n\nBe brief.\n")
        .append(INSTALLED, "\nBe kind.\n");
    let before = project.files();
    assert!(
        project
            .succeed("validate --diff")
            .stdout
            .contains("+Be brief.")
    );
    assert_eq!(project.files(), before);

    project.succeed("validate --fix");
    assert!(
        project
            .read(".agents/skills/diff-summary/SKILL.md")
            .contains("Be brief.")
    );
    assert_eq!(project.files()[INSTALLED], before[INSTALLED]);
    assert_eq!(
        project.findings(&[]),
        [format!("warning stale-copy {INSTALLED}:1")]
    );
}

#[test]
fn an_edited_copy_is_checked_even_where_git_ignores_it() {
    let project = with_installed_copies();
    project
        .write(".gitignore", ".claude/\n")
        .append(INSTALLED, "\n[a](gone.md)\n");
    let findings = project.findings(&[]);
    assert!(
        findings.len() == 2 && findings[1].starts_with("error broken-link .claude/"),
        "{findings:?}"
    );
    project
        .write("skillkit.toml", "exclude = [\".claude\"]")
        .assert_clean();
}

#[test]
fn a_rule_that_is_off_refreshes_nothing() {
    let project = with_installed_copies();
    project
        .append(SKILL, "\n## Tone\n\nBe brief.\n")
        .write("skillkit.toml", "[rules]\nstale-copy = \"off\"\n");
    let before = project.files();
    assert!(
        project
            .succeed("validate --fix")
            .stdout
            .contains("silenced 2 findings")
    );
    assert_eq!(project.files(), before);
}

#[test]
fn since_and_staged_go_by_what_has_changed() {
    let project = with_installed_copies();
    project.commit().append(SKILL, "\n## Tone\n\nBe brief.\n");
    let counts = || {
        (
            project.findings(&["--since", "HEAD"]).len(),
            project.findings(&["--staged"]).len(),
        )
    };
    assert_eq!(counts(), (2, 0));
    project.commit();
    assert_eq!(counts(), (0, 2));
}

#[test]
fn a_refreshed_copy_is_stale_in_the_commit_until_all_of_it_is_staged() {
    let project = with_installed_copies();
    project
        .commit()
        .write("skills/review/diff-summary/notes/tone.md", "Be brief.\n");
    project.git(&["add", "--all"]).succeed("validate --fix");
    let stray = ".claude/skills/diff-summary/mine.txt";
    let count = || project.findings(&["--staged"]).len();
    assert_eq!(count(), 2);
    project.git(&["add", "--update"]);
    assert_eq!(count(), 2);
    project.git(&["add", "--all"]).write(stray, "Untracked.");
    assert_eq!(count(), 0);
    project.git(&[
        "restore",
        "--staged",
        ".claude/skills/.skillkit-install.json",
    ]);
    assert_eq!(count(), 1);
}

#[test]
fn what_python_and_the_finder_leave_in_a_copy_is_no_difference() {
    let project = with_two_copies();
    for name in ["scripts/__pycache__/a.pyc", ".DS_Store"] {
        project.write(&format!(".claude/skills/logs/{name}"), b"\0");
    }
    assert_eq!(project.findings(&[]), [""; 0]);
}

#[test]
fn a_copy_from_another_catalog_is_refreshed_and_one_without_its_source_passes() {
    let (source, project) = (Project::valid(), Project::empty());
    source.run(&[
        "install",
        "--host",
        "claude",
        "--into",
        project.path("").to_str().unwrap(),
    ]);
    source.append(SKILL, "\n## Tone\n\nBe brief.\n");
    let report = project.run(&["validate", "--format", "json"]).json();
    assert_eq!(report["findings"][0]["fixable"], true, "{report}");
    project.succeed("validate --fix --strict");
    assert!(project.read(INSTALLED).contains("Be brief."));
    drop(source);
    project.assert_clean();
}

#[test]
fn isolation_checks_a_copy_that_is_only_behind() {
    let project = Project::valid();
    let clean = project.read(SKILL);
    project
        .append(SKILL, "\n## More\n\nRead this \u{202E} line.\n")
        .succeed("install --host claude --force");
    project.write(SKILL, clean);
    let has_hidden_text = |arguments| {
        project
            .findings(arguments)
            .iter()
            .any(|found| found.contains("hidden-text"))
    };
    assert_eq!(
        (has_hidden_text(&[]), has_hidden_text(&["--isolated"])),
        (false, true)
    );
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("stale-copy"));
}

#[test]
fn copies_that_were_written_for_each_host_are_pedantic() {
    let copies = |claudes_key: &str, claudes_line: &str, other_line: &str| {
        let project = Project::empty();
        let text = |key: &str, line: &str| {
            skill("seeds", &format!("description: Sorts seeds.{key}")) + line
        };
        project
            .write(
                ".claude/skills/seeds/SKILL.md",
                text(claudes_key, claudes_line),
            )
            .write(".agents/skills/seeds/SKILL.md", text("", other_line));
        project
    };
    let renamed = copies("", "Claude Code reads CLAUDE.md.", "Codex reads AGENTS.md.");
    assert_pedantic(&renamed, "stale-copy");
    let generated = copies("\nargument-hint: a month", "Call /sow.", "Call it.");
    assert_pedantic(&generated, "stale-copy");
    let edited = copies(
        "",
        "Claude Code reads CLAUDE.md twice.",
        "Codex reads AGENTS.md.",
    );
    assert_reported(&edited, "stale-copy");
}

#[test]
fn frontmatter_is_compared_by_its_values() {
    const COPY: &str = ".claude/skills/logs/SKILL.md";
    let project = with_two_copies();
    project.edit(
        COPY,
        "description: Reads logs. Use",
        "description: >-\n  Reads logs.\n  Use",
    );
    assert_eq!(project.findings(&["--profile", "standard"]), [""; 0]);
    assert_pedantic(
        project.edit(COPY, "name:", "targets: [a]\nname:"),
        "stale-copy",
    );
    project.edit(COPY, "Read [the", "Skim [the");
    assert!(
        concise(&project).contains(&format!("{COPY}:9:")),
        "{}",
        concise(&project)
    );
}

#[test]
fn fix_leaves_a_working_copy_rather_than_break_it_or_start_a_hook() {
    const HOOK: &str =
        "tier: 2\nhooks:\n  Stop:\n    - hooks:\n        - {type: command, command: date}\n";
    let edits: [fn(&Project) -> &Project; 3] = [
        |project| project.write(SKILL, ""),
        |project| {
            project.append(
                SKILL,
                "\n<<<<<<< HEAD\nOne.\n=======\nTwo.\n>>>>>>> other\n",
            )
        },
        |project| project.edit(SKILL, "tier: 2\n", HOOK),
    ];
    for edit in edits {
        let project = with_installed_copies();
        let before = project.read(INSTALLED);
        let run = edit(&project).run(&["validate", "--fix"]);
        assert_eq!(project.read(INSTALLED), before);
        assert!(run.stderr.contains("was not refreshed"), "{run:?}");
    }
}

#[cfg(unix)]
#[test]
fn fix_does_not_take_away_a_run_bit_that_was_given_to_a_copy() {
    use std::{fs, os::unix::fs::PermissionsExt};
    let project = Project::valid();
    project.write(
        &SKILL.replace("SKILL.md", "scripts/count.sh"),
        "#!/bin/sh\n",
    );
    project.succeed("install --host claude");
    let script = project.path(&INSTALLED.replace("SKILL.md", "scripts/count.sh"));
    fs::set_permissions(&script, fs::Permissions::from_mode(0o755)).unwrap();
    project
        .append(SKILL, "\nBe brief.\n")
        .run(&["validate", "--fix"]);
    assert_eq!(
        fs::metadata(script).unwrap().permissions().mode() & 0o777,
        0o755
    );
}

#[test]
fn no_command_copies_an_unfinished_source_unasked() {
    const CONFLICT: &str = "<<<<<<< HEAD\none\n=======\ntwo\n>>>>>>> other\n";
    for (file, text) in [
        ("SKILL.md", ""),
        ("scripts/a.sh", CONFLICT),
        ("references/a.md", CONFLICT),
    ] {
        for command in [&["sync"][..], &["validate", "--fix"]] {
            let project = with_installed_copies();
            let copies = || {
                let mut files = project.files();
                files.retain(|path, _| path.starts_with(".claude"));
                files
            };
            let before = copies();
            let run = project
                .write(&SKILL.replace("SKILL.md", file), text)
                .run(command);
            assert!(copies() == before, "{run:?}");
            assert!(
                !run.stdout.contains("can be mended with `--fix`"),
                "{run:?}"
            );
        }
    }
}

#[test]
fn a_skill_that_cannot_be_read_keeps_its_row_of_the_index() {
    let project = Project::valid();
    project.write(
        "README.md",
        "<!-- skillkit:index -->\n<!-- /skillkit:index -->\n",
    );
    project.succeed("validate --fix");
    let before = project.read("README.md");
    project.edit(SKILL, "tier: 2", "tier: [2").run(&["sync"]);
    assert_eq!(project.read("README.md"), before);
}

#[test]
fn a_copy_that_is_written_for_its_host_is_pedantic() {
    const COPY: &str = ".claude/skills/logs/SKILL.md";
    let with = |in_original: &str, old: &str, new: &str| {
        let project = with_two_copies();
        project.append(".agents/skills/logs/SKILL.md", in_original);
        project.edit(COPY, old, new);
        project
    };
    let (end, call) = ("(guide.md).\n", "Then type `/ci:retry`.\n");
    let ending_in = |line: &str| format!("{end}{line}\n");
    assert_pedantic(
        &with(call, end, &ending_in("Then type `$retry-build`.")),
        "stale-copy",
    );
    assert_pedantic(
        &with(call, end, &ending_in("Then type `/ci-retry`.")),
        "stale-copy",
    );
    assert_reported(
        &with(call, end, &ending_in("Then type `/ci:cancel`.")),
        "stale-copy",
    );
    assert_reported(
        &with(call, end, &ending_in("Then type `$cancel`.")),
        "stale-copy",
    );
    assert_pedantic(&with("", "name: logs\n", ""), "stale-copy");
    assert_pedantic(
        &with("", "name:", "allowed-tools: Read\nname:"),
        "stale-copy",
    );

    let steps = "Find the first error, and read the lines above it.\n".repeat(5);
    let stub = ending_in("Follow `.agents/skills/logs/SKILL.md`.");
    assert_pedantic(&with(&steps, end, &stub), "stale-copy");
    assert_reported(&with(&steps, end, end), "stale-copy");
    assert_reported(&with("Never deploy.\n", end, &stub), "stale-copy");
}

#[test]
fn a_copy_that_no_host_is_meant_to_load_is_pedantic() {
    let with_copy_in = |folder: &str| {
        let project = with_two_copies();
        project.write(&format!("{folder}/logs/SKILL.md"), format!("{TEXT}Stop.\n"));
        project
    };
    assert_pedantic(&with_copy_in("src/exports"), "stale-copy");
    assert_reported(&with_copy_in("skills"), "stale-copy");
}

#[test]
#[cfg(unix)]
fn a_folder_that_one_copy_links_to_is_in_both() {
    let project = with_two_copies();
    project.write(".agents/skills/logs/scripts/tail.sh", "tail log\n");
    assert_reported(&project, "stale-copy");
    project.symlink(
        ".claude/skills/logs/scripts",
        "../../../.agents/skills/logs/scripts",
    );
    assert_eq!(project.findings(&[]), [""; 0]);
}

#[test]
fn the_message_says_which_copy_has_more() {
    for (longer, words) in [
        (".agents", "lacks 2 lines of"),
        (".claude", "has 2 lines more than"),
    ] {
        let project = with_two_copies();
        project.append(
            &format!("{longer}/skills/logs/SKILL.md"),
            "Stop.\nReport.\n",
        );
        let said = project.run(&["validate", "--format", "concise"]).stdout;
        assert!(
            said.contains(&format!("this copy {words} `.agents/skills/logs`")),
            "{said}"
        );
    }
}

#[test]
fn a_changed_line_is_not_called_an_added_one() {
    let project = with_two_copies();
    project
        .append(".agents/skills/logs/SKILL.md", "Test.\nDeploy.\nTest.\n")
        .append(".claude/skills/logs/SKILL.md", "Test.\nDeploy.\nSkip.\n");
    assert!(
        project
            .run(&["validate"])
            .stdout
            .contains("this copy differs from")
    );
}

#[test]
fn a_value_without_its_quotes_does_not_make_an_idle_key_count() {
    let project = with_two_copies();
    for (host, key) in [(".agents", "owner: ops\n"), (".claude", "")] {
        let text =
            format!("---\nname: logs\ndescription: Reads logs: all of them.\n{key}---\nRead.\n");
        project.write(&format!("{host}/skills/logs/SKILL.md"), text);
    }
    assert_pedantic(&project, "stale-copy");
}

#[test]
fn the_message_counts_the_other_files_that_differ() {
    let project = with_two_copies();
    for name in ["a", "b", "c"] {
        project.write(&format!(".agents/skills/logs/{name}.md"), "# Notes\n");
    }
    let said = project.run(&["validate", "--format", "concise"]).stdout;
    assert!(
        said.contains("lacks `a.md`") && said.contains("in 2 more files"),
        "{said}"
    );
}

#[test]
fn another_description_is_not_called_other_instructions() {
    let project = with_two_copies();
    project.edit(
        ".claude/skills/logs/SKILL.md",
        "description: ",
        "description: Old. ",
    );
    let said = project.run(&["validate", "--format", "concise"]).stdout;
    assert!(
        said.contains("the frontmatter of this copy differs"),
        "{said}"
    );
}

#[test]
fn what_one_generator_made_to_differ_is_pedantic() {
    use super::helpers::{first_run, hosts::skill};
    let copies = |stamps: [&str; 2]| {
        let project = crate::support::Project::empty();
        for (at, folder) in [".agents", ".claude"].into_iter().enumerate() {
            let keys = format!("description: Sorts seeds.\nmetadata:\n  {}", stamps[at]);
            project.write(
                &format!("{folder}/skills/seeds/SKILL.md"),
                skill("seeds", &keys) + ["Count.\n", "Weigh.\n"][at],
            );
        }
        project
    };
    let (first, second) = ("generatedBy: v1", "generatedBy: v2");
    first_run::assert_pedantic(&copies([first; 2]), "stale-copy");
    first_run::assert_pedantic(&copies(["source: templates/seeds.md"; 2]), "stale-copy");
    first_run::assert_reported(&copies([first, second]), "stale-copy");
    let edited = copies([first; 2]);
    edited.edit(".claude/skills/seeds/SKILL.md", "Weigh.", "Count.\nWeigh.");
    first_run::assert_reported(&edited, "stale-copy");
    first_run::assert_reported(&copies(["source: a book"; 2]), "stale-copy");
}

#[test]
fn a_formatters_work_and_a_licence_change_no_instruction() {
    let (project, copy) = (with_two_copies(), ".claude/skills/logs/SKILL.md");
    project.append(".agents/skills/logs/SKILL.md", "\n```js\nlog('a',1)\n```\n");
    assert_pedantic(
        project.append(copy, "\n```js\nlog(\"a\", 1);\n```\n"),
        "stale-copy",
    );
    assert_reported(project.edit(copy, ", 1", ", -1"), "stale-copy");
    let project = with_two_copies();
    assert_pedantic(
        project.write(".claude/skills/logs/LICENSE.txt", "MIT\n"),
        "stale-copy",
    );
    assert_reported(
        project.write(".claude/skills/logs/guide.md", "Start anywhere.\n"),
        "stale-copy",
    );
}

#[test]
fn a_hand_made_copy_that_git_ignores_is_compared_and_nothing_more() {
    const COPY: &str = ".claude/skills/logs/SKILL.md";
    for pattern in [".claude/", ".claude/skills/", ".claude/skills/logs"] {
        let project = with_two_copies();
        project
            .write(".gitignore", pattern)
            .write(".claude/skills/logs/output.log", "Left by a run.\n")
            .commit()
            .assert_clean();
        project.write(".claude/skills/logs/guide.md", "Start at the top.\n");
        assert!(concise(&project).contains("`guide.md` differs between this copy and"));
        project.append(COPY, "\nThen [the rest](gone.md).\n");
        assert_eq!(
            project.findings(&[]),
            [format!("warning stale-copy {COPY}:8")]
        );
        project.succeed("validate --strict --staged");
        project
            .write("skillkit.toml", "exclude = [\".claude\"]")
            .assert_clean();
    }
}

#[test]
fn an_ignored_skill_is_left_alone_without_a_namesake_or_if_it_is_written_for_its_host() {
    let project = with_two_copies();
    project
        .write(".gitignore", ".claude/\n")
        .write(".claude/skills/mine/SKILL.md", "[Broken](gone.md)\n")
        .append(".agents/skills/logs/SKILL.md", "\nAsk Codex.\n")
        .append(".claude/skills/logs/SKILL.md", "\nAsk Claude.\n")
        .commit()
        .succeed("validate --strict --profile standard");
}

#[test]
fn a_copy_that_has_had_the_same_edit_as_its_source_is_not_edited() {
    let project = Project::valid();
    project.commit().succeed("install --host claude");
    for page in [SKILL, INSTALLED] {
        project.append(page, "\n## Tone\n\nBe brief.\n");
    }
    project.assert_clean();
    project.succeed("list --check");

    project.write("skills/review/diff-summary/notes.txt", "More.\n");
    assert!(concise(&project).contains("is behind its source"));
    project.succeed("validate --fix --strict");
}

#[test]
fn a_file_in_the_way_is_an_edit_and_holds_up_no_other_copy() {
    const MINE: &str = ".claude/skills/diff-summary/notes.txt";
    let project = with_installed_copies();
    project
        .write(MINE, "Mine.\n")
        .write("skills/review/diff-summary/notes.txt", "Ours.\n");
    assert!(concise(&project).contains("was edited, in `notes.txt`"));
    project.succeed("validate --fix");
    assert_eq!(project.read(MINE), "Mine.\n");
    assert_eq!(
        project.read(".agents/skills/diff-summary/notes.txt"),
        "Ours.\n"
    );
}

#[test]
fn a_refresh_that_install_refuses_names_that_command_and_holds_up_no_other() {
    let project = with_installed_copies();
    project
        .write("skills/testing/flaky-tests/.env", "PORT=80\n")
        .append(SKILL, "\n## Tone\n\nBe brief.\n");
    let said = project.succeed("validate --fix").stderr;
    assert!(
        said.contains("flaky-tests` was not refreshed. `skillkit install --update` says"),
        "{said}"
    );
    assert!(project.read(INSTALLED).contains("Be brief."));
    assert!(!project.path(".claude/skills/flaky-tests/.env").exists());
}

#[test]
fn the_summary_names_the_host_of_a_copy_that_differs() {
    let project = Project::empty();
    project
        .write(".cursor/skills/logs/SKILL.md", TEXT)
        .write(".gemini/skills/logs/SKILL.md", format!("{TEXT}\nMore.\n"));
    let summary = &project.run(&["validate", "--format", "json"]).json()["summary"];
    assert_eq!(
        summary["profiles"][0]["hosts"],
        serde_json::json!(["gemini", "cursor"])
    );
    assert_eq!(summary["skills"], 1);
}

#[test]
fn a_copy_may_call_a_skill_without_its_slash() {
    let project = crate::support::Project::empty();
    for (home, call) in [(".claude", "/ebb"), (".codex", "ebb")] {
        let text = super::helpers::hosts::plain("tides") + &format!("Then use `{call}`.\n");
        project.write(&format!("{home}/skills/tides/SKILL.md"), text);
    }
    super::helpers::first_run::assert_pedantic(&project, "stale-copy");
}

#[test]
fn a_title_is_no_instruction() {
    let project = crate::support::Project::empty();
    for (home, title) in [(".claude", "Tides"), (".agents", "The tides skill")] {
        let text = super::helpers::hosts::plain("tides") + &format!("\n# {title}\n");
        project.write(&format!("{home}/skills/tides/SKILL.md"), text);
    }
    super::helpers::first_run::assert_pedantic(&project, "stale-copy");
}
