//! Brings the skills of one source into one folder, and keeps its record true.

use std::{collections::BTreeSet, path::Path};

use anyhow::{Result, bail};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{
    copy::{NewCopy, first_linked},
    home::Home,
    lineage::{Lineage, passed_over},
    origin::{Origin, root_of},
    review::{OutsideSkill, review},
    site::Site,
};
use crate::{
    catalog::{Installers, SKILL_FILE, Skill, installed::Installed},
    hosts::Host,
    ship::{
        bundled,
        choice::require_distinct,
        hazards::refuse_credentials,
        links::LostLink,
        shipment::{Remarks, Shipment, Shipped, ShippedChange},
        update::{Update, first_few},
    },
    source::paths,
};

/// A skill to write, and the hosts that it is for, the latest last.
pub struct Wanted<'a> {
    pub skill: &'a Skill,
    pub hosts: Vec<Host>,
}

/// What is asked of one source for one folder.
pub struct Order<'a> {
    pub origin: &'a Origin,
    pub lineage: Lineage<'a>,
    /// With the hosts to add to those that the skill has.
    pub wanted: Vec<Wanted<'a>>,
    /// Whether the copies of skills that are gone go too.
    pub removes_orphans: bool,
}

/// All that one run does, over its sources and folders.
pub struct Delivery {
    pub update: Update,
    pub skills: Vec<Shipped>,
    pub remarks: Remarks,
    /// What follows a skill's name in a command that installs it as this one does.
    flags: String,
    credentials: Vec<String>,
    incoming: Vec<OutsideSkill>,
    /// Why a host would not load a skill that is new to it.
    pub drops: Vec<String>,
}

impl Delivery {
    pub fn new(update: Update, flags: String) -> Self {
        Self {
            update,
            skills: Vec::new(),
            remarks: Remarks::default(),
            flags,
            credentials: Vec::new(),
            incoming: Vec::new(),
            drops: Vec::new(),
        }
    }

    pub fn command(&self, choice: &str) -> String {
        format!("skillkit install {choice}{}", self.flags)
    }

    pub fn deliver(&mut self, order: Order<'_>, home: &mut Home) -> Result<()> {
        let Order {
            origin,
            lineage,
            wanted,
            removes_orphans,
        } = order;
        let copy_names: FxHashMap<&Path, &str> = lineage
            .iter()
            .filter_map(|(name, skill)| Some(((*skill)?.folder.as_path(), name.as_str())))
            .collect();
        let copy_name = |skill: &Skill| copy_names.get(skill.folder.as_path()).copied();
        let mut wanted = self.without_those_in_place(wanted, home);
        self.leave_out_other_installers(&mut wanted, home);
        require_distinct(wanted.iter().map(|one| one.skill))?;
        let arriving: Vec<&Skill> = wanted
            .iter()
            .map(|one| one.skill)
            .filter(|skill| copy_name(skill) != Some(&skill.name))
            .collect();
        wanted.extend(self.linking_to(&arriving, origin, &lineage, &wanted, home));
        for one in &mut wanted {
            let earlier = copy_name(one.skill).map(|name| &home.record.skills[name]);
            let earlier = earlier.into_iter().flat_map(|copy| {
                copy.hosts()
                    .into_iter()
                    .filter(|&host| host != copy.host)
                    .chain([copy.host])
            });
            one.hosts = earlier
                .filter(|host| !one.hosts.contains(host))
                .chain(one.hosts.iter().copied())
                .collect();
        }

        let project = home.project.clone();
        let mut site = site_of(origin, &lineage, home, &project);
        for Wanted { skill, hosts } in &wanted {
            site.add(
                skill,
                &skill.name,
                hosts.iter().any(|host| host.facts().reads_prompt_files),
            );
        }
        let copies: Vec<Result<NewCopy>> = wanted
            .par_iter()
            .map(|one| NewCopy::of(&origin.source, one.skill, &one.hosts, home, &site))
            .collect();

        let is_wanted = |name: &str| wanted.iter().any(|one| one.skill.name == name);
        for (name, skill) in lineage
            .iter()
            .filter(|(name, skill)| skill.is_none_or(|skill| skill.name != **name))
        {
            if skill.map_or_else(
                || removes_orphans && !is_wanted(name),
                |renamed| is_wanted(&renamed.name),
            ) {
                home.remove(&mut self.update, name, &mut self.remarks)?;
                self.skills.push(Shipped::new(
                    name,
                    home.folder.join(name),
                    ShippedChange::Removed,
                ));
            }
        }
        for (one, copy) in wanted.iter().zip(copies) {
            let copy = copy?;
            if copy_name(one.skill).is_none() {
                self.displace_namesake(origin, one.skill, &copy, home);
            }
            let change = self.write(origin, one, copy, home)?;
            if change != ShippedChange::Unchanged {
                self.note_incoming(origin, one.skill, copy_name(one.skill), home);
            }
            let (name, replaces) = (
                &one.skill.name,
                copy_name(one.skill).filter(|&old| old != one.skill.name),
            );
            self.skills.push(Shipped {
                replaces: replaces.map(str::to_owned),
                ..Shipped::new(name, home.folder.join(name), change)
            });
        }
        // Not on every run, or a skill added to the source would change a project that has no use for it.
        if home.has_changed() {
            home.record
                .passed_over
                .insert(origin.label.clone(), passed_over(origin, home));
        }
        Ok(())
    }

    /// Has `skill` reviewed if it comes from outside the project. `earlier_copy` is the name of the one that it replaces.
    pub fn note_incoming(
        &mut self,
        origin: &Origin,
        skill: &Skill,
        earlier_copy: Option<&str>,
        home: &Home,
    ) {
        if origin.is_outside(skill, &home.project) {
            self.incoming.push(OutsideSkill {
                folder: skill.folder.clone(),
                earlier_copy: earlier_copy.map(|name| home.folder.join(name)),
                place: home.folder.join(&skill.name),
            });
        }
    }

    fn review_incoming(&mut self) -> Result<()> {
        let mut by_place = FxHashMap::default();
        for (skill, review) in self.incoming.iter().zip(review(&self.incoming)?) {
            self.remarks.warnings.extend(review.warnings());
            by_place.insert(&skill.place, review.abilities);
        }
        for shipped in &mut self.skills {
            shipped.abilities = by_place.remove(&shipped.path);
        }
        Ok(())
    }

    fn without_those_in_place<'a>(
        &mut self,
        wanted: Vec<Wanted<'a>>,
        home: &Home,
    ) -> Vec<Wanted<'a>> {
        let is_in_place = |one: &Wanted<'_>| {
            paths::real(&home.folder.join(&one.skill.name)) == paths::real(&one.skill.folder)
        };
        let (in_place, others): (Vec<_>, Vec<_>) = wanted.into_iter().partition(is_in_place);
        // One with a namesake elsewhere is a copy made by hand, and its files are in the way like any others.
        let names: BTreeSet<&String> = others.iter().map(|one| &one.skill.name).collect();
        let alone = in_place
            .iter()
            .map(|one| &one.skill.name)
            .filter(|name| !names.contains(name));
        self.skills.extend(
            alone.map(|name| Shipped::new(name, home.folder.join(name), ShippedChange::InPlace)),
        );
        others
    }

    /// Leaves out each skill whose place another installer holds, even by force.
    pub fn leave_out_other_installers(&mut self, wanted: &mut Vec<Wanted<'_>>, home: &Home) {
        let installers = Installers::default();
        wanted.retain(|one| {
            let place = home.folder.join(&one.skill.name);
            let Some(provenance) = installers.foreign(&self.update.disk, &place) else {
                return true;
            };
            self.remarks.errors.push(format!(
                "`{}` was left alone: {}",
                paths::display(&place),
                provenance.advice()
            ));
            false
        });
    }

    /// The installed skills that are written again, so that their links reach those that are `arriving`.
    fn linking_to<'a>(
        &mut self,
        arriving: &[&Skill],
        origin: &Origin,
        lineage: &Lineage<'a>,
        wanted: &[Wanted<'_>],
        home: &Home,
    ) -> Vec<Wanted<'a>> {
        let names: BTreeSet<&String> = wanted.iter().map(|one| &one.skill.name).collect();
        let others = lineage
            .iter()
            .filter_map(|(name, skill)| skill.filter(|skill| skill.name == *name));
        let mut linking = Vec::new();
        for skill in others.filter(|skill| !arriving.is_empty() && !names.contains(&skill.name)) {
            let Some(target) = first_linked(&origin.source, skill, home, arriving) else {
                continue;
            };
            if home
                .edited_files(&self.update, &skill.name, &home.record.skills[&skill.name])
                .is_empty()
            {
                linking.push(Wanted {
                    skill,
                    hosts: Vec::new(),
                });
            } else {
                self.remarks.warnings.push(format!(
                    "`{}` has been edited, so its link to `{}` is not restored; `{}` writes it afresh",
                    paths::display(&home.folder.join(&skill.name)),
                    target.name,
                    self.command(&format!("{} --force", skill.name))
                ));
            }
        }
        linking
    }

    /// Sees to it that a copy of another skill of the same name never gives way in silence.
    fn displace_namesake(&mut self, origin: &Origin, skill: &Skill, new: &NewCopy, home: &Home) {
        let Some(old) = home
            .record
            .skills
            .get(&skill.name)
            .filter(|old| new.file_digests() != old.files)
        else {
            return;
        };
        let root = root_of(&home.project, &old.source);
        let folder = old
            .path
            .as_ref()
            .map(|path| paths::normalize(&root.join(path)));
        let is_bundled = root == bundled::root();
        let whose = match &folder {
            _ if is_bundled => "the bundled skill of that name".to_owned(),
            Some(folder) => format!("`{}`", paths::display(folder)),
            None => format!("a skill in `{}`", paths::display(&root)),
        };
        let still_exists = match &folder {
            Some(folder) => self.update.disk.kind(&folder.join(SKILL_FILE)).is_some(),
            None => self.update.is_folder(&root) && !origin.has_supplied(&home.project, old),
        };
        let (copy, ours) = (
            home.folder.join(&skill.name),
            origin.source.display(&skill.folder),
        );
        if is_bundled || still_exists {
            self.update
                .conflict(&copy, &format!("is a copy of {whose}, not of `{ours}`"));
        }
        self.remarks.warnings.push(format!(
            "`{}` was a copy of {whose}, and is now one of `{ours}`",
            paths::display(&copy)
        ));
    }

    fn write(
        &mut self,
        origin: &Origin,
        wanted: &Wanted<'_>,
        copy: NewCopy,
        home: &mut Home,
    ) -> Result<ShippedChange> {
        let (Wanted { skill, hosts }, steps) = (wanted, self.update.steps());
        let Some((&host, others)) = hosts.split_last() else {
            bail!("`{}` is for no host", skill.name)
        };
        let mut installed = Installed {
            host,
            other_hosts: others.iter().copied().collect(),
            source: origin.label.clone(),
            path: Some(origin.path_of(skill)),
            files: copy.file_digests(),
            prompt: copy.prompt_digest(),
            git: origin.git_source_of(skill, &home.project),
        };
        // The source's other commits are no reason to change the project.
        if let Some(previous) = home.record.skills.get(&skill.name)
            && previous.git.is_some()
            && (&previous.source, &previous.files) == (&installed.source, &installed.files)
        {
            installed.git.clone_from(&previous.git);
        }
        home.write(&mut self.update, &skill.name, copy.files, copy.prompt)?;
        home.record
            .uninstalled
            .retain(|gone| gone.name != skill.name || !hosts.contains(&gone.host));
        let previous = home.record.skills.insert(skill.name.clone(), installed);
        let change = ShippedChange::of(previous.is_some(), self.update.steps() > steps);

        // What was forced once need not be forced again while it stays the same.
        let previous = previous.filter(|_| change == ShippedChange::Unchanged);
        if previous.is_none() {
            self.credentials.extend(copy.hazards.credentials);
        }
        if previous.is_none_or(|previous| previous.hosts().len() < hosts.len()) {
            self.drops.extend(copy.drops);
        }
        let lost: Vec<String> = copy
            .lost_links
            .iter()
            .map(|link| self.lost_link(origin, link))
            .collect();
        self.remarks
            .warnings
            .extend(copy.hazards.warnings.into_iter().chain(lost));
        Ok(change)
    }

    fn lost_link(&self, origin: &Origin, link: &LostLink) -> String {
        let (catalog, warning) = (&origin.source.catalog, link.warning(&origin.source));
        let by_folder = catalog.skill_around(&link.target);
        let owner = by_folder.or_else(|| {
            catalog
                .own_skills()
                .find(|skill| skill.prompt.path() == link.target)
        });
        match owner
            .filter(|skill| !skill.is_copy() && !link.place.file.path.starts_with(&skill.folder))
        {
            Some(skill) => {
                let has_namesake = catalog
                    .own_skills()
                    .filter(|other| other.name == skill.name)
                    .nth(1)
                    .is_some();
                let name = if has_namesake {
                    paths::display(&skill.folder)
                } else {
                    skill.name.clone()
                };
                format!(
                    "{warning}; `{}` brings that skill and restores the link",
                    self.command(&name)
                )
            }
            None => warning,
        }
    }

    pub fn finish(mut self, homes: &mut [Home], is_forced: bool) -> Result<Shipment> {
        if !is_forced && !self.drops.is_empty() {
            bail!(
                "{}, so nothing was changed; `skillkit validate` says how to mend that, and `--force` installs all the same",
                first_few(self.drops)
            );
        }
        self.remarks.warnings.append(&mut self.drops);
        refuse_credentials(
            std::mem::take(&mut self.credentials),
            is_forced,
            &mut self.remarks,
        )?;
        homes
            .iter_mut()
            .try_for_each(|home| home.save(&mut self.update))?;
        self.review_incoming()?;
        self.skills.sort_by(|a, b| a.path.cmp(&b.path));
        let is_used = |home: &&Home| {
            self.skills
                .iter()
                .any(|skill| paths::parent(&skill.path) == home.folder)
        };
        let mut folders: Vec<_> = homes
            .iter()
            .filter(is_used)
            .map(|home| home.folder.clone())
            .collect();
        if folders.is_empty() {
            folders.extend(
                homes
                    .iter()
                    .filter(|home| !home.record.is_empty())
                    .map(|home| home.folder.clone()),
            );
        }
        Ok(Shipment {
            plan: self.update.finish(is_forced)?,
            folders,
            skills: self.skills,
            remarks: self.remarks,
        })
    }
}

/// The project with the copies that it has of the skills of `origin`.
pub fn site_of<'a>(
    origin: &'a Origin,
    lineage: &Lineage<'a>,
    home: &Home,
    project: &'a Path,
) -> Site<'a> {
    let mut site = Site::new(&origin.source, project, &home.folder);
    for (name, skill) in lineage {
        if let Some(skill) = skill.filter(|_| {
            origin
                .source
                .catalog
                .files
                .kind(&home.folder.join(name))
                .is_some()
        }) {
            site.add(
                skill,
                name,
                home.record.skills[name]
                    .hosts()
                    .iter()
                    .any(|host| host.facts().reads_prompt_files),
            );
        }
    }
    site
}
