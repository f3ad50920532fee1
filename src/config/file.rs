//! Parses `skillkit.toml`, with errors that give the line and the likely meaning.

use std::{fmt, path::Path, sync::Arc};

use anyhow::{Error, Result};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::Settings;
use crate::{
    source::{SourceFile, Span, paths},
    syntax::{json, without_lone_cr},
    text::{nearest, phrasing::code_series},
};

/// A fault in `skillkit.toml`, with its place for an editor to underline.
#[derive(Debug)]
pub struct ConfigError {
    pub file: Arc<SourceFile>,
    pub span: Option<Span>,
    pub message: String,
}

impl fmt::Display for ConfigError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = paths::display(&self.file.path);
        match self.span.map(|span| self.file.position(span.start)) {
            Some(at) => write!(out, "{path}:{}:{}: {}", at.line, at.column, self.message),
            None => write!(out, "{path}: {}", self.message),
        }
    }
}

impl std::error::Error for ConfigError {}

pub fn parse(file: &Arc<SourceFile>) -> Result<Settings> {
    let settings: Settings = toml::from_str(&without_lone_cr(&file.text)).map_err(|error| {
        let span = error.span().map(Span::from);
        let line = span.map_or("", |span| file.slice(file.line_at(span.start)));
        let hint = if line.contains('\u{A0}') {
            "; this line has a no-break space (U+00A0), so retype its spaces"
        } else {
            ""
        };
        error_at(file, span, &(reworded(error.message()) + hint))
    })?;
    let mut percents = settings
        .overrides
        .iter()
        .filter_map(|scope| scope.overlap_percent)
        .chain([settings.overlap_percent]);
    if let Some(percent) = percents.find(|percent| !(1..=100).contains(percent)) {
        let message = format!("`overlap-percent` is {percent}; use 1 to 100");
        return Err(error_at(
            file,
            file.text.find("overlap-percent").map(Span::empty),
            &message,
        ));
    }
    if let Some((key, fault)) = settings
        .keys
        .iter()
        .find_map(|(key, declared)| Some((key, declared.contradiction()?)))
    {
        return Err(error_at(
            file,
            file.text.find(key).map(Span::empty),
            &format!("the key `{key}` {fault}"),
        ));
    }
    let lists = [
        ("categories", settings.categories.len()),
        ("tiers", settings.tiers.len()),
        ("platforms", settings.platforms.len()),
    ];
    match lists.into_iter().find(|&(_, len)| len == 0) {
        Some((key, _)) => Err(error_at(
            file,
            file.text.find(key).map(Span::empty),
            &format!("`{key}` is empty, so no skill could pass"),
        )),
        None => Ok(settings),
    }
}

/// The line under `[keys]` that makes `key` known.
pub fn key_declaration(key: &str) -> String {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    if !key.is_empty() && key.chars().all(is_bare) {
        format!("{key} = {{}}")
    } else {
        // A JSON string is a TOML string too.
        format!("{} = {{}}", json::quote(key))
    }
}

pub fn patterns(file: &Arc<SourceFile>, root: &Path, lines: &[String]) -> Result<Gitignore> {
    let mut builder = GitignoreBuilder::new(root);
    for line in lines {
        // `./drafts` is a natural way to write it, but means nothing to gitignore.
        let pattern = line
            .strip_prefix('.')
            .filter(|rest| rest.starts_with('/'))
            .unwrap_or(line);
        // Bytes that could not be decoded may stand for any letter outside ASCII, and a private folder must stay excluded.
        let pattern = pattern.replace(char::REPLACEMENT_CHARACTER, "[! -~]*");
        builder.add_line(None, &pattern).map_err(|error| {
            error_at(
                file,
                file.text.find(line).map(Span::empty),
                &error.to_string(),
            )
        })?;
    }
    builder
        .build()
        .map_err(|error| error_at(file, None, &error.to_string()))
}

pub fn error_at(file: &Arc<SourceFile>, span: Option<Span>, message: &str) -> Error {
    let boundary = |offset| file.text.floor_char_boundary(offset);
    let span = span.map(|span| Span::new(boundary(span.start), boundary(span.end)));
    Error::new(ConfigError {
        file: Arc::clone(file),
        span,
        message: message.to_owned(),
    })
}

/// serde's "unknown field `a`, expected one of `b`, `c`", as a suggestion.
fn reworded(message: &str) -> String {
    let noun = match message.split(" `").next() {
        Some("unknown field") => "key",
        Some("unknown variant") => "value",
        _ => {
            return message
                .trim()
                .replace("usize", "a whole number")
                .replace("a sequence", "a list");
        }
    };
    let mut quoted = message.split('`').skip(1).step_by(2);
    let typed = quoted.next().unwrap_or_default();
    let known: Vec<&str> = quoted.collect();
    match nearest(typed, &known) {
        Some(meant) => format!("unknown {noun} `{typed}`; did you mean `{meant}`?"),
        None => format!("unknown {noun} `{typed}`; use {}", code_series(known, "or")),
    }
}
