//! The forms of what a host loads beside skills: agents, commands, instructions, hooks and MCP servers.
//!
//! `fixtures/plugins/parts.jsonl` records what the real hosts do, and holds these forms to it.

use std::path::Path;

use crate::{
    schema::{Departure, Key, Schema, opening},
    syntax::yaml::Node,
};

pub(super) const TEXTS: Schema<'_> = Schema::ListOf(&Schema::Text);
pub(super) const TEXT_MAP: Schema<'_> = Schema::MapOf(&Schema::Text);
pub(super) const OBJECT: Schema<'_> = Schema::MapOf(&Schema::Any);

/// What a host does about a fault, as the end of "…, so Claude Code …".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consequence {
    /// Something fails to install or load, which is an error.
    Fails(&'static str),
    Warns(&'static str),
    /// A warning that claims nothing of the host.
    Unknown,
}

impl Consequence {
    pub const IGNORED: Self = Self::Warns("ignores it");
    pub const NO_PLUGIN: Self = Self::Fails("does not load the plugin");
    pub const NO_INSTALL: Self = Self::Fails("cannot install the plugin");
    pub const NO_MARKETPLACE: Self = Self::Fails("refuses the marketplace");
    pub const NO_HOOKS: Self = Self::Fails("loads none of these hooks");
    pub const NO_HOOK: Self = Self::Warns("skips the hook");
    pub const NO_SERVERS: Self = Self::Fails("loads no server from the file");
    pub const NO_SERVER: Self = Self::Fails("skips the server");
    pub const NO_CONFIGURATION: Self = Self::Fails("refuses its whole configuration");
    pub const NO_AGENT: Self = Self::Fails("skips the agent");
}

pub struct PartFacts {
    pub pages: &'static [PageForm],
    pub hooks: &'static [HookForm],
    pub servers: &'static [ServerForm],
    /// Where people put its files by mistake.
    pub wrong_places: &'static [WrongPlace],
}

impl PartFacts {
    /// For a host of which only the skills are known.
    pub(super) const NONE: Self = Self {
        pages: &[],
        hooks: &[],
        servers: &[],
        wrong_places: &[],
    };
}

/// Where a host finds the files of one form.
#[derive(Clone, Copy)]
pub enum PartHome {
    Project(&'static [FilePattern]),
    /// In a plugin for this host: at these paths below its root, and where its manifest says.
    Plugin(&'static [&'static str]),
}

#[derive(Clone, Copy)]
pub enum FilePattern {
    /// This file at the project's root.
    AtRoot(&'static str),
    /// This file in a folder whose path ends so.
    Named(&'static str, &'static str),
    /// The files with this ending in such a folder.
    In(&'static str, &'static str),
    /// The same at any depth.
    Below(&'static str, &'static str),
    /// The files with this ending in any folder, as a catalog keeps them until they are installed.
    Anywhere(&'static str),
}

/// A host's folder, and a file that the host reads at a project's root. Where the two lie side by side, somebody starts
/// the host there.
pub const SUBPROJECT_FILES: [(&str, &str); 3] = [
    (".claude", ".mcp.json"),
    (".opencode", "opencode.json"),
    (".opencode", "opencode.jsonc"),
];

impl FilePattern {
    /// `folder` is the file's, from the project's root.
    pub fn matches(self, folder: &Path, name: &str) -> bool {
        match self {
            Self::AtRoot(file) => name == file && folder.as_os_str().is_empty(),
            Self::Named(home, file) => name == file && folder.ends_with(home),
            Self::In(home, ending) => name.ends_with(ending) && folder.ends_with(home),
            Self::Below(home, ending) => {
                name.ends_with(ending) && folder.ancestors().any(|above| above.ends_with(home))
            }
            Self::Anywhere(ending) => name.ends_with(ending),
        }
    }
}

impl PartHome {
    /// The pattern by which this holds the project's file `name` in `folder`.
    pub fn pattern_for(self, folder: &Path, name: &str) -> Option<FilePattern> {
        match self {
            Self::Project(patterns) => patterns
                .iter()
                .copied()
                .find(|pattern| pattern.matches(folder, name)),
            Self::Plugin(_) => None,
        }
    }

    /// The places that the host looks at in a plugin without being told. `None` for a project's form.
    pub fn in_plugin(self) -> Option<&'static [&'static str]> {
        match self {
            Self::Project(_) => None,
            Self::Plugin(defaults) => Some(defaults),
        }
    }
}

/// What a host's parser takes for a file of data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataSyntax {
    Json,
    /// It may start with a byte order mark.
    MarkedJson,
    /// As `MarkedJson`, and it may be empty.
    OptionalJson,
    /// JSON with comments.
    CommentedJson,
    /// It may have a mark, comments and trailing commas, or be empty.
    Jsonc,
    Toml,
}

impl DataSyntax {
    pub fn takes_byte_order_mark(self) -> bool {
        !matches!(self, Self::Json | Self::CommentedJson)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PageKind {
    Agent,
    Command,
    Instructions,
}

/// What a host takes one kind of Markdown file to be, or for Codex a TOML file.
pub struct PageForm {
    pub kind: PageKind,
    pub home: PartHome,
    /// What comes of frontmatter that the host cannot read. `None` if it reads nearly anything.
    pub unreadable: Option<Consequence>,
    /// Whether it mends invalid YAML as it does a skill's.
    pub mends_yaml: bool,
    /// What comes of a departure from `strict_keys` or `strict_checks`.
    pub refusal: Consequence,
    pub strict_keys: &'static [Key],
    /// What a schema cannot say.
    pub strict_checks: fn(&Node) -> Vec<Departure>,
    /// The other keys that it reads, and what comes of a wrong value there.
    pub keys: &'static [Key],
    pub wrong_value: Consequence,
    pub foreign_keys: &'static [ForeignKey],
    /// Keys that it ignores in this place: what to say of each, and the help.
    pub idle_keys: fn(&Node) -> Vec<(Consequence, Departure)>,
    /// The form of the `hooks` key, and what comes of a malformed safeguard in it.
    pub hooks: Option<(&'static HookGrammar, Consequence)>,
    /// The setting that maps names to such parts, beside the host's servers; and the keys that stand for the body there.
    pub in_settings: Option<(&'static str, &'static [Key])>,
}

impl PageForm {
    pub(super) const fn new(kind: PageKind, home: PartHome) -> Self {
        Self {
            kind,
            home,
            unreadable: Some(Consequence::Unknown),
            mends_yaml: true,
            refusal: Consequence::Unknown,
            strict_keys: &[],
            strict_checks: |_| Vec::new(),
            keys: &[],
            wrong_value: Consequence::Unknown,
            foreign_keys: &[],
            idle_keys: |_| Vec::new(),
            hooks: None,
            in_settings: None,
        }
    }
}

/// A key that belongs to another kind of file.
pub struct ForeignKey {
    pub name: &'static str,
    /// This kind's word for it.
    pub meant: &'static str,
    /// What the host does for want of that.
    pub result: &'static str,
}

impl ForeignKey {
    pub(super) const ALLOWED_TOOLS: Self = Self {
        name: "allowed-tools",
        meant: "tools",
        result: "gives the agent every tool",
    };

    /// Another host's word for a server's environment.
    pub(super) const fn variables(name: &'static str, meant: &'static str) -> Self {
        Self {
            name,
            meant,
            result: "starts the server without those variables",
        }
    }
}

/// A file whose `hooks` key maps events to hooks.
pub struct HookForm {
    pub home: PartHome,
    pub syntax: DataSyntax,
    /// Whether the file has other settings too.
    pub is_settings: bool,
    pub needs_hooks_key: bool,
    /// What comes of a file that cannot be read, or that departs from `top`.
    pub unreadable: Consequence,
    pub top: fn(&Node) -> Vec<Departure>,
    /// What comes of a `hooks` that is not an object.
    pub no_events: Consequence,
    /// What comes of a malformed hook for one of the grammar's `guards`.
    pub broken_guard: Consequence,
    /// `None` for a host that cannot be asked about its events.
    pub grammar: Option<&'static HookGrammar>,
}

/// How a host writes a map of events to hooks.
pub struct HookGrammar {
    /// Each is a list that spaces separate.
    pub events: &'static [&'static str],
    /// Whether the host has confirmed that it has no other event.
    pub has_no_other_event: bool,
    /// The events whose hooks may be safeguards.
    pub guards: &'static str,
    /// Whether an event's list may hold handlers themselves, and not only groups of them.
    pub takes_bare_handlers: bool,
    pub group: &'static [Key],
    pub handler: fn(&Node) -> Vec<Departure>,
    /// What comes of a malformed group or handler. `None` if the host then refuses the whole file.
    pub malformed: Option<Consequence>,
    /// The same for an event whose value is not a list.
    pub not_a_list: Option<Consequence>,
    /// What loads, in a group of this event, and cannot do what it was written for.
    pub idle_parts: fn(&str, &Node) -> Vec<(Consequence, Departure)>,
    /// A matcher of this event that only another host's tools can meet.
    pub foreign_matcher: fn(&str, &Node) -> Option<Departure>,
}

impl HookGrammar {
    pub fn events(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        self.events.iter().flat_map(|list| list.split_whitespace())
    }
}

/// The handlers in a group of hooks.
pub fn handlers_of(group: &Node) -> &[Node] {
    group.value_of("hooks").map_or(&[], Node::items)
}

/// A file that maps names to MCP servers.
pub struct ServerForm {
    pub home: PartHome,
    pub syntax: DataSyntax,
    /// Whether the file has other settings too.
    pub is_settings: bool,
    /// The key that holds the servers.
    pub key: &'static str,
    pub without_key: WithoutKey,
    pub unreadable: Consequence,
    /// What comes of a server that departs from `server`.
    pub refusal: Consequence,
    /// Takes a server's name and its entry, which is an object.
    pub server: fn(&str, &Node) -> Vec<Departure>,
    /// Other hosts' keys in an entry, which this one ignores.
    pub foreign_keys: &'static [ForeignKey],
    /// Settings beside the servers. For a wrong value there, it takes the file as `unreadable`.
    pub other_settings: &'static [Key],
}

/// What a host makes of a file that lacks the key for servers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WithoutKey {
    /// The file itself is the map of servers.
    TakesWholeFile,
    Refuses,
    HasNoServers,
}

impl ServerForm {
    /// The map of servers in a file's `root`.
    pub fn servers_in<'a>(&self, root: &'a Node) -> Option<&'a Node> {
        root.value_of(self.key)
            .or((self.without_key == WithoutKey::TakesWholeFile).then_some(root))
    }
}

/// All that can be said of a server whose host cannot be asked.
pub(super) fn server_without_address(name: &str, entry: &Node) -> Vec<Departure> {
    if entry.get("command").is_some() || entry.get("url").is_some() {
        return Vec::new();
    }
    let message = format!("`{name}` has no `command` or `url`");
    vec![Departure::new(
        opening(entry),
        name,
        message,
        "say how to start it, or where it is",
    )]
}

/// Files that are meant for a host, in a place where it does not look for them.
pub struct WrongPlace {
    pub pattern: FilePattern,
    /// A key by which the file shows what it is, unless its place is enough.
    pub key: Option<&'static str>,
    pub help: &'static str,
}
