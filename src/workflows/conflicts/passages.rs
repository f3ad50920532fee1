//! A document's text in the pieces that its author meant, which are not always Markdown's blocks: requirements that
//! stand one a line, or behind Word's bullets, make one paragraph, and indented ones make a code block.

use super::markers::split_id;
use crate::{
    source::Span,
    syntax::{self, markdown::Block, markdown::BlockKind, markdown::Markdown},
    text::has_modal,
};

/// Word's bullets, as they are pasted. The last two are its symbol fonts' private codes.
const BULLETS: [char; 9] = ['•', '·', '◦', '▪', '●', '○', '■', '\u{F0B7}', '\u{F0A7}'];

/// A paragraph with a wrapped line in every few is running text.
const MIN_LINES_PER_WRAP: usize = 4;

pub struct SpecPassage {
    pub kind: BlockKind,
    pub span: Span,
    /// How many lists it is in.
    pub depth: usize,
    pub text: String,
    /// `text` without inline code, in which brackets are no placeholder.
    pub prose: String,
    pub is_bold_line: bool,
}

pub fn passages(markdown: &Markdown) -> Vec<SpecPassage> {
    let mut passages = Vec::new();
    for block in &markdown.blocks {
        let source = markdown.file.slice(block.span);
        let is_indented =
            block.kind == BlockKind::Code && !source.trim_start().starts_with(['`', '~']);
        let is_running_text = matches!(block.kind, BlockKind::Paragraph | BlockKind::Item);
        let lines = if is_indented || is_running_text {
            statement_lines(markdown, block)
        } else {
            Vec::new()
        };
        if is_indented || lines.len() > 1 || source.starts_with(BULLETS) {
            let items = lines.into_iter().map(|span| item(markdown, block, span));
            // Real code is indented too.
            passages.extend(items.filter(|item| {
                !is_indented || split_id(&item.text).is_some() || has_modal(&item.text)
            }));
        } else if block.is_prose() && block.kind != BlockKind::HeaderRow {
            passages.push(SpecPassage {
                kind: if block.is_quoted && block.kind != BlockKind::Item {
                    BlockKind::Paragraph
                } else {
                    block.kind
                },
                span: block.span,
                depth: block.depth,
                text: markdown.cells(block).join(": "),
                prose: markdown.prose(block).text,
                is_bold_line: markdown.is_bold_line(block),
            });
        }
    }
    passages
}

/// The lines of `block`, with those that a writer merely wrapped joined again.
fn statement_lines(markdown: &Markdown, block: &Block) -> Vec<Span> {
    let lines =
        syntax::lines(markdown.file.slice(block.span)).filter(|(_, line)| !line.trim().is_empty());
    let lines: Vec<(Span, &str)> = lines
        .map(|(span, line)| (span.shifted(block.span.start), line.trim()))
        .collect();
    // Wrapping seldom ends a line where its sentence ends, or starts one with a capital.
    let starts_rule = |line: &str| {
        let first_word = line.split(' ').next().unwrap_or_default();
        line.starts_with(char::is_uppercase) && has_modal(line) && !has_modal(first_word)
    };
    let wraps = lines
        .windows(2)
        .filter(|pair| !pair[0].1.ends_with('.') && !starts_rule(pair[1].1))
        .count();
    let is_one_a_line = block.kind != BlockKind::Item && wraps * MIN_LINES_PER_WRAP < lines.len();
    let mut spans: Vec<Span> = Vec::new();
    for (at, &(span, line)) in lines.iter().enumerate() {
        let bare = line
            .trim_start_matches(['-', '*', '>', ' '])
            .replace("**", "");
        // A wrapped line may start with the mention of an id.
        let has_id = split_id(&bare).is_some()
            && (bare.contains(':') || has_modal(&bare) || bare.contains('\t'));
        let is_marked = has_id || line.starts_with(BULLETS) || line.starts_with("- ");
        let runs_on =
            at > 0 && line.starts_with(char::is_lowercase) && !lines[at - 1].1.ends_with('.');
        let comments = &markdown.comments[markdown
            .comments
            .partition_point(|comment| comment.end <= span.start)..];
        let is_comment = comments
            .first()
            .is_some_and(|comment| comment.start < span.start);
        match spans.last_mut() {
            Some(last) if is_comment || !(is_marked || is_one_a_line && !runs_on) => {
                last.end = span.end
            }
            _ => spans.push(span.trimmed(&markdown.file.text)),
        }
    }
    spans
}

fn item(markdown: &Markdown, block: &Block, span: Span) -> SpecPassage {
    let source = markdown
        .file
        .slice(span)
        .trim_start_matches(BULLETS)
        .trim_start();
    let text = Markdown::render_plain(source);
    let prose = source.split('`').step_by(2).collect();
    SpecPassage {
        kind: BlockKind::Item,
        span,
        depth: block.depth.max(1),
        text,
        prose,
        is_bold_line: false,
    }
}
