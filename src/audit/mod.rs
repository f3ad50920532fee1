//! Analyses of a whole catalog. They return data and print nothing.

pub mod route;

mod changes;
mod commands;
mod facts;
mod inventory;
mod tasks;

use std::collections::BTreeMap;

use anyhow::Result;
use rustc_hash::FxHashSet;

pub use changes::{Changes, Growth};
pub use commands::Commands;
use inventory::SharedPlaces;
pub use inventory::{Row, RuleVerdict, Tallies, coded_rules};
pub use tasks::Task;

use crate::{
    catalog::{Catalog, Overlap, SkillListing},
    check::{Checker, Diagnostic, Outcome, Past, Skipped},
    config::Severity,
    rules::RuleId,
    ship::Abilities,
    ship::StaleCopies,
    source::Place,
};

pub struct Audit<'a> {
    pub catalog: &'a Catalog,
    pub commands: Commands,
    pub outcome: Outcome,
    /// Advice that calls for no change, and so is in no task and no count.
    pub facts: Vec<Diagnostic>,
    /// One for each selected skill, however many hosts it is installed for.
    pub rows: Vec<Row<'a>>,
    pub tallies: Tallies,
    /// What to do first comes first.
    pub tasks: Vec<Task>,
    /// Those that were not silenced, the strongest first.
    pub overlaps: Vec<&'a Overlap>,
    /// For each host, the one that needs the most room.
    pub listings: Vec<&'a SkillListing>,
    pub skipped: Vec<Skipped>,
    /// With these, `outcome` and `tasks` hold only what is new.
    pub changes: Option<Changes<'a>>,
}

impl<'a> Audit<'a> {
    /// What each of `rows` can do. It reads their scripts, so only the reports that show it ask.
    pub fn abilities(&self) -> Vec<Abilities> {
        crate::source::parallel::map(&self.rows, |row| Abilities::of(row.skill, self.catalog))
    }

    pub fn of(catalog: &'a Catalog, copies: &StaleCopies, commands: Commands) -> Result<Self> {
        let checker = Checker::new(catalog, Severity::Advice)?;
        let outcome = Outcome::merge([checker.run(), copies.check(&checker)]);
        Ok(Self::with(catalog, commands, checker.skipped, outcome))
    }

    fn with(
        catalog: &'a Catalog,
        commands: Commands,
        skipped: Vec<Skipped>,
        mut outcome: Outcome,
    ) -> Self {
        outcome.count_copies_once(std::slice::from_ref(catalog));
        let overlaps = reported_overlaps(catalog, &outcome);
        let facts = facts::take_from(&mut outcome, catalog);
        let shared_places = SharedPlaces::of(&outcome);
        outcome.fold_shared();
        for found in &mut outcome.diagnostics {
            commands.complete_help(found);
        }
        let rows = Row::all(catalog, &outcome, &shared_places);
        Self {
            catalog,
            commands,
            tallies: Tallies::of(&rows, &catalog.config.settings),
            tasks: Task::all(&outcome, &rows),
            overlaps,
            facts,
            listings: catalog.listings(),
            skipped,
            changes: None,
            rows,
            outcome,
        }
    }

    /// The audit with only the findings that `past` did not have. Each skill keeps its verdicts.
    pub fn since(
        catalog: &'a Catalog,
        copies: &StaleCopies,
        commands: Commands,
        mut past: Past,
    ) -> Result<Self> {
        let checker = Checker::new(catalog, Severity::Advice)?;
        let whole = Outcome::merge([checker.run(), copies.check(&checker)]);
        past.check(&checker, &whole)?;
        let mut outcome = Outcome {
            diagnostics: whole.diagnostics.clone(),
            crashes: whole.crashes.clone(),
            suppressed: whole.suppressed,
            ..Outcome::default()
        };
        past.keep_new(&checker, &mut outcome);
        let mut audit = Self::with(catalog, commands, checker.skipped, outcome);
        Row::judge_by(&mut audit.rows, catalog, &whole);
        audit.overlaps = reported_overlaps(catalog, &whole);
        audit.changes = Some(Changes::of(catalog, &past, &audit.overlaps));
        Ok(audit)
    }

    pub fn valid_skills(&self) -> usize {
        self.rows.iter().filter(|row| row.is_valid).count()
    }

    pub fn facts_by_rule(&self) -> BTreeMap<&str, Vec<&Diagnostic>> {
        let mut by_rule: BTreeMap<&str, Vec<&Diagnostic>> = BTreeMap::new();
        for fact in &self.facts {
            by_rule.entry(fact.rule.id()).or_default().push(fact);
        }
        by_rule
    }

    /// How many findings `validate --fix` mends.
    pub fn fixable(&self) -> usize {
        self.tasks.iter().map(|task| task.fixable).sum()
    }

    /// How many of the `findings` at these positions have `severity`.
    pub fn count(&self, findings: &[usize], severity: Severity) -> usize {
        let all = &self.outcome.diagnostics;
        findings
            .iter()
            .filter(|&&at| all[at].severity == severity)
            .count()
    }

    /// For each finding, whether some skill's row holds it.
    pub fn findings_in_rows(&self) -> Vec<bool> {
        let mut is_held = vec![false; self.outcome.diagnostics.len()];
        for &at in self.rows.iter().flat_map(|row| &row.findings) {
            is_held[at] = true;
        }
        is_held
    }

    pub fn names(&self, overlap: &Overlap) -> [&'a str; 2] {
        overlap
            .skills
            .map(|skill| self.catalog.skills[skill].name.as_str())
    }
}

/// The catalog's overlaps that `outcome` has a finding for.
fn reported_overlaps<'a>(catalog: &'a Catalog, outcome: &Outcome) -> Vec<&'a Overlap> {
    fn key(places: [&Place; 2]) -> impl Eq + std::hash::Hash {
        places.map(|place| (place.file.path.as_os_str(), place.span))
    }
    let mut reported = FxHashSet::default();
    for found in &outcome.diagnostics {
        if found.rule.is(RuleId::TriggerOverlap)
            && let Some((other, _)) = &found.finding.related
        {
            reported.insert(key([&found.finding.place, other]));
        }
    }
    // With the rule off, the search has not run.
    if reported.is_empty() {
        return Vec::new();
    }
    catalog
        .overlaps()
        .iter()
        .filter(|overlap| reported.contains(&key(overlap.places.each_ref())))
        .collect()
}
