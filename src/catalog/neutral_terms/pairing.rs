//! Sets the neutral term beside a platform's own. In parentheses, it fits any sentence that has none there.

use super::{
    is_github_only, keep_unpaired_in,
    vocabulary::{Use, Vocabulary},
};
use crate::{catalog::Skill, config::Settings};

/// For a neutral term: the words that go beside one of the platform's things, and beside several.
const ALTERNATIVES: [(&str, &str, &str); 15] = [
    ("the remote", "another remote", "another remote"),
    ("repository", "other repository", "other repositories"),
    ("work item or issue", "work item", "work items"),
    ("pipeline or workflow", "other pipeline", "other pipelines"),
    (
        "pull request or merge request",
        "merge request",
        "merge requests",
    ),
    ("release", "other release", "other releases"),
    ("build agent", "other build agent", "other build agents"),
    ("package feed", "other package feed", "other package feeds"),
    (
        "command-line client",
        "other command-line client",
        "other command-line clients",
    ),
    ("board", "other board", "other boards"),
    ("static site", "other static site", "other static sites"),
    ("snippet", "other snippet", "other snippets"),
    ("branch rule", "branch policy", "branch policies"),
    (
        "required reviewers",
        "required reviewers",
        "required reviewers",
    ),
    (
        "dependency updates",
        "other dependency updates",
        "other dependency updates",
    ),
];

/// How far back an open parenthesis is looked for, in bytes.
const MAX_ASIDE: usize = 400;

/// `text` as a fix may copy it to another place in `skill` without repeating a fault.
pub fn paired(text: &str, skill: &Skill, settings: &Settings) -> String {
    let (vocabulary, mut paired) = (Vocabulary::new(&settings.terms), text.to_owned());
    if vocabulary
        .signs_in(text)
        .is_some_and(|signs| signs.is_empty())
        || is_github_only(skill)
    {
        return paired;
    }
    let blank_code = |(index, part): (usize, &str)| {
        if index % 2 == 0 {
            part.to_owned()
        } else {
            "`".repeat(part.len())
        }
    };
    let prose = text
        .split('`')
        .enumerate()
        .map(blank_code)
        .collect::<Vec<_>>()
        .join("`");
    let mut uses = vocabulary.uses(&prose);
    keep_unpaired_in(&mut uses, &vocabulary, &prose, text);
    for found in uses.iter().rev() {
        let (at, words) = gloss(&paired, found.range.end, found);
        paired.insert_str(at, &words);
    }
    paired
}

/// The `'s` that `after_term` starts with, if any.
fn possessive(after_term: &str) -> &'static str {
    ["'s", "’s"]
        .into_iter()
        .find(|ending| after_term.starts_with(ending))
        .unwrap_or_default()
}

/// What to insert for the term that ends at `end` of `text`, and where. It is never a gloss inside or beside another.
pub fn gloss(text: &str, end: usize, found: &Use<'_>) -> (usize, String) {
    let owning = possessive(&text[end..]);
    let end = end + owning.len();
    let (before, after) = (
        &text[text.floor_char_boundary(end.saturating_sub(MAX_ASIDE))..end],
        &text[end..],
    );
    let paragraph = ["\n\n", "\n\r\n"]
        .iter()
        .filter_map(|gap| before.rfind(gap))
        .max()
        .map_or(before, |at| &before[at..]);
    let is_in_aside = paragraph.chars().fold(0_usize, |depth, c| {
        (depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'))
    }) > 0;
    let aside = after.strip_prefix(" (").and_then(|rest| {
        Some(
            rest.find(['(', ')', '\n'])
                .filter(|&at| rest[at..].starts_with(')'))?
                + " ()".len(),
        )
    });
    let known = ALTERNATIVES
        .iter()
        .find(|(neutral, ..)| found.is_built_in() && *neutral == found.neutral);
    let words = known.map_or(found.neutral, |&(_, one, several)| {
        if found.text.ends_with('s') {
            several
        } else {
            one
        }
    });
    match aside {
        None if !is_in_aside => (end, format!(" (or {words}{owning})")),
        _ => (end + aside.unwrap_or(0), format!(" or {words}{owning}")),
    }
}
