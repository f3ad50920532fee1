//! The manual is current, and its examples are true.

use crate::{
    rules::helpers::examples::{Example, command_for},
    support::{Project, assert_generated},
};

#[test]
fn the_reference_page_is_current() {
    assert_generated(
        "docs/rules.md",
        &Project::empty()
            .run(&["rules", "--format", "markdown"])
            .stdout,
    );
}

#[test]
fn a_rule_is_explained_by_code_or_name() {
    let project = Project::empty();
    let page = project.run(&["rules", "V-06"]).stdout;
    assert!(page.starts_with("## V-06 in-sync\n"), "{page}");
    assert_eq!(project.run(&["rules", "in-sync"]).stdout, page);
    project
        .run(&["rules", "broken-links"])
        .assert_refused("did you mean `broken-link`?");
}

#[test]
fn every_bad_example_fails_and_every_good_one_passes() {
    let listing = Project::empty().run(&["rules", "--format", "json"]).json();
    for rule in listing["rules"].as_array().unwrap() {
        let (id, example) = (
            rule["rule"].as_str().unwrap(),
            Example::parse(rule["manual"].as_str().unwrap()),
        );
        let project = Project::valid();
        let (command, flags) = command_for(rule);
        example.apply_good(&project);
        let mut findings = project.findings_of(command, flags);
        // An example may take the place of the steps that mention the fixture's reference file.
        findings
            .retain(|finding| id == "dead-weight" || !finding.starts_with("advice dead-weight"));
        assert_eq!(findings, [""; 0], "the good example of {id}");

        example.turn_bad(&project);
        let findings = project.findings_of(command, flags);
        assert!(
            findings
                .iter()
                .any(|finding| finding.split(' ').nth(1) == Some(id)),
            "the bad example of {id} gives {findings:?}"
        );
    }
}
