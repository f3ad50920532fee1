use super::{KeyLevel::*, NewValue::*, *};
use crate::change::apply_edits;

/// The frontmatter `yaml` after an edit, which a second reader must accept.
fn edited(yaml: &str, level: KeyLevel, edit: impl Fn(Keys<'_>) -> Option<Edit>) -> String {
    let document = Document::from_text(&format!("---\n{yaml}---\n"));
    let text = apply_edits(
        &document.file,
        vec![edit(Keys::at(&document, level).unwrap()).unwrap()],
    );
    let yaml = &text[4..text.len() - 4];
    serde_yaml::from_str::<serde_yaml::Value>(yaml).unwrap();
    yaml.to_owned()
}

fn two() -> [String; 2] {
    ["x".to_owned(), "y: z".to_owned()]
}

#[test]
fn a_key_is_added_in_the_style_around_it() {
    let add = |yaml, level| {
        edited(yaml, level, |keys| {
            keys.add(&[("k", List(&two()))], Some("a"))
        })
    };
    assert_eq!(
        add("a: 1 # one\n# of b\nb:\n- c\n", Top),
        "a: 1 # one\nk:\n- x\n- \"y: z\"\n# of b\nb:\n- c\n"
    );
    assert_eq!(
        add("a: |+\n  kept\n\nb: 2\n", Top),
        "a: |+\n  kept\n\nk:\n  - x\n  - \"y: z\"\nb: 2\n"
    );
    assert_eq!(
        add("a: |\nb: 2\n", Top),
        "a: |\nk:\n  - x\n  - \"y: z\"\nb: 2\n"
    );
    assert_eq!(
        add("{a: 1, b: 2}\n", Top),
        "{a: 1, k: [x, \"y: z\"], b: 2}\n"
    );
    assert_eq!(add("", Top), "k:\n  - x\n  - \"y: z\"\n");
    assert_eq!(
        add("metadata:\n    b: c\nd: 1\n", Metadata),
        "metadata:\n    b: c\n    k: |-\n      x\n      y: z\nd: 1\n"
    );
    assert_eq!(
        add("metadata: {b: c}\n", Metadata),
        "metadata: {b: c, k: \"x\\ny: z\"}\n"
    );
}

#[test]
fn metadata_is_made_or_filled_when_it_has_no_keys() {
    let set = |yaml| edited(yaml, Metadata, |keys| keys.set("tier", Typed("1")));
    assert_eq!(set("a: 1\n"), "a: 1\nmetadata:\n  tier: \"1\"\n");
    assert_eq!(
        set("metadata: # mine\na: 1\n"),
        "metadata: # mine\n  tier: \"1\"\na: 1\n"
    );
    assert_eq!(set("metadata: {}\n"), "metadata: {tier: \"1\"}\n");
    assert_eq!(set("{a: 1}\n"), "{a: 1, metadata: {tier: \"1\"}}\n");
}

#[test]
fn a_new_value_leaves_comments_as_comments() {
    let set = |yaml, value| edited(yaml, Top, |keys| keys.set("a", value));
    assert_eq!(set("a:   'old'  # why\n", Typed("2")), "a:   2  # why\n");
    assert_eq!(set("a: # why\nb: 1\n", Text("new")), "a: new # why\nb: 1\n");
    assert_eq!(
        set("a: >- # why\n  old\n  text\nb: 1\n", Text("1.10")),
        "a: \"1.10\" # why\nb: 1\n"
    );
    assert_eq!(
        set("a: [] # why\n", List(&two())),
        "a: # why\n  - x\n  - \"y: z\"\n"
    );
}

#[test]
fn an_item_joins_any_kind_of_list() {
    let push = |yaml, level| edited(yaml, level, |keys| keys.push("a", "n, m"));
    assert_eq!(
        push("a:\n- x # why\nb: 1\n", Top),
        "a:\n- x # why\n- n, m\nb: 1\n"
    );
    assert_eq!(push("a: [x]\n", Top), "a: [x, \"n, m\"]\n");
    assert_eq!(
        push("metadata:\n  a: |\n    x\n", Metadata),
        "metadata:\n  a: |\n    x\n    n, m\n"
    );
    assert_eq!(
        push("metadata:\n  a: x\n", Metadata),
        "metadata:\n  a: |-\n    x\n    n, m\n"
    );
}

#[test]
fn removing_a_key_leaves_its_neighbours() {
    let remove = |yaml, level| edited(yaml, level, |keys| keys.remove("a"));
    assert_eq!(
        remove("b: 1\na:\n  - x # why\n# of c\nc: 2\n", Top),
        "b: 1\n# of c\nc: 2\n"
    );
    assert_eq!(remove("{a: 1, b: 2}\n", Top), "{b: 2}\n");
    assert_eq!(
        remove("metadata: {b: 2, a: 1}\n", Metadata),
        "metadata: {b: 2}\n"
    );
    assert_eq!(remove("b: 1\nmetadata:\n  a: x\n", Metadata), "b: 1\n");
}

#[test]
fn keys_behind_an_alias_are_not_edited() {
    let document = Document::from_text("---\nb: &m {a: x}\nmetadata: *m\n---\n");
    assert_eq!(
        Keys::holding(&document, "a").unwrap().set("a", Text("y")),
        None
    );
}
