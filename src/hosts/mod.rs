//! The hosts: the programs that load skills. Each has one module, whose `FACTS` hold all that skillkit knows of it.

mod facts;
mod keys;
mod listing;
mod loader;
mod manifest;
mod parts;
mod permission;
mod plugin;
mod substitution;

use std::path::Path;

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use claude::{inline_parts, is_reserved_marketplace, is_reserved_plugin};
pub use facts::{HostFacts, SearchFacts};
pub use keys::{MAX_COMPATIBILITY, MAX_DESCRIPTION, SPECIFICATION_KEYS, listed_names, would_act};
pub use listing::{HostListing, Listed, ListingEntry, ListingFacts, LoadedSkill, Omission};
pub use loader::{
    Fate, Fault, LoadVerdict, Location, SkillFile, Subject,
    meant::{is_cut_short, stated_text},
    verdict,
};
pub use manifest::{ManifestForm, MarketplaceForm, NameTest, REMOTE_SOURCES};
pub use parts::{
    Consequence, DataSyntax, FilePattern, ForeignKey, HookForm, HookGrammar, PageForm, PageKind,
    PartFacts, PartHome, SUBPROJECT_FILES, ServerForm, WithoutKey, WrongPlace, handlers_of,
};
pub use permission::{FILLED_IN, LoadingPlace, LoadingSkill, PermissionFacts};
pub use plugin::{
    MANIFEST_FILE, MANIFEST_HOMES, MARKETPLACE_FILE, MARKETPLACE_HOMES, PluginFacts, PluginFormat,
};
pub use substitution::{InjectedCommand, SubstitutionFacts};
pub use vscode::{BUILT_IN_AGENTS, PROMPT_KEYS};

/// Makes a module and a variant of [`Host`] from each line: the file, the variant, and the title that `--help` shows.
macro_rules! registry {
    ($($file:ident: $variant:ident $title:literal,)*) => {
        $(mod $file;)*

        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema, ValueEnum)]
        #[serde(rename_all = "kebab-case")]
        pub enum Host {
            $(#[doc = $title] $variant,)*
        }

        impl Host {
            pub const ALL: [Self; [$(Self::$variant),*].len()] = [$(Self::$variant),*];

            pub fn facts(self) -> &'static HostFacts {
                match self {
                    $(Self::$variant => &$file::FACTS,)*
                }
            }
        }
    };
}

registry! {
    vscode: Vscode "VS Code",
    copilot: Copilot "GitHub Copilot CLI",
    claude: Claude "Claude Code",
    codex: Codex "Codex",
    gemini: Gemini "Gemini CLI",
    opencode: Opencode "OpenCode",
    cursor: Cursor "Cursor",
}

impl Host {
    /// The `standard` profile's hosts. The others are chosen only by flag or setting.
    pub const STANDARD: [Self; 4] = [Self::Vscode, Self::Copilot, Self::Claude, Self::Codex];

    /// Where any host looks for skills in a project, such as `.claude/skills`.
    pub fn skills_folders() -> impl Iterator<Item = &'static str> {
        Self::ALL
            .iter()
            .flat_map(|host| host.facts().folders)
            .copied()
    }

    /// The host that a project's file `name` in `folder` may be meant for, though it does not look there.
    pub fn wrong_place_of(folder: &Path, name: &str) -> Option<(Self, &'static WrongPlace)> {
        Self::ALL.into_iter().find_map(|host| {
            let mut places = host.facts().parts.wrong_places.iter();
            Some((
                host,
                places.find(|place| place.pattern.matches(folder, name))?,
            ))
        })
    }

    /// What flags and settings call it.
    pub fn name(self) -> String {
        self.to_possible_value()
            .map(|value| value.get_name().to_owned())
            .unwrap_or_default()
    }
}

#[cfg(test)]
mod tests;
