//! The description that the author meant, which is what a host's reading is held against.

use super::{Fault, SkillFile, Subject, dialect::Dialect};
use crate::{
    source::Span,
    syntax::{
        lines,
        yaml::{self, Node, Pair, ScalarKind},
    },
    text::{phrasing::clip, word_count},
};

/// Whether `comment`, with its `#`, looks like the rest of the plain value `kept` and not like a remark on it.
pub fn is_cut_short(key: &str, kept: &str, comment: &str) -> bool {
    let is_spaced = comment[1..].starts_with(' ') || comment.len() == 1;
    let is_prose = matches!(
        key,
        "description" | "when_to_use" | "limitations" | "compatibility" | "argument-hint"
    ) && word_count(kept) > 0;
    let is_finished = kept.ends_with(['.', '!', '?', '。'])
        || kept == "none"
        || comment.contains("skillkit-ignore");
    if is_spaced {
        is_prose && !is_finished
    } else {
        is_prose || kept.is_empty() || kept.contains(' ')
    }
}

/// The fault of a host that lists `listed`, unless that is the description that was meant.
pub fn difference(file: &SkillFile<'_>, listed: &str) -> Option<Fault> {
    let known = file
        .frontmatter
        .and_then(|known| known.get("description"))
        .map(|pair| &pair.value);
    if known.is_some_and(|node| {
        node.as_str() == Some(listed) && lost_to_comment(&file.text, node).is_none()
    }) {
        return None;
    }
    let Some(meant) = stated_text(file, "description")? else {
        let reason = "`description` is not text";
        return Some(Fault::new(
            Subject::Key("description"),
            reason,
            "write it as one line of text, in quotes",
        ));
    };
    // Quotes, escapes and line breaks that a host leaves in or takes out change nothing for a model.
    let letters = |text: &str| {
        text.chars()
            .filter(|c| c.is_alphanumeric())
            .collect::<String>()
    };
    let first = |text: &str| text.trim_start().chars().next();
    if first(&meant).is_none_or(|meant| first(listed) == Some(meant))
        && letters(listed).starts_with(&letters(&meant))
    {
        return None;
    }
    Some(
        match meant
            .strip_prefix(listed.trim())
            .filter(|rest| rest.trim_start().starts_with('#'))
        {
            Some(lost) => Fault::new(
                Subject::Comment,
                format!(
                    "` #` starts a comment, so `description` loses \"{}\"",
                    clip(lost.trim(), 40)
                ),
                "put the whole value in quotes",
            ),
            None => Fault::new(
                Subject::Wording,
                format!("`description` is read as \"{}\"", clip(listed.trim(), 40)),
                "write it as one line of text, in quotes",
            ),
        },
    )
}

/// What the author wrote for `key`, even in frontmatter that is not valid YAML. `None` where the file has no such
/// key; `Some(None)` where its value is not text.
pub fn stated_text(file: &SkillFile<'_>, key: &str) -> Option<Option<String>> {
    if let Some(known) = file.frontmatter {
        return known.get(key).map(|pair| text_of(&file.text, &pair.value));
    }
    // The YAML as a whole may be broken by another key, so this one is read alone.
    let entry = typed_entry(&file.text, key)?;
    let root = yaml::parse(entry, Span::new(0, entry.len()))
        .ok()
        .and_then(|parsed| parsed.root);
    Some(match root.as_ref().map(Node::pairs) {
        // An empty value may go on in a line that lacks its indentation.
        Some([pair]) if pair.value.span.is_empty() => {
            text_of(entry, &pair.value).or(Some(String::new()))
        }
        Some([pair]) => text_of(entry, &pair.value),
        _ => {
            let lenient = Dialect::JsYaml.parse(entry).ok();
            let text = lenient.as_ref().and_then(|keys| keys.get(key)?.as_str());
            Some(text.map_or(as_typed(entry.split_once(':')?.1), str::to_owned))
        }
    })
}

/// The last line that gives the top-level `key`, with the lines that continue it.
pub fn typed_entry<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let starts = |line: &str| {
        line.strip_prefix(key)
            .is_some_and(|rest| rest.trim_start().starts_with(':'))
    };
    let mut keys = lines(text)
        .skip(1)
        .take_while(|(span, line)| span.start < key.len() || line.trim_end() != "---")
        .peekable();
    let mut last = None;
    while let Some((first, _)) = keys.find(|(_, line)| starts(line)) {
        let mut end = first.end;
        while let Some((span, _)) =
            keys.next_if(|(_, line)| line.is_empty() || line.starts_with([' ', '\t']))
        {
            end = span.end;
        }
        last = Some(&text[first.start..end]);
    }
    last
}

fn text_of(source: &str, node: &Node) -> Option<String> {
    // `Use when: asked`, on a line of its own, is a map to YAML.
    let is_sentence =
        |pair: &Pair| pair.name().contains(' ') || pair.name().starts_with(char::is_uppercase);
    match (node.text(), lost_to_comment(source, node)) {
        (Some(kept), Some(lost)) => Some(format!("{kept} {lost}").trim().to_owned()),
        (Some(_), None) if node.kind() == Some(ScalarKind::Null) => None,
        (Some(text), None) => Some(text.to_owned()),
        (None, _) => node
            .pairs()
            .first()
            .filter(|pair| is_sentence(pair))
            .map(|_| as_typed(&source[node.span.range()])),
    }
}

fn lost_to_comment<'a>(source: &'a str, node: &Node) -> Option<&'a str> {
    let rest = &source[node.span.end..];
    // A wrapped value may go on with `#1` at the start of its next line.
    let wrapped = || {
        let next = rest
            .trim_start_matches('\r')
            .strip_prefix("\n ")?
            .trim_start_matches(' ');
        let is_finished = node.text()?.ends_with(['.', '!', '?']);
        (!is_finished && next.strip_prefix('#')?.starts_with(char::is_alphanumeric)).then_some(next)
    };
    let after = rest
        .strip_prefix([' ', '\t'])
        .filter(|after| after.starts_with('#'))
        .or_else(wrapped)?;
    let (_, comment) = lines(after).next()?;
    (node.is_plain() && is_cut_short("description", node.text()?, comment.trim_end()))
        .then_some(comment)
}

/// A value that is not valid YAML, without what was plainly meant as its syntax.
pub fn as_typed(value: &str) -> String {
    let joined = lines(value)
        .map(|(_, line)| line.trim())
        .collect::<Vec<_>>()
        .join(" ");
    let mut text = joined.trim();
    if let Some(rest) = text.strip_prefix(['|', '>']) {
        text = rest.trim_start_matches(['+', '-']).trim_start();
    }
    if let Some(at) = text
        .find(" #")
        .filter(|&at| !is_cut_short("description", text[..at].trim_end(), &text[at + 1..]))
    {
        text = text[..at].trim_end();
    }
    let unquoted = ['"', '\''].into_iter().find_map(|quote| {
        let inner = text.strip_prefix(quote)?;
        inner
            .strip_suffix(quote)
            .or((!inner.contains(quote)).then_some(inner))
    });
    unquoted.unwrap_or(text).to_owned()
}
