//! Telling the name of a product from an ordinary word, by how the installed tools spell it.
//!
//! No table can list every product. But authors write "a Qdrant cluster" and "a code review", and never
//! "a qdrant cluster".

use rustc_hash::FxHashMap;

use super::tool::Tool;
use crate::{
    hosts::Host,
    text::{lists, stem},
};

/// A name is capitalised in mid-sentence at least this many times for each time that it is in lowercase.
const MIN_CAPITALS_PER_LOWERCASE: usize = 4;
/// "Architectural" is "architectur" and an ending. "Shopify" and "Stripe" have none to lose.
const MIN_ENGLISH_ENDING: usize = 2;
/// "IaC" and "SaaS" are abbreviations, and "PayPal" is a name.
const MAX_ABBREVIATION_LETTERS: usize = 4;
/// What a developer works in or on, whatever the project, besides the hosts. No manifest would show these.
const WORKBENCH: &str =
    "git github microsoft windows linux macos chrome devtools bash markdown english";

#[derive(Clone, Copy, Default)]
struct Spellings {
    lowercase: usize,
    capitalised: usize,
}

pub struct Usage(FxHashMap<String, Spellings>);

impl Usage {
    pub fn of(tools: &[Tool]) -> Self {
        let mut counts: FxHashMap<String, Spellings> = FxHashMap::default();
        for (word, is_capitalised) in tools.iter().flat_map(telling_words) {
            let spellings = counts.entry(word.to_lowercase()).or_default();
            *(if is_capitalised {
                &mut spellings.capitalised
            } else {
                &mut spellings.lowercase
            }) += 1;
        }
        Self(counts)
    }

    /// How often `tool` writes `word` as the name of a product: never, if it is not one.
    pub fn as_product(&self, word: &str, tool: &Tool) -> usize {
        let key = word.to_lowercase();
        let Spellings {
            lowercase,
            capitalised,
        } = self.0.get(&key).copied().unwrap_or_default();
        let is_name = word.contains(char::is_uppercase)
            && capitalised >= lowercase * MIN_CAPITALS_PER_LOWERCASE
            && (has_inner_capital(word) || stem(&key).len() + MIN_ENGLISH_ENDING > key.len())
            && !is_abbreviation(word)
            && !lists(WORKBENCH, &key)
            && !Host::ALL.iter().any(|host| host.name() == key);
        let as_name = |(other, is_capitalised): &(&str, bool)| {
            *is_capitalised && other.eq_ignore_ascii_case(word)
        };
        if is_name {
            telling_words(tool).filter(as_name).count()
        } else {
            0
        }
    }
}

/// "MCP", "APIs", "IoT", "GitOps": as often a practice or a protocol as a product.
pub fn is_abbreviation(word: &str) -> bool {
    let singular = word.trim_end_matches('s');
    (singular.len() > 1
        && singular.contains(char::is_uppercase)
        && !singular.contains(char::is_lowercase))
        || (has_inner_capital(word)
            && (word.len() <= MAX_ABBREVIATION_LETTERS || word.ends_with("Ops")))
}

fn has_inner_capital(word: &str) -> bool {
    word.chars().skip(1).any(char::is_uppercase)
}

/// The words whose case is the author's choice, and whether each has a capital. Paths and code are no words.
fn telling_words(tool: &Tool) -> impl Iterator<Item = (&str, bool)> {
    tool.purpose
        .lines()
        .chain(tool.prose.lines())
        .flat_map(|line| {
            let tokens: Vec<&str> = line.split_whitespace().collect();
            let is_plain = |token: &str| token.chars().all(char::is_alphabetic);
            let is_title = tokens
                .iter()
                .all(|token| !token.starts_with(char::is_lowercase));
            (0..tokens.len()).filter_map(move |at| {
                let word = tokens[at].trim_end_matches(['.', ',', ';', ':', '!', '?', ')']);
                let word = word
                    .strip_suffix("'s")
                    .or(word.strip_suffix("’s"))
                    .unwrap_or(word);
                // The second word counts too, as in "Guides Qdrant scaling".
                let is_mid_sentence = at > 0
                    && is_plain(tokens[at - 1])
                    && ((at == 1 && !is_title) || tokens[at - 1].starts_with(char::is_lowercase));
                let has_capital = word.contains(char::is_uppercase);
                let is_telling = !has_capital || is_mid_sentence || has_inner_capital(word);
                (is_telling
                    && word.contains(char::is_lowercase)
                    && word.chars().all(char::is_alphanumeric))
                .then_some((word, has_capital))
            })
        })
}
