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
