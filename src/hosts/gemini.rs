//! Gemini CLI needs a name and a description. Where YAML does not yield both, it looks for their lines.

use super::{
    Consequence::{self, Fails, Unknown, Warns},
    DataSyntax,
    FilePattern::*,
    HookForm, HookGrammar, HostFacts, ListingFacts, PageForm, PageKind, PartFacts, PartHome,
    SearchFacts, ServerForm, WithoutKey,
    loader::{
        Fault, LoadResult, Loaded, SkillFile, Storage, Subject, between_lines,
        dialect::{Dialect, ParsedKeys},
        without_line_end,
    },
    manifest,
    parts::{OBJECT, TEXT_MAP, TEXTS, server_without_address},
};
use crate::{
    schema::{Departure, Key, Schema::*, departures, optional, required, shown, unknown_keys},
    syntax::yaml::Node,
    text::{lists, nearest},
};

pub const FACTS: HostFacts = HostFacts {
    title: "Gemini CLI",
    tested_version: Some("0.72.0"),
    folders: &[".agents/skills", ".gemini/skills"],
    signs: &[".gemini", "GEMINI.md"],
    keys: &[],
    reads_prompt_files: false,
    search: SearchFacts {
        reads_own_file: true,
        enters_hidden_folders: false,
        skipped_folders: &["node_modules"],
        ..SearchFacts::DIRECT_CHILDREN
    },
    load,
    plugin: None,
    substitution: None,
    parts: PARTS,
    listing: ListingFacts::UNLIMITED,
    // Only the model calls skills.
    built_in_commands: "",
    built_in_skills: "",
};

fn load(file: &SkillFile<'_>, _folder: &str) -> LoadResult {
    let text = file.decoded(&[Storage::MarkedUtf8, Storage::MarkedWide, Storage::Legacy])?;
    let is_fence = |line: &str| without_line_end(line).trim_end_matches([' ', '\t']) == "---";
    let opens = |line: &str| is_fence(line.strip_prefix('\u{FEFF}').unwrap_or(line));
    // The second line is content, whatever it says.
    let mut is_second_line = true;
    let span = between_lines(text, opens, |line| {
        !std::mem::take(&mut is_second_line) && is_fence(line)
    })?;
    let keys = Dialect::JsYaml
        .read(file, span)
        .and_then(ParsedKeys::without_repeats);
    let string = |key| {
        keys.as_ref()
            .ok()?
            .get_merged(key)
            .and_then(|node| node.as_str())
    };
    let (name, description, suspect) = match (string("name"), string("description")) {
        (Some(name), Some(description)) => {
            (Some(name.to_owned()), Some(description.to_owned()), None)
        }
        _ => {
            let (name, description) = scan(&text[span.range()]);
            (name, description, keys.err())
        }
    };
    let missing = |key| Fault::unusable(key, None, "a string");
    let empty = |key| {
        Fault::new(
            Subject::Key(key),
            format!("`{key}` is empty"),
            "give it a value",
        )
    };
    // A skill with a blank name is kept, but nothing can call it.
    let nameless = name.map_or(Some(missing("name")), |name| {
        name.trim().is_empty().then(|| empty("name"))
    });
    match description {
        None => Err(nameless
            .into_iter()
            .chain([missing("description")])
            .collect()),
        Some(text) if text.trim().is_empty() => {
            Loaded::Without(empty("description")).unless([nameless])
        }
        Some(text) => Loaded::With {
            description: text.into(),
            suspect,
        }
        .unless([nameless]),
    }
}

/// The last name and description, at any indentation and in any letter case.
fn scan(source: &str) -> (Option<String>, Option<String>) {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let is_named = |line: &str, key: &str| {
        entry(line).is_some_and(|(found, _)| found.eq_ignore_ascii_case(key))
    };
    let (mut name, mut description) = (None, None);
    let mut lines = source.lines().peekable();
    while let Some(line) = lines.next() {
        let Some((_, value)) = entry(line) else {
            continue;
        };
        if is_named(line, "name") {
            name = Some(unquoted(value));
        } else if is_named(line, "description") {
            let continues = |next: &&str| {
                let is_key = entry(next).is_some() && indent(next) <= indent(line);
                let is_end = matches!(next[indent(next)..].chars().next(), None | Some('#'));
                !(is_key || is_end || is_named(next, "name") || is_named(next, "description"))
            };
            let is_block_header = matches!(value.strip_prefix(['|', '>']), Some("" | "-" | "+"));
            let rest = std::iter::from_fn(|| lines.next_if(continues)).map(str::trim);
            let parts = (!is_block_header)
                .then_some(value)
                .into_iter()
                .chain(rest)
                .filter(|part| !part.is_empty());
            description = Some(unquoted(&parts.collect::<Vec<_>>().join(" ")));
        }
    }
    (name, description)
}

fn entry(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let key = key.trim_matches([' ', '\t']);
    let is_key = !key.is_empty()
        && key
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    is_key.then(|| (key, value.trim()))
}

fn unquoted(value: &str) -> String {
    ['"', '\'']
        .into_iter()
        .find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote))
        .unwrap_or(value)
        .to_owned()
}

const SETTINGS: PartHome = PartHome::Project(&[Named(".gemini", "settings.json")]);
const NO_START: Consequence = Fails("does not start");

const PARTS: PartFacts = PartFacts {
    pages: &[PageForm {
        unreadable: Some(Consequence::NO_AGENT),
        mends_yaml: false,
        refusal: Consequence::NO_AGENT,
        strict_checks: agent,
        ..PageForm::new(
            PageKind::Agent,
            PartHome::Project(&[In(".gemini/agents", ".md")]),
        )
    }],
    hooks: &[HookForm {
        home: SETTINGS,
        syntax: DataSyntax::CommentedJson,
        is_settings: true,
        needs_hooks_key: false,
        unreadable: NO_START,
        top: |_| Vec::new(),
        no_events: Unknown,
        broken_guard: Unknown,
        grammar: Some(&HOOKS),
    }],
    servers: &[ServerForm {
        home: SETTINGS,
        syntax: DataSyntax::CommentedJson,
        is_settings: true,
        key: "mcpServers",
        without_key: WithoutKey::HasNoServers,
        unreadable: NO_START,
        refusal: Warns("calls its settings invalid"),
        server,
        foreign_keys: &[],
        other_settings: &[],
    }],
    wrong_places: &[],
};

const AGENT_KEYS: &[Key] = &[
    required("name", Text),
    required("description", Text),
    optional("kind", OneOf("local remote")),
    optional("display_name", Text),
    optional("tools", TEXTS),
    optional("mcp_servers", MapOf(&OBJECT)),
    optional("model", Text),
    optional("temperature", Number),
    optional("max_turns", WholeFrom(1)),
    optional("timeout_mins", WholeFrom(1)),
];

/// It refuses an agent that names any other tool of its own.
const TOOLS: &str = "activate_skill ask_user complete_task enter_plan_mode exit_plan_mode get_internal_docs glob \
    google_web_search grep_search invoke_agent list_directory list_mcp_resources read_file read_many_files \
    read_mcp_resource replace run_shell_command search_file_content tracker_add_dependency tracker_create_task \
    tracker_get_task tracker_list_tasks tracker_update_task tracker_visualize update_topic web_fetch write_file \
    write_todos";

fn agent(root: &Node) -> Vec<Departure> {
    // A remote agent has other keys, and no text of its own.
    if root
        .pairs()
        .iter()
        .any(|pair| pair.name().starts_with("agent_card_"))
    {
        return Vec::new();
    }
    let mut found = departures(root, AGENT_KEYS, "");
    found.extend(unknown_keys(root, AGENT_KEYS, ""));
    if let Some(node) = root.value_of("name")
        && let Some(name) = node.as_str()
        && let Some(fault) =
            manifest::stray_character(name, |c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_'))
    {
        let message = format!("the name `{}` {fault}", shown(name));
        found.push(Departure::new(
            node.span,
            "name",
            message,
            "use lowercase letters, digits, `-` and `_`",
        ));
    }
    found.extend(
        root.value_of("tools")
            .map_or(&[][..], Node::items)
            .iter()
            .filter_map(unknown_tool),
    );
    found
}

fn unknown_tool(node: &Node) -> Option<Departure> {
    let tool = node.as_str()?;
    let is_of_a_server = tool
        .strip_prefix("mcp_")
        .is_some_and(|rest| rest == "*" || (rest.contains('_') && !rest.starts_with('_')));
    if tool == "*" || is_of_a_server || tool.starts_with("discovered_tool_") || lists(TOOLS, tool) {
        return None;
    }
    let help = match nearest(tool, TOOLS.split_whitespace()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "name one such as `read_file` or `run_shell_command`, or a server's as `mcp_SERVER_TOOL`".to_owned(),
    };
    Some(Departure::new(
        node.span,
        tool,
        format!("`{}` is not a tool", shown(tool)),
        help,
    ))
}

const HOOKS: HookGrammar = HookGrammar {
    events: &[
        "BeforeTool AfterTool BeforeAgent AfterAgent BeforeModel AfterModel BeforeToolSelection Notification \
        SessionStart SessionEnd PreCompress",
    ],
    has_no_other_event: true,
    guards: "",
    takes_bare_handlers: false,
    group: &[required("hooks", ListOf(&OBJECT))],
    handler: |handler| {
        departures(
            handler,
            &[
                required("type", OneOf("command")),
                required("command", Text),
            ],
            "",
        )
    },
    malformed: Some(Consequence::NO_HOOK),
    not_a_list: Some(Consequence::NO_HOOK),
    idle_parts: |_, _| Vec::new(),
    foreign_matcher: |_, _| None,
};

fn server(name: &str, entry: &Node) -> Vec<Departure> {
    const KEYS: &[Key] = &[
        optional("command", Text),
        optional("args", TEXTS),
        optional("env", TEXT_MAP),
        optional("cwd", Text),
        optional("url", Text),
        optional("httpUrl", Text),
        optional("headers", TEXT_MAP),
        optional("type", OneOf("stdio sse http")),
    ];
    let mut found = departures(entry, KEYS, name);
    if entry.get("httpUrl").is_none() && entry.get("tcp").is_none() {
        found.extend(server_without_address(name, entry));
    }
    found
}
