//! Two lists of values for one named field.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    finding::{Clash, ConflictType},
    reading::{Footing, Side, is_plain},
    statement::Section,
};
use crate::text::{Wording, find_phrase, lists, plain_words, sentences, word_count};

/// What brings in a closed list, in a sentence or after a field's name.
const INTRODUCTIONS: [&str; 5] = ["one of", "values are", "enum", "choices", "values"];
/// Words that show a list to be a column's attributes, or only some of the values.
const NOT_VALUES: &str = "fk pk nullable null unique indexed optional required etc e";
const LONGEST_NAME: usize = 4;
const LONGEST_VALUE: usize = 3;

pub fn clashes(sides: &[Side<'_>]) -> Vec<Clash> {
    let (mut first_lists, mut seen, mut clashes) = (BTreeMap::new(), BTreeSet::new(), Vec::new());
    let plain = |values: &[String]| {
        values
            .iter()
            .map(|value| plain_words(&spaced(value)))
            .collect::<BTreeSet<_>>()
    };
    let lacking = |values: &[String], other: BTreeSet<String>| {
        values
            .iter()
            .filter(|value| !other.contains(&plain_words(&spaced(value))))
            .cloned()
            .collect()
    };
    for &side in sides
        .iter()
        .filter(|side| !side.statement.section.is_example())
    {
        for (name, theirs) in value_lists(side) {
            let field: BTreeSet<String> = Wording::of(&spaced(&name))
                .meaningful()
                .map(|it| it.key.clone())
                .collect();
            let (first, own) = first_lists
                .entry(field.clone())
                .or_insert((side, theirs.clone()));
            let (is_owned, footing) = (field.len() > 1, first.footing(side));
            if seen.insert((field, plain(&theirs)))
                && side.at != first.at
                && footing != Footing::Apart
            {
                let mut clash =
                    Clash::over(&name, [own.join(", "), theirs.join(", ")], [*first, side]);
                clash.differences = [lacking(own, plain(&theirs)), lacking(&theirs, plain(own))];
                let is_unsure = !is_owned || footing == Footing::Unsure;
                clashes.push(
                    clash
                        .of_kind(ConflictType::DataModel)
                        .doubted(is_unsure, "they may be fields of two things"),
                );
            }
        }
    }
    clashes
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
fn value_lists(side: Side<'_>) -> Vec<(String, Vec<String>)> {
    let statement = side.statement;
    let Some(entity) = statement
        .owners
        .first()
        .filter(|_| statement.section == Section::Entity)
    else {
        return sentences(side.reading.wording.text())
            .filter_map(in_sentence)
            .collect();
    };

    let mut found = Vec::new();
    let pieces: Vec<&str> = statement.text.split('(').collect();
    for pair in pieces.windows(2) {
        let field = pair[0]
            .rsplit([',', ':', ')', '.'])
            .next()
            .and_then(|before| before.split_whitespace().last());
        let list = pair[1].split([')', '—', ';']).next().and_then(values);
        found.extend(field.zip(list));
    }
    let after_colon = statement
        .text
        .split_once(": ")
        .filter(|(field, _)| !statement.is_title && !field.contains('('));
    found.extend(after_colon.and_then(|(field, list)| Some((field, values(list)?))));
    found.retain(|(field, _)| field != entity);
    found
        .into_iter()
        .map(|(field, values)| (format!("{entity} {field}"), values))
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
    ((1..=LONGEST_NAME).contains(&name.len()) && !subject.has("not"))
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
        word_count(value) <= LONGEST_VALUE
            && !plain_words(value)
                .split(' ')
                .any(|word| lists(NOT_VALUES, word))
    };
    (values.len() > 1 && values.iter().all(is_value)).then_some(values)
}
