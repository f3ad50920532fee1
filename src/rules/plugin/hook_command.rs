//! The shell command of one of a plugin's hooks.

use std::path::Path;

use super::faults::{Effect, Faults, Flaw, shown};
use crate::{
    catalog::{Catalog, LinkStatus},
    rules::{Change, Fix},
    source::{Span, paths},
    syntax::{json, yaml::Node},
    text::lists,
};

const ROOTS: [&str; 2] = ["${CLAUDE_PLUGIN_ROOT}", "$CLAUDE_PLUGIN_ROOT"];

/// A path that starts at the plugin's root.
struct RootedPath<'a> {
    /// In the command, from the `$` on.
    span: Span,
    /// What follows the variable, without quotes.
    below: &'a str,
    is_quoted: bool,
    /// Whether the shell adds more to the path: a variable, a pattern, an escaped space.
    is_partial: bool,
}

pub fn check(
    faults: &mut Faults<'_>,
    handler: &Node,
    root: &Path,
    catalog: &Catalog,
) -> Option<()> {
    let node = handler.value_of("command")?;
    let command = node.as_str()?;
    let found = rooted_paths(command);
    let is_shell = handler.get("args").is_none();
    if is_shell && command.contains("${user_config.") {
        let help = "move the arguments into `args`, which no shell reads";
        faults.add(
            Effect::Warns("does not run the hook"),
            Flaw::new(node.span, "a shell command holds `${user_config.…}`", help),
        );
    }
    let is_posix =
        is_shell && handler.value_of("shell").and_then(Node::as_str) != Some("powershell");
    if is_posix && found.iter().any(|path| !path.is_quoted) {
        let mut quoted = command.to_owned();
        for path in found.iter().rev().filter(|path| !path.is_quoted) {
            quoted.insert(path.span.end, '"');
            quoted.insert(path.span.start, '"');
        }
        let message = "`${CLAUDE_PLUGIN_ROOT}` has no quotes, so the hook fails where the plugin's path holds a space";
        let flaw = Flaw::new(node.span, message, "put the path in double quotes");
        faults.add(
            Effect::Unknown,
            flaw.mend("quote the path", json::quote(&quoted)),
        );
    }
    // Only what the command starts with is sure to be needed. A later path may be tested for, or written to.
    let script = found.first().filter(|path| !path.is_partial)?;
    let before: Vec<&str> = command[..script.span.start]
        .trim_end_matches(['"', '\''])
        .split_whitespace()
        .collect();
    let is_run = before
        .iter()
        .all(|word| is_runner(word) || word.starts_with('-'));
    let below = script
        .below
        .strip_prefix('/')
        .filter(|below| is_run && !below.is_empty())?;
    let flaw = |fault: &str, help: String| {
        Flaw::new(
            node.span,
            format!("the hook runs `{}`, which {fault}", shown(below)),
            help,
        )
    };
    let flaw = match catalog.locate(root, below) {
        (
            _,
            LinkStatus::Missing {
                nearest: Some(meant),
            }
            | LinkStatus::WrongCase { actual: meant },
        ) => flaw(
            "is not in the plugin",
            format!("did you mean `{}`?", paths::relative(root, &meant)),
        ),
        (_, LinkStatus::Missing { .. }) => flaw(
            "is not in the plugin",
            "add the file, or correct the path".to_owned(),
        ),
        (path, _) if before.is_empty() && is_posix && catalog.lacks_run_bit(&path) => {
            let help = format!(
                "run `chmod +x {}`, or name its interpreter first",
                paths::display(&path)
            );
            faults.add(Effect::Unknown, flaw("has no run bit", help));
            faults.findings.last_mut()?.fix = Some(Fix::new(
                "set the run bit",
                [Change::MakeExecutable { path }],
            ));
            return Some(());
        }
        _ => return None,
    };
    faults.add(Effect::Unknown, flaw);
    Some(())
}

fn is_runner(word: &str) -> bool {
    lists(
        "sh bash zsh pwsh python python3 node bun deno ruby perl uv run npx tsx exec source",
        word,
    )
}

fn rooted_paths(command: &str) -> Vec<RootedPath<'_>> {
    let mut found = Vec::new();
    // The open quote, and those that were open where a `$(` began.
    let (mut quote, mut outer_quotes) = (None, Vec::new());
    let mut characters = command.char_indices();
    while let Some((at, c)) = characters.next() {
        let rest = &command[at..];
        match (c, quote) {
            ('\\', None | Some('"')) => _ = characters.next(),
            ('"' | '\'', None) => quote = Some(c),
            _ if Some(c) == quote => quote = None,
            ('$', None | Some('"')) if rest.starts_with("$(") => outer_quotes.push(quote.take()),
            (')', None) => quote = outer_quotes.pop().flatten(),
            _ => found.extend(rooted_path(command, at, quote.is_some())),
        }
    }
    found
}

fn rooted_path(command: &str, at: usize, is_quoted: bool) -> Option<RootedPath<'_>> {
    let rest = ROOTS
        .iter()
        .find_map(|root| command[at..].strip_prefix(root))?;
    let rest = if is_quoted {
        rest.strip_prefix('"')
            .filter(|rest| rest.starts_with('/'))
            .unwrap_or(rest)
    } else {
        rest
    };
    let length = rest
        .find(|c: char| !c.is_alphanumeric() && !"/._-".contains(c))
        .unwrap_or(rest.len());
    let ends = if is_quoted && !command[..command.len() - rest.len()].ends_with('"') {
        "\"'"
    } else {
        " ;|&)"
    };
    let is_partial = rest[length..].starts_with(|c| !ends.contains(c));
    Some(RootedPath {
        span: Span::new(at, command.len() - rest.len() + length),
        below: &rest[..length],
        is_quoted,
        is_partial,
    })
}
