//! Technologies and phrases in prose, and whether the prose asks for them or rules them out.

use std::ops::Range;

use super::{
    known::{EVERYDAY_WORDS, TECHNOLOGIES},
    technology::{Technology, matches_any},
};
use crate::text::{find_phrase, is_negation, plain_words, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    Stated,
    /// Hedged, put off, or one of several choices.
    Unsure,
    Denied,
}

#[derive(Clone, Debug)]
pub struct Mention {
    pub technology: &'static Technology,
    pub range: Range<usize>,
    pub stance: Stance,
}

/// How far from a phrase its context is read, which keeps the cost of a long text linear.
const CONTEXT_BYTES: usize = 160;
const CLAUSE_MARKS: [char; 7] = [',', ':', '(', ')', '—', '–', '|'];
/// Words that set aside what follows them, without being negations.
const REJECTIONS: &str =
    "nor avoid skip drop remove replace replacing replaces except instead rather";
/// How many words ahead a negation governs, and how many where an "or" carries it on.
const NEGATION_REACH: usize = 5;
const NEGATION_REACH_OVER_OR: usize = 8;
/// The room between the choices of "Postgres, or else Cosmos DB".
const MAX_BYTES_BETWEEN_CHOICES: usize = 12;
const ENDS_NEGATION: &str = "but just only with and that which so where because plus";
const HEDGES: &str = "maybe perhaps possibly probably might later eventually someday optional optionally future \
    either whether unsure undecided considering tbd";
const TECHNICAL_NOUNS: &str = "app* api* backend* frontend* front server* service* component* hook* spa ui project* \
    code* dev* expert* specialist* pro engineer* test* worker* job* module* program* site website web dashboard \
    router routes middleware db database typescript javascript chart* sql";

/// The technologies that `text` names, in reading order.
pub fn technologies_in(text: &str) -> Vec<Mention> {
    find(text, |range| is_technical_use(text, range))
}

/// Like [`technologies_in`], for a name or a list, where no word has its everyday sense.
pub fn technologies_listed(text: &str) -> Vec<Mention> {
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

fn find(text: &str, is_technical: impl Fn(&Range<usize>) -> bool) -> Vec<Mention> {
    let mut found: Vec<Mention> = Vec::new();
    for technology in TECHNOLOGIES {
        for range in find_phrase(text, technology.name).chain(phrases_in(text, technology.aliases))
        {
            if !matches_any(EVERYDAY_WORDS, &text[range.clone()].to_lowercase())
                || is_technical(&range)
            {
                found.push(Mention {
                    technology,
                    stance: stance(text, &range),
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
                .filter(|choice| choice.stance == Stance::Stated);
            choices.for_each(|choice| choice.stance = Stance::Unsure);
        }
    }
    found
}

/// "Go live", "a go/no-go meeting".
fn is_idiom(text: &str, range: &Range<usize>) -> bool {
    let (before, after) = (
        words_before(text, range.start),
        words_after(text, range.end),
    );
    text[range.clone()].eq_ignore_ascii_case("go")
        && (after
            .first()
            .is_some_and(|next| matches_any("live ahead no nogo offline wrong", next))
            || before.starts_with(&["no".to_owned(), "go".to_owned()]))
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
    let opens_sentence = words(sentence_before(text, range.start)).next().is_none();
    matches_any(TECHNICAL_NOUNS, next)
        || (is_capitalised
            && !(opens_sentence
                && matches_any("to the a an your through over back on up from", next)))
        || before
            .first()
            .is_some_and(|previous| matches_any("in with using use", previous))
}

/// What the sentence around `range` says of the thing named there.
pub fn stance(text: &str, range: &Range<usize>) -> Stance {
    let (before, after) = (
        words_before(text, range.start),
        words_after(text, range.end),
    );
    let sentence = sentence_before(text, range.start).to_lowercase();
    let is_hedge = |word: &String| matches_any(HEDGES, word);
    if sentence.contains("not sure") || sentence.contains("n't decided") {
        Stance::Unsure
    } else if is_denied_before(&before)
        || is_denied_after(text, range.end)
        || is_in_denied_list(text, range)
    {
        Stance::Denied
    } else if before.iter().any(is_hedge)
        || after
            .iter()
            .take_while(|word| !matches_any(ENDS_NEGATION, word))
            .any(is_hedge)
    {
        Stance::Unsure
    } else {
        Stance::Stated
    }
}

/// The "non" of "a non-profit's Postgres" governs only its own word.
fn rules_out(word: &str) -> bool {
    (is_negation(word) && word != "non") || matches_any(REJECTIONS, word)
}

/// `before` is nearest first.
fn is_denied_before(before: &[String]) -> bool {
    let is_left_behind = before.first().is_some_and(|word| word == "from")
        && before
            .iter()
            .any(|word| matches_any("migrat* mov* switch* port* away rewrit*", word));
    let reach = if before.iter().any(|word| word == "or") {
        NEGATION_REACH_OVER_OR
    } else {
        NEGATION_REACH
    };
    let mut scope = before
        .iter()
        .take(reach)
        .take_while(|word| !matches_any(ENDS_NEGATION, word));
    match scope.position(|word| rules_out(word)) {
        // "Nobody gets in without login" asks for it.
        Some(at) if before[at] == "without" => !before[at + 1..]
            .iter()
            .take_while(|word| *word != "and")
            .any(|word| is_negation(word) && !matches_any("no without", word)),
        // "Instead use Redis" asks for it, and "instead of Redis" does not.
        Some(at) if matches_any("instead rather", &before[at]) => {
            at > 0 && matches_any("of than", &before[at - 1])
        }
        Some(at) => !(at > 0 && matches_any("frills nonsense", &before[at - 1])),
        None => is_left_behind,
    }
}

/// "Login is not needed", "Database: none".
fn is_denied_after(text: &str, end: usize) -> bool {
    let rest = sentence_after(text, end)
        .split(',')
        .next()
        .unwrap_or_default();
    let rest = plain_words(rest);
    let rest: Vec<&str> = words(&rest)
        .filter(|word| !matches_any("is are will be", word))
        .take(3)
        .collect();
    match rest[..] {
        ["none" | "no"] | ["unnecessary" | "removed", ..] => true,
        [negation, need, ..] => {
            is_negation(negation) && matches_any("needed required necessary used wanted", need)
        }
        _ => false,
    }
}

/// "No backend, database or login": one negation covers short items that end with an "or".
fn is_in_denied_list(text: &str, range: &Range<usize>) -> bool {
    let before = sentence_before(text, range.start).to_lowercase();
    let after = sentence_after(text, range.end).to_lowercase();
    let mut items = before.rsplit(',');
    let own = items.next().unwrap_or_default();
    let is_short = |item: &&str| words(item).count() <= 2 && !words(item).any(rules_out);
    let has_or = words(own)
        .chain(words(&after).take(4))
        .any(|word| word == "or" || word == "nor");
    let head = items.find(|item| !is_short(item)).unwrap_or_default();
    let head: Vec<&str> = words(head).collect();
    has_or
        && words(own).count() <= 3
        && !words(own).any(|word| matches_any("use using with just but", word))
        && head
            .iter()
            .rev()
            .take(3)
            .any(|word| matches_any("no without", word))
}

fn sentence_before(text: &str, start: usize) -> &str {
    let window = &text[text.ceil_char_boundary(start.saturating_sub(CONTEXT_BYTES))..start];
    window
        .rsplit([';', '!', '?', '\n'])
        .next()
        .unwrap_or_default()
        .rsplit(". ")
        .next()
        .unwrap_or_default()
}

fn sentence_after(text: &str, end: usize) -> &str {
    let window = &text[end..text.floor_char_boundary(end + CONTEXT_BYTES)];
    window
        .split([';', '!', '?', '\n'])
        .next()
        .unwrap_or_default()
        .split(". ")
        .next()
        .unwrap_or_default()
}

/// The lowercase words of the clause that runs up to `start`, nearest first.
pub fn words_before(text: &str, start: usize) -> Vec<String> {
    let mut found = clause_words(sentence_before(text, start).rsplit(CLAUSE_MARKS).next());
    found.reverse();
    found
}

/// The lowercase words of the clause that runs on from `end`.
pub fn words_after(text: &str, end: usize) -> Vec<String> {
    clause_words(sentence_after(text, end).split(CLAUSE_MARKS).next())
}

fn clause_words(clause: Option<&str>) -> Vec<String> {
    plain_words(clause.unwrap_or_default())
        .split_whitespace()
        .map(str::to_owned)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        let show = |mention: Mention| match mention.stance {
            Stance::Stated => mention.technology.name.to_owned(),
            Stance::Unsure => format!("{}?", mention.technology.name),
            Stance::Denied => format!("-{}", mention.technology.name),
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
