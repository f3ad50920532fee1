//! The findings, grouped into a ranked to-do list.

use std::{cmp::Reverse, collections::BTreeMap};

use rustc_hash::FxHashSet;

use super::inventory::Row;
use crate::{
    catalog::Skill,
    check::{Diagnostic, Outcome},
    config::Severity,
    rules::RuleId::{self, *},
};

pub struct Task {
    pub title: &'static str,
    /// The worst among its findings.
    pub severity: Severity,
    pub rules: Vec<&'static str>,
    /// The names of the skills whose rows hold its findings.
    pub skills: Vec<String>,
    /// Positions in the outcome's diagnostics, the worst first.
    pub findings: Vec<usize>,
    /// How many of the findings `validate --fix` mends.
    pub fixable: usize,
}

const ADD_SHORTCUTS: &str = "Add a shortcut and trigger phrases";

/// Each task and its rules. Among tasks of one severity, this is their order.
const TASKS: &[(&str, &[RuleId])] = &[
    ("Remove credentials and hidden text", &[Secret, HiddenText]),
    ("Make files readable", &[UnreadableFile]),
    ("Add or repair metadata blocks", &[Metadata, Category, Tier]),
    (
        "Give each skill its own name and shortcut",
        &[DuplicateName],
    ),
    ("Make skills load in their hosts", &[HostLoad]),
    (
        "Make plugins install and load",
        &[PluginManifest, Marketplace],
    ),
    ("Mend hooks", &[Hooks]),
    ("Mend MCP servers", &[Mcp]),
    ("Move files to where their hosts look", &[Misplaced]),
    ("Bring lists of skills and plugins up to date", &[Unlisted]),
    ("Mend agents, commands and instructions", &[AgentFile]),
    (ADD_SHORTCUTS, &[Readme, TriggerPhrases]),
    ("Add prompt files", &[PromptFile]),
    (
        "Add platform limitations sections",
        &[PlatformLimitations, LimitationsSection],
    ),
    (
        "Align SKILL.md, README.md and the prompt file",
        &[InSync, PlatformSupport],
    ),
    ("Mend links", &[BrokenLink, LinkLeavesSkill]),
    (
        "Supply the files and skills that are named",
        &[MissingFile, UnknownSkill],
    ),
    (
        "Make skills work on other machines",
        &[Script, LocalPath, InstallPath],
    ),
    (
        "Keep the text as it was written",
        &[BrokenMarkdown, Substitution],
    ),
    ("Use terms that fit every platform", &[NeutralTerms]),
    ("Tidy frontmatter", &[YamlSurprise, UnknownKey, KeyValue]),
    ("Update prompt files", &[PromptFormat]),
    (
        "Bring folders and the index up to date",
        &[CategoryFolder, StaleIndex],
    ),
    ("Remove unused suppressions", &[UnusedSuppression]),
    ("Review risky instructions", &[RiskyInstruction]),
    ("Finish drafts", &[Draft]),
    ("Tell competing skills apart", &[TriggerOverlap]),
    (
        "Strengthen descriptions and trigger phrases",
        &[WeakTrigger],
    ),
    ("Cut the cost in context", &[ContextCost]),
    ("Remove dead weight", &[DeadWeight]),
    ("Update stale READMEs", &[StaleReadme]),
    ("Make versions agree", &[VersionMismatch]),
    ("Replace outdated patterns", &[OutdatedPattern]),
    ("Add usage examples", &[MissingExamples]),
    ("Look at the other findings", &[]),
];

impl Task {
    pub(super) fn all(outcome: &Outcome, rows: &[Row<'_>]) -> Vec<Self> {
        let mut holders = vec![Vec::new(); outcome.diagnostics.len()];
        for row in rows {
            row.findings
                .iter()
                .for_each(|&at| holders[at].push(row.skill));
        }
        let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (at, diagnostic) in outcome.diagnostics.iter().enumerate() {
            groups.entry(task_of(diagnostic)).or_default().push(at);
        }
        let mut tasks: Vec<Self> = groups
            .into_iter()
            .map(|(task, findings)| Self::new(TASKS[task].0, findings, outcome, &holders))
            .collect();
        tasks.sort_by_key(|task| Reverse(task.severity));
        tasks
    }

    /// `holders` has, for each finding, the skills whose rows hold it.
    fn new(
        title: &'static str,
        mut findings: Vec<usize>,
        outcome: &Outcome,
        holders: &[Vec<&Skill>],
    ) -> Self {
        // A finding about the whole catalog says more than one about a skill.
        findings.sort_by_key(|&at| {
            (
                Reverse(outcome.diagnostics[at].severity),
                outcome.diagnostics[at].skill.is_some(),
            )
        });
        let all = || findings.iter().map(|&at| &outcome.diagnostics[at]);
        let mut rules: Vec<&str> = all().map(|diagnostic| diagnostic.rule.id()).collect();
        rules.sort_unstable();
        rules.dedup();
        let mut seen = FxHashSet::default();
        let skills = findings
            .iter()
            .flat_map(|&at| &holders[at])
            .filter(|skill| seen.insert(&skill.id));
        let is_fixable = |diagnostic: &&Diagnostic| {
            diagnostic.severity > Severity::Advice
                && diagnostic
                    .finding
                    .fix
                    .as_ref()
                    .is_some_and(|fix| fix.is_safe)
        };
        Self {
            title,
            severity: all()
                .map(|diagnostic| diagnostic.severity)
                .max()
                .unwrap_or(Severity::Advice),
            rules,
            skills: skills.map(|skill| skill.name.clone()).collect(),
            fixable: all().filter(is_fixable).count(),
            findings,
        }
    }
}

fn task_of(diagnostic: &Diagnostic) -> usize {
    let is_its_task = |&(title, rules): &(&str, &[RuleId])| {
        if diagnostic.rule.is(Metadata) && diagnostic.finding.subject == "shortcut" {
            title == ADD_SHORTCUTS
        } else {
            rules.iter().any(|&id| diagnostic.rule.is(id))
        }
    };
    TASKS
        .iter()
        .position(is_its_task)
        .unwrap_or(TASKS.len() - 1)
}
