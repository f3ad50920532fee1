//! Whose form a manifest is in, which its place tells.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PluginFormat {
    Claude,
    Copilot,
    Codex,
    Cursor,
    /// The vendor-neutral Agent Plugins 1.0: a `plugin.json` at the root, with that `$schema`.
    AgentPlugins,
}

use PluginFormat::*;

pub const MANIFEST_FILE: &str = "plugin.json";
pub const MARKETPLACE_FILE: &str = "marketplace.json";

/// The folders below a plugin's root that hold its manifests.
pub(super) const MANIFEST_HOMES: [(&str, PluginFormat); 6] = [
    (".claude-plugin", Claude),
    (".plugin", Copilot),
    ("", Copilot),
    (".github/plugin", Copilot),
    (".codex-plugin", Codex),
    (".cursor-plugin", Cursor),
];

pub(super) const MARKETPLACE_HOMES: [(&str, PluginFormat); 6] = [
    (".claude-plugin", Claude),
    ("", Copilot),
    (".plugin", Copilot),
    (".github/plugin", Copilot),
    (".agents/plugins", Codex),
    (".cursor-plugin", Cursor),
];

impl PluginFormat {
    /// The host that the form is for. Of those that read the neutral form, Codex holds a plugin to all of it.
    pub fn host(self) -> &'static str {
        match self {
            Claude => "Claude Code",
            Copilot => "Copilot CLI",
            Codex | AgentPlugins => "Codex",
            Cursor => "Cursor",
        }
    }

    /// The forms of manifest that the host reads, the one that it prefers first.
    pub fn manifests(self) -> &'static [Self] {
        match self {
            Claude => &[Claude],
            Copilot => &[AgentPlugins, Copilot, Claude],
            Codex | AgentPlugins => &[AgentPlugins, Codex, Claude, Cursor],
            Cursor => &[Cursor],
        }
    }

    /// The paths by which a manifest can give the skill in `folder`. Claude Code looks one level down, and as the
    /// others' depth is not known, any will do for them.
    pub fn skill_homes(self, folder: &Path) -> impl Iterator<Item = &Path> {
        folder
            .ancestors()
            .take(if self == Claude { 2 } else { usize::MAX })
    }

    /// Whether a path counts only if it starts with `./`.
    pub fn needs_dot_slash(self) -> bool {
        matches!(self, Claude | Codex)
    }
}
