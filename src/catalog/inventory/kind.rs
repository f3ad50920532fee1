//! What a file is, by its name and where it lies.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::{
    catalog::{PROMPT_SUFFIX, README_FILE, SKILL_FILE, plugin::PluginFolder},
    hosts::{Host, MANIFEST_FILE, PageKind, PartHome},
    source::paths,
    text::lists,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileKind {
    /// SKILL.md.
    Skill,
    Readme,
    Prompt,
    /// Text that a skill has its model read.
    Reference,
    Script,
    /// Anything else. No rule reads it.
    Asset,
    /// An agent's Markdown file, or a skill's `agents/openai.yaml`.
    Agent,
    Command,
    Instructions,
    Hooks,
    /// A file of MCP servers.
    Servers,
    /// A host's settings for a project, which may hold hooks or servers.
    Settings,
    PluginManifest,
    Marketplace,
    /// By its name and place it may be meant for a host, which does not read it as that.
    Stray,
}

/// Who acts on what a file says.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Audience {
    Model,
    Person,
    Shell,
    Host,
    Nobody,
}

const PROSE: &str = "txt rst";
const DATA: &str = "json yaml yml toml csv tsv xml html";
const SCRIPTS: &str = "sh bash zsh fish ps1 psm1 bat cmd py rb pl php lua r js mjs cjs ts mts go rs java cs kt swift sql";

impl FileKind {
    /// Whether it is text that a host, a model or a person reads.
    pub fn is_text(self) -> bool {
        self.audience() != Audience::Nobody
    }

    /// Whether a model takes its words as instructions.
    pub fn is_read_by_model(self) -> bool {
        self.audience() == Audience::Model
    }

    /// Whether files of this kind are pages for a model or a person, which most often are Markdown.
    pub fn is_markdown(self) -> bool {
        matches!(self.audience(), Audience::Model | Audience::Person)
    }

    /// Whether it is a program, or holds commands that a host runs.
    pub fn runs(self) -> bool {
        self.audience() == Audience::Shell
    }

    /// Rules choose files by the properties above, and a new kind gets them all here.
    fn audience(self) -> Audience {
        match self {
            Self::Skill
            | Self::Prompt
            | Self::Reference
            | Self::Agent
            | Self::Command
            | Self::Instructions => Audience::Model,
            Self::Readme => Audience::Person,
            Self::Script | Self::Hooks => Audience::Shell,
            Self::Servers | Self::Settings | Self::PluginManifest | Self::Marketplace => {
                Audience::Host
            }
            Self::Asset | Self::Stray => Audience::Nobody,
        }
    }

    /// The kind of the file `name`, whose folder is `below` a skill's.
    pub(super) fn in_skill(below: &Path, name: &str) -> Self {
        let extension = extension(name);
        let is_under = |folders: &str| {
            below
                .iter()
                .any(|part| part.to_str().is_some_and(|part| lists(folders, part)))
        };
        let is_at_top = below.as_os_str().is_empty();
        if is_at_top && name.eq_ignore_ascii_case(SKILL_FILE) {
            Self::Skill
        } else if is_at_top && name.eq_ignore_ascii_case(README_FILE) {
            Self::Readme
        } else if name == "openai.yaml" && below == Path::new("agents") {
            Self::Agent
        } else if is_under("assets templates") {
            // These are copied into the user's project, so their links and paths are about that.
            Self::Asset
        } else if lists(SCRIPTS, &extension) || (!name.contains('.') && is_under("scripts bin")) {
            Self::Script
        } else if paths::is_markdown(name)
            || lists(PROSE, &extension)
            || (lists(DATA, &extension) && is_under("references reference scripts"))
            || name.split('.').take(2).eq(["", "env"])
        {
            Self::Reference
        } else {
            Self::Asset
        }
    }

    /// The kind of the file `name`, whose folder is `below` the root of `plugin`, if its layout or a manifest gives one.
    pub(super) fn in_plugin(plugin: &PluginFolder, below: &Path, name: &str) -> Option<Self> {
        let path = || plugin.folder().join(below).join(name);
        if name.ends_with(".json") {
            let is_default = name == "hooks.json"
                && (below.as_os_str().is_empty() || below == Path::new("hooks"));
            if name == MANIFEST_FILE
                && plugin
                    .manifests()
                    .any(|manifest| manifest.file.path == path())
            {
                Some(Self::PluginManifest)
            } else if is_default || plugin.hook_files.contains(&path()) {
                Some(Self::Hooks)
            } else {
                let is_usual = matches!(name, ".mcp.json" | "mcp.json")
                    && (below.as_os_str().is_empty() || below == Path::new(".github"));
                (is_usual || plugin.server_files.contains(&path())).then_some(Self::Servers)
            }
        } else if is_definition(name) {
            let path = path();
            let is_among =
                |listed: &FxHashSet<PathBuf>| path.ancestors().any(|above| listed.contains(above));
            let kinds = [
                (Self::Agent, &plugin.agent_homes),
                (Self::Command, &plugin.command_homes),
            ];
            kinds
                .into_iter()
                .find(|(_, homes)| is_among(homes))
                .map(|(kind, _)| kind)
        } else {
            None
        }
    }

    /// The kind of the file `name`, whose folder is `below` a project's root, if a host reads it there.
    pub(super) fn in_project(below: &Path, name: &str) -> Option<Self> {
        if is_definition(name) && name.to_ascii_lowercase().ends_with(PROMPT_SUFFIX) {
            return Some(Self::Prompt);
        }
        if !is_definition(name)
            && ![".json", ".jsonc", ".toml"]
                .iter()
                .any(|ending| name.ends_with(ending))
        {
            return None;
        }
        let holds = |home: PartHome| home.pattern_for(below, name).is_some();
        let settings_or =
            |is_settings: bool, kind: Self| if is_settings { Self::Settings } else { kind };
        for host in Host::ALL {
            let parts = &host.facts().parts;
            if let Some(form) = parts.pages.iter().find(|form| holds(form.home)) {
                return Some(Self::of_page(form.kind));
            } else if let Some(form) = parts.hooks.iter().find(|form| holds(form.home)) {
                return Some(settings_or(form.is_settings, Self::Hooks));
            } else if let Some(form) = parts.servers.iter().find(|form| holds(form.home)) {
                return Some(settings_or(form.is_settings, Self::Servers));
            }
        }
        None
    }

    /// Whether the file `name`, which is of no other kind, looks like a host's. Its folder is `below` the project's root.
    pub(super) fn is_stray(below: &Path, name: &str) -> bool {
        let is_near_miss = if name.eq_ignore_ascii_case(README_FILE) {
            below.ends_with("agents") || below.ends_with("commands")
        } else {
            // A SKILL.md that is no skill of the catalog is an installed copy, for which its source is checked.
            name != SKILL_FILE
                && (is_definition(name) || Self::is_skill_saved_as_text(name))
                && below.iter().rev().take(2).any(|folder| folder == "skills")
        };
        is_near_miss || Host::wrong_place_of(below, name).is_some()
    }

    /// Whether `name` is what an editor that adds its own ending makes of SKILL.md.
    pub fn is_skill_saved_as_text(name: &str) -> bool {
        ["SKILL.md.txt", "SKILL.txt"]
            .iter()
            .any(|saved| name.eq_ignore_ascii_case(saved))
    }

    pub fn of_page(kind: PageKind) -> Self {
        match kind {
            PageKind::Agent => Self::Agent,
            PageKind::Command => Self::Command,
            PageKind::Instructions => Self::Instructions,
        }
    }
}

/// Whether a file of this name can define an agent, a command or instructions.
fn is_definition(name: &str) -> bool {
    extension(name) == "md" && !name.eq_ignore_ascii_case(README_FILE)
}

fn extension(name: &str) -> String {
    name.rsplit_once('.')
        .map_or("", |(_, extension)| extension)
        .to_ascii_lowercase()
}
