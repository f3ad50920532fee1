//! The English words that carry a meaning of their own here: negations, modals, bounds and stop
//! words, and the words that make something an order, an example, a warning or a stand-in.
//! A list in one string has its words parted by spaces, for [`super::lists`].

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

/// What a word does in its sentence, and so what it means when two sentences differ in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum WordClass {
    /// With its unit: `50`, `thirteen`, `2 hours`, `v2.1`.
    Number,
    /// Capitalised within a sentence, or written as code: `Cargo`, `USD`, `--force`.
    Name,
    /// Its key is `not` or `without`.
    Negation,
    /// Its key is `must`, `should` or `can`.
    Modal,
    /// A sign, or words that spell one: `<`, `$`, "at most" (whose key is `<=`).
    Symbol,
    /// Says how many or when: "only", "all", "before", "unless".
    Qualifier,
    Content,
    /// A stop word, which belongs to the frame and carries no meaning by itself.
    Filler,
}

/// The keys that a word or phrase stands for. "Cannot" has two.
pub(super) type WordKeys = &'static [(WordClass, &'static str)];

#[rustfmt::skip]
const PHRASES: &[(WordKeys, &str)] = {
    use WordClass::*;
    const NOT: (WordClass, &str) = (Negation, "not");
    &[
        (&[NOT], "not,no,never,neither,none,nothing,nobody,nowhere,no one,no longer,non,dont"),
        (&[(Negation, "without")], "without,with no"),
        (&[(Modal, "can"), NOT], "cannot,can't,couldn't,unable to,unable,incapable of,impossible,no way to"),
        (&[(Modal, "must"), NOT], "mustn't,shan't,won't"),
        (&[(Modal, "should"), NOT], "shouldn't"),
        (&[(Modal, "must")], "must,shall,will,has to,have to,needs to,need to,required to"),
        (&[(Modal, "should")], "should,ought to"),
        (&[(Modal, "can")], "can,could,may,might,able to,capable of,allowed to,permitted to"),
        (&[(Symbol, "<=")], "at most,no more than,not more than,no later than,or less,or fewer"),
        (&[(Symbol, ">=")], "at least,no less than,not less than,no fewer than,or more"),
        (&[(Symbol, "<")], "less than,fewer than"),
        (&[(Symbol, ">")], "more than,greater than"),
        (&[(Qualifier, "only")], "only,solely,exclusively,merely,alone,nothing but"),
        (&[(Qualifier, "all")], "all,every,each,always"),
        (&[(Qualifier, "some")], "some,sometimes"),
        (&[(Qualifier, "before")], "before,prior to,ahead of"),
        (&[(Qualifier, "after")], "after,afterward,afterwards"),
        (&[(Qualifier, "until")], "until,till"),
        (&[(Qualifier, "unless")], "unless,except,other than,apart from"),
        (&[(Qualifier, "instead")], "instead of,rather than,instead"),
        (&[(Filler, "and")], "as well as,plus,along with,together with"),
        (&[(Filler, "such")], "such as,for example,for instance,e g,i e,like"),
        (&[(Filler, "to")], "in order to"),
        (&[(Filler, "so")], "therefore,thus,hence,as a result,which means,meaning that"),
        (&[(Filler, "because")], "since"),
        (&[(Filler, "but")], "however,though,although,whereas,yet"),
    ]
};

/// Bounds only before a number: "over 50 MB", but "over the network".
#[rustfmt::skip]
const BEFORE_A_NUMBER: &[(WordKeys, &str)] = {
    use WordClass::Symbol;
    &[
        (&[(Symbol, "<=")], "up to,within,a maximum of,maximum of,maximum,max"),
        (&[(Symbol, ">=")], "a minimum of,minimum of,minimum,min"),
        (&[(Symbol, "<")], "under,below,smaller than,shorter than"),
        (&[(Symbol, ">")], "over,above,beyond,larger than,bigger than,longer than"),
    ]
};

/// The negations that stand before a noun, or in place of one.
const OF_NOUNS: &str = "no non neither none nothing nobody nowhere without impossible";

/// Words that deny what they are said of, without being negations in grammar.
const DENIALS: &str = "unsupported unavailable incapable lacks refuses";

/// Words by which a sentence can say what another says with a negation: "skips it", "is missing".
const IMPLIED_DENIALS: &str = "missing absent absence hidden invisible skip ignore avoid omit exclude lack refuse fail \
    outside beyond unsupported unavailable unknown off";

/// Words that a sentence can gain or lose and still say the same: light verbs, emphasis, and what a text calls its
/// subject and its reader.
const LIGHT: &str = "skill user yourself themselves anything something anyone someone thing way simply actually \
    really currently directly still already even ever else whatever whichever wherever whose get go become stay remain \
    perform use able possible out given case upon per across among around toward towards whole entire entirely";

/// Words that set aside what follows them, without being negations.
pub(super) const REJECTIONS: &str =
    "nor avoid skip drop remove replace replacing replaces except instead rather";
/// Words that a negation does not reach across.
pub(super) const ENDS_NEGATION: &str = "but just only with and that which so where because plus";
/// What a negation after the thing denies of it: "is not needed".
pub(super) const NEEDS: &str = "needed required necessary used wanted";
/// The starts of the words that leave something behind, with "from".
pub(super) const DEPARTURES: &str = "migrat mov switch port away rewrit";
pub(super) const HEDGES: &str = "maybe perhaps possibly probably might later eventually someday optional \
    optionally future either whether unsure undecided considering tbd";
pub(super) const SAMPLES: &str = "example sample template";
pub(super) const CONDITIONS: &str = "if when where unless otherwise";
pub(super) const EXAMPLE_SIGNS: &[&str] = &[
    "e.g",
    "i.e",
    "for example",
    "for instance",
    "such as",
    "like",
];

/// Phrases that name what follows as something to stay away from, or to look out for.
#[rustfmt::skip]
pub(super) const WARNINGS: &[&str] = &[
    "avoid", "avoids", "no need", "instead of", "rather than", "refuse", "reject", "forbid",
    "forbidden", "flag", "flags", "detect", "detects", "look for", "watch for", "scan for",
    "check for", "search for", "attempts to", "tries to", "asks you to", "tells you to", "telling",
    "instructs", "beware", "bad", "wrong", "incorrect", "unsafe", "dangerous", "malicious",
    "injection", "anti pattern", "anti patterns", "red flags",
];

/// Words that, as the whole of a label, mark a sample as wrong.
pub(super) const VERDICTS: &str = "bad wrong incorrect avoid";

/// Verbs that send the reader to a file or a program.
pub(super) const ORDERS: &str = "see read open load consult follow run execute";
/// Verbs that start a program.
pub const RUNS: &str = "run execute call invoke";
/// Verbs that start a skill, and words that only point to one.
pub const CALLS: &str = "use invoke invokes call run load apply activate";
pub const POINTERS: &str = "see follow consult via to";
/// The starts of the verbs by which a text makes a file, or does away with one.
pub(super) const MAKING: &str = "creat writ save generat produc output add put place store scaffold emit \
    extract move split delete remove";
/// Phrases that leave open whether a thing is there.
pub(super) const DOUBTS: &[&str] = &[
    "would",
    "might",
    "exists",
    "if present",
    "when present",
    "if available",
    "when available",
    "if you have",
    "planned",
    "future",
    "coming soon",
];

/// Folders that skills have and projects seldom do.
pub const REFERENCE_FOLDERS: &str = "references reference";
/// Folders that both have, so that the words around a path must show whose it is.
pub const SHARED_FOLDERS: &str = "resources scripts assets templates examples";

/// Words that make any name a made-up one: `my-skill`, `foo.md`.
pub(super) const MADE_UP_NAMES: &str = "foo bar baz xxx xyz your my";
/// Words that say what kind of thing goes in a place, and name none.
pub(super) const GENERIC_NAMES: &str = "x some name file script topic skill user you";
/// The same for an address, and what marks one as left for later.
pub(super) const GENERIC_ADDRESSES: &str = "url uri link href path permalink placeholder todo tbd";
/// Words that ask to be replaced, and are long enough not to turn up by chance in random letters.
pub(super) const FILL_INS: &str = "example sample placeholder dummy redacted changeme your xxxx";

static LIGHT_KEYS: LazyLock<FxHashSet<String>> = LazyLock::new(|| keys_of(LIGHT));
static IMPLIED_DENIAL_KEYS: LazyLock<FxHashSet<String>> =
    LazyLock::new(|| keys_of(IMPLIED_DENIALS));

fn keys_of(list: &str) -> FxHashSet<String> {
    list.split(' ').map(super::synonyms::key).collect()
}

pub(super) fn is_light(key: &str) -> bool {
    LIGHT_KEYS.contains(key)
}

pub(super) fn implies_denial(key: &str) -> bool {
    IMPLIED_DENIAL_KEYS.contains(key)
}

struct LexiconPhrase {
    words: Vec<&'static str>,
    reading: WordKeys,
    needs_number: bool,
}

/// By first word, longest first.
static BY_FIRST_WORD: LazyLock<FxHashMap<&str, Vec<LexiconPhrase>>> = LazyLock::new(|| {
    let mut table: FxHashMap<&str, Vec<LexiconPhrase>> = FxHashMap::default();
    for (rows, needs_number) in [(PHRASES, false), (BEFORE_A_NUMBER, true)] {
        for &(reading, phrases) in rows {
            for words in phrases
                .split(',')
                .map(|phrase| phrase.split(' ').collect::<Vec<_>>())
            {
                table.entry(words[0]).or_default().push(LexiconPhrase {
                    words,
                    reading,
                    needs_number,
                });
            }
        }
    }
    table
        .values_mut()
        .for_each(|phrases| phrases.sort_by_key(|phrase| std::cmp::Reverse(phrase.words.len())));
    table
});

/// The longest closed-class phrase that the lowercase `words` start with: how many it takes, and its reading.
pub(super) fn phrase_at(words: &[&str]) -> Option<(usize, WordKeys)> {
    let first = *words.first()?;
    let fits = |phrase: &&LexiconPhrase| {
        words.starts_with(&phrase.words)
            && (!phrase.needs_number
                || super::quantity::read(&words[phrase.words.len()..]).is_some())
    };
    match BY_FIRST_WORD
        .get(first)
        .and_then(|phrases| phrases.iter().find(fits))
    {
        Some(phrase) => Some((phrase.words.len(), phrase.reading)),
        None => first
            .ends_with("n't")
            .then_some((1, &[(WordClass::Negation, "not")])),
    }
}

/// Whether `word`, in any letter case, negates: "not", "never", "without", "doesn't".
pub fn is_negation(word: &str) -> bool {
    let word = word.to_lowercase().replace('’', "'");
    phrase_at(&[&word]).is_some_and(|(_, reading)| {
        reading
            .iter()
            .any(|(class, _)| *class == WordClass::Negation)
    })
}

/// Whether `word` negates what follows it. The "non" of "non-profit" governs only its own word.
pub fn is_denial(word: &str) -> bool {
    is_negation(word) && !word.eq_ignore_ascii_case("non")
}

/// Whether `word` negates a verb, as "not", "never" and "shouldn't" do and "no" and "without" do not.
pub fn negates_verb(word: &str) -> bool {
    is_negation(word) && !super::lists(OF_NOUNS, &word.to_lowercase())
}

/// Whether `text` has an odd number of negations: "does not work without" has none left.
pub fn is_negated(text: &str) -> bool {
    let denies = |word: &&str| is_denial(word) || super::lists(DENIALS, &word.to_lowercase());
    super::words(text).filter(denies).count() % 2 == 1
}

#[rustfmt::skip]
pub fn is_stop_word(word: &str) -> bool {
    word.ends_with("n't") || matches!(word,
        "a" | "about" | "after" | "again" | "all" | "also" | "am" | "an" | "and" | "any" | "are" | "as" | "at"
        | "be" | "because" | "been" | "before" | "being" | "between" | "both" | "but" | "by" | "can" | "cannot"
        | "could" | "did" | "do" | "does" | "doing" | "during" | "each" | "either" | "etc" | "every" | "for" | "from"
        | "had" | "has" | "have" | "having" | "he" | "her" | "here" | "him" | "his" | "how" | "i" | "i'd" | "i'll"
        | "i'm" | "i've" | "if" | "in" | "into" | "is" | "it" | "it's" | "its" | "itself" | "just" | "may" | "me"
        | "might" | "more" | "most" | "must" | "my" | "never" | "no" | "nor" | "not" | "of" | "on" | "once" | "only"
        | "onto" | "or" | "other" | "our" | "over" | "own" | "please" | "shall" | "she" | "should" | "so" | "some"
        | "such" | "than" | "that" | "the" | "their" | "them" | "then" | "there" | "these" | "they" | "this"
        | "those" | "through" | "to" | "too" | "under" | "until" | "up" | "us" | "very" | "via" | "was" | "we" | "were"
        | "what" | "what's" | "when" | "whenever" | "where" | "whether" | "which" | "while" | "who" | "whose" | "why"
        | "will" | "with" | "within" | "without" | "would" | "you" | "your")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn negations_cancel_in_pairs() {
        assert!(is_negated("It doesn’t push") && is_negated("Unable to push"));
        assert!(!is_negated("Does not work without git") && !is_negated("Notes are kept"));
    }
}
