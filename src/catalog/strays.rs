//! The skills that lie outside hosts' reach and are no catalog's, and the places where no host is meant to look.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{Catalog, Page, Skill, Whereabouts, place::hosts_folder_around, plugin::PluginFolder};
use crate::{
    config::Profile,
    hosts::{Fate, Fault, Host, MARKETPLACE_FILE, Subject},
    source::paths,
    text::{is_stand_in, lists, words},
};

/// A young catalog has a few files beside its skills too, such as a README, a licence and a script.
const MIN_FILES_OF_APPLICATION: usize = 40;

const TEST_DATA: &str = "fixtures testdata";
const RETIRED: &str = "archive archived backup backups deprecated";

/// Where a skill is a stray, in a project that shows no convention and is no catalog.
pub(super) struct Corners {
    /// The root's `skills` folder, unless the project is mostly something else, a marketplace offers its skills one by
    /// one, or most skills in that folder are plugins' or are linked or copied to a host's folder.
    catalog_home: Option<PathBuf>,
}

impl Corners {
    /// Whether the skill in `folder` lies outside the places where a catalog keeps its skills.
    pub(super) fn holds(&self, folder: &Path, catalog: &Catalog) -> bool {
        let parent = paths::parent(folder);
        let categories = &catalog.config.settings.categories;
        let is_in_category = paths::parent(parent) == catalog.root()
            && categories.iter().any(|category| parent.ends_with(category));
        let is_at_home = |home: &PathBuf| folder.starts_with(home);
        !is_in_category && !self.catalog_home.as_ref().is_some_and(is_at_home)
    }
}

/// Whether `folder`, or one between `tree` and that, is named as one whose skills are not on offer.
pub fn is_put_aside(folder: &Path, tree: &Path) -> bool {
    let is_aside = |name: &str| {
        name.starts_with(['.', '_'])
            || lists(RETIRED, name)
            || lists("drafts examples tests fixtures template templates", name)
    };
    paths::relative(tree, folder).split('/').any(is_aside)
}

impl Skill {
    /// The folder of data for its own tests that holds `path`.
    pub fn fixtures_around(&self, path: &Path) -> Option<PathBuf> {
        let is_within = |folder: &&Path| folder.starts_with(&self.folder) && *folder != self.folder;
        let mut within = paths::parent(path).ancestors().take_while(is_within);
        within
            .find(|folder| lists(TEST_DATA, &paths::name(folder)))
            .map(Path::to_owned)
    }
}

impl Catalog {
    /// Whether `project` is only a sample within this one. Its settings are copied to a project that has their files.
    pub fn is_sample_project(&self, project: &Path) -> bool {
        project != self.root() && is_put_aside(project, self.root())
    }

    /// Spares the skills that nobody meant to be part of a catalog its convention.
    pub(super) fn place_strays(&mut self) {
        let Some(corners) = self.corners() else {
            return;
        };
        let is_stray = |skill: &Skill| {
            skill.whereabouts == Whereabouts::Elsewhere && corners.holds(&skill.folder, self)
        };
        let strays: Vec<bool> = self.skills.iter().map(is_stray).collect();
        for (skill, _) in self.skills.iter_mut().zip(strays).filter(|(_, is)| *is) {
            (skill.whereabouts, skill.profile) = (Whereabouts::Stray, Profile::Standard);
            if self.config.settings.hosts.is_none() {
                skill.hosts = Profile::Standard.default_hosts().to_vec();
            }
        }
    }

    /// `None` if a skill gets the `catalog` profile, or the chosen one, wherever outside hosts' reach it lies.
    pub(super) fn corners(&self) -> Option<Corners> {
        if self.config.settings.profile.is_some() || self.convention.is_some() {
            return None;
        }
        if self.merely_carries_strays || self.leaves_out_links_for_hosts() {
            return Some(Corners { catalog_home: None });
        }
        let is_loaded = |skill: &&Skill| {
            matches!(
                skill.whereabouts,
                Whereabouts::HostsFolder(_) | Whereabouts::Plugin
            )
        };
        let mut loaded = self.skills.iter().filter(is_loaded);
        loaded.find(|skill| self.test_data_around(&skill.folder).is_none())?;
        let home = self.root().join("skills");
        // A generator may copy them to the hosts' folders, where others link them.
        let in_hosts_folders = self
            .skills
            .iter()
            .filter(|skill| matches!(skill.whereabouts, Whereabouts::HostsFolder(_)));
        let copied: FxHashSet<&str> = in_hosts_folders.map(|skill| skill.name.as_str()).collect();
        let at_home = self.skills_below(&home);
        let loaded_at_home = at_home
            .filter(|skill| is_loaded(skill) || copied.contains(skill.name.as_str()))
            .count();
        let is_offered_alone = |skill: &Skill| {
            self.plugin_in(&skill.folder)
                .is_some_and(PluginFolder::is_on_offer)
        };
        let is_catalogs = loaded_at_home * 2 <= self.skills_below(&home).count()
            && !self.skills_below(&home).any(is_offered_alone);
        Some(Corners {
            catalog_home: is_catalogs.then_some(home),
        })
    }

    /// Whether a sparse checkout leaves out a symlink by which a host would find one of the skills.
    fn leaves_out_links_for_hosts(&self) -> bool {
        let has_link = |home: PathBuf| {
            self.files.is_left_out(&home)
                || self
                    .skills
                    .iter()
                    .any(|skill| self.files.is_left_out(&home.join(&skill.name)))
        };
        self.files.is_sparse()
            && Host::skills_folders().any(|home| has_link(self.root().join(home)))
    }

    /// Whether the project has no chosen profile and no convention, and merely carries the skills that lie outside hosts' reach.
    pub(super) fn is_mostly_something_else(&self) -> bool {
        if self.config.settings.profile.is_some() || self.convention.is_some() {
            return false;
        }
        let carried = self
            .skills
            .iter()
            .filter(|skill| skill.whereabouts == Whereabouts::Elsewhere);
        let in_skills: usize = carried
            .map(|skill| self.entries_within(skill).count())
            .sum();
        let folders = self.inventory.tree.folders.iter();
        let all: usize = folders.map(|folder| folder.listing.entries().len()).sum();
        // Each skill's folder is an entry too, and so may its category's be.
        let others = all.saturating_sub(in_skills + 2 * self.skills.len());
        in_skills > 0 && others >= in_skills.max(MIN_FILES_OF_APPLICATION)
    }

    /// The folder of tests, of their data or of a sample plugin or marketplace that holds the skill's folder or the file at `path`.
    pub fn test_data_around(&self, path: &Path) -> Option<PathBuf> {
        let mut folder = self.root().to_owned();
        let (mut is_among_skills, mut is_in_skill) = (false, false);
        for (depth, name) in paths::below(self.root(), paths::parent(path))?
            .iter()
            .enumerate()
        {
            folder.push(name);
            let name = name.to_str()?.trim_matches('_');
            // From here down to a skill's own folder, a folder is a category or a namespace.
            is_among_skills |= name.starts_with('.') || lists("skills agents commands", name);
            if is_among_skills && !is_in_skill {
                is_in_skill = self.skill_in(&folder).is_some();
                continue;
            }
            let is_unoffered = |plugin: &PluginFolder| {
                plugin.folder().starts_with(&folder) && !plugin.is_on_offer()
            };
            let holds_samples = lists("template templates", name)
                || (lists("examples test tests", name)
                    && self.plugin_around(paths::parent(&folder)).is_some());
            let is_sample = (name.contains("template")
                && self.plugin_in(&folder).is_some_and(is_unoffered))
                || (holds_samples
                    && (path.ends_with(MARKETPLACE_FILE)
                        || self.plugin_around(path).is_some_and(is_unoffered)));
            // A plugin or a skill may be about fixtures.
            let is_of_fixtures = lists(TEST_DATA, name)
                || (words(name).any(|word| lists(TEST_DATA, word))
                    && self.plugin_in(&folder).is_none()
                    && self.skill_in(&folder).is_none());
            if is_sample
                || is_of_fixtures
                || (is_in_skill && lists("assets examples templates", name))
                || ((depth == 0 || is_in_skill) && lists("test tests", name))
            {
                return Some(folder);
            }
        }
        None
    }

    /// The folder above all skills and plugins in which the project keeps those that it has retired, if `path` is in
    /// one that no marketplace offers.
    pub fn archive_around(&self, path: &Path) -> Option<PathBuf> {
        let below = paths::below(self.root(), paths::parent(path))?;
        let mut names = below.iter().map_while(|name| name.to_str());
        let depth = names.position(|name| lists(RETIRED, name.trim_start_matches('_')))?;
        let archive = self
            .root()
            .join(PathBuf::from_iter(below.iter().take(depth + 1)));
        let is_retired = |plugin: &PluginFolder| {
            plugin.folder().starts_with(&archive)
                && plugin.folder() != archive
                && !plugin.is_on_offer()
        };
        // Within a host's folder or a skill, the name is a category's or the skill's own.
        let is_in_use =
            |folder: &Path| paths::name(folder).starts_with('.') || self.skill_in(folder).is_some();
        let mut way = archive
            .ancestors()
            .take_while(|folder| *folder != self.root());
        (!way.any(is_in_use) && self.plugin_around(path).is_none_or(is_retired)).then_some(archive)
    }

    /// The folder of a copy of the project that holds `path`: one of Claude Code's worktrees that was committed, or a
    /// hidden folder with a twin of a file in the project's own hidden folders, as an updater keeps to merge against.
    pub fn snapshot_around(&self, path: &Path) -> Option<PathBuf> {
        let below = paths::below(self.root(), path)?;
        let is_hidden = |path: &Path| path.as_os_str().as_encoded_bytes().starts_with(b".");
        let is_snapshot = |folder: &&Path| {
            let has_twin = |inner: &Path| {
                let twin = self.root().join(inner);
                is_hidden(inner)
                    && self.files.kind(&twin).is_some()
                    && paths::real(&twin) != paths::real(path)
            };
            folder.ends_with(".claude/worktrees")
                || (is_hidden(folder) && below.strip_prefix(folder).is_ok_and(has_twin))
        };
        let mut folders = below.ancestors().skip(1);
        folders
            .find(is_snapshot)
            .map(|folder| self.root().join(folder))
    }

    /// The `references` folder of another skill, if `skill` lies in it.
    pub fn references_around(&self, skill: &Skill) -> Option<PathBuf> {
        let references = self.enclosing_skill(skill)?.folder.join("references");
        skill.folder.starts_with(&references).then_some(references)
    }

    /// Whether the SKILL.md of `skill` is plain text that the model is sent to by its path: by the skill around it or,
    /// for a stray, by the project's instructions.
    fn is_read_as_page(&self, skill: &Skill) -> bool {
        let is_plain = |page: &&Page| !page.file.text.trim_start().starts_with("---");
        let Some(page) = skill.definition.page().filter(is_plain) else {
            return false;
        };
        match self.enclosing_skill(skill) {
            Some(outer) => self.gives_path_of(outer.definition.path(), page.path()),
            None => self.is_stray_in_use(skill),
        }
    }

    /// Whether `skill` is a stray that the project's instructions have the model read where it lies.
    pub fn is_stray_in_use(&self, skill: &Skill) -> bool {
        let names_it =
            |name: &&str| self.gives_path_of(&self.root().join(name), skill.definition.path());
        skill.whereabouts == Whereabouts::Stray && ["AGENTS.md", "CLAUDE.md"].iter().any(names_it)
    }

    fn gives_path_of(&self, reader: &Path, file: &Path) -> bool {
        let way = paths::relative(paths::parent(reader), file);
        self.text_of(reader)
            .is_some_and(|source| source.text.contains(&way))
    }

    /// Whether a host that looks inside skills comes across the nested `skill`, and drops or misreads it.
    fn troubles_a_host_that_finds_it(&self, skill: &Skill) -> bool {
        let finds_it = |host: &Host| {
            let is_within_reach = skill.whereabouts == Whereabouts::Plugin
                || self.skills_folder_of(skill, *host).is_some();
            is_within_reach && host.facts().search.looks_inside_skills
        };
        let finders: Vec<Host> = self
            .hosts_of(skill)
            .iter()
            .copied()
            .filter(finds_it)
            .collect();
        let verdicts = self.verdicts(skill, &finders);
        // One in a hidden folder is kept from the host on purpose.
        let is_unseen = |fault: &Fault| {
            matches!(
                fault.subject,
                Subject::FolderName | Subject::FileName | Subject::Depth
            )
        };
        verdicts.iter().any(|(_, verdict)| {
            verdict.fate != Fate::Loads && !verdict.faults.iter().any(is_unseen)
        })
    }

    /// The folder that keeps a stray from every host on purpose: `src`, from which the application itself loads it by
    /// rules of its own, or one such as `.claude/archive`, where it is put aside. In an application without settings, that is also any
    /// folder in which nobody would look for skills. A plugin keeps one from its hosts in a hidden folder or among its examples, and a skill
    /// quotes another among its references, unless a host that looks there too cannot load it.
    pub fn hideaway_of(&self, skill: &Skill) -> Option<PathBuf> {
        let mut above = skill
            .folder
            .ancestors()
            .take_while(|folder| *folder != self.root());
        let is_beside_live_skills = |folder: &Path| {
            let live = folder.with_file_name("skills");
            folder != skill.folder
                && hosts_folder_around(&live).is_some()
                && self.skills_below(&live).next().is_some()
        };
        // Its outer skill copies it to start a skill, so its name, links and paths are samples.
        if lists("assets template templates", &skill.name)
            && self.skill_in(paths::parent(&skill.folder)).is_some()
        {
            return Some(skill.folder.clone())
                .filter(|_| !self.troubles_a_host_that_finds_it(skill));
        }
        // Codex writes its built-in skills there, and replaces them as it is updated.
        if self.has_entry(paths::parent(&skill.folder), ".codex-system-skills.marker") {
            return Some(paths::parent(&skill.folder).to_owned());
        }
        if self.is_read_as_page(skill) {
            return Some(skill.folder.clone());
        }
        if let Some(references) = self.references_around(skill) {
            return (!self.troubles_a_host_that_finds_it(skill)).then_some(references);
        }
        let is_unshipped = self.is_left_out_of_its_plugin(skill);
        // Authors copy it to start a skill, so its links and paths are samples.
        let is_template = skill.name.trim_start_matches('_') == "template"
            || (is_stand_in(&skill.name)
                && paths::relative(self.root(), &skill.folder).contains("template"));
        if is_template && (is_unshipped || skill.whereabouts == Whereabouts::Stray) {
            return Some(skill.folder.clone());
        }
        if is_unshipped {
            let plugin = self.plugin_around(&skill.folder)?.folder();
            // An installer or a generator has written the skill once more, for some other program.
            let is_shipped_here = |other: &Skill| {
                self.plugin_of(other)
                    .is_some_and(|own| own.folder() == plugin)
            };
            if self
                .skills_below(plugin)
                .any(|other| other.name == skill.name && is_shipped_here(other))
            {
                return Some(skill.folder.clone());
            }
            let mut within = above.take_while(|folder| *folder != plugin);
            let is_aside = |folder: &&Path| {
                paths::name(folder).starts_with('.')
                    || (*folder != skill.folder && folder.ends_with("examples"))
            };
            return within.find(is_aside).map(Path::to_owned);
        }
        (skill.whereabouts == Whereabouts::Stray).then_some(())?;
        // Packages and installers keep the skills that they offer right in a folder that is named for that.
        let is_on_offer = paths::name(paths::parent(&skill.folder)).ends_with("skills");
        let is_off_the_way = |folder: &Path| {
            let is_hidden = paths::name(folder).starts_with('.');
            let is_home = folder == skill.folder || paths::name(folder).ends_with("skills");
            self.merely_carries_strays
                && self.config.file.is_none()
                && paths::parent(folder) == self.root()
                && (is_hidden || !(is_home || is_on_offer))
        };
        let hideaway = above.find(|folder| {
            folder.ends_with("src") || is_beside_live_skills(folder) || is_off_the_way(folder)
        });
        hideaway.map(Path::to_owned)
    }
}
