use std::sync::Arc;

use super::{
    lines,
    markdown::is_heading_line,
    yaml::{self, Node, Pair, Unquoted, Value, YamlError},
};
use crate::source::Span;

const MAX_FRONTMATTER_BYTES: usize = 256 << 10;

/// How far down a misplaced opening `---` is looked for.
const MAX_LINES_ABOVE: usize = 30;

#[derive(Clone, Debug)]
pub struct Frontmatter {
    /// The lines between the two `---`, with the last one's line end.
    pub span: Span,
    pub pairs: Arc<[Pair]>,
    /// Each `#` comment, with its `#`.
    pub comments: Vec<Span>,
}

#[derive(Clone, Debug)]
pub enum FrontmatterError {
    Absent,
    /// The span is what stands above the opening `---`.
    NotFirst(Span),
    Unclosed,
    Invalid(Box<YamlError>),
}

impl Frontmatter {
    pub fn get(&self, key: &str) -> Option<&Pair> {
        self.pairs.iter().find(|pair| pair.name() == key)
    }

    /// Whether `user-invocable` keeps the page out of the slash menu.
    pub fn shuts_out_users(&self) -> bool {
        self.get("user-invocable")
            .and_then(|pair| pair.value.meant_bool())
            == Some(false)
    }

    /// `key` at the top level, or else under `metadata:`, where the specification wants the keys that it does not name.
    pub fn get_or_in_metadata(&self, key: &str) -> Option<&Pair> {
        self.get(key)
            .or_else(|| self.get("metadata")?.value.get(key))
    }
}

/// The frontmatter of `text` as a host that quotes values for its author reads it.
pub fn as_if_quoted(text: &str) -> Option<Frontmatter> {
    const MAX_UNQUOTED_VALUES: usize = 8;
    let (mut text, mut unquoted) = (text.to_owned(), Vec::new());
    for _ in 0..=MAX_UNQUOTED_VALUES {
        let value = match parse(&text).0 {
            Ok(frontmatter) => {
                let mut pairs = frontmatter.pairs.to_vec();
                for pair in &mut pairs {
                    put_back(&mut pair.value, &unquoted);
                }
                let pairs = pairs.into();
                return Some(Frontmatter {
                    pairs,
                    ..frontmatter
                });
            }
            Err(FrontmatterError::Invalid(error)) => *error.unquoted?,
            Err(_) => return None,
        };
        // Real quotes would shift every span after them.
        text.replace_range(value.span.range(), &"x".repeat(value.span.len()));
        unquoted.push(value);
    }
    None
}

/// Gives each of the `unquoted` values in `node` its text again.
fn put_back(node: &mut Node, unquoted: &[Unquoted]) {
    match &mut node.value {
        Value::Map(pairs) => pairs
            .iter_mut()
            .for_each(|pair| put_back(&mut pair.value, unquoted)),
        Value::List(items) => items.iter_mut().for_each(|item| put_back(item, unquoted)),
        Value::Scalar { text, .. } => {
            if let Some(meant) = unquoted
                .iter()
                .find(|meant| meant.span.start == node.span.start)
            {
                *text = meant.value.as_str().into();
            }
        }
    }
}

/// The frontmatter of `text`, and where the body starts.
pub fn parse(text: &str) -> (Result<Frontmatter, FrontmatterError>, usize) {
    let mut rest = lines(text);
    if !rest.next().is_some_and(|(_, line)| is_fence(line)) {
        return (
            Err(misplaced(text).map_or(FrontmatterError::Absent, FrontmatterError::NotFirst)),
            0,
        );
    }
    let mut rest = rest.peekable();
    let start = rest.peek().map_or(text.len(), |(span, _)| span.start);
    let Some((closing, _)) = rest.find(|(_, line)| is_fence(line)) else {
        return (
            Err(spoilt_fence(text).unwrap_or(FrontmatterError::Unclosed)),
            0,
        );
    };
    let body_start = rest.next().map_or(text.len(), |(span, _)| span.start);
    match parse_yaml(text, Span::new(start, closing.start)) {
        Ok(frontmatter) => (Ok(frontmatter), body_start),
        Err(error) => match (spoilt_fence(&text[..closing.start]), error) {
            (Some(cause), _) | (None, cause @ FrontmatterError::Unclosed) => (Err(cause), 0),
            (None, error) => (Err(error), body_start),
        },
    }
}

/// A line right below the keys that was meant to close them, such as `---# Title` or a longer row of dashes.
fn spoilt_fence(text: &str) -> Option<FrontmatterError> {
    let mut keys = lines(text)
        .skip(1)
        .take_while(|(_, line)| !line.trim().is_empty());
    let (span, _) = keys.find(|(_, line)| line.starts_with("---"))?;
    Some(FrontmatterError::Invalid(Box::new(YamlError::new(
        span,
        "this line has more than `---`, and does not close the frontmatter",
        "leave three dashes alone on the line",
    ))))
}

fn parse_yaml(text: &str, span: Span) -> Result<Frontmatter, FrontmatterError> {
    let invalid = |error: YamlError| FrontmatterError::Invalid(Box::new(error));
    if span.len() > MAX_FRONTMATTER_BYTES {
        let message = format!(
            "frontmatter is {} KiB; the limit is 256 KiB",
            span.len().div_ceil(1024)
        );
        return Err(invalid(YamlError::new(
            Span::new(0, 3),
            message,
            "move the bulk into the body",
        )));
    }
    let parsed = yaml::parse(text, span).map_err(|error| {
        if runs_into_body(&text[span.range()]) {
            FrontmatterError::Unclosed
        } else {
            invalid(error)
        }
    })?;
    let pairs = match parsed.root {
        None => Vec::new(),
        Some(Node {
            value: Value::Map(pairs),
            ..
        }) => pairs,
        Some(other) => {
            let message = format!("frontmatter is {}, not keys and values", other.describe());
            return Err(invalid(YamlError::new(
                other.span,
                message,
                "write one `key: value` a line, with a space after the colon",
            )));
        }
    };
    Ok(Frontmatter {
        span,
        pairs: pairs.into(),
        comments: parsed.comments,
    })
}

/// Whether what failed as YAML has a heading, and ends in prose rather than with a key. Then the closing `---` is
/// really a rule further down the body.
fn runs_into_body(yaml: &str) -> bool {
    let all: Vec<&str> = lines(yaml).map(|(_, line)| line).collect();
    let is_key = |line: &str| {
        line.split_once(':')
            .is_some_and(|(key, _)| !key.contains([' ', '*', '`']))
    };
    let heading = all
        .windows(2)
        .position(|pair| pair[0].trim().is_empty() && is_heading_line(pair[1]));
    heading.is_some_and(|heading| {
        // To YAML, a heading is a comment, and there may be several.
        let mut below = all[heading..]
            .iter()
            .filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
        let last_at_margin = below
            .clone()
            .rfind(|line| line.starts_with(char::is_alphabetic));
        below.next().is_some() && !last_at_margin.is_some_and(|line| is_key(line))
    })
}

/// Whether `line` opens or closes frontmatter.
pub fn is_fence(line: &str) -> bool {
    line.trim_end_matches([' ', '\t']) == "---"
}

fn misplaced(text: &str) -> Option<Span> {
    // Frontmatter in a code block is a sample, unless the whole file was pasted with its fence.
    let mut top = lines(text)
        .take(MAX_LINES_ABOVE)
        .take_while(|(span, line)| span.start == 0 || !line.starts_with("```"));
    let (fence, line) = top.find(|(_, line)| is_fence(line.trim_start()))?;
    let has_keys = top
        .take_while(|(_, line)| !is_fence(line))
        .any(|(_, line)| line.starts_with("name:") || line.starts_with("description:"));
    has_keys.then(|| Span::new(0, fence.end - line.trim_start().len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fences_allow_any_line_end_and_trailing_spaces() {
        for text in [
            "---\nname: a\n---\nbody",
            "--- \r\nname: a\r\n---\t\r\nbody",
            "---\rname: a\r---\rbody",
        ] {
            let (frontmatter, body) = parse(text);
            assert_eq!(
                frontmatter.unwrap().get("name").unwrap().value.as_str(),
                Some("a")
            );
            assert_eq!(&text[body..], "body");
        }
    }

    #[test]
    fn a_value_that_lacks_its_quotes_keeps_its_text_and_its_span() {
        let text = "---\nname: Plan: big\nhooks:\n  - run: echo a: b\n---\n";
        let keys = as_if_quoted(text).unwrap();
        let name = &keys.get("name").unwrap().value;
        assert_eq!(
            (name.as_str(), &text[name.span.range()]),
            (Some("Plan: big"), "Plan: big")
        );
        let hook = &keys.get("hooks").unwrap().value.items()[0];
        assert_eq!(hook.value_of("run").unwrap().as_str(), Some("echo a: b"));
    }

    #[test]
    fn each_way_of_going_wrong_is_told_apart() {
        use FrontmatterError::*;
        assert!(matches!(parse("# Title\n\n---\n\ntext").0, Err(Absent)));
        assert!(matches!(parse("\n---\nname: a\n---\n").0, Err(NotFirst(_))));
        assert!(matches!(
            parse("# Form\n```md\n---\nname: a\n---\n```\n").0,
            Err(Absent)
        ));
        assert!(matches!(
            parse("```md\n---\nname: a\n---\n```\n").0,
            Err(NotFirst(_))
        ));
        assert!(matches!(parse("---\nname: a\n").0, Err(Unclosed)));
        assert!(matches!(
            parse("---\nname: a\n\n# Title\n\nSome prose.\nMore.\n\n---\n").0,
            Err(Unclosed)
        ));
        assert!(matches!(
            parse("---\nname: a\n\nYou plan.\n\n## Steps\n\n- Read.\n\n---\n"),
            (Err(Unclosed), 0)
        ));
        assert!(matches!(
            parse("---\nname: a\n\n# A comment\ndescription: Use when: asked\n\n---\n").0,
            Err(Invalid(_))
        ));
        for end in ["# model: a\n# effort: b", "# Mine\nAuthor: Me"] {
            let text = format!("---\ndescription: Use when: asked\n\n{end}\n---\n");
            assert!(matches!(parse(&text).0, Err(Invalid(_))), "{end}");
        }
        assert!(matches!(parse("---\n- a\n---\n").0, Err(Invalid(_))));
    }
}
