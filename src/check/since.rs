//! A catalog as it was at a Git revision, and which of today's findings are new since.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Checker, Diagnostic, Fingerprint, Outcome, checker::raise, ensure_rules_exist, outcome::Since,
};
use crate::{
    catalog::{Catalog, Skill, SkillId},
    config::{Config, Flags, Severity},
    rules::Revisions,
    rules::{Rule, RuleId},
    source::{Commit, Snapshot, paths},
};

pub struct Past {
    /// As the user gave it.
    pub revision: String,
    pub catalog: Catalog,
    /// The skills that have a file which was added, removed or edited since.
    pub changed: FxHashSet<SkillId>,
    pub changed_files: Vec<PathBuf>,
    /// For each of today's skills that was there, its folder then. A skill that has moved is known by its name.
    origins: FxHashMap<SkillId, SkillId>,
    outcome: Outcome,
}

impl Past {
    /// Finds what was wrong then. An earlier finding matters only if `today` has `found` one of the same rule in the
    /// same skill, so most rules need not run again.
    pub fn check(&mut self, today: &Checker<'_>, found: &Outcome) -> Result<()> {
        let mut checker = Checker::new(&self.catalog, today.lowest)?;
        // Whether a comment is of no use depends on what the other rules find.
        if !found
            .diagnostics
            .iter()
            .any(|it| it.rule.is(RuleId::UnusedSuppression))
        {
            let mut anywhere: Vec<&Rule> = Vec::new();
            for diagnostic in &found.diagnostics {
                if !anywhere.contains(&diagnostic.rule) {
                    anywhere.push(diagnostic.rule);
                }
            }
            checker.narrow(self.rules_of_unchanged_skills(found), anywhere);
        }
        let mut outcome = checker.run();
        // A rule that goes by the log reads it up to HEAD, and so knows nothing of the past of a skill that has changed.
        outcome.diagnostics.retain(|found| {
            let has_changed = found
                .skill
                .as_ref()
                .is_some_and(|skill| self.changed.contains(skill));
            !(found.rule.needs_history && has_changed)
        });
        self.outcome = outcome;
        Ok(())
    }

    /// For each skill that has not changed, by its folder then, the rules that report it in `found`.
    fn rules_of_unchanged_skills(&self, found: &Outcome) -> FxHashMap<SkillId, Vec<&'static Rule>> {
        let mut rules: FxHashMap<SkillId, Vec<&'static Rule>> = FxHashMap::default();
        for (now, then) in &self.origins {
            if !self.changed.contains(now) {
                rules.insert(then.clone(), Vec::new());
            }
        }
        for diagnostic in &found.diagnostics {
            let then = diagnostic
                .skill
                .as_ref()
                .and_then(|now| self.origins.get(now));
            if let Some(own) = then.and_then(|then| rules.get_mut(then)) {
                own.push(diagnostic.rule);
            }
        }
        rules
    }

    /// The same part of `today` at `revision`, not checked yet.
    pub fn load(today: &Catalog, revision: &str, flags: &Flags) -> Result<Self> {
        let snapshot = Commit::since(today.root(), revision)?.snapshot(&today.files);
        let Snapshot {
            files,
            changed: changed_files,
        } = snapshot.map_err(|cause| anyhow!("cannot read `{revision}`: {cause}"))?;
        // Under its own settings, so that what a change to them brings about is new too.
        let config = Config::load(&files, today.root(), flags)
            .and_then(|config| ensure_rules_exist(&config).map(|()| config));
        let config = config.or_else(|_| Config::load(&today.files, today.root(), flags))?;
        let catalog = today.load_variant(&files, today.scope.clone(), config);

        let changed: FxHashSet<&Path> = changed_files
            .iter()
            .flat_map(|path| path.ancestors())
            .collect();
        let has_changed = |skill: &&Skill| {
            changed.contains(&*skill.folder) || changed.contains(skill.prompt.path())
        };
        let changed: FxHashSet<SkillId> = today
            .selected()
            .filter(has_changed)
            .map(|skill| skill.id.clone())
            .collect();
        Ok(Self {
            revision: revision.to_owned(),
            origins: origins(today, &catalog),
            catalog,
            changed,
            changed_files,
            outcome: Outcome::default(),
        })
    }

    /// What `skill` was.
    pub fn skill(&self, skill: &SkillId) -> Option<&Skill> {
        self.catalog.skill_in(self.origins.get(skill)?.folder())
    }

    /// Takes out of `outcome` what was found then too, and adds the findings that need both versions.
    pub fn keep_new(&self, checker: &Checker<'_>, outcome: &mut Outcome) {
        let mut earlier: FxHashMap<(Fingerprint, Severity), usize> = FxHashMap::default();
        for found in &self.outcome.diagnostics {
            *earlier.entry(identity(found, None)).or_default() += 1;
        }
        let count = outcome.diagnostics.len();
        outcome.diagnostics.retain(|found| {
            let origin = found
                .skill
                .as_ref()
                .and_then(|skill| self.origins.get(skill));
            match earlier.get_mut(&identity(found, origin)) {
                None | Some(0) => true,
                Some(unmatched) => {
                    *unmatched -= 1;
                    false
                }
            }
        });
        let older = outcome.since.as_ref().map_or(0, |since| since.older) + count
            - outcome.diagnostics.len();
        outcome.since = Some(Since {
            revision: self.revision.clone(),
            older,
        });
        self.add_findings_about_changes(checker, outcome);
        outcome.sort();
    }

    fn add_findings_about_changes(&self, checker: &Checker<'_>, outcome: &mut Outcome) {
        let today = checker.catalog;
        let changed = today
            .selected()
            .filter(|skill| self.changed.contains(&skill.id));
        let revisions = Revisions {
            now: today,
            then: &self.catalog,
            revision: &self.revision,
            changed_files: &self.changed_files,
            changed_skills: changed
                .filter_map(|now| Some((now, self.skill(&now.id)?)))
                .collect(),
        };
        let raised = raise(
            checker.rules_for(None),
            today.root(),
            &mut outcome.crashes,
            |rule| (rule.since)(&revisions),
        );
        for (rule, finding) in raised {
            let mut settled = checker.report(rule, *finding);
            settled.diagnostics.retain(|found| {
                let skill = found
                    .skill
                    .as_ref()
                    .and_then(|id| today.skill_in(id.folder()));
                skill.is_none_or(|skill| !checker.is_reported_anyway(found, skill))
            });
            outcome.absorb(settled);
        }
    }
}

/// What a finding is known by, with its skill in the folder `origin`. One that has grown graver is another.
fn identity(found: &Diagnostic, origin: Option<&SkillId>) -> (Fingerprint, Severity) {
    let path = &found.finding.place.file.path;
    let path = match found.skill.as_ref().zip(origin) {
        Some((now, then)) if now != then && path.starts_with(now.folder()) => {
            paths::rebase(path, now.folder(), then.folder())
        }
        _ => path.clone(),
    };
    (
        Fingerprint::of(found, path.to_string_lossy().into_owned()),
        found.severity,
    )
}

fn origins(today: &Catalog, past: &Catalog) -> FxHashMap<SkillId, SkillId> {
    let mut gone: FxHashMap<&str, Vec<&Skill>> = FxHashMap::default();
    let is_there = |catalog: &Catalog, skill: &Skill| catalog.skill_in(&skill.folder).is_some();
    for skill in past.selected().filter(|skill| !is_there(today, skill)) {
        gone.entry(&skill.name).or_default().push(skill);
    }
    let origin = |skill: &Skill| {
        let then = if is_there(past, skill) {
            skill
        } else {
            gone.get_mut(&*skill.name)?.pop()?
        };
        Some((skill.id.clone(), then.id.clone()))
    };
    today.selected().filter_map(origin).collect()
}
