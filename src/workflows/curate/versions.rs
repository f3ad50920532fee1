//! The major versions that prose gives after a technology's name.

use std::ops::RangeInclusive;

use crate::workflows::stack::{Technology, mentions::Mention};

/// A larger number is a count or a year.
const MAX_MAJOR: u32 = 99;
const JOINERS: [&str; 9] = ["/", "->", "-", "–", "→", ",", "and ", "or ", "to "];

/// From the lowest to the highest version that `text` gives for `wanted`, among its `mentions`.
pub fn named_in(
    text: &str,
    mentions: &[Mention],
    wanted: &Technology,
) -> Option<RangeInclusive<u32>> {
    let letters = |name: &str| {
        name.to_lowercase()
            .replace(|c: char| !c.is_alphanumeric(), "")
    };
    // "Expo 52" is no version of React Native.
    let is_own_name = |mention: &&Mention| {
        letters(&text[mention.range.clone()]).starts_with(&letters(wanted.name))
    };
    let own = mentions
        .iter()
        .filter(|mention| mention.technology == wanted)
        .filter(is_own_name);
    let majors: Vec<u32> = own
        .flat_map(|mention| leading_majors(&text[mention.range.end..]))
        .collect();
    Some(*majors.iter().min()?..=*majors.iter().max()?)
}

/// "16/17 → 18.3.1" gives three. "12+" has no upper end.
fn leading_majors(mut text: &str) -> Vec<u32> {
    let mut majors = Vec::new();
    loop {
        let version = text.trim_start().trim_start_matches('v');
        let rest =
            version.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | 'x'));
        let major = version[..version.len() - rest.len()]
            .split('.')
            .next()
            .and_then(|digits| digits.parse().ok());
        let is_version =
            |major: &u32| (1..=MAX_MAJOR).contains(major) && !rest.starts_with(char::is_alphabetic);
        let Some(major) = major.filter(is_version) else {
            return majors;
        };
        majors.push(major);
        majors.extend(rest.starts_with('+').then_some(u32::MAX));
        let Some(next) = JOINERS
            .iter()
            .find_map(|joiner| rest.trim_start().strip_prefix(joiner))
        else {
            return majors;
        };
        text = next;
    }
}
