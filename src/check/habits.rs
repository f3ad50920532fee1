//! A fault that many skills share is one decision of the catalog's, and so one finding.

use rustc_hash::FxHashMap;

use super::{Diagnostic, Outcome};
use crate::{catalog::SkillId, config::Severity, text::phrasing::counted};

/// From this many skills on, something is the catalog's habit.
pub const FEWEST_FOR_HABIT: usize = 3;

impl Outcome {
    /// Keeps the first finding of each habit, with the count. Comments and baselines know each file's own, so this comes last.
    pub fn fold_habits(&mut self) {
        let mut numbers: FxHashMap<(Severity, &str), usize> = FxHashMap::default();
        let mut sharers: Vec<Vec<SkillId>> = Vec::new();
        let mut habits: Vec<Option<usize>> = Vec::new();
        for Diagnostic {
            severity,
            finding,
            skill,
            ..
        } in &self.diagnostics
        {
            habits.push(finding.help_if_shared.is_some().then(|| {
                let number = *numbers
                    .entry((*severity, &finding.message))
                    .or_insert(sharers.len());
                sharers.resize(numbers.len(), Vec::new());
                sharers[number].extend(skill.clone());
                number
            }));
        }
        habits.iter_mut().for_each(|habit| {
            _ = habit.take_if(|number| sharers[*number].len() < FEWEST_FOR_HABIT)
        });
        let mut habits = habits.into_iter();
        self.diagnostics.retain_mut(|diagnostic| {
            let Some(skills) = habits.next().flatten().map(|number| &mut sharers[number]) else {
                return true;
            };
            if skills.is_empty() {
                return false;
            }

            let finding = &mut diagnostic.finding;

            finding.message += &format!(", which {} have", counted(skills.len(), "skill"));
            finding.help = finding.help_if_shared.take().unwrap_or_default();
            finding.concerns = std::mem::take(skills);
            true
        });
    }
}
