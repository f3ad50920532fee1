use super::helpers::wording::wording;
use super::helpers::{
    examples::wording_of_bad_example,
    first_run::{assert_pedantic, assert_reported, plugin_with},
    tides::{TIDES, assert_each_gives, assert_each_is_clean, with_body},
};

#[test]
fn fences_must_end_where_they_were_meant_to() {
    let nested = "```markdown\n# Card\n\n```text\nflour\n```\n\nServes four.\n```\n\n## Next";
    let bodies = [
        ("```sh\nls\n\n## Next\n\nGo on.", 6),
        (nested, 6),
        ("```sh\nls\n\n```python\nprint()\n```", 6),
        ("<<<<<<< HEAD\nred\n=======\nblue\n>>>>>>> paint", 6),
    ];
    assert_each_gives("broken-markdown", &bodies);
    assert_each_is_clean(&[
        "````markdown\n```sh\nls\n```\n````",
        "~~~markdown\n```sh\nls\n~~~",
        "```markdown\n1. Run:\n    ```sh\n    ls\n    ```\n```",
        "Text.\n\n    ```sh\n\n## Next",
        "```text\n<<<<<<< HEAD\n```",
    ]);
    let project = with_body(nested);
    project.succeed("validate --fix --unsafe-fixes");
    assert!(project.read(TIDES).ends_with(
        "````markdown\n# Card\n\n```text\nflour\n```\n\nServes four.\n````\n\n## Next\n"
    ));
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("broken-markdown"));
}

#[test]
fn a_fence_in_a_bundled_page_is_pedantic() {
    let (project, unclosed) = (plugin_with("Look in `log/`."), "```sh\nls\n\n# Next\n");
    assert_pedantic(
        project.write("skills/tides/log/day.md", unclosed),
        "broken-markdown",
    );
    assert_reported(&plugin_with(unclosed), "broken-markdown");
}

#[test]
fn a_fence_in_a_doc_comment_is_code() {
    assert_each_is_clean(&["```ts\n/**\n * ```ts\n * ebb()\n * ```\n */\n```\n\nGo on."]);
}

#[test]
fn a_bare_block_inside_a_template_is_blamed_on_the_template() {
    let body =
        "```markdown\n# Report\n\nSteps:\n```\none\n```\n\nThen:\n\n```sh\nls\n```\n\nDone.\n```";
    let said = wording(&with_body(body), "broken-markdown");
    for end in ["\r", "\r\n"] {
        let saved = with_body(&body.replace('\n', end));
        assert_eq!(wording(&saved, "broken-markdown"), said);
    }
    assert!(
        said.contains(":6: a block nested in this one closes it early"),
        "{said}"
    );
    assert!(said.contains("the one on line 21,"), "{said}");
}

#[test]
fn the_first_fence_that_is_out_of_step_is_blamed() {
    let said = |body: &str| wording(&with_body(body), "broken-markdown");
    let stray = said("Look.\n```\n\nThen:\n```\none\n```\n\nLast:\n\n```sh\nls\n```");
    assert!(
        stray.contains(":7: this fence has nothing to close"),
        "{stray}"
    );
    let written = said("```sh\ncat > a.md << EOF\n```sh\nls\n```\nEOF\n```\n\nDone.");
    assert!(written.contains("the one on line 12,"), "{written}");
}

#[test]
fn a_sound_fence_of_unusual_looks_is_not_blamed() {
    for (body, line) in [
        (
            "One.\n```\na\n```\nTwo.\n```\nb\n```\nThree.\n```\nc\n\nThen:\n\n```sh\nls\n```",
            15,
        ),
        (
            "```python\nx = 1\n\n```\nDone.\n```\n\nThen:\n\n```sh\nls\n```",
            11,
        ),
    ] {
        assert_each_gives("broken-markdown", &[(body, line)]);
    }
}

#[test]
fn a_fence_is_blamed_that_the_opening_of_a_bare_block_closes() {
    let body = "Parts:\n\n```\nhull\n\n## Files\n\n```\ndocs/\n```\n\nThen:\n\n```sh\nls\n```";
    assert_each_gives("broken-markdown", &[(body, 8)]);
}

#[test]
fn punctuation_after_a_closing_fence_is_no_language() {
    let project =
        super::helpers::tides::with_body("```sh\ndate\n```\"\n\nThen look.\n\n```sh\nls\n```");
    let said = project.run(&["validate"]).stdout;
    assert!(
        said.contains("follows this fence, so it does not close"),
        "{said}"
    );
}

#[test]
fn a_fence_that_opens_a_later_sections_code_is_not_lengthened() {
    for lead in ["For example:\n", "**The first case**", "例如："] {
        let body =
            format!("```markdown\n# Notes\n\n```sh\nls\n```\n\n## Later\n\n{lead}\n```\ndate\n```");
        let project = super::helpers::tides::with_body(&body);
        let before = project.files();
        project.run(&["validate", "--unsafe-fixes"]);
        assert_eq!(project.files(), before, "{lead}");
    }
}

#[test]
fn a_bare_block_in_a_list_is_nested_in_the_sample_around_it() {
    let body = "```markdown\n- Headers:\n  ```\n  a\n  ```\n- Body:\n  ```json\n  1\n  ```\n```";
    let project = super::helpers::tides::with_body(body);
    assert_eq!(
        project.findings(&[]),
        ["warning broken-markdown skills/tides/SKILL.md:6"]
    );
}
