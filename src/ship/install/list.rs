//! `skillkit list`: every skill in the hosts' folders. The copies that the records name are held against their sources.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::{
    copy::NewCopy,
    delivery::site_of,
    home::{Home, project_folder},
    lineage::trace,
    origin::Origin,
};
use crate::{
    catalog::{
        Installer, Installers, SKILL_FILE,
        installed::{GitSource, Installed},
    },
    hosts::Host,
    ship::update::Update,
    source::{Files, PathKind, paths},
};

pub struct ListedSkill {
    pub name: String,
    pub hosts: BTreeSet<Host>,
    pub path: PathBuf,
    /// `None` for a skill that a person put there.
    pub installer: Option<Installer>,
    /// `bundled`, the way from the project to the catalog, or what another installer recorded.
    pub source: Option<String>,
    pub git: Option<GitSource>,
    pub is_link: bool,
    /// The files that are missing or are a person's work, and are not as the source has them.
    pub edited_files: Vec<PathBuf>,
    pub standing: Standing,
}

/// How a copy stands to its source.
pub enum Standing {
    Current,
    /// `install` would write something else today.
    Behind,
    Renamed(String),
    /// The source no longer has the skill.
    Removed,
    /// The source, or the skill in it, cannot be read, for this reason.
    Unknown(String),
    /// skillkit did not install it, and has nothing to compare it with.
    Unmanaged,
}

impl ListedSkill {
    /// `None` where there is no source to compare with.
    pub fn is_behind(&self) -> Option<bool> {
        match self.standing {
            Standing::Current => Some(false),
            Standing::Behind | Standing::Renamed(_) | Standing::Removed => Some(true),
            Standing::Unknown(_) | Standing::Unmanaged => None,
        }
    }

    pub fn is_edited_or_behind(&self) -> bool {
        !self.edited_files.is_empty() || self.is_behind() == Some(true)
    }
}

/// The project, and the copies and links that `install` recorded in it, sorted by name.
pub(super) fn recorded(project: Option<&Path>) -> Result<(PathBuf, Vec<ListedSkill>)> {
    let project = project_folder(project)?;
    ensure!(
        Files::default().kind(&project).is_some(),
        "`{}` does not exist",
        paths::display(&project)
    );
    let homes = Home::all(&project, &[])?;
    let disk = Home::start_update(&project, &homes);
    let mut listed = Vec::new();
    for (label, origin) in Origin::recorded(&project, &homes) {
        for home in &homes {
            let mut standings = origin.as_ref().map(|origin| standings(origin, home, &disk));
            for (name, copy) in home
                .record
                .skills
                .iter()
                .filter(|(_, copy)| copy.source == label)
            {
                let (standing, edited_files) = match &mut standings {
                    Ok(standings) => standings.remove(name).unwrap_or((Standing::Removed, None)),
                    Err(cause) => (Standing::Unknown(format!("{cause:#}")), None),
                };
                listed.push(ListedSkill {
                    name: name.clone(),
                    hosts: copy.hosts(),
                    path: home.folder.join(name),
                    installer: Some(Installer::Skillkit),
                    source: Some(label.clone()),
                    git: copy.git.clone(),
                    is_link: false,
                    edited_files: edited_files
                        .unwrap_or_else(|| home.edited_files(&disk, name, copy)),
                    standing,
                });
            }
        }
    }
    for home in &homes {
        listed.extend(links_in(home, &disk.disk));
    }
    listed.sort_by(|a, b| (&a.name, &a.hosts).cmp(&(&b.name, &b.hosts)));
    Ok((project, listed))
}

/// The project, and the skills in its hosts' folders sorted by name.
pub fn list(project: Option<&Path>) -> Result<(PathBuf, Vec<ListedSkill>)> {
    let (project, mut listed) = recorded(project)?;
    let known: BTreeSet<PathBuf> = listed
        .iter()
        .map(|one| paths::in_real_folder(&one.path))
        .collect();
    let mut others = in_hosts_folders(&project, &Files::default());
    others.retain(|one| !known.contains(&paths::in_real_folder(&one.path)));
    listed.append(&mut others);
    listed.sort_by(|a, b| (&a.name, &a.hosts).cmp(&(&b.name, &b.hosts)));
    Ok((project, listed))
}

fn links_in(home: &Home, disk: &Files) -> Vec<ListedSkill> {
    let mut listed = Vec::new();
    for (name, link) in &home.record.links {
        let path = home.folder.join(name);
        let is_link = paths::link_target(&path).is_some();
        let leads_to_a_skill = disk.kind(&path.join(SKILL_FILE)).is_some();
        listed.push(ListedSkill {
            name: name.clone(),
            hosts: link.hosts.clone(),
            installer: Some(Installer::Skillkit),
            source: Some(link.source.clone()),
            git: None,
            is_link: true,
            edited_files: Vec::from_iter((!is_link).then(|| path.clone())),
            standing: if is_link && !leads_to_a_skill {
                Standing::Removed
            } else {
                Standing::Current
            },
            path,
        });
    }
    listed
}

/// Every skill in a folder that a host reads, as if skillkit had installed none.
fn in_hosts_folders(project: &Path, disk: &Files) -> Vec<ListedSkill> {
    // Two folders that a symlink makes one are one.
    let mut by_real: BTreeMap<PathBuf, (PathBuf, BTreeSet<Host>)> = BTreeMap::new();
    for host in Host::ALL {
        for folder in host.facts().folders {
            let folder = paths::resolve(project, Path::new(folder));
            let known = by_real
                .entry(paths::real(&folder))
                .or_insert((folder, BTreeSet::new()));
            known.1.insert(host);
        }
    }
    let (installers, mut listed) = (Installers::default(), Vec::new());
    for (folder, hosts) in by_real.into_values() {
        for path in skill_folders(disk, folder) {
            let provenance = installers.foreign(disk, &path);
            let unread = provenance
                .as_ref()
                .and_then(|found| found.unreadable_lock.as_deref());
            let standing = match unread {
                Some(lock) => {
                    Standing::Unknown(format!("`{}` cannot be read", paths::display(lock)))
                }
                None => Standing::Unmanaged,
            };
            listed.push(ListedSkill {
                name: paths::name(&path).into_owned(),
                hosts: hosts.clone(),
                installer: provenance.as_ref().map(|found| found.installer),
                source: provenance.and_then(|found| found.source),
                git: None,
                is_link: paths::link_target(&path).is_some(),
                edited_files: Vec::new(),
                standing,
                path,
            });
        }
    }
    listed
}

/// The outermost folders below `top` that hold a SKILL.md.
fn skill_folders(disk: &Files, top: PathBuf) -> Vec<PathBuf> {
    let (mut found, mut pending, mut entered) = (Vec::new(), vec![top], BTreeSet::new());
    while let Some(folder) = pending.pop() {
        // Symlinks may go round in a circle.
        if !entered.insert(paths::real(&folder)) {
            continue;
        }
        let listing = disk.list(&folder).unwrap_or_default();
        for entry in listing
            .entries()
            .iter()
            .filter(|entry| entry.kind == PathKind::Folder)
        {
            let path = folder.join(&entry.name);
            if disk
                .list(&path)
                .is_ok_and(|inside| inside.get_any_case(SKILL_FILE).is_some())
            {
                found.push(path);
            } else if entry.name != ".git" {
                pending.push(path);
            }
        }
    }
    found
}

/// The standing of each copy, and its edited files where the record alone does not tell them.
fn standings(
    origin: &Origin,
    home: &Home,
    disk: &Update,
) -> BTreeMap<String, (Standing, Option<Vec<PathBuf>>)> {
    let lineage = trace(origin, home);
    let site = site_of(origin, &lineage, home, &home.project);
    let standings = lineage.par_iter().map(|(name, skill)| {
        let standing = match skill {
            None => Standing::Removed,
            Some(skill) if skill.name != *name => Standing::Renamed(skill.name.clone()),
            Some(skill) => match NewCopy::of(&origin.source, skill, &[], home, &site) {
                Ok(new) if new.is_same_as(&home.record.skills[name]) => Standing::Current,
                Ok(new) => {
                    let (standing, edited) = against_changed_source(name, &new, home, disk);
                    return (name.clone(), (standing, Some(edited)));
                }
                Err(cause) => Standing::Unknown(format!("{cause:#}")),
            },
        };
        (name.clone(), (standing, None))
    });
    standings.collect()
}

/// A file that has had the same edit as its source is not edited. One that a person added is, once the source has
/// another in its place.
fn against_changed_source(
    name: &str,
    new: &NewCopy,
    home: &Home,
    disk: &Update,
) -> (Standing, Vec<PathBuf>) {
    let old = &home.record.skills[name];
    let new = Installed {
        files: new.file_digests(),
        prompt: new.prompt_digest(),
        ..old.clone()
    };
    let [old_files, new_files] = [old, &new].map(|copy| {
        BTreeSet::from_iter(home.files_of(name, copy).into_iter().map(|(path, _)| path))
    });
    let exists = |path: &Path| disk.disk.entry(path).is_some();
    // What an update would write or remove.
    let mut outdated = home.edited_files(disk, name, &new);
    outdated.extend(
        old_files
            .difference(&new_files)
            .filter(|path| exists(path))
            .cloned(),
    );
    if outdated.is_empty() {
        return (Standing::Current, Vec::new());
    }
    let edited = BTreeSet::from_iter(home.edited_files(disk, name, old));
    outdated.retain(|path| edited.contains(path) || (!old_files.contains(path) && exists(path)));
    (Standing::Behind, outdated)
}
