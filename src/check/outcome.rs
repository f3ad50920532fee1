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
    /// How many findings a baseline took out of `diagnostics`.
    pub baselined: usize,
    /// Set when `diagnostics` holds only what is new since a revision.
    pub since: Option<Since>,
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
        for mut part in parts {
            whole.diagnostics.append(&mut part.diagnostics);
            whole.crashes.append(&mut part.crashes);
            whole.skills.append(&mut part.skills);
        }
        whole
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

    pub fn count(&self, severity: Severity) -> usize {
        self.diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.severity == severity)
            .count()
    }
}
