//! The keys of manifests and marketplaces, grouped by what a wrong value costs.

use crate::schema::{
    Key,
    Schema::{self, *},
    optional, required,
};

pub const TEXTS: Schema<'_> = ListOf(&Text);
const OBJECT: Schema<'_> = MapOf(&Any);
const PATHS: Schema<'_> = Either(&[Text, TEXTS]);
const PERSON: Schema<'_> = Object(&[
    required("name", Text),
    optional("email", Text),
    optional("url", Text),
]);

pub const NAME: &[Key] = &[required("name", Text)];
pub const VERSION: &[Key] = &[optional("version", Text)];

/// Hosts pass over a wrong one in a manifest, and refuse it in a marketplace's entry.
pub const DESCRIPTIVE: &[Key] = &[
    optional("displayName", Text),
    optional("description", Text),
    optional("author", PERSON),
    optional("homepage", Url),
    optional("repository", Text),
    optional("license", Text),
    optional("keywords", TEXTS),
];

const MCP_SERVERS: Schema<'_> = MapOf(&Object(&[
    optional("command", Text),
    optional("args", TEXTS),
    optional("url", Text),
]));
const LSP_SERVERS: Schema<'_> = MapOf(&Object(&[
    required("command", Text),
    required("extensionToLanguage", MapOf(&Text)),
]));
const USER_OPTION: Schema<'_> = Object(&[
    required("type", OneOf("string number boolean directory file")),
    required("title", Text),
    required("description", Text),
]);

pub const CLAUDE_PARTS: &[Key] = &[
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
    optional(
        "hooks",
        Either(&[Text, OBJECT, ListOf(&Either(&[Text, OBJECT]))]),
    ),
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
];

pub const CLAUDE_SETTINGS: &[Key] = &[
    optional("defaultEnabled", Bool),
    optional("settings", OBJECT),
    optional("userConfig", MapOf(&USER_OPTION)),
    optional("dependencies", ListOf(&Either(&[Text, Object(NAME)]))),
    optional("channels", ListOf(&Object(&[required("server", Text)]))),
];

const COPILOT_PATHS: Schema<'_> = Either(&[Text, TEXTS, Object(&[required("paths", TEXTS)])]);
pub const COPILOT_SKILLS: &[Key] = &[optional("skills", COPILOT_PATHS)];

/// What Copilot CLI, Codex and Cursor take for parts. They pass over anything else.
pub const OTHER_PARTS: &[Key] = &[
    optional("skills", COPILOT_PATHS),
    optional("agents", COPILOT_PATHS),
    optional("commands", Any),
    optional("hooks", Any),
    optional("mcpServers", Any),
];

const CODEX_TEXT: Schema<'_> = OrNull(&Text);
const CODEX_TEXTS: Schema<'_> = OrNull(&TEXTS);

pub const CODEX_MANIFEST: &[Key] = &[
    optional("name", Text),
    optional("version", CODEX_TEXT),
    optional("description", CODEX_TEXT),
    optional("keywords", CODEX_TEXTS),
    optional(
        "interface",
        OrNull(&Object(&[
            optional("displayName", CODEX_TEXT),
            optional("shortDescription", CODEX_TEXT),
            optional("longDescription", CODEX_TEXT),
            optional("developerName", CODEX_TEXT),
            optional("category", CODEX_TEXT),
            optional("capabilities", CODEX_TEXTS),
            optional("screenshots", CODEX_TEXTS),
        ])),
    ),
];

pub const AGENT_PLUGINS_MANIFEST: &[Key] = &[
    required("name", Text),
    optional("version", Text),
    optional("description", Text),
    optional(
        "author",
        Object(&[
            optional("name", Text),
            optional("email", Text),
            optional("url", Text),
        ]),
    ),
    optional("homepage", Text),
    optional("repository", Text),
    optional("license", Text),
    optional("keywords", TEXTS),
];

pub const MARKETPLACE: &[Key] = &[required("name", Text), required("plugins", ListOf(&OBJECT))];

/// Beyond [`MARKETPLACE`], for all hosts but Codex.
pub const OWNED_MARKETPLACE: &[Key] = &[
    required("owner", PERSON),
    optional(
        "metadata",
        Object(&[
            optional("description", Text),
            optional("version", Text),
            optional("pluginRoot", Text),
        ]),
    ),
];

pub const ENTRY: &[Key] = &[
    required("name", Text),
    required(
        "source",
        Either(&[Text, Object(&[required("source", Text)])]),
    ),
    optional("category", Text),
];

pub const ENTRY_LABELS: &[Key] = &[optional("tags", TEXTS), optional("strict", Bool)];

pub const CODEX_ENTRY: &[Key] = &[optional(
    "policy",
    Object(&[
        optional(
            "installation",
            OneOf("NOT_AVAILABLE AVAILABLE INSTALLED_BY_DEFAULT"),
        ),
        optional("authentication", OneOf("ON_INSTALL ON_USE")),
    ]),
)];

/// Claude Code's kinds of source outside the marketplace's repository, and their keys.
pub const REMOTE_SOURCES: &[(&str, &[Key])] = &[
    ("github", &[required("repo", Text)]),
    ("url", &[required("url", Text)]),
    (
        "git-subdir",
        &[required("url", Text), required("path", Text)],
    ),
    ("npm", &[required("package", Text)]),
    ("archive", &[required("url", Url)]),
    ("command", &[required("command", Text)]),
];

/// Claude Code keeps these for marketplaces of its makers'.
pub const RESERVED_MARKETPLACES: &str = "claude-code-marketplace claude-code-plugins claude-plugins-official \
    claude-plugins-community claude-community anthropic-marketplace anthropic-plugins agent-skills \
    anthropic-agent-skills knowledge-work-plugins life-sciences claude-for-legal claude-for-financial-services \
    financial-services-plugins first-party-plugins healthcare";
