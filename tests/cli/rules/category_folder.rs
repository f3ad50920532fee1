use super::helpers::examples::wording_of_bad_example;
use crate::support::{Project, SKILL};

#[test]
fn a_folder_that_is_no_category_contradicts_nothing() {
    let in_folder = |folder: &str| {
        let project = Project::valid();
        std::fs::rename(project.path("skills/review"), project.path(folder)).unwrap();
        project.edit(
            &SKILL.replace("skills/review", folder),
            "category: review",
            "category: testing",
        );
        let findings = project.findings(&[]);
        findings
            .iter()
            .filter(|finding| finding.contains("category-folder"))
            .count()
    };
    assert_eq!(in_folder("skills/review"), 1);
    assert_eq!(in_folder("skills/ours"), 0);
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("category-folder"));
}
