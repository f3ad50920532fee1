//! One file per rule, with its manual page. Rules read the model and do no I/O.

mod choice;
mod finding;
mod host_effects;
mod repair;
#[macro_use]
mod rule;
mod task;

pub mod advice;
mod broken_link;
mod broken_markdown;
mod category;
mod category_folder;
mod duplicate_name;
mod hidden_text;
mod host_load;
mod in_sync;
mod install_path;
mod key_value;
mod limitations_section;
mod link_leaves_skill;
mod local_path;
mod metadata;
mod misplaced;
mod missing_file;
mod neutral_terms;
mod platform_limitations;
mod platform_support;
mod plugin;
mod prompt_file;
mod prompt_format;
mod readme;
mod script;
mod secret;
mod stale_copy;
mod stale_index;
mod substitution;
mod tier;
mod trigger_phrases;
mod unknown_key;
mod unknown_name;
mod unknown_skill;
mod unlisted;
mod unreadable_file;
mod unused_suppression;
mod yaml_surprise;

pub use finding::{Change, Finding, Fix, Reveals};
pub use host_effects::drop_explained;
pub use in_sync::one_sided_findings;
pub use repair::values::starts_programs;
pub use rule::{FixStage, Profiles, Revisions, Rule};
pub use stale_copy::CopyFault;
pub use task::TaskKind;
pub use unknown_key::{known_keys, own_keys};

use crate::text::nearest;

// Every rule, in the order of the manual.
registry! {
    Metadata: metadata::RULE,
    Readme: readme::RULE,
    PromptFile: prompt_file::RULE,
    TriggerPhrases: trigger_phrases::RULE,
    PlatformLimitations: platform_limitations::RULE,
    InSync: in_sync::RULE,
    NeutralTerms: neutral_terms::RULE,
    PlatformSupport: platform_support::RULE,
    Category: category::RULE,
    Tier: tier::RULE,
    BrokenLink: broken_link::RULE,
    DuplicateName: duplicate_name::RULE,
    StaleCopy: stale_copy::RULE,
    UnreadableFile: unreadable_file::RULE,
    LinkLeavesSkill: link_leaves_skill::RULE,
    YamlSurprise: yaml_surprise::RULE,
    UnknownKey: unknown_key::RULE,
    HostLoad: host_load::RULE,
    PluginManifest: plugin::manifest::RULE,
    Marketplace: plugin::marketplace::RULE,
    Hooks: plugin::hooks::RULE,
    AgentFile: plugin::agent_file::RULE,
    Mcp: plugin::mcp::RULE,
    Misplaced: misplaced::RULE,
    Unlisted: unlisted::RULE,
    Secret: secret::RULE,
    HiddenText: hidden_text::RULE,
    MissingFile: missing_file::RULE,
    BrokenMarkdown: broken_markdown::RULE,
    Script: script::RULE,
    LocalPath: local_path::RULE,
    InstallPath: install_path::RULE,
    UnknownSkill: unknown_skill::RULE,
    UnknownName: unknown_name::RULE,
    Substitution: substitution::RULE,
    KeyValue: key_value::RULE,
    LimitationsSection: limitations_section::RULE,
    PromptFormat: prompt_format::RULE,
    CategoryFolder: category_folder::RULE,
    StaleIndex: stale_index::RULE,
    UnusedSuppression: unused_suppression::RULE,
    WeakTrigger: advice::weak_trigger::RULE,
    TriggerOverlap: advice::trigger_overlap::RULE,
    VersionMismatch: advice::version_mismatch::RULE,
    StaleReadme: advice::stale_readme::RULE,
    OutdatedPattern: advice::outdated_pattern::RULE,
    Draft: advice::draft::RULE,
    MissingExamples: advice::missing_examples::RULE,
    RiskyInstruction: advice::risky_instruction::RULE,
    ContextCost: advice::context_cost::RULE,
    DeadWeight: advice::dead_weight::RULE,
}

/// The rule with this code or name; or else a message that suggests one.
pub fn find(name: &str) -> Result<&'static Rule, String> {
    RULES
        .iter()
        .copied()
        .find(|rule| rule.answers_to(name))
        .ok_or_else(
            || match nearest(name, RULES.iter().flat_map(|rule| [rule.id(), rule.name])) {
                Some(meant) => format!("there is no rule `{name}`; did you mean `{meant}`?"),
                None => format!("there is no rule `{name}`; `skillkit rules` lists them"),
            },
        )
}
