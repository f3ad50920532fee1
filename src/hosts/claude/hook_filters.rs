//! The `matcher` and the `if` by which Claude Code chooses the hooks to run.

use super::hooks::{TOOL_EVENTS, UNMATCHED_EVENTS};
use crate::hosts::{
    Consequence::{self, Warns},
    manifest,
};
use crate::{
    schema::{Departure, shown},
    syntax::yaml::Node,
    text::lists,
};

/// A matcher that cannot do what it was written for.
pub(super) fn idle_matcher(event: &str, node: &Node) -> Option<(Consequence, Departure)> {
    let matcher = node
        .as_str()
        .filter(|matcher| !matches!(*matcher, "" | "*" | ".*"))?;
    let report = |result: &'static str, fault: &str, help: &str| {
        let message = format!("the matcher `{}` {fault}", shown(matcher));
        Some((
            Warns(result),
            Departure::new(node.span, matcher, message, help),
        ))
    };
    if lists(UNMATCHED_EVENTS, event) {
        let help = "remove the matcher, and test the input in the hook itself";
        return report(
            "runs the hook every time",
            &format!("has no effect on `{event}`"),
            help,
        );
    }
    if !lists(TOOL_EVENTS, event) {
        return None;
    }
    let is_name = |text: &str| {
        !text.is_empty() && manifest::ascii_name(text).is_none() && !text.contains('.')
    };
    let is_unbalanced = !matcher.contains(['\\', '['])
        && matcher.matches('(').count() != matcher.matches(')').count();
    let is_permission_rule = matcher
        .split_once('(')
        .is_some_and(|(tool, rest)| is_name(tool) && rest.contains([' ', ':', '/']));
    let is_server_alone = is_name(matcher)
        && matcher
            .strip_prefix("mcp__")
            .is_some_and(|server| !server.contains("__"));
    let never = "never runs the hook";
    if matcher.starts_with(['*', '+', '?']) || is_unbalanced {
        report(
            never,
            "is not a regular expression",
            "match tools' names, as in `Edit|Write`",
        )
    } else if is_permission_rule {
        report(
            never,
            "is tested against the tool's name alone",
            "keep the name here, and put the rule in the handler's `if`",
        )
    } else if is_server_alone && matcher.ends_with("__") {
        report(
            never,
            "is only the start of a tool's name",
            &format!("write `{}.*`", shown(matcher)),
        )
    } else if is_server_alone {
        report(
            never,
            "names a server and no tool",
            &format!("write `{}__.*`", shown(matcher)),
        )
    } else {
        None
    }
}
