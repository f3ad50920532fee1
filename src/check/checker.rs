//! Runs each rule on the skills and files that it asks for.

use std::{fmt, path::Path};

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::{Outcome, all_rules, ensure_rules_exist, house::HouseRules};
use crate::{
    catalog::{
        Catalog, CatalogFile, Crash, FileKind, OpenFile, Owner, README_FILE, Skill, SkillId, Slot,
        contain,
    },
    config::{Level, Severity},
    rules::{Finding, Rule, drop_explained},
    source::{parallel, progress},
};

/// A finding and the rule that made it. It is large, and passes through many lists.
pub(super) type Raised = (&'static Rule, Box<Finding>);

/// A choice of rules, ready to run over one catalog.
pub struct Checker<'a> {
    pub catalog: &'a Catalog,
    /// Those that the settings turn off are here too, since what they find is counted.
    rules: Vec<&'static Rule>,
    /// For the skills in it, the only ones of `rules` to run.
    rules_by_skill: FxHashMap<SkillId, Vec<&'static Rule>>,
    /// If set, the only ones to run outside the skills and on the whole catalog.
    rules_outside: Option<Vec<&'static Rule>>,
    house_rules: HouseRules<'a>,
    /// Findings below this severity are dropped.
    pub(super) lowest: Severity,
    /// Whether the skills are to go to hosts that are not known, which may hold them to the specification.
    pub(super) is_for_shipping: bool,
    pub skipped: Vec<Skipped>,
}

/// A rule that was wanted but cannot run.
#[derive(Clone, Debug)]
pub struct Skipped {
    pub rule: &'static Rule,
    pub reason: String,
}

impl fmt::Display for Skipped {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "`{}` was skipped: {}.", self.rule.id(), self.reason)
    }
}

impl<'a> Checker<'a> {
    /// Reports errors and warnings, as `validate` does.
    pub fn validating(catalog: &'a Catalog) -> Result<Self> {
        Self::new(catalog, Severity::Warning)
    }

    /// Reports the errors that keep a skill from being installed or packed.
    pub fn shipping(catalog: &'a Catalog) -> Result<Self> {
        Ok(Self {
            is_for_shipping: true,
            ..Self::new(catalog, Severity::Error)?
        })
    }

    pub fn new(catalog: &'a Catalog, lowest: Severity) -> Result<Self> {
        ensure_rules_exist(&catalog.config)?;
        let mut checker = Self {
            catalog,
            rules: Vec::new(),
            rules_by_skill: FxHashMap::default(),
            rules_outside: None,
            house_rules: HouseRules::of(catalog),
            lowest,
            is_for_shipping: false,
            skipped: Vec::new(),
        };
        for rule in all_rules(&catalog.config) {
            checker.enlist(rule);
        }
        Ok(checker)
    }

    /// Leaves out the other rules: for each skill of `by_skill`, and for all that is no one skill's.
    pub(super) fn narrow(
        &mut self,
        by_skill: FxHashMap<SkillId, Vec<&'static Rule>>,
        outside: Vec<&'static Rule>,
    ) {
        (self.rules_by_skill, self.rules_outside) = (by_skill, Some(outside));
    }

    fn enlist(&mut self, rule: &'static Rule) {
        if !rule.applies_under(self.catalog.config.profile()) {
            return;
        }
        if !rule.needs_history {
            if rule.severity >= self.lowest || self.may_report(rule) {
                self.rules.push(rule);
            }
            return;
        }
        // Git's log is slow to read, so it is read only for a finding that would be shown.
        let is_wanted = |skill: &Skill| self.severity(rule, skill.readme.path()).is_some();
        if self.may_report(rule) && self.catalog.selected().any(is_wanted) {
            match self.catalog.read_history() {
                Ok(()) => self.rules.push(rule),
                Err(reason) => self.skipped.push(Skipped {
                    rule,
                    reason: reason.to_string(),
                }),
            }
        }
    }

    /// Whether the settings let `rule` report anywhere.
    fn may_report(&self, rule: &Rule) -> bool {
        let mut levels = self.catalog.config.levels(|name| rule.answers_to(name));
        levels.any(|level| level.map_or(Some(rule.severity), Level::severity) >= Some(self.lowest))
    }

    /// Checks every selected skill, the files outside them, and the catalog as a whole.
    pub fn run(&self) -> Outcome {
        self.run_for(|_| true)
    }

    /// Like [`Self::run`], with only the findings of the skills that `is_wanted`. `None` stands for the files outside them.
    pub fn run_for(&self, is_wanted: impl Fn(Option<&SkillId>) -> bool) -> Outcome {
        let catalog = self.catalog;
        let mut crashes = catalog.crashes.clone();
        let mut raised = raise(self.rules_for(None), catalog.root(), &mut crashes, |rule| {
            (rule.whole_catalog)(catalog)
        });
        raised.extend(self.house_rules.idle());
        raised.extend(self.house_rules.banned_links());
        let mut by_owner = self.by_owner(raised);

        let work: Vec<(&Skill, Vec<Raised>)> = catalog
            .selected()
            .filter(|skill| is_wanted(Some(&skill.id)))
            .map(|skill| {
                (
                    skill,
                    by_owner.remove(&Some(skill.id.clone())).unwrap_or_default(),
                )
            })
            .collect();
        progress::expect(work.len());
        let mut parts = parallel::map(work, |(skill, raised)| {
            let outcome = self.check_skill_with(skill, raised);
            progress::advance();
            outcome
        });

        if is_wanted(None) {
            let pages = catalog.pages.iter().map(open_page).collect();
            let raised = by_owner.remove(&None).unwrap_or_default();
            let others = catalog.loose_files().chain(self.house_rules.other_files());
            parts.push(self.check_files(None, pages, others, raised));
        }
        parts.push(Outcome {
            crashes,
            skipped: self.skipped.clone(),
            ..Outcome::default()
        });

        let mut outcome = Outcome::merge(parts);
        // Turning a rule off must also be a way round a bug in it.
        let is_off = |name: &str| {
            self.rules
                .iter()
                .any(|rule| rule.name == name && !self.may_report(rule))
        };
        outcome.crashes.retain(|crash| !is_off(crash.during));
        outcome
    }

    /// Checks one skill's files, without the rules that look at the whole catalog.
    pub fn check_skill(&self, skill: &Skill) -> Outcome {
        self.check_skill_with(skill, Vec::new())
    }

    /// A finding in a skill's folder is that skill's, whichever way the rule came by it.
    pub(super) fn by_owner(&self, raised: Vec<Raised>) -> FxHashMap<Option<SkillId>, Vec<Raised>> {
        let mut by_owner: FxHashMap<Option<SkillId>, Vec<Raised>> = FxHashMap::default();
        for (rule, finding) in raised {
            let file = self.catalog.inventory.file(&finding.place.file.path);
            let owner = match file.map(|file| file.owner) {
                Some(Owner::Skill(skill)) => Some(skill),
                _ => None,
            };
            by_owner.entry(owner).or_default().push((rule, finding));
        }
        by_owner
    }

    fn check_skill_with(&self, skill: &Skill, mut raised: Vec<Raised>) -> Outcome {
        // The rules parse a copy, which shares the text. Kept in the model, what they parse would triple its size.
        let skill = &skill.clone();
        let (path, mut crashes) = (skill.definition.path(), Vec::new());
        let rules = self.rules_for(Some(skill));
        raised.extend(raise(rules, path, &mut crashes, |rule| {
            (rule.each_skill)(skill, self.catalog)
        }));
        drop_explained(&mut raised);

        let bundled = self.catalog.bundled_files(skill);
        let mut outcome =
            self.check_files(Some(skill), skill.open_files().collect(), bundled, raised);
        outcome.crashes.append(&mut crashes);
        outcome.skills.push(skill.id.clone());
        // Here it is done in parallel, and leaves the catalog's sort little to do.
        outcome.sort();
        outcome
    }

    /// Checks the `loaded` files together, as a finding may span two of them, and each of `unread` alone.
    fn check_files(
        &self,
        skill: Option<&Skill>,
        loaded: Vec<OpenFile<'_>>,
        unread: impl Iterator<Item = CatalogFile>,
        mut raised: Vec<Raised>,
    ) -> Outcome {
        let mut work = Vec::new();
        for file in unread {
            let is_in_file = |(_, finding): &mut Raised| {
                finding.place.file.path.as_os_str() == file.path.as_os_str()
            };
            let in_file: Vec<Raised> = raised.extract_if(.., is_in_file).collect();
            let is_read = self.rules_for(skill).any(|rule| (rule.reads)(file.kind));
            if is_read || !in_file.is_empty() || self.catalog.config.checks.cover(&file.path) {
                work.push((file, in_file));
            }
        }
        let mut parts = parallel::map(work, |(file, raised)| {
            self.read_and_check(skill, &file, raised)
        });
        parts.push(self.check_open(skill, &loaded, raised));
        Outcome::join(parts)
    }

    /// The file's text is let go as soon as it is checked.
    fn read_and_check(
        &self,
        skill: Option<&Skill>,
        file: &CatalogFile,
        raised: Vec<Raised>,
    ) -> Outcome {
        let mut as_read = file.clone();
        // No rule of ours opens an asset, but a check may.
        if file.kind == FileKind::Asset && self.house_rules.read(&file.path) {
            as_read.kind = FileKind::Reference;
        }
        match contain(&file.path, "loading", || as_read.read(&self.catalog.files)) {
            Ok(content) => self.check_open(skill, &[file.with(&content)], raised),
            Err(crash) => Outcome::of_crash(crash),
        }
    }

    fn check_open(
        &self,
        skill: Option<&Skill>,
        files: &[OpenFile<'_>],
        mut raised: Vec<Raised>,
    ) -> Outcome {
        let mut crashes = Vec::new();
        for &file in files {
            let rules = self.rules_for(skill).filter(|rule| (rule.reads)(file.kind));
            raised.extend(raise(rules, file.path, &mut crashes, |rule| {
                (rule.each_file)(file, skill, self.catalog)
            }));
            match contain(file.path, "the catalog's checks", || {
                self.house_rules.check(file, skill)
            }) {
                Ok(found) => raised.extend(found),
                Err(crash) => crashes.push(crash),
            }
        }
        let path = files.first().map_or(self.catalog.root(), |file| file.path);
        let settled = contain(path, "reading suppressions", || {
            self.settle(raised, files, skill)
        });
        let mut outcome = settled.unwrap_or_else(Outcome::of_crash);
        outcome.crashes.append(&mut crashes);
        outcome
    }

    pub(super) fn rules_for(&self, skill: Option<&Skill>) -> impl Iterator<Item = &'static Rule> {
        let only = match skill {
            Some(skill) => self.rules_by_skill.get(&skill.id),
            None => self.rules_outside.as_ref(),
        };
        self.rules
            .iter()
            .copied()
            .filter(move |rule| only.is_none_or(|only| only.contains(rule)))
            .filter(move |rule| skill.is_none_or(|skill| rule.applies_under(skill.profile)))
    }
}

/// The errors and warnings of all `catalogs`.
pub fn validate(catalogs: &[Catalog]) -> Result<Outcome> {
    let mut outcomes = Vec::new();
    for catalog in catalogs {
        outcomes.push(Checker::validating(catalog)?.run());
    }
    Ok(Outcome::merge(outcomes))
}

/// One of the catalog's pages that are no skill's own.
fn open_page(slot: &Slot) -> OpenFile<'_> {
    let is_readme = slot.path().ends_with(README_FILE);
    OpenFile::of(
        slot,
        if is_readme {
            FileKind::Readme
        } else {
            FileKind::Prompt
        },
    )
}

/// Runs `check` for each rule. One that panics costs only its own findings for `path`.
pub(super) fn raise(
    rules: impl Iterator<Item = &'static Rule>,
    path: &Path,
    crashes: &mut Vec<Crash>,
    check: impl Fn(&Rule) -> Vec<Finding>,
) -> Vec<Raised> {
    let mut raised = Vec::new();
    for rule in rules {
        match contain(path, rule.name, || check(rule)) {
            Ok(findings) => raised.extend(
                findings
                    .into_iter()
                    .map(|finding| (rule, Box::new(finding))),
            ),
            Err(crash) => crashes.push(crash),
        }
    }
    raised
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{rules::RULES, source::Place};

    #[test]
    fn a_rule_that_panics_names_the_file_and_spares_the_others() {
        let (path, mut crashes) = (Path::new("a/SKILL.md"), Vec::new());
        let raised = raise(RULES[..3].iter().copied(), path, &mut crashes, |rule| {
            assert_ne!(rule.id(), "V-02", "a bug");
            vec![Finding::new(
                Place::whole_file(path.into()),
                "fault",
                "help",
            )]
        });
        assert_eq!(
            raised.iter().map(|(rule, _)| rule.id()).collect::<Vec<_>>(),
            ["V-01", "V-03"]
        );
        assert_eq!(
            (crashes.len(), crashes[0].path.as_path(), crashes[0].during),
            (1, path, "readme")
        );
        assert!(crashes[0].message.contains("a bug"));
    }
}
