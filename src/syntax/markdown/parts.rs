//! Cuts a body at its headings without parsing it, so that a question about one place costs one section's parse.
//!
//! A `#` heading at the margin ends every list and quote, so what follows it parses the same alone. Only a fenced
//! block or raw HTML can hide one, and the cutting stops where it is in doubt about those.

use super::links::may_define_links;
use crate::{source::Span, syntax::lines};

/// A line that is indented further is code, or inside a list.
const MOST_INDENT: usize = 3;

/// The spans that the body falls into, in order. There is at least one.
pub fn parts(text: &str, body_start: usize) -> Vec<Span> {
    let body = &text[body_start..];
    let mut headings = Vec::new();
    // A definition changes how brackets read in every section.
    let mut rest = lines(if may_define_links(body) { "" } else { body });
    while let Some((span, line)) = rest.next() {
        match at_margin(line) {
            Some((0, content)) if is_heading(content) => headings.push(body_start + span.start),
            Some((_, content)) if content.starts_with('<') => break,
            Some((indent, content))
                if opening_fence(content)
                    .is_some_and(|fence| !skip_code(&mut rest, fence, indent)) =>
            {
                break;
            }
            _ => {}
        }
    }
    // The first heading may be the page's title, which only the first part can tell.
    let starts: Vec<usize> = [body_start]
        .into_iter()
        .chain(headings.into_iter().skip(1))
        .collect();
    let ends = starts[1..].iter().copied().chain([text.len()]);
    starts
        .iter()
        .zip(ends)
        .map(|(&start, end)| Span::new(start, end))
        .collect()
}

/// The indent and the content of a line that may start a block outside any list.
fn at_margin(line: &str) -> Option<(usize, &str)> {
    let indent = line.bytes().take_while(|&byte| byte == b' ').count();
    (indent <= MOST_INDENT).then(|| (indent, &line[indent..]))
}

fn is_heading(content: &str) -> bool {
    let level = content.bytes().take_while(|&byte| byte == b'#').count();
    (1..=6).contains(&level) && content[level..].starts_with(' ')
}

fn opening_fence(content: &str) -> Option<&str> {
    let mark = content
        .bytes()
        .next()
        .filter(|mark| matches!(mark, b'`' | b'~'))?;
    let (fence, label) = content.split_at(content.bytes().take_while(|&byte| byte == mark).count());
    (fence.len() >= 3 && !(mark == b'`' && label.contains('`'))).then_some(fence)
}

/// Goes past the line that closes `fence`. False if none does, or if a list's end may have closed the block first.
fn skip_code<'a>(
    rest: &mut impl Iterator<Item = (Span, &'a str)>,
    fence: &str,
    fence_indent: usize,
) -> bool {
    for (indent, content) in rest.filter_map(|(_, line)| at_margin(line)) {
        if indent < fence_indent && !content.is_empty() {
            return false;
        }
        if content.starts_with(fence) {
            let label = content.trim_start_matches(&fence[..1]).trim_matches(' ');
            // Parsers disagree on other white space after a closing fence.
            if label.trim().is_empty() {
                return label.is_empty();
            }
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::select, test_runner::RngSeed};

    use super::*;

    #[test]
    fn a_body_is_cut_at_the_headings_that_are_certain() {
        let cut = |text: &'static str| {
            parts(text, 0)
                .into_iter()
                .map(|span| &text[span.range()])
                .collect::<Vec<_>>()
        };
        assert_eq!(
            cut("# a\n```sh\n# b\n```\n## c\n"),
            ["# a\n```sh\n# b\n```\n", "## c\n"]
        );
        assert_eq!(
            cut("# a\n- a\n  ~~~\n  b\n  ~~~\n# c\n<pre>\n# d\n"),
            ["# a\n- a\n  ~~~\n  b\n  ~~~\n", "# c\n<pre>\n# d\n"]
        );
        assert_eq!(cut("# [a]\n# b\n[a]: c.md\n").len(), 1);
        assert_eq!(cut("\n# a\n# b\n"), ["\n# a\n", "# b\n"]);
        assert_eq!(cut(""), [""]);
    }

    #[rustfmt::skip]
    const LEADS: &[&str] = &["", "", "", "", " ", "  ", "   ", "    ", "\t", "- ", "1. ", "> ", "-   ", "  - "];
    #[rustfmt::skip]
    const CONTENTS: &[&str] = &[
        "", "", "# a", "# b", "## c", "#", "####### d", "```", "```", "````", "```sh", "``` `", "```\t", "~~~", "text `a",
        "b` [c](d.md)", "<div>", "<!--", "-->", "| a |", "|---|", "---", "===", "[e]", "[e]: f.md", "[^g]", "[^g]: h",
    ];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::with_cases(3_000) })]

        #[test]
        fn the_parts_read_as_the_whole_does(
            rows in prop::collection::vec((select(LEADS), select(CONTENTS)), 1..14),
            line_end in select(&["\n", "\r\n", "\r"][..]),
        ) {
            let text: String = rows.iter().flat_map(|&(lead, content)| [lead, content, line_end]).collect();
            crate::fuzzing::parts_agree(&text);
        }
    }
}
