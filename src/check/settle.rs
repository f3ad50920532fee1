//! From what the rules raise to what is reported: suppression comments, severities, and the fixes that may be offered.

use std::{
    borrow::Cow,
    path::{Path, PathBuf},
};

use super::{Checker, Diagnostic, Outcome, checker::Raised, suppression::Suppressions};
use crate::{
    catalog::{FileKind, OpenFile, Skill},
    config::{Level, Profile, Severity},
    rules::{Finding, Rule, RuleId},
    source::paths,
    text::secrets,
};

const UPDATE_COMMAND: &str = "skillkit install --update";

impl Checker<'_> {
    /// Settles the findings in `files`, which are `skill`'s if there is one.
    pub(super) fn settle(
        &self,
        raised: Vec<Raised>,
        files: &[OpenFile<'_>],
        skill: Option<&Skill>,
    ) -> Outcome {
        let config = &self.catalog.config;
        let mut suppressions =
            Suppressions::read(if config.is_isolated { &[] } else { files }, config);
        let mut outcome = Outcome::default();
        for (rule, finding) in raised {
            let is_silenced =
                suppressions.silence(rule, &finding) || self.is_silenced_in_script(rule, &finding);
            self.add(&mut outcome, (rule, finding), is_silenced, skill);
        }
        // A copy's comments were written for its source, which has other hosts, settings and checks.
        if skill.is_some_and(|skill| !skill.is_own()) {
            return outcome;
        }
        for unused in suppressions.unused(|rule, path| self.has_run(rule, path, skill)) {
            self.add(&mut outcome, unused, false, skill);
        }
        outcome
    }

    /// A hook is defined in JSON, which has no comments. The script that it runs does, but is not among the checked files.
    fn is_silenced_in_script(&self, rule: &Rule, finding: &Finding) -> bool {
        let config = &self.catalog.config;
        let related = finding
            .related
            .as_ref()
            .filter(|_| rule.is(RuleId::Hooks) && !config.is_isolated);
        related.is_some_and(|(place, _)| {
            let script = OpenFile {
                path: &place.file.path,
                kind: FileKind::Script,
                page: None,
                source: Some(&place.file),
                error: None,
            };
            Suppressions::read(&[script], config).silence(rule, finding)
        })
    }

    fn add(
        &self,
        outcome: &mut Outcome,
        (rule, mut finding): Raised,
        is_silenced: bool,
        skill: Option<&Skill>,
    ) {
        if self.catalog.files.is_sparse()
            && self.is_beyond_checkout(&finding.place.file.path, skill)
        {
            return;
        }
        let severity = self.severity(rule, &finding.place.file.path);
        let Some(mut severity) = severity.filter(|_| !is_silenced) else {
            // Advice that `validate` never shows is not silenced by anyone.
            outcome.suppressed += usize::from(severity.is_some() || rule.severity >= self.lowest);
            return;
        };
        if self.is_only_advice(rule, &finding, skill) {
            if self.lowest > Severity::Advice {
                outcome.pedantic += 1;
                return;
            }
            (severity, finding.is_fact) = (Severity::Advice, true);
        }
        self.withhold_fix_in_copy(&mut finding, skill);
        let imposing = finding
            .fix
            .take_if(|fix| fix.is_for_catalog && self.catalog.is_profile_presumed());
        outcome.has_withheld_catalog_fixes |= imposing.is_some();
        mask_secrets(&mut finding);
        outcome.diagnostics.push(Diagnostic {
            rule,
            severity: if finding.is_minor {
                severity.min(Severity::Warning)
            } else {
                severity
            },
            skill: skill.map(|skill| skill.id.clone()),
            finding,
        });
    }

    /// Whether a sparse checkout leaves out the file at `path`, or the manifest that says what a plugin's file is for.
    fn is_beyond_checkout(&self, path: &Path, skill: Option<&Skill>) -> bool {
        let (files, plugin) = (&self.catalog.files, self.catalog.plugin_around(path));
        let mut manifests = plugin.into_iter().flat_map(|plugin| plugin.manifests());
        files.is_left_out(path)
            || (skill.is_none() && manifests.any(|manifest| files.is_left_out(&manifest.file.path)))
    }

    /// Whether the finding is pedantic or is where no host is meant to look, and the user has not asked for strictness.
    fn is_only_advice(&self, rule: &Rule, finding: &Finding, skill: Option<&Skill>) -> bool {
        let (catalog, path) = (self.catalog, &finding.place.file.path);
        let config = &catalog.config;
        let profile = skill.map_or(config.profile(), |skill| skill.profile);
        let has_chosen = config.settings.profile.is_some()
            || config.settings.hosts.is_some()
            || config.is_isolated;
        let must_load_anywhere = self.is_for_shipping && rule.answers_to("V-01");
        if has_chosen || must_load_anywhere || profile == Profile::Catalog {
            return false;
        }
        (finding.is_pedantic || self.is_out_of_hosts_way(rule, path, skill))
            && config.level(|name| rule.answers_to(name), path).is_none()
    }

    /// Whether the file at `path` is in test data or a hideaway that the user did not name.
    fn is_out_of_hosts_way(&self, rule: &Rule, path: &Path, skill: Option<&Skill>) -> bool {
        let catalog = self.catalog;
        let is_unnamed = |tests: PathBuf| {
            let mut named = catalog.scope.named.iter();
            !named.any(|named| named.starts_with(&tests))
        };
        // Tests make up their credentials, where a sample or a template may have been copied from real use.
        let is_of_tests = |folder: &PathBuf| {
            ["test", "fixtures"]
                .iter()
                .any(|word| paths::name(folder).contains(word))
        };
        let tests = catalog
            .test_data_around(skill.map_or(path, |skill| &skill.folder))
            .filter(|folder| !rule.answers_to("secret") || is_of_tests(folder));
        // That a skill lies where no host finds it is all that `misplaced` has to say, and a secret leaks from anywhere.
        let hideaway = skill
            .and_then(|skill| catalog.hideaway_of(skill))
            .or_else(|| catalog.snapshot_around(path))
            .or_else(|| catalog.archive_around(path))
            .or_else(|| skill?.fixtures_around(path))
            .filter(|_| !rule.answers_to("misplaced") && !rule.answers_to("secret"));
        tests.or(hideaway).is_some_and(is_unnamed)
    }

    /// The severity of `rule` in the file at `path`; `None` if it is not reported there.
    pub(super) fn severity(&self, rule: &Rule, path: &Path) -> Option<Severity> {
        let level = self
            .catalog
            .config
            .level(|name| rule.answers_to(name), path);
        level
            .map_or(Some(rule.severity), Level::severity)
            .filter(|&severity| severity >= self.lowest)
    }

    /// Whether `rule` would have reported a fault in the file at `path`, so that a comment for it is of no use.
    fn has_run(&self, rule: &Rule, path: &Path, skill: Option<&Skill>) -> bool {
        // The hook that runs a script is checked with the file that defines it.
        let is_script = || {
            self.catalog
                .inventory
                .file(path)
                .is_some_and(|file| file.kind == FileKind::Script)
        };
        skill.is_none_or(|skill| skill.metadata.is_some())
            && !(rule.is(RuleId::Hooks) && is_script())
            && self.rules_for(skill).any(|active| active == rule)
            && self.severity(rule, path).is_some()
    }

    /// Takes the fix away where the file is not the user's to change.
    fn withhold_fix_in_copy(&self, finding: &mut Finding, skill: Option<&Skill>) {
        let (catalog, path) = (self.catalog, &finding.place.file.path);
        if let Some(provenance) = catalog.foreign_installer(path) {
            finding.fix = None;
            finding.help = with_advice(&finding.help, &provenance.advice());
        } else if skill
            .is_some_and(|skill| !skill.installed_for.is_empty() && path.starts_with(&skill.folder))
            && !finding.help.contains(UPDATE_COMMAND)
        {
            finding.fix = None;
            let advice =
                format!("this is an installed copy, so mend its source and run `{UPDATE_COMMAND}`");
            finding.help = with_advice(&finding.help, &advice);
        }
        let home = skill.map_or(path, |skill| &skill.folder);
        finding
            .fix
            .take_if(|_| catalog.inventory.is_in_package(home));
    }
}

/// A finding quotes the user's text, and reports are kept in logs that others can read.
fn mask_secrets(finding: &mut Finding) {
    let texts = [
        &mut finding.message,
        &mut finding.help,
        &mut finding.subject,
    ];
    let title = finding.fix.as_mut().map(|fix| &mut fix.title);
    for text in texts
        .into_iter()
        .chain(&mut finding.help_if_shared)
        .chain(title)
    {
        if let Cow::Owned(masked) = secrets::mask(text) {
            *text = masked;
        }
    }
}

fn with_advice(help: &str, advice: &str) -> String {
    let separator = if help.ends_with('?') { "" } else { ";" };
    format!("{help}{separator} {advice}")
}
