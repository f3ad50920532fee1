//! Edits to a Markdown page that follow its own style: its bullets, heading levels and rules between sections.

use crate::{
    catalog::{Page, says_only_none, says_there_are_none},
    change::Edit,
    source::Span,
    syntax::markdown::{Block, BlockKind, escape_around_code},
    text::{first_sentence, plain_words},
};

/// A section to add: its title, and its body in Markdown.
pub type NewSection<'a> = (&'a str, String);

/// `entries` as a list with the page's own bullet, or a line that says there are none.
pub fn list(page: &Page, entries: &[String]) -> String {
    if entries.is_empty() {
        return "None.".to_owned();
    }
    let markers = page
        .markdown()
        .blocks
        .iter()
        .filter(|block| is_top_item(block))
        .map(|item| marker(page, item));
    let bullet = markers
        .into_iter()
        .find(|marker| matches!(*marker, "-" | "*" | "+"))
        .unwrap_or("-");
    entries
        .iter()
        .map(|entry| format!("{bullet} {}", escape_around_code(entry)))
        .collect::<Vec<_>>()
        .join("\n")
}

/// Adds sections after the one that spans `after`, or else at the end of the page but above its footer.
pub fn add_sections(page: &Page, after: Option<Span>, sections: &[NewSection<'_>]) -> Edit {
    let all = &page.markdown().blocks;
    let blocks = after.map_or(&all[..], |span| blocks_in(page, span));
    let level = after
        .and(blocks.first())
        .and_then(Block::heading_level)
        .unwrap_or(2)
        .max(2);
    let last_heading = all
        .iter()
        .rposition(|block| block.heading_level().is_some())
        .filter(|&index| index > 0);
    let rule =
        last_heading.and_then(|index| page.markdown().rule_between(&all[index - 1], &all[index]));
    let (rule, hashes) = (
        rule.map(|rule| format!("{rule}\n\n")).unwrap_or_default(),
        "#".repeat(level.into()),
    );
    let texts: Vec<String> = sections
        .iter()
        .map(|(title, body)| format!("{rule}{hashes} {title}\n\n{body}"))
        .collect();
    match last_of_content(page, blocks) {
        Some(last) => add_block(page, last.span, &texts.join("\n\n")),
        None => add_block(
            page,
            Span::new(0, page.file.text.len()),
            &texts.join("\n\n"),
        ),
    }
}

/// Adds `text` as a block of its own below `above`.
pub fn add_block(page: &Page, above: Span, text: &str) -> Edit {
    let (file, above_end) = (&page.file, above.trimmed(&page.file.text).end);
    // The line of dashes below a table's header belongs to no block.
    let last = page.markdown().block_at(above_end.saturating_sub(1));
    let ends_in_header = last.is_some_and(|block| block.kind == BlockKind::HeaderRow);
    let line = file.line_of(above_end) + usize::from(ends_in_header);
    let end = file.line_span(line).end;
    let needs_line_end =
        end == file.text.len() || !file.slice(file.line_span(line + 1)).trim().is_empty();
    Edit::replace(
        Span::empty(end),
        format!("\n\n{text}{}", if needs_line_end { "\n" } else { "" }),
    )
}

/// Adds a paragraph at the end of the page.
pub fn add_paragraph(page: &Page, text: &str) -> Edit {
    add_block(page, Span::new(0, page.file.text.len()), text)
}

/// Adds `entry` at the end of the list in `section`, or in place of a line that says there are none.
pub fn add_entry(page: &Page, section: Span, entry: &str) -> Option<Edit> {
    let (markdown, all) = (page.markdown(), blocks_in(page, section));
    let goes_on = |two: &&[Block]| {
        two[1].heading_level().is_none() && markdown.rule_between(&two[0], &two[1]).is_none()
    };
    let own = all.get(..1 + all.windows(2).take_while(goes_on).count())?;
    let alone = || list(page, &[entry.to_owned()]);
    let none = match own {
        [_, only] if matches!(only.kind, BlockKind::Paragraph | BlockKind::Item) => {
            Some(only).filter(|only| says_there_are_none(&markdown.text(only)))
        }
        _ => None,
    };
    if let Some(only) = none
        && let Some(rest) = note_after_none(page, only)
    {
        let text = format!("{}\n\n{rest}", alone());
        let span = only.span.trimmed(&page.file.text);
        return Some(Edit::replace(span, text.trim_end()));
    }
    let Some(item) = own.iter().rfind(|block| is_top_item(block)) else {
        // Beside a list, paragraphs would no longer be entries.
        let is_prose = own.len() > 1
            && none.is_none()
            && own[1..]
                .iter()
                .all(|block| block.kind == BlockKind::Paragraph);
        let text = if is_prose {
            escape_around_code(entry)
        } else {
            alone()
        };
        return Some(add_block(page, last_of_content(page, own)?.span, &text));
    };
    let (marker, whole) = (marker(page, item), whole_item(page, item));
    let (number, mark) =
        marker.split_at(marker.floor_char_boundary(marker.len().saturating_sub(1)));
    let next = number
        .parse::<u64>()
        .map_or(marker.to_owned(), |number| format!("{}{mark}", number + 1));
    let indent = page
        .file
        .slice(Span::new(line_start(page, whole.start), whole.start));
    let end = page.file.line_at(whole.end).end;
    Some(Edit::replace(
        Span::empty(end),
        format!("\n{indent}{next} {}", escape_around_code(entry)),
    ))
}

/// What `block` goes on to say after "None": comments, a remark, further sentences. `None` if markup ties them to it.
fn note_after_none<'a>(page: &'a Page, block: &Block) -> Option<&'a str> {
    let markdown = page.markdown();
    let typed = page.file.slice(markdown.content_span(block));
    let first = first_sentence(typed.split("<!--").next()?);
    let shown = markdown.text(block);
    if says_only_none(first_sentence(&shown)) {
        let is_whole = plain_words(first) == plain_words(first_sentence(&shown));
        return Some(typed.strip_prefix(first).filter(|_| is_whole)?.trim());
    }
    let joints = [';', ':', ',', '—', '–', '-'];
    let clause = first.split(joints).next()?.split('(').next()?;
    let is_plain = says_only_none(clause) && !clause.contains(['*', '_', '[', '`', '<', '~']);
    let note = typed.strip_prefix(clause).filter(|_| is_plain)?;
    Some(note.trim_start_matches(joints).trim())
}

/// Removes the item, paragraph or table row at `span`. The last one of `section` gives way to "None."
pub fn remove_entry(page: &Page, section: Span, span: Span) -> Option<Edit> {
    let block = page
        .markdown()
        .block_at(span.start)
        .filter(|block| !block.is_quoted)?;
    let whole = if block.kind == BlockKind::Item {
        whole_item(page, block)
    } else {
        block.span.trimmed(&page.file.text)
    };
    if holds_more_than_its_words(page, whole) {
        return None;
    }
    let others = blocks_in(page, section)
        .iter()
        .filter(|other| !whole.contains(other.span.start));
    if !others.skip(1).any(|other| other.kind == block.kind) && block.kind != BlockKind::Row {
        return Some(Edit::replace(whole, "None."));
    }
    let (file, last) = (&page.file, page.file.line_of(whole.end));
    let is_blank = |line: usize| file.slice(file.line_span(line)).trim().is_empty();
    let stands_apart = is_blank(file.line_of(whole.start) - 1) && is_blank(last + 1);
    let end = file.line_span(last + 1 + usize::from(stands_apart)).start;
    Some(Edit::replace(
        Span::new(line_start(page, whole.start), end),
        "",
    ))
}

/// Notes, examples, links and comments are more than the entry, and only their author can place them.
fn holds_more_than_its_words(page: &Page, entry: Span) -> bool {
    let markdown = page.markdown();
    let links = markdown.links.iter().map(|link| link.target_span);
    let references = markdown.references.iter().map(|reference| reference.span);
    let mut asides = links
        .chain(references)
        .chain(markdown.comments.iter().copied());
    let has_attribute =
        page.file.slice(entry).contains("=\"") && page.file.slice(entry).contains("</");
    blocks_in(page, entry).len() > 1
        || has_attribute
        || asides.any(|aside| entry.contains(aside.start))
}

/// Puts `shortcut` first in `section`: as a bullet where a list opens it, and else on a line of its own.
pub fn add_shortcut(page: &Page, section: Span, shortcut: &str) -> Option<Edit> {
    let (heading, rest) = blocks_in(page, section).split_first()?;
    let first = rest
        .first()
        .filter(|first| is_top_item(first) && marker(page, first).len() == 1);
    Some(match first {
        Some(item) => {
            let start = item.span.trimmed(&page.file.text).start;
            let line = Span::new(line_start(page, start), start);
            let text = format!(
                "{}{} `{shortcut}`\n",
                page.file.slice(line),
                marker(page, item)
            );
            Edit::replace(Span::empty(line.start), text)
        }
        None => add_block(page, heading.span, &format!("Shortcut: `{shortcut}`")),
    })
}

fn blocks_in(page: &Page, span: Span) -> &[Block] {
    let blocks = &page.markdown().blocks;
    let from = blocks.partition_point(|block| block.span.start < span.start);
    &blocks[from..blocks
        .partition_point(|block| block.span.start < span.end)
        .max(from)]
}

/// The last of `blocks` that is neither a footer below a rule nor a suppression for what follows.
fn last_of_content<'a>(page: &Page, blocks: &'a [Block]) -> Option<&'a Block> {
    let tail = &blocks[blocks
        .iter()
        .rposition(|block| block.heading_level().is_some())
        .unwrap_or(0)..];
    let last_rule = tail
        .windows(2)
        .rposition(|two| page.markdown().rule_between(&two[0], &two[1]).is_some());
    let content = last_rule
        .filter(|index| tail.len() - index <= 3)
        .map_or(tail, |index| &tail[..=index]);
    content.iter().rfind(|block| {
        block.kind != BlockKind::Html || !page.file.slice(block.span).contains("skillkit-ignore")
    })
}

fn is_top_item(block: &Block) -> bool {
    block.kind == BlockKind::Item && block.depth == 1 && !block.is_quoted
}

fn marker<'a>(page: &'a Page, item: &Block) -> &'a str {
    page.file
        .slice(item.span)
        .split_whitespace()
        .next()
        .unwrap_or("-")
}

/// An item with all that is nested in it.
fn whole_item(page: &Page, item: &Block) -> Span {
    let holds = |span: &&Span| span.start <= item.span.start && item.span.end <= span.end;
    let smallest = page
        .markdown()
        .containers
        .iter()
        .filter(holds)
        .min_by_key(|span| span.len());
    smallest.unwrap_or(&item.span).trimmed(&page.file.text)
}

fn line_start(page: &Page, offset: usize) -> usize {
    page.file.line_at(offset).start
}
