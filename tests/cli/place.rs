//! The profile and hosts that follow from where a skill lies, and copies of one skill.

use serde_json::{Value, json};

use crate::support::Project;

fn plain(name: &str) -> String {
    format!(
        "---\nname: {name}\ndescription: Reads logs. Use when a build fails.\n---\n\nRead the log.\n"
    )
}

fn with_skills(folders: &[&str]) -> Project {
    let project = Project::empty();
    project.write(".git/HEAD", "");
    for folder in folders {
        project.write(
            &format!("{folder}/SKILL.md"),
            plain(folder.rsplit('/').next().unwrap()),
        );
    }
    project
}

fn summary(project: &Project, arguments: &[&str]) -> Value {
    project
        .run(&[&["validate", "--format", "json"], arguments].concat())
        .json()["summary"]
        .clone()
}

/// Each group of skills, as "profile: hosts".
fn judged(project: &Project, arguments: &[&str]) -> Vec<String> {
    let describe = |group: &Value| {
        let hosts = group["hosts"]
            .as_array()
            .unwrap()
            .iter()
            .map(|host| host.as_str().unwrap());
        format!(
            "{}: {}",
            group["profile"].as_str().unwrap(),
            Vec::from_iter(hosts).join(" ")
        )
    };
    summary(project, arguments)["profiles"]
        .as_array()
        .unwrap()
        .iter()
        .map(describe)
        .collect()
}

#[test]
fn the_folder_gives_the_profile_and_the_hosts() {
    for (folder, expected) in [
        ("skills/logs", "catalog: vscode copilot"),
        (".github/skills/logs", "standard: vscode copilot"),
        (".claude/skills/logs", "standard: vscode copilot claude"),
        ("app/.agents/skills/logs", "standard: vscode copilot codex"),
        (".codex/skills/logs", "standard: codex"),
        (".gemini/skills/logs", "standard: gemini"),
        (".opencode/skill/logs", "standard: opencode"),
        (
            ".unknown/skills/logs",
            "standard: vscode copilot claude codex",
        ),
    ] {
        let project = with_skills(&[folder]);
        for path in [".", folder] {
            assert_eq!(judged(&project, &[path]), [expected], "{folder}");
        }
        assert_eq!(
            project.run(&["validate"]).code == 0,
            expected.starts_with("standard"),
            "{folder}"
        );
    }
}

#[test]
fn a_plugins_skills_are_for_the_hosts_that_read_its_form() {
    for (manifest, expected) in [
        (".claude-plugin", "standard: vscode copilot claude codex"),
        (".codex-plugin", "standard: codex"),
        (".cursor-plugin", "standard: codex cursor"),
    ] {
        let project = with_skills(&["skills/logs"]);
        project.write(&format!("{manifest}/plugin.json"), r#"{"name": "logs"}"#);
        assert_eq!(judged(&project, &[]), [expected]);
    }
}

#[test]
fn what_the_user_chooses_wins_and_the_summary_gives_the_reason_otherwise() {
    let project = with_skills(&[".claude/skills/logs", "skills/tidy"]);
    let report = project.run(&["validate"]).stdout;
    for line in [
        "Profile `standard`, for vscode, copilot and claude: 1 skill is in `.claude/skills`.\n",
        "Profile `catalog`, for vscode and copilot: 1 skill is in no host's folder or plugin.\n",
    ] {
        assert!(report.contains(line), "{report}");
    }
    assert_eq!(
        project
            .succeed("validate --profile standard --host codex")
            .stdout,
        "Profile `standard`, for codex.\nChecked 2 skills: no problems.\n"
    );
    project.write("skillkit.toml", "profile = \"catalog\"");
    assert_eq!(
        judged(&project, &[".claude/skills/logs"]),
        ["catalog: vscode copilot claude"]
    );
}

#[test]
fn any_skill_can_show_the_convention_but_a_prompts_folder_does_not() {
    let with_tier = plain("tidy").replace("\n---\n\n", "\ntier: 2\n---\n\n");
    for (path, text, expected) in [
        (
            ".github/prompts/release.prompt.md",
            "Cut a release.\n",
            "standard",
        ),
        (
            ".github/skills/tidy/README.md",
            "# Tidy\n\nIt triggers on its own.\n",
            "standard",
        ),
        (".github/prompts/tidy.prompt.md", "Tidy up.\n", "catalog"),
        (
            ".github/skills/tidy/README.md",
            "# Tidy\n\n## Trigger phrases\n\n- tidy up\n",
            "catalog",
        ),
        (".github/skills/tidy/SKILL.md", &with_tier, "catalog"),
    ] {
        let project = with_skills(&[".github/skills/logs", ".github/skills/tidy"]);
        project.write(path, text);
        for named in [".", ".github/skills/logs"] {
            let group = &summary(&project, &[named])["profiles"][0];
            assert_eq!(group["profile"], expected, "{path}, {named}");
            assert_eq!(
                group["reason"].as_str().unwrap().contains(path),
                expected == "catalog"
            );
        }
    }
}

#[test]
fn a_stray_sign_in_a_large_collection_is_no_convention() {
    let folders: Vec<String> = (1..=21)
        .map(|number| format!(".github/skills/s{number}"))
        .collect();
    let project = with_skills(&Vec::from_iter(folders.iter().map(String::as_str)));
    project.edit(".github/skills/s1/SKILL.md", "name:", "tier: 1\nname:");
    assert_eq!(judged(&project, &[]), ["standard: vscode copilot"]);
    assert_eq!(
        judged(project.remove(&folders[20]), &[]),
        ["catalog: vscode copilot"]
    );
}

#[cfg(unix)]
#[test]
fn a_skill_that_a_hosts_folder_links_to_lies_there() {
    for (link, target) in [
        (".claude/skills", "../skills"),
        (".claude/skills/logs", "../../skills/logs"),
    ] {
        let project = with_skills(&["skills/logs"]);
        project.symlink(link, target);
        assert_eq!(
            judged(&project, &[]),
            ["standard: vscode copilot claude"],
            "{link}"
        );
    }
}

#[test]
fn new_writes_a_skill_that_passes_where_it_lies() {
    let project = with_skills(&[".claude/skills/logs"]);
    project.succeed("new tidy");
    assert!(project.path(".claude/skills/tidy/SKILL.md").exists());
    project.succeed("validate");
}

#[test]
fn a_project_without_skills_is_checked_but_not_its_readme() {
    let project = with_skills(&[]);
    project.write("README.md", "[The build](dist/index.html)\n");
    project.refuse("validate", "no skills found");
    project.write(".claude/agents/tidy.md", plain("tidy"));
    assert_eq!(
        project.succeed("validate").stdout,
        "Checked 0 skills and 1 other file: no problems.\n"
    );
    project.append(".claude/agents/tidy.md", "Read this \u{202E} line.\n");
    assert!(
        project
            .findings(&[])
            .iter()
            .any(|found| found.contains(".claude/agents/tidy.md"))
    );
}

#[test]
fn equal_copies_are_one_skill_with_one_of_each_fault() {
    let copies = [".agents/skills/logs", ".claude/skills/logs"];
    let project = with_skills(&copies);
    project.assert_clean();
    assert_eq!(
        judged(&project, &[]),
        ["standard: vscode copilot claude codex"]
    );
    for copy in copies {
        project.append(&format!("{copy}/SKILL.md"), "Read [the rules](gone.md).\n");
    }
    assert_eq!(
        project.findings(&[]),
        ["error broken-link .agents/skills/logs/SKILL.md:7"]
    );
    assert_eq!(
        project.findings(&[copies[1]]),
        ["error broken-link .claude/skills/logs/SKILL.md:7"]
    );
    assert_eq!(summary(&project, &[])["skills"], 1);
}

#[cfg(unix)]
#[test]
fn a_project_that_another_installer_has_filled_passes() {
    for installer in ["apm", "gh-skill", "npx-skills"] {
        let project = crate::cases::copy_of(
            &crate::support::repository()
                .join("fixtures/cases/installers")
                .join(installer),
        );
        project.succeed("validate");
        assert_eq!(summary(&project, &[])["skills"], 2, "{installer}");
    }
}

#[test]
fn what_is_silenced_is_counted_and_isolation_shows_it() {
    let project = with_skills(&[".claude/skills/logs"]);
    project
        .append(
            ".claude/skills/logs/SKILL.md",
            "\n<!-- skillkit-ignore broken-link: soon -->\n[a](a.md)\n\n[b](b.md)\n",
        )
        .edit(
            ".claude/skills/logs/SKILL.md",
            "name: logs",
            "name: logs\nflavour: mild",
        )
        .write(
            "skillkit.toml",
            "baseline = \"known.json\"\n[rules]\nunknown-key = \"off\"\n",
        )
        .succeed("validate --write-baseline known.json");
    let counts = |arguments: &[&str]| {
        let summary = summary(&project, arguments);
        json!([
            summary["errors"],
            summary["warnings"],
            summary["suppressed"]
        ])
    };
    assert_eq!(counts(&[]), json!([0, 0, 2]));
    assert!(
        project
            .succeed("validate")
            .stdout
            .contains("silenced 2 findings")
    );
    assert!(
        project
            .succeed("validate --format sarif")
            .stderr
            .contains("silenced 2 findings")
    );
    assert_eq!(counts(&["--isolated"]), json!([2, 1, 0]));

    project.write("skillkit.toml", "exclude = [\".claude\"]\nnot settings");
    assert_eq!(counts(&["--isolated"]), json!([2, 1, 0]));
    project.refuse(
        "validate --isolated --baseline known.json",
        "cannot be used with",
    );
}

#[test]
fn a_fault_that_many_files_have_is_one_entry_for_people() {
    let folders = ["a", "b", "c", "d", "e"].map(|name| format!(".claude/skills/{name}"));
    let project = with_skills(&folders.each_ref().map(String::as_str));
    for folder in &folders {
        project.append(
            &format!("{folder}/SKILL.md"),
            "Read [the playbook](playbook.md).\n",
        );
    }
    project.append(".claude/skills/e/SKILL.md", "Read [the notes](notes.md).\n");
    assert_eq!(project.findings(&[]).len(), 6);
    insta::assert_snapshot!(project.run(&["validate"]).stdout);
}

#[test]
fn a_fault_is_one_entry_though_a_template_filled_in_each_skills_name() {
    let names = ["ash", "birch", "cedar"];
    let folders = names.map(|name| format!(".claude/skills/{name}"));
    let project = with_skills(&folders.each_ref().map(String::as_str));
    for (name, folder) in names.iter().zip(&folders) {
        project.append(
            &format!("{folder}/SKILL.md"),
            &format!("Read [the playbook](notes/{name}.md).\n"),
        );
    }
    assert_eq!(project.findings(&[]).len(), 3);
    assert_eq!(
        project
            .run(&["validate"])
            .stdout
            .matches("[broken-link]")
            .count(),
        1
    );
}

#[test]
fn a_stray_beside_skills_that_hosts_load_is_spared_the_convention() {
    for stray in [
        "archive/old",
        "docs/examples/old",
        "packages/cli/skills/old",
        "old",
    ] {
        let project = with_skills(&[".claude/skills/logs", stray]);
        for path in [".", stray] {
            let report = project.succeed(&format!("validate {path}")).stdout;
            let reason =
                "1 skill is outside hosts' folders and plugins, in a project that is no catalog.\n";
            assert!(report.contains(reason), "{report}");
        }
    }
}

#[test]
fn a_project_that_could_be_a_catalog_has_no_strays() {
    let is_catalog =
        |project: &Project| judged(project, &[]).contains(&"catalog: vscode copilot".to_owned());
    for folders in [
        &["archive/old"][..],
        &[".claude/skills/logs", "skills/old"],
        &[".claude/skills/logs", "debugging/old"],
        &["tests/app/.claude/skills/logs", "tools/old"],
    ] {
        assert!(is_catalog(&with_skills(folders)), "{folders:?}");
    }
    let project = with_skills(&[".codex/skills/logs", "archive/old"]);
    project.edit("archive/old/SKILL.md", "name: old", "name: old\ntier: 2");
    assert!(is_catalog(&project));
}

#[test]
fn a_skills_folder_of_plugins_or_of_linked_skills_is_no_catalogs() {
    for (marketplace, source) in [
        (".claude-plugin", json!("./skills/logs")),
        (".github/plugin", json!("./skills/logs")),
        (".cursor-plugin", json!("./skills/logs")),
        (
            ".agents/plugins",
            json!({"source": "local", "path": "./skills/logs"}),
        ),
        (".claude-plugin", json!("./")),
    ] {
        let project = with_skills(&["skills/logs"]);
        let entry = json!({"name": "logs", "source": source});
        let text = json!({"name": "tools", "owner": {"name": "Us"}, "plugins": [entry]});
        project.write(&format!("{marketplace}/marketplace.json"), text.to_string());
        assert!(
            judged(&project, &[])[0].starts_with("standard"),
            "{marketplace}"
        );
    }
    let project = with_skills(&["skills/logs", "skills/tidy", "skills/draft"]);
    for name in ["logs", "tidy"] {
        project.write(
            &format!("skills/{name}/.claude-plugin/plugin.json"),
            json!({"name": name}).to_string(),
        );
    }
    project.succeed("validate");
}

#[cfg(unix)]
#[test]
fn a_skills_folder_that_a_hosts_folder_links_to_is_that_hosts() {
    let project = with_skills(&["skills/logs"]);
    project.symlink(".claude/skills", "../skills");
    assert_eq!(judged(&project, &[]), ["standard: vscode copilot claude"]);
}

#[test]
fn findings_in_test_data_and_pedantic_ones_wait_until_they_are_asked_for() {
    let project = with_skills(&[".claude/skills/logs"]);
    project
        .write("tool/fixtures/bad/SKILL.md", "No frontmatter.\n")
        .edit(
            ".claude/skills/logs/SKILL.md",
            "name: logs",
            "name: logs\ntags: [a]",
        );
    let broken = "error V-01 tool/fixtures/bad/SKILL.md:1";
    let key = "warning unknown-key .claude/skills/logs/SKILL.md:3";
    assert_eq!(project.findings(&[]), [""; 0]);
    assert_eq!(project.findings(&["tool/fixtures/bad"]), [broken]);
    for choice in [
        &["--profile", "standard"][..],
        &["--host", "codex"],
        &["--isolated"],
    ] {
        assert_eq!(project.findings(choice), [key, broken], "{choice:?}");
    }
    let audit = project.run(&["audit", "--format", "json"]).stdout;
    assert!(
        audit.contains("no chosen host reads the key `tags`"),
        "{audit}"
    );
    project.write("skillkit.toml", "[rules]\nunknown-key = \"warning\"\n");
    assert_eq!(project.findings(&[]), [key]);
}

#[test]
fn a_category_of_skills_about_tests_is_no_test_data() {
    let project = with_skills(&[".codex/skills/fixtures/logs"]);
    project.write(".codex/skills/fixtures/logs/SKILL.md", "No frontmatter.\n");
    assert_eq!(project.run(&["validate"]).code, 1);
}

#[test]
fn a_plugins_template_is_checked_when_it_is_named_or_on_offer() {
    let (project, template) = (Project::empty(), "starters/plugin-template");
    project
        .write(".claude/skills/log-reader/SKILL.md", plain("log-reader"))
        .write(
            &format!("{template}/.claude-plugin/plugin.json"),
            r#"{"name": "starter"}"#,
        )
        .write(
            &format!("{template}/skills/first/SKILL.md"),
            plain("Skill Name"),
        );
    assert_eq!(project.run(&["validate"]).code, 0);
    assert_eq!(project.run(&["validate", template]).code, 1);

    let entry = json!({"name": "starter", "source": format!("./{template}")});
    let marketplace = json!({"name": "team", "owner": {"name": "Team"}, "plugins": [entry]});
    project.write(".claude-plugin/marketplace.json", marketplace.to_string());
    assert_eq!(project.run(&["validate"]).code, 1);
}

#[test]
fn a_convention_that_rests_on_a_prompt_files_name_comes_with_the_way_out() {
    let project = Project::empty();
    project
        .write(".github/skills/log-reader/SKILL.md", plain("log-reader"))
        .write(".github/prompts/log-reader.prompt.md", "Read the log.\n");
    let run = project.run(&["validate"]);
    assert!(
        format!("{run:?}").contains("pass `--profile standard`"),
        "{run:?}"
    );
}

#[test]
fn a_few_prompt_files_that_are_named_after_skills_show_no_convention() {
    let project = Project::empty();
    for name in ["build", "deploy", "lint", "release"] {
        project.write(&format!(".github/skills/{name}/SKILL.md"), plain(name));
    }
    let add_prompt = |name: &str| {
        let prompt = "---\ndescription: Reads logs.\n---\n\nRead the log.\n";
        let path = format!(".github/prompts/{name}.prompt.md");
        project.write(&path, prompt).run(&["validate"]).code
    };
    assert_eq!([add_prompt("build"), add_prompt("deploy")], [0, 1]);
}

#[test]
fn a_stray_in_the_source_code_is_checked_when_it_is_named() {
    let project = Project::empty();
    project
        .write(".claude/skills/log-reader/SKILL.md", plain("log-reader"))
        .write("api/src/agents/planner/SKILL.md", plain("The Planner"));
    assert_eq!(project.run(&["validate"]).code, 0);
    assert_eq!(project.run(&["validate", "api/src"]).code, 1);
}

#[test]
fn a_stray_that_was_put_aside_in_a_hosts_folder_is_checked_when_it_is_named() {
    let project = with_skills(&[".claude/skills/logs"]);
    project.write(".claude/archive/skills/old/SKILL.md", plain("Old(1)"));
    assert_eq!(project.run(&["validate"]).code, 0);
    assert_eq!(project.run(&["validate", ".claude/archive"]).code, 1);
}

#[test]
fn skills_that_are_mostly_copied_to_a_hosts_folder_are_no_catalog() {
    let project = with_skills(&["skills/a", "skills/b", "skills/c", ".claude/skills/a"]);
    assert_eq!(project.run(&["validate"]).code, 1);
    project.write(".claude/skills/b/SKILL.md", plain("b"));
    assert_eq!(project.run(&["validate"]).code, 0);
}

fn application_with(folders: &[&str]) -> Project {
    let project = with_skills(folders);
    for number in 0..50 {
        project.write(&format!("server/part{number}.go"), "package server\n");
    }
    project
}

#[test]
fn an_application_that_offers_a_plain_skill_is_no_catalog() {
    let project = application_with(&["skills/logs"]);
    assert_eq!(project.findings(&[]), [""; 0]);
    project.append("skills/logs/SKILL.md", "Read [the notes](notes.md).\n");
    assert_eq!(
        project.findings(&[]),
        ["error broken-link skills/logs/SKILL.md:7"]
    );

    let as_plain = ["standard: vscode copilot claude codex"];
    assert_eq!(judged(&project, &["skills"]), as_plain);
    project.write("skillkit.toml", "exclude = [\"vendor\"]");
    assert_eq!(judged(&project, &[]), as_plain);
    project.edit("skills/logs/SKILL.md", "name: logs", "name: logs\ntier: 2");
    assert_eq!(judged(&project, &[]), ["catalog: vscode copilot"]);
}

#[test]
fn a_part_of_a_project_is_judged_as_it_is_in_the_whole() {
    let project = with_skills(&[".claude/skills/logs"]);
    project.write("docs/setup.md", "# Setup\n");
    project.append(
        ".claude/skills/logs/SKILL.md",
        "Read [the setup](docs/setup.md) and [the notes](notes.md).\n",
    );
    project.write(".claude/settings.json", "{bad");
    project.write(".mcp.json", "{bad");
    let (link, settings) = (
        "error broken-link .claude/skills/logs/SKILL.md:7",
        "error hooks .claude/settings.json:1",
    );
    assert_eq!(project.findings(&[".claude/skills"]), [link]);
    assert_eq!(project.findings(&[".claude/settings.json"]), [settings]);
    assert_eq!(project.findings(&[".claude"]), [settings, link]);
    let audit = project.succeed("audit .claude/skills --format json").json();
    assert_eq!(audit["summary"]["errors"], 1);
}

#[test]
fn a_part_of_a_marketplace_is_judged_as_it_is_in_the_whole() {
    let project = with_skills(&["plugins/ci/skills/logs", "plugins/ci/skills/builds"]);
    let entry = json!({"name": "ci", "source": "./plugins/ci"});
    let marketplace = json!({"name": "tools", "owner": {"name": "Team"}, "plugins": [entry]});
    project.write(".claude-plugin/marketplace.json", marketplace.to_string());
    project.write("plugins/ci/scripts/tail.sh", "tail log\n");
    project.append(
        "plugins/ci/skills/logs/SKILL.md",
        "\n```sh\nsh plugins/ci/scripts/tail.sh\n```\n",
    );
    for part in [".", "plugins", "plugins/ci", "plugins/ci/skills"] {
        assert_eq!(
            project.findings(&[part]),
            ["warning install-path plugins/ci/skills/logs/SKILL.md:9"],
            "{part}"
        );
    }
}

#[test]
fn a_catalog_that_is_no_part_of_its_repository_is_its_own_root() {
    let project = with_skills(&["teams/web/skills/logs", "teams/api/skills/logs"]);
    for part in ["teams/web", "teams/web/skills"] {
        let findings = project.findings(&[part, "--profile", "standard"]);
        assert_eq!(findings, [""; 0], "{part}");
    }
    project.run(&[
        "validate",
        "teams/web/skills",
        "--profile=catalog",
        "--unsafe-fixes",
    ]);
    assert!(
        project
            .path("teams/web/.github/prompts/logs.prompt.md")
            .exists()
    );
}

#[test]
fn a_plugins_template_and_its_skill_pass() {
    let project = with_skills(&[".claude/skills/logs"]);
    project.write("kit/templates/plugin.json", r#"{"name": "{{PLUGIN}}"}"#);
    project.write("kit/templates/SKILL.md", plain("{{SKILL_NAME}}"));
    let manifest = r#"{"name": "{{PLUGIN}}", "dependencies": {}}"#;
    project.write("templates/plugin/.claude-plugin/plugin.json", manifest);
    assert_eq!(project.findings(&[]), [""; 0]);
}

#[test]
fn an_application_that_has_no_skill_yet_starts_a_catalog() {
    let project = application_with(&[]);
    project.run(&[
        "new",
        "logs",
        "--category",
        "debugging",
        "--description",
        "Reads logs. Use when a build fails.",
    ]);
    assert_eq!(judged(&project, &[]), ["catalog: vscode copilot"]);
}

#[test]
fn what_an_application_keeps_off_the_way_is_counted_and_shown_on_request() {
    let project = application_with(&["game/config/haggle"]);
    project.append(
        "game/config/haggle/SKILL.md",
        "Read [the notes](notes.md).\n",
    );
    let report = project.succeed("validate").stdout;
    assert!(
        report.contains("Left out 1 pedantic finding; `--profile standard` shows all.\n"),
        "{report}"
    );
    assert_eq!(project.findings(&["--profile", "standard"]).len(), 1);
    assert_eq!(project.findings(&["game/config/haggle"]).len(), 1);
}

#[test]
fn test_data_may_lie_in_a_skill_or_in_a_folder_with_a_longer_name() {
    for (folder, is_test_data) in [
        (".claude/skills/logs/tests/skills/sample", true),
        ("tools/fixtures-old/.claude/skills/sample", true),
        (".claude/skills/logs/templates/sample", true),
        (".claude/skills/tests/sample", false),
    ] {
        let project = with_skills(&[".claude/skills/logs", folder]);
        project.append(
            &format!("{folder}/SKILL.md"),
            "Read [the notes](notes.md).\n",
        );
        assert_eq!(project.findings(&[]).is_empty(), is_test_data, "{folder}");
    }
}

#[test]
fn what_an_application_offers_is_checked_in_any_folder() {
    for folder in [
        "skills/logs",
        "agent-skills/logs",
        "packages/cli/skills/logs",
        "logs",
    ] {
        let project = application_with(&[folder]);
        project.write(&format!("{folder}/SKILL.md"), "# Logs\n");
        assert_eq!(
            project.findings(&[]),
            [format!("error V-01 {folder}/SKILL.md:1")]
        );
    }
}

#[test]
fn a_plugin_about_fixtures_is_no_test_data() {
    let project = with_skills(&["plugins/py-fixtures/skills/logs"]);
    project.write("plugins/py-fixtures/.claude-plugin/plugin.json", "{bad");
    assert_eq!(project.findings(&[]).len(), 1);
}

#[test]
fn a_name_that_hosts_here_forgive_is_not_packed() {
    let project = with_skills(&[".claude/skills/logs"]);
    project.edit(
        ".claude/skills/logs/SKILL.md",
        "name: logs",
        "name: Build Logs",
    );
    assert_eq!(project.findings(&[]), [""; 0]);
    let run = project.run(&["pack", "--output", "out"]);
    assert_ne!(run.code, 0);
    assert!((run.stdout + &run.stderr).contains("Build Logs"));
}

#[test]
fn a_route_that_serves_a_skill_is_no_broken_one() {
    let project = application_with(&[".claude/skills/logs"]);
    project.write("app/agent-skills/[skill]/SKILL.md/route.ts", "");
    assert_eq!(project.findings(&[]), [""; 0]);
}

#[test]
fn a_copy_without_frontmatter_is_one_fault() {
    let project = with_skills(&[".claude/skills/logs"]);
    project.write(".agents/skills/logs/SKILL.md", "Read the log.\n");
    assert_eq!(
        project.findings(&[]),
        ["error V-01 .agents/skills/logs/SKILL.md:1"]
    );
}

#[test]
fn a_key_of_another_scheme_or_a_few_readmes_are_no_convention() {
    let folders = ["a", "b", "c", "d"].map(|name| format!(".github/skills/{name}"));
    let with = |line: &str| {
        let project = with_skills(&folders.each_ref().map(String::as_str));
        project.edit(
            ".github/skills/a/SKILL.md",
            "name:",
            &format!("{line}\nname:"),
        );
        project
    };
    for line in ["tier: controller", "shortcut: opt", "supports: [linux]"] {
        assert_eq!(
            judged(&with(line), &[]),
            ["standard: vscode copilot"],
            "{line}"
        );
    }
    for line in [
        "tier: 9",
        "tier:",
        "shortcut: /opt",
        "supports: [prompt-file]",
    ] {
        assert_eq!(
            judged(&with(line), &[]),
            ["catalog: vscode copilot"],
            "{line}"
        );
    }
    let project = with("license: MIT");
    for (name, expected) in [
        ("a", "standard: vscode copilot"),
        ("b", "catalog: vscode copilot"),
    ] {
        project.write(
            &format!(".github/skills/{name}/README.md"),
            "## Trigger phrases\n\n- tidy up\n",
        );
        assert_eq!(judged(&project, &[]), [expected]);
    }
}

#[test]
fn a_skill_may_be_put_aside_in_a_hosts_folder() {
    assert_eq!(
        with_skills(&[".claude/skills/deprecated/logs"]).findings(&[]),
        [""; 0]
    );
    assert_eq!(
        with_skills(&[".claude/skills/email-templates/welcome"])
            .findings(&[])
            .len(),
        1
    );
}

#[test]
fn two_skills_that_share_little_but_a_name_are_no_stale_copies() {
    let steps = |word: &str| String::from_iter((0..30).map(|step| format!("{word} {step}.\n")));
    for (other, count) in [(steps("Lies"), 0), (steps("Read") + "Stop.\n", 1)] {
        let project = with_skills(&[".claude/skills/logs", ".agents/skills/logs"]);
        project.append(".claude/skills/logs/SKILL.md", &steps("Read"));
        project.append(".agents/skills/logs/SKILL.md", &other);
        assert_eq!(project.findings(&[]).len(), count);
    }
}

#[test]
fn an_unknown_program_may_name_its_files_in_lowercase() {
    for (home, count) in [(".harbour/skills", 0), (".claude/skills", 2)] {
        let project = with_skills(&[]);
        project.write(&format!("{home}/logs/skill.md"), plain("logs"));
        assert_eq!(project.findings(&[]).len(), 1, "{home}");
        project.write(&format!("{home}/tidy/skill.md"), plain("tidy"));
        assert_eq!(project.findings(&[]).len(), count, "{home}");
    }
}

#[test]
fn a_plugin_may_keep_a_skill_back_in_a_hidden_folder() {
    let project = with_skills(&["sea/skills/logs"]);
    project
        .write("sea/.claude-plugin/plugin.json", r#"{"name": "sea"}"#)
        .write("sea/.evals/before/SKILL.md", plain("moon"));
    assert_eq!(project.findings(&[]), [""; 0]);
    assert_eq!(project.findings(&["sea/.evals/before"]).len(), 1);
}

#[test]
fn a_link_from_the_root_works_in_a_projects_own_skill() {
    let project = with_skills(&[".claude/skills/logs"]);
    project.append(
        ".claude/skills/logs/SKILL.md",
        "Read [the job](etl/run.py).\n",
    );
    assert_eq!(project.findings(&[]).len(), 1);
    assert_eq!(project.write("etl/run.py", "").findings(&[]), [""; 0]);
    assert_eq!(project.findings(&["--profile", "standard"]).len(), 1);
}

#[test]
fn a_marketplaces_readme_need_not_list_a_skill_that_no_plugin_holds() {
    let names = ["a", "b", "c", "d"];
    let folders = names.map(|name| format!("plugins/{name}/skills/{name}"));
    let project = with_skills(&folders.each_ref().map(String::as_str));
    let offer = |name: &str| {
        let manifest = format!(r#"{{"name": "{name}"}}"#);
        project.write(
            &format!("plugins/{name}/.claude-plugin/plugin.json"),
            manifest,
        )
    };
    for name in &names[..3] {
        offer(name);
    }
    project.write(
        "README.md",
        "| Skill | Does |\n|---|---|\n| `a` | x |\n| `b` | x |\n| `c` | x |\n",
    );
    assert_eq!(project.findings(&[]), [""; 0]);
    assert_eq!(offer("d").findings(&[]).len(), 1);
}

#[test]
fn another_tools_template_is_no_skill() {
    for name in ["{{SKILL_NAME}}", "<skill-name>", "\"{name}\""] {
        let project = with_skills(&[".claude/skills/logs"]);
        project.write("tools/templates/SKILL.md", plain(name));
        assert_eq!(summary(&project, &[])["skills"], 1, "{name}");
        project.write("skills/email-template/SKILL.md", plain(name));
        assert_eq!(summary(&project, &[])["skills"], 2, "{name}");
    }
}

#[test]
fn a_home_folder_matters_in_a_projects_hook_and_less_in_its_skill() {
    let project = with_skills(&[".claude/skills/logs"]);
    project.append(
        ".claude/skills/logs/SKILL.md",
        "Read `/home/mvarga/work/ports.md`.\n",
    );
    assert_eq!(project.findings(&[]), [""; 0]);
    assert_eq!(project.findings(&["--profile", "standard"]).len(), 1);
    let hook = r#"{"type": "command", "command": "sh /home/mvarga/work/start.sh"}"#;
    project.write(
        ".codex/hooks.json",
        format!(r#"{{"hooks": {{"Stop": [{{"hooks": [{hook}]}}]}}}}"#),
    );
    assert_eq!(
        project.findings(&[]),
        ["warning local-path .codex/hooks.json:1"]
    );
}

#[test]
fn a_pack_in_the_skills_folder_takes_nothing_from_outside_it() {
    let project = with_skills(&["skills/logs", "private/keys"]);
    let report = project
        .run_in(
            "skills",
            &["pack", "--profile", "standard", "--output", "../out"],
        )
        .stdout;
    assert!(
        report.contains("logs") && !report.contains("keys"),
        "{report}"
    );
}

#[test]
fn a_sample_in_a_plugin_is_a_catalog_of_its_own() {
    let project = with_skills(&["skills/logs", "examples/demo/skills/logs"]);
    project.write(".claude-plugin/plugin.json", r#"{"name": "ci"}"#);
    project.run(&["validate", "examples/demo", "--profile=catalog", "--fix"]);
    assert!(project.path("examples/demo/.github/prompts").exists());
    assert!(!project.path(".github").exists());
}

#[test]
fn a_skill_that_is_started_in_a_part_of_a_project_joins_those_there() {
    let project = application_with(&["skills/logs", ".claude/skills/a", ".claude/skills/b"]);
    for (part, name) in [("skills", "builds"), (".claude/skills", "tests")] {
        let description = "Reads reports. Use when a build fails.";
        let run = project.run_in(part, &["new", name, "--description", description]);
        assert!(
            project.path(&format!("{part}/{name}/SKILL.md")).exists(),
            "{run:?}"
        );
        assert!(!project.path(&format!("{part}/.github")).exists());
    }
    assert_eq!(project.run(&["validate"]).code, 0);
}

#[test]
fn a_snapshot_of_the_project_or_a_quoted_skill_is_checked_when_it_is_named() {
    for (hideaway, folder) in [
        (".claude/worktrees", "fix/.claude/skills/old"),
        (".updater", "base/.claude/skills/logs"),
        (".claude/skills/logs/references", "upstream/old"),
    ] {
        let project = with_skills(&[".claude/skills/logs"]);
        project.write(&format!("{hideaway}/{folder}/SKILL.md"), "# Old\n");
        assert_eq!(project.run(&["validate"]).code, 0, "{hideaway}");
        let named = format!("{hideaway}/{folder}");
        assert_eq!(project.run(&["validate", &named]).code, 1, "{hideaway}");
    }
}

#[test]
fn many_skills_with_a_tier_and_nothing_else_have_a_scheme_of_their_own() {
    let project = with_skills(&[]);
    for name in ["a", "b", "c", "d", "e"] {
        let text = plain(name).replace("description:", "tier: 2\ndescription:");
        project.write(&format!(".github/skills/{name}/SKILL.md"), text);
    }
    assert_eq!(judged(&project, &[]), ["standard: vscode copilot"]);
    project.edit(".github/skills/a/SKILL.md", "tier:", "shortcut: /a\ntier:");
    assert_eq!(judged(&project, &[]), ["catalog: vscode copilot"]);
}

#[test]
fn a_sample_marketplace_or_a_plugin_for_tests_is_checked_when_it_is_named() {
    let project = with_skills(&[".claude/skills/logs"]);
    project.write("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    let entry = json!({"name": "gone", "source": "./gone"});
    let marketplace = json!({"name": "tools", "owner": {"name": "Team"}, "plugins": [entry]});
    project.write(
        "kit/examples/.claude-plugin/marketplace.json",
        marketplace.to_string(),
    );
    let manifest = r#"{"name": "gold", "skills": ["gone"]}"#;
    project.write("kit/tests/gold/.claude-plugin/plugin.json", manifest);
    assert_eq!(project.findings(&[]), [""; 0]);
    for sample in ["kit/examples", "kit/tests/gold"] {
        assert_eq!(project.run(&["validate", sample]).code, 1, "{sample}");
    }
}

#[test]
fn a_live_skill_is_not_taken_for_a_snapshot_or_a_sample() {
    for (plugin, folder) in [
        ("other", ".dotfiles/claude/.claude/skills/bad"),
        ("examples/kit", "examples/kit/skills/bad"),
        ("packages/test", "packages/test/skills/bad"),
        ("template-engine/kit", "template-engine/kit/skills/bad"),
    ] {
        let project = with_skills(&[".claude/skills/logs"]);
        project.write(
            &format!("{plugin}/.claude-plugin/plugin.json"),
            r#"{"name": "kit"}"#,
        );
        project.write(&format!("{folder}/SKILL.md"), "# Bad\n");
        assert_eq!(project.run(&["validate"]).code, 1, "{folder}");
    }
    let project = application_with(&[]);
    project
        .write("agent/tools/bad/SKILL.md", "# Bad\n")
        .write("skillkit.toml", "");
    assert_eq!(project.run(&["validate"]).code, 1);
}

#[test]
fn a_secret_in_a_template_of_a_plugin_is_reported() {
    let project = with_skills(&["templates/kit/skills/logs"]);
    project.write(
        "templates/kit/.claude-plugin/plugin.json",
        r#"{"name": "kit"}"#,
    );
    let token = ["ghp", "_q8Zr2LmV0cTn5HwB7yKd3XsJ9aFg4PeU6iNo"].concat();
    project.append("templates/kit/skills/logs/SKILL.md", &token);
    assert_eq!(
        project.findings(&[]),
        ["warning secret templates/kit/skills/logs/SKILL.md:7"]
    );
}

#[test]
fn a_first_skill_goes_into_the_hosts_folder_in_which_it_is_started() {
    for part in [".agents", ".agents/skills"] {
        let project = with_skills(&[".claude/skills/logs"]);
        project.write(".agents/skills/.keep", "");
        let description = "Reads reports. Use when a build fails.";
        let run = project.run_in(part, &["new", "builds", "--description", description]);
        assert!(
            project.path(".agents/skills/builds/SKILL.md").exists(),
            "{run:?}"
        );
    }
}

#[test]
fn a_quoted_skill_is_checked_where_a_host_looks_inside_skills() {
    let project = with_skills(&[".agents/skills/logs", ".agents/skills/logs/references/old"]);
    project.write(
        ".agents/skills/logs/references/.up/older/SKILL.md",
        "# Older\n",
    );
    assert_eq!(project.findings(&[]), [""; 0]);
    project.write(".agents/skills/logs/references/old/SKILL.md", "# Old\n");
    assert_eq!(
        project.findings(&[]),
        ["error V-01 .agents/skills/logs/references/old/SKILL.md:1"]
    );
}

#[test]
fn init_in_a_part_of_a_project_sets_up_the_project() {
    for part in ["skills", ".claude"] {
        let project = with_skills(&["skills/builds", ".claude/skills/logs"]);
        assert_eq!(project.run_in(part, &["init"]).code, 0);
        assert!(project.path("skillkit.toml").exists(), "{part}");
        assert!(!project.path(part).join("skillkit.toml").exists());
    }
}

#[test]
fn nothing_is_said_of_a_path_into_a_submodule_that_is_not_checked_out() {
    let project = Project::empty();
    let body = "Read [it](../../outer/a.md) and `${CLAUDE_PLUGIN_ROOT}/outer/b.md`.\n";
    let plugins = r#"[{"name": "kit", "source": "./"}, {"name": "deep", "source": "./outer/deep"},
        {"name": "outer", "source": "./outer", "strict": false, "skills": ["./skills/a"]}]"#;
    let hooks = r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh \"${CLAUDE_PLUGIN_ROOT}/outer/c.sh\""}]}]}}"#;
    project
        .write("skills/logs/SKILL.md", plain("logs") + body)
        .write("hooks/hooks.json", hooks)
        .write(
            ".claude-plugin/marketplace.json",
            format!(r#"{{"name": "shop", "owner": {{"name": "A"}}, "plugins": {plugins}}}"#),
        )
        .commit();
    std::fs::create_dir(project.path("outer")).unwrap();
    assert_eq!(project.findings(&[]).len(), 5);

    project.write(
        ".gitmodules",
        "[submodule \"outer\"]\n\tpath = outer\n\turl = ../outer\n",
    );
    project.git(&["add", ".gitmodules"]);
    let entry = format!("160000,{},outer", "1".repeat(40));
    project.git(&["update-index", "--add", "--cacheinfo", &entry]);
    assert_eq!(project.findings(&[]), [""; 0]);
    assert_eq!(project.findings(&["--staged"]), [""; 0]);

    // What its removal breaks is new.
    project.git(&["commit", "--message=add"]);
    assert_eq!(project.findings(&["--since", "HEAD"]), [""; 0]);
    project.git(&["rm", "outer"]);
    assert_eq!(project.findings(&["--since", "HEAD"]).len(), 5);
}

#[test]
fn a_skills_own_fixtures_are_test_data() {
    for (folder, count) in [("tests/fixtures", 0), ("guides", 1)] {
        let project = with_skills(&[".claude/skills/logs"]);
        project
            .append(
                ".claude/skills/logs/SKILL.md",
                &format!("See `{folder}/a.md`.\n"),
            )
            .write(
                &format!(".claude/skills/logs/{folder}/a.md"),
                "Read [it](gone.md).\n",
            );
        assert_eq!(project.findings(&[]).len(), count, "{folder}");
        let token = ["ghp", "_q8Zr2LmV0cTn5HwB7yKd3XsJ9aFg4PeU6iNo"].concat();
        project.append(&format!(".claude/skills/logs/{folder}/a.md"), &token);
        assert_eq!(project.findings(&[]).len(), count + 1, "{folder}");
    }
}

#[test]
fn a_plugin_in_an_archive_is_checked_when_it_is_named_or_on_offer() {
    let with_plugin_in = |folder: &str| {
        let project = with_skills(&[".claude/skills/logs"]);
        project
            .write(
                &format!("{folder}/.claude-plugin/plugin.json"),
                r#"{"name": "kit"}"#,
            )
            .write(&format!("{folder}/skills/bad/SKILL.md"), "# Bad\n");
        project
    };
    let project = with_plugin_in("archive/2025/kit");
    assert_eq!(project.findings(&[]), [""; 0]);
    assert_eq!(project.run(&["validate", "archive"]).code, 1);
    let shop = r#"{"name": "shop", "owner": {"name": "A"}, "plugins": [{"name": "kit", "source": "./archive/2025/kit"}]}"#;
    project.write(".claude-plugin/marketplace.json", shop);
    assert_eq!(project.run(&["validate"]).code, 1);

    assert_eq!(with_plugin_in("plugins/backup").run(&["validate"]).code, 1);
    for folder in [
        ".agents/skills/archive/bad",
        ".claude/skills/backup",
        "tools/skills/backup",
    ] {
        let project = with_skills(&[".claude/skills/logs"]);
        project.write(&format!("{folder}/SKILL.md"), "# Bad\n");
        assert_eq!(project.run(&["validate"]).code, 1, "{folder}");
    }
}

#[test]
#[cfg(unix)]
fn a_symlink_may_lead_into_a_submodule_that_is_not_checked_out() {
    for (target, count) in [("outer", 0), ("outer/docs", 0), ("gone/docs", 1)] {
        let project = with_skills(&[".claude/skills/logs"]);
        project
            .write(".gitmodules", "[submodule \"outer\"]\n\tpath = outer\n")
            .append(".claude/skills/logs/SKILL.md", "Read [it](shared/a.md).\n")
            .symlink(".claude/skills/logs/shared", format!("../../../{target}"));
        std::fs::create_dir(project.path("outer")).unwrap();
        let findings = project.findings(&[]);
        let dead_links = findings
            .iter()
            .filter(|found| found.contains("broken-link"));
        assert_eq!(dead_links.count(), count, "{target}: {findings:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_plugins_skills_are_also_for_the_host_of_a_plugin_that_links_to_them() {
    let project = Project::empty();
    project
        .write(
            ".codex-plugin/plugin.json",
            r#"{"name": "kit", "skills": "./skills"}"#,
        )
        .write("wrapper/.claude-plugin/plugin.json", r#"{"name": "kit"}"#)
        .write(
            "skills/tides/SKILL.md",
            "---\nname: tides\ndescription: Looks up tides.\n---\n",
        )
        .symlink("wrapper/skills", "../skills");
    let report = project.run(&["validate", "--format", "json"]).json();
    let hosts = serde_json::json!(["vscode", "copilot", "claude", "codex"]);
    assert_eq!(report["summary"]["profiles"][0]["hosts"], hosts);
}

#[test]
fn a_plugin_with_trigger_phrases_beside_a_plugin_of_one_skill_is_no_skill() {
    for part in ["skills/tides/SKILL.md", "commands/tides.md"] {
        let page = |name: &str| format!("---\nname: {name}\ndescription: Looks it up.\n---\n");
        let project = Project::empty();
        project
            .write(
                "plugins/ebb/.claude-plugin/plugin.json",
                r#"{"name": "ebb"}"#,
            )
            .write("plugins/ebb/SKILL.md", page("ebb"))
            .write(
                "plugins/coast/.claude-plugin/plugin.json",
                r#"{"name": "coast"}"#,
            )
            .write(
                "plugins/coast/README.md",
                "# Coast\n\n## Trigger phrases\n\n- \"when is high tide\"\n",
            )
            .write(&format!("plugins/coast/{part}"), page("tides"));
        assert_eq!(project.findings(&[]), [""; 0], "{part}");
    }
}

#[test]
fn a_template_for_new_skills_that_no_plugin_ships_has_only_pedantic_faults() {
    let project = Project::empty();
    let page = |name: &str| {
        format!(
            "---\nname: {name}\ndescription: Looks it up.\n---\nSee [more](references/topic-details.md).\n"
        )
    };
    project
        .write(".claude-plugin/plugin.json", r#"{"name": "coast"}"#)
        .write("template/SKILL.md", page("template"))
        .write("skills/template/SKILL.md", page("template"));
    let links = |arguments: &[&str]| {
        Vec::from_iter(
            project
                .findings(arguments)
                .into_iter()
                .filter(|found| found.contains("broken-link")),
        )
    };
    assert_eq!(links(&[]), ["error broken-link skills/template/SKILL.md:5"]);
    assert_eq!(links(&["--profile", "standard"]).len(), 2);
}

#[cfg(unix)]
#[test]
fn a_skill_that_is_linked_into_a_plugin_is_judged_as_that_plugins() {
    for (link, target) in [
        ("plugins/sea/skills/logs", "../../../skills/logs"),
        ("plugins/sea/skills", "../../skills"),
    ] {
        let project = with_skills(&["skills/logs"]);
        project
            .write(
                "plugins/sea/.claude-plugin/plugin.json",
                r#"{"name": "sea"}"#,
            )
            .symlink(link, target);
        let said = project.succeed("validate").stdout;
        assert!(
            said.contains("claude and codex: 1 skill is in a plugin"),
            "{said}"
        );
    }
}

#[test]
fn codexs_own_skills_and_a_plain_page_are_not_meant_to_be_loaded() {
    let project = Project::empty();
    let skill = |name: &str| {
        format!("---\nname: {name}\ndescription: Reads the tides. Use when sailing.\n---\nRead.\n")
    };
    project
        .write(".codex/skills/tides/SKILL.md", skill("tides"))
        .write(".codex/skills/.system/maps/SKILL.md", skill("maps"))
        .write("docs/skills/knots/SKILL.md", "# Knots\n");
    assert_eq!(project.findings(&[]).len(), 2);
    project
        .write(".codex/skills/.system/.codex-system-skills.marker", "1\n")
        .write(
            "AGENTS.md",
            "For knots, read `docs/skills/knots/SKILL.md`.\n",
        );
    assert_eq!(project.findings(&[]), [""; 0]);
}
