//! VS Code's chats run on the Copilot harness, which is Copilot CLI's runtime. It finds, loads and lists skills as
//! that does. What differs is the editor's own: its commands, the keys that it knows, and its prompt files.

use super::{HostFacts, PluginFacts, copilot};
use crate::schema::{Schema::*, optional};

pub const FACTS: HostFacts = HostFacts {
    title: "VS Code",
    signs: &[
        ".vscode",
        ".github/skills",
        ".github/prompts",
        ".github/copilot-instructions.md",
        ".agents/skills",
    ],
    keys: &[
        optional("argument-hint", Scalar),
        optional("user-invocable", Bool),
        optional("disable-model-invocation", Bool),
        optional("context", OneOf("fork inline")),
    ],
    reads_prompt_files: true,
    // It reads Copilot CLI's plugins, and has no form of its own.
    plugin: Some(PluginFacts {
        manifest_folders: &[],
        marketplace_folders: &[],
        ..copilot::FACTS.plugin.unwrap()
    }),
    built_in_commands: "agents autoApprove clear compact create-agent create-hook create-instruction create-prompt \
        create-skill debug disableAutoApprove disableYolo doc explain fix fork hooks init instructions new newNotebook \
        plan prompts search setupTests skills startDebugging tests troubleshoot yolo",
    ..copilot::FACTS
};
