//! The record that `install` keeps beside its copies, and what it means for discovery.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Component, Path, PathBuf},
};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Installer, Installers, Provenance, Scope, discover::Found};
use crate::{
    hosts::Host,
    source::{Files, ReadError, paths},
};

pub const RECORD_FILE: &str = ".skillkit-install.json";
const VERSION: u64 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    version: u64,
    /// By the name of the copy's folder.
    pub skills: BTreeMap<String, Installed>,
    /// The symlinks of `install --link`, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub links: BTreeMap<String, Linked>,
    /// The skills that only their name brings back.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub uninstalled: BTreeSet<Uninstalled>,
    /// For each source, short digests of the paths of its other skills, so that none is taken for a renamed one.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub passed_over: BTreeMap<String, String>,
    /// The project's folders that were there, empty, before the first copy. They outlast the last one.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub empty_folders: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Installed {
    pub host: Host,
    /// The other hosts that it was installed for, which share the folder.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub other_hosts: BTreeSet<Host>,
    /// `bundled`, or the way from the project to the catalog's root.
    pub source: String,
    /// The way from there to the skill. The first records do not have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The digest of each file as it was written, by its path in the copy.
    pub files: BTreeMap<String, String>,
    /// The digest of the prompt file, if one was written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prompt: Option<String>,
    /// Set if the source is in another Git repository than the project.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub git: Option<GitSource>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GitSource {
    /// The address of its remote, without credentials.
    pub repository: Option<String>,
    /// The commit that was checked out when the copy was last written.
    pub commit: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Linked {
    pub hosts: BTreeSet<Host>,
    /// The way from the project to the catalog's root.
    pub source: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Uninstalled {
    pub name: String,
    pub host: Host,
    pub source: String,
}

impl Installed {
    pub fn hosts(&self) -> BTreeSet<Host> {
        // The first records name only the latest host, but keep the prompt file of an earlier one.
        let by_prompt = self.prompt.as_ref().map(|_| Host::Vscode);
        self.other_hosts
            .iter()
            .copied()
            .chain([self.host])
            .chain(by_prompt)
            .collect()
    }
}

impl Default for Record {
    fn default() -> Self {
        Self {
            version: VERSION,
            skills: BTreeMap::new(),
            links: BTreeMap::new(),
            uninstalled: BTreeSet::new(),
            passed_over: BTreeMap::new(),
            empty_folders: BTreeSet::new(),
        }
    }
}

impl Record {
    pub fn read(files: &Files, path: &Path) -> Result<Self, ReadError> {
        let damaged = |cause: &dyn std::fmt::Display| ReadError::Malformed {
            fault: format!("is damaged: {cause}"),
            help: "restore it, or delete it and run `skillkit install` again",
        };
        let json: serde_json::Value =
            serde_json::from_str(&files.read(path)?.text).map_err(|error| damaged(&error))?;
        if let Some(newer) = json["version"]
            .as_u64()
            .filter(|&version| version > VERSION)
        {
            let fault = format!("has format version {newer}, and this skillkit reads {VERSION}");
            return Err(ReadError::Malformed {
                fault,
                help: "update skillkit",
            });
        }
        let record = Self::deserialize(json).map_err(|error| damaged(&error))?;
        match record.stray_path() {
            Some(stray) => Err(damaged(&format_args!(
                "`{stray}` is not a path inside a skill"
            ))),
            None => Ok(record),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.skills.is_empty() && self.links.is_empty()
    }

    /// The hosts of each copy and each link.
    pub fn hosts_by_name(&self) -> BTreeMap<&String, BTreeSet<Host>> {
        let copies = self.skills.iter().map(|(name, copy)| (name, copy.hosts()));
        let links = self
            .links
            .iter()
            .map(|(name, link)| (name, link.hosts.clone()));
        copies.chain(links).collect()
    }

    /// The source of each copy and each link.
    pub fn sources(&self) -> impl Iterator<Item = &String> {
        let of_copies = self.skills.values().map(|copy| &copy.source);
        of_copies.chain(self.links.values().map(|link| &link.source))
    }

    /// `install` removes files by these paths, so none may lead elsewhere.
    fn stray_path(&self) -> Option<&String> {
        let is_inside = |path: &str| {
            !path.is_empty()
                && Path::new(path)
                    .components()
                    .all(|part| matches!(part, Component::Normal(_)))
        };
        let mut files = self.skills.values().flat_map(|skill| skill.files.keys());
        self.skills
            .keys()
            .chain(self.links.keys())
            .find(|name| !is_inside(name) || name.contains('/'))
            .or_else(|| files.find(|path| !is_inside(path)))
    }
}

/// Marks the copies in `found`, and drops each one whose source is there too, unless a path singles it out.
/// Returns the records that cannot be read. What is beside one is dropped too, since nothing says how to check it.
pub(super) fn sort_out(
    files: &Files,
    scope: &Scope,
    found: &mut Vec<Found>,
) -> Vec<(PathBuf, ReadError)> {
    let installers = Installers::default();
    for skill in found.iter_mut() {
        skill.provenance = installers.by_lock_file(files, &skill.folder);
    }
    let (mut copies, mut unreadable) = (FxHashMap::default(), Vec::new());
    for home in homes_with_record(files, found) {
        match Record::read(files, &home.join(RECORD_FILE)) {
            Ok(record) => copies.extend(
                record
                    .skills
                    .into_iter()
                    .map(|(name, skill)| (home.join(name), Vec::from_iter(skill.hosts()))),
            ),
            Err(error) => {
                found.retain(|skill| !skill.folder.starts_with(&home));
                if scope.covers(&home) || scope.named.iter().any(|named| named.starts_with(&home)) {
                    unreadable.push((home.join(RECORD_FILE), error));
                }
            }
        }
    }
    if !copies.is_empty() {
        mark(&copies, scope, found);
    }
    unreadable
}

/// The names that only the skills beside an install record have, so that their source is deleted or elsewhere.
pub(super) fn names_without_source(files: &Files, found: &[Found]) -> BTreeSet<String> {
    let homes = homes_with_record(files, found);
    if homes.is_empty() {
        return BTreeSet::new();
    }
    let names = |is_copy: bool| -> BTreeSet<String> {
        let is_beside_record = |skill: &Found| {
            homes
                .iter()
                .any(|home| home == paths::parent(&skill.folder))
        };
        found
            .iter()
            .filter(|skill| is_beside_record(skill) == is_copy)
            .map(|skill| paths::name(&skill.folder).into_owned())
            .collect()
    };
    &names(true) - &names(false)
}

fn mark(copies: &FxHashMap<PathBuf, Vec<Host>>, scope: &Scope, found: &mut Vec<Found>) {
    // A skill nested in a copy came along with it.
    let copy_around = |skill: &Found| {
        if skill
            .provenance
            .as_ref()
            .is_some_and(Provenance::is_foreign)
        {
            return None;
        }
        skill
            .folder
            .ancestors()
            .find_map(|folder| copies.get_key_value(folder))
    };
    let own = found
        .iter()
        .filter(|skill| skill.provenance.is_none() && copy_around(skill).is_none());
    let sources: FxHashMap<String, PathBuf> = own
        .map(|skill| {
            (
                paths::name(&skill.folder).into_owned(),
                skill.folder.clone(),
            )
        })
        .collect();
    let mut names: FxHashSet<String> = sources.keys().cloned().collect();
    found.retain_mut(|skill| {
        let Some((copy, hosts)) = copy_around(skill) else {
            return true;
        };
        skill.installed_for.clone_from(hosts);
        // A folder of copies that has been moved out of a host's folder still has its record.
        skill
            .provenance
            .get_or_insert(Provenance::new(Installer::Skillkit, None));
        skill.is_repeat = !names.insert(paths::name(&skill.folder).into_owned());
        sources
            .get(paths::name(copy).as_ref())
            .is_none_or(|source| {
                let singles_out = |named: &PathBuf| {
                    named.starts_with(copy)
                        || (copy.starts_with(named) && !source.starts_with(named))
                };
                scope.named.iter().any(singles_out)
            })
    });
}

/// The walk has listed the skills' parents, so looking costs no system call.
fn homes_with_record(files: &Files, found: &[Found]) -> Vec<PathBuf> {
    let mut homes: Vec<&Path> = found
        .iter()
        .map(|skill| paths::parent(&skill.folder))
        .collect();
    homes.sort_unstable_by_key(|home| home.as_os_str());
    homes.dedup_by_key(|home| home.as_os_str());
    let has_record = |home: &&Path| {
        files
            .list(home)
            .is_ok_and(|listing| listing.get(RECORD_FILE).is_some())
    };
    homes
        .into_iter()
        .filter(has_record)
        .map(Path::to_owned)
        .collect()
}
