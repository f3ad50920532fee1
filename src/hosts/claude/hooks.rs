//! Claude Code's hooks, in a plugin and in a project's settings.

use super::{
    hook_filters::{idle_condition, idle_matcher, tools_of_other_hosts},
    settings,
};
use crate::{
    hosts::{
        Consequence::{self, Fails, Unknown, Warns},
        DataSyntax,
        FilePattern::*,
        HookForm, HookGrammar, PartHome, handlers_of,
        parts::{OBJECT, TEXTS},
    },
    schema::{Departure, Key, Schema::*, departures, optional, required},
    syntax::yaml::Node,
    text::lists,
};

pub(super) const PLUGIN_HOOKS: HookForm = HookForm {
    home: PartHome::Plugin(&["hooks/hooks.json"]),
    syntax: DataSyntax::MarkedJson,
    is_settings: false,
    needs_hooks_key: true,
    unreadable: Consequence::NO_HOOKS,
    top: |root| departures(root, &[optional("description", Text)], ""),
    no_events: Consequence::NO_PLUGIN,
    broken_guard: Consequence::NO_PLUGIN,
    grammar: Some(&HOOKS),
};

const NO_SETTINGS: Consequence = Fails("applies nothing of this file");

pub(super) const SETTINGS_HOOKS: HookForm = HookForm {
    home: PartHome::Project(&[
        Named(".claude", "settings.json"),
        Named(".claude", "settings.local.json"),
    ]),
    syntax: DataSyntax::OptionalJson,
    is_settings: true,
    needs_hooks_key: false,
    unreadable: NO_SETTINGS,
    top: settings::wrong_values,
    no_events: Consequence::IGNORED,
    broken_guard: NO_SETTINGS,
    grammar: Some(&HOOKS),
};

pub(super) const GUARD_EVENTS: &str = "PreToolUse PermissionRequest PreSkillShellCommand";
pub(super) const TOOL_EVENTS: &str =
    "PreToolUse PermissionRequest PostToolUse PostToolUseFailure PermissionDenied";
const MATCHED_EVENTS: &str = "SessionStart Setup SessionEnd Notification SubagentStart SubagentStop PreCompact \
    PostCompact ConfigChange DirectoryAdded FileChanged StopFailure InstructionsLoaded UserPromptExpansion Elicitation \
    ElicitationResult PreModelSwitch PostModelSwitch Interrupt";
pub(super) const UNMATCHED_EVENTS: &str = "UserPromptSubmit PostToolBatch Stop TeammateIdle TaskCreated TaskCompleted \
    WorktreeCreate WorktreeRemove MessageDisplay CwdChanged";
/// At these there is no conversation for a model to judge. Others may be so too, but could not be set off to ask.
const EVENTS_WITHOUT_MODEL: &str = "SessionStart SessionEnd SubagentStart PreCompact";
pub const EVENTS: [&str; 4] = [GUARD_EVENTS, TOOL_EVENTS, MATCHED_EVENTS, UNMATCHED_EVENTS];

pub(super) const HOOKS: HookGrammar = HookGrammar {
    events: &EVENTS,
    has_no_other_event: true,
    guards: GUARD_EVENTS,
    takes_bare_handlers: false,
    group: &[
        required("hooks", ListOf(&OBJECT)),
        optional("matcher", Text),
    ],
    handler: hook_handler,
    malformed: Some(Consequence::NO_HOOK),
    not_a_list: Some(Consequence::NO_HOOK),
    idle_parts: |event, group| {
        let matcher = group
            .value_of("matcher")
            .and_then(|matcher| idle_matcher(event, matcher));
        let timeouts = handlers_of(group)
            .iter()
            .filter_map(timeout_in_milliseconds);
        let models = handlers_of(group)
            .iter()
            .filter_map(|handler| model_without_conversation(event, handler));
        let conditions = handlers_of(group)
            .iter()
            .filter_map(|handler| idle_condition(event, handler.value_of("if")?));
        timeouts
            .chain(matcher)
            .chain(models)
            .chain(conditions)
            .collect()
    },
    foreign_matcher: tools_of_other_hosts,
};

fn hook_handler(handler: &Node) -> Vec<Departure> {
    const SHARED: &[Key] = &[
        required("type", OneOf("command http mcp_tool prompt agent")),
        optional("timeout", PositiveNumber),
        optional("if", Text),
    ];
    let own: &[Key] = match handler.value_of("type").and_then(Node::as_str) {
        Some("command") => {
            const {
                &[
                    required("command", Text),
                    optional("args", TEXTS),
                    optional("async", Bool),
                    optional("shell", OneOf("bash powershell")),
                ]
            }
        }
        Some("http") => const { &[required("url", Text)] },
        Some("mcp_tool") => const { &[required("server", Text), required("tool", Text)] },
        Some("prompt" | "agent") => const { &[required("prompt", Text)] },
        _ => &[],
    };
    departures(handler, &[SHARED, own].concat(), "")
}

fn model_without_conversation(event: &str, handler: &Node) -> Option<(Consequence, Departure)> {
    let node = handler.value_of("type")?;
    let kind = node
        .as_str()
        .filter(|kind| lists("prompt agent", kind) && lists(EVENTS_WITHOUT_MODEL, event))?;
    let message = format!("`{event}` takes no hook of the type `{kind}`");
    let help =
        "make it a `command` hook, or move it to an event such as `UserPromptSubmit` or `Stop`";
    Some((
        Warns("never runs it"),
        Departure::new(node.span, "type", message, help),
    ))
}

pub fn timeout_in_milliseconds(handler: &Node) -> Option<(Consequence, Departure)> {
    const MILLISECONDS: u64 = 1000;
    let node = handler
        .value_of("timeout")
        .filter(|node| node.as_str().is_none())?;
    let seconds = node.text()?.parse::<u64>().ok()?;
    if seconds == 0 || seconds % MILLISECONDS != 0 {
        return None;
    }
    let message = format!(
        "`timeout` is in seconds, and {seconds} is {} minutes",
        seconds / 60
    );
    let meant = (seconds / MILLISECONDS).to_string();
    let departure = Departure::new(
        node.span,
        "timeout",
        message,
        format!("if you meant milliseconds, write `{meant}`"),
    );
    Some((Unknown, departure.guess(format!("write `{meant}`"), meant)))
}
