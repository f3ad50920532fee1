//! Claude Code lists nearly anything. Where it finds no description, the body's first line stands in.

use crate::{
    hosts::loader::{
        Fault, LoadResult, Loaded, SkillFile, Storage, Subject,
        dialect::{Dialect, ParsedKeys},
        without_line_end,
    },
    source::Span,
    syntax::yaml::Node,
};

const MAX_FILE_BYTES: usize = 1_000_000;
const MAX_FRONTMATTER_UNITS: usize = 65_536;

/// The namespace of the skills that it fetches from an account.
const RESERVED_NAMESPACE: &str = "anthropic-skills";

pub(super) fn load(file: &SkillFile<'_>, folder: &str) -> LoadResult {
    file.fits_in(MAX_FILE_BYTES)?;
    let span = match file
        .decoded(&[Storage::MarkedUtf8, Storage::Legacy])
        .and_then(frontmatter)
    {
        Ok(span) => span,
        Err(fault) => return Ok(Loaded::Without(fault)),
    };
    let source = &file.text[span.range()];
    if source.len() > MAX_FRONTMATTER_UNITS && source.encode_utf16().count() > MAX_FRONTMATTER_UNITS
    {
        return Err(
            Fault::too_large("the frontmatter", MAX_FRONTMATTER_UNITS, "characters").into(),
        );
    }
    let early_end = (!source.is_empty() && !source.ends_with('\n'))
        .then(|| Fault::early_end(&file.text, span.end));
    let keys = Dialect::Bun.read(file, span).or_else(|fault| {
        let retry = |is_third_try| Dialect::Bun.parse(&rewritten(source, is_third_try)?).ok();
        retry(false).or_else(|| retry(true)).ok_or(fault)
    });
    let refusals = [
        reserved(keys.as_ref().ok(), folder),
        keys.as_ref().ok().and_then(ParsedKeys::runaway_alias),
    ];
    let listed = match keys.map(|keys| Loaded::of(keys.get_merged("description"))) {
        Ok(Loaded::With { description, .. }) => Loaded::With {
            description,
            suspect: early_end,
        },
        Ok(Loaded::Without(fault)) | Err(fault) => Loaded::Without(early_end.unwrap_or(fault)),
    };
    listed.unless(refusals)
}

/// From the first line that is not blank after the opening `---`, to the next `---` wherever in a line that is.
fn frontmatter(text: &str) -> Result<Span, Fault> {
    let find = || {
        let rest = text.strip_prefix("---")?;
        let start = "---".len() + rest[..rest.len() - rest.trim_start().len()].rfind('\n')? + 1;
        Some(Span::sized(
            start,
            memchr::memmem::find(&text.as_bytes()[start..], b"---")?,
        ))
    };
    find().ok_or_else(|| Fault::no_frontmatter(text))
}

/// Its second try: top-level values with punctuation get quotes, and tabs that indent become spaces. That passes
/// over lines that end in CRLF. A third try takes in those too, unless quotes could change what one means.
fn rewritten(source: &str, is_third_try: bool) -> Option<String> {
    let mend = |line: &str| {
        let has_cr = line.ends_with("\r\n");
        match unquoted_punctuation(without_line_end(line)).filter(|_| is_third_try || !has_cr) {
            Some((_, value)) if has_cr && may_be_syntax(value) => None,
            Some((key, value)) => Some(format!(
                "{key}: \"{}\"\n",
                value.replace('\\', "\\\\").replace('"', "\\\"")
            )),
            None => {
                let rest = line.trim_start_matches('\t');
                Some("  ".repeat(line.len() - rest.len()) + rest)
            }
        }
    };
    source.split_inclusive('\n').map(mend).collect()
}

/// The key and the value of a top-level line whose value YAML might stumble over.
fn unquoted_punctuation(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(':')?;
    let value = rest.strip_prefix([' ', '\t'])?.trim_start();
    let is_key = !key.is_empty()
        && key
            .bytes()
            .all(|byte| byte.is_ascii_alphabetic() || b"_-".contains(&byte));
    let is_quoted = ['"', '\'']
        .iter()
        .any(|&quote| value.starts_with(quote) && value.ends_with(quote));
    let is_special = value.contains(|c| "{}[]*&#!|>%@`".contains(c))
        || value.contains(": ")
        || value.starts_with(',');
    (is_key && !is_quoted && is_special && !value.contains('\r')).then_some((key, value))
}

fn may_be_syntax(value: &str) -> bool {
    match value.chars().next() {
        Some(quote @ ('"' | '\'')) => !value.contains(&format!("{quote} #")),
        Some('&' | '!' | '{' | '|' | '>') => true,
        Some('*') if value[1..].starts_with(char::is_alphanumeric) => true,
        Some('[') if !value.contains(']') => true,
        _ => value.contains(" #"),
    }
}

fn reserved(keys: Option<&ParsedKeys<'_>>, folder: &str) -> Option<Fault> {
    let name = keys
        .and_then(|keys| keys.get("name"))
        .and_then(Node::text)
        .unwrap_or_default();
    let (subject, _) = [(Subject::NameForm, name), (Subject::FolderName, folder)]
        .into_iter()
        .find(|(_, name)| {
            name.split(':')
                .next()
                .is_some_and(|first| first.eq_ignore_ascii_case(RESERVED_NAMESPACE))
        })?;
    Some(Fault::new(
        subject,
        format!("the name `{RESERVED_NAMESPACE}` is reserved"),
        "choose another name",
    ))
}
