use super::helpers::hosts::plain;
use super::helpers::{
    examples::wording_of_bad_example,
    first_run::{assert_pedantic, assert_reported},
    plugins::{allotment, assert_finds, page},
    tides::{TIDES, with_body},
    wording::wording,
};
use crate::support::Project;

#[test]
fn only_a_skill_that_ships_alone_must_keep_its_links_inside() {
    let project = with_body("Follow [the guide](../../docs/guide.md).");
    project.write("docs/guide.md", "# Guide\n");
    insta::assert_snapshot!(wording(&project, "link-leaves-skill"));

    let in_place = project.read(TIDES).replace("../..", "../../..");
    project
        .remove("skills")
        .write(".claude/skills/tides/SKILL.md", in_place);
    project.assert_clean();
}

#[test]
fn a_link_may_lead_anywhere_in_its_own_plugin() {
    let project = allotment();
    project
        .write(
            "plugins/pots/skills/soil/SKILL.md",
            page("soil") + "See [it](../review/SKILL.md).\n",
        )
        .assert_clean();
    project.append(
        "plugins/pots/skills/soil/SKILL.md",
        "And [that](../../../beds/skills/review/SKILL.md).\n",
    );
    assert_finds(&project, &["warning link-leaves-skill"]);
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("link-leaves-skill"));
}

#[test]
fn a_link_to_a_whole_skill_is_pedantic_and_one_to_its_file_is_not() {
    let project = allotment();
    project.remove("skillkit.toml");
    let link_to = |target: &str| {
        let link = format!("\nRead [pots](../../../pots/skills/review/{target}).\n");
        project.write(
            "plugins/beds/skills/review/SKILL.md",
            page("review") + &link,
        )
    };
    project.write("plugins/pots/skills/review/sizes.md", "# Sizes\n");
    assert_pedantic(link_to("SKILL.md"), "link-leaves-skill");
    assert_pedantic(link_to(""), "link-leaves-skill");
    assert_reported(link_to("sizes.md"), "link-leaves-skill");
}

#[test]
fn a_skill_in_an_unknown_hosts_folder_is_used_where_it_lies() {
    let project = with_body("Look it up.");
    let text = page("sowing") + "\nSee [the guide](../../../guide.md).\n";
    project
        .write(".other/skills/sowing/SKILL.md", text)
        .write("guide.md", "# Guide\n");
    assert_finds(&project, &[]);
}

#[test]
fn a_link_that_only_cites_a_source_is_pedantic_in_a_plugin() {
    let with = |body: &str| {
        let project = Project::empty();
        project
            .write("coast/.claude-plugin/plugin.json", r#"{"name": "coast"}"#)
            .write("coast/skills/tides/SKILL.md", plain("tides") + body)
            .write("VISION.md", "# Vision\n");
        project
    };
    assert_pedantic(
        &with("Keep it short ([rule 9](../../../VISION.md)).\n"),
        "link-leaves-skill",
    );
    assert_reported(
        &with("Read [the vision](../../../VISION.md).\n"),
        "link-leaves-skill",
    );
    let alone = with("Keep it short ([rule 9](../../../VISION.md)).\n");
    alone
        .remove("coast/.claude-plugin")
        .write(".claude/skills/sowing/SKILL.md", plain("sowing"));
    assert_reported(&alone, "link-leaves-skill");
}

#[test]
fn a_skill_around_the_linking_one_is_not_the_files_owner() {
    let page = |name: &str, body: &str| format!("---\nname: {name}\ndescription: d\n---\n{body}\n");
    let said = super::helpers::wording::wording_for(
        "link-leaves-skill",
        &[
            ("skillkit.toml", "profile = \"standard\"\n"),
            ("SKILL.md", &page("sea", "Look.")),
            ("notes.md", "# Notes\n"),
            (
                "skills/tides/SKILL.md",
                &page("tides", "Follow [the notes](../../notes.md)."),
            ),
        ],
    );
    assert!(said.contains("help: copy the file into"), "{said}");
}

#[test]
fn a_link_that_only_points_to_a_folder_or_a_readme_is_pedantic() {
    let with = |text: &str| {
        let project = Project::empty();
        project
            .write(".claude/skills/sowing/SKILL.md", plain("sowing"))
            .write("coast/README.md", "# Coast\n")
            .write("coast/tides/SKILL.md", plain("tides") + text);
        project
    };
    assert_pedantic(
        &with("See [the coast](../README.md).\n"),
        "link-leaves-skill",
    );
    assert_reported(
        &with("Follow [the rules](../README.md).\n"),
        "link-leaves-skill",
    );
}

#[test]
fn a_stray_that_the_instructions_name_is_used_where_it_lies() {
    use super::helpers::{
        first_run::{assert_pedantic, assert_reported},
        hosts::plain,
    };
    let project = crate::support::Project::empty();
    project
        .write(".claude/skills/ebb/SKILL.md", plain("ebb"))
        .write(
            "tools/tides/SKILL.md",
            plain("tides") + "Follow [the rules](../rules.md).\n",
        )
        .write("tools/rules.md", "# Rules\n");
    assert_reported(&project, "link-leaves-skill");
    assert_pedantic(
        project.write("AGENTS.md", "Follow `tools/tides/SKILL.md`.\n"),
        "link-leaves-skill",
    );
}
