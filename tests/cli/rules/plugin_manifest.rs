use super::helpers::{
    examples::wording_of_bad_example,
    plugins::{MANIFEST, allotment, garden, page},
};
use super::helpers::{first_run, wording::wording_for};
use crate::support::Project;

#[test]
fn a_manifest_is_mended_where_there_is_one_right_answer() {
    let project = garden();
    project.write("agents/a.md", page("a")).write("agents/b.md", page("b")).write(
        MANIFEST,
        "{\r\n  \"name\": \"garden\",\r\n  \"version\": 1.10,\r\n  \"author\": \"Growers\",\r\n  \"agents\": \"agents\",\r\n  \
         \"skills\": [\"./Skills/sowing/SKILL.md\",]\r\n}\r\n",
    );
    project.succeed("validate --fix --strict");
    assert_eq!(
        project.read(MANIFEST),
        "{\r\n  \"name\": \"garden\",\r\n  \"version\": \"1.10\",\r\n  \"author\": { \"name\": \"Growers\" },\r\n  \
         \"agents\": [\"./agents/a.md\", \"./agents/b.md\"],\r\n  \"skills\": [\"./skills/sowing\"]\r\n}\r\n"
    );
}

#[test]
fn a_changed_plugin_needs_a_new_version() {
    let project = allotment();
    project.commit();
    let since = || project.findings(&["--since", "HEAD"]);
    project
        .write("plugins/beds/README.md", "# Beds\n")
        .append("plugins/pots/skills/review/SKILL.md", "More.\n");
    assert_eq!(since(), [""; 0]);
    project.write("plugins/beds/agents/a.md", page("a"));
    assert_eq!(
        since(),
        ["warning plugin-manifest plugins/beds/.claude-plugin/plugin.json:1"]
    );
    project.assert_clean();
    project.edit("plugins/beds/.claude-plugin/plugin.json", "1.0.0", "1.1.0");
    assert_eq!(since(), [""; 0]);
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("plugin-manifest"));
}

#[test]
fn copilots_manifest_is_pedantic_in_a_marketplace_that_is_only_for_claude() {
    let project = Project::empty();
    let marketplace = r#"{"name": "shed", "owner": {"name": "t"}, "plugins": [{"name": "sea", "source": "./sea"}]}"#;
    project
        .write(".claude-plugin/marketplace.json", marketplace)
        .write(
            "sea/plugin.json",
            r#"{"name": "sea", "commands": ["./gone"]}"#,
        );
    first_run::assert_pedantic(&project, "plugin-manifest");
    project.write(".github/copilot-instructions.md", "Be brief.\n");
    first_run::assert_reported(&project, "plugin-manifest");
}

#[test]
fn a_path_from_the_manifests_own_folder_is_led_to_the_root() {
    let manifest = (MANIFEST, r#"{"name": "sea", "commands": "../tools"}"#);
    let said = wording_for(
        "plugin-manifest",
        &[manifest, ("tools/tides.md", "Look.\n")],
    );
    assert!(said.contains("write `./tools`"), "{said}");
}

#[test]
fn each_host_may_be_given_a_folder_of_its_own() {
    let project = first_run::plugin_with("Look it up.");
    let codex = r#"{"name": "coast", "skills": "./codex-skills/"}"#;
    project.write(".codex-plugin/plugin.json", codex).write(
        "codex-skills/tides/SKILL.md",
        super::helpers::hosts::plain("tides"),
    );
    assert_eq!(project.findings(&[]), [""; 0]);
}

#[test]
fn scripts_may_lie_beside_the_manifest() {
    let said = |file: &str| {
        let files = [(MANIFEST, r#"{"name": "sea"}"#), (file, "{}")];
        wording_for("plugin-manifest", &files)
    };
    assert_eq!(said(".claude-plugin/hooks/start.js"), "");
    assert_ne!(said(".claude-plugin/hooks/hooks.json"), "");
}

#[test]
fn a_part_that_git_ignores_is_not_taken_for_a_slip() {
    let project = super::helpers::first_run::plugin_with("Look it up.");
    let manifest = r#"{"name": "coast", "skills": "./skills-built/"}"#;
    project
        .write(".claude-plugin/plugin.json", manifest)
        .write(".gitignore", "skills-built/\n");
    let said = super::helpers::wording::wording(&project, "plugin-manifest");
    assert!(said.contains("Git ignores it"), "{said}");
}

#[test]
fn a_page_in_place_of_a_skills_folder_is_to_be_moved() {
    let project = crate::support::Project::empty();
    project
        .write(
            ".claude-plugin/plugin.json",
            r#"{"name": "kit", "skills": ["./parts/sprites"]}"#,
        )
        .write(
            "parts/sprites.md",
            "---\nname: sprites\ndescription: Draws sprites.\n---\nDraw.\n",
        );
    let report = project.run(&["validate", "--format", "json"]).json();
    let finding = &report["findings"][0];
    assert_eq!(
        finding["help"],
        "a skill is a folder: move `./parts/sprites.md` to `SKILL.md` in this one"
    );
    assert_eq!(finding["unsafe_fixable"], false);
}

#[test]
fn an_applications_own_manifest_is_no_hosts() {
    for (keys, count) in [
        (r#""id": "a.tides", "engines": {}, "#, 0),
        (
            r#""id": "a.tides", "engines": {}, "skills": "./skills", "#,
            1,
        ),
        ("", 1),
    ] {
        let project = crate::support::Project::empty();
        project
            .write(
                ".claude/skills/ebb/SKILL.md",
                super::helpers::hosts::plain("ebb"),
            )
            .write(
                "tides/plugin.json",
                format!(r#"{{{keys}"name": "Tide Tables"}}"#),
            )
            .write(
                "tides/skills/flood/SKILL.md",
                super::helpers::hosts::plain("flood"),
            );
        assert_eq!(project.findings(&[]).len(), count, "{keys}");
    }
}

#[test]
fn a_subfolder_of_plain_pages_may_be_left_out_of_the_commands() {
    use super::helpers::first_run::{assert_pedantic, assert_reported, plugin_with};
    let with = |path: &str, text: &str| {
        let project = plugin_with("Read.");
        project
            .write(
                ".claude-plugin/plugin.json",
                r#"{"name": "kit", "commands": ["./commands/ebb.md"]}"#,
            )
            .write("commands/ebb.md", "Ebb.\n")
            .write(path, text);
        project
    };
    assert_pedantic(&with("commands/steps/one.md", "One.\n"), "plugin-manifest");
    assert_reported(&with("commands/one.md", "One.\n"), "plugin-manifest");
    assert_reported(
        &with("commands/more/one.md", "---\ndescription: One.\n---\n"),
        "plugin-manifest",
    );
}

#[test]
fn a_part_that_is_listed_already_is_not_offered_for_a_missing_one() {
    for (skills, is_offered) in [
        (r#""./skills/tide""#, true),
        (r#""./skills/tide", "./skills/tides""#, false),
    ] {
        let project = super::helpers::first_run::plugin_with("Read.");
        project.write(
            ".claude-plugin/plugin.json",
            format!(r#"{{"name": "kit", "skills": [{skills}]}}"#),
        );
        let said = super::helpers::wording::wording(&project, "plugin-manifest");
        assert_eq!(
            said.contains("write `./skills/tides`"),
            is_offered,
            "{said}"
        );
    }
}

#[test]
fn a_server_added_to_the_manifest_needs_a_new_version_and_a_keyword_does_not() {
    let manifest = "plugins/beds/.claude-plugin/plugin.json";
    for (key, expected) in [
        (r#""keywords": ["soil"]"#, 0),
        (r#""mcpServers": {"a": {"command": "tides"}}"#, 1),
    ] {
        let project = allotment();
        project
            .commit()
            .edit(manifest, "\"version\"", &format!("{key}, \"version\""));
        assert_eq!(
            project.findings(&["--since", "HEAD"]).len(),
            expected,
            "{key}"
        );
    }
}

#[test]
fn a_path_that_climbs_to_nothing_is_to_be_removed() {
    let said = wording_for(
        "plugin-manifest",
        &[(MANIFEST, r#"{"name": "sea", "commands": "../commands/"}"#)],
    );
    assert!(said.contains("so remove the path"), "{said}");
}

#[test]
fn a_skills_form_for_another_program_is_not_the_plugins() {
    let project = first_run::plugin_with("Look it up.");
    project
        .write(
            MANIFEST,
            r#"{"name": "coast", "skills": "./.agents/skills/"}"#,
        )
        .write(
            "skills-lock.json",
            r#"{"skills": {"sand": {"source": "sea/skills"}}}"#,
        )
        .write(".agents/skills/sand/SKILL.md", page("sand"))
        .write("agent/skills/sand/SKILL.md", "# Sand\n")
        .write("agent/skills/tides/SKILL.md", "# Tides\n");
    first_run::assert_pedantic(&project, "V-01");
    first_run::assert_reported(
        project.write("agent/skills/moon/SKILL.md", "# Moon\n"),
        "V-01",
    );
}

#[test]
fn skills_that_stand_in_for_commands_need_not_be_listed() {
    let project = first_run::plugin_with("Look it up.");
    project.write("skills/generated/moon/SKILL.md", page("moon"));
    first_run::assert_reported(&project, "plugin-manifest");
    first_run::assert_pedantic(
        project.write("commands/moon.md", page("moon")),
        "plugin-manifest",
    );
}
