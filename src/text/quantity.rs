//! Numbers with their units, in one spelling.

use super::lists;

const BELOW_TWENTY: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen \
    fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
const SCALES: [(&str, f64); 5] = [
    ("dozen", 12.0),
    ("hundred", 1e2),
    ("thousand k", 1e3),
    ("million", 1e6),
    ("billion", 1e9),
];

/// Each unit's spellings, its base unit, and how many of those it is.
const UNITS: &[(&str, &str, f64)] = &[
    ("ms millisecond milliseconds", "ms", 1.0),
    ("s sec secs second seconds", "ms", 1e3),
    ("min mins minute minutes", "ms", 6e4),
    ("h hr hrs hour hours", "ms", 36e5),
    ("day days", "ms", 864e5),
    ("week weeks", "ms", 6048e5),
    ("month months", "months", 1.0),
    ("year years", "months", 12.0),
    ("byte bytes", "bytes", 1.0),
    ("kb kib kilobyte kilobytes", "bytes", 1024.0),
    ("mb mib megabyte megabytes", "bytes", 1_048_576.0),
    ("gb gib gigabyte gigabytes", "bytes", 1_073_741_824.0),
    ("tb tib terabyte terabytes", "bytes", 1_099_511_627_776.0),
    ("% percent", "%", 1.0),
];

/// The value of a lowercase word such as `twelve`.
pub fn number_word(word: &str) -> Option<u32> {
    let place = |list: &str| {
        lists(list, word)
            .then(|| (0..).zip(list.split(' ')).find(|(_, known)| *known == word))?
            .map(|(place, _)| place)
    };
    place(BELOW_TWENTY)
        .or_else(|| Some(20 + 10 * place(TENS)?))
        .or((word == "single").then_some(1))
}

/// The quantity that the lowercase `words` start with: how many it takes, and a key that is the same however it is
/// spelt. `1,000`, `1 k` and `one thousand` are `1000`; `60 minutes` and `an hour` are `3600000 ms`.
pub(super) fn read(words: &[&str]) -> Option<(usize, String)> {
    let word = |at: usize| words.get(at).copied().unwrap_or_default();
    let scale = |at: usize| {
        SCALES
            .iter()
            .find(|(names, _)| lists(names, word(at)))
            .map(|&(_, scale)| scale)
    };
    let unit = |at: usize| UNITS.iter().find(|(names, ..)| lists(names, word(at)));

    let mut taken = 1;
    let mut value = match word(0) {
        "twice" => return Some((1, "2".to_owned())),
        "a" | "an"
            if word(1).len() > 2
                && word(1) != "second"
                && (scale(1).is_some() || unit(1).is_some()) =>
        {
            1.0
        }
        digits
            if digits
                .trim_start_matches('-')
                .starts_with(|c: char| c.is_ascii_digit()) =>
        {
            match digits.replace(',', "").parse::<f64>() {
                // As a version, 3.10 is not 3.1.
                Ok(value)
                    if !(digits.contains('.') && digits.ends_with('0') && value.fract() != 0.0) =>
                {
                    value
                }
                _ => return Some((1, digits.to_owned())),
            }
        }
        spelt => f64::from(number_word(spelt)?),
    };
    let is_spelt = word(0).starts_with(char::is_alphabetic);
    // The part since the last "thousand", which a further "hundred" multiplies.
    let mut group = value;
    loop {
        if let Some(scale) = scale(taken) {
            (value, group) = if scale < 1e3 {
                (value + group * (scale - 1.0), group * scale)
            } else {
                (value * scale, 0.0)
            };
            taken += 1;
            continue;
        }
        let and = usize::from(word(taken) == "and" && scale(taken - 1).is_some());
        let room = if scale(taken - 1).is_some() {
            100
        } else if lists(TENS, word(taken - 1)) {
            10
        } else {
            0
        };
        let Some(more) = number_word(word(taken + and)).filter(|&more| is_spelt && more < room)
        else {
            break;
        };
        (value, group, taken) = (
            value + f64::from(more),
            group + f64::from(more),
            taken + and + 1,
        );
    }
    Some(match unit(taken) {
        Some((_, base, size)) => (
            taken + 1,
            format!("{} {base}", (value * size * 1e6).round() / 1e6),
        ),
        None => (taken, value.to_string()),
    })
}
