//! The lists of limitations that a skill has, and which of their entries answer to each other.

use super::matching::{Counterparts, pair_up};
use crate::{
    catalog::{Limitations, Metadata, Page, Skill, says_there_are_none, skeleton::PLACEHOLDER},
    config::{Closeness, Settings},
    source::Spanned,
    sync::Side,
};

/// A page's list of limitations, which repeats the frontmatter's.
pub struct LimitationsList<'a> {
    pub page: &'a Page,
    pub side: Side,
    pub found: &'a Limitations,
}

/// The entries of `limitations`. `None` when it is missing or unreadable.
pub fn declared(metadata: &Metadata) -> Option<Vec<Spanned>> {
    Some(
        metadata
            .limitations
            .get()?
            .value
            .iter()
            .filter(|entry| !says_there_are_none(&entry.value))
            .cloned()
            .collect(),
    )
}

/// The README's list, and those of SKILL.md's body and the prompt file where they have one.
pub fn listings(skill: &Skill) -> impl Iterator<Item = LimitationsList<'_>> {
    let listing = |page, side| LimitationsList {
        page,
        side,
        found: Page::limitations(page),
    };
    let in_body = skill
        .definition
        .page()
        .map(|page| listing(page, Side::Body));
    [
        skill.readme().map(|readme| listing(readme.0, Side::Readme)),
        in_body.filter(|body| body.found.first_section().is_some()),
        skill
            .prompt()
            .map(|page| listing(page, Side::Prompt))
            .filter(|prompt| !prompt.found.entries.is_empty()),
    ]
    .into_iter()
    .flatten()
}

/// Each declared entry with those of `found` that answer to it, and the entries of either that have none.
pub fn counterparts<'a>(
    declared: &'a [Spanned],
    found: &'a Limitations,
    settings: &Settings,
) -> Vec<(Counterparts, Vec<&'a Spanned>, Vec<&'a Spanned>)> {
    if declared
        .iter()
        .map(|entry| &entry.value)
        .eq(found.entries.iter().map(|entry| &entry.value))
    {
        return Vec::new();
    }
    let remarks = if settings.limitations_sync == Closeness::Exact {
        &[][..]
    } else {
        &found.remarks
    };
    let stated: Vec<&Spanned> = found.entries.iter().chain(remarks).collect();
    let left: Vec<&str> = declared.iter().map(|entry| &*entry.value).collect();
    let right: Vec<&str> = stated.iter().map(|entry| &*entry.value).collect();
    let with_entries = |pair: Counterparts| {
        let truths = pair.left.iter().map(|&at| &declared[at]).collect();
        let copies = pair.right.iter().map(|&at| stated[at]).collect();
        (pair, truths, copies)
    };
    pair_up(&left, &right, found.entries.len())
        .into_iter()
        .map(with_entries)
        .collect()
}

pub fn is_placeholder(entry: &Spanned) -> bool {
    entry.value.starts_with(PLACEHOLDER)
}
