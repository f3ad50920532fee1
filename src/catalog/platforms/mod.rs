//! How people write the platforms' names, and what a README claims about each.

mod support;

use std::{ops::Range, sync::LazyLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};

pub use support::{Claim, Stance, Support, claims_in, is_verdict_word};

use crate::text::{find_phrase, phrase_at};

struct Platform {
    id: &'static str,
    title: &'static str,
    /// Longest first, so that the first match at a place is the whole name.
    names: &'static [&'static str],
    /// Parts of it. They name the platform, but what is said of them is not said of all of it.
    parts: &'static [&'static str],
}

const KNOWN: [Platform; 3] = [
    Platform {
        id: "vscode",
        title: "VS Code",
        names: &["visual studio code", "vs code", "vs-code", "vscode"],
        parts: &[],
    },
    Platform {
        id: "github-copilot",
        title: "GitHub Copilot",
        names: &["github copilot", "github-copilot", "copilot", "github"],
        parts: &[],
    },
    Platform {
        id: "azure-devops",
        title: "Azure DevOps",
        names: &[
            "azure devops",
            "azure-devops",
            "azuredevops",
            "azure repos",
            "azdo",
            "ado",
        ],
        parts: &["azure pipelines", "azure boards"],
    },
];

/// Where a built-in platform's name may start. Most sentences have no such place, and one pass tells.
fn openings(text: &str) -> impl Iterator<Item = usize> {
    static OPENINGS: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let names = KNOWN
            .iter()
            .flat_map(|platform| platform.names.iter().chain(platform.parts));
        let openings = names.filter_map(|name| name.split([' ', '-']).next());
        let mut builder = AhoCorasick::builder();
        builder
            .ascii_case_insensitive(true)
            .kind(Some(AhoCorasickKind::DFA))
            .build(openings)
            .expect("they are few")
    });
    OPENINGS.find_iter(text).map(|found| found.start())
}

fn may_name_known(text: &str) -> bool {
    openings(text).next().is_some()
}

fn known(id: &str) -> Option<&'static Platform> {
    KNOWN.iter().find(|platform| platform.id == id)
}

/// The name to show for a `platforms` value.
pub fn title(id: &str) -> &str {
    known(id).map_or(id, |platform| platform.title)
}

/// Where `text` names each of the platforms `ids`, one platform after the other.
fn mentions<'a>(
    text: &str,
    ids: impl IntoIterator<Item = &'a str>,
) -> Vec<(Range<usize>, &'a str)> {
    let starts: Vec<usize> = openings(text).collect();
    let mut all = Vec::new();
    for id in ids {
        let mut found: Vec<Range<usize>> = match known(id) {
            Some(platform) => {
                let name_at = |&start: &usize| {
                    platform
                        .names
                        .iter()
                        .filter_map(move |name| phrase_at(text, start, name))
                };
                starts.iter().flat_map(name_at).collect()
            }
            None => find_phrase(text, id)
                .chain(find_phrase(text, &id.replace('-', " ")))
                .collect(),
        };
        found.retain(|range| {
            !text[..range.start].ends_with('.') && !text[range.end..].starts_with(".NET")
        });
        found.sort_by_key(|range| range.start);
        found.dedup_by(|later, earlier| later.start < earlier.end);
        all.extend(found.into_iter().map(|range| (range, id)));
    }
    all
}

pub fn is_named_in(text: &str, id: &str) -> bool {
    let parts = known(id).map_or(&[][..], |platform| platform.parts);
    !mentions(text, [id]).is_empty()
        || parts
            .iter()
            .any(|part| find_phrase(text, part).next().is_some())
}

/// Whether `text` names one of the three built-in platforms.
pub fn names_any(text: &str) -> bool {
    may_name_known(text) && KNOWN.iter().any(|platform| is_named_in(text, platform.id))
}

/// `text` with the built-in platforms' names blanked out.
pub fn without_names(text: &str) -> String {
    let mut blanked = text.to_owned();
    for (range, _) in mentions(text, KNOWN.map(|platform| platform.id)) {
        blanked.replace_range(range.clone(), &" ".repeat(range.len()));
    }
    blanked
}
