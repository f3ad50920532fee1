//! A source as a project's records know it.

use std::{
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use anyhow::{Result, bail};
use rustc_hash::FxHashMap;

use super::home::Home;
use crate::{
    catalog::{
        Skill,
        installed::{GitSource, Installed},
    },
    config::{Flags, Profile},
    ship::{bundled, source::Source},
    source::{Files, PathKind, head_commit, paths, remote_address},
};

const BUNDLED: &str = "bundled";

pub struct Origin {
    pub source: Source,
    /// What the record calls it.
    pub label: String,
    /// Where the record's paths start.
    pub root: PathBuf,
    real_root: PathBuf,
    /// By the repository's top.
    git_sources: Mutex<FxHashMap<PathBuf, GitSource>>,
}

/// A host needs no README or prompt file.
pub fn plain_skills() -> Flags {
    Flags {
        profile: Some(Profile::Standard),
        ..Flags::default()
    }
}

/// The folder that a record's `label` stands for.
pub fn root_of(project: &Path, label: &str) -> PathBuf {
    if label == BUNDLED {
        return bundled::root();
    }
    // The first records took the way from the project's path as it was typed.
    let [from_real, from_typed] =
        [&paths::real(project), project].map(|start| paths::normalize(&start.join(label)));
    paths::real(if Files::default().kind(&from_real).is_some() {
        &from_real
    } else {
        &from_typed
    })
}

impl Origin {
    pub fn new(source: Source, project: &Path) -> Self {
        let root = source.top().to_owned();
        Self::at(source, root, project)
    }

    fn at(source: Source, root: PathBuf, project: &Path) -> Self {
        let real_root = paths::real(&root);
        let label = match paths::relative(&paths::real(project), &real_root) {
            _ if source.is_bundled() => BUNDLED.to_owned(),
            way if way.starts_with('.') || Path::new(&way).is_absolute() => way,
            way => format!("./{way}"),
        };
        Self {
            source,
            label,
            root,
            real_root,
            git_sources: Mutex::default(),
        }
    }

    /// Each source that the records of `homes` name, by its label there, and why it cannot be used if it cannot.
    pub fn recorded(project: &Path, homes: &[Home]) -> Vec<(String, Result<Self>)> {
        let mut labels: Vec<&String> = homes
            .iter()
            .flat_map(|home| home.record.skills.values())
            .map(|copy| &copy.source)
            .collect();
        labels.sort();
        labels.dedup();
        labels
            .into_iter()
            .map(|label| (label.clone(), Self::open(project, label, homes)))
            .collect()
    }

    fn open(project: &Path, label: &str, homes: &[Home]) -> Result<Self> {
        let root = root_of(project, label);
        let copies = homes
            .iter()
            .flat_map(|home| home.record.skills.values())
            .filter(|copy| copy.source == label);
        let folders =
            copies.filter_map(|copy| Some(paths::normalize(&root.join(copy.path.as_ref()?))));
        let source = match Files::default().kind(&root) {
            _ if label == BUNDLED => Source::bundled()?,
            Some(PathKind::Folder) => Source::around(&root, folders, &plain_skills())?,
            _ => bail!("it is gone"),
        };
        // A submodule that is not checked out must not cost the project its copies.
        if !source
            .skills()
            .iter()
            .any(|skill| skill.folder.starts_with(&root))
        {
            bail!("its skills are gone");
        }
        Ok(Self::at(source, root, project))
    }

    pub fn has_supplied(&self, project: &Path, copy: &Installed) -> bool {
        copy.source == self.label || root_of(project, &copy.source) == self.real_root
    }

    /// Whether someone else may have written `skill`: it lies outside `project`, or in another repository inside it.
    pub fn is_outside(&self, skill: &Skill, project: &Path) -> bool {
        let (folder, project) = (paths::real(&skill.folder), paths::real(project));
        let is_inside = folder.starts_with(&project)
            && paths::repository_top(&folder) == paths::repository_top(&project);
        !is_inside && !self.source.is_bundled()
    }

    /// The repository that tracks `skill`, unless that is the project's own.
    pub fn git_source_of(&self, skill: &Skill, project: &Path) -> Option<GitSource> {
        let folder = paths::real(&skill.folder);
        let top = paths::repository_top(&folder)?;
        let is_tracked = || top == folder || self.source.catalog.files.tracked(top).holds(&folder);
        if paths::repository_top(&paths::real(project)) == Some(top) || !is_tracked() {
            return None;
        }
        let mut known = self
            .git_sources
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let found = known.entry(top.to_owned()).or_insert_with(|| GitSource {
            repository: remote_address(top),
            commit: head_commit(top),
        });
        Some(found.clone())
    }

    /// What the record has as the `path` of `skill`.
    pub fn path_of(&self, skill: &Skill) -> String {
        paths::relative(&self.root, &skill.folder)
    }
}
