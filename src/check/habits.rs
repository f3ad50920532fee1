//! A fault that many skills share is one decision of the catalog's, and so one finding.

use rustc_hash::FxHashMap;

use super::{Diagnostic, Fingerprint, Outcome};
use crate::{catalog::SkillId, config::Severity, text::phrasing::counted};

/// From this many skills on, something is the catalog's habit.
pub const FEWEST_FOR_HABIT: usize = 3;

impl Outcome {
    /// Keeps the first finding of each habit, with the count. Comments and baselines know each file's own, so this comes last.
    pub fn fold_habits(&mut self) {
        fn habit(Diagnostic { severity, finding, .. }: &Diagnostic) -> Option<(Severity, String)> {
            finding.help_if_shared.as_ref().map(|_| (*severity, finding.message.clone()))
        }
        let mut sharers: FxHashMap<(Severity, String), Vec<SkillId>> = FxHashMap::default();
        for (habit, skill) in self.diagnostics.iter().filter_map(|found| habit(found).zip(found.skill.clone())) {
            sharers.entry(habit).or_default().push(skill);
        }
        sharers.retain(|_, skills| skills.len() >= FEWEST_FOR_HABIT);
        self.diagnostics.retain_mut(|diagnostic| {
            let Some(skills) = habit(diagnostic).and_then(|habit| sharers.get_mut(&habit)) else { return true };
            if skills.is_empty() {
                return false;
            }
            let identity = Fingerprint::of(diagnostic, String::new()).message;
            let finding = &mut diagnostic.finding;
            finding.identity = Some(identity);
            finding.message += &format!(", which {} have", counted(skills.len(), "skill"));
            finding.help = finding.help_if_shared.take().unwrap_or_default();
            finding.concerns = std::mem::take(skills);
            true
        });
    }
}
