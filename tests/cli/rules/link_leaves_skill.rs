use super::wording;
use crate::bundled_files::{SKILL, with_body};

#[test]
fn only_a_skill_that_ships_alone_must_keep_its_links_inside() {
    let project = with_body("Follow [the guide](../../docs/guide.md).");
    project.write("docs/guide.md", "# Guide\n");
    insta::assert_snapshot!(wording(&project, "link-leaves-skill"));

    let in_place = project.read(SKILL).replace("../..", "../../..");
    project
        .remove("skills")
        .write(".claude/skills/tides/SKILL.md", in_place);
    project.assert_clean();
}
