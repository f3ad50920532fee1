//! A statement as it is compared: its words, whom they are said of, and what each sentence demands.

use super::statement::{SpecPart, SpecStatement};
use crate::text::{
    Force, Role, Term, Terms, Word, WordClass, Wording, has_modal, lists, sentences, word_count,
};

/// The most words in the label that opens "Race conditions: requests are queued".
const MAX_LABEL_WORDS: usize = 10;
/// Up to this many words without a modal are a value or a field, which say nothing without their owner.
const MAX_FRAGMENT_WORDS: usize = 4;

const MAX_COMPARED_SENTENCES: usize = 40;
const FORMS_OF_BE: &str = "be is are was were been being";
/// The stop words that never change what is asked. Others can: "and" for "or", "to" for "from".
const EMPTY_WORDS: &str = "a the do does that also please";

pub struct ParsedStatement {
    /// Its text without its label, after the owner's name if it has no subject of its own.
    pub wording: Wording,
    /// What it stands under, and then its label.
    pub owners: Vec<Wording>,
    pub label: Option<String>,
    pub inherits_subject: bool,
    pub demands: Vec<SpecDemand>,
    /// The words that say what it is about.
    pub terms: Terms,
}

/// One sentence. Two that ask the same of the same thing have equal `core` keys, in the active voice or the passive.
pub struct SpecDemand {
    pub force: Force,
    pub core: Vec<(Word, Role)>,
    /// How many words of `core` name who acts.
    pub actor_len: usize,
}

impl ParsedStatement {
    pub fn of(statement: &SpecStatement) -> Self {
        let is_entity = statement.section == SpecPart::Entity;
        let (label, body) = match statement.text.split_once(": ") {
            Some((label, body)) if !is_entity && is_label(label) => (Some(label), body),
            _ => (None, statement.text.as_str()),
        };
        let mut owners: Vec<&str> = statement.owners.iter().map(String::as_str).collect();
        owners.extend(label);
        let own = Wording::of(body);
        let opens_with =
            |word: &Word| word.class == WordClass::Modal || lists("it they", &word.key);
        let is_fragment = own.words().len() <= MAX_FRAGMENT_WORDS && !has_modal(body);
        let lacks_subject = is_fragment || own.words().first().is_some_and(opens_with);
        let owner = match owners.last() {
            _ if statement.is_title => None,
            _ if is_entity => owners.first(),
            owner => owner.filter(|owner| lacks_subject || has_modal(owner)),
        };
        let wording = owner.map_or(own, |owner| Wording::of(&format!("{owner} {body}")));
        let demands = demands(&wording);
        let terms = terms(demands.iter().flat_map(SpecDemand::words));
        Self {
            wording,
            owners: owners.iter().map(|it| Wording::of(it)).collect(),
            label: label.map(str::to_lowercase),
            inherits_subject: owner.is_some(),
            demands,
            terms,
        }
    }

    pub fn spell<'a>(&self, words: impl IntoIterator<Item = &'a Word>) -> Vec<String> {
        let mut words: Vec<&Word> = words.into_iter().collect();
        words.sort_by_key(|word| word.span.start);
        words.dedup_by_key(|word| word.span.start);
        words
            .into_iter()
            .map(|word| self.wording.spelling(word).to_owned())
            .collect()
    }

    /// Each two plain words that stand side by side: their keys, and the phrase as it is written.
    pub fn word_pairs(&self) -> impl Iterator<Item = ([&str; 2], &str)> {
        let pairs = self.demands.iter().flat_map(|it| it.core.windows(2));
        pairs.filter_map(|pair| {
            let (text, first, second) = (self.wording.text(), &pair[0].0, &pair[1].0);
            let is_joined = text.get(first.span.end..second.span.start) == Some(" ");
            let phrase = text.get(first.span.start..second.span.end)?;
            let keys = [&*first.key, &*second.key];
            (is_joined && is_plain(first) && is_plain(second)).then_some((keys, phrase))
        })
    }

    /// Equal for two statements that say the same in the same order.
    pub fn gist(&self) -> Vec<(Vec<&str>, Force)> {
        self.demands
            .iter()
            .map(|demand| (demand.keys(), demand.force))
            .collect()
    }

    /// The demands that are compared one by one. Each pair that is found costs a comparison of the whole statements.
    pub fn first_demands(&self) -> &[SpecDemand] {
        &self.demands[..self.demands.len().min(MAX_COMPARED_SENTENCES)]
    }

    pub fn words(&self) -> impl Iterator<Item = &Word> {
        self.demands.iter().flat_map(SpecDemand::words)
    }
}

impl SpecDemand {
    pub fn words(&self) -> impl Iterator<Item = &Word> {
        self.core.iter().map(|(word, _)| word)
    }

    pub fn actor(&self) -> impl Iterator<Item = &Word> {
        self.words().take(self.actor_len)
    }

    pub fn has_actor_of(&self, other: &Self) -> bool {
        self.actor()
            .map(|word| &word.key)
            .eq(other.actor().map(|word| &word.key))
    }

    pub fn keys(&self) -> Vec<&str> {
        self.words().map(|word| word.key.as_str()).collect()
    }

    fn of(wording: &Wording, words: &[Word]) -> Self {
        let (force, tagged) = main_clause_first(wording, words);
        let mut core: Vec<(Word, Role)> = Vec::new();
        let (mut actor_len, mut follows_be) = (None, false);
        for (word, role) in tagged {
            let is_be = word.class == WordClass::Filler && lists(FORMS_OF_BE, &word.key);
            // "Allow users to edit" reads as "users can edit".
            let is_link = force != Force::Required && word.key == "to";
            let is_empty =
                is_link || (word.class == WordClass::Filler && lists(EMPTY_WORDS, &word.key));
            if role == Role::Force || is_be {
                follows_be |=
                    is_be && role == Role::Main && actor_len.is_none_or(|len| len == core.len());
                actor_len = actor_len.or((role != Role::Subordinate).then_some(core.len()));
                follows_be &= is_be || word.key == "not";
            } else if follows_be && word.class == WordClass::Content {
                // "Logs are kept" reads as "keep logs".
                core.insert(0, (word.clone(), role));
                (actor_len, follows_be) = (Some(0), false);
            } else if !(is_empty || (core.is_empty() && word.key == "system")) {
                core.push((word.clone(), role));
                follows_be = false;
            }
        }
        Self {
            force,
            actor_len: actor_len.unwrap_or(0),
            core,
        }
    }
}

type WordInRole<'a> = (&'a Word, Role);

fn is_label(text: &str) -> bool {
    word_count(text) <= MAX_LABEL_WORDS && !has_modal(text) && !text.contains(['(', '?'])
}

/// A sentence's force, and its words with their roles. A clause that stands before the subject goes to the end, so
/// that "When X, the system MUST Y" reads as "The system MUST Y when X".
fn main_clause_first<'a>(wording: &Wording, words: &'a [Word]) -> (Force, Vec<WordInRole<'a>>) {
    let (force, roles) = Force::of(wording, words);
    let mut tagged: Vec<_> = words.iter().zip(roles).collect();
    let subject = subject_start(wording, &tagged).unwrap_or(0);
    tagged.rotate_left(subject);
    if subject > 0 && tagged[0].0.key == "then" {
        tagged.remove(0);
    }
    let is_moved_up = |it: &&mut WordInRole<'_>| subject > 0 && it.1 == Role::Subordinate;
    for (_, role) in tagged.iter_mut().take_while(is_moved_up) {
        *role = Role::Main;
    }
    (force, tagged)
}

/// Where the subject starts, in a sentence that opens with something else.
fn subject_start(wording: &Wording, tagged: &[WordInRole<'_>]) -> Option<usize> {
    let follows_comma = |&at: &usize| {
        let gap = wording
            .text()
            .get(tagged[at - 1].0.span.end..tagged[at].0.span.start);
        gap.is_some_and(|gap| gap.contains(','))
    };
    let opens_with_condition = tagged.first()?.1 == Role::Subordinate;
    let Some(modal) = tagged.iter().position(|(_, role)| *role == Role::Force) else {
        return (1..tagged.len())
            .find(follows_comma)
            .filter(|_| opens_with_condition);
    };
    let Some(start) = (1..=modal).rfind(follows_comma) else {
        // Without a comma, only "the system" is sure to be the subject.
        let before = modal.checked_sub(1)?;
        let opens_with_clause = opens_with_condition || tagged[0].0.class == WordClass::Qualifier;
        return (opens_with_clause && before > 1 && tagged[before].0.key == "system")
            .then_some(before);
    };
    // In "Orders, invoices and receipts MUST", the comma is inside the subject.
    let is_series = tagged[start..modal]
        .iter()
        .any(|(word, _)| is_conjunction(word));
    (start < modal && (opens_with_condition || !is_series)).then_some(start)
}

pub fn is_conjunction(word: &Word) -> bool {
    matches!(word.key.as_str(), "and" | "or")
}

/// The question and the answer of "Q: How long? → A: 30 days".
pub fn question_and_answer(text: &str) -> Option<(&str, &str)> {
    let (question, answer) = text.split_once('?')?;
    let answer = answer.trim_start_matches([' ', '→', '-', '>', ',']);
    Some((
        question.trim_start_matches("Q:"),
        answer.trim_start_matches("A:").trim(),
    ))
}

fn demands(wording: &Wording) -> Vec<SpecDemand> {
    let (mut rest, mut end) = (wording.words(), 0);
    let demand = |sentence: &str| {
        end += wording.text()[end..].find(sentence).unwrap_or(0) + sentence.len();
        let (words, after) = rest.split_at(rest.partition_point(|word| word.span.start < end));
        rest = after;
        SpecDemand::of(wording, words)
    };
    sentences(wording.text())
        .map(demand)
        .filter(|demand| !demand.core.is_empty())
        .collect()
}

/// Whether `word` names a thing or an act, as opposed to counting or relating them.
pub fn is_plain(word: &Word) -> bool {
    matches!(word.class, WordClass::Content | WordClass::Name)
}

pub fn terms<'a>(words: impl Iterator<Item = &'a Word>) -> Terms {
    let term = |word: &Word| Term {
        stem: word.key.clone(),
        word: String::new(),
        count: 1,
    };
    words
        .filter(|word| word.is_open_class())
        .map(term)
        .collect()
}

/// A statement, with all that comparing it takes.
#[derive(Clone, Copy)]
pub struct Compared<'a> {
    /// Its position among the statements.
    pub at: usize,
    pub statement: &'a SpecStatement,
    pub parsed: &'a ParsedStatement,
}

/// What the places of two statements say about whether they speak of one thing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HeadingRelation {
    Same,
    /// Under two headings of one list, which may or may not be two cases.
    Unsure,
    /// Said of two actors, entities or tiers.
    Apart,
}

impl Compared<'_> {
    pub fn relation(self, other: Self) -> HeadingRelation {
        let (own, theirs) = (self.parsed, other.parsed);
        let keys = |owner: &Wording| Vec::from_iter(owner.meaningful().map(|it| it.key.clone()));
        let owners = own.owners.iter().zip(&theirs.owners);
        let mut owners = owners.map(|(a, b)| (keys(a), keys(b)));
        let Some((a, b)) = owners.find(|(a, b)| a != b) else {
            return HeadingRelation::Same;
        };
        let is_one_list = self.statement.is_in_list_of(other.statement);
        // "Free plan" and "Pro plan".
        let are_siblings = a.len() == b.len()
            && a.len() > 1
            && a.iter().zip(&b).filter(|(x, y)| x != y).count() == 1;
        let have_two_subjects =
            own.owners.last().map(keys) != theirs.owners.last().map(keys) || is_one_list;
        if (own.inherits_subject && theirs.inherits_subject && have_two_subjects)
            || (are_siblings && is_one_list)
        {
            HeadingRelation::Apart
        } else if are_siblings || is_one_list {
            HeadingRelation::Unsure
        } else {
            HeadingRelation::Same
        }
    }
}
