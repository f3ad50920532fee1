//! The rules for plugins, and for what hosts load beside skills. An error is what a real host refuses to install or load.

pub mod agent_file;
pub mod hooks;
pub mod launch;
mod launched_script;
pub mod manifest;
pub mod marketplace;
pub mod mcp;
pub mod misnamed_parts;

mod hook_code;
mod hook_events;
mod host_file;
mod install_command;
mod left_out;
mod openai_yaml;
mod opencode_references;
mod part_paths;
mod server_variables;
mod unchanged_version;
