//! A link's target as its author spelt it, and the same spelling of another path.

use std::{
    borrow::Cow,
    path::{Path, PathBuf},
};

use percent_encoding::{CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::{
    source::{SourceFile, Span, paths},
    syntax::markdown::{escape_target, has_scheme},
};

pub struct LinkTarget<'a> {
    /// The part before any `#` or `?`. Empty for a link within the page.
    pub span: Span,
    /// What follows `#`.
    pub anchor: Option<Span>,
    pub written: &'a str,
    /// Without escapes or percent-encoding.
    pub path: String,
    allows_spaces: bool,
}

impl<'a> LinkTarget<'a> {
    /// The target written at `whole`, which Markdown reads as `unescaped`; `None` for a URL.
    pub fn read(file: &'a SourceFile, whole: Span, unescaped: &str) -> Option<Self> {
        let whole = whole.trimmed(&file.text);
        let (source, unescaped) = (file.slice(whole), unescaped.trim());
        if has_scheme(unescaped) || unescaped.starts_with("//") || unescaped.starts_with('~') {
            return None;
        }
        // The `#` of `&#38;` starts no anchor.
        let mut marks = source
            .match_indices(['#', '?'])
            .filter(|&(at, _)| !source[..at].ends_with('&'));
        let written = &source[..marks.clone().next().map_or(source.len(), |(at, _)| at)];
        let is_enclosed = file.text[..whole.start].ends_with(['<', '"', '\'']);
        Some(Self {
            span: Span::sized(whole.start, written.len()),
            anchor: marks
                .find(|&(_, mark)| mark == "#")
                .map(|(at, _)| Span::new(whole.start + at + 1, whole.end)),
            path: decoded_path(unescaped).into_owned(),
            allows_spaces: is_enclosed && written.contains(' '),
            written,
        })
    }

    /// `path` in this target's style. The names that it already has keep their spelling.
    pub fn spell(&self, path: &str) -> String {
        let encodes_letters = self.written.is_ascii() && !self.path.is_ascii();
        let spell_name = |name: &str| {
            let mut known = self.path.split('/').zip(self.written.split('/'));
            match known.find(|&(decoded, _)| decoded == name) {
                Some((_, written))
                    if self.path.matches('/').count() == self.written.matches('/').count() =>
                {
                    written.to_owned()
                }
                _ if encodes_letters => {
                    utf8_percent_encode(&escape_target(name), CONTROLS).to_string()
                }
                _ if self.allows_spaces => escape_target(name).replace("%20", " "),
                _ => escape_target(name),
            }
        };
        path.split('/')
            .map(spell_name)
            .collect::<Vec<_>>()
            .join("/")
    }
}

pub fn decoded_path(target: &str) -> Cow<'_, str> {
    percent_decode_str(target.split(['#', '?']).next().unwrap_or_default()).decode_utf8_lossy()
}

/// Where `way` leads from `folder`, unless it climbs out of the file system.
pub fn follow(folder: &Path, way: &str) -> Option<PathBuf> {
    let climbs = way
        .split('/')
        .filter(|name| *name != ".")
        .take_while(|name| *name == "..")
        .count();
    (climbs < folder.iter().count()).then(|| paths::normalize(&folder.join(way)))
}

/// The way from `folder` to `target`: `old` if that still leads there, and otherwise one with its `./` and last `/`.
pub fn way_like(old: &str, folder: &Path, target: &Path) -> String {
    if follow(folder, old).as_deref() == Some(target) {
        return old.to_owned();
    }
    let way = paths::relative(folder, target);
    let dot = if old.starts_with("./") && way != "." {
        "./"
    } else {
        ""
    };
    format!("{dot}{way}{}", if old.ends_with('/') { "/" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Document;

    #[test]
    fn a_new_path_is_spelt_like_the_old() {
        let cases = [
            (
                "[x](a/my%20notes.md#top)",
                "é f/my notes.md",
                "é%20f/my%20notes.md",
            ),
            ("[x](<a/my notes.md>)", "e f/my notes.md", "e f/my notes.md"),
            (
                "[x](a/caf%c3%a9.md?raw=1)",
                "é/café.md",
                "%C3%A9/caf%c3%a9.md",
            ),
            (
                "[x](a/b\\_c\\(1\\).md)",
                "../b_c(1).md",
                "../b\\_c\\(1\\).md",
            ),
            ("[x](a/q&#38;a.md#end)", "b/q&a.md", "b/q&#38;a.md"),
        ];
        for (text, path, expected) in cases {
            let document = Document::from_text(text);
            let link = &document.markdown().links[0];
            assert_eq!(
                LinkTarget::read(&document.file, link.target_span, &link.target)
                    .unwrap()
                    .spell(path),
                expected
            );
        }
    }
}
