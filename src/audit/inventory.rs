//! What the catalog holds, and how each skill fares under V-01 to V-10.

use std::{cmp::Reverse, collections::BTreeMap};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::{
    catalog::{Catalog, Skill, SkillId, SkillView},
    check::{Diagnostic, Outcome},
    config::{Level, Settings, Severity},
    hosts::{self, Host},
    rules::{RULES, Rule, RuleId},
    source::Place,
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
    pub verdicts: Vec<RuleVerdict>,
    /// What each chosen host does with the skill.
    pub hosts: Vec<(Host, hosts::LoadVerdict)>,
    /// Whether each of those hosts finds the skill, and what it tells its model of it.
    pub views: Vec<(Host, SkillView)>,
    /// Positions in the outcome's diagnostics.
    pub findings: Vec<usize>,
    /// For each of `findings`, where it is in this skill. One that many skills share points at only the first.
    pub places: Vec<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum RuleVerdict {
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

/// Where each skill has a fault that is about to be reported once for all that share it.
pub(super) struct SharedPlaces(FxHashMap<(SkillId, &'static str, String), Place>);

impl SharedPlaces {
    pub fn of(outcome: &Outcome) -> Self {
        let mut places = FxHashMap::default();
        for Diagnostic {
            rule,
            skill,
            finding,
            ..
        } in &outcome.diagnostics
        {
            if let (Some(skill), Some(_)) = (skill, &finding.help_if_shared) {
                let key = (skill.clone(), rule.name, finding.subject.clone());
                places.insert(key, finding.place.clone());
            }
        }
        Self(places)
    }

    fn place_in(&self, skill: &Skill, found: &Diagnostic) -> Place {
        let finding = &found.finding;
        if finding.concerns.is_empty() {
            return match (other_of_pair(found), &found.skill) {
                (Some(other), Some(first)) if *first != skill.id => other.clone(),
                _ => finding.place.clone(),
            };
        }
        let key = (skill.id.clone(), found.rule.name, finding.subject.clone());
        // What is said of the whole catalog is about its descriptions.
        let place = self
            .0
            .get(&key)
            .cloned()
            .or_else(|| skill.description_place());
        place.unwrap_or_else(|| skill.definition.top())
    }
}

/// An overlap is reported once, but is as much the other skill's.
fn other_of_pair(found: &Diagnostic) -> Option<&Place> {
    let (place, _) = found.finding.related.as_ref()?;
    found.rule.is(RuleId::TriggerOverlap).then_some(place)
}

/// For each skill that gets a row, the positions of its findings and of those of its copies.
fn findings_by_row(catalog: &Catalog, outcome: &Outcome) -> Vec<Vec<usize>> {
    let mut by_skill: FxHashMap<&SkillId, Vec<usize>> = FxHashMap::default();
    for (at, found) in outcome.diagnostics.iter().enumerate() {
        let other =
            other_of_pair(found).and_then(|place| catalog.skill_in(place.file.path.parent()?));
        for skill in found.skills().chain(other.map(|other| &other.id)) {
            by_skill.entry(skill).or_default().push(at);
        }
    }
    let mut of_copies: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for copy in catalog.selected().filter(|skill| skill.is_repeat) {
        let findings = by_skill.get(&copy.id).into_iter().flatten();
        of_copies.entry(&copy.name).or_default().extend(findings);
    }
    let mut rows = Vec::new();
    for (_, skill) in catalog.distinct() {
        let mut findings = by_skill.remove(&skill.id).unwrap_or_default();
        findings.extend(of_copies.get(skill.name.as_str()).into_iter().flatten());
        // One finding may concern both a skill and its copy.
        findings.sort_unstable();
        findings.dedup();
        rows.push(findings);
    }
    rows
}

impl<'a> Row<'a> {
    pub(super) fn all(catalog: &'a Catalog, outcome: &Outcome, shared: &SharedPlaces) -> Vec<Self> {
        let skills: Vec<&Skill> = catalog.distinct().map(|(_, skill)| skill).collect();
        skills
            .into_par_iter()
            .zip(findings_by_row(catalog, outcome))
            .map(|(skill, findings)| Self::new(skill, findings, catalog, outcome, shared))
            .collect()
    }

    /// Gives `rows` the verdicts that `outcome` leads to, and leaves them their findings.
    pub(super) fn judge_by(rows: &mut [Self], catalog: &Catalog, outcome: &Outcome) {
        for (row, findings) in rows.iter_mut().zip(findings_by_row(catalog, outcome)) {
            let own: Vec<&Diagnostic> = findings
                .iter()
                .map(|&at| &outcome.diagnostics[at])
                .collect();
            row.is_valid = is_valid(&own);
            row.verdicts = verdicts(row.skill, &own, catalog);
        }
    }

    fn new(
        skill: &'a Skill,
        findings: Vec<usize>,
        catalog: &'a Catalog,
        outcome: &Outcome,
        shared: &SharedPlaces,
    ) -> Self {
        let own: Vec<&Diagnostic> = findings
            .iter()
            .map(|&at| &outcome.diagnostics[at])
            .collect();
        let metadata = skill.metadata.as_ref();
        Self {
            skill,
            plugin: catalog.plugin_of(skill).map(|plugin| plugin.name.as_str()),
            category: metadata.and_then(|metadata| metadata.category.text()),
            tier: metadata.and_then(|metadata| metadata.tier.text()),
            platforms: platforms(skill),
            is_valid: is_valid(&own),
            verdicts: verdicts(skill, &own, catalog),
            views: catalog
                .host_views()
                .iter()
                .map(|view| (view.host, view.skills[&skill.id]))
                .collect(),
            hosts: catalog.verdicts(skill, catalog.config.hosts()),
            places: own
                .iter()
                .map(|found| shared.place_in(skill, found))
                .collect(),
            findings,
        }
    }
}

fn platforms(skill: &Skill) -> Vec<&str> {
    let Some(listed) = skill
        .metadata
        .as_ref()
        .and_then(|metadata| metadata.platforms.get())
    else {
        return Vec::new();
    };
    let mut platforms: Vec<&str> = listed.value.iter().map(|it| it.value.as_str()).collect();
    platforms.sort_unstable();
    platforms.dedup();
    platforms
}

fn is_valid(findings: &[&Diagnostic]) -> bool {
    findings
        .iter()
        .all(|found| found.severity < Severity::Error)
}

fn verdicts(skill: &Skill, findings: &[&Diagnostic], catalog: &Catalog) -> Vec<RuleVerdict> {
    let mut verdicts = Vec::new();
    for rule in coded_rules() {
        let of_rule = findings.iter().filter(|found| found.rule == rule);
        verdicts.push(match of_rule.map(|found| found.severity).max() {
            Some(Severity::Error) => RuleVerdict::Fail,
            Some(_) => RuleVerdict::Warn,
            None if was_checked(rule, skill, catalog) => RuleVerdict::Pass,
            None => RuleVerdict::Unchecked,
        });
    }
    verdicts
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
    for value in values {
        *counts.entry(value).or_default() += 1;
    }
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
