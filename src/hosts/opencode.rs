//! OpenCode is loose about the `---` lines, and types values by YAML 1.1's rules for numbers and dates.

use super::{
    Consequence::{self, Warns},
    DataSyntax,
    FilePattern::*,
    ForeignKey, HostFacts, ListingEntry, ListingFacts, LoadedSkill, Omission, PageForm, PageKind,
    PartFacts, PartHome, SearchFacts, ServerForm, SubstitutionFacts, WithoutKey,
    listing::dictionary_order,
    loader::{
        Fault, LoadResult, Loaded, SkillFile, Storage, Subject,
        dialect::{Dialect, ParsedKeys},
    },
    parts::{OBJECT, TEXT_MAP, TEXTS},
    substitution::{dollar_numbers, inline_commands},
};
use crate::{
    schema::{
        Departure, Key,
        Schema::{self, *},
        departures, optional, present, required, shown,
    },
    source::Span,
    syntax::yaml::Node,
    text::{lists, phrasing::code_series},
};

pub const FACTS: HostFacts = HostFacts {
    title: "OpenCode",
    tested_version: Some("1.19.5"),
    folders: &[
        ".agents/skills",
        ".claude/skills",
        ".opencode/skills",
        ".opencode/skill",
    ],
    signs: &[".opencode", "opencode.json", "opencode.jsonc"],
    keys: &[],
    reads_prompt_files: false,
    search: SearchFacts::EVERYWHERE,
    load,
    plugin: None,
    // Only when a user types the skill's name, not when the model calls it.
    substitution: Some(SubstitutionFacts {
        placeholders: dollar_numbers,
        has_escape: false,
        commands: |body| inline_commands(body, |_| true),
        permission: None,
    }),
    parts: PARTS,
    listing: ListingFacts {
        order: dictionary_order,
        entry: listing_entry,
        ..ListingFacts::UNLIMITED
    },
    built_in_commands: "",
    built_in_skills: "",
};

fn load(file: &SkillFile<'_>, _folder: &str) -> LoadResult {
    let text = file.decoded(&[Storage::MarkedUtf8, Storage::Legacy])?;
    let span = frontmatter(text).ok_or_else(|| Fault::no_frontmatter(text))?;
    // The second try looks for the frontmatter anew, and more strictly.
    let may_retry = file.storage != Storage::MarkedUtf8
        && matches!(&text[..span.start], "---\n" | "---\r\n")
        && span.end < text.len();
    let keys = Dialect::JsYaml
        .read(file, span)
        .and_then(ParsedKeys::without_repeats)
        .or_else(|fault| {
            let retry = || {
                Dialect::JsYaml
                    .parse(&rewritten(&text[span.range()]))
                    .and_then(ParsedKeys::without_repeats)
                    .ok()
            };
            may_retry.then(retry).flatten().ok_or(fault)
        })?;
    let (name, description) = (keys.get_merged("name"), keys.get_merged("description"));
    // A skill with a blank name is kept, but nothing can call it.
    let has_name = name
        .and_then(Node::text)
        .is_some_and(|name| !name.trim().is_empty());
    let nameless = (!has_name).then(|| Fault::unusable("name", name, "a string"));
    Loaded::of(description).unless([
        nameless.or_else(|| not_string("name", name?)),
        description.and_then(|node| not_string("description", node)),
    ])
}

/// From the second line to the first that starts with `---`, or else to the end. The first may name the language.
fn frontmatter(text: &str) -> Option<Span> {
    let (language, _) = text.strip_prefix("---")?.split_once('\n')?;
    let start = "---".len() + language.len();
    let end = memchr::memmem::find(&text.as_bytes()[start..], b"\n---")
        .map_or(text.len(), |length| start + length);
    let language = language
        .trim_matches([' ', '\t', '\r'])
        .to_ascii_lowercase();
    matches!(&*language, "" | "yaml" | "yml").then(|| Span::new(start + 1, end.max(start + 1)))
}

fn not_string(key: &'static str, node: &Node) -> Option<Fault> {
    match node.as_str() {
        None => Some(Fault::unusable(key, Some(node), "a string")),
        Some(text) => (node.is_plain() && is_old_number_or_date(text)).then(|| {
            let reason = format!("`{key}` is a number or a date in YAML 1.1");
            Fault::new(Subject::Key(key), reason, "put the value in quotes")
        }),
    }
}

/// `1_000`, `12:30` or `2026-01-01`.
fn is_old_number_or_date(text: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    text.split(['_', ':']).all(is_digits)
        || (text.split('-').all(is_digits) && text.split('-').map(str::len).eq([4, 2, 2]))
}

/// Its second try: an unquoted top-level value that holds a colon becomes a block scalar.
fn rewritten(source: &str) -> String {
    let mend = |line: &str| {
        let (key, value) = line
            .split_once(':')
            .map(|(key, value)| (key.trim_end(), value.trim()))?;
        let is_key = key.starts_with(|c: char| !c.is_ascii_digit())
            && key
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        (is_key && value.contains(':') && !value.starts_with(['"', '\'']))
            .then(|| format!("{key}: |-\n  {value}\n"))
    };
    source
        .lines()
        .map(|line| mend(line).unwrap_or_else(|| format!("{line}\n")))
        .collect()
}

fn listing_entry(skill: &LoadedSkill<'_>) -> ListingEntry {
    if skill.description.is_none() && skill.value_of("description").is_none() {
        return ListingEntry::absent(&skill.declared_name(), Omission::NoDescription);
    }
    ListingEntry::with_location(skill)
}

const PARTS: PartFacts = PartFacts {
    pages: &[AGENT, COMMAND],
    hooks: &[],
    servers: &[ServerForm {
        home: PartHome::Project(&[
            AtRoot("opencode.json"),
            AtRoot("opencode.jsonc"),
            Named(".opencode", "opencode.json"),
            Named(".opencode", "opencode.jsonc"),
        ]),
        syntax: DataSyntax::Jsonc,
        is_settings: true,
        key: "mcp",
        without_key: WithoutKey::HasNoServers,
        unreadable: Consequence::NO_CONFIGURATION,
        refusal: Consequence::NO_CONFIGURATION,
        server,
        foreign_keys: &[ForeignKey::variables("env", "environment")],
        other_settings: &[
            optional("permission", PERMISSION),
            optional("permission", Either(&[Object(WITHOUT_PATTERNS), Any])),
            optional("default_agent", Text),
            optional("model", MODEL),
            optional("instructions", TEXTS),
            optional("plugin", ListOf(&Any)),
            optional("tools", MapOf(&Bool)),
        ],
    }],
    wrong_places: &[],
};

/// The project's model may be given in two parts, unlike an agent's or a command's.
const MODEL: Schema<'_> = Either(&[
    Text,
    Object(&[required("providerID", Text), required("model", Text)]),
]);
const ACTION: Schema<'_> = OneOf("allow ask deny");
const PERMISSION: Schema<'_> = Either(&[ACTION, MapOf(&Either(&[ACTION, MapOf(&ACTION)]))]);
/// The permissions that take one action, and no map of patterns.
const WITHOUT_PATTERNS: &[Key] = &[
    optional("webfetch", ACTION),
    optional("websearch", ACTION),
    optional("question", ACTION),
    optional("todowrite", ACTION),
    optional("doom_loop", ACTION),
];
const THEME_COLORS: &str = "primary secondary accent success warning error info";

const AGENT: PageForm = PageForm {
    unreadable: Some(Warns("ignores all its keys")),
    refusal: Consequence::NO_CONFIGURATION,
    strict_keys: &[
        optional("description", Text),
        optional("mode", OneOf("subagent primary all")),
        optional("model", Text),
        optional("variant", Text),
        optional("temperature", Number),
        optional("top_p", Number),
        optional("steps", WholeFrom(1)),
        optional("maxSteps", WholeFrom(1)),
        optional("tools", MapOf(&Bool)),
        optional("permission", PERMISSION),
        optional("disable", Bool),
        optional("hidden", Bool),
        optional("options", OBJECT),
        optional("color", Text),
    ],
    strict_checks: |root| {
        root.value_of("color")
            .and_then(unknown_color)
            .into_iter()
            .collect()
    },
    in_settings: Some(("agent", &[optional("prompt", Text)])),
    ..PageForm::new(
        PageKind::Agent,
        PartHome::Project(&[
            Below(".opencode/agents", ".md"),
            Below(".opencode/agent", ".md"),
        ]),
    )
};

const COMMAND: PageForm = PageForm {
    unreadable: Some(Warns("ignores all its keys")),
    refusal: Consequence::NO_CONFIGURATION,
    strict_keys: &[
        optional("description", Text),
        optional("agent", Text),
        optional("model", Text),
        optional("variant", Text),
        optional("subtask", Bool),
    ],
    in_settings: Some(("command", &[present("template", Text)])),
    ..PageForm::new(
        PageKind::Command,
        PartHome::Project(&[
            Below(".opencode/commands", ".md"),
            Below(".opencode/command", ".md"),
        ]),
    )
};

fn unknown_color(node: &Node) -> Option<Departure> {
    let color = node.as_str()?;
    let is_hex = color.strip_prefix('#').is_some_and(|digits| {
        digits.len() == "rrggbb".len() && digits.chars().all(|c| c.is_ascii_hexdigit())
    });
    if is_hex || lists(THEME_COLORS, color) {
        return None;
    }
    let message = format!(
        "`color` is `{}`, which is neither `#rrggbb` nor a colour of the theme",
        shown(color)
    );
    let help = format!(
        "write one such as `\"#ffcc00\"`, in quotes, or {}",
        code_series(THEME_COLORS.split(' '), "or")
    );
    Some(Departure::new(node.span, "color", message, help))
}

fn server(name: &str, entry: &Node) -> Vec<Departure> {
    // It takes any entry that has `enabled` for one that only turns a server on or off.
    if entry
        .value_of("enabled")
        .is_some_and(|value| Bool.has_type_of(value))
    {
        return Vec::new();
    }
    let keys: &[Key] = match entry.value_of("type").and_then(Node::as_str) {
        Some("local") => {
            const {
                &[
                    required("command", TEXTS),
                    optional("environment", TEXT_MAP),
                    optional("timeout", WholeFrom(1)),
                    optional("enabled", Bool),
                ]
            }
        }
        Some("remote") => {
            const {
                &[
                    present("url", Text),
                    optional("headers", TEXT_MAP),
                    optional("timeout", WholeFrom(1)),
                    optional("enabled", Bool),
                ]
            }
        }
        _ => const { &[required("type", OneOf("local remote"))] },
    };
    departures(entry, keys, name)
}
