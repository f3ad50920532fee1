//! A statement as it is compared: its words, whom they are said of, and what each sentence claims.

use super::statement::{Section, Statement};
use crate::text::{
    Force, Role, Term, Terms, Word, WordClass, Wording, has_modal, lists, sentences, word_count,
};

/// The most words in the label that opens "Race conditions: requests are queued".
const LONGEST_LABEL: usize = 10;
/// Up to this many words without a modal are a value or a field, which say nothing without their owner.
const LONGEST_FRAGMENT: usize = 4;

const MOST_CLAIMS: usize = 40;
const FORMS_OF_BE: &str = "be is are was were been being";
/// The stop words that never change what is asked. Others can: "and" for "or", "to" for "from".
const EMPTY_WORDS: &str = "a the do does that also please";

pub struct Reading {
    /// Its text without its label, after the owner's name if it has no subject of its own.
    pub wording: Wording,
    /// What it stands under, and then its label.
    pub owners: Vec<Wording>,
    pub label: Option<String>,
    pub inherits_subject: bool,
    pub claims: Vec<Claim>,
    /// The words that say what it is about.
    pub terms: Terms,
}

/// One sentence. Two that ask the same of the same thing have equal `core` keys, in the active voice or the passive.
pub struct Claim {
    pub force: Force,
    pub core: Vec<(Word, Role)>,
    /// How many words of `core` name who acts.
    pub actor_len: usize,
}

impl Reading {
    pub fn of(statement: &Statement) -> Self {
        let is_label = |(label, rest): &(&str, &str)| {
            word_count(label) <= LONGEST_LABEL
                && !has_modal(label)
                && !label.contains(['(', '?'])
                && !rest.is_empty()
        };
        let is_entity = statement.section == Section::Entity;
        let split = statement
            .text
            .split_once(": ")
            .filter(|split| !is_entity && is_label(split));
        let (label, body) = split.map_or((None, &*statement.text), |(label, body)| {
            (Some(label), body)
        });
        let owners: Vec<&str> = statement
            .owners
            .iter()
            .map(String::as_str)
            .chain(label)
            .collect();
        let own = Wording::of(body);
        let opens_with =
            |word: &Word| word.class == WordClass::Modal || lists("it they", &word.key);
        let is_fragment = own.words().len() <= LONGEST_FRAGMENT && !has_modal(body);
        let lacks_subject = is_fragment || own.words().first().is_some_and(opens_with);
        let owner = match owners.last() {
            _ if statement.is_title => None,
            _ if is_entity => owners.first(),
            owner => owner.filter(|owner| lacks_subject || has_modal(owner)),
        };
        let wording = owner.map_or(own, |owner| Wording::of(&format!("{owner} {body}")));
        let claims = claims(&wording);
        let terms = terms(claims.iter().flat_map(Claim::words));
        let (label, inherits_subject) = (label.map(str::to_lowercase), owner.is_some());
        let owners = owners.into_iter().map(Wording::of).collect();
        Self {
            wording,
            owners,
            label,
            inherits_subject,
            claims,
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
        self.claims
            .iter()
            .flat_map(|claim| claim.core.windows(2))
            .filter_map(|pair| {
                let (text, first, second) = (self.wording.text(), &pair[0].0, &pair[1].0);
                let is_joined = text.get(first.span.end..second.span.start) == Some(" ");
                (is_joined && is_plain(first) && is_plain(second)).then(|| {
                    (
                        [&*first.key, &*second.key],
                        &text[first.span.start..second.span.end],
                    )
                })
            })
    }

    /// What it asks: equal for two statements that say the same.
    pub fn gist(&self) -> Vec<(Vec<&str>, Force)> {
        self.claims
            .iter()
            .map(|claim| (claim.keys(), claim.force))
            .collect()
    }

    /// The claims that are compared one by one. Each pair that is found costs a comparison of the whole statements.
    pub fn first_claims(&self) -> &[Claim] {
        &self.claims[..self.claims.len().min(MOST_CLAIMS)]
    }

    pub fn words(&self) -> impl Iterator<Item = &Word> {
        self.claims.iter().flat_map(Claim::words)
    }

    /// The subject, action and constraint of its first claim, for the index.
    pub fn normalized(&self) -> [String; 3] {
        let Some(claim) = self.claims.first() else {
            return Default::default();
        };
        let mut rest = claim
            .words()
            .skip(claim.actor_len)
            .skip_while(|word| !is_plain(word));
        let action = self.spell(rest.next()).concat();
        let object = rest
            .skip_while(|word| !is_plain(word))
            .take_while(|word| is_plain(word));
        let subject = if claim.actor_len > 0 {
            self.spell(claim.actor())
        } else {
            self.spell(object)
        };
        let limits = claim
            .words()
            .filter(|word| matches!(word.class, WordClass::Number | WordClass::Symbol));
        let constraint = format!("{}, {}", claim.force.name(), self.spell(limits).join(" "));
        [
            subject.join(" "),
            action,
            constraint.trim_end_matches(", ").to_owned(),
        ]
    }
}

impl Claim {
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
        let (force, roles) = Force::of(wording, words);
        let mut core: Vec<(Word, Role)> = Vec::new();
        let (mut actor_len, mut follows_be) = (None, false);
        for (word, role) in words.iter().zip(roles) {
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

fn claims(wording: &Wording) -> Vec<Claim> {
    let (mut rest, mut end) = (wording.words(), 0);
    let claim = |sentence: &str| {
        end += wording.text()[end..].find(sentence).unwrap_or(0) + sentence.len();
        let (words, after) = rest.split_at(rest.partition_point(|word| word.span.start < end));
        rest = after;
        Claim::of(wording, words)
    };
    sentences(wording.text())
        .map(claim)
        .filter(|claim| !claim.core.is_empty())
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

/// A statement and its reading.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    /// Its position among the statements.
    pub at: usize,
    pub statement: &'a Statement,
    pub reading: &'a Reading,
}

/// What the places of two statements say about whether they speak of one thing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Footing {
    Same,
    /// Under two headings of one list, which may or may not be two cases.
    Unsure,
    /// Said of two actors, entities or tiers.
    Apart,
}

impl Side<'_> {
    pub fn footing(self, other: Self) -> Footing {
        let (own, theirs) = (self.reading, other.reading);
        let keys = |owner: &Wording| {
            owner
                .meaningful()
                .map(|word| word.key.clone())
                .collect::<Vec<_>>()
        };
        let mut owners = own
            .owners
            .iter()
            .map(keys)
            .zip(theirs.owners.iter().map(keys));
        let Some((a, b)) = owners.find(|(a, b)| a != b) else {
            return Footing::Same;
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
            Footing::Apart
        } else if are_siblings || is_one_list {
            Footing::Unsure
        } else {
            Footing::Same
        }
    }
}
