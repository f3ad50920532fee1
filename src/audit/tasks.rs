//! The findings, grouped into a ranked to-do list.

use std::{cmp::Reverse, collections::BTreeMap};

use rustc_hash::FxHashSet;

use super::inventory::Row;
use crate::{
    catalog::Skill,
    check::{Diagnostic, Outcome},
    config::Severity,
    rules::TaskKind,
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

impl Task {
    pub(super) fn all(outcome: &Outcome, rows: &[Row<'_>]) -> Vec<Self> {
        let mut holders = vec![Vec::new(); outcome.diagnostics.len()];
        for row in rows {
            row.findings
                .iter()
                .for_each(|&at| holders[at].push(row.skill));
        }
        let mut groups: BTreeMap<TaskKind, Vec<usize>> = BTreeMap::new();
        for (at, diagnostic) in outcome.diagnostics.iter().enumerate() {
            let task = diagnostic.finding.task.unwrap_or(diagnostic.rule.task);
            groups.entry(task).or_default().push(at);
        }
        let mut tasks: Vec<Self> = groups
            .into_iter()
            .map(|(task, findings)| Self::new(task.title(), findings, outcome, &holders))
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
