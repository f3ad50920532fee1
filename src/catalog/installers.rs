//! Who owns a copy in a host's folder: skillkit, `npx skills`, `apm`, `gh skill`, or nobody.
//!
//! Another installer checks its copies against their source and overwrites them at its next update, so skillkit never
//! changes, adopts or deletes one.

use std::{
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{
    SKILL_FILE,
    installed::{RECORD_FILE, Record},
};
use crate::{
    source::{Files, paths},
    syntax::{
        Document,
        yaml::{self, Node},
    },
};

/// The first is a project's, the second that of `npx skills --global` in the home folder.
const SKILLS_LOCKS: [&str; 2] = ["skills-lock.json", ".agents/.skill-lock.json"];
const APM_LOCKS: [&str; 2] = ["apm.lock.yaml", "apm.lock"];
/// Where `npx skills` keeps its one real copy, to which the other hosts' folders link.
pub(super) const SKILLS_HOME: &str = ".agents/skills";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Installer {
    Skillkit,
    Skills,
    Apm,
    Gh,
}

impl Installer {
    /// The command, as its users type it.
    pub fn command(self) -> &'static str {
        match self {
            Self::Skillkit => "skillkit",
            Self::Skills => "npx skills",
            Self::Apm => "apm",
            Self::Gh => "gh skill",
        }
    }

    fn update_command(self) -> &'static str {
        match self {
            Self::Skillkit => "skillkit install --update",
            Self::Skills => "npx skills update",
            Self::Apm => "apm install --update",
            Self::Gh => "gh skill update",
        }
    }
}

/// Who installed a file or a folder, and from where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Provenance {
    pub installer: Installer,
    /// A repository or a path, as the installer recorded it.
    pub source: Option<String>,
    /// Set where all that is known is that this lock file, which cannot be read, may list it.
    pub unreadable_lock: Option<PathBuf>,
}

impl Provenance {
    pub(super) fn new(installer: Installer, source: Option<&str>) -> Self {
        Self {
            installer,
            source: source.map(str::to_owned),
            unreadable_lock: None,
        }
    }

    /// The marks that `gh skill` leaves in the SKILL.md of a copy.
    pub(super) fn of_gh(definition: &Document) -> Option<Self> {
        let metadata = &definition.frontmatter.as_ref().ok()?.get("metadata")?.value;
        let is_marked = ["github-tree-sha", "local-path"]
            .iter()
            .any(|key| metadata.get(key).is_some());
        let source = text_of(metadata, "github-repo").or(text_of(metadata, "local-path"));
        (is_marked && is_in_hosts_folder(definition.path()))
            .then(|| Self::new(Installer::Gh, source))
    }

    pub fn is_foreign(&self) -> bool {
        self.installer != Installer::Skillkit
    }

    /// What to do in place of changing the copy.
    pub fn advice(&self) -> String {
        if let Some(lock) = &self.unreadable_lock {
            return format!(
                "`{}` may have installed this copy, and `{}` cannot be read, so mend that file first",
                self.installer.command(),
                paths::display(lock)
            );
        }
        let source = match &self.source {
            Some(source) => format!(", `{source}`,"),
            None => String::new(),
        };
        format!(
            "`{}` installed this copy, so mend its source{source} and run `{}`",
            self.installer.command(),
            self.installer.update_command()
        )
    }
}

/// Reads the installers' lock files and records, each once.
#[derive(Debug, Default)]
pub struct Installers {
    by_project: Mutex<FxHashMap<OsString, Arc<Claims>>>,
}

/// The files and folders that the installers of one project list, by real path.
type Claims = FxHashMap<PathBuf, Provenance>;

impl Installers {
    /// Who installed the file or folder at `path`. `None` for what a person put there.
    pub fn of(&self, files: &Files, path: &Path) -> Option<Provenance> {
        self.by_lock_file(files, path).or_else(|| {
            path.ancestors()
                .take_while(|folder| is_in_hosts_folder(folder))
                .find_map(|folder| {
                    Provenance::of_gh(&Document::read(files, &folder.join(SKILL_FILE)).ok()?)
                })
        })
    }

    /// Like [`Self::of`], but only for an installer other than skillkit.
    pub fn foreign(&self, files: &Files, path: &Path) -> Option<Provenance> {
        self.of(files, path).filter(Provenance::is_foreign)
    }

    /// The part of [`Self::of`] that reads no SKILL.md, for the caller that has parsed it already.
    pub(super) fn by_lock_file(&self, files: &Files, path: &Path) -> Option<Provenance> {
        let names_and_parents = path.iter().rev().zip(path.ancestors().skip(1));
        for (_, project) in
            names_and_parents.filter(|&(name, _)| is_hidden(name) || name == "skills")
        {
            let claims = self.claims_in(files, project);
            if claims.is_empty() {
                continue;
            }
            let real = paths::real(path);
            if let Some(found) = real.ancestors().find_map(|above| claims.get(above)) {
                return Some(found.clone());
            }
        }
        None
    }

    fn claims_in(&self, files: &Files, project: &Path) -> Arc<Claims> {
        let mut by_project = self
            .by_project
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = by_project.get(project.as_os_str()) {
            return Arc::clone(known);
        }
        let claims = Arc::new(read_claims(files, project));
        by_project.insert(project.into(), Arc::clone(&claims));
        claims
    }
}

fn read_claims(files: &Files, project: &Path) -> Claims {
    let homes = hosts_folders(files, project);
    let mut claims = Claims::default();
    // Later claims win. The lock of `npx skills` names no folders, so beyond its own it yields to skillkit's record.
    let by_name = read_skills_locks(files, project, &homes, &mut claims);
    for home in &homes {
        for (name, provenance) in &by_name {
            if files.entry(&home.join(name)).is_some() {
                claims.insert(home.join(name), provenance.clone());
            }
        }
        let record = Record::read(files, &home.join(RECORD_FILE)).unwrap_or_default();
        for (name, copy) in record.skills {
            let ours = Provenance::new(Installer::Skillkit, Some(&copy.source));
            claims.insert(home.join(name), ours);
        }
    }
    for (name, provenance) in by_name {
        claims.insert(
            paths::real(&project.join(SKILLS_HOME)).join(name),
            provenance,
        );
    }
    read_apm_locks(files, project, &homes, &mut claims);
    claims
}

/// The real path of each `.NAME/skills` in `project`. Other installers serve many more hosts than skillkit knows.
fn hosts_folders(files: &Files, project: &Path) -> Vec<PathBuf> {
    let listing = files.list(project).unwrap_or_default();
    listing
        .entries()
        .iter()
        .filter(|entry| is_hidden(&entry.name))
        .map(|entry| project.join(&entry.name).join("skills"))
        .filter(|home| files.kind(home).is_some())
        .map(|home| paths::real(&home))
        .collect()
}

/// The skills that `npx skills` lists, by the name of their folder.
fn read_skills_locks(
    files: &Files,
    project: &Path,
    homes: &[PathBuf],
    claims: &mut Claims,
) -> Vec<(String, Provenance)> {
    let mut by_name = Vec::new();
    for lock in SKILLS_LOCKS.map(|name| project.join(name)) {
        if files.entry(&lock).is_none() {
            continue;
        }
        let text = files.read(&lock).ok();
        let Some(json) =
            text.and_then(|file| serde_json::from_str::<serde_json::Value>(&file.text).ok())
        else {
            claim_all(homes, Installer::Skills, &lock, claims);
            continue;
        };
        for (name, entry) in json["skills"].as_object().into_iter().flatten() {
            let provenance = Provenance::new(Installer::Skills, entry["source"].as_str());
            by_name.push((folder_name(name), provenance));
        }
    }
    by_name.retain(|(name, _)| !name.is_empty());
    by_name
}

/// The folder that `npx skills` makes for a skill whose `name` may hold capitals, spaces or a colon.
fn folder_name(name: &str) -> String {
    let lowercase = name.to_lowercase();
    let parts: Vec<&str> = lowercase
        .split(|c: char| !(c.is_ascii_alphanumeric() || c == '.' || c == '_'))
        .filter(|part| !part.is_empty())
        .collect();
    parts.join("-").trim_matches(['.', '-']).to_owned()
}

fn read_apm_locks(files: &Files, project: &Path, homes: &[PathBuf], claims: &mut Claims) {
    let locks = APM_LOCKS.map(|name| project.join(name));
    let Some(lock) = locks.iter().find(|lock| files.entry(lock).is_some()) else {
        return;
    };
    let text = files.read(lock).ok();
    let Some(parsed) = text.and_then(|file| yaml::parse_tolerantly(&file.text).ok()) else {
        return claim_all(homes, Installer::Apm, lock, claims);
    };
    let Some(root) = parsed.root else { return };
    let mut claim = |listed: &[Node], source: Option<&str>| {
        for path in listed.iter().filter_map(Node::text) {
            let path = paths::in_real_folder(&paths::resolve(project, Path::new(path)));
            claims.insert(path, Provenance::new(Installer::Apm, source));
        }
    };
    for package in items_of(&root, "dependencies") {
        let source = text_of(package, "local_path").or(text_of(package, "repo_url"));
        claim(items_of(package, "deployed_files"), source);
    }
    claim(items_of(&root, "local_deployed_files"), Some(".apm"));
}

/// A lock file that cannot be read, as in the middle of a merge, may list any skill in the hosts' folders.
fn claim_all(homes: &[PathBuf], installer: Installer, lock: &Path, claims: &mut Claims) {
    let provenance = Provenance {
        unreadable_lock: Some(lock.to_owned()),
        ..Provenance::new(installer, None)
    };
    for home in homes {
        claims.insert(home.clone(), provenance.clone());
    }
}

fn text_of<'a>(map: &'a Node, key: &str) -> Option<&'a str> {
    map.value_of(key)?.text()
}

fn items_of<'a>(map: &'a Node, key: &str) -> &'a [Node] {
    map.value_of(key).map_or(&[], Node::items)
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// Whether `path` is somewhere below a `.NAME/skills`.
fn is_in_hosts_folder(path: &Path) -> bool {
    let folders = || paths::parent(path).iter();
    folders()
        .zip(folders().skip(1))
        .any(|(above, name)| is_hidden(above) && name == "skills")
}
