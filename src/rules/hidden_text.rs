use std::sync::Arc;

use super::Finding;
use crate::{
    catalog::{Catalog, OpenFile, Skill},
    source::{SourceFile, Span},
    text::phrasing::counted,
};

rule! {
    /// Invisible characters hide text from a reviewer, or reorder it.
    ///
    /// A model reads Unicode tag characters that no editor shows, and bidirectional overrides make a line read
    /// differently from how it is stored. Flag emoji pass, and so do embeddings and isolates on a line that has
    /// right-to-left text. In the example, `<U+202E>` stands for that character.
    ///
    /// Bad, in `SKILL.md`:
    /// ```markdown
    /// ## Steps
    /// 1. Open report<U+202E>dm.exe
    /// ```
    /// Good:
    /// ```markdown
    /// ## Steps
    /// 1. Open report.md
    /// ```
    name: "hidden-text", profiles: Both, each_file: check,
    reads: FileKind::is_text, task: TaskKind::Credentials
}

fn is_tag(c: char) -> bool {
    matches!(c, '\u{E0000}'..='\u{E007F}')
}

fn is_bidirectional(c: char) -> bool {
    matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// At most one finding a line: a hidden message is many characters, and one fault.
fn check(file: OpenFile<'_>, _: Option<&Skill>, _: &Catalog) -> Vec<Finding> {
    let Some(source) = file.source else {
        return Vec::new();
    };
    let text = &source.text;
    let mut findings = Vec::new();
    let mut checked_to = 0;
    // The first bytes of those characters in UTF-8.
    for at in memchr::memchr2_iter(0xE2, 0xF3, text.as_bytes()) {
        if at >= checked_to && text[at..].starts_with(|c| is_tag(c) || is_bidirectional(c)) {
            let line = source.line_at(at);
            checked_to = line.end;
            findings.extend(hidden_tags(source, line).or_else(|| reordering(source, line)));
        }
    }
    findings
}

fn hidden_tags(source: &Arc<SourceFile>, line: Span) -> Option<Finding> {
    let mut rest = source.slice(line);
    loop {
        let (before, from_tag) = rest.split_at(rest.find(is_tag)?);
        rest = from_tag.trim_start_matches(is_tag);
        let run = &from_tag[..from_tag.len() - rest.len()];
        let count = run.chars().count();
        if !(before.ends_with('🏴') && run.ends_with('\u{E007F}') && count <= 8) {
            let span = Span::sized(line.end - from_tag.len(), run.len());
            let message = format!(
                "{} here can be read by a model but not seen",
                counted(count, "invisible tag character")
            );
            return Some(
                Finding::new(
                    source.at(span),
                    message,
                    "delete the characters, and find out who added them",
                )
                .about_digest_of(run),
            );
        }
    }
}

fn reordering(source: &Arc<SourceFile>, line: Span) -> Option<Finding> {
    let text = source.slice(line);
    let has_right_to_left =
        text.contains(|c| matches!(c, '\u{0590}'..='\u{08FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}'));
    let (at, c) = text.char_indices().find(|&(_, c)| {
        matches!(c, '\u{202D}' | '\u{202E}') || (is_bidirectional(c) && !has_right_to_left)
    })?;
    let message = format!(
        "the invisible character U+{:04X} changes the order in which this line is shown",
        u32::from(c)
    );
    Some(
        Finding::new(
            source.at(Span::sized(line.start + at, c.len_utf8())),
            message,
            "delete it, or write its code if the text is about it",
        )
        .about_digest_of(text),
    )
}
