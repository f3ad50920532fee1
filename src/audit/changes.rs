//! How a catalog has changed since a Git revision.

use rustc_hash::FxHashSet;

use crate::{
    catalog::{Catalog, Overlap, Skill, SkillId},
    check::Past,
    hosts::Host,
};

pub struct Changes<'a> {
    pub revision: String,
    /// The names of skills, sorted.
    pub added: Vec<String>,
    pub removed: Vec<String>,
    pub changed: Vec<String>,
    /// Between skills that did not compete before, the strongest first.
    pub overlaps: Vec<&'a Overlap>,
    /// The estimate for every SKILL.md together.
    pub tokens: Growth,
    /// The characters that each host lists in every session.
    pub listings: Vec<(Host, Growth)>,
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Growth {
    pub before: usize,
    pub after: usize,
}

impl<'a> Changes<'a> {
    /// `overlaps` are those of `today` that are reported.
    pub(super) fn of(today: &'a Catalog, past: &Past, overlaps: &[&'a Overlap]) -> Self {
        let then = &past.catalog;
        let survivors: FxHashSet<&SkillId> = today
            .selected()
            .filter_map(|skill| Some(&past.skill(&skill.id)?.id))
            .collect();
        let mut listings = Vec::new();
        for &host in today.config.hosts() {
            let (before, after) = (
                listed_characters(then, host),
                listed_characters(today, host),
            );
            listings.push((host, Growth { before, after }));
        }
        Self {
            revision: past.revision.clone(),
            added: names(today, |skill| past.skill(&skill.id).is_none()),
            removed: names(then, |skill| !survivors.contains(&skill.id)),
            changed: names(today, |skill| {
                past.skill(&skill.id).is_some() && past.changed.contains(&skill.id)
            }),
            overlaps: new_overlaps(today, then, overlaps),
            tokens: Growth {
                before: tokens(then),
                after: tokens(today),
            },
            listings,
        }
    }
}

fn names(catalog: &Catalog, is_wanted: impl Fn(&Skill) -> bool) -> Vec<String> {
    let wanted = catalog.distinct().filter(|(_, skill)| is_wanted(skill));
    let mut names: Vec<String> = wanted.map(|(_, skill)| skill.name.clone()).collect();
    names.sort();
    names
}

fn new_overlaps<'a>(today: &Catalog, then: &Catalog, overlaps: &[&'a Overlap]) -> Vec<&'a Overlap> {
    if overlaps.is_empty() {
        return Vec::new();
    }
    let known: FxHashSet<_> = then
        .overlaps()
        .iter()
        .map(|overlap| pair(then, overlap))
        .collect();
    let mut new = overlaps.to_vec();
    new.retain(|overlap| !known.contains(&pair(today, overlap)));
    new
}

fn pair<'a>(catalog: &'a Catalog, overlap: &Overlap) -> [&'a str; 2] {
    let mut names = overlap
        .skills
        .map(|skill| catalog.skills[skill].name.as_str());
    names.sort_unstable();
    names
}

fn tokens(catalog: &Catalog) -> usize {
    catalog.distinct().map(|(_, skill)| skill.tokens()).sum()
}

/// Of the host's costliest listing.
fn listed_characters(catalog: &Catalog, host: Host) -> usize {
    let mut listings = catalog.listings().into_iter();
    listings
        .find(|listing| listing.sent.host == host)
        .map_or(0, |listing| listing.sent.characters)
}
