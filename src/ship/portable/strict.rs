//! What the reference validator reads: block style only, without anchors,
//! aliases, tags or tabs, and with no `---` even in the middle of a line.

use crate::{
    source::{SourceFile, Span},
    syntax::yaml::{Node, Pair, Value},
};

/// Whether `span`, which holds `pair` and `comments`, can stay as it is written.
pub fn accepts(file: &SourceFile, span: Span, pair: &Pair, comments: &[Span]) -> bool {
    let text = file.slice(span);
    let mut words = comments.to_vec();
    if text.contains("---") || text.contains(is_risky) || !scalars_of(file, pair, &mut words) {
        return false;
    }
    words.sort_unstable();
    // Between the scalars and comments, block style has only indicators.
    let mut from = span.start;
    words
        .into_iter()
        .chain([Span::empty(span.end)])
        .all(|word| {
            let between = file
                .text
                .get(from..word.start.max(from))
                .unwrap_or_default();
            from = from.max(word.end);
            between
                .bytes()
                .all(|byte| b" \r\n:-|>+".contains(&byte) || byte.is_ascii_digit())
        })
}

/// `text`, a comment, without what would end the frontmatter or be refused.
pub fn comment(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if !(c == '-' && safe.ends_with("--")) {
            safe.push(if is_risky(c) { ' ' } else { c });
        }
    }
    safe
}

/// A tab, or a character that YAML 1.1 takes for a line break or does not allow.
fn is_risky(c: char) -> bool {
    (c.is_control() && !matches!(c, '\r' | '\n'))
        || matches!(
            c,
            '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}'
        )
}

/// Adds the spans of all scalars. False at an alias, whose scalars are somewhere else.
fn scalars_of(file: &SourceFile, pair: &Pair, spans: &mut Vec<Span>) -> bool {
    pair.key.text().is_some()
        && scalars(file, &pair.key, spans)
        && scalars(file, &pair.value, spans)
}

fn scalars(file: &SourceFile, node: &Node, spans: &mut Vec<Span>) -> bool {
    let typed = file.slice(node.span);
    match &node.value {
        // This also takes in a block scalar that starts with `*`, which then is merely quoted.
        _ if typed.starts_with('*') => false,
        Value::Scalar { .. } => {
            spans.push(node.span);
            true
        }
        Value::List(items) => items.iter().all(|item| scalars(file, item, spans)),
        Value::Map(pairs) => pairs.iter().all(|pair| scalars_of(file, pair, spans)),
    }
}
