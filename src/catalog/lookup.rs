//! What rules ask of the disk about the files that a skill names or ships.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use rustc_hash::FxHashSet;

use super::plugin::PluginFolder;
use super::{
    Catalog, FileKind, LinkStatus, SKILL_FILE, Skill, Whereabouts, installers::SKILLS_HOME,
    parts::declared_name, place::hosts_folder_around, references::links,
};
use crate::{
    hosts::Host,
    source::{FolderEntry, SourceFile, Stamp, changed_by_commits, paths},
    text::lists,
};

impl Catalog {
    /// Follows `target` from `folder`, as a link is followed.
    pub fn locate(&self, folder: &Path, target: &str) -> (PathBuf, LinkStatus) {
        links::follow(&self.files, folder, target)
    }

    /// What `target` leads to from `folder`, if that is there.
    pub fn existing(&self, folder: &Path, target: &str) -> Option<PathBuf> {
        let (path, status) = self.locate(folder, target);
        (status == LinkStatus::Found).then_some(path)
    }

    /// The folder that an install of `skill` copies: its plugin's, that of the skill around it, or its
    /// own. A skill in the project's own host folder has none, since it is used where it lies.
    pub fn shipped_folder<'a>(&'a self, skill: &'a Skill) -> Option<&'a Path> {
        let outermost = std::iter::successors(Some(skill), |inner| self.enclosing_skill(inner))
            .last()
            .unwrap_or(skill);
        if let Some(plugin) = self.plugin_of(outermost) {
            return Some(plugin.folder());
        }
        let is_found_by = |host| self.skills_folder_of(skill, host).is_some();
        let is_used_here =
            hosts_folder_around(&skill.folder).is_some() || Host::ALL.into_iter().any(is_found_by);
        (!is_used_here).then_some(&outermost.folder)
    }

    /// The innermost skill whose folder is or holds `path`.
    pub fn skill_around(&self, path: &Path) -> Option<&Skill> {
        path.ancestors().find_map(|folder| self.skill_in(folder))
    }

    /// Whether `skill` works on the project that it lies in, and is installed into no other.
    pub fn is_used_in_place(&self, skill: &Skill) -> bool {
        self.shipped_folder(skill).is_none()
    }

    /// Whether `skill` is in the hidden folder of a program that we do not know, which may have rules of its own.
    pub fn is_in_unknown_hosts_folder(&self, skill: &Skill) -> bool {
        let is_found_by = |host| self.skills_folder_of(skill, host).is_some();
        matches!(skill.whereabouts, Whereabouts::HostsFolder(_))
            && self.is_used_in_place(skill)
            && !Host::ALL.into_iter().any(is_found_by)
    }

    /// Whether `skill` lies in a plugin whose manifests leave it out.
    pub fn is_left_out_of_its_plugin(&self, skill: &Skill) -> bool {
        skill.whereabouts == Whereabouts::Plugin
            && self.plugin_around(&skill.folder).is_some()
            && self.plugin_of(skill).is_none()
    }

    /// Whether a host looks for skills in `folder`, as one of its own or as a plugin's.
    pub fn is_searched_for_skills(&self, folder: &Path) -> bool {
        let is_of = |folders: &PluginFolder| {
            folders
                .plugins
                .iter()
                .any(|plugin| plugin.has_skill_home(folder))
        };
        Host::skills_folders().any(|home| folder.ends_with(home))
            || self.plugin_around(folder).is_some_and(is_of)
    }

    /// Whether another installer's lock file lists a skill called `name`, which each developer installs from that.
    pub fn is_in_lock_file(&self, name: &str) -> bool {
        self.foreign_installer(&self.root().join(SKILLS_HOME).join(name))
            .is_some()
    }

    /// Whether one of the scripts of `skill` has `text` in it, and so may make the file or the folder of that name.
    pub fn is_in_script_of(&self, skill: &Skill, text: &str) -> bool {
        let scripts = self.files_below(&skill.folder, FileKind::Script);
        let mut sources = scripts.iter().filter_map(|script| self.text_of(script));
        sources.any(|script| script.text.contains(text))
    }

    /// Whether `name` is in `folder`, in any letter case.
    pub fn has_entry(&self, folder: &Path, name: &str) -> bool {
        self.files
            .list(folder)
            .is_ok_and(|listing| listing.get_any_case(name).is_some())
    }

    /// Whether Git would ignore a file at `path`, so that it may be on a user's machine and in no clone. A pattern for
    /// the whole folder of the `referrer`, which was added in spite of it, says nothing of that.
    pub fn would_be_ignored(&self, path: &Path, referrer: &Path) -> bool {
        let is_ignored = |path: &Path| {
            let mut above = path.ancestors().skip(1);
            let nearest = above.find_map(|above| self.inventory.tree.folder(above));
            nearest.is_some_and(|folder| folder.would_ignore(path))
        };
        // A pattern such as `dist/` matches only a folder, and so only what would lie in it.
        let is_ignored_folder = || path.extension().is_none() && is_ignored(&path.join("any-file"));
        let is_among_ignored = |file: &Path| is_ignored(&file.with_file_name("any-file"));
        ((is_ignored(path) || is_ignored_folder())
            && !(is_among_ignored(referrer) && is_among_ignored(path)))
            || self.files.left_out_patterns_for(path).is_some()
    }

    /// Whether `target` is there from a folder above `folder`: a plugin's root, the repository's, or one between.
    pub fn is_found_above(&self, folder: &Path, target: &str) -> bool {
        let first = target
            .trim_start_matches("./")
            .split('/')
            .next()
            .unwrap_or_default();
        for above in folder
            .ancestors()
            .take_while(|below| !self.has_entry(below, ".git"))
            .map(paths::parent)
        {
            if self.has_entry(above, first) && self.locate(above, target).1.may_be_found() {
                return true;
            }
            // Outside a repository, what lies above the catalog is no part of it.
            if above.as_os_str() == paths::parent(self.root()).as_os_str()
                && !self
                    .lookups
                    .of_tree
                    .is_below_repository_top
                    .get_or_init(|| paths::repository_top(above).is_some())
            {
                break;
            }
        }
        false
    }

    /// The file that was meant, if `page` gives the way to `missing` from the project's root, or climbs too few or too
    /// many folders.
    pub fn meant_from_above(&self, page: &Path, missing: &Path) -> Option<PathBuf> {
        let target = paths::relative(paths::parent(page), missing);
        // These are in many folders by chance.
        let descent = Some(target.trim_start_matches("../"))
            .filter(|rest| !lists("README.md SKILL.md", rest))?;
        let above = page.ancestors().skip(1);
        let mut in_project = above.take_while(|folder| folder.starts_with(self.root()));
        in_project.find_map(|folder| self.existing(folder, descent))
    }

    /// The file at `target` in the one skill beside `folder` that has it. Many skills have a `references/examples.md`
    /// of their own.
    pub fn in_one_neighbour(&self, folder: &Path, target: &str) -> Option<PathBuf> {
        let neighbours = self.skills_below(paths::parent(folder));
        let mut files = neighbours.filter_map(|other| self.existing(&other.folder, target));
        files.next().filter(|_| files.next().is_none())
    }

    /// The files in `top` and below it that go by `name` in any letter case.
    pub fn files_named<'a>(
        &'a self,
        top: &'a Path,
        name: &'a str,
    ) -> impl Iterator<Item = PathBuf> + 'a {
        let tree = &self.inventory.tree;
        let folders = tree.within(top).map(|position| &tree.folders[position]);
        folders.filter_map(move |folder| {
            Some(folder.path.join(&folder.listing.get_any_case(name)?.name))
        })
    }

    /// The one file in `top` or below it that has the name of the `missing` one. Every skill has a README.md, and
    /// where several files have the name, none is likelier than another.
    pub fn only_namesake(&self, top: &Path, missing: &Path) -> Option<PathBuf> {
        let name = Some(paths::name(missing)).filter(|name| !lists("README.md SKILL.md", name))?;
        let mut namesakes = self.files_named(top, &name);
        namesakes.next().filter(|_| namesakes.next().is_none())
    }

    /// What is in the folder of `skill` and below it, whoever owns it.
    pub fn entries_within(&self, skill: &Skill) -> impl Iterator<Item = &FolderEntry> {
        let tree = &self.inventory.tree;
        tree.within(&skill.folder)
            .flat_map(|position| tree.folders[position].listing.entries())
    }

    /// The text of a bundled file, if it has any. It is read each time.
    pub fn text_of(&self, path: &Path) -> Option<Arc<SourceFile>> {
        self.files.read(path).ok()
    }

    pub fn size_of(&self, path: &Path) -> Option<u64> {
        Stamp::of(path).ok().map(|stamp| stamp.bytes)
    }

    pub fn lacks_run_bit(&self, path: &Path) -> bool {
        self.files.lacks_run_bit(path)
    }

    /// Whether the last commit has the file at `missing`. This asks Git.
    pub fn has_lost(&self, missing: &Path) -> bool {
        self.committed_files().contains(missing)
    }

    /// Whether the last commit has a skill in a folder called `name`, which is gone from there. This asks Git.
    pub fn has_lost_skill(&self, name: &str) -> bool {
        let lost = self.lookups.of_tree.lost_skills.get_or_init(|| {
            let is_lost =
                |file: &&PathBuf| file.ends_with(SKILL_FILE) && self.files.kind(file).is_none();
            let files = self.committed_files().iter().filter(is_lost);
            files
                .map(|file| paths::name(paths::parent(file)).into_owned())
                .collect()
        });
        lost.contains(name)
    }

    fn committed_files(&self) -> &FxHashSet<PathBuf> {
        self.lookups.of_tree.committed_files.get_or_init(|| {
            let top = paths::repository_top(self.root());
            let files = top.and_then(|_| changed_by_commits(self.root(), None, "HEAD").ok());
            files.into_iter().flatten().collect()
        })
    }

    /// The folders in a `skills` folder that hold a packed skill and no SKILL.md, each as its archive's path.
    pub fn packed_skills(&self) -> &[PathBuf] {
        self.lookups
            .of_tree
            .packed_skills
            .get_or_init(|| self.find_packed_skills().collect())
    }

    fn find_packed_skills(&self) -> impl Iterator<Item = PathBuf> {
        let tree = &self.inventory.tree;
        let is_vacant = move |folder: &Path| {
            self.inventory
                .placement(folder)
                .is_some_and(|placement| placement.skill.is_none())
                && !self
                    .skills
                    .iter()
                    .any(|skill| skill.folder.starts_with(folder))
        };
        let in_skills_folder = tree.folders.iter().filter(|folder| {
            folder
                .listing
                .entries()
                .iter()
                .any(|entry| is_archive(Path::new(&entry.name)))
                && paths::parent(&folder.path).ends_with("skills")
        });
        let archives =
            in_skills_folder.filter_map(|folder| folder.files().find(|path| is_archive(path)));
        archives.filter(move |path| self.scope.covers(path) && is_vacant(paths::parent(path)))
    }

    /// A `.skill` or `.zip` file in `folder`.
    pub fn archive_in(&self, folder: &Path) -> Option<PathBuf> {
        let listing = self.files.list(folder).ok()?;
        listing
            .entries()
            .iter()
            .map(|entry| folder.join(&entry.name))
            .find(|path| is_archive(path))
    }

    /// Every name by which the catalog's text may call on something that it has.
    pub fn callable(&self) -> &Callable {
        self.lookups.callable.get_or_init(|| Callable::of(self))
    }
}

fn is_archive(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        ["skill", "zip"]
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
    })
}

/// Each list is sorted.
#[derive(Debug, Default)]
pub struct Callable {
    /// Folder names, declared names and shortcuts.
    pub skills: Vec<String>,
    pub plugins: Vec<String>,
    /// Agents, commands and prompt files, which authors list among skills.
    pub others: Vec<String>,
}

impl Callable {
    fn of(catalog: &Catalog) -> Self {
        let mut names = Self::default();
        for skill in &catalog.skills {
            let declared = skill
                .metadata
                .iter()
                .flat_map(|metadata| [metadata.name.text(), metadata.shortcut.text()]);
            let all = declared.flatten().chain([skill.name.as_str()]);
            names
                .skills
                .extend(all.map(|name| name.trim_start_matches('/').to_owned()));
        }
        for file in catalog.inventory.outside_skills() {
            if matches!(
                file.kind,
                FileKind::Agent | FileKind::Command | FileKind::Prompt
            ) {
                // `specs.plan.md` is called `plan` for short, and `plan.agent.md` is `plan`.
                let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
                names.others.extend(stem.split('.').map(str::to_owned));
                if file.kind == FileKind::Command {
                    // Claude Code answers to a command's `name` key too.
                    let source = catalog.text_of(&file.path);
                    names
                        .others
                        .extend(source.and_then(|source| declared_name(&source)));
                }
            }
        }
        names.plugins.extend(
            catalog
                .inventory
                .plugins()
                .map(|plugin| plugin.name.clone()),
        );
        for list in [&mut names.skills, &mut names.plugins, &mut names.others] {
            list.sort_unstable();
            list.dedup();
        }
        names
    }

    pub fn has_plugin(&self, name: &str) -> bool {
        is_in(&self.plugins, name)
    }

    pub fn has(&self, name: &str) -> bool {
        is_in(&self.skills, name) || is_in(&self.others, name)
    }
}

fn is_in(sorted: &[String], name: &str) -> bool {
    sorted
        .binary_search_by(|known| known.as_str().cmp(name))
        .is_ok()
}
