//! How a catalog has changed since a Git revision.

use rustc_hash::FxHashSet;

use crate::{
    catalog::{Catalog, Overlap, Skill, SkillId, SkillListing},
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
        let names = |catalog: &Catalog, is_wanted: &dyn Fn(&Skill) -> bool| {
            let mut names: Vec<String> = catalog
                .distinct()
                .filter(|(_, skill)| is_wanted(skill))
                .map(|(_, skill)| skill.name.clone())
                .collect();
            names.sort();
            names
        };
        let survivors: FxHashSet<&SkillId> = today
            .selected()
            .filter_map(|skill| Some(&past.skill(&skill.id)?.id))
            .collect();
        let pair = |catalog: &Catalog, overlap: &Overlap| {
            let mut names = overlap
                .skills
                .map(|skill| catalog.skills[skill].name.clone());
            names.sort();
            names
        };
        let known: FxHashSet<_> = past
            .catalog
            .overlaps()
            .iter()
            .map(|overlap| pair(&past.catalog, overlap))
            .collect();
        let tokens = |catalog: &Catalog| catalog.distinct().map(|(_, skill)| skill.tokens()).sum();
        let (before, after) = (past.catalog.listings(), today.listings());
        let listed = |listings: &[&SkillListing], host| {
            listings
                .iter()
                .filter(|it| it.sent.host == host)
                .map(|it| it.sent.characters)
                .sum()
        };
        let growth = |&host: &Host| {
            (
                host,
                Growth {
                    before: listed(&before, host),
                    after: listed(&after, host),
                },
            )
        };
        Self {
            revision: past.revision.clone(),
            added: names(today, &|skill| past.skill(&skill.id).is_none()),
            removed: names(&past.catalog, &|skill| !survivors.contains(&skill.id)),
            changed: names(today, &|skill| {
                past.skill(&skill.id).is_some() && past.changed.contains(&skill.id)
            }),
            overlaps: overlaps
                .iter()
                .copied()
                .filter(|overlap| !known.contains(&pair(today, overlap)))
                .collect(),
            tokens: Growth {
                before: tokens(&past.catalog),
                after: tokens(today),
            },
            listings: today.config.hosts().iter().map(growth).collect(),
        }
    }
}
