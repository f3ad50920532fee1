//! Joins findings that are one fault. Comments and baselines know each file's own, so this comes last.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Diagnostic, Grounds, Outcome};
use crate::{
    catalog::{Catalog, Skill, SkillId},
    config::Severity,
    text::phrasing::counted,
};

/// From this many skills on, what they share is taken for one decision of the catalog's.
pub const MIN_SHARED: usize = 3;

impl Outcome {
    /// Makes the outcome of checking `catalogs` ready to report.
    pub fn conclude(&mut self, catalogs: &[Catalog]) {
        self.grounds = Grounds::of(catalogs);
        self.is_sparse = catalogs.iter().any(|catalog| catalog.files.is_sparse());
        self.count_copies_once(catalogs);
        self.fold_shared();
    }

    /// A part of [`Self::conclude`]: each skill counts once, and so does a fault that its copies share.
    pub fn count_copies_once(&mut self, catalogs: &[Catalog]) {
        self.skills.clear();
        for catalog in catalogs {
            self.skills
                .extend(catalog.distinct().map(|(_, skill)| skill.id.clone()));
            self.fold_copies(catalog);
        }
        if self.skills.is_empty() {
            self.other_files = catalogs.iter().flat_map(Catalog::other_files).count();
        }
    }

    /// Reports a fault that several copies of a skill have once, at the first copy that has it.
    fn fold_copies(&mut self, catalog: &Catalog) {
        let repeats = catalog.selected().filter(|skill| skill.is_repeat);
        let repeated: FxHashSet<&str> = repeats.map(|skill| skill.name.as_str()).collect();
        if repeated.is_empty() {
            return;
        }
        let skill_of = |found: &Diagnostic| {
            let skill = catalog.skill_in(found.skill.as_ref()?.folder())?;
            repeated.contains(skill.name.as_str()).then_some(skill)
        };
        let mut in_copies: Vec<(usize, &Diagnostic, &Skill)> = Vec::new();
        for (index, found) in self.diagnostics.iter().enumerate() {
            in_copies.extend(skill_of(found).map(|skill| (index, found, skill)));
        }
        in_copies.sort_by_key(|(_, _, skill)| skill.is_repeat);

        let mut first_holders = FxHashMap::default();
        let mut is_kept = vec![true; self.diagnostics.len()];
        for (index, found, skill) in in_copies {
            let holder = *first_holders
                .entry(fault_within(skill, found))
                .or_insert(&skill.id);
            is_kept[index] = !skill.is_repeat || *holder == skill.id;
        }
        drop(first_holders);
        self.keep(is_kept);
    }

    /// Keeps one finding, with the count, of each that has `help_if_shared` and that many skills have.
    pub fn fold_shared(&mut self) {
        let mut groups: FxHashMap<(Severity, &str), Vec<usize>> = FxHashMap::default();
        for (index, found) in self.diagnostics.iter().enumerate() {
            if found.finding.help_if_shared.is_some() && found.skill.is_some() {
                groups
                    .entry((found.severity, &found.finding.message))
                    .or_default()
                    .push(index);
            }
        }
        let groups: Vec<Vec<usize>> = groups.into_values().collect();

        let mut is_kept = vec![true; self.diagnostics.len()];
        for group in groups {
            let mut skills: Vec<SkillId> = group
                .iter()
                .filter_map(|&index| self.diagnostics[index].skill.clone())
                .collect();
            skills.dedup();
            if skills.len() < MIN_SHARED {
                continue;
            }
            let first = &mut self.diagnostics[group[0]].finding;
            first.message += &format!(", which {} have", counted(skills.len(), "skill"));
            first.help = first.help_if_shared.take().unwrap_or_default();
            first.concerns = skills;
            for &index in &group[1..] {
                is_kept[index] = false;
            }
        }
        self.keep(is_kept);
    }
}

/// What is the same about a fault in each copy of `skill`.
fn fault_within<'a>(
    skill: &'a Skill,
    found: &'a Diagnostic,
) -> (&'a str, &'a Path, &'a str, &'a str, Severity) {
    let path = &found.finding.place.file.path;
    let within = path.strip_prefix(&skill.folder).unwrap_or(path);
    (
        &skill.name,
        within,
        found.rule.id(),
        &found.finding.subject,
        found.severity,
    )
}
