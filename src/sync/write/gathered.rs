//! The limitations and platforms that a skill's pages state, for a frontmatter that lacks them.

use super::limitations::MAX_ENTRIES;
use crate::{
    catalog::{
        Limitations, Page, Skill,
        platforms::{self, Stance},
        says_there_are_none,
    },
    config::Settings,
    source::Spanned,
    sync::with_code,
    text::{Terms, has_phrase},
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

/// Whether a page has a section such as "Known issues", beside which "none" may be untrue.
fn may_have_unlisted(skill: &Skill) -> bool {
    skill.pages().any(|page| {
        let is_about_faults = |key: &str| {
            key.starts_with("known ")
                && !key.contains("limitation")
                && says_there_are_none(&format!("no {key}"))
        };
        !page.markdown().sections(is_about_faults).is_empty()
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
    // A section that names no known platform, or a limitation with "only", may rule out more than was understood.
    let is_misread = support.heading.is_some()
        || limitations.entries.iter().any(|entry| {
            let is_about_platforms = limitations
                .platform
                .is_some_and(|section| section.whole.contains(entry.span.start));
            is_about_platforms && has_phrase(&entry.value, "only") && !entry.value.contains(':')
        });
    let implies_the_rest = (takes_a_stance || limitations.platform.is_some()) && !is_misread;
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
