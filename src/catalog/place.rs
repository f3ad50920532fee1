//! Where each skill lies, and the profile and hosts that follow from it.

use std::path::{Path, PathBuf};

use memchr::memmem;
use rustc_hash::FxHashMap;

use super::{
    Catalog, Field, SUPPORTS, Skill, Slot, Triggers, contain, plugin::PluginFolder, strays::Corners,
};
use crate::{
    config::Profile,
    hosts::Host,
    source::{parallel, paths},
    syntax::Document,
};

/// Why a skill has its profile and hosts, where the user has chosen none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Whereabouts {
    /// In a folder such as `.claude/skills`, or linked from one.
    HostsFolder(String),
    /// In a plugin, or linked from one.
    Plugin,
    /// A copy that skillkit or another installer made.
    Installed,
    /// Outside hosts' folders and plugins, in a project that is no catalog, such as an application or a marketplace.
    Stray,
    #[default]
    Elsewhere,
}

/// The first sign that a project follows the `catalog` profile's convention.
#[derive(Clone, Debug)]
pub struct Convention {
    pub file: PathBuf,
    /// What to say of the file: "has `tier`".
    pub sign: &'static str,
    /// Plain Agent Skills have prompt files of the same names too.
    pub may_be_chance: bool,
}

/// A large collection of other people's skills has a few with any given key or heading, by chance.
const MAX_SKILLS_PER_SIGN: usize = 20;

/// One or two skills with only `tier` may be a catalog's start. This many rank their skills by a scheme of their own.
const MIN_SKILLS_OF_OWN_SCHEME: usize = 5;

/// The links in hosts' folders, by the folder that each leads to.
type LinkedFolders<'a> = FxHashMap<&'a Path, Vec<&'a Path>>;

impl Catalog {
    /// Gives each skill its profile and hosts, and the catalog those that stand for them all.
    pub(super) fn place_skills(&mut self) {
        if self.config.settings.profile.is_none() {
            self.convention = self.find_convention();
        }
        let links = self.links_by_target();
        let places = parallel::map(&self.skills, |skill| self.place_of(skill, &links));
        for (skill, place) in self.skills.iter_mut().zip(places) {
            (skill.whereabouts, skill.profile, skill.hosts) = place;
        }
        self.merely_carries_strays = self.is_mostly_something_else();
        self.place_strays();
        self.join_copies();

        let is_catalog = |skill: &Skill| skill.profile == Profile::Catalog;
        let profile = if self.skills.iter().any(is_catalog) {
            Profile::Catalog
        } else {
            Profile::Standard
        };
        let is_used = |host: &Host| self.selected().any(|skill| skill.hosts.contains(host));
        let hosts = Host::ALL.into_iter().filter(is_used).collect();
        self.config.fall_back_on(profile, hosts);
        self.leave_out_unrelated_readme();
    }

    /// An application that only keeps skills for its own developers has a README about something else.
    fn leave_out_unrelated_readme(&mut self) {
        let is_application = self.config.profile() == Profile::Standard
            && self.inventory.plugin_folders().next().is_none()
            && self
                .skills
                .iter()
                .all(|skill| hosts_folder_around(&skill.folder).is_some());
        if is_application {
            let is_named = |slot: &Slot| self.scope.named.iter().any(|named| named == slot.path());
            self.pages
                .retain(|slot| is_named(slot) || paths::parent(slot.path()) != self.scope.root);
        }
    }

    /// The profile that a skill written in `folder` has.
    pub fn profile_at(&self, folder: &Path) -> Profile {
        let is_stray = |corners: Corners| corners.holds(folder, self);
        if self.corners().is_some_and(is_stray) {
            return Profile::Standard;
        }
        self.profile_for(
            hosts_folder_around(folder).is_some() || self.plugin_around(folder).is_some(),
        )
    }

    /// Whether the `catalog` profile is in force only because of where the skills lie.
    pub fn may_want_standard(&self) -> bool {
        self.config.settings.profile.is_none()
            && self.config.profile() == Profile::Catalog
            && self.convention.is_none()
    }

    /// Whether nothing at all shows that the `catalog` profile is wanted, so that fixes must not impose it.
    pub fn is_profile_presumed(&self) -> bool {
        self.may_want_standard() && self.config.file.is_none()
    }

    fn profile_for(&self, is_in_hosts_reach: bool) -> Profile {
        match self.config.settings.profile {
            Some(chosen) => chosen,
            None if is_in_hosts_reach && self.convention.is_none() => Profile::Standard,
            None => Profile::Catalog,
        }
    }

    fn place_of(
        &self,
        skill: &Skill,
        links: &LinkedFolders<'_>,
    ) -> (Whereabouts, Profile, Vec<Host>) {
        let linked_from = skill
            .folder
            .ancestors()
            .filter_map(|above| links.get(above))
            .flatten()
            .copied();
        let ways_in: Vec<&Path> = [skill.folder.as_path()]
            .into_iter()
            .chain(linked_from)
            .collect();
        let homes: Vec<&Path> = ways_in
            .iter()
            .filter_map(|way| hosts_folder_around(way))
            .collect();
        let plugin = self.plugin_around(&skill.folder).filter(|_| {
            // A plugin's repository may keep skills for its own developers.
            hosts_folder_around(&skill.folder).is_none() || self.plugin_of(skill).is_some()
        });

        // A marketplace may keep its skills in one folder and link them into its plugins, or wrap one plugin for another host.
        let linking = ways_in[1..].iter().filter_map(|link| {
            let is_read = self.is_searched_for_skills(link)
                || self.is_searched_for_skills(paths::parent(link));
            self.plugin_around(link)
                .filter(|_| is_read && hosts_folder_around(link).is_none())
        });
        let plugins = Vec::from_iter(plugin.into_iter().chain(linking));

        let whereabouts = match (homes.first(), plugin) {
            _ if skill.is_copy() => Whereabouts::Installed,
            (_, Some(_)) => Whereabouts::Plugin,
            (Some(home), None) => Whereabouts::HostsFolder(paths::relative(project_of(home), home)),
            (None, None) if !plugins.is_empty() => Whereabouts::Plugin,
            (None, None) => Whereabouts::Elsewhere,
        };
        let profile = match whereabouts {
            Whereabouts::Installed => Profile::Standard,
            _ => self.profile_for(whereabouts != Whereabouts::Elsewhere),
        };
        let hosts = match &self.config.settings.hosts {
            _ if !skill.installed_for.is_empty() => skill.installed_for.clone(),
            Some(chosen) => chosen.clone(),
            None => readers(profile, &homes, &plugins),
        };
        (whereabouts, profile, hosts)
    }

    fn links_by_target(&self) -> LinkedFolders<'_> {
        let mut links = LinkedFolders::default();
        for (link, target) in &self.inventory.tree.aliases {
            links.entry(target).or_default().push(link);
        }
        links
    }

    /// Every skill counts, selected or not, so that one skill is judged alike alone and among the others.
    fn find_convention(&self) -> Option<Convention> {
        let own = || self.skills.iter().filter(|skill| !skill.is_copy());
        let count = own().count();
        let first_of = |needed: usize, sign_in: &dyn Fn(&Skill) -> Option<Convention>| {
            let mut signs: Vec<Convention> = own().filter_map(sign_in).take(needed).collect();
            (signs.len() == needed && needed > 0).then(|| signs.swap_remove(0))
        };
        // Plain skills document their triggers too, and an application that has moved from prompt files to skills
        // keeps a few of the same names.
        let half = (count / 2).max(1);
        let is_tier_their_own = || {
            let tiered = own().filter(|skill| sign_in_frontmatter(skill).is_some());
            tiered.count() >= MIN_SKILLS_OF_OWN_SCHEME && !own().any(has_keys_beyond_tier)
        };
        first_of(count.div_ceil(MAX_SKILLS_PER_SIGN), &sign_in_frontmatter)
            .filter(|_| !is_tier_their_own())
            .or_else(|| first_of(half, &|skill| self.trigger_phrases_of(skill)))
            .or_else(|| first_of(half, &|skill| self.prompt_named_after(skill)))
    }

    /// Whether an edit that turns `old` into `new` can change the profile of other skills.
    pub(super) fn may_change_convention(&self, old: &Skill, new: &Skill) -> bool {
        let signs = |skill| {
            (
                sign_in_frontmatter(skill).is_some(),
                has_keys_beyond_tier(skill),
                self.trigger_phrases_of(skill).is_some(),
            )
        };
        self.config.settings.profile.is_none() && signs(old) != signs(new)
    }

    fn prompt_named_after(&self, skill: &Skill) -> Option<Convention> {
        self.files.entry(skill.prompt.path())?;
        Some(Convention {
            file: skill.prompt.path().to_owned(),
            sign: "is named after a skill",
            may_be_chance: true,
        })
    }

    fn trigger_phrases_of(&self, skill: &Skill) -> Option<Convention> {
        let path = skill.readme.path();
        let read = || {
            // A copy is parsed, to keep the model small. The README of a skill that is not selected is still unread.
            let document = match &skill.readme {
                Slot::Present(page) => Document::clone(page),
                _ => Document::read(&self.files, self.files.entry(path).and(Some(path))?).ok()?,
            };
            memmem::find(document.body().to_ascii_lowercase().as_bytes(), b"trigger")?;
            Triggers::of(&document)
        };
        contain(path, "loading", read).ok()??;
        Some(Convention {
            file: path.to_owned(),
            sign: "has trigger phrases",
            may_be_chance: false,
        })
    }
}

/// Other projects have keys of these names for schemes of their own, such as `tier: controller`. So a key is a sign
/// only with a value of the convention's kind, or with none yet.
fn sign_in_frontmatter(skill: &Skill) -> Option<Convention> {
    let metadata = skill.metadata.as_ref()?;
    let has = |field: &Field, fits: fn(&str) -> bool| {
        !field.is_missing() && field.text().is_none_or(fits)
    };
    let is_tier = |text: &str| text == "existing" || text.parse::<u32>().is_ok();
    let supports = metadata.supports.get();
    let has_supports = !metadata.supports.is_missing()
        && supports.is_none_or(|list| {
            list.value
                .iter()
                .any(|item| SUPPORTS.contains(&item.value.as_str()))
        });
    let signs = [
        (has(&metadata.tier, is_tier), "has `tier`"),
        (
            has(&metadata.shortcut, |text| text.starts_with('/')),
            "has `shortcut`",
        ),
        (has_supports, "has `supports`"),
    ];
    let (_, sign) = signs.into_iter().find(|&(is_there, _)| is_there)?;
    Some(Convention {
        file: skill.definition.path().to_owned(),
        sign,
        may_be_chance: false,
    })
}

fn has_keys_beyond_tier(skill: &Skill) -> bool {
    skill.metadata.as_ref().is_some_and(|keys| {
        !(keys.shortcut.is_missing() && keys.supports.is_missing() && keys.platforms.is_missing())
    })
}

/// The profile's default hosts that read a skill in `homes` or `plugins`, and the hosts whose own folder or form of
/// plugin that is. Where no known host reads it, the defaults stand in.
fn readers(profile: Profile, homes: &[&Path], plugins: &[&PluginFolder]) -> Vec<Host> {
    let formats = || {
        plugins
            .iter()
            .flat_map(|plugin| &plugin.definitions)
            .map(|definition| definition.format())
    };
    let is_reader = |&host: &Host| {
        let is_default = profile.default_hosts().contains(&host);
        let by_folder = homes
            .iter()
            .any(|home| reads(host, home) && (is_default || owns(host, home)));
        by_folder
            || formats().any(|format| {
                format.is_own_form_of(host) || (is_default && format.is_read_by(host))
            })
    };
    let hosts: Vec<Host> = Host::ALL.into_iter().filter(is_reader).collect();
    if hosts.is_empty() {
        profile.default_hosts().to_vec()
    } else {
        hosts
    }
}

fn reads(host: Host, home: &Path) -> bool {
    host.facts()
        .folders
        .iter()
        .any(|folder| home.ends_with(folder))
}

/// `.claude/skills` is Claude Code's own, though other hosts read it too.
fn owns(host: Host, home: &Path) -> bool {
    host.facts()
        .signs
        .iter()
        .any(|sign| paths::parent(home).ends_with(sign))
}

/// The nearest folder such as `.claude/skills` at or above `path`. Hosts that skillkit does not know name theirs alike.
pub(super) fn hosts_folder_around(path: &Path) -> Option<&Path> {
    // Most paths have no hidden folder in them.
    memchr::memchr(b'.', path.as_os_str().as_encoded_bytes())?;
    path.ancestors().find(|folder| {
        paths::name(paths::parent(folder)).starts_with('.')
            && (folder.ends_with("skills") || Host::ALL.into_iter().any(|host| reads(host, folder)))
    })
}

/// A host's folder lies two levels below its project.
pub(super) fn project_of(hosts_folder: &Path) -> &Path {
    paths::parent(paths::parent(hosts_folder))
}
