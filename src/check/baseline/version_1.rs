//! Matches findings with entries of version 1, which hold a message in place of a subject.

use std::cmp::Reverse;

use super::{Baseline, Entry, KnownBy, Tally};
use crate::check::{Diagnostic, Outcome, coverage::Coverage};

/// Takes the accepted findings out of `outcome`.
///
/// An entry first accepts the findings with its message. Messages change between releases, so what is left of its
/// count then accepts any finding of its rule in its file. Those findings are returned, since one may be new.
pub fn accept<'a>(
    baseline: &'a Baseline,
    coverage: &Coverage<'_>,
    tally: &mut Tally<'a>,
    outcome: &mut Outcome,
) -> Vec<Diagnostic> {
    let has_message = |entry: &Entry| matches!(entry.known_by, KnownBy::Message(_));
    if !baseline.counts.keys().any(has_message) {
        return Vec::new();
    }
    let diagnostics = &mut outcome.diagnostics;
    diagnostics.retain(|diagnostic| {
        let message = KnownBy::Message(without_measurements(&diagnostic.finding.message));
        let mut entries = baseline
            .entries_for(diagnostic, &message, coverage)
            .filter_map(|entry| baseline.counts.get_key_value(&entry));
        !entries.any(|(entry, &count)| tally.take(entry, count))
    });

    // Errors choose first, since a finding that a later release adds to a rule is nearly always a warning.
    let mut order: Vec<usize> = (0..diagnostics.len()).collect();
    order.sort_by_key(|&index| Reverse(diagnostics[index].severity));
    let mut is_kept = vec![true; diagnostics.len()];
    let lowest = KnownBy::Message(String::new());
    for index in order {
        for first in baseline.entries_for(&diagnostics[index], &lowest, coverage) {
            let mut entries = baseline
                .counts
                .range(&first..)
                .take_while(|(entry, _)| entry.path == first.path && entry.rule == first.rule);
            if entries.any(|(entry, &count)| tally.take(entry, count)) {
                is_kept[index] = false;
                break;
            }
        }
    }
    let accepted = diagnostics
        .iter()
        .zip(&is_kept)
        .filter(|(_, is_kept)| !**is_kept);
    let accepted = accepted.map(|(found, _)| found.clone()).collect();
    outcome.keep(is_kept);
    accepted
}

/// `message` as version 1 stores it: with `N` for each count, size and line number, but not for numbers in quotes.
fn without_measurements(message: &str) -> String {
    let mut open_quote = None;
    let mut words = Vec::new();
    for word in message.split(' ') {
        let number = word.trim_end_matches([',', ';', ':']);
        let is_number = number.starts_with(|c: char| c.is_ascii_digit())
            && number
                .chars()
                .all(|c| c.is_ascii_digit() || matches!(c, ',' | '.'));
        if is_number && open_quote.is_none() {
            words.push(format!("N{}", &word[number.len()..]));
            continue;
        }
        for quote in word.chars().filter(|c| matches!(c, '`' | '"')) {
            open_quote = match open_quote {
                None => Some(quote),
                Some(open) if open == quote => None,
                other => other,
            };
        }
        words.push(word.to_owned());
    }
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn measurements_go_and_the_users_numbers_stay() {
        for (message, expected) in [
            (
                "`a` has 1,187 characters; the limit is 1,024",
                "`a` has N characters; the limit is N",
            ),
            (
                "is 4.1 MiB, not UTF-8: line 3, U+202E",
                "is N MiB, not UTF-8: line N, U+202E",
            ),
            (
                "`step 1 of 2` lacks \"at most 50 ` files\" 3 times",
                "`step 1 of 2` lacks \"at most 50 ` files\" N times",
            ),
        ] {
            assert_eq!(without_measurements(message), expected);
        }
    }
}
