//! Follows the shortcut, the category and the tier.

use super::{Carry, Reported, Side, Versions, write::Rewrite};
use crate::{
    catalog::{Page, Skill, name, slash_commands, stated},
    source::Spanned,
    sync::compare::values::{other_values, others_given},
};

const PAGES: [Side; 2] = [Side::Readme, Side::Prompt];
const KEYS: [&str; 2] = ["category", "tier"];

pub fn edits(versions: Versions<'_>) -> Vec<Carry> {
    let mut carries = shortcut_edit(versions).unwrap_or_default();
    carries.extend(
        KEYS.into_iter()
            .filter_map(|key| value_edit(versions, key))
            .flatten(),
    );
    carries
}

fn declared<'a>(skill: &'a Skill, key: &str) -> Option<&'a str> {
    let metadata = skill.metadata.as_ref()?;
    if key == "tier" {
        metadata.tier.text()
    } else {
        metadata.category.text()
    }
}

fn value_edit(versions: Versions<'_>, key: &'static str) -> Option<Vec<Carry>> {
    let settings = &versions.catalog.config.settings;
    let (now, then) = (declared(versions.now, key)?, declared(versions.then, key)?);
    let allowed = if key == "tier" {
        settings.tier_names()
    } else {
        settings.categories.clone()
    };
    let mut edits: Vec<(Side, String)> =
        Vec::from_iter((now != then).then(|| (Side::Frontmatter, now.to_owned())));
    for side in PAGES {
        let Some((page, before)) = side.page(versions.now).zip(side.page(versions.then)) else {
            continue;
        };
        let before = stated(before, key);
        let found = other_values(versions.now, page, key, settings).into_iter();
        let new = found.filter(|found| {
            !found.value.eq_ignore_ascii_case(then)
                && !before.iter().any(|old| old.value == found.value)
        });
        edits.extend(new.map(|found| (side, found.value)));
    }
    let (from, new) = the_one(&edits)?;
    let new = allowed
        .iter()
        .find(|known| known.eq_ignore_ascii_case(new))?;
    let rewrite = |side| Rewrite::Value {
        side,
        key,
        old: then.to_owned(),
        new: new.clone(),
    };
    Some(
        [Side::Frontmatter]
            .into_iter()
            .chain(PAGES)
            .map(|side| Carry {
                from,
                rewrite: rewrite(side),
            })
            .collect(),
    )
}

fn shortcut_edit(versions: Versions<'_>) -> Option<Vec<Carry>> {
    let (now, then) = (
        &versions.now.declared_shortcut()?.value,
        &versions.then.declared_shortcut()?.value,
    );
    let mut edits: Vec<(Side, String)> =
        Vec::from_iter((now != then).then(|| (Side::Frontmatter, now.clone())));
    for side in PAGES {
        let Some((page, before)) = side.page(versions.now).zip(side.page(versions.then)) else {
            continue;
        };
        // In a README, a command beside the old one is a second way in, which does not replace it.
        let replaces = side == Side::Prompt || mentions(page, then) < mentions(before, then);
        let is_new = |found: &Spanned| {
            replaces
                && found.value != *then
                && mentions(before, &found.value) < mentions(page, &found.value)
        };
        edits.extend(
            others_given(versions.now, page, versions.catalog)
                .into_iter()
                .filter(is_new)
                .map(|found| (side, found.value)),
        );
    }
    let (from, new) = the_one(&edits)?;
    let is_free = versions
        .catalog
        .with_shortcut(new)
        .all(|skill| skill.id == versions.now.id);
    (name::is_shortcut(new) && is_free).then(|| shortcut_carries(from, then, new))
}

pub fn defaults(versions: Versions<'_>, reported: Reported<'_>) -> Vec<Carry> {
    let (mut carries, settings) = (Vec::new(), &versions.catalog.config.settings);
    let shortcut = |skill: &Skill| skill.declared_shortcut().map(|found| found.value.clone());
    for side in PAGES {
        let Some(page) = side.page(versions.now) else {
            continue;
        };
        let before = side.page(versions.then).unwrap_or(page);
        for key in KEYS
            .into_iter()
            .filter(|key| declared(versions.now, key) == declared(versions.then, key))
        {
            let is_old = |found: &Spanned| {
                stated(before, key)
                    .iter()
                    .any(|old| old.value == found.value)
            };
            let found = other_values(versions.now, page, key, settings)
                .into_iter()
                .filter(|found| is_old(found) && reported.at(page, found.span));
            carries.extend(found.filter_map(|found| {
                let rewrite = Rewrite::Value {
                    side,
                    key,
                    old: found.value,
                    new: declared(versions.now, key)?.to_owned(),
                };
                Some(Carry {
                    from: Side::Frontmatter,
                    rewrite,
                })
            }));
        }
        let Some(wanted) =
            shortcut(versions.now).filter(|now| Some(now) == shortcut(versions.then).as_ref())
        else {
            continue;
        };
        let triggers = versions
            .now
            .readme()
            .filter(|_| side == Side::Readme)
            .and_then(|readme| readme.triggers());
        let is_listed = triggers
            .is_some_and(|triggers| triggers.phrases.iter().any(|phrase| phrase.value == wanted));
        let mut others = others_given(versions.now, page, versions.catalog);
        others.retain(|found| {
            !is_listed && mentions(before, &found.value) > 0 && reported.at(page, found.span)
        });
        others.retain(|found| {
            versions
                .catalog
                .with_shortcut(&found.value)
                .next()
                .is_none()
        });
        carries.extend(
            others
                .first()
                .into_iter()
                .flat_map(|found| shortcut_carries(Side::Frontmatter, &found.value, &wanted)),
        );
    }
    carries
}

fn shortcut_carries(from: Side, old: &str, new: &str) -> Vec<Carry> {
    let mentions = [Side::Frontmatter, Side::Readme, Side::Prompt].map(|side| Rewrite::Shortcut {
        side,
        old: old.to_owned(),
        new: new.to_owned(),
    });
    mentions
        .into_iter()
        .chain([Rewrite::PromptName(new[1..].to_owned())])
        .map(|rewrite| Carry { from, rewrite })
        .collect()
}

/// How often `page` gives `shortcut`, with its slash or as a prompt file's `name`.
fn mentions(page: &Page, shortcut: &str) -> usize {
    let text = &page.file.text;
    let is_named = page
        .string("name")
        .is_some_and(|(name, _)| name == &shortcut[1..]);
    slash_commands(text)
        .filter(|range| text[range.clone()] == *shortcut)
        .count()
        + usize::from(is_named)
}

/// The edit that all of `edits` agree on.
fn the_one(edits: &[(Side, String)]) -> Option<(Side, &str)> {
    let (side, first) = edits.first()?;
    edits
        .iter()
        .all(|(_, other)| other.eq_ignore_ascii_case(first))
        .then_some((*side, first))
}
