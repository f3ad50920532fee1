use super::helpers::{
    advice::{assert_only, assert_quiet, messages, plain},
    examples::wording_of_bad_example,
};
use crate::support::{PROMPT, Project, README, SKILL};

const OTHER_SKILL: &str = "skills/testing/flaky-tests/SKILL.md";

#[test]
fn versions_must_agree_and_be_there_where_most_are() {
    let project = Project::valid();
    project.edit(SKILL, "tier:", "version: 1.2.0\ntier:").edit(
        PROMPT,
        "agent:",
        "version: v1.2\nagent:",
    );
    assert_quiet(&project, "version-mismatch");
    let readme = project.read(README);
    for title in [
        "# diff-summary\n\n**Version:** 1.1.0",
        "# diff-summary\n\nVersion 1.1.0",
        "# diff-summary v1.1.0",
    ] {
        project.write(README, readme.replace("# diff-summary", title));
        assert_only(
            &project,
            "version-mismatch",
            "1.1.0`, but SKILL.md says `1.2.0`",
        );
    }
    project.write(
        README,
        readme + "\n## Inputs\n\n- version: the tag to describe\n",
    );
    project.edit(OTHER_SKILL, "tier:", "metadata:\n  version: \"2\"\ntier:");
    project.write("third/SKILL.md", "---\nname: third\n---\n");
    assert_only(
        &project,
        "version-mismatch",
        "no `version`, though 2 of the 3 skills have one",
    );
}

#[test]
fn a_word_that_many_skills_have_for_a_version_is_no_slip() {
    let names = ["kites", "tides", "bees"];
    let project =
        plain(names.map(|name| (name.to_owned(), format!("Counts {name}. Use when asked."))));
    for (name, advised) in names.into_iter().zip([1, 2, 0]) {
        project.edit(
            &format!("{name}/SKILL.md"),
            "name:",
            "version: latest\nname:",
        );
        let found = messages(&project, "version-mismatch", &[]);
        assert_eq!(
            found
                .iter()
                .filter(|message| message.contains("`latest`"))
                .count(),
            advised
        );
    }
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("version-mismatch"));
}
