//! Claude Code's manifests and marketplaces.

use super::servers::server;
use crate::hosts::{
    Consequence::{self, Fails, Warns},
    DataSyntax, ManifestForm, MarketplaceForm, manifest,
    parts::{OBJECT, TEXT_MAP, TEXTS},
};
use crate::{
    schema::{
        Departure, Key,
        Schema::{self, *},
        optional, required, shown,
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
const USER_OPTION: Schema<'_> = Object(&[
    required("type", OneOf("string number boolean directory file")),
    required("title", Text),
    required("description", Text),
]);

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
    optional("userConfig", MapOf(&USER_OPTION)),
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

/// The commands and servers that a manifest, or a marketplace's entry, defines in its own text.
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
