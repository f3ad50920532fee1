//! The regular expressions of `skillkit.toml`, and the two names that its values may stand for.

use std::{borrow::Cow, path::Path};

use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

use crate::source::{Span, paths};

const FOLDER: &str = "{folder}";
const FILE: &str = "{file}";

/// What `{folder}` and `{file}` stand for in one file.
#[derive(Debug)]
pub struct Placeholders {
    folder: String,
    file: String,
}

impl Placeholders {
    /// For `file`, in the skill or plugin whose root is `folder`.
    pub fn new(folder: &Path, file: &Path) -> Self {
        let file = paths::name(file);
        Self {
            folder: paths::name(folder).into_owned(),
            file: file.split('.').next().unwrap_or_default().to_owned(),
        }
    }

    pub fn fill(&self, text: &str) -> String {
        fill(text, &self.folder, &self.file)
    }
}

/// A name that itself holds `{file}` stays as it is.
fn fill(text: &str, folder: &str, file: &str) -> String {
    let pieces: Vec<String> = text
        .split(FOLDER)
        .map(|piece| piece.replace(FILE, file))
        .collect();
    pieces.join(folder)
}

/// A regular expression that is known to compile. With `BY_LINE`, `^` and `$` match at the ends of every line.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Pattern<const BY_LINE: bool = false> {
    written: String,
    /// With a stand-in for each placeholder.
    compiled: Regex,
}

impl<const BY_LINE: bool> Pattern<BY_LINE> {
    /// The expression for one file. `None` if the names make it too large to compile.
    pub fn regex(&self, names: &Placeholders) -> Option<Cow<'_, Regex>> {
        if !self.written.contains(FOLDER) && !self.written.contains(FILE) {
            return Some(Cow::Borrowed(&self.compiled));
        }
        Self::compile(&self.written, &names.folder, &names.file)
            .ok()
            .map(Cow::Owned)
    }

    /// The first `limit` matches in a file's `text`. `\n` matches any line's end, unless the expression is about `\r`.
    pub fn matches_in(&self, text: &str, names: &Placeholders, limit: usize) -> Vec<Span> {
        let Some(regex) = self.regex(names) else {
            return Vec::new();
        };
        let keeps_line_ends = self.written.contains("\\r") || !text.contains('\r');
        let searched = if keeps_line_ends {
            Cow::Borrowed(text)
        } else {
            Cow::Owned(text.replace("\r\n", "\n"))
        };
        // Where each line end that lost its CR stands in `searched`.
        let mut shortened: Vec<usize> = Vec::new();
        if !keeps_line_ends {
            shortened.extend(
                text.match_indices("\r\n")
                    .enumerate()
                    .map(|(earlier, (at, _))| at - earlier),
            );
        }
        let in_text = |at: usize| at + shortened.partition_point(|&line_end| line_end < at);
        let matches = regex.find_iter(&searched).take(limit);
        matches
            .map(|found| Span::new(in_text(found.start()), in_text(found.end())))
            .collect()
    }

    pub fn as_written(&self) -> &str {
        &self.written
    }

    /// As it is written, with the names of one file filled in.
    pub fn shown(&self, names: &Placeholders) -> String {
        names.fill(&self.written)
    }

    fn compile(written: &str, folder: &str, file: &str) -> Result<Regex, regex::Error> {
        let [folder, file] = [folder, file].map(|name| format!("(?:{})", regex::escape(name)));
        RegexBuilder::new(&fill(written, &folder, &file))
            .multi_line(BY_LINE)
            .crlf(true)
            .build()
    }
}

impl<const BY_LINE: bool> TryFrom<String> for Pattern<BY_LINE> {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        match Self::compile(&written, "folder", "file") {
            Ok(compiled) => Ok(Self { written, compiled }),
            Err(regex::Error::CompiledTooBig(_)) => {
                Err("this regular expression is too large; repeat fewer times".to_owned())
            }
            Err(error) => {
                // The lines before the last draw the expression, which the caller points at.
                let text = error.to_string();
                let cause = text
                    .lines()
                    .last()
                    .unwrap_or_default()
                    .trim_start_matches("error: ");
                Err(format!("this is not a regular expression: {cause}"))
            }
        }
    }
}

impl<const BY_LINE: bool> From<Pattern<BY_LINE>> for String {
    fn from(pattern: Pattern<BY_LINE>) -> Self {
        pattern.written
    }
}
