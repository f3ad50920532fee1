//! Where a link's target is written, in each of Markdown's ways of writing one.

use crate::source::Span;

const LINK_ATTRIBUTES: [&str; 4] = ["href=", "src=", "srcset=", "poster="];

#[derive(Clone, Debug)]
pub struct Link {
    pub kind: LinkKind,
    /// With Markdown's escapes resolved, but still percent-encoded.
    pub target: String,
    /// Without any `<` `>` or quotes around it.
    pub target_span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkKind {
    /// `[label](target)` or an image.
    Inline { whole: Span, label: Span },
    /// `[name]: target`
    Definition { is_used: bool },
    /// An attribute such as `href` or `src`.
    Html,
}

/// Whether `target` starts like `https:` or `mailto:`.
pub fn has_scheme(target: &str) -> bool {
    let scheme = target
        .bytes()
        .take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte))
        .count();
    scheme > 0 && target.as_bytes().get(scheme) == Some(&b':')
}

/// All that could be a local link in `text` from `body_start` on, found without parsing, so it may be
/// in code. A plain `](path/below)` comes with its target, and only parsing can tell what another is.
pub fn possible_links(text: &str, body_start: usize) -> impl Iterator<Item = Option<Span>> {
    let is_local = |from: usize| {
        !has_scheme(
            text[from..]
                .trim_start()
                .trim_start_matches(['<', '"', '\'']),
        )
    };
    let body = &text.as_bytes()[body_start..];
    let ends_attribute = |at: usize| {
        LINK_ATTRIBUTES
            .iter()
            .any(|name| body[..=at].ends_with(name.as_bytes()))
    };
    let plain_target = |start: usize| {
        let rest = &text[start..];
        let target = &rest[..rest.find(|c: char| !c.is_alphanumeric() && !"/._-#".contains(c))?];
        (rest[target.len()..].starts_with(')') && !target.contains(".."))
            .then(|| Span::sized(start, target.len()))
    };
    memchr::memchr2_iter(b']', b'=', body).filter_map(move |at| {
        let next = body_start + at + 1;
        match (body[at], body.get(at + 1)) {
            (b'=', _) if ends_attribute(at) && is_local(next) => Some(None),
            (b']', Some(b':')) if may_end_label(&body[..at]) && is_local(next + 1) => Some(None),
            (b']', Some(b'(')) if is_local(next + 1) => Some(plain_target(next + 1)),
            _ => None,
        }
    })
}

/// Whether the `]:` after `before` may be a definition's, which code such as `list[str]:` is not.
fn may_end_label(before: &[u8]) -> bool {
    const MAX_LABEL_BYTES: usize = 1_000;
    let near = &before[before.len().saturating_sub(MAX_LABEL_BYTES)..];
    memchr::memrchr(b'[', near).is_none_or(|bracket| {
        let mut lead = near[..bracket]
            .iter()
            .rev()
            .take_while(|byte| !matches!(byte, b'\n' | b'\r'));
        lead.all(|byte| byte.is_ascii_digit() || b" \t>-*+.)\\".contains(byte))
            || near[..bracket].ends_with(b"\\")
    })
}

/// The target at the start of `within`, which is what follows `](` or `]:`.
pub(super) fn target_span(text: &str, within: Span) -> Span {
    let rest = text[within.range()].trim_start();
    let start = within.end - rest.len();
    if let Some(bracketed) = rest.strip_prefix('<') {
        return Span::sized(start + 1, bracketed.find('>').unwrap_or(bracketed.len()));
    }
    let mut depth = 0_usize;
    let mut bytes = rest.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'(' => depth += 1,
            b')' if depth > 0 => depth -= 1,
            b')' | b' ' | b'\t' | b'\r' | b'\n' => return Span::sized(start, at),
            _ => {}
        }
    }
    Span::sized(start, rest.len())
}

pub(super) fn definition(text: &str, span: Span, target: &str, is_used: bool) -> Option<Link> {
    let after_label = span.start + text[span.range()].find("]:")? + 2;
    let target_span = target_span(text, Span::new(after_label, span.end));
    Some(Link {
        kind: LinkKind::Definition { is_used },
        target: target.to_owned(),
        target_span,
    })
}

pub(super) fn in_html(text: &str, html: Span) -> impl Iterator<Item = Link> {
    let targets = LINK_ATTRIBUTES.into_iter().flat_map(move |name| {
        attribute_values(text, html, name).flat_map(move |value| {
            if name == "srcset=" {
                candidates(text, value)
            } else {
                vec![value]
            }
        })
    });
    targets.map(|target_span| Link {
        kind: LinkKind::Html,
        target: text[target_span.range()].replace("&amp;", "&"),
        target_span,
    })
}

/// The targets in a `srcset` such as `a.png 1x, b.png 2x`.
fn candidates(text: &str, value: Span) -> Vec<Span> {
    if text[value.range()].contains("data:") {
        return Vec::new();
    }
    let mut start = value.start;
    let target = |candidate: &str| {
        let from = start + candidate.len() - candidate.trim_start().len();
        start += candidate.len() + 1;
        Some(Span::sized(
            from,
            candidate.split_whitespace().next()?.len(),
        ))
    };
    text[value.range()].split(',').filter_map(target).collect()
}

/// The values of the attribute `name_and_equals` in raw HTML.
pub(super) fn attribute_values<'a>(
    text: &'a str,
    html: Span,
    name_and_equals: &'a str,
) -> impl Iterator<Item = Span> + 'a {
    let source = &text[html.range()];
    source
        .match_indices(name_and_equals)
        .filter_map(move |(at, _)| {
            let value = &source[at + name_and_equals.len()..];
            let start = html.end - value.len();
            source[..at].ends_with(char::is_whitespace).then_some(())?;
            match value.chars().next()? {
                quote @ ('"' | '\'') => Some(Span::sized(start + 1, value[1..].find(quote)?)),
                first if first.is_alphanumeric() || first == '.' => {
                    let end = value
                        .find(|c: char| c.is_whitespace() || c == '>')
                        .filter(|_| is_in_tag(&source[..at]))?;
                    Some(Span::sized(start, end))
                }
                _ => None,
            }
        })
}

/// Whether what follows `before` is an attribute, rather than text such as `cp src=a`.
fn is_in_tag(before: &str) -> bool {
    before
        .bytes()
        .rev()
        .take(1024)
        .find(|byte| matches!(byte, b'<' | b'>'))
        == Some(b'<')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Document;

    #[test]
    fn every_form_of_link_has_its_target_span() {
        let text = "[a `](` b](one.md \"title\") [![i](two.png)](<th ree.md>) [r] [](f(1).md)\n\n\
                    <img src=\"five.png\"> <!-- <a href=\"no.md\"> --> `[no](no.md)`\n\n[r]: six.md\n";
        let document = Document::from_text(text);
        let targets: Vec<_> = document
            .markdown()
            .links
            .iter()
            .map(|link| &text[link.target_span.range()])
            .collect();
        assert_eq!(
            targets,
            [
                "one.md",
                "two.png",
                "th ree.md",
                "f(1).md",
                "five.png",
                "six.md"
            ]
        );
    }

    #[test]
    fn html_targets_may_be_bare_or_in_a_set() {
        let text = "<p><a href=a.md>run src=no</a><source srcset=\"b.png 1x, c.png 2x\"></p>\n";
        let document = Document::from_text(text);
        let targets: Vec<_> = document
            .markdown()
            .links
            .iter()
            .map(|link| &text[link.target_span.range()])
            .collect();
        assert_eq!(targets, ["a.md", "b.png", "c.png"]);
    }

    #[test]
    fn the_quick_scan_reads_only_plain_links() {
        let targets = |text, body_start| possible_links(text, body_start).collect::<Vec<_>>();
        assert_eq!(
            targets("[a](https://example.com) <a href=\"mailto:x\">", 0),
            []
        );
        assert_eq!(targets("def f() -> list[str]:\n    pass", 0), []);
        assert_eq!(targets("---[a](b.md#c)", 3), [Some(Span::new(7, 13))]);
        for body in [
            "[a](../b.md)",
            "[a]( <b.md>)",
            "[a](b.md \"t\")",
            "[a]:\n  b.md",
            "<img src='b.png'>",
            "[a](b",
        ] {
            assert_eq!(targets(body, 0), [None], "{body}");
        }
    }
}
