use super::{Grounds, Skipped};
use crate::{
    catalog::{Crash, SkillId},
    config::Severity,
    rules::{Finding, Rule},
};

/// A finding as it is reported.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub skill: Option<SkillId>,
    pub finding: Box<Finding>,
}

impl Diagnostic {
    /// Every skill that it is about.
    pub fn skills(&self) -> impl Iterator<Item = &SkillId> {
        self.finding.concerns.iter().chain(
            self.skill
                .iter()
                .filter(|_| self.finding.concerns.is_empty()),
        )
    }
}

#[derive(Debug, Default)]
pub struct Outcome {
    /// Sorted by path, line, column and rule.
    pub diagnostics: Vec<Diagnostic>,
    pub crashes: Vec<Crash>,
    /// The skills that were checked.
    pub skills: Vec<SkillId>,
    /// Where there were no skills, how many files were checked.
    pub other_files: usize,
    pub grounds: Vec<Grounds>,
    pub skipped: Vec<Skipped>,
    /// How many findings comments and settings silenced.
    pub suppressed: usize,
    /// How many pedantic findings were left out, since the user has chosen no profile.
    pub pedantic: usize,
    /// How many findings a baseline took out of `diagnostics`.
    pub baselined: usize,
    /// Set when `diagnostics` holds only what is new since a revision.
    pub since: Option<Since>,
    /// Whether some findings have a fix only once the `catalog` profile is chosen.
    pub has_withheld_catalog_fixes: bool,
    /// Whether a sparse checkout kept files from being checked.
    pub is_sparse: bool,
    /// Whether warnings fail the run.
    pub is_strict: bool,
}

#[derive(Debug)]
pub struct Since {
    pub revision: String,
    /// How many findings were there already.
    pub older: usize,
}

impl Outcome {
    /// All of `parts`, in no order.
    pub(super) fn join(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut whole = Self::default();
        for part in parts {
            whole.absorb(part);
        }
        whole
    }

    /// Adds what another part of the same run has found.
    pub fn absorb(&mut self, mut part: Self) {
        self.diagnostics.append(&mut part.diagnostics);
        self.crashes.append(&mut part.crashes);
        self.skills.append(&mut part.skills);
        self.skipped.append(&mut part.skipped);
        self.suppressed += part.suppressed;
        self.pedantic += part.pedantic;
        self.has_withheld_catalog_fixes |= part.has_withheld_catalog_fixes;
    }

    pub(super) fn of_crash(crash: Crash) -> Self {
        Self {
            crashes: vec![crash],
            ..Self::default()
        }
    }

    /// Keeps each finding whose entry in `is_kept` is true.
    pub(super) fn keep(&mut self, is_kept: Vec<bool>) {
        let mut is_kept = is_kept.into_iter();
        self.diagnostics.retain(|_| is_kept.next() == Some(true));
    }

    pub fn merge(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut whole = Self::join(parts);
        whole.sort();
        whole
    }

    pub(super) fn sort(&mut self) {
        fn order(diagnostic: &Diagnostic) -> impl Ord {
            let Finding { place, message, .. } = &*diagnostic.finding;
            (
                place.file.path.as_os_str(),
                place.span.start,
                diagnostic.rule.id(),
                message,
            )
        }
        self.diagnostics.sort_by(|a, b| order(a).cmp(&order(b)));
        // Two skills of one name share a prompt file, and so its findings.
        self.diagnostics.dedup_by(|a, b| order(a) == order(b));
    }

    pub fn is_failed_by(&self, diagnostic: &Diagnostic) -> bool {
        diagnostic.severity
            >= if self.is_strict {
                Severity::Warning
            } else {
                Severity::Error
            }
    }

    pub fn has_failed(&self) -> bool {
        self.diagnostics
            .iter()
            .any(|found| self.is_failed_by(found))
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.severity == severity)
            .count()
    }
}
