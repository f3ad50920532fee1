//! Takes out of a sentence what two copies of it may differ in: lead-ins, light words, abbreviations, "un-" for "not".

use super::index_of;
use crate::text::{Word, WordClass, Wording, lists};

const NEGATIVE_PREFIXES: [&str; 5] = ["un", "in", "im", "non", "dis"];
/// In words, fillers too.
const MAX_LEAD_IN_LENGTH: usize = 10;
const MAX_HEADING_LENGTH: usize = 3;
const MAX_ABBREVIATION_LENGTH: usize = 4;
/// Each word is looked for in the other text, so only this many are.
const MAX_LEVELLED: usize = 400;

/// `own`, in the words of `other` wherever both have the same word in another form.
pub fn with_shared_spellings(own: &Wording, other: &Wording) -> Wording {
    let lacking: Vec<&Word> = other
        .words()
        .iter()
        .take(MAX_LEVELLED)
        .filter(|word| !own.has(&word.key))
        .collect();
    let (mut words, mut at) = (Vec::with_capacity(own.words().len()), 0);
    while let Some(word) = own.words().get(at) {
        let rest = &own.words()[at..];
        let like = |class, key: &str| Word {
            span: word.span.clone(),
            key: key.to_owned(),
            class,
        };
        let is_own = at < MAX_LEVELLED && word.is_meaningful() && !other.has(&word.key);
        let spelt_out = || {
            lacking
                .iter()
                .find_map(|short| Some((spells_out(own, rest, other.spelling(short))?, short)))
        };
        at += 1;
        if let Some((len, short)) = is_own.then(spelt_out).flatten() {
            words.push(Word {
                span: word.span.start..rest[len - 1].span.end,
                ..(*short).clone()
            });
            at += len - 1;
        } else if word.is_light() || (is_own && word.key == "only" && other.has("just")) {
            words.push(like(WordClass::Filler, &word.key));
        } else if let Some(base) = is_own
            .then(|| denied_base(own.spelling(word), other))
            .flatten()
        {
            words.extend([like(WordClass::Negation, "not"), like(word.class, &base)]);
        } else if let Some(cousin) = lacking
            .iter()
            .find(|it| is_own && it.key < word.key && are_cousins(it, word))
        {
            words.push(like(word.class, &cousin.key));
        } else {
            words.push(word.clone());
        }
    }
    own.with_words(words)
}

/// How many of `words` the abbreviation `short` stands for: "PRs" for "pull requests", "ADO" for "Azure DevOps".
fn spells_out(wording: &Wording, words: &[Word], short: &str) -> Option<usize> {
    let short = short.trim_end_matches('s');
    if !(2..=MAX_ABBREVIATION_LENGTH).contains(&short.len())
        || !short.bytes().all(|byte| byte.is_ascii_uppercase())
    {
        return None;
    }
    let mut initials = String::new();
    let reaches = |word: &Word| {
        let letters = wording.spelling(word).chars().enumerate();
        initials.extend(
            letters
                .filter(|&(at, c)| at == 0 || c.is_uppercase())
                .map(|(_, c)| c.to_ascii_uppercase()),
        );
        initials == short
    };
    words
        .iter()
        .take(MAX_ABBREVIATION_LENGTH)
        .position(reaches)
        .map(|last| last + 1)
}

/// The key of "confirmed", if `written` is "unconfirmed" and `other` has that word.
fn denied_base(written: &str, other: &Wording) -> Option<String> {
    let lower = written.to_lowercase();
    let bases = NEGATIVE_PREFIXES
        .iter()
        .filter_map(|prefix| lower.strip_prefix(prefix))
        .filter(|base| base.len() > 2);
    let keys = bases.filter_map(|base| Some(Wording::of(base).meaningful().next()?.key.clone()));
    keys.into_iter().find(|key| other.has(key))
}

/// Whether one is derived from the other in a way that the stemmer misses: "decide" and "decision".
fn are_cousins(a: &Word, b: &Word) -> bool {
    let common = a
        .key
        .bytes()
        .zip(b.key.bytes())
        .take_while(|(a, b)| a == b)
        .count();
    let (shorter, longer) = (a.key.len().min(b.key.len()), a.key.len().max(b.key.len()));
    [a.class, b.class] == [WordClass::Content; 2]
        && common >= 4
        && shorter - common <= 1
        && longer - common <= 3
}

/// Whether `word` is one that an article could stand for: "one fix", "each step", "instead".
pub fn is_determiner(wording: &Wording, word: &Word) -> bool {
    lists(
        "one single all each every instead",
        &wording.spelling(word).to_lowercase(),
    )
}

/// How many sentences and independent clauses there are.
pub fn parts(wording: &Wording) -> usize {
    (1..wording.words().len())
        .filter(|&at| is_stop(wording.gap_before(at)))
        .count()
        + 1
}

pub fn is_stop(gap: &str) -> bool {
    gap.contains(['—', '。'])
        || gap.contains(" - ")
        || (gap.contains(['.', ';', ':', '!', '?', '–'])
            && gap.contains(' ')
            && !gap.ends_with('.'))
}

/// `own` without a label or an opening that `other` lacks: "Scope:", "Note that", "This skill helps you".
pub fn without_lead_in(own: &Wording, other: &Wording) -> Option<Wording> {
    let words = own.words();
    let opening = other.meaningful().next()?;
    let subject = other
        .words()
        .iter()
        .find(|word| word.is_open_class())
        .map(|word| &word.key);
    // What the other text starts with as well is no label, unless it comes again after it.
    let is_own = |len: &usize| {
        let has_opening = |words: &[Word]| words.iter().any(|word| Some(&word.key) == subject);
        !has_opening(&words[..*len]) || (has_opening(&words[*len..]) && parts(own) > parts(other))
    };
    // "Finds bugs: …" and "Fixes bugs: …" are one clause with a word replaced, not two labels.
    let is_echoed = |len: &usize| {
        let theirs = &other.words()[..label_len(other).unwrap_or_default()];
        let is_theirs =
            |word: &Word| word.is_open_class() && theirs.iter().any(|it| it.key == word.key);
        parts(own) == parts(other) && words[..*len].iter().any(is_theirs)
    };
    let label = label_len(own).filter(|len| is_own(len) && !is_echoed(len));
    let len = label.or_else(|| {
        let start = index_of(
            own,
            own.meaningful()
                .take(MAX_LEAD_IN_LENGTH)
                .find(|word| word.key == opening.key)?,
        );
        // The other text may have its first word a second time: "Deletes what is safe to delete".
        let before = words[..start].iter().rfind(|word| word.is_meaningful())?;
        let mut neighbours = other.meaningful().zip(other.meaningful().skip(1));
        let is_shared =
            neighbours.any(|(first, second)| first.key == before.key && second.key == opening.key);
        (introduces(own, start) && !is_shared).then_some(start)
    })?;
    Some(own.with_words(words[len..].to_vec()))
}

/// How many words stand before an early colon or dash.
fn label_len(wording: &Wording) -> Option<usize> {
    let words = wording.words();
    (1..words.len().min(MAX_LEAD_IN_LENGTH)).find(|&len| {
        let gap = wording.gap_before(len);
        let is_heading = len <= MAX_HEADING_LENGTH
            && !words[..len]
                .iter()
                .any(|word| word.class == WordClass::Negation);
        // A short phrase that ends in a full stop is how a bold label reads once it is rendered.
        is_stop(gap) && !gap.contains(';') && (!gap.contains('.') || is_heading)
    })
}

/// Whether the first `len` words only lead up to the rest. "On Windows," and "Deletes and" say something themselves.
fn introduces(wording: &Wording, len: usize) -> bool {
    let lead = &wording.words()[..len];
    let Some(last) = lead.iter().rposition(Word::is_open_class) else {
        return false;
    };
    if lead.iter().any(|word| {
        !matches!(
            word.class,
            WordClass::Content | WordClass::Filler | WordClass::Modal | WordClass::Name
        )
    }) {
        return false;
    }
    let has_after = |keys: &str| lead[last + 1..].iter().any(|word| lists(keys, &word.key));
    if (last + 1..=len).any(|at| wording.gap_before(at).contains(',')) {
        let is_condition = lists("on in for with if when where", &lead[0].key);
        let is_bare = lead.iter().filter(|word| word.is_meaningful()).count() == 1
            && lead[last].class != WordClass::Name;
        // Without an article or a plural, "in practice" and "for now" name no case.
        let is_idiom = is_bare && last == 1 && !wording.spelling(&lead[last]).ends_with('s');
        return !(has_after("and or")
            || is_condition
            || (last == 0 && wording.spelling(&lead[0]).ends_with('s')))
            || is_idiom;
    }
    let is_subject = lists("this the", &lead[0].key)
        && last + 1 == len
        && lists("tool prompt command assist agent workflow", &lead[last].key);
    is_subject || (has_after("that which to you skill") && !has_after("and or"))
}
