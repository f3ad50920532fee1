//! Two lists of values for one named field.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use regex::Regex;

use super::{
    finding::{Clash, ConflictType},
    parsed::{Compared, HeadingRelation, is_plain},
    statement::SpecStatement,
};
use crate::text::{
    Wording, find_phrase, first_sentence, lists, plain_words, sentences, word_count,
};

/// What brings in a closed list, in a sentence or after a field's name.
const INTRODUCTIONS: [&str; 5] = ["one of", "values are", "enum", "choices", "values"];
/// Words that show a list to be a column's attributes, or only some of the values. "E" is the start of "e.g.".
const NOT_VALUES: &str = "fk pk nullable null unique indexed optional required etc e";
const MAX_NAME_WORDS: usize = 4;
const MAX_VALUE_WORDS: usize = 3;
/// With fewer values in common, two lists may well be of two things.
const MIN_SHARED_VALUES: usize = 2;
const MAX_CANDIDATES: usize = 32;

/// The values that one statement gives for a field.
struct ValueList<'a> {
    side: Compared<'a>,
    name: String,
    /// As written, each under a key that its spellings share.
    values: Vec<(Vec<String>, String)>,
}

impl ValueList<'_> {
    fn has(&self, key: &[String]) -> bool {
        self.values.iter().any(|(own, _)| own == key)
    }

    /// Its values that `other` lacks.
    fn beyond(&self, other: &Self) -> Vec<String> {
        let own = self.values.iter().filter(|(key, _)| !other.has(key));
        own.map(|(_, value)| value.clone()).collect()
    }

    fn shared_with(&self, other: &Self) -> usize {
        self.values.len() - self.beyond(other).len()
    }

    fn clash(&self, other: &Self) -> Option<Clash> {
        let spellings = |list: &Self| Vec::from_iter(list.values.iter().map(|it| it.1.clone()));
        let says = [self, other].map(|list| spellings(list).join(", "));
        let mut clash = Clash::over(&other.name, says, [self.side, other.side]);
        clash.differences = [self.beyond(other), other.beyond(self)];
        let differs = clash.differences.iter().any(|values| !values.is_empty());
        (differs && self.side.at != other.side.at).then(|| clash.of_kind(ConflictType::DataModel))
    }
}

pub fn clashes(sides: &[Compared<'_>]) -> Vec<Clash> {
    let lists: Vec<ValueList<'_>> = sides.iter().flat_map(|&side| value_lists(side)).collect();
    let mut by_name = BTreeMap::<BTreeSet<String>, &ValueList<'_>>::new();
    // "Member Roles" and "Role" may be one entity, so entities go by the last word of their name.
    let mut by_entity = BTreeMap::<String, Vec<&ValueList<'_>>>::new();
    let (mut seen, mut clashes) = (BTreeSet::new(), Vec::new());
    for list in &lists {
        let name: BTreeSet<String> = keys(&list.name).into_iter().collect();
        let values: BTreeSet<_> = list.values.iter().map(|(key, _)| key).collect();
        if !seen.insert((name.clone(), values)) {
            continue;
        }
        let names_owner = name.len() > 1;
        let first = *by_name.entry(name).or_insert(list);
        let relation = first.side.relation(list.side);
        if let Some(clash) = first
            .clash(list)
            .filter(|_| relation != HeadingRelation::Apart)
        {
            // Brackets after a word hold other things than its values, and one word may end the names of two fields.
            let may_be_remarks = list.side.statement.entity().is_some()
                && first.shared_with(list) < MIN_SHARED_VALUES;
            if may_be_remarks && first.side.statement.is_in_list_of(list.side.statement) {
                continue;
            }
            let is_unsure = !names_owner || may_be_remarks || relation == HeadingRelation::Unsure;
            // Unlike "one of" in a requirement, an entity's list need not be complete, and one with an id lists columns.
            let only_adds = clash.differences.iter().any(Vec::is_empty);
            let may_be_partial =
                list.side.statement.entity().is_some() && (only_adds || list.has(&keys("id")));
            let clash = clash.potential_if(is_unsure, "they may be fields of two things");
            clashes.push(clash.potential_if(may_be_partial, "one list may only add to the other"));
        } else if let Some(noun) = entity_keys(list).pop() {
            let earlier = by_entity.entry(noun).or_default();
            let own = entity_keys(list);
            let namesake = earlier.iter().take(MAX_CANDIDATES).find(|other| {
                let theirs = entity_keys(other);
                (own.ends_with(&theirs) || theirs.ends_with(&own))
                    && !other.side.statement.is_beside(list.side.statement)
                    && other.shared_with(list) >= MIN_SHARED_VALUES
            });
            let clash = namesake.and_then(|other| other.clash(list));
            clashes.extend(clash.map(|clash| {
                clash.potential("their names differ, so they may be lists of two things")
            }));
            earlier.push(list);
        }
    }
    clashes
}

fn entity_keys(list: &ValueList<'_>) -> Vec<String> {
    keys(list.side.statement.entity().unwrap_or_default())
}

/// The keys of the words of `name`, however it joins them. One such as "on" or "no" is its own key.
fn keys(name: &str) -> Vec<String> {
    let wording = Wording::of(&spaced(name).to_lowercase());
    wording
        .words()
        .iter()
        .map(|word| word.key.clone())
        .collect()
}

/// `BillingTransaction` and `billing_transaction` as two words.
fn spaced(name: &str) -> String {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if c == '_' { ' ' } else { c });
    }
    spaced
}

/// Each field that `side` gives the values of, by its full name.
fn value_lists(side: Compared<'_>) -> Vec<ValueList<'_>> {
    let named = match side.statement.entity() {
        _ if side.statement.section.is_example() => Vec::new(),
        Some(entity) => in_entity(entity, side.statement),
        None => sentences(side.parsed.wording.text())
            .filter_map(in_sentence)
            .collect(),
    };
    let mut lists = Vec::new();
    for (name, values) in named {
        let values = values
            .into_iter()
            .map(|value| (keys(&value), value))
            .collect();
        lists.push(ValueList { side, name, values });
    }
    lists
}

/// "status (new, paid)" or "status: new, paid" for a field, and "Role: one of buyer, seller" for the entity itself.
fn in_entity(entity: &str, statement: &SpecStatement) -> Vec<(String, Vec<String>)> {
    static BRACKETED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([^\s,:().]+) *\(([^()—;]*)").unwrap());
    let mut found = Vec::new();
    for captures in BRACKETED.captures_iter(&statement.text) {
        let (_, [field, list]) = captures.extract();
        found.extend(values(list).map(|values| (field, values)));
    }
    if let Some((field, rest)) = statement
        .text
        .split_once(": ")
        .filter(|(field, _)| !field.contains('('))
    {
        if statement.is_title {
            let introduced = INTRODUCTIONS
                .iter()
                .find_map(|phrase| find_phrase(rest, phrase).next());
            let after_colon = rest.rsplit(": ").next().unwrap_or(rest);
            let list = introduced
                .as_ref()
                .map_or(after_colon, |phrase| &rest[phrase.end..]);
            // Without a phrase that introduces them, only single words are surely values and not a description.
            let is_list =
                |values: &Vec<String>| introduced.is_some() || !values.concat().contains(' ');
            let list =
                values(first_sentence(list)).filter(|values| found.is_empty() && is_list(values));
            found.extend(list.map(|values| (entity, values)));
        } else {
            found.extend(values(rest).map(|values| (field, values)));
        }
    }
    let full_name = |field| {
        if entity.ends_with(field) {
            entity.to_owned()
        } else {
            format!("{entity} {field}")
        }
    };
    found
        .into_iter()
        .map(|(field, values)| (full_name(field), values))
        .collect()
}

/// "Order status MUST be one of pending, paid", or "Order status is pending, paid or shipped".
fn in_sentence(sentence: &str) -> Option<(String, Vec<String>)> {
    let find = |phrase: &&str| find_phrase(sentence, phrase).next();
    let verb = || {
        ["be", "is"]
            .iter()
            .find_map(find)
            .filter(|_| sentence.contains(',') && find(&"or").is_some())
    };
    let found = INTRODUCTIONS.iter().find_map(find).or_else(verb)?;
    let subject = Wording::of(&sentence[..found.start]);
    let name: Vec<&str> = subject
        .meaningful()
        .filter(|word| is_plain(word))
        .map(|it| subject.spelling(it))
        .collect();
    let values = values(&sentence[found.end..])?;
    ((1..=MAX_NAME_WORDS).contains(&name.len()) && !subject.has("not"))
        .then(|| (name.join(" "), values))
}

fn values(list: &str) -> Option<Vec<String>> {
    let list = list.split("default").next()?;
    let introduced = INTRODUCTIONS
        .iter()
        .find_map(|phrase| list.trim_start().strip_prefix(phrase));
    let list = introduced
        .unwrap_or(list)
        .replace(" or ", "/")
        .replace(" and ", "/");
    let values = list
        .split([',', '/', '|'])
        .map(|value| value.trim_matches(|c: char| !c.is_alphanumeric()));
    let values: Vec<String> = values
        .filter(|value| !value.is_empty())
        .map(str::to_owned)
        .collect();
    let is_value = |value: &String| {
        word_count(value) <= MAX_VALUE_WORDS
            && !plain_words(value)
                .split(' ')
                .any(|word| lists(NOT_VALUES, word))
    };
    (values.len() > 1 && values.iter().all(is_value)).then_some(values)
}
