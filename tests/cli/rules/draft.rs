use super::helpers::{
    advice::{assert_quiet, messages},
    examples::wording_of_bad_example,
    tides::{TIDES, advice, with_body},
};
use crate::support::Project;

#[test]
fn a_new_skill_is_a_draft_and_drafts_do_not_compete() {
    let project = Project::empty();
    for name in ["log-reader", "log-readers"] {
        assert_eq!(project.run(&["new", name]).code, 0);
    }
    assert_eq!(messages(&project, "draft", &[]).len(), 2);
    assert_quiet(&project, "trigger-overlap");
}

#[test]
fn drafts_of_other_tools_and_cut_descriptions_are_advice() {
    assert_eq!(
        advice(
            &with_body("## Overview\n\n[TODO: say what this does]"),
            "draft"
        ),
        [format!("advice draft {TIDES}:8")]
    );
    assert_eq!(
        advice(
            with_body("").edit(TIDES, "about tides.", "about..."),
            "draft"
        ),
        [format!("advice draft {TIDES}:3")]
    );
    assert_eq!(
        advice(
            &with_body("Mark each gap with [TODO: why].\n\n```\n[TODO: a]\n```"),
            "draft"
        ),
        [""; 0]
    );
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("draft"));
}
