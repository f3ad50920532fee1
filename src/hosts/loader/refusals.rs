//! Valid YAML that one of the hosts' parsers refuses. Each function gives the offset of the first such place.

use crate::syntax::yaml::{Node, Pair, Parsed, ScalarKind};

/// serde_yaml's limit, less the frontmatter's own map.
const MAX_DEPTH: usize = 127;

/// The first place that `at_fault` gives for a value in `pairs`, however deep. It is told how many hold the value.
fn first(pairs: &[Pair], at_fault: &impl Fn(&Node, usize) -> Option<usize>) -> Option<usize> {
    fn below(
        node: &Node,
        depth: usize,
        at_fault: &impl Fn(&Node, usize) -> Option<usize>,
    ) -> Option<usize> {
        let values = node.pairs().iter().map(|pair| &pair.value);
        let mut children = node.items().iter().chain(values);
        at_fault(node, depth)
            .or_else(|| children.find_map(|child| below(child, depth + 1, at_fault)))
    }
    pairs
        .iter()
        .find_map(|pair| below(&pair.value, 1, at_fault))
}

/// `[a:]`, where libyaml wants a space after the colon.
pub fn colon_at_bracket(text: &str, pairs: &[Pair]) -> Option<usize> {
    first(pairs, &|node, _| {
        let plain = node.pairs().iter().filter(|pair| pair.key.is_plain());
        plain
            .map(|pair| pair.key.span.end)
            .find(|&end| matches!(text.as_bytes()[end..], [b':', b']' | b'}' | b',', ..]))
    })
}

/// `&a.b`, where libyaml takes only letters, digits, `-` and `_`.
pub fn odd_anchor(text: &str, pairs: &[Pair]) -> Option<usize> {
    let in_map = |pairs: &[Pair]| {
        pairs.iter().find_map(|pair| {
            let between = text.get(pair.key.span.end..pair.value.span.start)?;
            let anchor = between.split_whitespace().nth(1)?.strip_prefix('&')?;
            let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
            (!anchor.chars().all(is_plain)).then_some(pair.key.span.start)
        })
    };
    in_map(pairs).or_else(|| first(pairs, &|node, _| in_map(node.pairs())))
}

/// `<<: text`, where js-yaml wants maps to merge.
pub fn merged_scalar(pairs: &[Pair]) -> Option<usize> {
    let in_map = |pairs: &[Pair]| {
        let merge = pairs
            .iter()
            .find(|pair| pair.key.is_plain() && pair.name() == "<<")?;
        merge.value.text().map(|_| merge.key.span.start)
    };
    in_map(pairs).or_else(|| first(pairs, &|node, _| in_map(node.pairs())))
}

/// `!!int text`.
pub fn mistagged_number(source: &str, parsed: &Parsed) -> Option<usize> {
    let mut numbers = parsed
        .tags
        .iter()
        .filter(|(_, tag)| tag == "!!int" || tag == "!!float");
    let is_word = |at: usize| {
        source[at..]
            .trim_start_matches(['"', '\''])
            .starts_with(char::is_alphabetic)
    };
    numbers.find(|(at, _)| is_word(*at)).map(|&(at, _)| at)
}

/// An integer past 64 bits, or lists and maps nested past the limit, which serde_yaml cannot keep as a value.
pub fn oversized_value(pairs: &[Pair]) -> Option<usize> {
    first(pairs, &|node, depth| {
        let is_oversized = match node.text() {
            None => depth > MAX_DEPTH,
            // A number that is longer still is read as a float.
            Some(text) => {
                node.kind() == Some(ScalarKind::Number)
                    && text.parse::<i128>().is_ok_and(|number| {
                        u64::try_from(number).is_err() && i64::try_from(number).is_err()
                    })
            }
        };
        is_oversized.then_some(node.span.start)
    })
}
