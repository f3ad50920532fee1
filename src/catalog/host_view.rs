//! What each host finds of a catalog, and what it tells its model.
//!
//! A skill in the host's folders is listed with all else that is there. Any other is reckoned as if it were
//! installed: with the rest of its plugin, or with the rest of the catalog and what the project has already.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use rustc_hash::FxHashMap;

use super::{
    Catalog, SKILL_FILE, Skill, SkillId,
    packaging::Namespace,
    plugin::Plugin,
    reach::{ReachedSkill, reached_skills},
};
use crate::{
    config::Config,
    hosts::{
        self, Fate, Host, HostListing, Listed, ListingEntry, LoadedSkill, Omission, PluginFormat,
        SkillFile,
    },
    source::{Files, parallel, paths},
    syntax::Document,
};

#[derive(Debug)]
pub struct HostView {
    pub host: Host,
    /// Each project's, as it is and then as it would be, and each plugin's. None is empty.
    pub listings: Vec<SkillListing>,
    /// One for each selected skill, however many copies it has.
    pub skills: FxHashMap<SkillId, SkillView>,
}

#[derive(Clone, Copy, Debug)]
pub struct SkillView {
    /// Whether the host finds the skill: in its folders, through a copy or a link, or in a plugin of its form.
    pub is_in_reach: bool,
    pub listed: Listed,
    pub omission: Option<Omission>,
}

/// The listing of skills that a model is given together.
#[derive(Debug)]
pub struct SkillListing {
    pub plugin: Option<String>,
    /// The plugin's folder, or the project's.
    pub folder: PathBuf,
    /// Whether it holds skills that would have to be installed first.
    pub is_supposed: bool,
    pub sent: HostListing,
    /// For each entry, the position of its skill, if that is among the selected ones.
    pub skills: Vec<Option<usize>>,
}

impl Catalog {
    /// One for each chosen host.
    pub fn host_views(&self) -> &[HostView] {
        let of_all = || parallel::map(self.config.hosts(), |&host| HostView::of(self, host));
        self.lookups.host_views.get_or_init(of_all)
    }

    /// The listing in each chosen host that needs the most room.
    pub fn listings(&self) -> Vec<&SkillListing> {
        self.host_views()
            .iter()
            .filter_map(HostView::costliest)
            .collect()
    }

    /// The entry that `skill` would have if it were installed in `project`, with its plugin if it has one.
    pub fn entry_if_installed(&self, skill: &Skill, host: Host, project: &Path) -> ListingEntry {
        let plugin = self
            .plugin_of(skill)
            .filter(|_| host.facts().plugin.is_some());
        self.entry_in(plugin, skill, host, project)
    }

    /// The entry that `skill` would have if its folder were copied to the host's first folder in `project`.
    pub fn entry_if_copied(&self, skill: &Skill, host: Host, project: &Path) -> ListingEntry {
        self.entry_in(None, skill, host, project)
    }

    fn entry_in(
        &self,
        plugin: Option<&Plugin>,
        skill: &Skill,
        host: Host,
        project: &Path,
    ) -> ListingEntry {
        let (_, verdict) = self.verdicts(skill, &[host]).remove(0);
        let Some(document) = skill
            .definition
            .page()
            .filter(|_| verdict.fate != Fate::Dropped)
        else {
            return ListingEntry::absent(&skill.name, Omission::Dropped);
        };
        let skills_folder = paths::normalize(&project.join(host.facts().folders[0]));
        let loaded = LoadedSkill {
            files: &self.files,
            document,
            description: verdict.description.as_deref(),
            folder: &skills_folder.join(&skill.name),
            skills_folder: &skills_folder,
            plugin: plugin.map(|plugin| plugin.name.as_str()),
        };
        ListingEntry::of(host, &loaded)
    }

    /// The folder in which a host is started to work with `skill`.
    pub fn project_of<'a>(&'a self, skill: &'a Skill) -> &'a Path {
        let homes = Host::ALL
            .into_iter()
            .filter_map(|host| self.skills_folder_of(skill, host));
        match homes.map(super::place::project_of).max() {
            Some(project) => project,
            None => self.project(),
        }
    }

    fn project(&self) -> &Path {
        self.lookups
            .project
            .get_or_init(|| self.scope.project().to_owned())
    }

    /// Whether a manifest or a marketplace in a form that `host` reads gives it `skill`.
    fn plugin_offers(&self, skill: &Skill, host: Host) -> bool {
        // The plugin's own folder was not walked if the user named a folder inside it.
        let Some(folder) = self
            .plugin_around(&skill.folder)
            .filter(|_| host.facts().plugin.is_some())
        else {
            return false;
        };
        let offers = folder
            .definitions
            .iter()
            .filter(|offer| offer.entry.is_some() && offer.format().is_read_by(host));
        let mut definitions = offers.chain(folder.manifest_for(PluginFormat::Of(host)));
        definitions.any(|definition| definition.loads(&definition.paths("skills"), &skill.folder))
    }
}

impl HostView {
    fn of(catalog: &Catalog, host: Host) -> Self {
        let mut projects: BTreeMap<&Path, ProjectSkills> = BTreeMap::new();
        let mut plugins: BTreeMap<(&Path, &str), Vec<(usize, bool)>> = BTreeMap::new();
        for (position, skill) in catalog.distinct() {
            let folder = catalog.project_of(skill);
            let project = projects
                .entry(folder)
                .or_insert_with(|| ProjectSkills::search(catalog, folder, host));
            match (project.entry_of(skill), catalog.namespace_of(skill)) {
                (Some(entry), _) => project.installed.push((position, entry)),
                (None, Namespace::Plugin(plugin)) => {
                    let members = plugins.entry((plugin.folder(), &plugin.name)).or_default();
                    members.push((position, catalog.plugin_offers(skill, host)));
                }
                (None, Namespace::Project(_)) => project.uninstalled.push(position),
            }
        }
        let mut view = Self {
            host,
            listings: Vec::new(),
            skills: FxHashMap::default(),
        };
        for (folder, project) in projects {
            view.add_project(catalog, folder, project);
        }
        for ((folder, name), members) in plugins {
            view.add_plugin(catalog, folder, name, &members);
        }
        view
    }

    /// The first of those that need the most room.
    pub fn costliest(&self) -> Option<&SkillListing> {
        self.listings
            .iter()
            .rev()
            .max_by_key(|listing| listing.sent.needed())
    }

    fn add_project(&mut self, catalog: &Catalog, folder: &Path, project: ProjectSkills) {
        let ProjectSkills {
            mut entries,
            installed,
            uninstalled,
            ..
        } = project;
        let mut skills = vec![None; entries.len()];
        for &(position, entry) in &installed {
            skills[entry].get_or_insert(position);
        }
        if !entries.is_empty() {
            let sent = catalog.config.listing(self.host, entries.clone());
            for (position, entry) in installed {
                self.record(&catalog.skills[position], true, &sent.entries[entry]);
            }
            self.listings.push(SkillListing {
                plugin: None,
                folder: folder.to_owned(),
                is_supposed: false,
                sent,
                skills: skills.clone(),
            });
        }
        if !uninstalled.is_empty() {
            let first_new = entries.len();
            for &position in &uninstalled {
                entries.push(catalog.entry_if_installed(
                    &catalog.skills[position],
                    self.host,
                    folder,
                ));
                skills.push(Some(position));
            }
            let sent = catalog.config.listing(self.host, entries);
            for (position, entry) in uninstalled.into_iter().zip(&sent.entries[first_new..]) {
                self.record(&catalog.skills[position], false, entry);
            }
            self.listings.push(SkillListing {
                plugin: None,
                folder: folder.to_owned(),
                is_supposed: true,
                sent,
                skills,
            });
        }
    }

    /// People install plugins singly, so each is listed alone. `members` say whether the host is offered each skill.
    fn add_plugin(
        &mut self,
        catalog: &Catalog,
        folder: &Path,
        name: &str,
        members: &[(usize, bool)],
    ) {
        let entry = |&(position, _): &(usize, bool)| {
            catalog.entry_if_installed(&catalog.skills[position], self.host, catalog.project())
        };
        let sent = catalog
            .config
            .listing(self.host, members.iter().map(entry).collect());
        for (&(position, is_offered), entry) in members.iter().zip(&sent.entries) {
            self.record(&catalog.skills[position], is_offered, entry);
        }
        self.listings.push(SkillListing {
            plugin: Some(name.to_owned()),
            folder: folder.to_owned(),
            is_supposed: members.iter().any(|&(_, is_offered)| !is_offered),
            sent,
            skills: members
                .iter()
                .map(|&(position, _)| Some(position))
                .collect(),
        });
    }

    fn record(&mut self, skill: &Skill, is_in_reach: bool, entry: &ListingEntry) {
        let view = SkillView {
            is_in_reach,
            listed: entry.listed,
            omission: entry.omission,
        };
        self.skills.insert(skill.id.clone(), view);
    }
}

/// What a host finds in one project, and how the catalog's skills stand to that.
#[derive(Default)]
struct ProjectSkills {
    entries: Vec<ListingEntry>,
    /// Positions in `entries`, by the folder as it is reached and by its real path.
    by_folder: FxHashMap<PathBuf, usize>,
    by_folder_name: FxHashMap<String, usize>,
    /// The positions of a skill and of its entry.
    installed: Vec<(usize, usize)>,
    uninstalled: Vec<usize>,
}

impl ProjectSkills {
    fn search(catalog: &Catalog, folder: &Path, host: Host) -> Self {
        let mut project = Self::default();
        for (at, reached) in reached_skills(&catalog.files, folder, host)
            .into_iter()
            .enumerate()
        {
            let known = catalog
                .skill_in(&reached.folder)
                .or_else(|| catalog.skill_in(&reached.real_folder));
            project
                .entries
                .push(match known.and_then(|skill| skill.definition.page()) {
                    Some(page) => reached.entry_from(&catalog.files, page, host),
                    None => reached.entry(&catalog.files, host),
                });
            project
                .by_folder_name
                .entry(paths::name(&reached.folder).into_owned())
                .or_insert(at);
            project
                .by_folder
                .extend([(reached.real_folder, at), (reached.folder, at)]);
        }
        project
    }

    /// The entry of the skill itself, of a link to it, or else of a copy, which has its folder's name.
    fn entry_of(&self, skill: &Skill) -> Option<usize> {
        if self.entries.is_empty() {
            return None;
        }
        let itself = self.by_folder.get(&skill.folder);
        let linked = || self.by_folder.get(&paths::real(&skill.folder));
        itself
            .or_else(linked)
            .or_else(|| self.by_folder_name.get(&skill.name))
            .copied()
    }
}

impl ReachedSkill {
    pub fn entry(&self, files: &Files, host: Host) -> ListingEntry {
        match Document::read(files, &self.folder.join(SKILL_FILE)) {
            Ok(document) => self.entry_from(files, &document, host),
            Err(_) => ListingEntry::absent(&paths::name(&self.folder), Omission::Dropped),
        }
    }

    fn entry_from(&self, files: &Files, document: &Document, host: Host) -> ListingEntry {
        let verdict = hosts::verdict(host, &SkillFile::of(document), &self.location());
        if verdict.fate == Fate::Dropped {
            return ListingEntry::absent(&paths::name(&self.folder), Omission::Dropped);
        }
        let loaded = LoadedSkill {
            files,
            document,
            description: verdict.description.as_deref(),
            folder: &self.folder,
            skills_folder: &self.skills_folder,
            plugin: None,
        };
        ListingEntry::of(host, &loaded)
    }
}

impl Config {
    /// What `host` makes of `entries`, within the budget that the settings give it or else its own.
    pub fn listing(&self, host: Host, entries: Vec<ListingEntry>) -> HostListing {
        let budget = self.settings.listing_budgets.get(&host).copied();
        HostListing::new(host, entries, budget.or(host.facts().listing.budget))
    }
}
