//! Ways to write `$ARGUMENTS` that look right, and that Claude Code does not fill in as meant.

use crate::{
    catalog::{
        Page,
        references::{Mention, line_around},
    },
    hosts::listed_names,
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

/// Whether the page uses what is at `span`, rather than telling of it.
fn is_used(page: &Page, span: Span) -> bool {
    let mention = Mention::new(page, span);
    let is_subject =
        mention.fence_language().is_none() && mention.context().words_before().is_empty();
    !mention.is_warned_against() && !is_subject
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
    let span = page
        .spans_of("${ARGUMENTS")
        .filter(is_expansion)
        .find(|&span| is_used(page, span))?;
    let message =
        "`${ARGUMENTS}` has braces, so Claude Code does not fill it in, and to a shell it is empty";
    let help = "write `$ARGUMENTS`; for a default, first copy it into a variable of your own";
    let is_own_variable = ["ARGUMENTS=", "ARG ARGUMENTS"]
        .iter()
        .any(|sign| page.body().contains(sign));
    (!is_own_variable).then(|| Finding::new(page.at(span), message, help).about("braces"))
}

/// `$ARGUMENTS.port`, where the frontmatter declares an argument `port`.
fn with_field(page: &Page) -> Option<Finding> {
    let declared = &page.frontmatter.as_ref().ok()?.get("arguments")?.value;
    let described = declared
        .items()
        .iter()
        .filter_map(|item| item.value_of("name").and_then(Node::as_str));
    let mut names = listed_names(declared).into_iter().chain(described);
    names.find_map(|name| {
        let written = format!("$ARGUMENTS.{name}");
        let span = page.spans_of(&written).find(|&span| is_used(page, span))?;
        let message = format!("Claude Code puts all the arguments in place of `$ARGUMENTS`, and leaves `.{name}` after them");
        let help = format!("write `$ARGUMENTS` for all that the user typed; with `arguments` as a plain list of names, `${name}` is one word of it");
        Some(Finding::new(page.at(span), message, help).about("fields"))
    })
}
