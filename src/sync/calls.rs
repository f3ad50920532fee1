//! Where a page calls a skill by its slash command. `/health` may as well be the path of a URL.

use crate::{
    catalog::{Triggers, slash_commands},
    source::Span,
    syntax::{Document, markdown::BlockKind},
    text::{Context, is_unspaced, lists, sentences, words},
};

/// How far from a command, in bytes, its sentence is read for signs of a path.
const MAX_CONTEXT: usize = 120;
const OPENING_MARKS: &str = "`*_([{\"'“‘«|>~-—";
const BEFORE_A_CALL: &str = "type typing types invoke invoking shortcut command run running";
/// One uses or calls an endpoint too.
const MAY_BE_BEFORE_A_CALL: &str = "use using call calling try enter";
const BEFORE_A_PLACE: &str = "in into inside within under below beneath at to from on onto";
const AROUND_A_PATH: &str = "endpoint endpoints route routes url urls uri path paths http https curl wget \
    directory folder mount mounted port localhost server";
const AROUND_A_CALL: &str = "skill shortcut slash chat";
const HTTP_METHODS: &str = "GET HEAD POST PUT PATCH DELETE";

pub struct SlashCall {
    /// The command, with its slash.
    pub span: Span,
    /// False in code, and wherever it reads like a URL or a folder. Only the author can tell what is meant there.
    pub is_certain: bool,
}

/// Each place in `document` that calls `command`, or may. Part of a URL or of a longer path is neither.
pub fn calls(document: &Document, command: &str) -> Vec<SlashCall> {
    let text = &document.file.text;
    if !text.contains(command) {
        return Vec::new();
    }
    let spans: Vec<Span> = slash_commands(text)
        .filter(|range| text[range.clone()] == *command)
        .map(Span::from)
        .filter(|&span| !is_in_address(document, span))
        .collect();
    let phrases = Triggers::of(document)
        .map(|triggers| triggers.phrases)
        .unwrap_or_default();
    let call = |span: Span| {
        let is_trigger = phrases
            .iter()
            .any(|phrase| phrase.value == command && phrase.span.contains(span.start));
        SlashCall {
            span,
            is_certain: is_trigger || reads_as_call(document, span),
        }
    };
    spans.into_iter().map(call).collect()
}

/// What stands before `span` with no space between.
fn attached_before(text: &str, span: Span) -> &str {
    let before =
        &text[text.floor_char_boundary(span.start.saturating_sub(MAX_CONTEXT))..span.start];
    before
        .rsplit(|c: char| c.is_whitespace() || is_unspaced(c))
        .next()
        .unwrap_or_default()
}

fn is_in_address(document: &Document, span: Span) -> bool {
    let (text, links) = (&document.file.text, &document.markdown().links);
    let (lead, after) = (attached_before(text, span), &text[span.end..]);
    let has_query = after
        .strip_prefix(['?', '#'])
        .is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
    let started = links.partition_point(|link| link.target_span.start <= span.start);
    let is_in_target = links[..started]
        .last()
        .is_some_and(|link| link.target_span.contains(span.start));
    has_query || is_in_target || lead.contains("://") || lead.contains(['=', '$'])
}

fn reads_as_call(document: &Document, span: Span) -> bool {
    let text = &document.file.text;
    let block = document.markdown().block_at(span.start);
    let within = match block {
        Some(block) if block.is_prose() => block.span,
        None if span.start < document.body_start => document.file.line_at(span.start),
        _ => return false,
    };
    let lead = attached_before(text, span);
    let stands_alone = lead
        .chars()
        .all(|c| OPENING_MARKS.contains(c) || !(c.is_ascii() || c.is_alphanumeric()));
    let backticks_before = text[within.start..span.start].matches('`').count();
    let is_argument_in_code = !backticks_before.is_multiple_of(2) && !lead.ends_with('`');
    if !stands_alone || is_argument_in_code {
        return false;
    }

    let start = text.floor_char_boundary(span.start.saturating_sub(MAX_CONTEXT).max(within.start));
    let end = text.floor_char_boundary((span.end + MAX_CONTEXT).min(within.end));
    let up_to = sentences(&text[start..span.end]).last().unwrap_or_default();
    let before = &up_to[..up_to.len().saturating_sub(span.len())];
    let after = sentences(&text[span.start..end])
        .next()
        .and_then(|from| from.get(span.len()..));
    let previous = words(before).last().unwrap_or_default().to_lowercase();
    if lists(BEFORE_A_CALL, &previous) {
        return true;
    }
    let after = after.unwrap_or_default();
    let header = header_of_row(document, span).unwrap_or_default();
    if [before, after, &header].into_iter().any(speaks_of_paths) {
        return false;
    }
    let is_place = lists(BEFORE_A_PLACE, &previous);
    if is_place && Context::between(before, after).is_made() {
        return false;
    }
    // `/diff-summary` is seldom a folder. `/logs` often is, so it takes a sign that it is a call.
    if text[span.start..span.end].contains('-') || block.is_none() {
        return true;
    }
    if is_place {
        return false;
    }
    let has_word_of =
        |list: &str, text: &str| words(text).any(|word| lists(list, &word.to_lowercase()));
    let is_title = block.is_some_and(|block| block.heading_level() == Some(1));
    (is_title && previous.is_empty())
        || lists(MAY_BE_BEFORE_A_CALL, &previous)
        || has_word_of(BEFORE_A_CALL, &header)
        || words(after).next() == Some("command")
        || [before, after, &header]
            .into_iter()
            .any(|text| has_word_of(AROUND_A_CALL, text))
        || (previous.is_empty() && is_under_usage(document, span))
}

/// Whether the nearest heading above `span` is about how the skill is started.
fn is_under_usage(document: &Document, span: Span) -> bool {
    const USAGE: &str = "usage use invocation shortcut command commands trigger triggers";
    let markdown = document.markdown();
    let mut blocks = markdown.blocks.iter();
    let heading =
        blocks.rposition(|block| block.span.start <= span.start && block.heading_level().is_some());
    heading.is_some_and(|index| words(markdown.heading_key(index)).any(|word| lists(USAGE, word)))
}

/// The header of the table that has `span` in one of its rows.
fn header_of_row(document: &Document, span: Span) -> Option<String> {
    let markdown = document.markdown();
    let up_to = markdown
        .blocks
        .partition_point(|block| block.span.start <= span.start);
    let mut above = markdown.blocks[..up_to].iter().rev();
    let header = above.find(|block| block.kind != BlockKind::Row)?;
    (header.kind == BlockKind::HeaderRow).then(|| markdown.text(header))
}

fn speaks_of_paths(text: &str) -> bool {
    let is_status_code = |word: &str| matches!(word.as_bytes(), [b'2'..=b'5', b'0', b'0'..=b'9']);
    let outside_urls = text
        .split_whitespace()
        .filter(|token| !token.contains("://"));
    outside_urls.flat_map(words).any(|word| {
        lists(HTTP_METHODS, word)
            || lists(AROUND_A_PATH, &word.to_lowercase())
            || is_status_code(word)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn certainty(text: &str) -> Vec<bool> {
        let document = Document::from_text(text);
        calls(&document, "/health")
            .iter()
            .map(|call| call.is_certain)
            .collect()
    }

    #[test]
    fn a_name_with_a_hyphen_is_a_call_unless_something_is_put_there() {
        let is_certain = |text| calls(&Document::from_text(text), "/diff-summary")[0].is_certain;
        assert!(is_certain("Then hand over to `/diff-summary`."));
        assert!(!is_certain("Reports are saved in `/diff-summary`."));
    }

    #[test]
    fn a_call_is_told_from_a_path() {
        for call in [
            "---\nshortcut: /health\n---\n",
            "Type `/health` to check an endpoint.",
            "Ask for **/health** in chat. It reads a URL.",
            "The `/health` command comes first.",
            "## Usage\n\n`/health` checks each service.",
            "## Triggers\n\n- `/health` checks the endpoint",
            "Use /health after a deployment.",
            "# `/health`",
            "| Shortcut | Job |\n|---|---|\n| `/health` | Checks |",
        ] {
            assert_eq!(certainty(call), [true], "{call}");
        }
        for doubtful in [
            "```yaml\npath: /health\n```",
            "Send `GET /health` first.",
            "The `/health` endpoint is open.",
            "Wait until /health answers 200.",
            "Write the output to `/health`.",
            "Files in /health are rotated.",
            "The load balancer polls `/health` every minute.",
            "`/health` is polled every minute.",
            "## Probes\n\n- `/health`: liveness",
            "Die Dateien liegen unter /health.",
            "Die Dateien liegen also unter `/health`.",
            "`/health` enthält die Dateien.",
            "Les fichiers sont dans **/health**.",
            "Filerne ligger i mappen `/health` for nu.",
            "文件在`/health`中。",
            "| Ordner | Inhalt |\n|---|---|\n| `/health` | Dateien |",
            "| Route | Use |\n|---|---|\n| `/health` | Status |",
        ] {
            assert_eq!(certainty(doubtful), [false], "{doubtful}");
        }
        for address in [
            "See https://example.com/?next=/health now.",
            "`curl \"$BASE\"/health`",
            "[a](/health)",
            "/health?full=1",
        ] {
            assert!(certainty(address).is_empty(), "{address}");
        }
    }
}
