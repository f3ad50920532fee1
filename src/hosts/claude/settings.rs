//! The settings that projects commit for Claude Code. For a wrong value in any of them, it drops the whole file.
//!
//! It passes over a key that it does not know, and a wrong item among the permission rules or the variables.

use crate::{
    hosts::parts::{OBJECT, TEXTS},
    schema::{
        Departure, Key,
        Schema::{self, *},
        departures, optional, present, required, shown,
    },
    syntax::yaml::Node,
};

const RULES: Schema<'_> = ListOf(&Any);

const PERMISSIONS: &[Key] = &[
    optional("allow", RULES),
    optional("deny", RULES),
    optional("ask", RULES),
    optional("defaultMode", super::pages::PERMISSION_MODE),
    optional("additionalDirectories", TEXTS),
    optional("disableBypassPermissionsMode", OneOf("disable")),
];

const SANDBOX: &[Key] = &[
    optional("enabled", Bool),
    optional("autoAllowBashIfSandboxed", Bool),
    optional("allowUnsandboxedCommands", Bool),
    optional("excludedCommands", TEXTS),
    optional(
        "network",
        Object(&[
            optional("allowedDomains", TEXTS),
            optional("allowUnixSockets", TEXTS),
            optional("allowLocalBinding", Bool),
        ]),
    ),
    optional(
        "filesystem",
        Object(&[
            optional("allowWrite", TEXTS),
            optional("denyWrite", TEXTS),
            optional("denyRead", TEXTS),
        ]),
    ),
];

const STATUS_LINE: &[Key] = &[
    required("type", OneOf("command")),
    present("command", Text),
    optional("padding", Number),
];

const ATTRIBUTION: &[Key] = &[optional("commit", Text), optional("pr", Text)];

const KEYS: &[Key] = &[
    optional("$schema", Text),
    optional("agent", Text),
    optional("alwaysThinkingEnabled", Bool),
    optional("apiKeyHelper", Text),
    optional("attribution", Either(&[Object(ATTRIBUTION), Bool])),
    optional("autoCompactEnabled", Bool),
    optional("autoMemoryEnabled", Bool),
    optional("cleanupPeriodDays", WholeFrom(1)),
    optional("companyAnnouncements", TEXTS),
    optional("disableAllHooks", Bool),
    optional("disabledMcpjsonServers", Either(&[TEXTS, Text])),
    optional("enableAllProjectMcpServers", Bool),
    optional("enabledMcpjsonServers", Either(&[TEXTS, Text])),
    optional("enabledPlugins", MapOf(&Either(&[Bool, TEXTS]))),
    optional("env", OBJECT),
    optional("includeCoAuthoredBy", Bool),
    optional("includeGitInstructions", Bool),
    optional("language", Text),
    optional("model", Text),
    optional("outputStyle", Text),
    optional("permissions", Object(PERMISSIONS)),
    optional("plansDirectory", Text),
    optional("respectGitignore", Bool),
    optional("sandbox", Object(SANDBOX)),
    optional("spinnerTipsEnabled", Bool),
    optional("statusLine", Object(STATUS_LINE)),
];

pub(super) fn wrong_values(root: &Node) -> Vec<Departure> {
    let mut found = departures(root, KEYS, "");
    found.extend(unknown_kinds_of_marketplace(root));
    found
}

/// Any other fault in a marketplace costs only that marketplace.
fn unknown_kinds_of_marketplace(root: &Node) -> Vec<Departure> {
    const KIND: Schema<'_> =
        OneOf("github git url npm file directory skills-dir hostPattern pathPattern settings");
    let marketplaces = root.value_of("extraKnownMarketplaces");
    let mut found = Vec::new();
    for pair in marketplaces.map_or(&[][..], Node::pairs) {
        let source = pair.value.value_of("source");
        let kind = source.and_then(|source| source.value_of("source"));
        if let Some(kind) = kind.filter(|kind| kind.as_str().is_some()) {
            let label = format!(
                "extraKnownMarketplaces.{}.source.source",
                shown(pair.name())
            );
            found.extend(KIND.departures(kind, &label));
        }
    }
    found
}
