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

/// The words that speak for a default category, beside its own name: those that have no everyday sense, and the rest.
const SIGNS: [(&str, &str, &str); 11] = [
    (
        "debugging",
        "debug troubleshoot",
        "bug error crash log trace diagnose failure incident exception investigate",
    ),
    (
        "planning",
        "roadmap backlog",
        "plan task estimate requirement spec breakdown impact prioritize milestone",
    ),
    (
        "testing",
        "flaky e2e playwright pytest",
        "test coverage mock fixture assertion regression",
    ),
    (
        "scaffolding",
        "scaffold boilerplate",
        "template bootstrap starter skeleton stub generator",
    ),
    (
        "review",
        "pr diff lint",
        "review reviewer audit feedback critique approve",
    ),
    (
        "documentation",
        "docs readme changelog docstring",
        "document notes guide tutorial wiki diagram",
    ),
    (
        "repo",
        "git rebase monorepo",
        "repository commit branch merge push onboarding dependency",
    ),
    (
        "context",
        "",
        "context codebase gather explore map relevant search",
    ),
    (
        "ci",
        "ci",
        "pipeline build deploy deployment continuous runner artifact",
    ),
    (
        "workspace",
        "devcontainer",
        "workspace editor terminal settings extension environment",
    ),
    ("system", "", "agent memory orchestrate catalog"),
];

/// Fewer everyday words may be chance: a fitness log has "log", and perhaps "failure".
const MIN_SIGNS: usize = 3;

/// How many times the weight of the next category the likeliest needs.
const MIN_LEAD: f32 = 1.5;

struct Signs {
    telling: Terms,
    all: Terms,
}

impl Signs {
    fn of(category: &str, telling: &str, everyday: &str) -> Self {
        Self {
            telling: Terms::of(telling),
            all: Terms::of(&format!("{category} {telling} {everyday}")),
        }
    }
}

static DEFAULT_SIGNS: LazyLock<[(&str, Signs); 11]> = LazyLock::new(|| {
    SIGNS.map(|(category, telling, everyday)| (category, Signs::of(category, telling, everyday)))
});

/// Sets `category` to what the skill's other files or its folder say; or else, as a guess, to what its words speak for.
pub fn fix(skill: &Skill, catalog: &Catalog) -> Option<Fix> {
    super::if_wanted(catalog, || set_category(skill, catalog))
}

fn set_category(skill: &Skill, catalog: &Catalog) -> Option<Fix> {
    let allowed = &catalog.config.settings.categories;
    let folder = catalog.category_folder(skill).map(paths::name);
    let known = stated_choice(skill, "category", allowed).or_else(|| {
        allowed
            .iter()
            .find(|category| folder.as_deref() == Some(category))
            .map(String::as_str)
    });
    let is_written = !skill.metadata.as_ref()?.category.is_unset();
    let category = known.or_else(|| likeliest(skill, allowed))?;
    let fix = set_key(skill, "category", NewValue::Text(category), category)?;
    Some(
        fix.revealing(&[RuleId::InSync, RuleId::CategoryFolder])
            .guess_if(known.is_none() || is_written),
    )
}

/// The category that the skill's own words speak for, well ahead of any other.
fn likeliest<'a>(skill: &Skill, allowed: &'a [String]) -> Option<&'a str> {
    let in_name = Terms::of(&skill.name);
    let in_opening = Terms::of(first_sentence(
        skill.description().map_or("", |found| &found.value),
    ));
    let weigh = |category: &'a String| {
        let own = Signs::of(category, "", "");
        let signs = DEFAULT_SIGNS
            .iter()
            .find(|(known, _)| known == category)
            .map_or(&own, |(_, signs)| signs);
        let count = |terms: &Terms| terms.shared(&signs.all).count();
        let count_telling = |terms: &Terms| terms.shared(&signs.telling).count();
        let weight = |terms: &Terms| count(terms) + count_telling(terms);
        let names_it =
            |terms: &Terms| !own.all.is_empty() && terms.shared(&own.all).count() == own.all.len();
        // "System" and "context" are in many a name: `design-system`.
        let is_everyday_word = signs.telling.is_empty() && signs.all.len() > own.all.len();
        let has_many_signs = count(skill.terms()) + usize::from(names_it(&in_opening)) >= MIN_SIGNS;
        let is_evident = (names_it(&in_name) && !is_everyday_word)
            || count_telling(&in_name) + count_telling(&in_opening) > 0
            || (has_many_signs && count(&in_name) + count(&in_opening) > 1);
        (
            4 * weight(&in_name) + 2 * weight(&in_opening) + weight(skill.terms()),
            is_evident,
            category.as_str(),
        )
    };
    let mut weighed: Vec<_> = allowed.iter().map(weigh).collect();
    weighed.sort_by_key(|&(weight, ..)| std::cmp::Reverse(weight));
    let (&(weight, is_evident, category), second) = (
        weighed.first()?,
        weighed.get(1).map_or(0, |second| second.0),
    );
    (is_evident && weight as f32 >= MIN_LEAD * second as f32).then_some(category)
}
