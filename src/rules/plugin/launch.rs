//! The commands by which a host runs a hook or starts an MCP server.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::agent_file::keys_of;
use crate::{
    catalog::{
        Catalog, FileKind, FormOfHost, OpenFile,
        plugin::{DataFile, Definition},
    },
    hosts::{Host, PluginFormat, handlers_of},
    rules::Fix,
    source::{Place, SourceFile, Span, paths},
    syntax::{
        json,
        shell::{self, Call, ShellCommand, ShellWord},
        yaml::{Node, Pair},
    },
    text::lists,
};

pub const PLUGIN_ROOT: &str = "CLAUDE_PLUGIN_ROOT";
pub const PROJECT_ROOT: &str = "CLAUDE_PROJECT_DIR";

pub struct Launch {
    source: Arc<SourceFile>,
    /// Empty for a server.
    pub event: String,
    /// The value of `command`.
    pub node: Node,
    pub args: Vec<Node>,
    /// The values of `env`.
    pub environment: Vec<Node>,
    /// Whether a shell reads the command. Otherwise it is one program, which is given `args` as they are.
    pub has_shell: bool,
    pub is_posix: bool,
    /// With a shell, their spans index the command's text. Without one, they index the file.
    pub commands: Vec<ShellCommand>,
    /// Whether it asks to be run in another folder than the project's root.
    pub changes_folder: bool,
    /// The root of the plugin that it belongs to.
    pub plugin: Option<PathBuf>,
    /// The folder that holds `.claude`, for one that belongs to a project.
    pub project: Option<PathBuf>,
}

/// The part of a file that has hooks or servers, and the root of the plugin that they are for.
struct Holder {
    node: Node,
    plugin: Option<PathBuf>,
}

impl Holder {
    fn in_file(node: Node, is_in_plugin: bool, file: OpenFile<'_>, catalog: &Catalog) -> Self {
        let plugin = catalog.plugin_around(file.path).filter(|_| is_in_plugin);
        Self {
            node,
            plugin: plugin.map(|plugin| plugin.folder().to_owned()),
        }
    }

    /// What a manifest, or each entry of a marketplace, says of a plugin for Claude Code.
    fn definitions(file: OpenFile<'_>, catalog: &Catalog) -> Vec<Self> {
        let plugins = match file.kind {
            FileKind::PluginManifest => Vec::from_iter(catalog.plugin_around(file.path)),
            FileKind::Marketplace => catalog.inventory.plugin_folders().collect(),
            _ => Vec::new(),
        };
        let holder = |definition: &Definition| {
            Some(Self {
                node: definition.node()?.clone(),
                plugin: Some(definition.folder.to_path_buf()),
            })
        };
        let claudes = PluginFormat::Of(Host::Claude);
        let mut holders = Vec::new();
        for plugin in plugins {
            let manifest = plugin.manifest_for(claudes);
            let entries = plugin
                .definitions
                .iter()
                .filter(|known| known.entry.is_some() && known.format() == claudes);
            let in_file = manifest
                .into_iter()
                .chain(entries)
                .filter(|known| known.file.path == file.path);
            holders.extend(in_file.filter_map(holder));
        }
        holders
    }
}

/// The command hooks that Claude Code takes from `file`.
pub fn of_hooks(file: OpenFile<'_>, catalog: &Catalog) -> Vec<Launch> {
    let mut launches = Vec::new();
    for holder in holder_of_hooks(file, catalog)
        .into_iter()
        .chain(Holder::definitions(file, catalog))
    {
        for event in holder.node.inline_maps("hooks").flat_map(Node::pairs) {
            for handler in event.value.items().iter().flat_map(handlers_of) {
                let has_shell = handler.get("args").is_none();
                let launch = Launch::of(
                    handler,
                    "command",
                    has_shell,
                    file,
                    holder.plugin.as_deref(),
                );
                launches.extend(launch.map(|launch| Launch {
                    event: event.name().to_owned(),
                    ..launch
                }));
            }
        }
    }
    launches
}

/// The command hooks of a project that Copilot CLI, Codex or Gemini CLI takes from `file`.
pub(super) fn of_other_hosts_hooks(file: OpenFile<'_>, catalog: &Catalog) -> Vec<Launch> {
    let Some(source) = file
        .source
        .filter(|_| matches!(file.kind, FileKind::Hooks | FileKind::Settings))
    else {
        return Vec::new();
    };
    let mut launches = Vec::new();
    for FormOfHost { host, form } in catalog.hook_forms(file.path) {
        if host != Host::Claude
            && form.home.in_plugin().is_none()
            && let Ok(root) = DataFile::parse(Arc::clone(source), form.syntax).root
        {
            let events = root.inline_maps("hooks").flat_map(Node::pairs);
            for item in events.flat_map(|event| event.value.items()) {
                let of_key = |handler, key| Launch::of(handler, key, true, file, None);
                if host == Host::Copilot {
                    launches.extend(of_key(item, "bash").or_else(|| of_key(item, "command")));
                    launches.extend(of_key(item, "powershell").map(|launch| Launch {
                        is_posix: false,
                        ..launch
                    }));
                }
                let grouped = handlers_of(item).iter();
                launches.extend(grouped.filter_map(|handler| of_key(handler, "command")));
            }
        }
    }
    let in_project = |launch: Launch| launch.in_project(project_of(file.path));
    launches.into_iter().map(in_project).collect()
}

/// The command that draws the status line, if `file` holds Claude Code's settings.
pub(super) fn of_status_line(file: OpenFile<'_>, catalog: &Catalog) -> Option<Launch> {
    let settings = Some(file).filter(|file| file.kind == FileKind::Settings)?;
    let holder = holder_of_hooks(settings, catalog)?;
    Launch::of(
        holder.node.value_of("statusLine")?,
        "command",
        true,
        file,
        None,
    )
}

/// The local servers that Codex, Gemini CLI or OpenCode takes from the settings in `file`.
pub(super) fn of_other_hosts_servers(file: OpenFile<'_>, catalog: &Catalog) -> Vec<(Host, Launch)> {
    let Some(source) = file.source.filter(|_| file.kind == FileKind::Settings) else {
        return Vec::new();
    };
    let mut launches = Vec::new();
    for FormOfHost { host, form } in catalog.server_forms(file.path) {
        let data = DataFile::parse(Arc::clone(source), form.syntax);
        let servers = data
            .root
            .as_ref()
            .ok()
            .and_then(|root| form.servers_in(root));
        for Pair { value: entry, .. } in servers.map_or(&[][..], Node::pairs) {
            let launch = if entry.value_of("enabled").and_then(Node::meant_bool) == Some(false) {
                None
            } else if host == Host::Opencode {
                let words = entry.value_of("command").map_or(&[][..], Node::items);
                words.split_first().and_then(|(program, args)| {
                    Launch::new(entry, program, args, false, file, None)
                })
            } else {
                Launch::of(entry, "command", false, file, None)
            };
            launches.extend(launch.map(|launch| (host, launch.in_project(project_of(file.path)))));
        }
    }
    launches
}

/// A host's settings and hooks lie at the project's root, or in the host's own folder there.
pub(super) fn project_of(settings: &Path) -> &Path {
    let folder = paths::parent(settings);
    if folder.ends_with(".github/hooks") {
        paths::parent(paths::parent(folder))
    } else if lists(".codex .gemini .opencode", &paths::name(folder)) {
        paths::parent(folder)
    } else {
        folder
    }
}

fn holder_of_hooks(file: OpenFile<'_>, catalog: &Catalog) -> Option<Holder> {
    let (node, is_in_plugin) = match file.kind {
        FileKind::Skill => {
            file.page?.frontmatter.as_ref().ok()?.get("hooks")?;
            let skill = catalog.skill_in(paths::parent(file.path))?;
            (keys_of(file.page?)?, catalog.plugin_of(skill).is_some())
        }
        FileKind::Agent => {
            let forms = catalog.page_forms(file.path, file.kind);
            forms
                .iter()
                .find(|known| known.host == Host::Claude)?
                .form
                .hooks?;
            (keys_of(file.page?)?, false)
        }
        FileKind::Hooks | FileKind::Settings => {
            let forms = catalog.hook_forms(file.path);
            let form = forms.iter().find(|known| known.host == Host::Claude)?.form;
            let root = DataFile::parse(Arc::clone(file.source?), form.syntax)
                .root
                .ok()?;
            (root, form.home.in_plugin().is_some())
        }
        _ => return None,
    };
    Some(Holder::in_file(node, is_in_plugin, file, catalog))
}

/// The local servers that Claude Code takes from `file`.
pub fn of_servers(file: OpenFile<'_>, catalog: &Catalog) -> Vec<Launch> {
    let is_local = |entry: &Node| {
        entry
            .value_of("type")
            .is_none_or(|kind| kind.as_str() == Some("stdio"))
    };
    let servers = claudes_servers(file, catalog).into_iter();
    servers
        .filter(|(server, _)| is_local(&server.value))
        .filter_map(|(server, plugin)| {
            Launch::of(&server.value, "command", false, file, plugin.as_deref())
        })
        .collect()
}

/// Each server that Claude Code takes from `file`, with the root of its plugin.
pub(super) fn claudes_servers(
    file: OpenFile<'_>,
    catalog: &Catalog,
) -> Vec<(Pair, Option<PathBuf>)> {
    let (own_map, definitions) = (
        map_of_servers(file, catalog),
        Holder::definitions(file, catalog),
    );
    let inline = definitions.iter().flat_map(|holder| {
        holder
            .node
            .inline_maps("mcpServers")
            .map(move |map| (map, holder))
    });
    let mut servers = Vec::new();
    for (map, holder) in own_map
        .iter()
        .map(|holder| (&holder.node, holder))
        .chain(inline)
    {
        servers.extend(
            map.pairs()
                .iter()
                .map(|pair| (pair.clone(), holder.plugin.clone())),
        );
    }
    servers
}

fn map_of_servers(file: OpenFile<'_>, catalog: &Catalog) -> Option<Holder> {
    let source = file.source.filter(|_| file.kind == FileKind::Servers)?;
    let forms = catalog.server_forms(file.path);
    let form = forms.iter().find(|known| known.host == Host::Claude)?.form;
    let root = DataFile::parse(Arc::clone(source), form.syntax).root.ok()?;
    let is_in_plugin = form.home.in_plugin().is_some();
    Some(Holder::in_file(
        form.servers_in(&root)?.clone(),
        is_in_plugin,
        file,
        catalog,
    ))
}

impl Launch {
    fn of(
        entry: &Node,
        key: &str,
        has_shell: bool,
        file: OpenFile<'_>,
        plugin: Option<&Path>,
    ) -> Option<Self> {
        let args = entry.value_of("args").map_or(&[][..], Node::items);
        Self::new(entry, entry.value_of(key)?, args, has_shell, file, plugin)
    }

    fn new(
        entry: &Node,
        node: &Node,
        args: &[Node],
        has_shell: bool,
        file: OpenFile<'_>,
        plugin: Option<&Path>,
    ) -> Option<Self> {
        let command = node.as_str()?;
        let commands = if has_shell {
            shell::commands(command, Span::new(0, command.len()))
        } else {
            let word = |node: &Node| ShellWord {
                span: node.span,
                value: node.text().unwrap_or_default().to_owned(),
                ..ShellWord::default()
            };
            vec![ShellCommand {
                words: [node].into_iter().chain(args).map(word).collect(),
                ..ShellCommand::default()
            }]
        };
        let own_folder = file
            .path
            .ancestors()
            .find(|path| path.ends_with(".claude") || path.ends_with(".mcp.json"));
        Some(Self {
            source: Arc::clone(file.source?),
            event: String::new(),
            node: node.clone(),
            args: args.to_vec(),
            environment: entry
                .inline_maps("env")
                .flat_map(Node::pairs)
                .map(|pair| pair.value.clone())
                .collect(),
            has_shell,
            is_posix: has_shell
                && entry.value_of("shell").and_then(Node::as_str) != Some("powershell"),
            commands,
            changes_folder: entry
                .value_of("cwd")
                .is_some_and(|folder| !matches!(folder.as_str(), Some("." | "./"))),
            plugin: plugin.map(Path::to_owned),
            project: own_folder
                .filter(|_| plugin.is_none())
                .map(|path| paths::parent(path).to_owned()),
        })
    }

    fn in_project(self, root: &Path) -> Self {
        Self {
            project: Some(root.to_owned()),
            ..self
        }
    }

    pub fn source(&self) -> &Arc<SourceFile> {
        &self.source
    }

    pub fn command(&self) -> &str {
        self.node.text().unwrap_or_default()
    }

    pub fn place(&self) -> Place {
        self.source.at(self.node.span)
    }

    /// What the first command runs. Only that is sure to be needed: a later path may be tested for, or written to.
    pub fn script(&self) -> Option<(&ShellWord, Call)> {
        self.commands.first()?.script()
    }

    /// The value in the file that holds `word`.
    pub fn node_of(&self, word: &ShellWord) -> &Node {
        let argument = self
            .args
            .iter()
            .find(|node| !self.has_shell && node.span == word.span);
        argument.unwrap_or(&self.node)
    }

    /// The file of the plugin or the project that `word` leads to.
    pub fn own_file(&self, word: &ShellWord, catalog: &Catalog) -> Option<PathBuf> {
        let path = word.value.as_str();
        match (&self.plugin, &self.project) {
            (Some(root), _) => catalog.existing(root, below_variable(path, PLUGIN_ROOT)?),
            (_, Some(root)) if path.contains('/') && !path.starts_with(['/', '~']) => {
                catalog.existing(root, below_variable(path, PROJECT_ROOT).unwrap_or(path))
            }
            _ => None,
        }
    }
}

/// What follows `$NAME/` or `${NAME}/` at the start of `path`.
pub fn below_variable<'a>(path: &'a str, name: &str) -> Option<&'a str> {
    let rest = path.strip_prefix('$')?;
    let rest = match rest.strip_prefix('{') {
        Some(braced) => braced.strip_prefix(name)?.strip_prefix('}')?,
        None => rest.strip_prefix(name)?,
    };
    rest.strip_prefix('/')
}

/// The fix that gives the string `node` this `text`. JSON's quoting serves for YAML too, but cannot replace a block.
pub fn rewritten(source: &Arc<SourceFile>, node: &Node, title: &str, text: &str) -> Option<Fix> {
    (!node.is_block()).then(|| Fix::replace(title, &source.at(node.span), json::quote(text)))
}
