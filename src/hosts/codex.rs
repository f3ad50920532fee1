//! Codex reads three keys and passes over the rest, so only those must be well typed and given once.

use super::{
    Consequence::{self, Fails, Warns},
    DataSyntax,
    FilePattern::*,
    ForeignKey, HookForm, HookGrammar, Host, HostFacts, Listed, ListingEntry, ListingFacts,
    LoadedSkill, ManifestForm, MarketplaceForm, Omission, PageForm, PageKind, PartFacts, PartHome,
    PluginFacts, PluginFormat, SearchFacts, ServerForm, WithoutKey, WrongPlace, claude,
    handlers_of,
    loader::{
        Fault, LoadResult, Loaded, SkillFile, Subject, between_lines,
        dialect::{self, Dialect, ParsedKeys},
    },
    manifest,
    parts::{OBJECT, TEXT_MAP, TEXTS, server_without_address},
};
use crate::{
    schema::{
        Departure, Key,
        Schema::{self, *},
        departures, optional, present, required, shown, unknown_keys,
    },
    source::{Span, paths},
    syntax::yaml::{self, Node, Pair, ScalarKind, Value},
};

pub const FACTS: HostFacts = HostFacts {
    title: "Codex",
    tested_version: Some("0.177.3"),
    folders: &[".agents/skills", ".codex/skills"],
    signs: &[".codex", ".codex-plugin", ".agents/skills"],
    keys: &[],
    reads_prompt_files: false,
    search: SearchFacts {
        depth: Some(6),
        enters_hidden_folders: false,
        follows_file_symlink: false,
        ..SearchFacts::EVERYWHERE
    },
    load,
    plugin: Some(PluginFacts {
        manifest_folders: &[".codex-plugin"],
        marketplace_folders: &[".agents/plugins"],
        manifests: &[
            PluginFormat::AgentPlugins,
            PluginFormat::Of(Host::Codex),
            PluginFormat::Of(Host::Claude),
            PluginFormat::Of(Host::Cursor),
        ],
        skill_depth: None,
        needs_dot_slash: true,
        is_below_plugin_root: |_| false,
        always_reads_default_files: false,
        manifest: MANIFEST,
        marketplace: MARKETPLACE,
    }),
    parts: PARTS,
    substitution: None,
    listing: ListingFacts {
        // A fiftieth of the model's context, at four bytes a token.
        budget: Some(21_760),
        budget_depends_on_model: true,
        own_skills: &[
            ("imagegen", 44),
            ("openai-docs", 48),
            ("skill-creator", 52),
            ("skill-installer", 56),
        ],
        keeps_namesakes: true,
        order: str::cmp,
        entry: listing_entry,
        fit: fit_names,
    },
    // Skills are called as `$name`, which no slash command can shadow.
    built_in_commands: "",
    built_in_skills: "skill-creator skill-installer plugin-creator",
};

const MAX_NAME: usize = 64;
const BYTES_PER_TOKEN: usize = 4;
const SHORT_DESCRIPTION: &str = "short-description";

fn load(file: &SkillFile<'_>, folder: &str) -> LoadResult {
    let is_fence = |line: &str| line.trim() == "---";
    let span = between_lines(file.decoded(&[])?, is_fence, is_fence)?;
    let keys = Dialect::Libyaml
        .read(file, span)
        .and_then(well_typed)
        .or_else(|fault| {
            Dialect::Libyaml
                .parse(&rewritten(&file.text[span.range()]))
                .and_then(well_typed)
                .map_err(|_| fault)
        })?;
    let declared = keys
        .get("name")
        .filter(|node| node.kind() != Some(ScalarKind::Null))
        .and_then(Node::text);
    let name = declared
        .filter(|name| !name.trim().is_empty())
        .unwrap_or(folder);
    let length = name
        .split_whitespace()
        .map(|word| word.chars().count() + 1)
        .sum::<usize>()
        .saturating_sub(1);
    let too_long = Fault::too_long("name", length, "characters", MAX_NAME);
    // Only a block scalar can go on past an indented `---`.
    let closing_line = file.text[span.end..].trim_start_matches(['\r', '\n']);
    let suspect = closing_line
        .starts_with([' ', '\t'])
        .then(|| Fault::early_end(&file.text, file.text.len() - closing_line.len()));
    match Loaded::of(keys.get("description")) {
        Loaded::With { description, .. } => Loaded::With {
            description,
            suspect,
        }
        .unless([too_long]),
        Loaded::Without(fault) => Err(too_long
            .into_iter()
            .chain([suspect.unwrap_or(fault)])
            .collect()),
    }
}

fn well_typed(keys: ParsedKeys<'_>) -> Result<ParsedKeys<'_>, Fault> {
    let not_text = |key| {
        let node = keys.get(key).filter(|node| node.text().is_none())?;
        Some(Fault::unusable(key, Some(node), "a string"))
    };
    let fault = odd_key(keys.pairs(), &["name", "description", "metadata"])
        .or_else(|| not_text("name"))
        .or_else(|| not_text("description"))
        .or_else(|| in_metadata(keys.get("metadata")?));
    fault.map_or(Ok(keys), Err)
}

fn in_metadata(metadata: &Node) -> Option<Fault> {
    let is_omitted = metadata.is_plain() && metadata.text() == Some("");
    let fault = |reason: String, help| Some(Fault::new(Subject::Key("metadata"), reason, help));
    match (&metadata.value, metadata.value_of(SHORT_DESCRIPTION)) {
        (Value::Map(_), Some(short)) if short.text().is_none() => fault(
            format!(
                "`metadata.{SHORT_DESCRIPTION}` is {}, not a string",
                short.describe()
            ),
            "write it as one line of text",
        ),
        (Value::Map(pairs), _) => odd_key(pairs, &[SHORT_DESCRIPTION]),
        _ if is_omitted => None,
        _ => fault(
            format!("`metadata` is {}, not a map", metadata.describe()),
            "write indented `key: value` lines under `metadata:`",
        ),
    }
}

/// A key that is not text, or one of `fields` given twice.
fn odd_key(pairs: &[Pair], fields: &[&str]) -> Option<Fault> {
    match pairs.iter().find(|pair| pair.key.text().is_none()) {
        Some(pair) => Some(Fault::new(
            Subject::Frontmatter,
            format!("a key is {}", pair.key.describe()),
            "put the key in quotes",
        )),
        None => dialect::repeated(pairs, |key| fields.contains(&key)),
    }
}

/// Its second try: at any depth outside a block scalar, a value gets quotes if it holds `: ` or starts badly.
fn rewritten(source: &str) -> String {
    let mut block_header = None;
    let mut mend = |line: &str| {
        let indent = line.len() - line.trim_start_matches(' ').len();
        block_header = block_header.filter(|&header| indent > header || line.trim().is_empty());
        let (key, rest) = line
            .split_once(':')
            .filter(|(key, _)| block_header.is_none() && !key.trim().is_empty())?;
        let comment = rest
            .match_indices('#')
            .find(|&(at, _)| rest[..at].ends_with(char::is_whitespace));
        let value = rest[..comment.map_or(rest.len(), |(at, _)| at)]
            .strip_prefix(char::is_whitespace)?
            .trim();
        if value.starts_with(['|', '>']) {
            block_header = Some(indent);
        }
        let has_colon = value
            .split(':')
            .skip(1)
            .any(|after| after.starts_with(char::is_whitespace));
        let starts_badly = value.starts_with(['[', '{', '@', '`'])
            && Dialect::Libyaml.parse(&format!("key: {value}")).is_err();
        (!value.starts_with(['|', '>', '"', '\'']) && (has_colon || starts_badly))
            .then(|| format!("{key}: '{}'", value.replace('\'', "''")))
    };
    source
        .lines()
        .map(|line| mend(line).unwrap_or_else(|| line.to_owned()))
        .collect::<Vec<_>>()
        .join("\n")
}

/// It gives the model a name and a path, and no description. `r1` stands for the skills folder.
fn listing_entry(skill: &LoadedSkill<'_>) -> ListingEntry {
    let name = skill.in_plugin(&skill.declared_name());
    if forbids_implicit_use(skill) == Some(true) {
        return ListingEntry::absent(&name, Omission::Hidden);
    }
    let path = paths::relative(skill.skills_folder, &skill.folder.join("SKILL.md"));
    let text = format!("- {name}: (file: r1/{path})\n");
    ListingEntry {
        name,
        characters: text.len().next_multiple_of(BYTES_PER_TOKEN),
        text,
        listed: Listed::Named,
        omission: Some(Omission::HostSendsNames),
    }
}

fn forbids_implicit_use(skill: &LoadedSkill<'_>) -> Option<bool> {
    let folder = paths::parent(skill.document.path());
    skill.files.entry(&folder.join("agents"))?;
    let text = &skill
        .files
        .read(&folder.join("agents/openai.yaml"))
        .ok()?
        .text;
    let root = yaml::parse(text, Span::new(0, text.len())).ok()?.root?;
    let allows = root
        .value_of("policy")?
        .value_of("allow_implicit_invocation")?;
    Some(allows.kind() == Some(ScalarKind::Bool) && !allows.meant_bool()?)
}

/// Each entry in turn is kept if it still fits. The model is not told of the others.
fn fit_names(entries: &mut [&mut ListingEntry], mut room: usize) -> String {
    let mut text = String::new();
    for entry in entries {
        match room.checked_sub(entry.characters) {
            Some(rest) => {
                room = rest;
                text += &entry.text;
            }
            None => entry.crowd_out(Listed::Absent),
        }
    }
    text
}

const SETTINGS: PartHome = PartHome::Project(&[Named(".codex", "config.toml")]);
const NO_START: Consequence = Fails("does not start");

const PARTS: PartFacts = PartFacts {
    pages: &[AGENT],
    hooks: &[
        PROJECT_HOOKS,
        HookForm {
            home: PartHome::Plugin(&["hooks/hooks.json"]),
            ..PROJECT_HOOKS
        },
        HookForm {
            home: SETTINGS,
            syntax: DataSyntax::Toml,
            is_settings: true,
            unreadable: NO_START,
            top: |_| Vec::new(),
            no_events: NO_START,
            broken_guard: NO_START,
            ..PROJECT_HOOKS
        },
    ],
    servers: &[PROJECT_SERVERS, PLUGIN_SERVERS],
    wrong_places: &[WrongPlace {
        pattern: In(".codex/agents", ".md"),
        key: Some("description"),
        help: "write it as a `.toml` file with `name`, `description` and `developer_instructions`",
    }],
};

/// It takes every key of `config.toml` too, so only other hosts' keys are known to be wrong.
const AGENT: PageForm = PageForm {
    unreadable: Some(Consequence::NO_AGENT),
    refusal: Consequence::NO_AGENT,
    strict_keys: &[
        required("name", Text),
        required("description", Text),
        required("developer_instructions", Text),
        optional("model", Text),
        optional(
            "sandbox_mode",
            OneOf("read-only workspace-write danger-full-access"),
        ),
        optional("nickname_candidates", TEXTS),
        optional("tools", Map),
    ],
    strict_checks: keys_of_other_hosts,
    ..PageForm::new(
        PageKind::Agent,
        PartHome::Project(&[Below(".codex/agents", ".toml")]),
    )
};

fn keys_of_other_hosts(root: &Node) -> Vec<Departure> {
    let mut found = Vec::new();
    for pair in root.pairs() {
        // Its own keys are all lowercase, with `_` between words.
        let name = pair.name();
        if matches!(name, "color" | "prompt" | "mode" | "temperature")
            || name.contains(|c: char| c == '-' || c.is_uppercase())
        {
            found.push(Departure::new(
                pair.key.span,
                name,
                format!("`{}` is not a known key", shown(name)),
                "remove it",
            ));
        }
    }
    found
}

const PROJECT_HOOKS: HookForm = HookForm {
    home: PartHome::Project(&[Named(".codex", "hooks.json")]),
    syntax: DataSyntax::Json,
    is_settings: false,
    needs_hooks_key: false,
    unreadable: Consequence::NO_HOOKS,
    top: |root| {
        const KEYS: &[Key] = &[
            optional("description", NULLABLE_TEXT),
            optional("hooks", Any),
        ];
        let mut found = departures(root, KEYS, "");
        found.extend(unknown_keys(root, KEYS, ""));
        found
    },
    no_events: Consequence::NO_HOOKS,
    broken_guard: Consequence::NO_HOOKS,
    grammar: Some(&HookGrammar {
        events: &[
            "PreToolUse PermissionRequest PostToolUse PreCompact PostCompact SessionStart SessionEnd \
            UserPromptSubmit SubagentStart SubagentStop Stop Interrupt",
        ],
        has_no_other_event: true,
        guards: "",
        takes_bare_handlers: false,
        group: &[
            optional("hooks", ListOf(&OBJECT)),
            optional("matcher", NULLABLE_TEXT),
        ],
        handler: hook_handler,
        malformed: None,
        not_a_list: None,
        idle_parts: |_, group| {
            let handlers = handlers_of(group).iter();
            handlers
                .filter_map(|handler| {
                    unsupported(handler).or_else(|| claude::timeout_in_milliseconds(handler))
                })
                .collect()
        },
        foreign_matcher: |_, _| None,
    }),
};

fn hook_handler(handler: &Node) -> Vec<Departure> {
    let keys: &[Key] = match handler.value_of("type").and_then(Node::as_str) {
        Some("command") => {
            const {
                &[
                    present("command", Text),
                    optional("timeout", OrNull(&WholeFrom(0))),
                    optional("async", Bool),
                ]
            }
        }
        Some("mcp_tool") => const { &[present("server", Text), present("tool", Text)] },
        _ => const { &[required("type", OneOf("command mcp_tool prompt agent"))] },
    };
    departures(handler, keys, "")
}

fn unsupported(handler: &Node) -> Option<(Consequence, Departure)> {
    let node = handler.value_of("type")?;
    let kind = node
        .as_str()
        .filter(|kind| matches!(*kind, "prompt" | "agent"))?;
    let message = format!("this hook is of the type `{kind}`");
    Some((
        Warns("skips it"),
        Departure::new(node.span, "type", message, "write it as a `command`"),
    ))
}

const PLUGIN_SERVERS: ServerForm = ServerForm {
    home: PartHome::Plugin(&[".mcp.json"]),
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

const PROJECT_SERVERS: ServerForm = ServerForm {
    home: SETTINGS,
    syntax: DataSyntax::Toml,
    is_settings: true,
    key: "mcp_servers",
    without_key: WithoutKey::HasNoServers,
    unreadable: NO_START,
    refusal: NO_START,
    server: server_in_settings,
    foreign_keys: &[
        ForeignKey::variables("environment", "env"),
        ForeignKey {
            name: "headers",
            meant: "http_headers",
            result: "does not send them",
        },
    ],
    other_settings: &[],
};

fn server_in_settings(name: &str, entry: &Node) -> Vec<Departure> {
    const KEYS: &[Key] = &[
        optional("env_vars", ListOf(&Any)),
        optional("bearer_token_env_var", Text),
        optional("http_headers", TEXT_MAP),
        optional("env_http_headers", TEXT_MAP),
        optional("startup_timeout_sec", Number),
        optional("tool_timeout_sec", Number),
        optional("enabled_tools", TEXTS),
        optional("disabled_tools", TEXTS),
        optional("required", Bool),
    ];
    let mut found = server(name, entry);
    found.extend(departures(entry, KEYS, name));
    let (is_local, is_remote) = (entry.get("command").is_some(), entry.get("url").is_some());
    for pair in entry.pairs() {
        let (fault, help) = match pair.name() {
            "bearer_token" => (
                "is not allowed",
                "put the token in a variable, and name that in `bearer_token_env_var`",
            ),
            "bearer_token_env_var" | "http_headers" | "env_http_headers"
                if is_local && !is_remote =>
            {
                (
                    "is only for a server with `url`",
                    "remove it, or pass the value in `env`",
                )
            }
            "env_vars" if is_remote && !is_local => (
                "is only for a server with `command`",
                "remove it, or send the value by `env_http_headers`",
            ),
            _ => continue,
        };
        let label = format!("{name}.{}", pair.name());
        found.push(Departure::new(
            pair.key.span,
            &label,
            format!("`{label}` {fault}"),
            help,
        ));
    }
    found
}

fn server(name: &str, entry: &Node) -> Vec<Departure> {
    const KEYS: &[Key] = &[
        optional("command", NULLABLE_TEXT),
        optional("url", NULLABLE_TEXT),
        optional("args", NULLABLE_TEXTS),
        optional("env", OrNull(&TEXT_MAP)),
        optional("cwd", NULLABLE_TEXT),
        optional("enabled", OrNull(&Bool)),
    ];
    let mut found = server_without_address(name, entry);
    found.extend(departures(entry, KEYS, name));
    let is_set = |key: &&str| {
        entry
            .value_of(key)
            .is_some_and(|value| value.kind() != Some(ScalarKind::Null))
    };
    if let Some(url) = entry.get("url").filter(|_| is_set(&"url"))
        && let Some(other) = ["command", "args", "env", "cwd"].into_iter().find(is_set)
    {
        let message = format!("`{name}` has both `url` and `{other}`");
        found.push(Departure::new(
            url.key.span,
            &format!("{name}.url"),
            message,
            "keep only the keys of a local server, or of a remote one",
        ));
    }
    found
}

const NULLABLE_TEXT: Schema<'_> = OrNull(&Text);
const NULLABLE_TEXTS: Schema<'_> = OrNull(&TEXTS);

const MANIFEST: ManifestForm = ManifestForm {
    syntax: DataSyntax::Json,
    unreadable: Consequence::NO_INSTALL,
    refusal: Consequence::NO_INSTALL,
    name: manifest::ascii_name,
    strict_keys: &[&[
        optional("name", Text),
        optional("version", NULLABLE_TEXT),
        optional("description", NULLABLE_TEXT),
        optional("keywords", NULLABLE_TEXTS),
        optional(
            "interface",
            OrNull(&Object(&[
                optional("displayName", NULLABLE_TEXT),
                optional("shortDescription", NULLABLE_TEXT),
                optional("longDescription", NULLABLE_TEXT),
                optional("developerName", NULLABLE_TEXT),
                optional("category", NULLABLE_TEXT),
                optional("capabilities", NULLABLE_TEXTS),
                optional("screenshots", NULLABLE_TEXTS),
            ])),
        ),
    ]],
    strict_checks: |_| Vec::new(),
    keys: &[manifest::LOOSE_PARTS],
    wrong_value: Consequence::IGNORED,
};

const MARKETPLACE: MarketplaceForm = MarketplaceForm {
    refusal: Consequence::NO_MARKETPLACE,
    keys: &[manifest::MARKETPLACE],
    name: |name| manifest::stray_character(name, |c| c.is_ascii_alphanumeric() || "_-".contains(c)),
    entry_refusal: Consequence::NO_INSTALL,
    entry_keys: &[
        manifest::ENTRY,
        &[optional(
            "policy",
            Object(&[
                optional(
                    "installation",
                    OneOf("NOT_AVAILABLE AVAILABLE INSTALLED_BY_DEFAULT"),
                ),
                optional("authentication", OneOf("ON_INSTALL ON_USE")),
            ]),
        )],
    ],
    entry_name: manifest::ascii_name,
    repeated_name: Fails("cannot install this one"),
    missing_source: Consequence::NO_INSTALL,
};
