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
    let mut facts: Vec<Diagnostic> = outcome.diagnostics.extract_if(.., is_fact).collect();
    facts.extend(take_repeats(&mut outcome.diagnostics));
    facts
}

/// Leaves one piece of advice for each cause, which says how many others were taken.
fn take_repeats(diagnostics: &mut Vec<Diagnostic>) -> Vec<Diagnostic> {
    let cause_of = |found: &Diagnostic| {
        let cause = found.finding.cause.clone()?;
        (found.severity == Severity::Advice).then_some((found.rule.name, cause))
    };
    let mut counts: FxHashMap<_, usize> = FxHashMap::default();
    for cause in diagnostics.iter().filter_map(cause_of) {
        *counts.entry(cause).or_default() += 1;
    }
    let is_repeat = |found: &mut Diagnostic| {
        let Some(cause) = cause_of(found) else {
            return false;
        };
        let Some(count) = counts.remove(&cause) else {
            return true;
        };
        if count > 1 {
            found.finding.message += &format!(" (and {} more under \"Also noted\")", count - 1);
        }
        false
    };
    diagnostics.extract_if(.., is_repeat).collect()
}
