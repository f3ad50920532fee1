use super::{Change, Finding, Fix, Reveals};
use crate::{
    catalog::{Catalog, FileKind, OpenFile, Page, Skill},
    change::Edit,
    source::Span,
    syntax::{
        lines,
        markdown::{Block, BlockKind, Fence, fences, is_heading_line},
    },
    text::{lists, phrasing::clip},
};

rule! {
    /// A code fence ends in the wrong place, or a merge conflict was left in the text.
    ///
    /// A fence that is never closed turns the instructions after it into sample text. A fence nested in one of the same
    /// length closes it early, and from there on code and prose change places, so only the first such fault in a file
    /// is reported. Conflict markers in a code block are a sample, and pass.
    ///
    /// A faulty fence is pedantic in a reference page, which the model reads as plain text and people seldom open,
    /// and in an installed copy.
    ///
    /// Bad, in `SKILL.md`:
    /// ```markdown
    /// ## Steps
    /// ~~~markdown
    /// ~~~sh
    /// git diff
    /// ~~~
    /// ~~~
    /// ```
    /// Good:
    /// ```markdown
    /// ## Steps
    /// ~~~~markdown
    /// ~~~sh
    /// git diff
    /// ~~~
    /// ~~~~
    /// ```
    name: "broken-markdown", profiles: Both, each_file: check,
    reads: FileKind::is_markdown, task: TaskKind::Markup
}

fn check(file: OpenFile<'_>, skill: Option<&Skill>, _: &Catalog) -> Vec<Finding> {
    let Some(page) = file.page else {
        return Vec::new();
    };
    let fence = (!has_paired_fences(page)).then(|| {
        let blocks = page.markdown().blocks.iter();
        let code: Vec<&Block> = blocks
            .filter(|block| block.kind == BlockKind::Code)
            .collect();
        code.iter().enumerate().find_map(|(index, block)| {
            let finding = check_block(page, block)?;
            Some(cause_above(page, &code[..=index]).unwrap_or(finding))
        })
    });
    let fence = fence.flatten().map(|finding| {
        finding.pedantic_if(file.kind == FileKind::Reference || skill.is_some_and(Skill::is_copy))
    });
    fence.into_iter().chain(conflicts(page)).collect()
}

/// Whether each fence is closed by the next one that could, which spares the parser.
pub(super) fn has_paired_fences(page: &Page) -> bool {
    let mut all = fences(&page.file.text, page.body_start);
    while let Some(opening) = all.next() {
        if !all
            .find(|fence| fence.reaches(&opening))
            .is_some_and(|fence| fence.closes(&opening))
        {
            return false;
        }
    }
    true
}

/// The real fault, if the last of `blocks` starts at a fence that was meant to close one. A bare inner fence closes
/// the outer one unnoticed, or one fence too many opens a block, and that shows only further down.
fn cause_above(page: &Page, blocks: &[&Block]) -> Option<Finding> {
    let text = &page.file.text;
    let own_fences = |block: &Block| fences(&text[..block.span.end], block.span.start);
    let mut openings = blocks
        .iter()
        .rev()
        .filter_map(|block| Some((block, own_fences(block).next()?)))
        .peekable();
    let is_out_of_step = |(_, fence): &(_, Fence<'_>)| fence.looks_like_closing(text);
    let out_of_step: Vec<_> = std::iter::from_fn(|| openings.next_if(is_out_of_step)).collect();
    let (_, first) = out_of_step.last()?;
    let closed_early = openings.next().and_then(|(block, outer)| {
        let inner = own_fences(block).skip(1).last()?;
        match meant_end(text, outer, inner, |fence| fence.looks_like_opening(text)) {
            Some((end, _)) if end.span.start > first.span.start => nested(page, outer, inner),
            // What closed it was meant to open the block that `first` was meant to close.
            None if inner.looks_like_opening(text) && has_heading(page, outer, inner) => {
                Some(never_closed(page, outer, inner.span, "the next code block"))
            }
            _ => None,
        }
    });
    closed_early.or_else(|| {
        let finding = Finding::new(
            page.at(first.span),
            "this fence has nothing to close, so code and prose change places after it",
            "delete it, or add the fence that it was meant to close",
        );
        (out_of_step.len() > 1)
            .then(|| finding.about_digest_of(opening_lines(page, first.span.start)))
    })
}

fn has_heading(page: &Page, from: Fence<'_>, to: Fence<'_>) -> bool {
    lines(&page.file.text[from.span.end..to.span.start]).any(|(_, line)| line.starts_with("##"))
}

fn check_block(page: &Page, block: &Block) -> Option<Finding> {
    let text = &page.file.text;
    let mut within = fences(&text[..block.span.end], block.span.start);
    let opening = within
        .next()
        .filter(|first| first.span.start == block.span.start)?;
    // Four spaces before a fence make it the text of an indented block.
    if page
        .markdown()
        .literals(block)
        .next()
        .is_some_and(|content| content.start <= opening.span.start)
    {
        return None;
    }
    match within.find(|fence| fence.reaches(&opening)) {
        Some(fence) if fence.closes(&opening) => None,
        Some(inner) => nested(page, opening, inner),
        None => unclosed(page, opening, block.span.end),
    }
}

/// The fence at which the author meant `opening` to end, and the length of the longest on the way. Each fence from
/// `inner` on that `opens` a block takes one that does not.
fn meant_end<'a>(
    text: &'a str,
    opening: Fence<'_>,
    inner: Fence<'_>,
    opens: impl Fn(&Fence<'_>) -> bool,
) -> Option<(Fence<'a>, usize)> {
    let (mut depth, mut longest) = (1, opening.span.len());
    let mut later = fences(text, inner.span.start).filter(|fence| fence.reaches(&opening));
    let end = later.find(|fence| {
        depth += if opens(fence) { 1 } else { -1 };
        longest = longest.max(fence.span.len());
        depth == 0
    });
    Some((end?, longest))
}

fn nested(page: &Page, opening: Fence<'_>, inner: Fence<'_>) -> Option<Finding> {
    let text = &page.file.text;
    // A closing quotation mark, for one, names no language.
    if !inner.label.is_empty() && inner.label.chars().all(|c| "\"”'’.,;)".contains(c)) {
        let message = format!(
            "`{}` follows this fence, so it does not close the code block",
            inner.label
        );
        let finding = Finding::new(
            page.at(inner.span),
            message,
            "move that to a line of its own",
        );
        return Some(finding.about_digest_of(opening_lines(page, opening.span.start)));
    }
    // The look of a bare fence may deceive, so labels alone decide where it leads to no end.
    let meant_end = meant_end(text, opening, inner, |fence| fence.looks_like_opening(text))
        .or_else(|| {
            // One that starts code in a later section belongs to that section.
            meant_end(text, opening, inner, |fence| !fence.label.is_empty()).filter(|&(end, _)| {
                !(end.looks_like_opening(text) && has_heading(page, inner, end))
            })
        });
    let holds_markdown = lists("markdown md mdx", opening.label);
    // Code holds a block of its own language only by a slip, or in a file that it writes.
    let has_heredoc = page.file.text[opening.span.end..inner.span.start].contains("<<");
    let is_sibling =
        !holds_markdown && !has_heredoc && !inner.label.is_empty() && inner.label == opening.label;
    let is_stray = opening.looks_like_closing(text);
    let Some((end, longest)) = meant_end.filter(|_| !is_sibling && !is_stray) else {
        // A sample of Markdown that ends with its inner block is still shown as it was meant.
        return (!holds_markdown)
            .then(|| never_closed(page, opening, inner.span, "the next code block"));
    };
    let longer = page.file.slice(opening.span)[..1].repeat(longest + 1);
    let lengthen = |fence: Fence<'_>| Change::Edit {
        path: page.path().to_owned(),
        edit: Edit::replace(fence.span, &longer),
    };
    let fix = Fix::new(
        "lengthen the outer fence",
        [lengthen(opening), lengthen(end)],
    )
    .guess_if(true);
    // Around anything but Markdown, the fence may as well have lost its end.
    let message = match inner.label {
        "" => "a block nested in this one closes it early".to_owned(),
        label => format!(
            "the `{}` block nested in this one closes it early",
            clip(label, 30)
        ),
    };
    let help = format!(
        "make this fence, and the one on line {}, {} characters long; or if the two are not nested, close this one first",
        page.file.line_of(end.span.start),
        longer.len()
    );
    let finding = Finding::new(page.at(opening.span), message, help)
        .about_digest_of(opening_lines(page, opening.span.start))
        .related(page.at(inner.span), "the nested block");
    Some(finding.fix(holds_markdown.then_some(Fix {
        reveals: Reveals::Anything,
        ..fix
    })))
}

/// A block that runs on to `end` is a fault if it takes in a heading or a paragraph.
fn unclosed(page: &Page, opening: Fence<'_>, end: usize) -> Option<Finding> {
    let content = &page.file.text[opening.span.end..end];
    let is_sentence = |line: &str| {
        line.trim_start_matches(|c: char| !c.is_alphabetic())
            .starts_with(char::is_uppercase)
            && line.ends_with('.')
    };
    let mut after_blank = lines(content)
        .zip(lines(content).skip(1))
        .filter(|((_, above), _)| above.trim().is_empty());
    let (_, (span, _)) =
        after_blank.find(|(_, (_, line))| is_heading_line(line) || is_sentence(line))?;
    Some(never_closed(
        page,
        opening,
        span.shifted(opening.span.end),
        "the text after it",
    ))
}

fn never_closed(page: &Page, opening: Fence<'_>, swallowed: Span, what: &str) -> Finding {
    let message = format!("this fence is never closed, so it swallows {what}");
    Finding::new(
        page.at(opening.span),
        message,
        "close it where the code ends, or delete it if it opens nothing",
    )
    .about_digest_of(opening_lines(page, opening.span.start))
    .related(page.at(swallowed), "this is read as code")
}

/// The first two lines from `start` on, which tell one fence or conflict from another.
fn opening_lines(page: &Page, start: usize) -> &str {
    let rest = &page.file.text[start..];
    &rest[..lines(rest).nth(1).map_or(rest.len(), |(line, _)| line.end)]
}

fn conflicts(page: &Page) -> Vec<Finding> {
    let report = |at: usize| {
        let help = "keep the side that is correct, and delete the other with the marker lines";
        Finding::new(
            page.at(page.file.line_at(at)),
            "a merge conflict was never settled here",
            help,
        )
        .about_digest_of(opening_lines(page, at))
    };
    page.conflict_markers()
        .filter(|&at| at >= page.body_start)
        .map(report)
        .collect()
}
