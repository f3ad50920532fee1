//! Claude Code's manifests and marketplaces.

use super::servers::server;
use crate::{
    hosts::{
        Consequence::{self, Fails, Warns},
        DataSyntax, ManifestForm, MarketplaceForm, manifest,
        parts::{OBJECT, TEXT_MAP, TEXTS},
    },
    schema::{
        Departure, Key,
        Schema::{self, *},
        optional, required, shown, unknown_keys,
    },
    syntax::yaml::Node,
    text::lists,
};

const PATHS: Schema<'_> = Either(&[Text, TEXTS]);
const FILES_OR_INLINE: Schema<'_> = Either(&[Text, OBJECT, ListOf(&Either(&[Text, OBJECT]))]);
const MCP_SERVERS: Schema<'_> = MapOf(&OBJECT);
const LSP_SERVERS: Schema<'_> = MapOf(&Object(&[
    required("command", Text),
    required("extensionToLanguage", TEXT_MAP),
]));
const USER_OPTION: &[Key] = &[
    required("type", OneOf("string number boolean directory file")),
    required("title", Text),
    required("description", Text),
    optional("required", Bool),
    optional("default", Either(&[Text, Number, Bool, TEXTS])),
    optional("options", ListOf(&Any)),
    optional("multiple", Bool),
    optional("sensitive", Bool),
    optional("min", Number),
    optional("max", Number),
];
const MONITOR: &[Key] = &[
    required("name", Text),
    required("command", Text),
    required("description", Text),
    optional("when", Text),
];
const MONITORS: Schema<'_> = Either(&[Text, ListOf(&Object(MONITOR))]);

const PLUGIN_KEYS: &[Key] = &[
    optional("skills", PATHS),
    optional("agents", PATHS),
    optional(
        "commands",
        Either(&[
            Text,
            TEXTS,
            MapOf(&Object(&[
                optional("source", Text),
                optional("content", Text),
            ])),
        ]),
    ),
    optional("hooks", FILES_OR_INLINE),
    optional("workflows", PATHS),
    optional("outputStyles", PATHS),
    optional(
        "mcpServers",
        Either(&[Text, MCP_SERVERS, ListOf(&Either(&[Text, MCP_SERVERS]))]),
    ),
    optional(
        "lspServers",
        Either(&[Text, LSP_SERVERS, ListOf(&Either(&[Text, LSP_SERVERS]))]),
    ),
    optional("defaultEnabled", Bool),
    optional("settings", OBJECT),
    optional("userConfig", MapOf(&Object(USER_OPTION))),
    optional("monitors", MONITORS),
    optional(
        "experimental",
        Either(&[Object(&[optional("monitors", MONITORS)]), Any]),
    ),
    optional(
        "dependencies",
        ListOf(&Either(&[Text, Object(manifest::NAME)])),
    ),
    optional("channels", ListOf(&Object(&[required("server", Text)]))),
];

pub(super) const MANIFEST: ManifestForm = ManifestForm {
    syntax: DataSyntax::MarkedJson,
    unreadable: Consequence::NO_PLUGIN,
    refusal: Consequence::NO_PLUGIN,
    name: loadable_name,
    strict_keys: &[manifest::NAME, manifest::VERSION, PLUGIN_KEYS],
    strict_checks: inline_parts,
    keys: &[manifest::DESCRIPTIVE],
    wrong_value: Warns("ignores it, and older versions refuse the plugin"),
};

pub(super) const MARKETPLACE: MarketplaceForm = MarketplaceForm {
    refusal: Consequence::NO_MARKETPLACE,
    keys: &[manifest::MARKETPLACE, manifest::OWNED_MARKETPLACE],
    name: loadable_name,
    entry_refusal: Consequence::NO_INSTALL,
    entry_keys: &[
        manifest::ENTRY,
        manifest::ENTRY_LABELS,
        manifest::VERSION,
        manifest::DESCRIPTIVE,
        PLUGIN_KEYS,
    ],
    entry_name: manifest::ascii_name,
    repeated_name: Fails("cannot install this one"),
    missing_source: Consequence::NO_INSTALL,
};

fn loadable_name(name: &str) -> Option<String> {
    manifest::stray_character(name, |c| {
        !c.is_whitespace() && !c.is_control() && !"@:/\\".contains(c)
    })
}

/// The commands, servers, options and monitors that a manifest, or a marketplace's entry, defines in its own text.
pub fn inline_parts(root: &Node) -> Vec<Departure> {
    let mut found = Vec::new();
    for command in root.value_of("commands").map_or(&[][..], Node::pairs) {
        if command.value.is_map()
            && command.value.get("source").is_some() == command.value.get("content").is_some()
        {
            let message = format!(
                "the command `{}` needs exactly one of `source` and `content`",
                shown(command.name())
            );
            found.push(Departure::new(
                command.key.span,
                command.name(),
                message,
                "give its file, or its text",
            ));
        }
    }
    for entry in root.inline_maps("mcpServers").flat_map(Node::pairs) {
        // A manifest may name a server that the program around Claude Code provides.
        if entry.value.is_map()
            && entry.value.value_of("type").and_then(Node::as_str) != Some("sdk")
        {
            found.extend(server(
                &format!("mcpServers.{}", shown(entry.name())),
                &entry.value,
            ));
        }
    }
    found.extend(user_options(root));
    found.extend(monitors(root, "monitors"));
    if let Some(experimental) = root.value_of("experimental") {
        found.extend(monitors(experimental, "experimental.monitors"));
    }
    found
}

fn user_options(root: &Node) -> Vec<Departure> {
    let mut found = Vec::new();
    for option in root.value_of("userConfig").map_or(&[][..], Node::pairs) {
        let name = option.name();
        let label = format!("userConfig.{}", shown(name));
        let fault = manifest::stray_character(name, |c| c.is_ascii_alphanumeric() || c == '_')
            .or_else(|| {
                name.starts_with(|c: char| c.is_ascii_digit())
                    .then(|| "starts with a digit".to_owned())
            });
        if let Some(fault) = fault {
            let message = format!("the option's name `{}` {fault}", shown(name));
            let help = "use letters, digits and `_`, with no digit at the start";
            found.push(Departure::new(option.key.span, &label, message, help));
        }
        found.extend(unknown_keys(&option.value, USER_OPTION, &label));
    }
    found
}

fn monitors(holder: &Node, label: &str) -> Vec<Departure> {
    let (mut found, mut names) = (Vec::new(), Vec::new());
    for monitor in holder.value_of("monitors").map_or(&[][..], Node::items) {
        found.extend(unknown_keys(monitor, MONITOR, &format!("{label}[]")));
        if let Some(node) = monitor.value_of("when")
            && let Some(when) = node.as_str()
            && when != "always"
            && when
                .strip_prefix("on-skill-invoke:")
                .is_none_or(str::is_empty)
        {
            let message = format!("`when` is `{}`, which is not a known value", shown(when));
            let help = "write `always`, or `on-skill-invoke:` and a skill's name";
            found.push(Departure::new(
                node.span,
                &format!("{label}[].when"),
                message,
                help,
            ));
        }
        if let Some(node) = monitor.value_of("name")
            && let Some(name) = node.as_str()
        {
            if names.contains(&name) {
                let message = format!("two monitors are called `{}`", shown(name));
                found.push(Departure::new(node.span, name, message, "rename one"));
            }
            names.push(name);
        }
    }
    found
}

/// Whether Claude Code keeps this name for a marketplace of its makers'.
pub fn is_reserved_marketplace(name: &str) -> bool {
    const RESERVED: &str = "claude-code-marketplace claude-code-plugins claude-plugins-official \
        claude-plugins-community claude-community anthropic-marketplace anthropic-plugins agent-skills \
        anthropic-agent-skills knowledge-work-plugins life-sciences claude-for-legal claude-for-financial-services \
        financial-services-plugins first-party-plugins healthcare";
    lists(RESERVED, name)
}

/// Whether `claude plugin validate` takes this name for that of a plugin by its makers.
pub fn is_reserved_plugin(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let words: Vec<&str> = name
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let is_maker = |word: &str| matches!(word, "claude" | "anthropic" | "anthropics");
    let is_called_official =
        |pair: &[&str]| pair.contains(&"official") && pair.iter().any(|word| is_maker(word));
    words.first().is_some_and(|word| is_maker(word))
        || matches!(words[..], ["cc", "plugin", _, ..])
        || words.windows(2).any(is_called_official)
}
