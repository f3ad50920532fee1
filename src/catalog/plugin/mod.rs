//! Plugins, as their manifests and the marketplaces above them define them.

mod data_file;
mod definition;
mod folder;
mod manifest;
mod marketplace;

pub use data_file::DataFile;
pub use definition::Definition;
pub use folder::{Plugin, PluginFolder};
pub use manifest::{Manifest, written_paths};
pub use marketplace::{Marketplace, local_source};
