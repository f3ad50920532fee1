//! Parts the advice that calls for a change from what is only worth knowing.

use rustc_hash::FxHashMap;

use crate::{
    catalog::Catalog,
    check::{Diagnostic, Outcome},
    config::Severity,
    rules::{RuleId, advice::is_maintained_here},
};

/// Takes the facts out of `outcome`. A finding whose level the settings have raised is never one.
pub(super) fn take_from(outcome: &mut Outcome, catalog: &Catalog) -> Vec<Diagnostic> {
    let mut first_told = FxHashMap::default();
    let is_fact = |found: &mut Diagnostic| {
        if found.severity != Severity::Advice {
            return false;
        }
        let skill = found
            .skill
            .as_ref()
            .and_then(|id| catalog.skill_in(id.folder()));
        // A risk is the user's whoever maintains the skill.
        let Some(skill) = skill.filter(|_| !found.rule.is(RuleId::RiskyInstruction)) else {
            return found.finding.is_fact;
        };
        // A skill that several plugins carry is mended once.
        let within = found
            .finding
            .place
            .file
            .path
            .strip_prefix(&skill.folder)
            .ok();
        let advice = (
            &skill.name,
            within.map(ToOwned::to_owned),
            found.finding.message.clone(),
        );
        found.finding.is_fact
            || !is_maintained_here(skill, catalog)
            || *first_told.entry(advice).or_insert(&skill.id) != &skill.id
    };
    outcome.diagnostics.extract_if(.., is_fact).collect()
}
