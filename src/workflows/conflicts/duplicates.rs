//! Groups the statements that say the same, each group under the one to keep.

use std::{cmp::Reverse, collections::BTreeMap, path::Path};

use rustc_hash::FxHashMap;

use super::{
    parsed::{Compared, HeadingRelation, ParsedStatement, is_plain, question_and_answer},
    reordering::is_reordering,
    statement::SpecPart,
};
use crate::text::{Comparison, Force, Word, WordClass, Wording, phrasing::counted, plain_words};

/// With fewer words, an item without an id takes its meaning from the list that it is in.
const MIN_WORDS: usize = 3;
/// This keeps the work for each statement constant.
const MAX_CANDIDATES: usize = 32;

/// One requirement that is stated more than once.
pub struct Duplicate {
    /// Positions among the statements; the first is the one to keep.
    pub sources: Vec<usize>,
    pub is_exact: bool,
    pub scope: &'static str,
    pub recommendation: String,
}

impl Duplicate {
    fn of(sources: Vec<usize>, sides: &[Compared<'_>]) -> Self {
        let kept = sides[sources[0]].statement;
        let all = || sources.iter().map(|&at| sides[at].statement);
        let is_within_spec = all().all(|it| it.is_beside(kept));
        let is_exact = all().all(|it| plain_words(&it.text) == plain_words(&kept.text));
        let repeats = match sources[1..] {
            [only] => sides[only].statement.label(),
            _ => format!("the other {}", counted(sources.len() - 1, "statement")),
        };
        let label = kept.label();
        let recommendation = if all().all(|it| it.is_in_list_of(kept)) {
            format!("Merge {repeats} into {label}.")
        } else if is_within_spec {
            format!("Keep {label}, and replace {repeats} with a reference to it.")
        } else {
            // "After a deletion" may mean an invoice in one spec and a user in another.
            format!(
                "Keep {label}, and replace {repeats} with a reference to it, if the specs mean the same thing by these words."
            )
        };
        Self {
            sources,
            is_exact,
            scope: if is_within_spec {
                "WithinSpec"
            } else {
                "AcrossSpecs"
            },
            recommendation,
        }
    }
}

pub fn find(sides: &[Compared<'_>]) -> Vec<Duplicate> {
    let mut order = sides.to_vec();
    order.retain(|&side| could_be_merged(side));
    // The statement to keep comes before its repeats.
    order.sort_by_key(|side| (side.statement.section, Reverse(side.parsed.terms.len())));
    let mut originals = Originals::default();
    let mut groups = BTreeMap::<usize, Vec<usize>>::new();
    for side in order {
        if let Some(kept) = originals.find_or_add(side) {
            let group = groups.entry(kept.at).or_insert_with(|| vec![kept.at]);
            group.push(side.at);
        }
    }
    groups
        .into_values()
        .map(|sources| Duplicate::of(sources, sides))
        .collect()
}

/// The statements so far that repeat no other, filed by each way in which a later one may repeat them.
#[derive(Default)]
struct Originals<'a> {
    /// Those that are not in English, by their text without spaces.
    by_text: FxHashMap<String, Compared<'a>>,
    /// By their words in alphabetical order.
    by_words: FxHashMap<Vec<&'a str>, Vec<Compared<'a>>>,
    by_label: FxHashMap<(&'a Path, &'a str), Compared<'a>>,
    /// The requirements of each spec, by each word that they have.
    requirements: FxHashMap<&'a Path, FxHashMap<&'a str, Vec<Compared<'a>>>>,
}

impl<'a> Originals<'a> {
    /// The earlier statement that `side` repeats. If there is none, `side` becomes an original.
    fn find_or_add(&mut self, side: Compared<'a>) -> Option<Compared<'a>> {
        let (statement, parsed) = (side.statement, side.parsed);
        if !statement.is_english {
            let text = statement.text.trim_end_matches(['.', '。']).to_lowercase();
            let first = *self.by_text.entry(text.replace(' ', "")).or_insert(side);
            return is_mergeable(side, first).then_some(first);
        }
        let mut words: Vec<&str> = parsed.words().map(|word| word.key.as_str()).collect();
        words.sort_unstable();
        let anagrams = self.by_words.get(&words).into_iter().flatten().copied();
        let same = anagrams
            .take(MAX_CANDIDATES)
            .find(|&other| says_the_same(parsed, other.parsed) && is_mergeable(side, other));
        let label = parsed
            .label
            .as_deref()
            .map(|label| (statement.path(), label));
        let fuller = label.and_then(|label| self.by_label.get(&label)).copied();
        let fuller =
            fuller.filter(|&fuller| is_abridged(side, fuller) && is_mergeable(side, fuller));
        if let Some(original) = same.or(fuller).or_else(|| self.requirement_behind(side)) {
            return Some(original);
        }
        if let Some(label) = label {
            self.by_label.entry(label).or_insert(side);
        }
        if statement.section == SpecPart::Requirement {
            let by_word = self.requirements.entry(statement.path()).or_default();
            for term in parsed.terms.iter() {
                by_word.entry(&term.stem).or_default().push(side);
            }
        }
        self.by_words.entry(words).or_default().push(side);
        None
    }

    /// The requirement of its own spec that a clarification repeats.
    fn requirement_behind(&self, side: Compared<'a>) -> Option<Compared<'a>> {
        let statement = side.statement;
        let (question, answer) = question_and_answer(&statement.text)
            .filter(|_| statement.section == SpecPart::Clarification)?;
        let (question, answer) = (Wording::of(question), Wording::of(answer));
        let by_word = self.requirements.get(statement.path())?;
        // The answer's rarest word leads to the fewest candidates. A bare "yes" leaves only the question's.
        let rarest = |wording: &Wording| {
            let holders = wording
                .meaningful()
                .filter_map(|word| by_word.get(&*word.key));
            holders.min_by_key(|holders| holders.len())
        };
        let candidates = rarest(&answer).or_else(|| rarest(&question))?;
        let is_in_spec = |key: &str| by_word.contains_key(key);
        let mut candidates = candidates.iter().copied().take(MAX_CANDIDATES);
        candidates.find(|rule| is_answered_by(&question, &answer, rule.parsed, is_in_spec))
    }
}

fn is_mergeable(side: Compared<'_>, kept: Compared<'_>) -> bool {
    let labels = side.parsed.label.as_ref().zip(kept.parsed.label.as_ref());
    let priorities = side.statement.priority.zip(kept.statement.priority);
    kept.at != side.at
        && kept.relation(side) == HeadingRelation::Same
        && labels.is_none_or(|(a, b)| a == b)
        && priorities.is_none_or(|(a, b)| a == b)
}

fn says_the_same(a: &ParsedStatement, b: &ParsedStatement) -> bool {
    let mut pairs = a.demands.iter().zip(&b.demands);
    a.demands.len() == b.demands.len()
        && pairs.all(|(x, y)| x.force == y.force && is_reordering((&a.wording, x), (&b.wording, y)))
}

/// Whether `requirement` has every word of the `answer`, with its numbers in the same order and the same negation,
/// and most words of the `question`. `is_in_spec` says whether any requirement of the spec has a word.
fn is_answered_by(
    question: &Wording,
    answer: &Wording,
    requirement: &ParsedStatement,
    is_in_spec: impl Fn(&str) -> bool,
) -> bool {
    let full = &requirement.wording;
    let is_yes = |word: &Word| answer.spelling(word).eq_ignore_ascii_case("yes");
    let mut said: Vec<&Word> = answer.meaningful().collect();
    said.retain(|word| word.class != WordClass::Modal && !word.is_light() && !is_yes(word));
    let is_number = |word: &&Word| word.class == WordClass::Number;
    let mut numbers = full.words().iter().filter(is_number);
    let mut own_numbers = said.iter().copied().filter(is_number);
    let mut demands = requirement.demands.iter();
    let is_forbidden = demands.any(|demand| demand.force == Force::Forbidden);
    let agrees = match said.iter().position(|it| it.class == WordClass::Negation) {
        Some(0) => is_forbidden,
        Some(_) => true,
        None => !is_forbidden,
    };
    let asked: Vec<&Word> = question
        .meaningful()
        .filter(|word| word.is_open_class() && !word.is_light())
        .collect();
    let mut missing = asked.iter().filter(|word| !full.has(&word.key));
    // A short answer leaves it to the question to say what it is about, and that may be another requirement.
    let is_on_subject = missing.clone().count() <= asked.len() / 2
        && (said.len() >= MIN_WORDS || !missing.any(|word| is_in_spec(&word.key)));
    said.iter().all(|word| full.has(&word.key))
        && own_numbers.all(|own| numbers.any(|number| number.key == own.key))
        && agrees
        && is_on_subject
}

/// A spec may repeat a decision, a scenario is there to restate its requirement, and each entity needs its own fields.
fn could_be_merged(side: Compared<'_>) -> bool {
    let (statement, parsed) = (side.statement, side.parsed);
    let is_field = statement.section == SpecPart::Entity && !statement.is_title;
    let is_whole = statement.id.is_some() || parsed.terms.len() >= MIN_WORDS;
    !statement.is_decision()
        && !statement.section.is_example()
        && !is_field
        && is_whole
        && !parsed.demands.is_empty()
}

/// Whether `short` is `full` with some detail left out. Under one label in one spec, that is a draft left behind;
/// anywhere else, the missing word may be the point.
fn is_abridged(short: Compared<'_>, full: Compared<'_>) -> bool {
    const MIN_ALIGNED: f32 = 0.75;
    let comparison = Comparison::of(&short.parsed.wording, &full.parsed.wording);
    let adds_nothing = short
        .parsed
        .words()
        .all(|word| full.parsed.wording.has(&word.key));
    let lacks_only_detail =
        comparison.only_right().all(is_plain) && comparison.only_left().next().is_none();
    comparison.frame >= MIN_ALIGNED
        && comparison.moved.is_empty()
        && adds_nothing
        && lacks_only_detail
}
