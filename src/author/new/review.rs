//! What is wrong with a planned skill, and which other skills it would compete with.

use std::path::Path;

use anyhow::{Result, bail};

use super::Choices;
use crate::{
    author::{naming, prompt::Prompt},
    catalog::{Catalog, Skill},
    check::{Checker, Diagnostic},
    config::Severity,
    rules::{RULES, RuleId},
    source::paths,
    text::{phrasing::counted, plain_words},
};

/// What `validate` will report in the new skill. An error that the arguments have caused refuses the plan.
pub fn findings(
    planned: &Catalog,
    folder: &Path,
    choices: &Choices<'_>,
    source: Option<&Prompt>,
) -> Result<Vec<Diagnostic>> {
    let Some(skill) = planned.skill_in(folder) else {
        bail!(
            "`{}` is ignored by `.gitignore` or `exclude`, so the skill would never be checked",
            paths::display(folder)
        );
    };
    let diagnostics = Checker::validating(planned)?.check_skill(skill).diagnostics;
    naming::check_shortcut_is_free(planned, &skill.shortcut(), |other| other.id != skill.id)?;
    let mut errors = diagnostics
        .iter()
        .filter(|found| found.severity == Severity::Error && !is_left_to_do(found, choices));
    let Some(first) = errors.next() else {
        return Ok(diagnostics);
    };
    let origin = origin(first, skill, choices, source).map(|place| format!("{place}: "));
    let others = Some(errors.count())
        .filter(|&count| count > 0)
        .map(|count| format!(" ({})", counted(count, "more error")));
    let [origin, others] = [origin, others].map(Option::unwrap_or_default);
    let Diagnostic { rule, finding, .. } = first;
    bail!(
        "{origin}the skill would fail {}: {}; {}{others}",
        rule.id(),
        finding.message,
        finding.help
    )
}

/// A warning for each skill that answers to the same requests as `new`.
pub fn rivals(planned: &Catalog, new: &Skill) -> Vec<String> {
    let described = |skill: &Skill| {
        skill
            .description()
            .map(|description| plain_words(&description.value))
    };
    let wanted = described(new).filter(|_| new.is_matched());
    let twins = planned
        .skills
        .iter()
        .filter(|other| other.id != new.id && other.is_matched());
    let mut rivals: Vec<(&Skill, String)> = twins
        .filter(|other| wanted.is_some() && described(other) == wanted)
        .map(|other| (other, "has the same description".to_owned()))
        .collect();
    if wanted.is_some() || new.readme().is_some() {
        for overlap in planned.overlaps() {
            let other = match overlap.skills.map(|at| &planned.skills[at]) {
                [own, other] | [other, own] if own.id == new.id => other,
                _ => continue,
            };
            let how = match overlap.phrases.first() {
                Some(phrase) => format!("has the trigger phrase \"{phrase}\""),
                None => format!("has a description that is {}% alike", overlap.percent),
            };
            if rivals.iter().all(|(known, _)| known.id != other.id) {
                rivals.push((other, how));
            }
        }
    }
    let warning = |(other, how): (&Skill, String)| {
        format!(
            "`{}` already {how}, so a model must guess between them; say in each description when to use the other",
            other.name
        )
    };
    rivals.into_iter().map(warning).collect()
}

/// A catalog's own rules may ask for what only the author can write.
fn is_left_to_do(found: &Diagnostic, choices: &Choices<'_>) -> bool {
    let is_about_given_key = choices
        .request
        .keys
        .iter()
        .any(|(key, _)| *key == found.finding.subject);
    !RULES.contains(&found.rule) || (found.rule.is(RuleId::KeyValue) && !is_about_given_key)
}

/// The prompt file's line, or the template's file, that `found` goes back to.
fn origin(
    found: &Diagnostic,
    skill: &Skill,
    choices: &Choices<'_>,
    source: Option<&Prompt>,
) -> Option<String> {
    let place = &found.finding.place;
    if let Some(template) = &choices.template {
        let below = place.file.path.strip_prefix(&skill.folder).ok()?;
        return template
            .files
            .iter()
            .any(|file| file.path == below)
            .then(|| paths::display(&template.folder.join(below)));
    }
    let page = skill
        .definition
        .page()
        .filter(|page| page.path() == place.file.path)?;
    let line = source?.line_behind(page, place.start().line)?;
    Some(format!(
        "{}:{line}",
        paths::display(source?.document.path())
    ))
}
