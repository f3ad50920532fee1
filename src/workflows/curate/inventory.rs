//! The tools that are on disk, picked from the one inventory of files.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::{
    definition::ToolFile,
    tool::{Tool, ToolKind},
};
use crate::{
    catalog::{CatalogFile, FileKind, Inventory, PROMPT_SUFFIX, SKILL_FILE, Scope, SkillId},
    hosts::Host,
    source::{Files, Folder, PathKind as DiskKind, Tree, Walker, parallel, paths},
    text::phrasing::counted,
    workflows::stack::{ProjectReader, is_incidental},
};

/// Where Copilot CLI has a user's own skills. The hosts' other folders are the same at home as in a project.
const COPILOT_AT_HOME: &str = ".copilot/skills";
const INSTALLED_PLUGINS: &str = ".claude/plugins/installed_plugins.json";

pub struct ToolInventory {
    /// Sorted by kind and id.
    pub tools: Vec<Tool>,
    /// The project's Markdown files that are no part of a tool, among which are its stories.
    pub documents: Vec<PathBuf>,
}

/// Every tool of the project and then of `home`. Of two with one kind and id, the first that a host finds is kept.
pub fn read(reader: &mut ProjectReader<'_>, home: Option<&Path>) -> ToolInventory {
    let (root, files) = (reader.root, reader.files);
    let mut collector = ToolCollector {
        reader,
        definitions: Vec::new(),
        plugins: Vec::new(),
        documents: Vec::new(),
    };
    collector.project(root);
    let documents = std::mem::take(&mut collector.documents);
    if let Some(home) = home {
        collector.home(home);
    }
    let mut tools = parallel::map(collector.definitions, |file| file.read(files));
    tools.append(&mut collector.plugins);
    // A skill's prompt file is only a way to start that skill.
    let skills = tools
        .iter()
        .filter(|tool| tool.kind == ToolKind::Skill && tool.is_in_reach);
    let prompts: FxHashSet<String> = skills
        .map(|skill| skill.id.clone() + PROMPT_SUFFIX)
        .collect();
    tools.retain(|tool| !prompts.contains(&*paths::name(&tool.path)));
    let known = host_folders(root);
    let is_unknown_hosts = |tool: &Tool| {
        paths::below(root, &tool.path).is_some_and(|below| below.to_string_lossy().starts_with('.'))
            && !known.iter().any(|folder| tool.path.starts_with(folder))
    };
    tools.sort_by_cached_key(|tool| {
        (
            tool.kind,
            tool.id.clone(),
            !tool.is_in_reach,
            is_unknown_hosts(tool),
        )
    });
    let mut hidden = Vec::new();
    tools.dedup_by(|later, kept| {
        let is_namesake = later.kind == kept.kind && later.id == kept.id;
        let is_own = later.kind != ToolKind::Plugin && later.path.starts_with(root);
        if is_namesake && is_own && later.is_in_reach && later.purpose != kept.purpose {
            hidden.push(later.path.clone());
        }
        is_namesake
    });
    if let Some(first) = hidden.first() {
        let (count, first) = (counted(hidden.len(), "tool"), paths::display(first));
        reader.warnings.insert(format!(
            "left out {count} with the name of a listed one and another description, such as `{first}`"
        ));
    }
    ToolInventory { tools, documents }
}

struct ToolCollector<'a, 'r> {
    reader: &'a mut ProjectReader<'r>,
    definitions: Vec<ToolFile>,
    plugins: Vec<Tool>,
    documents: Vec<PathBuf>,
}

impl ToolCollector<'_, '_> {
    fn project(&mut self, root: &Path) {
        let mut loaded = host_folders(root);
        loaded.push(root.join("skills"));
        // The planning kit lists its plugins in this file, in a form that no host reads.
        let is_plugin = self.plugins_in(&root.join("plugin.json"));
        self.collect(root, &loaded, true, is_plugin);
    }

    fn home(&mut self, home: &Path) {
        self.collect(home, &host_folders(home), false, false);
        let record = self.reader.json(&home.join(INSTALLED_PLUGINS));
        let record = record.unwrap_or_default();
        for (key, installs) in record["plugins"].as_object().into_iter().flatten() {
            // The record's first format has one install for each plugin, and its second a list.
            let install = installs.get(0).unwrap_or(installs);
            let folder = install["installPath"].as_str().map(|path| home.join(path));
            if let Some(folder) = folder.filter(|folder| self.reader.files.kind(folder).is_some()) {
                self.collect(&folder, &[], true, true);
                self.add_plugin(key.split('@').next().unwrap_or(key), "", &folder);
            }
        }
    }

    /// Adds the tools in the `loaded` folders, ignored by Git or not, and with `is_whole` all others under `root`.
    /// A root `is_plugin` by the word of something that the inventory does not read.
    fn collect(&mut self, root: &Path, loaded: &[PathBuf], is_whole: bool, is_plugin: bool) {
        let files = self.reader.files;
        let Ok(mut scope) = Scope::of(files, root) else {
            return;
        };
        scope.root = root.to_owned();
        let tree = walk(files, loaded, is_whole.then_some(root));
        tree.unreadable
            .iter()
            .for_each(|(path, error)| self.reader.skip(path, error));
        let with_skill = tree
            .folders
            .iter()
            .filter(|folder| folder.listing.get(SKILL_FILE).is_some());
        let skills: Vec<SkillId> = with_skill.map(|folder| SkillId::of(&folder.path)).collect();
        let inventory = Inventory::new(files, &scope, tree, &skills);
        let is_plugin_part = |path: &Path, folder| is_plugin && path.starts_with(root.join(folder));
        for folder in &inventory.tree.folders {
            let place = inventory.placement(&folder.path);
            let is_in_plugin = is_plugin || place.is_some_and(|place| place.plugin.is_some());
            for file in candidates(root, &inventory, folder) {
                let path = &file.path;
                let is_toml = path.extension() == Some("toml".as_ref());
                let kind = match file.kind {
                    FileKind::Skill => ToolKind::Skill,
                    FileKind::PluginManifest => {
                        self.plugins_in(path);
                        continue;
                    }
                    FileKind::Marketplace => {
                        self.offered_in(path, &inventory);
                        continue;
                    }
                    FileKind::Agent if is_toml => ToolKind::Agent,
                    FileKind::Command if is_toml => ToolKind::Command,
                    _ if !is_definition(path) => continue,
                    FileKind::Agent => ToolKind::Agent,
                    FileKind::Command | FileKind::Prompt => ToolKind::Command,
                    _ if is_plugin_part(path, "commands") => ToolKind::Command,
                    // Whether a host finds it there is decided below.
                    _ if folder.path.ends_with("agents")
                        || is_plugin_part(path, "agents")
                        || paths::name(path).ends_with(".agent.md") =>
                    {
                        ToolKind::Agent
                    }
                    _ if folder.ignores(paths::name(path).as_ref()) => continue,
                    _ => {
                        self.documents.push(file.path);
                        continue;
                    }
                };
                let is_in_reach = is_plugin_part(path, "agents")
                    || is_plugin_part(path, "commands")
                    || is_in_reach(root, &file, is_in_plugin);
                if !is_sample(root, &file) {
                    self.definitions.push(ToolFile {
                        path: file.path,
                        kind,
                        is_in_reach,
                    });
                }
            }
        }
    }

    /// Adds the plugins of a manifest, and says whether there are any.
    fn plugins_in(&mut self, path: &Path) -> bool {
        let plugins = self.named_plugins(path);
        plugins
            .iter()
            .for_each(|plugin| self.add_listed_plugin(plugin, path));
        !plugins.is_empty()
    }

    /// A plugin whose source is elsewhere is on offer, and not installed.
    fn offered_in(&mut self, marketplace: &Path, inventory: &Inventory) {
        let is_here = |name: &str| inventory.plugins().any(|plugin| plugin.name == name);
        for plugin in self.named_plugins(marketplace) {
            if plugin["name"].as_str().is_some_and(is_here) {
                self.add_listed_plugin(&plugin, marketplace);
            }
        }
    }

    /// A manifest is one plugin, a list of them, or an object with a `plugins` list.
    fn named_plugins(&mut self, path: &Path) -> Vec<Value> {
        let Some(manifest) = self.reader.json(path) else {
            return Vec::new();
        };
        let listed = manifest
            .as_array()
            .or(manifest["plugins"].as_array())
            .cloned();
        let mut plugins = listed.unwrap_or_else(|| vec![manifest]);
        let count = plugins.len();
        plugins.retain(|it| !it["name"].as_str().unwrap_or_default().trim().is_empty());
        if plugins.len() < count {
            self.reader.warnings.insert(format!(
                "skipped a plugin in `{}`, which has no `name`",
                paths::display(path)
            ));
        }
        plugins
    }

    fn add_listed_plugin(&mut self, plugin: &Value, path: &Path) {
        let text = |key: &str| plugin[key].as_str().unwrap_or_default();
        self.add_plugin(text("name"), text("description"), path);
    }

    fn add_plugin(&mut self, name: &str, purpose: &str, path: &Path) {
        self.plugins.push(Tool {
            id: name.trim().to_owned(),
            kind: ToolKind::Plugin,
            alias: String::new(),
            purpose: purpose.to_owned(),
            path: path.to_owned(),
            fault: None,
            is_in_reach: true,
        });
    }
}

/// The files of `folder`, ignored by Git or not, unless they are an installed package's or a skill's own material.
fn candidates(root: &Path, inventory: &Inventory, folder: &Folder) -> Vec<CatalogFile> {
    // A skill at the top of a project or a plugin leaves room for other tools below it.
    let is_in_skill = |folder: &Path| {
        inventory.placement(folder).is_some_and(|place| {
            let plugin = place.plugin.as_ref().map(|plugin| plugin.folder());
            let skill = place.skill.as_ref().map(SkillId::folder);
            skill.is_some_and(|skill| !root.starts_with(skill) && plugin != Some(skill))
        })
    };
    if inventory.is_in_package(&folder.path) || is_in_skill(paths::parent(&folder.path)) {
        return Vec::new();
    }
    let is_skill = is_in_skill(&folder.path);
    let mut found = Vec::new();
    for entry in folder.listing.entries() {
        if entry.kind != DiskKind::Folder
            && (!is_skill || entry.name.eq_ignore_ascii_case(SKILL_FILE))
        {
            found.extend(inventory.file(&folder.path.join(&entry.name)));
        }
    }
    found.retain(|file| {
        !matches!(file.kind, FileKind::PluginManifest | FileKind::Marketplace)
            || !is_sample(root, file)
    });
    found
}

/// Whether a host looks for `file` where it lies. The planning kit adds `skills/` to the hosts' own folders.
fn is_in_reach(root: &Path, file: &CatalogFile, is_in_plugin: bool) -> bool {
    let folder = paths::parent(&file.path);
    let below_root = folder.strip_prefix(root).unwrap_or(folder);
    // A host's own folder is hidden. One that skillkit does not know, such as `.kiro`, is a host's all the same.
    let is_in_host_folder = |wanted: &dyn Fn(&Path) -> bool| {
        let is_hidden = |folder: &Path| paths::name(folder).starts_with('.');
        below_root
            .ancestors()
            .any(|above| above.parent().is_some_and(is_hidden) && wanted(above))
    };
    match file.kind {
        FileKind::Skill => {
            is_in_plugin
                || folder == root
                || below_root.starts_with("skills")
                || is_in_host_folder(&|own| own.ends_with("skills"))
        }
        FileKind::Prompt => {
            folder.ends_with(".github/prompts")
                || is_in_host_folder(&|own| own.ends_with("commands"))
        }
        FileKind::Command => true,
        FileKind::Agent => is_in_plugin || is_in_host_folder(&|_| true),
        _ => is_in_host_folder(&|own| own.ends_with("agents")),
    }
}

/// The hosts' folders for skills under `top`, and those beside them for their other tools.
fn host_folders(top: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    let in_projects = Host::skills_folders();
    for skills in in_projects
        .chain([COPILOT_AT_HOME])
        .map(|folder| top.join(folder))
    {
        folders.extend(["agents", "commands", "prompts"].map(|name| skills.with_file_name(name)));
        folders.push(skills);
    }
    folders.sort_unstable();
    folders.dedup();
    folders
}

/// A host loads what Git ignores, and a skill that is a clone of its own, so the walk starts again at each.
fn walk(files: &Files, loaded: &[PathBuf], root: Option<&Path>) -> Tree {
    let is_folder = |path: &&PathBuf| files.kind(path) == Some(DiskKind::Folder);
    let tops: Vec<&Path> = loaded
        .iter()
        .filter(is_folder)
        .map(PathBuf::as_path)
        .collect();
    let reached = Walker::new(files).walk(&tops);
    let mut left_out = Vec::new();
    for folder in &reached.folders {
        if folder.listing.get(SKILL_FILE).is_some() {
            continue;
        }
        let children = folder.listing.entries().iter();
        for child in children.filter(|child| child.kind == DiskKind::Folder) {
            let path = folder.path.join(&child.name);
            // A link to anything but a skill may lead back up.
            let is_safe = child.name != ".git"
                && (!child.is_symlink || files.entry(&path.join(SKILL_FILE)).is_some());
            left_out.extend((is_safe && reached.position(&path).is_none()).then_some(path));
        }
    }
    // Inner ones first, since the walk skips a start that lies in an earlier one.
    let starts: Vec<&Path> = left_out
        .iter()
        .map(PathBuf::as_path)
        .chain(tops)
        .chain(root)
        .collect();
    Walker::new(files).walk(&starts)
}

/// Whether `file` is among the project's tests or examples. Below a folder for tools, `docs` is a name like any other.
fn is_sample(root: &Path, file: &CatalogFile) -> bool {
    let folder = paths::parent(&file.path);
    let home = if file.kind == FileKind::Skill {
        paths::parent(folder)
    } else {
        folder
    };
    let holds_tools = |part: &str| {
        part.starts_with('.')
            || ToolKind::ALL
                .iter()
                .any(|kind| kind.heading().eq_ignore_ascii_case(part))
    };
    let parts = home
        .strip_prefix(root)
        .into_iter()
        .flatten()
        .take_while(|part| !holds_tools(&part.to_string_lossy()));
    is_incidental(root, &root.join(parts.collect::<PathBuf>()))
}

fn is_definition(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "md")
        && !paths::name(path).eq_ignore_ascii_case("readme.md")
}
