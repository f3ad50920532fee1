//! Analyses of a whole catalog. They return data and print nothing.

pub mod route;

mod changes;
mod inventory;
mod tasks;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

pub use changes::{Changes, Growth};
pub use inventory::{Row, Tallies, Verdict, coded_rules};
pub use tasks::Task;

use crate::{
    catalog::{Catalog, Listing, Overlap},
    check::{Checker, Outcome, Past, Skipped},
    config::Severity,
    rules::RuleId,
    source::Place,
};

pub struct Audit<'a> {
    pub catalog: &'a Catalog,
    pub outcome: Outcome,
    /// One for each selected skill, however many hosts it is installed for.
    pub rows: Vec<Row<'a>>,
    pub tallies: Tallies,
    /// What to do first comes first.
    pub tasks: Vec<Task>,
    /// Those that were not silenced, the strongest first.
    pub overlaps: Vec<&'a Overlap>,
    pub listings: Vec<Listing<'a>>,
    pub skipped: Vec<Skipped>,
    /// With these, `outcome` and `tasks` hold only what is new.
    pub changes: Option<Changes<'a>>,
}

impl<'a> Audit<'a> {
    pub fn of(catalog: &'a Catalog) -> Result<Self> {
        let checker = Checker::new(catalog, Severity::Advice)?;
        let outcome = checker.run();
        Ok(Self::with(catalog, checker.skipped, outcome))
    }

    fn with(catalog: &'a Catalog, skipped: Vec<Skipped>, mut outcome: Outcome) -> Self {
        drop_repeats(catalog, &mut outcome);
        outcome.fold_habits();
        let rows = Row::all(catalog, &outcome);
        Self {
            catalog,
            tallies: Tallies::of(&rows, &catalog.config.settings),
            tasks: Task::all(&outcome, &rows),
            overlaps: reported_overlaps(catalog, &outcome),
            listings: catalog.listings(),
            skipped,
            changes: None,
            rows,
            outcome,
        }
    }

    /// The audit with only the findings that `past` did not have. Each skill keeps its verdicts.
    pub fn since(catalog: &'a Catalog, past: &Past) -> Result<Self> {
        let checker = Checker::new(catalog, Severity::Advice)?;
        let whole = checker.run();
        let mut outcome = Outcome {
            diagnostics: whole.diagnostics.clone(),
            crashes: whole.crashes.clone(),
            ..Outcome::default()
        };
        past.keep_new(&checker, &mut outcome);
        let mut audit = Self::with(catalog, checker.skipped, outcome);
        for (row, in_full) in audit.rows.iter_mut().zip(Row::all(catalog, &whole)) {
            (row.is_valid, row.verdicts) = (in_full.is_valid, in_full.verdicts);
        }
        audit.overlaps = reported_overlaps(catalog, &whole);
        audit.changes = Some(Changes::of(catalog, past, &audit.overlaps));
        Ok(audit)
    }

    pub fn valid_skills(&self) -> usize {
        self.rows.iter().filter(|row| row.is_valid).count()
    }

    /// For each finding, whether some skill's row holds it.
    pub fn findings_in_rows(&self) -> Vec<bool> {
        let mut is_held = vec![false; self.outcome.diagnostics.len()];
        self.rows
            .iter()
            .flat_map(|row| &row.findings)
            .for_each(|&at| is_held[at] = true);
        is_held
    }

    pub fn names(&self, overlap: &Overlap) -> [&'a str; 2] {
        overlap
            .skills
            .map(|skill| self.catalog.skills[skill].name.as_str())
    }
}

/// The copies of a skill count once, and so does a fault that they share.
fn drop_repeats(catalog: &Catalog, outcome: &mut Outcome) {
    outcome.skills = catalog
        .distinct()
        .map(|(_, skill)| skill.id.clone())
        .collect();
    let copies: FxHashSet<_> = catalog
        .selected()
        .filter(|skill| skill.is_copy())
        .map(|skill| &skill.id)
        .collect();
    let mut first_in = FxHashMap::default();
    outcome.diagnostics.retain(|found| {
        let Some(&copy) = found.skill.as_ref().and_then(|skill| copies.get(skill)) else {
            return true;
        };
        *first_in
            .entry((copy.name(), found.rule.name, found.finding.message.clone()))
            .or_insert(copy)
            == copy
    });
}

fn reported_overlaps<'a>(catalog: &'a Catalog, outcome: &Outcome) -> Vec<&'a Overlap> {
    fn key(places: [&Place; 2]) -> impl Eq + std::hash::Hash {
        places.map(|place| (place.file.path.as_os_str(), place.span))
    }
    let of_rule = outcome
        .diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.rule.is(RuleId::TriggerOverlap));
    let reported: FxHashSet<_> = of_rule
        .filter_map(|found| {
            Some(key([
                &found.finding.place,
                &found.finding.related.as_ref()?.0,
            ]))
        })
        .collect();
    if reported.is_empty() {
        return Vec::new();
    }
    catalog
        .overlaps()
        .iter()
        .filter(|overlap| reported.contains(&key(overlap.places.each_ref())))
        .collect()
}
