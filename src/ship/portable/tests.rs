use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use serde_yaml::Value;

use super::frontmatter;
use crate::{change::apply_edits, hosts::Host, syntax::Document};

fn convert(text: &str, host: Option<Host>) -> String {
    let document = Document::from_text(text);
    assert!(document.frontmatter.is_ok(), "{text}");
    apply_edits(
        &document.file,
        frontmatter::edits(&document, host.as_slice()),
    )
}

#[track_caller]
fn assert_becomes(yaml: &str, expected: &str) {
    for line_end in ["\n", "\r\n"] {
        let file = |yaml: &str| format!("---\n{yaml}---\nbody\n").replace('\n', line_end);
        assert_eq!(convert(&file(yaml), None), file(expected));
        assert_eq!(convert(&file(expected), None), file(expected));
    }
}

#[test]
fn keys_that_stay_keep_their_bytes() {
    let yaml = "# top\nname:   'a'  # why\n\ndescription: >-\n    Folded\n    text\nallowed-tools:  Read\nmetadata:\n    k: 'v' # too\n";
    assert_becomes(yaml, yaml);
}

#[test]
fn other_keys_become_strings_and_take_their_comments_along() {
    assert_becomes(
        "name: a\ntier: 1 # first\n# both\nplatforms: [vscode, github-copilot]\nlicense: MIT\nlimitations:\n  - >\n    Two\n    lines\nx: {b: [1, true], a: 1.10}\n",
        "name: a\nlicense: MIT\nmetadata:\n  # first\n  tier: \"1\"\n  # both\n  platforms: |-\n    vscode\n    github-copilot\n  limitations: Two lines\n  x: \"{\\\"b\\\": [1, true], \\\"a\\\": 1.10}\"\n",
    );
}

#[test]
fn existing_metadata_is_joined_and_loses_nothing() {
    assert_becomes(
        "metadata:\n    version: 1.10\n    author: me\n    tier: 2\nname: a\nauthor: me\ntier: 3\n",
        "metadata:\n    version: \"1.10\"\n    tier-2: \"2\"\n    author: me\n    tier: \"3\"\nname: a\n",
    );
    assert_becomes("name: a\nmetadata: {}\n", "name: a\n");
}

#[test]
fn what_the_reference_validator_rejects_is_rewritten() {
    assert_becomes(
        "name: &n a\n# ----\ndescription: a --- b\nlicense: *n\nallowed-tools: [Read, \"Bash(git: x)\"]\ncompatibility: [git, jq]\n",
        "name: a\n# --\ndescription: \"a --\\x2D b\"\nlicense: a\nallowed-tools: \"Read Bash(git: x)\"\ncompatibility: git, jq\n",
    );
    assert_becomes(
        "{name: a, tier: 1,\n description: !!str b}\n",
        "name: a\ndescription: b\nmetadata:\n  tier: \"1\"\n",
    );
    assert_becomes("  name: a\n  description: b\n", "name: a\ndescription: b\n");
    assert_becomes(
        "description: &d |\n  *bold\nlicense: *d\n",
        "description: \"*bold\\n\"\nlicense: \"*bold\\n\"\n",
    );
}

#[test]
fn a_host_keeps_its_own_keys() {
    let text = "---\nargument-hint: [file]\nuser-invocable: false\nmodel: fast\n---\n";
    assert_eq!(
        convert(text, Some(Host::Vscode)),
        "---\nargument-hint: \"[file]\"\nuser-invocable: false\nmetadata:\n  model: fast\n---\n"
    );
    assert!(!convert(text, Some(Host::Claude)).contains("metadata"));
}

const VALUES: [&str; 14] = [
    " plain # note\n",
    " two\n    lines\n",
    " 'a --- b'\n\n",
    " \"tab\there\"\n",
    " |+\n    kept\n\n",
    " |\n    # text\n  # comment\n",
    " >-\n    folded\n# comment\n",
    " |\n",
    "\n",
    " 1.0\n      # deep\n",
    " [a, b]\n",
    "\n    - a # one\n    # two\n    - b\n",
    "\n    k: {}\n",
    " &anchor x\n",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(500) })]

    #[test]
    fn every_string_means_the_same_afterwards(
        values in prop::collection::vec(select(&VALUES[..]), 6),
        order in Just(vec![0, 1, 2, 3, 4]).prop_shuffle(),
    ) {
        let blocks = [
            format!("description:{}", values[0]),
            format!("license:{}", values[1]),
            format!("one:{}", values[2]),
            format!("two:{}", values[3]),
            format!("metadata:\n  three:{}  four:{}", values[4], values[5]),
        ];
        let yaml: String = order.iter().map(|&index| blocks[index].as_str()).collect();
        let converted = convert(&format!("---\n{yaml}---\n"), None);
        let before: Value = serde_yaml::from_str(&yaml).unwrap();
        let after: Value = serde_yaml::from_str(converted.split("---").nth(1).unwrap()).unwrap();
        let kept = ["description", "license"].map(|key| (&before[key], &after[key]));
        let moved = ["one", "two"].map(|key| (&before[key], &after["metadata"][key]));
        let nested = ["three", "four"].map(|key| (&before["metadata"][key], &after["metadata"][key]));
        prop_assert!(moved.iter().chain(&nested).all(|(_, new)| new.is_string()), "{}", converted);
        for (old, new) in [kept, moved, nested].concat().into_iter().filter(|(old, _)| old.is_string()) {
            prop_assert_eq!(old, new, "{}\n{}", yaml, converted);
        }
        prop_assert_eq!(convert(&converted, None), converted);
    }
}
