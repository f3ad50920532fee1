//! The `matcher` and the `if` by which Claude Code chooses the hooks to run.

use std::sync::LazyLock;

use regex::Regex;

use super::hooks::{GUARD_EVENTS, TOOL_EVENTS, UNMATCHED_EVENTS};
use crate::{
    hosts::{
        Consequence::{self, Warns},
        manifest,
    },
    schema::{Departure, shown},
    syntax::yaml::Node,
    text::{lists, phrasing::code_series},
};

const NEVER: &str = "never runs the hook";
const SESSION_SOURCES: &str = "startup resume clear compact fork";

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
    if event == "SessionStart" && !listed_names(matcher)?.any(|name| lists(SESSION_SOURCES, name)) {
        let help = format!(
            "write {}, or several with `|` between them",
            code_series(SESSION_SOURCES.split(' '), "or")
        );
        return report(NEVER, "is no way in which a session starts", &help);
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
    if matcher.starts_with(['*', '+', '?']) || is_unbalanced {
        report(
            NEVER,
            "is not a regular expression",
            "match tools' names, as in `Edit|Write`",
        )
    } else if is_permission_rule {
        report(
            NEVER,
            "is tested against the tool's name alone",
            "keep the name here, and put the rule in the handler's `if`",
        )
    } else if is_server_alone && matcher.ends_with("__") {
        report(
            NEVER,
            "is only the start of a tool's name",
            &format!("write `{}.*`", shown(matcher)),
        )
    } else if is_server_alone {
        report(
            NEVER,
            "names a server and no tool",
            &format!("write `{}__.*`", shown(matcher)),
        )
    } else {
        None
    }
}

/// The names in a matcher that is a plain list, which it compares exactly. `None` for a regular expression.
fn listed_names(matcher: &str) -> Option<impl Iterator<Item = &str>> {
    let is_list = matcher
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_-|, ".contains(c));
    is_list.then(|| matcher.split(['|', ',']).map(str::trim))
}

/// Each of its own tools starts with a capital, and each of a server's with `mcp__`.
fn cannot_be_tool(name: &str) -> bool {
    name.starts_with(char::is_lowercase) && !name.starts_with("mcp__")
}

/// A list in which one name can match may hold the others for other hosts.
pub(super) fn tools_of_other_hosts(event: &str, node: &Node) -> Option<Departure> {
    let matcher = node.as_str().filter(|_| lists(TOOL_EVENTS, event))?;
    listed_names(matcher)?.all(cannot_be_tool).then(|| {
        let message = format!("the matcher `{}` is no tool's name", shown(matcher));
        let help = "write the name with its capitals, as in `Bash`, or a server's tool as `mcp__SERVER__TOOL`";
        Departure::new(node.span, matcher, message, help)
    })
}

/// An `if` that no call can meet. It holds one permission rule: a tool's name, and perhaps a pattern in parentheses.
pub(super) fn idle_condition(event: &str, node: &Node) -> Option<(Consequence, Departure)> {
    static ONE_RULE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)^(?:[A-Z][A-Za-z0-9_]*|mcp__[^ (|,]+)(?:\(.*\))?$")
            .expect("the pattern is valid")
    });
    static NEXT_RULE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^[^(]*\([^()]*\) *(?:[|,&]+|or|OR)? *[A-Z][A-Za-z]*\(")
            .expect("the pattern is valid")
    });
    let rule = node.as_str().filter(|rule| !rule.is_empty())?;
    let (fault, help) = if !lists(TOOL_EVENTS, event) && !lists(GUARD_EVENTS, event) {
        (
            format!("`if` tests a tool's call, and `{event}` has none"),
            "remove `if`, and test the input in the hook itself",
        )
    } else if NEXT_RULE.is_match(rule) {
        (
            "`if` holds more than one permission rule".to_owned(),
            "write a hook for each rule",
        )
    } else if !ONE_RULE.is_match(rule) {
        (
            format!("`if` is `{}`, which is not a permission rule", shown(rule)),
            "write one tool's name and its pattern, as in `Bash(git commit *)`",
        )
    } else {
        return None;
    };
    Some((Warns(NEVER), Departure::new(node.span, "if", fault, help)))
}
