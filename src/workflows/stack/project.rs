//! What one manifest, or one folder's manifests of one language, says.

use std::{path::PathBuf, sync::LazyLock};

use regex::Regex;

use super::technology::{Category, Runtime, Technology};

#[derive(Debug, Default)]
pub struct Project {
    pub folder: PathBuf,
    /// Relative to the workspace.
    pub manifest: String,
    pub name: Option<String>,
    pub description: Option<String>,
    pub runtime: Option<Runtime>,
    /// `None` where the files leave it open.
    pub language: Option<&'static Technology>,
    pub dependencies: Vec<Dependency>,
    pub shape: ProjectKind,
    /// The commands of its `start`, `serve` and `dev` scripts. `None` where it has no scripts at all to tell by.
    pub start_commands: Option<Vec<String>>,
    /// Whether it has an HTML page to start from.
    pub has_page: bool,
    /// Whether its full-stack framework is set to build plain files.
    pub is_exported: bool,
    /// Whether a `host.json` makes it an Azure Functions app.
    pub has_functions_host: bool,
    /// What `dependencies` and imports show, each once, in the table's order.
    pub uses: Vec<Usage>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ProjectKind {
    #[default]
    Unknown,
    /// It has a way to be started.
    Program,
    Library,
    /// It holds other projects together: a workspace root, an Aspire host.
    Container,
    Tests,
}

#[derive(Clone, Debug)]
pub struct Dependency {
    /// In lowercase.
    pub name: String,
    pub scope: Need,
    /// The file that names it, relative to the workspace.
    pub file: String,
    /// Its major version, where the manifest allows only one.
    pub major: Option<u32>,
}

/// How firmly a project needs a package, the firmest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Runtime,
    Optional,
    Development,
}

/// A technology and the evidence for it.
#[derive(Clone, Debug)]
pub struct Usage {
    pub technology: &'static Technology,
    pub scope: Need,
    /// The package, image or words that show it; empty where the file's name does.
    pub sign: String,
    pub file: String,
}

impl Usage {
    pub fn new(technology: &'static Technology, scope: Need, sign: &str, file: &str) -> Self {
        Self {
            technology,
            scope,
            sign: sign.to_owned(),
            file: file.to_owned(),
        }
    }

    /// As in "`pg` in api/package.json".
    pub fn evidence(&self) -> String {
        if self.sign.is_empty() {
            self.file.clone()
        } else {
            format!("`{}` in {}", self.sign, self.file)
        }
    }
}

impl Project {
    pub fn new(folder: PathBuf, manifest: String, runtime: Runtime) -> Self {
        Self {
            folder,
            manifest,
            runtime: Some(runtime),
            language: Technology::language_of(runtime),
            ..Self::default()
        }
    }

    pub fn depend(&mut self, name: &str, scope: Need, file: &str) {
        self.depend_at(name, "", scope, file);
    }

    /// `range` is as npm, pip or Poetry write it.
    pub fn depend_at(&mut self, name: &str, range: &str, scope: Need, file: &str) {
        let major = pinned_major(range);
        self.dependencies.push(Dependency {
            name: name.to_lowercase(),
            scope,
            file: file.to_owned(),
            major,
        });
    }

    /// Whether its manifests and imports are parsed, and not just searched for names.
    pub fn is_parsed(&self) -> bool {
        self.is_node() || self.is_dotnet() || self.runtime == Some(Runtime::Python)
    }

    pub fn is_node(&self) -> bool {
        self.runtime == Some(Runtime::Node)
    }

    pub fn is_dotnet(&self) -> bool {
        self.runtime == Some(Runtime::Dotnet)
    }

    pub fn depends_on(&self, name: &str) -> bool {
        self.dependencies
            .iter()
            .any(|dependency| dependency.name == name)
    }

    /// Fills in `uses`, once every dependency is known.
    pub(super) fn recognise(&mut self) {
        let is_parsed = self.is_parsed();
        for package in &self.dependencies {
            let usage = |known, scope| Usage::new(known, scope, &package.name, &package.file);
            let listed = Technology::of_package(&package.name, self.runtime);
            self.uses
                .extend(listed.map(|known| usage(known, package.scope)));
            // A name only makes a store likely.
            let named = Technology::stores_in_name(&package.name, is_parsed);
            self.uses
                .extend(named.map(|known| usage(known, package.scope.max(Need::Optional))));
        }
        self.sort_uses();
    }

    /// Puts `uses` in the table's order, and keeps the firmest evidence for each technology.
    pub(super) fn sort_uses(&mut self) {
        self.uses
            .sort_by_cached_key(|found| (found.technology.precedence(), found.scope));
        self.uses.dedup_by_key(|found| found.technology.name);
    }

    pub fn find(&self, name: &str) -> Option<&Usage> {
        self.uses.iter().find(|found| found.technology.name == name)
    }

    /// The foremost technology of `category` that is needed at `scope` or more firmly.
    pub fn first(&self, category: Category, scope: Need) -> Option<&Usage> {
        self.uses
            .iter()
            .find(|found| found.technology.category == category && found.scope <= scope)
    }
}

/// The major version of `^18.2`, `==4.2.1` or `>=4.2,<5`. An open range such as `>=4.2` has none.
fn pinned_major(range: &str) -> Option<u32> {
    static RANGE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^ *(?:[\^~=v ]*([0-9]+)[^|]*$|>= *([0-9]+)[^<]*< *([0-9]+)([.0-9]*))").unwrap()
    });
    let found = RANGE.captures(range.split([';', '#']).next()?)?;
    if let Some(only) = found.get(1) {
        return only.as_str().parse().ok();
    }
    let (lowest, limit): (u32, u32) = (found[2].parse().ok()?, found[3].parse().ok()?);
    let is_next =
        limit.checked_sub(1) == Some(lowest) && found[4].trim_matches(['.', '0']).is_empty();
    (is_next || limit == lowest).then_some(lowest)
}

#[cfg(test)]
mod tests {
    use super::pinned_major;

    #[test]
    fn only_a_range_within_one_major_version_has_one() {
        for range in [
            "^4.2.0",
            "~4.2",
            "4",
            "4.x",
            "== 4.2.1 ; python_version > '3'",
            "~=4.2",
            ">=4.2,<5.0",
            ">=4.2 <4.3",
        ] {
            assert_eq!(pinned_major(range), Some(4), "{range}");
        }
        for range in [
            "", "*", "latest", "catalog:", ">=4.2", ">=4,<6", ">=4,<5.1", "^4 || ^5", "<5",
        ] {
            assert_eq!(pinned_major(range), None, "{range}");
        }
    }
}
