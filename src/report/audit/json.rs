//! The audit in full. Fields may be added, never removed.

use std::{borrow::Cow, collections::BTreeMap};

use serde::Serialize;

use crate::{
    audit::{Audit, Row, RuleVerdict, Task, coded_rules},
    catalog::{Overlap, SkillId, SkillListing},
    check::{Diagnostic, Skipped},
    config::{Profile, Severity},
    hosts::{Fate, Host, Listed},
    report::json::{self, FindingEntry, Findings, Summary},
    ship::Abilities,
    source::paths,
    text::secrets::mask,
};

#[derive(Serialize)]
struct AuditReport<'a> {
    summary: Totals,
    profile: Profile,
    #[serde(skip_serializing_if = "Option::is_none")]
    since: Option<serde_json::Value>,
    todo: Vec<TaskEntry<'a>>,
    findings: Vec<FindingEntry<'a>>,
    facts: Vec<FactEntry<'a>>,
    skills: Vec<SkillEntry<'a>>,
    inventory: BTreeMap<&'static str, BTreeMap<&'a str, usize>>,
    overlaps: Vec<OverlapEntry<'a>>,
    listings: Vec<ListingTotals<'a>>,
    skipped: Vec<SkippedEntry<'a>>,
}

#[derive(Serialize)]
struct Totals {
    #[serde(flatten)]
    findings: Summary,
    advice: usize,
    valid: usize,
}

#[derive(Serialize)]
struct TaskEntry<'a> {
    task: &'static str,
    severity: Severity,
    rules: &'a [&'static str],
    skills: &'a [String],
    findings: usize,
    errors: usize,
    warnings: usize,
    advice: usize,
    fixable: usize,
    command: Option<String>,
}

#[derive(Serialize)]
struct FactEntry<'a> {
    rule: &'static str,
    skill: Option<Cow<'a, str>>,
    path: String,
    line: usize,
    message: &'a str,
}

#[derive(Serialize)]
struct SkillEntry<'a> {
    name: &'a str,
    path: String,
    category: Option<&'a str>,
    tier: Option<&'a str>,
    valid: bool,
    tokens: usize,
    description: Option<Cow<'a, str>>,
    platforms: &'a [&'a str],
    checks: BTreeMap<&'static str, RuleVerdict>,
    hosts: BTreeMap<Host, Fate>,
    reach: BTreeMap<Host, bool>,
    listed: BTreeMap<Host, Listed>,
    can: Abilities,
    plugin: Option<&'a str>,
}

#[derive(Serialize)]
struct OverlapEntry<'a> {
    skills: [&'a str; 2],
    percent: usize,
    phrases: &'a [String],
    words: &'a [String],
}

#[derive(Serialize)]
struct ListingTotals<'a> {
    host: Host,
    plugin: Option<&'a str>,
    characters: usize,
    own_characters: usize,
    budget: Option<usize>,
}

#[derive(Serialize)]
struct SkippedEntry<'a> {
    rule: &'static str,
    reason: &'a str,
}

pub fn render<'a>(audit: &'a Audit<'_>) -> String {
    let Findings { summary, findings } = Findings::of(&audit.outcome);
    let tallies = &audit.tallies;
    let inventory = [
        ("categories", &tallies.categories),
        ("tiers", &tallies.tiers),
        ("platforms", &tallies.platforms),
    ];
    let counts = |counts: &'a [(String, usize)]| {
        counts
            .iter()
            .map(|(value, count)| (value.as_str(), *count))
            .collect()
    };
    let overlap = |overlap: &&'a Overlap| OverlapEntry {
        skills: audit.names(overlap),
        percent: overlap.percent,
        phrases: &overlap.phrases,
        words: &overlap.words,
    };
    json::render(&AuditReport {
        summary: Totals {
            findings: summary,
            advice: audit.outcome.count(Severity::Advice),
            valid: audit.valid_skills(),
        },
        since: super::changes::json(audit),
        profile: audit.catalog.config.profile(),
        todo: audit.tasks.iter().map(|own| task(own, audit)).collect(),
        findings,
        facts: audit.facts.iter().map(fact).collect(),
        skills: audit
            .rows
            .iter()
            .zip(audit.abilities())
            .map(|(row, can)| skill(row, can))
            .collect(),
        inventory: inventory
            .into_iter()
            .map(|(key, values)| (key, counts(values)))
            .collect(),
        overlaps: audit.overlaps.iter().map(overlap).collect(),
        listings: audit.listings.iter().copied().map(listing).collect(),
        skipped: audit
            .skipped
            .iter()
            .map(|Skipped { rule, reason }| SkippedEntry {
                rule: rule.id(),
                reason,
            })
            .collect(),
    })
}

fn task<'a>(task: &'a Task, audit: &Audit<'_>) -> TaskEntry<'a> {
    TaskEntry {
        task: task.title,
        severity: task.severity,
        rules: &task.rules,
        skills: &task.skills,
        findings: task.findings.len(),
        errors: audit.count(&task.findings, Severity::Error),
        warnings: audit.count(&task.findings, Severity::Warning),
        advice: audit.count(&task.findings, Severity::Advice),
        fixable: task.fixable,
        command: (task.fixable > 0).then(|| audit.commands.fix()),
    }
}

fn fact(fact: &Diagnostic) -> FactEntry<'_> {
    let place = &fact.finding.place;
    FactEntry {
        rule: fact.rule.id(),
        skill: fact.skill.as_ref().map(SkillId::name),
        path: paths::display(&place.file.path),
        line: place.start().line,
        message: &fact.finding.message,
    }
}

fn skill<'a>(row: &'a Row<'_>, can: Abilities) -> SkillEntry<'a> {
    SkillEntry {
        can,
        name: &row.skill.name,
        path: paths::display(&row.skill.folder),
        category: row.category,
        tier: row.tier,
        valid: row.is_valid,
        tokens: row.skill.tokens(),
        description: row
            .skill
            .description()
            .map(|description| mask(&description.value)),
        platforms: &row.platforms,
        checks: coded_rules()
            .map(|rule| rule.id())
            .zip(row.verdicts.iter().copied())
            .collect(),
        hosts: row
            .hosts
            .iter()
            .map(|(host, verdict)| (*host, verdict.fate))
            .collect(),
        reach: row
            .views
            .iter()
            .map(|(host, view)| (*host, view.is_in_reach))
            .collect(),
        listed: row
            .views
            .iter()
            .map(|(host, view)| (*host, view.listed))
            .collect(),
        plugin: row.plugin,
    }
}

fn listing(listing: &SkillListing) -> ListingTotals<'_> {
    ListingTotals {
        host: listing.sent.host,
        plugin: listing.plugin.as_deref(),
        characters: listing.sent.characters,
        own_characters: listing.sent.own_characters,
        budget: listing.sent.budget,
    }
}
