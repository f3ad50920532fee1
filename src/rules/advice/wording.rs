//! What can be judged of a description or a trigger phrase from its words.

use std::sync::LazyLock;

use crate::text::{PhraseSet, Term, Terms, lists, sentences, words};

/// Words that fit any skill.
static FILLER: LazyLock<Terms> = LazyLock::new(|| {
    Terms::of(
        "use user ask need want skill prompt agent assistant assist help helper helpful tool utility thing stuff \
         something anything everything various general generic misc miscellaneous task work handle provide good \
         great nice simple useful now go ok yes hi hello start begin continue todo tbd",
    )
});

/// Words that say something in a phrase, but alone could open any request.
static BROAD: LazyLock<Terms> = LazyLock::new(|| {
    Terms::of(
        "add analyse analyze build change check clean code create data debug do docs document edit error explain file \
         find fix generate improve issue list make new open optimise optimize plan problem review run search show \
         summarise summarize summary test update write",
    )
});

#[rustfmt::skip]
const OCCASIONS: &[&str] = &[
    "when", "whenever", "anytime", "any time", "every time", "each time", "if you", "if the", "if a", "if an", "if user",
    "if users", "if someone", "if asked", "in case", "trigger", "triggers", "triggered", "triggering", "use for",
    "use to", "use it", "use this", "use on", "use in", "use at", "use as", "use with", "use if", "use only",
    "use across", "use proactively", "use while", "use once", "used for", "used to", "useful for", "useful to",
    "useful in", "ideal for", "best for", "good for", "great for", "perfect for", "suited", "suitable for", "meant for",
    "intended for", "designed for", "reach for", "invoke", "invoked", "activate", "activates", "applies to",
    "apply to", "asks", "asked", "asking", "user says", "user wants", "user needs", "user mentions", "request to",
    "requests to", "requests like", "requests for", "requests such", "for requests", "for questions", "for anyone",
    "for people", "for users who", "for cases", "for situations", "keywords", "before", "after", "during", "prior to",
    "as soon as", "at the start", "at the end",
];

/// Small words that English has and its neighbours lack, and the reverse.
const ENGLISH: &str = "the and of for with from into that this your its by to using across between \
    through without within against about their them which each every";
const FOREIGN: &str = "el los las una del que para por con cuando y de la le les des du et pour avec une dans quand \
    der das und für mit wenn ein eine von zu il di che della um uma não ao em het een voor van och för att yang dan \
    untuk ve bir için và của się na";

/// The terms that say something about a subject.
pub fn specific(terms: &Terms) -> impl Iterator<Item = &Term> {
    terms.without(&FILLER)
}

/// Whether a phrase with these terms could be said to any skill: "help", "fix it", "do the thing".
pub fn is_generic(terms: &Terms) -> bool {
    let mut specific = specific(terms);
    specific
        .next()
        .is_none_or(|term| BROAD.contains(&term.stem))
        && specific.next().is_none()
}

/// A short form counts as its word: `repo` for `repository`.
pub fn have_a_word_in_common(phrase: &Terms, description: &Terms) -> bool {
    const MAX_COMPARED: usize = 200;
    let shortens =
        |short: &Term, long: &Term| short.stem.len() >= 4 && long.word.starts_with(&short.stem);
    phrase.shared(description).next().is_some()
        || phrase.iter().take(MAX_COMPARED).any(|own| {
            description
                .iter()
                .take(MAX_COMPARED)
                .any(|other| shortens(own, other) || shortens(other, own))
        })
}

/// Whether an English description gives no occasion for using the skill. Other languages are not judged.
pub fn never_says_when(description: &str) -> bool {
    static CUES: LazyLock<PhraseSet<()>> =
        LazyLock::new(|| PhraseSet::new(OCCASIONS.iter().map(|&cue| (cue, ()))));
    let opens_with_occasion = |sentence: &str| {
        words(sentence)
            .next()
            .is_some_and(|first| lists("for if once while use say", &first.to_ascii_lowercase()))
    };
    CUES.find(description).next().is_none()
        && !sentences(description).any(opens_with_occasion)
        && is_english(description)
}

/// Whether more than ten of the first thousand letters of `text` are outside ASCII.
pub fn has_foreign_letters(text: &str) -> bool {
    const MAX_LETTERS_READ: usize = 1_000;
    if text.is_ascii() {
        return false;
    }
    let letters = text
        .chars()
        .filter(|c| c.is_alphabetic())
        .take(MAX_LETTERS_READ);
    letters.filter(|c| !c.is_ascii()).count() * 100 > MAX_LETTERS_READ
}

fn is_english(text: &str) -> bool {
    let lowercase = text.to_ascii_lowercase();
    let count = |list: &str| words(&lowercase).filter(|word| lists(list, word)).count();
    let accented = text
        .chars()
        .filter(|c| c.is_alphabetic() && !c.is_ascii())
        .count();
    let (english, foreign) = (count(ENGLISH), count(FOREIGN));
    if english > 0 {
        return english > foreign && accented * 20 < text.len();
    }
    // Without small words there is little to go by, but "Summarises a diff" should still count.
    let has_english_word = || {
        count("a an in on or") > 0
            || has_english_ending(text)
            || Terms::of(text).shared(&BROAD).next().is_some()
    };
    foreign == 0 && accented == 0 && has_english_word()
}

/// An opening verb such as "Formats", or a word such as "queries" or "consistently".
fn has_english_ending(text: &str) -> bool {
    let ends = |word: &str, endings: &str| {
        endings
            .split(' ')
            .any(|ending| word.len() > 4 && word.ends_with(ending))
    };
    words(text)
        .next()
        .is_some_and(|first| ends(first, "s") && !ends(first, "as is os us"))
        || words(text).any(|word| ends(word, "ly ies ness"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_occasion_counts_in_any_wording_and_other_languages_pass() {
        let quiet = [
            "Drafts notes. Use when a release is due.",
            "Drafts notes. For teams that ship weekly.",
            "Reach for this if the build is red.",
            "Drafts the notes. Triggers: release, changelog.",
            "Run it before you open a pull request.",
            "Genera las notas de la versión a partir de los commits.",
            "Erstellt Release Notes aus der Historie.",
            "Luo julkaisutiedot muutoshistoriasta.",
            "根据提交历史生成 release notes for the team",
        ];
        assert_eq!(quiet.into_iter().find(|text| never_says_when(text)), None);
        let terse = [
            "Formats SQL queries consistently across dialects.",
            "Lints Dockerfiles.",
            "Tidy SQL queries.",
        ];
        assert_eq!(terse.into_iter().find(|text| !never_says_when(text)), None);
        assert!(
            never_says_when("Drafts release notes from the commit history.")
                && never_says_when("Summarises a diff.")
        );
    }
}
