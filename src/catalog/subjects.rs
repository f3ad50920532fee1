//! Tells apart two skills whose descriptions are alike for a reason: they are a series, or one leads to the other.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::{Catalog, Skill};
use crate::text::{Terms, first_sentence, has_phrase, lists, words};

/// No host shows its model more of a description than this.
pub(super) const MAX_DESCRIPTION_READ: usize = 2_048;

/// From this many skills on, a first word that their names share marks a series.
const MIN_SERIES: usize = 3;

/// Each language as names of skills spell it. Names abbreviate these, so a description does not repeat them.
const LANGUAGES: &[&str] = &[
    "typescript ts javascript js node nodejs",
    "python py",
    "csharp cs dotnet",
    "go golang",
    "rust rs",
    "ruby rb",
    "bash shell",
    "java",
    "kotlin",
    "scala",
    "swift",
    "dart",
    "elixir",
    "php",
    "c",
    "cpp",
    "powershell",
];

pub(super) struct Subjects<'a> {
    catalog: &'a Catalog,
    /// How many names start with each word.
    series: FxHashMap<&'a str, usize>,
    products: Vec<OnceCell<Vec<String>>>,
}

impl<'a> Subjects<'a> {
    pub fn of(catalog: &'a Catalog) -> Self {
        let mut series: FxHashMap<&str, usize> = FxHashMap::default();
        for word in catalog.skills.iter().filter_map(series_of) {
            *series.entry(word).or_default() += 1;
        }
        Self {
            catalog,
            series,
            products: vec![OnceCell::new(); catalog.skills.len()],
        }
    }

    /// Whether a model has something to choose by, between the skills at these positions.
    pub fn tell_apart(&self, positions: [usize; 2]) -> bool {
        let [a, b] = positions.map(|position| &self.catalog.skills[position]);
        let has_own_product = |position: usize, other: &Skill| {
            let products =
                self.products[position].get_or_init(|| products_of(&self.catalog.skills[position]));
            products.iter().any(|product| !is_about(other, product))
        };
        refers_to(a, b)
            || refers_to(b, a)
            || are_versions(a, b)
            || language_of(a)
                .zip(language_of(b))
                .is_some_and(|(left, right)| left != right)
            || (has_own_product(positions[0], b) && has_own_product(positions[1], a))
            || (self.are_one_series(a, b) && have_own_topics(a, b))
            || self.are_parts_of_one(a, b)
            || self.stands_for_plugin(a)
            || self.stands_for_plugin(b)
            || leads_to(a, b)
            || leads_to(b, a)
    }

    fn are_one_series(&self, a: &Skill, b: &Skill) -> bool {
        let is_long = |word: &str| self.series[word] >= MIN_SERIES;
        series_of(a) == series_of(b) && series_of(a).is_some_and(is_long)
    }

    /// Whether one lies inside the other, or both inside a third, which sends the model to the part that it needs.
    fn are_parts_of_one(&self, a: &'a Skill, b: &'a Skill) -> bool {
        self.outermost(a).id == self.outermost(b).id
    }

    /// Whether the skill is named after its plugin, and so is the way in to the others.
    fn stands_for_plugin(&self, skill: &Skill) -> bool {
        let declared = skill
            .metadata
            .as_ref()
            .and_then(|metadata| metadata.name.text());
        let plugin = self
            .catalog
            .plugin_of(skill)
            .map(|plugin| plugin.name.as_str());
        plugin.is_some_and(|plugin| plugin == skill.name || Some(plugin) == declared)
    }

    fn outermost(&self, mut skill: &'a Skill) -> &'a Skill {
        while let Some(outer) = self.catalog.enclosing_skill(skill) {
            skill = outer;
        }
        skill
    }
}

/// Whether the names differ only by a version, as `numba-0-65-0` and `numba-0-65-1` do. A lone number may just count
/// copies, so it is a version only if each description has its own and not the other's.
fn are_versions(a: &Skill, b: &Skill) -> bool {
    let ((stem_a, version_a), (stem_b, version_b)) =
        (split_version(&a.name), split_version(&b.name));
    let has_parts = |version: &str| version.contains(['-', '.']);
    let states =
        |skill: &Skill, version: &str| !version.is_empty() && has_phrase(opening(skill), version);
    let is_stated = || {
        states(a, version_a)
            && states(b, version_b)
            && !states(a, version_b)
            && !states(b, version_a)
    };
    stem_a == stem_b && (has_parts(version_a) || has_parts(version_b) || is_stated())
}

/// The name without the numbers that end it, such as `18` or `v2-1`, and those numbers.
fn split_version(name: &str) -> (&str, &str) {
    let is_number = |part: &str| {
        let digits = part.strip_prefix('v').unwrap_or(part);
        digits.starts_with(|c: char| c.is_ascii_digit())
    };
    let mut stem = name;
    while let Some((rest, _)) = stem.rsplit_once('-').filter(|(_, last)| is_number(last)) {
        stem = rest;
    }
    (stem, name[stem.len()..].trim_start_matches('-'))
}

/// Whether `router` is named for a family, such as `deploy` beside `deploy-web`, and its body names that member.
fn leads_to(router: &Skill, member: &Skill) -> bool {
    let family = router.name.split('-').next().unwrap_or_default();
    let is_member = member.name.contains(&router.name) || series_of(member) == Some(family);
    is_member && names_in_body(router, member) && !names_in_body(member, router)
}

/// Whether the body of `skill` names `other`. A name of one word counts only as code or as a command.
pub(super) fn names_in_body(skill: &Skill, other: &Skill) -> bool {
    let Some(body) = skill.definition.page().map(|page| page.body()) else {
        return false;
    };
    let is_in_name = |c: char| c.is_alphanumeric() || c == '-';
    body.match_indices(&other.name).any(|(at, name)| {
        let (before, after) = (&body[..at], &body[at + name.len()..]);
        let is_whole = !before.ends_with(is_in_name) && !after.starts_with(is_in_name);
        is_whole && (name.contains('-') || before.ends_with(['`', '/']))
    })
}

/// Whether the two open with one sentence pattern, in which each has a proper name that the other lacks.
pub(super) fn fill_one_pattern(a: &Skill, b: &Skill) -> bool {
    let has_own_name = |skill: &Skill, other: &Skill| {
        let description = other
            .description()
            .map_or("", |description| &description.value);
        words(opening(skill)).skip(1).any(|word| {
            word.starts_with(char::is_uppercase)
                && !has_phrase(description, word)
                && !has_phrase(&other.name, word)
        })
    };
    has_own_name(a, b) && has_own_name(b, a)
}

/// Whether each is named for something that its description has too, and the other is not about.
pub(super) fn have_own_topics(a: &Skill, b: &Skill) -> bool {
    has_own_topic(a, b) && has_own_topic(b, a)
}

fn series_of(skill: &Skill) -> Option<&str> {
    skill.name.split_once('-').map(|(first, _)| first)
}

fn language_of(skill: &Skill) -> Option<usize> {
    skill.name.split('-').find_map(|part| {
        LANGUAGES
            .iter()
            .position(|spellings| lists(spellings, part))
    })
}

/// Whether a word of its name is in its description too, and not in the other's name or first sentence.
fn has_own_topic(skill: &Skill, other: &Skill) -> bool {
    let of_other = Terms::of(&format!("{} {}", other.name, opening(other)));
    let squeezed = opening(skill).to_lowercase().replace([' ', '-', '.'], "");
    Terms::of(&skill.name)
        .without(&of_other)
        .any(|term| skill.description_terms().contains(&term.stem) || squeezed.contains(&term.word))
}

/// As in "for a single file, use `other-skill`".
fn refers_to(skill: &Skill, other: &Skill) -> bool {
    let names_other = |skill: &Skill| {
        skill
            .description()
            .is_some_and(|description| has_phrase(&description.value, &other.name))
    };
    // A copy of a description that names its own skill refers to nothing.
    other.name.contains('-')
        && !skill.name.contains(&other.name)
        && names_other(skill)
        && !names_other(other)
}

/// What the skill is named for and its first sentence capitalises, such as Kotlin.
fn products_of(skill: &Skill) -> Vec<String> {
    let is_in_name = |word: &&str| {
        let word = word.to_lowercase();
        words(&skill.name).any(|part| part == word || (part.len() > 1 && word.starts_with(part)))
    };
    let opening = opening(skill).replace("C#", "CSharp").replace("C++", "Cpp");
    let capitalised = words(&opening)
        .skip(1)
        .filter(|word| word.contains(char::is_uppercase));
    capitalised
        .filter(is_in_name)
        .map(|word| word.replace("CSharp", "C#").replace("Cpp", "C++"))
        .collect()
}

fn is_about(skill: &Skill, product: &str) -> bool {
    [&skill.name, opening(skill)]
        .iter()
        .any(|text| has_phrase(text, product))
}

fn opening(skill: &Skill) -> &str {
    let description = skill
        .description()
        .map_or("", |description| &description.value);
    first_sentence(&description[..description.floor_char_boundary(MAX_DESCRIPTION_READ)])
}
