use rayon::prelude::*;

use super::wording;
use crate::{
    catalog::{Catalog, Skill},
    config::{Level, Profile},
    rules::{Finding, trigger_phrases::MAX_PHRASES},
    source::Spanned,
    text::{
        Terms,
        phrasing::{clip, code_series, counted},
        secrets::mask,
    },
};

rule! {
    /// A description or a trigger phrase gives a host too little to match a request on.
    ///
    /// Hosts choose a skill by its name and description, and never read the README. The rule reports two faults of a
    /// description, unless the skill has `disable-model-invocation: true`:
    ///
    /// - **It is too thin.** It has fewer than 3 meaningful words (`min-description-words`), or only repeats the name.
    ///   If it holds a `{{placeholder}}` for a build to fill in, that is only noted as a fact.
    /// - **It never says when to use the skill.** One finding lists all such English descriptions. It leaves out a
    ///   skill that takes arguments or has `paths`, since that is not chosen by its description, and one for which
    ///   `[[overrides]]` turns the rule off. A description with more than 7 meaningful words is only noted as a fact,
    ///   since a host has enough to match on. So are one or two cases in a catalog of ten skills or more.
    ///
    /// Under `catalog`, the rule also reports a README whose only phrase is the shortcut,
    /// a phrase that is one generic word, and a phrase that shares no word with the description.
    ///
    /// Bad, in `SKILL.md`:
    /// ```yaml
    /// description: Helps with diffs.
    /// ```
    /// Good:
    /// ```yaml
    /// description: Summarises a diff for its reviewers. Use when a change is ready for review.
    /// ```
    name: "weak-trigger", severity: Advice, profiles: Both, each_skill: check_skill, whole_catalog: check_occasions,
    task: TaskKind::Triggers
}

/// The most words that say something in a short description.
const MAX_SHORT_WORDS: usize = 7;
const MAX_STRAYS: usize = 2;
const MIN_SKILLS_FOR_STRAYS: usize = 10;

fn check_skill(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let thin = thin_description(skill, catalog);
    let is_comparable = skill.is_matched() && thin.is_none();
    let is_fact = !super::samples::keeps_convention(skill, catalog);
    let phrases = weak_phrases(skill, is_comparable)
        .into_iter()
        .map(|finding| finding.fact_if(is_fact));
    thin.into_iter().chain(phrases).collect()
}

fn thin_description(skill: &Skill, catalog: &Catalog) -> Option<Finding> {
    let description = skill
        .description()
        .filter(|_| skill.is_matched() && skill.when_to_use().is_none())?;
    let (least, shown) = (
        catalog
            .config
            .thresholds(skill.definition.path())
            .min_description_words,
        clip(description.value.trim(), 80),
    );
    let specific = || wording::specific(skill.description_terms());
    let count = specific().count();
    let only_repeats_name = || {
        let name = Terms::of(&skill.name);
        least > 0 && count <= name.len() && specific().all(|term| name.contains(&term.stem))
    };
    let message = if count < least {
        format!(
            "the description `{shown}` has {} to match on; it needs {least}",
            counted(count, "word")
        )
    } else if only_repeats_name() {
        format!("the description `{shown}` only repeats the name")
    } else {
        return None;
    };
    let help = "say what the skill does and to what, then add `Use when` and the words that a user would type";
    let is_filled_in_later = description.value.contains("{{");
    Some(Finding::new(skill.description_place()?, message, help).fact_if(is_filled_in_later))
}

fn weak_phrases(skill: &Skill, is_comparable: bool) -> Vec<Finding> {
    let readme = skill.readme().filter(|_| skill.profile == Profile::Catalog);
    let Some((readme, triggers)) = readme.and_then(|readme| Some((readme, readme.triggers()?)))
    else {
        return Vec::new();
    };
    let spoken: Vec<&Spanned> = triggers
        .phrases
        .iter()
        .filter(|phrase| !phrase.value.starts_with('/'))
        .collect();
    if let (Some(shortcut), true) = (
        triggers.phrases.first(),
        spoken.is_empty() && !skill.is_manual_only(),
    ) {
        let message = format!(
            "the only trigger phrase is the shortcut `{}`",
            shortcut.value
        );
        let help = "add two or three requests in a user's own words, and put their key words in the description";
        return vec![Finding::new(readme.at(shortcut.span), message, help).about_its_text()];
    }
    let judged = spoken.into_iter().take(MAX_PHRASES);
    judged
        .filter_map(|phrase| {
            let (message, help) = weakness_of(&phrase.value, skill, is_comparable)?;
            Some(Finding::new(readme.at(phrase.span), message, help).about_its_text())
        })
        .collect()
}

/// The message and the help. `is_comparable` says whether the description is good enough to hold a phrase against.
fn weakness_of(phrase: &str, skill: &Skill, is_comparable: bool) -> Option<(String, String)> {
    let text = mask(phrase);
    let (terms, shown) = (Terms::of(&text), clip(&text, 80));
    let is_unknown = |known: &Terms| !wording::have_a_word_in_common(&terms, known);
    if wording::is_generic(&terms)
        && (!phrase.contains(' ') || is_unknown(skill.description_terms()))
    {
        return Some((
            format!("the trigger phrase `{shown}` could be meant for any skill"),
            "say what it acts on, as in `fix the build`".to_owned(),
        ));
    }
    if !is_comparable || !is_unknown(skill.description_terms()) || !is_unknown(skill.terms()) {
        return None;
    }
    let words = code_series(
        wording::specific(&terms).take(4).map(|term| &term.word),
        "or",
    );
    Some((
        format!("the trigger phrase `{shown}` shares no word with the description"),
        format!(
            "hosts never read the README: work {words} into the description, or drop the phrase"
        ),
    ))
}

/// Whether the description is to be listed as giving no occasion. A thin one has a finding of its own.
fn never_says_when(skill: &Skill, catalog: &Catalog) -> bool {
    let level = || {
        catalog
            .config
            .level(|name| RULE.answers_to(name), skill.definition.path())
    };
    skill.is_matched()
        && skill.when_to_use().is_none()
        && skill
            .description()
            .is_some_and(|description| wording::never_says_when(&description.value))
        && !is_chosen_otherwise(skill)
        && !is_written_in_another_language(skill)
        && super::is_maintained_here(skill, catalog)
        && level() != Some(Level::Off)
        && thin_description(skill, catalog).is_none()
}

/// Whether a user types the skill as a command with arguments, or a host brings it in by the files at hand.
fn is_chosen_otherwise(skill: &Skill) -> bool {
    let Some(page) = skill.definition.page() else {
        return false;
    };
    let has_key = |key| {
        page.frontmatter
            .as_ref()
            .is_ok_and(|keys| keys.get(key).is_some())
    };
    ["argument-hint", "arguments", "paths"]
        .into_iter()
        .any(has_key)
        || page.body().contains("$ARGUMENTS")
}

/// A description in another language may be mostly English terms, but a body is not.
fn is_written_in_another_language(skill: &Skill) -> bool {
    skill
        .definition
        .page()
        .is_some_and(|page| wording::has_foreign_letters(page.body()))
}

fn check_occasions(catalog: &Catalog) -> Vec<Finding> {
    // A host matches a request on a detailed description well enough without an occasion.
    let (short, detailed): (Vec<&Skill>, Vec<&Skill>) = catalog
        .skills
        .par_iter()
        .filter(|skill| skill.is_selected && never_says_when(skill, catalog))
        .partition(|skill| wording::specific(skill.description_terms()).count() <= MAX_SHORT_WORDS);
    // Among many that do say when, a stray one has most likely said it in words that we do not know.
    let is_stray = short.len() <= MAX_STRAYS && catalog.distinct().count() >= MIN_SKILLS_FOR_STRAYS;
    let advice = without_occasion(short, "description", catalog);
    let fact = without_occasion(detailed, "detailed description", catalog);
    let advice = advice.map(|finding| finding.fact_if(is_stray));
    let fact = fact.map(|finding| finding.fact_if(true));
    advice.into_iter().chain(fact).collect()
}

/// One finding for all of `skills`, whose descriptions it calls by `noun`.
fn without_occasion(skills: Vec<&Skill>, noun: &str, catalog: &Catalog) -> Option<Finding> {
    let verb = match skills.len() {
        0 => return None,
        1 => "says",
        _ => "say",
    };
    let message = format!(
        "{} never {verb} when to use the skill: {}",
        counted(skills.len(), noun),
        code_series(skills.iter().map(|skill| skill.name.as_str()), "and")
    );
    let help = "add a sentence such as `Use when a test fails at random.`";
    Some(Finding::new(super::whole(catalog), message, help).concerning(skills))
}
