use std::sync::LazyLock;

/// The candidate that `typed` is most likely a slip for, if any is close.
pub fn nearest<'a, S: AsRef<str> + ?Sized + 'a>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'a S>,
) -> Option<&'a str> {
    let letters = letter_set(typed);
    let typed: String = folded(typed).collect();
    let length = typed.chars().count();
    let allowed = (length / 3).min(3);
    let distance = |candidate: &str| {
        // One edit brings at most one new letter, and takes at most one away.
        let other = letter_set(candidate);
        let (lost, gained) = (
            (letters & !other).count_ones() as usize,
            (other & !letters).count_ones() as usize,
        );
        let edits = (lost.max(gained) <= allowed
            && folded(candidate).count().abs_diff(length) <= allowed)
            .then(|| strsim::osa_distance(&typed, &folded(candidate).collect::<String>()));
        let is_abbreviated = || {
            lost.min(gained) == 0
                && typed
                    .chars()
                    .zip(folded(candidate))
                    .all(|(own, other)| own == other)
                && length.min(folded(candidate).map(char::len_utf8).sum()) >= 3
        };
        edits
            .filter(|&edits| edits <= allowed)
            .or_else(|| is_abbreviated().then_some(allowed + 1))
    };
    let scored = candidates
        .into_iter()
        .map(AsRef::as_ref)
        .filter_map(|candidate| Some((distance(candidate)?, candidate)));
    scored.min().map(|(_, candidate)| candidate)
}

fn folded(text: &str) -> impl Iterator<Item = char> {
    let lowercase = |c: char| {
        if c.is_ascii() {
            c.to_ascii_lowercase()
        } else {
            c.to_lowercase().next().unwrap_or(c)
        }
    };
    text.chars()
        .filter(|c| !matches!(c, '-' | '_' | ' '))
        .map(lowercase)
}

/// A bit for each folded character. Characters may share one.
fn letter_set(text: &str) -> u64 {
    const fn bit(c: char) -> u64 {
        1 << (c as u32 % u64::BITS)
    }
    static OF_ASCII: LazyLock<[u64; 128]> = LazyLock::new(|| {
        std::array::from_fn(|code| folded(&char::from(code as u8).to_string()).map(bit).sum())
    });
    let of_ascii = &*OF_ASCII;
    let set = text
        .bytes()
        .try_fold(0, |set, byte| Some(set | of_ascii.get(usize::from(byte))?));
    set.unwrap_or_else(|| folded(text).fold(0, |set, c| set | bit(c)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_and_abbreviations_are_near_and_other_words_are_not() {
        let known = ["debugging", "documentation", "ci", "allowed-tools"];
        assert_eq!(nearest("debuging", known), Some("debugging"));
        assert_eq!(nearest("debug", known), Some("debugging"));
        assert_eq!(nearest("CI", known), Some("ci"));
        assert_eq!(nearest("allowedTools", known), Some("allowed-tools"));
        assert_eq!(nearest("ui", known), None);
    }
}
