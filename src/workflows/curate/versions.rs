//! The major versions that prose gives after a technology's name.

use std::{ops::RangeInclusive, sync::LazyLock};

use regex::Regex;

use crate::{
    text::plain_words,
    workflows::stack::{Technology, mentions::NamedTechnology},
};

/// From the lowest to the highest version that `text` gives for `wanted`, among its `mentions`.
pub fn named_in(
    text: &str,
    mentions: &[NamedTechnology],
    wanted: &Technology,
) -> Option<RangeInclusive<u32>> {
    let mut majors = Vec::new();
    // "Expo 52" is no version of React Native.
    let letters = |name: &str| plain_words(name).replace(' ', "");
    for mention in mentions.iter().filter(|it| it.technology == wanted) {
        if letters(&text[mention.range.clone()]).starts_with(&letters(wanted.name)) {
            majors.extend(leading_majors(&text[mention.range.end..]));
        }
    }
    Some(*majors.iter().min()?..=*majors.iter().max()?)
}

/// "16/17 → 18.3.1" gives three, and "12+" has no upper end. A number of three digits is a count or a year.
fn leading_majors(mut text: &str) -> Vec<u32> {
    static VERSION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^ *v?([1-9][0-9]?)(?:\.[0-9x]+)*(?-u:\b)(\+)? *(/|->|[-–→,]|and |or |to )?")
            .unwrap()
    });
    let mut majors = Vec::new();
    while let Some(version) = VERSION.captures(text) {
        majors.extend(version[1].parse::<u32>());
        majors.extend(version.get(2).map(|_| u32::MAX));
        text = version.get(3).map_or("", |joiner| &text[joiner.end()..]);
    }
    majors
}
