use super::helpers::{
    examples::wording_of_bad_example,
    first_run::{assert_pedantic, assert_reported, plugin_with},
    tides::{TIDES, with_body},
};

#[test]
fn values_must_suit_their_readers_and_each_other() {
    let with_keys = |keys: &str| {
        with_body("")
            .edit(TIDES, "name: tides\n", &format!("name: tides\n{keys}\n"))
            .findings(&[])
    };
    for (keys, line) in [
        ("effort: extreme", 3),
        ("agent: Explore", 3),
        ("user-invocable: false\ndisable-model-invocation: true", 4),
        (
            "allowed-tools: Read Bash(git diff *)\ndisallowed-tools: Bash(git diff *)",
            4,
        ),
        ("allowed-tools: Bash(git diff, Read", 3),
    ] {
        assert_eq!(
            with_keys(keys),
            [format!("warning key-value {TIDES}:{line}")],
            "{keys}"
        );
    }
    assert_eq!(
        with_keys(
            "context: fork\nagent: Explore\neffort: max\nallowed-tools: Bash(a *)\ndisallowed-tools: Bash(b *)"
        ),
        [""; 0]
    );
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("key-value"));
}

#[test]
fn a_wrong_shell_is_pedantic_where_no_command_runs() {
    let with = |body: &str| {
        let project = plugin_with(body);
        project.edit(TIDES, "name:", "shell: zsh\nname:");
        project
    };
    assert_reported(&with("Today is !`date`."), "key-value");
    assert_pedantic(&with("Look it up."), "key-value");
}

#[test]
fn a_skill_that_is_switched_off_is_pedantic() {
    let project = super::helpers::first_run::plugin_with("Look it up.");
    let keys = "user-invocable: false\ndisable-model-invocation: true\nname:";
    project.edit("skills/tides/SKILL.md", "name:", keys);
    super::helpers::first_run::assert_pedantic(&project, "key-value");
}
