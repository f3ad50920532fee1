//! Which category a skill belongs in, when its frontmatter does not say.

use std::sync::LazyLock;

use super::keys::{set_key, stated_choice};
use crate::{
    catalog::{Catalog, Skill},
    change::NewValue,
    rules::{Fix, RuleId},
    source::paths,
    text::{Terms, first_sentence},
};

/// Words that speak for a default category, beside its own name.
const SIGNS: [(&str, &str); 11] = [
    ("debugging", "debug bug error crash log trace diagnose troubleshoot failure incident exception investigate"),
    ("planning", "plan roadmap task estimate backlog requirement spec breakdown impact prioritize milestone"),
    ("testing", "test coverage flaky mock fixture assertion regression e2e playwright pytest"),
    ("scaffolding", "scaffold boilerplate template bootstrap starter skeleton stub generator"),
    ("review", "review reviewer pr diff audit feedback critique lint approve"),
    ("documentation", "document docs readme changelog notes guide tutorial wiki docstring diagram"),
    ("repo", "repository git commit branch merge push rebase onboarding monorepo dependency"),
    ("context", "context codebase gather explore map relevant search"),
    ("ci", "pipeline build deploy deployment continuous runner artifact"),
    ("workspace", "workspace editor terminal settings extension environment devcontainer"),
    ("system", "agent memory orchestrate catalog"),
];

static SIGN_TERMS: LazyLock<Vec<(&str, Terms)>> = LazyLock::new(|| {
    SIGNS.iter().map(|&(category, signs)| (category, Terms::of(&format!("{category} {signs}")))).collect()
});

/// Sets `category` to what the skill's other files or its folder say; or else, as a guess, to the likeliest.
pub fn fix(skill: &Skill, catalog: &Catalog) -> Option<Fix> {
    let allowed = &catalog.config.settings.categories;
    let folder = catalog.category_folder(skill).map(paths::name);
    let known = stated_choice(skill, "category", allowed)
        .or_else(|| allowed.iter().find(|category| folder.as_deref() == Some(category)).map(String::as_str));
    let is_written = !skill.metadata.as_ref()?.category.is_unset();
    let category = known.or_else(|| likeliest(skill, allowed))?;
    let fix = set_key(skill, "category", NewValue::Text(category), category)?;
    Some(fix.revealing(&[RuleId::InSync, RuleId::CategoryFolder]).guess_if(known.is_none() || is_written))
}

fn likeliest<'a>(skill: &Skill, allowed: &'a [String]) -> Option<&'a str> {
    let opening = first_sentence(skill.description().map_or("", |found| &found.value));
    let evidence = [(&Terms::of(&skill.name), 4), (&Terms::of(opening), 2), (skill.terms(), 1)];
    let score =
        |signs: &Terms| -> usize { evidence.iter().map(|(terms, weight)| weight * terms.shared(signs).count()).sum() };
    let scored = allowed.iter().map(|category| match SIGN_TERMS.iter().find(|(known, _)| known == category) {
        Some((_, signs)) => (score(signs), category),
        None => (score(&Terms::of(category)), category),
    });
    let best = scored.rev().filter(|&(score, _)| score > 0).max_by_key(|&(score, _)| score);
    best.map(|(_, category)| category).or(allowed.iter().find(|category| *category == "system")).map(String::as_str)
}
