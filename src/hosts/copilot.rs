//! Copilot CLI makes no second try, and checks the type of every key that it reads.

use super::{
    Consequence::{self, Fails, Unknown, Warns},
    DataSyntax,
    FilePattern::*,
    ForeignKey, HookForm, HookGrammar, Host, HostFacts, Listed, ListingEntry, ListingFacts,
    LoadedSkill, MAX_DESCRIPTION, ManifestForm, MarketplaceForm, Omission, PageForm, PageKind,
    PartFacts, PartHome, PluginFacts, PluginFormat, SearchFacts, ServerForm, WithoutKey,
    WrongPlace, claude,
    loader::{
        Fault, LoadResult, Loaded, SkillFile, Storage, Subject, between_lines, dialect::Dialect,
    },
    manifest,
    parts::{OBJECT, TEXT_MAP, TEXTS},
};
use crate::{
    schema::{
        Departure, Key,
        Schema::{self, *},
        departures, opening, optional, present, required, shown,
    },
    syntax::yaml::{Node, ScalarKind, Value},
    text::lists,
};

pub const FACTS: HostFacts = HostFacts {
    title: "Copilot CLI",
    tested_version: Some("1.0.102"),
    folders: &[".github/skills", ".claude/skills", ".agents/skills"],
    signs: &[
        ".github/skills",
        ".github/agents",
        ".github/copilot-instructions.md",
        ".agents/skills",
    ],
    keys: &[
        optional("argument-hint", Scalar),
        optional("user-invocable", Bool),
        optional("disable-model-invocation", Bool),
    ],
    reads_prompt_files: false,
    search: SearchFacts {
        looks_inside_skills: false,
        enters_hidden_folders: false,
        ..SearchFacts::EVERYWHERE
    },
    load,
    plugin: Some(PluginFacts {
        manifest_folders: &[".plugin", "", ".github/plugin"],
        marketplace_folders: &["", ".plugin", ".github/plugin"],
        manifests: &[
            PluginFormat::AgentPlugins,
            PluginFormat::Of(Host::Copilot),
            PluginFormat::Of(Host::Claude),
        ],
        skill_depth: None,
        needs_dot_slash: false,
        is_below_plugin_root: |_| true,
        always_reads_default_files: false,
        manifest: MANIFEST,
        marketplace: MARKETPLACE,
    }),
    parts: PARTS,
    substitution: None,
    listing: ListingFacts {
        budget: Some(15_000),
        budget_depends_on_model: false,
        // They come last, and get what is left.
        own_skills: &[],
        keeps_namesakes: false,
        order: str::cmp,
        entry: listing_entry,
        fit: fit_entries_then_names,
    },
    built_in_commands: "add-dir after agent agents allow-all app ask branch bug caffeinate cd changelog chronicle \
        clear clikit compact config context continue copy cwd delegate diff downgrade env every exit experimental \
        export extension extensions feedback find fleet footer fork help ide init instructions keep-alive limits \
        list-dirs login logout lsp mcp model models move new permissions plan plugin plugins pr quit refine \
        release-notes remote rename research reset reset-allowed-tools restart resume review rewind rubber-duck \
        sandbox search security-review session sessions settings share skill skills statusline subagents tasks \
        terminal-setup theme tuikit undo update upgrade usage user version voice worktree yolo",
    built_in_skills: "",
};

const MAX_FILE_BYTES: usize = 1 << 20;
const MAX_NAME: usize = 64;
const MAX_LINE_OF_NAMES: usize = 5_000;
/// This many lines of the body stand in for a missing description.
const MAX_STAND_IN_LINES: usize = 3;

fn load(file: &SkillFile<'_>, folder: &str) -> LoadResult {
    file.fits_in(MAX_FILE_BYTES)?;
    let is_fence = |line: &str| line.trim_end() == "---";
    let span = between_lines(
        file.decoded(&[Storage::MarkedUtf8, Storage::Legacy])?,
        is_fence,
        is_fence,
    )?;
    let keys = Dialect::Libyaml.read(file, span)?.without_repeats()?;
    let mistyped = |key, wanted, fits: fn(&Node) -> bool| {
        let node = keys.get(key).filter(|node| !fits(node))?;
        Some(Fault::unusable(key, Some(node), wanted))
    };
    let is_bool = |node: &Node| node.kind() == Some(ScalarKind::Bool);
    let description = keys.get("description");
    let length = description
        .and_then(Node::as_str)
        .filter(|text| text.len() > MAX_DESCRIPTION);
    let length = length.map_or(0, |text| text.encode_utf16().count());
    Loaded::of(description).unless([
        keys.runaway_alias().or_else(|| keys.untypable_value()),
        mistyped("name", "a string", is_string).or_else(|| {
            name_fault(
                keys.get("name")
                    .and_then(Node::text)
                    .unwrap_or(folder)
                    .trim(),
            )
        }),
        mistyped("description", "a string", is_string),
        Fault::too_long("description", length, "UTF-16 units", MAX_DESCRIPTION),
        mistyped("argument-hint", "a string", |node| {
            is_string(node) || node.kind() == Some(ScalarKind::Null)
        }),
        keys.get("allowed-tools").and_then(tools_fault),
        mistyped("user-invocable", "`true` or `false`", is_bool),
        mistyped("disable-model-invocation", "`true` or `false`", is_bool),
    ])
}

fn is_string(node: &Node) -> bool {
    let has_leading_zero = |text: &str| {
        text.len() > 1 && text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit())
    };
    node.as_str().is_some() || node.text().is_some_and(has_leading_zero)
}

fn tools_fault(tools: &Node) -> Option<Fault> {
    const KEY: &str = "allowed-tools";
    match &tools.value {
        Value::List(items) => items.iter().find(|item| !is_string(item)).map(|item| {
            let reason = format!("an item of `{KEY}` is {}, not a string", item.describe());
            Fault::new(
                Subject::Key(KEY),
                reason,
                "put the whole item in quotes, or remove it",
            )
        }),
        _ => (!is_string(tools)).then(|| Fault::unusable(KEY, Some(tools), "a string or a list")),
    }
}

fn name_fault(name: &str) -> Option<Fault> {
    let reason = match name
        .chars()
        .find(|&c| !c.is_ascii_alphanumeric() && !"-_.: ".contains(c))
    {
        Some(c) if !c.is_ascii() => return Fault::unless_ascii(name),
        Some(c) => format!("the name holds `{}`", c.escape_default()),
        None if name.is_empty() => {
            return Some(Fault::new(
                Subject::Key("name"),
                "`name` is empty",
                "give it a value",
            ));
        }
        None if name.starts_with(|c: char| c.is_ascii_alphanumeric()) => {
            return Fault::too_long("name", name.len(), "characters", MAX_NAME);
        }
        None => "the name does not start with a letter or a digit".to_owned(),
    };
    Some(Fault::name_form(reason))
}

fn listing_entry(skill: &LoadedSkill<'_>) -> ListingEntry {
    let name = skill.declared_name();
    if skill.is_manual_only() {
        return ListingEntry::absent(&name, Omission::Hidden);
    }
    let description = match skill.description {
        Some(description) => description.to_owned(),
        None if skill.value_of("description").is_some() => String::new(),
        None => {
            let prose = skill.body_lines().filter(|line| !line.starts_with('#'));
            prose.take(MAX_STAND_IN_LINES).collect::<Vec<_>>().join(" ")
        }
    };
    let escaped = description
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&apos;");
    let location = if skill.plugin.is_some() {
        "plugin"
    } else {
        "project"
    };
    let text = format!(
        "<skill>\n  <name>{name}</name>\n  <description>{escaped}</description>\n  \
         <location>{location}</location>\n</skill>\n"
    );
    ListingEntry::new(&name, &description, text)
}

/// Entries are whole up to the first that does not fit. The rest are named on one line, until that is full too.
fn fit_entries_then_names(entries: &mut [&mut ListingEntry], mut room: usize) -> String {
    let mut text = String::new();
    let mut rest = entries.iter_mut().peekable();
    while let Some(entry) = rest.next_if(|entry| entry.characters <= room) {
        room -= entry.characters;
        text += &entry.text;
    }
    if rest.peek().is_none() {
        return text;
    }
    let mut line = "Additional skills available (invoke by name):".to_owned();
    while let Some(entry) =
        rest.next_if(|entry| line.len() + 1 + entry.name.len() <= MAX_LINE_OF_NAMES)
    {
        entry.crowd_out(Listed::Named);
        line += &format!(" {},", entry.name);
    }
    text += line.trim_end_matches(',');
    if rest.len() > 0 {
        text += &format!("... and {} more", rest.len());
    }
    for entry in rest {
        entry.crowd_out(Listed::Absent);
    }
    text + "\n"
}

const PARTS: PartFacts = PartFacts {
    pages: &[PROJECT_AGENT, UNINSTALLED_AGENT, PLUGIN_AGENT, INSTRUCTIONS],
    hooks: &[PROJECT_HOOKS, PLUGIN_HOOKS],
    servers: &[PROJECT_SERVERS, PLUGIN_SERVERS],
    wrong_places: &[
        WrongPlace {
            pattern: Below(".github/skill", "SKILL.md"),
            key: Some("description"),
            help: "rename the folder to `.github/skills`",
        },
        WrongPlace {
            pattern: Named(".github", "hooks.json"),
            key: Some("hooks"),
            help: "move it into `.github/hooks/`",
        },
        WrongPlace {
            pattern: Below(".github/instructions", ".md"),
            key: Some("applyTo"),
            help: "end its name with `.instructions.md`",
        },
        WrongPlace {
            pattern: In(".github/chatmodes", ".chatmode.md"),
            key: Some("description"),
            help: "move it to `.github/agents/`, and end its name with `.agent.md`",
        },
    ],
};

const NAMES: Schema<'_> = Either(&[Text, TEXTS]);

const PROJECT_AGENT: PageForm = PageForm {
    unreadable: Some(Consequence::NO_AGENT),
    refusal: Consequence::NO_AGENT,
    strict_keys: &[
        present("description", Text),
        optional("name", Text),
        optional("tools", NAMES),
        optional("model", NAMES),
        optional("skills", TEXTS),
        optional("user-invocable", Bool),
        optional("disable-model-invocation", Bool),
        optional("infer", Bool),
        optional("mcp-servers", MapOf(&OBJECT)),
    ],
    strict_checks: servers_of_agent,
    foreign_keys: &[ForeignKey::ALLOWED_TOOLS],
    ..PageForm::new(
        PageKind::Agent,
        PartHome::Project(&[Below(".github/agents", ".md")]),
    )
};

/// An agent that is not where the host reads it may yet be changed on its way there.
const UNINSTALLED_AGENT: PageForm = PageForm {
    home: PartHome::Project(&[
        Below(".copilot/agents", ".md"),
        Anywhere(".agent.md"),
        Anywhere(".chatmode.md"),
    ]),
    unreadable: Some(Unknown),
    refusal: Unknown,
    ..PROJECT_AGENT
};

const PLUGIN_AGENT: PageForm = PageForm {
    home: PartHome::Plugin(&["agents"]),
    ..UNINSTALLED_AGENT
};

const INSTRUCTIONS: PageForm = PageForm {
    keys: &[optional("applyTo", OrNull(&NAMES))],
    foreign_keys: &[ForeignKey {
        name: "globs",
        meant: "applyTo",
        result: "does not match files by it",
    }],
    ..PageForm::new(
        PageKind::Instructions,
        PartHome::Project(&[Anywhere(".instructions.md")]),
    )
};

fn servers_of_agent(root: &Node) -> Vec<Departure> {
    let mut found = Vec::new();
    for entry in root.value_of("mcp-servers").map_or(&[][..], Node::pairs) {
        let keys: &[Key] = match entry.value.get("url") {
            Some(_) => const { &[required("tools", TEXTS)] },
            None => {
                const {
                    &[
                        present("command", Text),
                        required("args", TEXTS),
                        required("tools", TEXTS),
                    ]
                }
            }
        };
        if entry.value.is_map() {
            found.extend(departures(
                &entry.value,
                keys,
                &format!("mcp-servers.{}", shown(entry.name())),
            ));
        }
    }
    found
}

const PROJECT_HOOKS: HookForm = HookForm {
    home: PartHome::Project(&[In(".github/hooks", ".json")]),
    syntax: DataSyntax::Json,
    is_settings: false,
    needs_hooks_key: true,
    unreadable: Consequence::NO_HOOKS,
    top: |root| {
        wrong_version(root)
            .into_iter()
            .chain(own_events_without_list(root))
            .collect()
    },
    no_events: Consequence::NO_HOOKS,
    broken_guard: Unknown,
    grammar: Some(&HOOKS),
};

const PLUGIN_HOOKS: HookForm = HookForm {
    home: PartHome::Plugin(&["hooks.json", "hooks/hooks.json"]),
    unreadable: Unknown,
    no_events: Unknown,
    ..PROJECT_HOOKS
};

const OWN_EVENTS: &str = "agentStop errorOccurred notification permissionRequest postToolUse postToolUseFailure \
    preCompact preMcpToolCall preToolUse sessionEnd sessionStart subagentStart subagentStop userPromptSubmitted \
    userPromptTransformed ErrorOccurred";

pub(super) const HOOKS: HookGrammar = HookGrammar {
    events: &[
        OWN_EVENTS,
        claude::EVENTS[0],
        claude::EVENTS[1],
        claude::EVENTS[2],
        claude::EVENTS[3],
    ],
    has_no_other_event: false,
    guards: "",
    takes_bare_handlers: true,
    group: &[
        required("hooks", ListOf(&OBJECT)),
        optional("matcher", Text),
    ],
    handler: hook_handler,
    malformed: Some(Warns("skips the hook")),
    // It refuses the whole file for one of its own events, and not for one of Claude Code's.
    not_a_list: Some(Unknown),
    idle_parts: |_, _| Vec::new(),
    foreign_matcher: |_, _| None,
};

fn own_events_without_list(root: &Node) -> Vec<Departure> {
    let mut found = Vec::new();
    for event in root.value_of("hooks").map_or(&[][..], Node::pairs) {
        let name = event.name();
        if name.starts_with(char::is_lowercase)
            && lists(OWN_EVENTS, name)
            && !matches!(event.value.value, Value::List(_))
        {
            let message = format!("`{name}` is not a list");
            found.push(Departure::new(
                event.key.span,
                &format!("{name}:"),
                message,
                "put its value between `[` and `]`",
            ));
        }
    }
    found
}

fn wrong_version(root: &Node) -> Vec<Departure> {
    match root.value_of("version") {
        Some(version)
            if version.kind() != Some(ScalarKind::Number) || version.text() != Some("1") =>
        {
            vec![Departure::new(
                opening(version),
                "version",
                "`version` is not the number 1",
                "write `1`",
            )]
        }
        _ => Vec::new(),
    }
}

fn hook_handler(handler: &Node) -> Vec<Departure> {
    const KEYS: &[Key] = &[
        optional("type", OneOf("command http prompt")),
        optional("bash", Text),
        optional("powershell", Text),
        optional("cwd", Text),
        optional("env", TEXT_MAP),
        optional("timeout", PositiveNumber),
        optional("timeoutSec", PositiveNumber),
    ];
    // The last three are VS Code's, which reads the same files.
    const ACTIONS: &str = "bash powershell command exec url prompt windows linux osx";
    if handler
        .pairs()
        .iter()
        .any(|pair| lists(ACTIONS, pair.name()))
    {
        return departures(handler, KEYS, "");
    }
    let help = "write an object with `bash`, `powershell` or `command`";
    vec![Departure::new(
        opening(handler),
        "command",
        "this hook has nothing to run",
        help,
    )]
}

const PROJECT_SERVERS: ServerForm = ServerForm {
    home: PartHome::Project(&[AtRoot(".mcp.json"), Named(".github", "mcp.json")]),
    syntax: DataSyntax::Json,
    is_settings: false,
    key: "mcpServers",
    without_key: WithoutKey::TakesWholeFile,
    unreadable: Consequence::NO_SERVERS,
    refusal: Consequence::NO_SERVER,
    server,
    foreign_keys: &[],
    other_settings: &[],
};

const PLUGIN_SERVERS: ServerForm = ServerForm {
    home: PartHome::Plugin(&[".mcp.json", ".github/mcp.json"]),
    refusal: Consequence::NO_SERVERS,
    ..PROJECT_SERVERS
};

fn server(name: &str, entry: &Node) -> Vec<Departure> {
    const SHARED: &[Key] = &[
        optional("type", OneOf("stdio local http streamable-http sse")),
        optional("tools", TEXTS),
        optional("timeout", PositiveNumber),
    ];
    const LOCAL: &[Key] = &[
        present("command", Text),
        optional("args", TEXTS),
        optional("env", TEXT_MAP),
        optional("cwd", Text),
    ];
    let is_local = match entry.value_of("type").and_then(Node::as_str) {
        Some(kind) => matches!(kind, "stdio" | "local"),
        None => entry.get("command").is_some() || entry.get("url").is_none(),
    };
    let has_variable = entry
        .value_of("url")
        .and_then(Node::as_str)
        .is_some_and(|url| url.contains('$'));
    let remote = [
        required("url", if has_variable { Text } else { Url }),
        optional("headers", TEXT_MAP),
    ];
    let found = departures(entry, SHARED, name);
    if found.is_empty() {
        departures(entry, if is_local { LOCAL } else { &remote }, name)
    } else {
        found
    }
}

pub(super) const MANIFEST: ManifestForm = ManifestForm {
    syntax: DataSyntax::Json,
    unreadable: Fails("cannot read it"),
    refusal: Unknown,
    name: manifest::lowercase_name,
    strict_keys: &[],
    strict_checks: |_| Vec::new(),
    keys: &[
        manifest::NAME,
        manifest::VERSION,
        manifest::DESCRIPTIVE,
        manifest::LOOSE_PARTS,
    ],
    wrong_value: Unknown,
};

pub(super) const MARKETPLACE: MarketplaceForm = MarketplaceForm {
    refusal: Consequence::NO_MARKETPLACE,
    keys: &[manifest::MARKETPLACE, manifest::OWNED_MARKETPLACE],
    name: offered_name,
    entry_refusal: Consequence::NO_MARKETPLACE,
    entry_keys: &[
        manifest::ENTRY,
        manifest::ENTRY_LABELS,
        manifest::VERSION,
        manifest::DESCRIPTIVE,
        &[optional("skills", manifest::LOOSE_PATHS)],
    ],
    entry_name: offered_name,
    repeated_name: Consequence::NO_MARKETPLACE,
    missing_source: Consequence::NO_INSTALL,
};

fn offered_name(name: &str) -> Option<String> {
    manifest::stray_character(name, |c| c.is_ascii_alphanumeric() || ".-".contains(c))
}
