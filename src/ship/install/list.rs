//! `skillkit list`: the copies that the records name, held against the disk and against their sources.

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
    hosts::Host,
    source::{Files, paths},
};

pub struct Listed {
    pub name: String,
    pub hosts: BTreeSet<Host>,
    pub path: PathBuf,
    /// `bundled`, or the way from the project to the catalog.
    pub source: String,
    /// The files that are missing, or are no longer what was written.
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
}

/// The project, and its copies sorted by name.
pub fn list(project: Option<&Path>) -> Result<(PathBuf, Vec<Listed>)> {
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
            let mut standings = origin.as_ref().map(|origin| standings(origin, home));
            for (name, copy) in home
                .record
                .skills
                .iter()
                .filter(|(_, copy)| copy.source == label)
            {
                listed.push(Listed {
                    name: name.clone(),
                    hosts: copy.hosts(),
                    path: home.folder.join(name),
                    source: label.clone(),
                    edited_files: home.edited_files(&disk, name, copy),
                    standing: match &mut standings {
                        Ok(standings) => standings.remove(name).unwrap_or(Standing::Removed),
                        Err(cause) => Standing::Unknown(format!("{cause:#}")),
                    },
                });
            }
        }
    }
    listed.sort_by(|a, b| (&a.name, &a.hosts).cmp(&(&b.name, &b.hosts)));
    Ok((project, listed))
}

fn standings(origin: &Origin, home: &Home) -> BTreeMap<String, Standing> {
    let lineage = trace(origin, home);
    let site = site_of(origin, &lineage, home, &home.project);
    let standings = lineage.par_iter().map(|(name, skill)| {
        let standing = match skill {
            None => Standing::Removed,
            Some(skill) if skill.name != *name => Standing::Renamed(skill.name.clone()),
            Some(skill) => match NewCopy::of(&origin.source, skill, &[], home, &site) {
                Ok(new) if new.is_same_as(&home.record.skills[name]) => Standing::Current,
                Ok(_) => Standing::Behind,
                Err(cause) => Standing::Unknown(format!("{cause:#}")),
            },
        };
        (name.clone(), standing)
    });
    standings.collect()
}
