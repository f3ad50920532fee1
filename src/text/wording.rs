//! A sentence as words that can be compared: each with its place, its class, and a key that its variants share.

use std::ops::Range;

use super::{WordClass, is_stop_word, is_unspaced, lexicon, quantity, synonyms, words};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    /// In the text that was read. It may cover a phrase ("at most", "2 hours"), and "cannot" is two words in one span.
    pub span: Range<usize>,
    /// Equal for inflections, contractions, spellings and synonyms.
    pub key: String,
    pub class: WordClass,
}

impl Word {
    pub fn is_meaningful(&self) -> bool {
        self.class != WordClass::Filler
    }

    /// Whether it names a thing or an action.
    pub fn is_open_class(&self) -> bool {
        matches!(
            self.class,
            WordClass::Content | WordClass::Name | WordClass::Number
        )
    }

    /// Whether it is a content word that says next to nothing: "actually", "remains".
    pub fn is_light(&self) -> bool {
        self.class == WordClass::Content && lexicon::is_light(&self.key)
    }

    /// Whether it can do a negation's work: "skips", "missing".
    pub fn implies_denial(&self) -> bool {
        self.class == WordClass::Content && lexicon::implies_denial(&self.key)
    }
}

/// A text prepared for any number of comparisons. Punctuation and Markdown's markup leave no trace in it.
#[derive(Clone, Debug, Default)]
pub struct Wording {
    text: String,
    words: Vec<Word>,
}

impl Wording {
    pub fn of(text: &str) -> Self {
        let pieces = pieces(text);
        let lower: Vec<String> = pieces
            .iter()
            .map(|piece| text[piece.span.clone()].to_lowercase().replace('’', "'"))
            .collect();
        let lower: Vec<&str> = lower.iter().map(String::as_str).collect();

        let mut words = Vec::with_capacity(pieces.len());
        let mut at = 0;
        while let Some(piece) = pieces.get(at) {
            // No phrase or number runs across a comma or a full stop.
            let joined = pieces[at + 1..]
                .iter()
                .take(MAX_PHRASE_LENGTH)
                .take_while(|next| !next.follows_pause)
                .count();
            let ahead = &lower[at..=at + joined];
            let mut push = |taken: usize, class, key: String| {
                words.push(Word {
                    span: piece.span.start..pieces[at + taken - 1].span.end,
                    key,
                    class,
                });
                taken
            };
            at += if let Some(sign) = piece.sign {
                push(
                    1,
                    if sign == "and" {
                        WordClass::Filler
                    } else {
                        WordClass::Symbol
                    },
                    sign.to_owned(),
                )
            } else if let Some((taken, reading)) =
                lexicon::phrase_at(ahead).filter(|_| !piece.is_identifier)
            {
                reading
                    .iter()
                    .map(|&(class, key)| push(taken, class, key.to_owned()))
                    .last()
                    .unwrap_or(taken)
            } else if let Some((taken, key)) = quantity::read(ahead) {
                push(taken, WordClass::Number, key)
            } else {
                let (class, key) = open_class(piece, &text[piece.span.clone()], lower[at]);
                push(1, class, key)
            };
        }
        Self {
            text: text.to_owned(),
            words,
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Every word in order, fillers too.
    pub fn words(&self) -> &[Word] {
        &self.words
    }

    pub fn meaningful(&self) -> impl Iterator<Item = &Word> {
        self.words.iter().filter(|word| word.is_meaningful())
    }

    /// One of these words as its author wrote it.
    pub fn spelling(&self, word: &Word) -> &str {
        &self.text[word.span.clone()]
    }

    /// The same text, read as other words.
    pub fn with_words(&self, words: Vec<Word>) -> Self {
        Self {
            text: self.text.clone(),
            words,
        }
    }

    /// The spaces and punctuation in front of the word at `index`.
    pub fn gap_before(&self, index: usize) -> &str {
        let start = index
            .checked_sub(1)
            .and_then(|before| self.words.get(before))
            .map_or(0, |word| word.span.end);
        let end = self
            .words
            .get(index)
            .map_or(self.text.len(), |word| word.span.start);
        self.text.get(start..end).unwrap_or_default()
    }

    pub fn has(&self, key: &str) -> bool {
        self.words.iter().any(|word| word.key == key)
    }
}

/// In pieces: "two hundred and fifty thousand bytes", after "no more than".
const MAX_PHRASE_LENGTH: usize = 9;

/// Longest first, each with its key.
#[rustfmt::skip]
const SIGNS: [(&str, &str); 24] = [
    ("<=", "<="), (">=", ">="), ("!=", "!="), ("<>", "!="), ("==", "="), ("->", "→"), ("=>", "→"), ("≤", "<="),
    ("≥", ">="), ("≠", "!="), ("→", "→"), ("<", "<"), (">", ">"), ("=", "="), ("+", "+"), ("±", "±"), ("×", "×"),
    ("%", "%"), ("$", "$"), ("€", "€"), ("£", "£"), ("¥", "¥"), ("₹", "₹"), ("&", "and"),
];

/// A run of letters, a number or a sign.
#[derive(Default)]
struct TextPiece {
    span: Range<usize>,
    sign: Option<&'static str>,
    follows_pause: bool,
    starts_sentence: bool,
    is_in_backticks: bool,
    /// Part of a flag, a file name or an identifier, where "no" and "all" are only names.
    is_identifier: bool,
}

fn pieces(text: &str) -> Vec<TextPiece> {
    let mut pieces: Vec<TextPiece> = Vec::new();
    let mut next = TextPiece {
        starts_sentence: true,
        ..TextPiece::default()
    };
    let (mut at, mut chunk_end, mut is_identifier) = (0, 0, false);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        if at >= chunk_end && !first.is_whitespace() {
            chunk_end = at + rest.find(char::is_whitespace).unwrap_or(rest.len());
            is_identifier = looks_like_identifier(&text[at..chunk_end]);
        }
        let sign = SIGNS
            .iter()
            .find(|(sign, _)| !first.is_alphanumeric() && rest.starts_with(sign));
        let starts_chunk = !text[..at].ends_with(|c: char| !c.is_whitespace() && c != '(');
        let len = match (markup_len(rest), sign) {
            (Some(len), _) => {
                at += len;
                continue;
            }
            (None, Some((sign, _))) => sign.len(),
            _ if is_unspaced(first) => first.len_utf8(),
            _ if first.is_ascii_digit() => number_len(rest),
            _ if first == '-' && starts_chunk && number_len(&rest[1..]) > 0 => {
                1 + number_len(&rest[1..])
            }
            // The `v` of a version is not part of what it says.
            _ if first == 'v' && number_len(&rest[1..]) > 0 => 0,
            _ if first.is_alphanumeric() => word_len(rest),
            _ => 0,
        };
        if len == 0 {
            let ends_chunk = !rest[first.len_utf8()..].starts_with(char::is_alphanumeric);
            next.is_in_backticks ^= first == '`';
            next.starts_sentence |= ends_chunk && ".!?:|—".contains(first);
            next.follows_pause |= ends_chunk && ".!?:|—,;)".contains(first);
            at += first.len_utf8();
            continue;
        }
        let following = TextPiece {
            is_in_backticks: next.is_in_backticks,
            ..TextPiece::default()
        };
        let piece = std::mem::replace(&mut next, following);
        pieces.push(TextPiece {
            span: at..at + len,
            sign: sign.map(|&(_, key)| key),
            is_identifier,
            ..piece
        });
        at += len;
    }
    pieces
}

fn looks_like_identifier(chunk: &str) -> bool {
    let chunk = chunk.split("](").next().unwrap_or(chunk);
    let core = chunk.trim_start_matches(|c: char| !c.is_alphanumeric() && !"-./".contains(c));
    let core = core.trim_end_matches(|c: char| !c.is_alphanumeric());
    let has_extension = core
        .rsplit_once('.')
        .is_some_and(|(_, end)| end.len() > 1 && end.starts_with(char::is_lowercase));
    core.starts_with("--") || core.starts_with('/') || core.contains('_') || has_extension
}

/// The length of the link target or HTML tag that `text` starts with.
fn markup_len(text: &str) -> Option<usize> {
    const MAX_TARGET_LENGTH: usize = 400;
    const TAGS: &str = "b i em strong code kbd br sub sup u";
    if text.starts_with("](") {
        return text
            .bytes()
            .take(MAX_TARGET_LENGTH)
            .position(|byte| byte == b')')
            .map(|end| end + 1);
    }
    let inner = text.strip_prefix('<')?;
    let end = inner
        .bytes()
        .take("/strong>".len())
        .position(|byte| byte == b'>')?;
    super::lists(TAGS, inner[..end].trim_matches(['/', ' '])).then_some(end + 2)
}

fn number_len(text: &str) -> usize {
    let bytes = text.as_bytes();
    let digits = |from: usize| {
        bytes[from..]
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count()
    };
    let mut len = digits(0);
    while len > 0 {
        match bytes.get(len) {
            Some(b'.') if digits(len + 1) > 0 => len += 1 + digits(len + 1),
            Some(b',') if digits(len + 1) == 3 => len += 4,
            _ => break,
        }
    }
    len
}

fn word_len(text: &str) -> usize {
    let spaced = text.find(|c: char| is_unspaced(c) || !(c.is_alphanumeric() || "'’".contains(c)));
    let len = words(&text[..spaced.unwrap_or(text.len())])
        .next()
        .map_or(0, str::len);
    // C, C++ and C# are three languages.
    len + ["++", "#"]
        .iter()
        .find(|mark| len == 1 && text[len..].starts_with(**mark))
        .map_or(0, |mark| mark.len())
}

fn open_class(piece: &TextPiece, written: &str, lower: &str) -> (WordClass, String) {
    let contracted = ["'s", "'re", "'ve", "'ll", "'d", "'m"]
        .iter()
        .find_map(|ending| lower.strip_suffix(ending));
    let lower = contracted.unwrap_or(lower);
    let is_capitalised = written.starts_with(char::is_uppercase) && !piece.starts_sentence;
    // "Plan A" and "the US" are names; "I" and the "Then" of a scenario are not.
    let is_initials = is_capitalised && matches!(written, "A" | "US" | "IT");
    if is_stop_word(lower) && !is_initials && !piece.is_identifier {
        return (
            WordClass::Filler,
            if lower == "an" { "a" } else { lower }.to_owned(),
        );
    }
    let is_name = is_capitalised
        || piece.is_in_backticks
        || piece.is_identifier
        || written
            .chars()
            .skip(1)
            .any(|c| c.is_uppercase() || c.is_ascii_digit() || "+#".contains(c));
    // "PRs" is too short for the stemmer, and "HTTPS" is no plural.
    let key = match written.strip_suffix('s') {
        Some(initials)
            if initials.len() > 1 && initials.bytes().all(|byte| byte.is_ascii_uppercase()) =>
        {
            synonyms::key(&lower[..initials.len().min(lower.len())])
        }
        _ => synonyms::key(lower),
    };
    (
        if is_name {
            WordClass::Name
        } else {
            WordClass::Content
        },
        key,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(text: &str) -> String {
        Wording::of(text)
            .meaningful()
            .map(|word| word.key.as_str())
            .collect::<Vec<_>>()
            .join("|")
    }

    #[test]
    fn spellings_of_one_thing_have_one_key() {
        for (a, b) in [
            (
                "It can’t **run** the [tests](a/b.md).",
                "cannot execute <b>tests</b>",
            ),
            ("1,000 files in 60 minutes", "one thousand files in an hour"),
            ("at most 250 MB", "up to two hundred and fifty MiB"),
            ("T <= 5%", "T ≤ 5 percent"),
            (
                "Summarises the behaviour of PRs, v2.1",
                "summarized behavior of a PR 2.1",
            ),
            ("was written", "writes"),
        ] {
            assert_eq!(keys(a), keys(b));
        }
        for (a, b) in [
            ("C#", "C++"),
            ("3.10", "3.1"),
            ("-5", "5"),
            ("5 MB", "5 GB"),
            ("over 5", "under 5"),
        ] {
            assert_ne!(keys(a), keys(b));
        }
    }

    #[test]
    fn each_word_has_its_class() {
        use WordClass::*;
        let wording = Wording::of("Users MUST never pass --no-verify to Git if only n < 3");
        let classes: Vec<_> = wording.words().iter().map(|word| word.class).collect();
        let expected = [
            Content, Modal, Negation, Content, Name, Name, Filler, Name, Filler, Qualifier,
            Content, Symbol, Number,
        ];
        assert_eq!(classes, expected);
    }
}
