//! Claude Code lists nearly anything. Where it finds no description, the body's first line stands in.

use std::sync::LazyLock;

use regex::Regex;
use unicode_width::UnicodeWidthStr;

use super::{
    Consequence::{self, Fails, Unknown, Warns},
    DataSyntax,
    FilePattern::*,
    ForeignKey, HookForm, HookGrammar, Host, HostFacts, InjectedCommand, Listed, ListingEntry,
    ListingFacts, LoadedSkill, ManifestForm, MarketplaceForm, Omission, PageForm, PageKind,
    PartFacts, PartHome, PluginFacts, PluginFormat, SearchFacts, ServerForm, SubstitutionFacts,
    WithoutKey, WrongPlace, handlers_of,
    keys::TEXT_OR_LIST,
    listing::dictionary_order,
    loader::{
        Fault, LoadResult, Loaded, SkillFile, Storage, Subject,
        dialect::{Dialect, ParsedKeys},
        without_line_end,
    },
    manifest,
    parts::{OBJECT, TEXT_MAP, TEXTS},
    permission,
    substitution::{dollar_numbers, inline_commands},
};
use crate::{
    schema::{
        Departure, Key,
        Schema::{self, *},
        departures, opening, optional, present, required, shown,
    },
    source::{Span, paths},
    syntax::markdown::has_scheme,
    syntax::yaml::Node,
    text::lists,
};

pub const FACTS: HostFacts = HostFacts {
    title: "Claude Code",
    tested_version: Some("2.1.358"),
    folders: &[".claude/skills"],
    signs: &[".claude", ".claude-plugin", "CLAUDE.md"],
    keys: &[
        optional("argument-hint", Scalar),
        optional("user-invocable", Bool),
        optional("disable-model-invocation", Bool),
        optional("context", OneOf("fork inline")),
        optional("when_to_use", Scalar),
        optional("model", Scalar),
        optional(
            "effort",
            Either(&[OneOf("low medium high xhigh max"), Number]),
        ),
        optional("agent", Scalar),
        optional("shell", OneOf("bash powershell")),
        optional("arguments", TEXT_OR_LIST),
        optional("disallowed-tools", TEXT_OR_LIST),
        optional("paths", TEXT_OR_LIST),
        optional("background", Bool),
        optional("hooks", Map),
    ],
    reads_prompt_files: false,
    search: SearchFacts {
        skipped_folders: &["synced"],
        ..SearchFacts::DIRECT_CHILDREN
    },
    load,
    plugin: Some(PluginFacts {
        manifest_folders: &[".claude-plugin"],
        marketplace_folders: &[".claude-plugin"],
        manifests: &[PluginFormat::Of(Host::Claude)],
        skill_depth: Some(1),
        needs_dot_slash: true,
        is_below_plugin_root: |source| !source.contains('/') && source != ".",
        always_reads_default_files: true,
        manifest: MANIFEST,
        marketplace: MARKETPLACE,
    }),
    parts: PARTS,
    substitution: Some(SubstitutionFacts {
        placeholders,
        has_escape: true,
        commands: injected_commands,
        permission: Some(permission::OF_CLAUDE),
    }),
    listing: ListingFacts {
        // A hundredth of the model's context.
        budget: Some(30_000),
        budget_depends_on_model: true,
        // The last two keep only their names when room is short.
        own_skills: &[
            ("dataviz", 1_448),
            ("update-config", 708),
            ("keybindings-help", 249),
            ("code-review", 1_076),
            ("simplify", 189),
            ("fewer-permission-prompts", 192),
            ("loop", 345),
            ("claude-api", 1_185),
            ("workflow-authoring", 253),
            ("run", 369),
            ("plugin-authoring", 276),
            ("init", 7),
            ("security-review", 17),
        ],
        keeps_namesakes: false,
        order: dictionary_order,
        entry: listing_entry,
        fit: fit_descriptions,
    },
    // Its bundled skills are left out: a skill of the same name replaces them by design.
    built_in_commands: "add-dir advisor agents allowed-tools android app artifacts auto-mode-setup autocompact \
        autofix-pr background bg branch btw bug cd checkpoint checkup chrome clear color compact config context \
        continue copy cost design-login desktop diff effort exit export fast feedback focus fork goal heapdump help \
        hooks ide import init insights install-github-app install-slack-app ios keybindings list-agents login logout \
        mcp memory mobile model new passes permissions plan plugin powerup privacy-settings proactive quit radio rc \
        recap release-notes reload-plugins reload-skills remote-control remote-env rename reset resume review rewind \
        routines sandbox schedule scroll-speed security-review settings setup-bedrock setup-vertex share skills stats \
        status statusline stickers stop subtask tasks team-onboarding teleport terminal-setup theme tui ultrareview \
        undo upgrade usage usage-credits voice web-setup workflows",
    // The last four come with claude.ai.
    built_in_skills: "batch claude-api code-review dataviz debug deep-research design-sync doctor \
        fewer-permission-prompts loop run run-skill-generator simplify update-config verify docx pdf pptx xlsx",
};

const MAX_FILE_BYTES: usize = 1_000_000;
const MAX_FRONTMATTER_UNITS: usize = 65_536;
const MAX_LISTED_DESCRIPTION: usize = 1_536;
const MAX_FIRST_LINE: usize = 100;

/// The namespace of the skills that it fetches from an account.
const RESERVED_NAMESPACE: &str = "anthropic-skills";

fn load(file: &SkillFile<'_>, folder: &str) -> LoadResult {
    file.fits_in(MAX_FILE_BYTES)?;
    let span = match file
        .decoded(&[Storage::MarkedUtf8, Storage::Legacy])
        .and_then(frontmatter)
    {
        Ok(span) => span,
        Err(fault) => return Ok(Loaded::Without(fault)),
    };
    let source = &file.text[span.range()];
    if source.len() > MAX_FRONTMATTER_UNITS && source.encode_utf16().count() > MAX_FRONTMATTER_UNITS
    {
        return Err(
            Fault::too_large("the frontmatter", MAX_FRONTMATTER_UNITS, "characters").into(),
        );
    }
    let early_end = (!source.is_empty() && !source.ends_with('\n'))
        .then(|| Fault::early_end(&file.text, span.end));
    let keys = Dialect::Bun.read(file, span).or_else(|fault| {
        let retry = |is_third_try| Dialect::Bun.parse(&rewritten(source, is_third_try)?).ok();
        retry(false).or_else(|| retry(true)).ok_or(fault)
    });
    let refusals = [
        reserved(keys.as_ref().ok(), folder),
        keys.as_ref().ok().and_then(ParsedKeys::runaway_alias),
    ];
    let listed = match keys.map(|keys| Loaded::of(keys.get_merged("description"))) {
        Ok(Loaded::With { description, .. }) => Loaded::With {
            description,
            suspect: early_end,
        },
        Ok(Loaded::Without(fault)) | Err(fault) => Loaded::Without(early_end.unwrap_or(fault)),
    };
    listed.unless(refusals)
}

/// From the first line that is not blank after the opening `---`, to the next `---` wherever in a line that is.
fn frontmatter(text: &str) -> Result<Span, Fault> {
    let find = || {
        let rest = text.strip_prefix("---")?;
        let start = "---".len() + rest[..rest.len() - rest.trim_start().len()].rfind('\n')? + 1;
        Some(Span::sized(
            start,
            memchr::memmem::find(&text.as_bytes()[start..], b"---")?,
        ))
    };
    find().ok_or_else(|| Fault::no_frontmatter(text))
}

/// Its second try: top-level values with punctuation get quotes, and tabs that indent become spaces. That passes
/// over lines that end in CRLF. A third try takes in those too, unless quotes could change what one means.
fn rewritten(source: &str, is_third_try: bool) -> Option<String> {
    let mend = |line: &str| {
        let has_cr = line.ends_with("\r\n");
        match unquoted_punctuation(without_line_end(line)).filter(|_| is_third_try || !has_cr) {
            Some((_, value)) if has_cr && may_be_syntax(value) => None,
            Some((key, value)) => Some(format!(
                "{key}: \"{}\"\n",
                value.replace('\\', "\\\\").replace('"', "\\\"")
            )),
            None => {
                let rest = line.trim_start_matches('\t');
                Some("  ".repeat(line.len() - rest.len()) + rest)
            }
        }
    };
    source.split_inclusive('\n').map(mend).collect()
}

/// The key and the value of a top-level line whose value YAML might stumble over.
fn unquoted_punctuation(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(':')?;
    let value = rest.strip_prefix([' ', '\t'])?.trim_start();
    let is_key = !key.is_empty()
        && key
            .bytes()
            .all(|byte| byte.is_ascii_alphabetic() || b"_-".contains(&byte));
    let is_quoted = ['"', '\'']
        .iter()
        .any(|&quote| value.starts_with(quote) && value.ends_with(quote));
    let is_special = value.contains(|c| "{}[]*&#!|>%@`".contains(c))
        || value.contains(": ")
        || value.starts_with(',');
    (is_key && !is_quoted && is_special && !value.contains('\r')).then_some((key, value))
}

fn may_be_syntax(value: &str) -> bool {
    match value.chars().next() {
        Some(quote @ ('"' | '\'')) => !value.contains(&format!("{quote} #")),
        Some('&' | '!' | '{' | '|' | '>') => true,
        Some('*') if value[1..].starts_with(char::is_alphanumeric) => true,
        Some('[') if !value.contains(']') => true,
        _ => value.contains(" #"),
    }
}

fn reserved(keys: Option<&ParsedKeys<'_>>, folder: &str) -> Option<Fault> {
    let name = keys
        .and_then(|keys| keys.get("name"))
        .and_then(Node::text)
        .unwrap_or_default();
    let (subject, _) = [(Subject::NameForm, name), (Subject::FolderName, folder)]
        .into_iter()
        .find(|(_, name)| {
            name.split(':')
                .next()
                .is_some_and(|first| first.eq_ignore_ascii_case(RESERVED_NAMESPACE))
        })?;
    Some(Fault::new(
        subject,
        format!("the name `{RESERVED_NAMESPACE}` is reserved"),
        "choose another name",
    ))
}

/// It calls a skill by its folder, and gives a `name` that differs in brackets.
fn listing_entry(skill: &LoadedSkill<'_>) -> ListingEntry {
    let folder = paths::name(skill.folder);
    let name = skill.in_plugin(&folder);
    if skill.is_manual_only() || skill.value_of("paths").is_some_and(waits_for_a_file) {
        return ListingEntry::absent(&name, Omission::Hidden);
    }
    let mut description = skill
        .description
        .map_or_else(|| first_line(skill), str::to_owned);
    if let Some(when) = skill
        .value_of("when_to_use")
        .filter(|when| !when.is_blank())
        .and_then(Node::text)
    {
        description = format!("{} - {when}", description.trim());
    }
    let lines: Vec<&str> = description
        .trim()
        .split(char::is_control)
        .filter(|line| !line.is_empty())
        .collect();
    let escaped = lines.join(" ").replace('<', "&lt;").replace('>', "&gt;");
    let description = cut_to(escaped, MAX_LISTED_DESCRIPTION, "…");
    let text = match skill.declared_name() {
        declared if declared == folder => format!("- {name}: {description}\n"),
        declared => format!("- {name} ({declared}): {description}\n"),
    };
    ListingEntry {
        characters: text.trim_end().width() + 1,
        ..ListingEntry::new(&name, &description, text)
    }
}

/// Whether `paths` holds the skill back until the model touches a file that matches. `**` matches them all.
fn waits_for_a_file(paths: &Node) -> bool {
    let values = paths
        .items()
        .iter()
        .chain([paths])
        .filter(|value| !value.is_blank());
    let mut patterns = values
        .filter_map(Node::text)
        .flat_map(|text| text.split(','));
    patterns.any(|pattern| !matches!(pattern.trim(), "" | "**"))
}

fn first_line(skill: &LoadedSkill<'_>) -> String {
    let line = skill.body_lines().next().unwrap_or("Skill");
    cut_to(
        line.trim_start_matches('#').trim().to_owned(),
        MAX_FIRST_LINE,
        "...",
    )
}

fn cut_to(text: String, limit: usize, ending: &str) -> String {
    if text.chars().count() <= limit {
        return text;
    }
    let kept = text.chars().take(limit - ending.chars().count());
    kept.chain(ending.chars()).collect()
}

/// Every name stays. Each description in turn is kept whole if it still fits.
fn fit_descriptions(entries: &mut [&mut ListingEntry], room: usize) -> String {
    fn name_only(entry: &ListingEntry) -> &str {
        entry.text.split_once(": ").map_or("", |(name, _)| name)
    }
    let name_size = |entry: &ListingEntry| name_only(entry).width() + 1;
    let mut left = room.saturating_sub(entries.iter().map(|entry| name_size(entry)).sum());
    let mut text = String::new();
    for entry in entries {
        match left.checked_sub(entry.characters.saturating_sub(name_size(entry))) {
            Some(rest) => {
                left = rest;
                text += &entry.text;
            }
            None => {
                entry.crowd_out(Listed::Named);
                text += &format!("{}\n", name_only(entry));
            }
        }
    }
    text
}

/// `$0` to `$9`, where there are that many arguments. It spares what is plainly an amount, and the simplest awk.
fn placeholders(body: &str) -> Vec<Span> {
    static PLAIN_AWK: LazyLock<Regex> = LazyLock::new(|| {
        let separator = r#"(?: +-F *(?:'[^'$\n]*'|"[^"$\n]*"|[^ \t\r\n'"$]+))?"#;
        let program = r" +'\{ *print *\$[0-9]+(?:[ ,]*\$[0-9]+)* *\}'";
        Regex::new(&format!(r"(?-u:\b)[gmn]?awk{separator}{program}"))
            .expect("the pattern is valid")
    });
    let mut spans = dollar_numbers(body);
    spans.retain(|span| {
        let (before, after) = (&body[..span.start], &body[span.end..]);
        let is_escaped = before.ends_with('\\') && !before.ends_with("\\\\");
        span.len() == 2 && !is_escaped && !ends_with_country(before) && !continues_amount(after)
    });
    if !spans.is_empty() && body.contains("awk ") {
        let mut programs = PLAIN_AWK.find_iter(body).peekable();
        spans.retain(|span| {
            while programs
                .next_if(|program| program.end() <= span.start)
                .is_some()
            {}
            programs
                .peek()
                .is_none_or(|program| span.start < program.start())
        });
    }
    spans
}

fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// One or two capitals, as in `US$1`.
fn ends_with_country(before: &str) -> bool {
    let rest = before.trim_end_matches(|c: char| c.is_ascii_uppercase());
    matches!(before.len() - rest.len(), 1 | 2) && !rest.ends_with(is_word_character)
}

/// As in `$1k`, `$0.15` and `$1,000`.
fn continues_amount(after: &str) -> bool {
    let digits_after = |mark: char| {
        let rest = after.strip_prefix(mark).unwrap_or_default();
        rest.bytes().take_while(u8::is_ascii_digit).count()
    };
    after.starts_with(is_word_character) || digits_after('.') > 0 || digits_after(',') == 3
}

/// `` !`command` `` after white space, and a fence opened with `!`.
fn injected_commands(body: &str) -> Vec<InjectedCommand> {
    const FENCE: &str = "```";
    let starts_word = |before: &str| before.chars().next_back().is_none_or(char::is_whitespace);
    let mut commands = inline_commands(body, starts_word);
    if !commands.is_empty() {
        let code_ends = ends_of_inline_code(body);
        for command in &mut commands {
            command.is_for_older_releases = code_ends.binary_search(&command.opening.end).is_ok();
        }
    }
    for at in memchr::memmem::find_iter(body.as_bytes(), b"```!") {
        let opening = Span::sized(at, FENCE.len() + 1);
        let Some(length) = body[opening.end..].find(FENCE) else {
            break;
        };
        commands.push(InjectedCommand {
            opening,
            command: Span::sized(opening.end, length),
            is_fenced: true,
            is_for_older_releases: false,
        });
    }
    commands
}

/// It passes over what stands between two backticks on a line, unless a `!` or a backtick comes just before them.
fn ends_of_inline_code(body: &str) -> Vec<usize> {
    let mut ends = Vec::new();
    let mut opening: Option<usize> = None;
    for at in memchr::memchr2_iter(b'`', b'\n', body.as_bytes()) {
        opening = match opening {
            _ if body[at..].starts_with('\n') => None,
            Some(start) if at > start + 1 => {
                if !body[..start].ends_with(['!', '`']) {
                    ends.push(at + 1);
                }
                None
            }
            _ => Some(at),
        };
    }
    ends
}

const PARTS: PartFacts = PartFacts {
    pages: &[
        PROJECT_AGENT,
        PLUGIN_AGENT,
        PROJECT_COMMAND,
        PLUGIN_COMMAND,
        RULE_FILE,
    ],
    hooks: &[SETTINGS_HOOKS, PLUGIN_HOOKS],
    servers: &[PROJECT_SERVERS, PLUGIN_SERVERS],
    wrong_places: &[
        WrongPlace {
            pattern: Below(".claude/skill", "SKILL.md"),
            key: "description",
            help: "rename the folder to `.claude/skills`",
        },
        WrongPlace {
            pattern: Below(".claude/agent", ".md"),
            key: "description",
            help: "rename the folder to `.claude/agents`",
        },
        WrongPlace {
            pattern: Below(".claude/command", ".md"),
            key: "description",
            help: "rename the folder to `.claude/commands`",
        },
        WrongPlace {
            pattern: Named(".claude", "hooks.json"),
            key: "hooks",
            help: "move its `hooks` into `.claude/settings.json`",
        },
        WrongPlace {
            pattern: Named(".claude/hooks", "hooks.json"),
            key: "hooks",
            help: "move its `hooks` into `.claude/settings.json`",
        },
        WrongPlace {
            pattern: In(".claude", "mcp.json"),
            key: "mcpServers",
            help: "move it to `.mcp.json` at the project's root",
        },
        WrongPlace {
            pattern: Named(".claude-plugin", "hooks.json"),
            key: "hooks",
            help: "move it to `hooks/hooks.json` at the plugin's root",
        },
        WrongPlace {
            pattern: In(".claude-plugin", "mcp.json"),
            key: "mcpServers",
            help: "move it to `.mcp.json` at the plugin's root",
        },
    ],
};

const NAMES: Schema<'_> = OrNull(&Either(&[Text, TEXTS]));

const PLUGIN_AGENT: PageForm = PageForm {
    unreadable: Some(Warns("lists the agent without a description")),
    refusal: Warns("lists the agent without a description"),
    strict_keys: &[required("description", Text)],
    keys: &[
        optional("tools", NAMES),
        optional("disallowedTools", NAMES),
        optional("model", OrNull(&Text)),
        optional("skills", NAMES),
        optional(
            "permissionMode",
            OneOf("default manual acceptEdits auto dontAsk bypassPermissions plan"),
        ),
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

const PROJECT_AGENT: PageForm = PageForm {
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

const PLUGIN_COMMAND: PageForm = PageForm {
    unreadable: Some(Warns("ignores all its keys")),
    keys: &[
        optional("description", Any),
        optional("allowed-tools", NAMES),
        optional("argument-hint", Any),
        optional("disable-model-invocation", Any),
        optional("user-invocable", Any),
    ],
    ..PageForm::new(PageKind::Command, PartHome::Plugin(&["commands"]))
};

const PROJECT_COMMAND: PageForm = PageForm {
    home: PartHome::Project(&[Below(".claude/commands", ".md")]),
    ..PLUGIN_COMMAND
};

const RULE_FILE: PageForm = PageForm {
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
            .filter(|pair| super::would_act(key, &pair.value))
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

const PLUGIN_HOOKS: HookForm = HookForm {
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

const SETTINGS_HOOKS: HookForm = HookForm {
    home: PartHome::Project(&[
        Named(".claude", "settings.json"),
        Named(".claude", "settings.local.json"),
    ]),
    syntax: DataSyntax::OptionalJson,
    is_settings: true,
    needs_hooks_key: false,
    unreadable: NO_SETTINGS,
    top: |_| Vec::new(),
    no_events: Consequence::IGNORED,
    broken_guard: NO_SETTINGS,
    grammar: Some(&HOOKS),
};

const GUARD_EVENTS: &str = "PreToolUse PermissionRequest PreSkillShellCommand";
const TOOL_EVENTS: &str =
    "PreToolUse PermissionRequest PostToolUse PostToolUseFailure PermissionDenied";
const MATCHED_EVENTS: &str = "SessionStart Setup SessionEnd Notification SubagentStart SubagentStop PreCompact \
    PostCompact ConfigChange DirectoryAdded FileChanged StopFailure InstructionsLoaded UserPromptExpansion Elicitation \
    ElicitationResult PreModelSwitch PostModelSwitch Interrupt";
const UNMATCHED_EVENTS: &str = "UserPromptSubmit PostToolBatch Stop TeammateIdle TaskCreated TaskCompleted \
    WorktreeCreate WorktreeRemove MessageDisplay CwdChanged";
/// At these there is no conversation for a model to judge. Others may be so too, but could not be set off to ask.
const EVENTS_WITHOUT_MODEL: &str = "SessionStart SessionEnd SubagentStart PreCompact";
pub(super) const EVENTS: [&str; 4] = [GUARD_EVENTS, TOOL_EVENTS, MATCHED_EVENTS, UNMATCHED_EVENTS];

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
        timeouts.chain(matcher).chain(models).collect()
    },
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

pub(super) fn timeout_in_milliseconds(handler: &Node) -> Option<(Consequence, Departure)> {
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

/// A matcher that cannot do what it was written for.
fn idle_matcher(event: &str, node: &Node) -> Option<(Consequence, Departure)> {
    let matcher = node
        .as_str()
        .filter(|matcher| !matches!(*matcher, "" | "*" | ".*"))?;
    let report = |result: &'static str, fault: &str, help: &str| {
        let message = format!("the matcher `{}` {fault}", shown(matcher));
        Some((
            Warns(result),
            Departure::new(node.span, matcher, message, help),
        ))
    };
    if lists(UNMATCHED_EVENTS, event) {
        let help = "remove the matcher, and test the input in the hook itself";
        return report(
            "runs the hook every time",
            &format!("has no effect on `{event}`"),
            help,
        );
    }
    if !lists(TOOL_EVENTS, event) {
        return None;
    }
    let is_name = |text: &str| {
        !text.is_empty() && manifest::ascii_name(text).is_none() && !text.contains('.')
    };
    let is_unbalanced = !matcher.contains(['\\', '['])
        && matcher.matches('(').count() != matcher.matches(')').count();
    let is_permission_rule = matcher
        .split_once('(')
        .is_some_and(|(tool, rest)| is_name(tool) && rest.contains([' ', ':', '/']));
    let is_server_alone = is_name(matcher)
        && matcher
            .strip_prefix("mcp__")
            .is_some_and(|server| !server.contains("__"));
    let never = "never runs the hook";
    if matcher.starts_with(['*', '+', '?']) || is_unbalanced {
        report(
            never,
            "is not a regular expression",
            "match tools' names, as in `Edit|Write`",
        )
    } else if is_permission_rule {
        report(
            never,
            "is tested against the tool's name alone",
            "keep the name here, and put the rule in the handler's `if`",
        )
    } else if is_server_alone && matcher.ends_with("__") {
        report(
            never,
            "is only the start of a tool's name",
            &format!("write `{}.*`", shown(matcher)),
        )
    } else if is_server_alone {
        report(
            never,
            "names a server and no tool",
            &format!("write `{}__.*`", shown(matcher)),
        )
    } else {
        None
    }
}

const PLUGIN_SERVERS: ServerForm = ServerForm {
    home: PartHome::Plugin(&[".mcp.json"]),
    syntax: DataSyntax::Json,
    is_settings: false,
    key: "mcpServers",
    without_key: WithoutKey::TakesWholeFile,
    unreadable: Consequence::NO_SERVERS,
    refusal: Consequence::NO_SERVER,
    server: |name, entry| {
        let mut found = server(name, entry);
        found.extend(unreachable_url(name, entry));
        found
    },
};

const PROJECT_SERVERS: ServerForm = ServerForm {
    home: PartHome::Project(&[AtRoot(".mcp.json")]),
    syntax: DataSyntax::OptionalJson,
    without_key: WithoutKey::Refuses,
    server: |name, entry| match name {
        "workspace" => vec![Departure::new(
            opening(entry),
            name,
            "the name `workspace` is reserved",
            "rename the server",
        )],
        _ => server(name, entry),
    },
    ..PLUGIN_SERVERS
};

fn server(name: &str, entry: &Node) -> Vec<Departure> {
    const TYPE: &[Key] = &[optional("type", OneOf("stdio http streamable-http sse ws"))];
    const LOCAL: &[Key] = &[
        required("command", Text),
        optional("args", TEXTS),
        optional("env", TEXT_MAP),
        optional("timeout", PositiveNumber),
    ];
    const REMOTE: &[Key] = &[
        present("url", Text),
        optional("headers", TEXT_MAP),
        optional("oauth", OBJECT),
        optional("timeout", PositiveNumber),
    ];
    let wrong_type = departures(entry, TYPE, name);
    if !wrong_type.is_empty() {
        return wrong_type;
    }
    match (
        entry.value_of("type").and_then(Node::as_str),
        entry.get("url"),
    ) {
        (None, Some(url)) if entry.get("command").is_none() => {
            let message = format!("`{name}` has a `url` and no `type`");
            let departure = Departure::new(
                url.key.span,
                &format!("{name}.type"),
                message,
                "add `\"type\": \"http\"`, or `sse` or `ws`",
            );
            vec![departure.guess(
                "add `\"type\": \"http\"`".to_owned(),
                "\"type\": \"http\", \"url\"".to_owned(),
            )]
        }
        (None | Some("stdio"), _) => departures(entry, LOCAL, name),
        _ => departures(entry, REMOTE, name),
    }
}

/// An empty address, or one that starts with a variable, is filled in later.
fn unreachable_url(name: &str, entry: &Node) -> Option<Departure> {
    let node = entry.value_of("url").filter(|_| {
        entry
            .value_of("type")
            .and_then(Node::as_str)
            .is_some_and(|kind| kind != "stdio")
    })?;
    node.as_str()
        .filter(|url| !url.is_empty() && !url.contains("${") && !has_scheme(url))?;
    Url.departures(node, &format!("{name}.url")).pop()
}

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

const MANIFEST: ManifestForm = ManifestForm {
    syntax: DataSyntax::MarkedJson,
    unreadable: Consequence::NO_PLUGIN,
    refusal: Consequence::NO_PLUGIN,
    name: loadable_name,
    strict_keys: &[manifest::NAME, manifest::VERSION, PLUGIN_KEYS],
    strict_checks: inline_parts,
    keys: &[manifest::DESCRIPTIVE],
    wrong_value: Warns("ignores it, and older versions refuse the plugin"),
};

const MARKETPLACE: MarketplaceForm = MarketplaceForm {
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
