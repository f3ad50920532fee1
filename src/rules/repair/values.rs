//! Writes a value again as it was meant.

use std::{path::PathBuf, sync::Arc};

use crate::{
    catalog::{Page, name},
    change::{Keys, NewValue},
    hosts::Host,
    rules::{Fix, known_keys},
    source::{Encoding, SourceFile, Span, Spanned},
    sync::write,
    syntax::{
        Document, FrontmatterError, body_of, lines,
        yaml::{self, Quoting, YamlError},
    },
};

/// Each costs a parse of the frontmatter.
const MAX_QUOTED_VALUES: usize = 50;

/// Puts `meant` in the place of `found`, and leaves the quotes or markup around it.
pub fn respell(page: &Page, found: &Spanned, meant: &str) -> Option<Fix> {
    let place = page.at(write::values::respell(page, found, meant)?.span);
    Some(Fix::replace(
        format!("change `{}` to `{meant}`", found.value),
        &place,
        meant,
    ))
}

/// Quotes the text at `span`, which YAML takes for something other than a string.
pub fn quote(page: &Page, span: Span) -> Option<Fix> {
    let typed = page.file.slice(span);
    let starts_line = page.file.text[..span.start]
        .trim_end_matches(' ')
        .ends_with(['\r', '\n']);
    let is_structure =
        typed.contains(['\r', '\n']) || typed.starts_with(['*', '&', '!', '-']) || starts_line;
    // In `- "a": b`, the quotes are syntax rather than text.
    (!is_structure && !typed.starts_with(['"', '\'']))
        .then(|| Fix::replace("quote the value", &page.at(span), yaml::quote(typed)))
}

/// Quotes the value that YAML stopped at. That is safe only if quoting every such value makes the frontmatter valid, since a
/// host that repairs invalid YAML in its own way may read a half-mended one differently.
pub fn quote_rejected(file: &Arc<SourceFile>, error: &YamlError) -> Option<Fix> {
    let meant = error
        .unquoted
        .as_ref()
        .filter(|meant| meant.quoting != Quoting::Wrong)?;
    let fix = Fix::replace(
        "quote the value",
        &file.at(meant.span),
        yaml::quote(&meant.value),
    );
    Some(fix.guess_if(!is_mended_by_quoting(&file.text) || starts_programs(&file.text)))
}

fn is_mended_by_quoting(text: &str) -> bool {
    let mut text = text[..text.len() - body_of(text).len()].to_owned();
    for _ in 0..MAX_QUOTED_VALUES {
        let Ok(document) = Document::parse(SourceFile::new(
            PathBuf::new(),
            text.clone(),
            Encoding::Utf8,
        )) else {
            return false;
        };
        let Err(FrontmatterError::Invalid(error)) = &document.frontmatter else {
            return document.frontmatter.is_ok();
        };
        let Some(meant) = error
            .unquoted
            .as_ref()
            .filter(|meant| meant.quoting == Quoting::Right && !ends_in_a_key(&meant.value))
        else {
            return false;
        };
        text.replace_range(meant.span.range(), &yaml::quote(&meant.value));
    }
    false
}

/// Whether `value` may be two lines that were joined: `Deploys it. disable-model-invocation: true`.
fn ends_in_a_key(value: &str) -> bool {
    let forms = || Host::ALL.iter().flat_map(|host| host.facts().parts.pages);
    let is_key = |word: &str| {
        let of_parts = forms().flat_map(|form| form.strict_keys.iter().chain(form.keys).copied());
        known_keys(&Host::ALL)
            .chain(of_parts)
            .any(|key| key.name == word)
    };
    value.match_indices(": ").any(|(colon, _)| {
        let (before, word) = value[..colon]
            .rsplit_once(' ')
            .unwrap_or(("", &value[..colon]));
        // Prose that names a key does so in the middle of a sentence, and goes on to its end.
        let is_prose = value.ends_with('.') && before.contains(' ') && !before.ends_with('.');
        is_key(word) && (!is_prose || word == "description")
    })
}

/// Whether `text` declares hooks or servers, which start to run once a host can load the file.
pub fn starts_programs(text: &str) -> bool {
    const KEYS: [&str; 4] = ["hooks", "mcpServers", "mcp_servers", "mcp-servers"];
    // The file may not parse, so a key is whatever starts a line, in YAML or in TOML.
    let head = &text[..text.len() - body_of(text).len()];
    lines(if head.is_empty() { text } else { head }).any(|(_, line)| {
        let key = line.split([':', '.', ']', '=']).next().unwrap_or(line);
        KEYS.contains(
            &key.trim_start_matches('[')
                .trim_end()
                .trim_matches(['"', '\'']),
        )
    })
}

/// Makes a list of the text that `key` has in place of one.
pub fn make_list(page: &Page, key: &str) -> Option<Fix> {
    let keys = Keys::holding(page, key)?;
    let separators: &[char] = if key == "limitations" {
        &['\n']
    } else {
        &['\n', ',']
    };
    let value = &keys.get(key)?.value;
    let items: Vec<String> = value
        .as_str()?
        .split(separators)
        .map(str::trim)
        .filter(|item| !item.is_empty())
        .map(str::to_owned)
        .collect();
    let edit = keys.set(key, NewValue::List(&items))?;
    let fix = Fix::replace(
        format!("make `{key}` a list"),
        &page.at(edit.span),
        edit.text,
    );
    // The lines of a longer text may be one wrapped sentence.
    Some(
        fix.guess_if(key == "limitations" && items.len() > 1)
            .for_catalog(),
    )
}

/// Sets a malformed shortcut to `/command`. Only its slash and letter case can be mended without guessing.
pub fn shortcut(page: &Page, found: &Spanned, command: &str) -> Option<Fix> {
    let meant = Some(format!("/{command}")).filter(|meant| name::is_shortcut(meant))?;
    Some(
        respell(page, found, &meant)?.guess_if(
            !found
                .value
                .trim_start_matches('/')
                .eq_ignore_ascii_case(command),
        ),
    )
}

/// Puts `meant` in the place of another shortcut, which is written without its slash where `meant` is.
pub fn other_shortcut(page: &Page, found: &Spanned, meant: &str) -> Option<Fix> {
    let written = if meant.starts_with('/') {
        &found.value
    } else {
        found.value.trim_start_matches('/')
    };
    let fix = respell(page, &Spanned::new(written.to_owned(), found.span), meant)?;
    Some(fix.guess_if(!written.eq_ignore_ascii_case(meant)))
}

/// Removes `above`, which stands before the frontmatter, if it is only white space.
pub fn lift_frontmatter(page: &Page, above: Span) -> Option<Fix> {
    let is_blank = page.file.slice(above).trim().is_empty();
    is_blank.then(|| {
        Fix::replace(
            "remove the white space above the frontmatter",
            &page.at(above),
            "",
        )
        .guess_if(starts_programs(&page.file.text))
    })
}
