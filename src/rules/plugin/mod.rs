//! The rules for plugins and their parts. An error is what a real host refuses to install or load.

pub mod agent_file;
pub mod hooks;
pub mod manifest;
pub mod marketplace;

mod faults;
mod hook_command;
mod hook_events;
mod openai_yaml;
mod parts;
mod schemas;
mod unlisted;
