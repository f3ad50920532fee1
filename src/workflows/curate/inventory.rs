//! The tools that are on disk, picked from the one inventory of files.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde_json::Value;

use super::tool::{Tool, ToolKind};
use crate::{
    catalog::{CatalogFile, FileKind, Inventory, PROMPT_SUFFIX, SKILL_FILE, Scope, SkillId},
    hosts::Host,
    source::{Files, PathKind as DiskKind, Tree, Walker, paths},
    syntax::{Document, FrontmatterError, markdown::BlockKind},
    workflows::stack::{Reader, is_incidental},
};

/// Where Copilot CLI has a user's own skills. The hosts' other folders are the same at home as in a project.
const COPILOT_AT_HOME: &str = ".copilot/skills";
const INSTALLED_PLUGINS: &str = ".claude/plugins/installed_plugins.json";

/// Every tool of the project and then of `home`. Of two with one kind and id, the first is kept.
pub fn read(reader: &mut Reader<'_>, home: Option<&Path>) -> Vec<Tool> {
    let root = reader.root;
    let mut collector = ToolCollector {
        reader,
        tools: Vec::new(),
    };
    collector.project(root);
    if let Some(home) = home {
        collector.home(home);
    }
    let mut tools = collector.tools;
    tools.sort_by(|a, b| (a.kind, &a.id).cmp(&(b.kind, &b.id)));
    tools.dedup_by(|a, b| a.kind == b.kind && a.id == b.id);
    tools
}

struct ToolCollector<'a, 'r> {
    reader: &'a mut Reader<'r>,
    tools: Vec<Tool>,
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
        let record = self
            .reader
            .json(&home.join(INSTALLED_PLUGINS))
            .unwrap_or_default();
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
        let mut found: Vec<CatalogFile> = Vec::new();
        for folder in inventory
            .tree
            .folders
            .iter()
            .filter(|folder| !inventory.is_in_package(&folder.path))
        {
            let names = self.reader.names(&folder.path).into_iter();
            found.extend(names.filter_map(|name| inventory.file(&folder.path.join(name))));
        }
        found.retain(|file| !is_sample(root, file) && !is_inside_skill(root, &inventory, file));
        // Skills come first, so that their prompt files are known.
        found.sort_by_key(|file| file.kind);
        for CatalogFile { path, kind, .. } in found {
            let is_part = |folder: &str| {
                is_plugin && path.starts_with(root.join(folder)) && is_definition(&path)
            };
            match kind {
                FileKind::Skill => self.add_skill(&path),
                FileKind::Agent if is_definition(&path) => self.add_page(&path, ToolKind::Agent),
                FileKind::Command | FileKind::Prompt => self.add_page(&path, ToolKind::Command),
                FileKind::PluginManifest => _ = self.plugins_in(&path),
                FileKind::Marketplace => self.offered_in(&path, &inventory),
                FileKind::Asset if is_part("agents") => self.add_page(&path, ToolKind::Agent),
                FileKind::Asset if is_part("commands") => self.add_page(&path, ToolKind::Command),
                _ => {}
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
        plugins.retain(|plugin| {
            plugin["name"]
                .as_str()
                .is_some_and(|name| !name.trim().is_empty())
        });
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
        self.tools.push(Tool {
            id: name.trim().to_owned(),
            kind: ToolKind::Plugin,
            alias: String::new(),
            purpose: purpose.to_owned(),
            path: path.to_owned(),
            prose: String::new(),
        });
    }

    fn add_skill(&mut self, path: &Path) {
        let Some(document) = sound_document(self.reader, path) else {
            return;
        };
        let folder = paths::name(paths::parent(path));
        let name = document
            .string("name")
            .map(|(name, _)| name.trim())
            .filter(|name| !name.is_empty());
        self.tools.push(tool(
            ToolKind::Skill,
            name.unwrap_or(&folder),
            &folder,
            &document,
        ));
    }

    /// An agent or a command.
    fn add_page(&mut self, path: &Path, kind: ToolKind) {
        let name = paths::name(path);
        let suffixes = [".agent.md", ".chatmode.md", PROMPT_SUFFIX, ".md"];
        let stem = suffixes
            .iter()
            .find_map(|suffix| name.strip_suffix(suffix))
            .unwrap_or(&name);
        // A skill's prompt file is only a way to start that skill.
        if name.ends_with(PROMPT_SUFFIX)
            && self
                .tools
                .iter()
                .any(|tool| tool.kind == ToolKind::Skill && tool.id == stem)
        {
            return;
        }
        let Some(document) = sound_document(self.reader, path) else {
            return;
        };
        // `commands/db/seed.md` is `/db:seed`.
        let folder = paths::parent(path);
        let top = folder
            .ancestors()
            .find(|above| kind == ToolKind::Command && above.ends_with("commands"));
        let top =
            top.filter(|top| !name.ends_with(PROMPT_SUFFIX) && !self.reader.root.starts_with(top));
        let namespace = top
            .and_then(|top| folder.strip_prefix(top).ok())
            .into_iter()
            .flatten();
        let id = namespace
            .map(|part| part.to_string_lossy())
            .chain([stem.into()])
            .collect::<Vec<_>>()
            .join(":");
        self.tools.push(tool(
            kind,
            &id,
            document.string("name").map_or(stem, |(name, _)| name),
            &document,
        ));
    }
}

/// The hosts' folders for skills under `top`, and those beside them for their other tools.
fn host_folders(top: &Path) -> Vec<PathBuf> {
    let skills = Host::value_variants()
        .iter()
        .flat_map(|host| host.facts().folders)
        .chain([&COPILOT_AT_HOME]);
    let with_neighbours = skills.map(|folder| top.join(folder)).flat_map(|skills| {
        ["agents", "commands", "prompts"]
            .map(|name| skills.with_file_name(name))
            .into_iter()
            .chain([skills])
    });
    let mut folders: Vec<PathBuf> = with_neighbours.collect();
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
    let mut passed_over = Vec::new();
    for folder in reached
        .folders
        .iter()
        .filter(|folder| folder.listing.get(SKILL_FILE).is_none())
    {
        for child in folder
            .listing
            .entries()
            .iter()
            .filter(|child| child.kind == DiskKind::Folder)
        {
            let path = folder.path.join(&child.name);
            // A link to anything but a skill may lead back up.
            let is_safe = child.name != ".git"
                && (!child.is_symlink || files.entry(&path.join(SKILL_FILE)).is_some());
            passed_over.extend((is_safe && reached.position(&path).is_none()).then_some(path));
        }
    }
    // Inner ones first, since the walk passes over a start that lies in an earlier one.
    let starts: Vec<&Path> = passed_over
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

/// A SKILL.md inside a skill is that one's own material, unless the outer one is a whole project or plugin.
fn is_inside_skill(root: &Path, inventory: &Inventory, file: &CatalogFile) -> bool {
    let outer = inventory
        .placement(paths::parent(paths::parent(&file.path)))
        .filter(|_| file.kind == FileKind::Skill);
    outer.is_some_and(|outer| {
        let is_top = |folder: &Path| {
            root.starts_with(folder)
                || outer
                    .plugin
                    .as_ref()
                    .is_some_and(|plugin| plugin.folder() == folder)
        };
        outer
            .skill
            .as_ref()
            .is_some_and(|skill| !is_top(skill.folder()))
    })
}

fn is_definition(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "md")
        && !paths::name(path).eq_ignore_ascii_case("readme.md")
}

fn tool(kind: ToolKind, id: &str, alias: &str, document: &Document) -> Tool {
    let markdown = document.markdown();
    let prose = markdown
        .blocks
        .iter()
        .filter(|block| block.is_prose() && block.heading_level().is_none());
    Tool {
        id: id.to_owned(),
        kind,
        alias: alias.to_owned(),
        purpose: purpose(document),
        path: document.path().to_owned(),
        prose: prose
            .map(|block| markdown.file.slice(block.span))
            .collect::<Vec<_>>()
            .join("\n"),
    }
}

/// A Markdown file whose frontmatter, if it has any, can be read.
pub fn sound_document(reader: &mut Reader<'_>, path: &Path) -> Option<Document> {
    let document = reader.document(path)?;
    match &document.frontmatter {
        Err(FrontmatterError::Unclosed) => {
            reader.fail(path, "has frontmatter with no closing `---`")
        }
        Err(FrontmatterError::Invalid(error)) => {
            let line = document.file.line_of(error.span.start);
            reader.fail(
                path,
                format!("has invalid frontmatter at line {line}: {}", error.message),
            )
        }
        _ if document.file.text.trim().is_empty() => reader.fail(path, "is empty"),
        _ => Some(document),
    }
}

/// The description, or else the first paragraph, as hosts do.
fn purpose(document: &Document) -> String {
    document
        .string("description")
        .map(|(text, _)| text.to_owned())
        .unwrap_or_else(|| {
            let markdown = document.markdown();
            let first = markdown
                .blocks
                .iter()
                .find(|block| block.kind == BlockKind::Paragraph)
                .or(markdown.blocks.first());
            first.map(|block| markdown.text(block)).unwrap_or_default()
        })
}
