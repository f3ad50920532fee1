//! Plugins, as their manifests and the marketplaces above them define them.

mod definition;
mod folder;
mod manifest;
mod marketplace;

pub use definition::Definition;
pub use folder::{Plugin, PluginFolder};
pub use manifest::{JsonFile, Manifest, written_paths};
pub use marketplace::{Marketplace, local_source};
