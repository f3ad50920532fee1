//! Whichever copy is edited, and however, `sync` leaves the catalog valid with the edit everywhere.

use proptest::{prelude::*, sample::select, test_runner::RngSeed};

use super::{LIMIT, PURPOSE};
use crate::support::{PROMPT, Project, README, SKILL};

const CASES: u32 = 48;
/// Some of them mean something to YAML or to Markdown.
const WORDS: [&str; 10] = [
    "linters",
    "Java",
    "13",
    "`git log`",
    "C#",
    "naïve",
    "a: b",
    "#7",
    "\"odd\"",
    "it's",
];

/// A file, and which of its copies to edit. SKILL.md has a limitation twice.
type Place = (&'static str, usize);

#[derive(Clone, Debug)]
struct Change {
    place: Place,
    old: String,
    new: String,
    /// How many copies of `new` the three files must end up with, and the text that none may keep.
    copies: usize,
    gone: Option<&'static str>,
}

fn changes() -> impl Strategy<Value = Change> {
    let words =
        || prop::collection::vec(select(&WORDS[..]), 1..4).prop_map(|words| words.join(" "));
    let lists = || select(vec![(SKILL, 0), (SKILL, 1), (README, 0)]);
    let change = |place, old: &str, new: String, copies, gone| Change {
        place,
        old: old.to_owned(),
        new,
        copies,
        gone,
    };
    prop_oneof![
        (
            select(vec![SKILL, README, PROMPT]),
            words(),
            select(vec!["Summarises a diff for", "Explains"])
        )
            .prop_map(move |(file, words, start)| {
                change(
                    (file, 0),
                    PURPOSE,
                    format!("{start} {words} readers."),
                    3,
                    Some(PURPOSE),
                )
            }),
        (lists(), words(), select(vec!["Does not run", "Needs"])).prop_map(
            move |(place, words, start)| change(
                place,
                LIMIT,
                format!("{start} {words} here."),
                3,
                Some(LIMIT)
            )
        ),
        (lists(), words()).prop_map(move |(place, words)| change(
            place,
            "",
            format!("Cannot open {words} here."),
            3,
            None
        )),
        lists().prop_map(move |place| change(place, LIMIT, String::new(), 0, Some(LIMIT))),
        select(vec![SKILL, README]).prop_map(move |file| change(
            (file, 0),
            "/diff-summary",
            "/digest".to_owned(),
            3,
            Some("`/diff-summary`")
        )),
        select(vec![SKILL, README]).prop_map(move |file| change(
            (file, 0),
            "tier: 2",
            "tier: 3".to_owned(),
            2,
            Some("tier: 2")
        )),
        select(vec![SKILL, README]).prop_map(move |file| change(
            (file, 0),
            "category: review",
            "category: repo".to_owned(),
            2,
            Some("category: review")
        )),
    ]
}

/// Makes `change` as an author would, with quotes where YAML needs them.
fn make(
    project: &Project,
    Change {
        place: (path, nth),
        old,
        new,
        ..
    }: &Change,
) {
    let text = project.read(path);
    let sought = if old.is_empty() { LIMIT } else { old };
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let at = (0..lines.len())
        .filter(|&at| lines[at].contains(sought))
        .nth(*nth)
        .unwrap();
    let edited = lines[at].replace(sought, new);
    let prose = ["description: ", "  - "]
        .into_iter()
        .find_map(|lead| Some((lead, edited.strip_prefix(lead)?)));
    let edited = prose.map_or(edited.clone(), |(lead, value)| {
        format!("{lead}{}", serde_json::Value::from(value))
    });
    match (old.is_empty(), new.is_empty()) {
        (true, _) => lines.insert(at + 1, edited),
        (_, true) => drop(lines.remove(at)),
        _ => lines[at] = edited,
    }
    project.write(path, lines.join("\n") + "\n");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: CASES, rng_seed: RngSeed::Fixed(13), failure_persistence: None, max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn any_edit_of_any_copy_ends_up_everywhere(change in changes()) {
        let project = Project::valid();
        project.edit(README, "## Purpose", "- category: review\n- tier: 2\n\n## Purpose").commit();
        make(&project, &change);

        project.succeed("sync");
        let findings = project.findings(&[]);
        prop_assert!(findings.iter().all(|finding| finding.starts_with("warning category-folder")), "{findings:?}");
        let all = [SKILL, README, PROMPT].map(|path| project.read(path).replace('\\', "")).concat();
        prop_assert!(change.new.is_empty() || all.matches(&change.new).count() == change.copies, "{all}");
        prop_assert!(change.gone.is_none_or(|gone| !all.contains(gone)), "{all}");

        let settled = project.files();
        project.succeed("sync");
        prop_assert!(project.files() == settled);
    }
}
