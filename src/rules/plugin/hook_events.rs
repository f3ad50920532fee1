//! A map of events to hooks, in Claude Code's form or in Copilot's.

use std::path::Path;

use super::{
    faults::{Effect, Faults, Flaw, NO_PLUGIN, opening, shown, slip_for},
    schemas::TEXTS,
};
use crate::{
    hosts::{Host, PluginFormat},
    schema::{Key, Schema::*, departures, optional, required},
    syntax::{
        json,
        yaml::{Node, Pair, Value},
    },
    text::{lists, nearest},
};

/// Claude Code loads nothing of a plugin whose hook for one of these is malformed, as it may be a safeguard.
const GUARD_EVENTS: &str = "PreToolUse PermissionRequest PreSkillShellCommand";
const TOOL_EVENTS: &str =
    "PreToolUse PermissionRequest PostToolUse PostToolUseFailure PermissionDenied";
const MATCHED_EVENTS: &str = "SessionStart Setup SessionEnd Notification SubagentStart SubagentStop PreCompact \
    PostCompact ConfigChange DirectoryAdded FileChanged StopFailure InstructionsLoaded UserPromptExpansion Elicitation \
    ElicitationResult PreModelSwitch PostModelSwitch";
const UNMATCHED_EVENTS: &str = "UserPromptSubmit PostToolBatch Stop TeammateIdle TaskCreated TaskCompleted \
    WorktreeCreate WorktreeRemove MessageDisplay CwdChanged";
const COPILOT_EVENTS: &str = "agentStop errorOccurred notification permissionRequest postToolUse postToolUseFailure \
    preCompact preMcpToolCall preToolUse sessionEnd sessionStart subagentStart subagentStop userPromptSubmitted \
    userPromptTransformed ErrorOccurred";

const GROUP: &[Key] = &[
    required("hooks", ListOf(&MapOf(&Any))),
    optional("matcher", Text),
];
const HANDLER: &[Key] = &[
    required("type", OneOf("command http mcp_tool prompt agent")),
    optional("timeout", PositiveNumber),
    optional("if", Text),
];
const COMMAND: &[Key] = &[
    required("command", Text),
    optional("args", TEXTS),
    optional("async", Bool),
    optional("shell", OneOf("bash powershell")),
];
const HTTP: &[Key] = &[required("url", Text)];
const MCP_TOOL: &[Key] = &[required("server", Text), required("tool", Text)];
const PROMPT: &[Key] = &[required("prompt", Text)];
const COPILOT_HANDLER: &[Key] = &[
    optional("type", OneOf("command http prompt")),
    optional("bash", Text),
    optional("powershell", Text),
    optional("timeoutSec", PositiveNumber),
];

const SKIPPED: Effect = Effect::Warns("skips the hook");
const NEVER_RUNS: Effect = Effect::Warns("never runs the hook");
const MILLISECONDS: u64 = 1000;

fn claude_events() -> impl Iterator<Item = &'static str> + Clone {
    [GUARD_EVENTS, TOOL_EVENTS, MATCHED_EVENTS, UNMATCHED_EVENTS]
        .into_iter()
        .flat_map(str::split_whitespace)
}

pub fn is_event(name: &str) -> bool {
    claude_events().any(|event| event == name) || lists(COPILOT_EVENTS, name)
}

pub fn is_guard(name: &str) -> bool {
    lists(GUARD_EVENTS, name)
}

/// The maps of events that a manifest or a marketplace's entry holds in its own `hooks`.
pub fn inline_maps(definition: &Node) -> impl Iterator<Item = &Node> {
    let hooks = definition.value_of("hooks");
    hooks
        .into_iter()
        .chain(hooks.into_iter().flat_map(Node::items))
        .filter(|node| node.is_map())
}

pub fn inline(faults: &mut Faults<'_>, definition: &Node) {
    for events in inline_maps(definition) {
        match events.get("hooks").filter(|wrapper| wrapper.value.is_map()) {
            Some(wrapper) => {
                let is_guarding = wrapper
                    .value
                    .pairs()
                    .iter()
                    .any(|event| is_guard(event.name()));
                let help = "only a hooks file has that wrapper: put the events directly in the outer `hooks`";
                let mut flaw = Flaw::new(wrapper.key.span, "`hooks` holds a second `hooks`", help);
                if events.pairs().len() == 1 {
                    flaw = flaw.mend_at(
                        events.span,
                        "remove the inner `hooks`",
                        faults.source.slice(wrapper.value.span),
                    );
                }
                faults.add(
                    if is_guarding {
                        NO_PLUGIN
                    } else {
                        Effect::Warns("skips these hooks")
                    },
                    flaw,
                );
            }
            None => check(faults, events, NO_PLUGIN),
        }
    }
}

/// Checks a map of events. `broken_guard` is what comes of a malformed hook that may be a safeguard.
pub fn check(faults: &mut Faults<'_>, events: &Node, broken_guard: Effect) {
    for event in events
        .pairs()
        .iter()
        .filter(|event| !event.name().starts_with(['_', '$', '/']))
    {
        if let Some(flaw) = unknown_event(event, faults.format, &faults.source.path) {
            faults.add(Effect::Warns("never runs its hooks"), flaw);
            continue;
        }
        let malformed = if is_guard(event.name()) && faults.format == PluginFormat::Of(Host::Claude)
        {
            broken_guard
        } else {
            SKIPPED
        };
        if !matches!(event.value.value, Value::List(_)) {
            let message = format!("`{}` is not a list", event.name());
            faults.add(
                malformed,
                Flaw::new(event.key.span, message, "put its value between `[` and `]`"),
            );
        }
        for group in event.value.items() {
            if faults.format == PluginFormat::Of(Host::Copilot) && group.get("hooks").is_none() {
                faults.extend(Effect::Unknown, copilot_handler(group));
            } else {
                check_group(faults, event.name(), group, malformed);
            }
        }
    }
}

/// Each handler in a map of events.
pub fn handlers(events: &Node) -> impl Iterator<Item = &Node> {
    let groups = events.pairs().iter().flat_map(|event| event.value.items());
    groups.flat_map(|group| group.value_of("hooks").map_or(&[][..], Node::items))
}

fn unknown_event(event: &Pair, format: PluginFormat, file: &Path) -> Option<Flaw> {
    let (name, is_copilot) = (event.name(), format == PluginFormat::Of(Host::Copilot));
    let known = COPILOT_EVENTS
        .split_whitespace()
        .filter(|_| is_copilot)
        .chain(claude_events());
    if known.clone().any(|known| known == name) {
        return None;
    }
    // Only Claude Code's list could be tried against the host, so another's unknown name may be a newer event.
    let meant = if format == PluginFormat::Of(Host::Claude) {
        nearest(name, known)
    } else {
        Some(slip_for(name, known)?)
    };
    let flaw = |help: String| {
        Flaw::new(
            event.key.span,
            format!("`{}` is not an event", shown(name)),
            help,
        )
    };
    Some(match meant {
        Some(meant) => {
            let key = if file.extension().is_some_and(|ending| ending == "json") {
                json::quote(meant)
            } else {
                meant.to_owned()
            };
            let flaw =
                flaw(format!("did you mean `{meant}`?")).mend(format!("write `{meant}`"), key);
            // Hooks in another host's form need more than the new name.
            let is_grouped = event
                .value
                .items()
                .iter()
                .all(|group| group.get("hooks").is_some());
            flaw.guess_if(!meant.eq_ignore_ascii_case(name) || !(is_copilot || is_grouped))
        }
        None => flaw(
            "name one such as `PreToolUse`, `PostToolUse`, `SessionStart` or `Stop`".to_owned(),
        ),
    })
}

fn check_group(faults: &mut Faults<'_>, event: &str, group: &Node, malformed: Effect) {
    if group.get("hooks").is_none() {
        let help = "write each item as `{ \"matcher\": …, \"hooks\": [ … ] }`, with the handlers in that list";
        return faults.add(
            malformed,
            Flaw::new(
                opening(group),
                format!("an item of `{event}` has no `hooks` list"),
                help,
            ),
        );
    }
    faults.extend(malformed, departures(group, GROUP, ""));
    // Copilot takes this form too, with its own keys mixed in.
    if faults.format == PluginFormat::Of(Host::Copilot) {
        return;
    }
    for handler in group
        .value_of("hooks")
        .map_or(&[][..], Node::items)
        .iter()
        .filter(|handler| handler.is_map())
    {
        let own_keys = match handler.value_of("type").and_then(Node::as_str) {
            Some("command") => COMMAND,
            Some("http") => HTTP,
            Some("mcp_tool") => MCP_TOOL,
            Some("prompt" | "agent") => PROMPT,
            _ => &[],
        };
        faults.extend(
            malformed,
            [HANDLER, own_keys]
                .into_iter()
                .flat_map(|keys| departures(handler, keys, "")),
        );
        faults.extend(Effect::Unknown, timeout_in_milliseconds(handler));
    }
    if let Some((effect, flaw)) = group
        .value_of("matcher")
        .and_then(|matcher| idle_matcher(event, matcher))
    {
        faults.extend(
            effect,
            Some(flaw).filter(|_| faults.format == PluginFormat::Of(Host::Claude)),
        );
    }
}

fn timeout_in_milliseconds(handler: &Node) -> Option<Flaw> {
    let node = handler
        .value_of("timeout")
        .filter(|node| node.as_str().is_none())?;
    let seconds = node
        .text()?
        .parse::<u64>()
        .ok()
        .filter(|&number| number > 0 && number % MILLISECONDS == 0)?;
    let message = format!(
        "`timeout` is in seconds, and {seconds} is {} minutes",
        seconds / 60
    );
    let meant = (seconds / MILLISECONDS).to_string();
    let flaw = Flaw::new(
        node.span,
        message,
        format!("if you meant milliseconds, write `{meant}`"),
    );
    Some(flaw.mend(format!("write `{meant}`"), meant).guess_if(true))
}

/// A matcher that cannot do what it was written for.
fn idle_matcher(event: &str, node: &Node) -> Option<(Effect, Flaw)> {
    let matcher = node
        .as_str()
        .filter(|matcher| !matches!(*matcher, "" | "*" | ".*"))?;
    let flaw = |fault: &str, help: &str| {
        Flaw::new(
            node.span,
            format!("the matcher `{}` {fault}", shown(matcher)),
            help,
        )
    };
    let is_name = |text: &str| {
        !text.is_empty()
            && text
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
    };
    let is_unbalanced = !matcher.contains(['\\', '['])
        && matcher.matches('(').count() != matcher.matches(')').count();
    let is_permission_rule = matcher
        .split_once('(')
        .is_some_and(|(tool, rest)| is_name(tool) && rest.contains([' ', ':', '/']));
    Some(if lists(UNMATCHED_EVENTS, event) {
        let help = "remove the matcher, and test the input in the hook itself";
        (
            Effect::Warns("runs the hook every time"),
            flaw(&format!("has no effect on `{event}`"), help),
        )
    } else if !lists(TOOL_EVENTS, event) {
        return None;
    } else if matcher.starts_with(['*', '+', '?']) || is_unbalanced {
        (
            NEVER_RUNS,
            flaw(
                "is not a regular expression",
                "match tools' names, as in `Edit|Write`",
            ),
        )
    } else if is_permission_rule {
        (
            NEVER_RUNS,
            flaw(
                "is tested against the tool's name alone",
                "keep the name here, and put the rule in the handler's `if`",
            ),
        )
    } else if is_name(matcher)
        && matcher
            .strip_prefix("mcp__")
            .is_some_and(|server| !server.contains("__"))
    {
        (
            NEVER_RUNS,
            flaw(
                "names a server and no tool",
                &format!("write `{}__.*`", shown(matcher)),
            ),
        )
    } else {
        return None;
    })
}

fn copilot_handler(handler: &Node) -> Vec<Flaw> {
    let actions = "bash powershell command exec url prompt windows linux osx";
    if handler
        .pairs()
        .iter()
        .any(|pair| lists(actions, pair.name()))
    {
        return departures(handler, COPILOT_HANDLER, "")
            .into_iter()
            .map(Flaw::from)
            .collect();
    }
    vec![Flaw::new(
        opening(handler),
        "this hook has nothing to run",
        "write an object with `bash`, `powershell` or `command`",
    )]
}
