//! Copilot CLI makes no second try, and checks the type of every key that it reads.

use super::{
    Host, HostFacts, ListingFacts, MAX_DESCRIPTION, PluginFacts, PluginFormat, SearchFacts,
    loader::{
        Fault, Listed, Loading, SkillFile, Storage, Subject, between_lines, dialect::Dialect,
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
    runs_bang_commands: false,
    substitutes_arguments: false,
    listing: ListingFacts {
        budget: None,
        longest_description: Some(1_024),
        has_path: false,
        markup: 5,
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
    Listed::of(description).unless([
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
