//! What hosts load beside skills: whose file each one is, and the names that it gives.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    Catalog, CatalogFile, FileKind, PluginId,
    plugin::{DataFile, PluginFolder},
};
use crate::{
    hosts::{FilePattern, HookForm, Host, PageForm, PageKind, PartHome, PluginFormat, ServerForm},
    source::{SourceFile, paths},
    syntax::{as_if_quoted, toml, yaml::Node},
};

/// A host that reads a file, and the form that it expects.
pub struct FormOfHost<Form: 'static> {
    pub host: Host,
    pub form: &'static Form,
}

impl Catalog {
    /// The hosts whose agent, command or instructions the file at `path` is.
    pub fn page_forms(&self, path: &Path, kind: FileKind) -> Vec<FormOfHost<PageForm>> {
        let forms = || {
            all_forms(|host| host.facts().parts.pages)
                .filter(|known| FileKind::of_page(known.form.kind) == kind)
        };
        let pattern = |known: &FormOfHost<PageForm>| self.pattern_for(known.form.home, path);
        // A host's folder says more than the ending of a name, and that says more than a plugin's form.
        let in_folder = forms().filter(|known| {
            pattern(known).is_some_and(|found| !matches!(found, FilePattern::Anywhere(_)))
        });
        let in_folder: Vec<_> = in_folder.collect();
        if !in_folder.is_empty() {
            return in_folder;
        }
        let by_name: Vec<_> = forms().filter(|known| pattern(known).is_some()).collect();
        if !by_name.is_empty() {
            return by_name;
        }
        let Some(plugin) = self
            .plugin_around(path)
            .filter(|_| path.extension().is_some_and(|ending| ending == "md"))
        else {
            return Vec::new();
        };
        let of_plugin = forms().filter(|known| {
            known.form.home.in_plugin().is_some() && plugin.is_for(PluginFormat::Of(known.host))
        });
        // Other hosts read the agents of a plugin for Claude Code in its form.
        of_plugin
            .min_by_key(|known| known.host != Host::Claude)
            .into_iter()
            .collect()
    }

    /// The hosts that take hooks from the file at `path`.
    pub fn hook_forms(&self, path: &Path) -> Vec<FormOfHost<HookForm>> {
        self.readers(
            all_forms(|host| host.facts().parts.hooks),
            |form| form.home,
            "hooks",
            path,
        )
    }

    /// The hosts that take MCP servers from the file at `path`.
    pub fn server_forms(&self, path: &Path) -> Vec<FormOfHost<ServerForm>> {
        self.readers(
            all_forms(|host| host.facts().parts.servers),
            |form| form.home,
            "mcpServers",
            path,
        )
    }

    /// Of `forms`, those for the file at `path`, which a manifest would name under `key`.
    fn readers<Form>(
        &self,
        forms: impl Iterator<Item = FormOfHost<Form>>,
        home: fn(&Form) -> PartHome,
        key: &str,
        path: &Path,
    ) -> Vec<FormOfHost<Form>> {
        let plugin = self.plugin_around(path);
        let (mut of_plugin, mut of_project) = (Vec::new(), Vec::new());
        for known in forms {
            if let Some(defaults) = home(known.form).in_plugin() {
                if plugin.is_some_and(|plugin| is_read_in(plugin, known.host, defaults, key, path))
                {
                    of_plugin.push(known);
                }
            } else if self.pattern_for(home(known.form), path).is_some() {
                of_project.push(known);
            }
        }
        if !of_plugin.is_empty() {
            of_plugin.sort_by_key(|known| known.host != Host::Claude);
            return of_plugin;
        }
        // `.mcp.json` is Claude Code's, unless the project is for another of its readers alone.
        // What the root has says nothing of a subproject, which has the folder of Claude Code.
        let goes_by_use = self.config.settings.hosts.is_some() || !self.is_of_subproject(path);
        let owner = of_project.into_iter().min_by_key(|known| {
            (
                goes_by_use && !self.uses(known.host),
                known.host != Host::Claude,
            )
        });
        owner.into_iter().collect()
    }

    /// Whether `host` is chosen or, if none is, the project has a file or a folder of its own.
    pub fn uses(&self, host: Host) -> bool {
        match &self.config.settings.hosts {
            Some(chosen) => chosen.contains(&host),
            None => {
                // Many hosts read `.agents/skills`, so it shows none of them.
                let mut signs = host
                    .facts()
                    .signs
                    .iter()
                    .filter(|sign| !sign.starts_with(".agents"));
                signs.any(|sign| self.files.entry(&self.root().join(sign)).is_some())
            }
        }
    }

    fn pattern_for(&self, home: PartHome, path: &Path) -> Option<FilePattern> {
        let folder = paths::parent(path);
        let name = paths::name(path);
        home.pattern_for(paths::below(self.root(), folder).unwrap_or(folder), &name)
            .or_else(|| {
                home.pattern_for(Path::new(""), &name)
                    .filter(|_| self.is_of_subproject(path))
            })
    }

    fn is_of_subproject(&self, path: &Path) -> bool {
        self.inventory.placement(path).is_some_and(|placement| {
            placement.is_of_subproject(self.root(), paths::parent(path), &paths::name(path))
        })
    }

    pub fn agents(&self) -> impl Iterator<Item = &Part> {
        self.parts()
            .iter()
            .filter(|part| part.kind == PartKind::Agent)
    }

    /// The agents, commands and MCP servers of the project and its plugins, selected or not.
    pub fn parts(&self) -> &[Part] {
        self.lookups.parts.get_or_init(|| {
            self.inventory
                .outside_skills()
                .flat_map(|file| self.parts_in(&file))
                .collect()
        })
    }

    fn parts_in(&self, file: &CatalogFile) -> Vec<Part> {
        use FileKind::{Agent, Command, PluginManifest, Servers, Settings};
        if !matches!(
            file.kind,
            Agent | Command | Servers | Settings | PluginManifest
        ) {
            return Vec::new();
        }
        let Some(source) = self.text_of(&file.path) else {
            return Vec::new();
        };
        match file.kind {
            Agent | Command => {
                let forms = self.page_forms(&file.path, file.kind);
                forms
                    .iter()
                    .map(|known| self.page_part(&source, known))
                    .collect()
            }
            _ => self.server_parts(&source, file.kind),
        }
    }

    fn page_part(&self, source: &SourceFile, known: &FormOfHost<PageForm>) -> Part {
        let path = &source.path;
        let plugin = self.plugin_around(path).filter(|_| {
            let pattern = self.pattern_for(known.form.home, path);
            pattern.is_none_or(|pattern| matches!(pattern, FilePattern::Anywhere(_)))
        });
        let file_name = paths::name(path);
        let stem = [".agent.md", ".chatmode.md", ".md", ".toml"]
            .iter()
            .find_map(|ending| file_name.strip_suffix(ending));
        let is_home = |folder: &&Path| {
            ["agents", "agent", "commands", "command"]
                .iter()
                .any(|name| folder.ends_with(name))
        };
        let home = path.ancestors().find(is_home);
        let below = home.and_then(|home| paths::below(home, paths::parent(path)));
        Part {
            kind: if known.form.kind == PageKind::Agent {
                PartKind::Agent
            } else {
                PartKind::Command
            },
            host: known.host,
            plugin: plugin.map(|plugin| plugin.id.clone()),
            path: path.clone(),
            folders: below
                .iter()
                .flat_map(|below| below.iter())
                .map(|name| name.to_string_lossy().into_owned())
                .collect(),
            stem: stem.unwrap_or(&file_name).to_owned(),
            declared_name: declared_name(source),
        }
    }

    fn server_parts(&self, source: &Arc<SourceFile>, kind: FileKind) -> Vec<Part> {
        let plugin = self.plugin_around(&source.path);
        let mut parts = Vec::new();
        let mut add = |host: Host, plugin: Option<&PluginFolder>, servers: &Node| {
            parts.extend(
                servers
                    .pairs()
                    .iter()
                    .filter(|pair| pair.value.is_map())
                    .map(|pair| Part {
                        kind: PartKind::Server,
                        host,
                        plugin: plugin.map(|plugin| plugin.id.clone()),
                        path: source.path.clone(),
                        folders: Vec::new(),
                        stem: pair.name().to_owned(),
                        declared_name: None,
                    }),
            );
        };
        if kind == FileKind::PluginManifest {
            let manifests = plugin.into_iter().flat_map(PluginFolder::manifests);
            for manifest in manifests.filter(|manifest| manifest.file.path == source.path) {
                for servers in manifest
                    .node()
                    .into_iter()
                    .flat_map(|root| root.inline_maps("mcpServers"))
                {
                    add(manifest.format().host(), plugin, servers);
                }
            }
        }
        for FormOfHost { host, form } in self.server_forms(&source.path) {
            let data = DataFile::parse(Arc::clone(source), form.syntax);
            if let Some(servers) = data
                .root
                .as_ref()
                .ok()
                .and_then(|root| form.servers_in(root))
            {
                add(host, form.home.in_plugin().and(plugin), servers);
            }
        }
        parts
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartKind {
    Agent,
    Command,
    Server,
}

/// An agent, a command or an MCP server, as one host reads it.
#[derive(Debug)]
pub struct Part {
    pub kind: PartKind,
    pub host: Host,
    /// `None` for a project's own.
    pub plugin: Option<PluginId>,
    pub path: PathBuf,
    /// The folders between `agents` or `commands` and its file.
    pub folders: Vec<String>,
    /// Its file's name without the ending, or a server's key.
    pub stem: String,
    /// The value of its `name` key.
    pub declared_name: Option<String>,
}

impl Part {
    /// What it is called by.
    pub fn name(&self) -> &str {
        self.declared_name.as_deref().unwrap_or(&self.stem)
    }
}

fn all_forms<Form>(of_host: fn(Host) -> &'static [Form]) -> impl Iterator<Item = FormOfHost<Form>> {
    Host::ALL.into_iter().flat_map(move |host| {
        of_host(host)
            .iter()
            .map(move |form| FormOfHost { host, form })
    })
}

/// Whether `plugin` is meant for `host`, and the host reads the file at `path` for what a manifest calls `key`.
fn is_read_in(
    plugin: &PluginFolder,
    host: Host,
    defaults: &[&str],
    key: &str,
    path: &Path,
) -> bool {
    let definitions = || {
        plugin
            .definitions
            .iter()
            .filter(|definition| definition.format().host() == host)
    };
    let Some(format) = definitions().next().map(|definition| definition.format()) else {
        return false;
    };
    // The neutral form has one fixed place, and no hooks.
    if plugin
        .manifest_for(format)
        .is_some_and(|manifest| manifest.format() == PluginFormat::AgentPlugins)
    {
        return key == "mcpServers" && path == plugin.folder().join("mcp.json");
    }
    let reads_defaults = format.facts().always_reads_default_files
        || definitions().all(|definition| definition.get(key).is_none());
    definitions().any(|definition| definition.paths(key).iter().any(|listed| listed == path))
        || (reads_defaults
            && defaults
                .iter()
                .any(|default| path == plugin.folder().join(default)))
}

pub(super) fn declared_name(source: &SourceFile) -> Option<String> {
    let name = if source
        .path
        .extension()
        .is_some_and(|ending| ending == "toml")
    {
        toml::parse(&source.text).ok()?.value_of("name")?.clone()
    } else {
        as_if_quoted(&source.text)?.get("name")?.value.clone()
    };
    name.text().filter(|_| !name.is_blank()).map(str::to_owned)
}
