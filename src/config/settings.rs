//! The shape of `skillkit.toml`. These doc comments become the JSON Schema's descriptions.

use std::{collections::BTreeMap, path::PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Profile, Severity, check::WrittenCheck};
use crate::{hosts::Host, schema::Constraints};

/// Settings for skillkit. Every key is optional.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    /// Which rules apply. The default depends on where each skill is: usually `standard` in a host's folder or a plugin.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<Profile>,
    /// The hosts that must load the skills. The default depends on the profile and on where each skill is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hosts: Option<Vec<Host>>,
    /// Paths not to search, written as in `.gitignore`.
    pub exclude: Vec<String>,
    /// A file of accepted findings, relative to this file, for `validate`, `pack` and the editor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<PathBuf>,
    /// A skill's folder, relative to this file, which `new` copies. It is not itself checked as a skill.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template: Option<PathBuf>,
    /// Frontmatter keys of the catalog's own: known to unknown-key, and checked by key-value.
    pub keys: BTreeMap<String, Constraints>,
    /// Rules of the catalog's own.
    pub check: Vec<WrittenCheck>,
    /// The values that `category` may have.
    pub categories: Vec<String>,
    /// The values that `tier` may have.
    pub tiers: Vec<Tier>,
    /// The values that `platforms` may have. A skill that leaves one out must say why.
    pub platforms: Vec<String>,
    /// How closely a README or prompt file must repeat the description (V-06).
    pub purpose_sync: Closeness,
    /// How closely the other files must repeat each entry of `limitations` (V-06).
    pub limitations_sync: Closeness,
    /// The most words that a trigger phrase may have (V-04).
    pub max_trigger_words: usize,
    /// The fewest meaningful words that a description needs (weak-trigger).
    pub min_description_words: usize,
    /// How alike two descriptions must be to compete, from 1 to 100 (trigger-overlap).
    pub overlap_percent: usize,
    /// The most tokens, by estimate, that a SKILL.md should have (context-cost). Unset, advice starts at twice the advised 5,000.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_skill_tokens: Option<usize>,
    /// The most lines that a SKILL.md should have (context-cost). Unset, advice starts at twice the advised 500.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_skill_lines: Option<usize>,
    /// For each host, the characters that its list of skills may take, in place of the known budget (context-cost).
    pub listing_budgets: BTreeMap<Host, usize>,
    /// More platform-specific terms for V-07, each with its neutral equivalent.
    pub terms: BTreeMap<String, String>,
    /// A level for each rule, by code or name.
    pub rules: BTreeMap<String, Level>,
    /// Levels and thresholds for some paths only. Later entries win.
    pub overrides: Vec<Override>,
}

impl Default for Settings {
    fn default() -> Self {
        let owned =
            |words: &[&str]| -> Vec<String> { words.iter().map(|&word| word.to_owned()).collect() };
        Self {
            profile: None,
            hosts: None,
            exclude: Vec::new(),
            baseline: None,
            template: None,
            keys: BTreeMap::new(),
            check: Vec::new(),
            categories: owned(&[
                "debugging",
                "planning",
                "testing",
                "scaffolding",
                "review",
                "documentation",
                "repo",
                "context",
                "ci",
                "workspace",
                "system",
            ]),
            tiers: (1..=4)
                .map(Tier::Number)
                .chain([Tier::Name("existing".to_owned())])
                .collect(),
            platforms: owned(&["vscode", "github-copilot", "azure-devops"]),
            purpose_sync: Closeness::Paraphrase,
            limitations_sync: Closeness::Paraphrase,
            max_trigger_words: 8,
            min_description_words: 3,
            overlap_percent: 50,
            max_skill_tokens: None,
            max_skill_lines: None,
            listing_budgets: BTreeMap::new(),
            terms: BTreeMap::new(),
            rules: BTreeMap::new(),
            overrides: Vec::new(),
        }
    }
}

impl Settings {
    pub fn tier_names(&self) -> Vec<String> {
        let name = |tier: &Tier| match tier {
            Tier::Number(number) => number.to_string(),
            Tier::Name(name) => name.clone(),
        };
        self.tiers.iter().map(name).collect()
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a tier is a whole number or a string")]
pub enum Tier {
    Number(u32),
    Name(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Closeness {
    /// Other words for the same thing are in sync.
    Paraphrase,
    /// It must be there word for word: the description's first sentence, or each limitation.
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Off,
    Advice,
    Warning,
    Error,
}

impl Level {
    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::Off => None,
            Self::Advice => Some(Severity::Advice),
            Self::Warning => Some(Severity::Warning),
            Self::Error => Some(Severity::Error),
        }
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Override {
    /// Written as in `.gitignore`.
    pub paths: Vec<String>,
    /// A level for each rule, by code or name.
    #[serde(default)]
    pub rules: BTreeMap<String, Level>,
    /// The most words that a trigger phrase may have (V-04).
    pub max_trigger_words: Option<usize>,
    /// The fewest meaningful words that a description needs (weak-trigger).
    pub min_description_words: Option<usize>,
    /// How alike two descriptions must be to compete (trigger-overlap). The higher of two skills' figures counts.
    pub overlap_percent: Option<usize>,
    /// The most tokens, by estimate, that a SKILL.md should have (context-cost).
    pub max_skill_tokens: Option<usize>,
    /// The most lines that a SKILL.md should have (context-cost).
    pub max_skill_lines: Option<usize>,
}
