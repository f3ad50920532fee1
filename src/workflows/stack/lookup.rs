//! Finding a technology in the table.

use super::{
    known::TECHNOLOGIES,
    technology::{Category, Runtime, Technology, matches_any},
};

impl Technology {
    pub fn named(name: &str) -> Option<&'static Self> {
        TECHNOLOGIES.iter().find(|known| known.name == name)
    }

    /// What `package` is part of. Where `runtime` is unknown, only what every language can use.
    pub fn of_package(
        package: &str,
        runtime: Option<Runtime>,
    ) -> impl Iterator<Item = &'static Self> {
        // These are named after what they describe or observe, and come without it.
        let is_namesake = matches_any(
            "types-* @types/* *instrumentation* *healthchecks* *testcontainers*",
            package,
        );
        TECHNOLOGIES
            .iter()
            .filter(move |_| !is_namesake)
            .filter(move |known| known.runtime.is_none() || known.runtime == runtime)
            .filter(move |known| matches_any(known.packages, package))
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
