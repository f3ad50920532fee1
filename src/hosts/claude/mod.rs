//! Claude Code.

mod hook_filters;
mod hooks;
mod listing;
mod loader;
mod pages;
mod plugin;
mod servers;
mod settings;
mod substitution;

pub(super) use hooks::{EVENTS, timeout_in_milliseconds};
pub use plugin::{inline_parts, is_reserved_marketplace, is_reserved_plugin};

use self::{
    hooks::{PLUGIN_HOOKS, SETTINGS_HOOKS},
    listing::{fit_descriptions, listing_entry},
    loader::load,
    pages::{PLUGIN_AGENT, PLUGIN_COMMAND, PROJECT_AGENT, PROJECT_COMMAND, RULE_FILE},
    plugin::{MANIFEST, MARKETPLACE},
    servers::{PLUGIN_SERVERS, PROJECT_SERVERS},
    substitution::{injected_commands, placeholders},
};
use super::{
    FilePattern::*, Host, HostFacts, ListingFacts, PartFacts, PluginFacts, PluginFormat,
    SearchFacts, SubstitutionFacts, WrongPlace, keys::TEXT_OR_LIST, listing::dictionary_order,
    permission,
};
use crate::schema::{Schema::*, optional};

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
            key: Some("description"),
            help: "rename the folder to `.claude/skills`",
        },
        WrongPlace {
            pattern: Below(".claude/agent", ".md"),
            key: Some("description"),
            help: "rename the folder to `.claude/agents`",
        },
        WrongPlace {
            pattern: Below(".claude/command", ".md"),
            key: None,
            help: "rename the folder to `.claude/commands`",
        },
        agent_as_data(".yaml"),
        agent_as_data(".yml"),
        WrongPlace {
            pattern: Named(".claude", "hooks.json"),
            key: Some("hooks"),
            help: "move its `hooks` into `.claude/settings.json`",
        },
        WrongPlace {
            pattern: Named(".claude/hooks", "hooks.json"),
            key: Some("hooks"),
            help: "move its `hooks` into `.claude/settings.json`",
        },
        WrongPlace {
            pattern: In(".claude", "mcp.json"),
            key: Some("mcpServers"),
            help: "move it to `.mcp.json` at the project's root",
        },
        WrongPlace {
            pattern: Named(".claude-plugin", "hooks.json"),
            key: Some("hooks"),
            help: "move it to `hooks/hooks.json` at the plugin's root",
        },
        WrongPlace {
            pattern: In(".claude-plugin", "mcp.json"),
            key: Some("mcpServers"),
            help: "move it to `.mcp.json` at the plugin's root",
        },
    ],
};

const fn agent_as_data(ending: &'static str) -> WrongPlace {
    WrongPlace {
        pattern: In(".claude/agents", ending),
        key: Some("description"),
        help: "write it as a `.md` file, with these keys as its frontmatter and its prompt below",
    }
}
