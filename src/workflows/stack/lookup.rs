//! Finding a technology in the table.

use super::{
    known::{BUILT_ON, TECHNOLOGIES},
    mentions::technologies_in,
    technology::{Category, Runtime, Store, Technology, matches_any},
};
use crate::text::plain_words;

impl Technology {
    pub fn named(name: &str) -> Option<&'static Self> {
        TECHNOLOGIES.iter().find(|known| known.name == name)
    }

    /// What `package` is part of. Where `runtime` is unknown, only what every language can use.
    pub fn of_package(
        package: &str,
        runtime: Option<Runtime>,
    ) -> impl Iterator<Item = &'static Self> {
        let is_namesake = is_namesake(package);
        TECHNOLOGIES
            .iter()
            .filter(move |_| !is_namesake)
            .filter(move |known| known.runtime.is_none() || known.runtime == runtime)
            .filter(move |known| matches_any(known.packages, package))
    }

    /// The stores that `package` is named after, for a client that the table does not list: `flysystem-aws-s3-v3`.
    /// The table has the clients of the languages that are parsed, but for the countless adapters of file stores.
    pub fn stores_in_name(package: &str, is_parsed: bool) -> impl Iterator<Item = &'static Self> {
        let named = technologies_in(&plain_words(package)).into_iter();
        named
            .map(|mention| mention.technology)
            .filter(move |known| {
                let is_file_store = known.category == Category::Resembles(Store::Blob);
                (is_file_store || (!is_parsed && known.store().is_some())) && !is_namesake(package)
            })
    }

    /// Whether a project that has this technology has `base` too.
    pub fn is_built_on(&self, base: &Self) -> bool {
        match base.name {
            "Azure" => self.name.contains("Azure") || self.name == "CosmosDB",
            "JavaScript" => self.runtime == base.runtime,
            _ if base.category == Category::Language => {
                self.runtime.and_then(Self::language_of) == Some(base)
            }
            _ => BUILT_ON.contains(&(self.name, base.name)),
        }
    }

    /// The usual language of a runtime.
    pub fn language_of(runtime: Runtime) -> Option<&'static Self> {
        TECHNOLOGIES
            .iter()
            .find(|known| known.category == Category::Language && known.runtime == Some(runtime))
    }

    /// Its place in the table, where a framework comes before those that it is built on.
    pub fn precedence(&self) -> usize {
        TECHNOLOGIES
            .iter()
            .position(|known| known.name == self.name)
            .unwrap_or(usize::MAX)
    }

    /// Whether the version of `package` is this technology's own, which a driver's or a plugin's is not.
    pub fn is_versioned_by(&self, package: &str) -> bool {
        self.runtime.is_some() && self.packages.split(' ').next() == Some(package)
    }
}

/// Whether `package` is named after what it describes or observes, and comes without it.
fn is_namesake(package: &str) -> bool {
    matches_any(
        "types-* @types/* *instrumentation* *healthchecks* *testcontainers*",
        package,
    )
}
