//! The commands by which Claude Code runs a hook or starts an MCP server.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::agent_file::keys_of;
use crate::{
    catalog::{Catalog, FileKind, LinkStatus, OpenFile, plugin::DataFile},
    hosts::{Host, PluginFormat, handlers_of},
    rules::{Change, Finding, Fix},
    schema::shown,
    source::{Place, SourceFile, Span, paths},
    syntax::{
        json,
        shell::{self, Call, ShellCommand, ShellWord},
        yaml::Node,
    },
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
    /// Whether a shell reads the command. Otherwise it is one program, which is given `args` as they are.
    pub has_shell: bool,
    pub is_posix: bool,
    /// With a shell, their spans index the command's text. Without one, they index the file.
    pub commands: Vec<ShellCommand>,
    /// The root of the plugin that it belongs to.
    pub plugin: Option<PathBuf>,
    /// The folder that holds `.claude`, for one that belongs to a project.
    pub project: Option<PathBuf>,
}

/// The command hooks that Claude Code takes from `file`.
pub fn of_hooks(file: OpenFile<'_>, catalog: &Catalog) -> Vec<Launch> {
    let Some((root, is_in_plugin)) = holder_of_hooks(file, catalog) else {
        return Vec::new();
    };
    let events = root.inline_maps("hooks").flat_map(Node::pairs);
    let mut launches = Vec::new();
    for event in events {
        for handler in event.value.items().iter().flat_map(handlers_of) {
            let has_shell = handler.get("args").is_none();
            let launch = Launch::of(handler, has_shell, file, is_in_plugin, catalog);
            launches.extend(launch.map(|launch| Launch {
                event: event.name().to_owned(),
                ..launch
            }));
        }
    }
    launches
}

/// The object in `file` whose `hooks` Claude Code reads, and whether it does so for a plugin.
fn holder_of_hooks(file: OpenFile<'_>, catalog: &Catalog) -> Option<(Node, bool)> {
    match file.kind {
        FileKind::Skill => {
            file.page?.frontmatter.as_ref().ok()?.get("hooks")?;
            let skill = catalog.skill_in(paths::parent(file.path))?;
            Some((keys_of(file.page?)?, catalog.plugin_of(skill).is_some()))
        }
        FileKind::Agent => {
            let forms = catalog.page_forms(file.path, file.kind);
            forms
                .iter()
                .find(|known| known.host == Host::Claude)?
                .form
                .hooks?;
            Some((keys_of(file.page?)?, false))
        }
        FileKind::PluginManifest => Some((claudes_manifest(file.path, catalog)?.clone(), true)),
        FileKind::Hooks | FileKind::Settings => {
            let forms = catalog.hook_forms(file.path);
            let form = forms.iter().find(|known| known.host == Host::Claude)?.form;
            let root = DataFile::parse(Arc::clone(file.source?), form.syntax)
                .root
                .ok()?;
            Some((root, form.home.in_plugin().is_some()))
        }
        _ => None,
    }
}

/// The local servers that Claude Code takes from `file`.
pub fn of_servers(file: OpenFile<'_>, catalog: &Catalog) -> Vec<Launch> {
    let Some((maps, is_in_plugin)) = maps_of_servers(file, catalog) else {
        return Vec::new();
    };
    let entries = maps.iter().flat_map(Node::pairs).map(|pair| &pair.value);
    let local = entries.filter(|entry| {
        entry
            .value_of("type")
            .is_none_or(|kind| kind.as_str() == Some("stdio"))
    });
    local
        .filter_map(|entry| Launch::of(entry, false, file, is_in_plugin, catalog))
        .collect()
}

fn maps_of_servers(file: OpenFile<'_>, catalog: &Catalog) -> Option<(Vec<Node>, bool)> {
    match file.kind {
        FileKind::PluginManifest => Some((
            claudes_manifest(file.path, catalog)?
                .inline_maps("mcpServers")
                .cloned()
                .collect(),
            true,
        )),
        FileKind::Servers => {
            let forms = catalog.server_forms(file.path);
            let form = forms.iter().find(|known| known.host == Host::Claude)?.form;
            let root = DataFile::parse(Arc::clone(file.source?), form.syntax)
                .root
                .ok()?;
            Some((
                vec![form.servers_in(&root)?.clone()],
                form.home.in_plugin().is_some(),
            ))
        }
        _ => None,
    }
}

fn claudes_manifest<'a>(path: &Path, catalog: &'a Catalog) -> Option<&'a Node> {
    let manifest = catalog
        .plugin_around(path)?
        .manifest_for(PluginFormat::Of(Host::Claude))?;
    manifest.node().filter(|_| manifest.file.path == path)
}

impl Launch {
    fn of(
        entry: &Node,
        has_shell: bool,
        file: OpenFile<'_>,
        is_in_plugin: bool,
        catalog: &Catalog,
    ) -> Option<Self> {
        let node = entry.value_of("command")?;
        let command = node.as_str()?;
        let args = entry.value_of("args").map_or(&[][..], Node::items);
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
        let plugin = catalog.plugin_around(file.path).filter(|_| is_in_plugin);
        let own_folder = file
            .path
            .ancestors()
            .find(|path| path.ends_with(".claude") || path.ends_with(".mcp.json"));
        Some(Self {
            source: Arc::clone(file.source?),
            event: String::new(),
            node: node.clone(),
            args: args.to_vec(),
            has_shell,
            is_posix: has_shell
                && entry.value_of("shell").and_then(Node::as_str) != Some("powershell"),
            commands,
            plugin: plugin.map(|plugin| plugin.folder().to_owned()),
            project: own_folder
                .filter(|_| !is_in_plugin)
                .map(|path| paths::parent(path).to_owned()),
        })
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

    /// Whether a script in the `hooks` folder of the plugin at `root` names `file`, as one that builds it would.
    fn is_named_by_hook(&self, file: &Path, root: &Path, catalog: &Catalog) -> bool {
        let (hooks, name) = (root.join("hooks"), format!("/{}", paths::name(file)));
        let scripts = catalog
            .inventory
            .tree
            .folder(&hooks)
            .into_iter()
            .flat_map(|folder| folder.files());
        scripts
            .filter(|path| *path != self.source.path)
            .filter_map(|path| catalog.text_of(&path))
            .any(|script| script.text.contains(&name))
    }

    /// The finding for a script in the plugin or the project that is missing or has no run bit.
    pub fn unusable_script(&self, runner: &str, catalog: &Catalog) -> Option<Finding> {
        let (word, call) = self.script()?;
        let (root, below, whole) = match (&self.plugin, &self.project) {
            (Some(root), _) => (root, below_variable(&word.value, PLUGIN_ROOT)?, "plugin"),
            (_, Some(root)) => {
                let in_own_folder = Some(word.value.trim_start_matches("./"))
                    .filter(|path| path.starts_with(".claude/"));
                (
                    root,
                    below_variable(&word.value, PROJECT_ROOT).or(in_own_folder)?,
                    "project",
                )
            }
            _ => return None,
        };
        // The shell makes the rest of such a path, or an install or a build makes the file.
        let is_made_later =
            |name: &str| matches!(name, "node_modules" | ".venv" | "venv" | "vendor");
        if below.is_empty()
            || below.contains(['$', '*', '?', '`', '{', ' '])
            || below.split('/').any(is_made_later)
        {
            return None;
        }
        let report = |fault: &str, help: String| {
            let message = format!("{runner} runs `{}`, which {fault}", shown(below));
            Finding::new(self.source.at(self.node_of(word).span), message, help)
                .about(below)
                .minor()
        };
        let missing = format!("is not in the {whole}");
        match catalog.locate(root, below) {
            (
                _,
                LinkStatus::Missing {
                    nearest: Some(meant),
                }
                | LinkStatus::WrongCase { actual: meant },
            ) => Some(report(
                &missing,
                format!("did you mean `{}`?", paths::relative(root, &meant)),
            )),
            (path, LinkStatus::Missing { .. }) => {
                // Each developer builds it, or the plugin does so as a session starts.
                let is_built = catalog.would_be_ignored(&path, &self.source.path)
                    && (self.plugin.is_none() || self.is_named_by_hook(&path, root, catalog));
                let finding = report(&missing, "add the file, or correct the path".to_owned());
                Some(finding.pedantic_if(is_built))
            }
            (path, _)
                if call == Call::Direct
                    && (self.is_posix || !self.has_shell)
                    && catalog.lacks_run_bit(&path) =>
            {
                let help = format!(
                    "run `chmod +x {}`, or name its interpreter first",
                    paths::display(&path)
                );
                Some(report("has no run bit", help).fix(Fix::new(
                    "set the run bit",
                    [Change::MakeExecutable { path }],
                )))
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
