//! YAML, JSON, Markdown and shell commands, parsed with spans, and written so that text stays text.

mod document;
mod frontmatter;
pub mod json;
mod limits;
pub mod markdown;
pub mod shell;
pub mod toml;
pub mod yaml;

pub use document::Document;
pub use frontmatter::{Frontmatter, FrontmatterError, as_if_quoted, is_fence};

use std::borrow::Cow;

use crate::source::Span;

/// What follows the frontmatter in `text`.
pub fn body_of(text: &str) -> &str {
    &text[frontmatter::parse(text).1..]
}

pub fn frontmatter_of(text: &str) -> Result<Frontmatter, FrontmatterError> {
    frontmatter::parse(text).0
}

/// Each line of `text`, without its line end, whichever of the three that is.
pub fn lines(text: &str) -> impl Iterator<Item = (Span, &str)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let len = memchr::memchr2(b'\r', b'\n', rest.as_bytes()).unwrap_or(rest.len());
        let span = Span::sized(start, len);
        start = span.end
            + if rest[len..].starts_with("\r\n") {
                2
            } else {
                1
            };
        Some((span, &rest[..len]))
    })
}

/// `text` with each lone CR as LF. Offsets stay the same.
pub fn without_lone_cr(text: &str) -> Cow<'_, str> {
    let is_lone = |at: usize| text.as_bytes().get(at + 1) != Some(&b'\n');
    if !memchr::memchr_iter(b'\r', text.as_bytes()).any(is_lone) {
        return Cow::Borrowed(text);
    }
    text.char_indices()
        .map(|(at, c)| if c == '\r' && is_lone(at) { '\n' } else { c })
        .collect()
}
