use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use crate::{
    catalog::{
        Catalog, Page, Skill,
        references::{Mention, line_around},
        skeleton::PLACEHOLDER,
    },
    rules::Finding,
    source::{Span, paths},
    text::{
        phrasing::{clip, counted, series},
        words,
    },
};

rule! {
    /// Placeholder text is still there, or the description is cut off.
    ///
    /// A new skill is valid from the start, so `validate` cannot tell that it is unfinished. The rule knows what
    /// `skillkit new` writes, a `[TODO: …]` in place of a line, and the starter text of other tools' templates. The
    /// words do not count in code or in quotes. A description that ends in `...` has usually lost its last part, which
    /// is the one that says when to use the skill.
    ///
    /// Bad, in `SKILL.md`:
    /// ```markdown
    /// ## Steps
    /// 1. Replace this placeholder with the steps to follow.
    /// ```
    /// Good:
    /// ```markdown
    /// ## Steps
    /// 1. Read the diff against the target branch.
    /// ```
    name: "draft", severity: Advice, profiles: Both, each_skill: check, task: TaskKind::Drafts
}

/// What the templates of `skillkit new`, skill-creator, `npx skills init` and VS Code leave to be filled in.
const STARTERS: [&str; 8] = [
    PLACEHOLDER,
    "[TODO:",
    "Replace with description of the skill",
    "Insert instructions below",
    "brief description of what this skill does",
    "Instructions for the agent to follow when this skill is activated",
    "Describe when this skill should be used",
    "Describe what this skill does",
];

static FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| {
    // Only with a leftmost kind does the library use its vector search.
    AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostFirst)
        .build(STARTERS)
        .expect("they are few")
});

fn check(skill: &Skill, _: &Catalog) -> Vec<Finding> {
    placeholders(skill)
        .into_iter()
        .chain(cut_off(skill))
        .collect()
}

fn placeholders(skill: &Skill) -> Option<Finding> {
    let mut places = Vec::new();
    for page in skill.own_pages() {
        let found = FINDER
            .find_iter(&page.file.text)
            .map(|found| Span::from(found.range()));
        places.extend(
            found
                .filter(|&span| is_unfilled(page, span))
                .map(|span| page.at(span)),
        );
    }
    let first = places.first()?;
    let mut files: Vec<_> = places
        .iter()
        .map(|place| paths::name(&place.file.path))
        .collect();
    files.dedup();
    let message = format!(
        "the skill still has {}, in {}",
        counted(places.len(), "placeholder"),
        series(files, "and")
    );
    let help = format!(
        "write the text that each `{}` asks for",
        first.file.slice(first.span)
    );
    Some(Finding::new(first.clone(), message, help))
}

fn is_unfilled(page: &Page, span: Span) -> bool {
    if span.start < page.body_start {
        return true;
    }
    let mention = Mention::new(page, span);
    // A skill about writing skills has such words within its sentences, and a template has them for a whole line.
    let opens_line = !line_around(&page.file.text, span)
        .0
        .contains(char::is_alphabetic);
    !mention.is_code()
        && !mention.is_quoted()
        && (opens_line || page.file.slice(span) == PLACEHOLDER)
}

fn cut_off(skill: &Skill) -> Option<Finding> {
    let description = skill.description()?.value.trim_end();
    let kept = description
        .strip_suffix("...")
        .or(description.strip_suffix('…'))
        .filter(|kept| !kept.ends_with("etc"))?;
    let last_word = clip(words(kept).last().unwrap_or_default(), 30);
    let message = format!("the description is cut off after \"{last_word}\"");
    Some(
        Finding::new(
            skill.description_place()?,
            message,
            "finish the sentence, and say when to use the skill",
        )
        .about("description"),
    )
}
