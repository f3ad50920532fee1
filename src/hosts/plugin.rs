//! Whose form a plugin's manifest or a marketplace is in, which its place tells.

use std::{path::Path, sync::LazyLock};

use super::{Host, ManifestForm, MarketplaceForm, manifest};

pub const MANIFEST_FILE: &str = "plugin.json";
pub const MARKETPLACE_FILE: &str = "marketplace.json";

/// A host's own form of plugin.
pub struct PluginFacts {
    /// The folders below a plugin's root that may hold its manifest. `""` is the root itself.
    pub manifest_folders: &'static [&'static str],
    /// The same for a marketplace.
    pub marketplace_folders: &'static [&'static str],
    /// The forms of manifest that the host reads, the one that it prefers first.
    pub manifests: &'static [PluginFormat],
    /// How many folders it looks below a path of `skills`. Where that is not known, any depth will do.
    pub skill_depth: Option<usize>,
    /// Whether a path counts only if it starts with `./`.
    pub needs_dot_slash: bool,
    /// Whether it looks for a plugin with this source below the marketplace's `pluginRoot`.
    pub is_below_plugin_root: fn(&str) -> bool,
    /// Whether it reads `hooks/hooks.json` and `.mcp.json` even where the manifest names other files.
    pub always_reads_default_files: bool,
    pub(super) manifest: ManifestForm,
    pub marketplace: MarketplaceForm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PluginFormat {
    /// The form of a host that has [`PluginFacts`].
    Of(Host),
    /// The vendor-neutral Agent Plugins 1.0: a `plugin.json` at the root, with that `$schema`.
    AgentPlugins,
}

/// The folders below a plugin's root that hold its manifests, each with the form that it stands for.
pub static MANIFEST_HOMES: LazyLock<Vec<(&str, PluginFormat)>> =
    LazyLock::new(|| homes(|facts| facts.manifest_folders));

pub static MARKETPLACE_HOMES: LazyLock<Vec<(&str, PluginFormat)>> =
    LazyLock::new(|| homes(|facts| facts.marketplace_folders));

fn homes(
    folders: fn(&PluginFacts) -> &'static [&'static str],
) -> Vec<(&'static str, PluginFormat)> {
    let mut homes = Vec::new();
    for host in Host::ALL {
        if let Some(facts) = &host.facts().plugin {
            homes.extend(
                folders(facts)
                    .iter()
                    .map(|&folder| (folder, PluginFormat::Of(host))),
            );
        }
    }
    // The first manifest names a plugin that has several, and Claude Code's is the one that most hosts read.
    homes.sort_by_key(|&(_, format)| format != PluginFormat::Of(Host::Claude));
    homes
}

impl PluginFormat {
    /// The host that the form is for. Of those that read the neutral form, Codex holds a plugin to all of it.
    pub fn host(self) -> Host {
        match self {
            Self::Of(host) => host,
            Self::AgentPlugins => Host::Codex,
        }
    }

    pub fn is_own_form_of(self, host: Host) -> bool {
        self == Self::Of(host)
    }

    pub fn is_read_by(self, host: Host) -> bool {
        let facts = host.facts().plugin.as_ref();
        facts.is_some_and(|facts| facts.manifests.contains(&self))
    }

    pub fn facts(self) -> &'static PluginFacts {
        let facts = self.host().facts().plugin.as_ref();
        facts.expect("only a host with plugins has a form")
    }

    pub fn manifest(self) -> &'static ManifestForm {
        match self {
            Self::Of(_) => &self.facts().manifest,
            Self::AgentPlugins => &manifest::NEUTRAL,
        }
    }

    /// The paths by which a manifest can give the skill in `folder`.
    pub fn skill_homes(self, folder: &Path) -> impl Iterator<Item = &Path> {
        let depth = self.facts().skill_depth;
        folder
            .ancestors()
            .take(depth.map_or(usize::MAX, |depth| depth + 1))
    }

    pub fn needs_dot_slash(self) -> bool {
        self != Self::AgentPlugins && self.facts().needs_dot_slash
    }
}
