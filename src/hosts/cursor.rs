//! Cursor cannot be asked without an account, so its loader follows what its makers publish.
//! Where that is silent, as it is on broken YAML, it is taken to read what was meant.

use super::{
    Consequence::Unknown,
    DataSyntax,
    FilePattern::Named,
    HookForm, Host, HostFacts, ListingEntry, ListingFacts, LoadedSkill, ManifestForm,
    MarketplaceForm, Omission, PartFacts, PartHome, PluginFacts, PluginFormat, SearchFacts,
    ServerForm, WithoutKey, copilot,
    keys::TEXT_OR_LIST,
    loader::{
        Fault, LoadResult, Loaded, SkillFile, Storage, between_lines, dialect::Dialect, meant,
    },
    manifest,
};
use crate::{
    schema::{Schema::*, optional},
    syntax::is_fence,
};

pub const FACTS: HostFacts = HostFacts {
    title: "Cursor",
    tested_version: None,
    folders: &[
        ".agents/skills",
        ".cursor/skills",
        ".claude/skills",
        ".codex/skills",
    ],
    signs: &[".cursor", ".cursor-plugin"],
    keys: &[
        optional("disable-model-invocation", Bool),
        optional("paths", TEXT_OR_LIST),
        optional("globs", TEXT_OR_LIST),
    ],
    reads_prompt_files: false,
    search: SearchFacts::EVERYWHERE,
    load,
    plugin: Some(PluginFacts {
        manifest_folders: &[".cursor-plugin"],
        marketplace_folders: &[".cursor-plugin"],
        manifests: &[PluginFormat::Of(Host::Cursor)],
        skill_depth: None,
        needs_dot_slash: false,
        is_below_plugin_root: |_| true,
        always_reads_default_files: false,
        manifest: MANIFEST,
        marketplace: MARKETPLACE,
    }),
    parts: PARTS,
    substitution: None,
    listing: ListingFacts {
        entry: listing_entry,
        ..ListingFacts::UNLIMITED
    },
    built_in_commands: "",
    built_in_skills: "",
};

fn load(file: &SkillFile<'_>, folder: &str) -> LoadResult {
    has_frontmatter(file)?;
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    let misnamed = match name(file) {
        None => Some(Fault::unusable("name", None, "a string")),
        Some(name) if !name.is_ascii() => Fault::unless_ascii(&name),
        Some(name) if !name.bytes().all(is_allowed) => Some(Fault::name_form(
            "the name is not all lowercase letters, digits and hyphens",
        )),
        Some(name) if name != folder => {
            Some(Fault::name_form("the name differs from its folder's"))
        }
        Some(_) => None,
    };
    match description(file) {
        Loaded::Without(fault) => Err(misnamed.into_iter().chain([fault]).collect()),
        listed => listed.unless([misnamed]),
    }
}

fn has_frontmatter(file: &SkillFile<'_>) -> Result<(), Fault> {
    let text = file.decoded(&[Storage::MarkedUtf8, Storage::Legacy])?;
    let is_fence = |line: &str| is_fence(line.trim_end());
    if file.frontmatter.is_some() {
        Ok(())
    } else {
        between_lines(text, is_fence, is_fence).map(|_| ())
    }
}

fn description(file: &SkillFile<'_>) -> Loaded {
    if let Some(known) = file.frontmatter {
        return Loaded::of(known.get("description").map(|pair| &pair.value));
    }
    if let Some(alone) = meant::typed_entry(&file.text, "description")
        .and_then(|entry| Dialect::JsYaml.parse(entry).ok())
    {
        return Loaded::of(alone.get("description"));
    }
    match meant::stated_text(file, "description")
        .flatten()
        .filter(|text| !text.trim().is_empty())
    {
        Some(text) => Loaded::With {
            description: text.into(),
            suspect: None,
        },
        None => Loaded::of(None),
    }
}

fn name(file: &SkillFile<'_>) -> Option<String> {
    let name = match file.frontmatter {
        Some(known) => known.get("name")?.value.text()?.trim().to_owned(),
        None => meant::as_typed(meant::typed_entry(&file.text, "name")?.split_once(':')?.1),
    };
    (!name.is_empty()).then_some(name)
}

/// Its markup is not published, so the specification's stands in.
fn listing_entry(skill: &LoadedSkill<'_>) -> ListingEntry {
    if skill.is_manual_only() {
        return ListingEntry::absent(&skill.declared_name(), Omission::Hidden);
    }
    ListingEntry::with_location(skill)
}

const PARTS: PartFacts = PartFacts {
    pages: &[],
    hooks: &[HookForm {
        home: PartHome::Plugin(&["hooks/hooks.json"]),
        syntax: DataSyntax::Json,
        is_settings: false,
        needs_hooks_key: false,
        unreadable: Unknown,
        top: |_| Vec::new(),
        no_events: Unknown,
        broken_guard: Unknown,
        grammar: None,
    }],
    servers: &[
        PROJECT_SERVERS,
        ServerForm {
            home: PartHome::Plugin(&["mcp.json"]),
            without_key: WithoutKey::TakesWholeFile,
            ..PROJECT_SERVERS
        },
    ],
    wrong_places: &[],
};

const PROJECT_SERVERS: ServerForm = ServerForm {
    home: PartHome::Project(&[Named(".cursor", "mcp.json")]),
    syntax: DataSyntax::Jsonc,
    is_settings: false,
    key: "mcpServers",
    without_key: WithoutKey::HasNoServers,
    unreadable: Unknown,
    refusal: Unknown,
    server: super::parts::server_without_address,
    foreign_keys: &[],
    other_settings: &[],
};

const MANIFEST: ManifestForm = ManifestForm {
    unreadable: Unknown,
    ..copilot::MANIFEST
};

const MARKETPLACE: MarketplaceForm = MarketplaceForm {
    refusal: Unknown,
    name: manifest::lowercase_name,
    entry_refusal: Unknown,
    entry_name: manifest::lowercase_name,
    repeated_name: Unknown,
    missing_source: Unknown,
    ..copilot::MARKETPLACE
};
