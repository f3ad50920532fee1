use super::helpers::{
    examples::wording_of_bad_example,
    hosts::skill,
    wording::{wording, wording_for},
};
use crate::support::Project;

const TABLE: &str = "| Skill | Does |\n|---|---|\n| [crumb](skills/crumb/SKILL.md) | a |\n| `flour` | b |\n| **loaf** | c |\n";

fn wording_of_readme(readme: &str) -> String {
    let project = Project::empty();
    project
        .write("skillkit.toml", "profile = \"standard\"\n")
        .write("README.md", readme);
    for name in ["crumb", "flour", "loaf", "tin", "_draft"] {
        project.write(
            &format!("skills/{name}/SKILL.md"),
            format!("---\nname: {name}\ndescription: d\n---\n"),
        );
    }
    wording(&project, "unlisted")
}

fn wording_of_marketplace(other_folder: &str, other_name: &str) -> String {
    let marketplace = r#"{"name": "shed", "owner": {"name": "t"}, "plugins": [{"name": "one", "source": "./plugins/one"}]}"#;
    wording_for(
        "unlisted",
        &[
            (".claude-plugin/marketplace.json", marketplace),
            (
                "plugins/one/.claude-plugin/plugin.json",
                r#"{"name": "one"}"#,
            ),
            (
                &format!("{other_folder}/plugin.json"),
                &format!(r#"{{"name": "{other_name}"}}"#),
            ),
        ],
    )
}

#[test]
fn each_omission_has_its_wording() {
    let mut said = wording_of_marketplace("plugins/two/.claude-plugin", "two");
    for readme in [
        &format!("# Bread\n\n## Skills\n\n{TABLE}"),
        "# Bread\r\n\r\n- crumb: a\r\n- `/flour` b\r\n- [loaf](skills/loaf) c\r\n",
        "# Bread\n\nA collection of **3**\u{A0}agent\nskills.\n",
        "# Bread\n\n## Skills (6)\n",
    ] {
        said += &wording_of_readme(readme);
    }
    insta::assert_snapshot!(said);
}

#[test]
fn a_selection_or_a_rough_count_passes() {
    for readme in [
        &format!("# Bread\n\n## Where to start\n\n{TABLE}"),
        &format!("# Bread\n\n{TABLE}\nThe `tin` skill is on trial.\n"),
        "# Bread\n\nIt holds 4 skills.\n",
        "# Bread\n\nIt holds 3+ skills.\n",
        "# Bread\n\n## History\n\nThe first release contains 3 skills.\n",
    ] {
        assert_eq!(wording_of_readme(readme), "", "{readme}");
    }
}

#[test]
fn a_plugin_that_is_kept_back_or_is_for_another_host_passes() {
    for folder in [
        "plugins/_two/.claude-plugin",
        "plugins/template/.claude-plugin",
        "tests/two/.claude-plugin",
        "plugins/two/.codex-plugin",
    ] {
        assert_eq!(wording_of_marketplace(folder, "two"), "", "{folder}");
    }
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("unlisted"));
}

#[test]
fn a_skill_that_is_internal_or_listed_by_its_declared_name_is_not_missing() {
    let is_missing = |name: &str, key: &str, hook: &str| {
        let project = Project::empty();
        let mut readme = "# Garden\n\nTry `/garden:list:beds`.\n\n".to_owned();
        for listed in ["sow", "weed", "water"] {
            let text = skill(listed, "description: Gardens.");
            project.write(&format!("skills/{listed}/SKILL.md"), text);
            readme += &format!("- `{listed}`\n");
        }
        let text = skill(name, &format!("description: Lists beds.{key}"));
        project
            .write("skills/list-beds/SKILL.md", text)
            .write("README.md", readme)
            .write("hooks/start", hook);
        let findings = project.findings(&["--profile", "standard"]);
        findings.iter().any(|found| found.contains("unlisted"))
    };
    assert!(is_missing("list-beds", "", ""));
    assert!(!is_missing("list:beds", "", ""));
    assert!(!is_missing("list-beds", "\nuser-invocable: false", ""));
    assert!(!is_missing(
        "list-beds",
        "\nmetadata:\n  internal: true",
        ""
    ));
    assert!(!is_missing(
        "list-beds",
        "",
        "cat skills/list-beds/SKILL.md"
    ));
}

#[test]
fn a_name_between_underscores_is_listed() {
    assert!(wording_of_readme(TABLE).contains("`tin`"));
    assert_eq!(wording_of_readme(&format!("{TABLE}| _tin_ | d |\n")), "");
}

#[test]
fn a_template_is_kept_back_in_any_letter_case() {
    assert_eq!(
        wording_of_marketplace("plugins/PLUGIN_TEMPLATE/.claude-plugin", "two"),
        ""
    );
    assert_ne!(
        wording_of_marketplace("plugins/two/.claude-plugin", "two"),
        ""
    );
}

#[test]
fn a_folder_of_examples_is_kept_back() {
    assert_eq!(
        wording_of_marketplace("plugins/examples/.claude-plugin", "two"),
        ""
    );
}

#[test]
fn an_omission_is_shown_at_the_longest_list() {
    let project = super::helpers::first_run::plugin_with("Look it up.");
    for name in ["winds", "waves"] {
        project.write(
            &format!("skills/{name}/SKILL.md"),
            super::helpers::hosts::plain(name),
        );
    }
    let row = |name: &str| format!("- `{name}`: looks it up\n");
    let all = ["tides", "moon-phases", "winds"].map(row).concat();
    project.write(
        "README.md",
        format!("## Stages\n\n{}\n## Skills\n\n{all}", row("tides")),
    );
    assert_eq!(project.findings(&[]), ["warning unlisted README.md:7"]);
}

#[test]
fn a_table_of_one_plugin_need_not_list_another_that_shares_a_name() {
    let project = crate::support::Project::empty();
    let listed = ["dig", "sow", "water", "weed", "prune", "pick", "status"];
    for (plugin, names) in [("beds", &listed[..]), ("pots", &["repot", "status"])] {
        let manifest = format!(r#"{{"name": "{plugin}"}}"#);
        project.write(&format!("{plugin}/.claude-plugin/plugin.json"), manifest);
        for name in names {
            project.write(
                &format!("{plugin}/skills/{name}/SKILL.md"),
                super::helpers::hosts::plain(name),
            );
        }
    }
    let rows = listed
        .map(|name| format!("| `{name}` | Does it |\n"))
        .concat();
    project.write(
        "README.md",
        format!("# Garden\n\n| Skill | Job |\n|---|---|\n{rows}"),
    );
    assert_eq!(project.findings(&[]), [""; 0]);
    project.write(
        "beds/skills/mulch/SKILL.md",
        super::helpers::hosts::plain("mulch"),
    );
    assert_eq!(project.findings(&[]), ["warning unlisted README.md:5"]);
}

#[test]
fn a_skill_with_template_in_its_name_may_be_counted_or_not() {
    let said = |stated: usize| {
        let project = crate::support::Project::empty();
        for name in ["a", "b", "c", "d", "e", "create-template"] {
            let text = format!("---\nname: {name}\ndescription: Does {name}.\n---\n");
            project.write(&format!("skills/{name}/SKILL.md"), text);
        }
        project
            .write(
                "skills/_old/f/SKILL.md",
                "---\nname: f\ndescription: Does f.\n---\n",
            )
            .write("README.md", format!("# Kit\n\nIt holds {stated} skills.\n"));
        project.run(&["validate", "--profile", "standard"]).stdout
    };
    assert!(!said(5).contains("unlisted") && !said(6).contains("unlisted"));
    assert!(said(4).contains("there are 5, or 6 with"), "{}", said(4));
}

/// A plugin with five skills, and this below its README's title.
fn five_skills_and(readme: &str) -> crate::support::Project {
    let project = super::helpers::first_run::plugin_with("Read.");
    for name in ["ebb", "flood", "slack", "neap"] {
        project.write(
            &format!("skills/{name}/SKILL.md"),
            super::helpers::hosts::plain(name),
        );
    }
    project.write("README.md", format!("# Harbour\n\n{readme}\n"));
    project
}

#[test]
fn a_count_may_be_a_word_a_badge_or_chinese() {
    let total = five_skills_and("")
        .run(&["validate", "--format", "json"])
        .json()["summary"]["skills"]
        .as_u64()
        .unwrap();
    for (count, word) in [(4, "four"), (5, "five"), (6, "six")] {
        for readme in [
            format!("It has many skills. Each group has four skills. It has {word} skills."),
            format!("It holds {total} skills. In all, it ships {count} skills."),
            format!("![skills](https://img.shields.io/badge/skills-{count}-blue)"),
            format!("本仓库包含 {count} 个技能。"),
        ] {
            let found = five_skills_and(&readme).findings(&[]);
            assert_eq!(found.len(), usize::from(count != total), "{readme}");
        }
    }
}

#[test]
fn a_table_keeps_no_row_for_a_skill_that_is_gone() {
    for (title, last, count) in [
        ("Skill", "`/surge`", 1),
        ("Skill", "~~surge~~", 0),
        ("Skill", "[surge](https://example.com/surge)", 0),
        ("Skill", "`other-plugin:surge`", 0),
        ("Skill", "surge | planned", 0),
        ("Skill", "total | 6", 0),
        ("Skill", "And more", 0),
        ("Command", "`/surge`", 0),
    ] {
        let rows = [
            "tides",
            "ebb",
            "flood",
            "slack",
            "neap",
            "moon-phases",
            last,
        ]
        .map(|name| format!("| {name} | It helps. |\n"));
        let project = five_skills_and(&format!("| {title} | Use |\n|-|-|\n{}", rows.concat()));
        assert_eq!(
            project.findings(&[]),
            vec!["warning unlisted README.md:11"; count],
            "{last}"
        );
    }
}

#[test]
fn a_plugin_about_templates_is_not_kept_back() {
    let said = wording_of_marketplace("plugins/email-templates/.claude-plugin", "two");
    assert!(said.contains("`./plugins/email-templates`"), "{said}");
}

#[test]
fn plugins_may_be_sorted_by_topic() {
    let marketplace = r#"{"name": "shed", "owner": {"name": "t"}, "plugins": [{"name": "one", "source": "./plugins/sea/one"}]}"#;
    for (topic, is_reported) in [("land", true), ("_old", false)] {
        let said = wording_for(
            "unlisted",
            &[
                (".claude-plugin/marketplace.json", marketplace),
                (
                    "plugins/sea/one/.claude-plugin/plugin.json",
                    r#"{"name": "one"}"#,
                ),
                (
                    &format!("plugins/{topic}/two/.claude-plugin/plugin.json"),
                    r#"{"name": "two"}"#,
                ),
            ],
        );
        assert_eq!(said.contains("/two`"), is_reported, "{said}");
    }
}

#[test]
fn a_plugin_without_a_manifest_is_missed_beside_others_like_it() {
    for (offered, omitted, skills) in [
        ("skills/one", "skills/two", ["skills/one", "skills/two"]),
        (
            "plugins/one",
            "plugins/two",
            ["plugins/one/skills/one", "plugins/two/skills/two"],
        ),
    ] {
        let entry = serde_json::json!([{"name": "one", "source": format!("./{offered}")}]);
        let project = Project::empty();
        project.write(
            ".claude-plugin/marketplace.json",
            super::helpers::plugins::marketplace(entry),
        );
        for (folder, name) in skills.into_iter().zip(["one", "two"]) {
            project.write(
                &format!("{folder}/SKILL.md"),
                super::helpers::hosts::plain(name),
            );
        }
        assert_eq!(project.findings(&[]).len(), 1, "{omitted}");
        assert!(wording(&project, "unlisted").contains(&format!("`./{omitted}`")));
    }
}

#[test]
fn a_list_may_give_each_skill_a_heading() {
    let sections = "### ebb\n\n### `flood`\n\n### /slack\n\n### tides\n\n### neap\n";
    for (title, expected) in [("Skills", 1), ("Featured", 0)] {
        let project = five_skills_and(&format!("## {title}\n\n{sections}"));
        assert_eq!(project.findings(&[]).len(), expected, "{title}");
    }
}

#[test]
fn a_folder_of_skills_at_the_root_is_not_taken_for_a_plugin() {
    let entry = serde_json::json!([{"name": "one", "source": "./one"}]);
    let project = Project::empty();
    project.write(
        ".claude-plugin/marketplace.json",
        super::helpers::plugins::marketplace(entry),
    );
    for (folder, name) in [("one", "one"), ("dist", "two")] {
        project.write(
            &format!("{folder}/skills/{name}/SKILL.md"),
            super::helpers::hosts::plain(name),
        );
    }
    assert_eq!(wording(&project, "unlisted"), "");
}

#[test]
fn a_row_is_a_skills_if_it_links_to_it() {
    for (above, row) in [
        (
            "| A | B |\n|-|-|\n",
            "| [The Way](skills/NAME/SKILL.md) | a |\n",
        ),
        (
            "| A | B | C |\n|-|-|-|\n",
            "| a | b | [more](./skills/NAME/) |\n",
        ),
        (
            "<table>\n",
            "<tr><td><a href=\"skills/NAME\">The Way</a></td></tr>\n",
        ),
    ] {
        let table = |row: &str| {
            let rows = ["crumb", "flour", "loaf"].map(|name| row.replace("NAME", name));
            format!("## Skills\n\n{above}{}", rows.concat())
        };
        let said = wording_of_readme(&table(row));
        assert!(said.contains("leaves out `tin`"), "{row}: {said}");
        let whole = table(row) + &row.replace("NAME", "tin");
        assert_eq!(wording_of_readme(&whole), "", "{row}");
        assert_eq!(
            wording_of_readme(&table(&row.replace("skills/", "docs/"))),
            "",
            "{row}"
        );
    }
}

#[test]
fn a_plugins_readme_is_held_to_its_own_skills() {
    let project = super::helpers::plugins::allotment();
    for name in ["dig", "sow", "beds-mulch"] {
        let path = format!("plugins/beds/skills/{name}/SKILL.md");
        project.write(&path, super::helpers::plugins::page(name));
    }
    let found_with = |rest: &str| {
        let readme = format!("# Beds\n\n- `review`\n- `dig`\n- `sow`\n{rest}");
        project
            .write("plugins/beds/README.md", readme)
            .findings(&[])
    };
    assert_eq!(
        found_with(""),
        ["warning unlisted plugins/beds/README.md:3"]
    );
    assert_eq!(found_with("- `beds-mulch`\n"), [""; 0]);
    assert_eq!(found_with("- `/beds:mulch`\n"), [""; 0]);
}

#[test]
fn a_count_is_known_by_its_place() {
    let table = "## Use\n\n| A |\n|-|\n| b |\n\n";
    for (readme, is_stale) in [
        ("For sailors: 2 plugins, 4 skills, 1 hook".to_owned(), true),
        (format!("{table}**Total:** 4 skills"), true),
        (
            format!("{table}Total: 4 skills\n\n{table}Total: 2 skills"),
            false,
        ),
        ("Most tasks need only 4 skills.".to_owned(), false),
        ("New in v2: 4 skills, 2 agents.".to_owned(), false),
        ("Only 4 skills need a key.".to_owned(), false),
        ("At sea: 4 skills. Ashore: 2 skills.".to_owned(), false),
        (format!("{table}A key is needed by 4 skills."), false),
        ("## History\n\nAdded: 4 skills.".to_owned(), false),
    ] {
        let said = wording(&five_skills_and(&readme), "unlisted");
        assert_eq!(
            said.contains("counts 4 skills, and there are 6"),
            is_stale,
            "{readme}"
        );
        assert_eq!(said.is_empty(), !is_stale, "{readme}");
    }
}

#[test]
fn a_sentence_with_links_is_no_list_of_skills() {
    let project = five_skills_and("");
    let mut folders = Vec::from_iter(
        std::fs::read_dir(project.path("skills"))
            .unwrap()
            .map(|entry| entry.unwrap().file_name()),
    );
    folders.pop();
    for (lead, is_list) in [("", true), ("Go on with ", false)] {
        let item = |name: &std::ffi::OsString| {
            format!("- {lead}[that](skills/{}/SKILL.md)\n", name.display())
        };
        project.write("README.md", String::from_iter(folders.iter().map(item)));
        assert_eq!(
            wording(&project, "unlisted").contains("leaves out"),
            is_list
        );
    }
}
