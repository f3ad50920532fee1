//! What the catalog holds, and how each skill fares under V-01 to V-10.

use std::{cmp::Reverse, collections::BTreeMap};

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::{
    catalog::{Catalog, Skill, SkillId},
    check::{Diagnostic, Outcome},
    config::{Level, Settings, Severity},
    hosts::{self, Host},
    rules::{RULES, Rule, RuleId},
};

pub struct Row<'a> {
    pub skill: &'a Skill,
    pub plugin: Option<&'a str>,
    pub category: Option<&'a str>,
    pub tier: Option<&'a str>,
    pub platforms: Vec<&'a str>,
    /// Whether it has no error.
    pub is_valid: bool,
    /// One for each of [`coded_rules`].
    pub verdicts: Vec<Verdict>,
    /// What each chosen host does with the skill.
    pub hosts: Vec<(Host, hosts::Verdict)>,
    /// Positions in the outcome's diagnostics.
    pub findings: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Pass,
    Warn,
    Fail,
    /// The rule is off, is not in the profile, or needs a file that is missing or broken.
    Unchecked,
}

/// V-01 to V-10.
pub fn coded_rules() -> impl Iterator<Item = &'static Rule> {
    RULES.iter().copied().filter(|rule| rule.code.is_some())
}

impl<'a> Row<'a> {
    pub(super) fn all(catalog: &'a Catalog, outcome: &Outcome) -> Vec<Self> {
        let mut by_skill: FxHashMap<&SkillId, Vec<usize>> = FxHashMap::default();
        for (at, diagnostic) in outcome.diagnostics.iter().enumerate() {
            // An overlap is reported once, but is as much the other skill's.
            let other = diagnostic
                .finding
                .related
                .as_ref()
                .filter(|_| diagnostic.rule.is(RuleId::TriggerOverlap));
            let other = other.and_then(|(place, _)| catalog.skill_in(place.file.path.parent()?));
            for skill in diagnostic.skills().chain(other.map(|other| &other.id)) {
                by_skill.entry(skill).or_default().push(at);
            }
        }
        let mut repeats: FxHashMap<&str, Vec<&Skill>> = FxHashMap::default();
        for repeat in catalog.selected().filter(|skill| skill.is_repeat) {
            repeats.entry(&repeat.name).or_default().push(repeat);
        }
        let row = |(_, skill): (usize, &'a Skill)| {
            let others = repeats
                .get(skill.name.as_str())
                .into_iter()
                .flatten()
                .filter(|other| other.folder != skill.folder);
            let own = std::iter::once(&skill)
                .chain(others)
                .filter_map(|skill| by_skill.get(&skill.id));
            Self::new(skill, catalog, outcome, own.flatten().copied().collect())
        };
        catalog.distinct().map(row).collect()
    }

    fn new(
        skill: &'a Skill,
        catalog: &'a Catalog,
        outcome: &Outcome,
        mut findings: Vec<usize>,
    ) -> Self {
        // One finding may concern both a skill and its copy.
        findings.sort_unstable();
        findings.dedup();
        let own: Vec<&Diagnostic> = findings
            .iter()
            .map(|&at| &outcome.diagnostics[at])
            .collect();
        let verdict = |rule: &Rule| match own
            .iter()
            .filter(|found| found.rule == rule)
            .map(|found| found.severity)
            .max()
        {
            Some(Severity::Error) => Verdict::Fail,
            Some(_) => Verdict::Warn,
            None if was_checked(rule, skill, catalog) => Verdict::Pass,
            None => Verdict::Unchecked,
        };
        let metadata = skill.metadata.as_ref();
        let listed = metadata
            .and_then(|metadata| metadata.platforms.get())
            .into_iter()
            .flat_map(|list| &list.value);
        let mut platforms: Vec<&str> = listed.map(|platform| platform.value.as_str()).collect();
        platforms.sort_unstable();
        platforms.dedup();
        Self {
            skill,
            plugin: catalog.plugin_of(skill).map(|plugin| plugin.name.as_str()),
            category: metadata.and_then(|metadata| metadata.category.text()),
            tier: metadata.and_then(|metadata| metadata.tier.text()),
            platforms,
            is_valid: own.iter().all(|found| found.severity < Severity::Error),
            verdicts: coded_rules().map(verdict).collect(),
            hosts: catalog.verdicts(skill, catalog.config.hosts()),
            findings,
        }
    }
}

/// A rule that had nothing to read found nothing, but has not been passed.
fn was_checked(rule: &Rule, skill: &Skill, catalog: &Catalog) -> bool {
    let has_platforms = skill
        .metadata
        .as_ref()
        .is_some_and(|metadata| metadata.platforms.get().is_some());
    let inputs = [
        (RuleId::TriggerPhrases, skill.readme().is_some()),
        (RuleId::PlatformLimitations, has_platforms),
        (
            RuleId::PlatformSupport,
            has_platforms && skill.readme().is_some(),
        ),
        (
            RuleId::InSync,
            skill.metadata.is_some() && skill.pages().count() > 1,
        ),
        (RuleId::Category, skill.metadata.is_some()),
        (RuleId::Tier, skill.metadata.is_some()),
    ];
    inputs
        .into_iter()
        .all(|(id, has_input)| has_input || !rule.is(id))
        && rule.applies_under(skill.profile)
        && catalog
            .config
            .level(|name| rule.answers_to(name), skill.definition.path())
            != Some(Level::Off)
}

/// Each value in use and how many skills have it: the configured ones in their order, then any others, the commonest first.
pub struct Tallies {
    pub categories: Vec<(String, usize)>,
    pub tiers: Vec<(String, usize)>,
    pub platforms: Vec<(String, usize)>,
}

impl Tallies {
    pub(super) fn of(rows: &[Row<'_>], settings: &Settings) -> Self {
        Self {
            categories: tally(
                rows.iter().filter_map(|row| row.category),
                &settings.categories,
            ),
            tiers: tally(
                rows.iter().filter_map(|row| row.tier),
                &settings.tier_names(),
            ),
            platforms: tally(
                rows.iter().flat_map(|row| row.platforms.iter().copied()),
                &settings.platforms,
            ),
        }
    }

    /// Each of the three that has any value, under its title.
    pub fn groups(&self) -> impl Iterator<Item = (&'static str, &[(String, usize)])> {
        let all = [
            ("Categories", &self.categories),
            ("Tiers", &self.tiers),
            ("Platforms", &self.platforms),
        ];
        all.into_iter()
            .filter(|(_, counts)| !counts.is_empty())
            .map(|(title, counts)| (title, counts.as_slice()))
    }
}

fn tally<'a>(values: impl Iterator<Item = &'a str>, order: &[String]) -> Vec<(String, usize)> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    let mut counts: Vec<_> = counts
        .into_iter()
        .map(|(value, count)| (value.to_owned(), count))
        .collect();
    let rank = |value: &String| {
        order
            .iter()
            .position(|known| known == value)
            .unwrap_or(usize::MAX)
    };
    counts.sort_by_cached_key(|(value, count)| (rank(value), Reverse(*count)));
    counts
}
