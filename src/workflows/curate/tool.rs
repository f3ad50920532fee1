//! A skill, an agent, a command or a plugin.

use std::path::PathBuf;

use serde::Serialize;

const MAX_NAME_BYTES: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ToolKind {
    Skill,
    Agent,
    Command,
    Plugin,
}

impl ToolKind {
    pub const ALL: [Self; 4] = [Self::Skill, Self::Agent, Self::Command, Self::Plugin];

    pub fn name(self) -> &'static str {
        ["skill", "agent", "command", "plugin"][self as usize]
    }

    pub fn heading(self) -> &'static str {
        ["Skills", "Agents", "Commands", "Plugins"][self as usize]
    }
}

#[derive(Debug)]
pub struct Tool {
    pub id: String,
    pub kind: ToolKind,
    /// Another name that it answers to: an agent's `name`, a skill's folder.
    pub alias: String,
    pub purpose: String,
    /// The file that defines it; for a plugin with no manifest, its folder.
    pub path: PathBuf,
    /// Why no host can use it, if that is known.
    pub fault: Option<String>,
    /// Whether it lies where a host looks for it.
    pub is_in_reach: bool,
}

impl Tool {
    /// Whether `name`, with or without a plugin's `prefix:`, means this tool.
    pub fn answers_to(&self, name: &str) -> bool {
        let short = name.rsplit(':').next().unwrap_or(name);
        [name, short]
            .iter()
            .any(|name| self.id.eq_ignore_ascii_case(name) || self.alias.eq_ignore_ascii_case(name))
    }
}

/// Whether `text` could be a tool's name, as opposed to a path, a command line or a placeholder.
pub fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric)
        && text.len() <= MAX_NAME_BYTES
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || "-_:".contains(c))
}
