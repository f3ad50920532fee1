//! Whether a page has its model use a path, or only names it.

use crate::{
    catalog::{
        Page,
        references::{Base, Mention, PathReference, PathRole, is_shell_language, line_around},
    },
    source::Span,
    syntax::shell,
    text::{lexicon::RUNS, lists},
};

/// Whether the model is to run or read the file by this very path.
pub fn is_used(page: &Page, path: &PathReference) -> bool {
    let mention = Mention::new(page, path.whole);
    if path.extension().is_none() && !matches!(path.role, PathRole::Run(_)) {
        return is_only_way(page, path);
    }
    let is_command =
        matches!(path.role, PathRole::Run(_) | PathRole::Printed) || is_only_way(page, path);
    let is_ordered = matches!(path.role, PathRole::InlineCode | PathRole::Prose)
        && (path.first().starts_with('.') || path.base == Base::Plugin)
        && mention.context().is_order();
    // "That skill runs `X`" describes a command that is given elsewhere.
    let before = mention.context().words_before();
    let is_described = mention.fence_language().is_none()
        && before
            .iter()
            .take(2)
            .any(|word| word.strip_suffix('s').is_some_and(|verb| lists(RUNS, verb)));
    (is_command || is_ordered)
        && !is_described
        && (path.base != Base::Unstated || !path.is_elsewhere)
        && !mention.is_warned_against()
        && !mention.is_example()
}

/// Whether a command changes into `path` or keeps it to run a script by, on a page that knows no other way there.
fn is_only_way(page: &Page, path: &PathReference) -> bool {
    let lead = line_around(&page.file.text, path.whole)
        .0
        .trim_matches([' ', '"']);
    (lead == "cd" || is_run_by_variable(page, path))
        && is_in_commands(page, path.whole)
        && !["CLAUDE_PLUGIN_ROOT", "CLAUDE_SKILL_DIR"]
            .iter()
            .any(|variable| page.body().contains(variable))
}

/// Whether the page puts `path` in a variable once and for all, and then runs a script by that.
/// A whole script that it shows is only a sample.
fn is_run_by_variable(page: &Page, path: &PathReference) -> bool {
    let (before, after) = line_around(&page.file.text, path.whole);
    let lead = before
        .trim_matches([' ', '"'])
        .trim_start_matches("export ");
    let Some(name) = lead.strip_suffix('=').filter(|name| !name.is_empty()) else {
        return false;
    };
    let starts_a_script = |span: Span| {
        let lead = page.file.text[..span.start].trim_end_matches('{');
        lead.ends_with('$') && is_run_on_its_line(page, span)
    };
    after.trim_matches([' ', '"']).is_empty()
        && !Mention::new(page, path.whole).is_in_whole_script()
        && page.spans_of(lead).count() == 1
        && page.spans_of(name).any(starts_a_script)
}

/// Whether `span` is in what a command runs, if its line is read alone.
fn is_run_on_its_line(page: &Page, span: Span) -> bool {
    let (before, after) = line_around(&page.file.text, span);
    let line = Span::new(span.start - before.len(), span.end + after.len());
    let commands = shell::commands(&page.file.text, line);
    let mut scripts = commands.iter().filter_map(|command| command.script());
    is_in_commands(page, span) && scripts.any(|(script, _)| script.span.contains(span.start))
}

fn is_in_commands(page: &Page, span: Span) -> bool {
    Mention::new(page, span)
        .fence_language()
        .is_some_and(is_shell_language)
}
