//! What `route` prints for people.

use std::collections::BTreeMap;

use super::inert;
use crate::{
    audit::route::{CheckedSuite, Expected, Match, Miss},
    text::phrasing::{clip, code_series, counted, on_one_line},
};

pub fn matches(matches: &[Match<'_>]) -> String {
    if matches.is_empty() {
        return "No skill's name or description shares a word with this request.\n".to_owned();
    }
    let width = matches
        .iter()
        .map(|found| found.skill.chars().count())
        .max()
        .unwrap_or_default();
    let row = |(index, found): (usize, &Match<'_>)| {
        let line = format!(
            "{}. {:width$}  {:5.2}  {}",
            index + 1,
            found.skill,
            found.score,
            found.terms.join(", ")
        );
        format!("{}\n", inert::line(&line))
    };
    matches.iter().enumerate().map(row).collect()
}

pub fn choice(chosen: &[Match<'_>]) -> String {
    format!(
        "{}\n",
        inert::line(chosen.first().map_or("none", |found| found.skill))
    )
}

pub fn checked(checked: &CheckedSuite<'_>, is_judged: bool) -> String {
    let misses = checked
        .misses
        .iter()
        .map(|miss| about(&miss.path, miss.line, miss.query, &fault(miss, is_judged)));
    let tally = &checked.summary;
    let share = |count: usize| {
        format!(
            "{count} ({:.1}%)",
            100.0 * count as f64 / tally.requests as f64
        )
    };
    let (requests, first, top_three) = (
        counted(tally.requests, "request"),
        share(tally.top1),
        share(tally.top3),
    );
    let summary = match (is_judged, tally.negative) {
        (true, _) => format!("Of {requests}, the judge chose as expected for {first}."),
        (false, None) => {
            format!(
                "Of {requests}, the right skill is first for {first} and in the top three for {top_three}."
            )
        }
        (false, Some(negative)) => {
            format!(
                "Of {requests}, with {negative} against a skill, {first} pass; {top_three} if the top three count."
            )
        }
    };
    misses.chain([summary]).map(|line| line + "\n").collect()
}

/// What was skipped and what the judge left unanswered, for stderr. One cause in one file is one line.
pub fn notes(checked: &CheckedSuite<'_>) -> Vec<String> {
    let mut skipped: BTreeMap<(&str, &str), Vec<String>> = BTreeMap::new();
    for item in checked.skipped {
        skipped
            .entry((&item.path, &item.reason))
            .or_default()
            .extend(item.line.map(|line| line.to_string()));
    }
    let skipped = skipped
        .into_iter()
        .map(|((path, reason), lines)| match lines.len() {
            0 => format!("skipped `{path}`: {reason}"),
            1 => format!(
                "skipped the test at line {} of `{path}`: {reason}",
                lines[0]
            ),
            _ => format!(
                "skipped each test at lines {} of `{path}`: {reason}",
                lines.join(", ")
            ),
        });
    let errors = checked.errors.iter().map(|error| {
        format!(
            "error: {}",
            about(&error.path, error.line, error.query, &error.message)
        )
    });
    skipped.chain(errors).collect()
}

fn about(path: &str, line: usize, query: &str, fault: &str) -> String {
    let query = on_one_line(query);
    inert::line(&format!(
        "{path}:{line}: \"{}\": {fault}",
        clip(&query, 100)
    ))
    .into_owned()
}

fn fault(miss: &Miss<'_>, is_judged: bool) -> String {
    let (skill, first) = (
        miss.skill.unwrap_or_default(),
        miss.got.first().copied().unwrap_or("none"),
    );
    match (miss.expected, miss.rank) {
        (Expected::None, _) => format!("no skill should be chosen, but `{first}` is"),
        (Expected::NotChosen, _) => format!("`{skill}` is chosen, and must not be"),
        (Expected::Chosen, _) if is_judged => format!("the judge chose `{first}`, not `{skill}`"),
        (Expected::Chosen, None) if miss.got.is_empty() => format!("`{skill}` matches no word"),
        (Expected::Chosen, rank) => {
            let place = rank.map_or("matches no word".to_owned(), |rank| {
                format!("is number {rank}")
            });
            format!(
                "`{skill}` {place}; the first are {}",
                code_series(&miss.got, "and")
            )
        }
    }
}
