//! The limitations and platforms that a skill's pages state, for a frontmatter that lacks them.

use super::limitations::MAX_ENTRIES;
use crate::{
    catalog::{
        Limitations, Page, Skill,
        platforms::{self, Stance},
        says_there_are_none,
    },
    config::Settings,
    source::{Span, Spanned},
    sync::with_code,
    text::{Terms, has_phrase, is_negated},
};

/// Two entries this alike are one limitation in other words.
const ALIKE: f32 = 0.5;

/// The limitations that the skill's pages state, for a frontmatter that has none.
fn gathered(skill: &Skill, settings: &Settings) -> Vec<String> {
    let mut entries: Vec<String> = Vec::new();
    for page in [skill.readme.page(), skill.definition.page(), skill.prompt()]
        .into_iter()
        .flatten()
    {
        let found = page.limitations();
        let earlier = if found.entries.is_empty() {
            &[][..]
        } else {
            &entries[..entries.len().min(MAX_ENTRIES)]
        };
        let earlier: Vec<Terms> = earlier.iter().map(|entry| Terms::of(entry)).collect();
        let is_new = |entry: &&Spanned| {
            earlier.is_empty() || {
                let terms = Terms::of(&entry.value);
                !earlier
                    .iter()
                    .any(|known| known.covered_by(&terms).max(terms.covered_by(known)) >= ALIKE)
            }
        };
        entries.extend(
            found
                .entries
                .iter()
                .filter(is_new)
                .map(|entry| with_code(page, entry)),
        );
        if page.path() == skill.readme.path() {
            entries.extend(shortfalls(page, found, settings));
        }
    }
    entries
}

/// Whether a page may list limitations where they are not read, as under "Known issues". "None" is then a guess.
fn may_have_unlisted(skill: &Skill) -> bool {
    let is_about_faults = |key: &str| {
        let (head, _) = key.split_once(" and ").unwrap_or((key, ""));
        let is_faults = |name: &str| says_there_are_none(&format!("no {name}"));
        key.contains("limitation")
            || key == "caveats"
            || (key.starts_with("known ") && is_faults(head))
            || (is_negated(key) && (key.ends_with(" not do") || key.ends_with(" supported")))
    };
    let has_a_section = skill
        .pages()
        .any(|page| page.limitations().general.is_some());
    !has_a_section
        && skill.pages().any(|page| {
            let platform = page
                .limitations()
                .platform
                .map_or(Span::default(), |section| section.whole);
            let sections = page.markdown().sections(is_about_faults);
            sections
                .iter()
                .any(|section| !platform.contains(section.heading.span.start))
                || page.body().contains("**Limitations")
        })
}

/// What `limitations` lists, or will once it is filled in. `None` when it cannot be read, or is not known.
pub fn current(skill: &Skill, settings: &Settings) -> Option<Vec<String>> {
    let field = &skill.metadata.as_ref()?.limitations;
    if field.is_unset() {
        return Some(gathered(skill, settings))
            .filter(|entries| !entries.is_empty() || !may_have_unlisted(skill));
    }
    let entries = field.get()?.value.iter().map(|entry| entry.value.clone());
    Some(
        entries
            .filter(|entry| !says_there_are_none(entry))
            .collect(),
    )
}

/// The platforms that the README says are supported. None where it is silent, since only its author knows.
pub fn supported_platforms(skill: &Skill, settings: &Settings) -> Vec<String> {
    let Some(page) = skill.readme.page().or(skill.definition.page()) else {
        return Vec::new();
    };
    let limitations = page.limitations();
    let support = page.support(&settings.platforms);
    let takes_a_stance = support
        .claims
        .iter()
        .any(|claim| claim.stance != Stance::Unclear);
    // A section that names no known platform may rule out more than was understood.
    let implies_the_rest =
        (takes_a_stance || limitations.platform.is_some()) && support.heading.is_none();
    if !(support.says_all || !support.covered.is_empty() || implies_the_rest) {
        return Vec::new();
    }
    let is_ruled_out = |id: &str| support.find(id, Stance::Unsupported).is_some();
    let lists_the_supported = support.covered.iter().any(|id| !is_ruled_out(id));
    let is_supported =
        |id: &&String| !is_ruled_out(id) && (!lists_the_supported || support.covered.contains(id));
    settings
        .platforms
        .iter()
        .filter(is_supported)
        .cloned()
        .collect()
}

/// Whether the README says something of platforms that [`supported_platforms`] did not understand, such as "planned".
pub fn are_platforms_in_doubt(skill: &Skill, settings: &Settings) -> bool {
    let Some(page) = skill.readme.page().or(skill.definition.page()) else {
        return false;
    };
    let (limitations, support) = (page.limitations(), page.support(&settings.platforms));
    let is_settled = |id: &String| {
        let mut claims = support.claims.iter();
        claims.any(|claim| claim.platform == *id && claim.stance != Stance::Unclear)
    };
    let may_rule_out = |entry: &Spanned| {
        limitations
            .platform
            .is_some_and(|section| section.whole.contains(entry.span.start))
            && (!platforms::names_any(&entry.value) || has_phrase(&entry.value, "only"))
    };
    if support.covered.is_empty() {
        !support.says_all && limitations.entries.iter().any(may_rule_out)
    } else {
        !support.covered.iter().all(is_settled)
    }
}

pub fn supports_every_platform(
    skill: &Skill,
    readme: &Page,
    found: &Limitations,
    settings: &Settings,
) -> bool {
    let listed = skill
        .metadata
        .as_ref()
        .and_then(|metadata| metadata.platforms.get());
    listed.map_or_else(
        || supported_platforms(skill, settings).len(),
        |list| list.value.len(),
    ) >= settings.platforms.len()
        && shortfalls(readme, found, settings).is_empty()
}

/// What the README's support section says of platforms that fall short and that no entry names.
pub fn shortfalls(readme: &Page, found: &Limitations, settings: &Settings) -> Vec<String> {
    let (markdown, support) = (readme.markdown(), readme.support(&settings.platforms));
    let describe = |id: &String| {
        let claim = support
            .find(id, Stance::Unsupported)
            .or(support.find(id, Stance::Partial))?;
        let title = platforms::title(id);
        let cells = markdown
            .block_at(claim.span.start)
            .map(|block| markdown.cells(block))
            .unwrap_or_default();
        let words: Vec<&str> = cells
            .iter()
            .map(String::as_str)
            .filter(|cell| cell.contains(char::is_alphabetic))
            .collect();
        let says_why = |text: &str| platforms::is_named_in(text, id) && !says_there_are_none(text);
        let verdict = if claim.stance == Stance::Partial {
            "partly supported"
        } else {
            "not supported"
        };
        Some(match words.as_slice() {
            [label, rest @ ..] if !rest.is_empty() && platforms::is_named_in(label, id) => {
                format!(
                    "{title}: {}",
                    rest.iter()
                        .map(|cell| cell.trim_end_matches('.'))
                        .collect::<Vec<_>>()
                        .join(". ")
                )
            }
            [line]
                if says_why(line)
                    && platforms::without_names(line).contains(char::is_alphabetic) =>
            {
                (*line).to_owned()
            }
            _ => format!("{title}: {verdict}"),
        })
    };
    let is_unnamed = |id: &&String| {
        !found
            .entries
            .iter()
            .any(|entry| platforms::is_named_in(&entry.value, id))
    };
    let mut entries: Vec<String> = settings
        .platforms
        .iter()
        .filter(is_unnamed)
        .filter_map(describe)
        .collect();
    entries.dedup();
    entries
}
