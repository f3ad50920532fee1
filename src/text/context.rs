//! What a sentence says of some words in it: that they are denied, doubted, an example or an order.

use std::ops::Range;

use super::{
    has_phrase, is_denial, is_negation, is_stop_word,
    lexicon::{
        CALLS, CONDITIONS, DEPARTURES, DOUBTS, ENDS_NEGATION, EXAMPLE_SIGNS, HEDGES, MAKING, NEEDS,
        ORDERS, REJECTIONS, SAMPLES, VERDICTS, WARNINGS,
    },
    lists, negates_verb, plain_words,
    sentences::ends_in_abbreviation,
    word_count, words,
};

/// How far from the words their sentence is read, which keeps the cost of a long text linear.
const MAX_SENTENCE_BYTES: usize = 400;
/// How many words ahead a negation governs, and how many where an "or" carries it on.
const MAX_NEGATED_WORDS: usize = 5;
const MAX_NEGATED_WORDS_OVER_OR: usize = 8;
/// How many words may stand between a verb and its object.
const MAX_WORDS_AFTER_VERB: usize = 5;
/// Room for a verb, or for a short phrase in Chinese or Japanese.
const MAX_OPENING_CHARACTERS: usize = 10;
const CROSSES: [char; 4] = ['❌', '✗', '✘', '🚫'];
const CLAUSE_MARKS: [char; 7] = [',', ':', '(', ')', '—', '–', '|'];

/// The sentence on each side of some words.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    pub before: &'a str,
    pub after: &'a str,
}

impl<'a> Context<'a> {
    /// Around `range` of a text in which the end of a line ends a sentence.
    pub fn at(text: &'a str, range: Range<usize>) -> Self {
        let Self { before, after } = Self::between(&text[..range.start], &text[range.end..]);
        Self {
            before: before.rsplit(['\n', '\r']).next().unwrap_or_default(),
            after: after.split(['\n', '\r']).next().unwrap_or_default(),
        }
    }

    /// From what one paragraph has before the words and after them.
    pub fn between(before: &'a str, after: &'a str) -> Self {
        let before =
            &before[before.ceil_char_boundary(before.len().saturating_sub(MAX_SENTENCE_BYTES))..];
        let after = &after[..after.floor_char_boundary(MAX_SENTENCE_BYTES)];
        let start = sentence_ends(before).next_back().map_or(0, |end| end.end);
        let end = sentence_ends(after)
            .next()
            .map_or(after.len(), |end| end.start);
        Self {
            before: &before[start..],
            after: &after[..end],
        }
    }

    /// The lowercase words of the clause that runs up to here, the nearest first.
    pub fn words_before(self) -> Vec<String> {
        let mut found = lowercase_words(self.before.rsplit(CLAUSE_MARKS).next());
        found.reverse();
        found
    }

    /// The lowercase words of the clause that runs on from here.
    pub fn words_after(self) -> Vec<String> {
        lowercase_words(self.after.split(CLAUSE_MARKS).next())
    }

    /// Whether a negation governs the words: "no X", "never run X", "instead of X", "X is not needed".
    pub fn is_denied(self) -> bool {
        self.is_denied_before() || self.is_denied_after() || self.is_in_denied_series()
    }

    /// Whether the words are doubted or put off: "maybe X", "X later".
    pub fn is_hedged(self) -> bool {
        let after = self.words_after();
        let own = after.iter().take_while(|word| !lists(ENDS_NEGATION, word));
        self.words_before()
            .iter()
            .chain(own)
            .any(|word| lists(HEDGES, word))
    }

    /// Whether the words are given as one case of many: "such as X", "Example: X".
    pub fn is_example(self) -> bool {
        let from_label = self.before.trim_start_matches(|c: char| !c.is_alphabetic());
        let label = from_label.split(':').next().unwrap_or_default();
        let is_labelled = lists(
            "example examples good bad",
            &label.trim_end_matches('*').to_lowercase(),
        );
        // "Examples: see X" points at where they are.
        let is_pointed_at = || {
            self.words_before()
                .first()
                .is_some_and(|word| word == "see")
        };
        EXAMPLE_SIGNS
            .iter()
            .any(|sign| has_phrase(self.before, sign))
            || (is_labelled && !is_pointed_at())
    }

    /// Whether the word right before tells the reader to open or run what follows.
    pub fn is_order(self) -> bool {
        let last = words(self.before).last().unwrap_or_default();
        lists(ORDERS, &last.to_lowercase())
    }

    /// Whether the sentence so far has such a word anywhere, as it has for each file of a series.
    pub fn follows_an_order(self) -> bool {
        words(self.before).any(|word| lists(ORDERS, &word.to_lowercase()))
    }

    /// Whether anything in the sentence's form suggests that it sends the reader to the words.
    pub fn may_send_reader(self) -> bool {
        let lead = self.before.trim_matches(|c: char| !c.is_alphanumeric());
        let is_order = |word: &str| lists(ORDERS, &word.to_lowercase());
        let is_used = words(lead).any(|word| lists(CALLS, &word.to_lowercase()));
        // "Score each item", "Fill in".
        let mut opening = words(lead).map(|word| is_stop_word(&word.to_lowercase()));
        let is_imperative = words(lead).all(str::is_ascii)
            && (opening.next(), opening.next()) == (Some(false), Some(true));
        // "The details are in".
        let is_located = words(lead).any(|word| lists("is are", word))
            && words(lead).any(|word| lists("in at", word));
        // In any language, a sentence that gets to them this soon is about them.
        lead.chars().count() <= MAX_OPENING_CHARACTERS
            || words(lead).chain(words(self.after)).any(is_order)
            || is_used
            || is_imperative
            || is_located
    }

    /// Whether the sentence forbids that order outright: "never run X", but not "do not load X unless".
    pub fn is_forbidden(self) -> bool {
        let provisos = ["unless", "until", "without", "before"];
        self.is_denied() && !provisos.iter().any(|proviso| self.has(proviso))
    }

    /// Whether the nearest verb makes the thing, or does away with it: "save the report as X".
    pub fn is_made(self) -> bool {
        let makes = |word: &str| MAKING.split(' ').any(|stem| is_form_of(word, stem));
        // The other paths of a series share its verb.
        let chunks = self.before.rsplit(|c: char| c.is_whitespace() || c == '|');
        let near = chunks
            .filter(|chunk| !chunk.contains('/'))
            .map(|chunk| {
                chunk
                    .trim_matches(|c: char| !c.is_alphanumeric())
                    .to_lowercase()
            })
            .filter(|word| !word.is_empty());
        let mut near = near.take(MAX_WORDS_AFTER_VERB);
        let verb = near.find(|word| makes(word) || lists(ORDERS, word) || lists("use using", word));
        match verb {
            Some(verb) => makes(&verb),
            // Whatever the verb, what goes "into" a file is written there.
            None => super::words(self.before).last() == Some("into") && !self.has("look into"),
        }
    }

    /// Whether the sentence leaves open that the thing is there: "if X exists", "an X would help".
    pub fn is_doubted(self) -> bool {
        DOUBTS.iter().any(|doubt| self.has(doubt))
    }

    pub fn has(self, phrase: &str) -> bool {
        has_phrase(self.before, phrase) || has_phrase(self.after, phrase)
    }

    /// Whether anything in the clause so far forbids the words or names them as a danger. It takes in
    /// more than [`Self::is_denied`], for a rule that must not report what a text warns against.
    pub fn is_warned_against(self) -> bool {
        warns(self.last_clause())
    }

    /// Whether the sentence turns from what not to do to an order: "Do not check it yourself: call X".
    pub fn turns_to_an_order(self) -> bool {
        let opening = plain_words(self.before);
        let mark = if ["instead of ", "rather than "]
            .iter()
            .any(|start| opening.starts_with(start))
        {
            ", "
        } else {
            ": "
        };
        let Some((ruled_out, order)) = self.before.split_once(mark) else {
            return false;
        };
        // After "do not do this:" or "never write:" comes the very thing that is ruled out.
        let announces = word_count(ruled_out) <= 3
            || words(ruled_out)
                .last()
                .is_some_and(|last| lists("this these following like as say says", last));
        let starts_with_ban = mark == ", " || words(&opening).take(2).any(negates_verb);
        let verb = words(order).next().unwrap_or_default();
        starts_with_ban && !announces && lists(CALLS, &verb.to_lowercase()) && !warns(order)
    }

    /// What comes before the words, from the last turn that the sentence takes.
    pub fn last_clause(self) -> &'a str {
        let turns = [", just ", ", but ", ", then "];
        let starts = turns
            .iter()
            .filter_map(|turn| Some(self.before.rfind(turn)? + turn.len()));
        &self.before[starts.max().unwrap_or(0)..]
    }

    fn is_denied_before(self) -> bool {
        let before = self.words_before();
        let reach = if before.iter().any(|word| word == "or") {
            MAX_NEGATED_WORDS_OVER_OR
        } else {
            MAX_NEGATED_WORDS
        };
        let near = before.iter().take(reach);
        let mut governed = near.take_while(|word| !lists(ENDS_NEGATION, word));
        let Some(at) = governed.position(|word| rules_out(word)) else {
            return is_left_behind(&before);
        };
        let next = at.checked_sub(1).map_or("", |next| before[next].as_str());
        match before[at].as_str() {
            // "Nobody gets in without login" asks for it.
            "without" => !before[at + 1..]
                .iter()
                .take_while(|word| *word != "and")
                .any(|word| is_negation(word) && !lists("no without", word)),
            // "Instead use Redis" asks for it, and "instead of Redis" does not.
            "instead" | "rather" => matches!(next, "of" | "than"),
            // "Do not forget to run it" is an order, and a no-frills app is an app.
            _ => !matches!(next, "forget" | "frills" | "nonsense"),
        }
    }

    /// "Login is not needed", "Database: none".
    fn is_denied_after(self) -> bool {
        let rest = plain_words(self.after.split(',').next().unwrap_or_default());
        let rest: Vec<&str> = words(&rest)
            .filter(|word| !lists("is are was were will be has have been", word))
            .take(3)
            .collect();
        match rest[..] {
            ["none" | "no"] | ["unnecessary" | "removed", ..] => true,
            [negation, need, ..] => is_negation(negation) && lists(NEEDS, need),
            _ => false,
        }
    }

    /// "No backend, database or login": one negation covers short items that end with an "or".
    fn is_in_denied_series(self) -> bool {
        let (before, after) = (self.before.to_lowercase(), self.after.to_lowercase());
        let mut items = before.rsplit(',');
        let own = items.next().unwrap_or_default();
        let has_or = words(own)
            .chain(words(&after).take(4))
            .any(|word| word == "or" || word == "nor");
        let head = items.find(|item| words(item).count() > 2 || words(item).any(rules_out));
        let head: Vec<&str> = words(head.unwrap_or_default()).collect();
        has_or
            && words(own).count() <= 3
            && !words(own).any(|word| lists("use using with just but", word))
            && head
                .iter()
                .rev()
                .take(3)
                .any(|word| lists("no without", word))
    }
}

/// Whether a clause, a heading or a label speaks against what follows it.
pub fn warns(clause: &str) -> bool {
    let all = plain_words(clause);
    // "Do not forget to run" is an order.
    let said = all
        .rsplit_once(" forget to ")
        .map_or(all.as_str(), |(_, order)| order);
    // "If it is not installed, run" forbids nothing.
    let is_condition = is_conditional(said);
    let forbids = |word: &str| negates_verb(word) && (!is_condition || word == "never");
    clause.contains(CROSSES)
        || said.split(' ').any(forbids)
        || WARNINGS.iter().any(|warning| has_phrase(said, warning))
}

/// Whether a label says nothing but that what it stands for is wrong: "❌", "Bad", "Don't do this".
pub fn condemns(label: &str) -> bool {
    let said = plain_words(label);
    let verdict = said.trim_end_matches(" do this").trim_start_matches("do ");
    label.contains(CROSSES) || lists(VERDICTS, verdict) || negates_verb(verdict)
}

/// Whether a heading, a label or a file's name says that what it stands for is a sample.
pub fn names_a_sample(title: &str) -> bool {
    words(title).any(|word| lists(SAMPLES, &word.to_lowercase()))
}

pub fn is_conditional(clause: &str) -> bool {
    CONDITIONS.split(' ').any(|word| has_phrase(clause, word))
}

fn is_form_of(word: &str, stem: &str) -> bool {
    word.strip_prefix(stem)
        .is_some_and(|ending| matches!(ending, "" | "e" | "s" | "es" | "d" | "ed" | "ing" | "ten"))
}

fn rules_out(word: &str) -> bool {
    is_denial(word) || lists(REJECTIONS, word)
}

/// "Migrate from X". `before` is nearest first.
fn is_left_behind(before: &[String]) -> bool {
    let departs = |word: &String| DEPARTURES.split(' ').any(|stem| word.starts_with(stem));
    before.first().is_some_and(|word| word == "from") && before.iter().any(departs)
}

/// The marks in `text` that end a sentence.
fn sentence_ends(text: &str) -> impl DoubleEndedIterator<Item = Range<usize>> {
    let marks = text.match_indices(['.', '!', '?', ';', '。', '！', '？', '；']);
    marks.filter_map(|(at, mark)| {
        let end = at + mark.len();
        // A sentence in bold ends inside its emphasis, unlike the pattern `file.*`.
        let rest = text[end..].strip_prefix("**").unwrap_or(&text[end..]);
        let is_end = !mark.is_ascii() || rest.starts_with(char::is_whitespace);
        (is_end && !ends_in_abbreviation(&text[..end])).then_some(at..end)
    })
}

fn lowercase_words(clause: Option<&str>) -> Vec<String> {
    let plain = plain_words(clause.unwrap_or_default());
    plain.split_whitespace().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn around_x(text: &str) -> Context<'_> {
        let at = text.find('X').unwrap();
        Context::at(text, at..at + 1)
    }

    #[test]
    fn a_negation_reaches_only_what_it_governs() {
        for text in [
            "Never run X",
            "Use Y instead of X",
            "X isn’t needed",
            "No Y, Z or X",
        ] {
            assert!(around_x(text).is_denied(), "{text}");
        }
        for text in [
            "Do not forget to run X",
            "Not Y. Use X",
            "No Y, just X",
            "**Not Y.** Use X",
            "No Y\nX",
        ] {
            assert!(!around_x(text).is_denied(), "{text}");
        }
    }

    #[test]
    fn an_example_is_no_order() {
        assert!(around_x("Keep them apart, e.g. in X").is_example());
        assert!(!around_x("Examples: see X").is_example());
        assert!(around_x("Examples: see X").is_order());
    }
}
