//! One pass over pulldown-cmark's events.

use std::sync::{Arc, OnceLock};

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};
use rustc_hash::FxHashSet;

use super::{Block, BlockKind, Link, LinkKind, Markdown, Run, RunKind, links};
use crate::{
    source::{SourceFile, Span, Spanned},
    syntax::without_lone_cr,
};

impl Markdown {
    /// Parses the body of `file`, which starts at `body_start`.
    pub fn parse(file: &Arc<SourceFile>, body_start: usize) -> Self {
        let within = Span::new(body_start, file.text.len());
        let body = without_lone_cr(file.slice(within));
        let options = Options::ENABLE_TABLES
            | Options::ENABLE_TASKLISTS
            | Options::ENABLE_FOOTNOTES
            | Options::ENABLE_STRIKETHROUGH;
        let mut builder = MarkdownBuilder::new(file, within);
        let mut events = Parser::new_ext(&body, options).into_offset_iter();
        for (event, range) in events.by_ref() {
            builder.take(event, Span::from(range).shifted(within.start));
        }
        builder.close();

        let MarkdownBuilder {
            mut markdown,
            used_targets,
            ..
        } = builder;
        for (_, definition) in events.reference_definitions().iter() {
            let span = Span::from(definition.span.clone()).shifted(within.start);
            let is_used = used_targets.contains(&*definition.dest);
            markdown.links.extend(links::definition(
                &file.text,
                span,
                &definition.dest,
                is_used,
            ));
        }
        for &html in &markdown.html {
            markdown.links.extend(links::in_html(&file.text, html));
        }
        markdown.links.sort_by_key(|link| link.target_span);
        markdown
    }
}

struct OpenLink {
    link_type: LinkType,
    target: String,
    span: Span,
}

struct MarkdownBuilder<'a> {
    text: &'a str,
    markdown: Markdown,
    /// The block that is taking runs.
    current: Option<Block>,
    list_depth: usize,
    quote_depth: usize,
    open_links: Vec<OpenLink>,
    used_targets: FxHashSet<String>,
    /// Where the last inline content ended, and so where a link's `](` can be looked for.
    inline_end: usize,
}

impl<'a> MarkdownBuilder<'a> {
    fn new(file: &'a Arc<SourceFile>, span: Span) -> Self {
        let markdown = Markdown {
            file: Arc::clone(file),
            blocks: Vec::with_capacity(span.len() / 96),
            runs: Vec::with_capacity(span.len() / 48),
            links: Vec::new(),
            references: Vec::new(),
            comments: Vec::new(),
            containers: Vec::new(),
            html: Vec::new(),
            titles: OnceLock::new(),
        };
        Self {
            text: &file.text,
            markdown,
            current: None,
            list_depth: 0,
            quote_depth: 0,
            open_links: Vec::new(),
            used_targets: FxHashSet::default(),
            inline_end: span.start,
        }
    }

    fn take(&mut self, event: Event<'_>, span: Span) {
        match event {
            Event::Start(tag) => self.start(tag, span),
            Event::End(tag) => self.end(tag, span),
            Event::Text(text) => {
                let in_code = self
                    .current
                    .as_ref()
                    .is_some_and(|block| block.kind == BlockKind::Code);
                let in_autolink = self.open_links.last().is_some_and(|link| {
                    matches!(link.link_type, LinkType::Autolink | LinkType::Email)
                });
                self.run(
                    if in_code || in_autolink {
                        RunKind::Literal
                    } else {
                        RunKind::Text
                    },
                    span,
                    Some(&text),
                );
            }
            Event::Code(code) => {
                let inner = Span::new(span.start + 1, span.end - 1);
                let is_verbatim = self.text.get(inner.range()) == Some(&code);
                self.run(
                    RunKind::Literal,
                    if is_verbatim { inner } else { span },
                    Some(&code),
                );
                self.reach(span);
            }
            Event::SoftBreak | Event::HardBreak => self.run(RunKind::Break, span, None),
            Event::InlineHtml(html) => {
                self.html(span);
                if html.starts_with("<br") {
                    self.run(RunKind::Break, span, None);
                }
                self.reach(span);
            }
            Event::Rule => self.close(),
            Event::FootnoteReference(_) | Event::TaskListMarker(_) => self.reach(span),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag<'_>, span: Span) {
        match tag {
            // A loose list wraps an item's text in a paragraph; a tight one does not.
            Tag::Paragraph
                if self
                    .current
                    .as_ref()
                    .is_some_and(|block| block.kind == BlockKind::Item) => {}
            Tag::Paragraph => self.open(BlockKind::Paragraph, span),
            Tag::Heading { level, .. } => self.open(BlockKind::Heading(level as u8), span),
            Tag::CodeBlock(_) => self.open(BlockKind::Code, span),
            Tag::TableHead => self.open(BlockKind::HeaderRow, span),
            Tag::TableRow => self.open(BlockKind::Row, span),
            Tag::HtmlBlock => {
                match html_heading(self.text, span) {
                    Some((level, title)) => {
                        self.open(BlockKind::Heading(level), span);
                        self.run(RunKind::Text, title, None);
                    }
                    None => self.open(BlockKind::Html, span),
                }
                self.html(span);
            }
            Tag::Item => {
                self.container(span);
                self.open(BlockKind::Item, Span::empty(span.trimmed(self.text).start));
            }
            Tag::List(_) => {
                self.container(span);
                self.list_depth += 1;
            }
            Tag::BlockQuote(_) => {
                self.container(span);
                self.quote_depth += 1;
            }
            Tag::Table(_) => self.container(span),
            Tag::Link {
                link_type,
                dest_url,
                ..
            }
            | Tag::Image {
                link_type,
                dest_url,
                ..
            } => {
                self.inline_end = span.start;
                self.open_links.push(OpenLink {
                    link_type,
                    target: dest_url.into_string(),
                    span,
                });
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, span: Span) {
        match tag {
            TagEnd::Link | TagEnd::Image => {
                self.finish_link();
                self.reach(span);
            }
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough => self.reach(span),
            TagEnd::TableCell => self.markdown.runs.push(Run {
                kind: RunKind::CellEnd,
                span: Span::empty(span.end),
                decoded: None,
            }),
            TagEnd::TableRow => {
                self.surplus_cells(span);
                self.close();
            }
            TagEnd::List(_) => self.list_depth -= 1,
            TagEnd::BlockQuote(_) => self.quote_depth -= 1,
            _ => self.close(),
        }
    }

    /// Reads the links in the cells that a row has beyond its header's. A renderer drops those cells,
    /// but a model is given the text as it is.
    fn surplus_cells(&mut self, row: Span) {
        let start = self.inline_end.clamp(row.start, row.end);
        let surplus = &self.text[start..row.end];
        if !surplus.contains("](") {
            return;
        }
        for (event, range) in Parser::new(surplus).into_offset_iter() {
            let span = Span::from(range).shifted(start);
            match event {
                Event::Start(tag @ (Tag::Link { .. } | Tag::Image { .. })) => self.start(tag, span),
                Event::End(tag @ (TagEnd::Link | TagEnd::Image)) => self.end(tag, span),
                Event::Text(_) | Event::Code(_) => self.reach(span),
                _ => {}
            }
        }
    }

    fn finish_link(&mut self) {
        let Some(OpenLink {
            link_type,
            target,
            span,
        }) = self.open_links.pop()
        else {
            return;
        };
        match link_type {
            LinkType::Inline => {
                let from = self.inline_end.clamp(span.start, span.end);
                if let Some(bracket) = self.text[from..span.end].find("](").map(|at| from + at) {
                    let opening = span.start
                        + if self.text[span.start..].starts_with('!') {
                            2
                        } else {
                            1
                        };
                    let label = Span::new(opening.min(bracket), bracket);
                    let target_span =
                        links::target_span(self.text, Span::new(bracket + 2, span.end));
                    self.markdown.links.push(Link {
                        kind: LinkKind::Inline { whole: span, label },
                        target,
                        target_span,
                    });
                }
            }
            LinkType::Autolink | LinkType::Email => {}
            _ => {
                if link_type == LinkType::Reference {
                    let label = Span::new(span.start, self.inline_end.clamp(span.start, span.end));
                    self.markdown
                        .references
                        .push(Spanned::new(target.clone(), label));
                }
                self.used_targets.insert(target);
            }
        }
    }

    fn container(&mut self, span: Span) {
        self.close();
        self.markdown.containers.push(span);
    }

    fn open(&mut self, kind: BlockKind, span: Span) {
        self.close();
        let first_run = self.markdown.runs.len();
        self.current = Some(Block {
            kind,
            span,
            depth: self.list_depth,
            is_quoted: self.quote_depth > 0,
            runs: first_run..first_run,
        });
    }

    fn close(&mut self) {
        if let Some(mut block) = self.current.take() {
            block.runs.end = self.markdown.runs.len();
            block.span = block.span.trimmed(self.text);
            self.markdown.blocks.push(block);
        }
    }

    /// Notes that the current block's content goes on to the end of `span`.
    fn reach(&mut self, span: Span) {
        self.inline_end = span.end;
        if let Some(block) = &mut self.current {
            block.span.end = block.span.end.max(span.end);
        }
    }

    fn run(&mut self, kind: RunKind, span: Span, text: Option<&str>) {
        if self.current.is_none() {
            // In a tight list, text after a nested block has no paragraph around it.
            self.open(BlockKind::Paragraph, span);
        }
        let written = &self.text[span.range()];
        let decoded = text
            .filter(|&text| !std::ptr::eq(written, text) && written != text)
            .map(Box::from);
        self.markdown.runs.push(Run {
            kind,
            span,
            decoded,
        });
        self.reach(span);
    }

    fn html(&mut self, span: Span) {
        let mut from = span.start;
        while let Some(start) = self.text[from..span.end].find("<!--").map(|at| from + at) {
            let end = self.text[start + 2..span.end]
                .find("-->")
                .map_or(span.end, |at| start + 2 + at + 3);
            self.markdown.html.push(Span::new(from, start));
            self.markdown.comments.push(Span::new(start, end));
            from = end;
        }
        self.markdown.html.push(Span::new(from, span.end));
    }
}

/// The level and text of an HTML block that is one plain heading, as people write to centre a title.
fn html_heading(text: &str, block: Span) -> Option<(u8, Span)> {
    let block = block.trimmed(text);
    let (opening, rest) = text[block.range()].split_once('>')?;
    let level = opening
        .strip_prefix("<h")?
        .bytes()
        .next()
        .filter(|digit| (b'1'..=b'6').contains(digit))?
        - b'0';
    let title = rest
        .strip_suffix(&format!("</h{level}>"))
        .filter(|title| !title.contains('<'))?;
    Some((
        level,
        Span::sized(block.start + opening.len() + 1, title.len()),
    ))
}
