//! Claude Code's agents, commands and rules.

use super::hooks::HOOKS;
use crate::{
    hosts::{
        Consequence::{self, Warns},
        FilePattern::*,
        ForeignKey, PageForm, PageKind, PartHome,
        parts::TEXTS,
    },
    schema::{
        Departure,
        Schema::{self, *},
        optional, required, shown,
    },
    syntax::yaml::Node,
};

pub(super) const PERMISSION_MODE: Schema<'_> =
    OneOf("default manual acceptEdits auto dontAsk bypassPermissions plan");
const NAMES: Schema<'_> = OrNull(&Either(&[Text, TEXTS]));

pub(super) const PLUGIN_AGENT: PageForm = PageForm {
    unreadable: Some(Warns("lists the agent without a description")),
    refusal: Warns("lists the agent without a description"),
    strict_keys: &[required("description", Text)],
    keys: &[
        optional("tools", NAMES),
        optional("disallowedTools", NAMES),
        optional("model", OrNull(&Text)),
        optional("skills", NAMES),
        optional("permissionMode", PERMISSION_MODE),
        optional("memory", OneOf("user project local")),
        optional(
            "effort",
            Either(&[OneOf("low medium high xhigh max"), PositiveNumber]),
        ),
        optional("maxTurns", Any),
        optional("mcpServers", Any),
        optional("initialPrompt", Any),
    ],
    foreign_keys: &[
        ForeignKey::ALLOWED_TOOLS,
        ForeignKey {
            name: "disallowed-tools",
            meant: "disallowedTools",
            result: "lets the agent use those tools",
        },
    ],
    idle_keys: barred_in_plugins,
    ..PageForm::new(PageKind::Agent, PartHome::Plugin(&["agents"]))
};

pub(super) const PROJECT_AGENT: PageForm = PageForm {
    home: PartHome::Project(&[Below(".claude/agents", ".md")]),
    unreadable: Some(Consequence::NO_AGENT),
    refusal: Consequence::NO_AGENT,
    strict_keys: &[
        required("name", Text),
        required("description", Text),
        optional("hooks", OrNull(&Map)),
    ],
    strict_checks: unusable_agent_name,
    idle_keys: |_| Vec::new(),
    hooks: Some((&HOOKS, Consequence::NO_AGENT)),
    ..PLUGIN_AGENT
};

pub(super) const PLUGIN_COMMAND: PageForm = PageForm {
    unreadable: Some(Warns("ignores all its keys")),
    keys: &[
        optional("description", OrNull(&Scalar)),
        optional("shell", OneOf("bash powershell")),
        optional("allowed-tools", NAMES),
        optional("argument-hint", Any),
        optional("disable-model-invocation", Any),
        optional("user-invocable", Any),
    ],
    ..PageForm::new(PageKind::Command, PartHome::Plugin(&["commands"]))
};

pub(super) const PROJECT_COMMAND: PageForm = PageForm {
    home: PartHome::Project(&[Below(".claude/commands", ".md")]),
    ..PLUGIN_COMMAND
};

pub(super) const RULE_FILE: PageForm = PageForm {
    unreadable: Some(Warns("ignores all its keys")),
    keys: &[optional("paths", NAMES)],
    foreign_keys: &[
        other_word_for_paths("applyTo"),
        other_word_for_paths("globs"),
    ],
    ..PageForm::new(
        PageKind::Instructions,
        PartHome::Project(&[Below(".claude/rules", ".md")]),
    )
};

const fn other_word_for_paths(name: &'static str) -> ForeignKey {
    ForeignKey {
        name,
        meant: "paths",
        result: "applies the rule to every file",
    }
}

fn unusable_agent_name(root: &Node) -> Vec<Departure> {
    let Some(node) = root.value_of("name") else {
        return Vec::new();
    };
    match node.as_str() {
        Some(name) if name.contains(':') || name.starts_with('-') => {
            let message = format!("the name `{}` holds `:` or starts with `-`", shown(name));
            vec![Departure::new(
                node.span,
                "name",
                message,
                "use lowercase letters, with hyphens between words",
            )]
        }
        _ => Vec::new(),
    }
}

fn barred_in_plugins(root: &Node) -> Vec<(Consequence, Departure)> {
    let mut found = Vec::new();
    for (key, help) in [
        (
            "hooks",
            "move them to the plugin's `hooks/hooks.json`, or keep the agent in `.claude/agents/`",
        ),
        (
            "mcpServers",
            "define them in the plugin's `.mcp.json`, or keep the agent in `.claude/agents/`",
        ),
        (
            "permissionMode",
            "remove it, or keep the agent in `.claude/agents/`; in a plugin, only `tools` and `disallowedTools` limit an agent",
        ),
    ] {
        if let Some(pair) = root
            .get(key)
            .filter(|pair| crate::hosts::would_act(key, &pair.value))
        {
            let message = format!("a plugin's agent may not set `{key}`");
            found.push((
                Consequence::IGNORED,
                Departure::new(pair.key.span, key, message, help),
            ));
        }
    }
    found
}
