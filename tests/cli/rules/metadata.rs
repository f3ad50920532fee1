use super::helpers::{
    edits::{PURPOSE, assert_edit_gives, assert_edit_is_clean},
    examples::wording_of_bad_example,
    first_run::{assert_pedantic, assert_reported},
    hosts::plain,
    tides::{TIDES, with_body},
};
use crate::support::{PROMPT, Project, README, SKILL};

#[test]
fn there_is_one_finding_for_each_way_to_break_the_frontmatter() {
    let cases = [
        ("---\nname", "name", 1),
        ("---\nname", "\n---\nname", 1),
        ("tests.\n---\n", "tests.\n", 1),
        ("name: diff-summary\n", "", 1),
        ("name: diff-summary", "name: 404", 2),
        ("name: diff-summary", "name: Diff_Summary", 2),
        ("name: diff-summary", "name: other", 2),
        ("Use when a", "Use when: a", 3),
        ("tier: 2", "tier: 2\ntier: 3", 6),
        ("  - azure-devops", "  - azure-devop", 9),
        ("  - azure-devops", "\t- azure-devops", 9),
        ("shortcut: /diff-summary\n", "", 1),
        ("shortcut: /diff-summary", "shortcut: diff summary", 10),
        ("  - prompt-file", "  - telepathy", 12),
        (
            "  - Reads at most 50 files of a diff.\n  - Does not run tests.\n",
            "",
            15,
        ),
        ("  - Does not run tests.", "  - Tests: not run", 17),
    ];
    for (old, new, line) in cases {
        assert_edit_gives(SKILL, old, new, &[("error V-01", line)]);
    }
}

#[test]
fn it_counts_a_description_in_characters() {
    let with_length = |length: usize| {
        format!(
            "description: {PURPOSE} {}\n# ",
            "é".repeat(length - PURPOSE.len() - 1)
        )
    };
    assert_edit_is_clean(SKILL, "description: ", &with_length(1024));
    assert_edit_gives(
        SKILL,
        "description: ",
        &with_length(1025),
        &[("error V-01", 3)],
    );
}

#[test]
fn a_shortcut_that_is_not_the_name_needs_the_prompt_to_provide_it() {
    let project = Project::valid();
    project
        .edit(SKILL, "/diff-summary", "/summary")
        .edit(README, "/diff-summary", "/summary");
    assert_eq!(project.findings(&[]), [format!("error V-01 {SKILL}:10")]);
    project
        .edit(PROMPT, "agent: agent", "name: summary")
        .assert_clean();
}

#[test]
fn the_portable_form_means_the_same() {
    let project = Project::valid();
    let text = project.read(SKILL);
    let keys = &text[text.find("category:").unwrap()..text.find("---\n\n").unwrap()];
    let portable = "metadata:\n  category: review\n  tier: \"2\"\n  shortcut: /diff-summary\n  supports: prompt-file\n  \
                    platforms: |\n    vscode\n    github-copilot\n    azure-devops\n  \
                    limitations: \"Reads at most 50 files of a diff.\\nDoes not run tests.\"\n";
    project.edit(SKILL, keys, portable).assert_clean();
    assert_eq!(
        project.edit(SKILL, "    vscode", "    vim").findings(&[]),
        [format!("error V-01 {SKILL}:10")]
    );
}

#[test]
fn a_symlink_as_text_and_an_archive_are_named_for_what_they_are() {
    let project = with_body("");
    project
        .write(TIDES, "../../source/tides.md")
        .write("skills/winds/winds.skill", "PK");
    assert_eq!(
        project.findings(&[]),
        [
            format!("error V-01 {TIDES}:1"),
            "warning V-01 skills/winds/winds.skill:1".to_owned()
        ]
    );
    project.write(
        "skills/winds/README.md",
        "# Winds\n\n## Trigger phrases\n\n- `/winds`\n",
    );
    let said = project.run(&["validate", "--fix"]).stdout;
    assert!(
        said.contains("symlink") && said.contains("unpack") && !said.contains("delete"),
        "{said}"
    );
    assert_eq!(project.read(TIDES), "../../source/tides.md");
    Project::empty()
        .write("winds.zip", "PK")
        .refuse("validate", "unpack it");
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("metadata"));
}

#[test]
fn the_folders_name_is_pedantic_only_for_a_stray_skill() {
    let project = Project::empty();
    project
        .write(".claude/skills/seeds/SKILL.md", plain("seeds"))
        .write("packages/cli/SKILL.md", plain("garden"));
    assert_pedantic(&project, "V-01");
    project.write(".claude/skills/seeds/SKILL.md", plain("sowing"));
    assert_reported(&project, "V-01");
}

#[test]
fn a_name_that_every_host_loads_is_pedantic_unless_it_looks_copied() {
    let named = |home: &str, line: &str| {
        let project = Project::empty();
        let text = plain("tide-table").replace("name: tide-table\n", line);
        project.write(&format!("{home}/tide-table/SKILL.md"), text);
        project
    };
    for line in ["", "name: Tide Table\n", "name: coast-tide-table\n"] {
        assert_pedantic(&named(".claude/skills", line), "V-01");
    }
    assert_reported(&named(".claude/skills", "name: moon-phases\n"), "V-01");
    assert_reported(&named(".claude/skills", "name: tide&table\n"), "V-01");
    assert_reported(&named(".gemini/skills", ""), "V-01");
}

#[test]
fn the_help_fits_what_is_there() {
    for (path, text, help) in [
        (
            TIDES,
            "name: tides\ndescription: Looks.\n",
            "put a `---` line above the keys",
        ),
        (
            "sea/skills/SKILL.md",
            &plain("waves"),
            "a folder of its own, `skills/waves`",
        ),
        (
            TIDES,
            "---\nname: tides\ndescription: Use when: \"high\"\n---\n",
            "in single quotes",
        ),
        (
            TIDES,
            "---\nname: tides\nargument-hint: \"a\" [\"b\"]\n---\n",
            "in single quotes",
        ),
        (
            TIDES,
            "---\nname: tides\ndescription: Use when: it's high\n---\n",
            "in double quotes",
        ),
        (
            TIDES,
            "---\nname: tides\ndescription: Use when: in C:\\sea\n---\n",
            "in single quotes",
        ),
    ] {
        let said = super::helpers::wording::wording_for("V-01", &[(path, text)]);
        assert!(said.contains(help), "{said}");
    }
}

#[test]
fn a_name_that_the_skill_calls_itself_by_is_pedantic() {
    let with = |body: &str| {
        let project = Project::empty();
        project.write(".claude/skills/tdd/SKILL.md", plain("tests-first") + body);
        project
    };
    assert_pedantic(&with("\n# Tests First\n"), "V-01");
    assert_pedantic(&with("Type `/tests-first` to start.\n"), "V-01");
    assert_reported(&with("\n# Red, green\n\nSee src/tests-first/a.\n"), "V-01");
}

#[test]
fn a_closing_line_with_more_on_it_is_named() {
    for closing in [
        "---# Tides",
        "--------",
        "---# Tides\n\nLook it up: twice: a day\n\n---",
    ] {
        let project = with_body("Look it up.");
        project.edit(TIDES, "tides.\n---", &format!("tides.\n{closing}"));
        assert_eq!(
            project.findings(&[]),
            [format!("error V-01 {TIDES}:4")],
            "{closing}"
        );
    }
}

#[test]
fn a_faulty_name_is_blamed_on_the_sign_that_hosts_mind() {
    let project = Project::empty();
    let text = "---\nname: Read logs (all)\ndescription: Reads logs.\n---\nRead.\n";
    project.write(".claude/skills/logs/SKILL.md", text);
    let said = project.run(&["validate", "--format", "concise"]).stdout;
    assert!(said.contains("holds `(`"), "{said}");
}

#[test]
fn the_cut_that_the_help_asks_for_is_enough_for_every_host() {
    let project = Project::empty();
    let text = format!(
        "---\nname: logs\ndescription: 🌊🌊{}\n---\nRead.\n",
        "a".repeat(1_030)
    );
    project.write(".claude/skills/logs/SKILL.md", text);
    assert!(
        project
            .run(&["validate"])
            .stdout
            .contains("cut at least 10 characters")
    );
    project.edit(
        ".claude/skills/logs/SKILL.md",
        &format!("🌊{}", "a".repeat(10)),
        "🌊",
    );
    assert_eq!(project.findings(&[]), [""; 0]);
}

#[test]
fn skills_that_share_the_name_of_their_folders_are_not_told_to_take_it() {
    let project = crate::support::Project::empty();
    for name in ["ebb", "flood", "slack"] {
        project
            .write(
                &format!("plugins/{name}/.claude-plugin/plugin.json"),
                format!(r#"{{"name": "{name}"}}"#),
            )
            .write(
                &format!("plugins/{name}/skills/api/SKILL.md"),
                super::helpers::hosts::plain(name),
            );
    }
    assert_eq!(project.findings(&[]), [""; 0]);
    let before = project.files();
    let run = project.run(&[
        "validate",
        "--profile",
        "standard",
        "--unsafe-fixes",
        "--format",
        "json",
    ]);
    assert!(
        run.stdout.contains("rename the folder to `flood`"),
        "{}",
        run.stdout
    );
    assert_eq!(project.files(), before);
}

#[test]
fn a_skills_template_of_a_skill_keeps_its_made_up_name() {
    use super::helpers::{first_run, hosts::plain};
    let project = first_run::plugin_with("Copy `templates/SKILL.md`.");
    project.write("skills/tides/templates/SKILL.md", plain("new-one"));
    first_run::assert_pedantic(&project, "V-01");
}

#[test]
fn a_plugins_example_of_a_skill_and_a_skeleton_are_pedantic() {
    use super::helpers::first_run;
    for folder in ["docs/examples/ebb", "templates/skeleton/skills/skill-name"] {
        let project = first_run::plugin_with("Read.");
        project.write(
            &format!("{folder}/SKILL.md"),
            "---\nname: [TODO: a name]\ndescription: Helps.\n---\n",
        );
        first_run::assert_pedantic(&project, "V-01");
    }
}

#[test]
fn a_plain_skill_md_that_the_outer_skill_reads_is_one_of_its_pages() {
    let project = super::helpers::first_run::plugin_with("Read `steps/dig/SKILL.md` first.");
    project.write("skills/tides/steps/dig/SKILL.md", "# Dig\n\nDig a hole.\n");
    assert_eq!(project.findings(&[]), [""; 0]);
    project.edit("skills/tides/SKILL.md", "`steps/dig/SKILL.md`", "the table");
    super::helpers::first_run::assert_reported(&project, "V-01");
}

#[test]
fn a_description_in_a_second_frontmatter_is_pointed_out() {
    let project = crate::support::Project::empty();
    project.write(
        ".claude/skills/a/SKILL.md",
        "---\nname: a\n---\n\n---\nname: a\ndescription: d\n---\nLook.\n",
    );
    let said = project.run(&["validate"]).stdout;
    assert!(said.contains("merge the second into it"), "{said}");
}

#[test]
fn a_template_among_live_skills_is_to_be_moved() {
    let project = super::helpers::first_run::plugin_with("Look.");
    project.write(
        "skills/_template/SKILL.md",
        "---\nname: <skill-name>\ndescription: d\n---\n",
    );
    let said = project.run(&["validate"]).stdout;
    assert!(said.contains("move it out of the skills' folder"), "{said}");
}

#[test]
fn a_name_may_be_another_form_of_its_folders_words() {
    use super::helpers::{first_run, hosts::plain};
    let with = |name: &str| {
        let project = first_run::plugin_with("Read.");
        project.write("skills/audit/SKILL.md", plain(name));
        project
    };
    first_run::assert_pedantic(&with("auditing-systems"), "V-01");
    first_run::assert_reported(&with("fishing-boats"), "V-01");
}
