//! Technologies and phrases in prose, and whether the prose asks for them or rules them out.

use std::{ops::Range, sync::LazyLock};

use rustc_hash::FxHashMap;

use super::{
    known::{EVERYDAY_WORDS, TECHNOLOGIES},
    technology::{Technology, matches_any},
};
use crate::text::{Context, find_phrase, phrase_at, words};

/// What prose says of something, the firmest request first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Attitude {
    Stated,
    /// Hedged, put off, or one of several choices.
    Unsure,
    Denied,
}

#[derive(Clone, Debug)]
pub struct NamedTechnology {
    pub technology: &'static Technology,
    pub range: Range<usize>,
    pub attitude: Attitude,
}

/// The room between the choices of "Postgres, or else Cosmos DB".
const MAX_BYTES_BETWEEN_CHOICES: usize = 12;
pub const TECHNICAL_NOUNS: &str = "app* api* backend* frontend* front server* service* component* hook* spa ui project* \
    code* dev* expert* specialist* pro engineer* test* worker* job* module* program* site website web dashboard \
    router routes middleware db database typescript javascript chart* sql";

/// The technologies that `text` names, in reading order.
pub fn technologies_in(text: &str) -> Vec<NamedTechnology> {
    find(text, |range| is_technical_use(text, range))
}

/// Like [`technologies_in`], for a name or a list, where no word has its everyday sense.
pub fn technologies_listed(text: &str) -> Vec<NamedTechnology> {
    find(text, |range| {
        !text[range.start..].starts_with("go to ") && !is_idiom(text, range)
    })
}

/// Each place where `text` has one of the comma-separated `phrases`.
pub fn phrases_in<'a>(text: &'a str, phrases: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    phrases
        .split(',')
        .map(str::trim)
        .filter(|phrase| !phrase.is_empty())
        .flat_map(|phrase| find_phrase(text, phrase))
}

/// Each name and alias of a technology, under its first word in lowercase.
static NAMES: LazyLock<FxHashMap<String, Vec<(&str, &Technology)>>> = LazyLock::new(|| {
    let mut names = FxHashMap::<_, Vec<_>>::default();
    for known in TECHNOLOGIES {
        for name in known.aliases.split(',').chain([known.name]) {
            if let Some(first) = words(name).next() {
                names
                    .entry(first.to_lowercase())
                    .or_default()
                    .push((name, known));
            }
        }
    }
    names
});

fn find(text: &str, is_technical: impl Fn(&Range<usize>) -> bool) -> Vec<NamedTechnology> {
    let mut found: Vec<NamedTechnology> = Vec::new();
    for word in text.split(|c: char| !c.is_ascii_alphanumeric()) {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        for &(name, technology) in NAMES.get(&word.to_ascii_lowercase()).into_iter().flatten() {
            // ".NET" starts before its first word.
            let place = start.checked_sub(usize::from(name.starts_with('.')));
            let Some(range) = place.and_then(|place| phrase_at(text, place, name)) else {
                continue;
            };
            if !matches_any(EVERYDAY_WORDS, &name.to_lowercase()) || is_technical(&range) {
                found.push(NamedTechnology {
                    technology,
                    attitude: attitude(text, &range),
                    range,
                });
            }
        }
    }
    // The longest name wins: "React Native" is no mention of React.
    found.sort_by_key(|mention| (mention.range.start, std::cmp::Reverse(mention.range.end)));
    found.dedup_by(|inner, outer| inner.range.end <= outer.range.end);
    for index in 1..found.len() {
        let between = text
            .get(found[index - 1].range.end..found[index].range.start)
            .unwrap_or_default();
        if between.len() < MAX_BYTES_BETWEEN_CHOICES && words(between).next() == Some("or") {
            let choices = found[index - 1..=index]
                .iter_mut()
                .filter(|choice| choice.attitude == Attitude::Stated);
            choices.for_each(|choice| choice.attitude = Attitude::Unsure);
        }
    }
    found
}

/// "Go live", "a go/no-go meeting".
fn is_idiom(text: &str, range: &Range<usize>) -> bool {
    let next = words_after(text, range.end)
        .into_iter()
        .next()
        .unwrap_or_default();
    text[range.clone()].eq_ignore_ascii_case("go")
        && (matches_any("live ahead no nogo offline wrong", &next)
            || words_before(text, range.start).starts_with(&["no".into(), "go".into()]))
}

fn is_technical_use(text: &str, range: &Range<usize>) -> bool {
    if is_idiom(text, range) {
        return false;
    }
    let (before, after) = (
        words_before(text, range.start),
        words_after(text, range.end),
    );
    let next = after.first().map_or("", String::as_str);
    let is_capitalised = text[range.clone()].starts_with(char::is_uppercase);
    let opens_sentence = words(Context::at(text, range.clone()).before)
        .next()
        .is_none();
    matches_any(TECHNICAL_NOUNS, next)
        || (is_capitalised
            && !(opens_sentence
                && matches_any("to the a an your through over back on up from", next)))
        || before
            .first()
            .is_some_and(|previous| matches_any("in with using use", previous))
}

/// What the sentence around `range` says of the thing named there.
pub fn attitude(text: &str, range: &Range<usize>) -> Attitude {
    let context = Context::at(text, range.clone());
    let sentence = context.before.to_lowercase();
    if sentence.contains("not sure") || sentence.contains("n't decided") {
        Attitude::Unsure
    } else if context.is_denied() {
        Attitude::Denied
    } else if context.is_hedged() {
        Attitude::Unsure
    } else {
        Attitude::Stated
    }
}

/// The lowercase words of the clause that runs up to `start`, nearest first.
pub fn words_before(text: &str, start: usize) -> Vec<String> {
    Context::at(text, start..start).words_before()
}

/// The lowercase words of the clause that runs on from `end`.
pub fn words_after(text: &str, end: usize) -> Vec<String> {
    Context::at(text, end..end).words_after()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        let show = |mention: NamedTechnology| match mention.attitude {
            Attitude::Stated => mention.technology.name.to_owned(),
            Attitude::Unsure => format!("{}?", mention.technology.name),
            Attitude::Denied => format!("-{}", mention.technology.name),
        };
        technologies_in(text)
            .into_iter()
            .map(show)
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn everyday_words_need_a_technical_context() {
        assert_eq!(read("React to alerts, express thanks and go home"), "");
        assert_eq!(
            read("a react app with an express backend, written in go"),
            "React Express Go"
        );
        assert_eq!(read("Go live after the Go/No-Go meeting"), "");
        assert_eq!(
            read("React Native and JavaScript"),
            "React Native JavaScript"
        );
    }

    #[test]
    fn negation_and_doubt_reach_only_what_they_govern() {
        for (text, expected) in [
            ("Use Postgres instead of MongoDB", "PostgreSQL -MongoDB"),
            ("no Redis and a Cosmos DB account", "-Redis CosmosDB"),
            ("No Redis, Postgres or MySQL", "-Redis -PostgreSQL -MySQL"),
            ("No Redis, just Postgres", "-Redis PostgreSQL"),
            ("Redis isn’t needed. Postgres is.", "-Redis PostgreSQL"),
            ("Postgres or Cosmos DB", "PostgreSQL? CosmosDB?"),
            ("Postgres now and maybe Redis later", "PostgreSQL Redis?"),
            ("migrate from MySQL to Azure SQL", "-MySQL Azure SQL"),
            ("a non-profit's Redis", "Redis"),
            ("it cannot work without Redis", "Redis"),
        ] {
            assert_eq!(read(text), expected, "{text}");
        }
    }
}
