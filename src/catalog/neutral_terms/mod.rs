//! Terms that only one platform has, and the neutral ones that go beside them.

mod pairing;
mod vocabulary;

pub use pairing::{gloss, paired};
pub use vocabulary::{Use, Vocabulary, may_mention_azure, mentions_azure};

use super::Skill;
use crate::text::{find_phrase, plain_words};

pub fn is_github_only(skill: &Skill) -> bool {
    const WAYS: [&str; 12] = [
        "github only",
        "only on github",
        "only with github",
        "only for github",
        "only in github",
        "only github",
        "only supports github",
        "github specific",
        "specific to github",
        "requires github",
        "limited to github",
        "github alone",
    ];
    let declared = skill
        .metadata
        .iter()
        .filter_map(|metadata| metadata.limitations.get())
        .flat_map(|list| &list.value);
    declared
        .map(|entry| plain_words(&entry.value).replace("github copilot", "copilot"))
        .any(|words| {
            WAYS.iter()
                .flat_map(|way| find_phrase(&words, way))
                .any(|found| !words[..found.start].ends_with("not "))
        })
}

/// Keeps the first use of each term that has no equivalent in `prose`.
pub fn keep_unpaired<'v, T>(uses: &mut Vec<T>, term: impl Fn(&T) -> &Use<'v>, prose: &str) {
    let mut seen = Vec::new();
    uses.retain(|item| {
        let found = term(item);
        let is_first = !seen.contains(&found.neutral);
        seen.extend(is_first.then_some(found.neutral));
        is_first && !found.has_equivalent_in(prose)
    });
}

/// The same for one `text`, whose `prose` is what is not code. Naming Azure DevOps there excuses the built-in terms.
pub fn keep_unpaired_in(
    uses: &mut Vec<Use<'_>>,
    vocabulary: &Vocabulary<'_>,
    prose: &str,
    text: &str,
) {
    let covers_azure = !uses.is_empty() && mentions_azure(text);
    uses.retain(|found| !(covers_azure && found.is_built_in()));
    if !uses.is_empty() {
        keep_unpaired(uses, |found| found, &vocabulary.without_terms(prose));
    }
}
