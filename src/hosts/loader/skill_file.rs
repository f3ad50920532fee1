//! SKILL.md as hosts get it: bytes, which each decodes in its own way.

use std::borrow::Cow;

use super::{Fault, Subject};
use crate::{
    source::{Encoding, Span, decode_lossy},
    syntax::{Document, Frontmatter},
};

pub struct SkillFile<'a> {
    /// The best reading of the bytes, without a byte order mark.
    pub(in crate::hosts) text: Cow<'a, str>,
    pub(in crate::hosts) storage: Storage,
    /// Where the text is parsed already, so that an ordinary skill costs no second parse.
    pub(in crate::hosts) frontmatter: Option<&'a Frontmatter>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Utf8,
    MarkedUtf8,
    /// Meant as UTF-8 or a legacy encoding, with bytes that are not UTF-8.
    Legacy,
    /// UTF-16 or UTF-32, after a byte order mark.
    MarkedWide,
}

impl Storage {
    fn of(encoding: Encoding) -> Self {
        match encoding {
            Encoding::Utf8 => Self::Utf8,
            Encoding::Utf8Bom => Self::MarkedUtf8,
            Encoding::Utf16 { .. } => Self::MarkedWide,
        }
    }
}

impl<'a> SkillFile<'a> {
    pub fn of(document: &'a Document) -> Self {
        Self {
            text: Cow::Borrowed(&document.file.text),
            storage: Storage::of(document.file.encoding),
            frontmatter: document.frontmatter.as_ref().ok(),
        }
    }

    /// Any bytes will do, as they do for hosts that replace what they cannot decode.
    pub fn from_bytes(bytes: &'a [u8]) -> Self {
        let utf32 = |units: &[u8], read: fn([u8; 4]) -> u32| -> Cow<'a, str> {
            let units = units.as_chunks().0.iter();
            units
                .map(|&unit| char::from_u32(read(unit)).unwrap_or(char::REPLACEMENT_CHARACTER))
                .collect()
        };
        let (text, storage) = match bytes {
            [0xFF, 0xFE, 0, 0, units @ ..] => {
                (utf32(units, u32::from_le_bytes), Storage::MarkedWide)
            }
            [0, 0, 0xFE, 0xFF, units @ ..] => {
                (utf32(units, u32::from_be_bytes), Storage::MarkedWide)
            }
            _ => {
                let decoded = decode_lossy(bytes);
                let storage = match Storage::of(decoded.encoding) {
                    Storage::MarkedWide => Storage::MarkedWide,
                    _ if str::from_utf8(bytes).is_err() => Storage::Legacy,
                    storage => storage,
                };
                (decoded.text.into(), storage)
            }
        };
        Self {
            text,
            storage,
            frontmatter: None,
        }
    }

    /// The text, for a host that reads UTF-8 and `others`.
    pub(in crate::hosts) fn decoded(&self, others: &[Storage]) -> Result<&str, Fault> {
        let reason = match self.storage {
            storage if others.contains(&storage) => return Ok(&self.text),
            Storage::Utf8 => return Ok(&self.text),
            Storage::MarkedUtf8 => "SKILL.md starts with a byte order mark",
            Storage::Legacy => "SKILL.md is not valid UTF-8",
            Storage::MarkedWide => "SKILL.md is not UTF-8",
        };
        Err(Fault::new(
            Subject::Encoding,
            reason,
            "save the file as UTF-8 without a byte order mark",
        ))
    }

    pub(in crate::hosts) fn fits_in(&self, bytes: usize) -> Result<(), Fault> {
        if self.text.len() > bytes {
            Err(Fault::too_large("SKILL.md", bytes, "bytes"))
        } else {
            Ok(())
        }
    }
}

/// What stands between a first line that `opens` and the next that `closes`, without its last line end.
/// Only LF ends a line, and the tests see it with any CR.
pub fn between_lines(
    text: &str,
    opens: impl Fn(&str) -> bool,
    mut closes: impl FnMut(&str) -> bool,
) -> Result<Span, Fault> {
    let mut lines = text.split_inclusive('\n');
    let start = lines
        .next()
        .filter(|first| opens(first))
        .ok_or_else(|| Fault::no_frontmatter(text))?
        .len();
    let mut end = start;
    for line in lines {
        if closes(line) {
            return Ok(Span::sized(
                start,
                without_line_end(&text[start..end]).len(),
            ));
        }
        end += line.len();
    }
    Err(Fault::no_frontmatter(text))
}

pub fn without_line_end(text: &str) -> &str {
    text.strip_suffix('\n')
        .map_or(text, |rest| rest.strip_suffix('\r').unwrap_or(rest))
}
