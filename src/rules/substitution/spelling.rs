//! Ways to write `$ARGUMENTS` that look right, and that Claude Code does not fill in as meant.

use crate::{
    catalog::{
        Page,
        references::{Mention, line_around},
    },
    hosts::tool_names,
    rules::Finding,
    source::Span,
    syntax::yaml::Node,
};

pub fn check(page: &Page) -> Option<Finding> {
    if !page.body().contains("ARGUMENTS") {
        return None;
    }
    with_braces(page).or_else(|| with_field(page))
}

fn spans_of<'a>(page: &'a Page, text: &'a str) -> impl Iterator<Item = Span> + 'a {
    let starts = page.body().match_indices(text);
    let spans = starts.map(|(at, _)| Span::sized(page.body_start + at, text.len()));
    spans.filter(|&span| !Mention::new(page, span).is_warned_against())
}

/// The shell has no such variable either, so `${ARGUMENTS:-main}` is always `main`.
fn with_braces(page: &Page) -> Option<Finding> {
    let is_expansion = |&span: &Span| {
        let (before, after) = line_around(&page.file.text, span);
        // `host-load` reports one in a command that runs as the page loads.
        let is_injected =
            before.contains("!`") || Mention::new(page, span).fence_language() == Some("!");
        after.starts_with(['}', ':', '#', '%', '/']) && !before.ends_with('\\') && !is_injected
    };
    let span = spans_of(page, "${ARGUMENTS").find(is_expansion)?;
    let message =
        "`${ARGUMENTS}` has braces, so Claude Code does not fill it in, and to a shell it is empty";
    let help = "write `$ARGUMENTS`; for a default, first copy it into a variable of your own";
    (!page.body().contains("ARGUMENTS="))
        .then(|| Finding::new(page.at(span), message, help).about("braces"))
}

/// `$ARGUMENTS.port`, where the frontmatter declares an argument `port`.
fn with_field(page: &Page) -> Option<Finding> {
    let declared = &page.frontmatter.as_ref().ok()?.get("arguments")?.value;
    let described = declared
        .items()
        .iter()
        .filter_map(|item| item.value_of("name").and_then(Node::as_str));
    let mut names = tool_names(declared).into_iter().chain(described);
    names.find_map(|name| {
        let written = format!("$ARGUMENTS.{name}");
        let span = spans_of(page, &written).next()?;
        let message = format!("Claude Code puts all the arguments in place of `$ARGUMENTS`, and leaves `.{name}` after them");
        let help = format!("write `${name}`, with `arguments` as a plain list of the names, and likewise for the others");
        Some(Finding::new(page.at(span), message, help).about("fields"))
    })
}
