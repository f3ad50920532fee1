use super::helpers::{
    advice::{assert_only, assert_quiet, facts, plain},
    examples::wording_of_bad_example,
    tides::{NOTES, SCRIPT, advice, with_body},
};

#[test]
fn maintainers_files_and_shared_ones_are_no_dead_weight() {
    let project = plain([
        ("kites", "Flies kites. Use when it is windy."),
        ("tides", "Reads tide tables. Use when sailing."),
    ]);
    for file in [
        "DESIGN-NOTES.md",
        "evals.json",
        "fixtures/a.md",
        "scripts/fly_test.py",
        "references/wind.md",
    ] {
        project.write(&format!("kites/{file}"), "");
    }
    assert_only(&project, "dead-weight", "mentions `references/wind.md`");
    project.append("tides/SKILL.md", "Read `../kites/references/wind.md`.\n");
    assert_quiet(&project, "dead-weight");
    assert_eq!(facts(&project, "dead-weight"), [""; 0]);
    assert_quiet(project.write("kites/scripts/release.sh", ""), "dead-weight");
    assert_eq!(facts(&project, "dead-weight").len(), 1);
}

#[test]
fn a_page_that_every_skill_carries_is_the_catalogs_convention() {
    let names = ["kites", "tides", "bees"];
    let project =
        plain(names.map(|name| (name.to_owned(), format!("Counts {name}. Use when asked."))));
    for name in names {
        project.write(&format!("{name}/references/sign-off.md"), "");
    }
    assert_quiet(&project, "dead-weight");
    assert_eq!(facts(&project, "dead-weight").len(), 3);
}

#[test]
fn dead_weight_is_what_nothing_mentions_or_is_very_large() {
    let project = with_body("Run `sh scripts/tides.sh`, and take a chart from `assets/charts/`.");
    project
        .write(SCRIPT, "python -m helper\n")
        .write("skills/tides/scripts/helper.py", "")
        .write("skills/tides/LICENSE", "");
    assert_eq!(
        advice(
            project.write("skills/tides/assets/charts/a.png", ""),
            "dead-weight"
        ),
        [""; 0]
    );
    project
        .write(NOTES, "")
        .write("skills/tides/assets/charts/b.png", vec![0; 3 << 20]);
    assert_eq!(advice(&project, "dead-weight").len(), 2);
    assert!(
        project
            .run(&["audit", "--format", "json"])
            .stdout
            .contains("nothing in the skill mentions `references/notes.md`")
    );
    // A file's own name in it is no mention, and another file's is.
    project
        .write(NOTES, "# notes.md\n\nSee ports.md.\n")
        .write("skills/tides/references/ports.md", "");
    let report = project.run(&["audit", "--format", "json"]).stdout;
    assert!(
        report.contains("nothing in the skill mentions `references/notes.md`\""),
        "{report}"
    );
}

#[test]
fn a_page_beside_the_skill_is_for_the_model_only_without_a_folder_of_references() {
    let project = plain([("kites", "Flies kites. Use when it is windy.")]);
    assert_only(
        project.write("kites/knots.md", ""),
        "dead-weight",
        "`knots.md`",
    );
    project.write("kites/references/wind.md", "");
    project.append("kites/SKILL.md", "Read `references/wind.md`.\n");
    assert_quiet(&project, "dead-weight");
    assert_eq!(facts(&project, "dead-weight").len(), 1);
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("dead-weight"));
}
