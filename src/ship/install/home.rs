//! A folder in which hosts look for skills, and the record of what was written there.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};

use super::site::is_authors_prompt;
use crate::{
    catalog::{
        Installers, Scope,
        installed::{Installed, RECORD_FILE, Record},
        prompt_path, prompts_folder,
    },
    hosts::Host,
    ship::{
        item::unreadable,
        shipment::Remarks,
        update::{NewFile, Update},
    },
    source::{Files, PathKind, ReadError, paths, sparse::LeftOut, warnings},
};

pub struct Home {
    pub project: PathBuf,
    pub folder: PathBuf,
    /// The hosts that are installed for here.
    pub hosts: Vec<Host>,
    /// All hosts that look here.
    pub readers: Vec<Host>,
    pub record: Record,
    as_read: Record,
}

/// The folder that `--into` gives, or else that of the project that the working folder is in.
pub fn project_folder(given: Option<&Path>) -> Result<PathBuf> {
    let files = Files::default();
    if let Some(given) = given.map(paths::absolute) {
        if files
            .kind(&given)
            .is_some_and(|kind| kind != PathKind::Folder)
        {
            bail!(
                "`{}` is not a folder; give `--into` the project's folder",
                paths::display(&given)
            );
        }
        return Ok(given);
    }
    Ok(Scope::of(&files, Path::new("."))?.project().to_owned())
}

impl Home {
    /// The folders of `hosts`, or of all hosts for none. Two that a symlink makes one are one.
    pub fn all(project: &Path, hosts: &[Host]) -> Result<Vec<Self>> {
        let place = |folder: &str| paths::normalize(&project.join(folder));
        let (disk, installers) = (Files::default(), Installers::default());
        let left_out = LeftOut::around(project);
        let mut homes: Vec<Self> = Vec::new();
        for host in if hosts.is_empty() {
            &Host::ALL[..]
        } else {
            hosts
        } {
            if homes.iter().any(|home| home.hosts.contains(host)) {
                continue;
            }
            let real = paths::real(&place(host.facts().folders[0]));
            let is_here = |folder: &&str| paths::real(&place(folder)) == real;
            let mut own = Host::ALL
                .iter()
                .map(|host| host.facts().folders[0])
                .filter(is_here);
            let unlinked = own.find(|folder| paths::real(project).join(folder) == real);
            let folder = place(unlinked.unwrap_or(host.facts().folders[0]));
            let path = folder.join(RECORD_FILE);
            let as_read = match Record::read(&disk, &path) {
                Err(ReadError::Missing) => Record::default(),
                other => other.map_err(|error| unreadable(&path, &error))?,
            };
            // A copy that is not on disk would look deleted.
            let copies = as_read
                .skills
                .keys()
                .chain(as_read.links.keys())
                .map(|name| folder.join(name));
            match copies
                .chain([path])
                .try_for_each(|path| left_out.require_none_at(&path))
            {
                Err(cause) if hosts.is_empty() => {
                    warnings::add(Some(format!(
                        "the copies in `{}` are passed over: {cause}",
                        paths::display(&folder)
                    )));
                    continue;
                }
                other => other?,
            }
            // Another installer may have taken a copy over since it was written.
            let mut record = as_read.clone();
            let is_ours = |name: &String| installers.foreign(&disk, &folder.join(name)).is_none();
            record.skills.retain(|name, _| is_ours(name));
            record.links.retain(|name, _| is_ours(name));
            homes.push(Self {
                project: project.to_owned(),
                hosts: Host::ALL
                    .into_iter()
                    .filter(|host| is_here(&host.facts().folders[0]))
                    .collect(),
                readers: Host::ALL
                    .into_iter()
                    .filter(|host| host.facts().folders.iter().any(is_here))
                    .collect(),
                as_read,
                record,
                folder,
            });
        }
        Ok(homes)
    }

    pub fn start_update(project: &Path, homes: &[Self]) -> Update {
        Update::new(
            project,
            homes
                .iter()
                .map(|home| home.folder.clone())
                .chain([prompts_folder(project)])
                .collect(),
        )
    }

    /// Makes the copy `name` hold `files` and `prompt`, and no other file of ours.
    pub fn write(
        &self,
        update: &mut Update,
        name: &str,
        files: BTreeMap<String, NewFile>,
        prompt: Option<NewFile>,
    ) -> Result<()> {
        let previous = self.record.skills.get(name);
        let recorded = previous.into_iter().flat_map(|previous| &previous.files);
        for (path, digest) in recorded.filter(|(path, _)| !files.contains_key(*path)) {
            update.remove(
                self.place_in_copy(update, name, path)?,
                digest,
                &self.folder,
            )?;
        }
        for (path, file) in files {
            let recorded = previous.and_then(|previous| previous.files.get(&path));
            update.put(
                self.place_in_copy(update, name, &path)?,
                file,
                recorded.map(String::as_str),
            )?;
        }
        let recorded = previous.and_then(|previous| previous.prompt.as_deref());
        match prompt {
            Some(file) => update.put(prompt_path(&self.project, name), file, recorded),
            None => self.remove_prompt(update, name, recorded),
        }
    }

    /// Removes the copy `name` from the folder and from the record.
    pub fn remove(&mut self, update: &mut Update, name: &str, remarks: &mut Remarks) -> Result<()> {
        self.write(update, name, BTreeMap::new(), None)?;
        self.record.skills.remove(name);
        let copy = self.folder.join(name);
        if update.leaves_files_in(&copy) {
            remarks.notes.push(format!(
                "`{}` stays, for the files in it that skillkit did not write.",
                paths::display(&copy)
            ));
        }
        Ok(())
    }

    /// Removes the link `name` from the folder and from the record. What it leads to stays.
    pub fn remove_link(&mut self, update: &mut Update, name: &str) {
        update.unlink(self.folder.join(name));
        self.record.links.remove(name);
    }

    pub fn remove_prompt(
        &self,
        update: &mut Update,
        name: &str,
        recorded: Option<&str>,
    ) -> Result<()> {
        match recorded
            .filter(|_| !is_authors_prompt(&update.disk, &self.project, &self.folder, name))
        {
            Some(digest) => update.remove(
                prompt_path(&self.project, name),
                digest,
                self.kept_around(&prompts_folder(&self.project)),
            ),
            None => Ok(()),
        }
    }

    /// The files of `copy` that are missing, or are no longer what was written.
    pub fn edited_files(&self, update: &Update, name: &str, copy: &Installed) -> Vec<PathBuf> {
        let is_as_written = |path: &Path, digest| {
            update
                .existing(path)
                .ok()
                .flatten()
                .is_some_and(|old| old.digests.include(digest))
        };
        self.files_of(name, copy)
            .into_iter()
            .filter(|(path, digest)| !is_as_written(path, digest.as_str()))
            .map(|(path, _)| path)
            .collect()
    }

    /// Where each file of `copy` is, and its digest.
    pub fn files_of<'a>(&self, name: &str, copy: &'a Installed) -> Vec<(PathBuf, &'a String)> {
        let files = copy
            .files
            .iter()
            .map(|(path, digest)| (paths::normalize(&self.folder.join(name).join(path)), digest));
        let prompt = copy
            .prompt
            .iter()
            .map(|digest| (prompt_path(&self.project, name), digest));
        files.chain(prompt).collect()
    }

    /// Whether this run has changed a copy.
    pub fn has_changed(&self) -> bool {
        self.record.skills != self.as_read.skills
    }

    /// Writes the record. With the last copy it goes too, and so do the folders that were made for it.
    pub fn save(&mut self, update: &mut Update) -> Result<()> {
        let path = self.folder.join(RECORD_FILE);
        if self.record == self.as_read {
            return Ok(());
        }
        if self.record.is_empty() {
            return update.remove_list::<Record>(path, self.kept_around(&self.folder));
        }
        let has_prompts = self
            .record
            .skills
            .values()
            .any(|copy| copy.prompt.is_some());
        let prompts = has_prompts.then(|| prompts_folder(&self.project));
        let used = self
            .folder
            .ancestors()
            .take_while(|&above| above != self.project)
            .chain(prompts.as_deref());
        let empty = used.filter(|folder| {
            update
                .disk
                .list(folder)
                .is_ok_and(|listing| listing.entries().is_empty())
        });
        self.record
            .empty_folders
            .extend(empty.map(|folder| paths::relative(&self.project, folder)));
        let Record {
            skills,
            passed_over,
            ..
        } = &mut self.record;
        passed_over.retain(|source, _| skills.values().any(|copy| copy.source == *source));
        update.put_list(path, &self.record)
    }

    /// The nearest folder at or above `folder` that skillkit did not make.
    fn kept_around<'a>(&self, folder: &'a Path) -> &'a Path {
        let was_there = |above: &&Path| {
            *above == self.project
                || self
                    .record
                    .empty_folders
                    .contains(&paths::relative(&self.project, above))
        };
        folder.ancestors().find(was_there).unwrap_or(folder)
    }

    /// Where the file `path` of a copy is. A linked folder on the way could lead to a skill's source.
    fn place_in_copy(&self, update: &Update, name: &str, path: &str) -> Result<PathBuf> {
        let place = paths::normalize(&self.folder.join(name).join(path));
        let is_link = |folder: &&Path| {
            update
                .disk
                .entry(folder)
                .is_some_and(|entry| entry.is_symlink)
        };
        if let Some(link) = place
            .ancestors()
            .skip(1)
            .take_while(|&folder| folder != self.folder)
            .find(is_link)
        {
            bail!(
                "`{}` is a symlink, where the copy would go; uninstall or remove it",
                paths::display(link)
            );
        }
        Ok(place)
    }
}
