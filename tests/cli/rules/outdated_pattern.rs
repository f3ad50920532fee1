use super::helpers::{
    advice::{assert_only, assert_tells_apart},
    examples::wording_of_bad_example,
};
use crate::support::{PROMPT, Project};

#[test]
fn outdated_patterns_are_told_from_talk_about_them() {
    let bad = [
        "Send the text to GPT-3.5 Turbo.",
        "```python\nask(model=\"claude-3-opus-20240229\")\n```",
        "Works best with gpt-4.",
        "Written for Claude 2.1",
        "Let’s think\nstep by step.",
        "You are a **helpful assistant**.",
        "You cannot access files, so ask for them.",
    ];
    let good = [
        "```js\nfetch(url, { model: \"gpt-4\" })\n```",
        "Use gpt-4.1, gpt-4o or Claude Sonnet 4.5.",
        "Replace gpt-3.5-turbo, which is retired.",
        "Claude 3.5 Sonnet was the first to offer it.",
        "```sh\ngrep -r 'gpt-4' src\n```",
        "```python\nPRICES = {\"claude-3-haiku\": 0.25}\n```",
        "Remove phrases such as \"think step by step\".",
        "Do not tell the model to take a deep breath.",
        "If you cannot run commands, list them.",
        "Follow the guide step by step.",
    ];
    assert_tells_apart("outdated-pattern", &bad, &good);
    assert_only(
        Project::valid().edit(PROMPT, "agent:", "mode:"),
        "outdated-pattern",
        "`mode` is an old key",
    );
}

#[test]
fn old_phrases_in_samples_pass() {
    let bad = ["<example>\nAdd them up.\n</example>\n\nThink step by step."];
    let good = [
        "<example>\nThink step by step.\n</example>",
        "| Old |\n|---|\n| Think step by step |",
    ];
    assert_tells_apart("outdated-pattern", &bad, &good);
}

#[test]
fn words_in_a_series_are_no_order() {
    let bad = ["Take a deep breath, read the diff, and sum it up."];
    let good = [
        "**Words to watch:** as an AI language model, certainly, of course.",
        "Each part may set the scene,\nreason step by step, or close.",
        "For apps that call their models (GPT-4, GPT-5, others).",
    ];
    assert_tells_apart("outdated-pattern", &bad, &good);
}

#[test]
fn the_same_words_in_several_skills_are_one_piece_of_advice() {
    let repeats = ["Think step by step.", "First think step by step."];
    assert_tells_apart("outdated-pattern", &["Think step by step."], &repeats);
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("outdated-pattern"));
}
