//! Whether the README and the prompt file give the shortcut that SKILL.md does.

use super::SYNC_HELP;
use crate::{
    catalog::{Catalog, Page, Skill},
    rules::{Finding, repair, trigger_phrases::has_short_phrase},
    sync::{
        companions,
        compare::values::{is_stated_in, others_given},
    },
};

pub fn check(skill: &Skill, definition: &Page, catalog: &Catalog) -> Vec<Finding> {
    let Some(shortcut) = skill.declared_shortcut() else {
        return Vec::new();
    };
    let wanted = &shortcut.value;
    let mut findings = Vec::new();
    for (page, title) in companions(skill) {
        let is_readme = page.path() == skill.readme.path();
        let triggers = is_readme.then(|| page.triggers()).flatten();

        let given = others_given(skill, page, catalog);

        // Without a trigger section, or a usable phrase in it, V-02 or V-04 already asks for the shortcut.
        let usable = triggers.filter(|triggers| has_short_phrase(triggers, skill, catalog));
        if let Some(triggers) = usable.filter(|_| given.is_empty() && !is_stated_in(page, wanted)) {
            let message = format!("the README does not state the shortcut `{wanted}`");
            let finding = Finding::new(
                page.at(triggers.heading),
                message,
                format!("add `{wanted}` to the trigger phrases"),
            )
            .about("shortcut");
            findings.push(finding.fix(repair::prose::shortcut(skill, catalog)));
        }
        findings.extend(given.into_iter().map(|found| {
            let message = format!(
                "{title} gives the shortcut `{}`, but SKILL.md says `{wanted}`",
                found.value
            );
            let spelling = if page.file.slice(found.span).contains('/') {
                wanted
            } else {
                &wanted[1..]
            };
            Finding::new(
                page.at(found.span),
                message,
                format!("write `{spelling}`, or {SYNC_HELP}"),
            )
            .about("shortcut")
            .fix(repair::values::other_shortcut(page, &found, spelling))
        }));
    }
    findings
        .into_iter()
        .map(|finding| finding.related(definition.at(shortcut.span), "the skill's shortcut"))
        .collect()
}
