use super::helpers::{
    examples::wording_of_bad_example,
    plugins::{allotment, assert_finds, page},
    tides::{TIDES, with_body},
    wording::wording,
};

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
