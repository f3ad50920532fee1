//! What belongs at the cursor. It is read from the lines alone, because YAML that is being typed rarely parses.

use crate::{
    check::SUPPRESSION_MARKER,
    source::Span,
    syntax::{is_fence, lines},
};

#[derive(Debug, PartialEq, Eq)]
pub enum WantedWord<'a> {
    /// A key at the top level, or under `parent`.
    Key {
        parent: Option<&'a str>,
    },
    /// The value of `key`, or an item of it.
    Value {
        key: &'a str,
    },
    Rule,
}

pub struct Cursor<'a> {
    pub wanted: WantedWord<'a>,
    /// The word under the cursor, which a completion replaces.
    pub word: Span,
    /// The frontmatter's other lines.
    others: Vec<&'a str>,
}

impl<'a> Cursor<'a> {
    pub fn at(text: &'a str, line: Span, offset: usize) -> Option<Self> {
        let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '/');
        let before = text[line.start..offset].trim_end_matches(is_in_word);
        let after = text[offset..line.end].trim_start_matches(is_in_word);
        let word = Span::new(line.start + before.len(), line.end - after.len());
        if let Some((_, names)) = before.split_once(SUPPRESSION_MARKER) {
            return (!names.contains([':', '>'])).then_some(Self {
                wanted: WantedWord::Rule,
                word,
                others: Vec::new(),
            });
        }
        let (above, below) = frontmatter_around(text, line)?;
        // A lone dash starts an item, not a word.
        let wanted = wanted(before, &above).filter(|_| !text[word.range()].starts_with('-'))?;
        Some(Self {
            wanted,
            word,
            others: [above, below].concat(),
        })
    }

    /// Whether another line of the frontmatter has `key`.
    pub fn has_key(&self, key: &str) -> bool {
        self.others.iter().any(|line| key_of(line) == Some(key))
    }
}

/// The frontmatter's lines above and below `line`, if it is in the frontmatter, closed or not.
fn frontmatter_around(text: &str, line: Span) -> Option<(Vec<&str>, Vec<&str>)> {
    let mut above = lines(&text[..line.start]).map(|(_, line)| line);
    above.next().filter(|first| is_fence(first))?;
    let above = above
        .map(|line| (!is_fence(line)).then_some(line))
        .collect::<Option<_>>()?;
    let below = lines(&text[line.end..])
        .map(|(_, line)| line)
        .take_while(|line| !is_fence(line));
    Some((above, below.collect()))
}

/// `before` is the cursor's line up to the word.
fn wanted<'a>(before: &'a str, above: &[&'a str]) -> Option<WantedWord<'a>> {
    if before.is_empty() {
        return Some(WantedWord::Key { parent: None });
    }
    let is_item = before.trim_start().starts_with("- ");
    // A list's dashes may stand in the same column as its key.
    let depth = indent(before) + usize::from(is_item);
    let is_outer = |line: &&&str| indent(line) < depth && key_of(line).is_some();
    let parent = above
        .iter()
        .rev()
        .find(is_outer)
        .and_then(|line| key_of(line));
    if let Some((key, rest)) = before.split_once(':') {
        let rest = rest.trim_end_matches(['"', '\'']);
        let starts_value = rest.starts_with(' ')
            && (rest.trim().is_empty() || rest.trim_end().ends_with(['[', ',']));
        return (starts_value && matches!(parent, None | Some("metadata")))
            .then_some(WantedWord::Value { key: key.trim() });
    }
    match (
        before.trim().trim_end_matches(['"', '\'']).trim_end(),
        parent?,
    ) {
        ("", "metadata") => Some(WantedWord::Key { parent }),
        ("" | "-", key) => Some(WantedWord::Value { key }),
        _ => None,
    }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn key_of(line: &str) -> Option<&str> {
    line.trim_start()
        .split_once(':')
        .map(|(key, _)| key)
        .filter(|key| !key.contains([' ', '#']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_place_is_read_from_half_typed_text() {
        let value = |key| Some(WantedWord::Value { key });
        for (marked, expected) in [
            ("---\ncat@", Some(WantedWord::Key { parent: None })),
            (
                "---\nname: a\n@\n---\n",
                Some(WantedWord::Key { parent: None }),
            ),
            (
                "---\nmetadata:\n  tier: x\n  @",
                Some(WantedWord::Key {
                    parent: Some("metadata"),
                }),
            ),
            ("---\ncategory: re@v", value("category")),
            ("---\nmetadata:\n  tier: \"@", value("tier")),
            ("---\nplatforms: [vscode, @", value("platforms")),
            (
                "---\r\nplatforms:\r\n  - vscode\r\n  - az@",
                value("platforms"),
            ),
            ("---\nsupports:\n- prompt-file\n- @", value("supports")),
            ("---\nmetadata:\n  platforms: |\n    @", value("platforms")),
            (
                "<!-- skillkit-ignore V-01, bro@ -->",
                Some(WantedWord::Rule),
            ),
            ("<!-- skillkit-ignore V-01: beca@", None),
            ("---\ndescription: |\n  category: @", None),
            ("---\ncategory:@", None),
            ("---\n--@", None),
            ("---\n---\ncat@", None),
            ("cat@", None),
        ] {
            let (offset, text) = (marked.find('@').unwrap(), marked.replace('@', ""));
            let start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
            let line = Span::new(
                start,
                text[offset..]
                    .find('\n')
                    .map_or(text.len(), |at| offset + at),
            );
            assert_eq!(
                Cursor::at(&text, line, offset).map(|cursor| cursor.wanted),
                expected,
                "{marked:?}"
            );
        }
    }
}
