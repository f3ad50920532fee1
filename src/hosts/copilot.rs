//! Copilot CLI makes no second try, and checks the type of every key that it reads.

use super::{
    Host, HostFacts, Listed, ListingEntry, ListingFacts, LoadedSkill, MAX_DESCRIPTION, Omission,
    PluginFacts, PluginFormat, SearchFacts,
    loader::{
        Fault, Loaded, Loading, SkillFile, Storage, Subject, between_lines, dialect::Dialect,
    },
};
use crate::{
    schema::{Schema::*, optional},
    syntax::yaml::{Node, ScalarKind, Value},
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
    }),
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

fn load(file: &SkillFile<'_>, folder: &str) -> Loading {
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
        keys.runaway_alias(),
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
