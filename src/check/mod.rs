//! Runs the rules, then applies severities, suppressions and a baseline.

mod baseline;
mod coverage;
mod fingerprint;
mod habits;
mod outcome;
mod since;
mod suppression;

use std::{borrow::Cow, path::Path};

use rustc_hash::FxHashMap;

pub use baseline::{Baseline, Surplus};
pub use fingerprint::{Fingerprint, Hashes};
pub use habits::FEWEST_FOR_HABIT;
pub use outcome::{Diagnostic, Outcome};
pub use since::Past;
pub use suppression::MARKER as SUPPRESSION_MARKER;
use suppression::Suppressions;

use crate::{
    catalog::{
        Catalog, CatalogFile, Crash, FileKind, OpenFile, Owner, README_FILE, Skill, SkillId,
        contain,
    },
    config::{Config, Level, Severity},
    rules::{self, Finding, RULES, Rule, RuleId},
    source::{parallel, progress},
    text::secrets,
};

/// A finding and the rule that made it. It is large, and passes through many lists.
type Raised = (&'static Rule, Box<Finding>);

/// A choice of rules, ready to run over one catalog.
pub struct Checker<'a> {
    catalog: &'a Catalog,
    rules: Vec<&'static Rule>,
    /// Findings below this severity are dropped.
    lowest: Severity,
    withholds_catalog_fixes: bool,
    pub skipped: Vec<Skipped>,
}

/// A rule that was wanted but cannot run.
pub struct Skipped {
    pub rule: &'static Rule,
    pub reason: String,
}

impl std::fmt::Display for Skipped {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "`{}` was skipped: {}.", self.rule.id(), self.reason)
    }
}

impl<'a> Checker<'a> {
    /// Reports errors and warnings, as `validate` does.
    pub fn validating(catalog: &'a Catalog) -> anyhow::Result<Self> {
        Self::new(catalog, Severity::Warning)
    }

    pub fn new(catalog: &'a Catalog, lowest: Severity) -> anyhow::Result<Self> {
        let config = &catalog.config;
        ensure_rules_exist(config)?;
        let may_report = |rule: &&Rule| {
            let mut levels = config.levels(|name| rule.answers_to(name));
            levels.any(|level| level.map_or(Some(rule.severity), Level::severity) >= Some(lowest))
        };
        let rules = RULES
            .iter()
            .copied()
            .filter(|rule| rule.applies_under(config.profile()))
            .filter(may_report)
            .collect();
        let withholds_catalog_fixes = catalog.is_profile_presumed();
        let mut checker = Self {
            catalog,
            rules,
            lowest,
            withholds_catalog_fixes,
            skipped: Vec::new(),
        };
        checker.provide_history(RuleId::StaleReadme.rule());
        Ok(checker)
    }

    /// Reads git's history if `rule` may report anywhere, and sets the rule aside where there is none.
    fn provide_history(&mut self, rule: &'static Rule) {
        let Some(position) = self.rules.iter().position(|&active| active == rule) else {
            return;
        };
        if self
            .catalog
            .selected()
            .any(|skill| self.severity(rule, skill.readme.path()).is_some())
            && let Err(reason) = self.catalog.read_history()
        {
            self.rules.remove(position);
            self.skipped.push(Skipped {
                rule,
                reason: reason.to_string(),
            });
        }
    }

    /// Checks every selected skill, and the catalog as a whole.
    pub fn run(&self) -> Outcome {
        let mut crashes = self.catalog.crashes.clone();
        let raised = raise(
            self.rules.iter().copied(),
            self.catalog.root(),
            &mut crashes,
            |rule| (rule.whole_catalog)(self.catalog),
        );

        // A finding in a skill's folder is that skill's, whichever way the rule came by it.
        let mut by_owner: FxHashMap<Option<SkillId>, Vec<Raised>> = FxHashMap::default();
        for (rule, finding) in raised {
            let owner = match self
                .catalog
                .inventory
                .file(&finding.place.file.path)
                .map(|file| file.owner)
            {
                Some(Owner::Skill(skill)) => Some(skill),
                _ => None,
            };
            by_owner.entry(owner).or_default().push((rule, finding));
        }
        let work: Vec<(&Skill, Vec<Raised>)> = self
            .catalog
            .selected()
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

        let pages = self.catalog.pages.iter().map(|slot| {
            OpenFile::of(
                slot,
                if slot.path().ends_with(README_FILE) {
                    FileKind::Readme
                } else {
                    FileKind::Prompt
                },
            )
        });
        let raised = by_owner.remove(&None).unwrap_or_default();
        parts.push(self.check_files(None, pages.collect(), self.catalog.loose_files(), raised));
        parts.push(Outcome {
            crashes,
            ..Outcome::default()
        });
        Outcome::merge(parts)
    }

    /// Checks one skill's files, without the rules that look at the whole catalog.
    pub fn check_skill(&self, skill: &Skill) -> Outcome {
        self.check_skill_with(skill, Vec::new())
    }

    fn check_skill_with(&self, skill: &Skill, mut raised: Vec<Raised>) -> Outcome {
        // The rules parse a copy, which shares the text. Kept in the model, what they parse would triple its size.
        let skill = &skill.clone();
        let (path, mut crashes) = (skill.definition.path(), Vec::new());
        let rules = self.rules_for(Some(skill));
        raised.extend(raise(rules, path, &mut crashes, |rule| {
            (rule.each_skill)(skill, self.catalog)
        }));
        let mut outcome = self.check_files(
            Some(skill),
            skill.open_files().collect(),
            self.catalog.bundled_files(skill),
            raised,
        );
        outcome.crashes.append(&mut crashes);
        outcome.skills.push(skill.id.clone());
        // Here it is done in parallel, and leaves the catalog's sort little to do.
        outcome.sort();
        outcome
    }

    /// Checks the `loaded` files together, as a finding may span two of them. Each of `unread` is read, checked and let go.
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
            if !in_file.is_empty()
                || self
                    .rules_for(skill)
                    .any(|rule| rule.kinds.contains(&file.kind))
            {
                work.push((file, in_file));
            }
        }
        let check_one = |(file, raised): (CatalogFile, Vec<Raised>)| match contain(
            &file.path,
            "loading",
            || file.read(&self.catalog.files),
        ) {
            Ok(content) => self.check_open(skill, &[file.with(&content)], raised),
            Err(crash) => Outcome {
                crashes: vec![crash],
                ..Outcome::default()
            },
        };
        let parts = parallel::map(work, check_one);
        Outcome::join(
            parts
                .into_iter()
                .chain([self.check_open(skill, &loaded, raised)]),
        )
    }

    fn check_open(
        &self,
        skill: Option<&Skill>,
        files: &[OpenFile<'_>],
        mut raised: Vec<Raised>,
    ) -> Outcome {
        let mut crashes = Vec::new();
        for &file in files {
            let rules = self
                .rules_for(skill)
                .filter(|rule| rule.kinds.contains(&file.kind));
            raised.extend(raise(rules, file.path, &mut crashes, |rule| {
                (rule.each_file)(file, skill, self.catalog)
            }));
        }
        let path = files.first().map_or(self.catalog.root(), |file| file.path);
        let settled = contain(path, "reading suppressions", || {
            self.settle(raised, files, skill)
        });
        Outcome {
            diagnostics: settled
                .map_err(|crash| crashes.push(crash))
                .unwrap_or_default(),
            crashes,
            ..Outcome::default()
        }
    }

    fn rules_for(&self, skill: Option<&Skill>) -> impl Iterator<Item = &'static Rule> {
        self.rules
            .iter()
            .copied()
            .filter(move |rule| skill.is_none_or(|skill| rule.applies_under(skill.profile)))
    }

    /// Gives findings their severity, drops those that `files` suppress, and adds idle suppressions.
    fn settle(
        &self,
        raised: Vec<Raised>,
        files: &[OpenFile<'_>],
        skill: Option<&Skill>,
    ) -> Vec<Diagnostic> {
        let mut suppressions = Suppressions::read(files);
        let mut kept: Vec<Raised> = raised
            .into_iter()
            .filter(|(rule, finding)| !suppressions.silence(rule, finding))
            .collect();
        let has_run = |rule: &Rule, path: &Path| {
            self.rules.contains(&rule)
                && skill.is_none_or(|skill| rule.applies_under(skill.profile) && skill.metadata.is_some())
                // A copy's comments were written for its source, which has other hosts and settings.
                && !skill.is_some_and(Skill::is_copy)
                && self.severity(rule, path).is_some()
        };
        kept.extend(
            suppressions
                .idle(has_run)
                .into_iter()
                .map(|finding| (RuleId::UnusedSuppression.rule(), Box::new(finding))),
        );

        let diagnose = |(rule, mut finding): Raised| {
            let severity = self.severity(rule, &finding.place.file.path)?;
            let home = skill.map_or(&finding.place.file.path, |skill| &skill.folder);
            finding.fix.take_if(|fix| {
                (fix.is_for_catalog && self.withholds_catalog_fixes)
                    || self.catalog.inventory.is_in_package(home)
            });
            if let Some(provenance) = self.catalog.foreign_installer(&finding.place.file.path) {
                finding.fix = None;
                finding.help = format!("{}; {}", finding.help, provenance.advice());
            }
            let title = finding.fix.as_mut().map(|fix| &mut fix.title);
            for text in [
                &mut finding.message,
                &mut finding.help,
                &mut finding.subject,
            ]
            .into_iter()
            .chain(&mut finding.help_if_shared)
            .chain(title)
            {
                if let Cow::Owned(masked) = secrets::mask(text) {
                    *text = masked;
                }
            }
            let severity = if finding.is_minor {
                severity.min(Severity::Warning)
            } else {
                severity
            };
            Some(Diagnostic {
                rule,
                severity,
                skill: skill.map(|skill| skill.id.clone()),
                finding,
            })
        };
        kept.into_iter().filter_map(diagnose).collect()
    }

    fn severity(&self, rule: &Rule, path: &Path) -> Option<Severity> {
        let level = self
            .catalog
            .config
            .level(|name| rule.answers_to(name), path);
        level
            .map_or(Some(rule.severity), |level| level.severity())
            .filter(|&severity| severity >= self.lowest)
    }
}

/// The errors and warnings of all `catalogs`.
pub fn validate(catalogs: &[Catalog]) -> anyhow::Result<Outcome> {
    let outcomes = catalogs
        .iter()
        .map(|catalog| Ok(Checker::validating(catalog)?.run()));
    outcomes
        .collect::<anyhow::Result<Vec<_>>>()
        .map(Outcome::merge)
}

/// Fails if `config` sets the level of a rule that there is not.
pub fn ensure_rules_exist(config: &Config) -> anyhow::Result<()> {
    for name in config.rule_names() {
        rules::find(name).map_err(|message| config.error_about(name, &message))?;
    }
    Ok(())
}

/// Runs `check` for each rule. One that panics costs only its own findings for `path`.
fn raise(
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
    use crate::source::Place;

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
